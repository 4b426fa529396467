"""Tables in text, with any usual separator."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import compress, islice, takewhile

from gemexact.errors import InputError, quote
from gemexact.inference.readers.cells import GROUPED, is_missing, is_number
from gemexact.inference.readers.choices import Choices
from gemexact.inference.readers.headers import HEAD_ROWS, Row, find_header
from gemexact.inference.readers.table import (
    Table,
    filled,
    from_columns,
    from_rows,
    require_cells,
)

_NONE = "\x1f"  # The separator of a file with one column.
_END = "\0"  # No text holds it, so it can stand for the end of a line.
_COMMENT = re.compile(r"^[ \t]*(#+( .*)?|```.*)$", re.M)
_LIST = re.compile(r"\s*(?:c?\(|\[)([^][()]*)[])]\s*")


def text_table(text: str, choices: Choices) -> Table:
    text, separator = _cleaned(text, choices)
    starts = islice(re.finditer(r"\S.*", text), HEAD_ROWS + 1)
    lines = [(match[0].rstrip(), match.end()) for match in starts]
    sample, top = [line for line, _ in lines], text[: lines[-1][1] if lines else 0]
    separator = separator or _separator(sample, choices)
    if separator == "," and choices.shape is None:
        _require_plain_commas(top)
    if separator == _NONE and '""' in text:
        text = re.sub(r'(?m)^""$', "NA", text)  # So pandas writes a missing value.
    if separator == " ":
        text = _tabbed(text, sample, choices)
        separator = "\t"
    if '" ' in text:
        text = re.sub(f'" +(?=[{separator}\n]|$)', '"', text)
    if len(sample) > HEAD_ROWS:
        rows = list(islice(_rows(_lines(text), separator), HEAD_ROWS))
        names, start = find_header(rows, choices) if rows else ([], 0)
        if start < len(rows):
            line = rows[start][0]
            if found := _rectangle(text.split("\n", line - 1)[-1], line, separator):
                return from_columns(names, *found, "line")
    return from_rows(list(_rows(io.StringIO(text), separator)), choices, "line")


def _cleaned(text: str, choices: Choices) -> tuple[str, str]:
    """Without comments, but with every line in its place; and a separator that it declares."""
    if _END in text:
        raise InputError("it is not plain text. Save it as CSV in UTF-8, or as xlsx.")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if declared := re.match(r'"?sep=([,;|\t])"?[,;]*$', text, re.I | re.M):
        text = text[declared.end() :]
    if "#" in text or "`" in text:
        text = _COMMENT.sub("", text)
    if wrapped := _LIST.fullmatch(text):
        text = "\n" * text.count("\n", 0, wrapped.start(1)) + wrapped[1]
    if (mark := choices.thousands) in (",", " ") and '"' not in text:
        grouped = rf"(?<![\w.])[1-9]\d?\d?(?:{mark}\d{{3}})+(?!\d)"
        text = re.sub(grouped, lambda number: number[0].replace(mark, ""), text)
    return text, declared[1] if declared else ""


def _separator(lines: list[str], choices: Choices) -> str:
    """The one that sets a number apart in the most lines, or else splits the most."""
    lines = [line[:1000] for line in lines]
    blanked = [line.replace("\t", " ") for line in lines]

    def score(separator: str, lines: list[str] = lines) -> tuple[int, int]:
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        split = [row for row in rows if len(row) > 1]
        return sum(any(is_number(cell.strip()) for cell in row) for row in split), len(split)

    best = max("\t;|,", key=score)
    (numbered, split), (spaced, _) = score(best), score(" ", blanked)
    alone = sum(line.isdecimal() or bool(GROUPED.fullmatch(line)) for line in lines)
    observed = choices.shape == "observations"
    enough = len(lines) / 3 if observed or len(lines) > 9 else 1
    if split >= enough and alone <= numbered and spaced < max(2 * numbered, split + (not numbered)):
        return best
    if len(lines) == 1 or (choices.selects and not alone and observed):
        return " "
    return " " if spaced >= max(len(lines) / 4, alone) and not observed else _NONE


def _require_plain_commas(text: str) -> None:
    """A comma can part two counts, or the digits of one."""
    lines = list(enumerate(text.split("\n"), 1))
    parted = [(line, content.strip()) for line, content in lines if "," in content]
    # Such as `1,234` alone, `1,234, 56`, or `oak 1,234` in every line.
    alone = all(GROUPED.fullmatch(content.split()[-1]) for _, content in parted)
    for line, content in parted:
        parts = re.split(r",? +", content)
        listed = len(parts) > 1 and all(map(is_number, parts))
        if listed or (alone and (len(parts) > 1 or len(parted) == 1)):
            for part in parts:
                if "," in part and GROUPED.fullmatch(part):
                    raise InputError(
                        f"line {line}: {quote(part)} can be one count or several cells. Pass "
                        "--thousands , for one, or --shape counts or labelled for several."
                    )


def _tabbed(text: str, sample: list[str], choices: Choices) -> str:
    """With tabs for the spaces that part cells. Those within a label stay."""
    if not text.isascii():
        text = re.sub(r"(?<=\d)[\xa0\u2009\u202f](?=\d{3}\b)", "", text)
    if '"' in text:
        return "\n".join("\t".join(re.findall(r'"[^"]*"|\S+', line)) for line in text.split("\n"))
    rows = [line.split() for line in sample]
    data = [row for row in rows if any(map(is_number, row))]
    ends = [len(list(takewhile(_is_value, reversed(row)))) for row in data]
    widths = {len(row) for row in data}
    words = not all(_is_value(cell) for row in data for cell in row)
    header = rows[max(rows.index(data[0]) - 1, 0)] if data else []
    tabbed = _single_spaced(text).replace(" ", "\t")
    if not words:
        return tabbed
    width = len(data[0])
    indexed = len(header) == width - 1 and sum(map(is_number, data[0])) > 1
    if widths == {width} and (len(header) == width or indexed) and _is_even(tabbed, width):
        return tabbed
    lines = text.replace("\t", " ").split("\n")
    if sum(is_number(row[0]) for row in data) > sum(map(bool, ends)):
        return "\n".join("\t".join(line.split(None, 1)) for line in lines)
    last = 1 if choices.shape == "labelled" else min(filter(None, ends), default=1)
    text = "\n".join("\t".join(line.rsplit(None, last)) for line in lines)
    start = text.find(data[0][0])
    if choices.shape != "labelled" and (odd := re.compile(r" \d+\t").search(text, start)):
        if text[text.rfind("\n", 0, odd.start()) + 1 : odd.start()].count("\t") == 0:
            line = text.count("\n", 0, odd.start()) + 1
            raise InputError(
                f"line {line} ends in more numbers than other lines. Pass --shape labelled if "
                "the first belongs to the label, or --thousands ' ' if they are one count."
            )
    return text


def _is_value(cell: str) -> bool:
    return is_number(cell) or is_missing(cell)


def _single_spaced(text: str) -> str:
    text = text.replace("\t", " ")
    for run in (" " * 6, " " * 3, " " * 2):
        while run in text:
            text = text.replace(run, " ")
    return text.replace("\n ", "\n").replace(" \n", "\n").strip(" ")


def _is_even(text: str, width: int) -> bool:
    """No line past the first few is longer than those."""
    tabs = text.encode().translate(None, bytes(set(range(256)) - set(b"\t\n")))
    return b"\t" * width not in tabs.split(b"\n", HEAD_ROWS)[-1]


def _lines(text: str) -> Iterator[str]:
    return (match[0] for match in re.finditer(r".*\n?", text))


def _rows(lines: Iterator[str], separator: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line, cells = 1, 0
    try:
        for row in reader:
            require_cells(cells := cells + len(row))
            yield from filled([(line, row)])
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: {error}. Check its quotes and separators.") from None


def _rectangle(
    text: str, line: int, separator: str
) -> tuple[list[list[str]], Sequence[int]] | None:
    """The columns and their lines, if all rows are equally long.

    Splitting the whole text at once is several times faster than making a list for each row.
    """
    text = text.rstrip("\n")
    if separator == _NONE and '"' not in text:
        require_cells(text.count("\n") if len(text) > 10**8 else 0)
        columns = [text.split("\n")]
        lines: Sequence[int] = range(line, line + len(columns[0]))
    else:
        lines = range(line, line + text.count("\n") + 1)
        require_cells(len(lines) + text.count(separator))
        if "\n\n" in text:
            rows = text.split("\n")
            text, lines = "\n".join(filter(None, rows)), list(compress(lines, rows))
        flat, cells = text.replace("\n", separator + _END + separator), []
        if '"' not in flat:
            cells = flat.split(separator)
        else:
            with suppress(csv.Error):
                [cells] = csv.reader(
                    [flat], delimiter=separator, skipinitialspace=True, strict=True
                )
        step, odd = divmod(len(cells) + 1, len(lines))
        if odd or step < 2 or cells[step - 1 :: step].count(_END) != len(lines) - 1:
            return None
        columns = [cells[j::step] for j in range(step - 1)]
    if " " in text or not text.isascii() or (separator != "\t" and "\t" in text):
        columns = [list(map(str.strip, column)) for column in columns]
    return columns, lines
