"""The integral of regular terms over an open interval: its value, or else a factor."""

from __future__ import annotations

from functools import lru_cache

from gemexact.checker.calculus.analytic import require_analytic, require_no_zero
from gemexact.checker.calculus.euler import euler
from gemexact.checker.calculus.limits import MayDiverge, near, require_integrable
from gemexact.checker.growth import require_convergence
from gemexact.checker.kinds.power import POWER
from gemexact.checker.obstacles import NeedsConditions, Obstacle
from gemexact.checker.region import Region
from gemexact.checker.terms import (
    DUMMY,
    SMALL,
    Factor,
    Kind,
    Span,
    Term,
    Terms,
    by_spans,
    index_name,
    index_of,
    inside,
    require_regular,
)


def interior(region: Region, name: str, ends: Span) -> Region:
    """The region with the variable between two ends, of which the first must be the lower."""
    if ends[1] is not None and region.sign(ends[1] - ends[0]) <= 0:
        raise Obstacle("the ends of an integral are not in order")
    for end in filter(None, ends):
        region.sign(end.denominator)
    return region.strictly_between(region.field.variables[name], *ends)


def at_ends(terms: Terms, name: str, ends: Span) -> tuple[Terms, Terms]:
    """The terms near the lower end, and near the upper one."""
    return near(terms, name, ends[0], 1), near(terms, name, ends[1], -1)


def require_convergent(terms: Terms, name: str, ends: Span, region: Region) -> None:
    """The integrand is analytic between the ends, and absolutely integrable at both."""
    within, missing = interior(region, name, ends), []
    for term in terms:
        require_regular(term, within)
        try:
            require_analytic(term, within, name)
        except NeedsConditions:
            raise Obstacle("gamma may have a pole inside the range") from None
    first, last = at_ends(terms, name, ends)
    if ends[1] is None:
        last = [term.scaled(region.field.variables[SMALL] ** -2) for term in last]
    for end in (first, last):
        try:
            require_integrable(end, region)
        except MayDiverge as needed:
            missing.append(needed)
    if missing:
        raise MayDiverge(
            [x for y in missing for x in y.forms], [x for y in missing for x in y.series]
        )


def ends_of(factor: Factor) -> Span:
    """The range of an integral."""
    return factor.args[0], factor.args[1] if factor.args[1:] else None


class _Integral(Kind):
    """The convergent integral of its body over `DUMMY`, from its first argument to the second, or
    to infinity. No certificate can write one."""

    binds = True

    def require_whole(self, factor: Factor, exponent: int, region: Region) -> None:
        require_convergent(list(factor.body), DUMMY, ends_of(factor), region)
        if exponent < 0 and len(factor.body) != 1:
            raise Obstacle("a division by an integral, which may be zero")
        if exponent < 0:
            require_regular(
                factor.body[0].power(-1), within := interior(region, DUMMY, ends_of(factor))
            )
            require_no_zero(factor.body[0], within, DUMMY)


INTEGRAL = _Integral("integral", 2)


@lru_cache(maxsize=64)
def _of_summands(
    summands: tuple[Term, ...], name: str, ends: Span, region: Region
) -> tuple[Term, ...]:
    require_convergent(terms := list(summands), name, ends, region)
    if not ends[0] and (ends[1] is None or ends[1] == 1):
        if (value := euler(terms, name, ends[1], region)) is not None:
            return tuple(value)
    if any(f.kind.binds or f.kind.of_parts for term in terms for f, _ in term.factors):
        raise Obstacle("an integrand holds an integral or a product with no known closed form")
    body = tuple(term.substitute({name: region.field.variables[DUMMY]}) for term in terms)
    factor = Factor(INTEGRAL, tuple(end for end in ends if end is not None), body)
    return (Term(region.field.one, ((factor, 1),)),)


def _of_series(term: Term, name: str, ends: Span, region: Region, within: Region) -> Terms:
    """By Tonelli's theorem: each term has one sign, and their integrals add up absolutely."""
    require_no_zero(term, interior(within, name, ends), name)
    values, field = list(_of_summands((term,), name, ends, within)), region.field
    for sign in (Term(field.one), POWER(-field.one, index_of(field))):
        require_convergence([value.times(sign) for value in values], index_name(field), region)
    return values


def integrated(terms: Terms, name: str, ends: Span, region: Region) -> Terms:
    """The integral over the variable `name`. Its sums come outside."""
    found = []
    for spans, summands in by_spans(terms).items():
        within = inside(region, spans)
        if spans and spans[0][1] is None:
            values = [x for term in summands for x in _of_series(term, name, ends, region, within)]
        else:
            values = list(_of_summands(tuple(summands), name, ends, within))
        found += [value.over(*spans) for value in values]
    return found
