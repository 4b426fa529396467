"""The primitive functions at numbers: an exact value, or else a ball that holds it.

They follow the definitions, and share no code with the checker's formulas, so each tests the other.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import lru_cache, partial, reduce
from math import prod
from typing import Any, TypeAlias

from flint import acb, arb
from gmpy2 import bincoef, fib, iroot, mpq

from gemexact import limits
from gemexact.algebra.balls import to_fmpq
from gemexact.errors import LimitError

Value: TypeAlias = Any  # An mpq or an arb.
ZERO, ONE = mpq(0), mpq(1)


class NoValue(Exception):
    """There is no value to compare at this point."""


class Pole(NoValue):
    """The formula is undefined here."""


class Unknown(NoValue):
    """The value is out of reach."""


def ball(x: Value) -> arb:
    """The value as a ball."""
    return x if isinstance(x, arb) else arb(to_fmpq(x))


def finite(x: arb) -> arb:
    """The ball, or `Unknown` if it is unbounded."""
    if not x.is_finite():
        raise Unknown
    return x


def combine(operation: Callable[[Value, Value], Value], x: Value, y: Value) -> Value:
    """Arithmetic on two values, of which either may be a ball."""
    if isinstance(x, arb) or isinstance(y, arb):
        return operation(ball(x), ball(y))
    return operation(x, y)


def sign(x: Value) -> int:
    """-1, 0 or 1, or `Unknown` for a ball around 0."""
    if isinstance(x, arb) and x.contains(0) and not x.is_zero():
        raise Unknown
    return int(x > 0) - int(x < 0)


def integer(x: Value) -> int | None:
    """The value if it is an integer, and None if it is not."""
    if not isinstance(x, arb):
        return int(x) if x.denominator == 1 else None
    if x.contains_integer():
        raise Unknown
    return None


def require_room(x: Value, count: int) -> None:
    """Refuse a product of `count` numbers of this length that would be too long."""
    bits = 1 if isinstance(x, arb) else max(abs(x.numerator), x.denominator).bit_length() - 1
    if bits * abs(count) > limits.TYPED_BITS:
        raise LimitError(
            f"the formula needs a number of over {limits.TYPED_BITS:,} bits. Use a smaller one."
        )


def inverse(x: Value) -> Value:
    """1/x."""
    if not sign(x):
        raise Pole
    return 1 / x


def power(base: Value, exponent: Value) -> Value:
    """0^0 is 1, and a negative base needs an integer exponent."""
    if isinstance(exponent, arb) or (count := integer(exponent)) is None:
        if (side := sign(base)) <= 0:
            if side == 0 and sign(exponent) > 0:
                return ZERO
            integer(exponent)
            raise Pole
        if (
            not isinstance(base, arb)
            and not isinstance(exponent, arb)
            and exponent.denominator < 99
        ):
            roots = [iroot(x, exponent.denominator) for x in base.as_integer_ratio()]
            if all(exact for _, exact in roots):
                return power(mpq(roots[0][0], roots[1][0]), mpq(exponent.numerator))
        return finite(ball(base) ** ball(exponent))
    require_room(base, count)
    if not isinstance(base, arb) and base in (-1, 0, 1) and abs(count) > 2:
        count = (2 - count % 2) * (1 if count > 0 else -1)  # GMP refuses a huge exponent even here.
    return (base if count >= 0 else inverse(base)) ** abs(count) if count else ONE


def _product(x: Value, count: int) -> Value:
    try:
        require_room(combine(operator.add, abs(x), mpq(abs(count))), count)
    except LimitError:
        if not x > 0 or not x + count > 0:
            raise
        return finite((ball(x + count).lgamma() - ball(x).lgamma()).exp())
    if count < 0:
        return inverse(_product(x + count, -count))
    return finite(x.rising(count)) if isinstance(x, arb) else _exact_product(x, count)


def _exact_product(x: mpq, count: int) -> mpq:
    if count < 16:
        return prod((x + i for i in range(count)), start=ONE)
    return _exact_product(x, count // 2) * _exact_product(x + count // 2, count - count // 2)


def gamma(x: Value) -> Value:
    """The gamma function, which is exact at integers."""
    if (whole := integer(x) if not x > 0 or isinstance(x, mpq) else None) is None:
        return finite(ball(x).gamma())
    if whole <= 0:
        raise Pole
    return _product(ONE, whole - 1)


def rgamma(x: Value) -> Value:
    """1/gamma, which is 0 at the poles."""
    if isinstance(x, arb):
        return finite(x.rgamma())
    return ZERO if x <= 0 and x.denominator == 1 else 1 / gamma(x)


def rf(x: Value, length: Value) -> Value:
    """The rising factorial: a product for an integer length, else a quotient of gammas."""
    if (count := integer(length)) is not None:
        return _product(x, count)
    return combine(operator.mul, gamma(combine(operator.add, x, length)), rgamma(x))


def binomial(x: Value, k: Value) -> Value:
    """ff(x, k)/k! for an integer k, and 0 if that is negative. Else a quotient of gammas."""
    if (count := integer(k)) is None:
        below = ball(rgamma(k + 1)) * ball(rgamma(combine(operator.sub, x, k) + 1))
        return ball(gamma(x + 1)) * below
    if count < 0:
        return ZERO
    if isinstance(x, mpq) and x.denominator == 1 and abs(x) + count < 10_000:
        return mpq(bincoef(x.numerator, count))
    return combine(operator.truediv, _product(x - count + 1, count), _product(ONE, count))


def stirling(n: Value, k: Value, alpha: Value, slope: int = 1) -> Value:
    """S(n, k), where S(n + 1, k) = S(n, k - 1) + (slope n - k alpha) S(n, k)."""
    rows, column = integer(n), integer(k)
    if rows is None or column is None or rows < 0:
        raise Pole
    if not 0 <= column <= rows:
        return ZERO
    if isinstance(alpha, arb) or rows > 300:
        raise Unknown
    return _stirling_row(rows, alpha, slope)[column]


def stirling2(n: Value, k: Value) -> Value:
    """The number of partitions of n points into k blocks."""
    return stirling(n, k, -ONE, slope=0)


@lru_cache(maxsize=1024)
def _stirling_row(n: int, alpha: mpq, slope: int) -> list[mpq]:
    if not n:
        return [ONE]
    row, m = _stirling_row(n - 1, alpha, slope), slope * (n - 1)
    return [a + (m - k * alpha) * b for k, (a, b) in enumerate(zip([0, *row], [*row, 0]))]


def no_number(x: Value) -> Value:
    """The value of a case of a Piecewise that is infinite or missing."""
    raise Unknown


def fibonacci(n: Value) -> Value:
    """F(n + 1) = F(n) + F(n - 1) for every integer n, with F(0) = 0 and F(1) = 1."""
    if (whole := integer(n)) is None:
        raise Pole
    require_room(2 * ONE, whole)
    return mpq(fib(abs(whole)) * (-1 if whole < 0 and whole % 2 == 0 else 1))


def factorial2(n: Value) -> Value:
    """n (n - 2) (n - 4) ..., and by that recurrence also at negative odd n."""
    if (whole := integer(n)) is None or (whole < 0 and whole % 2 == 0):
        raise Pole
    count = (whole + 1) // 2
    return combine(operator.mul, _product(mpq(2 - whole % 2, 2), count), power(2 * ONE, mpq(count)))


def harmonic(x: Value, order: Value) -> Value:
    """The sum of k^-order up to x. If x is no integer, by the polygamma function."""
    if (count := integer(x)) is not None and count < 0:
        raise Pole
    r = integer(order)
    if count is not None and count <= limits.TYPED_ARGUMENT and (r or 0) * count < 10**6:
        require_room(mpq(count), r or 0)
        terms = (power(mpq(k), -order) for k in range(1, count + 1))
        return reduce(partial(combine, operator.add), terms, ZERO)
    if r is None or r < 1:
        raise Unknown
    gap = polygamma(order - 1, combine(operator.add, x, ONE)) - polygamma(order - 1, ONE)
    return gap * (-1) ** (r - 1) / ball(gamma(order))


def delta(x: Value, y: Value) -> Value:
    """1 if they are equal, else 0."""
    return mpq(int(not sign(combine(operator.sub, x, y))))


def hyper(upper: tuple[Value, ...], lower: tuple[Value, ...], z: Value) -> Value:
    """The generalized hypergeometric function."""
    return finite(ball(z).hypgeom(list(map(ball, upper)), list(map(ball, lower))))


def log(x: Value) -> Value:
    """The natural logarithm."""
    if sign(x) <= 0:
        raise Pole
    return ZERO if isinstance(x, mpq) and x == 1 else ball(x).log()


def floor(x: Value) -> Value:
    """The integer part."""
    whole = x.floor().unique_fmpz() if isinstance(x, arb) else x.numerator // x.denominator
    if whole is None:
        raise Unknown
    return mpq(int(whole))


def exp(x: Value) -> Value:
    """The exponential function."""
    return ONE if isinstance(x, mpq) and not x else finite(ball(x).exp())


def maximum(x: Value, y: Value) -> Value:
    """The larger one."""
    if isinstance(x, arb) or isinstance(y, arb):
        return ball(x).max(ball(y))
    return x if sign(combine(operator.sub, x, y)) >= 0 else y


def step(x: Value) -> Value:
    """1 for an integer from 0, and 0 for a negative one."""
    return mpq(int(sign(2 * x + 1) > 0))


def unless_positive(x: Value) -> Value:
    """0 if x > 0, else 1."""
    return mpq(int(sign(x) <= 0))


def is_negative(x: Value) -> Value:
    """1 if x < 0, else 0."""
    return mpq(int(sign(x) < 0))


def loggamma(x: Value) -> Value:
    """The logarithm of the gamma function, for x > 0."""
    if sign(x) <= 0:
        raise Pole
    return finite(ball(x).lgamma())


def polygamma(order: Value, x: Value) -> Value:
    """The derivative of log gamma, differentiated `order` more times."""
    if integer(order) is None or order < 0 or (not x > 0 and integer(x) is not None):
        raise Pole
    return finite(acb(ball(x)).polygamma(ball(order)).real)


def _swapped(method: str, order: Value, x: Value) -> Value:
    return finite(getattr(ball(x), method)(ball(order)))


# Arb takes their arguments in the other order.
expint = partial(_swapped, "expint")
lowergamma, uppergamma = partial(_swapped, "gamma_lower"), partial(_swapped, "gamma_upper")


def named(name: str) -> Callable[..., Value]:
    """The function of this module, or else the method of Arb's balls, that the table names."""
    return globals().get(name) or (lambda *args: finite(getattr(arb, name)(*map(ball, args))))
