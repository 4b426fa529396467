"""Watterson's and Slatkin's tests of allele counts against Ewens's sampling formula."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from math import fsum, log, prod, sqrt
from typing import Any, Self

from flint import arb, arb_poly, fmpz_poly
from gmpy2 import mpq

from gemexact import limits
from gemexact.algebra.balls import precise
from gemexact.algebra.exact.factored import ZERO
from gemexact.algebra.exact.lazy import Expr, to_sympy
from gemexact.algebra.special.stirling import rising_coefficients
from gemexact.combinatorics.counts import Counts
from gemexact.combinatorics.partitions import count_partitions
from gemexact.combinatorics.sizes import read_count, read_size
from gemexact.errors import InputError, LimitError
from gemexact.inference.ewens_tails import Extension, searched_tail, simulated
from gemexact.models.statistics.additive import with_blocks
from gemexact.numerics.randomness import read_seed
from gemexact.output.summaries import Summarized, Summary, readable

# An exact result is cheap up to about a few seconds: in packed bits, in steps of a search, in
# partitions that are worth searching, and in n^2 k for the mean.
_CHEAP_BITS, _CHEAP_STEPS, _SEARCHED, _CHEAP_MEAN = 10**11, 10**6, 10**10, 10**10
_SAMPLES, _ALLELES_DRAWN = 100_000, 3 * 10**7


class Estimated(float):
    """A probability that is estimated from samples, with its `standard_error`."""

    standard_error: float

    @classmethod
    def of(cls, hits: int, samples: int) -> Self:
        """The data count as one more sample, so that a p-value is never 0."""
        estimate, share = cls((hits + 1) / (samples + 1)), (hits + 1) / (samples + 2)
        estimate.standard_error = sqrt(share * (1 - share) / samples)
        return estimate

    def __repr__(self) -> str:
        return f"{self:.4g} (estimated; standard error {self.standard_error:.2g})"


def _public(value: Any) -> Expr:
    return to_sympy(value) if isinstance(value, mpq) else value


class Neutrality(Summarized):
    """Allele counts against Ewens's law given the number of alleles, which is free of theta.

    A p-value is a SymPy rational if it is exact, and else `Estimated`. `methods` says which.
    """

    def __init__(self, counts: Counts, samples: int, seed: int, exact: bool) -> None:
        self.counts, self.n, self.k = counts, counts.n, counts.k
        self._samples, self._seed = samples, seed
        self._squares = sum(m * m * alleles for m, alleles in counts.frequencies.items())
        self._at_least, self._at_most = self._watterson(exact)

    @property
    def homozygosity(self) -> Expr:
        """F, the sum of (n_i/n)^2."""
        return to_sympy(mpq(self._squares, self.n**2))

    @property
    def expected(self) -> Expr:
        """The mean of F. For a very large sample it is a ball."""
        return _public(self._expected)

    @property
    def at_least(self) -> Expr:
        """P(F >= observed). It is small if one allele is too common for neutrality."""
        return _public(self._at_least)

    @property
    def at_most(self) -> Expr:
        """P(F <= observed). It is small if the alleles are too even."""
        return _public(self._at_most)

    @property
    def slatkin(self) -> Expr:
        """The chance of a list of counts that is no likelier: P(n_1 ... n_k >= observed).

        It is small if the alleles are too even, and near 1 if they are too uneven.
        """
        return _public(self._slatkin)

    @property
    def methods(self) -> dict[str, str]:
        """For "watterson" and "slatkin": "exact", or how the p-values were estimated."""
        estimated = f"estimated from {self._samples:,} samples, seed {self._seed}"
        values = {"watterson": self._at_least, "slatkin": self._slatkin}
        return {name: "exact" if isinstance(p, mpq) else estimated for name, p in values.items()}

    @cached_property
    def _expected(self) -> mpq | arb:
        """Two genes agree with the weight of theta^k in (theta)_n/(theta + 1)."""
        n, k = self.n, self.k
        if k == n:
            return mpq(1, n)
        cheap = n <= limits.ADDITIVE.rational or n * n * k <= _CHEAP_MEAN
        with precise(160):
            kind = fmpz_poly if cheap else arb_poly
            fewer, agree = [0, *rising_coefficients(kind, 2, n - 2, k)][-2:]
            above, below = n * agree + fewer, n * (agree + fewer)
            return mpq(int(above), int(below)) if cheap else above / below

    def _watterson(self, exact: bool) -> tuple[Any, Any]:
        n, k, seen = self.n, self.k, self._squares
        if tails := self._by_recursion(limits.PACKED_WORK if exact else _CHEAP_BITS):
            return tails

        def searched(threshold: int) -> mpq | None:
            return self._searched(lambda x, m, times: x + times * m * m, 0, threshold)

        if (upper := searched(seen)) is not None and (beyond := searched(seen + 1)) is not None:
            return upper, 1 - beyond
        if exact:
            raise LimitError(
                f"the exact test at n = {n:,} and k = {k:,} is past the limits on its work. Leave "
                "out exact, for an estimate with its error."
            )
        squares = self._simulated[0]
        return self._estimated(squares >= seen), self._estimated(squares <= seen)

    def _by_recursion(self, most: int) -> tuple[mpq, mpq] | None:
        n, k, seen = self.n, self.k, mpq(self._squares)
        # At least a bit for each point, in each of (n - k)^2/2 terms of up to n - k coefficients.
        if n > limits.ADDITIVE.rational or (n - k) ** 3 * n > 20 * most:
            return None
        law = with_blocks(ZERO, [mpq(m * m) for m in range(1, n + 1)], n, k)
        # One tail gives the other, and the shorter one can be a thousand times cheaper.
        upper = law.cost(low=seen) < law.cost(high=seen)
        window = {"low" if upper else "high": seen}
        work, stored = law.cost(**window)
        if work > most or stored > 8 * limits.PACKED_BYTES:
            return None
        terms = law.terms(**window)
        tail = mpq(sum(terms.values()), law.whole)
        other = 1 - tail + mpq(terms[seen], law.whole)
        return (tail, other) if upper else (other, tail)

    @cached_property
    def _slatkin(self) -> mpq | Estimated:
        counts = self.counts.frequencies.items()
        seen = prod(m**alleles for m, alleles in counts)
        if (tail := self._searched(lambda x, m, times: x * m**times, 1, seen)) is not None:
            return tail
        logarithm = fsum(alleles * log(m) for m, alleles in counts)
        return self._estimated(self._simulated[1] >= logarithm * (1 - 1e-12))  # Ties count.

    def _searched(self, extend: Extension, start: int, threshold: int) -> mpq | None:
        n, k = self.n, self.k
        steps = _CHEAP_STEPS // (1 + n // 1000) // (1 if count_partitions(n, k) < _SEARCHED else 50)
        return searched_tail(n, k, extend, start, threshold, steps)

    @cached_property
    def _simulated(self) -> tuple[Any, Any]:
        return simulated(self.n, self.k, self._samples, self._seed)

    def _estimated(self, hits: Any) -> Estimated:
        return Estimated.of(int(hits.sum()), self._samples)

    def summary(self) -> Summary:
        rows = {
            "homozygosity": ("homozygosity F", mpq(self._squares, self.n**2)),
            "expected": ("mean of F, if neutral", self._expected),
            "at_least": ("P(F >= observed)", self._at_least),
            "at_most": ("P(F <= observed)", self._at_most),
            "slatkin": ("Slatkin's P", self._slatkin),
        }
        shown = [(x, repr(p) if isinstance(p, float) else readable(p)) for x, p in rows.values()]
        watterson, slatkin = self.methods.values()
        method = f"Watterson's test {watterson}; Slatkin's {slatkin}"
        fields = {name: value for name, (_, value) in rows.items()}
        errors = {name: p.standard_error for name, p in fields.items() if isinstance(p, Estimated)}
        findings = Summary(
            [*shown, ("method", watterson if watterson == slatkin else method)],
            fields | {"methods": self.methods, "standard_errors": errors},
        )
        return Summary.of(self.counts, "read").joined(findings)


def neutrality(
    counts: Iterable[object], *, samples: int | None = None, seed: object = 1, exact: bool = False
) -> Neutrality:
    """Test allele counts against neutrality, by Watterson's test and by Slatkin's.

    A p-value is exact where that takes a few seconds at most. Otherwise it is estimated from so
    many `samples`. With `exact`, Watterson's are exact however long that takes, or are refused.

    >>> neutrality([3, 1]).at_least, neutrality([2, 2]).slatkin
    (8/11, 3/11)
    """
    counts = counts if isinstance(counts, Counts) else Counts(counts)
    n, k = counts.n, counts.k
    if not n:
        raise InputError("there are no counts to test. Give at least one that is not 0.")
    limits.FORMULA.require(n)
    if samples is None:
        samples = min(_SAMPLES, _ALLELES_DRAWN // k)
    samples = read_count(read_size(samples, "samples", 1))
    if k * (n + samples) > limits.NEUTRAL_WORK or samples > limits.SAMPLE.rational:
        raise LimitError(
            f"the tests take up to {limits.SAMPLE.rational:,} samples, and k (n + samples) up to "
            f"{limits.NEUTRAL_WORK:,}. Use fewer samples, or a subsample of the counts."
        )
    return Neutrality(counts, samples, read_seed(seed), exact)
