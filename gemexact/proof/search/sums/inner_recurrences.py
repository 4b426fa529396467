"""Creative telescoping for a double sum, whose inner sum counts as one factor with a recurrence.

That needs far fewer unknowns than a relation among the shifts of the whole summand.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import replace

from gemexact.checker.collect import split_integer
from gemexact.checker.goals import Zero
from gemexact.checker.region import Region
from gemexact.checker.rules.sums import summands
from gemexact.checker.terms import Factor, Kind, Term, Terms, index_name, indices
from gemexact.proof.search.shapes import is_recurrent, pure, shift_ratio
from gemexact.proof.search.sums import ansatz
from gemexact.proof.search.sums.ansatz import Relation

_STAGES = ansatz.STAGES[:2]


class _InnerSum(Kind):
    """A sum as a function of two `variables`. Its recurrence lowers the first."""

    def __init__(self, variables: tuple[str, str], recurrence: Relation) -> None:
        super().__init__("inner sum", 2)
        self._variables, self._recurrence = variables, recurrence.coefficients

    def level(self, factor: Factor) -> tuple[Hashable, int]:
        return (), split_integer(factor.args[0])[1]

    def lowered(self, factor: Factor, lowest: int, region: Region) -> Terms | None:
        *others, (top, leading) = self._recurrence
        if self.level(factor)[1] - top[self._variables[0]] < lowest:
            return None
        point = {x: value - top.get(x, 0) for x, value in zip(self._variables, factor.args)}
        return [
            self(*(point[x] + shift.get(x, 0) for x in self._variables)).scaled(
                (-c / leading).substitute(point)
            )
            for shift, c in others
        ]


def _inner_kind(term: Term, main: str, goal: Zero) -> _InnerSum | None:
    inner, name = summands(goal.holding([term]), term.spans[0], nested=True)
    alone = replace(inner, free=frozenset([main, name]))
    for stage in _STAGES if len(inner.given) == 1 else ():
        for found in ansatz.relations(inner.given[0], main, stage, alone):
            *others, top = (shift.get(main, 0) for shift, _ in found.coefficients)
            if top > max(others):
                return _InnerSum((main, name), found)
    return None


def is_layered(term: Term, region: Region, inner: str) -> bool:
    """Whether a double sum has a recurrent factor that is free of the index `inner`, and is not
    hypergeometric in that index."""
    index = set(indices(region.field)[:2]) - {inner}
    outside = (f for f, _ in term.factors if inner not in f.names and f.names & index)
    steady = shift_ratio(pure(term), {inner: 1}, region) is not None
    return len(term.spans) == 2 and any(map(is_recurrent, outside)) and not steady


def relations(term: Term, main: str, goal: Zero) -> Iterator[Relation]:
    """Recurrences of such a sum, layered for its inner index, in the variable `main`."""
    field = goal.region.field
    index, deeper = indices(field)[:2]
    outside = tuple(item for item in term.factors if deeper not in item[0].names)
    summand = term._replace(factors=tuple(item for item in term.factors if item not in outside))
    if (kind := _inner_kind(summand, main, goal)) is None:
        return

    def written_out(short: Term) -> Term:
        (args,) = (f.args for f, _ in short.factors if f.kind is kind)
        rest = Term(short.scale, tuple(x for x in short.factors if x[0].kind is not kind))
        moved = summand.substitute(dict(zip((main, index_name(field)), args)))
        return rest.times(moved.over()).over(*moved.spans[1:])

    single = Term(field.one, outside).times(kind(field.variables[main], field.variables[index]))
    alone = replace(goal, free=frozenset([main]))
    for stage in _STAGES:
        for found in ansatz.relations(single.over(term.spans[0]), main, stage, alone):
            yield found._replace(antidifference=tuple(map(written_out, found.antidifference)))
