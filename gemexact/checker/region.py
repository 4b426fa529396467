"""The points that a goal is about, and what holds at all of them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property, lru_cache
from itertools import combinations
from math import gcd, lcm
from typing import Any, NamedTuple

from flint import fmpq

from gemexact.algebra.clock import tick
from gemexact.algebra.elimination import Row, eliminate
from gemexact.algebra.ratio import Field, Ratio
from gemexact.checker.obstacles import NeedsIntegrality, NeedsResidues, Obstacle, Unsettled


class Fact(NamedTuple):
    """The polynomial is positive if strict, else not negative."""

    form: Ratio
    strict: bool = False


class Bound(NamedTuple):
    value: fmpq
    strict: bool


@lru_cache(maxsize=4096)
def _row(form: Ratio) -> dict[Hashable, int]:
    terms = form.monomials()
    scale = lcm(*[int(c.q) for c in terms.values()])
    return {monomial: int(c * scale) for monomial, c in terms.items()}


class Region:
    """Where all the facts hold, `integers` are integers and `fractional` forms are not.

    Every answer errs on one side only: False, or an obstacle, where the truth is not known.
    """

    def __init__(
        self,
        field: Field,
        integers: frozenset[str],
        facts: Iterable[Fact] = (),
        fractional: tuple[Ratio, ...] = (),
    ) -> None:
        self.field, self.integers, self.fractional = field, integers, fractional
        self.facts = tuple(dict.fromkeys(facts))
        self._holds: dict[tuple[Ratio, bool], bool] = {}
        self._poles: dict[Ratio, bool] = {}
        self._smaller: dict[tuple[Ratio, bool], Region] = {}

    def with_facts(self, facts: Iterable[Fact]) -> Region:
        return _region(self.field, self.integers, tuple(dict.fromkeys(facts)), self.fractional)

    def _rounded(self, form: Ratio, strict: bool) -> Fact:
        """Among integers, 2n > 1 is n - 1 >= 0."""
        if not form.names or not form.names <= self.integers:
            return Fact(form, strict)
        row = _row(form)
        scale = gcd(*(c for monomial, c in row.items() if monomial))
        if scale == 1 and not strict and self.is_integer(form):
            return Fact(form)
        primitive = form * (next(iter(row.values())) / form.top.leading_coefficient() / scale)
        return Fact(primitive - primitive.offset() + (row.get((), 0) - strict) // scale)

    def assume(self, form: Ratio, strict: bool = False) -> Region:
        """The part where the form is defined, and positive or not negative."""
        if (form, strict) not in self._smaller:
            top, bottom = form.sides()
            if not form.is_polynomial and not self.holds(bottom, True):
                top = -top if self.holds(-bottom, True) else top * bottom
            self._smaller[form, strict] = self.with_facts([*self.facts, self._rounded(top, strict)])
        return self._smaller[form, strict]

    def between(self, index: Ratio, low: Ratio, high: Ratio | None) -> Region:
        above = self.assume(index - low)
        return above if high is None else above.assume(high - index)

    def strictly_between(self, x: Ratio, low: Ratio, high: Ratio | None) -> Region:
        above = self.assume(x - low, True)
        return above if high is None else above.assume(high - x, True)

    def substitute(self, values: Mapping[str, Ratio], integers: Iterable[str] = ()) -> Region:
        fractional = tuple(form.substitute(values) for form in self.fractional)
        bare = _region(self.field, self.integers.union(integers), (), fractional)
        facts = (bare._rounded(form.substitute(values), strict) for form, strict in self.facts)
        return bare.with_facts(f for f in facts if f.form.names or not bare.holds(*f))

    def _eliminate(self, more: Iterable[Fact] = (), keep: Hashable = ()) -> list[Row] | None:
        """Each monomial counts as an unknown of its own, which can only admit more points."""
        tick()
        rows = [Row(_row(form), strict) for form, strict in (*self.facts, *more)]
        monomials: set[Any] = {m for row in rows for m in row.terms if m}
        rows += [Row({m: 1}, False) for m in monomials if all(e % 2 == 0 for _, e in m)]
        whole = {m for m in monomials if all(x in self.integers for x, _ in m)}
        return eliminate(rows, whole.__contains__, keep)

    def _excludes(self, *more: Fact) -> bool:
        if self._eliminate(more) is None:
            return True
        facts = (*self.facts, *more)
        if all(form.is_affine for form, _ in self.facts):
            return False
        flat = self.with_facts(fact for fact in facts if fact.form.is_affine)
        return any(flat.holds(-form, not strict) for form, strict in facts if not form.is_affine)

    @cached_property
    def is_empty(self) -> bool:
        return self._excludes()

    def bounds(self, name: str) -> tuple[Bound | None, Bound | None]:
        x = ((name, 1),)
        rows = self._eliminate(keep=x) or []
        ends = [(t[x] > 0, Bound(fmpq(-t[()], t[x]), strict)) for t, strict in rows]
        low = max((end for below, end in ends if below), default=None)
        highs = (end for below, end in ends if not below)
        return low, min(highs, key=lambda end: (end.value, not end.strict), default=None)

    def holds(self, form: Ratio, strict: bool = False) -> bool:
        """Whether the form is defined and positive, or not negative, at every point."""
        if (constant := form.constant) is not None:
            return constant > 0 if strict else constant >= 0
        if (known := self._holds.get((form, strict))) is None:
            if form.is_affine:
                known = self._holds_plainly(form, strict)
            if known is None:
                known = form.is_polynomial and self._excludes(Fact(-form, not strict))
                known = known or (not form.is_affine and self._holds_by_factors(form, strict))
            self._holds[form, strict] = known
        return known

    def _holds_plainly(self, form: Ratio, strict: bool) -> bool | None:
        """The usual cases: it is a fact plus a constant, or no fact bounds one of its variables."""
        row, rows = _row(form), [_row(fact.form) for fact in self.facts]
        for other in rows:
            if row | {(): 0} == other | {(): 0} and row.get((), 0) >= other.get((), 0) + strict:
                return True
        bounded = (any(other.get(x, 0) * c > 0 for other in rows) for x, c in row.items() if x)
        return None if all(bounded) or not all(f.is_affine for f, _ in self.facts) else False

    def _holds_by_factors(self, form: Ratio, strict: bool) -> bool:
        constant, factors = form.factors()
        if [exponent for _, exponent in factors] == [1]:
            return self._holds_by_products(form, strict) or self._holds_by_bounds(form, strict)
        for factor, exponent in factors:
            must_not_vanish = strict or exponent < 0
            if self.holds(-factor, must_not_vanish):
                constant *= -1 if exponent % 2 else 1
            elif (must_not_vanish or exponent % 2) and not self.holds(factor, must_not_vanish):
                return False
        return constant > 0

    def _holds_by_products(self, form: Ratio, strict: bool) -> bool:
        """The product of two facts is a fact, as (k - 1) alpha >= 0 is."""
        if len(form.top) > 12 or form.top.total_degree() > 2:
            return False
        facts = [f for f in self.facts if f.form.is_affine and f.form.names <= form.names]
        products = (Fact(a * b, s and t) for (a, s), (b, t) in combinations(facts, 2))
        known = {monomial for monomial in _row(form) if monomial}
        useful = [p for p in products if all(m in known or len(m) < 2 for m in p.form.monomials())]
        return self._eliminate([Fact(-form, not strict), *useful]) is None

    def _holds_by_bounds(self, form: Ratio, strict: bool) -> bool:
        """Map one variable's interval to t >= 0, and look at the coefficients of t."""
        name = min(form.names, key=lambda x: (x in self.integers, x))
        t, degree = self.field.variables[name], form.degree(name)
        low, high = self.bounds(name)
        if low and high:
            top, bottom, ends = t * high.value + low.value, t + 1, [(low, 0), (high, degree)]
        elif end := low or high:
            top, bottom, ends = (t if low else -t) + end.value, self.field.one, [(end, 0)]
        else:
            return False
        powers = range(degree + 1)
        parts = (form.coefficient(name, i) * top**i * bottom ** (degree - i) for i in powers)
        image = sum(parts, self.field.zero)
        coefficients = [image.coefficient(name, i) for i in powers]
        if not all(map(self.holds, coefficients)):
            return False
        sure = [self.holds(coefficient, True) for coefficient in coefficients]
        return not strict or (any(sure) and all(end.strict or sure[i] for end, i in ends))

    def sign(self, form: Ratio) -> int:
        """-1, 0 or 1. It is 0 only for the zero function."""
        for sign in (1, -1):
            if self.holds(form * sign, True):
                return sign
        for factor, _ in form.factors()[1]:
            if not (self.holds(factor, True) or self.holds(-factor, True)):
                raise Unsettled(factor)
        if form:
            raise Obstacle(f"it is not known where `{form}` is positive")
        return 0

    def require(self, form: Ratio) -> None:
        if not self.holds(form):
            raise Unsettled(form)

    def require_nonzero(self, form: Ratio) -> None:
        """At no integer point is the polynomial zero for all values of the real symbols."""
        if not form:
            raise Obstacle("a division by zero")
        if form.names.isdisjoint(self.integers):
            return
        for factor, _ in form.factors()[1]:
            if reals := factor.names - self.integers:
                x = min(reals)
                self._require_any(factor.coefficient(x, i) for i in range(factor.degree(x) + 1))
            elif gcd(*(c for monomial, c in _row(factor).items() if monomial)) > 1:
                continue  # Like 2k - 1, it is never a multiple of that divisor.
            elif factor.is_affine or len(factor.names) > 1:  # Else it has no rational root.
                self.sign(factor)

    def _require_any(self, forms: Iterable[Ratio]) -> None:
        first: Obstacle | None = None
        for form in sorted(filter(None, forms), key=lambda form: len(form.names)):
            try:
                return self.require_nonzero(form)
            except Obstacle as obstacle:
                first = first or obstacle
        raise first or Obstacle("a division by zero")

    def is_integer(self, form: Ratio) -> bool:
        plain = form.is_polynomial and form.names <= self.integers
        return plain and all(c.q == 1 for c in form.top.coeffs())

    def floor(self, form: Ratio) -> Ratio:
        if not form.is_polynomial or not form.names <= self.integers:
            raise Obstacle(f"the integer part of {form} is not known")
        for monomial, c in form.monomials().items():
            if monomial and c.q != 1:
                raise NeedsResidues(monomial[0][0], int(c.q))
        return form - form.offset() + int(form.offset().floor())

    def always_integer(self, form: Ratio) -> bool:
        """True if it is an integer at every point, and False if at none."""
        if form.names <= self.integers:
            return self.floor(form) == form
        origin = dict.fromkeys(form.names & self.integers, self.field.zero)
        real = form.substitute(origin) if form.is_polynomial else form
        if not real.is_affine or not self.is_integer(form - real):
            raise Obstacle(f"it is not known whether {form} is an integer")
        if any(self.is_integer(real + f) or self.is_integer(real - f) for f in self.fractional):
            return False
        raise NeedsIntegrality(real)

    def is_pole(self, z: Ratio) -> bool:
        """Whether gamma(z) is infinite everywhere. If not, it is finite for generic reals."""
        if z not in self._poles:
            self._poles[z] = self._is_pole(z)
        return self._poles[z]

    def _is_pole(self, z: Ratio) -> bool:
        if z.names.isdisjoint(self.integers) and z.names:
            return False
        if self.holds(z, True):
            return False
        if reals := z.names - self.integers:  # It must move with some real symbol.
            self._require_any((z.shift(x) - z).numerator for x in sorted(reals))
            return False
        if not self.always_integer(z):
            return False
        self.require(-z)
        return True


# Equal regions are one object, so that a question about a sign is answered once.
_region = lru_cache(maxsize=512)(Region)
