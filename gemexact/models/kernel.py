"""The formulas of GEM(alpha, theta) on exact values. Numbers refer to Pitman and Yakubovich."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from gemexact import limits
from gemexact.algebra.convert import Symbols
from gemexact.algebra.factored import ONE, Exact, Factored, is_symbolic, product
from gemexact.algebra.special import rising
from gemexact.combinatorics.sizes import (
    Size,
    Sizes,
    read_count,
    read_size,
    read_sizes,
    require_own_symbols,
)
from gemexact.errors import InputError, quote
from gemexact.models.parameters import gem_domain, read_parameters


class GemKernel:
    """What `GEM` and the command line share. It does not load SymPy unless the input needs it."""

    def __init__(self, alpha: object = "alpha", theta: object = "theta") -> None:
        parameters = read_parameters(alpha, theta)
        self.alpha, self.theta = parameters.values()
        self.symbolic = is_symbolic(self.alpha, self.theta)
        self.symbols = Symbols(None, self.alpha, self.theta)
        self.domain = gem_domain(self.alpha, self.theta)
        # In formula text, alpha and theta are the parameters, unless those are made from them.
        self.scope = parameters | self.symbols.scope()
        self.block_weight = lru_cache(maxsize=256)(self._block_weight)
        self.weight = lru_cache(maxsize=256)(self._weight)

    def __reduce__(self) -> tuple[object, ...]:
        return GemKernel, (self.alpha, self.theta)

    def __repr__(self) -> str:
        return f"GEM({self.alpha}, {self.theta})"

    def sizes(self, parts: Iterable[object] | str) -> Sizes:
        return read_sizes(parts, self.symbols)

    def index(self, value: object, role: str, least: int = 0) -> Size:
        """One count or position, which may be a formula in symbols that are no parameters."""
        size = read_size(value, role, least)
        require_own_symbols((size,), self.symbols)
        return size

    def require_room(self, n: Size, role: str = "") -> None:
        if isinstance(n, int):
            mend = f"Here n stands for {role}. Use a smaller one." if role else ""
            limits.FORMULA.require(n, symbolic=self.symbolic, mend=mend)

    def _block_weight(self, m: Size) -> Exact:
        """w(m), (2.13)."""
        return rising(1 - self.alpha, m - 1)

    def _weight(self, n: Size, k: Size) -> Exact:
        """V_{k:n}, (2.15). Unlike the form with theta/alpha in (4.3), it holds at alpha = 0."""
        if not n:
            return ONE
        alpha, theta = self.alpha, self.theta
        return rising(theta + alpha, k - 1, alpha) / rising(theta + 1, n - 1)

    def checked_weight(self, n: object, k: object) -> Exact:
        n, k = read_size(n, "n"), read_size(k, "k")
        require_own_symbols((n, k), self.symbols)
        spare = n - k
        if (not isinstance(spare, Factored) and spare < 0) or (n and not k) or (k and not n):
            raise InputError(
                f"n = {quote(n)} points cannot fill k = {quote(k)} blocks. Choose 1 <= k <= n."
            )
        self.require_room(n)
        return self.weight(n, k)

    def eppf(self, sizes: Sizes) -> Exact:
        """(2.12)."""
        self.require_room(sum(sizes))
        return self.weight(sum(sizes), len(sizes)) * product(map(self.block_weight, sizes))

    def discovery(self, n: Size, k: int) -> Exact:
        """The chance p_{k:n} that the next customer opens a table, (2.19)."""
        return self.opening(k) / (self.theta + n) if n else ONE

    def opening(self, k: int) -> Exact:
        """V_{k+1:n}/V_{k:n}."""
        return self.theta + k * self.alpha

    def blocks(self, n: object) -> dict[int, Exact]:
        """P(K_n = k) = V_{k:n} S(n, k)."""
        from gemexact.combinatorics.stirling import weighted_stirling_row

        n = read_count(n)
        limits.BLOCKS.require(n, symbolic=self.symbolic)
        if not n:
            return {0: ONE}
        ratios = [self.opening(k) for k in range(1, n)]
        return dict(enumerate(weighted_stirling_row(self.alpha, n, self.weight(n, 1), ratios), 1))
