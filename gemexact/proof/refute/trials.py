"""Looking for a point at which the sides of a statement differ."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from flint import arb, fmpq

from gemexact.algebra.balls import precise
from gemexact.algebra.clock import tick
from gemexact.checker.rules.compositions import outermost
from gemexact.checker.statement import Statement
from gemexact.checker.witness import Point
from gemexact.errors import LimitError
from gemexact.formula.functions import CASES
from gemexact.formula.nodes import INFINITY, RELATIONS, Binder, Node, Product, Sum
from gemexact.formula.numbers import NoValue, Value, ball, combine, sign
from gemexact.formula.values import compiled
from gemexact.proof.refute.points import SIMPLE, Domain
from gemexact.proof.refute.series import limit_at
from gemexact.proof.refute.tails import Diverges
from gemexact.proof.verdict import listed

_SHOWN, _PLAIN, _CHOSEN = 60, 12, 12
_ALIKE = 10**4


class Difference(NamedTuple):
    point: Point
    left: Value
    right: Value
    chosen: Mapping[str, Value]  # The values that were taken for the author's own functions.

    def describe(self) -> str:
        """The two values in words, with their difference if they look alike."""
        left, right = map(_shown, (self.left, self.right))
        with precise():
            gap = combine(operator.sub, self.left, self.right)
            alike = abs(ball(gap)) * _ALIKE < abs(ball(self.left))
        close = (
            f", which differ by {_shown(gap)}"
            if alike and sign(gap) and "about" in left + right
            else ""
        )
        values = listed([f"{call} = {value}" for call, value in self.chosen.items()], _CHOSEN)
        start = f"where {values}, " * bool(self.chosen)
        return f"{start}the left side is {left} and the right side is {right}{close}"


def _shown(value: Value) -> str:
    """A short exact number as it is, with a decimal if that is hard to see. Else the decimal."""
    with precise():
        decimal = f"about {ball(value).str(12, radius=False)}"
    if isinstance(value, arb) or len(written := str(value)) > _SHOWN:
        return decimal
    return f"{written} ({decimal})" if "/" in written and len(written) > _PLAIN else written


def plain_values(point: Point) -> dict[str, int | Fraction]:
    fractions = {x: Fraction(int(v.p), int(v.q)) for x, v in sorted(point.values.items())}
    return {x: int(v) if v.denominator == 1 else v for x, v in fractions.items()}


class Trials:
    """Evaluates both sides at points, and counts those at which they agree."""

    def __init__(self, statement: Statement, domain: Domain) -> None:
        self._statement, self._domain = statement, domain
        self._sides = compiled(statement.left), compiled(statement.right)
        self._tried: set[object] = set()
        self.exact = self.numerical = 0
        self.largest: dict[str, fmpq] = {}

    def _difference(self, point: Point, budget: int) -> Difference | None:
        tick()
        if (key := (*point.values.items(), point.parts)) in self._tried:
            return None
        scope = point.scope()
        scope.infinite, scope.budget = limit_at, budget
        try:
            with precise():
                left, right = (side(scope) for side in self._sides)
                gap = combine(operator.sub, left, right)
                if (relation := self._statement.typed.text) != "==":
                    gap = int(not RELATIONS[relation](sign(gap), 0))
        except (NoValue, LimitError, RecursionError):
            return None
        if not gap.contains(0) if isinstance(gap, arb) else gap:
            return Difference(point, left, right, scope.chosen or {})
        self._tried.add(key)
        self.numerical += isinstance(gap, arb)
        self.exact += not isinstance(gap, arb)
        for name in sorted(self._statement.integers):
            self.largest[name] = max(self.largest.get(name, point.values[name]), point.values[name])
        return None

    def has_other_side(self, node: Node, point: Point) -> bool:
        """Whether a side that does not hold the node has a value at the point."""
        for side in (self._statement.left, self._statement.right):
            with suppress(NoValue, LimitError), precise():
                (scope := point.scope()).infinite = limit_at
                if node not in side.walk() and ball(compiled(side)(scope)).is_finite():
                    return True
        return False

    def diverging(self) -> Binder | None:
        """In a statement with no symbol, a series or product whose terms show that it diverges."""
        tree = self._statement.difference
        varies = self._statement.symbols or any(x.function in CASES for x in tree.walk())
        nodes = () if varies else outermost(tree)
        for node in (x for x in nodes if isinstance(x, Sum | Product) and x.args[-1] is INFINITY):
            try:
                with precise():
                    limit_at(node, Point({}).scope())
            except (NoValue, LimitError) as error:
                if isinstance(error, Diverges):
                    return node
        return None

    def first(self, points: Iterable[Point], budget: int) -> Difference | None:
        """`budget` is the number of terms that may be summed at one point."""
        return next(filter(None, (self._difference(point, budget) for point in points)), None)

    def smaller(self, found: Difference, budget: int) -> Difference | None:
        """A counterexample with one smaller integer or part, or one simpler real."""
        values, parts = found.point
        others: list[tuple[str, fmpq]] = []
        for name in self._domain.integers:
            size = int(abs(values[name]).p)
            nearer = (size - (size >> i) for i in range(1, size.bit_length()))  # As in bisection.
            sizes = sorted({*range(min(size, 40)), *nearer, *range(max(size - 3, 0), size)})
            others += [(name, fmpq(x if values[name] > 0 else -x)) for x in sizes]
        for name in self._domain.reals:
            simpler = SIMPLE[: SIMPLE.index(values[name])] if values[name] in SIMPLE else SIMPLE
            others += [(name, x) for x in simpler]
        points = [Point({**values, name: x}, parts) for name, x in others]
        for i, part in enumerate(parts):
            for size in sorted({*range(min(part, 4)), part // 2, part - 1}):
                if fewer := (*parts[:i], *[size] * bool(size), *parts[i + 1 :]):
                    counts = {"n": fmpq(sum(fewer)), "k": fmpq(len(fewer))}
                    points.append(Point({**values, **counts}, fewer))
        return self.first(filter(self._domain.admits, points), budget)

    def summary(self) -> str:
        counts = [(self.exact, "exactly"), (self.numerical, "within their enclosures")]
        agreed = " and ".join(f"at {n:,} point{'s' * (n > 1)} {how}" for n, how in counts if n)
        reach = ", ".join(f"{name} <= {value}" for name, value in self.largest.items())
        if not agreed:
            return "no case was found in which both sides have a value"
        return f"the sides agree {agreed}" + (f", with {reach}" if reach else "")
