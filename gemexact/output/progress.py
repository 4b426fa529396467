"""A progress bar on standard error, for long tables only."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator

from gemexact.combinatorics.walk import Block


def with_progress(blocks: Iterable[Block], rows: int) -> Iterator[Block]:
    if rows < 2**12 or not (sys.stderr and sys.stderr.isatty()):
        yield from blocks
        return
    from tqdm import tqdm

    with tqdm(total=rows, unit=" rows", unit_scale=True, delay=0.5, leave=False) as bar:
        for block in blocks:
            yield block
            bar.update(len(block.suffixes))
