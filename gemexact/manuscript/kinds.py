"""Telling a manuscript from a file of statements."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from pathlib import Path

from gemexact import limits

LATEX = (".tex", ".ltx", ".latex", ".rnw")


def is_manuscript(path: object) -> bool:
    """Whether a file holds prose and formulas, and no statements in TOML."""
    suffix = Path(path).suffix.lower() if isinstance(path, str | os.PathLike) else ""
    if suffix == ".txt" and os.path.isfile(name := str(path)):
        with suppress(OSError), open(name, "rb") as stream:
            return not re.search(rb"(?im)^\s*\[\[\s*statement", stream.read(limits.FILE_CHARACTERS))
    return suffix in (*LATEX, ".md", ".markdown", ".mdx", ".qmd", ".rmd", ".txt")
