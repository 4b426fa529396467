"""The questions about further draws, and the two-parameter answers, on exact values or balls."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn, overload

from gmpy2 import mpq

from gemexact import limits
from gemexact.algebra.special.factorials import first_true
from gemexact.combinatorics.counts import Counts
from gemexact.combinatorics.sizes import read_count, read_sizes, require_fillable
from gemexact.errors import InputError, LimitError, quote
from gemexact.formula.convert import exact
from gemexact.models.core.kernel import GibbsKernel
from gemexact.models.core.results import count_for_digits
from gemexact.models.laws.orders import with_values
from gemexact.numerics.arithmetic import EXACT, Arithmetic
from gemexact.output.mappings import Chances, in_digits

FEWER_DRAWS = "Here n stands for m, the number of further draws."
WRITTEN_DRAWS = 6  # After a symbolic n or k, a result for more draws keeps its general form.
Formula = Callable[["Predictive"], Any]


def as_counts(counts: Any) -> Counts:
    """A user's counts, which may be text, as `Counts`."""
    if isinstance(counts, Counts):
        return counts
    return Counts(read_sizes(counts) if isinstance(counts, str) else counts)


@dataclass(frozen=True)
class Totals:
    """A sample of which only n and k are known. In a Gibbs model, they decide what is new."""

    n: Any
    k: Any
    shape = "totals"

    @property
    def description(self) -> str:
        return f"n = {self.n:,}, k = {self.k:,}"

    def most_common(self) -> list[tuple[Any, int]]:
        return []

    @property
    def frequencies(self) -> NoReturn:
        raise InputError("this depends on how often each type was seen. Give the counts.")


def read_sample(
    counts: Any, n: object = None, k: object = None, read: Callable[..., Any] = read_count
) -> Any:
    """A user's counts as `Counts`, or else the numbers of draws and of types as `Totals`.

    `read` checks each of those two numbers, given its name.
    """
    if (counts is None) != (n is not None) or (n is None) != (k is None):
        raise InputError("give either the counts, or both n and k.")
    if counts is None:
        require_fillable(n := read(n, "n"), k := read(k, "k"))
    sample = Totals(n, k) if counts is None else as_counts(counts)
    if not sample.n:
        raise InputError("the sample is empty. Give a count, or use .blocks(m) of the model.")
    return sample


def read_share(value: object, role: str) -> mpq:
    """A user's rational between 0 and 1. `role` names it in errors."""
    share = exact(value)
    if not isinstance(share, mpq) or not 0 < share < 1:
        raise InputError(f"{role} must be between 0 and 1, such as 0.95, not {quote(value)}.")
    return share


class Predictive(ABC):
    """Given n draws of k types, the next is new with probability (theta + k alpha)/(theta + n).

    Formulas work on the numbers of a subclass, and its `_evaluate` turns them into results.
    With `digits`, a result is a ball that has so many.
    """

    _table: type[Chances[int]] = Chances
    _numbers: Arithmetic = EXACT
    _kernel: GibbsKernel | None = None
    _furthest = limits.FURTHER_DRAWS  # The most draws that a search for a coverage tries.

    def __init__(self, alpha: Any, theta: Any, sample: Any) -> None:
        self._alpha, self._theta, self.counts = alpha, theta, sample

    @abstractmethod
    def _evaluate(self, formula: Formula, m: Any = 0, digits: object = None) -> Any:
        """The result of a formula in which m draws may cancel."""

    @abstractmethod
    def _new_species(self, m: int) -> list[Any]:
        """The chances of 0, ..., m new types."""

    @abstractmethod
    def _require_law(self, m: int) -> None:
        """Refuse a law of the new types in so many draws, if it is too long."""

    @abstractmethod
    def _ratio(self, x: Any, y: Any, m: Any, among: int = 1) -> Any:
        """(x)_m/(y)_m, as one of `among` such terms."""

    @abstractmethod
    def _harmonic(self, x: Any, m: Any) -> Any:
        """The sum of 1/(x + i) over 0 <= i < m."""

    @abstractmethod
    def _misses(self, m: int, chance: mpq) -> bool:
        """Whether the chance of a new type after m more draws is above this one."""

    @property
    @abstractmethod
    def model_text(self) -> str:
        """The model with its parameters, for a summary."""

    @property
    @abstractmethod
    def balls(self) -> Predictive:
        """This posterior, with balls as its results."""

    def printable(self, length: int, among: int = 1) -> Predictive:
        """This posterior in `mpq`, or in balls if `among` products of this length are too long."""
        return self.balls

    def __repr__(self) -> str:
        sample = re.sub(r"^Totals\((.*)\)$", r"\1", repr(self.counts))
        return f"{self.model_text}.given({sample})"

    def _more(self, m: object, role: str = "m") -> Any:
        return read_count(m, role)

    @overload
    def new_species(self, m: object, *, digits: int | None = None) -> Chances[int]: ...

    @overload
    def new_species(self, m: object, j: object, *, digits: int | None = None) -> Any: ...

    def new_species(self, m: object, j: object = None, *, digits: int | None = None) -> Any:
        """j -> the probability of j new types in m more draws, or with a j that one alone."""
        m = self._more(m)
        if j is not None:
            j = self._more(j, "j")
            return self._evaluate(lambda on: on._chance_of_new(m, j), m, digits)
        if not isinstance(m, int):
            raise InputError(
                "the law at a symbolic m has no list. Give j too, which may be a symbol."
            )
        law = self._evaluate(lambda on: dict(enumerate(on._law(m))), m, digits)
        return self._table(law, "new") if digits is None else in_digits(law, "new", digits)

    def expected_new(self, m: object, *, digits: int | None = None) -> Any:
        """The mean number of new types in m more draws."""
        m = self._more(m)
        return self._evaluate(lambda on: on._expected_new(m), m, digits)

    def discovery(self, m: object = 0, frequency: object = 0, *, digits: int | None = None) -> Any:
        """The probability that draw n + m + 1 is of a type seen so often by then. 0 is new."""
        m, times = self._more(m), self._more(frequency, "the frequency")
        return self._evaluate(
            lambda on: on._seen(m, times) if times else on._discovery(m), m, digits
        )

    def coverage(self, m: object = 0, *, digits: int | None = None) -> Any:
        """The mean share of the population whose types have been seen, after m more draws."""
        m = self._more(m)
        return self._evaluate(lambda on: 1 - on._discovery(m), m, digits)

    def draws_for_coverage(self, coverage: object) -> int:
        """The least number m of further draws at which `coverage(m)` reaches this share."""
        chance, most = 1 - read_share(coverage, "the coverage"), self._furthest

        def reaches(m: int) -> bool:
            misses = self._misses(min(m, most), chance)
            if misses and m >= most:
                raise LimitError(f"that coverage takes over {most:.0e} more draws. Ask for less.")
            return not misses

        return first_true(reaches)

    def rarefaction(self, size: object) -> Any:
        """The mean number of types in a random subsample. It does not depend on the model."""
        size = read_count(size, "the size of a subsample")
        if self.counts.frequencies and size > self.counts.n:
            raise InputError(
                f"a subsample of {quote(size)} is larger than the sample of {self.counts.n:,}. "
                "Use a smaller one, or predict further draws."
            )
        return self._evaluate(lambda on: on._rarefaction(size), size)

    def oldest(self) -> Chances[int]:
        """Position -> the chance that this observed type is the oldest, Corollary 1.2."""
        if self._kernel:
            with_values(self._kernel, "the oldest type")
        by_size = self._evaluate(lambda on: on._oldest())
        limits.FORMULA.require(self.counts.k, remedy="Here n stands for the number of types.")
        return self._table(enumerate(map(by_size.get, self.counts), 1), "position")

    def _opening(self) -> Any:
        return self._theta + self.counts.k * self._alpha

    def _law(self, m: int) -> list[Any]:
        self._require_law(m)
        return self._new_species(m)

    def _chance_of_new(self, m: int, j: int) -> Any:
        return self._law(m)[j] if count_for_digits(j, "j") <= m else 0

    def _expected_new(self, m: Any) -> Any:
        alpha, start = self._alpha, self._theta + self.counts.n
        if alpha == 0:
            return self._without_discount(m)
        return self._opening() / alpha * (self._ratio(start + alpha, start, m) - 1)

    def _without_discount(self, m: Any) -> Any:
        return self._theta * self._harmonic(self._theta + self.counts.n, m)

    def _discovery(self, m: Any) -> Any:
        alpha, start = self._alpha, self._theta + self.counts.n
        if alpha == 0:
            return self._theta / (start + m)
        return self._opening() / start * self._ratio(start + alpha, start + 1, m)

    def _seen(self, m: int, times: int) -> Any:
        """Choose the draws among the m that bring a type to this count. The next one joins it."""
        numbers, terms = self._numbers, []
        sizes = range(max(count_for_digits(times, "the frequency") - m, 0), times + 1)
        for size, types in {0: 1, **self._frequencies(sizes)}.items():
            if size in sizes:
                joining = times - size
                ways = numbers.rising(numbers.number(m - joining + 1), joining)
                own = numbers.rising(max(size, 1) - self._alpha, joining + bool(size))
                others = self._elsewhere(m, m - joining, size)
                terms.append(types * ways / numbers.factorial(joining) * own * others)
        return numbers.total(terms)

    def _frequencies(self, sizes: range) -> Any:
        """The number of types of each of these sizes, or its mean if only n and k are known."""
        if not isinstance(self.counts, Totals):
            return self.counts.frequencies
        numbers, alpha, n, k = self._numbers, self._alpha, self.counts.n, self.counts.k
        if k == 1:
            return {n: 1}
        sizes = range(max(sizes.start, 1), min(sizes.stop, n - k + 2))
        if len(sizes) > limits.LISTED_VALUES:
            raise LimitError(f"this sums over {len(sizes):,} unknown frequencies. Give the counts.")
        whole = numbers.stirling_number(n, k, alpha)
        return {
            size: numbers.rising(numbers.number(n - size + 1), size)
            * numbers.rising(1 - alpha, size - 1)
            * numbers.stirling_number(n - size, k - 1, alpha)
            / (numbers.factorial(size) * whole)
            for size in sizes
        }

    def _elsewhere(self, m: int, others: int, size: int) -> Any:
        """The weight with which `others` of m + 1 draws avoid a type of this size, or a new one."""
        start, joining = self._theta + self.counts.n, m + 1 - others
        avoiding = self._ratio(start - size + self._alpha, start + joining, others)
        return (1 if size else self._opening()) * avoiding / self._numbers.rising(start, joining)

    def _rarefaction(self, size: int) -> Any:
        """A type seen m times is missed with the chance C(n - m, size)/C(n, size)."""
        n, sizes = self.counts.n, self.counts.frequencies
        missed = (
            types * self._ratio(n - m - size + 1, n - short + 1, short, among=len(sizes))
            for m, types in sizes.items()
            if m + size <= n
            for short in [min(m, size)]
        )
        return self.counts.k - self._numbers.total(missed)

    def _oldest(self) -> dict[int, Any]:
        whole = self.counts.n - self.counts.k * self._alpha
        return {m: (m - self._alpha) / whole for m in self.counts.frequencies}
