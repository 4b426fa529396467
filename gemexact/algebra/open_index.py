"""A traced index that `sympy.rf` and `sympy.ff` accept, and that still cannot be compared."""

from __future__ import annotations

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

import sympy

from gemexact.algebra.expressions import Expr
from gemexact.algebra.tracing import Index


def _staying_open(operation: Callable[..., Index]) -> Any:
    return lambda self, *other: OpenIndex(operation(self, *other).expr)


class OpenIndex(Index):
    """Those two functions get this object itself, never the symbol inside it.

    At an integer length they only add and multiply, so they return another index.
    """

    __slots__ = ()
    __hash__ = None  # type: ignore[assignment]  # SymPy's cache steps aside for the unhashable.

    __add__, __radd__ = _staying_open(Index.__add__), _staying_open(Index.__radd__)
    __sub__, __rsub__ = _staying_open(Index.__sub__), _staying_open(Index.__rsub__)
    __mul__, __rmul__ = _staying_open(Index.__mul__), _staying_open(Index.__rmul__)
    __pow__, __rpow__ = _staying_open(Index.__pow__), _staying_open(Index.__rpow__)
    __truediv__, __neg__ = _staying_open(Index.__truediv__), _staying_open(Index.__neg__)
    __rtruediv__ = _staying_open(Index.__rtruediv__)

    @property
    def __sympy__(self) -> bool | None:
        """`sympify` passes on what answers True. Anywhere else, `==` would then answer False."""
        frame: FrameType | None = sys._getframe(1)
        while frame and frame.f_globals.get("__name__", "").startswith("sympy."):
            if any(frame.f_locals.get("cls") is product for product in (sympy.rf, sympy.ff)):
                return True
            frame = frame.f_back
        return None

    def _through(self, formula: Callable[[Expr], Expr]) -> OpenIndex:
        """For our own formulas, which hold at a symbol for every integer."""
        return OpenIndex(formula(self.expr))
