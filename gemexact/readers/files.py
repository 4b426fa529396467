"""A path, an open file or standard input, read into rows of cells."""

from __future__ import annotations

import io
import math
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cache, partial
from typing import Any

from gemexact.combinatorics.counts import printable
from gemexact.errors import InputError, LimitError, located
from gemexact.readers.choices import Choices
from gemexact.readers.table import Grid
from gemexact.readers.text import text_grid
from gemexact.readers.workbook import workbook_grid

_NOT_TEXT = "it is not plain text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8 or xlsx."
_UTF_8 = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xf4][\x80-\xbf]{2}")


def is_file(source: object) -> bool:
    """Whether it is open for reading. A data frame can have a column named `read`."""
    return callable(getattr(source, "read", None))


@contextmanager
def opened(source: Any, most: int, mend: str) -> Iterator[tuple[Callable[[Choices], Grid], int]]:
    """A function that gives the cells of a file of at most `most` bytes, and the file's size.

    Errors within the block name the file.
    """
    if source == "-":
        if sys.stdin is None:
            raise InputError("standard input is closed. Name a file.")
        name, source = "standard input", getattr(sys.stdin, "buffer", sys.stdin)
    else:
        name = str(getattr(source, "name", "the file") if is_file(source) else os.fspath(source))
    with located(printable(name[-200:])):
        if len(content := _content(source, most)) > most:
            raise LimitError(f"the limit is {most:,} bytes, unpacked. {mend}")
        if isinstance(content, bytes) and content.startswith(b"PK\x03\x04"):
            sheets = cache(partial(workbook_grid, content))
            yield lambda given: sheets(given.sheet, str(given.column).isdecimal()), len(content)
        elif "\0" in (text := content if isinstance(content, str) else decoded(content)):
            raise InputError(_NOT_TEXT)
        else:
            yield partial(text_grid, text), len(text)


def _content(source: Any, most: int) -> str | bytes:
    from xopen import xopen

    try:
        with nullcontext(source) if is_file(source) else open(source, "rb") as stream:
            content: str | bytes = stream.read(most + 1)
        if isinstance(content, str) or len(content) > most:
            return content
        with xopen(io.BytesIO(content), "rb", threads=0) as unpacked:
            return unpacked.read(most + 1)
    except MemoryError:
        raise
    except Exception as error:  # Each kind of compression has its own error for a damaged file.
        raise InputError(f"cannot read it: {getattr(error, 'strerror', None) or error}.") from None


def decoded(content: bytes) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252."""
    from charset_normalizer import from_bytes

    # With no threshold, it gives each of these encodings that fits, whatever the text looks like.
    fits = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf)
    found = min(fits, key=lambda fit: fit.encoding == "cp1252", default=None)
    # Where a file is UTF-8 in part, Windows-1252 would make two types of one label.
    if found is None or (found.encoding == "cp1252" and _UTF_8.search(content)):
        raise InputError(_NOT_TEXT.replace(" in ", " wholly in one of "))
    return str(found)
