"""The gamma function, and rising factorials and binomials as quotients of it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from math import gcd, lcm

from flint import fmpq
from gmpy2 import fac

from gemexact import limits
from gemexact.algebra.ratio import Ratio
from gemexact.checker.arithmetic import inverse, multiply, number
from gemexact.checker.collect import split_integer
from gemexact.checker.growth import line
from gemexact.checker.kinds.power import PI, POWER
from gemexact.checker.obstacles import Obstacle, Undefined, Unsettled
from gemexact.checker.region import Region
from gemexact.checker.terms import Args, Factor, Growth, Kind, NormalForm, Term, Terms

# A product of up to this many factors is a polynomial, which needs no cases.
_SHORT = 12
_HALF = fmpq(1, 2)
# By Gauss's multiplication formula: gamma(z) is pi^a 2^b 3^c gamma(y)^e, for these (a, b, c, y, e).
_KNOWN = {
    "1/2": ("1/2", "0", "0", "1", "0"),
    "2/3": ("1", "1", "-1/2", "1/3", "-1"),
    "3/4": ("1", "1/2", "0", "1/4", "-1"),
    "1/6": ("-1/2", "-1/3", "1/2", "1/3", "2"),
    "5/6": ("3/2", "4/3", "-1/2", "1/3", "-2"),
}


@lru_cache(maxsize=4096)
def rising_product(x: Ratio, length: int) -> Ratio:
    """x (x + 1) ... (x + length - 1), multiplied out."""
    if abs(length) > (limits.POLYNOMIAL_DEGREE if x.names else limits.FORMULA.symbolic):
        raise Obstacle(f"a product of {abs(length):,} factors")
    if length < 0:
        return rising_product(x + length, -length).inverse()
    if length < 2:
        return x if length else x.field.one
    half = length // 2
    return rising_product(x, half) * rising_product(x + half, length - half)


@lru_cache(maxsize=1024)
def _is_past(z: Ratio, region: Region) -> bool:
    return region.is_integer(z) and not region.holds(z, True) and region.holds(-z)


class Gamma(Kind):
    """1/gamma is regular everywhere, which is why zero binomials need no cases of their own."""

    def require_regular(self, args: Args, exponent: int, region: Region) -> None:
        if exponent > 0 and region.is_pole(args[0]):
            raise Unsettled(args[0])

    def vanishes(self, args: Args, exponent: int, region: Region) -> bool:
        return exponent < 0 and _is_past(args[0], region)

    def gather(self, factor: Factor, exponent: int, into: NormalForm) -> None:
        base, shift = split_integer(factor.args[0])
        if base.names or shift > limits.FORMULA.symbolic:  # A huge number stays a symbol.
            into.shifted.append((Factor(self, (base,)), shift, exponent))
        elif not base:
            if not 0 < shift <= limits.FORMULA.rational:
                raise Obstacle(f"gamma({shift}) cannot be evaluated")
            into.scale *= base.field.number(fac(shift - 1)) ** exponent
        else:
            into.scale *= rising_product(base, shift) ** exponent
            if known := _KNOWN.get(str(base)):
                *powers, smaller, times = map(base.field.number, map(fmpq, known))
                into.raise_to(PI.settle, powers[0] * exponent)
                for prime, power in zip((2, 3), powers[1:]):
                    into.raise_to(POWER.settle, base.field.number(prime), power * exponent)
                into.others.append((Factor(self, (smaller,)), exponent * (times.whole or 0)))
            else:
                into.others.append((Factor(self, (base,)), exponent))

    def quotient(self, z: Ratio, steps: int) -> Ratio:
        return rising_product(z, steps)

    def growth(self, args: Args, name: str, region: Region) -> Growth:
        slope, intercept = line(args[0], name)
        region.sign(intercept.denominator)
        return Growth(slope, region.field.number(slope) ** slope, intercept + fmpq(slope - 1, 2))

    def leading(self, args: Args, name: str) -> Term:
        """By Stirling's formula, that of gamma(a k + b) is sqrt(2 pi) a^(b - 1/2)."""
        (slope, intercept), number = line(args[0], name), args[0].field.number
        if slope < 0:
            raise Obstacle("the limit of the partial sums or products is not known")
        root = PI(number(_HALF)).times(POWER(number(2), number(_HALF)))
        return root.times(POWER(number(slope), intercept - _HALF))


GAMMA = Gamma("gamma", 1)


def _gamma(z: Ratio, region: Region) -> Terms:
    if region.is_pole(z):
        raise Undefined
    return [GAMMA(z)]


def _quotient(above: Ratio, *below: Ratio) -> Term:
    term = GAMMA(above)
    for z in below:
        term = term.times(GAMMA(z, exponent=-1))
    return term


def _is_whole(length: Ratio, top: Ratio, region: Region) -> bool:
    """Whether a product is meant. Where gamma(top) is surely finite, the quotient agrees."""
    return region.is_integer(length) or (
        not region.holds(top, True) and region.always_integer(length)
    )


def _either(first: Ratio, second: Ratio, region: Region) -> int | None:
    """Which of the two is no pole of gamma, or None if both are poles."""
    unsettled = None
    for place, z in enumerate((first, second)):
        try:
            if not region.is_pole(z):
                return place
        except Unsettled as obstacle:
            unsettled = unsettled or obstacle
    if unsettled:
        raise unsettled
    return None


def _sign(exponent: Ratio) -> Term:
    return POWER(-exponent.field.one, exponent)


def rising(x: Ratio, length: Ratio, region: Region) -> Terms:
    """rf(x, length), by the quotient of gammas that has no pole in the region."""
    if (count := length.whole) is not None and abs(count) <= _SHORT:
        if count < 0:
            return inverse(number(rising_product(x + count, -count)), region)
        return number(rising_product(x, count))
    if not _is_whole(length, x + length, region):
        return multiply(_gamma(x + length, region), [GAMMA(x, exponent=-1)])
    if (which := _either(x + length, 1 - x, region)) is None:
        raise Undefined
    return [
        _quotient(1 - x, 1 - x - length).times(_sign(length)) if which else _quotient(x + length, x)
    ]


def _binomial(x: Ratio, k: Ratio, region: Region) -> Terms:
    if (count := k.whole) is not None and count <= _SHORT:
        if count < 0:
            return []
        return number(rising_product(x - k + 1, count) / rising_product(x.field.one, count))
    if not _is_whole(k, x + 1, region):
        _gamma(x + 1, region)
        return [_quotient(x + 1, k + 1, x - k + 1)]
    if (which := _either(x + 1, k - x, region)) is None:
        return []  # k <= x < 0
    return [
        _quotient(k - x, k + 1, -x).times(_sign(k)) if which else _quotient(x + 1, k + 1, x - k + 1)
    ]


def multiplied_out(terms: Terms) -> Iterator[Term]:
    """Gauss's formula for gamma(m z), so that proportional arguments get the same slope."""

    def direction(z: Ratio) -> tuple[Ratio, fmpq]:
        slope = z - z.offset()
        size = abs(slope.top.leading_coefficient())
        return slope / size, size

    unit: dict[Ratio, fmpq] = {}
    for z in (f.args[0] for t in terms for f, _ in t.factors if f.kind is GAMMA):
        if z.names:
            ray, size = direction(z)
            old = unit.get(ray, size)
            unit[ray] = fmpq(gcd(int(old.p), int(size.p)), lcm(int(old.q), int(size.q)))
    for term in terms:
        field = term.scale.field
        result = Term(term.scale, (), term.spans)
        for factor, e in term.factors:
            z, parts = factor.args[0], [Term(field.one, ((factor, 1),))]
            if factor.kind is GAMMA and z.names:
                ray, size = direction(z)
                if 1 < (m := int(size / unit[ray])) <= limits.WRITTEN_OUT:
                    half = field.number(fmpq(1 - m, 2))
                    parts = [GAMMA((z + j) / m) for j in range(m)]
                    parts += [PI(half), POWER(field.number(2), half)]
                    parts += [POWER(field.number(m), z - fmpq(1, 2))]
            for part in parts:
                result = result.times(part.power(e))
        yield result


def _double_factorial(n: Ratio, region: Region) -> Terms:
    if not region.always_integer(n):
        raise Undefined
    odd, number = not region.always_integer(n / 2), region.field.number
    term = POWER(number(2), (n + odd) / 2).times(PI(number(-_HALF * odd)))
    return multiply([term], _gamma(n / 2 + 1, region))


KINDS = (GAMMA,)
FUNCTIONS = {
    "gamma": _gamma,
    "rgamma": lambda z, region: [GAMMA(z, exponent=-1)],
    "rf": rising,
    "binomial": _binomial,
    "factorial2": _double_factorial,
}
