"""FLINT's balls, and the global precision at which they are computed."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

from flint import ctx

_lock = RLock()


@contextmanager
def precise(bits: int = 256) -> Iterator[None]:
    """FLINT's precision is global: threads take turns, and the caller's is put back."""
    with _lock, ctx.workprec(bits):
        yield
