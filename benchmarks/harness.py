"""Timing Python jobs beside their peers. A module `jobs_*.py` lists its own as `JOBS`.

`python benchmarks/jobs_x.py WORD...` runs those whose names hold the words.
"""

import gc
import math
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

RUNS = 3
ONCE_IS_ENOUGH = 10  # seconds
HEADER = "| Job | Size | gemexact | Peer | Peer's time | Ratio | Target |\n" + "|---" * 7 + "|"


class Timed(NamedTuple):
    """What a side returns if it has its own clock, as another process does."""

    result: object
    seconds: float


class Peer(NamedTuple):
    name: str
    run: Callable
    target: float | None  # The least ratio of its time to ours.


class Job(NamedTuple):
    """`prepare(size)` gives the input, untimed. Each side takes it, and `same` compares results.

    A side must not gain from an earlier run: it makes its own model, and clears shared caches.
    """

    name: str
    size: object
    small: object  # A size for the tests, at which all sides take under half a second.
    ours: Callable
    peers: tuple = ()
    same: Callable = lambda ours, theirs: ours == theirs
    prepare: Callable = lambda size: size
    most_seconds: float | None = None


def measure(job, size, runs=RUNS):
    """The best seconds of our side and of each peer, taken in turns so that noise hits all."""
    sides, data = [job.ours, *(peer.run for peer in job.peers)], job.prepare(size)
    best, results = [math.inf] * len(sides), [None] * len(sides)
    for _ in range(runs):
        for i, side in enumerate(sides):
            if best[i] == math.inf or best[i] < ONCE_IS_ENOUGH:
                gc.collect()
                start = time.perf_counter()
                result = side(data)
                seconds = time.perf_counter() - start
                results[i], seconds = result if isinstance(result, Timed) else (result, seconds)
                best[i] = min(best[i], seconds)
    for peer, result in zip(job.peers, results[1:]):
        if not job.same(results[0], result):
            raise AssertionError(f"{job.name} at {size}: {peer.name} gives another result")
    return best


def main(jobs, words):
    """Print the rows of the table, and say whether a target was missed."""
    missed = False
    for job in jobs:
        if not all(word in f"{job.name} {job.size}" for word in words):
            continue
        ours, *theirs = measure(job, job.size)
        size = f"{job.size:,}" if isinstance(job.size, int) else job.size
        start = f"| {job.name} | {size} | {ours:.3g} s"
        for peer, seconds in zip(job.peers, theirs):
            short = peer.target is not None and seconds / ours < peer.target
            goal = f"{peer.target}x{', missed' * short}" if peer.target else "none"
            print(f"{start} | {peer.name} | {seconds:.3g} s | {seconds / ours:.2f}x | {goal} |")
            start, missed = "| | |", missed or short
        if job.most_seconds:
            late = ours >= job.most_seconds
            print(f"{start} | | | | under {job.most_seconds} s{', missed' * late} |")
            missed |= late
        sys.stdout.flush()
    return missed
