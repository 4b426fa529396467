"""Rows and columns that may add up the others."""

from __future__ import annotations

from gemexact.errors import InputError
from gemexact.inference.readers.cells import TOTAL
from gemexact.inference.readers.choices import Choices
from gemexact.inference.readers.table import Column, Table

_ANYWHERE = {
    case(word)
    for word in ("total", "totals", "subtotal", "grand total")
    for case in (str.lower, str.title, str.capitalize, str.upper)
}


def without_named_totals(table: Table, labels: list[Column], choices: Choices) -> Table:
    """Totals stand in the first row or the last few, or among `labels` after sorting."""
    size = len(table.lines)
    edges = {0, *range(max(size - 3, 0), size)}
    sides = {*labels, table.columns[0], table.columns[-1]}
    found = {i for i in edges for column in sides if TOTAL.match(column.cells[i])}
    for column in labels:
        if not column.numeric and not column.distinct.isdisjoint(_ANYWHERE):
            found.update(i for i, cell in enumerate(column.cells) if cell in _ANYWHERE)
    if found and size > 1 and is_dropped(table.place(min(found)), "by its name", choices):
        return table.without(found)
    return table


def ends_in_total(
    table: Table, last: int, n: int, k: int, labelled: bool, choices: Choices
) -> bool:
    """Whether to drop the last of k counts, which add up to n.

    Among few or small counts, one is often the sum of the others by chance.
    """
    if 2 * last != n or k < 3 or (choices.totals is None and (last < 10 or k < 3 + labelled)):
        return False
    return is_dropped(table.place(-1), f"since the others add up to its {last:,}", choices)


def is_dropped(place: str, reason: str, choices: Choices) -> bool:
    if choices.totals is None:
        raise InputError(
            f"{place} may be a total, {reason}. "
            "Pass --totals drop to leave it out, or --totals keep to count it."
        )
    return choices.totals == "drop"
