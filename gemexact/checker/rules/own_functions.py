"""The rule that takes a value of an author's own function out of a goal."""

from __future__ import annotations

from gemexact.checker.goals import Goal, Zero
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.sequences import Sequence
from gemexact.checker.terms import Term, Terms, indices


def common_values(terms: Terms) -> Term | None:
    """The own functions that each of these finite terms has as a factor, outside of its sums."""
    if not terms or any(high is None for term in terms for _, high in term.spans):
        return None
    field = terms[0].scale.field
    own = (x for x in terms[0].factors if isinstance(x[0].kind, Sequence))
    steady = (x for x in own if x[0].names.isdisjoint(indices(field)))
    shared = tuple(x for x in steady if all(x in term.factors for term in terms))
    return Term(field.one, shared) if shared else None


def coefficient(goal: Zero) -> list[Goal]:
    """A multiple of such values is zero if its coefficient is."""
    if (common := common_values(goal.terms)) is None:
        raise Obstacle("the terms share no value of a function of yours")
    return [goal.holding([term.times(common.power(-1)) for term in goal.terms])]
