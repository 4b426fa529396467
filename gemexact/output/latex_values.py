"""One exact value in LaTeX. SymPy is loaded only for opaque terms."""

from __future__ import annotations

from functools import lru_cache

from gemexact.algebra.exact.factored import Exact, Factored
from gemexact.algebra.exact.factors import Factor, is_opaque
from gemexact.algebra.exact.lazy import to_sympy
from gemexact.formula.latex_notation import Rising
from gemexact.output.latex_products import Piece, fraction, piece, product_latex, symbol_power


@lru_cache(maxsize=4096)
def _factor_piece(factor: Factor) -> Piece:
    return piece(factor.terms, symbol_power)


def exact_latex(value: Exact, rising: Rising = True, room: int = 0) -> str:
    """LaTeX for an exact value. With `rising`, runs of factors become rising factorials.

    A rational function that is wider than `room` digits is broken into lines, unless that is 0.
    """
    if not isinstance(value, Factored):
        return fraction(value, [], [], room)
    if is_opaque(value):
        from gemexact.output.latex_sympy import sympy_latex

        return sympy_latex(to_sympy(value), rising)
    pieces = [(_factor_piece(factor), exponent) for factor, exponent in value.powers.items()]
    return product_latex(value.constant, pieces, rising, symbol_power, room)
