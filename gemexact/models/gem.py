"""GEM(alpha, theta), with SymPy values in and out."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from gemexact.algebra.factored import Exact
from gemexact.algebra.lazy import Expr, to_sympy
from gemexact.models import decrements, restaurants, sticks
from gemexact.models.kernel import GemKernel
from gemexact.models.law import Law, is_symbolic_composition
from gemexact.models.ordering import Ordering
from gemexact.models.orders import Order
from gemexact.models.restaurants import Move
from gemexact.models.times import DiscoveryLaw, TimeLaw
from gemexact.models.waiting import DiscoveryTime, FirstValueTime
from gemexact.output.latex import latex
from gemexact.output.mappings import Probabilities

if TYPE_CHECKING:
    from gemexact.models.symbolic import Composition

K = TypeVar("K")


def _probabilities(values: Mapping[K, Exact], heading: str) -> Probabilities[K]:
    return Probabilities(zip(values, map(to_sympy, values.values())), heading)


class GEM:
    """The partition sampled from GEM(alpha, theta), for 0 <= alpha < 1 and theta > -alpha.

    A parameter is a number, a SymPy expression or text. Equation numbers refer to Pitman and
    Yakubovich, "Ordered and size-biased frequencies in GEM and Gibbs models for species sampling".

    >>> GEM("1/3", "2/5").eppf((2, 1))
    55/378
    """

    def __init__(self, alpha: object = "alpha", theta: object = "theta") -> None:
        self._kernel = GemKernel(alpha, theta)
        self._value_order = self.ordered("value")

    def __repr__(self) -> str:
        return repr(self._kernel)

    def _typeset(self, rising: bool) -> str:
        return rf"\mathsf{{GEM}}{latex((self.alpha, self.theta), rising=rising)}"

    def _repr_latex_(self) -> str:
        return f"${self._typeset(True)}$"

    @property
    def alpha(self) -> Expr:
        return to_sympy(self._kernel.alpha).doit()

    @property
    def theta(self) -> Expr:
        return to_sympy(self._kernel.theta).doit()

    @property
    def domain(self) -> Any:
        """Where the symbols range, as a SymPy condition."""
        return (self.alpha >= 0) & (self.alpha < 1) & (self.theta > -self.alpha)

    def eppf(self, sizes: Iterable[object] | Composition) -> Expr:
        """The probability of one set partition with these block sizes, (2.12)."""
        if is_symbolic_composition(sizes):
            from gemexact.models.formula import general_eppf

            return sizes.at(general_eppf(self._kernel))
        return to_sympy(self._kernel.eppf(self._kernel.sizes(sizes)))

    def oeppf(self, sizes: Iterable[object] | Composition) -> Expr:
        """The probability of one ordered set partition in value order: (3.1), no multinomial."""
        return self._value_order.oeppf(sizes)

    def weight(self, *, n: object, k: object) -> Expr:
        """The Gibbs weight V_{k:n}, (2.15)."""
        return to_sympy(self._kernel.checked_weight(n, k))

    def crp(self, sizes: Iterable[object]) -> Probabilities[Move]:
        """The next customer's moves, from tables in order of appearance: (2.16)-(2.19)."""
        return _probabilities(restaurants.crp(self._kernel, self._kernel.sizes(sizes)), "move")

    def ocrp(self, sizes: Iterable[object]) -> Probabilities[Move]:
        """The next customer's moves, from tables in order of value: (3.3) and (3.4)."""
        return _probabilities(restaurants.ocrp(self._kernel, self._kernel.sizes(sizes)), "move")

    def blocks(self, n: int) -> Probabilities[int]:
        """The law of the number of blocks: k -> P(K_n = k)."""
        return _probabilities(self._kernel.blocks(n), "k")

    def ordered(self, order: Order = "value") -> Law:
        """The law of the block sizes in an order.

        It is "value", "appearance", "uniform", "regenerative", or a pseudo-size: a function of
        the block size m, or of (nu, m), or text such as "m - alpha".
        """
        return Law(Ordering(self._kernel, order))

    def stick_moment(self, i: object, r: object, s: object) -> Expr:
        """E H_i^r (1 - H_i)^s, (4.5)."""
        if through := getattr(i, "_through", None):  # RAM(gem.stick_moment) is tracing it.
            return through(lambda index: self.stick_moment(index, r, s))
        return to_sympy(sticks.stick_moment(self._kernel, i, r, s))

    def sample_probability(self, values: Iterable[object]) -> Expr:
        """The probability that a sample takes these values, in this order."""
        return to_sympy(sticks.sample_probability(self._kernel, values))

    def frequency(self, k: object) -> Expr:
        """E P_k, the mean frequency of the value k."""
        return to_sympy(sticks.frequency(self._kernel, k))

    def oldest(self, sizes: Iterable[object]) -> Probabilities[int]:
        """Position -> the chance that this block holds the lowest value, Corollary 1.2."""
        return _probabilities(sticks.oldest(self._kernel, self._kernel.sizes(sizes)), "position")

    def discovery_time(self, k: object) -> DiscoveryLaw:
        """The law of M_k, the draw that shows the kth distinct value."""
        return DiscoveryLaw(DiscoveryTime(self._kernel, k))

    def first_value_time(self) -> TimeLaw[FirstValueTime]:
        """The law of M_X, the first draw that takes the value 1."""
        return TimeLaw(FirstValueTime(self._kernel))

    def decrement(self, n: object, m: object) -> Expr:
        """q(n, m): the chance that the first block has size m, in regenerative order."""
        return to_sympy(decrements.decrement(self._kernel, n, m))

    def decrement_matrix(self, n: int) -> Probabilities[tuple[int, int]]:
        """(n', m) -> q(n', m), for 1 <= m <= n' <= n."""
        return _probabilities(decrements.decrement_matrix(self._kernel, n), "n m")
