"""Further draws from GEM(alpha, theta), where the parameters and the results are balls."""

from __future__ import annotations

from contextlib import suppress
from copy import copy
from itertools import accumulate, takewhile
from typing import Any

from flint import arb
from gmpy2 import mpq

from gemexact import limits
from gemexact.algebra.balls import precise, to_fmpq
from gemexact.errors import InputError
from gemexact.models.core.kernel import GibbsKernel, two_parameter_ratios
from gemexact.models.posterior.base import FEWER_DRAWS, Formula, Predictive
from gemexact.models.posterior.prediction import Prediction, read_request
from gemexact.numerics.coins import falling_moments, reciprocals
from gemexact.numerics.digits import Balls, has_digits, read_digits
from gemexact.numerics.tail_bounds import Imprecise, Moments, upper_end
from gemexact.output.summaries import readable

INTERVAL_FROM_LAW = 10_000
_MOMENTS = 128
_INTERVAL_DIGITS = 10


class BallPosterior(Predictive):
    """A posterior on balls. `bits` is its precision, before any more that a large m needs."""

    _numbers = Balls(30, rough=False)

    def __init__(
        self, alpha: arb, theta: Any, sample: Any, bits: int, kernel: GibbsKernel | None = None
    ) -> None:
        """`kernel` is the exact model, if there is one. It knows which weights are exactly 0."""
        super().__init__(alpha, theta, sample)
        self._bits, self._kernel = bits, kernel

    @property
    def model_text(self) -> str:
        return f"GEM({readable(self._alpha)}, {readable(self._theta)})"

    @property
    def balls(self) -> BallPosterior:
        return self

    def predict(self, m: object, level: object = 0.95) -> Prediction:
        """The mean number of new types in m more draws, with an interval."""
        m, level = read_request(m, level)
        method = "from the law" if self._from_law(m) else "from its moments, and errs wide"
        method += "; takes the parameters as known"
        return Prediction(self, m, self.interval(m, level), method, level, self.interval)

    def _from_law(self, m: int) -> bool:
        """With a negative alpha, J may have fewer values than `upper_end` needs."""
        return m <= INTERVAL_FROM_LAW or bool(self._alpha < 0)

    def interval(self, m: int, level: mpq) -> tuple[int, int]:
        """Ends for the number of new types, beyond each of which lies under (1 - level)/2."""
        if self._from_law(m):
            return self._interval(m, level)
        # The moments are taken at the midpoints, which moves the chance of each draw by little.
        spread = self._theta.rad() + self.counts.k * self._alpha.rad()
        with precise(self._bits):
            tail = to_fmpq((1 - level) / 2) - m * spread * (1 + 1 / (self._theta + self.counts.n))
        bits = self._bits + 8 * _MOMENTS
        while True:
            with suppress(Imprecise), precise(bits):
                moments = self._moments(m, _MOMENTS)
                return m - upper_end(moments.mirrored(m), m, tail), upper_end(moments, m, tail)
            bits *= 2

    def cumulants(self, m: int) -> tuple[float, float, float]:
        """The mean, variance and third cumulant of the number of new types, rounded. m > 0."""
        bits = self._bits + 2 * m.bit_length()
        while True:  # The variance is positive, so enough bits outlast the cancellation.
            with precise(bits):
                moments = self._moments(m, 3)
                mean = moments.values[1] + moments.roots[0]
                _, variance, third = moments.about([mean] * 3)
            if variance > 2**40 * (variance.rad() + third.rad()):
                return float(mean), float(variance), float(third)
            bits *= 2

    def _moments(self, m: int, order: int) -> Moments:
        """Of the number J of new types, at the midpoints of the parameters."""
        alpha, theta, orders = self._alpha.mid(), self._theta.mid(), range(order + 1)
        start = theta + self.counts.n
        if alpha != 0:  # With c = k + theta/alpha, the mean of (c + J)_r is (c)_r times a ratio.
            c, below = self.counts.k + theta / alpha, start.rising(m)
            values = [c.rising(r) * (start + r * alpha).rising(m) / below for r in orders]
            return Moments(values, [-c - r for r in orders])
        # The draws are new independently, with the chances theta/(start + i).
        return Moments(falling_moments(theta, start, m, order), list(map(arb, orders)))

    def _interval(self, m: int, level: mpq) -> tuple[int, int]:
        """Each tail that is left out is shown to hold under half of 1 - level."""
        with precise(self._bits):
            law = self._on(Balls(_INTERVAL_DIGITS))._law(m)
            tail = arb(to_fmpq((1 - level) / 2))
            low, high = (
                len(list(takewhile(tail.__gt__, accumulate(side)))) for side in (law, law[::-1])
            )
        return low, m - high

    def _on(self, numbers: Any) -> BallPosterior:
        view = copy(self)
        view._numbers = numbers
        return view

    def _evaluate(self, formula: Formula, m: Any = 0, digits: object = None) -> Any:
        with precise(self._bits + 2 * m.bit_length()):
            count = 0 if digits is None else read_digits(digits)
            value = formula(self._on(Balls(count)) if count else self)
            value = arb(value) if type(value) is int else value
            if count and not has_digits(value, count):
                raise InputError(f"the parameters do not fix {count} digits. Ask for fewer.")
            return value

    def _new_species(self, m: int) -> list[arb]:
        alpha, numbers, n, k = self._alpha, self._numbers, self.counts.n, self.counts.k
        if self._kernel:
            return self._kernel.new_blocks(n, k, m, numbers)
        ratios = two_parameter_ratios(alpha, self._theta, n, k, m, numbers)
        return numbers.stirling_row(alpha, n, k, m, *ratios)

    def _require_law(self, m: int) -> None:
        limits.LONG_LAW.require(m, remedy=f"{FEWER_DRAWS} Use fewer.")

    def _ratio(self, x: arb | int, y: arb | int, m: int, among: int = 1) -> arb:
        return arb(x).rising(m) / arb(y).rising(m)

    def _harmonic(self, x: arb, m: int) -> arb:
        return reciprocals(x, m)

    def _misses(self, m: int, chance: mpq) -> bool:
        excess = self._evaluate(lambda on: on._discovery(m) - to_fmpq(chance), m)
        if excess.contains(0):
            raise InputError(
                f"the coverage after {m:,} more draws cannot be told from the one asked for. "
                "Ask for a slightly different one."
            )
        return bool(excess > 0)
