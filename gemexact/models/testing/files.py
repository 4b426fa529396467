"""Files with one draw a line, as `gemexact sample`, NumPy, pandas, R or Excel saves them."""

from __future__ import annotations

import csv
import re
from contextlib import suppress
from itertools import chain, compress, pairwise
from sys import intern
from typing import Any

from gemexact.errors import InputError, quote
from gemexact.models.testing.reading import MISSING, entry_value

_BLANKS = str.maketrans(dict.fromkeys(",;|()[]\"'", " "))
_HEADINGS = {"composition": False, "partition": False, "sizes": False, "labels": True}


def parse_draws(text: str) -> tuple[list[Any], bool | None]:
    """The draws, and whether they are label vectors if a heading says so."""
    if "\0" in text:
        raise InputError("it is not plain text. Save it as CSV UTF-8.")
    text = _named_column(re.sub(r"(?m)^[ \t]*(#|```).*", "", text))
    if ";" in text:  # Beside semicolons, a comma is a decimal mark.
        text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    text = re.sub(r"\[(?<=\w\[)(\d+)\]", r"\1", text)  # The name z[1] is one word.
    lines = [list(map(intern, line.split())) for line in text.translate(_BLANKS).split("\n")]
    if not (rows := list(filter(None, lines))):
        raise InputError("it holds no draws. Write one draw a line.")
    start = _start(rows, lines)
    names, rows = rows[start - 1] if start else [], _without_index(rows[start:])
    labels = _HEADINGS.get(names[-1].lower()) if names else None
    numbered = [any(map(str.isdigit, name)) for name in names[-len(rows[0]) :]] if rows else []
    if len(numbered) > sum(numbered) > 1 and set(map(len, rows)) == {len(numbered)}:
        rows = [list(compress(row, numbered)) for row in rows]  # Of chain, z1, z2, logp: the z.
    for row in rows:
        while row and row[-1] in MISSING:  # Padding of the shorter lists of sizes.
            row.pop()
    letters = labels is not False and set(map(len, rows)) == {1}
    return [row[0] for row in rows] if letters else rows, labels


def _named_column(text: str) -> str:
    """Of a table in which each draw is one cell, that column."""
    top = text.lstrip().partition("\n")[0].lower()
    for separator in ",;\t":
        names = [name.strip(' "') for name in top.split(separator)]
        if len(names) > 1 and (found := _HEADINGS.keys() & names):
            with suppress(csv.Error):
                table = list(csv.reader(text.split("\n"), delimiter=separator))
                if set(map(len, table)) <= {0, len(names)}:
                    column = names.index(min(found))
                    return "\n".join(row[column] if row else "" for row in table)
    return text


def _start(rows: list[list[str]], lines: list[list[str]]) -> int:
    """The number of rows of titles and names above the draws."""
    entries = set(chain.from_iterable(rows)).difference(MISSING)
    words = {entry for entry in entries if isinstance(entry_value(entry), str)}
    numeric = list(map(words.isdisjoint, rows))
    if 2 * sum(numeric) <= len(rows):  # Labels are words, and those of a heading do not come again.
        heading = len(rows[0]) > 1 or rows[0][0].lower() in _HEADINGS
        return int(heading and set(rows[0]).isdisjoint(chain.from_iterable(rows[1:])))
    start = numeric.index(True)
    for i, row in enumerate(rows):
        odd = [] if numeric[i] else [entry for entry in row if entry in words]
        if odd and (i > start or 2 * len(odd) < len(row)):
            line = next(number for number, other in enumerate(lines, 1) if other is row)
            raise InputError(f"line {line:,}: {quote(odd[0])} is no number. Mend or delete it.")
    # So pandas names the columns. If it was a draw, the others do without it.
    return start + (rows[start] == list(map(str, range(max(len(rows[start]), 2)))))


def _without_index(rows: list[list[str]]) -> list[list[str]]:
    """A first column that counts up in equal steps numbers the draws."""
    if len(rows) < 10 or not all(len(row) > 1 and row[0].isdecimal() for row in rows):
        return rows
    steps = {after - before for before, after in pairwise(float(row[0]) for row in rows)}
    return [row[1:] for row in rows] if len(steps) == 1 and min(steps) > 0 else rows
