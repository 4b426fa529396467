"""The block sizes in decreasing order. For GEM, this is the Ewens-Pitman sampling formula."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import repeat
from operator import ge, mul

from gemexact import limits
from gemexact.algebra.chance import Chance
from gemexact.algebra.factored import ONE, ZERO, Exact, is_symbolic
from gemexact.algebra.special import factorial
from gemexact.combinatorics.counts import Counts
from gemexact.combinatorics.partitions import (
    COUNTED,
    count_partitions,
    partition_blocks,
    shape_weight,
)
from gemexact.combinatorics.pseudo_sizes import PseudoSize
from gemexact.combinatorics.sizes import Composition, Sizes
from gemexact.combinatorics.walk import Block, Lift
from gemexact.errors import InputError
from gemexact.models.kernel import GibbsKernel
from gemexact.models.ordering import Ordering
from gemexact.models.orders import read_order
from gemexact.models.product_ordering import ProductOrdering


class Ranked(Ordering):
    outcome = "partition"

    def _read_order(self) -> PseudoSize:
        """The ranked law is the uniform order's, summed over the arrangements of a shape."""
        return read_order(self.model, "uniform")

    def _prepare(self) -> None:
        super()._prepare()
        self._shapes = shape_weight(lambda m: ONE)
        if isinstance(self.model, GibbsKernel):
            self.summed = limits.RANKED

    def sizes(self, parts: Iterable[object] | str) -> Sizes:
        """`Counts` have no order of their own."""
        return super().sizes(sorted(parts, reverse=True) if isinstance(parts, Counts) else parts)

    def holds(self, sizes: Sizes) -> bool:
        if is_symbolic(*sizes):
            raise InputError(
                "the ranked law depends on which sizes are equal, and symbols leave that open. "
                "Use integer sizes, or the eppf."
            )
        return super().holds(sizes) and all(map(ge, sizes, sizes[1:]))  # type: ignore[arg-type]

    def _pmf(self, sizes: Sizes) -> Exact:
        """The number of set partitions of this shape, times the EPPF."""
        if not self.holds(sizes):
            return ZERO
        ways = factorial(sum(sizes)) * self._shapes(sizes)  # type: ignore[arg-type]
        return ways * self._eppf(sizes) * self.scale

    def keys(self, n: int) -> Iterator[tuple[Composition, list[Composition]]]:
        self.model.require_room(n)
        return partition_blocks(n, self.k)

    def count(self, n: int) -> int:
        return count_partitions(n, self.k)

    def describe(self, n: int) -> str:
        return f"{count:,}" if (count := self.count(n)) < COUNTED else "over 2^64"

    def blocks(self, n: int, lift: Lift = None) -> Iterator[Block]:
        if not isinstance(model := self.model, GibbsKernel):
            return super().blocks(n, lift)
        share = shape_weight(model.block_weight)
        head = lru_cache(maxsize=256)(lambda k: factorial(n) * model.weight(n, k) * self.scale)
        # Large and small parts have no size in common, so a shape's weight is their product.
        shares: dict[Composition, list[Exact]] = {}
        headed: dict[tuple[Composition, int], list[Exact]] = {}

        def block(prefix: Composition, suffixes: list[Composition]) -> Block:
            first, large = suffixes[0], len(prefix)
            if (first, large) not in headed:
                if len(headed) > 2**12:
                    shares.clear()
                    headed.clear()
                if first not in shares:
                    shares[first] = list(map(share, suffixes))
                heads = (head(large + len(suffix)) for suffix in suffixes)
                headed[first, large] = list(map(mul, heads, shares[first]))
            own = lift(share(prefix)) if lift else share(prefix)
            return Block(prefix, suffixes, map(mul, repeat(own), headed[first, large]))

        return (block(*key) for key in self.keys(n))

    def total(self, n: object) -> Exact:
        if isinstance(self.model, GibbsKernel):
            return ProductOrdering(self.model, "uniform").total(n)
        return super().total(n)

    def arrange(self, sizes: Sequence[int], chance: Chance) -> list[int]:
        """Equal sizes stay in order of appearance."""
        return sorted(range(len(sizes)), key=sizes.__getitem__, reverse=True)
