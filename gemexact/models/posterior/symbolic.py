"""Further draws in closed form, where a count is symbolic."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import sympy

from gemexact import limits
from gemexact.algebra.exact.conversion import from_sympy
from gemexact.algebra.exact.expressions import Expr, to_sympy
from gemexact.algebra.exact.factored import ONE, ZERO, Exact, Factored, variable
from gemexact.algebra.exact.factors import unused_name
from gemexact.algebra.exact.symbols import Symbols
from gemexact.algebra.special.factorials import factorial, rising
from gemexact.combinatorics.counts import Counts
from gemexact.combinatorics.sizes import Size
from gemexact.errors import InputError, LimitError
from gemexact.formula.twins import size as part
from gemexact.models.core.collected import added, as_exact, term, written
from gemexact.models.core.composition import Composition
from gemexact.models.core.general_terms import chosen_rising, falling, stirling_term
from gemexact.models.core.kernel import GibbsKernel, TwoParameterKernel
from gemexact.models.posterior.base import WRITTEN_DRAWS, Totals


@dataclass(frozen=True, repr=False)
class AnyCounts(Totals):
    """The sample that `Composition()` stands for."""

    def __repr__(self) -> str:
        return "Composition()"


def any_counts(composition: Composition) -> AnyCounts:
    """A symbolic composition as a sample."""
    if composition != Composition():
        raise InputError("a sample takes no move. Use Composition(), and then at() on the result.")
    return AnyCounts(variable("n"), variable("k"))


def _sum(index: Factored, summand: Exact, low: Size, high: Size) -> Exact:
    return from_sympy(sympy.Sum(to_sympy(summand), tuple(map(to_sympy, (index, low, high)))))


def _delta(a: Size, b: Size) -> Expr:
    return sympy.KroneckerDelta(to_sympy(a), to_sympy(b))


def _where(condition: Expr, value: Exact) -> Exact:
    """The value where a condition holds, and else 0."""
    if condition is sympy.true:
        return value
    return from_sympy(sympy.Piecewise((to_sympy(value), condition), (0, True)))


class Further:
    """m more draws after a sample. `beside` is another count that the results will hold."""

    def __init__(self, model: GibbsKernel, sample: Counts | Totals, m: Size, beside: Size) -> None:
        self._model, self._sample, self._m, self._n, self._k = model, sample, m, sample.n, sample.k
        self._taken = Symbols(model.symbols, sample.n, sample.k, m, beside).scope()
        model.require_room(sample.n + m)

    def _index(self, letter: str) -> Factored:
        return variable(unused_name(letter, self._taken))

    def _noncentral(self, m: Size, j: Size, start: Exact, last: Size) -> Exact:
        """S(m, j; start): some of m points form j blocks, and the others join earlier ones.

        It holds for j up to `last`, which is m or more.
        """

        def left(taken: Size) -> Expr:
            """Past m a binomial coefficient is 0, and a negative length could give a pole."""
            return to_sympy(m - taken) if last == m else sympy.Max(to_sympy(m - taken), 0)

        if not j:
            return rising(start, m)
        if self._model.alpha == -1:  # The noncentral Lah number.
            ways = from_sympy(sympy.binomial(to_sympy(m), to_sympy(j)))
            return ways * from_sympy(sympy.rf(to_sympy(start + j), left(j)))
        s = self._index("s")
        ways = from_sympy(sympy.binomial(to_sympy(m), to_sympy(s)))
        rest = from_sympy(sympy.rf(to_sympy(start), left(s)))
        return _sum(s, ways * stirling_term(self._model, s, j) * rest, 0, last)

    def new(self, j: Size) -> Exact:
        """The chance of j new types, for 0 <= j <= m."""
        n, k, m, model = self._n, self._k, self._m, self._model
        return model.later_weight(n, k, m, j) * self._noncentral(m, j, n - k * model.alpha, m)

    def mean(self) -> Exact:
        """The mean number of new types."""
        return _sum(j := self._index("j"), j * self.new(j), 1, self._m)

    def seen(self, times: Size, elsewhere: Callable[..., Exact]) -> Exact:
        """The chance that the next draw is of a type that has then been seen so often.

        `elsewhere` is the posterior's own method, for few draws.
        """
        sample, n, k, model = self._sample, self._n, self._k, self._model

        def each(size: Size) -> Exact:
            joining, m = times - size, self._m
            if any(isinstance(x, int) and x < 0 for x in (joining, m - joining)):
                return ZERO
            own = rising(1 - model.alpha, times) / (model.block_weight(size) if size else ONE)
            if isinstance(m, int) and isinstance(joining, int) and m <= WRITTEN_DRAWS:
                ways = falling(m, joining) / factorial(joining)
                return ways and own * ways * elsewhere(m, m - joining, size)
            return own * self._avoiding(joining, size)

        def by_totals(size: Size) -> Exact:
            """The mean number of types of a size, given n and k."""
            ways = falling(n, size) / factorial(size)
            rest = stirling_term(model, n - size, k - 1) / stirling_term(model, n, k)
            return ways * model.block_weight(size) * rest

        def types(size: Size) -> Exact:
            if isinstance(sample, Counts):
                pairs = sample.frequencies.items()
                return as_exact(sympy.Add(*(c * _delta(size, s) for s, c in pairs)))
            if isinstance(sample, AnyCounts):
                return _sum(i, from_sympy(_delta(size, one)), 1, k)
            fits = (to_sympy(size) >= 1) & (size == 1 or to_sympy(n) >= to_sympy(size))
            return _where(fits, by_totals(size))

        one = variable(part(to_sympy(i := self._index("i"))))
        if isinstance(times, Factored) and not self._m:
            new = from_sympy(_delta(times, 0)) * model.later_weight(n, k, 1, 1)
            old = (times - model.alpha) * model.later_weight(n, k, 1, 0) * types(times)
            return as_exact(written(term(new)) + written(term(old)))
        if isinstance(sample, Counts):
            terms = [count * each(size) for size, count in sample.frequencies.items()]
        elif isinstance(times, int):
            least = max(times - self._m, 1) if isinstance(self._m, int) else 1
            if len(sizes := range(least, times + 1)) > limits.LISTED_VALUES:
                raise LimitError(
                    f"this has over {limits.LISTED_VALUES} terms. Use a symbol for the frequency."
                )
            terms = [types(size) * each(size) for size in sizes]
        elif isinstance(sample, AnyCounts):
            terms = [_sum(i, each(one), 1, k)]
        else:
            r = self._index("r")  # A weight may hold a product over i.
            terms = [_sum(r, by_totals(r) * each(r), 1, n)]
        return as_exact(written(added(map(term, [each(0), *terms]))))

    def _avoiding(self, joining: Size, size: Size) -> Exact:
        """The weight with which only so many of the m draws, and the next, are of one type."""
        n, k, m, model, new = self._n, self._k, self._m, self._model, int(not size)
        fits = (to_sympy(joining) >= 0) & (to_sympy(m) >= to_sympy(joining))
        if isinstance(model, TwoParameterKernel):
            # SymPy takes a negative integer's binomial over an index for infinite, hence a case.
            start, indexed = model.theta + n, isinstance(size, Factored)
            ways = chosen_rising(
                m, joining, start - size + model.alpha, fits=indexed or not joining
            )
            ways = _where(fits, ways) if indexed else ways
            return model.opening(k) ** new * ways / factorial(joining) / rising(start, m + 1)
        j, start = self._index("j"), n - size - (k - 1 + new) * model.alpha
        # SymPy does inner sums first, and may search without end if a range holds an outer index.
        last = m if isinstance(size, Factored) else m - joining
        others = self._noncentral(m - joining, j, start, last)
        summand = model.later_weight(n, k, m + 1, j + new) * others
        ways = from_sympy(sympy.binomial(to_sympy(m), to_sympy(joining)))
        return _where(fits if joining else sympy.true, ways * _sum(j, summand, 0, last))
