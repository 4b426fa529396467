"""A prediction of the number of new types, and an interval from means and variances alone."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import cbrt, erfc, sqrt
from typing import TYPE_CHECKING, Any, TypeAlias

from gmpy2 import mpq

from gemexact.combinatorics.sizes import read_count
from gemexact.errors import LimitError, quote
from gemexact.models.future import FURTHER_DRAWS, Future, first_true, read_share
from gemexact.output.summaries import Summarized, Summary, readable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from gemexact.models.ball_posterior import BallPosterior

Mixture: TypeAlias = Sequence[tuple[float, "BallPosterior"]]
_POINTS = 24


def read_request(m: object, level: object) -> tuple[int, mpq]:
    if (m := read_count(m, "m")) > FURTHER_DRAWS:
        raise LimitError(f"m = {quote(m)} is over {FURTHER_DRAWS:.0e}. Use a smaller one.")
    return m, read_share(level, "the level")


def approximate_interval(mixture: Mixture, m: int, level: mpq) -> tuple[int, int]:
    """Cut a weight of (1 - level)/2 off each end, from the mean and variance of each law."""
    laws = [(weight, *posterior.moments(m)) for weight, posterior in mixture]
    tail = float((1 - level) / 2)

    def mass(j: int, side: int) -> float:
        return sum(w * erfc(side * _deviate(j, *law) / sqrt(2)) for w, *law in laws) / 2

    tests: list[Callable[[int], bool]] = [
        lambda j: j >= m or mass(j, -1) >= tail,
        lambda j: j >= m or mass(j, 1) <= tail,
    ]
    low, high = map(first_true, tests)
    return low - (low >> 48), min(high + (high >> 48), m)  # Floats resolve no finer.


def _deviate(j: int, mean: float, variance: float) -> float:
    """The z with P(J <= j) near Phi(z), by the approximation of Camp and Paulson.

    J is taken as binomial or negative binomial, whichever has this mean and variance.
    """
    excess = variance / mean - 1
    if excess >= 0:
        ratio, spread = mean / (j + 1), excess / mean / 9
    elif (left := mean + j * excess) > 0:
        ratio, spread = left * mean / variance / (j + 1), -excess / left / 9
    else:
        return float("inf")
    own, root = 1 / (9 * (j + 1)), cbrt(ratio)
    return (1 - own - root * (1 - spread)) / sqrt(own + root**2 * spread)


@dataclass(frozen=True, repr=False, eq=False)
class Prediction(Summarized):
    """The new types in m more draws. `interval` holds its ends, and `method` says what it is."""

    posterior: Future
    m: int
    interval: tuple[int, int]
    method: str
    _level: mpq
    _mixture: Mixture
    notes: tuple[str, ...] = ()

    @property
    def expected_new(self) -> Any:
        return self.posterior.expected_new(self.m)

    @property
    def discovery(self) -> Any:
        """The probability that the draw after those m is of a new type."""
        return self.posterior.discovery(self.m)

    @property
    def _name(self) -> str:
        return f"{float(100 * self._level):.12g}% interval"

    def plot(self) -> Figure:
        """The discovery curve: rarefaction up to the sample, then the mean and its interval."""
        from gemexact.output.plots import plot_discovery

        counts, balls = self.posterior.counts, self.posterior.balls
        n, k = counts.n, counts.k
        before, after = (
            sorted({size * i**2 // _POINTS**2 for i in range(_POINTS + 1)}) for size in (n, self.m)
        )
        bands = [approximate_interval(self._mixture, m, self._level) for m in after[:-1]]
        return plot_discovery(
            {size: balls.rarefaction(size) for size in before},
            {n + m: k + float(balls.expected_new(m)) for m in after},
            [(k + low, k + high) for low, high in (*bands, self.interval)],
            f"approximate {self._name}",
            f"{counts.description}\n{self.posterior.model_text}",
        )

    def summary(self) -> Summary:
        counts, m, (low, high) = self.posterior.counts, self.m, self.interval
        later, now = self.posterior.printable(m), self.posterior.printable(0)
        mean, discovery, coverage = later.expected_new(m), later.discovery(m), now.coverage()
        rows = [
            ("model", self.posterior.model_text),
            ("more draws", f"{m:,}"),
            ("mean new types", readable(mean)),
            (self._name, f"{low:,} to {high:,} ({self.method})"),
            ("next is new", f"{readable(discovery)} (the chance at draw {counts.n + m + 1:,})"),
            ("coverage now", readable(coverage)),
            *(("note", note) for note in self.notes),
        ]
        fields = {
            "model": self.posterior.model_text,
            "more": m,
            "expected_new": mean,
            "interval": self.interval,
            "level": float(self._level),
            "method": self.method,
            "discovery": discovery,
            "coverage": coverage,
            "notes": self.notes,
        }
        return Summary.of(counts).joined(Summary(rows, fields))
