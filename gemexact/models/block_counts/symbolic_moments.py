"""The moments at a symbolic sample size, which only SymPy can write."""

from __future__ import annotations

import sympy

from gemexact.algebra.exact.conversion import from_sympy
from gemexact.algebra.exact.expressions import Expr, to_sympy
from gemexact.algebra.exact.factored import ONE, Exact, Factored, variable
from gemexact.algebra.exact.symbols import Symbols
from gemexact.algebra.special.factorials import factorial
from gemexact.combinatorics.sizes import Size
from gemexact.models.block_counts.marked import Marked, Means
from gemexact.models.core.collected import as_exact
from gemexact.models.core.general_terms import (
    falling,
    fresh_name,
    has_poles,
    is_block_size,
    stirling_term,
)
from gemexact.models.core.kernel import GibbsKernel, Kernel, TwoParameterKernel


def _sum(index: Factored, term: Exact, low: int, high: Size) -> Expr:
    return sympy.Sum(to_sympy(term), (to_sympy(index), low, to_sympy(high)))


def general_block_count(model: Kernel, n: Size, k: Size) -> Exact:
    """P(K_n = k) = V_{k:n} S(n, k), for 1 <= k <= n."""
    if model.components:
        chances = (to_sympy(w * general_block_count(x, n, k)) for w, x in model.components)
        return as_exact(sympy.Add(*chances))
    gibbs = model.gibbs("a symbolic n or k")
    if gibbs.alpha == -1:  # The Lah number.
        ways = from_sympy(sympy.binomial(to_sympy(n), to_sympy(k)))
        return gibbs.weight(n, k) * ways * factorial(n - 1) / factorial(k - 1)
    return gibbs.weight(n, k) * stirling_term(gibbs, n, k)


def general_blocks_moment(model: Kernel, n: Size, r: int) -> Exact:
    """The rth falling moment of K_n in closed form. As one opaque term, a sum stays readable."""
    means = Means(model, n, None, Symbols(model.symbols, n).scope())
    return as_exact(means.combined({Marked(powers=(0,) * r): ONE}))


def general_spectrum(model: GibbsKernel, n: Size, j: Size, r: Size) -> Exact:
    """The rth falling moment of the number of blocks of size j, where n, j or r is symbolic."""
    others, chosen = n - r * j, r * j
    ways = falling(n, chosen)
    blocks = from_sympy(to_sympy(model.block_weight(j) / factorial(j)) ** to_sympy(r))
    if isinstance(model, TwoParameterKernel):
        rest, start = model.closed_tables(n, others, r), model.theta + r * model.alpha
        # Where r j > n, `ways` is 0, but (start)_others has a pole if start is an integer.
        plain = chosen == 1 or not has_poles(start)
    else:
        k = variable(fresh_name("k", model, n, j, r))
        term = model.weight(n, k + r) * stirling_term(model, others, k)
        rest, plain = variable(_sum(k, term, 0, others)), chosen == 1
    fits = is_block_size(j, n) & (plain or to_sympy(n) >= to_sympy(chosen))
    if fits is sympy.true and isinstance(r, int):
        return ways * blocks * rest
    none = (1, sympy.Eq(to_sympy(r), 0))  # There is no weight at k = 0.
    return from_sympy(sympy.Piecewise(none, (to_sympy(ways * blocks * rest), fits), (0, True)))
