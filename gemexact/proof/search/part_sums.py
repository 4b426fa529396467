"""Steps for a sum over the parts of one composition, or over its moves."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise

from gemexact.algebra.ratio import Ratio
from gemexact.checker import parts
from gemexact.checker.collect import collect
from gemexact.checker.goals import Claim
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.rules.compositions import (
    each_term,
    outermost,
)
from gemexact.checker.rules.steps import Proof, read_formula
from gemexact.checker.terms import Factor, Term
from gemexact.checker.unfold import Unfolder
from gemexact.formula.functions import STEP, TAIL
from gemexact.formula.nodes import ONE, Add, K, Name, Sum
from gemexact.hypergeometric.linear import dependency
from gemexact.proof.search.cases import in_general
from gemexact.proof.search.shapes import pure, simplified
from gemexact.proof.search.steps import Plan
from gemexact.proof.search.totals import one_term
from gemexact.proof.wording.writing import ratio_text, term_text

_GENERIC = 101


def _common_product(each: Claim) -> tuple[Term, Term]:
    """The factor of a product over all parts, and the term of a sum over that product."""
    term, marks, region = one_term(each.tree, each), each.context.marks, each.region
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


def _inside_a_run(claim: Claim, node: Sum) -> Claim:
    """The term of a sum over the parts, at a place that is far from both ends."""
    each = each_term(claim, node.index.label)[0]
    j = each.context.indices[node.index]
    return each.within(each.region.assume(j - 3).assume(each.context.values["k"] - j - 3))


def _names(claim: Claim, node: Sum, case: Claim) -> dict[str, str]:
    """How the index of the sum and the marked tails are written."""
    names = {claim.context.variable: node.index.text}
    for position, tail in case.context.marks[1:-1]:
        names[str(tail)] = f"tail({ratio_text(position, names)})"
    return names


def _product_text(body: Term, low: str, high: str, node: Sum, case: Claim) -> str:
    if not body.factors and body.scale == 1:
        return "1"
    index = next(x for x in ("i", "l", "m", "i_1") if x not in (*case.free, node.index.text))
    places = {parts.PLACE: index, parts.HERE: f"tail({index})", parts.NEXT: f"tail({index} + 1)"}
    return f"Product({term_text(body, case.region, places)}, ({index}, {low}, {high}))"


def _summand(claim: Claim, node: Sum) -> Proof:
    case, found = in_general(_inside_a_run(claim, node), _common_product)
    body, term = found
    return {
        "rule": "summand",
        "index": node.index.label,
        "factor": _product_text(body, "1", "k", node, case),
        "term": term_text(term, case.region, _names(claim, node, case)),
    }


def _rational_solution(step: Ratio, right: Ratio, j: str, u: str, v: str) -> Ratio:
    """R(j, u) such that step * R(j + 1, v) - R(j, u) is `right`, for all tails u and v.

    At one fixed v, the equation gives R from one unknown function of j. It is then linear in that.
    """
    field = step.field
    moved = {j: field.variables[j] + 1, u: field.variables[v]}
    curve = {v: field.variables[u] ** 2 + _GENERIC}  # One variable will do to find the weights.
    for fixed in (0, _GENERIC):
        with suppress(ZeroDivisionError):
            slope, rest = (x.substitute({v: field.number(fixed)}) for x in (step, -right))
            columns = (
                step * slope.substitute(moved),
                -slope,
                step * rest.substitute(moved) - rest - right,
            )
            weights = dependency([x.substitute(curve) for x in columns], u)
            found = rest + slope * (
                weights[1] / weights[2] if weights and weights[2:] and weights[2] else 0
            )
            left = right - step * found.substitute(moved) + found
            if not left or (step == 1 and left.names.isdisjoint((j, u, v))):
                return found + left * field.variables[j]
    raise Obstacle("a sum over the parts does not telescope")


def _by_own_tail(body: Term) -> Term:
    """A factor that sees only the next tail, one place later. The last such tail would be 0."""
    variables = body.scale.field.variables
    earlier = {parts.NEXT: variables[parts.HERE], parts.PLACE: variables[parts.PLACE] - 1}
    return (
        body.substitute(earlier) if body.names & {parts.HERE, parts.NEXT} == {parts.NEXT} else body
    )


def _antidifference(claim: Claim, node: Sum, each: Claim) -> str:
    """For each kind of term: its products before and from the index, times a rational function."""
    context, region, own = each.context, each.region, node.index.text
    j, one = context.indices[node.index], Term(region.field.one)
    u, v = (str(parts.find(x, context.marks, region).tail) for x in (j, j + 1))
    terms, texts = Unfolder().terms(each.tree, context), []
    while terms:
        before = after = one
        for (kind, args, body), e in terms[0].factors:
            if kind.of_parts and str(j) in args[1].names:
                before = before.times(_by_own_tail(body[0]).power(e))
            elif kind.of_parts:
                after = after.times(_by_own_tail(body[0]).power(e))
        product = "*".join(
            _product_text(simplified(body, region), low, high, node, each)
            for body, low, high in ((before, "1", f"{own} - 1"), (after, own, "k"))
        )
        tree = read_formula(product, "g")
        here, later = (
            one_term(tree.replace({Name(own): x}), each) for x in (node.index, Add(node.index, ONE))
        )
        step = _over(later, here, each)
        quotients = [_over(term, here, each) for term in terms]
        if step is None or step.factors or quotients[0] is None:
            raise Obstacle("a sum over the parts does not telescope")
        terms = [term for term, found in zip(terms, quotients) if found is None]
        for _, right in collect(filter(None, quotients), region):
            if not pure(right).names.isdisjoint((str(j), u, v)):
                raise Obstacle("a sum over the parts does not telescope")
            found = _rational_solution(step.scale, right.scale, str(j), u, v)
            scale = term_text(pure(right).scaled(found), region, _names(claim, node, each))
            texts.append(f"{product}*({scale})")
    return " + ".join(texts)


def _over(above: Term, below: Term, each: Claim) -> Term | None:
    """The quotient of two terms, if their products over the parts cancel."""
    groups = parts.separate([below, above], each.context.marks, each.region)
    if [len(group) for group in groups] != [2]:
        return None
    return simplified(groups[0][1].times(groups[0][0].power(-1)), each.region)


def _telescoping(claim: Claim, node: Sum) -> Proof:
    text = in_general(_inside_a_run(claim, node), partial(_antidifference, claim, node))[1]
    return {"rule": "differences", "index": node.index.label, "primitive": text or "0"}


def summand_steps(claim: Claim) -> Iterator[Plan]:
    """For a sum over the parts or the moves of a composition: take the product over the parts out
    of it, or telescope it."""
    for node in (x for x in outermost(claim.tree) if isinstance(x, Sum)):
        if any(x.function is STEP for x in node.walk()):
            yield partial(_summand, claim, node)
        if node.args[3] == K and any(x.function is TAIL for x in node.walk()):
            yield partial(_telescoping, claim, node)
