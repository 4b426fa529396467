"""The law of g(n_1) + ... + g(n_K), by recursions on packed polynomials.

With f(z) = sum_m w(m) x^g(m) z^m/m!, the partitions into k blocks have the generating function
f^k/k!, and those of GEM a power of 1 - alpha f.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from operator import mul
from typing import Any

from gmpy2 import comb, mpq, mpz

from gemexact import limits
from gemexact.algebra.exact.factored import ONE, Exact, common_denominator, is_symbolic, total
from gemexact.algebra.exact.symbols import Symbols
from gemexact.algebra.special.factorials import progression
from gemexact.algebra.special.stirling import stirling_number
from gemexact.combinatorics.packed_powers import PackedPowers
from gemexact.combinatorics.sizes import read_count
from gemexact.errors import InputError, LimitError, located, quote
from gemexact.formula.convert import exact
from gemexact.formula.evaluate import evaluator
from gemexact.formula.reading import read
from gemexact.models.core.kernel import GibbsKernel, Kernel, TwoParameterKernel
from gemexact.models.laws.ranked import RankedLaw
from gemexact.models.laws.statistics import in_order, merged

# Listing one partition takes about as long as working through this many packed bits.
_BITS_A_ROW = 100_000


def additive(
    model: Kernel, g: Callable[[int], object] | str, n: object, k: object = None
) -> dict[Any, Exact]:
    """The law of the sum of g over the block sizes of n points, given k blocks if k is given."""
    n = read_count(n)
    limits.ADDITIVE.require(n)
    law = RankedLaw(model, "ranked").given(n, k)
    values = _values(g, model, n, n - (law.k or 1) + 1)
    if model.components and not isinstance(model, GibbsKernel):
        shares = ((w * (x.block_count(n, law.k) if law.k else ONE), x) for w, x in model.components)
        return _mixed((w * law.scale, additive(x, g, n, k)) for w, x in shares if w)
    if n and isinstance(model, GibbsKernel) and not is_symbolic(model.alpha, *values):
        parts = _recursions(model, values, n, law.k)
        if sum(part.cost()[0] for _, part in parts) < law.count(n) * _BITS_A_ROW:
            require_affordable([part.cost() for _, part in parts])
            return _mixed((weight * law.scale, part.terms()) for weight, part in parts)
    return law.distribution(lambda sizes: total(values[m - 1] for m in sizes), n)


def _values(g: Callable[[int], object] | str, model: Kernel, n: int, largest: int) -> list[Any]:
    if isinstance(g, str):
        if "m" not in (tree := read(g, ("m", "n", *model.scope))).names() and tree.names():
            raise InputError(f'{quote(g)} is no formula in the block size m, such as "m^2".')
        formula, scope = evaluator(tree), model.scope | {"n": mpq(n)}
        return _values(lambda m: formula(scope | {"m": mpq(m)}), model, n, largest)
    if not callable(g) or getattr(g, "is_Symbol", False):
        raise InputError(f"{quote(g)} is not a function. Pass one such as lambda m: m**2.")
    symbols, values = Symbols(model.symbols), []
    for m in range(1, largest + 1):
        with located(f"g({m})"):
            values.append(symbols.admit(exact(g(m))))
    return values


def _mixed(parts: Iterable[tuple[Exact, dict[Any, Any]]]) -> dict[Any, Exact]:
    return in_order(merged({x: weight * p for x, p in law.items()} for weight, law in parts))


def require_affordable(costs: list[tuple[int, int]]) -> None:
    """Refuse recursions whose costs, from `PackedPowers.cost`, pass the limits."""
    work, stored = sum(cost[0] for cost in costs), max(cost[1] for cost in costs)
    if work > limits.PACKED_WORK or stored > 8 * limits.PACKED_BYTES:
        raise LimitError(
            f"the exact recursion would work through {work:.1e} bits and store {stored // 8:,} "
            f"bytes, and the limits are {limits.PACKED_WORK:.0e} and {limits.PACKED_BYTES:,}. "
            "Use a smaller n, or estimate the law from exact draws (sample)."
        )


def _recursions(
    model: GibbsKernel, g: Sequence[mpq], n: int, k: int | None
) -> list[tuple[Exact, PackedPowers]]:
    """Polynomials whose weighted sum generates the law."""
    alpha: Any = model.alpha
    if k is None and isinstance(model, TwoParameterKernel) and not model.symbolic:
        return [_every_k(alpha, model.theta, g)]
    if k is None:
        limits.ADDITIVE.require(n, symbolic=True, remedy="Give a k, or use a smaller n.")
    weights = {j: model.weight(n, j) for j in ([k] if k else range(1, n + 1))}
    return [
        (weight / mpq(alpha.denominator) ** (n - j), with_blocks(alpha, g, n, j))
        for j, weight in weights.items()
        if weight
    ]


def _block_weights(p: int, q: int, largest: int) -> list[mpz]:
    """q^(m - 1) w(m) for alpha = p/q, from m = 1."""
    return list(accumulate((m * q - p for m in range(1, largest)), mul, initial=mpz(1)))


def with_blocks(alpha: mpq, g: Sequence[mpq], n: int, k: int) -> PackedPowers:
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


def _every_k(alpha: mpq, theta: mpq, g: Sequence[mpq]) -> tuple[Exact, PackedPowers]:
    """The coefficients are the regenerative decrements (B.1), which may here be negative."""
    n, scale = len(g), common_denominator([alpha, theta])
    p, t, q = (int(x * scale) for x in (alpha, theta, ONE))
    w, whole = _block_weights(p, q, n), progression(t + q, q, n - 1)

    def coefficient(d: int, m: int) -> mpz:
        return comb(d, m) * w[m - 1] * (p * (d - m) + t * m if m < d else d)

    return ONE / whole, PackedPowers(mpq(0), g, coefficient, lambda d: d, whole)
