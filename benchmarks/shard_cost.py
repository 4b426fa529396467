"""The cost of one shard on a Dask cluster, and what follows from it for 100 cores.

A sample of the shards that 100 workers would get runs on a cluster with one worker on this machine.
The scheduler runs in the client's process, so their processor time is counted together.
"""

import time
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

from distributed import Client, LocalCluster

from gemexact import GEM
from gemexact.models.laws.base import OrderedLaw

CORES = 100


def costs(client, n, sampled):
    """For each job: the number of shards, and for one, seconds there and here, and bytes."""
    law = GEM("1/3", "2/5").ordered("value")

    def table():
        return sum(map(len, law.table(n, executor=client).render("csv")))

    def mean():
        return len(str(law.expect(lambda c: max(c), n, executor=client)))

    def clocks():
        return sum(client.run(time.process_time).values()), time.process_time()

    for name, job in [("CSV table", table), ("The mean of a function", mean)]:
        every = list(law._law.shards(n, ThreadPoolExecutor(CORES), summed=job is mean))
        sample = every[:: max(len(every) // sampled, 1) | 1]  # Odd, so that all kinds come up.
        with patch.object(OrderedLaw, "shards", return_value=iter(sample)):
            before, size, after = clocks(), job(), clocks()
        there, here = ((end - start) / len(sample) for start, end in zip(before, after))
        yield name, len(every), there, here, size / len(sample)


def main(n=32, sampled=100):
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=1, **options) as cluster, Client(cluster) as client:
        print(f"| Job | Shards | Worker | Client | Result | {CORES} workers | The client |")
        print("|---" * 7 + "|")
        for name, count, there, here, size in costs(client, n, sampled):
            each = f"{there * 1e3:.0f} ms | {here * 1e3:.1f} ms | {size / 1e6:.1f} MB"
            whole = f"{count * there / CORES:.0f} s | {count * here:.0f} s"
            print(f"| {name} | {count:,} | {each} | {whole} |")


if __name__ == "__main__":
    main()
