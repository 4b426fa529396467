"""The value of a lowered formula at a rational point: an exact number, or a ball that holds it."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import cache, partial, reduce
from itertools import combinations, pairwise
from typing import Any, TypeAlias

from flint import arb
from gmpy2 import mpq

from gemexact.algebra.clock import tick
from gemexact.algebra.decimals import from_decimal
from gemexact.formula import numbers
from gemexact.formula.functions import CASES, TAIL, TOTAL, Member, call
from gemexact.formula.nodes import (
    INFINITY,
    RELATIONS,
    Add,
    Binder,
    Calculus,
    Call,
    Function,
    Index,
    Inverse,
    Mul,
    Name,
    Neg,
    Node,
    Number,
    Power,
    Sum,
)
from gemexact.formula.numbers import Pole, Unknown, Value, ball, integer


class Scope(dict[Any, Value]):
    """The values of symbols and indices, a composition, a budget of terms, and a way to take the
    value of an infinite sum or product, an integral, a limit or a derivative."""

    parts: tuple[int, ...] = ()
    budget = 100_000
    infinite: Callable[[Binder, Scope], Value] | None = None

    # Where an author's own functions may take any values that their equations leave: those
    # that were chosen, by their calls as text, and all their values so far.
    chosen: dict[str, Value] | None = None
    members: dict[Any, Value]

    def spend(self, work: int) -> None:
        """Count so many terms against the budget."""
        tick()
        self.budget -= work
        if self.budget < 0:
            raise Unknown


Compiled: TypeAlias = Callable[[Scope], Value]


def _fold(operation: Callable[[Value, Value], Value], result: Value, *values: Value) -> Value:
    if any(isinstance(value, arb) for value in values):
        return reduce(operation, map(ball, values))
    for value in values:
        result = operation(result, value)
        if len(values) > 50:
            numbers.require_room(result, 1)
    return result


def added(*values: Value) -> Value:
    """Their sum."""
    return _fold(operator.add, numbers.ZERO, *values)


def multiplied(*values: Value) -> Value:
    """Their product, which is exact if one of them is exactly 0."""
    zero = any(isinstance(value, mpq) and not value for value in values)
    return numbers.ZERO if zero else _fold(operator.mul, numbers.ONE, *values)


_ARITHMETIC: dict[type[Node], Callable[..., Value]] = {
    Add: added,
    Mul: multiplied,
    Neg: operator.neg,
    Inverse: numbers.inverse,
    Power: numbers.power,
}


def compiled(node: Node) -> Compiled:
    """A function from a point to the value there. It raises `NoValue` where there is none."""
    if isinstance(node, Number):
        number = from_decimal(node.text)
        return lambda scope: number
    if isinstance(node, Name | Index):
        return operator.itemgetter(node.text if isinstance(node, Name) else node)
    if isinstance(node, Calculus) or (isinstance(node, Binder) and node.args[-1] is INFINITY):
        return partial(_in_the_limit, node)
    if isinstance(node, Binder):
        return _ranged(node)
    args = list(map(compiled, node.args))
    if node.function is TAIL:
        return lambda scope: _tail(scope.parts, integer(args[0](scope)))
    if node.function is TOTAL:
        return lambda scope: _total(args[0], scope)
    if node.function in CASES:
        holds = RELATIONS[CASES[node.function]]
        return lambda scope: args[1 if holds(numbers.sign(args[0](scope)), 0) else 2](scope)
    if isinstance(node, Member):
        return lambda scope: node.sequence.value(tuple(x(scope) for x in args), scope)
    if isinstance(node, Call):
        operation = numbers.named(node.function.value)
    else:
        operation = next(x for kind, x in _ARITHMETIC.items() if isinstance(node, kind))
    return lambda scope: operation(*[argument(scope) for argument in args])


@cache
def _at_arguments(name: str, arity: int) -> Compiled:
    return compiled(call(name, *(Name(str(place)) for place in range(arity))))


def function_value(function: Function, *values: Value) -> Value:
    """A function of the table at numbers, or at tuples of them where it takes lists."""
    if function.value:
        return numbers.named(function.value)(*values)
    scope = Scope((str(place), value) for place, value in enumerate(values))
    return _at_arguments(function.name, function.arity)(scope)


def _tail(parts: tuple[int, ...], position: int | None) -> Value:
    if position is None or not 1 <= position <= len(parts) + 1:
        raise Pole
    return mpq(sum(parts[position - 1 :]))


def _total(term: Compiled, scope: Scope) -> Value:
    n, saved = int(scope["n"]), (scope.parts, scope.get("k"))
    scope.spend(2 ** min(n, 64))
    values = []
    try:
        for cuts in (cuts for k in range(n) for cuts in combinations(range(1, n), k)):
            scope.parts = tuple(b - a for a, b in pairwise((0, *cuts, n)))
            scope["k"] = mpq(len(scope.parts))
            values.append(term(scope))
    finally:
        scope.parts, scope["k"] = saved
    return added(*values)


def _in_the_limit(node: Binder, scope: Scope) -> Value:
    if scope.infinite is None:
        raise Unknown
    return scope.infinite(node, scope)


def _ranged(node: Binder) -> Compiled:
    term, variable = compiled(node.term), node.index
    ends = [compiled(end) for end in node.args[2:]]
    fold, undo = (added, operator.neg) if isinstance(node, Sum) else (multiplied, numbers.inverse)

    def value(scope: Scope) -> Value:
        low, high = (integer(end(scope)) for end in ends)
        if low is None or high is None:
            raise Pole
        indices = range(low, high + 1) if high >= low else range(high + 1, low)
        scope.spend(indices.stop - indices.start)
        values = []
        for index in indices:
            scope[variable] = mpq(index)
            values.append(term(scope))
            if index % 64 == 63:
                tick()
        return fold(*values) if high >= low else undo(fold(*values))

    return value
