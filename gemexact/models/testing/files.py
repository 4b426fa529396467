"""Files with one draw a line, as `gemexact sample`, NumPy, pandas, R or a spreadsheet saves them."""

from __future__ import annotations

import re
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
    if ";" in text:  # Beside semicolons, a comma is a decimal mark.
        text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    text = re.sub(r"(?<=\w)\[(\d+)\]", r"\1", re.sub(r"(?m)^[ \t]*(#|```).*", "", text))
    lines = [list(map(intern, line.split())) for line in text.translate(_BLANKS).split("\n")]
    if not (rows := list(filter(None, lines))):
        raise InputError("it holds no draws. Write one draw a line.")
    entries = set(chain.from_iterable(rows))
    words = {entry for entry in entries if isinstance(entry_value(entry), str)} - set(MISSING)
    numeric = [words.isdisjoint(row) for row in rows]
    if 2 * sum(numeric) > len(rows):
        start = numeric.index(True)
        if not all(numeric[start:]):
            odd = rows[numeric.index(False, start)]
            line = next(i for i, row in enumerate(lines, 1) if row is odd)
            word = next(entry for entry in odd if entry in words)
            raise InputError(f"line {line:,}: {quote(word)} is no number. Mend or delete the line.")
    else:  # Labels are words, and those of a heading do not come again.
        heading = len(rows[0]) > 1 or rows[0][0].lower() in _HEADINGS
        start = int(heading and set(rows[0]).isdisjoint(chain.from_iterable(rows[1:])))
    if start < len(rows) and rows[start] == list(map(str, range(max(len(rows[start]), 2)))):
        start += 1  # So pandas names the columns. If it was a draw, the others do without it.
    names, rows = rows[start - 1] if start else [], _without_index(rows[start:])
    labels = _HEADINGS.get(names[-1].lower()) if names else None
    numbered = [any(map(str.isdigit, name)) for name in names[-len(rows[0]) :]] if rows else []
    if len(numbered) > sum(numbered) > 1 and set(map(len, rows)) == {len(numbered)}:
        rows = [list(compress(row, numbered)) for row in rows]  # Of chain, z1, z2, logp: the z.
    for row in rows if entries & set(MISSING) else ():
        while row and row[-1] in MISSING:  # Padding of the shorter lists of sizes.
            row.pop()
    letters = labels is not False and set(map(len, rows)) == {1}
    return [row[0] for row in rows] if letters else rows, labels


def _without_index(rows: list[list[str]]) -> list[list[str]]:
    """A first column that counts up in equal steps numbers the draws."""
    if len(rows) < 10 or not all(len(row) > 1 and row[0].isdecimal() for row in rows):
        return rows
    steps = {after - before for before, after in pairwise(float(row[0]) for row in rows)}
    return [row[1:] for row in rows] if len(steps) == 1 and min(steps) > 0 else rows
