"""Breaking a value that is wider than its column of a table. Widths count digits, of 0.5 em."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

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


def _lines(factors: Sequence[str], room: float) -> list[list[str]]:
    lines: list[list[str]] = []
    used = room
    for factor in factors:
        if (used := used + width(factor)) > room:
            lines.append([])
            used = width(factor)
        lines[-1].append(factor)
    return lines


def _closed(factors: Sequence[str]) -> list[str]:
    """A sum that was a whole numerator or denominator had no need of brackets."""
    outside = re.sub(r"\([^()]*\)|\{[^{}]*\}", "", factors[0]) if len(factors) == 1 else ""
    return [f"({factors[0]})"] if "+" in outside or "-" in outside else list(factors)


def paragraph(
    sign: str,
    above: Sequence[str],
    below: Sequence[str],
    room: int,
    over: Callable[[Sequence[str], Sequence[str]], str],
) -> str:
    """A quotient as a product of fractions that each fit, or else of factors that can break."""
    above, below, line = _closed(above), _closed(below), room - 4
    tops, bottoms = (_lines([x for x in xs if width(x) <= line], line) for xs in (above, below))
    parts = [
        over(*(lines[i] if i < len(lines) else [] for lines in (tops, bottoms)))
        for i in range(max(len(tops), len(bottoms)))
    ]
    # Braces keep TeX from breaking a line inside what fits on one.
    parts = ["{" + r"{}\times " * bool(place) + part + "}" for place, part in enumerate(parts)]
    for x in (x for x in above if width(x) > line):
        parts.append(r"{{}\times{}}" * bool(parts) + _flowing(x))
    parts += (rf"\big/{_flowing(x)}" for x in below if width(x) > line)
    written = r"\allowbreak".join(parts)
    return (
        rf"\parbox[t]{{{room / 2}em}}{{\raggedright\lineskiplimit=3pt\lineskip=3pt"
        rf"$\displaystyle {sign}{written}$\par\vspace{{2ex}}}}"
    )
