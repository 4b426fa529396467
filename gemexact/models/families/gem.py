"""GEM(alpha, theta), with SymPy values in and out."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from gemexact.algebra.exact.lazy import Expr, to_sympy
from gemexact.models.core.kernel import GemKernel
from gemexact.models.gem_sticks import decrements, sticks
from gemexact.models.gem_sticks.waiting import DiscoveryTime, FirstValueTime
from gemexact.models.model import Model
from gemexact.output.mappings import Probabilities


class GEM(Model):
    """The partition sampled from GEM(alpha, theta), for 0 <= alpha < 1 and theta > -alpha.

    A parameter is a number, a SymPy expression or text. Equation numbers refer to Pitman and
    Yakubovich, "Ordered and size-biased frequencies in GEM and Gibbs models for species sampling".

    >>> GEM("1/3", "2/5").eppf((2, 1))
    55/378
    """

    _kernel: GemKernel

    def __init__(self, alpha: object = "alpha", theta: object = "theta") -> None:
        super().__init__(GemKernel(alpha, theta))

    @classmethod
    def of(cls, model: Model, job: str = "this") -> GEM:
        """A model as the GEM law that it is, as some Poisson-Kingman laws are. Others fail.

        `job` says in the error what needed GEM.
        """
        gem = cls.__new__(cls)
        Model.__init__(gem, model._kernel.gem(job))
        return gem

    @property
    def theta(self) -> Expr:
        """The concentration."""
        return to_sympy(self._kernel.theta).doit()

    @property
    def domain(self) -> Any:
        """Where the symbols range, as a SymPy condition."""
        return (self.alpha >= 0) & (self.alpha < 1) & (self.theta > -self.alpha)

    def stick_moment(self, i: object, r: object, s: object) -> Expr:
        """E H_i^r (1 - H_i)^s, (4.5)."""
        if traced := getattr(i, "_apply", None):  # RAM(gem.stick_moment) is tracing it.
            return traced(self.stick_moment, i, r, s)
        return self._result(sticks.stick_moment(self._kernel, i, r, s))

    def sample_probability(self, values: Iterable[object]) -> Expr:
        """The probability that a sample takes these values, in this order."""
        return self._result(sticks.sample_probability(self._kernel, values))

    def frequency(self, k: object) -> Expr:
        """E P_k, the mean frequency of the value k."""
        return self._result(sticks.frequency(self._kernel, k))

    def discovery_time(self, k: object) -> DiscoveryTime:
        """The law of M_k, the draw that shows the kth distinct value."""
        return self._alike(DiscoveryTime(self._kernel, k))

    def first_value_time(self) -> FirstValueTime:
        """The law of M_X, the first draw that takes the value 1."""
        return self._alike(FirstValueTime(self._kernel))

    def decrement(self, n: object, m: object) -> Expr:
        """q(n, m): the chance that the first block has size m, in regenerative order."""
        return self._result(decrements.decrement(self._kernel, n, m))

    def decrement_matrix(self, n: int) -> Probabilities[tuple[int, int]]:
        """(n', m) -> q(n', m), for 1 <= m <= n' <= n."""
        return self._probabilities(decrements.decrement_matrix(self._kernel, n), "n m")
