"""Polygamma functions, and harmonic numbers and values of zeta in terms of them."""

from __future__ import annotations

from collections.abc import Hashable
from math import factorial

from flint import fmpq

from gemexact import limits
from gemexact.algebra.ratio import Ratio
from gemexact.checker.arithmetic import number
from gemexact.checker.collect import split_integer
from gemexact.checker.kinds.gamma import GAMMA
from gemexact.checker.kinds.logarithm import LOG
from gemexact.checker.kinds.opaque import Opaque
from gemexact.checker.kinds.power import PI, POWER
from gemexact.checker.obstacles import Obstacle, Undefined, Unsettled
from gemexact.checker.region import Region
from gemexact.checker.terms import Args, Factor, Growth, Kind, Term, Terms, require_regular
from gemexact.formula.functions import entry

_HIGHEST_ORDER = 100


def _order(m: Ratio) -> int:
    if m.whole is None or not 0 <= m.whole <= _HIGHEST_ORDER:
        raise Obstacle("the order of a polygamma function is not a small number")
    return m.whole


def step(m: int, z: Ratio) -> Ratio:
    """polygamma(m, z + 1) - polygamma(m, z)."""
    return z ** (-m - 1) * (factorial(m) * (-1 if m % 2 else 1))


class Polygamma(Kind):
    """polygamma(m, z), for a number m."""

    def require_regular(self, args: Args, exponent: int, region: Region) -> None:
        _order(args[0])
        if region.is_pole(args[1]):
            raise Unsettled(args[1])
        super().require_regular(args, exponent, region)

    def level(self, factor: Factor) -> tuple[Hashable, int]:
        base, shift = split_integer(factor.args[1])
        return (factor.args[0], base), shift if base.names else int(not base)

    def lowered(self, factor: Factor, lowest: int, region: Region) -> Terms | None:
        order, z = factor.args
        m, steps = _order(order), split_integer(z)[1] - lowest
        if abs(steps) > limits.WRITTEN_OUT:
            raise Obstacle(f"a harmonic sum of {abs(steps):,} terms")
        if steps:  # Only a constant goes up.
            passed = sum((step(m, z - i) for i in range(1 + min(steps, 0), 1 + max(steps, 0))), 0)
            return [self(order, z - steps), Term(z.field.one * passed * (1 if steps > 0 else -1))]
        if z == 1 and m % 2:  # Euler's formula for zeta(m + 1).
            size = abs(fmpq.bernoulli(m + 1)) * 2**m / (m + 1)
            return [PI(order + 1).scaled(z.field.number(size))]
        return None

    def growth(self, args: Args, name: str, region: Region) -> Growth:
        z = args[1]
        region.sign(z.denominator)
        if name in z.denominator.names or z.degree(name) != 1 or region.sign(z.leading(name)) < 0:
            return super().growth(args, name, region)
        return Growth(0, region.field.one, -args[0])

    def expansion(self, args: Args, name: str, order: int, region: Region) -> Terms:
        m, z = _order(args[0]), args[1]
        terms = (
            z ** (-j - m)
            * (fmpq.bernoulli(j) * (-1) ** (j + m + 1) * factorial(j + m - 1) / factorial(j))
            for j in range(int(m == 0), max(order, 0) + 2)
        )
        return [Term(sum(terms, z.field.zero)), *[LOG(z)] * (m == 0)]


class Harmonic(Kind):
    """harmonic(n, r) for an integer n from 0, and an order r that is no positive integer."""

    def require_regular(self, args: Args, exponent: int, region: Region) -> None:
        if not region.is_integer(args[0]):
            raise Obstacle("a harmonic number of this order needs an integer")
        region.require(args[0])
        super().require_regular(args, exponent, region)

    def level(self, factor: Factor) -> tuple[Hashable, int]:
        base, shift = split_integer(factor.args[0])
        return (base, factor.args[1]), shift if base else 0

    def lowered(self, factor: Factor, lowest: int, region: Region) -> Terms | None:
        n, r = factor.args
        if split_integer(n)[1] > lowest:
            return [self(n - 1, r), POWER(n, -r)]
        return None if n else []


class Hurwitz(Kind):
    """zeta(s, a) for s > 1 and a > 0, where s is no integer constant."""

    def require_regular(self, args: Args, exponent: int, region: Region) -> None:
        if min(region.sign(args[0] - 1), region.sign(args[1])) < 1:
            raise Obstacle("zeta(s, a) is taken only for s > 1 and a > 0")

    def level(self, factor: Factor) -> tuple[Hashable, int]:
        base, shift = split_integer(factor.args[1])
        return (factor.args[0], base), shift if base.names else int(not base)

    def lowered(self, factor: Factor, lowest: int, region: Region) -> Terms | None:
        s, a = factor.args
        if (s.whole or 0) > 1:
            return _hurwitz(s, a, region)
        if split_integer(a)[1] > lowest:
            return [self(s, a - 1), POWER(a - 1, -s).scaled(-1)]
        if a * 2 == 1:
            return [ZETA(s).times(POWER(a.inverse(), s)), ZETA(s).scaled(-1)]
        return [ZETA(s)] if a == 1 else None


KINDS = POLYGAMMA, HARMONIC, HURWITZ, ZETA = (
    Polygamma("polygamma", 2),
    Harmonic("harmonic", 2),
    Hurwitz("hurwitz", 2),
    Opaque(entry("zeta", 1)),
)


def _polygamma(m: Ratio, z: Ratio, region: Region) -> Terms:
    if m.names and region.is_integer(m):
        if region.sign(m) < 0:
            raise Undefined
        require_regular(term := HURWITZ(m + 1, z), region)
        return [term.times(GAMMA(m + 1)).times(POWER(-m.field.one, m + 1))]
    _order(m)
    if region.is_pole(z):
        raise Undefined
    return [POLYGAMMA(m, z)]


def _hurwitz(s: Ratio, a: Ratio, region: Region) -> Terms:
    require_regular(term := HURWITZ(s, a), region)
    if s.whole is None:
        return [term]
    return [POLYGAMMA(s - 1, a).scaled(-step(_order(s - 1), s.field.one).inverse())]


def _harmonic(x: Ratio, r: Ratio, region: Region) -> Terms:
    if r.whole is None or r.whole < 1:
        if not region.always_integer(x):
            raise Obstacle("a harmonic number of this order needs an integer")
        if region.holds(-x, True):
            raise Undefined
        require_regular(term := HARMONIC(x, r), region)
        return [term]
    (top,), size = _polygamma(r - 1, x + 1, region), step(r.whole - 1, x.field.one).inverse()
    return [top.scaled(size), POLYGAMMA(r - 1, x.field.one).scaled(-size)]


def _zeta(s: Ratio, region: Region) -> Terms:
    if s.whole is None or abs(s.whole) > _HIGHEST_ORDER:
        require_regular(term := ZETA(s), region)
        return [term]
    if s.whole == 1:
        raise Undefined
    if s.whole < 1:
        return number(
            s.field.number(fmpq.bernoulli(1 - s.whole) * (-1) ** -s.whole / (1 - s.whole))
        )
    return [POLYGAMMA(s - 1, s.field.one).scaled(-step(s.whole - 1, s.field.one).inverse())]


def _catalan(region: Region) -> Terms:
    one = region.field.one
    return [POLYGAMMA(one, one / 4).scaled(one / 8), PI(one * 2).scaled(-one / 8)]


FUNCTIONS = {
    "polygamma": _polygamma,
    "harmonic": _harmonic,
    "zeta": _zeta,
    "hurwitz": _hurwitz,
    "EulerGamma": lambda region: [POLYGAMMA(region.field.zero, region.field.one).scaled(-1)],
    "Catalan": _catalan,
}
