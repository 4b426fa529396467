"""Any Gibbs model, given a sample. Its formulas are sums over the number of new types."""

from __future__ import annotations

from collections.abc import Iterable
from operator import mul
from typing import Any

from flint import ctx

from gemexact import limits
from gemexact.models.core.kernel import GibbsKernel
from gemexact.models.posterior.balls import BallPosterior
from gemexact.models.posterior.base import Predictive
from gemexact.models.posterior.exact import Posterior
from gemexact.numerics.digits import Balls

_PRINTED_EXACTLY = 200


class _FromWeights(Predictive):
    _kernel: GibbsKernel
    _furthest = limits.SEARCHED_DRAWS

    def _expected_new(self, m: Any) -> Any:
        return self._total(j * p for j, p in enumerate(self._law(m)))

    def _discovery(self, m: int) -> Any:
        return self._elsewhere(m, m, 0)

    def _elsewhere(self, m: int, others: int, size: int) -> Any:
        self._require_law(m)
        numbers, n, k = self._numbers, self.counts.n, self.counts.k
        weights = self._kernel.later_weights(n, k, m + 1, numbers)[not size :]
        ways = numbers.stirling_row(self._alpha, n - size, k - bool(size), others)
        return self._total(map(mul, weights, ways))

    def _total(self, terms: Iterable[Any]) -> Any:
        """Unevaluated weights add far faster without the denominator that they share."""
        if self._numbers.digits or not self._kernel.by_rows:
            return self._numbers.total(terms)
        shared = self._kernel.weight(self.counts.n, self.counts.k)
        return self._numbers.total(term * shared for term in terms) / shared


class _GibbsBalls(_FromWeights, BallPosterior):
    _kernel: GibbsKernel
    _numbers = Balls(10)  # Unless digits are asked for, a long sum has those that doubles give.

    def _from_law(self, m: int) -> bool:
        return True

    @property
    def model_text(self) -> str:
        return repr(self._kernel)


class GibbsPosterior(_FromWeights, Posterior):
    """Further draws from a Gibbs model that has no closed forms for them.

    >>> from gemexact import Gnedin
    >>> Gnedin("1/2").given((2, 1)).new_species(1)
    {0: 5/7, 1: 2/7}
    """

    def printable(self, length: int, among: int = 1) -> Predictive:
        return self.balls if length > _PRINTED_EXACTLY else super().printable(length, among)

    def _expected_new(self, m: Any) -> Any:
        return self._further(m).mean() if self._is_general(m) else super()._expected_new(m)

    def _discovery(self, m: Any) -> Any:
        return self._seen(m, 0) if self._is_general(m) else super()._discovery(m)

    def _precision(self) -> int:
        return 128

    def _on_balls(self, numbers: Any) -> BallPosterior:
        alpha = numbers.number(self._alpha)
        return _GibbsBalls(alpha, None, self.counts, ctx.prec, self._kernel)
