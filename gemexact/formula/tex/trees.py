"""Building the tree of a formula that is read from LaTeX."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from gemexact.formula.functions import entry
from gemexact.formula.nodes import ONE, Add, Applied, Mul, Name, Neg, Node, Number, Power, natural


class Indexed(Applied):
    """A letter with subscripts, before the whole formula shows whether it is one symbol.

    `spelling` is its name as a symbol, or empty if the subscript is a formula such as n + 1.
    """

    def __init__(self, text: str, spelling: str, *args: Node) -> None:
        super().__init__(text, *args)
        self.spelling = spelling

    def names(self) -> set[str]:
        return super().names() | {self.spelling}


class Dots(Node):
    """An ellipsis among the terms of a sum or the factors of a product."""


def table(name: str, *args: Node) -> Node:
    """A call of a function of the table."""
    return entry(name, len(args))(*args)


def product_of(factors: Sequence[Node]) -> Node:
    """The product, with inner products written out. The sign of the first factor leads."""
    flat = [y for x in factors for y in (x.args if type(x) is Mul else (x,))] or [ONE]
    return flat[0] if len(flat) == 1 else Mul(*flat)


def sum_of(terms: Sequence[Node]) -> Node:
    """The sum of at least one term."""
    return terms[0] if len(terms) == 1 else Add(*terms)


def integer(value: int) -> Node:
    """An integer of either sign."""
    return Number(str(value)) if value >= 0 else Neg(Number(str(-value)))


def integer_value(x: Node) -> int | None:
    """The value of a numeral with or without a sign."""
    if isinstance(x, Neg):
        return None if (value := natural(x.args[0])) is None else -value
    return natural(x)


def is_count(x: Node) -> bool:
    """Whether it adds and multiplies only whole numerals and letters that usually count."""
    if isinstance(x, Add | Mul | Neg | Power) or x.label == "factorial":
        return all(map(is_count, x.args))
    if isinstance(x, Number):
        return x.text.isdigit()
    letter = re.fullmatch(r"(?i)([ijklmnrs]|ell)(_\w*|\d+)?", str(x.label))
    return isinstance(x, Name | Indexed) and letter is not None


def shifted(x: Node, by: int) -> Node:
    """x plus an integer, which joins the constant term of x."""
    terms = list(x.args) if isinstance(x, Add) else [x]
    if (constant := integer_value(terms[-1])) is not None:
        by += constant
        terms.pop()
    return sum_of([*terms, integer(by)] if by or not terms else terms)


def fresh(taken: Iterable[str]) -> str:
    """A name for an index that is none of these."""
    used = set(taken)
    names = ("j", "i", "r", *(f"j{i}" for i in range(1, len(used) + 2)))
    return next(name for name in names if name not in used)
