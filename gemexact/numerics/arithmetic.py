"""The numbers on which a recursion runs, so that it is written once for exact values and balls."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from operator import mul
from typing import Any, TypeAlias

from gmpy2 import lcm, mpq, mpz

from gemexact.algebra.exact.factored import (
    ONE,
    ZERO,
    Exact,
    assemble,
    common_denominator,
    generators,
    is_symbolic,
    product,
    total,
)
from gemexact.algebra.exact.factors import split
from gemexact.algebra.special.factorials import factorial, rising

Number: TypeAlias = Any  # An exact value or a ball, as the arithmetic has it.
Series: TypeAlias = dict[int, Number]  # By exponent, the coefficients that are not 0.
_FEW_TERMS = 8


class Numerators:
    """Numbers over a common denominator. Their numerators add with no gcd, and no factoring."""

    def split(self, values: Sequence[Number]) -> tuple[Number, list[Any]]:
        """A unit, and each value as a multiple of it."""
        below = lcm(*{value.denominator for value in values}, 1)
        return mpq(1, below), [x.numerator * (below // x.denominator) for x in values]

    def weigher(self, weights: Sequence[Number]) -> Callable[[Sequence[Any]], Number]:
        """A function from some numerators to their sum with these weights."""
        unit, whole = self.split(weights)
        return lambda numerators: unit * sum(map(mul, whole, numerators))


class _Polynomials(Numerators):
    def __init__(self, values: Iterable[Exact]) -> None:
        from gemexact.algebra.exact.ring import Ring

        self._ring = Ring(factor for value in values for factor in split(value)[1])

    def split(self, values: Sequence[Exact]) -> tuple[Exact, list[Any]]:
        below = common_denominator(values)
        return 1 / below, [self._ring.expand(*split(value * below)) for value in values]

    def weigher(self, weights: Sequence[Exact]) -> Callable[[Sequence[Any]], Exact]:
        def weigh(numerators: Sequence[Any]) -> Exact:
            pairs = zip(weights, numerators)
            terms = [(*split(w), self._ring.one * x) for w, x in pairs if w and x]
            return assemble(*self._ring.add(terms[::-1])) if terms else ZERO

        return weigh


class Arithmetic:
    """Exact values. `Balls` has the same methods."""

    digits = 0  # Those that are asked for, if the numbers are balls.

    def number(self, value: Exact | int) -> Number:
        """An exact value as a number of this arithmetic."""
        return ONE * value if isinstance(value, int | mpz) else value

    def total(self, numbers: Iterable[Number]) -> Number:
        """The sum."""
        return total(numbers)

    def product(self, numbers: Iterable[Number]) -> Number:
        """The product."""
        return product(numbers)

    def factorial(self, n: int) -> Number:
        """n!."""
        return factorial(n)

    def rising(self, x: Number, length: int) -> Number:
        """The rising factorial."""
        return rising(x, length)

    def numerators(self, *groups: Iterable[Number]) -> Numerators:
        """Numerators for these numbers, and for others in the same symbols."""
        values = list(chain(*groups))
        return _Polynomials(values) if is_symbolic(*values) else Numerators()

    def stirling_row(
        self,
        alpha: Number,
        n: int,
        k: int,
        m: int,
        first: Number = ONE,
        ratios: Sequence[Number] = (),
    ) -> list[Number]:
        """The weighted noncentral Stirling numbers of `noncentral_row`."""
        from gemexact.algebra.special.stirling import noncentral_row

        return noncentral_row(alpha, n, k, m, first, ratios)

    def stirling_number(self, n: int, k: int, alpha: Number) -> Number:
        """S(n, k), for 1 <= k <= n."""
        from gemexact.algebra.special.stirling import stirling_number

        return stirling_number(n, k, alpha)

    def convolve(self, a: Series, b: Series, top: int) -> Series:
        """The product of two series, up to this exponent."""
        if _are_dense(a, b):
            if (length := top + 1 - (low := min(a) + min(b))) <= 0:
                return {}
            dense = ([x.get(i, 0) for i in range(min(x), min(x) + length)] for x in (a, b))
            found = enumerate(self._dense_product(*dense), low)
            return {i: x for i, x in found if not is_zero(x)}
        terms: dict[int, list[Number]] = {}
        for i, x in a.items():
            for j, y in b.items():
                if i + j <= top:
                    terms.setdefault(i + j, []).append(x * y)
        return {i: x for i in sorted(terms) if not is_zero(x := self.total(terms[i]))}

    def convolution_cost(self, a: Series, b: Series) -> int:
        """The work of `convolve`, in operations on numbers."""
        return 2 * (len(a) + len(b)) if _are_dense(a, b) else len(a) * len(b)

    def costs(self, n: int, parameters: Sequence[Number], *, symbolic: bool) -> Sequence[float]:
        """Rough times of three operations on the weights of n points, in steps on short numbers.

        They are a step with a short factor, a product of numerators, and an operation on numbers.
        """
        parts = [abs(x) for value in parameters for x in split(value)[0].as_integer_ratio()]
        words = n * int(n * max(parts)).bit_length() / 2000
        costs = 1 + words / 2, 1 + words**1.5, 10 + 6 * words**1.5
        if not (symbolic or is_symbolic(*parameters)):
            return costs
        terms = n ** min(len(set().union(*map(generators, parameters))) or 1, 2)
        return [10 + cost * size / 2 for cost, size in zip(costs, (n, terms * n / 20, terms))]

    def _dense_product(self, a: list[Number], b: list[Number]) -> list[Number]:
        from flint import fmpz_poly

        (unit, x), (other, y) = map(Numerators().split, (a, b))
        whole = fmpz_poly(list(map(int, x))).mul_low(fmpz_poly(list(map(int, y))), len(a))
        unit *= other
        return [unit * mpz(int(c)) for c in whole.coeffs()]


EXACT = Arithmetic()


def _are_dense(a: Series, b: Series) -> bool:
    return min(len(a), len(b)) > _FEW_TERMS and not is_symbolic(*a.values(), *b.values())


def is_zero(number: Number) -> bool:
    """Whether it is exactly 0. A ball that only holds 0 is not."""
    return bool(number == 0)
