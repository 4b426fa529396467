"""A SymPy number that stands for an integral, and is evaluated by its `_ball(bits)` hook."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count
from typing import Any

import sympy
from flint import arb

from gemexact import limits
from gemexact.algebra.balls import precise
from gemexact.algebra.border import TextPrinter
from gemexact.algebra.enclosure import ball, enclose
from gemexact.algebra.expressions import Expr
from gemexact.errors import InputError, LimitError


class Unevaluated(sympy.Expr):  # type: ignore[misc]
    """A subclass gives `_ball`, `_definition`, and any `_closed_form`, which `subs` tries too."""

    is_commutative = True
    is_positive: bool | None = True  # Or SymPy would integrate whenever it builds a product.

    def __new__(cls, *args: Any) -> Any:
        self = super().__new__(cls, *map(sympy.S, args))
        return self if (value := self._closed_form()) is None else value

    @property
    def is_number(self) -> bool:
        return not self.free_symbols

    def _closed_form(self) -> Expr | None:
        return None

    def _definition(self) -> Expr:
        raise NotImplementedError

    def _eval_rewrite_as_Integral(self, *args: Any, **hints: Any) -> Expr:
        return self._definition().rewrite(sympy.Integral)

    def _latex(self, printer: Any) -> str:
        return str(printer._print(self._definition()))

    def _sympystr(self, printer: Any) -> str:
        """The command line writes the definition, which plain SymPy can read back."""
        if isinstance(printer, TextPrinter):
            return f"({printer._print(self._definition())})"
        return f"{type(self).__name__}({printer.stringify(self.args, ', ')})"

    def _estimate(self, bits: int) -> arb:
        return enclose(self, bits * 302 // 1000 + 1)

    def _eval_evalf(self, prec: int) -> Expr | None:
        if self.free_symbols:
            return None
        value = self._estimate(prec).mid()
        mantissa, exponent = map(int, value.man_exp())
        return sympy.Float(mantissa, precision=prec) * sympy.Float(2, precision=prec) ** exponent


def fresh(letters: str, *around: Expr) -> Iterator[Expr]:
    """Variables of integration that are none of the symbols around them."""
    taken = {x.name for expr in around for x in expr.free_symbols}
    for letter in letters:
        yield sympy.Symbol(next(letter * i for i in count(1) if letter * i not in taken))


def positive_ball(value: Expr, name: str) -> arb:
    """`subs` checks no domain, so each parameter is checked when it is used."""
    if not value.is_positive:
        raise InputError(f"{name} must be positive, and is {str(value)[:60]}. Choose another.")
    return ball(value)


def rough(value: Expr, name: str) -> float:
    """A float above the positive value, for a parameter that sets the work to be done."""
    with precise():
        size = positive_ball(value, name)
        if not size < limits.INTEGRAL_PARAMETER:
            raise LimitError(f"{name} is over {limits.INTEGRAL_PARAMETER:,}. Use a smaller one.")
        return float(size) + 1


def whole(value: Expr, least: int = 1) -> int:
    if not (value.is_Integer and value >= least):
        raise InputError(f"the count {str(value)[:60]} is no integer from {least}. Choose one.")
    return int(value)
