"""A short form of an expression. Each form that is tried must be proved equal to it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from time import monotonic
from typing import Any

import sympy

from gemexact.algebra.exact.expressions import Expr
from gemexact.errors import InputError
from gemexact.formula.nodes import Relation
from gemexact.formula.parser import parse
from gemexact.formula.twins import joined, opened, rest, total, tree_to_sympy
from gemexact.models.core.cancelling import cancelled
from gemexact.models.core.composition import expression as as_sympy
from gemexact.models.core.moves import written_out
from gemexact.proof.prove import prove
from gemexact.proof.reading import TIME_LIMIT, Input, read_seconds
from gemexact.proof.summation import summation
from gemexact.proof.verdict import Status

# What each of these counts for, beside 1 for any other operation.
_LENGTHS = {sympy.Sum: 30, sympy.Product: 10, total: 100, joined: 999, opened: 999, rest: 999}
_MOST_CASES = 3


def simplify(expression: object, given: object = None, *, time_limit: float = TIME_LIMIT) -> Expr:
    """A short form that `prove` shows to equal the expression, or else the expression itself.

    The expression and `given` are as for `prove`. A closed form gets a case for each point at
    which it has a pole and the expression has none.

    >>> simplify("rf(x, n + 1)/rf(x, n)"), simplify("Sum(x^k, (k, 0, n))")
    (n + x, Piecewise((n + 1, Eq(x, 1)), ((x**(n + 1) - 1)/(x - 1), True)))
    """
    reader, seconds = Input(given), read_seconds(time_limit)
    text = reader.side(expression)
    if isinstance(expression, str) and isinstance(parse(expression), Relation):
        raise InputError("this is an equation. Give one side alone, or use prove.")
    conditions = reader.texts(f"{text} == 0")[1]
    search = _Search(monotonic() + seconds, reader.symbols)
    start = search.read(text) if isinstance(expression, str) else as_sympy(expression)
    for form in sorted(search.forms(start, [conditions]), key=_length):
        # SymPy changes text as it reads it, so that too needs a proof.
        if (form == start and not isinstance(expression, str)) or search.proves(text, form, conditions):
            return form
    with sympy.evaluate(False):
        return search.read(text)


def _length(expr: Expr) -> int:
    parts = sympy.preorder_traversal(expr)
    return int(sympy.count_ops(expr)) + sum(_LENGTHS.get(type(x), 0) for x in parts)


class _Search:
    def __init__(self, deadline: float, symbols: dict[str, Any]) -> None:
        self._deadline, self._symbols = deadline, symbols

    def _share(self, share: float) -> float:
        return max(share * (self._deadline - monotonic()), 0.01)

    def read(self, text: str) -> Expr:
        return tree_to_sympy(parse(text), self._symbols)

    def proves(self, text: str, form: Expr, given: str) -> bool:
        verdict = prove((text, form), given, time_limit=self._share(0.7))
        return verdict.status is Status.PROVED

    def forms(self, expr: Expr, given: list[Any]) -> list[Expr]:
        """Forms that should be equal, and defined wherever the expression is. It comes first."""
        forms = [expr]
        with suppress(InputError):
            forms.append(cancelled(written_out(expr)))
        if isinstance(plain := forms[-1], sympy.Piecewise):
            return [*forms, sympy.Piecewise(*self._by_cases(plain, given))]
        if (closed := self._closed(plain, given)) is not None:
            forms.append(closed)
        elif sums := _outer_sums(plain) - {plain}:
            each = {x: y for x in sums if (y := self._closed(x, given)) is not None}
            forms += [plain.xreplace(each), cancelled(plain.xreplace(each))]
        return list(dict.fromkeys(forms))

    def _shortest(self, expr: Expr, given: list[Any]) -> Expr:
        return min(self.forms(expr, given), key=_length)

    def _by_cases(self, cases: Expr, given: list[Any]) -> Iterator[tuple[Expr, Any]]:
        for value, condition in cases.args:
            plain = isinstance(condition, sympy.Rel)
            yield self._shortest(value, given + [condition] * plain), condition
            given = given + [~condition] * plain

    def _closed(self, expr: Expr, given: list[Any]) -> Expr | None:
        """The closed form from `summation`, with a case for each value that it leaves out."""
        try:
            found = summation(expr, given, time_limit=self._share(0.3))
        except InputError:
            return None
        if found.closed_form is None:
            return None
        closed, cases = self.read(str(found.closed_text)), []
        for condition in found.conditions:
            if (points := self._left_out(condition, expr)) is None:
                return None
            cases += [x for x in points if self._has_value(expr, [*given, sympy.Eq(*x)])]
        if len(cases) > _MOST_CASES:
            return None
        values = [self._shortest(expr.subs(*x), [*given, sympy.Eq(*x)]) for x in cases]
        closed = min(closed, cancelled(closed), key=_length)
        return sympy.Piecewise(*zip(values, (sympy.Eq(*x) for x in cases)), (closed, True))

    def _left_out(self, condition: str, expr: Expr) -> list[tuple[Expr, Expr]] | None:
        """Each symbol with a value at which a condition fails, if there are only a few such."""
        if condition.endswith(" is defined"):
            return [] if expr.has(self.read(condition.removesuffix(" is defined"))) else None
        if bound := re.fullmatch(r"(\w+) >= ([123])", condition):
            return [(self.read(bound[1]), sympy.S(value)) for value in range(int(bound[2]))]
        if not condition.endswith(" != 0"):
            return None
        form = self.read(condition.removesuffix(" != 0"))
        if any(x.base == form and x.exp.is_negative for x in expr.atoms(sympy.Pow)):
            return []
        for x in sorted(form.free_symbols, key=str) if form.is_polynomial() else ():
            if (slope := form.diff(x)).is_Rational:
                return [(x, (x - form / slope).expand())]
        return None

    def _has_value(self, expr: Expr, given: list[Any]) -> bool:
        """Whether it may be defined at some point that `given` admits."""
        try:
            prove((expr, 0), given, time_limit=self._share(0.1))
        except InputError:
            return False
        return True


def _outer_sums(expr: Expr) -> set[Expr]:
    if isinstance(expr, sympy.Sum | sympy.Product | total):
        return {expr}
    return set().union(*map(_outer_sums, expr.args))
