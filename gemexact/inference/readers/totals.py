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
        if not column.numeric and not column.caseless.isdisjoint(_ANYWHERE):
            found.update(i for i, cell in enumerate(column.cells) if cell in _ANYWHERE)
    if found and size > 1 and is_dropped(table.place(min(found)), "by its name", choices):
        return table.without(found)
    return table


def ends_in_total(table: Table, numbers: list[int], choices: Choices) -> bool:
    return 2 * numbers[-1] == sum(numbers) and is_total(table, numbers, -1, choices)


def is_total(table: Table, numbers: list[int], i: int, choices: Choices) -> bool:
    """Whether to drop number i, which is the sum of the others. A small one often is, by chance."""
    k = len(numbers) - numbers.count(0)
    last = i in (-1, len(numbers) - 1)
    likely = numbers[i] >= 10 or (last and (choices.totals or (numbers[i] >= 5 and k > 3)))
    reason = f"since the others add up to its {numbers[i]:,}"
    return bool(k >= 3 and likely) and is_dropped(table.place(i), reason, choices)


def is_dropped(place: str, reason: str, choices: Choices) -> bool:
    if choices.totals is None:
        raise InputError(
            f"{place} may be a total, {reason}. "
            "Pass --totals drop to leave it out, or --totals keep to count it."
        )
    return choices.totals == "drop"
