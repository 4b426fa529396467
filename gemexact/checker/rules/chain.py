"""The chain rule on a formula as typed, for a derivative whose term is no sum of products."""

from __future__ import annotations

from dataclasses import replace

from gemexact.checker.goals import Claim, Goal
from gemexact.checker.obstacles import Obstacle
from gemexact.formula.lowering import bounded
from gemexact.formula.nodes import (
    INFINITY,
    ZERO,
    Add,
    Call,
    Derivative,
    Integral,
    Inverse,
    Limit,
    Mul,
    Neg,
    Node,
    Number,
    Power,
    Product,
    Sum,
    natural,
)


def _has_fixed_range(x: Node, outer: Derivative) -> bool:
    return not any(y in (outer.index, INFINITY) for end in x.args[2:] for y in end.walk())


def _chain_rule(x: Node, outer: Derivative) -> Node:
    """The derivative of a part of its term. Where the part is defined, so is this formula."""
    if outer.index not in x.walk():
        return Mul(ZERO, x)
    there = [y.replace({outer.index: outer.args[2]}) for y in x.args]
    if isinstance(x, Add | Neg):
        return (Add if isinstance(x, Add) else Neg)(*(_chain_rule(y, outer) for y in x.args))
    if type(x) is Sum and _has_fixed_range(x, outer):
        return x.over([_chain_rule(x.term, outer), *x.args[1:]])
    if isinstance(x, Mul):
        parts = enumerate(x.args)
        return Add(*(Mul(*there[:i], _chain_rule(y, outer), *there[i + 1 :]) for i, y in parts))
    if isinstance(x, Inverse):
        return Neg(Mul(_chain_rule(x.args[0], outer), *[Inverse(there[0])] * 2))
    if isinstance(x, Power) and (count := natural(x.args[1])):
        return Mul(
            x.args[1], Power(there[0], Number(str(count - 1))), _chain_rule(x.args[0], outer)
        )
    if x.function and x.label == "log" and type(x) is Call:
        return _of_logarithm(x.args[0], outer)
    return outer.over([x, *outer.args[1:]])


def _of_logarithm(x: Node, outer: Derivative) -> Node:
    """Its derivative over the formula itself, which is not zero."""
    if isinstance(x, Mul | Inverse):
        return (Add if isinstance(x, Mul) else Neg)(*(_of_logarithm(y, outer) for y in x.args))
    if isinstance(x, Product) and _has_fixed_range(x, outer):
        return Sum(_of_logarithm(x.term, outer), *x.args[1:])
    if outer.index not in x.walk():
        return ZERO
    return Mul(_chain_rule(x, outer), Inverse(x.replace({outer.index: outer.args[2]})))


def taken_apart(x: Node) -> Node:
    """The formula with the chain rule applied to each derivative in it."""
    x = x.over(list(map(taken_apart, x.args)))
    return bounded(_chain_rule(x.term, x)) if isinstance(x, Derivative) else x


def differentiate(claim: Claim) -> list[Goal]:
    """Take each derivative through sums, products, quotients and logarithms of any terms."""
    if claim.defined or any(isinstance(x, Integral | Limit) for x in claim.tree.walk()):
        raise Obstacle("the derivatives are not taken apart here")
    return [replace(claim, tree=taken_apart(claim.tree))]
