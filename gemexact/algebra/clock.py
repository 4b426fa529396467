"""A time limit that long loops look at. Each thread has its own."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from time import monotonic

_end = ContextVar("end", default=inf)


class OutOfTime(Exception):
    """The time limit has passed."""


def tick() -> None:
    if monotonic() > _end.get():
        raise OutOfTime


def remaining() -> float:
    return _end.get() - monotonic()


@contextmanager
def within(seconds: float) -> Iterator[None]:
    """A limit inside another never extends it."""
    token = _end.set(min(_end.get(), monotonic() + seconds))
    try:
        yield
    finally:
        _end.reset(token)
