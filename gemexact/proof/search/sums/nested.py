"""Steps for multiple sums: closing the inner sums, exchanging two sums, and comparing summands."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from gemexact.algebra.ratio import Ratio
from gemexact.checker.arithmetic import negate
from gemexact.checker.goals import Zero
from gemexact.checker.obstacles import Obstacle, Unsettled
from gemexact.checker.region import Region
from gemexact.checker.replay import apply
from gemexact.checker.rules.own_functions import common_values
from gemexact.checker.rules.steps import Proof
from gemexact.checker.rules.sums import summands
from gemexact.checker.sequences import Sequence
from gemexact.checker.terms import INNER, Span, Term, Terms, index_of, indices, require_regular
from gemexact.checker.unfold import cut_for
from gemexact.proof.search.cases import in_general
from gemexact.proof.search.samples import seems_zero
from gemexact.proof.search.shapes import regularized, stirling_of
from gemexact.proof.search.steps import (
    Move,
    Plan,
    goals_after,
    span_arguments,
    write_spans,
    write_term,
)
from gemexact.proof.search.sums import telescoping
from gemexact.proof.search.sums.closing import reduced
from gemexact.proof.search.sums.guessing import guess
from gemexact.proof.search.sums.inner_recurrences import is_layered
from gemexact.proof.search.sums.moving_bases import strides

_MOST_STEPS, _FEW = 30, 3


def ranges_of(goal: Zero) -> list[tuple[Span, ...]]:
    """The ranges of the multiple sums that do not cancel."""
    return list(dict.fromkeys(like.total.spans for like in goal.groups if like.total.spans[1:]))


def _exchanged(outer: Span, inner: Span) -> tuple[Span, Span] | None:
    """The likely ranges in the other order, if each inner limit moves by at most 1 at a step."""
    (first, last), (low, high), field = outer, inner, outer[0].field
    if last is None or high is None:
        return None
    name = indices(field)[0]
    index, ends, extremes = field.variables[name], [first, last], list[Ratio]()
    for side, limit in ((1, low), (-1, high)):
        if (slope := (limit.shift(name) - limit).whole) not in (-1, 0, 1):
            return None
        extremes.append(limit.substitute({name: first if slope * side >= 0 else last}))
        if slope:  # Where the limit meets the inner index, which is now the outer one.
            ends[slope * side > 0] = (index - limit.substitute({name: field.zero})) * slope
    return (extremes[0], extremes[1]), (ends[0], ends[1])


def _exchange(spans: tuple[Span, ...], goal: Zero) -> Proof | None:
    """Or, first, a cut where the inner limit that moves leaves the first range of the new ones."""
    if (new := _exchanged(*spans[:2])) is None:
        return None
    if (
        not any(x.names & {indices(goal.region.field)[0]} for x in spans[1] if x)
        and new == spans[:2]
    ):
        return None
    return {"rule": "exchange", "ranges": write_spans(spans[:2]), "exchanged": write_spans(new)}


def to_triangle(spans: tuple[Span, ...], goal: Zero) -> Proof | None:
    """Take off the few inner terms by which the shortest inner range is longer than one term."""
    (first, last), (low, high) = spans[:2]
    name = indices(goal.region.field)[0]
    if last is None or high is None or (name in low.names) == (name in high.names):
        return None
    lengths = ((high - low).substitute({name: end}).whole for end in (first, last))
    if not 0 < (extra := min((x for x in lengths if x is not None), default=0)) <= _FEW:
        return None
    inner, _ = summands(goal, spans[0], nested=True)
    value = []
    for term in inner.given:
        (start, end), moves = term.spans[0], name in high.names
        if end is not None and len(term.spans) == len(spans) - 1:
            value += [term.at(start + i if moves else end - i) for i in range(extra)]
            term = term.ranged((start + extra, end) if moves else (start, end - extra))
        value.append(term)
    written = list(map(write_term, value))
    return {"rule": "termwise", **span_arguments(spans[0]), "nested": True, "value": written}


def matching_exchange(goal: Zero) -> Proof | None:
    """Bring a double sum to the ranges of another one."""
    ranges = ranges_of(goal)
    for spans in ranges:
        if (new := _exchanged(*spans[:2])) and new != spans[:2] and (*new, *spans[2:]) in ranges:
            return _exchange(spans, goal)
    return None


def layering_exchange(goal: Zero) -> Proof | None:
    """Exchange two sums, if an author's own function then stands outside the inner one."""
    outer = indices(goal.region.field)[0]
    for term in (like.total for like in goal.groups if len(like.total.spans) == 2):
        own = [f for f, _ in term.factors if isinstance(f.kind, Sequence)]
        if any(INNER[0] in f.names for f in own) and is_layered(term, goal.region, outer):
            if all(outer not in f.names for f in own):
                return _exchange(term.spans, goal)
    return None


def _count(goal: Zero) -> int:
    totals = (like.total for like in goal.groups if like.total.spans)
    return sum(len(term.spans) ** 2 + bool(strides(term)) for term in totals)


def _on_support(term: Term, region: Region) -> Term:
    """A sum down a column of Stirling numbers, from the diagonal on."""
    if len(term.spans) == 1 and (found := stirling_of(term)):
        (rows, column, *_), (low, high) = found[0].args, term.spans[0]
        if rows == index_of(region.field) and high and column.names.isdisjoint(rows.names):
            if region.holds(column - low) and region.holds(high + 1 - column):
                return term.ranged((column, high))
    return term


def _simpler(inner: Zero, *, thorough: bool) -> Terms | None:
    if factor := common_values(list(inner.given)):  # It would only enlarge the search.
        bare = inner.holding([term.times(factor.power(-1)) for term in inner.given])
        found = _simpler(bare, thorough=thorough)
        return found and [term.times(factor) for term in found]
    if not thorough:
        after = reduced(inner)
        simpler = _count(after) < _count(inner)
        return [_on_support(term, after.region) for term in after.terms] if simpler else None
    region, terms, *_ = guess(unnested(inner))
    if terms is None:
        return None
    terms = [regularized(term, inner.region) for term in terms]
    for term in terms:
        require_regular(term, inner.region)
    gap = inner.holding([*inner.given, *negate(terms)])
    for form, strict in region.facts:  # The closed form may hold on a part of the range only.
        outside = inner.region.assume(-form, not strict)
        if not outside.is_empty and not seems_zero(gap.within(outside)):
            raise Unsettled(form)
    return terms


def close_inner(span: Span, goal: Zero, *, thorough: bool) -> Proof | None:
    """Simplify the inner sums under one range. If `thorough`, also by their recurrences."""
    inner, name = summands(goal, span, nested=True)
    try:
        if (value := _simpler(inner, thorough=thorough)) is None:
            return None
        for term in value:
            require_regular(term, inner.region)
    except Unsettled as obstacle:
        if name not in obstacle.form.names:
            raise
        after = cut_for(obstacle.form, name, *span, goal.region)
        return {"rule": "cut", **span_arguments(span), "after": str(after)}
    written = list(map(write_term, value))
    return {"rule": "termwise", **span_arguments(span), "nested": True, "value": written}


def closings(goal: Zero, *, thorough: bool) -> Iterator[Plan]:
    """The steps that close inner sums as they stand."""
    for span in dict.fromkeys(spans[0] for spans in ranges_of(goal)):
        yield partial(close_inner, span, goal, thorough=thorough)


def exchange_to_close(spans: tuple[Span, ...], goal: Zero) -> Proof | None:
    """Exchange two sums, if the new inner one can be closed at least on a part of its range."""
    if (step := _exchange(spans, goal)) is None:
        return None
    (after,) = apply(goal, step)
    assert isinstance(after, Zero)
    outer = (_exchanged(*spans[:2]) or spans)[0]
    with suppress(Unsettled):
        return step if close_inner(outer, after, thorough=True) else None
    return step


def _alignments(goal: Zero) -> Iterator[list[Proof]]:
    """Ways to bring the sums over one range next to the others."""
    yield []
    spans = list(dict.fromkeys(like.total.span for like in goal.groups if like.total.span))
    for span, (sign, by) in ((x, y) for x in spans[:2] for y in ((1, 1), (1, -1)) if spans[1:]):
        yield [{"rule": "reindex", **span_arguments(span), "sign": sign, "offset": str(by)}]


def equal_summands(goal: Zero) -> Move | None:
    """Compare the summands, perhaps after an exchange or a shift, if they agree at some points."""
    exchanges = filter(None, (_exchange(spans, goal) for spans in ranges_of(goal)))
    for first in ([], *([step] for step in exchanges)):
        with suppress(Obstacle):
            for second in _alignments(_after(goal, first)):
                moved = _after(goal, steps := first + second)
                if step := telescoping.align(moved):
                    moved = _after(goal, steps := [*steps, step])
                for span in dict.fromkeys(x[0] for x in ranges_of(moved)):
                    if seems_zero(summands(moved, span, nested=False)[0]):
                        last = {"rule": "termwise", **span_arguments(span), "nested": False}
                        return Move([*steps, last | {"value": []}], final=False)
    return None


def _after(goal: Zero, steps: list[Proof]) -> Zero:
    last = goals_after(goal, Move(steps))[-1][-1] if steps else goal
    assert isinstance(last, Zero)
    return last


def _one_fewer(goal: Zero) -> Zero:
    exchanges = [partial(exchange_to_close, spans, goal) for spans in ranges_of(goal)]
    plans: list[Plan] = [
        *closings(goal, thorough=False),
        *closings(goal, thorough=True),
        *exchanges,
    ]
    step = next(filter(None, (plan() for plan in plans)), None)
    return _after(goal, [step]) if isinstance(step, dict) else goal


def unnested(goal: Zero) -> Zero:
    """The same value in the widest case, with as few multiple sums as closing inner ones leaves."""
    for _ in range(_MOST_STEPS):
        if not ranges_of(goal):
            break
        case, goal = in_general(goal, _one_fewer)
        if goal is case:
            break
    return goal
