"""`sympy.lambdify` for functions that no numerical library has."""

from __future__ import annotations

import pickle
from functools import lru_cache, partial
from typing import Any

import mpmath
import sympy

from gemexact.algebra.exact.expressions import Expr
from gemexact.errors import InputError


class CalledBack(sympy.Expr):  # type: ignore[misc]
    """An expression for whose value the code of `lambdify` calls back to SymPy."""

    def _call(self, function: str, printer: Any) -> str:
        symbols = sorted(self.free_symbols, key=str)
        printer.module_imports[__name__].add(function)
        arguments = [repr(pickle.dumps((self, symbols))), *map(printer._print, symbols)]
        return f"{function}({', '.join(arguments)})"

    def _mpmathcode(self, printer: Any) -> str:
        return self._call("mpf_at", printer)

    def _pythoncode(self, printer: Any) -> str:
        return self._call("floats_at", printer)

    _numpycode = _lambdacode = _pythoncode


_loaded = lru_cache(maxsize=64)(pickle.loads)


def _value_at(pickled: bytes, digits: int, *values: Any) -> Expr:
    expr, symbols = _loaded(pickled)
    point = {x: sympy.Rational(sympy.S(value)) for x, value in zip(symbols, values)}
    if not (result := expr.xreplace(point).evalf(digits)).is_Number:
        raise InputError(f"cannot find {digits} digits of {result}. Use enclose for fewer.")
    return result


def mpf_at(pickled: bytes, *values: Any) -> Any:
    """For `lambdify`: a pickled expression at these values of its symbols, as an mpmath number."""
    return mpmath.mpmathify(_value_at(pickled, mpmath.mp.dps, *values))


def floats_at(pickled: bytes, *values: Any) -> Any:
    """For `lambdify`: a pickled expression at these numbers or arrays, in floats."""
    import numpy as np

    return np.vectorize(partial(_value_at, pickled, 15), otypes=[float])(*values)[()]
