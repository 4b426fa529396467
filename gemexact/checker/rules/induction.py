"""The rule of induction, over one integer variable or several."""

from __future__ import annotations

from itertools import combinations_with_replacement
from typing import Any

from gemexact import limits
from gemexact.algebra.ratio import Ratio
from gemexact.checker.goals import Goal, Zero
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.region import Fact, Region
from gemexact.checker.rules.cases import where_zero
from gemexact.checker.rules.steps import read_polynomial, typed
from gemexact.checker.terms import require_ranges, require_regular


def _read_shift(shift: Any, goal: Zero) -> dict[str, int]:
    for name, step in typed(shift, dict).items():
        if name not in goal.free:
            raise Obstacle(f"{name} is not a variable of this goal")
        if abs(typed(step, int)) > limits.WRITTEN_OUT:
            raise Obstacle("a shift is out of range")
    return dict(shift)


def _polyhedron(goal: Zero, names: set[str]) -> Zero:
    """Forget the facts about these variables that are not affine in integers. More is claimed."""
    region = goal.region
    facts = [
        fact
        for fact in region.facts
        if fact.form.names.isdisjoint(names)
        or (fact.form.is_affine and region.is_integer(fact.form))
    ]
    if len(facts) == len(region.facts):
        return goal
    for name in sorted(region.integers & goal.free):
        for sign, end in zip((1, -1), region.bounds(name)):
            if end:
                facts.append(Fact((region.field.variables[name] - end.value) * sign))
    wider = Region(region.field, region.integers, facts)
    for term in goal.terms:
        require_regular(term, wider)
        if term.span and term.span[1] is None:
            raise Obstacle("convergence depends on the variable of the induction")
        require_ranges(term.spans, wider)
    return goal.within(wider)


def induction(goal: Zero, recurrence: Any) -> list[Goal]:
    """E is zero if the sum of c * E(point + shift) is, and E is at the edge of the region.

    `recurrence` lists [shift, c]. The first c is never zero, and the sum of the distances from
    two sides of the region is largest at its point. So the values near the edge determine all.
    A real symbol may be shifted too, since no fact about it is kept.
    """
    shifts = [_read_shift(shift, goal) for shift, _ in typed(recurrence, list)]
    coefficients = [read_polynomial(c, goal) for _, c in recurrence]
    goal = _polyhedron(goal, set().union(*shifts))
    region, variables = goal.region, goal.region.field.variables
    moves = [{x: variables[x] + step for x, step in shift.items()} for shift in shifts]
    drops: dict[Ratio, list[int]] = {}
    for form, _ in region.facts:
        top, *others = (form.substitute(move) for move in moves)
        drops[form] = [int((top - other).whole or 0) for other in others]
    pairs = combinations_with_replacement(drops.values(), 2)
    if not any(all(x + y > 0 for x, y in zip(*pair)) for pair in pairs):
        raise Obstacle("the induction has no start")
    within = region.with_facts(
        Fact(min((form.substitute(move) for move in moves), key=Ratio.offset), strict)
        for form, strict in region.facts
    )
    within.require_nonzero(coefficients[0])
    terms = [t.substitute(m).scaled(c) for m, c in zip(moves, coefficients) for t in goal.terms]
    goals: list[Goal] = [Zero(tuple(terms), within, goal.free, goal.origin)]
    for form, drop in drops.items():
        if (width := max(drop, default=0)) > limits.WRITTEN_OUT:
            raise Obstacle("too many initial values")
        if width > 0:
            goals += [where_zero(goal, form - i) for i in range(width)]
            goal = goal.within(goal.region.assume(form - width))
    return goals
