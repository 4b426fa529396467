"""Limits of regular terms at an end of a range, and whether they are integrable there."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from math import prod

from flint import arb

from gemexact.algebra.balls import precise
from gemexact.algebra.ratio import Ratio
from gemexact.checker.arithmetic import multiply, single
from gemexact.checker.calculus.analytic import require_no_zero
from gemexact.checker.calculus.expansions import EULER, FADING, WAVE, Expander, Rates, Series
from gemexact.checker.collect import collect
from gemexact.checker.kinds.logarithm import LOG
from gemexact.checker.obstacles import NeedsConditions, Obstacle
from gemexact.checker.region import Region
from gemexact.checker.terms import SMALL, Factor, Term, Terms, by_spans, inside, require_regular

COUNTS = (1, 2, 3, 5, 9)  # So many coefficients are taken in turn, while the first ones cancel.


class NoLimit(Obstacle):
    def __init__(self) -> None:
        super().__init__("no finite limit was found")


class MayDiverge(NeedsConditions):
    """An integrand has these `series` at each of its ends."""

    def __init__(self, forms: list[Ratio], series: list[list[Series]]) -> None:
        super().__init__(forms)
        self.series = series


def near(terms: Terms, name: str, end: Ratio | None, side: int) -> Terms:
    """The terms at the distance `SMALL` from an end, or at 1 over it for an infinite end."""
    found = []
    for term in terms:
        h = term.scale.field.variables[SMALL]
        if any(name in x.names for span in term.spans for x in span if x):
            raise Obstacle("a sum whose range grows has no known closed form")
        found.append(term.at_point(name, h.inverse() if end is None else end + h * side))
    return found


def decay(rates: Rates, region: Region) -> list[Ratio] | None:
    """If these forms are positive, the powers fall faster than any power of h.

    It is None if they only oscillate.
    """
    h, one = region.field.variables[SMALL], region.field.one
    real = {x: z for x, z in rates.items() if x not in (WAVE, FADING, -one)}
    if not real:
        # With a real symbol in its frequency, a wave is not bounded near a real point.
        if WAVE in rates and not rates[WAVE].names <= region.integers | {SMALL}:
            raise Obstacle("it is not known how fast a wave falls")
        return [one] if FADING in rates else None
    order = max(z.denominator.degree(SMALL) for z in real.values())
    origin = {SMALL: region.field.zero}
    lead = {x: c for x, z in real.items() if (c := (z * h**order).substitute(origin))}
    if h in lead:
        return [lead[h]]
    rate = lead.pop(EULER, region.field.zero)
    bases = {x: c for x, c in lead.items() if isinstance(x, Ratio)}
    if not rate and all(c.whole for c in bases.values()):
        return [1 - prod((x ** (c.whole or 0) for x, c in bases.items()), start=one)]
    if bases and not any(x.names for x in (rate, *bases, *bases.values())):
        with precise():
            logs = (arb(x.constant).log() * c.constant for x, c in bases.items())  # type: ignore[operator]
            return [one if sum(logs, arb(rate.constant)) < 0 else -one]
    return [*[-rate] * bool(rate), *((1 - x) * c for x, c in bases.items())]


def lasting(terms: Terms, region: Region, unit: Series | None, degree: int) -> list[Series]:
    """The series that are not known to fall faster than h^degree, after division by a unit."""
    for count in COUNTS:
        found = []
        for series in Expander(region, count).classes(terms):
            if unit:
                padding = [list[Term]()] * len(series.coefficients)
                series = series.times(unit._replace(coefficients=unit.coefficients + padding))
            forms = decay(series.rates, region)
            if not all(region.holds(x, True) for x in forms or [series.degree - degree]):
                found.append(series)
        if all(series.coefficients for series in found):
            break
    return found


def _conditions(found: list[Series], region: Region, degree: int) -> NeedsConditions:
    forms = (x for s in found for x in decay(s.rates, region) or [s.degree - degree])
    return NeedsConditions([x for x in forms if not region.holds(x, True)])


def require_integrable(terms: Terms, region: Region) -> None:
    """The integral of the absolute value of the terms, which have no range, converges at h = 0."""
    if found := lasting(terms, region, None, -1):
        raise MayDiverge(_conditions(found, region, -1).forms, [found])


def _log_power(term: Term) -> int:
    """The exponent of log(h) in a term of a coefficient."""
    return sum(e for factor, e in term.factors if SMALL in factor.names)


def by_log_power(coefficient: Terms, region: Region) -> dict[int, Terms]:
    """For each power of log(h) in a coefficient of a series, the terms that multiply it."""
    found: dict[int, Terms] = {}
    for _, total in collect(coefficient, region.assume(region.field.variables[SMALL], True)):
        steady = tuple(item for item in total.factors if SMALL not in item[0].names)
        found.setdefault(_log_power(total), []).append(total._replace(factors=steady))
    return found


def _limit(terms: Terms, region: Region, unit: Series | None) -> Terms:
    found = lasting(terms, region, unit, 0)
    if others := [s for s in found if s.rates or s.degree or not s.coefficients]:
        needed = _conditions(others, region, 0)
        raise needed if all(form.names for form in needed.forms) else NoLimit
    positive = region.assume(region.field.variables[SMALL], True)
    likes = collect((term for series in found for term in series.coefficients[0]), positive)
    if any(_log_power(like.total) > 0 for like in likes):
        raise NoLimit
    values = [term for like in likes if not _log_power(like.total) for term in like.terms]
    for term in values:
        require_regular(term, region)
    return values


def limit(terms: Terms, region: Region, unit: Series | None = None) -> Terms:
    """The limit as h falls to 0, of the terms or of their product with a unit.

    A finite sum is taken term by term.
    """
    found = []
    for spans, summands in by_spans(terms).items():
        if spans and spans[0][1] is None:
            if unit or any(SMALL in term.names for term in summands):
                raise Obstacle("a series under a limit has no known closed form")
            values = summands
        else:
            values = _limit(summands, inside(region, spans), unit)
        found += [term.over(*spans) for term in values]
    return found


def units(terms: Terms, region: Region) -> Iterator[Series]:
    """1 over the leading scale of each part of the terms' expansion."""
    h = region.field.variables[SMALL]
    for count in COUNTS:
        classes = Expander(region, count).classes(terms)
        if all(series.coefficients for series in classes):
            break
    for rates, degree, coefficients in (series for series in classes if series.coefficients):
        power = max(by_log_power(coefficients[0], region))
        logs = Term(region.field.one, ((Factor(LOG, (h,)), -power),) * bool(power))
        yield Series({x: -z for x, z in rates.items()}, -degree, [[logs]])


def quotient_limit(above: Terms, below: Terms, region: Region) -> Terms:
    """The limit of a quotient, whose denominator has one leading term that is never zero."""
    if any(term.spans for term in below):
        raise Obstacle("a sum in a denominator has no known closed form")
    for unit in units(below, region):
        lead = None
        with suppress(NoLimit, NeedsConditions):
            lead = single(limit(below, region, unit), region, "a denominator")
        if lead:
            require_no_zero(lead, region)
            return multiply(limit(above, region, unit), [lead.power(-1)])
    raise Obstacle("it is not known which part of a denominator is the largest")
