"""Tables as a stream of text, CSV, JSON or LaTeX."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from gmpy2 import mpq

from gemexact.algebra.exact.factored import Exact, Factored
from gemexact.algebra.exact.text import text
from gemexact.combinatorics.walk import Block
from gemexact.errors import InputError, quote
from gemexact.formula.latex_names import escape
from gemexact.formula.latex_notation import Rising, read_rising
from gemexact.output.latex_values import exact_latex

if TYPE_CHECKING:
    from flint import arb

FORMATS = ("text", "latex", "csv", "json")
# A tabular cannot break across pages, and longtable would need a change of preamble.
_ROWS_IN_TABULAR = 16
# In digits: the line of the article class, less an indent and the spaces between the columns.
_LINE, _NARROWEST = 60, 24
# A broken value gains the height of a row with so many characters of source for each digit of room.
_SOURCE_IN_A_ROW = 3.5


class Sheet(NamedTuple):
    """A column of keys and, if `has_values`, one of probabilities."""

    heading: str
    blocks: Iterable[Block]
    width: int
    rational: bool
    has_values: bool = True
    scalar_keys: bool = False
    digits: int = 0  # If not 0, values are certified decimals.


class _Layout(NamedTuple):
    """A row is opening, the key's items, middle, the value, and closing."""

    header: str
    item: Callable[[Any], str]
    value: Callable[[Exact], str]
    between_items: str
    opening: str = ""
    middle: str = ""
    closing: str = "\n"
    width: int = 0


def read_format(name: str) -> str:
    """A user's name of a format, in lower case."""
    if str(name).lower() not in FORMATS:
        raise InputError(f"unknown format {quote(name)}. Choose from {', '.join(FORMATS)}.")
    return name.lower()


def csv_cell(written: str) -> str:
    """One quoted cell. A spreadsheet would run a formula that starts with one of =+-@."""
    if written.startswith(("=", "+", "-", "@")):
        written = f"({written})"
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\r\n").writerow([written])
    return buffer.getvalue()[:-2]


def decimal(value: Exact | arb, digits: int) -> str:
    """A value as a decimal of so many digits, or as many as a ball fixes. The last may be 1 off."""
    from flint import arb

    from gemexact.algebra.balls import precise, to_fmpq

    if isinstance(value, Factored):
        from gemexact.formula.enclosure import enclose

        value = enclose(value, digits)
    with precise(4 * digits + 32):
        ball = value if isinstance(value, arb) else arb(to_fmpq(value))
        return str(ball.str(digits, radius=False))


def decimal_latex(value: Exact | arb, digits: int) -> str:
    """A value's certified decimal in LaTeX."""
    mantissa, _, exponent = decimal(value, digits).partition("e")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa


def _values(sheet: Sheet, quoted: Callable[[str], str] = str) -> Callable[[Exact], str]:
    if sheet.digits:
        return partial(decimal, digits=sheet.digits)
    return mpq.digits if sheet.rational else lambda value: quoted(text(value))


def _text_layout(sheet: Sheet) -> _Layout:
    value = _values(sheet)
    if not sheet.has_values:
        return _Layout("", str, value, " ")
    width = max(sheet.width, len(sheet.heading))
    return _Layout(
        f"{sheet.heading:{width}}  probability\n", str, value, " ", "", "  ", "\n", width
    )


def _csv_layout(sheet: Sheet) -> _Layout:
    def item(key: Any) -> str:
        return csv_cell(text(key)) if isinstance(key, Factored) else str(key)

    value = _values(sheet, csv_cell)
    middle, second = (",", ",probability") if sheet.has_values else ("", "")
    return _Layout(f"{sheet.heading}{second}\n", item, value, " ", "", middle)


def _json_layout(sheet: Sheet) -> _Layout:
    def item(key: Any) -> str:
        return str(key) if type(key) is int else json.dumps(str(key))

    value = _values(sheet, lambda written: json.dumps(written)[1:-1])
    left, right = ("", "") if sheet.scalar_keys else "[]"
    if not sheet.has_values:
        return _Layout("", item, value, ", ", f",\n{left}", right, "")
    opening, middle = f',\n{{"{sheet.heading}": {left}', f'{right}, "probability": "'
    return _Layout("", item, value, ", ", opening, middle, '"}')


def _room(sheet: Sheet) -> int:
    """How many digits fit beside the keys."""
    return max(_LINE - max(sheet.width + 2, len(sheet.heading)), _NARROWEST)


def _latex_layout(sheet: Sheet, rising: Rising, room: int) -> _Layout:
    def item(key: Any) -> str:
        return rf"\text{{{escape(key)}}}" if isinstance(key, str) else exact_latex(key, rising)

    left, right = ("", "") if sheet.scalar_keys else "()"
    middle = rf"{right}$ & $\displaystyle " if sheet.has_values else right
    closing = "$ \\\\[3ex]\n" if sheet.has_values else "$ \\\\\n"
    value = partial(exact_latex, rising=rising, room=room)
    if sheet.digits:
        value = partial(decimal_latex, digits=sheet.digits)
    return _Layout("", item, value, ", ", f"${left}", middle, closing)


def row_writer(sheet: Sheet, format: str, rising: Rising = True) -> Callable[[Block], str]:
    """A function from a block of rows to its text. It fills slices, with no loop over the rows."""
    layouts = {"text": _text_layout, "csv": _csv_layout, "json": _json_layout}
    if format == "latex":
        return _writer(sheet, _latex_layout(sheet, read_rising(rising), _room(sheet)))
    return _writer(sheet, layouts[format](sheet))


def _writer(sheet: Sheet, layout: _Layout) -> Callable[[Block], str]:
    templates: dict[tuple[int, int], tuple[object, list[str]]] = {}

    def write(block: Block) -> str:
        prefix, suffixes, values = block
        start = layout.between_items.join(map(layout.item, prefix))
        key = id(suffixes), len(start) if layout.width else bool(start)
        if (known := templates.get(key)) is None:
            if len(templates) > 256:
                templates.clear()
            # Holding `suffixes` keeps its id from being used again.
            known = templates[key] = suffixes, _template(layout, suffixes, len(start))
        parts = known[1].copy()
        parts[::3] = [layout.closing + layout.opening + start] * len(suffixes)
        if sheet.has_values:
            parts[2::3] = map(layout.value, values)
        parts[0] = layout.opening + start
        parts.append(layout.closing)
        return "".join(parts)

    return write


def _template(layout: _Layout, suffixes: Sequence[tuple[Any, ...]], taken: int) -> list[str]:
    parts: list[str] = []
    for suffix in suffixes:
        rest = layout.between_items.join([""] * bool(taken) + list(map(layout.item, suffix)))
        parts += "", rest.ljust(layout.width - taken) + layout.middle, ""
    return parts


def _lines(chunks: Iterable[str]) -> Iterator[str]:
    return chain.from_iterable(chunk.splitlines(keepends=True) for chunk in chunks)


def _latex_heading(sheet: Sheet) -> str:
    heading = f"${sheet.heading}$" if len(sheet.heading) == 1 else sheet.heading
    return heading + " & probability" * sheet.has_values


def _pages(sheet: Sheet, chunks: Iterable[str]) -> Iterator[str]:
    """The rows, in runs that fit on a page. One that is broken into lines counts for more."""
    rows, height, room = list[str](), 0.0, _room(sheet)
    for row in _lines(chunks):
        own = 1.0
        if r"\parbox" in row:
            own += (len(row) - row.rfind("displaystyle")) / (_SOURCE_IN_A_ROW * room)
        if rows and height + own > _ROWS_IN_TABULAR:
            yield "".join(rows)
            rows, height = [], 0
        rows.append(row)
        height += own
    yield "".join(rows)


def _tabulars(sheet: Sheet, chunks: Iterable[str]) -> Iterator[str]:
    top = f"{_latex_heading(sheet)} \\\\\n\\hline\n\\noalign{{\\smallskip}}\n"
    for place, rows in enumerate(_pages(sheet, chunks)):
        yield "\n" * bool(place) + f"\\begin{{tabular}}{{ll}}\n{top}{rows}\\end{{tabular}}\n"


def framed(sheet: Sheet, chunks: Iterator[str], format: str) -> Iterator[str]:
    """The table around its written rows, in pieces that need not end at the ends of rows."""
    if format == "latex":
        yield from _tabulars(sheet, chunks)
    elif format == "json":
        yield "[" + next(chunks, "").removeprefix(",")
        yield from chunks
        yield "\n]\n"
    else:
        layout = _csv_layout(sheet) if format == "csv" else _text_layout(sheet)
        yield layout.header + next(chunks, "")
        yield from chunks


def render(sheet: Sheet, format: str, rising: Rising = True) -> Iterator[str]:
    """A whole table in a format, in pieces."""
    return framed(sheet, map(row_writer(sheet, format, rising), sheet.blocks), format)


def render_for_notebook(sheet: Sheet, omitted: str = "") -> str:
    """An array, since MathJax and KaTeX have no tabular."""
    rows = "".join(map(_writer(sheet, _latex_layout(sheet, True, 0)), sheet.blocks)).replace(
        "$", ""
    )
    more = f"\\vdots & \\text{{{omitted}}}\n" if omitted else ""
    heading = rf"\text{{{sheet.heading}}} & \text{{probability}} \\ \hline"
    return f"$$\\begin{{array}}{{ll}}\n{heading}\n{rows}{more}\\end{{array}}$$"
