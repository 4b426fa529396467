"""Which step to try on a goal, and when to give up."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import chain, islice

from flint import fmpq

from gemexact.checker.collect import collect
from gemexact.checker.goals import Claim, Goal, Zero
from gemexact.checker.kinds.gamma import GAMMA, multiplied_out
from gemexact.checker.obstacles import NeedsConditions, Obstacle, Undefined
from gemexact.checker.replay import apply
from gemexact.checker.rules.compositions import first_total
from gemexact.checker.rules.steps import Proof
from gemexact.checker.terms import Term
from gemexact.formula.functions import EXP
from gemexact.formula.nodes import Derivative, Integral, Inverse, Node
from gemexact.proof.search import inequalities, sequences
from gemexact.proof.search.calculus import antiderivatives
from gemexact.proof.search.cases import cases_for, forced, split_on
from gemexact.proof.search.hints import Hints, has_calculus
from gemexact.proof.search.part_sums import summand_steps
from gemexact.proof.search.samples import is_not_zero
from gemexact.proof.search.shapes import ends_by_itself, is_recurrent
from gemexact.proof.search.steps import Advice, Move, Plan, as_move, goals_after, tentative
from gemexact.proof.search.sums import nested, polygammas, recurrences, stirling
from gemexact.proof.search.sums.closing import reductions, tidyings
from gemexact.proof.search.totals import total_steps
from gemexact.proof.wording.reach import NO_INTEGRAL, NO_SUM

_DIFFERS = "in one case the terms do not cancel, but no point was found at which the sides differ"
_NO_STEP = "a closed form that was guessed for a part of it could not be proved"
_DEEPEST, _LONG = 200, 12
_MOST_INDUCTIONS = 12
_ENUMERATED = 64


class Stuck(Exception):
    """No step that was tried leads to a proof."""


class Fails(Stuck):
    """A consequence of the statement is false, so that no other step will help."""


class Conditional(Exception):
    """The proof would go on if these conditions were given."""

    def __init__(self, obstacle: NeedsConditions) -> None:
        self.forms = obstacle.forms


def _induction(term: Term, name: str, goal: Zero) -> Move | None:
    if (found := recurrences.annihilator(term, name, goal.region)) is None:
        return None
    return Move([recurrences.induction(found, goal.region)], False, found.advice(term))


def _multiplication(goal: Zero) -> Proof | None:
    cancels = len(goal.groups) > 1 and not collect(multiplied_out(goal.terms), goal.region)
    return {"rule": "multiplication"} if cancels else None


def _vanishing(goal: Zero) -> Proof | None:
    """Split where a term that is left over may be zero."""
    region = goal.region
    for (kind, args, _), exponent in (item for term in goal.terms for item in term.factors):
        if kind is GAMMA and exponent < 0 and args[0].names <= region.integers:
            region.is_pole(args[0])
    return None


def _enumeration(goal: Zero) -> Proof | None:
    """Take one edge off a region that is narrow."""
    region = goal.region
    used = frozenset().union(
        *(t.names.union(*(x.names for span in t.spans for x in span if x)) for t in goal.terms)
    )
    edges = (f for f, _ in region.facts if f.names <= region.integers and f.names & used)
    narrow = (form for form in edges if region.holds(_ENUMERATED - form))
    return next(filter(None, (split_on(form, goal) for form in narrow)), None)


class Search:
    """`advice` is for the statement's own sums.

    For a later look at small cases, it keeps the `roots` at which it split, and the `suspects`:
    points near which a goal failed.
    """

    def __init__(self, advice: Advice | None = None) -> None:
        self._advice = advice
        self._hints: dict[Node, Hints] = {}
        self._cleared: set[Node] = set()
        self.roots: set[fmpq] = set()
        self.suspects: list[dict[str, fmpq]] = []

    def prove(self, claim: Claim) -> Proof:
        """A proof of the claim. `Stuck` or `Conditional` says why there is none."""
        self._hints.clear()
        return self.solve(claim)

    def solve(self, goal: Goal, advice: Advice | None = None, path: tuple[str, ...] = ()) -> Proof:
        if goal.is_empty:
            return {"rule": "empty"}
        if len(path) > _DEEPEST or path.count("induction") > _MOST_INDUCTIONS:
            raise Stuck("the proof needs too many cases")
        # A false goal may have no end of steps that look useful.
        if isinstance(goal, Zero) and len(path) % _LONG == _LONG - 1 and is_not_zero(goal):
            raise Fails(_DIFFERS)
        reason = ""
        plans = (
            self._for_claim(goal, path) if isinstance(goal, Claim) else self._for_zero(goal, advice)
        )
        while True:
            try:
                if (plan := next(plans, None)) is None:
                    internal = reason.startswith("a step")  # The author wrote no step.
                    raise Stuck(_left_over(goal) if internal or not reason else reason)
                if not (found := plan()):
                    continue
                levels = goals_after(goal, move := as_move(found))
            except ZeroDivisionError:
                continue
            except NeedsConditions as obstacle:
                if isinstance(goal, Claim):
                    return self._on_the_edge(obstacle, goal, path)
                reason = reason or str(obstacle)
                continue
            except Obstacle as obstacle:
                try:
                    if isinstance(obstacle, Undefined) and isinstance(goal, Claim):
                        step, goals = {"rule": "undefined"}, apply(goal, {"rule": "undefined"})
                    else:
                        step, goals = cases_for(obstacle, goal)
                except Obstacle as lasting:
                    reason = reason or str(lasting)
                    continue
                move = Move([step], True, advice if step["rule"] == "split" else None)
                levels = [goals]
            try:
                return self._continued(move, levels, path)
            except Stuck as stuck:
                if isinstance(stuck, Fails) and isinstance(goal, Claim):
                    if inequalities.is_inequality(goal.tree):
                        raise Fails(inequalities.out_of_reach(goal)) from None
                if move.final or isinstance(stuck, Fails):
                    raise
                reason = reason or str(stuck)

    def _continued(self, move: Move, levels: list[list[Goal]], path: tuple[str, ...]) -> Proof:
        (step, *later), goals = move.steps, levels[0]
        rule = step["rule"]
        if rule == "split" and (form := goals[0].region.field.read(step["form"])).is_affine:
            self.roots |= {-form.offset() / form.top.leading_coefficient()}
        if rule == "clear" and isinstance(goals[0], Claim):
            self._cleared.add(goals[0].tree)
        advised = 2 if rule == "split" else 1  # The other goals have a variable substituted.
        proofs = []
        for place, goal in enumerate(goals):
            last = place == len(goals) - 1
            try:
                if later and last:
                    proofs.append(self._continued(move._replace(steps=later), levels[1:], path))
                else:
                    proofs.append(
                        self.solve(goal, move.advice if place < advised else None, (*path, rule))
                    )
            except Fails as failure:
                guessed = rule in ("bound", "exponentiate") or bool(
                    step.keys() & {"lemmas", "changes"}
                )
                guessed |= rule in ("total", "termwise", "summand", "differences") and not last
                guessed |= rule == "antiderivative"
                raise Stuck(_NO_STEP * move.final) if guessed else failure from None
            except Conditional:
                if rule == "exponentiate":  # The conditions would be on the new symbol.
                    raise Stuck(
                        "a series is not known to converge at every admitted point"
                    ) from None
                raise
        return step | {"then": proofs} if proofs else step

    def _on_the_edge(self, obstacle: NeedsConditions, claim: Claim, path: tuple[str, ...]) -> Proof:
        """A series may converge on the edge of its disc, so that edge gets a case of its own."""
        for form in obstacle.forms:
            step = split_on(form.numerator, claim) if claim.region.holds(form) else None
            if step and path.count("split") < _DEEPEST // 2:
                try:
                    return self._continued(Move([step]), [apply(claim, step)], path)
                except (Conditional, Stuck, Obstacle):
                    break
        if not all(form.names for form in obstacle.forms):
            raise Stuck("a series, product, integral or limit is not known to converge")
        raise Conditional(obstacle)

    def _for_claim(self, claim: Claim, path: tuple[str, ...]) -> Iterator[Plan]:
        tree = claim.tree
        if first_total(tree):
            yield from (tentative(step.copy) for step in total_steps(claim))
            raise Obstacle("no closed form was found for the sum over compositions")
        yield partial(forced, claim)
        if sum(isinstance(x, Integral) for x in tree.walk()) > 1:  # They may need no closed forms.
            yield tentative(Hints(claim, hasty=True).step)
        if tree not in self._hints or has_calculus(tree):  # A change depends on the region.
            self._hints[tree] = Hints(claim)
        if closed := (hints := self._hints[tree]).lemmas:
            yield tentative(hints.step)
        same = self._advice and self._advice.span[0].field is claim.region.field
        yield partial(Move, [hints.step(closed=False)], False, self._advice if same else None)
        yield from (tentative(step.copy) for step in hints.other_steps())
        if inequalities.is_inequality(tree):
            yield tentative(partial(inequalities.bound, claim, closed))
            raise Stuck(inequalities.out_of_reach(claim))
        if claim.context.marks and not claim.defined:
            yield from map(tentative, summand_steps(claim))
            yield from [tentative({"rule": "gather"}.copy)] * ("gather" not in path)
        if "differentiate" not in path and any(isinstance(x, Derivative) for x in tree.walk()):
            yield tentative({"rule": "differentiate"}.copy)
        exponents = (x.names() for x in tree.walk() if x.function is EXP)
        for name in (
            sorted(set().union(*exponents) - claim.region.integers)[:1]
            if path.count("exponentiate") < 2
            else ()
        ):
            yield tentative({"rule": "exponentiate", "name": name}.copy)
        if tree not in self._cleared and any(isinstance(x, Inverse) for x in tree.walk()):
            yield {"rule": "clear"}.copy

    def _for_zero(self, goal: Zero, advice: Advice | None) -> Iterator[Plan]:
        if not goal.groups:
            yield {"rule": "cancel"}.copy
        yield partial(forced, goal)
        if any(term.integrals for term in goal.terms):
            yield from antiderivatives.plans(goal)
            raise Stuck(NO_INTEGRAL)
        yield partial(sequences.coefficient, goal)
        sums, ranges, tried = goal.sums, nested.ranges_of(goal), 0
        if ranges:
            yield from tidyings(goal, advice)
            yield tentative(partial(nested.layering_exchange, goal))
            yield from nested.closings(goal, thorough=False)
            yield partial(nested.matching_exchange, goal)
            yield from map(tentative, nested.closings(goal, thorough=True))
            yield partial(recurrences.by_inner_recurrence, goal)
            yield from (tentative(partial(nested.exchange_to_close, x, goal)) for x in ranges)
            yield partial(nested.equal_summands, goal)
            yield from (tentative(partial(nested.to_triangle, x, goal)) for x in ranges)
        elif sums:
            # A lone sum with natural boundaries, beside a term, is no difference of two ends.
            if not advice and len(sums) == 1 < len(goal.groups) and ends_by_itself(sums[0]):
                for term, name in islice(recurrences.candidates(goal), 1):
                    yield partial(_induction, term, name, goal)
                    tried = 1
            yield from reductions(goal, advice)
        else:
            yield partial(sequences.settle, goal, recurrences=True)
            yield partial(_multiplication, goal)
            yield partial(polygammas.at_numbers, goal, always=True)
            yield partial(polygammas.at_symbols, goal)
            yield tentative(partial(polygammas.squares, goal))
            if len(frozenset().union(*(t.names for t in goal.terms)) & goal.region.integers) == 1:
                yield partial(_enumeration, goal)
            yield partial(_vanishing, goal)
        for term, name in islice(recurrences.candidates(goal), tried, None):
            yield partial(_induction, term, name, goal)
        triangles = (tentative(step.copy) for step in stirling.triangle(goal))
        general = (move._replace for move in recurrences.general_inductions(goal))
        yield from chain(general, triangles) if sums or ranges else chain(triangles, general)
        yield partial(_enumeration, goal)
        yield partial(sequences.settle, goal, recurrences=False)
        if (
            len(goal.groups) == 1
            and not (sums or ranges)
            and not any(is_recurrent(f) for f, _ in goal.groups[0].total.factors)
        ):
            self.suspects.append(_corner(goal))
            raise Fails(_DIFFERS)


def _corner(goal: Zero) -> dict[str, fmpq]:
    """The statement's symbols at a first integer point of the goal, and within its real bounds."""
    region, origin = goal.region, dict(goal.origin)
    for name in sorted(goal.free, key=lambda x: (x not in region.integers, x)):
        ends = [end.value for end in region.bounds(name) if end]
        if name in region.integers:
            value = {name: region.field.number(ends[0] if ends else 0)}
        elif len(ends) == 2:
            value = {name: region.field.number((ends[0] * 4 + ends[1] * 3) / 7)}
        else:
            continue
        region = region.substitute(value)
        origin = {x: form.substitute(value) for x, form in origin.items()}
    return {x: form.constant for x, form in origin.items() if form.constant is not None}


def _left_over(goal: Goal) -> str:
    if isinstance(goal, Zero) and any(like.total.spans for like in goal.groups):
        return NO_SUM
    return "the sides simplify to different forms, and no known rule relates these"
