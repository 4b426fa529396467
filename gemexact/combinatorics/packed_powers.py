"""Polynomials in x with T_D = sum_e c(D, e) x^h(e) T_(D - e) / divisor(D), from T_0 = x^start.

A power of a series obeys such a recursion (J. C. P. Miller's). Each polynomial is packed into one
integer, so a term costs one product and one shift. The coefficients must come out as whole
numbers that are not negative.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import gcd, lcm
from operator import add, itemgetter

from gmpy2 import divexact, f_mod_2exp, mpq, mpz, unpack


class PackedPowers:
    """One such recursion, with its cost and its last polynomial."""

    def __init__(
        self,
        start: mpq,
        exponents: Sequence[mpq],
        coefficient: Callable[[int, int], mpz],
        divisor: Callable[[int], int],
        whole: mpz,
    ) -> None:
        """`exponents` are h(1), ..., h(top), and no T_D(1) is above `whole`."""
        self._coefficient, self._divisor, self.top = coefficient, divisor, len(exponents)
        self.whole = whole
        self._bits = (whole * divisor(self.top or 1)).bit_length()
        # A linear part of h only shifts the result, and a common factor only spreads it.
        slope = exponents[0] if exponents else mpq(0)
        bent = [h - e * slope for e, h in enumerate(exponents, 1)]
        self._unit = mpq(
            gcd(*(h.numerator for h in bent)) or 1, lcm(*(h.denominator for h in bent))
        )
        self._offset, self._steps = start + slope * self.top, [int(h / self._unit) for h in bent]
        self._least, self._most = [0], [0]
        for _ in exponents:
            self._least.append(min(map(add, self._steps, reversed(self._least))))
            self._most.append(max(map(add, self._steps, reversed(self._most))))

    def _windows(self, low: mpq | None, high: mpq | None) -> list[range]:
        """The exponents of each T_D that can reach those from `low` to `high` in the last."""
        first = self._least[-1] if low is None else -int((self._offset - low) // self._unit)
        last = self._most[-1] if high is None else int((high - self._offset) // self._unit)
        rest = zip(self._least, self._most, reversed(self._least), reversed(self._most))
        return [range(max(a, first - d), min(b, last - c) + 1) for a, b, c, d in rest]

    def cost(self, low: mpq | None = None, high: mpq | None = None) -> tuple[int, int]:
        """The bits that `terms` would work through, and those that it would store."""
        sizes = [max(w.stop - w.start, 0) * self._bits for w in self._windows(low, high)]
        return sum(d * size for d, size in enumerate(sizes)), sum(sizes)

    def terms(self, low: mpq | None = None, high: mpq | None = None) -> dict[mpq, mpz]:
        """Exponent -> coefficient in the last polynomial, from `low` to `high`."""
        bits, windows = self._bits, self._windows(low, high)
        rows = [(0, 0, 1, mpz(1))] if 0 in windows[0] else []  # D, its window, and T_D if not 0.
        steps, coefficient, row = [0, *self._steps], self._coefficient, mpz(len(rows))
        for d, window in enumerate(windows[1:], 1):
            left, right, terms = window.start, window.stop, []
            for earlier, start, stop, row in rows:
                step = steps[d - earlier]
                if (start := start + step) < right and (stop := stop + step) > left:
                    if start < left:
                        row, start = row >> (left - start) * bits, left
                    if stop > right:
                        row = f_mod_2exp(row, (right - start) * bits)
                    terms.append(((start - left) * bits, row * coefficient(d, d - earlier)))
            if row := divexact(_shifted_sum(terms), self._divisor(d)):
                rows.append((d, left, right, row))
        found = zip(windows[-1], unpack(row, bits))
        return {self._offset + self._unit * s: count for s, count in found if count}


def _shifted_sum(terms: list[tuple[int, mpz]]) -> mpz:
    """Neighbours are added first, so that most sums are short."""
    terms.sort(key=itemgetter(0))
    while len(terms) > 1:
        pairs = zip(terms[::2], terms[1::2])
        terms = [(s, x + (y << t - s)) for (s, x), (t, y) in pairs] + terms[len(terms) & ~1 :]
    return terms[0][1] << terms[0][0] if terms else mpz(0)
