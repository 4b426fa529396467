"""The proof that a guess suggests, written down with no search.

Trying it out in a search would do the checker's work twice. If the checker rejects it, the search
is still there.
"""

from __future__ import annotations

from functools import reduce

from gemexact.algebra.ratio import Ratio
from gemexact.checker.goals import Zero
from gemexact.checker.rules.steps import Proof
from gemexact.proof.search.sums.guessing import Guess
from gemexact.proof.search.sums.recurrences import Recurrence, induction
from gemexact.proof.search.sums.telescoping import overlap, telescope

_CANCEL: Proof = {"rule": "cancel"}


def outline(guessed: Guess, goal: Zero, *, closed: bool) -> Proof | None:
    """A likely proof that the goal's sum has the guessed closed form, or else its recurrence."""
    advice, equation = guessed.advice, guessed.equation
    if guessed.steps:
        steps = reversed([{"rule": "unfold"}, *guessed.steps])
        return reduce(lambda later, step: step | {"then": [later]}, steps, _CANCEL)
    if advice is None:
        return None
    order = len(equation.coefficients) - 1 if equation else 0

    def moved(end: Ratio, by: int) -> Ratio:
        return end.shift(equation.name, by) if equation else end

    low, high = advice.span
    span = overlap([(moved(low, by), high and moved(high, by)) for by in range(order + 1)])
    proof = telescope(advice.antidifference, span, goal) | {"then": [_CANCEL]}
    if equation and closed:
        step = induction(Recurrence(equation.name, equation.coefficients), goal.region)
        proof = step | {"then": [proof, *[_CANCEL] * order]}
    return {"rule": "unfold", "then": [proof]}
