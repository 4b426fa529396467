"""The parts of formulas that only SymPy can write: those at symbolic counts."""

from __future__ import annotations

import sympy

from gemexact import limits
from gemexact.algebra.exact.conversion import from_sympy
from gemexact.algebra.exact.expressions import Expr, to_sympy
from gemexact.algebra.exact.factored import ONE, ZERO, Exact, Factored, variable
from gemexact.algebra.exact.factors import unused_name
from gemexact.algebra.exact.symbols import Symbols, symbols_of
from gemexact.algebra.special.factorials import factorial, rising
from gemexact.combinatorics.sizes import Size
from gemexact.formula.twins import stirling
from gemexact.models.core.kernel import GemKernel, GibbsKernel, Kernel
from gemexact.numerics.long_gamma import LongGamma


def fresh_name(letter: str, model: Kernel, *sizes: Size) -> str:
    """A name for an index that is none of the symbols around it."""
    return unused_name(letter, Symbols(model.symbols, *sizes).scope())


def stirling_term(model: GibbsKernel, n: Size, k: Size) -> Exact:
    """The generalized Stirling number S(n, k) at the model's alpha, for symbolic n or k."""
    return from_sympy(stirling(*map(to_sympy, (n, k, model.alpha))))


def falling(x: Exact | int, length: Size) -> Exact:
    """The falling factorial, whose length may be symbolic."""
    if isinstance(length, Factored):
        return from_sympy(sympy.ff(to_sympy(x), to_sympy(length)))
    return rising(ONE + x - length, length)


def is_block_size(size: Size, *counts: Size) -> Expr:
    """The condition that it is an integer from 1, without what its assumptions or `counts` show.

    The counts are such integers themselves.
    """
    known = {to_sympy(x): sympy.Dummy(integer=True, positive=True) for x in counts}
    value = to_sympy(size)
    shown = value.xreplace({x: d for x, d in known.items() if not x.is_number})
    whole = shown.is_integer or sympy.Eq(sympy.floor(value), value)
    return sympy.And(whole, shown.is_positive or value >= 1)


def has_poles(x: Exact) -> bool:
    """Whether (x)_m may have a pole at a negative integer m."""
    return isinstance(x, Factored) or x.denominator == 1


def chosen_rising(n: Size, chosen: Size, x: Exact, *, fits: bool) -> Exact:
    """ff(n, chosen) (x)_{n - chosen}, which is 0 for chosen > n. With `fits`, that cannot be."""
    others = n - chosen
    if not isinstance(others, Factored):
        return falling(n, chosen) * rising(x, others) if others >= 0 else ZERO
    if fits or not has_poles(x):
        return falling(n, chosen) * rising(x, others)
    # The plain form would be 0 times a pole where x is an integer.
    return factorial(n) * from_sympy(sympy.binomial(to_sympy(x + others - 1), to_sympy(others)))


def fewer_blocks(model: GemKernel, n: Size, k: Size) -> Exact:
    """P(K_n < k). The term S(n, 0) keeps it right at n = 0."""

    def term(j: Size) -> Expr:
        return to_sympy(model.weight(n, j) * stirling_term(model, n, j))

    if isinstance(k, int) and k <= limits.DISCOVERY.symbolic:
        terms = list(map(term, range(1, k)))
    else:
        name = fresh_name("j", model, n, k)
        terms = [sympy.Sum(term(variable(name)), (sympy.Symbol(name), 1, to_sympy(k - 1)))]
    # As one opaque term: over a common denominator the sum would be unreadable.
    whole = sympy.Add(to_sympy(stirling_term(model, n, 0)), *terms)
    return variable(whole) if whole.is_Add else from_sympy(whole)


def inverse_rising(x: Exact, r: Exact) -> Exact:
    """1/(x)_r, where r is no integer."""
    if symbols_of(r):
        return from_sympy(1 / sympy.rf(to_sympy(x), to_sympy(r)))
    end = x + r
    if not isinstance(end, Factored) and end.denominator == 1 and end <= 0:
        return ZERO
    return from_sympy(LongGamma(to_sympy(x))) / from_sympy(LongGamma(to_sympy(end)))


def infinite_unless(margin: Exact, k: Size, value: Exact) -> Exact:
    """The value where the margin is positive or k is 1, and infinity elsewhere."""
    finite = (to_sympy(margin) > 0) | sympy.Eq(to_sympy(k), 1)
    return variable(sympy.Piecewise((to_sympy(value), finite), (sympy.oo, True)))


def unless_equal(n: Size, m: Size, equal: Exact, otherwise: Exact) -> Exact:
    """A value by cases: `equal` where n = m, and else `otherwise`."""
    same = sympy.Eq(to_sympy(m), to_sympy(n))
    return from_sympy(sympy.Piecewise((to_sympy(equal), same), (to_sympy(otherwise), True)))
