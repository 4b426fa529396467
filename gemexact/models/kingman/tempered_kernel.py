"""A Gibbs model whose weights are unevaluated integrals."""

from __future__ import annotations

from functools import lru_cache

import sympy
from flint import arb

from gemexact import limits
from gemexact.algebra.balls import precise
from gemexact.algebra.exact.conversion import from_sympy
from gemexact.algebra.exact.expressions import Expr, to_sympy
from gemexact.algebra.exact.factored import Exact, Factored
from gemexact.algebra.exact.symbols import symbols_of
from gemexact.algebra.special.stirling import recurrence_row
from gemexact.combinatorics.sizes import Size
from gemexact.formula.enclosure import ball
from gemexact.models.core.kernel import GibbsKernel
from gemexact.models.kingman.levy import Form
from gemexact.models.kingman.tempered_weights import tempered_weight
from gemexact.numerics.arithmetic import EXACT, Arithmetic, Number
from gemexact.numerics.unevaluated import Unevaluated, fresh

_WRITTEN_STIRLING = 12


class TemperedKernel(GibbsKernel):
    """The law PK(rho) of a tempered density, or PK^(r)(rho) if `r` is not empty."""

    by_rows = True

    def __init__(self, form: Form, r: tuple[Expr, ...], parameters: dict[str, Exact]) -> None:
        super().__init__(from_sympy(form.alpha), parameters)
        self._form, self._r, self.symbolic = form, r, True

    def _weight(self, n: Size, k: Size) -> Exact:
        weight = tempered_weight(to_sympy(n), to_sympy(k), self._form, self._r)
        return from_sympy(weight)

    def _is_long(self, n: int) -> bool:
        """Whether S(n, k) would be a long polynomial in an irrational number."""
        irrational = isinstance(self.alpha, Factored) and not symbols_of(self.alpha)
        return irrational and n > _WRITTEN_STIRLING

    def _blocks(self, n: int, numbers: Arithmetic) -> list[Number]:
        if self._is_long(n) and not numbers.digits:
            return [self.block_count(n, k) for k in range(1, n + 1)]
        return super()._blocks(n, numbers)

    def block_count(self, n: int, k: int, numbers: Arithmetic = EXACT) -> Number:
        if numbers.digits or not self._is_long(n):
            return super().block_count(n, k, numbers)
        limits.STIRLING_BALLS.require(n)
        return self.weight(n, k) * from_sympy(StirlingNumber(n, k, to_sympy(self.alpha)))


class StirlingNumber(Unevaluated):
    """S(n, k) at a number alpha < 1."""

    def _definition(self) -> Expr:
        (n, k, alpha), (i,) = self.args, fresh("i", self)
        term = (-1) ** i * sympy.binomial(k, i) * sympy.rf(-i * alpha, n, evaluate=False)
        return sympy.Sum(term, (i, 0, k)) / (alpha**k * sympy.factorial(k, evaluate=False))

    def _ball(self, bits: int) -> arb:
        n, k, alpha = self.args
        return _stirling_row(int(n), alpha, bits)[int(k) - 1]


@lru_cache(maxsize=4)
def _stirling_row(n: int, alpha: Expr, bits: int) -> list[arb]:
    with precise(bits + 2 * n.bit_length()):
        return recurrence_row(ball(alpha), arb(1), 1 - ball(alpha), n - 1, n - 1)
