"""The law of the block sizes in one order."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from gemexact.algebra.exact.factored import is_symbolic
from gemexact.algebra.exact.lazy import Expr
from gemexact.combinatorics.sizes import Size, read_size
from gemexact.errors import InputError
from gemexact.formula.latex_notation import Rising
from gemexact.models.core.kernel import TwoParameterKernel
from gemexact.models.core.results import Results, count_for_digits
from gemexact.models.laws.base import OrderedLaw
from gemexact.models.laws.statistics import Statistic
from gemexact.models.table import Table
from gemexact.numerics.randomness import ExactRandom
from gemexact.output.mappings import Probabilities

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from typing_extensions import TypeIs

    from gemexact.models.core.composition import Composition
    from gemexact.models.laws.general_formula import Formula
    from gemexact.models.sampler_test.result import SamplerTest
    from gemexact.models.statistics.sums import Statistics

# By whether there are symbols, the n up to which a recursion is quick. It needs no SymPy.
_BY_RECURSION = {False: 400, True: 40}


def is_symbolic_composition(sizes: object) -> TypeIs[Composition]:
    """Its class needs SymPy, so if that is not loaded, this is none."""
    module = sys.modules.get("gemexact.models.core.composition")
    return module is not None and isinstance(sizes, module.Composition)


def _read_counts(n: object, k: object) -> tuple[Size, Size | None]:
    return read_size(n, "n"), None if k is None else read_size(k, "k")


class Law(Results):
    """A law on compositions, from `ordered`. Results are exact SymPy expressions."""

    def __init__(self, law: OrderedLaw) -> None:
        self._law = law

    def __repr__(self) -> str:
        return f"{self._law.model!r}.ordered({self._law.order!r})"

    @property
    def outcome(self) -> str:
        """What it is a law on: "composition", or in ranked order "partition"."""
        return self._law.outcome

    def pmf(self, sizes: Iterable[object] | Composition) -> Expr:
        """The probability that the block sizes come in this order, (2.11)."""
        if is_symbolic_composition(sizes):
            return sizes.at(self._general())
        return self._result(self._law.pmf(self._law.sizes(sizes)))

    def oeppf(self, sizes: Iterable[object] | Composition) -> Expr:
        """The probability of one ordered set partition with these sizes: pmf over multinomial."""
        if is_symbolic_composition(sizes):
            from gemexact.models.laws.general_formula import general_oeppf

            return sizes.at(general_oeppf(self._general()))
        return self._result(self._law.oeppf(self._law.sizes(sizes)))

    def table(self, n: int, k: int | None = None, *, executor: Executor | None = None) -> Table:
        """A lazy mapping from each composition of n to its probability, given K_n = k if any."""
        return Table(self._law.given(n, k), n, executor)

    def total(self, n: int) -> Expr:
        """The sum of `pmf` over the compositions of n, computed without listing them."""
        return self._result(self._law.total(n))

    def expect(
        self,
        statistic: Statistic | str,
        n: object,
        k: object = None,
        *,
        digits: int | None = None,
        executor: Executor | None = None,
    ) -> Expr:
        """The mean of a function of the composition of n, given K_n = k if there is a k.

        Text such as "first" or "sum(m^2)" is summed by a recursion, and so are max, min and len.
        Any other function is called on every outcome. With `digits`, the result is a ball.
        For a polynomial in k and in sums over the blocks, n and k may be symbols.

        >>> from gemexact import GEM
        >>> GEM("1/3", "2/5").ordered("value").expect(len, n=2)
        32/21
        """
        if (closed := self._closed_moment(n, k, digits, statistic)) is not None:
            return closed
        return self._result(self._statistics(n, k, executor).mean(statistic, digits))

    def variance(
        self,
        statistic: Statistic | str,
        n: object,
        k: object = None,
        *,
        digits: int | None = None,
        executor: Executor | None = None,
    ) -> Expr:
        """The variance of a statistic, which is given as for `expect`.

        >>> from gemexact import GEM
        >>> GEM(0, 1).ordered("value").variance("k", n=3)
        17/36
        """
        return self.covariance(statistic, statistic, n, k, digits=digits, executor=executor)

    def covariance(
        self,
        first: Statistic | str,
        second: Statistic | str,
        n: object,
        k: object = None,
        *,
        digits: int | None = None,
        executor: Executor | None = None,
    ) -> Expr:
        """The covariance of two statistics, which are given as for `expect`."""
        if (closed := self._closed_moment(n, k, digits, first, second)) is not None:
            return closed
        return self._result(self._statistics(n, k, executor).covariance(first, second, digits))

    def distribution(
        self,
        statistic: Statistic | str,
        n: int,
        k: int | None = None,
        *,
        digits: int | None = None,
        executor: Executor | None = None,
    ) -> Probabilities[Any]:
        """The law of a statistic, which is given as for `expect`, but need not be a number.

        >>> from gemexact import GEM
        >>> GEM(0, 1).ordered("ranked").distribution(max, n=4, k=2)
        {2: 3/11, 3: 8/11}
        """
        law = self._statistics(n, k, executor).distribution(statistic, digits)
        return self._probabilities(law, "value", digits)

    def listed(self, *statistics: Statistic | str, n: int, k: int | None = None) -> Table | None:
        """The table that a sum of these statistics goes through, or None if a recursion serves."""
        if self._is_general(n, k, statistics) or self._may_be_closed(n, k, statistics):
            return None
        law = self._statistics(n, k, None).listed(*statistics)
        return Table(law, n) if law else None

    def _closed_moment(
        self, n: object, k: object, digits: int | None, *statistics: Statistic | str
    ) -> Expr | None:
        """The mean of one statistic or the covariance of two, where a closed form serves."""
        model, (n, k) = self._law.model, _read_counts(n, k)
        if digits is not None:
            count_for_digits(n, "n")
            count_for_digits(k or 0, "k")
        elif self._is_general(n, k, statistics):
            from gemexact.models.statistics.symbolic import general_moment

            return self._result(general_moment(model, n, k, *statistics))
        if self._may_be_closed(n, k, statistics):
            from gemexact.models.statistics.symbolic import closed_moment

            return self._result(closed_moment(model, n, digits, *statistics))  # type: ignore[arg-type]
        return None

    def _is_general(self, n: object, k: object, statistics: Sequence[Statistic | str]) -> bool:
        """Whether a count is a symbol: n, k, or one that a statistic compares with."""
        from gemexact.models.statistics.features import compares_with_symbol, is_in_sums

        scope, (n, k) = self._law.model.scope, _read_counts(n, k)
        return is_symbolic(n, k) or (
            n != 0
            and all(is_in_sums(x, scope) for x in statistics)
            and any(compares_with_symbol(x, scope) for x in statistics)
        )

    def _may_be_closed(self, n: object, k: object, statistics: Iterable[Statistic | str]) -> bool:
        from gemexact.models.statistics.features import is_in_sums

        model, (n, k) = self._law.model, _read_counts(n, k)
        if not (isinstance(model, TwoParameterKernel) and isinstance(n, int) and k is None):
            return False
        return n > _BY_RECURSION[model.symbolic] and all(
            is_in_sums(x, model.scope) for x in statistics
        )

    def _statistics(self, n: object, k: object, executor: Executor | None) -> Statistics:
        from gemexact.models.statistics.sums import Statistics

        return Statistics(self._law, n, k, executor)

    def sample(
        self, n: int, size: int | None = None, *, seed: object = None, k: int | None = None
    ) -> Any:
        """Block sizes of n points, drawn exactly: a tuple, or a list of `size` tuples."""
        draws = self.draws(n, 1 if size is None else size, seed, k)
        return next(draws) if size is None else list(draws)

    def draws(
        self, n: int, size: int, seed: object = None, k: int | None = None, *, labels: bool = False
    ) -> Iterator[tuple[int, ...]]:
        """The draws of `sample`, or with `labels` those of `sample_labels`, as an iterator."""
        return self._law.given(n, k).draws(n, size, ExactRandom(seed), labels=labels)

    def test(
        self,
        draws: Iterable[Any],
        *,
        k: int | None = None,
        labels: bool | None = None,
        level: object = "0.05",
    ) -> SamplerTest:
        """Test a sampler's draws, in the order drawn, against this law given K_n = k if any.

        A draw is its block sizes, or one label for each point. Where both readings fit, `labels`
        must say which. The draws may come from a Markov chain, and a run that is too short for
        its dependence raises `InputError`. The result is `rejected` at a `p_value` below `level`.

        >>> from gemexact import GEM
        >>> law = GEM(0, 1).ordered("ranked")
        >>> law.test(GEM(0, 2).sample_labels(6, size=500, seed=1)).rejected
        True
        """
        from gemexact.models.sampler_test.comparison import compare_draws

        return compare_draws(self._law, draws, k=k, labels=labels, level=level)

    def formula(self) -> Formula:
        """The general term, for `latex()` and `prove()`."""
        from gemexact.models.laws.general_formula import general_formula

        return general_formula(self._law)

    def _general(self) -> Expr:
        if self._law.outcome != "composition":
            raise InputError("the ranked law is no product over a composition. Use another order.")
        return self.formula().expression

    def _typeset(self, rising: Rising) -> str:
        return self.formula()._typeset(rising)

    def _repr_latex_(self) -> str | None:
        try:
            return self.formula()._repr_latex_()
        except InputError:  # A function that cannot be traced has no general term.
            return None
