"""Guessing the first-part recursion of a sum over compositions, and its solution."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise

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
from gemexact.checker.rules.compositions import each_term, first_total, outermost, split_weight
from gemexact.checker.rules.steps import Proof
from gemexact.checker.terms import Factor, Term, Terms
from gemexact.checker.unfold import Unfolder
from gemexact.formula.functions import STEP, TAIL, call
from gemexact.formula.nodes import ONE, TWO, ZERO, N, Node, Sum
from gemexact.proof.search.cases import in_general
from gemexact.proof.search.shapes import quotient, simplified
from gemexact.proof.search.steps import Plan
from gemexact.proof.search.sums.stirling import block_weight
from gemexact.proof.wording.writing import ratio_text, term_text, terms_text

_LEFT = parts.TAILS[0]


def _term(tree: Node, claim: Claim) -> Term:
    term = single(Unfolder().terms(tree, claim.context), claim.region, "the term of a total")
    if term is None:
        raise Obstacle("the term of a total is zero")
    return term


def _first_part_ratio(body: Node, claim: Claim) -> Term:
    """f(c)/f(c without its first part), in n, k and the total of the other parts."""
    Unfolder().terms(TAIL(TWO), claim.context)  # The first mark is for this.
    terms = [_term(tree, claim) for tree in (body, call("rest", body))]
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
            factor = ratio_text(gain.substitute({"k": field.variables[index]}))
            yield (
                f"{term_text(start, region)}*Product({factor}, ({index}, 2, k))"
                f"*{number}/factorial(n)"
            )


def total_steps(claim: Claim) -> Iterator[Proof]:
    if (node := first_total(claim.tree)) is None:
        return
    field = claim.region.field
    k: Ratio = field.variables["k"]
    facts = (fact for fact in claim.region.facts if fact.form.names.isdisjoint("nk"))
    context = Context({**claim.context.values, "k": k}, claim.region.with_facts(facts))
    each = on_compositions(replace(claim, context=context, free=claim.free | {"k"}, defined=True))
    weight, body = split_weight(node.args[0], N)
    weighted = len(weight.args) > 1
    body = body if weighted else node.args[0]
    longer, ratio = in_general(
        each.within(each.region.assume(k - 5)), lambda c: _first_part_ratio(body, c)
    )
    if not ratio.names <= {*claim.free, "k", _LEFT}:
        raise Obstacle("the term of a total depends on more than its first part")
    step: Proof = {"rule": "total", "ratio": term_text(ratio, longer.region, {_LEFT: "tail(2)"})}
    step |= {"weighted": True} if weighted else {}
    if weighted and "k" not in ratio.names | weight.names():
        yield step | {"value": "1", "by_length": False}  # A law sums to 1.
    elif "k" not in ratio.names:
        with suppress(Obstacle):
            general, value = in_general(claim, lambda c: _claimed_value(node, c))
            yield step | {"value": terms_text(value, general.region), "by_length": False}
    alone = in_general(each.substitute({"k": field.one}), lambda c: _term(body, c))[1]
    for text in _stirling_values(ratio, alone, each.region, field.names[0]):
        yield step | {"value": text, "by_length": True}


def _common_product(each: Claim) -> tuple[Term, Term]:
    """The factor of a product over all parts, and the term of a sum over that product."""
    term, marks, region = _term(each.tree, each), each.context.marks, each.region
    bodies = [f.body[0].power(e) for f, e in term.factors if f.kind.of_parts]
    if not bodies:
        raise Obstacle("the term of a sum has no product over the parts")
    whole = Term(region.field.one)
    for start, end in pairwise(marks):
        if (end.position - start.position).whole is None:
            whole = whole.times(
                Term(
                    whole.scale,
                    ((Factor(parts.PARTS, (start.position, end.position), (bodies[-1],)), 1),),
                )
            )
        else:
            at = {parts.PLACE: start.position, parts.HERE: start.tail, parts.NEXT: end.tail}
            whole = whole.times(bodies[-1].substitute(at))
    groups = parts.separate([term, whole], marks, region)
    if [len(group) for group in groups] != [2]:
        raise Obstacle("the terms of a sum share no product over the parts")
    return bodies[-1], simplified(groups[0][0].times(groups[0][1].power(-1)), region)


def _summand(claim: Claim, node: Sum) -> Proof:
    each = each_term(claim, node.index.label)[0]
    j = each.context.indices[node.index]
    inner = each.within(each.region.assume(j - 3).assume(each.context.values["k"] - j - 3))
    case, found = in_general(inner, _common_product)
    body, term = found
    index = next(x for x in ("i", "l", "m") if x not in (*claim.free, node.index.text))
    own = node.index.text
    names = {claim.context.variable: own}
    for position, tail in case.context.marks[1:-1]:
        names[str(tail)] = f"tail({ratio_text(position, names)})"
    places = {parts.PLACE: index, parts.HERE: f"tail({index})", parts.NEXT: f"tail({index} + 1)"}
    return {
        "rule": "summand",
        "index": node.index.label,
        "factor": f"Product({term_text(body, case.region, places)}, ({index}, 1, k))",
        "term": term_text(term, case.region, names),
    }


def summand_steps(claim: Claim) -> Iterator[Plan]:
    """For a sum over the moves of a composition: take the product over the parts out of it."""
    for node in outermost(claim.tree):
        if isinstance(node, Sum) and any(x.function is STEP for x in node.walk()):
            yield partial(_summand, claim, node)
