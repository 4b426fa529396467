"""Counts from files and from Python's containers."""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from typing import Any

from gemexact.combinatorics.counts import Counts, as_list, is_absent
from gemexact.errors import InputError, LimitError, located, quote
from gemexact.inference.readers.cells import TOTAL, is_number
from gemexact.inference.readers.choices import Choices
from gemexact.inference.readers.digits import plain_counts
from gemexact.inference.readers.headers import HEAD_ROWS
from gemexact.inference.readers.shapes import table_counts
from gemexact.inference.readers.table import Table, as_text, filled, from_columns, from_rows
from gemexact.inference.readers.text import text_table
from gemexact.inference.readers.workbook import workbook_table

COUNT_FILE_BYTES = 200_000_000


def read_counts(
    source: Any,
    shape: str | None = None,
    *,
    row: str | int | None = None,
    column: str | int | None = None,
    site: str | int | None = None,
    sheet: str | int | None = None,
    pool: str | None = None,
    totals: str | None = None,
    thousands: str | None = None,
    header: bool | None = None,
    ignore_case: bool | None = None,
) -> Counts:
    """The counts in a path, an open file, "-" (standard input), a list, mapping, array or frame.

    `shape` is "counts", "labelled", "frequencies", "observations" or "matrix". It and the other
    options are needed only where the source can mean two things, and the error then names them.

    >>> read_counts(["oak", "elm", "oak"])
    <observations: n = 3, k = 2>
    >>> read_counts([(1, 3), (5, 1)], "frequencies")
    <frequencies: n = 8, k = 4>
    """
    try:
        choices = Choices(
            shape, row, column, site, sheet, pool, totals, thousands, header, ignore_case
        )
        if isinstance(source, str | os.PathLike) or _is_file(source):
            return read_file(source, choices)
        return _read_object(source, choices)
    except InputError as error:
        if " --" not in str(error):
            raise
        raise type(error)(f"{error} In Python, the options are keywords of read_counts.") from None


def _is_file(source: object) -> bool:
    return callable(getattr(source, "read", None))  # A frame can have a column named "read".


def read_file(source: Any, choices: Choices) -> Counts:
    if source == "-":
        if sys.stdin is None:
            raise InputError("standard input is closed. Name a file.")
        name, source = "standard input", getattr(sys.stdin, "buffer", sys.stdin)
    else:
        name = str(getattr(source, "name", "the file") if _is_file(source) else os.fspath(source))
    with located(name[-200:]):
        try:
            with nullcontext(source) if _is_file(source) else open(source, "rb") as stream:
                content: Any = stream.read(COUNT_FILE_BYTES + 1)
            if len(content) > COUNT_FILE_BYTES:
                raise LimitError(f"the limit is {COUNT_FILE_BYTES:,} bytes. Tally it first.")
            is_workbook = content[:4] == b"PK\x03\x04"
            if isinstance(content, bytes) and not is_workbook:
                content = content.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise InputError("it is not UTF-8 text. Save it as CSV UTF-8, or as xlsx.") from None
        except InputError:
            raise
        except (OSError, ValueError) as error:
            raise InputError(
                f"cannot read it: {getattr(error, 'strerror', None) or error}."
            ) from None
        if is_workbook:
            return table_counts(workbook_table(content, choices), choices)
        if choices.sheet is not None:
            raise InputError("it is text, which has no sheets. Leave out --sheet.")
        text = content.removeprefix("\ufeff")
        return plain_counts(text, choices) or table_counts(text_table(text, choices), choices)


def _read_object(source: Any, choices: Choices) -> Counts:
    dimensions = getattr(source, "ndim", 1) if isinstance(source, Iterable) else 0
    if dimensions not in (1, 2) or isinstance(source, bytes | set | frozenset):
        raise InputError(f"{quote(source)} is not a file, a list or a table of counts.")
    if dimensions == 2 and hasattr(source, "iloc"):
        return table_counts(_frame_table(source), choices)
    if not isinstance(source, Counts | Mapping) and not hasattr(source, "iloc"):
        source = as_list(source)
        # A tuple can be the label of an observation, such as a genotype.
        row = list if choices.shape == "observations" and not choices.selects else list | tuple
        if source and isinstance(source[0], row):
            if not all(isinstance(cells, row) for cells in source):
                raise InputError("it mixes rows and single values. Make every row a list.")
            rows = list(filled(enumerate(map(_texts, source), 1)))
            return table_counts(from_rows(rows, choices), choices)
    if choices.selects or choices.shape == "matrix":
        raise InputError("it is one list, which has no rows, columns or sites to choose from.")
    return _read_list(source, choices)


def _texts(cells: Any) -> list[str]:
    """A missing value must not pass for an empty row."""
    return [as_text(cell) or "NA" for cell in as_list(cells)]


def _frame_table(frame: Any) -> Table:
    if type(frame.index).__name__ != "RangeIndex":
        names = [name or "" for name in frame.index.names]
        frame = frame.reset_index(allow_duplicates=True, names=names)
    columns = [_texts(cells) for _, cells in frame.items()] or [[]]
    return from_columns(list(map(as_text, frame.columns)), columns, range(1, len(frame) + 1), "row")


def _read_list(source: Any, choices: Choices) -> Counts:
    shape = choices.shape
    if isinstance(source, Counts) and shape in (None, source.shape):
        return source
    if shape == "frequencies":
        return Counts.from_frequencies(source)
    if isinstance(source, Mapping):
        return Counts(Counter(source) if shape else source)
    cells = as_list(source)
    texts = [cell for cell in cells[:HEAD_ROWS] if not is_absent(cell)]
    named = all(isinstance(cell, str) and not is_number(cell.strip()) for cell in texts)
    if shape == "observations" or (shape is None and texts and named):
        return _tallied(cells)
    if hasattr(source, "iloc") and cells:
        if not source.index.is_unique or TOTAL.match(str(source.index[-1])):
            return table_counts(_frame_table(source.to_frame("count")), choices)
    return Counts(source)


def _tallied(observations: list[Any]) -> Counts:
    """Labels in Python are told apart as Python does."""
    try:
        seen = Counter(observations)
    except TypeError:
        raise InputError("an observation is a label, such as text or a number.") from None
    for label in filter(is_absent, seen):
        i = next(i for i, other in enumerate(observations, 1) if other is label)
        raise InputError(f"entry {i}: the observation is missing. Delete it, or name it.")
    counts = Counts(seen)
    counts.shape = "observations"
    return counts
