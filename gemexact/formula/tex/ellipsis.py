"""Dots between the terms of a sum or the factors of a product, as a range."""

from __future__ import annotations

from gemexact.formula.nodes import Binder, Node
from gemexact.formula.tex.cursor import Cursor
from gemexact.formula.tex.trees import Dots


def written_out(cursor: Cursor, items: list[Node], kind: type[Binder]) -> list[Node]:
    if any(isinstance(x, Dots) for x in items):
        cursor.fail("the dots cannot be read. Write \\sum or \\prod.")
    return items
