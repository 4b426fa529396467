"""SymPy's gamma functions, left unevaluated at large arguments, where SymPy would multiply out."""

from __future__ import annotations

from typing import Any

import sympy

SMALL = 50


class _Held:
    @classmethod
    def eval(cls, *args: Any) -> Any:
        large = any(abs(x) > SMALL for arg in args for x in arg.atoms(sympy.Rational))
        return None if large else cls.__bases__[1](*args)


# SymPy prints and evaluates a function by the name of its class.
class loggamma(_Held, sympy.loggamma):  # type: ignore[misc]
    pass


class polygamma(_Held, sympy.polygamma):  # type: ignore[misc]
    pass


class RisingFactorial(_Held, sympy.RisingFactorial):  # type: ignore[misc]
    pass


class gamma(_Held, sympy.gamma):  # type: ignore[misc]
    pass
