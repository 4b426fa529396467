"""Each function of the table in SymPy, with those that SymPy lacks, and formulas as expressions."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import sympy
from flint import fmpz
from sympy.core.relational import Relational
from sympy.logic.boolalg import BooleanFunction

from gemexact.algebra.decimals import from_decimal
from gemexact.algebra.exact.conversion import from_sympy
from gemexact.algebra.exact.expressions import Expr, to_sympy
from gemexact.algebra.special.stirling import stirling_number
from gemexact.formula.callbacks import CalledBack
from gemexact.formula.functions import CONSTANTS
from gemexact.formula.nodes import (
    Add,
    Applied,
    Binder,
    Call,
    Derivative,
    Function,
    Inverse,
    Limit,
    Listed,
    Mul,
    Name,
    Neg,
    Node,
    Number,
    Piecewise,
    Relation,
    is_infinite,
)


class size(sympy.Function):  # type: ignore[misc]
    """size(i) is n_i. An indexed n would be confused with the symbol n."""

    is_integer = True
    letter = "n"

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        written = f"{self.letter}_{{{printer._print(self.args[0])}}}"
        return f"{written}^{{{exp}}}" if exp else written


class multiplicity(sympy.Function):  # type: ignore[misc]
    """multiplicity(j) is m_j, the number of parts of size j."""

    is_integer = True
    letter = "m"
    _latex = size._latex


class tail(size):
    """tail(i) is nu_i = n_i + ... + n_k."""

    letter = r"\nu"


class joined(sympy.Function):  # type: ignore[misc]
    """joined(f, j) is f at the composition with one more point in part j."""


class opened(sympy.Function):  # type: ignore[misc]
    """opened(f, j) is f at the composition with a new part of size 1 at position j."""


class rest(sympy.Function):  # type: ignore[misc]
    """rest(f) is f at the composition without its first part."""


class total(sympy.Function):  # type: ignore[misc]
    """total(f) is the sum of f over the compositions of n."""


class stirling(sympy.Function, CalledBack):  # type: ignore[misc]
    """The generalized Stirling number, with S(n + 1, k) = S(n, k - 1) + (n - k alpha) S(n, k).

    >>> stirling(4, 2, 0), stirling(3, 2, sympy.Symbol("alpha"))
    (11, 3 - 3*alpha)
    """

    nargs = (2, 3)

    @classmethod
    def eval(cls, n: Any, k: Any, alpha: Any = sympy.S.Zero) -> Any:
        if n.is_Integer and k.is_Integer and n >= 0:
            return to_sympy(stirling_number(int(n), int(k), from_sympy(alpha)))
        return None


class stirling2(sympy.Function, CalledBack):  # type: ignore[misc]
    """The Stirling number of the second kind."""

    nargs = 2

    @classmethod
    def eval(cls, n: Any, k: Any) -> Any:
        if n.is_Integer and k.is_Integer and n >= 0:
            return sympy.Integer(int(fmpz.stirling_s2(int(n), int(k))) if 0 <= k <= n else 0)
        return None


class EulersNumber(type(sympy.E)):  # type: ignore[misc]
    """It equals SymPy's E, but prints as exp(1), since E in formula text is a symbol."""

    __slots__ = ()

    def _sympystr(self, printer: Any) -> str:
        return "exp(1)"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(sympy.E))

    def __hash__(self) -> int:
        return hash(sympy.E)


EulersNumber.__name__ = "Exp1"  # SymPy's code printers know a constant by this name.


def fit_to_paste(expr: Expr) -> Expr:
    """An equal expression, whose printed form means the same as formula text."""
    if not expr.has(sympy.E):
        return expr
    with sympy.evaluate(False):
        return expr.xreplace({sympy.E: EulersNumber()})


def twin(function: Function) -> Any:
    """The SymPy function, or constant, of the same meaning."""
    return globals().get(function.twin) or getattr(sympy, function.twin)


def tree_to_sympy(x: Node, symbols: Mapping[str, Any]) -> Expr:
    """A typed formula, with these symbols for its names. An unknown function stays undefined."""
    if isinstance(x, Number):
        return to_sympy(from_decimal(x.text))
    if isinstance(x, Name):
        constant = twin(CONSTANTS[x.text]) if x.text in CONSTANTS else None
        return sympy.oo if is_infinite(x) else symbols.get(x.text, constant) or sympy.Symbol(x.text)
    args = [tree_to_sympy(argument, symbols) for argument in x.args]
    match x:
        case Piecewise():
            return sympy.Piecewise(
                *((a, True if c == sympy.Symbol("True") else c) for a, c in args)
            )
        case Add() | Mul() if all(isinstance(a, Relational | BooleanFunction) for a in args):
            return (sympy.Or if isinstance(x, Add) else sympy.And)(*args)
        case Call():
            return twin(x.function)(*args)
        case Applied():
            return sympy.Function(x.text)(*args)
        case Listed():
            return sympy.Tuple(*args)
        case Limit() if not args[2].is_infinite:
            return sympy.Limit(*args, {1: "+", -1: "-"}.get(x.side or 0, "+-"))
        case Limit():
            return sympy.Limit(*args)
        case Derivative():
            plain = sympy.Derivative(*args[:2])
            return plain if args[1] == args[2] else sympy.Subs(plain, *args[1:])
        case Binder():
            return getattr(sympy, type(x).__name__)(args[0], args[1:])
        case Relation():
            return sympy.Rel(*args, x.text, evaluate=False)
        case Neg():
            return -args[0]
        case Inverse():
            return 1 / args[0]
    return {Add: sympy.Add, Mul: sympy.Mul}.get(type(x), sympy.Pow)(*args)
