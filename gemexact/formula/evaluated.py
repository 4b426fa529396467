"""SymPy expressions that we evaluate ourselves, for `enclose`, `sympy.N` and `sympy.lambdify`."""

from __future__ import annotations

import sympy
from flint import arb

from gemexact.algebra.exact.expressions import Expr
from gemexact.formula.callbacks import CalledBack
from gemexact.formula.enclosure import enclose


class Evaluated(CalledBack):
    """An expression whose `_ball(bits)` hook serves `enclose`, `sympy.N` and `sympy.lambdify`."""

    def _estimate(self, bits: int) -> arb:
        return enclose(self, bits * 302 // 1000 + 1)

    def _eval_evalf(self, prec: int) -> Expr | None:
        if self.free_symbols:
            return None
        mantissa, exponent = map(int, self._estimate(prec).mid().man_exp())
        return sympy.Float(mantissa, precision=prec) * sympy.Float(2, precision=prec) ** exponent
