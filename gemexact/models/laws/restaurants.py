"""Where the next customer sits, in the Chinese restaurant and in the ordered one."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple

from gemexact.algebra.exact.factored import ONE, Exact
from gemexact.combinatorics.sizes import Size, Sizes
from gemexact.errors import InputError
from gemexact.models.core.kernel import GibbsKernel, Kernel
from gemexact.models.laws.orders import with_values


class Move(NamedTuple):
    """Join the table at `position`, or open a new one there. Positions count from 1."""

    kind: str
    position: Any  # An integer, or at a symbolic composition a SymPy expression.

    def apply(self, sizes: tuple[int, ...]) -> tuple[int, ...]:
        """The sizes after the move.

        >>> Move("join", 2).apply((2, 1)), Move("open", 1).apply((2, 1))
        ((2, 2), (1, 2, 1))
        """
        before, after = sizes[: self.position - 1], sizes[self.position - 1 :]
        if self.kind == "open":
            return (*before, 1, *after)
        return (*before, after[0] + 1, *after[1:])


@lru_cache(maxsize=2**12)
def _drawn_first(alpha: Exact, m: Size, nu: Size, j: int) -> tuple[Exact, Exact]:
    """h_alpha, (2.18): the chance that a block of size m is drawn first, and 1 less that.

    The draw is from j blocks of total size nu, in proportion to size - alpha.
    """
    own, mass = m - alpha, nu - j * alpha
    return own / mass, (mass - own) / mass


@lru_cache(maxsize=2**8)
def _new_or_old(model: GibbsKernel, n: Size, k: int) -> tuple[Exact, Exact]:
    new = model.discovery(n, k)
    return new, ONE - new


def crp(model: Kernel, sizes: Sizes) -> dict[Move, Exact]:
    """The next customer's moves, (2.17) and (2.16), for tables in order of appearance."""
    n, k = sum(sizes), len(sizes)
    if not isinstance(model, GibbsKernel):
        return _by_ratios(model, sizes)
    new, old = _new_or_old(model, n, k)
    moves = {
        Move("join", i): old * _drawn_first(model.alpha, m, n, k)[0] for i, m in enumerate(sizes, 1)
    }
    return moves | {Move("open", k + 1): new}


def _by_ratios(model: Kernel, sizes: Sizes) -> dict[Move, Exact]:
    if not (before := model.eppf(sizes)):
        raise InputError("these sizes have probability 0 in this model, so no move follows them.")
    # Tables of one size have one chance.
    some = {m: Move("join", i) for i, m in enumerate(sizes, 1)}
    joins = {m: model.eppf(move.apply(sizes)) / before for m, move in some.items()}  # type: ignore[arg-type]
    moves = {Move("join", i): joins[m] for i, m in enumerate(sizes, 1)}
    return moves | {Move("open", len(sizes) + 1): model.eppf((*sizes, 1)) / before}


def ocrp(model: Kernel, sizes: Sizes) -> dict[Move, Exact]:
    """The next customer's moves, (3.3) and (3.4), for tables in order of value."""
    model = with_values(model, "the ordered restaurant")
    alpha, nu, k = model.alpha, sum(sizes), len(sizes)
    new, old = _new_or_old(model, nu, k)
    opens, joins = {}, {}
    for i, m in enumerate(sizes, 1):
        j = k - i + 1
        opens_here, opens_later = _drawn_first(alpha, 1, nu + 1, j + 1)
        joins_here, joins_later = _drawn_first(alpha, m + 1, nu + 1, j)
        opens[Move("open", i)] = new * opens_here
        joins[Move("join", i)] = old * joins_here
        new, old, nu = new * opens_later, old * joins_later, nu - m
    return opens | {Move("open", k + 1): new} | joins
