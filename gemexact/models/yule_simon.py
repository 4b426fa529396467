"""The Yule-Simon law, with SymPy values in and out."""

from __future__ import annotations

from typing import Any

from gemexact.models.yule_kernel import YuleKernel, written
from gemexact.output.latex import latex


class YuleSimon:
    """The law P(K = k) = rho B(k, rho + 1) on k = 1, 2, ..., for rho > 0.

    rho is a number, a SymPy expression or text. A ball, as from `fit`, gives balls.
    A moment that diverges is `oo`, and for a symbolic rho it is a `Piecewise` with its condition.

    >>> YuleSimon(5).pmf(2), YuleSimon(5).variance(), YuleSimon(1).mean()
    (5/42, 25/48, oo)
    """

    def __init__(self, rho: object = "rho") -> None:
        self._kernel = YuleKernel(rho)

    def __repr__(self) -> str:
        return repr(self._kernel)

    def _typeset(self, rising: bool) -> str:
        rho = (
            self.rho.str(10, radius=False)
            if self._kernel.is_ball
            else latex(self.rho, rising=rising)
        )
        return rf"\mathsf{{YuleSimon}}\left({rho}\right)"

    def _repr_latex_(self) -> str:
        return f"${self._typeset(True)}$"

    @property
    def rho(self) -> Any:
        return written(self._kernel.rho)

    def pmf(self, k: object) -> Any:
        """P(K = k). A symbol k stands for an integer from 1."""
        return written(self._kernel.pmf(k))

    def cdf(self, k: object) -> Any:
        """P(K <= k)."""
        return written(self._kernel.cdf(k))

    def sf(self, k: object) -> Any:
        """P(K > k)."""
        return written(self._kernel.sf(k))

    def moment(self, r: object) -> Any:
        """E K^r for a whole number r. It is finite for rho > r."""
        return written(self._kernel.moment(r))

    def rising_moment(self, r: object) -> Any:
        """E K (K + 1) ... (K + r - 1), where r may be a symbol. It is finite for rho > r."""
        return written(self._kernel.rising_moment(r))

    def mean(self) -> Any:
        return self.moment(1)

    def variance(self) -> Any:
        return written(self._kernel.variance())

    def skewness(self) -> Any:
        """The third standardized moment. It exists for rho > 2, and is finite for rho > 3."""
        return written(self._kernel.skewness())

    def kurtosis(self) -> Any:
        """The fourth standardized moment. It exists for rho > 2, and is finite for rho > 4."""
        return written(self._kernel.kurtosis())

    def excess_kurtosis(self) -> Any:
        """The kurtosis less 3."""
        return written(self._kernel.kurtosis(less=3))
