"""Tails of statistics of allele counts, under Ewens's law given the number of alleles.

That law gives c_m alleles of count m, for each m, the weight 1 over the product of m^c_m c_m!.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from math import isqrt
from typing import Any, TypeAlias

from gmpy2 import mpq

# From the value of a statistic, a count and a number of further alleles with it: the new value.
Extension: TypeAlias = Callable[[int, int, int], int]


class _Exhausted(Exception):
    pass


def searched_tail(
    n: int, k: int, extend: Extension, start: int, threshold: int, steps: int
) -> mpq | None:
    """P(statistic >= threshold), or None if that takes more than so many steps.

    Counts are chosen from the smallest up. The statistic must be Schur-convex or Schur-concave, so
    that its extremes are at the most even and the least even way to finish. A branch that lies
    wholly on one side of the threshold is then not followed.
    """

    def branches(genes: int, alleles: int, least: int) -> Iterator[tuple[mpq, int, int]]:
        nonlocal steps
        for m in range(least, genes // alleles + 1):
            share = mpq(1)
            for times in range(1, alleles + 1):
                share /= m * times
                rest, left = genes - times * m, alleles - times
                if (steps := steps - 1) < 0:
                    raise _Exhausted
                if rest >= left * (m + 1) if left else not rest:
                    yield share, m, times

    @cache
    def whole(genes: int, alleles: int, least: int) -> mpq:
        if alleles < 2:
            return mpq(1, genes or 1)
        choices = branches(genes, alleles, least)
        return sum(x * whole(genes - c * m, alleles - c, m + 1) for x, m, c in choices)

    def tail(genes: int, alleles: int, least: int, value: int) -> mpq:
        even = uneven = value
        if alleles:
            size, larger = divmod(genes, alleles)
            even = extend(extend(value, size, alleles - larger), size + 1, larger)
            uneven = extend(extend(value, least, alleles - 1), genes - least * (alleles - 1), 1)
        if (even >= threshold) == (uneven >= threshold):
            return whole(genes, alleles, least) if even >= threshold else 0
        choices = branches(genes, alleles, least)
        return sum(
            x * tail(genes - c * m, alleles - c, m + 1, extend(value, m, c)) for x, m, c in choices
        )

    try:
        return tail(n, k, 1, start) / whole(n, k, 1)
    except (_Exhausted, RecursionError):
        return None


def simulated(n: int, k: int, samples: int, seed: int) -> tuple[Any, Any]:
    """For each of so many samples, in floating point: the sum of m^2, and that of log m.

    Let c(t, j) be the weight of j alleles among t genes. The allele of the last gene leaves t of
    nu genes with a chance in proportion to c(t, j - 1), and these add up to nu c(nu, j).
    """
    import numpy as np

    logs, gap = np.log(np.arange(1.0, n + 1)), isqrt(k) + 1

    def columns(column: Any, count: int) -> Iterator[Any]:
        """By t from 0, the logarithm of the sum of c(., j) up to t, for this j and later ones."""
        for _ in range(count):
            yield column
            column = np.logaddexp.accumulate(np.append(-np.inf, column[:-1] - logs))

    # They are needed last to first, so only some are kept, and the others are made again.
    kept = [x for j, x in enumerate(columns(np.zeros(n + 1), k)) if j % gap == 0]
    rng, left = np.random.default_rng(seed), np.full(samples, n)
    squares, logarithms = np.zeros(samples, np.int64), np.zeros(samples)
    while kept:
        for column in [*columns(kept.pop(), min(gap, k - gap * len(kept)))][::-1]:
            heights = column[left - 1] - rng.standard_exponential(samples)
            sizes = left - column.searchsorted(heights)
            squares += sizes**2
            logarithms += logs[sizes - 1]
            left -= sizes
    return squares, logarithms
