"""Further draws from GEM(alpha, theta), where the parameters and the results are balls."""

from __future__ import annotations

from collections.abc import Callable
from itertools import accumulate, takewhile
from typing import Any

from flint import arb
from gmpy2 import mpq

from gemexact.algebra.balls import precise, to_fmpq
from gemexact.algebra.factored import Exact, split
from gemexact.algebra.lazy import to_sympy
from gemexact.errors import InputError
from gemexact.models.future import Future
from gemexact.models.prediction import Prediction, approximate_interval, read_request
from gemexact.output.summaries import readable

INTERVAL_FROM_LAW = 2_000
_ROUGH = (
    "With no repeats and n - k alpha < 1, this interval can hold far less than its level. "
    f"Up to m = {INTERVAL_FROM_LAW:,} it is certified."
)


class BallPosterior(Future):
    """`bits` is the precision to work with, before any that a large m needs."""

    def __init__(self, alpha: arb, theta: arb, counts: Any, bits: int) -> None:
        super().__init__(alpha, theta, counts)
        self._bits = bits

    @classmethod
    def at(cls, alpha: Exact, theta: Exact, counts: Any) -> BallPosterior:
        """Exact numbers can cancel no further than they are long."""
        parts = [part for x in (alpha, theta) for part in split(x)[0].as_integer_ratio()]
        bits = 256 + 4 * max(int(part).bit_length() for part in [*parts, counts.n])
        with precise(bits):
            return cls(_ball(alpha), _ball(theta), counts, bits)

    @property
    def model_text(self) -> str:
        return f"GEM({readable(self._alpha)}, {readable(self._theta)})"

    @property
    def balls(self) -> BallPosterior:
        return self

    def predict(self, m: object, level: object = 0.95) -> Prediction:
        m, level = read_request(m, level)
        mixture = [(1.0, self)]
        if m > INTERVAL_FROM_LAW:
            method, interval = "approximate", approximate_interval(mixture, m, level)
        else:
            method, interval = "from the law", self._give(self._interval, m, level)
        method += "; takes the parameters as known"
        rough = m > INTERVAL_FROM_LAW and self.counts.n - self.counts.k * self._alpha < 1
        return Prediction(self, m, interval, method, level, mixture, (_ROUGH,) * rough)

    def cumulants(self, m: int) -> tuple[float, float, float]:
        """The mean, variance and third cumulant of the number of new types, rounded. m > 0."""
        bits = self._bits
        while True:  # The variance is positive, so enough bits outlast the cancellation.
            point = BallPosterior(self._alpha.mid(), self._theta.mid(), self.counts, bits)
            mean, variance, third = point._give(point._cumulants, m)
            if variance > 2**40 * (variance.rad() + third.rad()):
                return float(mean), float(variance), float(third)
            bits *= 2

    def _cumulants(self, m: int) -> tuple[arb, arb, arb]:
        alpha, start, mean = self._alpha, self._theta + self.counts.n, self._expected_new(m)
        if alpha == 0:  # The draws are new independently, with the chances theta/(start + i).
            squares, cubes = (
                self._theta**s * (arb(s).zeta(start) - arb(s).zeta(start + m)) for s in (2, 3)
            )
            return mean, mean - squares, mean - 3 * squares + 2 * cubes
        # With c = k + theta/alpha, the mean of (c + J)_r is (c)_r times a ratio.
        c = self._opening() / alpha
        second, third = (c.rising(r) * self._ratio(start + r * alpha, start, m) for r in (2, 3))
        variance = second - (c + mean).rising(2)
        return mean, variance, third - (c + mean).rising(3) - 3 * (c + mean + 1) * variance

    def _interval(self, m: int, level: mpq) -> tuple[int, int]:
        """Each tail that is left out is shown to hold under half of 1 - level."""
        law, tail = list(self._new_species(m).values()), arb(to_fmpq((1 - level) / 2))
        low, high = (
            len(list(takewhile(tail.__gt__, accumulate(side)))) for side in (law, reversed(law))
        )
        return low, m - high

    def _give(self, formula: Callable[..., Any], *arguments: Any) -> Any:
        with precise(self._bits + 2 * sum(x.bit_length() for x in arguments if type(x) is int)):
            value = formula(*arguments)
            return arb(value) if type(value) is int else value

    def _rising(self, x: arb | int, m: int) -> arb:
        return arb(x).rising(m)

    def _ratio(self, x: arb | int, y: arb | int, m: int, among: int = 1) -> arb:
        return self._rising(x, m) / self._rising(y, m)

    def _harmonic(self, x: arb, m: int) -> arb:
        return (x + m).digamma() - x.digamma() if m else arb(0)

    def _misses(self, m: int, chance: mpq) -> bool:
        excess = self._give(lambda m: self._discovery(m) - to_fmpq(chance), m)
        if excess.contains(0):
            raise InputError(
                f"the coverage after {m:,} more draws cannot be told from the one asked for. "
                "Ask for a slightly different one."
            )
        return bool(excess > 0)


def _ball(value: Exact) -> arb:
    if isinstance(value, mpq):
        return arb(to_fmpq(value))
    from gemexact.algebra.enclosure import ball

    return ball(to_sympy(value))
