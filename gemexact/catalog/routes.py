"""The models under test, and the laws that their restaurants give."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, lru_cache, partial

from gemexact.algebra.factored import Exact, total
from gemexact.catalog.seating import Restaurant, seat, seated_law
from gemexact.combinatorics.compositions import compositions
from gemexact.combinatorics.sizes import Composition
from gemexact.models import restaurants
from gemexact.models.kernel import GemKernel
from gemexact.models.ordering import Ordering
from gemexact.models.restaurants import Move


class Routes:
    """The laws that one run of checks shares, for samples of up to `up_to` points."""

    def __init__(self, up_to: int) -> None:
        self.up_to = up_to
        self.sizes = range(1, up_to + 1)
        self.compositions = [c for n in self.sizes for c in compositions(n)]
        self.gem = GemKernel()
        self.value = Ordering(self.gem, "value")
        self.crp = self._restaurant(restaurants.crp, self.gem)
        self.ocrp = self._restaurant(restaurants.ocrp, self.gem)

    @staticmethod
    def _restaurant(moves: Callable[..., dict[Move, Exact]], model: GemKernel) -> Restaurant:
        return lru_cache(maxsize=None)(partial(moves, model))

    @cached_property
    def seated_by_value(self) -> dict[Composition, Exact]:
        return seated_law(self.ocrp, self.up_to)

    @cached_property
    def seated_by_appearance(self) -> dict[Composition, Exact]:
        return seated_law(self.crp, self.up_to)

    @cached_property
    def last_minimum(self) -> list[dict[int, Exact]]:
        """At alpha = 0, after 1, 2, ... customers: the law of who last opened the first table."""
        ocrp = self._restaurant(restaurants.ocrp, GemKernel(alpha=0))
        laws = seat(ocrp, self.up_to, lambda last, move, n: n if move == ("open", 1) else last)
        return [
            {n: total(p for (_, last), p in law.items() if last == n) for n in self.sizes[:seated]}
            for seated, law in enumerate(laws, 1)
        ]
