"""What comes of reading LaTeX: one reading, or a doubt between two."""

from __future__ import annotations

from typing import NamedTuple

from gemexact.errors import AmbiguityError


class Translation(NamedTuple):
    """Plain formula text, and the conventions that this reading rests on.

    Each note is a clause that can follow "where", with its formulas between backquotes.
    """

    text: str
    notes: tuple[str, ...] = ()


class AmbiguousLatex(AmbiguityError):
    """LaTeX that has two usual `readings`, which are given as plain formula text."""

    def __init__(self, message: str, readings: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.readings = readings
