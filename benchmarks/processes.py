"""Sides that run in a new process, so that no cache is warm, and leave their result in a file."""

import filecmp
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from harness import Job, Timed

HERE = Path(__file__).resolve().parent
COMMAND = Path(sys.executable).with_name("gemexact")
GP = ["gp", "-q", "-f", "-s", "4G", HERE / "peers.gp"]


class Point(NamedTuple):
    n: int
    alpha: str = "1/3"
    theta: str = "2/5"
    order: str = "value"

    def __str__(self):
        parameters = "symbolic" if self.alpha == "alpha" else f"α = {self.alpha}"
        theta = "" if self.theta in ("theta", "2/5") else f", θ = {self.theta}"
        order = "" if self.order == "value" else f", {self.order} order"
        return f"n = {self.n:,}, {parameters}{theta}{order}"


def symbolic(n, order="value"):
    return Point(n, "alpha", "theta", order)


def output_of(command, script=None):
    return subprocess.run(command, input=script, text=True, capture_output=True, check=True).stdout


def whole_process(command, script=None):
    start = time.perf_counter()
    output_of(command, script)
    return time.perf_counter() - start


def with_file(run):
    """A side from `run(point, path)`, which returns its seconds. The file goes with the result."""

    def side(point):
        folder = tempfile.TemporaryDirectory()
        return Timed(folder, run(point, f"{folder.name}/result"))

    return side


def same_files(ours, theirs):
    return filecmp.cmp(f"{ours.name}/result", f"{theirs.name}/result", shallow=False)


def same_rows(*folders):
    ours, theirs = (sorted(Path(x.name, "result").read_text().split("\n")) for x in folders)
    return ours == theirs


def job(name, point, ours, peers, same=same_files):
    return Job(name, point, point._replace(n=6), ours, peers, same)


def python(name):
    """One of the programs of worker.py."""
    worker = [sys.executable, HERE / "worker.py", name]
    return with_file(lambda point, path: float(output_of([*worker, *map(str, point), path])))


def gp_call(function, point, *more):
    # In GP, theta is a function. The variable made first is the outer one, which is faster here.
    alpha, theta = ("'y", "'x") if point.alpha == "alpha" else (point.alpha, point.theta)
    texts = ", ".join(f'"{text}"' for text in (point.order, *more))
    return f"{function}({point.n}, {alpha}, {theta}, {texts})"


def gp(function, shown="v"):
    """One of the functions of peers.gp. A short call is repeated, since GP's clock is coarse.

    `shown` turns its result v into the values that are compared.
    """

    def run(point, path):
        call = gp_call(function, point)
        script = (
            # GP has no caches, but its first use of a large stack is slow.
            f"iferr(alarm(5); {call}; alarm(0), stopped, );\n"
            "runs = 0; start = getwalltime();\n"
            f"until(getwalltime() > start + 50, v = {call}; runs++);\n"
            'print(getwalltime() - start, " ", runs);\n'
            f'f = fileopen("{path}", "w"); foreach({shown}, p, filewrite(f, p)); fileclose(f);\n'
        )
        milliseconds, runs = map(int, output_of(GP, script).split())
        return milliseconds / 1000 / runs

    return with_file(run)


def gp_csv(function):
    return with_file(lambda point, path: whole_process(GP, gp_call(function, point, path)))


def table_command(point, path, *more):
    options = ["--alpha", point.alpha, "--theta", point.theta, "--order", point.order, *more]
    return [COMMAND, "table", str(point.n), *options, "--format", "csv", "-o", path]


def our_csv(*options):
    return with_file(lambda point, path: whole_process(table_command(point, path, *options)))
