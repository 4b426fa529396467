"""The logarithms of a rational function and of gamma, and the rules between log and exp."""

from __future__ import annotations

from collections.abc import Hashable

from flint import fmpq

from gemexact import limits
from gemexact.algebra.ratio import Ratio
from gemexact.checker.arithmetic import multiply, rational, single
from gemexact.checker.collect import collect, split_integer
from gemexact.checker.growth import line
from gemexact.checker.kinds.gamma import GAMMA
from gemexact.checker.kinds.power import EXP, PI, POWER, POWER_OF_SUM, STRETCHED, power, primes
from gemexact.checker.obstacles import Obstacle, Undefined, derived
from gemexact.checker.region import Region
from gemexact.checker.terms import Args, Factor, Growth, Kind, Term, Terms, require_regular

_HALF = fmpq(1, 2)


def _require_positive(x: Ratio, region: Region) -> None:
    if not region.holds(x, True):
        region.sign(x)
        raise Obstacle(f"{x} is not known to be positive")


class Logarithm(Kind):
    def require_regular(self, args: Args, exponent: int, region: Region) -> None:
        _require_positive(args[0], region)
        if exponent < 0:
            region.require_nonzero((args[0] - 1).numerator)

    def level(self, factor: Factor) -> tuple[Hashable, int]:
        return None, 0

    def lowered(self, factor: Factor, lowest: int, region: Region) -> Terms | None:
        bases = primes(factor.args[0], region, False)
        prime = bases == ((factor.args[0], 1),) or (-region.field.one, 1) in bases
        return None if prime else [self(base).scaled(e) for base, e in bases]

    def growth(self, args: Args, name: str, region: Region) -> Growth:
        for side in args[0].sides():
            region.sign(side.leading(name))
        if not args[0].degree(name):  # It tends to a constant, which may be 0.
            return Growth(0, region.field.one, region.field.zero, exact=False)
        return Growth(0, region.field.one, region.field.zero)

    def expansion(self, args: Args, name: str, order: int, region: Region) -> Terms | None:
        x, index = args[0], region.field.variables[name]
        if x == index:
            return None
        _require_positive(lead := x.leading(name), region)
        small = 1 - x / (lead * index ** x.degree(name))
        rest = -sum((small**j / j for j in range(1, order)), region.field.zero)
        return [self(lead), self(index).scaled(x.degree(name)), Term(rest)]


class LogGamma(Kind):
    def require_regular(self, args: Args, exponent: int, region: Region) -> None:
        _require_positive(args[0], region)
        super().require_regular(args, exponent, region)

    def level(self, factor: Factor) -> tuple[Hashable, int]:
        base, shift = split_integer(factor.args[0])
        return base, shift if base.names else int(not base)

    def lowered(self, factor: Factor, lowest: int, region: Region) -> Terms | None:
        (z,) = factor.args
        if (steps := split_integer(z)[1] - lowest) > limits.WRITTEN_OUT:
            raise Obstacle(f"a sum of {steps:,} logarithms")
        if steps > 0:
            return [self(z - steps), *(LOG(z - i) for i in range(1, steps + 1))]
        return [] if z == 1 else None

    def growth(self, args: Args, name: str, region: Region) -> Growth:
        region.sign(line(args[0], name)[1].denominator)
        return Growth(0, region.field.one, region.field.one)

    def expansion(self, args: Args, name: str, order: int, region: Region) -> Terms:
        """Stirling's series. log(2 pi)/2 is log(2)/2 + loggamma(1/2)."""
        (z,), field = args, region.field
        terms = (z ** (1 - j) * (fmpq.bernoulli(j) / (j * (j - 1))) for j in range(2, order + 2))
        constant = [LOG(field.number(2)).scaled(field.number(_HALF)), self(field.number(_HALF))]
        return [LOG(z).scaled(z - _HALF), Term(sum(terms, -z)), *constant]


KINDS = LOG, LOGGAMMA = Logarithm("log", 1), LogGamma("loggamma", 1)


def _loggamma(z: Ratio, region: Region) -> Terms:
    if region.sign(z) <= 0:
        raise Undefined
    return [LOGGAMMA(z)]


def _of_term(term: Term, region: Region) -> Terms:
    """Every special factor must be positive."""
    found = []
    for (kind, args, body), e in term.factors:
        if kind is GAMMA or kind is POWER:
            _require_positive(args[0], region)
            found += [
                (LOGGAMMA(*args) if kind is GAMMA else LOG(args[0]).scaled(args[1])).scaled(e)
            ]
        elif kind is EXP or kind is PI:
            unit = (
                Term(region.field.one) if kind is EXP else LOGGAMMA(region.field.one / 2).scaled(2)
            )
            found.append(unit.scaled(args[0] * e))
        elif kind is STRETCHED:
            found.append(POWER(*args[:2]).scaled(args[2] * e))
        elif kind is POWER_OF_SUM and len(body) == 1 and region.holds(body[0].scale, True):
            found += [x.scaled(args[0] * e) for x in _of_term(body[0], region)]
        else:
            raise Obstacle(f"the logarithm of a {kind.name} factor")
    if region.sign(term.scale) <= 0:
        raise Undefined
    return found + [LOG(base).scaled(e) for base, e in primes(term.scale, region, False)]


def logarithm(terms: Terms, region: Region) -> Terms:
    """The logarithm of a product of positive factors, as a sum."""
    if (term := single(terms, region, "the argument of a logarithm")) is None:
        raise Undefined
    return _of_term(term, region)


def _one_power(factors: tuple[tuple[Factor, int], ...], region: Region) -> Args | None:
    """A product of powers of positive bases, whose exponents are multiples of one, as x^p."""
    if not all(f.kind is POWER and e == 1 and region.holds(f.args[0], True) for f, e in factors):
        return None
    pairs = sorted((f.args for f, _ in factors), key=lambda args: (len(str(args[1])), str(args)))
    base, p = region.field.one, pairs[0][1]
    for x, z in pairs:
        if (times := (z / p).whole) is None:
            return None
        base *= x**times
    return base, p


def exponential(terms: Terms, region: Region) -> Terms:
    """exp of a rational function plus multiples of powers and logarithms, as a product."""
    if len(terms) == 1 and not terms[0].factors and not terms[0].spans:
        return [EXP(terms[0].scale)]
    parts = []
    for _, (scale, factors, spans) in collect(terms, region):
        kind, args, _ = factors[0][0] if [e for _, e in factors] == [1] else Factor(EXP, ())
        if not (factors or spans):
            parts.append(EXP(scale))
        elif kind is LOG and not spans:
            parts.append(POWER(args[0], scale))
        elif kind is LOGGAMMA and not spans and args[0] == _HALF:
            parts.append(PI(scale / 2))
        elif kind is LOGGAMMA and not spans:
            parts += power([GAMMA(*args)], scale, region)
        elif not spans and (found := _one_power(factors, region)):
            parts.append(STRETCHED(*found, scale))
        else:
            raise Obstacle("an exponent holds more than rational functions, powers and logarithms")
    term = Term(region.field.one)
    for part in parts:
        require_regular(term := term.times(part), region)
    return [term]


def raised(base: Terms, exponent: Terms, region: Region) -> Terms:
    """A power. If its exponent is no rational function, its base must be positive."""
    special = any(term.factors for term in exponent)
    if special and any(like.total.factors for like in collect(exponent, region)):
        with derived():
            return exponential(multiply(exponent, logarithm(base, region)), region)
    return power(base, rational(exponent, region, "an exponent"), region)


FUNCTIONS = {"loggamma": _loggamma}
OF_TERMS = {"log": logarithm, "exp": exponential}
