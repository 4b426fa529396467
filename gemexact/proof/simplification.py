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
from gemexact.formula.twins import fit_to_paste, joined, opened, rest, size, total, tree_to_sympy
from gemexact.models.core.cancelling import cancelled
from gemexact.models.core.composition import expression as as_sympy
from gemexact.models.core.moves import written_out
from gemexact.proof.prove import prove
from gemexact.proof.reading import TIME_LIMIT, Input, read_seconds
from gemexact.proof.summation import summation
from gemexact.proof.verdict import Status, Verdict

# What each of these counts for, beside 1 for any other operation.
_LENGTHS = {sympy.Sum: 30, sympy.Product: 10, total: 100, joined: 999, opened: 999, rest: 999}
_LENGTHS |= dict.fromkeys((sympy.Integral, sympy.Limit, sympy.Derivative), 30)
_MOST_CASES = 3


def simplify(expression: object, given: object = None, *, time_limit: float = TIME_LIMIT) -> Expr:
    """A short form that `prove` shows to equal the expression, or else the expression itself.

    The expression and `given` are as for `prove`. A closed form gets a case for each point at
    which it has a pole and the expression has none.

    >>> simplify("rf(x, n + 1)/rf(x, n)"), simplify("Sum(x^k, (k, 0, n))")
    (n + x, Piecewise((n + 1, Eq(x, 1)), ((1 - x**(n + 1))/(1 - x), True)))
    """
    reader, seconds = Input(given), read_seconds(time_limit)
    text = reader.formula(expression) if isinstance(expression, str) else reader.side(expression)
    if isinstance(expression, str) and isinstance(parse(text), Relation):
        raise InputError("this is an equation. Give one side alone, or use prove.")
    conditions = reader.texts(f"{text} == 0")[1]
    search = _Search(monotonic() + seconds, reader.symbols)
    if (itself := search.verdict(text, text, conditions, 0.2)).status is Status.REFUTED:
        raise InputError(f"the expression has no value: {itself.method.replace('`', '')}.")
    start = search.read(text) if isinstance(expression, str) else as_sympy(expression)
    for form in sorted(search.forms(start, [conditions]), key=_length):
        if form == start:
            break
        if search.verdict(text, form, conditions, 0.7).status is Status.PROVED:
            return fit_to_paste(form)
    if isinstance(expression, str):  # SymPy changes text as it reads it: s - s is 0 for any s.
        with sympy.evaluate(False):
            typed = search.read(text)
        status = search.verdict(text, start, conditions, 0.7).status
        if status is Status.REFUTED or (
            status is not Status.PROVED and _ranges(start) < _ranges(typed)
        ):
            return typed
    return start


def _ranges(expr: Expr) -> int:
    kinds = sympy.Sum | sympy.Product | sympy.Integral | sympy.Limit
    return sum(isinstance(x, kinds) for x in sympy.preorder_traversal(expr))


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

    def verdict(self, left: object, right: object, given: object, share: float) -> Verdict:
        return prove((left, right), given, time_limit=self._share(share))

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
            if plain.has(size):  # Cases would ignore that a position lies between 1 and k.
                each = {x: y for x, y in each.items() if not y.is_Piecewise}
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
        if expr.xreplace({x: sympy.Dummy() for x in expr.atoms(total)}).has(size):
            return None
        try:
            found = summation(expr, given, time_limit=self._share(0.3))
        except InputError:
            return None
        if found.closed_form is None:
            return None
        closed, cases = self.read(str(found.closed_text)), []
        for condition in found.conditions:
            if (points := self._left_out(condition, expr)) is None:
                return self._from_one(expr, given)
            cases += [x for x in points if self._has_value(expr, [*given, sympy.Eq(*x)])]
        if len(cases) > _MOST_CASES:
            return None
        values = [self._shortest(expr.subs(*x), [*given, sympy.Eq(*x)]) for x in cases]
        closed = min(closed, cancelled(closed), key=_length)
        return sympy.Piecewise(*zip(values, (sympy.Eq(*x) for x in cases)), (closed, True))

    def _from_one(self, expr: Expr, given: list[Any]) -> Expr | None:
        """A closed form often has a pole only where its sum is empty, as at n = 0."""
        lengths = {x for s in expr.atoms(sympy.Sum) for x in s.limits[-1][2].free_symbols}
        if (
            len(lengths := lengths & expr.free_symbols) != 1
            or (bound := next(iter(lengths)) >= 1) in given
        ):
            return None
        if (closed := self._closed(expr, [*given, bound])) is None:
            return None
        (n,), cases = lengths, closed.args if closed.is_Piecewise else [(closed, True)]
        first = self._shortest(expr.subs(n, 0), [*given, sympy.Eq(n, 0)])
        return sympy.Piecewise((first, sympy.Eq(n, 0)), *cases)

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
            self.verdict(expr, 0, given, 0.1)
        except InputError:
            return False
        return True


def _outer_sums(expr: Expr) -> set[Expr]:
    if isinstance(expr, sympy.Sum | sympy.Product | sympy.Integral | total):
        return {expr}
    return set().union(*map(_outer_sums, expr.args))
