"""A composition that stands for every composition."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import sympy

from gemexact.algebra.exact.expressions import Expr, to_sympy
from gemexact.errors import InputError
from gemexact.formula.convert import exact
from gemexact.formula.twins import joined, opened, rest, size, tail, total
from gemexact.models.core.moves import merged, split

n, k = sympy.symbols("n k")


def expression(value: object) -> Expr:
    """SymPy objects stay as they are; anything else is read exactly, and never executed."""
    if hook := getattr(value, "_sympy_", None):
        return hook()
    return value if isinstance(value, sympy.Basic) else to_sympy(exact(value))


@dataclass(frozen=True)
class Composition:
    """Any composition (n_1, ..., n_k) of any n, for `pmf`, `oeppf`, `eppf` and `prove`.

    >>> c = Composition()
    >>> c.product(lambda i: c.size(i) / c.tail(i))
    Product(size(i)/tail(i), (i, 1, k))
    """

    _moves: tuple[tuple[Any, ...], ...] = ()

    def at(self, formula: object) -> Expr:
        """A formula in n, k, size(i) and tail(i), taken at this composition."""
        value = expression(formula)
        for move, *arguments in reversed(self._moves):
            value = move(value, *arguments)
        return value

    @property
    def n(self) -> Expr:
        """The total of the parts."""
        return self.at(n)

    @property
    def k(self) -> Expr:
        """The number of parts."""
        return self.at(k)

    def size(self, i: object) -> Expr:
        """The part n_i."""
        return self.at(size(self._position(i)))

    def tail(self, i: object) -> Expr:
        """The sum n_i + ... + n_k."""
        return self.at(tail(self._position(i)))

    def _position(self, i: object) -> Expr:
        position = expression(i)
        if self._moves and position.has(n, k, size):
            raise InputError(
                "after a move, a position cannot be given in n or k. Use at(), as in "
                "c.rest.at(c.size(c.k))."
            )
        return position

    def product(self, factor: Callable[[Expr], object]) -> Expr:
        """The product of factor(i) over the positions i = 1, ..., k."""
        i = sympy.Symbol("i")
        if expression(factor(sympy.Dummy())).has_free(i):
            i = sympy.Dummy("i")
        return sympy.Product(expression(factor(i)), (i, 1, self.k))

    def join(self, j: object) -> Composition:
        """With one more point in part j, for 1 <= j <= k."""
        return Composition((*self._moves, (joined, expression(j))))

    def open(self, j: object) -> Composition:
        """With a new part of size 1 at position j, for 1 <= j <= k + 1."""
        return Composition((*self._moves, (opened, expression(j))))

    def split(self, j: object, m: object) -> Composition:
        """With part j cut in two, of m points and then the rest, for 1 <= m < n_j."""
        return Composition((*self._moves, (split, expression(j), expression(m))))

    def merge(self, j: object) -> Composition:
        """With parts j and j + 1 as one, for 1 <= j < k."""
        return Composition((*self._moves, (merged, expression(j))))

    @property
    def rest(self) -> Composition:
        """Without the first part."""
        return Composition((*self._moves, (rest,)))

    @staticmethod
    def total(formula: object) -> Expr:
        """The sum of a formula over all compositions of n."""
        return total(expression(formula))
