"""Simple conditions under which a step holds, from the points at which it does and does not."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import permutations
from typing import Any, NamedTuple

from gemexact.formula.nodes import RELATIONS
from gemexact.manuscript.document.survey import Survey

Values = Mapping[str, Any]


class Condition(NamedTuple):
    """A condition as text and as a test. `symbol` is the one that it bounds, if it is a bound."""

    text: str
    test: Callable[[Values], bool]
    symbol: str = ""


def _bound(name: str, relation: str, end: int) -> Condition:
    return Condition(f"{name} {relation} {end}", lambda x: RELATIONS[relation](x[name], end), name)


def _order(a: str, relation: str, b: str, gap: int = 0) -> Condition:
    text = f"{a} {relation} {b}" + f" + {gap}" * bool(gap)
    return Condition(text, lambda x: RELATIONS[relation](x[a], x[b] + gap))


def _whole(name: str) -> Condition:
    return Condition(f"integer({name})", lambda x: bool(x[name].denominator == 1))


def candidates(survey: Survey) -> Iterator[Condition]:
    """The conditions that authors leave to the prose, the more usual first."""
    integers = [x for x in survey.statement.symbols if x not in survey.reals]
    yield from (_bound(x, ">", 0) for x in survey.reals)
    yield from (_bound(x, ">=", end) for end in (0, 1) for x in integers)
    yield from (_bound(x, "<", 1) for x in survey.reals)
    yield from (_order(a, "<=", b) for a, b in permutations(integers, 2))
    yield from map(_whole, survey.counting)
    yield from (_bound(x, ">=", end) for end in (2, 3) for x in integers)
    for relation, end in ((">", -1), (">", 1), ("<", 0), (">", 2)):
        yield from (_bound(x, relation, end) for x in survey.reals)
    for relation, gap in ((">", 0), ("!=", 0), (">", 1)):
        yield from (_order(a, relation, b, gap) for a, b in permutations(survey.symbols, 2))


def cover(
    conditions: Sequence[Condition], good: Sequence[Values], bad: Sequence[Values]
) -> list[Condition] | None:
    """Few conditions that leave out each bad point and keep many good ones, or None."""
    chosen, everything = list[Condition](), bad
    while bad:
        merits = [
            (sum(map(x.test, good)) ** 2 * sum(not x.test(point) for point in bad), -place)
            for place, x in enumerate(conditions)
        ]
        if not merits or not max(merits)[0]:
            return None
        chosen.append(best := conditions[-max(merits)[1]])
        good, bad = list(filter(best.test, good)), list(filter(best.test, bad))
    for condition in chosen[::-1]:
        others = [x for x in chosen if x is not condition]
        if not any(all(x.test(point) for x in others) for point in everything):
            chosen = others
    return sorted(chosen, key=conditions.index)
