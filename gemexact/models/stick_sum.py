"""A sum over the sticks that has no closed form, as a SymPy number."""

from __future__ import annotations

from typing import Any
from uuid import uuid4

import sympy
from flint import arb

from gemexact.algebra.expressions import Expr, to_sympy
from gemexact.errors import InputError
from gemexact.models.stick_series import StickSeries


class _Source(sympy.Atom):  # type: ignore[misc]
    """Holds the series inside an expression. Two are equal only if they are the same."""

    def __new__(cls, series: StickSeries) -> Any:
        self = super().__new__(cls)
        self.series, self.serial = series, uuid4().int
        self.symbols = tuple(to_sympy(x) for _, x in sorted(series.moments.symbols.scope().items()))
        self.instances = {self.symbols: series}
        return self

    def _hashable_content(self) -> tuple[int]:
        return (self.serial,)

    def __deepcopy__(self, memo: object) -> _Source:
        return self

    def at(self, values: tuple[Expr, ...]) -> StickSeries:
        if values not in self.instances:
            moments = self.series.moments.substituted(dict(zip(self.symbols, values)))
            self.instances[values] = StickSeries(
                moments, self.series.sizes, ordered=self.series.ordered
            )
        series: StickSeries = self.instances[values]
        return series


class StickSum(sympy.Expr):  # type: ignore[misc]
    """Its arguments are its source and the values of the moments' symbols, so `subs` works."""

    is_commutative = True
    is_nonnegative = True

    @classmethod
    def of(cls, series: StickSeries) -> StickSum:
        source = _Source(series)
        return cls(source, *source.symbols)

    @property
    def is_number(self) -> bool:
        return all(value.is_number for value in self.args[1:])

    def _eval_is_extended_positive(self) -> None:
        """SymPy would start to sum the series whenever it builds a product."""

    def doit(self, **hints: object) -> Expr:
        """The closed form, if substituted values have made one possible."""
        value = self.args[0].at(self.args[1:]).closed_form()
        return self if value is None else to_sympy(value)

    def _ball(self, bits: int) -> arb:
        source: _Source = self.args[0]
        return source.at(self.args[1:]).ball(bits)

    def _eval_evalf(self, prec: int) -> Expr | None:
        """Every digit is right, or else it stays unevaluated."""
        try:
            result = self._ball(prec + 2) if self.is_number else None
        except InputError:
            return None
        if result is None or result.rel_accuracy_bits() < prec:
            return None
        mantissa, exponent = map(int, result.mid().man_exp())
        return sympy.Float(sympy.Integer(mantissa) * sympy.Integer(2) ** exponent, precision=prec)

    def _written(self, printer: Any) -> tuple[str, str]:
        series, values = self.args[0].series, ", ".join(map(printer._print, self.args[1:]))
        inside = ", ".join(map(str, series.sizes)) + (f"; {values}" if values else "")
        return "oeppf" if series.ordered and series.sizes[1:] else "eppf", inside

    def _sympystr(self, printer: Any) -> str:
        return "{}({})".format(*self._written(printer))

    def _latex(self, printer: Any) -> str:
        return r"\operatorname{{{}}}({})".format(*self._written(printer))
