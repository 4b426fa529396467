"""One column of counts, with or without labels."""

from __future__ import annotations

from dataclasses import replace

from gemexact.combinatorics.counts import Counts
from gemexact.errors import InputError, quote
from gemexact.inference.readers.cells import Role, read_cell
from gemexact.inference.readers.choices import Choices
from gemexact.inference.readers.frequencies import first_repeat
from gemexact.inference.readers.table import Column, Table
from gemexact.inference.readers.totals import ends_in_total, without_named_totals


def one_column(table: Table, keys: list[Column], column: Column, choices: Choices) -> Counts:
    keys = [key for key in keys if key.role is not Role.SITE or len(key.distinct) > 1]
    whole = replace(table, columns=[*keys, column])
    kept = without_named_totals(whole, keys, choices)
    *keys, column = kept.columns
    labels = None if choices.shape == "counts" else _labels(kept, keys, choices)
    if choices.shape == "labelled" and labels is None:
        raise InputError("it has no labels beside its counts. Pass --shape counts.")
    counts = kept.counts(column, labels, choices)
    last = read_cell(column.cells[-1], choices.thousands)
    named = bool(labels and labels[-1])
    if kept is whole and ends_in_total(kept, last, counts.n, counts.k, named, choices):
        return kept.counts(Column("", column.cells[:-1]), labels, choices)
    return counts


def _labels(table: Table, keys: list[Column], choices: Choices) -> list[str] | None:
    """The column that tells the types apart. The numbers of the rows do not."""
    if choices.shape != "labelled":
        keys = [key for key in keys if key.role or not key.numeric]
    if not keys:
        return None
    named = [key for key in keys if key.role is Role.LABEL and key.name.lower() != "id"]
    for key in named or keys:
        if not key.repeats:
            return key.cells
    labels = list(map(" ".join, zip(*(key.cells for key in keys))))
    if choices.shape == "labelled" and len(set(labels)) == len(labels):
        return labels
    table.counts(table.columns[-1], None, choices)  # A bad count is the likelier cause.
    key = (named or keys)[0]
    i, j = first_repeat(key.cells)
    raise InputError(
        f"{table.place(j)}: {quote(key.cells[j])} stands in {table.place(i)} too. Pass --pool rows "
        "to add them up, --site to choose the rows of one site, --shape counts if each row is its "
        "own type, or --shape observations if each is one individual."
    )
