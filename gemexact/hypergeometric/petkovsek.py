"""Petkovsek's algorithm: the hypergeometric solutions of a linear recurrence."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, product
from math import comb, prod

from gemexact.algebra.clock import tick
from gemexact.algebra.ratio import Ratio
from gemexact.hypergeometric.linear import common_denominator, dependencies

_MOST_DIVISORS = 64
_LARGEST_DEGREE = 60


def _divisors(polynomial: Ratio, name: str) -> list[tuple[Ratio, ...]]:
    """Each is a product of factors n + c, given by its c. Only those have closed products."""
    factors = [(f, e) for f, e in polynomial.factors()[1] if f.degree(name) == 1]
    linear = [(f.coefficient(name, 0) / f.leading(name), e) for f, e in factors]
    choices = product(*([(c,) * i for i in range(e + 1)] for c, e in linear))
    return [sum(choice, ()) for choice in islice(choices, _MOST_DIVISORS)]


def _roots(polynomial: Ratio, name: str) -> list[Ratio]:
    linear = (f for f, e in polynomial.factors()[1] if e > 0 and f.degree(name) == 1)
    return [-f.coefficient(name, 0) / f.leading(name) for f in linear]


def _degrees(coefficients: Sequence[Ratio], name: str) -> list[Ratio]:
    """The d for which a solution may grow as n^d, from the powers of the difference operator."""
    field, order = coefficients[0].field, len(coefficients)
    n = field.variables[name]
    differences = [
        sum((coefficients[i] * comb(i, j) for i in range(j, order)), field.zero)
        for j in range(order)
    ]
    rise = max(q.degree(name) - j for j, q in enumerate(differences) if q)
    indicial = field.zero
    for j, q in enumerate(differences):
        if q and q.degree(name) - j == rise:
            indicial += prod((n - i for i in range(j)), start=q.leading(name))
    return _roots(indicial, name)


def _polynomial_solutions(coefficients: Sequence[Ratio], degree: int, name: str) -> Iterator[Ratio]:
    field = coefficients[0].field
    powers = [field.variables[name] ** d for d in range(degree + 1)]
    below = common_denominator(coefficients)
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

    def twisted(base: Ratio, a: Ratio, b: Ratio) -> list[Ratio]:
        return [
            prod(((a if j < i else b).shift(name, j) for j in range(order)), start=c * base**i)
            for i, c in enumerate(coefficients)
        ]

    @cache
    def growths(slope: int) -> list[tuple[Ratio, Ratio]]:
        """The (z, d) for which a solution may grow as gamma(n)^slope z^n n^d."""
        heights = {i: c.degree(name) + i * slope for i, c in enumerate(coefficients) if c}
        leading = (i for i, height in heights.items() if height == max(heights.values()))
        characteristic = sum((coefficients[i].leading(name) * z**i for i in leading), field.zero)
        powers = z ** max(slope, 0), z ** max(-slope, 0)
        bases = filter(None, _roots(characteristic, name))
        return [(base, d) for base in bases for d in _degrees(twisted(base, *powers), name)]

    tops = _divisors(coefficients[0], name)
    for a, b in product(tops, _divisors(coefficients[-1].shift(name, 1 - order), name)):
        tick()
        for base, d in growths(len(a) - len(b)):
            degree = (d - sum(a, field.zero) + sum(b, field.zero)).whole
            if degree is not None and 0 <= degree <= _LARGEST_DEGREE and not set(a) & set(b):
                above, below = (prod((z + c for c in x), start=field.one) for x in (a, b))
                for p in _polynomial_solutions(twisted(base, above, below), degree, name):
                    yield base * above / below, p
