"""A short cut for the commonest large file: one count a line, and nothing else."""

from __future__ import annotations

import sys
from array import array

from gemexact.combinatorics.counts import Counts
from gemexact.inference.readers.cells import COUNT_DIGITS, Role, role_of
from gemexact.inference.readers.choices import Choices


def plain_counts(text: str, choices: Choices) -> Counts | None:
    """None leaves the text to the general reader, and so does anything that it would query.

    NumPy is used only if it is loaded already, since importing it takes longer than it saves.
    """
    numpy = sys.modules.get("numpy")
    if not numpy or len(text) < 10_000 or choices not in (Choices(), Choices("counts")):
        return None
    first, _, rest = text.partition("\n")
    if first.strip().isalpha() and role_of(first) is Role.COUNT:
        text = rest
    if not text[:1].isdecimal() or not text.isascii():
        return None
    if text.encode().translate(None, b"0123456789\r\n"):
        return None
    cells = numpy.fromstring(text, numpy.int64, sep="\n")  # Larger numbers become its maximum.
    sizes, types = numpy.unique(cells, return_counts=True)
    tally = dict(zip(sizes.tolist(), types.tolist()))
    counts = Counts.from_cells(array("q", cells.tobytes()), None, int, str, tally)
    return None if max(tally) >= 10**COUNT_DIGITS or 2 * int(cells[-1]) == counts.n else counts
