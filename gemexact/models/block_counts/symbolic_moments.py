"""The moments at a symbolic sample size, which only SymPy can write."""

from __future__ import annotations

import sympy

from gemexact import limits
from gemexact.algebra.exact.conversion import from_sympy
from gemexact.algebra.exact.expressions import Expr, to_sympy
from gemexact.algebra.exact.factored import ONE, Exact, Factored, total, variable
from gemexact.algebra.special.factorials import factorial, rising
from gemexact.combinatorics.sizes import Size
from gemexact.errors import LimitError
from gemexact.models.core.general_terms import fresh_name, stirling_term
from gemexact.models.core.kernel import GibbsKernel, TwoParameterKernel


def _sum(index: Factored, term: Exact, low: int, high: Size) -> Expr:
    return sympy.Sum(to_sympy(term), (to_sympy(index), low, to_sympy(high)))


def general_blocks_moment(model: GibbsKernel, n: Size, r: int) -> Exact:
    """The rth falling moment of K_n in closed form. As one opaque term, a sum stays readable."""
    if not isinstance(model, TwoParameterKernel):
        k = variable(fresh_name("k", model, n))
        term = rising(k - r + 1, r) * model.weight(n, k) * stirling_term(model, n, k)
        return variable(_sum(k, term, 1, n))
    if not model.alpha:
        return variable(_without_discount(model, n, r))
    front, terms = model.moment_differences(n, r)
    moment = sympy.Add(*(to_sympy(front * term) for term in terms))
    if model.alpha_may_vanish:
        at_zero = sympy.Eq(to_sympy(model.alpha), 0)
        moment = sympy.Piecewise((_without_discount(model, n, r), at_zero), (moment, True))
    return variable(moment) if moment.is_Add else from_sympy(moment)


def _without_discount(model: TwoParameterKernel, n: Size, r: int) -> Expr:
    """r! times an elementary symmetric function, from power sums by Newton's identities."""
    if r > limits.GENERAL_MOMENT_ORDER:
        raise LimitError(
            f"at a symbolic n and alpha = 0, the order r is over {limits.GENERAL_MOMENT_ORDER}. "
            "Use a smaller r, or a number for n."
        )
    i, theta = variable(fresh_name("i", model, n)), model.theta

    def power_sum(s: int) -> Expr:
        if isinstance(n, int):  # Written out, it needs no `doit` after a substitution.
            return sympy.Add(*(to_sympy((theta + j) ** -s) for j in range(n)))
        return _sum(i, (theta + i) ** -s, 0, n - 1)

    sums = [variable(power_sum(s)) for s in range(1, r + 1)]
    elementary: list[Exact] = [ONE]
    for s in range(1, r + 1):
        elementary.append(total((-1) ** i * elementary[-1 - i] * sums[i] for i in range(s)) / s)
    return to_sympy(factorial(r) * theta**r * elementary[r])


def general_spectrum(model: GibbsKernel, n: Size, j: Size, r: Size) -> Exact:
    """The rth falling moment of the number of blocks of size j, where n, j or r is symbolic."""
    others, chosen = n - r * j, r * j
    if isinstance(chosen, int):
        ways = rising(ONE + others, chosen)
    else:
        ways = from_sympy(sympy.ff(to_sympy(n), to_sympy(chosen)))
    blocks = from_sympy(to_sympy(model.block_weight(j) / factorial(j)) ** to_sympy(r))
    if isinstance(model, TwoParameterKernel):
        rest, start = model.closed_tables(n, others, r), model.theta + r * model.alpha
        # Where r j > n, `ways` is 0, but (start)_others has a pole if start is an integer.
        plain = chosen == 1 or not (isinstance(start, Factored) or start.denominator == 1)
    else:
        k = variable(fresh_name("k", model, n, j, r))
        term = model.weight(n, k + r) * stirling_term(model, others, k)
        rest, plain = variable(_sum(k, term, 0, others)), chosen == 1
    if plain and isinstance(r, int):
        return ways * blocks * rest
    fits = plain or to_sympy(n) >= to_sympy(chosen)
    none = (1, sympy.Eq(to_sympy(r), 0))  # There is no weight at k = 0.
    return from_sympy(sympy.Piecewise(none, (to_sympy(ways * blocks * rest), fits), (0, True)))
