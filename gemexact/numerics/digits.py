"""Results to a number of digits, by running their recursions on balls."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, repeat
from math import ceil, log2, prod
from operator import mul
from typing import Any, TypeVar

from flint import arb, arb_poly, ctx

from gemexact import limits
from gemexact.algebra.balls import precise
from gemexact.algebra.exact.factored import Exact, Factored
from gemexact.algebra.exact.symbols import symbols_of
from gemexact.algebra.special.stirling import recurrence_row, rising_coefficients
from gemexact.errors import InputError, LimitError, quote
from gemexact.numerics.arithmetic import EXACT, Arithmetic, Number, Numerators
from gemexact.numerics.numbers import as_ball

T = TypeVar("T")
_SPARE_BITS, _ATTEMPTS = 40, 4
_STEPS_BEFORE_NUMPY = 100_000  # They take about as long as loading it.


class _Unscaled(Numerators):
    def split(self, values: Sequence[arb]) -> tuple[arb, list[arb]]:
        return arb(1), list(values)


class Balls(Arithmetic):
    """Balls at the current precision. With `rough`, a Stirling row has only the `digits`."""

    def __init__(self, digits: int, *, rough: bool = True) -> None:
        self.digits, self.rough = digits, rough

    def number(self, value: Exact | int | arb) -> arb:
        if isinstance(value, Factored) and (names := sorted(dict(symbols_of(value)))):
            raise InputError(
                f"the value depends on {', '.join(names)}. For digits, give each a number."
            )
        return value if isinstance(value, arb) else as_ball(value)

    def total(self, numbers: Iterable[arb]) -> arb:
        return sum(numbers, arb(0))

    def product(self, numbers: Iterable[arb]) -> arb:
        return prod(numbers, start=arb(1))

    def factorial(self, n: int) -> arb:
        return arb.fac_ui(n)

    def rising(self, x: arb, length: int) -> arb:
        return x.rising(length)

    def numerators(self, *groups: Iterable[arb]) -> Numerators:
        return _Unscaled()

    def costs(self, n: int, parameters: Sequence[arb], *, symbolic: bool) -> Sequence[float]:
        step = 1.5 + (ctx.prec / 1200) ** 1.5
        return step, step, 8 * step

    def _dense_product(self, a: list[arb], b: list[arb]) -> list[arb]:
        return list((arb_poly(a) * arb_poly(b)).coeffs()[: len(a)])

    def stirling_row(
        self, alpha: arb, n: int, k: int, m: int, first: Number = 1, ratios: Sequence[arb] = ()
    ) -> list[arb]:
        weights = accumulate(ratios or repeat(1), mul, initial=first)
        return list(map(mul, self._row(alpha, n, k, m, m), weights))

    def stirling_number(self, n: int, k: int, alpha: arb) -> arb:
        limits.LONG_LAW.require(n)
        return self._row(alpha, 1, 1, n - 1, k - 1)[-1]

    def _row(self, alpha: arb, n: int, k: int, m: int, last: int) -> list[arb]:
        if self.rough and m * last > _STEPS_BEFORE_NUMPY:
            if row := _in_doubles(alpha, n, k, m, last, 10.0**-self.digits / 2.01):
                return row
        if alpha == 0:
            return rising_coefficients(arb_poly, n, m, last + 1)
        if (steps := last * (2 * m - last) // 2 * (1 + ctx.prec // 1000)) > limits.BALL_STEPS:
            raise LimitError(
                f"this takes {steps:,} steps on balls, and the limit is {limits.BALL_STEPS:,}. "
                "Ask for 24 digits or fewer, or use a smaller size."
            )
        return recurrence_row(alpha, arb(1), n - k * alpha, m, last)


def _in_doubles(alpha: arb, n: int, k: int, m: int, last: int, error: float) -> list[arb] | None:
    """Step i multiplies entry j by n + i - (k + j) alpha, here a sum of two positive terms."""
    from gemexact.numerics.doubles import triangle_row, words_for

    if not (words := words_for(m, error)) or not (alpha >= 0 or alpha < 0):
        return None
    with precise(ctx.prec + 128):
        mirrored, least = alpha >= 0, n - k * alpha
        rise, gap = (1 - alpha if mirrored else 1) / least, abs(alpha) / least
        terms = [1 + i * rise for i in range(m)], [j * gap for j in range(m)]
        row = triangle_row(*terms, mirrored, last, words)
        powers = accumulate(repeat(1 / least), mul, initial=least**m)
        return row and list(map(mul, row, powers))


def read_digits(digits: object) -> int:
    """A user's number of digits."""
    if isinstance(digits, bool) or not hasattr(digits, "__index__") or digits.__index__() < 1:
        raise InputError(f"digits must be a positive integer, not {quote(digits)}.")
    if (count := int(digits.__index__())) > limits.DIGITS:
        raise LimitError(f"digits = {quote(digits)} is over {limits.DIGITS:,}. Ask for fewer.")
    return count


def has_digits(result: Any, digits: int) -> bool:
    """Whether a ball, or each in a dictionary, has a relative radius of 10^-digits/2 at most."""
    scale, balls = 2 * arb(10) ** digits, result.values() if isinstance(result, dict) else [result]
    return all(ball.is_finite() and ball.rad() * scale <= abs(ball.mid()) for ball in balls)


def with_digits(compute: Callable[[Arithmetic], T], asked: object, cancelling: int = 0) -> T:
    """A ball with so many digits, or a dictionary of them, at whatever precision that takes."""
    digits = read_digits(asked)
    bits = max(ceil(digits * log2(10)) + _SPARE_BITS + cancelling, 160)
    for attempt in range(_ATTEMPTS):
        with precise(min(bits * 3**attempt, limits.WORKING_BITS)):
            # The second attempt is for a result that has lost some digits of a rough row.
            result = compute(Balls(digits + 10 * attempt, rough=attempt < 2))
            if has_digits(result, digits):
                return result
    from gemexact.formula.enclosure import enclose

    exact: Any = compute(EXACT)  # Balls cannot show that terms cancel to 0.
    if isinstance(exact, dict):
        return {key: enclose(value, digits) for key, value in exact.items()}  # type: ignore[return-value]
    return enclose(exact, digits)  # type: ignore[return-value]
