"""The SymPy peer: (4.3) on each composition, with the factors that rows share worked out once."""

from collections import Counter
from functools import cache

import sympy


def compositions(n):
    if n == 0:
        yield ()
    for first in range(1, n + 1):
        for rest in compositions(n - first):
            yield (first, *rest)


def inputs(n):
    """For single calls: every composition of a small n, or one long one."""
    if n <= 8:
        return list(compositions(n))
    parts = [1 + (7 * i**2 + i) % 37 for i in range(1, n // 20)]
    return [(*parts, n - sum(parts))]


def pmf(c, a, t):
    """As people write it: a function of the composition."""
    k, nu = len(c), sum(c)
    # rf remembers its results, but takes quadratic time for a long product.
    below = sympy.rf(t + 1, nu - 1) if nu < 100 else sympy.Mul(*(t + i for i in range(1, nu)))
    factors = [sympy.factorial(nu), 1 / below]
    factors += [t + i * a for i in range(1, k)]
    for i, m in enumerate(c):
        factors += sympy.rf(1 - a, m), 1 / sympy.factorial(m), 1 / (nu - (k - i) * a)
        nu -= m
    return sympy.Mul(*factors)


def ocrp(c, a, t):
    k, nu, opens, joins = len(c), sum(c), [], []
    new, old = (t + k * a) / (t + nu), (nu - k * a) / (t + nu)
    for j, m in zip(range(k, 0, -1), c):
        opens.append(new * (1 - a) / (nu + 1 - (j + 1) * a))
        joins.append(old * (m + 1 - a) / (nu + 1 - j * a))
        new *= (nu - j * a) / (nu + 1 - (j + 1) * a)
        old *= (nu - m - (j - 1) * a) / (nu + 1 - j * a)
        nu -= m
    return [*opens, new, *joins]


def one_call_a_row(n, a, t):
    return [(c, pmf(c, a, t)) for c in compositions(n)]


def with_stored_factors(n, a, t):
    """Tuned by hand: each head and step is built once."""

    @cache
    def head(k):
        opened = sympy.Mul(*(t + i * a for i in range(1, k)))
        return sympy.Mul(sympy.factorial(n), opened, 1 / sympy.rf(t + 1, n - 1))

    @cache
    def step(m, nu, j):
        return sympy.Mul(sympy.rf(1 - a, m), 1 / sympy.factorial(m), 1 / (nu - j * a))

    def pmf(c):
        return sympy.Mul(head(len(c)), *(step(m, sum(c[i:]), len(c) - i) for i, m in enumerate(c)))

    return [(c, pmf(c)) for c in compositions(n)]


def ranked(n, a, t):
    """The Ewens-Pitman sampling formula, as a function of each of SymPy's partitions."""

    def pmf(counts):
        factors = [sympy.factorial(n), 1 / sympy.rf(t + 1, n - 1)]
        factors += [t + i * a for i in range(1, sum(counts.values()))]
        for m, c in counts.items():
            factors += (sympy.rf(1 - a, m - 1) / sympy.factorial(m)) ** c, 1 / sympy.factorial(c)
        return sympy.Mul(*factors)

    shapes = sympy.utilities.iterables.partitions(n)
    return [(tuple(sorted(Counter(c).elements(), reverse=True)), pmf(c)) for c in shapes][::-1]
