"""Powers with a symbolic exponent: of a rational function, of e, and of pi."""

from __future__ import annotations

from collections.abc import Hashable
from functools import lru_cache

from flint import fmpq

from gemexact.algebra.ratio import Ratio
from gemexact.checker.arithmetic import inverse, multiply, number, single
from gemexact.checker.collect import collect, split_integer
from gemexact.checker.growth import line
from gemexact.checker.obstacles import Obstacle, Undefined, Unsettled
from gemexact.checker.region import Region
from gemexact.checker.terms import (
    Args,
    Factor,
    Growth,
    Kind,
    NormalForm,
    Term,
    Terms,
    require_regular,
)


@lru_cache(maxsize=256)
def primes(base: Ratio, region: Region, integer: bool) -> tuple[tuple[Ratio, int], ...]:
    """The base as powers of small bases, all positive unless the exponent is an `integer`."""
    constant, factors = base.factors()
    found = []
    for factor, exponent in factors:
        if region.holds(-factor, True):
            factor, constant = -factor, -constant if exponent % 2 else constant
        elif not (integer or region.holds(factor, True)):
            return ((base, 1),)
        found.append((factor, exponent))
    for whole, sign in ((abs(constant.p), 1), (constant.q, -1)):
        parts = whole.factor_smooth(16) if whole.bit_length() < 1000 else [(whole, 1)]
        found += [(base.field.number(fmpq(p)), sign * int(e)) for p, e in parts]
    return tuple(found + [(-base.field.one, 1)] * (constant < 0))


class Exponential(Kind):
    """A power of a positive constant. The last argument is the exponent."""

    def require_regular(self, args: Args, exponent: int, region: Region) -> None:
        pass

    def gather(self, factor: Factor, exponent: int, into: NormalForm) -> None:
        into.raise_to(self.settle, factor.args[0] * exponent)

    def settle(self, *args: Ratio, into: NormalForm) -> None:
        """Multiply a normal form by this factor, which holds all its powers of one base."""
        if args[-1]:
            into.others.append((Factor(self, args), 1))


class Power(Exponential):
    """The base is positive, or the exponent is an integer and the base is not zero."""

    def require_regular(self, args: Args, exponent: int, region: Region) -> None:
        if region.is_integer(args[1]):
            region.require_nonzero(args[0].numerator)
        elif not region.holds(args[0], True):
            if args[1].names <= region.integers:
                region.floor(args[1])
            raise Obstacle(f"{args[0]} is not known to be positive")

    def gather(self, factor: Factor, exponent: int, into: NormalForm) -> None:
        base, z = factor.args
        for prime, times in primes(base, into.region, into.region.is_integer(z)):
            into.raise_to(self.settle, prime, z * (times * exponent))

    def settle(self, *args: Ratio, into: NormalForm) -> None:
        base, (z, whole) = args[0], split_integer(args[1])
        into.scale *= base**whole
        if base == -1:
            odd = {m: 1 for m, c in z.top.to_dict().items() if c.p % 2}
            z = Ratio(z.field, z.field.context.from_dict(odd))
        super().settle(base, z, into=into)

    def growth(self, args: Args, name: str, region: Region) -> Growth:
        base, z = args
        if name not in base.names:
            return Growth(0, base ** line(z, name)[0], region.field.zero)
        if name in z.names or not base.is_polynomial:
            return super().growth(args, name, region)
        region.sign(base.leading(name))
        return Growth(0, region.field.one, z * base.degree(name))

    def leading(self, args: Args, name: str) -> Term:
        return self(args[0].leading(name), args[1])


class Stretched(Exponential):
    """exp(c x^p), with the arguments x, p and c. The base x is positive."""

    def require_regular(self, args: Args, exponent: int, region: Region) -> None:
        if region.sign(args[0]) <= 0:
            raise Obstacle(f"{args[0]} is not known to be positive")

    def gather(self, factor: Factor, exponent: int, into: NormalForm) -> None:
        into.raise_to(self.settle, *factor.args[:2], factor.args[2] * exponent)


class PowerOfSum(Kind):
    """Any sum of terms, the `body`, to a power that is an integer from 0."""

    def require_regular(self, args: Args, exponent: int, region: Region) -> None:
        if not region.is_integer(args[0]):
            raise Obstacle("the exponent of a sum is not an integer")
        region.require(args[0])

    def level(self, factor: Factor) -> tuple[Hashable, int]:
        base, shift = split_integer(factor.args[0])
        return (base, factor.body), shift if base else 0

    def lowered(self, factor: Factor, lowest: int, region: Region) -> Terms | None:
        one, (z,) = region.field.one, factor.args
        if split_integer(z)[1] > lowest:
            return multiply([Term(one, ((factor._replace(args=(z - 1,)), 1),))], [*factor.body])
        return None if z else [Term(one)]

    def gather(self, factor: Factor, exponent: int, into: NormalForm) -> None:
        into.raise_to(self._settle, factor.body, factor.args[0] * exponent)

    def _settle(self, body: tuple[Term, ...], z: Ratio, into: NormalForm) -> None:
        sign = 1 if into.region.holds(z) else -1
        if z and not into.region.holds(z * sign):
            raise Unsettled(z)
        into.others += [(Factor(self, (z * sign,), body), sign)] if z else []


def _power_of_sum(base: Terms, exponent: Ratio, region: Region) -> Terms:
    totals = [like.total for like in collect(base, region)]
    if any(t.spans or any(f.kind.of_parts for f, _ in t.factors) for t in totals):
        raise Obstacle("a symbolic power of a sum or product over a range")

    def order(item: tuple[Factor, int]) -> str:
        return f"{item[0].kind.name} {item[0].args} {item[1]}"

    totals = [term._replace(factors=tuple(sorted(term.factors, key=order))) for term in totals]
    scale = (totals := sorted(totals, key=lambda term: list(map(order, term.factors))))[0].scale
    factor = Factor(POWER_OF_SUM, (exponent,), tuple(t.scaled(scale.inverse()) for t in totals))
    require_regular(term := Term(region.field.one, ((factor, 1),)), region)
    return multiply([term], power(number(scale), exponent, region))


POWER_OF_SUM, STRETCHED = PowerOfSum("power of a sum", 1), Stretched("stretched", 3)
POWER, EXP, PI = Power("power", 2), Exponential("exp", 1), Exponential("pi", 1)


def power(base: Terms, exponent: Ratio, region: Region) -> Terms:
    """A power of a sum of terms. For a real exponent, they must be like terms."""
    field = region.field
    if (count := exponent.whole) is not None:
        if count < 0:
            base, count = inverse(base, region), -count
        if len(base) == 1 and not base[0].spans:
            return [base[0].power(count)]
        result = number(field.one)
        for _ in range(count if base else min(count, 1)):
            result = multiply(result, base)
        return result
    simple = len(base) == 1 and not base[0].factors
    if not simple and region.is_integer(exponent):
        groups = collect(base, region)
        kinds = (f.kind for like in groups for f, _ in like.total.factors)
        if groups[1:] or not all(isinstance(kind, Exponential) for kind in kinds):
            return _power_of_sum(base, exponent, region)
    if (term := single(base, region, "the base of a power")) is None:
        if region.sign(exponent) < 0:
            raise Undefined
        return []
    result = number(field.one)
    for (kind, args, _), e in term.factors:
        # (b^c)^e is b^(c e) for an integer e, or a positive b.
        signed = kind is POWER and not (region.is_integer(exponent) or region.holds(args[0], True))
        if signed or not isinstance(kind, Exponential):
            raise Obstacle(f"a symbolic power of a {kind.name} factor")
        result = multiply(result, [kind(*args[:-1], args[-1] * exponent * e)])
    if not region.is_integer(exponent) and region.sign(term.scale) < 0:
        region.always_integer(exponent)
        raise Undefined
    if term.scale != 1:
        result = multiply(result, [POWER(term.scale, exponent)])
    require_regular(result[0], region)
    return result


KINDS = POWER, EXP, PI, STRETCHED
FUNCTIONS = {"pi": lambda region: [PI(region.field.one)]}
