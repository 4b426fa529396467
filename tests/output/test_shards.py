"""Executors give the serial result, and a failure loses nothing."""

import os
import resource
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from itertools import count, islice
from multiprocessing import get_context
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner
from distributed import Client, LocalCluster
from shard_cost import costs

from gemexact import GEM, InputError, Mixture, check, verify
from gemexact.cli.main import cli
from gemexact.output.shards import run_shards

PAPER = Path(__file__).parents[2] / "examples" / "my_paper.toml"
RATIONAL = ["--alpha", "1/3", "--theta", "2/5"]
LARGE = [sys.executable, "-m", "gemexact", "table", "25", *RATIONAL, "--jobs", "2", "-o"]
MIXED = Mixture([("1/2", GEM(0, 1)), ("1/2", GEM("1/2", 1))])
LAWS = [
    (GEM("1/3", "2/5").ordered("value"), 13, None),
    (GEM("1/3", "2/5").ordered("regenerative"), 14, 5),
    (GEM("1/3", "2/5").ordered("value"), 90, 2),
    (GEM("1/3", "2/5").ordered("ranked"), 25, None),
    (GEM(0).ordered("ranked"), 40, 6),
    (GEM().ordered(lambda m: m**2), 6, None),
    (MIXED.ordered("appearance"), 7, None),
    (GEM().ordered("value"), 1, None),
    (GEM().ordered("ranked"), 0, None),
]


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as connected:
        yield connected


@pytest.fixture(scope="module", params=["threads", "processes", "dask"])
def executor(request):
    if request.param == "dask":
        yield request.getfixturevalue("client").get_executor()
        return
    threads = request.param == "threads"
    with ThreadPoolExecutor(3) if threads else ProcessPoolExecutor(2, get_context("spawn")) as pool:
        yield pool


def test_tables_and_sums_are_the_serial_ones(executor):
    for (law, n, k), format in zip(LAWS, ["csv", "json", "latex", "text"] * 3):
        shared = law.table(n, k, executor=executor)
        assert "".join(shared.render(format)) == "".join(law.table(n, k).render(format))
    for law, n, k in LAWS[::2]:
        for job in (law.expect, law.distribution):
            serial = job(lambda c: sum(c[:2]), n, k)
            assert repr(job(lambda c: sum(c[:2]), n, k, executor=executor)) == repr(serial)


def test_the_cost_of_a_shard_is_measured_on_shards_that_cover_the_table(client):
    (_, shards, *_, size), _ = costs(client, 12, sampled=1000)
    table = GEM("1/3", "2/5").ordered("value").table(12)
    assert round(shards * size) == sum(map(len, table.render("csv")))


def test_verdicts_are_the_serial_ones(executor):
    gem = GEM()
    for sides in (lambda c: (gem.eppf(c), gem.eppf(sorted(c))), lambda c: (c[-2:] == (5, 2), 0)):
        assert check(sides, 8, executor=executor) == check(sides, 8)
    assert check(sides, 8).counterexample == (5, 2)
    assert verify(file=PAPER, executor=executor) == verify(file=PAPER)
    assert verify("4.4", up_to=3, executor=executor) == verify("4.4", up_to=3)


def test_errors_come_back(executor):
    with pytest.raises(InputError, match="not exact"):
        GEM().ordered("value").expect(lambda c: 1 / 3, 5, executor=executor)


def test_what_cannot_be_sent_is_named():
    law, lock = GEM().ordered("value"), threading.Lock()
    with ProcessPoolExecutor(1) as pool, pytest.raises(InputError, match="cannot be sent"):
        law.expect(lambda c: lock.locked(), 3, executor=pool)
    with pytest.raises(InputError, match="no executor"):
        law.expect(lambda c: 1, 3, executor=2)


def test_a_slow_reader_holds_few_results():
    shards = count()
    with ThreadPoolExecutor(2) as pool:
        assert list(islice(run_shards(lambda: abs, shards, pool), 3)) == [0, 1, 2]
    assert next(shards) < 12


def test_a_dask_worker_that_is_killed_loses_nothing(client):
    law = GEM("1/3", "2/5").ordered("value")
    pieces = law.table(17, executor=client).render("csv")
    written = [next(pieces)]
    victim = min(client.run(os.getpid).values())
    os.kill(victim, signal.SIGKILL)
    assert "".join([*written, *pieces]) == "".join(law.table(17).render("csv"))
    client.wait_for_workers(2)
    assert victim not in client.run(os.getpid).values()


def test_the_options(client):
    def run(*words):
        return CliRunner().invoke(cli, ["table", "12", *RATIONAL, *words])

    assert run().output == run("--scheduler", client.scheduler.address).output
    assert "Give one" in run("--jobs", "2", "--scheduler", client.scheduler.address).output
    assert run("--scheduler", "no address").exit_code == 2


@pytest.fixture
def target(tmp_path, monkeypatch):
    """An earlier output file, in the folder that also takes temporary files."""
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    (path := tmp_path / "table.csv").write_text("earlier")
    return path


@pytest.mark.parametrize(
    ("whom", "number", "status"),
    [
        ("all", signal.SIGINT, 130),
        ("command", signal.SIGTERM, 143),
        ("worker", signal.SIGKILL, 2),
        ("command", signal.SIGKILL, -9),
    ],
)
def test_a_stop_leaves_the_earlier_file_and_no_process(target, whom, number, status):
    words = [*LARGE, target]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True, start_new_session=True) as run:
        while not any(path.stat().st_size for path in target.parent.glob(".*")):
            assert run.poll() is None
            time.sleep(0.01)
        workers = psutil.Process(run.pid).children(recursive=True)
        os.kill({"all": -run.pid, "command": run.pid, "worker": workers[-1].pid}[whom], number)
        try:
            assert "Traceback" not in run.communicate(timeout=30)[1]  # Workers hold this pipe too.
        finally:
            run.kill()
    assert (run.returncode, target.read_text()) == (status, "earlier")
    assert status == -9 or list(target.parent.iterdir()) == [target]


@pytest.mark.parametrize("room", [10**5, 3 * 10**7], ids=["for a shard", "for the table"])
def test_so_does_a_lack_of_room(target, room):
    cap = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (room, room))
    run = subprocess.run([*LARGE, target], capture_output=True, preexec_fn=cap, timeout=30)
    assert (run.returncode, target.read_text()) == (2, "earlier")
    assert run.stderr.startswith(b"Error: cannot write")
    assert list(target.parent.iterdir()) == [target]
