"""Choosing the branch of a SymPy `Piecewise` that the conditions of a statement select."""

from __future__ import annotations

from typing import Any

import sympy

from gemexact.algebra.expressions import Expr
from gemexact.errors import InputError
from gemexact.models.symbolic import joined, opened, rest, total
from gemexact.proof.checker.goals import opening
from gemexact.proof.statement import read_statement
from gemexact.proof.sympy_input import Reader


def selected(expr: Expr, given: list[str], reader: Reader) -> Expr:
    """The same value at every point that `given` admits, without `Piecewise`."""

    def excluded(condition: Any) -> bool:
        if isinstance(condition, sympy.Ne):
            return all(excluded(side(*condition.args)) for side in (sympy.Lt, sympy.Gt))
        if condition in (sympy.true, sympy.false):
            return not condition
        relation = next(reader.relations(condition))
        # In this statement symbols are real unless declared, which can only admit more points.
        return opening(read_statement("0 == 0", ", ".join([*given, relation])))[0].is_empty

    def is_plain(condition: Any) -> bool:
        """Whether it is defined everywhere, and about no index of a sum."""
        if not isinstance(condition, sympy.Rel):
            return condition in (sympy.true, sympy.false)
        indices = {x for op in expr.atoms(sympy.Sum, sympy.Product) for x in op.variables}
        bound = {x.name for x in indices}
        if expr.has(
            joined, opened, rest, total
        ):  # These bind n and k.
            bound |= {"n", "k"}
        if condition.has(sympy.Function) or bound & {x.name for x in condition.free_symbols}:
            return False
        return all(side.is_polynomial() for side in condition.args)

    def choose(*branches: Any) -> Expr:
        for value, condition in branches:
            if is_plain(condition) and excluded(condition):
                continue
            if is_plain(condition) and excluded(~condition):
                return value
            raise InputError(
                f"a Piecewise depends on whether {condition}, and given does not settle that. "
                "Prove its cases one by one, each with an inequality in given."
            )
        raise InputError("no case of a Piecewise holds under given. Change given.")

    return expr.replace(sympy.Piecewise, choose)
