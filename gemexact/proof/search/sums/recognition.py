"""Recognizing a sum, by its values, as one Stirling or Fibonacci number."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations, product

from gemexact.checker.goals import Zero
from gemexact.checker.kinds.fibonacci import FIBONACCI
from gemexact.checker.kinds.stirling import KINDS
from gemexact.checker.terms import Term, Terms
from gemexact.proof.search.samples import rational_multiple


def _candidates(goal: Zero) -> Iterator[Term]:
    region = goal.region
    plain = [region.field.variables[x] for x in sorted(goal.free & region.integers)][:3]
    arguments = [*plain, *(x + y for x, y in combinations(plain, 2))]
    numbers = (f for term in goal.terms for f, _ in term.factors if f.kind in KINDS)
    for kind, others in dict.fromkeys((f.kind, f.args[2:]) for f in numbers):
        for (n, k), (a, b) in product(permutations(arguments, 2), ((0, 0), (1, 1), (1, 0))):
            yield kind(n + a, k + b, *others)
    for n, slope, shift in product(arguments, (1, 2, 3), range(-1, 4)):
        yield FIBONACCI(n * slope + shift)


def recognized(goal: Zero) -> Terms | None:
    """A constant multiple of such a number that agrees with the goal's value at a few points."""
    found = rational_multiple(goal, _candidates(goal)) if goal.free & goal.region.integers else None
    return None if found is None else [found]
