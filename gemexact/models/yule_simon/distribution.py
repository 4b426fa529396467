"""The Yule-Simon law."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from gmpy2 import mpq

from gemexact import limits
from gemexact.algebra.exact.factored import ZERO, Exact, Factored, is_symbolic, total, variable
from gemexact.algebra.exact.factors import unused_name
from gemexact.algebra.exact.lazy import Expr, to_sympy
from gemexact.algebra.exact.signs import Condition, may_hold
from gemexact.algebra.exact.symbols import Symbols
from gemexact.algebra.special.factorials import factorial, rising
from gemexact.combinatorics.sizes import Size, read_count
from gemexact.errors import InputError
from gemexact.formula.latex_notation import Rising
from gemexact.models.core.lacking import Lacking
from gemexact.models.core.results import Results
from gemexact.models.yule_simon.parameter import Rho
from gemexact.output.latex import latex

if TYPE_CHECKING:
    from gemexact.models.yule_simon.urn import SimonUrn


class YuleSimon(Results, Lacking):
    """The law P(K = k) = rho B(k, rho + 1) on k = 1, 2, ..., for rho > 0.

    rho is a number, a SymPy expression or text. A ball, as from `fit`, gives balls.
    A moment that diverges is `oo`, and for a symbolic rho it is a `Piecewise` with its condition.

    >>> YuleSimon(5).pmf(2), YuleSimon(5).variance(), YuleSimon(1).mean()
    (5/42, 25/48, oo)
    """

    def __init__(self, rho: object = "rho") -> None:
        self._rho = Rho(rho)

    def __repr__(self) -> str:
        return f"YuleSimon({self._rho.value})"

    def _typeset(self, rising: Rising) -> str:
        rho = self.rho
        rho = rho.str(10, radius=False) if self._rho.is_ball else latex(rho, rising=rising)
        return rf"\mathsf{{YuleSimon}}\left({rho}\right)"

    def _repr_latex_(self) -> str:
        return f"${self._typeset(True)}$"

    @property
    def rho(self) -> Any:
        return self._result(self._rho.value)

    def pmf(self, k: object) -> Any:
        """P(K = k) = rho B(k, rho + 1). A symbol k stands for an integer from 1."""
        k, rho = self._rho.index(k, "k"), self._rho.value
        with self._rho.precision(k):
            return self._result(rho * (self._beta(k, rho + 1) if k else 0))

    def sf(self, k: object) -> Any:
        """P(K > k) = rho B(k + 1, rho), which is k!/(rho + 1)_k."""
        k, rho = self._rho.index(k, "k"), self._rho.value
        if isinstance(k, Factored):
            return self._result(factorial(k) / rising(rho + 1, k))
        with self._rho.precision(k):
            return self._result(rho * self._beta(k + 1, rho) if k else rho**0)

    def cdf(self, k: object) -> Any:
        """P(K <= k)."""
        tail = self.native().sf(k)
        if isinstance(tail, Factored):  # Over a common denominator it would be unreadable.
            return 1 - to_sympy(tail)
        with self._rho.precision():
            return self._result(1 - tail)

    def mixture(self, k: object) -> Expr:
        """P(K = k) as an unevaluated integral: K is geometric, with parameter e^-W for an
        exponential W of rate rho."""
        import sympy

        rho, k = self._rho.exact("the integral"), self._rho.index(k, "k")
        if not k:
            return sympy.S.Zero
        taken = Symbols(self._rho.symbols, ZERO + k).scope()
        w = sympy.Symbol(unused_name("w", taken))
        rate, misses, chance = to_sympy(rho), to_sympy(ZERO + k) - 1, sympy.exp(-w)
        density = rate * sympy.exp(-rate * w)
        return sympy.Integral(density * chance * (1 - chance) ** misses, (w, 0, sympy.oo))

    def rising_moment(self, r: object) -> Any:
        """E K (K + 1) ... (K + r - 1), where r may be a symbol. It is finite for rho > r."""
        r = self._rho.index(r, "r")

        def formula(rho: Any) -> Any:
            scale: Any = factorial(r)  # Given the exponential variable W, the moment is r! e^(rW).
            return rho / (rho - r) * (int(scale) if self._rho.is_ball else scale)

        return self._moment(r, formula)

    def moment(self, r: object) -> Any:
        """E K^r for a whole number r. It is finite for rho > r."""
        r = read_count(r, "r")
        limits.YULE_MOMENT.require(
            r, symbolic=is_symbolic(self._rho.value), remedy="Here n stands for the order."
        )

        def formula(rho: Any) -> Any:
            # K^r in the basis (K)_j/j!, where K (K)_j = (K)_{j+1} - j (K)_j.
            row = [1]
            for _ in range(r):
                row = [j * (a - b) for j, (a, b) in enumerate(zip([0, *row], [*row, 0]))]
            terms = [rho / (rho - j) * c for j, c in enumerate(row)]
            return sum(terms) if self._rho.is_ball else total(terms)

        return self._moment(r, formula)

    def mean(self) -> Any:
        """E K. It is finite for rho > 1."""
        return self.moment(1)

    def variance(self) -> Any:
        """The variance. It is finite for rho > 2."""
        return self._moment(2, lambda rho: rho**2 / (rho - 1) ** 2 / (rho - 2))

    def skewness(self) -> Any:
        """The third standardized moment. It exists for rho > 2, and is finite for rho > 3."""

        def formula(rho: Any) -> Any:
            ratio = (rho + 1) ** 2 / rho / (rho - 3)
            if self._rho.is_ball:
                return ratio * (rho - 2).sqrt()
            return to_sympy(ratio) * to_sympy(rho - 2) ** to_sympy(mpq(1, 2))

        return self._moment(3, formula, defined_above=2)

    def excess_kurtosis(self) -> Any:
        """The kurtosis less 3."""
        return self._kurtosis(less=3)

    def kurtosis(self) -> Any:
        """The fourth standardized moment. It exists for rho > 2, and is finite for rho > 4."""
        return self._kurtosis(less=0)

    def _kurtosis(self, less: int) -> Any:
        def formula(rho: Any) -> Any:
            return rho + 6 - less + (11 * rho**3 - 49 * rho - 22) / rho / (rho - 3) / (rho - 4)

        return self._moment(4, formula, defined_above=2)

    def _moment(self, order: Size, formula: Callable[[Any], Any], defined_above: int = 0) -> Any:
        """The formula where rho exceeds the order. Elsewhere the moment is infinite."""
        if not self._rho.can_exceed(defined_above):
            raise InputError(
                f"the variance is infinite at rho = {self._rho.value!s:.60}, so there is no "
                "skewness or kurtosis. They are finite for rho > 3 and for rho > 4."
            )
        value = None
        if self._rho.can_exceed(order):
            with self._rho.precision(order**order if self._rho.is_ball else 0):  # type: ignore[operator]
                value = formula(self._rho.value)
            if self._rho.is_ball or not is_symbolic(self._rho.value, order):
                return self._result(value)
        elif self._rho.is_ball:
            return type(self._rho.value).pos_inf()
        import sympy

        rho, pieces = to_sympy(self._rho.value), []
        if value is not None:
            always = not order or not may_hold([Condition(order - self._rho.value, strict=False)])
            # Normal forms have 1 - rho, which is negative where the mean is finite.
            value = to_sympy(value) if isinstance(value, Exact) else value
            pieces = [(sympy.factor(value), always or rho > to_sympy(ZERO + order))]
        return sympy.Piecewise(*pieces, (sympy.oo, not defined_above or rho > defined_above))

    def _beta(self, k: Size, x: Any) -> Any:
        """B(k, x) = (k - 1)!/(x)_k, unevaluated where the product is too long to write out."""
        if self._rho.is_ball:
            return type(x)(k).gamma() * x.gamma() * (x + k).rgamma()
        if isinstance(k, Factored):
            return factorial(k - 1) / rising(x, k)
        if not isinstance(x, Factored) and x.denominator == 1 and x < k:
            k, x = int(x), mpq(k)
        if k <= limits.YULE_WRITTEN_OUT.largest(is_symbolic(x)):
            return factorial(k - 1) / rising(x, k)
        from gemexact.numerics.long_gamma import LongBeta

        return variable(LongBeta(k, to_sympy(x)))

    def urn(self) -> SimonUrn:
        """Simon's urn scheme, whose urn sizes tend to this law. It needs rho > 1."""
        from gemexact.models.yule_simon.urn import SimonUrn

        return self._alike(SimonUrn(self._rho, self.native().pmf))

    def sample(self, size: int | None = None, seed: object = None) -> Any:
        """One exact draw, or a list of `size` of them. For a ball, rho is its midpoint."""
        from gemexact.models.yule_simon.sampler import yule_draws

        draws = yule_draws(self._rho, 1 if size is None else size, seed)
        return draws[0] if size is None else draws
