"""Which named columns of a file or a data frame hold the draws."""

from __future__ import annotations

import re
from collections import Counter

from gemexact.errors import InputError, quote

_NUMBERED = re.compile(r"((?:[^\W\d][\w.]*?)?)\[?\d+\]?")
_BOOKKEEPING = re.compile(
    r"\W*(iter(ation)?|sweep|step|draw|sample|index|chain|k|lp_*|log_?(p|lik|post)\w*"
    r"|customer|point|item|unnamed: 0)",
    re.I,
)


def numbered_columns(names: list[str]) -> list[bool] | None:
    """Of chain, z1, z2, z3, mu1, mu2, logp: the z. None if the names have no such run."""
    stems = [found[1] if (found := _NUMBERED.fullmatch(name)) else None for name in names]
    (most, size), *others = Counter(x for x in stems if x is not None).most_common() or [("", 0)]
    if size < 2 or not (most or "1" in names):  # A title can hold numbers too.
        return None
    if others and others[0][1] == size:
        raise InputError(
            f"the draws can be in the columns {quote(most + '...')} or "
            f"{quote(others[0][0] + '...')}. Keep one set."
        )
    return [stem == most for stem in stems]


def require_plain(names: list[str]) -> None:
    """A column such as iter or K must not be read as one more point."""
    found = [name for name in names if _BOOKKEEPING.fullmatch(name)]
    if len(names) > 1 and (len(found) > 1 or names[0] in found or "K" in found):
        raise InputError(
            f"the column {quote(found[0])} is no part of a draw. Give one draw a row, and keep "
            "only its own columns, or name them z1, z2, and so on."
        )
