"""A sample's block sizes, kept so that work can follow the number of distinct ones."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, repeat, starmap

from gemexact.combinatorics.sizes import read_count


class Counts:
    """How often each type was seen. Zero counts are dropped, and equality ignores the order.

    >>> counts = Counts([1, 5, 1, 1])
    >>> counts.n, counts.k, counts.frequencies, counts == Counts.from_frequencies({1: 3, 5: 1})
    (8, 4, {1: 3, 5: 1}, True)
    """

    shape = "counts"
    labels: tuple[object, ...] | None = None

    def __init__(self, counts: Iterable[object]) -> None:
        self._sizes = tuple(filter(None, (read_count(count, "a count") for count in counts)))
        self._set(Counter(self._sizes))

    @classmethod
    def from_frequencies(cls, frequencies: Mapping[int, int]) -> Counts:
        """From the number of types that were seen once, twice, and so on."""
        counts = cls(())
        counts._set(frequencies)
        counts.shape = "frequencies"
        return counts

    def _set(self, frequencies: Mapping[int, int]) -> None:
        self.frequencies = {m: types for m, types in sorted(frequencies.items()) if types}
        self.n = sum(m * types for m, types in self.frequencies.items())
        self.k = sum(self.frequencies.values())

    @property
    def description(self) -> str:
        return f"{self.shape}: n = {self.n:,}, k = {self.k:,}"

    def __iter__(self) -> Iterator[int]:
        """In the order given, or else from the largest down."""
        ranked = chain.from_iterable(starmap(repeat, reversed(self.frequencies.items())))
        return iter(self._sizes or ranked)

    def __len__(self) -> int:
        return self.k

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Counts) and self.frequencies == other.frequencies

    def __hash__(self) -> int:
        return hash(tuple(self.frequencies.items()))

    def __repr__(self) -> str:
        return f"<counts with n = {self.n:,}, k = {self.k:,}>"
