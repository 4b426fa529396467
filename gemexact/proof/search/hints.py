"""What the rule `unfold` is told: closed forms of inner sums and of integrals, and changes of
variable."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product

from gemexact.checker.calculus.limits import MayDiverge
from gemexact.checker.goals import Claim, Zero
from gemexact.checker.obstacles import NeedsConditions, Obstacle, Unsettled
from gemexact.checker.rules.steps import Proof, read_formulas
from gemexact.checker.unfold import Unfolder
from gemexact.formula.nodes import (
    INFINITY,
    Binder,
    Calculus,
    Call,
    Derivative,
    Integral,
    Limit,
    Mul,
    Node,
    Power,
    Sum,
    WholeLine,
)
from gemexact.proof.search.calculus.antiderivatives import evaluated, ranges
from gemexact.proof.search.calculus.changes import Changes, centre
from gemexact.proof.search.cases import in_general
from gemexact.proof.search.sums.guessing import guess
from gemexact.proof.search.sums.nested import unnested
from gemexact.proof.wording.writing import terms_text

_MOST_TRIALS, _ANTIDERIVATIVES = 16, 3


def _has_sum(x: Node) -> bool:
    return any(isinstance(node, Sum) for node in x.walk())


def has_calculus(x: Node) -> bool:
    """Whether the formula holds an integral, a limit or a derivative."""
    return any(isinstance(node, Calculus) for node in x.walk())


def entered(x: Binder, case: Claim) -> tuple[Claim, str]:
    """The case in which a binder's term stands, and the variable of its index."""
    context, region = case.context, case.region
    if not isinstance(x, Calculus):
        low = Unfolder().rational(x.args[2], context)
        high = None if x.args[3] is INFINITY else Unfolder().rational(x.args[3], context)
        inner, name = context.inside(x.index, low, high), context.variable
        return replace(case, context=inner, free=case.free | {name}), name
    name = context.variable if getattr(x.index, "whole", False) else context.real_variable
    variable = region.field.variables[name]
    with suppress(Obstacle):
        ends = [None if y is INFINITY else Unfolder().rational(y, context) for y in x.args[2:]]
        if ends[0] is None:
            region = region.assume(variable - 1, True)
        elif isinstance(x, Integral):
            region = region.strictly_between(variable, ends[0], ends[1])
        elif isinstance(x, Limit):
            gap = (variable - ends[0]) * (x.side or 1)
            region = region.strictly_between(gap, region.field.zero, region.field.one)
        elif len(ends[0].names) == 1 and ends[0] == region.field.variables[min(ends[0].names)]:
            moved = region.substitute({min(ends[0].names): variable})
            region = region.with_facts([*region.facts, *moved.facts])
    inner = context.bind(x.index, variable)._replace(region=region, depth=context.depth + 1)
    return replace(case, context=inner, free=case.free | {name}), name


class Hints:
    """The `lemmas` and `changes` that were found for a claim, by the label of each index.

    If `hasty`, an outermost integral gets the first change that shows it to converge, and no more.
    """

    def __init__(self, claim: Claim, *, hasty: bool = False) -> None:
        self._hasty = hasty
        self.lemmas: dict[str, str] = {}
        self.changes: dict[str, str] = {}
        self._others: dict[str, list[str]] = {}  # For an integral that stays: each usable change.
        self._visit(claim.tree, claim, {}, False)

    def unfolder(self) -> Unfolder:
        """One that takes the hints for granted."""
        return Unfolder(read_formulas(self.lemmas), read_formulas(self.changes))

    def step(self, *, closed: bool = True) -> Proof:
        """The step that unfolds the claim, with the `closed` forms or without them."""
        hints = {"lemmas": self.lemmas if closed else {}, "changes": self.changes}
        return {"rule": "unfold"} | {key: dict(found) for key, found in hints.items() if found}

    def other_steps(self) -> Iterator[Proof]:
        """With other changes, after which two integrals may have one integrand."""
        choices = product(*(enumerate(texts) for texts in self._others.values()))
        cheapest = sorted(islice(choices, 1000), key=lambda choice: sum(i for i, _ in choice))
        for choice in cheapest[1:_MOST_TRIALS]:
            changes = self.changes | dict(zip(self._others, (text for _, text in choice)))
            yield self.step() | {"changes": {x: text for x, text in changes.items() if text}}

    def _unfolded(self, case: Claim) -> Zero:
        return Zero(tuple(self.unfolder().terms(case.tree, case.context)), case.region, case.free)

    def _visit(self, x: Node, case: Claim, names: dict[str, str], tangled: bool) -> None:
        if not isinstance(x, Binder):
            crowded = isinstance(x, Mul) and sum(map(_has_sum, x.args)) > 1
            for argument in x.args:
                self._visit(
                    argument, case, names, tangled or crowded or isinstance(x, Power | Call)
                )
            return
        with suppress(Obstacle):
            if isinstance(x, WholeLine):
                text = centre(x, case.context, names) or "0"
                self.changes[x.index.label] = text
                value = Unfolder().rational(read_formulas({"": text})[""], case.context.by_name())
                return self._visit(
                    x.term, replace(case, context=case.context.bind(x.index, value)), names, tangled
                )
            if _has_sum(x.term) or has_calculus(x.term):
                within, name = entered(x, case)
                self._visit(
                    x.term,
                    within,
                    names | {name: x.index.text},
                    tangled or not isinstance(x, Derivative),
                )
        if isinstance(x, Integral):
            self._integral(x, replace(case, tree=x), names, self._hasty and not names)
        elif tangled and isinstance(x, Sum):
            with suppress(Obstacle):
                closed = guess(unnested(in_general(replace(case, tree=x), self._unfolded)[1]))
                if closed.terms is not None:
                    self.lemmas[x.index.label] = terms_text(closed.terms, closed.region, names)

    def _with_change(self, label: str, text: str) -> None:
        self.changes.pop(label, None)
        self.changes |= {label: text} if text else {}

    def _has_antiderivative(self, label: str, goal: Zero, names: dict[str, str]) -> bool:
        with suppress(Obstacle):
            _, goal = in_general(goal, evaluated)
            if not ranges(goal) and not any(term.spans for term in goal.terms):
                totals = [like.total for like in goal.groups]
                self.lemmas[label] = terms_text(totals, goal.region, names)
        return label in self.lemmas

    def _integral(self, x: Integral, case: Claim, names: dict[str, str], hasty: bool) -> None:
        """Take the first change after which it is one of Euler's, or has an antiderivative."""
        label, usable, hopeful = x.index.label, dict[str, Zero](), []
        for text in (changes := Changes(x, case.context, names, self.unfolder())):
            self._with_change(label, text)
            try:
                usable[text] = self._unfolded(case)
            except (NeedsConditions, Unsettled) as obstacle:
                hopeful.append(text)
                ends = obstacle.series if isinstance(obstacle, MayDiverge) else []
                if ends and all(x.coefficients for end in ends for x in end):
                    hopeful = [text]  # No other change can weaken these conditions.
                    break
            except (Obstacle, ZeroDivisionError):
                continue
            else:
                if hasty or not ranges(usable[text]):
                    return
        for text, goal in islice(usable.items(), _ANTIDERIVATIVES):
            if self._has_antiderivative(label, goal, names):
                return self._with_change(label, text)
        self._with_change(label, next(iter([*usable, *hopeful, ""])))
        if usable:
            self._others[label] = [*usable, *filter(None, map(changes.mirrored, usable))]
