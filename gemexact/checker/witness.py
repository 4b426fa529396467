"""Single points of a statement. No proof counts until one is admitted and defined."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import accumulate
from typing import Any, NamedTuple

from gmpy2 import mpq

from gemexact.algebra.balls import precise
from gemexact.algebra.ratio import Field, Ratio
from gemexact.checker.context import Context
from gemexact.checker.goals import Claim
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.parts import Mark
from gemexact.checker.region import Region
from gemexact.checker.replay import steps_of
from gemexact.checker.rules.chain import taken_apart
from gemexact.checker.rules.steps import Proof, read_formulas
from gemexact.checker.statement import Statement
from gemexact.checker.terms import is_real
from gemexact.checker.unfold import Unfolder
from gemexact.errors import LimitError
from gemexact.formula.nodes import (
    ONE,
    RELATIONS,
    ZERO,
    Add,
    Binder,
    Derivative,
    Index,
    Inverse,
    Mul,
    Name,
    Node,
)
from gemexact.formula.numbers import NoValue, Pole, Value, ball, combine, sign
from gemexact.formula.values import Scope, compiled


class Point(NamedTuple):
    """A value for each symbol, and the parts of the composition if there is one."""

    values: Mapping[str, Any]  # Integers and fractions, usually FLINT's.
    parts: tuple[int, ...] = ()

    def scope(self) -> Scope:
        """The point as exact evaluation takes it."""
        scope = Scope(
            (x, mpq(int(v.numerator), int(v.denominator))) for x, v in self.values.items()
        )
        scope.parts, scope.chosen, scope.members = self.parts, {}, {}
        return scope

    def context(self, field: Field, reals: Mapping[str, Ratio] = {}) -> Context:
        """The point as the checker takes it. The `reals` stay symbols."""
        tails = [*accumulate(reversed(self.parts), initial=0)][::-1] if self.parts else []
        marks = tuple(Mark(field.number(i), field.number(x)) for i, x in enumerate(tails, 1))
        values = {x: field.number(value) for x, value in self.values.items()}
        region = Region(
            field, frozenset(x for x in field.names if x not in reals and not is_real(x))
        )
        return Context(values | dict(reals), region, marks)


def admission(statement: Statement) -> Callable[[Point], bool]:
    """A test of whether the statement is about a point, which evaluates its conditions as typed."""
    typed = statement.relations + statement.further
    relations = [(x.text, compiled(x.args[0]), compiled(x.args[1])) for x in typed]

    def admits(point: Point) -> bool:
        values, scope = point.values, point.scope()
        if any(values[x].denominator != 1 for x in statement.integers):
            return False
        if any(values[x] < 0 for x in statement.natural) or (
            statement.has_total and values["n"] < 1
        ):
            return False
        sizes = sum(point.parts), len(point.parts)
        if statement.has_parts and (min(point.parts) < 1 or sizes != (values["n"], values["k"])):
            return False
        with suppress(NoValue, LimitError):
            gaps = ((x, combine(operator.sub, a(scope), b(scope))) for x, a, b in relations)
            return all(RELATIONS[text](sign(gap), 0) for text, gap in gaps)
        return False

    return admits


def _require_agreement(gap: Value) -> None:
    """A last guard. It cannot fail while the rules are sound."""
    if not ball(gap).contains(0):
        raise Obstacle("the sides differ at an admitted point")


def _without_derivatives(x: Node) -> Node:
    """It is defined where the term of each derivative is."""
    x = x.over(list(map(_without_derivatives, x.args)))
    if isinstance(x, Derivative):
        return Add(ONE, Mul(ZERO, x.term.replace({x.index: x.args[2]})))
    return x


def _is_differentiable(tree: Node, point: Point, field: Field) -> bool:
    """The terms of the derivatives are defined. Each derivative that the chain rule leaves exists,
    and only multiplies what is defined."""
    terms, tree = _without_derivatives(tree), taken_apart(tree)
    if any(
        isinstance(x, Derivative) and isinstance(y, Inverse) for y in tree.walk() for x in y.walk()
    ):
        return False

    def exists(node: Binder, scope: Scope) -> Value:
        indices: dict[Name | Index, Ratio] = {
            x: field.number(v) for x, v in scope.items() if isinstance(x, Index)
        }
        Unfolder().terms(node, point.context(field)._replace(indices=indices))
        return mpq(1)

    (scope := point.scope()).infinite = exists
    with precise():
        compiled(Add(terms, tree))(scope)
    return True


def is_defined(claim: Claim, proof: Proof, point: Point) -> bool:
    """Whether the sides of a claim that has this proof are known to be defined at the point."""
    try:
        with precise():
            gap = compiled(claim.tree)(point.scope())
        _require_agreement(gap)
        return True
    except Pole:
        return False
    except (NoValue, LimitError):
        pass  # The value is out of reach, as that of a series is. Its terms will do.
    lemmas, changes = (
        {x: text for step in steps_of(proof) for x, text in (step.get(key) or {}).items()}
        for key in ("lemmas", "changes")
    )
    with suppress(Obstacle, NoValue, LimitError):
        unfolder = Unfolder(read_formulas(lemmas), read_formulas(changes))
        if any(step["rule"] == "differentiate" for step in steps_of(proof)):
            return _is_differentiable(claim.tree, point, claim.region.field)
        inequality = str(claim.tree.label).startswith("unless")
        unfolder.terms(
            claim.tree.args[0] if inequality else claim.tree, point.context(claim.region.field)
        )
        return True
    return False
