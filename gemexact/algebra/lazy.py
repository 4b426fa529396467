"""The way out to SymPy for code that must not import it until a SymPy value is asked for."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeAlias

from gemexact.algebra.factored import Exact

if TYPE_CHECKING:
    import sympy

    Expr: TypeAlias = sympy.Expr
else:
    Expr = Any


def to_sympy(value: Exact) -> Expr:
    from gemexact.algebra import expressions

    return expressions.to_sympy(value)
