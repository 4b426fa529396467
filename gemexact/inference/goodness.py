"""Whether the fitted model explains how many types were seen once, twice, and so on."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from math import ceil, sqrt
from typing import NamedTuple

import numpy as np
from flint import arb
from gmpy2 import mpq

from gemexact import limits
from gemexact.algebra.balls import precise
from gemexact.algebra.exact.lazy import Expr, to_sympy
from gemexact.combinatorics.counts import Counts
from gemexact.combinatorics.sizes import read_count, read_size
from gemexact.errors import LimitError
from gemexact.inference.estimates import Estimate
from gemexact.inference.likelihoods import NoEstimate
from gemexact.models.yule_simon.distribution import YuleSimon
from gemexact.numerics.randomness import read_seed
from gemexact.output.summaries import Summarized, Summary

_SIMULATED_TYPES = 20_000
_BATCH = 200
_EDGES = (1, 2, 3, *(2**i for i in range(2, 13)))


class Class(NamedTuple):
    """The types that were seen some range of times."""

    name: str
    observed: int
    expected: float


def classes(counts: Counts, best: Estimate) -> list[Class]:
    """The k observed types, and the same number shared out as the fitted model would."""
    edges = _EDGES[: bisect_left(_EDGES, max(counts.frequencies)) + 1]
    observed = [0] * (len(edges) + 1)
    for m, types in counts.frequencies.items():
        observed[bisect_left(edges, m)] += types
    if "rho" in best.parameters:
        tails = [1.0, *(float(YuleSimon(best.parameters["rho"]).sf(m)) for m in edges), 0.0]
        shares = -np.diff(tails)
    else:
        shares = np.add.reduceat(_spectrum(counts, best, edges[-1]), [0, *edges[:-1]])
        shares = np.append(shares, max(1 - shares.sum(), 0))
    names = [f"{a + 1}-{b}" if a + 1 < b else str(b) for a, b in zip([0, *edges], edges)]
    names.append(f"{edges[-1] + 1}+")
    return list(map(Class, names, observed, (float(counts.k) * shares).tolist()))


def _spectrum(counts: Counts, best: Estimate, largest: int) -> np.ndarray:
    """The mean numbers of blocks of size 1..largest, over the mean number of blocks."""
    n, start = counts.n, best.given((1,))
    j = np.arange(1.0, min(largest, n))
    with precise(best.bits):
        first = float(n * start.discovery(n - 2) / (1 + start.expected_new(n - 1)))
        rest, total = float(1 - best.alpha), float(best.alpha + best.parameters["theta"])
    ratios = (float(n) - j) / (j + 1) * (j - 1 + rest) / (float(n) - j - 1 + total)
    return np.pad(np.cumprod([first, *ratios]), (0, largest - 1 - len(j)))


def _distance(table: list[Class]) -> float:
    """Freeman and Tukey's, which needs no class to be large."""
    return 4 * sum((sqrt(observed) - sqrt(expected)) ** 2 for _, observed, expected in table)


def _simulated(
    counts: Counts, best: Estimate, size: int, rng: np.random.Generator
) -> Iterator[Counts]:
    if "rho" in best.parameters:
        for _ in range(size):  # Geometric counts, whose chance of success is exp(-W).
            w = np.minimum(rng.exponential(1 / float(best.parameters["rho"]), counts.k), 600)
            sizes = 1 + rng.exponential(size=counts.k) // -np.log1p(-np.exp(-w))
            yield Counts(list(map(int, sizes)))
        return
    with precise(best.bits):
        rest, total = float(1 - best.alpha), float(best.alpha + best.parameters["theta"])
    # Blocks in order of appearance. A sample that needs far more than were seen is dropped.
    left, blocks = np.full(size, counts.n), list[np.ndarray]()
    while left.any() and len(blocks) < 4 * counts.k + 50:
        share = rng.beta(rest, total + len(blocks) * float(best.alpha), size)
        blocks.append(rng.binomial(np.maximum(left - 1, 0), share) + (left > 0))
        left -= blocks[-1]
    yield from (Counts(sizes.tolist()) for sizes in np.transpose(blocks)[left == 0])


@dataclass(frozen=True, repr=False)
class GoodnessOfFit(Summarized):
    """A small `p_value` speaks against the model. `method` says how it was found."""

    counts: Counts
    _classes: list[Class]
    _p_value: mpq
    method: str

    @property
    def p_value(self) -> Expr:
        """The p-value, as a SymPy rational."""
        return to_sympy(self._p_value)

    def findings(self) -> Summary:
        """The summary without its lines on the data."""
        p, table = f"{float(self._p_value):.4g}", [(*c[:2], f"{c[2]:.1f}") for c in self._classes]
        rows = [
            (f"types seen {name}", f"observed {seen}, fitted {mean}") for name, seen, mean in table
        ]
        rows.append(("p-value", f"{p} ({self.method})"))
        if self._p_value <= mpq(1, 20):
            rows.append(
                (
                    "note",
                    "The model fits these counts badly. Do not rely on its errors "
                    "or intervals, which assume that it is true.",
                )
            )
        entries = {name: {"observed": seen, "fitted": mean} for name, seen, mean in table}
        found = {"p_value": p, "method": self.method, "spectrum": entries}
        return Summary(rows, {"goodness_of_fit": found})

    def summary(self) -> Summary:
        return Summary.of(self.counts).joined(self.findings())


def goodness_of_fit(
    counts: Counts, best: Estimate, refit: Callable[[Counts], Estimate], samples: int, seed: object
) -> GoodnessOfFit:
    """A parametric bootstrap of the Freeman-Tukey statistic, or with many types a chi-square."""
    samples, seed = read_count(read_size(samples, "samples", 1)), read_seed(seed)
    if samples > limits.SIMULATED_SAMPLES:
        raise LimitError(f"samples is over {limits.SIMULATED_SAMPLES:,}. Ask for fewer.")
    table = classes(counts, best)
    if counts.k > _SIMULATED_TYPES:
        return GoodnessOfFit(counts, table, _chi_square(table), "approximate, from chi-square")
    if counts.n > limits.SIMULATED_DRAWS:  # NumPy's integers end soon after.
        raise LimitError(f"a check takes n up to {limits.SIMULATED_DRAWS:.0e}. Plot the fit.")
    rng, distances = np.random.default_rng(seed), []
    for done in range(0, samples, _BATCH):
        for sample in _simulated(counts, best, min(_BATCH, samples - done), rng):
            with suppress(NoEstimate):
                distances.append(_distance(classes(sample, refit(sample))))
    as_far = int(np.sum(np.array(distances) >= _distance(table) - 1e-9))
    method = f"simulated; {as_far} of {len(distances)} refitted samples fit as badly; seed {seed}"
    return GoodnessOfFit(counts, table, mpq(as_far + 1, len(distances) + 1), method)


def _chi_square(table: list[Class]) -> mpq:
    """Rounded up. The fitted parameters take no degree of freedom, which errs towards the model."""
    large, small = [c for c in table if c.expected >= 5], [c for c in table if c.expected < 5]
    pooled = Class("", sum(c.observed for c in small), sum(c.expected for c in small))
    with precise():
        tail = arb(_distance([*large, pooled]) / 2).gamma_upper(
            arb(max(len(large) - (not small), 1)) / 2, regularized=1
        )
    return mpq(max(ceil(10_000 * float(tail)), 1), 10_000)
