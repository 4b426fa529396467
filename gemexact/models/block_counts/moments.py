"""The number of blocks: one probability, its falling moments, and those for blocks of one size."""

from __future__ import annotations

from math import perm
from typing import Any

from gemexact import limits
from gemexact.algebra.exact.factored import ONE, Exact, Factored, total
from gemexact.algebra.special.factorials import factorial
from gemexact.combinatorics.sizes import read_count, require_own_symbols
from gemexact.errors import LimitError
from gemexact.models.core.kernel import GibbsKernel, Kernel, TwoParameterKernel
from gemexact.models.core.results import count_for_digits
from gemexact.models.laws import ordered_law
from gemexact.numerics.arithmetic import EXACT, Arithmetic, Number

# With symbols, a moment for more points keeps its closed form and is not multiplied out.
_MULTIPLIED_OUT = 60


def require_enclosable(n: Any) -> None:
    """Refuse an n that is too large even for a closed form in digits."""
    if n > limits.FURTHER_DRAWS:
        raise LimitError(f"n is over {limits.FURTHER_DRAWS:.0e}. Use a smaller one.")


def block_count(model: Kernel, n: object, k: object, numbers: Arithmetic = EXACT) -> Number:
    """P(K_n = k) at a user's n and k, which may be symbolic."""
    if numbers.digits:
        n, k = map(count_for_digits, (n, k), "nk")
    n, k = model.index(n, "n"), model.index(k, "k")
    require_own_symbols((n, k), model.symbols)
    if not (n and k) or (not isinstance(spare := n - k, Factored) and spare < 0):
        return numbers.number(int(n == k))
    if isinstance(n, int) and isinstance(k, int):
        return model.block_count(n, k, numbers)
    from gemexact.models.block_counts.symbolic_moments import general_block_count

    model.require_room(n)
    return general_block_count(model, n, k)


def blocks_moment(model: Kernel, n: object, r: object, numbers: Arithmetic = EXACT) -> Number:
    """The rth falling moment of the number of blocks among n points."""
    n, r = count_for_digits(n, "n") if numbers.digits else model.index(n, "n"), read_count(r, "r")
    if not r or (isinstance(n, int) and r > n):
        return numbers.number(int(not r))
    if r > limits.MOMENT_ORDER:
        raise LimitError(f"the order r is over {limits.MOMENT_ORDER:,}. Use a smaller one.")
    if model.components:
        parts = model.components
        return numbers.total(numbers.number(w) * blocks_moment(x, n, r, numbers) for w, x in parts)
    if not isinstance(n, int):
        from gemexact.models.block_counts.symbolic_moments import general_blocks_moment

        model.require_room(n)
        return general_blocks_moment(model, n, r)
    require_enclosable(n)
    if (closed := model.closed_blocks_moment(n, r, numbers)) is not None:
        return closed
    if not isinstance(model, TwoParameterKernel):
        return numbers.total(perm(k, r) * p for k, p in model.blocks(n, numbers).items())
    if numbers.digits:
        if not model.alpha:
            from gemexact.numerics.coins import falling_moments

            return falling_moments(theta := numbers.number(model.theta), theta, n, r)[r]
    else:
        limits.MOMENT.require(n, symbolic=model.symbolic)
        if model.symbolic and n > _MULTIPLIED_OUT:
            from gemexact.models.block_counts.symbolic_moments import general_blocks_moment

            return general_blocks_moment(model, n, r)
    if model.alpha:
        front, terms = model.moment_differences(n, r, numbers)
        return front * numbers.total(terms)
    # At alpha = 0 the customers open tables independently.
    return factorial(r) * _elementary(model, 0, n, r)[r]


def _elementary(model: TwoParameterKernel, low: int, high: int, r: int) -> list[Exact]:
    """The elementary symmetric functions, up to the rth, of some customers' chances to open."""
    if high - low == 1:
        return [ONE, model.discovery(low, 0)]
    middle = (low + high) // 2
    left, right = _elementary(model, low, middle, r), _elementary(model, middle, high, r)
    return [
        total(left[i] * right[s - i] for i in range(len(left)) if 0 <= s - i < len(right))
        for s in range(min(r, high - low) + 1)
    ]


def spectrum(model: Kernel, n: object, j: object, r: object, numbers: Arithmetic = EXACT) -> Number:
    """The rth falling moment of the number of blocks of size j among n points."""
    if numbers.digits:
        n, j, r = map(count_for_digits, (n, j, r), "njr")
    n, j, r = model.index(n, "n"), model.index(j, "j", least=1), model.index(r, "r")
    require_own_symbols((n, j, r), model.symbols)
    others = n - r * j
    if not r or (not isinstance(others, Factored) and others < 0):
        return numbers.number(int(not r))
    if model.components:
        parts = model.components
        return numbers.total(numbers.number(w) * spectrum(x, n, j, r, numbers) for w, x in parts)
    if numbers.digits and isinstance(model, TwoParameterKernel):
        require_enclosable(n)
        model.require_room(r, "r")
    else:
        model.require_room(n)
    if not (isinstance(n, int) and isinstance(j, int) and isinstance(r, int)):
        from gemexact.models.block_counts.symbolic_moments import general_spectrum

        return general_spectrum(model.gibbs("a moment at symbols"), n, j, r)
    if not isinstance(model, GibbsKernel):
        return numbers.number(ordered_law(model, "ranked").expect(lambda c: perm(c.count(j), r), n))
    # Choose r blocks of size j in order. They must then be blocks, whatever the others do.
    block = numbers.rising(numbers.number(1 - model.alpha), j - 1) / numbers.factorial(j)
    ways = numbers.rising(numbers.number(n - r * j + 1), r * j) * block**r
    return ways * model.closed_tables(n, n - r * j, r, numbers)
