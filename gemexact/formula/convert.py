"""Users' values to exact ones."""

from __future__ import annotations

import numbers
import sys
from decimal import Decimal

from gmpy2 import mpq

from gemexact.algebra.decimals import from_decimal, from_float
from gemexact.algebra.exact.factored import Exact, Factored
from gemexact.errors import InputError, quote
from gemexact.formula.evaluate import NO_NAMES, Scope, evaluator
from gemexact.formula.reading import read


def exact(value: object, scope: Scope = NO_NAMES) -> Exact:
    """A number, a SymPy expression or formula text as an exact value.

    >>> print(exact("1/3"), exact(0.25), exact("1e-3"))
    1/3 1/4 1/1000
    """
    if isinstance(value, int):
        return mpq(int(value))
    if isinstance(value, Factored | mpq):
        return value
    if isinstance(value, str):
        return evaluator(read(value, map(str, scope)))(scope)
    if "sympy" in sys.modules and isinstance(value, sys.modules["sympy"].Basic):
        from gemexact.algebra.exact.conversion import from_sympy

        return from_sympy(value)
    if isinstance(value, Decimal):
        return from_decimal(value)
    if hasattr(value, "numerator") and hasattr(value, "denominator"):
        return mpq(int(value.numerator), int(value.denominator))
    if (isinstance(value, numbers.Real) and float(value) == value) or isinstance(value, float):
        return from_float(float(value))
    if getattr(value, "shape", None) == () and str(getattr(value, "dtype", "")) == "bool":
        return mpq(int(bool(value)))  # NumPy's booleans are no numbers.
    raise InputError(
        f"{quote(value)} is not an exact number or formula. Pass an integer, a Fraction, "
        'a SymPy expression, or text such as "1/3".'
    )
