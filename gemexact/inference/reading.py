"""Counts from files and from Python's containers."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Any

from gemexact.combinatorics.counts import Counts
from gemexact.errors import InputError

SHAPES = ("counts", "labelled", "frequencies", "observations", "matrix")


def read_counts(source: Any, shape: str | None = None) -> Counts:
    """One count a line, or a table of frequencies. "-" is standard input."""
    if isinstance(source, Counts):
        return source
    if not isinstance(source, str | os.PathLike):
        return Counts(source)
    text = sys.stdin.read() if source == "-" else Path(source).read_text("utf-8-sig")
    rows = [line.replace(",", " ").split() for line in text.splitlines() if line.strip()]
    if shape == "frequencies" or rows[0][0] == "frequency":
        return Counts.from_frequencies({int(m): int(k) for m, k in rows if m.isdigit()})
    if len(rows) > 1 and len(rows[0]) > 1:
        raise InputError("this file has several columns. Name its shape with --shape.")
    return Counts(int(cell) for row in rows for cell in row)
