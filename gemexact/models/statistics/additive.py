"""The law of g(n_1) + ... + g(n_K), by recursions on packed polynomials.

With f(z) = sum_m w(m) x^g(m) z^m/m!, the partitions into k blocks have the generating function
f^k/k!, and those of GEM a power of 1 - alpha f.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from operator import mul
from typing import Any

from gmpy2 import comb, mpq, mpz

from gemexact import limits
from gemexact.algebra.exact.factored import ONE, ZERO, Exact, common_denominator, is_symbolic
from gemexact.algebra.exact.symbols import Symbols
from gemexact.algebra.special.factorials import progression
from gemexact.algebra.special.stirling import stirling_number
from gemexact.combinatorics.packed_powers import PackedPowers
from gemexact.errors import InputError, located, quote
from gemexact.formula.convert import exact
from gemexact.formula.evaluate import evaluator
from gemexact.formula.reading import read
from gemexact.models.core.kernel import Kernel, TwoParameterKernel
from gemexact.models.laws.statistics import merged
from gemexact.models.statistics import one_feature
from gemexact.models.statistics.gibbs import Partitions
from gemexact.numerics.arithmetic import Number, is_zero

# The packed bits that take about as long as one step of another recursion.
_BITS_A_STEP = limits.PACKED_WORK // limits.RECURSION_STEPS


def additive_law(parts: Partitions, g: dict[int, Exact]) -> dict[Any, Number] | None:
    """The law of the sum of g over the block sizes, or None if these recursions do not suit g."""
    model, n, k, numbers = parts.model, parts.n, parts.k, parts.numbers
    rational, counted = not is_symbolic(model.alpha, *g.values()), [m for m in g if g[m]]
    if len(slopes := {y - x for x, y in pairwise(g.values())} or {ZERO}) == 1:  # g is affine.
        (slope,), least = slopes, parts.sizes[0]
        law = {k: numbers.number(1)} if k else model.blocks(n, numbers)
        return merged(
            ({j * g[least] + (n - j * least) * slope: p} for j, p in law.items()), numbers
        )
    if len(set(map(g.get, counted))) == 1 and not (k and rational):
        return {x * g[counted[0]]: p for x, p in one_feature.count(parts, counted).items()}
    if not rational or (not k and parts.theta is None and n > limits.ADDITIVE.symbolic):
        return None
    values: list[Any] = list(g.values())
    if isinstance(model, TwoParameterKernel) and not k and not model.symbolic:
        recursions = [(numbers.number(1), _every_k(model.alpha, model.theta, values))]
    else:
        law = {k: numbers.number(1)} if k else model.blocks(n, numbers)
        chances = ((j, p) for j, p in law.items() if not is_zero(p))
        recursions = [(p, with_blocks(model.alpha, values, n, j)) for j, p in chances]
    work, stored = zip(*(recursion.cost() for _, recursion in recursions))
    if sum(work) > parts.budget.left * _BITS_A_STEP or max(stored) > 8 * limits.PACKED_BYTES:
        return None
    parts.budget.left -= sum(work) / _BITS_A_STEP
    laws = ((p / numbers.number(x.whole), x.terms()) for p, x in recursions)
    return merged(({x: p * int(c) for x, c in law.items()} for p, law in laws), numbers)


def read_values(
    g: Callable[[int], object] | str, model: Kernel, n: int, sizes: range
) -> dict[int, Exact]:
    """A user's function of the block size, at these sizes."""
    if isinstance(g, str):
        if "m" not in (tree := read(g, ("m", "n", *model.scope))).names() and tree.names():
            raise InputError(f'{quote(g)} is no formula in the block size m, such as "m^2".')
        formula, scope = evaluator(tree), model.scope | {"n": mpq(n)}
        return read_values(lambda m: formula(scope | {"m": mpq(m)}), model, n, sizes)
    if not callable(g) or getattr(g, "is_Symbol", False):
        raise InputError(f"{quote(g)} is not a function. Pass one such as lambda m: m**2.")
    symbols, values = Symbols(model.symbols), {}
    for m in sizes:
        with located(f"g({m})"):
            values[m] = symbols.admit(exact(g(m)))
    return values


def _block_weights(p: int, q: int, largest: int) -> list[mpz]:
    """q^(m - 1) w(m) for alpha = p/q, from m = 1."""
    return list(accumulate((m * q - p for m in range(1, largest)), mul, initial=mpz(1)))


def with_blocks(alpha: Any, g: Sequence[mpq], n: int, k: int) -> PackedPowers:
    """q^(n - k) S(n, k), split by the statistic. Step e gives one block e more points."""
    p, q = int(alpha.numerator), int(alpha.denominator)
    w = _block_weights(p, q, n - k + 1)
    return PackedPowers(
        k * g[0],
        [value - g[0] for value in g[1 : n - k + 1]],
        lambda d, e: (e * (k + 1) - d) * comb(k + d + 1, e + 1) * w[e],
        lambda d: d * (k + d + 1),
        mpz(stirling_number(n, k, alpha) * mpq(q) ** (n - k)),
    )


def _every_k(alpha: Any, theta: Any, g: Sequence[mpq]) -> PackedPowers:
    """The coefficients are the regenerative decrements (B.1), which may here be negative."""
    n, scale = len(g), common_denominator([alpha, theta])
    p, t, q = (int(x * scale) for x in (alpha, theta, ONE))
    w, whole = _block_weights(p, q, n), progression(t + q, q, n - 1)

    def coefficient(d: int, m: int) -> mpz:
        return comb(d, m) * w[m - 1] * (p * (d - m) + t * m if m < d else d)

    return PackedPowers(mpq(0), g, coefficient, lambda d: d, whole)
