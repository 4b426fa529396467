"""A primitive function about which the checker knows only where it is analytic."""

from __future__ import annotations

from collections.abc import Callable

from gemexact.algebra.ratio import Ratio
from gemexact.checker.kinds.power import Exponential
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.region import Region
from gemexact.checker.terms import Args, Kind, Terms, require_regular
from gemexact.formula.nodes import Function


class Opaque(Kind):
    def __init__(self, function: Function) -> None:
        super().__init__(function.name, function.arity)
        self._function = function

    def require_regular(self, args: Args, exponent: int, region: Region) -> None:
        super().require_regular(args, exponent, region)
        forms = self._function.finite(*args) if self._function.finite else ()
        whole = all(region.is_integer(args[place]) for place in self._function.integers)
        if not whole or not all(region.sign(form) > 0 for form in forms):
            raise Obstacle(f"{self.name} is not known to be defined")


def opaque(function: Function) -> tuple[Kind, Callable[..., Terms]]:
    """The function's kind of factor, and its meaning as terms. A constant must be positive."""
    kind = Opaque(function) if function.arity else Exponential(function.name, 1)

    def meaning(*args: Ratio, region: Region) -> Terms:
        require_regular(term := kind(*args or [region.field.one]), region)
        return [term]

    return kind, meaning
