"""Sums and products in LaTeX, as the papers write them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple, TypeAlias

from gmpy2 import mpq

from gemexact.algebra.exact.factors import Generator, Monomial, Terms
from gemexact.algebra.exact.text import place_of_factor, write_sum
from gemexact.formula.latex_names import symbol_latex
from gemexact.formula.latex_notation import (
    OPEN_ENDED,
    Rising,
    before_bracket,
    bracket,
    rising_script,
)
from gemexact.output.latex_lines import paragraph, width

# An author writes (1 - alpha)(2 - alpha) out, and shortens three factors or more.
_SHORTEST_RUN = 3

PowerWriter: TypeAlias = Callable[[Generator, int], str]


class Piece(NamedTuple):
    """A sum as a factor. Those of one `family` differ by integers, and `offset` tells how much."""

    place: tuple[Any, ...]
    written: str
    family: Hashable
    offset: int
    alone: Generator | None


def symbol_power(generator: Generator, exponent: int) -> str:
    """A power of a named symbol in LaTeX."""
    return raised(symbol_latex(generator.name), exponent)


def raised(base: str, exponent: int) -> str:
    """LaTeX with an exponent, unless that is 1."""
    return base if exponent == 1 else f"{base}^{{{mpq(exponent)}}}"


def rising_latex(base: str, length: str, rising: Rising) -> str:
    """The rising factorial of a base, in the chosen notation."""
    written = bracket(base) + rising_script(rising).format(length)
    return written.replace(" + ", "+").replace(" - ", "-")


def rising_power(written: str, exponent: object, rising: Rising) -> str:
    """A power of a rising factorial, which may end in a superscript itself."""
    base = bracket(written) if rising_script(rising)[0] == "^" else written
    return f"{base}^{{{exponent}}}"


@lru_cache(maxsize=4096)
def _following(previous: str, part: str) -> str:
    """A factor, with what must stand between it and the one before."""
    if part[0].isdigit():
        return rf" \cdot {part}"
    if part.startswith(("(", r"\left(", r"\left[", r"\biggl(")):
        return before_bracket(previous) + part
    if OPEN_ENDED.match(previous):
        return rf"\,{part}"
    return f" {part}" if part[0].isalpha() and not previous.isdigit() else part


def juxtapose(parts: Sequence[str]) -> str:
    """A product of factors in LaTeX, with a dot only where it could be misread without one."""
    return parts[0] + "".join(map(_following, parts, parts[1:])) if parts else ""


def _over(above: Sequence[str], below: Sequence[str]) -> str:
    if not below:
        return juxtapose(above)
    return f"\\frac{{{juxtapose(above) or 1}}}{{{juxtapose(below)}}}"


def fraction(constant: mpq, above: list[str], below: list[str], room: int = 0) -> str:
    """A constant times factors over factors, with no bar if nothing is below it.

    What is wider than a `room` that is not 0 becomes a paragraph of that width.
    """
    if abs(constant.numerator) != 1 or not above:
        above = [str(abs(constant.numerator)), *above]
    if constant.denominator != 1:
        below = [str(constant.denominator), *below]
    sign = "-" if constant < 0 else ""
    if room and max(sum(map(width, above)), sum(map(width, below))) > room:
        return paragraph(sign, above, below, room, _over)
    return sign + _over(above, below)


def sum_latex(terms: Terms, power: PowerWriter) -> str:
    """A polynomial in LaTeX. `power` writes each power of a generator."""

    def term(coefficient: Any, monomial: Monomial) -> str:
        return fraction(mpq(coefficient), [power(g, e) for g, e in monomial], [])

    return write_sum(terms, term)


def piece(terms: Terms, power: PowerWriter) -> Piece:
    """A polynomial as one factor of a product."""
    constant = mpq(terms.get((), 0))
    offset = int(constant.numerator // constant.denominator)
    family = frozenset({**terms, (): constant - offset}.items())
    (monomial, coefficient), *others = terms.items()
    single = not others and coefficient == 1 and [e for _, e in monomial] == [1]
    alone = monomial[0][0] if single else None
    return Piece(place_of_factor(terms), sum_latex(terms, power), family, offset, alone)


def _runs(pieces: list[tuple[Piece, int]]) -> list[tuple[Piece, int, int]]:
    """Regroup powers as (first factor, length, exponent), taking out rising factorials."""
    families: dict[Hashable, list[tuple[Piece, int]]] = defaultdict(list)
    for power in pieces:
        families[power[0].family].append(power)
    runs = []
    for members in families.values():
        if len(members) == 1:
            runs.append((members[0][0], 1, members[0][1]))
            continue
        items = {item.offset: item for item, _ in members}
        shape = _runs_of(tuple([(item.offset, exponent) for item, exponent in members]))
        runs += [(items[offset], length, exponent) for offset, length, exponent in shape]
    return runs


@lru_cache(maxsize=4096)
def _runs_of(members: tuple[tuple[int, int], ...]) -> list[tuple[int, int, int]]:
    """From the (offset, exponent) of each factor of a family, (offset, length, exponent)."""
    left: Counter[int] = Counter()
    for offset, exponent in members:
        left[offset] += exponent
    runs = []
    for offset in sorted(left):
        while left[offset]:
            length = next(i for i in count(1) if not left[offset + i])
            length = length if length >= _SHORTEST_RUN else 1
            exponent = min(left[offset + i] for i in range(length))
            left.subtract(dict.fromkeys(range(offset, offset + length), exponent))
            runs.append((offset, length, exponent))
    return runs


@lru_cache(maxsize=4096)
def _run_latex(first: str, length: int, exponent: int, rising: Rising) -> str:
    if length == 1:
        return raised(bracket(first), exponent)
    written = rising_latex(first, str(length), rising)
    return rising_power(written, exponent, rising) if exponent > 1 else written


def _side(
    pieces: list[tuple[Piece, int]], rising: Rising, bare: bool, power: PowerWriter
) -> list[str]:
    """A numerator or denominator. A sum that is all of it needs no brackets if `bare`."""
    if bare and len(pieces) == 1 and pieces[0][1] == 1:
        return [pieces[0][0].written]
    runs = _runs(pieces) if rising else [(item, 1, exponent) for item, exponent in pieces]
    runs.sort(key=lambda run: (run[0].place, -run[1]))
    return [
        power(item.alone, exponent)
        if item.alone and length == 1
        else _run_latex(item.written, length, exponent, rising)
        for item, length, exponent in runs
    ]


def product_latex(
    constant: mpq,
    pieces: list[tuple[Piece, int]],
    rising: Rising,
    power: PowerWriter,
    room: int = 0,
) -> str:
    """A constant times powers of factors. With `rising`, runs become rising factorials."""
    above = [(item, exponent) for item, exponent in pieces if exponent > 0]
    below = [(item, -exponent) for item, exponent in pieces if exponent < 0]
    is_fraction = bool(below) or constant.denominator != 1
    bare_above = abs(constant.numerator) == 1 and (is_fraction or constant > 0)
    return fraction(
        constant,
        _side(above, rising, bare_above, power),
        _side(below, rising, constant.denominator == 1, power),
        room,
    )
