"""A formula in a composition after a move, written in the parts of the composition before it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import sympy

from gemexact.algebra.exact.expressions import Expr
from gemexact.errors import InputError
from gemexact.formula.twins import joined, multiplicity, opened, rest, size, tail, total

_ONE = sympy.S.One
_BINDERS = {sympy.Sum: sympy.Add, sympy.Product: sympy.Mul}


def _named(expr: Expr, name: str) -> Expr:
    """The symbol of this name, with the assumptions that the expression gives it."""
    return next((x for x in expr.free_symbols if str(x) == name), sympy.Symbol(name))


def outermost(binder: Expr) -> tuple[Expr, Expr, Expr, Expr]:
    """The term, index and limits of a sum or product. SymPy merges nested ones into one."""
    *inner, (index, low, high) = binder.limits
    return (binder.func(binder.function, *inner) if inner else binder.function), index, low, high


class Edit(NamedTuple):
    """From `position` on, so many `old` parts give way to the `new` ones."""

    position: Expr
    old: int
    new: tuple[Expr, ...]

    @property
    def _points(self) -> Expr:
        return sympy.Add(*self.new, *(-size(self.position + i) for i in range(self.old)))

    @property
    def _parts(self) -> int:
        return len(self.new) - self.old

    def __call__(self, formula: Expr) -> Expr:
        """The formula after this edit."""
        self._require_own_names(formula := written_out(formula))
        return self._moved(formula, lambda p: p - self.position, _named(formula, "k"))

    def _require_own_names(self, formula: Expr) -> None:
        bound = {str(x) for binder in formula.atoms(*_BINDERS) for x in binder.variables}
        if formula.has(multiplicity) or (formula.has(total) and self._points) or bound & {"n", "k"}:
            raise InputError(
                "a move cannot be written out in multiplicity(...), total(...), or a sum over n "
                "or k. Use size(i) and tail(i), and another index."
            )

    def _part(self, kind: type[size], p: Expr, offset: Expr) -> Expr:
        """size(p) or tail(p), where p is `offset` places after the position."""
        j, count = self.position, len(self.new)
        before, after = kind(p) + (self._points if kind is tail else 0), kind(p - self._parts)
        inside = [
            sympy.Add(*self.new[i:], tail(j + self.old)) if kind is tail else self.new[i]
            for i in range(count)
        ]
        if kind is tail and count:
            inside[0] = tail(j) + self._points
        cases = [(x, sympy.Eq(offset, i)) for i, x in enumerate(inside)]
        return sympy.Piecewise(*[(before, offset < 0)] * (j != 1), *cases, (after, True))

    def _moved(self, expr: Expr, offset: Callable[[Expr], Expr], k: Expr) -> Expr:
        if expr.is_Symbol:
            return expr + {"n": self._points, "k": self._parts}.get(str(expr), 0)
        if isinstance(expr, size):
            place = self._moved(expr.args[0], offset, k)
            return self._part(type(expr), place, offset(place))
        if isinstance(expr, total) or not expr.args:
            return expr
        if type(expr) in _BINDERS:
            return self._ranged(expr, offset, k)
        return expr.func(*(self._moved(x, offset, k) for x in expr.args))

    def _ranged(self, binder: Expr, offset: Callable[[Expr], Expr], k: Expr) -> Expr:
        """A range over all parts is cut at the edit, so that no term needs cases."""
        term, i, low, high = outermost(binder)
        j, kind, count = self.position, type(binder), len(self.new)
        if any(x.has_free(i) for x in (j, *self.new)):
            term, i = term.subs(i, fresh := sympy.Dummy(i.name)), fresh
        places = {x.args[0] - i for x in term.atoms(size) if x.has(i)}
        # Just before the edit, tail(i + 1) has the same form as further back, but size(i + 1) not.
        plain = places and places <= {0, 1} and not term.has(size(i + 1))
        if not plain or low != 1 or k - high not in (0, 1) or term.has(*_BINDERS):
            ends = (self._moved(end, offset, k) for end in (low, high))
            return kind(self._moved(term, offset, k), (i, *ends))

        def run(beyond: Expr) -> Expr:
            """The term, where i lies so many places after the position."""
            return self._moved(term, lambda p: p - i + beyond if p.has(i) else offset(p), k)

        far = sympy.Dummy(nonnegative=True, integer=True)
        before = [kind(run(-2 - far), (i, 1, j - 1))] * (j != 1)
        inside = [run(sympy.S(d)).subs(i, j + d) for d in range(count)]
        after = kind(run(count + far).subs(i, i + self._parts), (i, j + self.old, high))
        whole = _BINDERS[kind](*before, *inside, after)
        if high == k or not count:
            return whole
        at_end = _BINDERS[kind](*before, *inside[:-1])
        return sympy.Piecewise((at_end, sympy.Eq(j, k + 1 - self.old)), (whole, True))


def split(formula: Expr, j: Expr, m: Expr) -> Expr:
    """The formula with part j cut into m points and the rest."""
    return Edit(j, 1, (m, size(j) - m))(formula)


def merged(formula: Expr, j: Expr) -> Expr:
    """The formula with parts j and j + 1 as one."""
    return Edit(j, 2, (size(j) + size(j + 1),))(formula)


def written_out(formula: Expr) -> Expr:
    """The same formula without joined, opened and rest."""
    edits: dict[type, Any] = {
        joined: lambda f, j: Edit(j, 1, (size(j) + 1,))(f),
        opened: lambda f, j: Edit(j, 0, (_ONE,))(f),
        rest: Edit(_ONE, 1, ()),
    }
    return formula.replace(lambda x: type(x) in edits, lambda x: edits[type(x)](*x.args))
