"""Integrals of formulas about which nothing is known. Their digits are checked, not proved.

FLINT's balls serve here as fast floats with exponents of any size.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from math import asinh, factorial
from operator import add, mul
from typing import TypeAlias

import sympy
from flint import arb
from gmpy2 import comb

from gemexact.algebra.enclosure import _FUNCTIONS, ball
from gemexact.algebra.expressions import Expr
from gemexact.errors import InputError

_HALVINGS = 8

Vector: TypeAlias = Sequence[arb]
Real: TypeAlias = Callable[[arb], arb]

_NAMED = ("sinh", "cosh", "tanh", "coth", "sech", "csch", "asinh", "erfc", "tan")
_KNOWN = _FUNCTIONS | {(getattr(sympy, name), 1): getattr(arb, name) for name in _NAMED}
_KNOWN[sympy.besselk, 2] = lambda order, x: x.bessel_k(order)


def compiled(expr: Expr, variable: Expr) -> Real:
    """The formula as a function on balls. Its constants have the current precision."""
    if expr == variable:
        return lambda x: x
    if not expr.has(variable):
        constant = ball(expr)
        return lambda x: constant
    parts = [compiled(argument, variable) for argument in expr.args]
    if expr.is_Add or expr.is_Mul:
        join = add if expr.is_Add else mul
        return reduce(lambda f, g: lambda x: join(f(x), g(x)), parts)
    if not (function := _KNOWN.get((expr.func, len(parts)))):
        raise InputError(f"the function {expr.func} cannot be evaluated. Write it in simpler ones.")
    return lambda x: function(*[part(x) for part in parts])


def unsettled() -> InputError:
    return InputError(
        "a numerical integral does not settle. Ask for fewer digits, or use a density that is "
        "smoother, or further from the edge of being integrable."
    )


def line_integral(
    f: Callable[[arb], Vector], reach: int, bits: int, scan: bool = True
) -> list[arb]:
    """The integrals of the positive entries of f(s) over |s| < reach, where they have fallen like
    exp(-c |s|). It is the trapezoid rule in asinh(s), halved until two thirds of the bits stand
    still: each halving about doubles those that are right.

    Without `scan`, f has one peak, and is not taken beyond where it has become small.
    """

    def terms(t: float) -> list[arb]:
        s, slope = arb(t).sinh_cosh()
        values = f(s)
        if not all(value.is_finite() for value in values):
            raise unsettled()
        return [value.mid() * slope for value in values]

    def matters(row: Vector) -> bool:
        return any(x > total * small for x, total in zip(row, sums))

    step, small = 0.25, arb(2) ** -bits
    last, rows = int(asinh(reach) / step) + 1, {0: terms(0)}
    sums = [x * step for x in rows[0]]
    for sign in (1, -1):
        for i in range(sign, sign * (last + 1), sign):
            rows[i] = terms(i * step)
            sums = [(total + x * step).mid() for total, x in zip(sums, rows[i])]
            if not (scan or matters(rows[i])) and all(total > 0 for total in sums):
                break
    kept = [i for i, row in rows.items() if matters(row)] or [0]
    low, high = min(kept) - 1, max(kept) + 1
    if low < -last or high > last:
        raise unsettled()
    tolerance = arb(2) ** -(2 * bits // 3)
    for _ in range(_HALVINGS):
        step, low, high = step / 2, 2 * low, 2 * high
        between = zip(*(terms(i * step) for i in range(low + 1, high, 2)))
        old, sums = sums, [(x / 2 + step * sum(column)).mid() for x, column in zip(sums, between)]
        if step < 0.1 and all(abs(x - y) <= x * tolerance for x, y in zip(sums, old)):
            return sums
    raise unsettled()


def placed(low: arb | None, high: arb | None, grown: arb) -> tuple[arb, arb]:
    """The point of an interval at s = log(grown), and its derivative in s. None is no end."""
    if low is None:
        assert high is not None
        return high - grown, grown
    if high is None:
        return low + grown, grown
    share = (high - low) / (1 + grown)
    return high - share, share * grown / (1 + grown)


def stehfest(transform: Callable[[int], arb], order: int) -> arb:
    """The Gaver-Stehfest inverse at s, over log(2)/s, from the transform at j log(2)/s."""

    def weight(j: int) -> int:
        among = range((j + 1) // 2, min(j, order) + 1)
        terms = (i ** (order + 1) * comb(order, i) * comb(2 * i, i) * comb(i, j - i) for i in among)
        return (-1) ** (order + j) * int(sum(terms))  # type: ignore[no-any-return]

    return sum((weight(j) * transform(j) for j in range(1, 2 * order + 1)), arb(0)) / factorial(
        order
    )
