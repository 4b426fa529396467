"""Recognizing a sum by its values: as a Stirling or Fibonacci number, as Bell numbers, or as 0."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, permutations, product

from flint import fmpq_mat

from gemexact.algebra.balls import to_fmpq
from gemexact.checker.goals import Zero
from gemexact.checker.kinds.fibonacci import FIBONACCI
from gemexact.checker.kinds.stirling import KINDS, STIRLING2
from gemexact.checker.region import Region
from gemexact.checker.sequences import Sequence
from gemexact.checker.terms import Kind, Term, Terms, indices
from gemexact.errors import LimitError
from gemexact.formula.numbers import NoValue
from gemexact.formula.values import added
from gemexact.proof.search.samples import rational_multiple, seems_zero, term_value

_BELL = Kind("bell", 1)  # For the text of an answer only: the checker reads it as a sum.
_BELL_SHIFTS, _SPARE_VALUES = range(-1, 5), 4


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


def _bell_combination(terms: Terms, name: str, region: Region) -> Terms | None:
    """Bell numbers near this variable, and 1, with linear coefficients in it."""
    n, low = region.field.variables[name], region.bounds(name)[0]
    units = [*(_BELL(n + shift) for shift in _BELL_SHIFTS), Term(n.field.one)]
    columns = [unit.scaled(n**degree) for degree in (0, 1) for unit in units]
    first, rows = max(int(low.value) if low else 0, 2), []
    for value in range(first, first + len(columns) + _SPARE_VALUES):
        point = {name: n.field.number(value)}
        row = [term_value(column.substitute(point)) for column in columns]
        rows.append([*row, added(*(term_value(term.substitute(point)) for term in terms))])
        if not hasattr(rows[-1][-1], "denominator"):
            return None
    reduced, rank = fmpq_mat([list(map(to_fmpq, row)) for row in rows]).rref()
    weights = (reduced[i, len(columns)] for i in range(len(columns)))
    found = [column.scaled(n.field.number(c)) for column, c in zip(columns, weights) if c]
    return found if rank == len(columns) else None


def in_bell_numbers(goal: Zero) -> Terms | None:
    """For sums of Stirling numbers of the second kind in one variable, each times a constant."""
    region, by_constant = goal.region, dict[Term, Terms]()
    plain = [like.total for like in goal.groups if not like.total.spans]
    for term in (term for term in goal.terms if term.spans):
        constant = Term(region.field.one, tuple(x for x in term.factors if not x[0].names))
        by_constant.setdefault(constant, []).append(term.times(constant.power(-1)))
    sums = [term for terms in by_constant.values() for term in terms]
    ends = (end.names for term in sums for span in term.spans for end in span if end)
    names = frozenset().union(*(x.names for x in sums), *ends) - {*indices(region.field)}
    special = any(f.kind is STIRLING2 for term in sums for f, _ in term.factors)
    if not special or _has_own_function(goal) or len(names) != 1 or not names <= region.integers:
        return None
    with suppress(NoValue, LimitError, ZeroDivisionError):
        for constant, terms in by_constant.items():
            if (found := _bell_combination(terms, min(names), region)) is None:
                return None
            plain += [term.times(constant) for term in found]
        return plain
    return None


def _has_own_function(goal: Zero) -> bool:
    return any(isinstance(f.kind, Sequence) for term in goal.terms for f, _ in term.factors)


def recognized(goal: Zero) -> Terms | None:
    """A multiple of a Stirling or Fibonacci number that has the goal's value at a few points."""
    if not goal.free & goal.region.integers or _has_own_function(goal):
        return None
    found = rational_multiple(goal, _candidates(goal))
    return None if found is None else [found]


def vanishing_region(goal: Zero) -> Region | None:
    """The region without one of its edges, if the sums seem to be 0 there, as by orthogonality."""
    region = goal.region
    edges = [f for f, _ in region.facts if len(f.names) > 1 and f.names <= region.integers]
    widths = () if _has_own_function(goal) else (1, 2, 3)
    for inner in (region.assume(edge - width) for width in widths for edge in edges):
        if not inner.is_empty and seems_zero(goal.within(inner)):
            return inner
    return None
