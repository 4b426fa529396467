"""Small laws: dictionaries that print and display as tables."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import islice
from typing import Any, TypeVar

from gemexact.algebra.convert import exact
from gemexact.algebra.factored import is_symbolic
from gemexact.algebra.text import text
from gemexact.combinatorics.walk import Block
from gemexact.output.tables import Sheet, render, render_for_notebook

K = TypeVar("K")
ROWS_DISPLAYED = 32


def mapping_sheet(mapping: Mapping[Any, Any], heading: str) -> Sheet:
    scalar = not any(isinstance(key, tuple) for key in mapping)
    keys = [
        tuple(item if isinstance(item, str | int) else exact(item) for item in key)
        for key in (key if isinstance(key, tuple) else (key,) for key in mapping)
    ]
    values = list(map(exact, mapping.values()))
    width = max((len(" ".join(map(str, key))) for key in keys), default=0)
    blocks = [Block((), keys, values)] if keys else []
    return Sheet(heading, blocks, width, not is_symbolic(*values), scalar_keys=scalar)


class Probabilities(dict[K, Any]):
    """A dictionary from outcomes to their probabilities, as SymPy expressions."""

    def __init__(self, values: Any = (), heading: str = "outcome") -> None:
        super().__init__(values)
        self.heading = heading

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{key!r}: {text(exact(v))}" for key, v in self.items()) + "}"

    def _typeset(self, rising: bool) -> str:
        return "".join(render(mapping_sheet(self, self.heading), "latex", rising))

    def _repr_latex_(self) -> str:
        shown = dict(islice(self.items(), ROWS_DISPLAYED))
        omitted = f"{len(self):,} rows in all" if len(shown) < len(self) else ""
        return render_for_notebook(mapping_sheet(shown, self.heading), omitted)
