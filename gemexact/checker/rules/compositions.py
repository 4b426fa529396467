"""The rules for sums over all compositions, and over the parts of one."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from gemexact.checker.context import Context
from gemexact.checker.goals import Claim, Goal, on_compositions
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.region import Region
from gemexact.checker.rules.steps import read_formula, typed
from gemexact.checker.unfold import Unfolder
from gemexact.errors import InputError
from gemexact.formula.functions import CASES, STAND_IN, TAIL, TOTAL, Member, call
from gemexact.formula.lowering import Lowering, bounded, linear_parts
from gemexact.formula.nodes import (
    INFINITY,
    ONE,
    TWO,
    ZERO,
    Add,
    Binder,
    Index,
    Inverse,
    K,
    Mul,
    N,
    Name,
    Neg,
    Node,
    Product,
    Sum,
    less,
)
from gemexact.formula.parser import parse

_OVER_PARTS = (ONE, K), (ONE, Add(K, ONE))


def outermost(x: Node) -> list[Node]:
    """The sums over compositions, and the binders, that stand in no other."""
    if isinstance(x, Binder) or x.function is TOTAL:
        return [x]
    return [node for argument in x.args for node in outermost(argument)]


def first_total(x: Node) -> Node | None:
    """The first sum over compositions that stands in no other range."""
    return next((node for node in outermost(x) if node.function is TOTAL), None)


def _standing_in(x: Node, old: Node, new: Node) -> Node:
    if x == old or isinstance(x, Binder) or x.function is TOTAL:
        return STAND_IN(new) if x == old else x
    return x.over([_standing_in(argument, old, new) for argument in x.args])


def _factors(x: Node) -> list[Node]:
    return [y for argument in x.args for y in _factors(argument)] if isinstance(x, Mul) else [x]


def _has_tail(x: Node) -> bool:
    return any(node.function in (TAIL, TOTAL) for node in x.walk())


def _of_size(x: Node, size: Node) -> Node | None:
    """For a binder over all parts whose term sees only their sizes: that term at this size."""
    if not isinstance(x, Sum | Product) or x.args[2:] != (ONE, K):
        return None
    term = x.term.replace({call("size", x.index): size})
    return None if _has_tail(term) or x.index in term.walk() else term


def _is_symmetric(x: Node) -> bool:
    if x.function in (TAIL, TOTAL):
        return False
    return _of_size(x, ONE) is not None or all(map(_is_symmetric, x.args))


def split_weight(body: Node, size: Node) -> tuple[Node, Node]:
    """A weight in the `size` of the first part, and a formula, whose product has the same total.

    Beside factors that do not depend on the order of the parts, a sum over the parts counts as k
    times its first term.
    """
    factors = _factors(body)
    for place, x in enumerate(factors):
        others = Mul(ONE, *factors[:place], *factors[place + 1 :])
        if isinstance(x, Sum) and (term := _of_size(x, size)) and _is_symmetric(others):
            return Mul(K, term), others
    weights = [x.replace({call("size", ONE): size}) for x in factors]
    cases = [x.function in CASES or x.label == "KroneckerDelta" for x in factors]
    chosen = [(x != y or case) and not _has_tail(y) for x, y, case in zip(factors, weights, cases)]
    return (
        Mul(ONE, *(y for y, taken in zip(weights, chosen) if taken)),
        Mul(ONE, *(x for x, taken in zip(factors, chosen) if not taken)),
    )


def split_outer(body: Node) -> tuple[Node, Node]:
    """The factors that see no part, and so only n and k; and the others."""
    factors = _factors(body)
    inner = list(filter(_has_tail, factors))
    return Mul(ONE, *(x for x in factors if x not in inner)), Mul(ONE, *inner)


def total(
    claim: Claim, ratio: Any, value: Any, by_length: Any, weighted: Any = False, outer: Any = False
) -> list[Goal]:
    """Induction on the first part, for the sum of f(c) over the compositions c of n.

    `ratio` is f(c)/f(c without its first part), in n, k and tail(2). `value` is the sum: over
    those with k parts if `by_length`, else over all, and then neither formula may hold k.
    If `weighted`, the claim's sum is that of f(c) times a weight of its first part. If `outer`,
    its factors in n and k alone are no part of f either.
    """
    field, node = claim.region.field, first_total(claim.tree)
    step, closed = read_formula(ratio, "r"), read_formula(value, "v")
    left, length = Index("left", ""), Index("length", "")
    summand = step.replace({TAIL(TWO): left})
    variables = {x: field.variables[x] for x in claim.context.values}
    if node is None or claim.context.values != variables or claim.context.indices:
        raise Obstacle("there is no sum over compositions to begin with")
    common, whole = split_outer(node.args[0]) if typed(outer, bool) else (ONE, node.args[0])
    weight, body = split_weight(whole, less(N, left)) if typed(weighted, bool) else (ONE, whole)
    for x in Mul(summand, closed, weight, common).walk():
        if x.function in (TAIL, TOTAL) or (x == K and not typed(by_length, bool)):
            raise Obstacle("the recursion depends on more than it may")

    facts = (fact for fact in claim.region.facts if fact.form.names.isdisjoint("nk"))
    region = Region(field, claim.region.integers | {"k"}, facts)
    context = Context(variables | {"k": field.variables["k"]}, region)
    each = on_compositions(Claim(node, context, claim.free | {"k"}, defined=True))
    longer = each.within(each.region.assume(field.variables["k"] - 2))
    single = each.substitute({"k": field.one})
    shorter = less(K, ONE)
    term = Mul(summand, closed.replace({N: left, K: shorter}))
    ends = left, shorter if by_length else ONE, less(N, ONE)
    recursion = less(closed, Sum(term, *ends))
    goals: list[Goal] = [replace(longer, tree=less(body, Mul(step, call("rest", body))))]
    if by_length:
        goals += [replace(single, tree=less(closed, body)), replace(longer, tree=recursion)]
    else:
        goals.append(replace(single, tree=less(recursion, body)))
    if weighted:
        weight = Mul(common, weight)
        alone: Node = Mul(weight.replace({left: ZERO}), closed if by_length else recursion)
        several = Sum(Mul(weight, term), *ends)
        if by_length:
            alone, several = (
                alone.replace({K: ONE}),
                Sum(several.replace({K: length}), length, TWO, N),
            )
        closed = Add(alone, several)
    else:
        closed = Mul(common, closed)
        closed = Sum(closed.replace({K: length}), length, ONE, N) if by_length else closed
    return [*goals, replace(claim, tree=_standing_in(claim.tree, node, closed))]


def each_term(claim: Claim, label: Any) -> tuple[Claim, Binder]:
    """The claim that the term of an outermost finite sum is defined and 0, and that sum."""
    sums = (x for x in outermost(claim.tree) if isinstance(x, Sum) and x.index.label == label)
    if (node := next(sums, None)) is None or node.args[3] is INFINITY or claim.context.indices:
        raise Obstacle("there is no such finite sum")
    low, high = (Unfolder().rational(end, claim.context) for end in node.args[2:])
    if not (claim.region.is_integer(low) and claim.region.is_integer(high)):
        raise Obstacle("a limit is not an integer")
    claim.region.require(high - low + 1)
    context = claim.context.inside(node.index, low, high)
    return Claim(node.term, context, claim.free | {claim.context.variable}, defined=True), node


def _read_beside(text: Any, tag: str, claim: Claim) -> Node:
    """A formula that may hold the author's own functions in the claim."""
    own = {x.sequence.text: x.sequence for x in claim.tree.walk() if isinstance(x, Member)}
    try:
        return Lowering(tag, sequences=own).lower(parse(typed(text, str)))
    except InputError:
        raise Obstacle("a step has a formula that cannot be read") from None


def summand(claim: Claim, index: Any, factor: Any, term: Any) -> list[Goal]:
    """Each term of a sum is a `factor` that is free of its index, times another `term`."""
    each, node = each_term(claim, typed(index, str))
    common = read_formula(factor, "f")
    own = _read_beside(term, "t", claim).replace({Name(node.index.text): node.index})
    new = Mul(common, node.over([own, *node.args[1:]]))
    return [
        replace(each, tree=less(node.term, Mul(common, own))),
        replace(claim, tree=_standing_in(claim.tree, node, new)),
    ]


def differences(claim: Claim, index: Any, primitive: Any) -> list[Goal]:
    """Each term of a sum is G(j + 1) - G(j), for a formula G that may look at the parts."""
    each, node = each_term(claim, typed(index, str))
    formula, name = _read_beside(primitive, "g", claim), Name(node.index.text)

    def change(low: Node, high: Node) -> Node:
        return less(formula.replace({name: Add(high, ONE)}), formula.replace({name: low}))

    return [
        replace(each, tree=less(node.term, change(node.index, node.index))),
        replace(claim, tree=_standing_in(claim.tree, node, change(*node.args[2:]))),
    ]


def _logarithm(x: Node) -> Node:
    """That of a product as a sum. Where the sum is defined, each factor is positive."""
    if isinstance(x, Product):
        return Sum(_logarithm(x.term), *x.args[1:])
    if isinstance(x, Mul | Inverse) and any(isinstance(y, Product) for y in x.walk()):
        return (Add if isinstance(x, Mul) else Neg)(*map(_logarithm, x.args))
    return STAND_IN(call("log", x))


def _with_sums_of_logarithms(x: Node) -> Node:
    if x.label == "log" and x.function and _has_tail(x):
        return _logarithm(x.args[0])
    plain = isinstance(x, Add | Mul | Neg)
    return x.over(list(map(_with_sums_of_logarithms, x.args))) if plain else x


def gather(claim: Claim) -> list[Goal]:
    """Write the multiples of sums over all parts as one sum, and so the logarithms of products.

    A sum that runs on to k + 1 leaves its last term behind.
    """
    tree, index, terms = _with_sums_of_logarithms(claim.tree), Index("i", "gathered"), []
    for node in outermost(tree):
        if isinstance(node, Sum) and node.args[2:] in _OVER_PARTS and _has_tail(node):
            if (parts := linear_parts(tree, node)) and not _has_tail(parts[0]):
                terms.append(Mul(parts[0], node.term.replace({node.index: index})))
                last = Mul(parts[0], node.term.replace({node.index: node.args[3]}))
                tree = bounded(parts[1] if node.args[3] == K else Add(parts[1], last))
    if not terms:
        raise Obstacle("there is no sum over the parts")
    return [replace(claim, tree=Add(tree, Sum(Add(*terms), index, ONE, K)))]
