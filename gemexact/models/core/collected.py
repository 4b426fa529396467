"""Sums of special terms with rational coefficients, which stay apart so that they can be read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TypeAlias

import sympy

from gemexact.algebra.exact.conversion import from_sympy
from gemexact.algebra.exact.expressions import Expr, to_sympy
from gemexact.algebra.exact.factored import ONE, Exact, assemble, total, variable
from gemexact.algebra.exact.factors import Factor, split

# From a product of special terms, such as rf(theta, n), to its coefficient.
Collected: TypeAlias = dict[Expr, Exact]
_USUAL = {"n": 100, "N": 100, "M": 50, "m": 30, "k": 10, "j": 3}


def _is_special(factor: Factor) -> bool:
    return factor.opaque and any(not (g.name or g.key.is_number) for g in factor.generators)


def term(coefficient: Exact, special: Expr = sympy.S.One) -> Collected:
    """One term. The factors of the coefficient that hold a function of symbols are special."""
    constant, powers = split(coefficient)
    opaque = assemble(ONE, {factor: e for factor, e in powers.items() if _is_special(factor)})
    number, special = (special * to_sympy(opaque)).as_coeff_Mul()
    scale = coefficient / opaque * from_sympy(number)
    return {special: scale} if constant and scale else {}


def added(sums: Iterable[Collected]) -> Collected:
    """The sum."""
    alike = defaultdict(list)
    for terms in sums:
        for special, coefficient in terms.items():
            alike[special].append(coefficient)
    return {special: c for special, values in alike.items() if (c := total(values))}


def times(a: Collected, b: Collected) -> Collected:
    """The product."""
    return added(term(c * d, x * y) for x, c in a.items() for y, d in b.items())


def upright(product: Expr, values: Mapping[Expr, int] = {}) -> Expr:
    """The same product, with each sum signed so that it is positive at usual `values`."""
    usual = {x: sympy.S(_USUAL.get(str(x), "1/3")) for x in product.free_symbols} | dict(values)
    sign, factors = 1, []
    for base, exponent in (factor.as_base_exp() for factor in sympy.Mul.make_args(product)):
        plain = base.is_Add and exponent.is_Integer and base.is_rational_function()
        if plain and base.xreplace(usual).is_negative:
            base, sign = -base, sign * (-1) ** abs(exponent)
        factors.append(base**exponent)
    return sympy.Mul(sign, *factors)


def written(terms: Collected) -> Expr:
    """The sum in SymPy, with what its terms share in front."""
    products = [upright(to_sympy(coefficient)) * special for special, coefficient in terms.items()]
    whole, powers = sympy.Add(*products), [x.as_powers_dict() for x in products]
    if len(products) < 2:
        return whole
    shared = []
    for base in powers[0]:
        exponents = {sympy.S(x.get(base, 0)) for x in powers}
        if not base.is_Rational and all(e.is_Integer for e in exponents):
            if min(exponents) > 0 or len(exponents) == 1:
                shared.append(base ** min(exponents))
    rest = [x / sympy.Mul(*shared) for x in products]
    # One denominator alone would only stack fractions.
    if len(shared) == 1 and all(sympy.denom(x) != 1 for x in (*shared, sympy.Mul(*rest))):
        return whole
    return sympy.Mul(*shared, sympy.Add(*rest))


def as_exact(expr: Expr) -> Exact:
    """An expression as an exact value that keeps its form."""
    return from_sympy(expr) if expr.is_Atom else variable(expr)
