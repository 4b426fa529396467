"""SymPy statements and conditions as text."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from gemexact.algebra.exact.conversion import from_sympy
from gemexact.algebra.exact.printer import TextPrinter
from gemexact.errors import InputError, LimitError, quote
from gemexact.formula.enclosure import function_of
from gemexact.formula.functions import BINDER_NAMES, CONSTANTS, FUNCTION_NAMES
from gemexact.formula.nodes import Name, is_infinite
from gemexact.formula.parser import parse
from gemexact.models.core import composition as symbolic

_STRUCTURE = (sympy.Add, sympy.Mul, sympy.Pow, sympy.Sum, sympy.Product, sympy.Tuple)
_CALCULUS = (sympy.Integral, sympy.Limit, sympy.Derivative, sympy.Subs)
_CASES = (sympy.Piecewise, sympy.Rel, sympy.And, sympy.Or, type(sympy.true))
_ATOMS = (sympy.Symbol, sympy.Rational, sympy.Float)
_SIGNS = {"positive": "> 0", "negative": "< 0", "nonnegative": ">= 0", "nonpositive": "<= 0"}
_IMPLIED = {
    "commutative",
    "finite",
    "complex",
    "extended_real",
    "real",
    "integer",
    "nonzero",
    "zero",
}


class _Printer(TextPrinter):
    def _print_Piecewise(self, expr: Any) -> str:
        pairs = (f"({self._print(value)}, {self._print(when)})" for value, when in expr.args)
        return f"Piecewise({', '.join(pairs)})"

    def _print_And(self, expr: Any) -> str:
        return f"{expr.func.__name__}({', '.join(map(self._print, expr.args))})"

    _print_Or = _print_And

    def _print_Limit(self, expr: Any) -> str:
        *args, side = expr.args
        return f"Limit({', '.join(map(self._print, args))}, '{side}')"

    def _print_Subs(self, expr: Any) -> str:
        inner, (name, *others), (point, *_) = expr.args
        if others:
            raise InputError("Subs may set one variable of a derivative. Nest them, or use subs.")
        return f"Subs({self._print(inner)}, {self._print(name)}, {self._print(point)})"

    def _print_Exp1(self, expr: Any) -> str:
        return "exp(1)"

    def _print_Float(self, expr: Any) -> str:
        return f"({from_sympy(expr)})"

    def _print_Max(self, expr: Any) -> str:
        first, *others = expr.args
        later = expr.func(*others, evaluate=False)
        return f"{expr.func.__name__}({self._print(first)}, {self._print(later)})"

    _print_Min = _print_Max


class Reader:
    """Writes expressions as text, and keeps their symbols."""

    def __init__(self) -> None:
        self.symbols: dict[str, Any] = {}
        self.functions: set[str] = set()  # The names of undefined functions.
        self._tending: set[str] = set()  # The variables of limits.

    def text(self, value: Any) -> str:
        if isinstance(value, str):
            return f"({value})"
        expr = symbolic.expression(value)
        try:
            names = {symbol.name for symbol in expr.atoms(sympy.Symbol)}
            for place, dummy in enumerate(
                sorted(expr.atoms(sympy.Dummy) - expr.free_symbols, key=str)
            ):
                name = next(x for i in range(place, 10**6) if (x := f"index{i}") not in names)
                names.add(name)
                expr = expr.xreplace({dummy: sympy.Symbol(name)})
            self._tending |= {limit.args[1].name for limit in expr.atoms(sympy.Limit)}
            sides = {limit.args[-1] for limit in expr.atoms(sympy.Limit)}
            for part in sympy.preorder_traversal(expr):
                if part not in sides:
                    self._admit(part)
            return str(_Printer().doprint(expr))
        except RecursionError:
            raise LimitError("the expression is nested too deep. Write it flatter.") from None

    def _admit(self, part: Any) -> None:
        if isinstance(part, sympy.Symbol):
            try:
                readable = parse(part.name) == Name(part.name) and part.name not in CONSTANTS
            except InputError:
                readable = False
            if not readable or is_infinite(Name(part.name)):
                raise InputError(
                    f"the symbol {quote(part.name)} cannot stand in a statement. "
                    "Name it with Latin letters, digits and '_', as theta or n_1."
                )
            if self.symbols.setdefault(part.name, part) != part:
                raise InputError(
                    f"two different symbols are named {part.name}: their SymPy assumptions differ. "
                    "Use one of them throughout, or pass your own, as GEM(my_alpha, my_theta)."
                )
        elif isinstance(part, AppliedUndef):
            if parse(part.name) != Name(part.name) or part.func._kwargs.keys() - {"real"}:
                raise InputError(
                    f"the function {quote(part.name)} cannot stand in a statement. Name it with "
                    "Latin letters, and give it no assumption."
                )
            self.functions.add(part.name)
        elif not (
            isinstance(part, _STRUCTURE + _CALCULUS + _CASES + _ATOMS)
            or function_of(part)
            or isinstance(part, sympy.Max | sympy.Min)
            or part in (sympy.E, sympy.oo, -sympy.oo)
        ):
            raise InputError(
                f"{type(part).__name__} cannot stand in a statement. "
                f"Use {', '.join(BINDER_NAMES + FUNCTION_NAMES)}."
            )

    def relations(self, given: Any) -> Iterator[str]:
        if isinstance(given, sympy.And):
            for part in given.args:
                yield from self.relations(part)
        elif isinstance(given, sympy.Rel):
            yield f"{self.text(given.lhs)} {given.rel_op} {self.text(given.rhs)}"
        elif isinstance(given, sympy.Contains) and given.args[1] == sympy.Integers:
            yield f"integer({self.text(given.args[0])})"
        elif given is sympy.false:
            yield "0 > 0"
        elif given is not sympy.true:
            raise InputError(
                f"{quote(given)} is not a condition that can be used. Give inequalities, joined "
                "by & or in a list; prove the cases of an 'or' one by one."
            )

    def assumptions(self, free: set[str]) -> Iterator[str]:
        sequences = sorted(x for x in self._tending - free if self.symbols[x].is_integer)
        yield from (f"integer({name})" for name in sequences)
        for name in sorted(free & self.symbols.keys()):
            symbol = self.symbols[name]
            stated = {
                key: value for key, value in symbol._assumptions_orig.items() if value is not None
            }
            unknown = [x for x in stated if x not in _SIGNS and not (x in _IMPLIED and stated[x])]
            if unknown := [x for x in unknown if x not in ("zero", "nonzero")]:
                raise InputError(
                    f"the assumption {unknown[0]} on {name} cannot be used. Write it into the "
                    "statement, as 2*m for an even number."
                )
            if stated.get("complex") and not symbol.is_real:
                raise InputError(
                    f"{name} is declared complex, and statements are about real numbers. "
                    "Declare it real, or write it with its real and imaginary parts."
                )
            if symbol.is_integer:
                yield f"integer({name})"
            elif stated.get("real"):
                yield f"real({name})"
            signs = [
                f"{name} {sign}" for key, sign in _SIGNS.items() if getattr(symbol, f"is_{key}")
            ]
            yield from signs[:1]
            if not signs:  # What is known not to hold, of a symbol that is real here.
                opposite = {
                    "positive": "<=",
                    "negative": ">=",
                    "nonnegative": "<",
                    "nonpositive": ">",
                }
                yield from (
                    f"{name} {x} 0" for key, x in opposite.items() if stated.get(key) is False
                )
            if symbol.is_zero is not None and not (symbol.is_positive or symbol.is_negative):
                yield f"{name} {'==' if symbol.is_zero else '!='} 0"
