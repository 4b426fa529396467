"""Any residual allocation model, from the moments of its sticks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache

from gemexact import limits
from gemexact.algebra.exact.expressions import Expr, to_sympy
from gemexact.algebra.exact.factored import ONE, Exact, is_symbolic, product, variable
from gemexact.algebra.special.factorials import multinomial
from gemexact.combinatorics.pseudo_sizes import PseudoSize, order_probability
from gemexact.combinatorics.sizes import Composition, read_count, read_size, read_sizes
from gemexact.combinatorics.user_sizes import read_pseudo_size
from gemexact.errors import InputError, LimitError, quote
from gemexact.models.core.lacking import Lacking
from gemexact.models.core.portable import Portable
from gemexact.models.laws.orders import Order
from gemexact.models.residual_allocation.moments import Moments
from gemexact.models.residual_allocation.series import StickSeries
from gemexact.models.residual_allocation.unevaluated import StickSum

_PSEUDO_SIZES = {"appearance": "m", "uniform": "1"}


def _integers(parts: Iterable[object]) -> Composition:
    return tuple(read_count(part, f"part {i}") for i, part in enumerate(read_sizes(parts), 1))


class RAM(Lacking):
    """P_k = H_k (1 - H_1) ... (1 - H_{k-1}) for independent H_i.

    `moment(i, r, s)` is E H_i^r (1 - H_i)^s: a Python function, a `sympy.Lambda`, or text.

    >>> RAM("(1/3)^r * (2/3)^s").eppf((2,))
    1/5
    """

    def __init__(self, moment: Callable[..., object] | str) -> None:
        self.__setstate__(Moments(moment))

    def __getstate__(self) -> Moments:
        return self._moments

    def __setstate__(self, moments: Moments) -> None:
        self._moments, self._symbolic = moments, is_symbolic(moments.at(1, 1, 0))
        self._sum = lru_cache(maxsize=1024)(self._sum_over_sticks)

    def __repr__(self) -> str:
        given = self._moments.given.value
        return f"RAM({getattr(given, '__name__', None) or repr(given)})"

    def sample_probability(self, values: Iterable[object]) -> Expr:
        """The probability that a sample takes these values, in this order."""
        sample = _integers(values)
        top = max(sample, default=0)
        if top > limits.STICK_STEPS and min(top, self._moments.end or top) > limits.STICK_STEPS:
            raise LimitError(
                f"the value {quote(top)} is over {limits.STICK_STEPS:,}. Use a smaller one."
            )
        factors, counts, left = [], Counter(sample), len(sample)
        for i in range(1, top + 1):
            left -= counts[i]
            factors.append(self._moments.at(i, counts[i], left))
            if not factors[-1]:  # Past the last stick, the moments need not be defined.
                break
        return to_sympy(product(factors))

    def frequency(self, k: object) -> Expr:
        """E P_k, the mean frequency of the value k."""
        return self.sample_probability([read_count(read_size(k, "k", least=1), "k")])

    def eppf(self, sizes: Iterable[object]) -> Expr:
        """The probability of one set partition with these block sizes."""
        return to_sympy(self._eppf(_integers(sizes)))

    def oeppf(self, sizes: Iterable[object]) -> Expr:
        """The probability of one ordered set partition, in value order."""
        return self.ordered("value").oeppf(sizes)

    def ordered(self, order: Order = "value") -> RamLaw:
        """The law of the block sizes in "value", "appearance" or "uniform" order.

        The order may also be a pseudo-size, as for `GEM.ordered`.
        """
        name = order.strip().lower() if isinstance(order, str) else ""
        if name == "value":
            return RamLaw(self, order, None)
        if name.isalpha() and name.isascii() and name not in ("m", "nu", *_PSEUDO_SIZES):
            raise InputError(
                f"a residual allocation model has no order {quote(order)}. "
                'Choose value, appearance, uniform, or a pseudo-size such as "m^2".'
            )
        symbols = self._moments.symbols
        pseudo_size = read_pseudo_size(_PSEUDO_SIZES.get(name, order), symbols, (), symbols.scope())
        return RamLaw(self, order, pseudo_size)

    def _eppf(self, sizes: Composition) -> Exact:
        return self._sum(tuple(sorted(sizes, reverse=True)), len(sizes) < 2)

    def _sum_over_sticks(self, sizes: Composition, ordered: bool) -> Exact:
        if not sizes:
            return ONE
        limits.STICK_SUM.require(sum(sizes), symbolic=self._symbolic)
        series = StickSeries(self._moments, sizes, ordered=ordered)
        value = series.closed_form()
        return variable(StickSum.of(series)) if value is None else value


def _ordered(model: RAM, order: Portable) -> RamLaw:
    return model.ordered(order.value)


class RamLaw(Lacking):
    """A law on compositions, from `RAM.ordered`."""

    def __init__(self, model: RAM, order: Order, pseudo_size: PseudoSize | None) -> None:
        self._model, self._order, self._pseudo_size = model, order, pseudo_size

    def __reduce__(self) -> tuple[object, ...]:
        return _ordered, (self._model, Portable(self._order))

    def __repr__(self) -> str:
        return f"{self._model!r}.ordered({self._order!r})"

    def pmf(self, sizes: Iterable[object]) -> Expr:
        """The probability that the block sizes come in this order."""
        parts = _integers(sizes)
        return to_sympy(self._oeppf(parts) * multinomial(parts))

    def oeppf(self, sizes: Iterable[object]) -> Expr:
        """The probability of one ordered set partition with these sizes: pmf over multinomial."""
        return to_sympy(self._oeppf(_integers(sizes)))

    def _oeppf(self, sizes: Composition) -> Exact:
        if self._pseudo_size is None:
            return self._model._sum(sizes, True)
        return self._model._eppf(sizes) * order_probability(self._pseudo_size, sizes)
