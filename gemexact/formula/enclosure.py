"""`enclose()`: a ball that is proved to hold an exact number."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from math import ceil, log2, prod
from typing import Any

import sympy
from flint import arb, ctx, fmpz_poly

from gemexact import limits
from gemexact.algebra.balls import precise, to_fmpq
from gemexact.algebra.exact.expressions import Expr, to_sympy
from gemexact.algebra.exact.printer import sympy_text
from gemexact.errors import InputError, LimitError, quote
from gemexact.formula import numbers
from gemexact.formula.convert import exact
from gemexact.formula.functions import TABLE
from gemexact.formula.nodes import Function
from gemexact.formula.numbers import NoValue, Value
from gemexact.formula.values import function_value

_TWINS = {(function.twin, function.arity): function for function in TABLE if function.twin}


def function_of(expr: Any) -> Function | None:
    """The entry of the table that a SymPy constant is, or that an expression is a call of."""
    head = getattr(expr, "twin", type(expr))
    name = "pi" if expr is sympy.pi else head.__name__
    ours = head.__module__ == "gemexact.formula.twins"
    known = ours or getattr(sympy, name, None) is (head if expr.args else expr)
    return _TWINS.get((name, len(expr.args))) if known else None


def on_balls(function: Function) -> Callable[..., arb]:
    """The function at exact numbers or balls. With no real value, the ball is not finite."""

    def value(*args: Value) -> arb:
        try:
            return numbers.ball(function_value(function, *args))
        except NoValue:
            return arb.nan()

    return value


def enclose(value: object, digits: int = 30) -> arb:
    """A python-flint ball that holds the value, with at least this many significant digits.

    >>> print(enclose("sqrt(2)*gamma(1/3)").str(20, radius=False))
    3.7885912085476031133
    """
    if type(digits) is not int or digits < 1:
        raise InputError(f"digits must be a positive integer, not {quote(digits)}.")
    if digits > limits.DIGITS:
        raise LimitError(f"digits = {quote(digits)} is over {limits.DIGITS:,}. Ask for fewer.")
    expr = value if isinstance(value, sympy.Expr) else to_sympy(exact(value))
    if expr.free_symbols:
        names = ", ".join(sorted(map(str, expr.free_symbols)))
        euler = " For Euler's number, write exp(1)." * (names in ("e", "E"))
        raise InputError(f"the value depends on {names}. Substitute numbers first.{euler}")
    needed = ceil(digits * log2(10)) + 4
    hooked = [part for part in sympy.preorder_traversal(expr) if hasattr(part, "_ball")]
    has_series, most = bool(hooked), limits.WORKING_BITS
    if any(hasattr(part, "_definition") for part in hooked):  # An integral: bits are dear.
        most = min(most, 2 * needed + limits.INTEGRAL_CANCELLATION)
    bits, before = needed + 16, None
    while True:
        with precise(bits):
            result = ball(expr)
            if result.is_finite() and (result.is_exact() or result.rel_accuracy_bits() >= needed):
                return result
            # More bits do not help a series whose tail is what makes the ball wide.
            stuck = has_series and before is not None and 2 * result.rad() >= before
            if stuck or bits == most:
                raise _failure(result, digits, stuck, most)
        before = result.rad() if result.is_finite() else None
        bits = min(2 * bits, most)


def _failure(result: arb, digits: int, stuck: bool, most: int) -> InputError:
    if not result.is_finite():
        return InputError("the value cannot be shown to be real and finite, so it has no ball.")
    cause = (
        "the bound on the tail of its series falls too slowly, or not to 0"
        if stuck
        else f"it may be 0, or cancel beyond {most:,} bits"
    )
    mend = " Ask for fewer digits." if result.rel_accuracy_bits() > 8 else ""
    return InputError(
        f"cannot prove {digits} digits of the value: {cause}. It lies in {result.str(15)}.{mend}"
    )


def _argument(expr: Any) -> Value:
    if isinstance(expr, sympy.Tuple):
        return tuple(map(_argument, expr))
    return exact(expr) if expr.is_Rational else ball(expr)


def ball(expr: Expr) -> arb:
    """The value at the current precision. Higher objects supply a `_ball(bits)` hook."""
    if expr.is_Rational or expr.is_Float:
        number: Any = exact(expr)
        return arb(to_fmpq(number))
    if hook := getattr(expr, "_ball", None):
        result: arb = hook(ctx.prec)
        return result
    if isinstance(expr, type(sympy.E)):
        return arb.const_e()
    if expr.is_Add:
        return sum(map(ball, expr.args), arb(0))
    if expr.is_Mul:
        return prod(map(ball, expr.args), start=arb(1))
    if expr.is_Pow and expr.exp.is_Integer:  # A rounded exponent would refuse a negative base.
        return ball(expr.base) ** int(expr.exp)
    if isinstance(expr, sympy.CRootOf) and expr.is_real:
        # Both libraries put the real roots first, in rising order.
        polynomial = fmpz_poly([int(c) for c in reversed(expr.poly.all_coeffs())])
        return arb(polynomial.complex_roots()[expr.index][0].real)
    if expr.is_Pow:
        return ball(expr.base) ** ball(expr.exp)
    if isinstance(expr, sympy.Max | sympy.Min):
        return reduce(arb.max if isinstance(expr, sympy.Max) else arb.min, map(ball, expr.args))
    if (function := function_of(expr)) and not function.of_compositions:
        return on_balls(function)(*map(_argument, expr.args))
    raise InputError(
        f"there is no rigorous bound for {sympy_text(expr)[:60]}. Write out a finite sum or "
        "product with .doit(), or use sympy.N for a value without proof."
    )
