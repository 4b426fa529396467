"""Gosper's algorithm with unknown coefficients, which is also each step of Zeilberger's."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from math import prod
from typing import NamedTuple

from flint import fmpq

from gemexact.algebra.clock import tick
from gemexact.algebra.ratio import Ratio
from gemexact.hypergeometric.linear import common_denominator, dependencies, primitive

_LARGEST_DEGREE = 400


class Telescoper(NamedTuple):
    """sum(c_i m_i) h is G(k + 1) - G(k), for G = certificate * h."""

    coefficients: list[Ratio]
    certificate: Ratio


def _distance(above: Ratio, below: Ratio, name: str) -> int | None:
    """The h >= 0 with above(k) = below(k + h), up to a constant."""
    degree = above.degree(name)
    if degree != below.degree(name) or not degree:
        return None
    means = [p.coefficient(name, degree - 1) / p.coefficient(name, degree) for p in (above, below)]
    h = ((means[0] - means[1]) / degree).whole
    if h is None or not 0 <= h <= _LARGEST_DEGREE or name in (above / below.shift(name, h)).names:
        return None
    return h


def normal_form(ratio: Ratio, name: str) -> tuple[Ratio, Ratio, Ratio]:
    """Polynomials with ratio = a(k)/b(k) * c(k + 1)/c(k), and a(k) prime to each b(k + h)."""
    exponents = dict(ratio.factors()[1])
    tops, bottoms = ([f for f, e in exponents.items() if e * side > 0] for side in (1, -1))
    pairs = [(_distance(f, g, name), f, g) for f in tops for g in bottoms]
    c = ratio.field.one
    for h, f, g in sorted((p for p in pairs if p[0] is not None), key=lambda p: p[0] or 0):
        count = min(exponents[f], -exponents[g])
        exponents[f] -= count
        exponents[g] += count
        c *= prod((g.shift(name, i) for i in range(h or 0)), start=ratio.field.one) ** count
    return *(ratio * c / c.shift(name)).sides(), c


class _Operator:
    """x -> a(k) x(k + 1) - b(k) x(k), which is triangular on the powers of k."""

    def __init__(self, a: Ratio, b: Ratio, name: str) -> None:
        self.name, self.index = name, a.field.variables[name]
        self._sides, self._images = (a, b), [a - b]
        degree = max(a.degree(name), b.degree(name))
        lead = a.coefficient(name, degree)
        self.rise, self.exception = degree, None
        if lead == b.coefficient(name, degree):
            self.rise -= 1
            self.exception = ((b - a).coefficient(name, degree - 1) / lead).whole if degree else 0

    def image(self, power: int) -> Ratio:
        while len(self._images) <= power:
            a, b = self._sides = self._sides[0] * (self.index + 1), self._sides[1] * self.index
            self._images.append(a - b)
        return self._images[power]

    def reduce(self, p: Ratio, *, track: bool = False) -> tuple[Ratio, Ratio, Ratio]:
        """A remainder r, a scale s free of k, and if tracked an x, with s p = r + image(x)."""
        field = p.field
        scale, x = field.one, field.zero
        for power in range(p.degree(self.name) - self.rise, -1, -1):
            tick()
            top = p.coefficient(self.name, power + self.rise) if power != self.exception else None
            if top:
                image = self.image(power)
                theirs, mine = (top / image.coefficient(self.name, power + self.rise)).sides()
                p, scale = p * mine - image * theirs, scale * mine
                x = x * mine + self.index**power * theirs if track else x
        return p, scale, x


def telescoper(ratio: Ratio, multiples: Sequence[Ratio], name: str) -> Telescoper | None:
    """For a term h with h(k + 1)/h(k) = ratio. The last coefficient is not zero."""
    return _telescoper(ratio, tuple(multiples), name)


@lru_cache(maxsize=16)
def _telescoper(ratio: Ratio, multiples: tuple[Ratio, ...], name: str) -> Telescoper | None:
    field = ratio.field
    below = common_denominator(multiples)
    a, b, c = normal_form(ratio * (below / below.shift(name)), name)
    operator = _Operator(a, b := b.shift(name, -1), name)
    columns = [multiple * below * c for multiple in multiples]
    # One power of k may lose its leading term. Its image is a further column.
    power = operator.exception
    spare = power is not None and 0 <= power <= _LARGEST_DEGREE
    if power is not None and spare:
        columns.insert(0, operator.image(power))
    reduced = [operator.reduce(column) for column in columns]
    found = dependencies([remainder for remainder, _, _ in reduced], name)
    if (weights := next((w for w in found if len(w) == len(columns)), None)) is None:
        return None
    weights = [weight * scale for weight, (_, scale, _) in zip(weights, reduced)]
    coefficients = [Ratio(field, p) for p in primitive([w.top for w in weights[spare:]])]
    coefficients = _integral(coefficients)
    unit = coefficients[-1] / weights[-1]
    extra = weights[0] * unit if spare else field.zero
    total = sum((x * column for x, column in zip(coefficients, columns[spare:])), field.zero)
    above, under = extra.sides()
    _, scale, x = operator.reduce(total * under + above * columns[0], track=True)
    x = x / (scale * under) - extra * operator.index ** ((power or 0) if spare else 0)
    return Telescoper(coefficients, b / (below * c) * x)


def _integral(polynomials: list[Ratio]) -> list[Ratio]:
    """The multiple with coprime integer coefficients, and the last one led by a positive one."""
    content = fmpq(0)
    for polynomial in polynomials:
        for coefficient in polynomial.top.coeffs():
            content = content.gcd(coefficient)
    sign = 1 if polynomials[-1].top.leading_coefficient() > 0 else -1
    return [polynomial / (content * sign) for polynomial in polynomials]
