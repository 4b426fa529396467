"""From an obstacle to the case distinction that removes it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar, cast

from gemexact.algebra.ratio import Ratio
from gemexact.checker import obstacles
from gemexact.checker.goals import Claim, Goal
from gemexact.checker.obstacles import Obstacle, Undefined
from gemexact.checker.replay import apply
from gemexact.checker.rules.cases import solution
from gemexact.checker.rules.steps import Proof

G = TypeVar("G", bound=Goal)
T = TypeVar("T")
_THIN = 1000


def split_on(form: Ratio, goal: Goal) -> Proof | None:
    region = goal.region
    real_cases = isinstance(goal, Claim) and not goal.defined
    if not form.names or not form.names <= (
        goal.free if real_cases else goal.free & region.integers
    ):
        return None
    if not form.is_polynomial or region.holds(form, True) or region.holds(-form, True):
        return None
    if solution(form, region) or not (region.holds(form) and region.holds(-form)):
        return {"rule": "split", "form": str(form)}
    if not (form.is_affine and form.names <= region.integers):
        return None
    # An equation such as 2n = 3m is solved as Euclid would.
    slopes = sorted((abs(c), m[0][0]) for m, c in form.monomials().items() if m)
    for slope, name in slopes[1:]:
        if (modulus := int((slope / slopes[0][0]).q)) > 1:
            return {"rule": "residues", "name": name, "modulus": modulus}
    return None


def remedy(obstacle: Obstacle, goal: Goal) -> Proof | None:
    if isinstance(obstacle, obstacles.Unsettled):
        return split_on(obstacle.form, goal)
    if isinstance(obstacle, obstacles.NeedsResidues) and obstacle.name in goal.free:
        return {"rule": "residues", "name": obstacle.name, "modulus": obstacle.modulus}
    if isinstance(goal, Claim):
        if (
            isinstance(obstacle, obstacles.NeedsIntegrality)
            and not goal.defined
            and obstacle.form.names <= goal.free
        ):
            return {"rule": "integrality", "form": str(obstacle.form)}
        if isinstance(obstacle, obstacles.NeedsMark):
            return {"rule": "mark", "position": str(obstacle.position)}
    return None


def cases_for(obstacle: Obstacle, goal: Goal) -> tuple[Proof, list[Goal]]:
    """The step that removes the obstacle or one in its own way, and the goals that it leaves."""
    while step := remedy(obstacle, goal):
        try:
            return step, apply(goal, step)
        except Obstacle as further:
            if remedy(further, goal) == step:
                raise
            obstacle = further
    raise obstacle


def forced(goal: Goal) -> Proof | None:
    """A step that uses an equation which the region hides, or a value that it avoids."""
    region = goal.region
    forms = [f for f, strict in region.facts if not strict and region.holds(-f)]
    if isinstance(goal, Claim):
        avoided = (factor for form in goal.avoided for factor, _ in form.factors()[1])
        whole = (f for f in avoided if f.is_affine and f.names <= region.integers)
        forms += [f for f in whole if not (region.holds(f, True) or region.holds(-f, True))]
    return next(filter(None, (split_on(form, goal) for form in forms)), None)


def in_general(goal: G, work: Callable[[G], T], room: int = 40) -> tuple[G, T]:
    """Do the work in the widest case, of those that it asks for, in which it is defined."""
    try:
        return goal, work(goal)
    except Obstacle as obstacle:
        step, goals = cases_for(obstacle, goal)
    if not room or step["rule"] == "integrality":
        raise Obstacle("there are too many cases")
    if step["rule"] == "split":
        form = goal.region.field.read(step["form"])
        if form.names <= goal.region.integers and goals[0].region.holds(_THIN - form):
            goals = [goals[1], goals[0], goals[2]]
    for case in goals:
        if not case.is_empty:
            with suppress(Undefined):
                return in_general(cast(G, case), work, room - 1)
    raise Undefined
