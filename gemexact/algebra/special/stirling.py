"""Generalized Stirling numbers: S(n + 1, k) = (n - k alpha) S(n, k) + S(n, k - 1), S(0, 0) = 1.

S(n, k) is the sum of prod (1 - alpha)_{n_i - 1} over the partitions of n points into k blocks.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import accumulate
from math import prod
from operator import mul, sub
from typing import Any, NamedTuple

from flint import fmpz_poly
from gmpy2 import divexact, fac, gcd, mpq, mpz

from gemexact import limits
from gemexact.algebra.exact.factored import (
    ONE,
    Exact,
    Factored,
    assemble,
    common_denominator,
    is_symbolic,
    total,
)
from gemexact.algebra.exact.factors import split
from gemexact.algebra.exact.ring import Ring
from gemexact.algebra.special.factorials import progression


class _Row(NamedTuple):
    """Entry j is cores[j] * first * ratios[0] * ... * ratios[j - 1]."""

    cores: Sequence[Exact]
    first: Exact
    ratios: Sequence[Exact]


def noncentral_row(
    alpha: Exact, n: Any, k: Any, m: int, first: Exact = ONE, ratios: Sequence[Exact] = ()
) -> list[Exact]:
    """V_j S(m, j; n - k alpha) for j = 0..m, where V_0 = first and V_{j+1}/V_j = ratios[j], or 1.

    The noncentral number is the weight with which m more points add j blocks to k blocks of n
    points: the recurrence, started from 1 at (n, k). Given as ratios, the V_j cancel against its
    smooth part in small steps, and the one large gcd of an entry is on much shorter numbers.

    >>> print(*noncentral_row(mpq(0), 1, 1, 3))
    6 11 6 1
    """
    if is_symbolic(alpha, n, k):
        row = _by_recurrence(alpha, n - k * alpha, m)
    elif alpha:
        row = _by_differences(alpha, n, k, m)
    else:
        row = _Row(_first_kind(n, m, m + 1), ONE, [ONE] * m)
    steps = map(mul, ratios, row.ratios) if ratios else row.ratios
    return list(map(mul, accumulate(steps, mul, initial=first * row.first), row.cores))


def stirling_row(alpha: Exact, n: int) -> list[Exact]:
    """S(n, k) for k = 1..n."""
    return noncentral_row(alpha, 1, 1, n - 1)


def stirling_number(n: int, k: int, alpha: Exact) -> Exact:
    """The generalized Stirling number S(n, k), which is 0 outside the triangle."""
    if not 0 < k <= n:
        return mpq(int(n == k == 0))
    limits.BLOCKS.require(n, symbolic=isinstance(alpha, Factored))
    if isinstance(alpha, Factored) or not alpha:
        return stirling_sum(alpha, n, {k: ONE})
    values, content = _at_multiples(alpha, 0, 0, n, k)
    signed = accumulate(range(k), lambda c, i: c * (i - k) // (i + 1), initial=mpz(1))
    return sum(map(mul, signed, values)) * content / (alpha**k * fac(k))


def recurrence_row(p: Any, q: Any, start: Any, m: int, last: int) -> list[Any]:
    """q^(m - j) S(m, j; start/q) for j = 0..last at alpha = p/q, on polynomials or balls."""
    row, shifts = [q**0], [p * j for j in range(last + 1)]
    for i in range(m):
        row = next_row(row, start + q * i, shifts)
    return row


def next_row(row: list[Any], n: Any, shifts: Sequence[Any], entering: Any = 0) -> list[Any]:
    """One step of the recurrence: (n - shifts[j]) row[j] + row[j - 1], while there are shifts."""
    return [(n - s) * same + fewer for s, same, fewer in zip(shifts, [*row, 0], [entering, *row])]


def rising_coefficients(kind: Any, start: int, length: int, count: int) -> list[Any]:
    """The first coefficients of (x + start)_length, in a kind of polynomial of FLINT's."""

    def factors(low: int, high: int) -> Any:
        if high - low < 2:
            return kind([low, 1] if high > low else [1])
        middle = (low + high) // 2
        return (factors(low, middle) * factors(middle, high)).truncate(count)

    return list(factors(start, start + length).coeffs()[:count])


def _first_kind(start: int, length: int, count: int) -> list[mpz]:
    """The numbers at alpha = 0."""
    return [mpz(int(c)) for c in rising_coefficients(fmpz_poly, start, length, count)]


def _by_recurrence(alpha: Exact, start: Exact, m: int) -> _Row:
    below = common_denominator([alpha, start])
    ring = Ring([*split(alpha)[1], *split(start)[1]])
    p, q, first = (ring.expand(*split(x * below)) for x in (alpha, ONE, start))
    row = recurrence_row(p, q, first, m, m)
    return _Row([assemble(*ring.factor(entry)) for entry in row], below**-m, [below] * m)


def _at_multiples(alpha: mpq, n: int, k: int, m: int, last: int) -> tuple[list[mpz], mpq]:
    """(n - (k + i) alpha)_m for i = 0..last, as integers and their common factor."""
    p, q = int(alpha.numerator), int(alpha.denominator)
    # The part of m! prime to q divides m terms of any progression of step q, and is most of it.
    content = fac(m)
    content //= gcd(content, mpz(q) ** m)
    values: list[mpz] = []
    for i in range(last + 1):
        start = n * q - (k + i) * p
        if start % q == 0 and start <= 0 < start + m * q:  # One of the terms is 0.
            values.append(mpz(0))
        elif i >= q and 2 * abs(p) < m and values[i - q]:  # Those terms, moved along by p places.
            low = start + min(p, 0) * q
            ends = progression(low, q, abs(p)), progression(low + m * q, q, abs(p))
            values.append(divexact(values[i - q] * ends[p < 0], ends[p > 0]))
        else:
            values.append(divexact(progression(start, q, m), content))
    return values, mpq(content, mpz(q) ** m)


def _by_differences(alpha: mpq, n: int, k: int, m: int) -> _Row:
    """(-alpha)^j j! times entry j is the jth forward difference of i -> (n - (k + i) alpha)_m."""
    values, content = _at_multiples(alpha, n, k, m, m)
    # The differences have the generating function sum_i f(i) x^i / (1 + x)^(i + 1).
    shifted = fmpz_poly([int(value) for value in reversed(values)])(fmpz_poly([1, 1])).coeffs()
    numerator = fmpz_poly(shifted[::-1]).left_shift(m + 1 - len(shifted))
    inverse = accumulate(range(1, m + 1), lambda c, j: -c * (m + j) // j, initial=1)
    differences = numerator.mul_low(fmpz_poly(list(inverse)), m + 1)
    cores = [mpz(int(differences[j])) for j in range(m + 1)]
    return _Row(cores, content, [-1 / (alpha * j) for j in range(1, m + 1)])


def stirling_sum(alpha: Exact, n: int, weights: Mapping[int, Exact]) -> Exact:
    """The sum of weights[k] S(n, k), for keys from 1 to n. It is quick if they are small.

    >>> print(stirling_sum(mpq(0), 4, {1: mpq(1), 2: mpq(1)}), stirling_sum(mpq(1, 2), 3, {2: 1}))
    17 3/2
    """
    if isinstance(alpha, Factored):
        return _in_polynomials(alpha, n, weights)
    p, q, last = int(alpha.numerator), int(alpha.denominator), max(weights)
    if p:
        row = _from_differences([progression(-i * p, q, n) for i in range(last + 1)], p, q)
    else:
        row = _first_kind(1, n - 1, last)
    return total(weight * row[k - 1] for k, weight in weights.items()) / mpq(q) ** n


def _in_polynomials(alpha: Factored, n: int, weights: Mapping[int, Exact]) -> Exact:
    """Only the sum is factored, since factoring takes nearly all of the time."""
    below = common_denominator([alpha])
    ring = Ring(factor for value in (alpha, *weights.values()) for factor in split(value)[1])
    p, q = ring.expand(*split(alpha * below)), ring.expand(*split(below))
    values = [prod(q * j - p * i for j in range(n)) for i in range(max(weights) + 1)]
    row = _from_differences(values, p, q)
    return assemble(*ring.add((*split(w), row[k - 1]) for k, w in weights.items())) / below**n


def _from_differences(values: list[Any], p: Any, q: Any) -> list[Any]:
    """q^n S(n, k) for k = 1, 2, ..., from q^n (-i alpha)_n for i = 0, 1, ..., with alpha = p/q.

    These are integers or polynomials, so adding them needs no gcd.
    """
    row, below = [], 1
    for k in range(1, len(values)):
        values, below = list(map(sub, values[1:], values)), below * -p * k
        row.append(values[0] // below * q**k)
    return row
