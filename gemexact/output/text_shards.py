"""Bringing the text that shards write back from their workers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, cycle
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from gemexact.output.shards import run_shards, window_of

if TYPE_CHECKING:
    from concurrent.futures import Executor

S = TypeVar("S")
Prepare: TypeAlias = Callable[[], Callable[[S], Iterable[str]]]


def stream_shards(
    prepare: Prepare[S],
    shards: Iterable[S],
    executor: Executor | None,
) -> Iterator[str]:
    """`run_shards`, with the pieces that the shards give in one stream."""
    if executor is None:
        return chain.from_iterable(map(prepare(), shards))
    from concurrent.futures import ProcessPoolExecutor

    if isinstance(executor, ProcessPoolExecutor):
        return _through_files(prepare, shards, executor)
    return chain.from_iterable(run_shards(partial(_listing, prepare), shards, executor))


def _listing(prepare: Prepare[S]) -> Callable[[S], list[str]]:
    job = prepare()
    return lambda shard: list(job(shard))


def _through_files(prepare: Prepare[S], shards: Iterable[S], executor: Executor) -> Iterator[str]:
    """A pool's pipe would add a third to a table's work. A few files that are reused add little."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="gemexact-", ignore_cleanup_errors=True) as folder:
        # A shard is submitted only after the one a window before it has been read.
        paths = [Path(folder, str(i)) for i in range(window_of(executor))]
        for path in paths:
            path.touch()
        written = run_shards(partial(_spooling, prepare), zip(shards, cycle(paths)), executor)
        for lengths, path in zip(written, cycle(paths)):
            with open(path, "rb") as spool:
                yield from (spool.read(length).decode() for length in lengths)


def _spooling(prepare: Prepare[S]) -> Callable[[tuple[S, Path]], list[int]]:
    job = prepare()

    def write(task: tuple[S, Path]) -> list[int]:
        with open(task[1], "r+b") as spool:  # Not emptied, so that its pages are kept.
            return [spool.write(piece.encode()) for piece in job(task[0])]

    return write
