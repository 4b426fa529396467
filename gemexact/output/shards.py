"""Running the pieces of a job in order: here, or on any `concurrent.futures.Executor`."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from gemexact.errors import InputError, quote

if TYPE_CHECKING:
    from concurrent.futures import Executor

S = TypeVar("S")
R = TypeVar("R")


def run_shards(
    prepare: Callable[[], Callable[[S], R]],
    shards: Iterable[S],
    executor: Executor | None,
    window: int = 0,
) -> Iterator[R]:
    """`prepare()(shard)` for each shard. A worker prepares once, and so keeps its caches warm.

    `window` shards are under way at once: by default, just enough to keep the workers busy.
    """
    if executor is None:
        return map(prepare(), shards)
    if hasattr(executor, "get_executor"):  # A Dask client.
        executor = executor.get_executor(pure=False)
    if not callable(getattr(executor, "submit", None)):
        raise InputError(
            f"{quote(executor)} is no executor. Pass one such as ProcessPoolExecutor(), "
            "or a Dask client."
        )
    return _in_order(_portable(prepare, executor), iter(shards), executor, window)


def _portable(prepare: Callable[[], Callable[[S], R]], executor: Executor) -> Callable[[S], R]:
    from concurrent.futures import ThreadPoolExecutor
    from pickle import PicklingError

    if isinstance(executor, ThreadPoolExecutor):
        return prepare()
    import cloudpickle  # Unlike pickle, it takes lambdas and what a notebook defines.

    try:
        # The random part keeps a worker from serving this job from an earlier one's caches.
        return partial(_run_packed, cloudpickle.dumps((prepare, os.urandom(8))))
    except (PicklingError, TypeError) as error:
        raise InputError(
            f"the job cannot be sent to other processes: {error}. Keep such objects out of your "
            "function, or use no executor."
        ) from error


@lru_cache(maxsize=2)
def _prepared(packed: bytes) -> Any:
    import pickle

    return pickle.loads(packed)[0]()


def _run_packed(packed: bytes, shard: Any) -> Any:
    return _prepared(packed)(shard)


def window_of(executor: Any) -> int:
    """How many shards to keep under way, so that the executor's workers stay busy."""
    client = executor if hasattr(executor, "nthreads") else getattr(executor, "_client", None)
    workers = sum(client.nthreads().values()) if client else getattr(executor, "_max_workers", None)
    return 2 * (workers or os.cpu_count() or 1) + 2


def _in_order(
    job: Callable[[S], R], shards: Iterator[S], executor: Executor, window: int
) -> Iterator[R]:
    """`Executor.map` would submit everything, and hold all results that a slow reader leaves."""
    pending: deque[Any] = deque()
    window = window or window_of(executor)
    try:
        while True:
            pending += (executor.submit(job, x) for x in islice(shards, window - len(pending)))
            if not pending:
                return
            yield pending[0].result()
            pending.popleft()
    finally:
        for future in pending:
            future.cancel()
