"""A progress bar on standard error, for long tables and manuscripts."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def with_progress(pieces: Iterable[T], rows: int, rows_in: Callable[[T], int]) -> Iterator[T]:
    """The pieces of a table of so many rows, with a progress bar if a terminal shows it."""
    return iter(pieces) if rows < 2**12 else counted(pieces, rows, "rows", rows_in)


def counted(
    pieces: Iterable[T], total: int, unit: str, size: Callable[[T], int] = lambda piece: 1
) -> Iterator[T]:
    """The pieces, whose sizes add up to `total`, with a progress bar if a terminal shows it."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield from pieces
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=f" {unit}", unit_scale=total > 999, delay=0.5, leave=False) as bar:
        for piece in pieces:
            yield piece
            bar.update(size(piece))
