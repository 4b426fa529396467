"""The options --jobs and --scheduler, and the executors that they stand for."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import wraps
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from gemexact import limits
from gemexact.errors import InputError, quote
from gemexact.models.table import Table

if TYPE_CHECKING:
    from concurrent.futures import Executor
    from threading import Event

_SECONDS_TO_CONNECT = 10
_MOST_ON_WINDOWS = 61  # ProcessPoolExecutor refuses more there.


class Workers(NamedTuple):
    """The values of --jobs and --scheduler."""

    jobs: int | None
    scheduler: str | None

    @contextmanager
    def executor(self, *, large: bool) -> Iterator[Executor | None]:
        """An executor, or None. Without either option, only a `large` job gets other processes."""
        jobs = self.jobs or (_cores() if large else 1)
        if self.scheduler is None and jobs == 1:
            yield None
            return
        with _pool(jobs) if self.scheduler is None else _cluster(self.scheduler) as executor:
            yield executor

    def executor_for(
        self, table: Table | None, *, summed: bool = False
    ) -> AbstractContextManager[Executor | None]:
        """The executor, if any, on which to write a table or to sum over it. None needs none."""
        if table is None:
            return nullcontext()
        if self == (None, None):  # The higher limit of an executor is for those who ask for one.
            table.require_serial(summed=summed)
        return self.executor(large=table.is_large)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_worker() -> None:
    """The command handles Ctrl-C, and a worker must not outlive it, even if it is killed."""
    from multiprocessing import parent_process
    from threading import Thread

    def follow(parent: Any) -> None:
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    Thread(target=follow, args=[parent_process()], daemon=True).start()


@contextmanager
def _pool(jobs: int) -> Iterator[Executor]:
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from threading import Event, Thread

    jobs = min(jobs, _MOST_ON_WINDOWS) if sys.platform == "win32" else jobs
    pool, over = ProcessPoolExecutor(jobs, initializer=_start_worker), Event()
    guard = Thread(target=_end_workers, args=[pool, over], daemon=True)
    guard.start()
    try:
        yield pool
    except BrokenExecutor:
        raise InputError(
            "a worker process was stopped, perhaps for lack of memory. Run it again with --jobs 1."
        ) from None
    finally:
        over.set()
        guard.join()
        pool.shutdown(cancel_futures=True)


def _end_workers(pool: Any, over: Event) -> None:
    """End them all when the job is `over` or one has died: a proof under way may take long.

    The pool waits for ever for a result that was half sent, unless its own end of the pipe is
    closed too. It has no public way to do either.
    """
    workers, pipe = pool._processes, pool._result_queue._writer  # noqa: SLF001
    while not over.wait(0.2) and all(worker.is_alive() for worker in list(workers.values())):
        pass
    for worker in list(workers.values()):
        worker.kill()
    pipe.close()


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    from concurrent.futures import CancelledError

    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError(
            '--scheduler needs Dask. In a clone of gemexact, run: pip install ".[dask]"'
        ) from None
    try:
        client = Client(address or "?", timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(
            f"no Dask scheduler answers at {quote(address)}: {str(error).rstrip('.')}. "
            "Give the address that it printed at its start, such as tcp://127.0.0.1:8786."
        ) from None
    with client:
        if not client.nthreads():
            click.echo("Waiting for a worker to join the cluster.", err=True)
        try:
            yield client.get_executor(pure=False)
        except (KilledWorker, CancelledError, ImportError) as error:
            raise InputError(
                f"the cluster could not finish the job ({type(error).__name__}). Check that it is "
                "running, and that its workers have enough memory and this version of gemexact."
            ) from None


def worker_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give the command a `workers` argument."""

    @click.option(
        "-j",
        "--jobs",
        type=click.IntRange(1, limits.JOBS),
        metavar="N",
        help="Use N processes. By default a large job uses every core.",
    )
    @click.option("--scheduler", metavar="ADDRESS", help="Use the Dask cluster that runs there.")
    @wraps(command)
    def wrapper(jobs: int | None, scheduler: str | None, **others: Any) -> None:
        if jobs and scheduler is not None:
            raise InputError("--jobs is for this machine, and --scheduler for a cluster. Give one.")
        command(workers=Workers(jobs, scheduler), **others)

    return wrapper
