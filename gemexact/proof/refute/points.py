"""Admitted points of a statement: the smallest ones in order, and odd ones at random."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain, islice, product
from random import Random

from flint import fmpq
from gmpy2 import mpq

from gemexact.algebra.balls import to_fmpq
from gemexact.algebra.clock import tick
from gemexact.algebra.decimals import from_decimal
from gemexact.checker.region import Bound, Region
from gemexact.checker.statement import Statement, degree
from gemexact.checker.witness import Point, admission
from gemexact.combinatorics.compositions import compositions
from gemexact.errors import LimitError
from gemexact.formula.nodes import Add, Index, Number
from gemexact.formula.numbers import NoValue
from gemexact.formula.values import Scope, compiled

# Far from each other's simple multiples, so that no accident makes a false statement hold.
_GENERIC = [fmpq(*pair) for pair in ((1, 3), (2, 5), (3, 7), (7, 11), (9, 13), (4, 17), (15, 19))]
SIMPLE = [fmpq(*pair) for pair in ((0, 1), (1, 1), (2, 1), (-1, 1), (1, 2), (3, 1), (-2, 1))]
# No sum is evaluated that is longer than its budget, so the largest cost nothing.
_FAR = (1_000, 10**6, 10**9, 10**18, 4_000, 16_000)
_TRIES = 20
_EMPTY_SHELLS = 12


def _allows(bounds: tuple[Bound | None, Bound | None], x: fmpq) -> bool:
    gaps = (((x - end.value) * side, end.strict) for side, end in zip((1, -1), bounds) if end)
    return all(gap > 0 or (gap == 0 and not strict) for gap, strict in gaps)


class Domain:
    """The region only proposes points. Each is admitted by evaluating the conditions as typed."""

    def __init__(self, statement: Statement, region: Region) -> None:
        self._statement, self._region = statement, region
        self.admits = admission(statement)
        fixed = ("n", "k") if statement.has_parts else ()
        self.integers = [x for x in statement.symbols if x in statement.integers and x not in fixed]
        self.reals = [x for x in statement.symbols if x not in statement.integers]
        self._bounds: dict[tuple[object, str], tuple[Bound | None, Bound | None] | None] = {}

    def _range(
        self, name: str, known: Mapping[str, fmpq]
    ) -> tuple[Bound | None, Bound | None] | None:
        """The bounds on a symbol once others are known, or None if no value is left."""
        region = self._region
        linked = {x for form, _ in region.facts if len(form.names) > 1 for x in form.names}
        fixed = {x: value for x, value in known.items() if x in linked and name in linked}
        if (key := (tuple(fixed.items()), name)) not in self._bounds:
            region = region.substitute({x: region.field.number(v) for x, v in fixed.items()})
            self._bounds[key] = None if region.is_empty else region.bounds(name)
        return self._bounds[key]

    def _integer(self, name: str, known: Mapping[str, fmpq], offset: int) -> fmpq | None:
        if (bounds := self._range(name, known)) is None:
            return None
        low, high = bounds
        zigzag = fmpq((offset + 1) // 2 * (1 if offset % 2 else -1))
        value = low.value + offset if low else high.value - offset if high else zigzag
        return value if _allows(bounds, value) else None

    def _shell(
        self, names: list[str], known: dict[str, fmpq], size: int
    ) -> Iterator[dict[str, fmpq]]:
        """The integer points that are `size` steps in all from the first."""
        tick()
        if not names:
            yield from [known] if size == 0 else []
            return
        for offset in range(size + 1) if names[1:] else [size]:
            if (value := self._integer(names[0], known, offset)) is None:
                return
            yield from self._shell(names[1:], known | {names[0]: value}, size - offset)

    def _lattice(self, last: int = 10**9) -> Iterator[Point]:
        if self._statement.has_parts:
            for n in range(1, last + 1):
                for parts in compositions(n):
                    known = {"n": fmpq(n), "k": fmpq(len(parts))}
                    for size in range(n + 2):
                        yield from (
                            Point(x, parts) for x in self._shell(self.integers, known, size)
                        )
            return
        empty = 0
        for size in range(last + 1):
            empty += 1
            for values in self._shell(self.integers, {}, size):
                empty = 0
                yield Point(values)
            if empty > _EMPTY_SHELLS:
                return

    def _completed(
        self, point: Point, random: Random, turn: int, special: list[fmpq]
    ) -> Point | None:
        """Give the real symbols values: plain ones on the first turn, then further afield."""
        values = dict(point.values)
        for place, name in enumerate(x for x in self.reals if x not in point.values):
            if (bounds := self._range(name, values)) is None:
                return None
            low, high = bounds
            fraction = _GENERIC[(place + turn) % len(_GENERIC)] / (place // len(_GENERIC) + 1)
            reach = fraction + (random.choice((0, 0, 1, 2, 5)) if turn else 0)
            if low and high:
                value = low.value + (high.value - low.value) * fraction
            elif low or high:
                value = low.value + reach if low else high.value - reach  # type: ignore[union-attr]
            else:
                value = reach * (random.choice((1, -1)) if turn else 1)
            if special and random.random() < 0.8:
                odd = [*special, *(end.value for end in bounds if end), *values.values()]
                value = random.choice([x for x in odd if _allows(bounds, x)] or [value])
            values[name] = value
        return found if self.admits(found := Point(values, point.parts)) else None

    def smallest(self, most: int) -> Iterator[Point]:
        """From the first `most` integer points. A few are tried with several real values."""
        random, seen = Random(0), 0
        for seen, point in enumerate(self._lattice(), 1):
            turns = range(seen - 1, seen + _TRIES if self.reals else seen)
            tries = (self._completed(point, random, turn % 4 and turn, []) for turn in turns)
            if found := next(filter(None, tries), None):
                yield found
            if seen == most:
                return
        for turn in range(seen, min(most, 12) if self.reals else 0):
            for point in self._lattice():
                if found := self._completed(point, random, turn, []):
                    yield found

    def box(self, largest: int) -> Iterator[Point]:
        """Every integer point with no symbol over `largest` in size."""
        if not self.integers and not self._statement.has_parts:
            yield from self.smallest(_EMPTY_SHELLS)
            return
        random, reach = Random(0), 2 * largest * max(len(self.integers), 1)
        for point in self._lattice(largest if self._statement.has_parts else reach):
            if all(
                abs(value) <= largest + self._statement.has_parts for value in point.values.values()
            ):
                tries = (self._completed(point, random, turn, []) for turn in range(_TRIES))
                yield from islice(filter(None, tries), 1)

    def around(self, anchor: Mapping[str, fmpq]) -> Iterator[Point]:
        """The integer points just past this one, with the real values that it has."""
        random, first = Random(0), next(self._lattice(), None)
        if first is None or any(anchor[x].q != 1 for x in anchor if x in self.integers):
            return
        known = {
            **first.values,
            **{x: anchor[x] for x in (*self.integers, *self.reals) if x in anchor},
        }
        steps = product(range(4), repeat=min(len(self.integers), 3))
        for step in sorted(steps, key=sum):
            moved = {x: known[x] + i for x, i in zip(self.integers, step)}
            if point := self._completed(Point(known | moved, first.parts), random, 0, []):
                yield point

    def far(self) -> Iterator[Point]:
        """Points with a large integer, or with a real that is huge or very near an edge.

        An inequality that is wrong by a little often fails only there.
        """
        random, first = Random(0), next(self.smallest(_EMPTY_SHELLS), None)
        if first is None:
            return
        counts = {x: v for x, v in first.values.items() if x not in self.reals}
        for scale in _FAR:
            lattice = [counts]
            for moving in ([*self.integers], *([x] for x in self.integers if self.integers[1:])):
                values = {x: v for x, v in counts.items() if x not in self.integers}
                for name in self.integers:
                    offset = scale * (name in moving)
                    tries = (self._integer(name, values, x) for x in (offset, offset // 2, 0))
                    values[name] = next((x for x in tries if x is not None), counts[name])
                lattice += [values] * (values not in lattice)
            for values in lattice:
                ends = (self._extremes(x, values, scale) for x in self.reals)
                for real in ({}, *chain(*ends)):
                    if point := self._completed(Point(values | real, first.parts), random, 0, []):
                        yield point

    def _extremes(self, name: str, known: dict[str, fmpq], scale: int) -> list[dict[str, fmpq]]:
        low, high = self._range(name, known) or (None, None)
        small = fmpq(1, scale)
        values = (
            low.value + small if low else -1 / small,
            high.value - small if high else 1 / small,
        )
        return [{name: x} for x in (*values, small) if _allows((low, high), x)]

    def unusual(self, hints: Iterable[fmpq], most: int) -> Iterator[Point]:
        """Simple values, edges, and values near the hints."""
        random = Random(1)
        special = sorted({*SIMPLE, *(x * side for x in hints for side in (1, -1))})
        whole = sorted({fmpq(x.floor() + step) for x in special for step in (-1, 0, 1, 2)})
        seen = set()
        for turn in range(1, most):
            tick()
            parts: tuple[int, ...] = ()
            values = {}
            if self._statement.has_parts:
                sizes = [1, 1, 2, 3, *(int(x.p) for x in whole if 0 < x < 10_000)]
                length = random.choice([1, 2, 3, *(x for x in sizes if x < 200)])
                parts = tuple(
                    random.choice(sizes[: random.choice((3, None))]) for _ in range(length)
                )
                values = {"n": fmpq(sum(parts)), "k": fmpq(len(parts))}
            for name in self.integers:
                bounds = self._range(name, values) or (None, None)
                near = [self._integer(name, values, offset) for offset in range(4)]
                far = [x for x in whole if _allows(bounds, x)] if random.random() < 0.6 else []
                values[name] = random.choice(far or [x for x in near if x is not None] or whole)
            point = self._completed(Point(values, parts), random, turn, special)
            if point and (key := (*point.values.values(), parts)) not in seen:
                seen.add(key)
                yield point


def numerals(statement: Statement) -> set[fmpq]:
    """The numbers in it, near which it may change its truth."""
    nodes = (node for tree in (statement.difference, *statement.relations) for node in tree.walk())
    return {to_fmpq(from_decimal(node.text)) for node in nodes if isinstance(node, Number)}


def roots(statement: Statement) -> Iterator[dict[str, fmpq]]:
    """Where a bracket that is linear in one symbol is 0, 1 or -1, so that a series may end."""
    for node in dict.fromkeys(x for x in statement.difference.walk() if isinstance(x, Add)):
        names, bound = node.names(), any(isinstance(x, Index) for x in node.walk())
        if len(names) == 1 and names <= set(statement.symbols) and not bound and degree(node) == 1:
            with suppress(NoValue, LimitError):
                start, end = (compiled(node)(Scope(dict.fromkeys(names, mpq(x)))) for x in (0, 1))
                if isinstance(start, mpq) and isinstance(end, mpq) and start != end:
                    for root in ((start - y) / (start - end) for y in (0, 1, -1)):
                        yield dict.fromkeys(names, to_fmpq(root))


def witnesses(statement: Statement, region: Region) -> Iterator[Point]:
    """Points at which the sides are likely to be defined."""
    domain = Domain(statement, region)
    yield from domain.smallest(200)
    yield from domain.unusual(numerals(statement), 200)
