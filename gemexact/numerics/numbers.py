"""Exact numbers as balls."""

from functools import lru_cache
from math import prod

from flint import arb, ctx

from gemexact.algebra.balls import to_fmpq
from gemexact.algebra.exact.factored import Exact, Factored
from gemexact.algebra.exact.factors import Generator


def as_ball(value: Exact | int) -> arb:
    """A ball at the current precision. SymPy is loaded only for an irrational value."""
    if not isinstance(value, Factored):
        return arb(to_fmpq(value))
    result, bits = arb(to_fmpq(value.constant)), ctx.prec
    for factor, exponent in value.powers.items():
        terms = factor.terms.items()
        result *= sum(c * prod(_ball(g, bits) ** e for g, e in m) for m, c in terms) ** exponent
    return result


@lru_cache(maxsize=2**12)
def _ball(generator: Generator, bits: int) -> arb:
    from gemexact.algebra.exact.expressions import generator_to_sympy
    from gemexact.formula.enclosure import ball

    return ball(generator_to_sympy(generator))
