"""The two sides of a step at many unremarkable points, to see where it holds and what it is in."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Mapping
from contextlib import suppress
from enum import Enum, auto
from random import Random
from typing import NamedTuple

from flint import arb, fmpq

from gemexact.algebra.balls import precise
from gemexact.algebra.clock import GIVING_UP, LongCall, tick, within, without_long_calls
from gemexact.checker.conventions import read_statement
from gemexact.checker.region import Bound
from gemexact.checker.statement import Statement
from gemexact.checker.witness import Point, admission
from gemexact.errors import InputError
from gemexact.formula.nodes import (
    INFINITY,
    RELATIONS,
    Index,
    Node,
    Power,
    Product,
    Relation,
    Sum,
    is_index_name,
)
from gemexact.formula.numbers import NoValue, Value, ball, combine, sign
from gemexact.formula.parser import parse
from gemexact.formula.substitution import substituted
from gemexact.formula.unparse import unparse
from gemexact.formula.values import compiled
from gemexact.proof.prove import admitted, as_claim
from gemexact.proof.refute.series import divergent, limit_at

_PRIMES = (7, 11, 13, 17, 19, 23)
_SIMPLE = [fmpq(*x) for x in ((1, 2), (1, 1), (1, 3), (2, 1), (1, 4), (3, 1), (-1, 1), (-1, 2))]
_TERMS = 20_000
_MIXED = 24  # How many points have scales that are mixed at random.
_PARTS = "the composition"


class Outcome(Enum):
    AGREE = auto()
    CLOSE = auto()  # The enclosures meet, but are too wide to tell much.
    DIFFER = auto()
    DIVERGE = auto()  # One side diverges, and the other is finite.
    UNKNOWN = auto()


class Sample(NamedTuple):
    """A side without a value is None."""

    point: Point
    outcome: Outcome
    sides: tuple[Value | None, Value | None]

    @property
    def fails(self) -> bool:
        return self.outcome in (Outcome.DIFFER, Outcome.DIVERGE)

    @property
    def holds(self) -> bool:
        return self.outcome in (Outcome.AGREE, Outcome.CLOSE)


def differ(a: Value, b: Value) -> bool:
    """Whether two values are certainly not equal."""
    with precise():
        gap = combine(operator.sub, a, b)
        return not gap.contains(0) if isinstance(gap, arb) else bool(gap)


def _tells_nothing(x: Value) -> bool:
    """Whether an enclosure shows neither sign nor size, so that to meet it is no agreement."""
    return isinstance(x, arb) and x.contains(0) and x.rad() > 1


def _inside(value: fmpq, low: Bound | None, high: Bound | None, *, whole: bool) -> fmpq:
    """The value if the bounds allow it, and else one within them that is as unremarkable."""
    if (not low or low.value < value) and (not high or value < high.value):
        return value
    size = abs(value)
    if low and high:
        width = high.value - low.value
        share = size if size < 1 else size / (size + 1)
        return low.value + (size.floor() % (width.floor() + 1) if whole else width * share)
    return low.value + size if low else high.value - size if high else value


class Survey:
    """Evaluates a statement at points that its conditions admit."""

    def __init__(self, statement: Statement) -> None:
        self.statement, self._region = statement, admitted(statement).region
        self._admits, self._random = admission(statement), Random(0)
        self._sides = compiled(statement.left), compiled(statement.right)
        fixed = ("n", "k") if statement.has_parts else ()
        self.symbols = [x for x in statement.symbols if x not in fixed]
        self.integers = [x for x in self.symbols if x in statement.integers]
        self.reals = [x for x in self.symbols if x not in statement.integers]
        nodes = list(statement.difference.walk())
        exponents = {y for x in nodes if isinstance(x, Power) for y in x.args[1].names()}
        usual = statement.counts | exponents | set(filter(is_index_name, self.reals))
        self.counting = [x for x in self.reals if x in usual]
        self._ranges = [
            (compiled(x.args[2]), compiled(x.args[3]))
            for x in nodes
            if isinstance(x, Sum | Product) and x.args[3] is not INFINITY
            if not any(isinstance(y, Index) for end in x.args[2:] for y in end.walk())
        ]
        self._known: dict[object, Sample] = {}
        self.samples: list[Sample] = []

    def _value(self, scale: str) -> fmpq:
        random, prime = self._random, self._random.choice(_PRIMES)
        fraction = fmpq(random.randrange(1, prime), prime)
        whole = {"whole": random.randint(2, 6), "many": random.randint(9, 12)}
        if scale in whole:
            return fmpq(whole[scale])
        start = {"medium": random.randint(1, 3), "large": random.randint(12, 20), "negative": -1}
        start["very negative"] = -random.randint(3, 6)
        return fraction / 40 if scale == "tiny" else fraction + start.get(scale, 0)

    def _point(self, scales: Mapping[str, str]) -> Point | None:
        """An admitted point, at which no range is empty."""
        for _ in range(8):
            tick()
            region, values, parts = self._region, dict[str, fmpq](), tuple[int, ...]()
            if self.statement.has_parts:
                parts = tuple(self._random.choices(range(1, 5), k=self._random.randint(2, 4)))
                values = {"n": fmpq(sum(parts)), "k": fmpq(len(parts))}
            linked = any(len(form.names) > 1 for form, _ in region.facts)
            for name in sorted(
                self.symbols, key=lambda x: (x not in self.integers, x not in scales)
            ):
                if linked and values:
                    known = {x: region.field.number(v) for x, v in values.items()}
                    if (region := self._region.substitute(known)).is_empty:
                        break
                whole = name in self.integers
                value = self._value(scales.get(name) or ("whole" if whole else "unit"))
                values[name] = _inside(value, *region.bounds(name), whole=whole)
            else:
                if self.is_ordinary(point := Point(values, parts)):
                    return point
        return None

    def is_ordinary(self, point: Point) -> bool:
        """Whether the point is admitted, and no sum or product is empty there."""
        with suppress(NoValue, InputError):
            scope = point.scope()
            return self._admits(point) and all(a(scope) <= b(scope) for a, b in self._ranges)
        return False

    def _scales(self) -> Iterator[dict[str, str]]:
        """Points of each plain kind, then each symbol far from the others, then mixtures."""
        counted = dict.fromkeys(self.counting, "whole")
        plain = [counted, {}, dict.fromkeys(self.reals, "medium") | counted]
        yield from plain + plain
        yield from (dict.fromkeys(self.reals, x) for x in ("medium", "whole", "tiny", "negative"))
        for name in self.symbols:
            far = ["large", "tiny", "medium", "negative", "very negative"] * (name in self.reals)
            yield from (
                counted | {name: x} for x in ["many"] * (name in self.integers or name in counted)
            )
            yield from ((counted if i % 2 else {}) | {name: x} for i, x in enumerate(far))
            yield from [dict.fromkeys(self.reals, "medium") | {name: "large"}] * (
                name in self.reals
            )
        kinds = ["unit", "unit", "medium", "medium", "whole", "large", "tiny", "negative"]
        for _ in range(_MIXED if self.symbols[1:] or self.statement.has_parts else _MIXED // 4):
            mixed = {x: self._random.choice(kinds) for x in self.reals}
            yield mixed | {x: self._random.choice(["whole"] * 3 + ["many"]) for x in self.integers}

    def run(self, *, brief: bool = False) -> Survey:
        """Take the samples. A `brief` run takes only the first few."""
        for number, scales in enumerate(self._scales()):
            if brief and number == 6:
                break
            if (point := self._point(scales)) and (sample := self.at(point)) not in self.samples:
                self.samples.append(sample)
        return self

    def _side(self, place: int, point: Point) -> Value | None:
        scope = point.scope()
        scope.infinite, scope.budget = limit_at, _TERMS
        with suppress(NoValue, InputError, RecursionError, LongCall), precise():
            value = self._sides[place](scope)
            return value if not isinstance(value, arb) or value.is_finite() else None
        return None

    def _diverges(self, place: int, point: Point) -> bool:
        side = (self.statement.left, self.statement.right)[place]
        if point.parts or not any(isinstance(x, Sum) and INFINITY in x.args for x in side.walk()):
            return False
        numbers = {name: parse(f"({value})") for name, value in point.values.items()}
        with suppress(InputError, LongCall):
            text = unparse(substituted(self.statement.typed.args[place], numbers))
            claim = as_claim(read_statement(f"{text} == 0"))
            return divergent(claim.tree, claim) is not None
        return False

    def at(self, point: Point) -> Sample:
        """Both sides at one point."""
        if (key := (*sorted(point.values.items()), point.parts)) not in self._known:
            tick()
            sides = self._side(0, point), self._side(1, point)
            self._known[key] = Sample(point, self._outcome(point, *sides), sides)
        return self._known[key]

    def _outcome(self, point: Point, left: Value | None, right: Value | None) -> Outcome:
        if left is None or right is None:
            one = (left is None) != (right is None)
            return (
                Outcome.DIVERGE if one and self._diverges(right is None, point) else Outcome.UNKNOWN
            )
        relation = self.statement.typed.text
        with precise():
            gap = combine(operator.sub, left, right)
            if relation == "==" and differ(left, right):
                return Outcome.DIFFER
            if any(map(_tells_nothing, (left, right))) and ball(gap).contains(0):
                return Outcome.UNKNOWN
            if relation == "==":
                wide = isinstance(gap, arb) and not gap.rad() < abs(ball(left)) / 100 + 1e-30
                return Outcome.CLOSE if wide else Outcome.AGREE
            with suppress(NoValue):
                return Outcome.AGREE if RELATIONS[relation](sign(gap), 0) else Outcome.DIFFER
        return Outcome.CLOSE

    def moved(self, point: Point, name: str, value: fmpq) -> Sample | None:
        """The sample at the point with one symbol changed, if that is an ordinary point."""
        other = Point({**point.values, name: value}, point.parts)
        return self.at(other) if self.is_ordinary(other) else None

    def _with_parts(self, point: Point, parts: tuple[int, ...]) -> Sample | None:
        other = Point({**point.values, "n": fmpq(sum(parts)), "k": fmpq(len(parts))}, parts)
        return self.at(other) if self.is_ordinary(other) else None

    def _neighbours(self, point: Point, name: str) -> Iterator[Sample]:
        if name == _PARTS:
            first, *others = point.parts
            near = [(first + 1, *others), (*point.parts, 2), (*others, first + 2)]
            return filter(None, (self._with_parts(point, parts) for parts in near))
        value = point.values[name]
        steps = (1, -1) if value.q == 1 else (value / 29, -value / 31)
        return filter(None, (self.moved(point, name, value + step) for step in steps))

    @property
    def _variables(self) -> list[str]:
        return self.symbols + [_PARTS] * self.statement.has_parts

    def holding(self) -> list[Sample]:
        """The samples at which it holds by no accident: not as 0 = 0, and not there alone."""
        told = [x for x in self.samples if x.holds or x.fails]
        varied = all(any(x.sides[i] != 0 for x in told) for i in (0, 1))
        found = []
        for sample in (x for x in self.samples if x.holds):
            values, parts = sample.point
            counts = [x for x in self.symbols if values[x].q == 1] + [_PARTS] * bool(parts)
            around = (self._neighbours(sample.point, x) for x in counts)
            nearest = (
                next((y for y in x if not varied or y.sides != (0, 0)), None) for x in around
            )
            if not (varied and sample.sides == (0, 0)) and not any(x and x.fails for x in nearest):
                found.append(sample)
        return found

    def dependence(self, place: int) -> set[str]:
        """The symbols on which the value of a side was seen to depend."""
        valued = [x for x in self.samples if x.sides[place] is not None]
        diverges = any(
            x.outcome is Outcome.DIVERGE and x.sides[place] is None for x in self.samples
        )
        if sum(not diverges or x.sides[place] != 0 for x in valued) < min(3, len(self.samples)):
            names = (self.statement.left, self.statement.right)[place].names()
            return names & set(self.symbols)
        bases = sorted(valued, key=lambda x: x.sides[place] == 0)[:5]

        def changes(name: str) -> bool:
            pairs = (
                (base.sides[place], other.sides[place])
                for base in bases
                for other in self._neighbours(base.point, name)
            )
            return any(a is not None and b is not None and differ(a, b) for a, b in pairs)

        return set(filter(changes, self._variables))

    def simplest(self) -> Sample:
        """A failing sample with small integers and simple fractions, positive where they can be."""

        def oddness(x: Sample) -> tuple[bool, ...]:
            negative = any(value < 0 for value in x.point.values.values())
            vanishes = any(side is not None and ball(side).contains(0) for side in x.sides)
            return negative, x.outcome is Outcome.DIVERGE, vanishes

        best = min((x for x in self.samples if x.fails), key=oddness)
        with suppress(*GIVING_UP):
            for parts in [(1,), (1, 1), (2,), (1, 2), (2, 1)] * bool(best.point.parts):
                if (other := self._with_parts(best.point, parts)) and other.fails:
                    best = other
                    break
            for name in self.integers * 2 + self.reals:
                values = best.point.values
                whole = name in self.integers or (name in self.counting and values[name].q == 1)
                taken = [values[x] for x in self.reals if x != name]
                simple = sorted(_SIMPLE, key=lambda x: (x < 0, x in taken))
                for value in map(fmpq, range(1, int(values[name].floor()))) if whole else simple:
                    other = self.moved(best.point, name, value)
                    if other and other.fails and oddness(other) <= oddness(best):
                        best = other
                        break
        return best


def agree(left: Node, right: Node) -> bool | None:
    """Whether two formulas agree at a few plain points, or None if that cannot be told at once."""
    with suppress(InputError, RecursionError, *GIVING_UP), within(1), without_long_calls():
        survey = Survey(read_statement(unparse(Relation("==", left, right)))).run(brief=True)
        if any(x.holds or x.fails for x in survey.samples):
            return bool(survey.holding())
    return None
