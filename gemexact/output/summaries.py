"""Results that are a few named facts: rows for a reader, and fields for a program."""

from __future__ import annotations

import csv
import html
import io
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from textwrap import wrap
from typing import Any, NamedTuple

from flint import arb
from gmpy2 import mpq

from gemexact.combinatorics.counts import Counts, printable
from gemexact.formula.latex_names import escape
from gemexact.formula.latex_notation import Rising
from gemexact.output.tables import decimal

DIGITS_READ, DIGITS_STORED = 10, 30
# Longer fractions are written as decimals. Python reads no integer of over 4,300 digits.
_FRACTION_READ, _FRACTION_STORED = 24, 4_000
_WIDTH = 100
_ROWS_IN_TABULAR = 24
# Both columns wrap, since a name can hold a label from the user's file.
_COLUMNS = r"@{}p{0.28\linewidth}p{0.62\linewidth}@{}"


def readable(value: arb | mpq, digits: int = DIGITS_READ) -> str:
    """Certain digits, of which the last is rounded. A short fraction comes before them.

    >>> readable(mpq(1, 3)), readable(mpq(2)), readable(arb("2.71828 +/- 0.001"))
    ('1/3 = 0.3333333333', '2', '2.72')
    """
    if isinstance(value, arb) or len(fraction := str(value)) > _FRACTION_READ:
        return decimal(value, digits)
    return fraction if value.denominator == 1 else f"{fraction} = {decimal(value, digits)}"


def _stored(value: arb | mpq) -> str:
    if isinstance(value, arb) or len(fraction := str(value)) > _FRACTION_STORED:
        return decimal(value, DIGITS_STORED)
    return fraction


def _cells(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, dict | list | tuple):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _cells(item, f"{name}.{key}".removeprefix("."))
    elif isinstance(value, str):  # A spreadsheet would run text that starts like a formula.
        yield name, re.sub(r"^(?=[=+\-@\t\r])", "'", value)
    elif value is not None:
        yield name, _stored(value) if isinstance(value, arb | mpq) else json.dumps(value)


class Summary(NamedTuple):
    """Named facts: `rows` as they are shown, and `fields` for JSON and CSV."""

    rows: list[tuple[str, str]]
    fields: dict[str, Any]

    @classmethod
    def of(cls, counts: Counts, heading: str = "data") -> Summary:
        """What was read. Among its most frequent types, a stray column is seen at a glance."""
        shown, stored = [], []
        for label, count in counts.most_common():
            name = None if label is None else printable(str(label))
            short = re.sub(r"^(.{12}).{4,}(.{25})$", r"\1...\2", f"{name}: " if name else "")
            shown.append(f"{short}{count:,} ({count / counts.n:.1%})")
            stored.append({"label": name, "count": count, "share": mpq(count, counts.n)})
        rows = [(heading, counts.description)] + [("most frequent", ", ".join(shown))] * bool(shown)
        fields = {"shape": counts.shape, "n": counts.n, "k": counts.k, "most_frequent": stored}
        return cls(rows, fields)

    def joined(self, other: Summary) -> Summary:
        """This summary followed by another."""
        return Summary(self.rows + other.rows, self.fields | other.fields)

    def render(self, format: str) -> str:
        """The summary as text, latex, csv or json."""
        if format == "json":
            return json.dumps(self.fields, indent=2, default=_stored) + "\n"
        if format == "csv":
            buffer = io.StringIO()
            table = [("quantity", "value"), *_cells(self.fields)]
            csv.writer(buffer, lineterminator="\n").writerows(table)
            return buffer.getvalue()
        return "\n".join(self._tabulars()) if format == "latex" else "".join(self._lines())

    def _lines(self) -> Iterator[str]:
        width = max(len(name) for name, _ in self.rows) + 2
        for name, value in self.rows:
            lines = wrap(value, max(_WIDTH - width, 40), break_long_words=False)
            yield name.ljust(width) + f"\n{' ' * width}".join(lines) + "\n"

    def _tabulars(self) -> Iterator[str]:
        row = "\\raggedright {} & \\raggedright {} \\tabularnewline\n"
        rows = [row.format(*map(escape, cells)) for cells in self.rows]
        for start in range(0, len(rows), _ROWS_IN_TABULAR):
            body = "".join(rows[start : start + _ROWS_IN_TABULAR])
            yield f"\\begin{{tabular}}{{{_COLUMNS}}}\n{body}\\end{{tabular}}\n"


class Summarized(ABC):
    """A result that prints, typesets and displays as its summary."""

    @abstractmethod
    def summary(self) -> Summary:
        """The facts that the result shows."""

    def __repr__(self) -> str:
        return self.summary().render("text").rstrip()

    def _typeset(self, rising: Rising) -> str:
        return self.summary().render("latex")

    def _repr_html_(self) -> str:
        row = '<tr><th style="text-align: left">{}</th><td style="text-align: left">{}</td></tr>'
        rows = (row.format(*map(html.escape, cells)) for cells in self.summary().rows)
        return f"<table>{''.join(rows)}</table>"
