"""Petkovsek's algorithm: the hypergeometric solutions of a linear recurrence."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, product
from math import comb, prod

from gemexact.algebra.clock import tick
from gemexact.algebra.ratio import Ratio
from gemexact.hypergeometric.linear import dependencies

_MOST_DIVISORS = 64
_LARGEST_DEGREE = 60


def _divisors(polynomial: Ratio, name: str) -> list[Ratio]:
    """The monic divisors that split into linear factors, since only they have closed products."""
    linear = [(f / f.leading(name), e) for f, e in polynomial.factors()[1] if f.degree(name) == 1]
    choices = product(*([f**i for i in range(e + 1)] for f, e in linear))
    return [prod(choice, start=polynomial.field.one) for choice in islice(choices, _MOST_DIVISORS)]


def _roots(polynomial: Ratio, name: str) -> list[Ratio]:
    linear = (f for f, e in polynomial.factors()[1] if e > 0 and f.degree(name) == 1)
    return [-f.coefficient(name, 0) / f.leading(name) for f in linear]


def _polynomial_solutions(coefficients: Sequence[Ratio], name: str) -> Iterator[Ratio]:
    field = coefficients[0].field
    n, order = field.variables[name], len(coefficients)
    # In powers of the difference operator, the leading terms bound the degree.
    differences = [
        sum((coefficients[i] * comb(i, j) for i in range(j, order)), field.zero)
        for j in range(order)
    ]
    rise = max(q.degree(name) - j for j, q in enumerate(differences) if q)
    indicial = field.zero
    for j, q in enumerate(differences):
        if q and q.degree(name) - j == rise:
            indicial += prod((n - i for i in range(j)), start=q.leading(name))
    degrees = [d for root in _roots(indicial, name) if (d := root.whole) is not None]
    powers = [n**d for d in range(min(max(degrees, default=-1), _LARGEST_DEGREE) + 1)]
    if powers:
        below = prod((c.denominator for c in coefficients), start=field.one)
        images = [
            sum((c * below * p.shift(name, i) for i, c in enumerate(coefficients)), field.zero)
            for p in powers
        ]
        for weights in dependencies(images, name):
            yield sum((w * p for w, p in zip(weights, powers)), field.zero)


def hypergeometric_solutions(
    coefficients: Sequence[Ratio], name: str
) -> Iterator[tuple[Ratio, Ratio]]:
    """Pairs (r, p): p(n) times a term with ratio r(n) solves sum(c_i(n) y(n + i)) = 0."""
    field = coefficients[0].field
    order, z = len(coefficients) - 1, field.variables[name]
    tops = _divisors(coefficients[0], name)
    bottoms = _divisors(coefficients[-1].shift(name, 1 - order), name)
    bases: dict[int, list[Ratio]] = {}
    for a, b in product(tops, bottoms):
        tick()
        if (slope := a.degree(name) - b.degree(name)) not in bases:
            heights = {i: c.degree(name) + i * slope for i, c in enumerate(coefficients) if c}
            leading = (i for i, height in heights.items() if height == max(heights.values()))
            characteristic = sum(
                (coefficients[i].leading(name) * z**i for i in leading), field.zero
            )
            bases[slope] = list(filter(None, _roots(characteristic, name)))
        if not bases[slope] or (a / b).numerator.degree(name) < a.degree(name):
            continue
        shifted = [
            prod(((a if j < i else b).shift(name, j) for j in range(order)), start=c)
            for i, c in enumerate(coefficients)
        ]
        for base in bases[slope]:
            for p in _polynomial_solutions([c * base**i for i, c in enumerate(shifted)], name):
                yield base * a / b, p
