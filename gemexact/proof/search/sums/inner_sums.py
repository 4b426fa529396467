"""Closed forms for sums that stand inside another sum, or are multiplied by one."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from gemexact.checker.goals import Claim, Zero
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.rules.steps import read_formula
from gemexact.checker.unfold import Unfolder
from gemexact.formula.nodes import INFINITY, Binder, Calculus, Call, Mul, Node, Power, Sum
from gemexact.proof.search.cases import in_general
from gemexact.proof.search.sums.guessing import guess
from gemexact.proof.search.sums.nested import unnested
from gemexact.proof.wording.writing import terms_text


def _has_sum(x: Node) -> bool:
    return any(isinstance(node, Sum) for node in x.walk())


def lemmas(claim: Claim) -> dict[str, str]:
    """The closed forms that were found, as text, by the label of each sum's index."""
    found: dict[str, str] = {}

    def unfolded(case: Claim) -> Zero:
        known = {x: read_formula(text, x) for x, text in found.items()}
        return Zero(tuple(Unfolder(known).terms(case.tree, case.context)), case.region, case.free)

    def visit(x: Node, case: Claim, names: dict[str, str], tangled: bool) -> None:
        if isinstance(x, Calculus):
            return
        if not isinstance(x, Binder):
            crowded = isinstance(x, Mul) and sum(map(_has_sum, x.args)) > 1
            for argument in x.args:
                visit(argument, case, names, tangled or crowded or isinstance(x, Power | Call))
            return
        (first, last), context = x.args[2:], case.context
        with suppress(Obstacle):
            if _has_sum(x.term):
                low = Unfolder().rational(first, context)
                high = None if last is INFINITY else Unfolder().rational(last, context)
                inner, variable = context.inside(x.index, low, high), context.variable
                within = replace(case, context=inner, free=case.free | {variable})
                visit(x.term, within, names | {variable: x.index.text}, True)
        if tangled and isinstance(x, Sum):
            with suppress(Obstacle):
                closed = guess(unnested(in_general(replace(case, tree=x), unfolded)[1]))
                if closed.terms is not None:
                    found[str(x.index.label)] = terms_text(closed.terms, closed.region, names)

    visit(claim.tree, claim, {}, False)
    return found
