"""Numbers as FLINT takes them, and the global precision of its balls."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Any

from flint import ctx, fmpq

_lock = RLock()


def to_fmpq(x: Any) -> fmpq:
    """Any exact rational. FLINT does not take gmpy2's integers as they are."""
    return fmpq(int(x.numerator), int(x.denominator))


@contextmanager
def precise(bits: int = 256) -> Iterator[None]:
    """FLINT's precision is global: threads take turns, and the caller's is put back."""
    with _lock, ctx.workprec(bits):
        yield
