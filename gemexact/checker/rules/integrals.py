"""The rules for integrals that have no closed form."""

from __future__ import annotations

from typing import Any

from gemexact.checker.arithmetic import negate
from gemexact.checker.calculus.analytic import require_analytic
from gemexact.checker.calculus.derivatives import derivative
from gemexact.checker.calculus.integrals import at_ends, ends_of, integrated, interior
from gemexact.checker.calculus.limits import limit
from gemexact.checker.goals import Goal, Zero
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.rules.steps import read_ratio, read_term, typed
from gemexact.checker.terms import DUMMY, Span, Term, Terms, inside


def integrands(goal: Zero, ends: Span) -> tuple[Zero, Terms]:
    """The multiples of integrals over a range as one integrand, and the other terms."""
    if DUMMY in goal.free or DUMMY not in goal.region.field.places:
        raise Obstacle("there is no such integral")
    found, others = list[Term](), []
    for term in goal.terms:
        finite = all(high is not None for _, high in term.spans)
        if finite and [(ends_of(f), e) for f, e in term.integrals] == [(ends, 1)]:
            rest = term._replace(factors=tuple(x for x in term.factors if not x[0].kind.binds))
            found += map(rest.times, term.integrals[0][0].body)
        else:
            others.append(term)
    return Zero(tuple(found), interior(goal.region, DUMMY, ends), goal.free | {DUMMY}), others


def antiderivative(goal: Zero, low: Any, high: Any, value: Any) -> list[Goal]:
    """The integrands over a range add up to the derivative of terms that are analytic there.
    So their integrals add up to the difference of those terms' limits at the ends."""
    ends = read_ratio(low, goal), None if high is None else read_ratio(high, goal)
    inner, others = integrands(goal, ends)
    primitive = [read_term(term, inner) for term in typed(value, list)]
    for term in primitive:
        require_analytic(term, inside(inner.region, term.spans), DUMMY)
    first, last = (limit(terms, goal.region) for terms in at_ends(primitive, DUMMY, ends))
    slopes = derivative(primitive, DUMMY, inner.region)
    return [
        inner.holding([*inner.given, *negate(slopes)]),
        goal.holding(others + last + negate(first)),
    ]


def extend(goal: Zero, low: Any, high: Any, to: Any) -> list[Goal]:
    """The integrals from low to high are those from low to a further end, less those from high."""
    start, middle = read_ratio(low, goal), read_ratio(high, goal)
    end = None if to is None else read_ratio(to, goal)
    inner, others = integrands(goal, (start, middle))
    whole, rest = (
        integrated(list(inner.given), DUMMY, (x, end), goal.region) for x in (start, middle)
    )
    return [goal.holding(others + whole + negate(rest))]
