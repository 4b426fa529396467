"""The conditions that make a statement one about whole numbers, where it fails as declared."""

from __future__ import annotations

from collections.abc import Iterable

from gemexact.checker.conventions import everywhere
from gemexact.checker.goals import assume, opening
from gemexact.checker.statement import Statement
from gemexact.formula.nodes import is_index_name


def narrowing(statement: Statement, integers: Iterable[str], natural: Iterable[str]) -> list[str]:
    """The conditions that make these symbols integers, and these start from 0."""
    kinds = [f"integer({x})" for x in sorted(set(integers) - statement.integers)]
    region = opening(statement.assuming(kinds)).region
    signed = (x for x in sorted(natural) if not region.holds(region.field.variables[x]))
    return kinds + [f"{x} >= 0" for x in signed]


def has_many_values(statement: Statement, name: str) -> bool:
    """Whether the conditions leave the symbol infinitely many whole values from 0."""
    claim = opening(statement.assuming([f"integer({name})", f"{name} >= 0"]))
    return not claim.is_empty and claim.region.bounds(name)[1] is None


def whole_numbers(statement: Statement) -> list[str]:
    """The conditions under which each symbol that may count is a whole number from 0.

    What the author chose stands: real(x), or a lower bound of its own on an integer.
    """
    reals = statement.declared - statement.integers
    counting = statement.limits.union(statement.counts, filter(is_index_name, statement.symbols))
    names = counting - reals - set(statement.natural)
    if names & statement.integers:
        own = (relation for relation in statement.relations if len(relation.names()) == 1)
        region = assume(everywhere(statement), own).region
        names -= {x for x in names & statement.integers if region.bounds(x)[0]}
    wide = [x for x in names if has_many_values(statement, x)]
    return narrowing(statement, wide, wide) if wide else []
