"""The values of terms at numbers, which tell the search what is worth trying to prove."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from random import Random

from flint import arb, fmpq
from gmpy2 import mpq

from gemexact.algebra.balls import precise
from gemexact.algebra.clock import tick
from gemexact.algebra.ratio import Ratio
from gemexact.checker.goals import Zero
from gemexact.checker.kinds.gamma import GAMMA
from gemexact.checker.kinds.power import POWER, POWER_OF_SUM, STRETCHED
from gemexact.checker.region import Region
from gemexact.checker.sequences import Sequence
from gemexact.checker.terms import Factor, Term
from gemexact.checker.witness import Point
from gemexact.errors import LimitError
from gemexact.formula import numbers
from gemexact.formula.functions import CONSTANTS, entry
from gemexact.formula.numbers import NoValue, Unknown, Value, ball
from gemexact.formula.values import added, function_value, multiplied

_LONGEST = 5_000


def as_number(x: Ratio) -> Value:
    """A constant rational function as a number."""
    if (constant := x.constant) is None:
        raise Unknown
    return mpq(int(constant.p), int(constant.q))


def _power(factor: Factor, exponent: int) -> Value:
    kind, args = factor.kind, list(map(as_number, factor.args))
    if kind is GAMMA and exponent < 0:
        value, exponent = numbers.rgamma(*args), -exponent
    elif kind is POWER:
        value = numbers.power(*args)
    elif kind is STRETCHED:
        value = numbers.exp(multiplied(args[2], numbers.power(*args[:2])))
    elif kind is POWER_OF_SUM:
        value = numbers.power(added(*map(term_value, factor.body)), *args)
    elif kind.name in CONSTANTS:
        value = numbers.power(function_value(CONSTANTS[kind.name]), *args)
    elif isinstance(kind, Sequence):
        value = kind.value(tuple(args), Point({}).scope())
    elif kind.of_parts or kind.binds:
        raise Unknown
    else:
        value = function_value(entry(kind.name, kind.arity), *args)
    return numbers.power(value, mpq(exponent))


def term_value(term: Term) -> Value:
    """A term whose only variables are the indices of finite ranges."""
    if term.span is None:
        return multiplied(as_number(term.scale), *(_power(*item) for item in term.factors))
    tick()
    low, high = term.span
    if high is None or (length := (high - low + 1).whole) is None or length > _LONGEST:
        raise Unknown
    return added(*(term_value(term.at(low + i)) for i in range(length)))


@lru_cache(maxsize=64)
def _points(
    region: Region, free: frozenset[str], reaches: tuple[int, ...]
) -> list[dict[str, Ratio]]:
    """Points of the region, each with its integers up to so far from their first values."""
    random, found = Random(0), []
    for reach in reaches:
        rest, point = region, {}
        for name in sorted(free, key=lambda x: (x not in region.integers, x[0] == "_", x)):
            low, high = (end and end.value for end in rest.bounds(name))
            if name in region.integers:
                value = low if low is not None else fmpq(0) if high is None else high - reach
                value += random.randint(reach // 4, reach)
                value = value if high is None or value <= high else high
            else:
                low = low if low is not None else fmpq(0) if high is None else high - 1
                width = max(reach // 4, 1) if high is None else high - low
                value = low + fmpq(random.randint(1, 22), 23) * width
            point[name] = region.field.number(value)
            rest = rest.substitute({name: point[name]})
        found += [] if rest.is_empty else [point]
    return found


def _values(goal: Zero, reaches: tuple[int, ...]) -> Iterator[arb]:
    for point in _points(goal.region, goal.free, reaches):
        with suppress(NoValue, LimitError, ZeroDivisionError):
            with precise():
                value = ball(added(*(term_value(term.substitute(point)) for term in goal.terms)))
            yield value


def seems_zero(goal: Zero) -> bool:
    """Whether the terms add up to zero, as far as balls tell, at a few small points."""
    agreed = [value.contains(0) for value in _values(goal, (4,) * 5)]
    return bool(agreed) and all(agreed)


def rational_multiple(goal: Zero, candidates: Iterable[Term]) -> Term | None:
    """A multiple of the first candidate that has the goal's exact value at some small points."""
    points = _points(goal.region, goal.free, (4, 6, 8, 9, 10, 11, 12, 12, 12, 12))
    with suppress(NoValue, LimitError, ZeroDivisionError):
        values = [added(*(term_value(x.substitute(p)) for x in goal.terms)) for p in points]
        exact = all(isinstance(x, mpq) for x in values) and len(set(values)) > 2
        for term in candidates if exact else ():
            tick()
            with suppress(NoValue):
                pairs = [(x, term_value(term.substitute(p))) for x, p in zip(values, points)]
                scale = next((x / y for x, y in pairs if y), None)
                if scale and all(x == y * scale for x, y in pairs):
                    return term.scaled(goal.region.field.number(scale))
    return None


def is_not_zero(goal: Zero) -> bool:
    """Whether the terms are seen not to add up to zero, at one of a few small points."""
    return not all(value.contains(0) for value in _values(goal, (1, 2, 4)))


def seems_negative(goal: Zero) -> bool:
    """Whether the terms add up to less than zero at one of a few points."""
    reaches = (0, 2, 5) if any(term.spans for term in goal.terms) else (0, 2, 5, 40)
    return any(value < 0 for value in _values(goal, reaches))
