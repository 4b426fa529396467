"""What the names in a formula stand for, while it is written as terms."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from gemexact.algebra.ratio import Ratio
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.parts import Marks
from gemexact.checker.region import Region
from gemexact.checker.terms import Terms, indices
from gemexact.formula.nodes import Index, Name


class Context(NamedTuple):
    """The value of each symbol and index, and what is known about them.

    `marks` are those of a composition, and `window` the two around the part that a term looks at.
    """

    values: Mapping[str, Ratio]
    region: Region
    marks: Marks = ()
    window: Marks = ()
    depth: int = 0
    indices: Mapping[Name | Index, Ratio] = {}
    images: Mapping[Name | Index, Terms] = {}  # What is put for the variable of an integral.

    def bind(self, index: Name | Index, value: Ratio) -> Context:
        """The context in which the index has this value."""
        return self._replace(indices={**self.indices, index: value})

    def inside(self, index: Name | Index, low: Ratio, high: Ratio | None) -> Context:
        """The context of a binder's term, in which the next variable runs over its range."""
        variable = self.region.field.variables[self.variable]
        region = self.region.between(variable, low, high)
        return self.bind(index, variable)._replace(region=region, depth=self.depth + 1)

    def by_name(self) -> Context:
        """The context for a formula in text, which knows an index only by its name."""
        named = {index.text: value for index, value in self.indices.items()}
        images: dict[Name | Index, Terms] = {
            Name(index.text): value for index, value in self.images.items()
        }
        return self._replace(values={**self.values, **named}, images={**self.images, **images})

    @property
    def variable(self) -> str:
        """The variable for the next sum or product."""
        if f"_{self.depth}" not in self.region.field.places:
            raise Obstacle("the sums are nested too deep")
        return f"_{self.depth}"

    @property
    def real_variable(self) -> str:
        """The variable for the next integral, limit or derivative."""
        if f"_x{self.depth}" not in self.region.field.places:
            raise Obstacle("the integrals or limits are nested too deep")
        return f"_x{self.depth}"

    @property
    def bound(self) -> frozenset[str]:
        """The variables that the binders around it may have taken."""
        names = (f"_{x}{i}" for i in range(self.depth) for x in ("", "x"))
        return frozenset(names).intersection(self.region.field.names)

    def knows(self, form: Ratio) -> bool:
        """Whether the form holds no variable of a binder that is further inside."""
        own = (x for x in form.names - self.bound if x.startswith("_") and not re.match(r"_t\d", x))
        return not any(own) and form.names.isdisjoint(indices(self.region.field))
