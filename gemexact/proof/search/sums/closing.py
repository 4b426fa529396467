"""Evaluating single sums by the steps that need no induction."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from gemexact.checker.goals import Zero
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.rules.steps import Proof
from gemexact.proof.search import sequences
from gemexact.proof.search.cases import remedy
from gemexact.proof.search.steps import Advice, Plan, as_move, goals_after, tentative
from gemexact.proof.search.sums import classical, moving_bases, polygammas, stirling, telescoping

_MOST_STEPS = 200


def tidyings(goal: Zero, advice: Advice | None = None) -> Iterator[Plan]:
    """The steps that apply to sums of any depth."""
    if advice and (spans := telescoping.neighbours(advice.span, goal)):
        span = telescoping.overlap(spans)
        yield partial(telescoping.telescope, advice.antidifference, span, goal)
    yield partial(telescoping.support, goal)
    yield partial(telescoping.align, goal)
    yield partial(sequences.settle, goal, recurrences=True)


def reductions(goal: Zero, advice: Advice | None = None) -> Iterator[Plan]:
    """The steps that simplify single sums."""
    yield from tidyings(goal, advice)
    yield partial(telescoping.gather, goal)
    for term in goal.sums:
        yield partial(telescoping.gosper, term, goal)
    for term in goal.sums:
        yield tentative(partial(classical.euler_sum, term))
    spans = dict.fromkeys(term.spans[0] for term in goal.sums)
    for span in spans:
        yield tentative(partial(telescoping.by_parts, span, goal))
    for term in goal.sums:
        yield partial(stirling.convolution, term, goal)
        yield partial(moving_bases.by_lemma, term, goal)
        yield tentative(partial(moving_bases.binomial_theorem, term, goal))
        yield from classical.series(term, goal)
    for span in spans:
        yield partial(telescoping.by_ansatz, span, goal)


class Reduction(NamedTuple):
    """A goal of the same value as another one, and the steps that lead to it."""

    goal: Zero
    steps: tuple[Proof, ...] = ()


def _exhausted(
    start: Reduction, plans: Callable[[Zero, Advice | None], Iterator[Plan]], advice: Advice | None
) -> Reduction:
    goal, steps = start
    for _ in range(_MOST_STEPS):
        for plan in plans(goal, advice):
            try:
                if found := plan():
                    after = goals_after(goal, move := as_move(found))[-1][-1]
                    assert isinstance(after, Zero)
                    goal, steps, advice = after, (*steps, *move.steps), None
                    break
            except Obstacle as obstacle:
                if remedy(obstacle, goal):
                    raise
        else:
            break
    return Reduction(goal, steps)


def reduction(goal: Zero, advice: Advice | None = None) -> Reduction:
    """The same value, with as few sums as those steps leave. It raises where cases are needed."""
    return _exhausted(
        Reduction(goal), lambda x, hint: reductions(x, hint) if x.sums else iter(()), advice
    )


def reduced(goal: Zero, advice: Advice | None = None) -> Zero:
    """The goal of that reduction."""
    return reduction(goal, advice).goal


def with_plain_constants(start: Reduction) -> Reduction:
    """The same value, with logarithms and pi for the polygamma values that they give."""
    return _exhausted(start, lambda x, _: iter([partial(polygammas.at_numbers, x)]), None)
