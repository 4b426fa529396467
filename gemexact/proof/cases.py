"""Checking a statement case by case, with its parameters as symbols."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from gemexact.algebra.exact.factored import Exact
from gemexact.algebra.exact.factors import is_opaque
from gemexact.algebra.exact.text import text
from gemexact.proof.verdict import Status, Verdict


class Case(NamedTuple):
    """Values that should all be equal, each under the name of the computation that gave it."""

    point: tuple[int, ...] | dict[str, int]
    sides: Mapping[str, Exact]


class Tally(NamedTuple):
    """So many cases agree, by these computations. The one after them may have failed."""

    agreed: int
    computations: tuple[str, ...]
    failure: Verdict | None = None


def compare(
    cases: Iterable[Case], equal: Callable[[Exact, Exact], bool | None] = lambda left, right: None
) -> Tally:
    """Compare normal forms, smallest case first.

    The symbols must range over an open set. Then two different rational functions differ at
    admitted points where both are finite, so different normal forms refute the statement.
    Opaque terms may hide a relation, such as sqrt(2)^2 = 2. For those, `equal` is asked.
    """
    computations: dict[str, None] = {}
    count = 0
    for point, sides in cases:
        (first, left), *others = sides.items()
        if not others:
            raise ValueError("a case needs two sides")
        for second, right in others:
            opaque = is_opaque(left) or is_opaque(right)
            same = left == right or (opaque and equal(left, right))
            if not same:
                certain = same is not None
                failure = Verdict(
                    Status.REFUTED if certain else Status.UNDECIDED,
                    "",
                    method=f"{first} gives {text(left)}, but {second} gives {text(right)}",
                    counterexample=point if certain else None,
                )
                return Tally(count, tuple(computations), failure)
        computations |= dict.fromkeys(sides)
        count += 1
    return Tally(count, tuple(computations))


def concluded(tallies: Iterable[Tally], *, statement: str, scope: str) -> Verdict:
    """The verdict on runs of cases, taken in order."""
    computations: dict[str, None] = {}
    count = 0
    for agreed, used, failure in tallies:
        count += agreed
        computations |= dict.fromkeys(used)
        if failure is not None:
            earlier = f"exactly; earlier cases that agree: {count}"
            return replace(failure, statement=statement, scope=earlier)
    if not count:
        return Verdict(Status.UNDECIDED, statement, "there is no case to check", scope)
    method = f"equal values from {', '.join(computations)}"
    return Verdict(Status.CHECKED, statement, method, f"{scope} ({count:,} cases)")


def check_cases(cases: Iterable[Case], *, statement: str, scope: str) -> Verdict:
    return concluded([compare(cases)], statement=statement, scope=scope)
