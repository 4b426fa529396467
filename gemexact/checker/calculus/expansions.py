"""The asymptotic expansion of a term, as the variable `SMALL`, written h here, falls to 0.

Whatever it divides by has a sign, so each expansion is uniform near each point of the region.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache, reduce
from math import factorial
from typing import NamedTuple, TypeAlias

from flint import fmpq

from gemexact.algebra.ratio import Ratio
from gemexact.checker.arithmetic import add, multiply, negate, number, single
from gemexact.checker.calculus.analytic import require_analytic, require_no_zero
from gemexact.checker.calculus.derivatives import derivative
from gemexact.checker.collect import collect
from gemexact.checker.kinds.circular import COS, SIN
from gemexact.checker.kinds.gamma import GAMMA
from gemexact.checker.kinds.logarithm import LOG, LOGGAMMA
from gemexact.checker.kinds.polygamma import HARMONIC, HURWITZ, POLYGAMMA, ZETA, step
from gemexact.checker.kinds.power import EXP, PI, POWER, POWER_OF_SUM, STRETCHED, primes
from gemexact.checker.obstacles import NeedsConditions, Obstacle
from gemexact.checker.parts import HERE, NEXT, PLACE, UNITS
from gemexact.checker.region import Region
from gemexact.checker.terms import SMALL, Factor, Term, Terms

EULER, WAVE, FADING = "e", "wave", "fading"
# Each base with its exponent, a polynomial in 1/h with no constant. A base is h, -1, a positive
# rational function or `EULER`. A `WAVE` stands for sines and cosines, which are only bounded,
# and `FADING` for a factor that falls faster than any power.
Rates: TypeAlias = dict[Ratio | str, Ratio]
_HALF = fmpq(1, 2)


class Series(NamedTuple):
    """The powers in `rates`, times h^degree (c0 + c1 h + ...), with the next power left out.

    The coefficients, and the bound on what is left out, may hold powers of log(h).
    """

    rates: Rates
    degree: Ratio
    coefficients: list[Terms]

    def times(self, other: Series) -> Series:
        """The product, to the precision of the shorter."""
        rates = self.rates | {x: z + self.rates.get(x, 0) for x, z in other.rates.items()}
        field = self.degree.field
        if (turns := rates.get(-field.one)) and turns.names == {SMALL}:  # n^k has the parity of n.
            parity = turns.substitute({SMALL: field.one}).whole or 0
            rates[-field.one] = field.variables[SMALL].inverse() * (parity % 2)
        a, b = self.coefficients, other.coefficients
        products = [
            add(term for i in range(n + 1) for term in multiply(a[i], b[n - i]))
            for n in range(min(len(a), len(b)))
        ]
        return Series({x: z for x, z in rates.items() if z}, self.degree + other.degree, products)


@lru_cache(maxsize=1024)
def _series(form: Ratio, count: int) -> tuple[int, tuple[Ratio, ...]]:
    place = form.field.places[SMALL]
    starts = [min(int(m[place]) for m in side.monoms()) for side in (form.top, form.bottom)]
    top, bottom = (
        [side.coefficient(SMALL, start + i) for i in range(count)]
        for side, start in zip(form.sides(), starts)
    )
    found: list[Ratio] = []
    for c in top:
        found.append((c - sum(x * y for x, y in zip(bottom[1:], found[::-1]))) / bottom[0])
    return starts[0] - starts[1], tuple(found)


class Expander:
    """Expansions with `count` coefficients each, or with fewer where no more are known."""

    def __init__(self, region: Region, count: int) -> None:
        self.field, self.count = region.field, count
        self.h = region.field.variables[SMALL]
        self.region = region.assume(self.h, True)

    def _laurent(self, form: Ratio, count: int) -> tuple[int, list[Ratio]]:
        """The lowest power of h in a rational function, and the coefficients from there on."""
        if SMALL not in form.names:
            return 0, [form, *[self.field.zero] * (count - 1)]
        for factor, _ in () if form.is_polynomial else form.denominator.factors()[1]:
            if SMALL in factor.names:
                self.region.sign(_series(factor, 1)[1][0])
        start, found = _series(form, count)
        return start, list(found)

    def _parts(self, z: Ratio) -> tuple[Ratio, list[Ratio]]:
        """The part with negative powers of h, and the coefficients from the constant on."""
        if not z.is_polynomial:
            self.region.sign(_series(z.denominator, 1)[1][0])
        start = self._laurent(z, 1)[0]
        found = [self.field.zero] * start + self._laurent(z, self.count - min(start, 0))[1]
        polar = sum((c * self.h**i for i, c in zip(range(start, 0), found)), self.field.zero)
        return polar, found[max(-start, 0) :][: self.count]

    def _split(self, x: Ratio, count: int) -> tuple[Ratio, int, Ratio]:
        """c, v and r for which x is c h^v exp(r + O(h^count))."""
        start, a = self._laurent(x, count)
        self.region.sign(a[0])
        logs = [self.field.zero]
        for n in range(1, count):
            logs.append((a[n] - sum(logs[i] * a[n - i] * i for i in range(n)) * fmpq(1, n)) / a[0])
        return a[0], start, sum((c * self.h**i for i, c in enumerate(logs)), self.field.zero)

    def _plain(self, coefficients: list[Terms], degree: int = 0) -> Series:
        return Series({}, self.field.number(degree), coefficients)

    def _exp(self, small: list[Terms], first: Term) -> Series:
        """`first` times exp(c1 h + c2 h^2 + ...)."""
        found = [[first]]
        for n in range(1, self.count):
            parts = ((i, t) for i in range(1, n + 1) for t in multiply(small[i], found[n - i]))
            found.append(add(term.scaled(self.field.number(fmpq(i, n))) for i, term in parts))
        return self._plain(found)

    def _exponential(self, z: Ratio) -> Series:
        polar, later = self._parts(z)
        first = EXP(later[0]) if later[0] else Term(self.field.one)
        series = self._exp(list(map(number, later)), first)
        return series._replace(rates={EULER: polar} if polar else {})

    def _power(self, base: Ratio, z: Ratio) -> Series:
        polar, later = self._parts(z)
        lead, power, rest = self._split(base, self.count - min(self._laurent(z, 1)[0], 0))
        side = self.region.sign(lead)  # Over a negative base, z is an integer polynomial in 1/h.
        bases = [*primes(lead * side, self.region, False), (self.h, power)] * (SMALL in z.names)
        logs = [LOG(x).scaled(e) for x, e in bases if e]
        first = POWER(lead, later[0]) if lead != 1 and later[0] else Term(self.field.one)
        series = self._exp([[x.scaled(c) for x in logs if c] for c in later], first)
        rates: Rates = {x: polar * e for x, e in [*bases, (-self.field.one, int(side < 0))]}
        series = Series(
            {x: y for x, y in rates.items() if y}, later[0] * power, series.coefficients
        )
        return series.times(self._exponential(z * rest)) if rest else series

    def _stirling(self, z: Ratio, e: int) -> Series:
        orders = range(2, self.count + 2, 2)
        later = sum((z ** (1 - j) * (fmpq.bernoulli(j) / (j * (j - 1))) for j in orders), -z)
        half = self.field.number(_HALF * e)
        root = self.term(PI(half).times(POWER(self.field.number(2), half)))
        return root.times(self._power(z, (z - _HALF) * e)).times(self._exponential(later * e))

    def _taylor(self, factor: Factor, e: int) -> Series:
        origin = {SMALL: self.field.zero}
        terms = [Term(self.field.one, ((factor, e),))]
        require_analytic(terms[0].substitute(origin), self.region)
        found = [[terms[0].substitute(origin)]]
        with suppress(Obstacle):  # Without a derivative, the series is shorter.
            for n in range(1, self.count):
                terms = [
                    x.scaled(self.field.one / n) for x in derivative(terms, SMALL, self.region)
                ]
                found.append(add(term.substitute(origin) for term in terms))
        return self._plain(found)

    def _inverse(self, series: Series) -> Series:
        a = series.coefficients
        if not a or series.rates or not (lead := single(a[0], self.region, "a denominator")):
            raise Obstacle("it is not known how small a denominator gets")
        plain = tuple(item for item in lead.factors if SMALL not in item[0].names)
        require_no_zero(lead._replace(factors=plain), self.region)
        found = [[lead.power(-1)]]
        for n in range(1, len(a)):
            earlier = add(x for i in range(1, n + 1) for x in multiply(a[i], found[n - i]))
            found.append(negate(multiply(earlier, found[0])))
        return Series({}, -series.degree, found)

    def _bound(self, factor: Factor) -> Series:
        """For a power of a sum of terms, none of which grows faster than a power."""
        parts = self.classes(factor.body)
        for rates, _, _ in parts:
            falls = set(rates) == {EULER} and self.region.holds(-rates[EULER] * self.h, True)
            if rates and not (falls and SMALL not in (rates[EULER] * self.h).names):
                raise Obstacle("it is not known how fast a power of a sum grows")
        degrees = [part.degree for part in parts if not part.rates] or [self.field.zero]
        least = reduce(lambda x, y: x if self.region.holds(y - x) else self._less(y, x), degrees)
        return Series({}, least * factor.args[0], [])

    def _less(self, x: Ratio, y: Ratio) -> Ratio:
        self.region.require(y - x)
        return x

    def _over_parts(self, factor: Factor, e: int) -> Series:
        """A finite product of factors that are analytic at h = 0, for any sizes of the parts."""
        (start, end), variables = factor.args, self.field.variables
        place, here, after = (variables[x] for x in (PLACE, HERE, NEXT))
        window = self.region.between(place, start, end - 1).assume(here - after - 1)
        window = window.assume(after - (end - 1 - place))
        try:
            there = factor.substitute({SMALL: self.field.zero})
        except ZeroDivisionError:
            raise Obstacle("a factor of a product over the parts has a pole there") from None
        for term in there.body:
            require_analytic(term, window)
            if factor.kind is UNITS:
                require_no_zero(term, window)
        return self._plain([[Term(self.field.one, ((there, e),))]])

    def _stretched(self, factor: Factor, e: int) -> Series:
        """exp(c x^p) is analytic at h = 0, or bounded there, or it falls fast."""
        series = self.term(POWER(*factor.args[:2]).scaled(factor.args[2] * e))
        if not (series.rates or series.degree) and SMALL not in factor.args[1].names:
            if not self._laurent(factor.args[0], 1)[0]:
                return self._taylor(factor, e)
        if not series.rates and self.region.sign(series.degree) > 0:
            return self._plain(
                [[Term(self.field.one)]] * self.region.holds(series.degree - 1, True)
            )
        if series.rates or not series.degree:
            raise Obstacle("it is not known how fast an exponent grows")
        if not self.region.holds(margin := -self._laurent(factor.args[2] * e, 1)[1][0], True):
            raise NeedsConditions([margin])
        return Series({FADING: self.h.inverse()}, self.field.zero, [])

    def _gamma(self, z: Ratio, polar: Ratio, start: Ratio, e: int) -> Series:
        if polar:
            return self._stirling(z, e)
        if not self.region.is_pole(start):
            return self._taylor(Factor(GAMMA, (z,)), e)
        u = z - start  # By the reflection formula.
        term = GAMMA(1 + u).times(GAMMA(1 - u)).times(GAMMA(1 - z, exponent=-1))
        return self.term(term.times(POWER(-self.field.one, start)).scaled(u.inverse()).power(e))

    def _factor(self, factor: Factor, e: int) -> Series:
        (kind, args, _), region = factor, self.region
        if kind is POWER or kind is EXP:
            return self._power(args[0], args[1] * e) if args[1:] else self._exponential(args[0] * e)
        if kind.of_parts:
            return self._over_parts(factor, e)
        if kind is STRETCHED:
            return self._stretched(factor, e)
        if kind is POWER_OF_SUM and e > 0 and SMALL not in args[0].names:
            return reduce(Series.times, [self._bound(factor)] * e)
        z, (polar, (start, *_)) = args[-1], self._parts(args[-1])
        if factor.body or any(SMALL in x.names for x in args[:-1] if polar or x.degree(SMALL)):
            raise Obstacle(f"the limit of a {kind.name} factor is not known")
        if polar and kind in (GAMMA, LOGGAMMA, POLYGAMMA):
            if region.sign(self._laurent(z, 1)[1][0]) < 0:
                raise Obstacle("a factor has zeros or poles without end there")
        if kind is GAMMA:
            return self._gamma(z, polar, start, e)
        if e != 1:
            series = self._stripped(self._factor(factor, 1))
            return reduce(Series.times, [series if e > 0 else self._inverse(series)] * abs(e))
        if kind is LOG:
            lead, power, rest = self._split(z, self.count)
            first = [LOG(self.h).scaled(power), *[LOG(lead)] * (lead != 1)]
            return self._plain([add(first), *map(number, self._parts(rest)[1][1:])])
        if polar and kind in (SIN, COS) and SMALL not in (polar * self.h).names:
            return Series({WAVE: polar**2}, self.field.zero, [])
        if polar and kind is HURWITZ:
            return self._hurwitz(*args)
        if polar and kind in (LOGGAMMA, POLYGAMMA):
            return self._sum(kind.expansion(args, SMALL, self.count, region) or [])
        if polar or any(SMALL in x.names for x in args[:-1]):
            raise Obstacle(f"the limit of a {kind.name} factor is not known")
        if kind in (LOGGAMMA, POLYGAMMA) and start.whole in range(-20, 1):
            rise = Term(step(args[0].whole or 0, z)) if kind is POLYGAMMA else LOG(z)
            return self._sum([kind(*args[:-1], z + 1), rise.scaled(-1)])
        if kind in (SIN, COS) and not start:
            return self._plain(list(map(_at_zero, self._taylor(factor, e).coefficients)))
        return self._taylor(factor, e)

    def _sum(self, terms: Terms) -> Series:
        (series,) = self.classes(terms)
        return series

    def _stripped(self, series: Series) -> Series:
        rates, degree, coefficients = series
        while coefficients and not collect(coefficients[0], self.region):
            degree, coefficients = degree + 1, coefficients[1:]
        return Series(rates, degree, coefficients)

    def _reflected(self, term: Term) -> Term:
        """By the reflection formula, for gammas far to the left whose poles cancel."""
        left = [
            (f.args[0], e)
            for f, e in term.factors
            if f.kind is GAMMA and SMALL in f.names
            if (first := self._laurent(f.args[0], 1))[0] < 0 and self.region.sign(first[1][0]) < 0
        ]
        steps = [z - left[0][0] for z, _ in left]
        if sum(e for _, e in left) or not all(map(self.region.is_integer, steps)):
            return term
        for (z, e), shift in zip(left, steps):
            mirror = GAMMA(z).times(GAMMA(1 - z)).power(-e)
            term = term.times(mirror).times(POWER(-self.field.one, shift * e))
        return term

    def _without_harmonic(self, term: Term) -> Terms:
        """harmonic(n, r) is zeta(r) - zeta(r, n + 1), also as continued to r < 1."""
        parts = [term._replace(factors=tuple(x for x in term.factors if x[0].kind is not HARMONIC))]
        for (_, (n, r), _), e in (x for x in term.factors if x[0].kind is HARMONIC):
            moves = SMALL in n.names and SMALL not in r.names and self.region.sign(r - 1)
            for _ in range(e):
                parts = multiply(
                    parts, [ZETA(r), HURWITZ(r, n + 1).scaled(-1)] if moves else [HARMONIC(n, r)]
                )
        return parts

    def _hurwitz(self, s: Ratio, z: Ratio) -> Series:
        """By Euler and Maclaurin's formula."""
        self.region.sign(s - 1)
        total, weight = z / (s - 1) + _HALF, s / z
        for j in range(2, self.count + 2, 2):
            total += weight * (fmpq.bernoulli(j) / factorial(j))
            weight *= (s + j - 1) * (s + j) / z**2
        return self.term(POWER(z, -s).scaled(total))

    def term(self, term: Term) -> Series:
        """The expansion of a summand."""
        term = self._reflected(term)
        start, scales = self._laurent(term.scale, self.count)
        still = tuple(item for item in term.factors if SMALL not in item[0].names)
        series = self._plain([[Term(c, still)] if c else [] for c in scales], start)
        for factor, e in term.factors:
            if SMALL in factor.names:
                series = series.times(self._factor(factor, e))
        return series

    def classes(self, terms: Iterable[Term]) -> list[Series]:
        """Series of which no two add up to one. No first coefficient is seen to be zero."""
        found: list[Series] = []
        for series in (self.term(x) for term in terms for x in self._without_harmonic(term)):
            for place, other in enumerate(found):
                shift = (series.degree - other.degree).whole
                if shift is not None and series.rates == other.rates:
                    low, high = (other, series) if shift > 0 else (series, other)
                    padded = [list[Term]()] * min(abs(shift), self.count) + high.coefficients
                    sums = [add(x + y) for x, y in zip(low.coefficients, padded)]
                    found[place] = low._replace(coefficients=sums)
                    break
            else:
                found.append(series)
        return list(map(self._stripped, found))


def _at_zero(terms: Terms) -> Terms:
    """Multiples of sin(0) or cos(0)."""
    return [Term(term.scale) for term in terms if term.factors[0][0].kind is COS]
