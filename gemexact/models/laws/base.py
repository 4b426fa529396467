"""A model's block sizes in one order, on exact values. This is the plain way, row by row."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from copy import copy
from functools import lru_cache, partial
from itertools import chain, repeat
from math import inf
from operator import add
from typing import TYPE_CHECKING, Any, Self

from gemexact import limits
from gemexact.algebra.exact.factored import ONE, ZERO, Exact, is_symbolic, total
from gemexact.algebra.special.factorials import multinomial
from gemexact.combinatorics.compositions import (
    branches,
    composition_blocks,
    count_compositions,
    describe_count,
)
from gemexact.combinatorics.pseudo_sizes import Affine, PseudoSize, order_probability
from gemexact.combinatorics.sizes import Composition, Sizes, read_count, require_fillable
from gemexact.combinatorics.walk import Block, Lift, Walker
from gemexact.errors import LimitError
from gemexact.models.core.kernel import GibbsKernel, Kernel, impossible
from gemexact.models.core.portable import Portable
from gemexact.models.laws import sampling
from gemexact.models.laws.orders import Order, name_of, read_order
from gemexact.models.laws.statistics import (
    Statistic,
    in_order,
    merged,
    read_outcomes,
    read_statistic,
)
from gemexact.numerics.randomness import ExactRandom
from gemexact.output.shards import run_shards, window_of

if TYPE_CHECKING:
    from concurrent.futures import Executor

_SHARD_ROWS = 2**16

Shard = list[Composition]  # The beginnings of the rows that one task covers.
Values = Callable[[Iterable[Composition]], Sequence[Any]]
Term = Callable[[Any], tuple[Any, Exact]]
ShardSums = Callable[[Shard], dict[Any, Exact]]


def what_works(n: int, symbolic: bool) -> str:
    """The jobs that can still be done where listing the compositions cannot."""
    jobs = {
        "one probability (prob, law.pmf)": limits.FORMULA,
        "rows one by one (iterate over law.table(n))": limits.FORMULA,
        "the law of the number of blocks (blocks)": limits.BLOCKS,
        "the total (total)": limits.TOTAL,
    }
    within = [job for job, limit in jobs.items() if n <= limit.largest(symbolic)]
    return f"At this size you can still get {'; '.join(within or ['the moves (crp, ocrp)'])}."


class OrderedLaw:
    """The law behind a `Law`. Subclasses list and sum its rows faster."""

    outcome = "composition"
    summed = limits.LISTED
    # Set by `given`: the number of blocks, and 1 over its probability.
    k: int | None = None
    scale: Exact = ONE

    def __init__(self, model: Kernel, order: Order) -> None:
        self.model, self.order = model, order
        self._prepare()

    def _prepare(self) -> None:
        self.pseudo_size = self._read_order()
        self._shared = lru_cache(maxsize=2**14)(self.model.eppf)

    def _read_order(self) -> PseudoSize:
        return read_order(self.model, self.order)

    def _eppf(self, sizes: Sizes) -> Exact:
        return self._shared(sizes if is_symbolic(*sizes) else tuple(sorted(sizes)))  # type: ignore[type-var]

    def __getstate__(self) -> dict[str, Any]:
        state = {name: getattr(self, name) for name in ("model", "k", "scale")}
        return state | {"order": Portable(self.order)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, order=state["order"].value)
        self._prepare()

    def given(self, n: object, k: object) -> Self:
        """The law for n points given K_n = k. With no k, it is this law."""
        if k is None:
            return self
        n, k = read_count(n), read_count(k, "k")
        require_fillable(n, k)
        if not (chance := self.model.block_count(n, k) if n else ONE):
            raise impossible(n, k)
        given = copy(self)
        given.k, given.scale = k, ONE / chance
        given._prepare()
        return given

    def is_symbolic(self, n: int) -> bool:
        """Whether a probability at n may hold a symbol."""
        if self.k is not None and isinstance(self.model, GibbsKernel):  # The weight cancels.
            symbolic = is_symbolic(self.model.alpha)
        else:
            symbolic = self.model.is_symbolic(n)
        if isinstance(self.pseudo_size, Affine):
            return symbolic or is_symbolic(*self.pseudo_size.line(2))
        if symbolic or (self.k is not None and n > limits.TABLE.rational):
            return True
        sizes = range(1, min(n, limits.TABLE.rational) + 1)
        return is_symbolic(*(self.pseudo_size.size(nu, m) for nu in sizes for m in sizes[:nu]))

    def sizes(self, parts: Iterable[object] | str) -> Sizes:
        """A user's block sizes as an outcome of this law."""
        return self.model.sizes(parts)

    def pmf(self, sizes: Sizes) -> Exact:
        """The probability that the block sizes come in this order."""
        self.model.require_room(sum(sizes))
        return self._pmf(sizes) if self.k in (None, len(sizes)) else ZERO

    def _pmf(self, sizes: Sizes) -> Exact:
        """(2.11)."""
        order = order_probability(self.pseudo_size, sizes)
        return multinomial(sizes) * order * self._eppf(sizes) * self.scale

    def oeppf(self, sizes: Sizes) -> Exact:
        """The probability of one ordered set partition with these sizes."""
        return self.pmf(sizes) / multinomial(sizes)

    def starts(self, n: int) -> Iterable[Composition]:
        """Beginnings that cover the outcomes once, in order."""
        return [()]

    def branches(self, n: int, most: int) -> Iterable[tuple[Composition, int]]:
        """Beginnings that cover the outcomes in order, each with its rows: about `most` at most."""
        return branches(n, self.k, most)

    def keys(self, n: int, start: Composition) -> Iterable[tuple[Composition, list[Composition]]]:
        """The outcomes with one beginning, as prefixes with the suffixes that follow each."""
        return composition_blocks(n, self.k, start)

    def outcomes(self, n: int) -> Iterator[tuple[Composition, list[Composition]]]:
        """All outcomes for n points, as prefixes with the suffixes that follow each."""
        return chain.from_iterable(self.keys(n, start) for start in self.starts(n))

    def holds(self, sizes: Sizes) -> bool:
        """Whether these sizes are an outcome."""
        return self.k in (None, len(sizes))

    def count(self, n: int) -> int:
        """The number of outcomes. From 2^64 on it is not exact."""
        return count_compositions(n if self.k is not None else min(n, 65), self.k)

    def describe(self, n: int) -> str:
        """The number of outcomes, for a message."""
        return describe_count(n, self.k)

    def require(self, limit: limits.Limit, n: int, remedy: str = "") -> None:
        """Refuse more rows than there are compositions of the largest n of this limit."""
        symbolic = self.is_symbolic(n)
        if self.count(n) <= (most := count_compositions(limit.largest(symbolic))):
            return
        remedy, rows = remedy or what_works(n, symbolic), f"{self.describe(n)} rows"
        if self.k is None and self.outcome == "composition":
            limit.require(n, symbolic=symbolic, size=f" of {rows}", remedy=remedy)
        raise LimitError(f"{rows} are too many for {limit.job}. The limit is {most:,}. {remedy}")

    def walker(self, n: int, lift: Lift = None) -> Walker:
        """A function from a beginning to its rows. With `lift`, x * y becomes `lift(x) * y`."""

        def value(sizes: Composition) -> Any:
            return lift(self._pmf(sizes)) * ONE if lift else self._pmf(sizes)

        return lambda start: (
            Block(prefix, suffixes, map(value, map(add, repeat(prefix), suffixes)))
            for prefix, suffixes in self.keys(n, start)
        )

    def blocks(self, n: int, lift: Lift = None) -> Iterator[Block]:
        """The whole table, in blocks of neighbouring rows."""
        self.model.require_room(n)
        return chain.from_iterable(map(self.walker(n, lift), self.starts(n)))

    def shards(self, n: int, executor: Executor | None, *, summed: bool = False) -> Iterator[Shard]:
        """The table cut into tasks, in order. An executor gets several even of a small job."""
        count = self.count(n)
        size = most = min(_SHARD_ROWS // self.row_cost(n), count // 16 if executor else 2**64) or 1
        if summed and executor:  # A sum comes back small, so fewer shards spare the scheduler.
            size = min(max(count // (8 * window_of(executor)), most), 32 * most)
        shard, rows = [], 0
        for start, following in self.branches(n, most):
            shard.append(start)
            if (rows := rows + following) >= size:
                yield shard
                shard, rows = [], 0
        if shard:
            yield shard

    def row_cost(self, n: int) -> int:
        """The time that a row takes, roughly, in rows of a usual rational table."""
        plain = self.is_symbolic(n) or not isinstance(self.model, GibbsKernel)
        return (32 if plain else 1) * (n // 64 + 1)

    def listing_cost(self, n: int, k: int | None, executor: Executor | None) -> float:
        """The rows that a sum would list, times `row_cost`. Past its limit this is infinite."""
        law = copy(self)
        law.k = k
        try:
            law.require(self.summed if executor is None else limits.SHARDED, n)
        except LimitError:
            return inf
        return law.count(n) * law.row_cost(n)

    def total(self, n: object) -> Exact:
        """The sum of the probabilities of all outcomes."""
        return self.expect(lambda sizes: 1, n)

    def expect(
        self, statistic: Statistic | str, n: object, executor: Executor | None = None
    ) -> Exact:
        """The mean of a statistic of the outcome."""
        return self._sums(statistic, read_count(n), executor, mean=True).get(None, ZERO)

    def distribution(
        self, statistic: Statistic | str, n: object, executor: Executor | None = None
    ) -> dict[Hashable, Exact]:
        """The law of a statistic of the outcome."""
        return in_order(self._sums(statistic, read_count(n), executor, mean=False))

    def _sums(
        self, statistic: Statistic | str, n: int, executor: Executor | None, *, mean: bool
    ) -> dict[Any, Exact]:
        read_outcomes(statistic, self.model.scope)  # A mistake in it is found before any work.
        self.require(self.summed if executor is None else limits.SHARDED, n)
        prepare = partial(self._prepare_sums, statistic, n, mean)
        return merged(run_shards(prepare, self.shards(n, executor, summed=True), executor))

    def _prepare_sums(self, statistic: Statistic | str, n: int, mean: bool) -> ShardSums:
        """A mean is one sum of weighted rows, and a distribution one sum for each label."""
        if mean:
            values = read_statistic(statistic, self.model.symbols, self.model.scope)
            return self._shard_sums(values, n, lambda value: (None, ONE * value))
        return self._shard_sums(read_outcomes(statistic, self.model.scope), n, lambda x: (x, ONE))

    def _shard_sums(self, values: Values, n: int, term: Term) -> ShardSums:
        walk = self.walker(n)

        def sums(shard: Shard) -> dict[Any, Exact]:
            # Rows with one number of blocks share most factors, which makes their sum cheap.
            alike = defaultdict(list)
            for prefix, suffixes, probabilities in chain.from_iterable(map(walk, shard)):
                rows = list(map(add, repeat(prefix), suffixes))
                for key, p in zip(zip(values(rows), map(len, rows)), probabilities):
                    alike[key].append(p)
            terms = ((*term(value), total(same)) for (value, _), same in alike.items())
            return merged({label: weight * p} for label, weight, p in terms)

        return sums

    def arrange(self, sizes: Sequence[int], rng: ExactRandom) -> list[int]:
        """The places in `sizes` of the first block in this order, the second, and so on."""
        return sampling.biased_permutation(self.pseudo_size, sizes, rng)

    def draws(
        self, n: object, size: object, rng: ExactRandom, *, labels: bool
    ) -> Iterator[Composition]:
        """Independent draws of the block sizes, or of each point's block, numbered from 1."""
        by_appearance = name_of(self.order) == "appearance"
        for tables, sizes in sampling.seatings(self.model, n, self.k, size, rng):
            places = range(len(sizes)) if by_appearance else self.arrange(sizes, rng)
            if labels:
                label = {place: i for i, place in enumerate(places, 1)}
                yield tuple(map(label.__getitem__, tables))
            else:
                yield tuple(map(sizes.__getitem__, places))
