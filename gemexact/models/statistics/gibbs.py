"""Sums over the partitions of a Gibbs model in which a few blocks are marked.

The marked blocks are a coefficient of a product of series, and the other points give a Stirling
number. With alpha = p/q, a block of size m carries the factor q^(m - 1) and the weight for k
blocks q^(k - n), so that the Stirling numbers are integers or polynomials.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import accumulate, count, repeat
from math import factorial
from operator import mul, sub
from typing import Any

from gemexact import limits
from gemexact.algebra.exact.factored import ONE, is_symbolic
from gemexact.algebra.special.stirling import next_row
from gemexact.combinatorics.set_partitions import set_partitions
from gemexact.errors import LimitError
from gemexact.models.core.kernel import GibbsKernel, TwoParameterKernel
from gemexact.models.statistics.features import possible_sizes
from gemexact.numerics.arithmetic import Arithmetic, Number, Numerators, Series, is_zero

_FEW_TERMS, _MOST_DEGREE = 4, 4


def _as_polynomial(values: list[Any], alpha: Any) -> list[Any] | None:
    """From p(1), p(2), ...: its coefficients in 1 and the m (m - alpha)_e, if its degree is low."""
    newton: list[Any] = []
    while any(values):
        if len(newton) > _MOST_DEGREE:
            return None
        newton.append(ONE * values[0] / factorial(len(newton)))
        values = list(map(sub, values[1:], values))
    # Division by m, m - alpha, m - alpha + 1, ... in turn, in the basis (m - 1) ... (m - d).
    found = []
    for root in [0, *(alpha - e for e in range(len(newton)))][: len(newton)]:
        for d in range(len(newton) - 1, 0, -1):
            newton[d - 1] += (root - d) * newton[d]
        found.append(newton.pop(0))
    return found


class Budget:
    """The work that recursions may still take, in steps on short numbers."""

    def __init__(self, steps: float) -> None:
        self.left = steps

    def require(self, steps: float) -> None:
        """Raise `LimitError` unless so many are left."""
        if steps > self.left:
            raise LimitError(
                f"the recursion for this statistic takes over {limits.RECURSION_STEPS:,} steps, "
                "counted by the length of their numbers. Use a smaller n, ask for digits, or "
                "estimate it from exact draws (sample)."
            )


class Partitions:
    """The partitions of n >= 1 points in a Gibbs model, given k blocks if there is a k."""

    def __init__(
        self, model: GibbsKernel, n: int, k: int | None, numbers: Arithmetic, budget: Budget
    ) -> None:
        self.model, self.n, self.k, self.numbers, self.budget = model, n, k, numbers, budget
        self.sizes, self.alpha = possible_sizes(n, k), numbers.number(model.alpha)
        parameters = [self.alpha]
        # The two-parameter weights sum the unmarked points in closed form.
        self.theta: Number = None
        if k is None and isinstance(model, TwoParameterKernel):
            parameters.append(theta := numbers.number(model.theta))
            self.theta = theta
        if k is None:
            model.require_law(n, numbers, limits.BLOCKS)
        self.q = 1 / numbers.numerators(parameters).split(parameters)[0]
        self._costs = numbers.costs(n, parameters, symbolic=k is None and model.is_symbolic(n))

    def given(self, k: int) -> Partitions:
        """The same partitions, given k blocks."""
        return Partitions(self.model, self.n, k, self.numbers, self.budget)

    def cost(self, steps: float = 0, products: float = 0, quotients: float = 0) -> float:
        """Of steps with a short factor, products of long numerators, and operations on numbers."""
        return float(sum(map(mul, self._costs, (steps, products, quotients))))

    def spend(self, steps: float = 0, products: float = 0, quotients: float = 0) -> None:
        """Take that `cost` from the budget, or raise `LimitError`."""
        self.budget.require(cost := self.cost(steps, products, quotients))
        self.budget.left -= cost

    @cached_property
    def heads(self) -> list[Number]:
        """By the number of blocks from 0, the weight. It ends with the last that is not 0."""
        n, k, numbers = self.n, self.k, self.numbers
        if k is None:
            weights = self.model.later_weights(1, 1, n - 1, numbers)
        else:
            weights = [numbers.number(0)] * (k - 1) + [
                1 / numbers.stirling_number(n, k, self.alpha)
            ]
        while is_zero(weights[-1]):
            weights.pop()
        powers = accumulate(repeat(self.q), mul, initial=self.q**-n)
        return list(map(mul, [numbers.number(0), *weights], powers))

    @cached_property
    def counts(self) -> list[int]:
        """The numbers of blocks that can occur."""
        return [k for k, head in enumerate(self.heads) if not is_zero(head)]

    @cached_property
    def blocks(self) -> Series:
        """m -> w(m)/m!, for the possible sizes."""
        ratios = (self.q * (m - self.alpha) / (m + 1) for m in range(1, self.sizes.stop - 1))
        found = enumerate(accumulate(ratios, mul, initial=self.numbers.number(1)), 1)
        return {m: x for m, x in found if m in self.sizes}

    def weighted(self, values: Mapping[int, Any]) -> Series:
        """The series of one block, with an exact factor for each size."""
        return {m: self.blocks[m] * self.numbers.number(x) for m, x in values.items() if x}

    def numerators(self, *groups: Iterable[Number]) -> Numerators:
        """Numerators for these numbers, and for the Stirling numbers."""
        return self.numbers.numerators([self.alpha, self.q], *groups)

    def stirling(self, ring: Numerators, width: int) -> tuple[Any, list[Any]]:
        """As numerators, q and the multiples 0, p, 2p, ... for a row of this width."""
        p, q = ring.split([self.alpha * self.q, self.q])[1]
        return q, [p * j for j in range(width)]

    def rests(
        self, marked: int, others: Sequence[int], heads: Sequence[Number] | None = None
    ) -> Iterator[Number]:
        """For some rising numbers of other points, their weight beside the marked blocks."""
        numbers, done = self.numbers, 0
        if heads is None and self.theta is not None:
            start, weight = self.theta + marked * self.alpha, self.heads[marked]
            for points in others:
                weight *= numbers.rising(start + done, points - done) * self.q ** (points - done)
                yield weight
                done = points
            return
        heads = (heads or self.heads)[marked : marked + others[-1] + 1]
        self.spend(others[-1] * len(heads) / 2, len(others) * len(heads) / 2, len(others))
        ring = self.numerators(heads)
        (q, shifts), weigh = self.stirling(ring, len(heads)), ring.weigher(heads)
        row = [q**0]
        for points in others:
            for i in range(done, points):
                row = next_row(row, q * i, shifts)
            yield weigh(row)
            done = points

    def shares(
        self, series: Series, marked: int, heads: Sequence[Number] | None = None
    ) -> dict[int, Number]:
        """The terms of `marked_mean`, by the total size of the marked blocks."""
        self.spend(quotients=3 * len(series))
        totals = sorted(series, reverse=True)
        rests = self.rests(marked, [self.n - total for total in totals], heads)
        ways = self._ways(totals)
        return {total: series[total] * ways[total] * rest for total, rest in zip(totals, rests)}

    def _ways(self, totals: Sequence[int]) -> dict[int, Number]:
        """n!/(n - total)!, for falling totals."""
        ways, done, found = self.numbers.number(1), 0, {}
        for total in reversed(totals):
            ways *= self.numbers.rising(self.numbers.number(self.n - total + 1), total - done)
            found[done := total] = ways
        return found

    def marked_mean(
        self, series: Series, marked: int, heads: Sequence[Number] | None = None
    ) -> Number:
        """The mean of a sum over all lists of so many distinct blocks.

        `series` is the product of their `weighted` series, and `heads` may hold a factor in k.
        """
        numbers, n = self.numbers, self.n
        if marked >= len(self.heads) or not series:
            return numbers.number(0)
        if len(series) <= _FEW_TERMS or (heads is None and self.theta is not None):
            return numbers.total(self.shares(series, marked, heads).values())
        # Horner's rule, since the steps of the Stirling recurrence commute.
        heads, totals = (heads or self.heads)[marked:], range(min(series), n + 1)
        self.spend(len(totals) * len(heads) / 2, 0, len(totals) + len(heads))
        ways, zero = self._ways(totals[::-1]), numbers.number(0)
        ring = self.numerators(heads, series.values())
        unit, terms = ring.split([series.get(total, zero) * ways[total] for total in totals])
        (q, shifts), row = self.stirling(ring, len(heads)), list[Any]()
        for total, term in zip(totals, terms):
            row = next_row(row, q * (n - total), shifts, term)
        return unit * ring.weigher(heads)(row)

    def convolve(self, a: Series, b: Series) -> Series:
        """The product of two series, as far as n points reach."""
        self.spend(quotients=self.numbers.convolution_cost(a, b))
        return self.numbers.convolve(a, b, self.n)

    def mean(
        self,
        sums: Sequence[Mapping[int, Any]],
        product: Mapping[int, Any] | None,
        of_count: Sequence[Any] | None,
    ) -> Number:
        """The mean of some sums over the blocks, times a product over them, times a factor in k.

        The sums' terms fall into groups that are at one block. Their values, and those of the
        other two factors, are exact and given by size, or by k from 0.
        """
        numbers, heads = self.numbers, None
        if of_count is not None:
            heads = [head * numbers.number(x) for head, x in zip(self.heads, of_count)]
        if len(sums) == 1 and product is None and (heads or self.theta is None):
            if (mean := self._of_polynomial(sums[0], heads or self.heads)) is not None:
                return mean
        # Equal sums are one object, so that equal groups are computed once.
        names = [next(i for i, other in enumerate(sums) if other is x) for x in sums]

        @cache
        def series(*groups: tuple[int, ...]) -> Series:
            if len(groups) != 1:
                halves = (series(*groups[1:]), series(groups[0])) if groups else ()
                return self.convolve(*halves) if groups else {0: numbers.number(1)}
            values = product or dict.fromkeys(self.sizes, 1)
            for i in groups[0]:
                values = {m: x * sums[i][m] for m, x in values.items()}
            return self.weighted(values)

        ways = Counter(
            tuple(sorted(tuple(sorted(names[i - 1] for i in group)) for group in grouping))
            for grouping in set_partitions(len(sums))
        )
        terms = []
        for groups, times in ways.items():
            if product is None:
                terms.append(times * self.marked_mean(series(*groups), len(groups), heads))
            else:
                later = (heads or self.heads)[len(groups) :]
                terms.append(times * self._with_product(series(*groups), series(()), later))
        return numbers.total(terms)

    def _of_polynomial(self, values: Mapping[int, Any], heads: Sequence[Number]) -> Number | None:
        """The mean of one sum whose term is a polynomial in the sizes below n, and else None.

        With the term m (m - alpha)_e, the block is as if it had 1 + e points before n - 1 more
        arrive. That is a row of noncentral Stirling numbers, which is quicker than the triangle.
        """
        n, numbers, q, alpha = self.n, self.numbers, self.q, self.alpha
        if self.k is not None or n < 2 or is_symbolic(self.model.alpha, *values.values()):
            return None
        coefficients = _as_polynomial([values[m] for m in range(1, n)], self.model.alpha)
        if coefficients is None:
            return None
        alone = q ** (n - 1) * numbers.rising(1 - alpha, n - 1) * numbers.number(values[n])
        terms, ring = [heads[1] * alone], self.numerators(heads)
        for points, c in enumerate(coefficients):
            if c:
                self.spend(quotients=n)
                scales = q ** (n - 1), [1 / q] * (n - 1)
                unit, row = ring.split(numbers.stirling_row(alpha, points or 1, 1, n - 1, *scales))
                if points:
                    unit *= n * numbers.rising(1 - alpha, points - 1)
                else:
                    row = list(map(mul, row, count(1)))
                terms.append(numbers.number(c) * unit * ring.weigher(heads[2:])(row[1:]))
        return numbers.total(terms)

    def _with_product(self, series: Series, block: Series, heads: Sequence[Number]) -> Number:
        """Here the unmarked blocks have a factor too, so they are powers of their series."""
        self.budget.require(
            self.cost(quotients=len(heads) * self.numbers.convolution_cost(block, block) / 2)
        )
        terms, ways = [], self.numbers.factorial(self.n)
        for j, head in enumerate(heads):
            if j:
                series, ways = self.convolve(series, block), ways / j
            terms.append(head * ways * series.get(self.n, 0))
        return self.numbers.total(terms)
