"""Fourier-Motzkin elimination on linear inequalities."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from math import gcd
from typing import NamedTuple

_MOST_PAIRS = 400


class Row(NamedTuple):
    """sum(c * x for x, c in terms) > 0 if strict, else >= 0. The unknown `()` stands for 1."""

    terms: Mapping[Hashable, int]
    strict: bool


def eliminate(
    rows: Iterable[Row], whole: Callable[[Hashable], bool], keep: Hashable = ()
) -> list[Row] | None:
    """What the rows imply about the unknown `keep`, or None if they contradict each other.

    Over the reals this is exact. Rows in unknowns that are `whole` are also rounded, which finds
    most contradictions among integers and never one that is not there.
    """
    rows = list(rows)
    while True:
        distinct: dict[Hashable, Row] = {}
        for row in rows:
            terms = {x: c for x, c in row.terms.items() if c and x != ()}
            constant, strict = row.terms.get((), 0), row.strict
            if not terms:
                if constant < strict:
                    return None
                continue
            if all(map(whole, terms)):
                constant, strict, scale = constant - strict, False, gcd(*terms.values())
            else:
                scale = gcd(constant, *terms.values())
            terms = {x: c // scale for x, c in terms.items()}
            direction, constant = frozenset(terms.items()), constant // scale
            old = distinct.get(direction)
            if old is None or (constant, not strict) < (old.terms[()], not old.strict):
                distinct[direction] = Row(terms | {(): constant}, strict)
        rows = list(distinct.values())
        sides: dict[Hashable, tuple[list[Row], list[Row]]] = {}
        for row in rows:
            for x, c in row.terms.items():
                if x not in ((), keep):
                    sides.setdefault(x, ([], []))[c < 0].append(row)
        if not sides:
            return rows
        # Reals go first, so that what they imply about integers is rounded.
        x = min(sides, key=lambda x: (whole(x), len(sides[x][0]) * len(sides[x][1])))
        lower, upper = sides[x]
        rows = [row for row in rows if x not in row.terms]
        if len(lower) * len(upper) > _MOST_PAIRS:
            continue  # Dropping rows loses contradictions, and adds none.
        for a, a_strict in lower:
            for b, b_strict in upper:
                terms = {y: a[x] * b.get(y, 0) - b[x] * a.get(y, 0) for y in {**a, **b}}
                rows.append(Row(terms, a_strict or b_strict))
