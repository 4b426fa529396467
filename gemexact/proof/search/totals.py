"""Guessing the first-part recursion of a sum over compositions, and its solution."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from gmpy2 import mpq

from gemexact.algebra.balls import precise
from gemexact.algebra.ratio import Ratio
from gemexact.checker import parts
from gemexact.checker.arithmetic import inverse, multiply, negate, single
from gemexact.checker.context import Context
from gemexact.checker.goals import Claim, on_compositions
from gemexact.checker.kinds.gamma import GAMMA
from gemexact.checker.kinds.power import Exponential
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.products import atoms
from gemexact.checker.region import Region
from gemexact.checker.rules.compositions import (
    first_total,
    split_outer,
    split_weight,
)
from gemexact.checker.rules.steps import Proof
from gemexact.checker.sequences import Sequence
from gemexact.checker.terms import Term, Terms
from gemexact.checker.unfold import Unfolder
from gemexact.checker.witness import Point
from gemexact.errors import LimitError
from gemexact.formula.functions import TAIL, TOTAL, call
from gemexact.formula.nodes import ONE, TWO, ZERO, N, Node
from gemexact.formula.numbers import NoValue, ball
from gemexact.formula.values import compiled
from gemexact.proof.search.cases import in_general
from gemexact.proof.search.shapes import quotient, simplified
from gemexact.proof.search.sums.stirling import block_weight
from gemexact.proof.wording.writing import ratio_text, term_text, terms_text

_LEFT = parts.TAILS[0]
_LAH = "binomial(n - 1, k - 1)*factorial(n)/factorial(k)"  # It is stirling(n, k, -1).


def one_term(tree: Node, claim: Claim) -> Term:
    """A formula in the parts of a composition, as a single term."""
    term = single(Unfolder().terms(tree, claim.context), claim.region, "the term over the parts")
    if term is None:
        raise Obstacle("the term over the parts vanishes in a case that its recursion needs")
    return term


def _first_part_ratio(body: Node, claim: Claim) -> Term:
    """f(c)/f(c without its first part), in n, k and the total of the other parts."""
    Unfolder().terms(TAIL(TWO), claim.context)  # The first mark is for this.
    terms = [one_term(tree, claim) for tree in (body, call("rest", body))]
    groups = parts.separate(terms, claim.context.marks, claim.region)
    if [len(group) for group in groups] != [2]:
        raise Obstacle("the term of a total is not a product over the parts")
    return simplified(groups[0][0].times(groups[0][1].power(-1)), claim.region)


def _claimed_value(node: Node, claim: Claim) -> Terms:
    """What the statement says that the total is."""
    without, once = (
        Unfolder().terms(claim.tree.replace({node: x}), claim.context) for x in (ZERO, ONE)
    )
    if any(term.span for term in without):
        raise Obstacle("the other side holds a sum")
    return multiply(negate(without), inverse(once + negate(without), claim.region))


def _inverse_factorial(size: Ratio) -> Term:
    return GAMMA(size + 1, exponent=-1)


def _gains(gain: Ratio, index: str) -> str:
    """Its product from 2 to k. With no product sign, it needs no index inside a double sum."""
    k = gain.field.variables["k"]
    for steady, more in ((gain, ""), (gain / k, "*factorial(k)")):
        if "k" not in steady.names:
            return f"({ratio_text(steady)})^(k - 1){more}"
    factor = ratio_text(gain.substitute({"k": gain.field.variables[index]}))
    return f"Product({factor}, ({index}, 2, k))"


def _stirling_values(ratio: Term, alone: Term, region: Region, index: str) -> Iterator[str]:
    """g(n, k) S(n, k)/n!, where the ratio is g's, times a block's weight and a line in its size."""
    field = region.field
    n, k, left = (field.variables[x] for x in ("n", "k", _LEFT))
    head = Term(field.one)
    for atom, e in atoms(ratio):
        if atom.factors and isinstance(atom.factors[0][0].kind, Exponential):
            kind, (*base, exponent), _ = atom.factors[0][0]
            atom = kind(*base, exponent - exponent.substitute({_LEFT: field.zero}))
        if _LEFT in atom.names and "n" not in atom.names:
            head = head.times(atom.power(-e).substitute({_LEFT: n, "k": k + 1}))
    rest = ratio.times(head.substitute({"n": left, "k": k - 1})).times(head.power(-1))
    gammas = (f.args[0] for f, e in ratio.factors if f.kind is GAMMA and e > 0)
    centres = [n - left - z for z in gammas if (n - left - z).names.isdisjoint(region.integers)]
    alphas = (c + shift for c in (*centres, field.zero) for shift in (0, 1, -1, 2, -2))
    blocks: list[tuple[Callable[[Ratio], Term], str]] = [
        (partial(block_weight, alpha=alpha), f"stirling(n, k, {ratio_text(alpha)})")
        for alpha in alphas
        if not region.is_pole(1 - alpha)
    ]
    for weight, number in (*blocks, (_inverse_factorial, "stirling2(n, k)")):
        line = quotient(rest, weight(n - left), region)
        if line is None or _LEFT in line.denominator.names or line.degree(_LEFT) > 1:
            continue
        gain = line.substitute({_LEFT: n}) * k - line.coefficient(_LEFT, 1) * n
        one_block = head.substitute({"k": field.one}).times(weight(n))
        if gain and "n" not in gain.names:
            start = simplified(head.times(alone).times(one_block.power(-1)), region)
            gains = _gains(gain, index)
            number = _LAH if number == "stirling(n, k, -1)" else number
            yield f"{term_text(start, region)}*{gains}*{number}/factorial(n)"


def _seems_one(total: Node, claim: Claim) -> bool:
    """Whether the sum over the compositions of 3 is 1, at some values of the other symbols."""
    values = {x: mpq(1, i + 3) for i, x in enumerate(claim.context.values)}
    scope = Point(values | dict.fromkeys(claim.region.integers, mpq(3))).scope()
    with suppress(NoValue, LimitError), precise():
        return bool(ball(compiled(total)(scope)).contains(1))
    return True


def _steps_for(node: Node, claim: Claim, each: Claim, *, outer: bool) -> Iterator[Proof]:
    field = claim.region.field
    whole = split_outer(node.args[0])[1] if outer else node.args[0]
    weight, body = split_weight(whole, N)
    weighted = len(weight.args) > 1
    body = body if weighted else whole
    longer, ratio = in_general(
        each.within(each.region.assume(field.variables["k"] - 5)),
        lambda c: _first_part_ratio(body, c),
    )
    if not ratio.names <= {*claim.free, "k", _LEFT}:
        raise Obstacle("the term of the sum over compositions depends on more than its first part")
    if any(isinstance(f.kind, Sequence) for f, _ in ratio.factors):
        raise Obstacle("a function of yours depends on the parts of the compositions in a total")
    step: Proof = {"rule": "total", "ratio": term_text(ratio, longer.region, {_LEFT: "tail(2)"})}
    step |= {name: True for name, used in (("weighted", weighted), ("outer", outer)) if used}
    if outer:
        alone = in_general(each.substitute({"k": field.one}), lambda c: one_term(body, c))[1]
        for text in _stirling_values(ratio, alone, each.region, field.names[0]):
            yield step | {"value": text, "by_length": True}
    elif "k" not in ratio.names and not weighted:
        general, value = in_general(claim, lambda c: _claimed_value(node, c))
        yield step | {"value": terms_text(value, general.region), "by_length": False}
    elif "k" not in ratio.names | weight.names() and _seems_one(TOTAL(body), claim):
        yield step | {"value": "1", "by_length": False}  # A law sums to 1.


def total_steps(claim: Claim) -> Iterator[Proof]:
    """Recursions on the first part: of the whole term, and else for each number of parts."""
    if (node := first_total(claim.tree)) is None:
        return
    k: Ratio = claim.region.field.variables["k"]
    facts = (fact for fact in claim.region.facts if fact.form.names.isdisjoint("nk"))
    context = Context({**claim.context.values, "k": k}, claim.region.with_facts(facts))
    each = on_compositions(replace(claim, context=context, free=claim.free | {"k"}, defined=True))
    with suppress(Obstacle):
        yield from _steps_for(node, claim, each, outer=False)
    yield from _steps_for(node, claim, each, outer=True)
