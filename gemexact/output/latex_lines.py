"""Breaking a value that is wider than its column of a table. Widths count digits, of 0.5 em."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import zip_longest

_SIGNS = re.compile(r"\\(?:left|right|allowbreak|displaystyle|times|frac)|[{}_^ ]")
_DIGITS_IN_A_GROUP = 10


@lru_cache(maxsize=4096)
def width(written: str) -> float:
    """About how wide LaTeX sets it, if it holds no fraction. A script counts in full."""
    letters = re.sub(r"\\[A-Za-z]+", "x", _SIGNS.sub("", written))
    operators, brackets = (sum(map(letters.count, signs)) for signs in ("+-", "()"))
    return len(letters) + 1.5 * operators - 0.2 * brackets + 0.3 * sum(map(str.isalpha, letters))


def _flowing(factor: str) -> str:
    """TeX breaks a line after + and -. This lets it do so inside a long number too."""
    return re.sub(rf"(\d{{{_DIGITS_IN_A_GROUP}}})(?=\d)", r"\1\\allowbreak", factor)


def _closed(factor: str) -> str:
    """A sum that was a whole numerator or denominator had no need of brackets."""
    outside = re.sub(r"\([^()]*\)|\{[^{}]*\}", "", factor)
    return f"({factor})" if "+" in outside or "-" in outside else factor


def _lines(factors: Sequence[str], room: float) -> tuple[list[list[str]], list[str]]:
    """The factors in runs that each fit on a line, and apart those that are too wide alone."""
    lines, wide, used = list[list[str]](), [], room
    for factor, own in zip(factors, map(width, factors)):
        if own > room:
            wide.append(_flowing(_closed(factor)))
        elif (used := used + own) > room:
            lines.append([factor])
            used = own
        else:
            lines[-1].append(factor)
    return lines, wide


def paragraph(
    sign: str,
    above: Sequence[str],
    below: Sequence[str],
    room: int,
    over: Callable[[Sequence[str], Sequence[str]], str],
) -> str:
    """A quotient as a product of fractions that each fit, or else of factors that can break."""
    (tops, wide_above), (bottoms, wide_below) = _lines(above, room - 4), _lines(below, room - 4)
    if tops and not bottoms:
        tops[0][0] = _closed(tops[0][0])
    parts: list[str] = []
    for top, bottom in zip_longest(tops, bottoms, fillvalue=()):
        # Braces keep TeX from breaking a line inside what fits on one.
        parts.append("{" + r"{}\times " * bool(parts) + over(top, bottom) + "}")
    for factor in wide_above:
        parts.append(r"{{}\times{}}" * bool(parts) + factor)
    parts += [rf"\big/{factor}" for factor in wide_below]
    written = r"\allowbreak".join(parts)
    return (
        rf"\parbox[t]{{{room / 2}em}}{{\raggedright\lineskiplimit=3pt\lineskip=3pt"
        rf"$\displaystyle {sign}{written}$\par\vspace{{2ex}}}}"
    )
