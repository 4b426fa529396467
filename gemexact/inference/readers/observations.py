"""Raw observations: one label for each individual."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Callable

from gemexact.combinatorics.counts import Counts
from gemexact.errors import InputError, quote
from gemexact.inference.readers.cells import MISSING, is_number
from gemexact.inference.readers.choices import Choices
from gemexact.inference.readers.table import Column, Table


def observed(table: Table, column: Column, choices: Choices) -> Counts:
    cells = column.cells
    seen = Counter(cells)
    if missing := [cell for cell in MISSING if cell in seen]:
        i = min(map(cells.index, missing))
        raise InputError(
            f"{table.place(i, column)}: the observation is missing. Delete it, or give it a name."
        )
    joined = "\0".join(seen)
    if not joined.isascii() or ".0" in joined:
        seen = _merged(seen, _spelling)
        joined = "\0".join(seen)
    if choices.ignore_case:
        seen = _merged(seen, str.casefold)
    elif choices.ignore_case is None and joined not in (joined.lower(), joined.upper()):
        if len(set(joined.casefold().split("\0"))) < len(seen):
            first: dict[str, str] = {}
            twin = next(x for x in seen if first.setdefault(x.casefold(), x) != x)
            raise InputError(
                f"{quote(first[twin.casefold()])} and {quote(twin)} can be one type or two. "
                "Pass --ignore-case or --match-case."
            )
    label, times = next(iter(seen.items()))
    may_head = times == 1 and not (table.headed or is_number(label) or choices.header is False)
    may_head &= table.lines[0] != table.lines[-1]
    if choices.shape is None:
        if len(seen) == len(cells):
            raise InputError(
                "it holds labels that never repeat, and no counts. "
                "Pass --shape observations if each is one individual."
            )
        if may_head and choices.header is None:
            raise InputError(
                f"{table.place(0)}: {quote(label)} can be a header or an observation. "
                "Pass --header or --no-header."
            )
    counts = Counts.from_cells(list(seen.values()), list(seen), int, str)
    counts.shape = "observations"
    counts.remarks = (f"the first being {quote(label)}",) * may_head
    return counts


def _spelling(label: str) -> str:
    """Accents and spaces have several encodings, and 152.0 is 152."""
    label = unicodedata.normalize("NFC", label).replace("\xa0", " ")
    return label.partition(".")[0] if re.fullmatch(r"\d+\.0+", label) else label


def _merged(seen: Counter[str], key: Callable[[str], str]) -> Counter[str]:
    merged: Counter[str] = Counter()
    for label, times in seen.items():
        merged[key(label)] += times
    return merged
