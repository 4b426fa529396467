"""A user's stick moments, called with care: exact, possible, and traced only if safe."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any, TypeAlias
from uuid import uuid4

import sympy

from gemexact import limits
from gemexact.algebra.balls import precise
from gemexact.algebra.exact.expressions import Expr, to_sympy
from gemexact.algebra.exact.factored import (
    ONE,
    ZERO,
    Exact,
    Factored,
    generators,
    is_symbolic,
    variable,
)
from gemexact.algebra.exact.factors import is_opaque, split
from gemexact.algebra.exact.signs import Condition
from gemexact.algebra.exact.symbols import Symbols, symbols_of
from gemexact.algebra.exact.text import text
from gemexact.combinatorics.sizes import Size
from gemexact.errors import InputError, quote
from gemexact.formula.convert import exact
from gemexact.formula.enclosure import ball
from gemexact.formula.evaluate import evaluator
from gemexact.formula.reading import read
from gemexact.models.core.portable import Portable
from gemexact.numerics.feasibility import Region, roots
from gemexact.numerics.numbers import as_ball
from gemexact.numerics.tracing import trace

Call: TypeAlias = Callable[[Size, int, int], Exact]

_INDEX = sympy.Dummy("stick")
INDEX = variable(_INDEX)
FIRST_STICKS = range(1, 9)
_NEAR_STICKS = 100
_FAR_STICKS = 10, 100, 10**6


def read_moment(moment: Any) -> Call:
    """A Python function, a `sympy.Lambda` or text, as a function that also takes `INDEX`."""
    if isinstance(moment, str):
        evaluate = evaluator(read(moment, ("i", "r", "s")))
        return lambda i, r, s: _plain(evaluate({"i": ONE * i, "r": ONE * r, "s": ONE * s}))
    if not _takes_three(moment):
        raise InputError(
            f"the moment {quote(moment)} is not a function of (i, r, s). Pass one that gives "
            "E H_i^r (1 - H_i)^s, or a formula in i, r and s as text."
        )
    if isinstance(moment, sympy.Lambda):
        return lambda i, r, s: _plain(exact(moment(to_sympy(i), r, s)))

    return lambda i, r, s: _plain(
        exact(moment(i, r, s)) if isinstance(i, int) else trace(moment, [i, r, s])
    )


def _takes_three(function: Any) -> bool:
    if isinstance(function, sympy.Basic):
        return isinstance(function, sympy.Lambda) and len(function.variables) == 3
    try:
        inspect.signature(function).bind(1, 1, 1)
    except (TypeError, ValueError):
        return False
    return True


def _plain(value: Exact) -> Exact:
    """Beta and gamma functions whose arguments differ by integers cancel to rational functions."""
    if is_opaque(value) and (expr := to_sympy(value)).has(sympy.beta, sympy.gamma):
        return exact(sympy.expand_func(sympy.expand_func(expr)))
    return value


def is_nonzero(value: Exact) -> bool:
    """Whether it is surely not 0 everywhere. Terms such as sqrt(2) can hide a 0."""
    if not is_opaque(value):
        return bool(value)
    expr = to_sympy(value)
    symbols = enumerate(sorted(expr.free_symbols, key=str))
    point = {x: sympy.Rational(37, 101 + 6 * place) for place, x in symbols}
    try:
        with precise():
            return not ball(expr.xreplace(point)).contains(0)
    except InputError:
        return False


class Moments:
    """(i, r, s) -> E H_i^r (1 - H_i)^s, for independent sticks H_i in [0, 1]."""

    def __init__(self, moment: Any, values: Mapping[Expr, Expr] = {}) -> None:
        """`values` stand for symbols. `serial` tells which unevaluated sums are the same."""
        self.given, self.serial = Portable(moment), uuid4().int
        self._read, self._values = read_moment(moment), values
        self.symbols, self._region = Symbols(), Region()
        self._require_law = lru_cache(maxsize=2**12)(self._hausdorff)
        self._raw = lru_cache(maxsize=2**16)(self._evaluate)
        self.at = lru_cache(maxsize=2**16)(self._checked)
        self.formula = lru_cache(maxsize=2**12)(self._formula)

    def __getstate__(self) -> tuple[Portable, Mapping[Expr, Expr], int]:
        return self.given, self._values, self.serial

    def __setstate__(self, state: tuple[Portable, Mapping[Expr, Expr], int]) -> None:
        Moments.__init__(self, state[0].value, state[1])
        self.serial = state[2]

    def _call(self, i: Size, r: int, s: int) -> Exact:
        value = self._read(i, r, s)
        if self._values:
            return _plain(exact(to_sympy(value).subs(self._values, simultaneous=True)))
        return value

    def _evaluate(self, i: int, r: int, s: int) -> Exact:
        try:
            return self.symbols.admit(self._call(i, r, s))
        except (InputError, ArithmeticError, LookupError) as error:
            kind = type(error) if isinstance(error, InputError) else InputError
            raise kind(f"moment({i}, {r}, {s}) fails: {error}") from error

    def _checked(self, i: int, r: int, s: int) -> Exact:
        """The moment, if it fits its neighbours. That is necessary for a law, but not enough."""
        value = self._raw(i, r, s)
        if not r + s:
            _require(not is_nonzero(value - 1), (i, r, s), value, "it must be 1")
            return value
        self.at(i, 0, 0)
        # H + (1 - H) = 1 splits the moment one order down into this one and a neighbour.
        lower, other = ((r - 1, s), (r - 1, s + 1)) if r else ((0, s - 1), (1, s - 1))
        whole, rest = self._raw(i, *lower), self._raw(i, *other)
        inside, adds_up = self._splits(whole, value, rest)
        _require(inside, (i, r, s), value, "it or a moment next to it is outside [0, 1]")
        rule = f"with moment{(i, *other)} it must add up to moment{(i, *lower)}"
        _require(adds_up, (i, r, s), value, rule)
        self._require_law(i, min(r + s, limits.MOMENTS_OF_A_LAW if i <= _NEAR_STICKS else 2))
        return value

    def _splits(self, whole: Exact, part: Exact, rest: Exact) -> tuple[bool, bool]:
        """Whether all three can lie in [0, 1], and whether the parts can add up to the whole."""
        values = whole, part, rest
        if any(map(is_opaque, values)) and not any(map(symbols_of, values)):
            # SymPy takes milliseconds to tell the sign of an irrational number.
            with suppress(InputError), precise():
                w, p, r = map(as_ball, values)
                return not (p < 0 or r < 0 or w > 1), (p + r).overlaps(w)
        small = isinstance(whole, Factored) or whole <= 1  # 1 - whole would have to be factored.
        inside = small and self._is_nonnegative(part) and self._is_nonnegative(rest)
        return inside, not is_nonzero(part + rest - whole)

    def _is_nonnegative(self, value: Exact) -> bool:
        """At values of the symbols that suit the moments so far."""
        return not is_nonzero(value) or self._region.admit(Condition(value, strict=False))

    def _hausdorff(self, i: int, order: int) -> None:
        """Moments of one order are those of a law if their Hankel matrices are semidefinite."""
        if order < 2:
            return
        self._require_law(i, order - 1)
        if is_symbolic(self._raw(i, 1, 0)) and (order > 2 or i not in FIRST_STICKS):
            return
        row = [self._raw(i, r, order - r) for r in range(order + 1)]
        for r, value in enumerate(row[1:]):
            whole = self._raw(i, r, order - 1 - r)
            rule = f"with moment{(i, r, order - r)} it must add up to moment{(i, r, order - 1 - r)}"
            _require(not is_nonzero(value + row[r] - whole), (i, r + 1, order - 1 - r), value, rule)
        for shift in (0, 1):
            size = (order - shift) // 2 + 1
            hankel = [row[shift + j : shift + j + size] for j in range(size)]
            rule = "it gives the stick, or a polynomial in it, a negative variance"
            _require(_is_semidefinite(hankel, self._is_nonnegative), (i, order, 0), row[-1], rule)

    def _formula(self, r: int, s: int) -> Exact | None:
        """The moment as a rational function of `INDEX`, if it is one for every stick."""
        try:
            general = self._call(INDEX, r, s)
        except (InputError, ZeroDivisionError):
            return None
        if any(not g.name and g.key.has(_INDEX) for g in generators(general)):
            return None
        expr = to_sympy(general)
        sticks = {*FIRST_STICKS, *_FAR_STICKS, *_turning_points(general)}
        if r + s == 1:  # If the other moments are not negative, this keeps them below 1 too.
            sticks.update(_turning_points(1 - general))
        for i in sorted(sticks):
            value, traced = self.at(i, r, s), expr.xreplace({_INDEX: sympy.Integer(i)})
            if traced.has(sympy.zoo, sympy.nan) or is_nonzero(exact(traced) - value):
                return None
            if not self.at(i, 0, 1):
                break
        return general

    @cached_property
    def end(self) -> int | None:
        """The first stick that takes all that is left, if one is found."""
        if (missed := self.formula(0, 1)) is None:
            candidates = list(range(1, limits.STICKS_SEARCHED + 1))
        else:
            candidates = sorted({1, *_turning_points(missed)})
        return next((i for i in candidates if not self._raw(i, 0, 1)), None)


def _is_semidefinite(rows: list[list[Exact]], is_nonnegative: Callable[[Exact], bool]) -> bool:
    """For a symmetric matrix, by Gaussian elimination."""
    while rows:
        (pivot, *top), *rest = rows
        top = [y if is_nonzero(y) else ZERO for y in top]
        if not is_nonnegative(pivot) or (any(top) and not is_nonzero(pivot)):
            return False
        rows = [[x - r[0] * y / pivot if y else x for x, y in zip(r[1:], top)] for r in rest]
    return True


def _require(holds: bool, point: tuple[int, int, int], value: Exact, rule: str) -> None:
    if not holds:
        raise InputError(
            f"moment{point} = {text(value)[:60]} is impossible: {rule}. "
            "Give E H_i^r (1 - H_i)^s for a random H_i between 0 and 1."
        )


def _turning_points(value: Exact) -> Iterator[int]:
    """The sticks next to real roots and poles. In between, a function of `INDEX` keeps its sign."""
    for factor in split(value)[1]:
        if factor.generators == generators(INDEX) and min(factor.terms.values()) < 0:
            for near in map(int, roots(factor)):
                yield from range(max(near - 1, 1), near + 3)
