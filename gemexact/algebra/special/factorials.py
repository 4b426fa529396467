"""Rising factorials and their kin, for integer and symbolic lengths."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import prod

from gmpy2 import fac, lcm, mpq, mpz

from gemexact import limits
from gemexact.algebra.exact.factored import ONE, Exact, Factored, balanced_product, product, total
from gemexact.errors import LimitError


def first_true(holds: Callable[[int], bool]) -> int:
    """The least whole number that passes a test which all greater ones pass too."""
    fails, passes = -1, 0
    while not holds(passes):
        fails, passes = passes, 8 * passes + 1
    while (middle := (fails + passes) // 2) > fails:
        fails, passes = (fails, middle) if holds(middle) else (middle, passes)
    return passes


def progression(start: int, step: int, length: int) -> mpz:
    """The product of `length` integers from `start` on, `step` apart."""
    if length * max(abs(start), abs(start + length * step)).bit_length() > limits.NUMBER_BITS:
        raise LimitError(
            f"this needs a number of over {limits.NUMBER_BITS:,} bits. "
            "Use a smaller n, or parameters with fewer digits."
        )
    if not step:
        return mpz(start) ** length
    terms = range(start, start + length * step, step)
    return balanced_product([mpz(prod(terms[i : i + 24])) for i in range(0, length or 1, 24)])


def rising(x: Exact, length: Exact | int, step: Exact = ONE) -> Exact:
    """The rising factorial x (x + step) ... (x + (length - 1) step), which has no poles.

    >>> print(rising(mpq(1, 2), 3), rising(mpq(1, 2), 3, step=mpq(0)))
    15/8 1/8
    """
    if isinstance(length, Factored):
        from gemexact.algebra.exact.conversion import symbolic_rising

        return symbolic_rising(x, length, step)
    length = int(length)
    if isinstance(x, Factored) or isinstance(step, Factored):
        limits.FORMULA.require(length, symbolic=True)
        return _factored_rising(x, length, step)
    limits.FORMULA.require(length)
    below = lcm(x.denominator, step.denominator)
    return mpq(progression(int(x * below), int(step * below), length), below**length)


@lru_cache(maxsize=512)
def _factored_rising(x: Exact, length: int, step: Exact) -> Exact:
    """Clearing the length's lowest bit gives a start that neighbouring lengths share."""
    if not length or not step:
        return x**length
    start = length & (length - 1)
    return _factored_rising(x, start, step) * product(x + step * i for i in range(start, length))


def reciprocal_powers(x: Exact, length: int, power: int = 1) -> Exact:
    """The sum of 1/(x + i)^power over 0 <= i < length. By halves, the fractions stay short."""
    if length <= 50:
        return total((x + i) ** -power for i in range(length))
    half = length // 2
    return reciprocal_powers(x, half, power) + reciprocal_powers(x + half, length - half, power)


def factorial(n: Exact | int) -> Exact:
    """n! as an exact value. n may be symbolic."""
    if isinstance(n, Factored):
        return rising(ONE, n)
    limits.FORMULA.require(int(n))
    return mpq(fac(int(n)))


def multinomial(sizes: Sequence[Exact | int]) -> Exact:
    """The number of ordered set partitions with these block sizes."""
    return factorial(sum(sizes)) / product(map(factorial, sizes))
