"""Counts from files and from Python's containers."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from contextlib import nullcontext
from typing import Any

from gemexact.combinatorics.counts import Counts
from gemexact.errors import InputError, LimitError, located
from gemexact.inference.readers.choices import Choices
from gemexact.inference.readers.containers import object_counts
from gemexact.inference.readers.shapes import table_counts
from gemexact.inference.readers.text import text_table
from gemexact.inference.readers.workbook import workbook_table
from gemexact.limits import COUNT_FILE_BYTES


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
    skip: str | int | Iterable[str | int] | None = None,
    blanks: str | None = None,
) -> Counts:
    """The counts in a path, an open file, "-" (standard input), a list, mapping, array or frame.

    `shape` is "counts", "labelled", "frequencies", "observations" or "matrix". It and the other
    options are needed only where the source can mean two things, and the error then names them.

    >>> read_counts(["oak", "elm", "oak"])
    <observations: n = 3, k = 2>
    >>> read_counts([(1, 3), (5, 1)], "frequencies")
    <frequencies: n = 8, k = 4>
    """
    names = (skip,) if isinstance(skip, str | int) else tuple(() if skip is None else skip)
    try:
        choices = Choices(
            shape,
            row,
            column,
            site,
            sheet,
            pool,
            totals,
            thousands,
            header,
            ignore_case,
            names,
            blanks,
        )
        if isinstance(source, str | os.PathLike) or _is_file(source):
            return read_file(source, choices)
        return object_counts(source, choices)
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
        return table_counts(text_table(content, choices), choices)
