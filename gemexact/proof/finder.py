"""A guess at a closed form or a recurrence, and its proof."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from gemexact.algebra.exact.lazy import Expr
from gemexact.algebra.ratio import Ratio
from gemexact.checker.conventions import read_statement
from gemexact.checker.goals import Claim, Zero
from gemexact.checker.obstacles import NeedsConditions, Obstacle
from gemexact.checker.region import Region
from gemexact.checker.replay import apply
from gemexact.checker.rules.compositions import first_total
from gemexact.checker.rules.steps import Proof
from gemexact.checker.statement import Statement
from gemexact.checker.terms import Terms
from gemexact.errors import InputError
from gemexact.formula.latex import in_notation, tree_latex
from gemexact.formula.latex_notation import Rising
from gemexact.formula.nodes import Integral, is_index_name
from gemexact.formula.parser import parse
from gemexact.formula.substitution import substituted
from gemexact.formula.unparse import unparse
from gemexact.proof.prove import (
    as_claim,
    condition_texts,
    search_proof,
)
from gemexact.proof.recheck import accept, certificate
from gemexact.proof.search.calculus import antiderivatives
from gemexact.proof.search.cases import forced, in_general
from gemexact.proof.search.hints import Hints, has_calculus
from gemexact.proof.search.steps import Advice
from gemexact.proof.search.strategy import Search, Stuck
from gemexact.proof.search.sums.guessing import Equation, Guess, guess, guess_answer
from gemexact.proof.search.sums.nested import unnested
from gemexact.proof.search.sums.outline import outline
from gemexact.proof.search.sums.stirling import with_first_columns
from gemexact.proof.search.totals import total_steps
from gemexact.proof.verdict import Verdict
from gemexact.proof.whole_numbers import narrowing
from gemexact.proof.wording.reach import NO_INTEGRAL, NO_SUM
from gemexact.proof.wording.scope import exceptions
from gemexact.proof.wording.writing import (
    positive_text,
    product_text,
    ratio_text,
    sum_text,
    terms_text,
)


@dataclass(frozen=True)
class Summation:
    """`verdict` proves the closed form or else the recurrence, where the `conditions` hold."""

    verdict: Verdict
    closed_text: str | None = None
    recurrence_text: str | None = None
    conditions: tuple[str, ...] = ()
    _symbols: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)

    def _in_sympy(self, text: str | None) -> Expr | None:
        from gemexact.formula.twins import fit_to_paste, tree_to_sympy

        return None if text is None else fit_to_paste(tree_to_sympy(parse(text), self._symbols))

    @property
    def closed_form(self) -> Expr | None:
        return self._in_sympy(self.closed_text)

    @property
    def recurrence(self) -> Expr | None:
        """An `Eq` in S(n), S(n + 1), ..., where S is the sum. An integral is I(n)."""
        return self._in_sympy(self.recurrence_text)

    def __str__(self) -> str:
        if not (answer := self.closed_text or self.recurrence_text):
            return str(self.verdict)
        where = f"\nwhere {', '.join(self.conditions)}" if self.conditions else ""
        return f"{answer}{where}\n\n{self.verdict}"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _typeset(self, rising: Rising) -> str:
        answer = self.verdict.statement if self.closed_text else self.recurrence_text
        if not answer:
            return r"\text{no closed form or recurrence was found}"
        where = (
            c.removesuffix(" is defined") for c in self.conditions if not c.endswith("defined")
        )
        trees = (in_notation(parse(text), rising) for text in (answer, *where))
        return r", \quad ".join(map(tree_latex, trees))


def _unfolded(claim: Claim) -> tuple[Zero, Proof]:
    while step := forced(claim):
        (claim, *_) = [case for case in apply(claim, step) if not case.is_empty] or [claim]  # type: ignore[assignment]
    while first_total(claim.tree):
        # The statement's other side is 0 here, so the value that it suggests is of no use.
        if not (step := next((x for x in total_steps(claim) if x["value"] != "0"), None)):
            raise Obstacle("no closed form was found for the sum over compositions")
        claim = apply(claim, step)[-1]  # type: ignore[assignment]
    goals = apply(claim, unfolding := Hints(claim).step())
    goal, *others = goals or [Zero((), claim.region, claim.free)]
    if claim.context.marks and others:
        raise Obstacle("the products over the parts do not telescope")
    assert isinstance(goal, Zero)
    return goal, unfolding


def _of_integrals(goal: Zero) -> Equation:
    """A recurrence, whose right side comes from the ends."""
    for name in antiderivatives.shifted_symbols(goal):
        if coefficients := antiderivatives.recurrence(goal, name):
            x = goal.region.field.variables[name]
            copies = [
                term.substitute({name: x + i}).scaled(c)
                for i, c in enumerate(coefficients)
                for term in goal.terms
            ]
            _, right = in_general(goal.holding(copies), antiderivatives.evaluated)
            if not antiderivatives.ranges(right):
                return Equation(name, coefficients, right, None)
    raise Stuck(NO_INTEGRAL)


def _accepted(statement: Statement, proof: Proof) -> Verdict | None:
    with suppress(Obstacle):
        return accept(certificate(statement, proof))
    return None


class Finder:
    """The work on one reading of the formula `text`, which is the left side of `statement`."""

    def __init__(self, text: str, statement: Statement) -> None:
        self.text, self.statement = text, statement
        self.start = as_claim(statement)
        self.back: dict[str, Ratio] = {}
        self.hasty = True
        self.unfolding: Proof = {}  # The step that gave the terms.

    def _goal(self) -> Zero:
        conditions: list[str] = []
        for _ in range(8):
            try:
                narrow = self.statement.assuming(conditions)
                claim, found = in_general(as_claim(narrow), _unfolded)
                goal, self.unfolding = found
            except NeedsConditions as needed:
                conditions += condition_texts(needed.forms, self.start.region)
                continue
            for name, value in claim.context.values.items():  # After n = 2n', go back to n.
                if value.names == {name} and value.is_affine:
                    x = value.field.variables[name]
                    self.back[name] = (x - value.offset()) / value.leading(name)
            return goal
        raise Stuck("a series, product or integral is not known to converge anywhere")

    def _restrictions(self, region: Region) -> Iterator[list[str]]:
        """Ever narrower conditions, down to those under which the guess was derived."""
        yield []
        if self.hasty:
            return
        start, free = self.start.region, self.start.free
        lows = [(x, low) for x in sorted(start.integers & free) if (low := start.bounds(x)[0])]
        for step, (name, low) in product((1, 2, 3), lows):
            yield [f"{name} >= {low.value + step}"]
        facts = [f._replace(form=f.form.substitute(self.back)) for f in region.facts]
        more = [f for f in facts if f.form.names <= free and not start.holds(*f)]
        texts = [positive_text(form, ">" if strict else ">=") for form, strict in more]
        yield from ([text] for text in texts if len(texts) > 1)
        yield from [texts] if texts else []

    def proved(
        self, equation: str, region: Region, likely: Proof | None, advice: Advice | None = None
    ) -> tuple[Verdict, tuple[str, ...]]:
        """The proof of an equation, and its conditions. They may narrow as far as `region`."""
        reason = ""
        for more in self._restrictions(region):
            given = ", ".join(filter(None, [self.statement.given, *more]))
            try:
                statement = read_statement(equation, given).assuming(self.statement.conditions)
                verdict = _accepted(statement, likely) if likely and not more else None
                verdict = search_proof(statement, Search(advice)) if verdict is None else verdict
            except (Stuck, InputError) as error:
                reason = reason or str(error)
                continue
            claim = as_claim(statement.assuming(verdict.conditions[len(statement.conditions) :]))
            poles = (x.replace("`", "") for x in exceptions(statement.typed.args[1], claim.context))
            # A symbol may be real in the sum, and an integer in the answer.
            natural = set(statement.natural) - set(self.statement.natural)
            changed = natural or statement.integers - self.statement.integers
            counted = narrowing(self.statement, statement.integers, natural) if changed else []
            counted += [f"{x} >= 0" for x in self.statement.natural if not is_index_name(x)]
            return verdict, tuple(dict.fromkeys((*more, *counted, *verdict.conditions, *poles)))
        raise Stuck(f"a guess could not be proved: {reason}")

    def _recurrence(self, equation: Equation, likely: Proof | None) -> Summation:
        name, coefficients, right, advice = equation
        stride = (self.back[name].leading(name).inverse().whole or 1) if name in self.back else 1
        terms = [like.total.substitute(self.back) for like in right.groups]
        taken = re.findall(r"\w+", f"{self.text} {self.statement.given}")
        letters = (
            "I J Area"
            if any(isinstance(x, Integral) for x in self.statement.left.walk())
            else "S T Total"
        )
        letter = next(x for x in (*letters.split(), f"Value{len(taken)}") if x not in taken)
        shown, stated = [], []
        for i, coefficient in reversed(list(enumerate(coefficients))):
            if coefficient:
                factor = coefficient.substitute(self.back)
                point = f"{name} + {i * stride}" if i else name
                moved = substituted(self.statement.typed.args[0], {name: parse(point)})
                shown.append(product_text(factor, {f"{letter}({point})": 1}))
                stated.append(product_text(factor, {unparse(moved, 3): 1}))
        other_side = terms_text(terms, right.region)
        shown_text, stated_text = (f"{sum_text(x)} == {other_side}" for x in (shown, stated))
        verdict, conditions = self.proved(stated_text, right.region, likely, advice)
        return Summation(verdict, None, shown_text, conditions)

    def _closed_forms(self, terms: Terms, region: Region) -> Iterator[str]:
        """What was found for an even n may hold for all n, as it is or with floor(n/2)."""
        yield terms_text([term.substitute(self.back) for term in terms], region)
        fractions = {x: v for x, v in self.back.items() if not region.is_integer(v)}
        if floors := {x: parse(f"floor({ratio_text(v)})") for x, v in fractions.items()}:
            yield unparse(substituted(parse(terms_text(terms, region)), floors))

    def find(self) -> Summation:
        """The answer with its proof. `Stuck` or an `Obstacle` says why there is none."""
        goal = self._goal()
        if any(term.integrals for term in goal.terms):
            self.hasty = False
            return self._recurrence(_of_integrals(goal), None)
        goal = unnested(goal)
        with suppress(Stuck):
            return self._answer(guess(goal, hasty=True), goal)
        self.hasty = False
        return self._answer(guess_answer(goal), goal)

    def _likely(self, guessed: Guess, goal: Zero, *, closed: bool) -> Proof | None:
        if has_calculus(self.statement.left):  # Its terms are often the answer as they stand.
            plain = "lemmas" not in self.unfolding and not goal.sums
            return self.unfolding | {"then": [{"rule": "cancel"}]} if plain else None
        with suppress(Obstacle):
            return outline(guessed, goal, closed=closed) if self.hasty or guessed.steps else None
        return None

    def _answer(self, guessed: Guess, goal: Zero) -> Summation:
        region, terms, equation, *_ = guessed
        terms = terms and with_first_columns(terms, region)
        failure = Stuck(NO_SUM)
        for closed in self._closed_forms(terms, region) if terms is not None else ():
            try:
                likely = self._likely(guessed, goal, closed=True)
                verdict, conditions = self.proved(f"{self.text} == {closed}", region, likely)
                return Summation(verdict, closed, None, conditions)
            except Stuck as stuck:
                failure, equation = stuck, None if self.hasty else equation
        if (
            equation is None
            or self.statement.has_parts
            or (self.hasty and len(equation.coefficients) == 2)
        ):
            raise failure
        return self._recurrence(equation, self._likely(guessed, goal, closed=False))
