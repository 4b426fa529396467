"""The rules for a formula as typed."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any

from gemexact.checker import parts
from gemexact.checker.context import Context
from gemexact.checker.goals import Claim, Goal, Zero
from gemexact.checker.obstacles import Obstacle, Undefined
from gemexact.checker.region import Region
from gemexact.checker.rules.steps import read_formulas, typed
from gemexact.checker.unfold import Unfolder
from gemexact.formula.functions import TOTAL, call
from gemexact.formula.lowering import bounded
from gemexact.formula.nodes import (
    INFINITY,
    ONE,
    Add,
    Inverse,
    Mul,
    Name,
    Neg,
    Node,
    Power,
    Sum,
    less,
    natural,
)


def undefined(claim: Claim) -> list[Goal]:
    """The formula is defined at no point, so nothing is claimed."""
    try:
        Unfolder().terms(claim.tree, claim.context)
    except Undefined:
        if not claim.defined:
            return []
    raise Obstacle("the case is not one where nothing is claimed")


def unfold(claim: Claim, lemmas: Any = None, changes: Any = None) -> list[Goal]:
    """Write the formula as regular terms, in which every series and integral converges.

    Where it is defined it is analytic in the real symbols, so generic values of them suffice.
    """
    unfolder = Unfolder(read_formulas(lemmas), read_formulas(changes))
    terms, marks = unfolder.terms(claim.tree, claim.context), claim.context.marks
    goals: list[Goal] = [
        Zero(tuple(group), claim.region, claim.free, claim.context.values)
        for group in (parts.separate(terms, marks, claim.region) if marks else [terms])
    ]
    for obligation, context in unfolder.obligations:
        if any(f.kind.of_parts for term in obligation for f, _ in term.factors) or context.window:
            raise Obstacle("an inner sum holds a product over the parts")
        goals.append(Zero(tuple(obligation), context.region, claim.free | context.bound))
    return goals


def _has_terms(x: Sum, context: Context) -> bool:
    with suppress(Obstacle):
        low, high = x.args[2:]
        return high is INFINITY or context.region.holds(
            Unfolder().rational(less(high, low), context)
        )
    return False


def _fraction(x: Node, context: Context) -> tuple[Node, Node]:
    if isinstance(x, Neg):
        top, bottom = _fraction(x.args[0], context)
        return Neg(top), bottom
    if isinstance(x, Inverse):
        return _fraction(x.args[0], context)[::-1]
    if isinstance(x, Power) and natural(x.args[1]) is not None:
        top, bottom = (Power(side, x.args[1]) for side in _fraction(x.args[0], context))
        return top, bottom
    if isinstance(x, Sum) and isinstance(x.term, Mul) and _has_terms(x, context):
        below = [y for y in x.term.args if isinstance(y, Inverse) and x.index not in y.walk()]
        above = Mul(ONE, *(y for y in x.term.args if y not in below))
        return x.over([above, *x.args[1:]]), Mul(ONE, *(y.args[0] for y in below))
    if not isinstance(x, Add | Mul):
        return x, ONE
    tops, bottoms = zip(*(_fraction(y, context) for y in x.args))
    if isinstance(x, Mul):
        return Mul(*tops), Mul(*bottoms)
    others = (bottoms[:i] + bottoms[i + 1 :] for i in range(len(tops)))
    return Add(*(Mul(top, *rest) for top, rest in zip(tops, others))), Mul(*bottoms)


def clear(claim: Claim) -> list[Goal]:
    """Multiply by the denominators, which are not zero where the formula is defined."""
    if claim.defined:
        raise Obstacle("this goal must show that its denominators are not zero")
    return [replace(claim, tree=bounded(_fraction(claim.tree, claim.context)[0]))]


def exponentiate(claim: Claim, name: Any) -> list[Goal]:
    """A real symbol is the logarithm of a positive one, which takes its name."""
    region, values = claim.region, claim.context.values
    if typed(name, str) in region.integers or claim.defined or name not in values:
        raise Obstacle(f"{name} is not a real symbol")
    if name == "k" and any(node.function is TOTAL for node in claim.tree.walk()):
        raise Obstacle("k belongs to the compositions of a total")
    x = region.field.variables[name]
    if [value for value in values.values() if name in value.names] != [x] or values[name] != x:
        raise Obstacle(f"{name} is no variable of its own any more")
    facts = (fact for fact in region.facts if name not in fact.form.names)
    wider = Region(region.field, region.integers, facts).assume(x, True)
    for side, strict in product((1, -1), (False, True)):
        if region.holds(x * side, strict):
            wider = wider.assume((x - 1) * side, strict)
    tree = claim.tree.replace({Name(name): call("log", Name(name))})
    return [replace(claim, tree=tree, avoided=()).within(wider)]
