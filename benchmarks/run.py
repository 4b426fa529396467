"""Time gemexact beside PARI/GP and SymPy, check that the results are equal, and print a table.

Exits with 1 if a target is missed. Words on the command line select the jobs that contain them.
"""

import filecmp
import math
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
COMMAND = [Path(sys.executable).with_name("gemexact")]
RUNS = 3
ONCE_IS_ENOUGH = 10  # seconds
MOST_MEGABYTES = 200
MOST_SECONDS_TO_VERIFY = 10


class Point(NamedTuple):
    n: int
    alpha: str = "1/3"
    theta: str = "2/5"
    order: str = "value"

    def __str__(self):
        parameters = "symbolic" if self.alpha == "alpha" else f"α = {self.alpha}"
        order = "" if self.order == "value" else f", {self.order} order"
        return f"n = {self.n}, {parameters}{order}"


def symbolic(n, order="value"):
    return Point(n, "alpha", "theta", order)


# A side is a function of a point and a file for its result, which returns its seconds.


def output_of(command, script=None):
    return subprocess.run(command, input=script, text=True, capture_output=True, check=True).stdout


def whole_process(command, script=None):
    start = time.perf_counter()
    output_of(command, script)
    return time.perf_counter() - start


def python(job):
    def side(point, path):
        return float(output_of([sys.executable, HERE / "worker.py", job, *map(str, point), path]))

    return side


def table_command(point, path):
    options = ["--alpha", point.alpha, "--theta", point.theta, "--order", point.order]
    return [*COMMAND, "table", str(point.n), *options, "--format", "csv", "-o", path]


def our_csv(point, path):
    return whole_process(table_command(point, path))


GP = ["gp", "-q", "-f", "-s", "4G", HERE / "peers.gp"]


def gp_arguments(point):
    # In GP, theta is a function. The variable made first is the outer one, which is faster here.
    alpha, theta = ("'y", "'x") if point.alpha == "alpha" else (point.alpha, point.theta)
    return f'{point.n}, {alpha}, {theta}, "{point.order}"'


def gp(function):
    def side(point, path):
        call = f"{function}({gp_arguments(point)})"
        script = (
            f"{call};\n"  # GP has no caches, but its first use of a large stack is slow.
            f"start = getwalltime(); v = {call};\n"
            "print(getwalltime() - start);\n"
            f'f = fileopen("{path}", "w"); foreach(v, p, filewrite(f, p)); fileclose(f);\n'
        )
        return int(output_of(GP, script)) / 1000

    return side


def gp_csv(function):
    return lambda point, path: whole_process(GP, f'{function}({gp_arguments(point)}, "{path}")')


def our_start(point, path):
    options = ["--alpha", point.alpha, "--theta", point.theta]
    seconds = whole_process([*COMMAND, "eppf", "2,1", *options, "-o", path])
    assert Path(path).read_text() == "55/378\n"
    return seconds


def import_sympy(point, path):
    return whole_process([sys.executable, "-c", "import sympy"])


class Job(NamedTuple):
    name: str
    point: Point
    ours: object
    peers: list  # (name, side, target ratio or None)


SHARING, OUR_WAY = "PARI/GP sharing suffixes", "PARI/GP on our algorithm"
VALUES = [(SHARING, gp("shared_values"), 2), (OUR_WAY, gp("joined_values"), 1)]
CSV = [(SHARING, gp_csv("shared_csv"), 2), (OUR_WAY, gp_csv("joined_csv"), 1)]
SYMPY = ("SymPy", python("sympy"))
STORED = ("SymPy with stored factors", python("sympy-stored"), None)
FORPART = [("PARI/GP `forpart`", gp("ranked"), 2)]
RANKED = [("SymPy", python("ranked-sympy"), 50)]
OTHER_ORDERS = ("appearance", "uniform", "regenerative")
TABLES = [
    Point(20),
    Point(22),
    Point(22, "0"),
    Point(22, "17/101"),
    *(Point(22, order=order) for order in OTHER_ORDERS),
]
JOBS = [
    *(Job("`table.native()`", point, python("native"), VALUES) for point in TABLES),
    *(Job("CSV file, whole process", point, our_csv, CSV) for point in TABLES[1:]),
    Job("`table.items()`, row by row", Point(18), python("streamed"), [(*SYMPY, 100), STORED]),
    Job("`table.items()`, kept in a list", Point(18), python("items"), [(*SYMPY, None)]),
    Job("`table.items()`, kept in a list", symbolic(14), python("items"), [(*SYMPY, 50), STORED]),
    Job("`latex(table)`", symbolic(14), python("latex"), [("SymPy", python("sympy-latex"), 50)]),
    *(
        Job("`total`", symbolic(80, order), python("total"), [("PARI/GP", gp("total"), 2)])
        for order in ("value", *OTHER_ORDERS)
    ),
    *(
        Job("`blocks`", Point(2000, alpha), python("blocks"), [("PARI/GP", gp("blocks"), 2)])
        for alpha in ("1/3", "0", "17/101")
    ),
    *(
        Job("`table.native()`", Point(60, a, order="ranked"), python("native"), FORPART)
        for a in ("1/3", "0", "17/101")
    ),
    Job("`table.items()`, row by row", Point(60, order="ranked"), python("streamed"), RANKED),
    Job("`gemexact eppf 2,1`", Point(3), our_start, [("`import sympy`", import_sympy, 1)]),
]


def same_rows(ours, theirs, point):
    if point.order != "ranked":
        return filecmp.cmp(ours, theirs, shallow=False)
    # The peers list partitions in orders of their own.
    return sorted(Path(ours).read_text().split("\n")) == sorted(
        Path(theirs).read_text().split("\n")
    )


def measure(job, folder, runs=RUNS):
    """The best seconds of our side and of each peer, taken in turns so that noise hits all."""
    sides = [job.ours, *(side for _, side, _ in job.peers)]
    paths = [os.path.join(folder, f"result{i}") for i in range(len(sides))]
    best = [math.inf] * len(sides)
    for _ in range(runs):
        for i, (side, path) in enumerate(zip(sides, paths)):
            if best[i] == math.inf or best[i] < ONCE_IS_ENOUGH:
                Path(path).unlink(missing_ok=True)
                best[i] = min(best[i], side(job.point, path))
    for (name, side, _), path in zip(job.peers, paths[1:]):
        if side is not import_sympy and not same_rows(paths[0], path, job.point):
            raise AssertionError(f"{job.name} at {job.point}: {name} gives another result")
    return best


def peak_megabytes(point, folder):
    process = subprocess.Popen(table_command(point, os.path.join(folder, "large")))
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss / 1024  # Linux counts kilobytes.


def main(words):
    if not shutil.which("gp"):
        sys.exit("The benchmarks need PARI/GP. On Debian: apt-get install pari-gp")
    missed = False
    print("| Job | Size | gemexact | Peer | Peer's time | Ratio | Target |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for job in JOBS:
            if not all(word in f"{job.name} {job.point}" for word in words):
                continue
            ours, *theirs = measure(job, folder)
            start = f"| {job.name} | {job.point} | {ours:.3f} s"
            for (name, _, target), seconds in zip(job.peers, theirs):
                short = target is not None and seconds / ours < target
                missed |= short
                goal = f"{target}x{', missed' * short}" if target else "none"
                print(f"{start} | {name} | {seconds:.3f} s | {seconds / ours:.1f}x | {goal} |")
                start = "| | |"
            sys.stdout.flush()
        if not words:
            megabytes = peak_megabytes(Point(24), folder)
            missed |= megabytes >= MOST_MEGABYTES
            size = f"{Point(24)} | {megabytes:.0f} MB"
            print(f"| CSV file, peak memory | {size} | | | | under {MOST_MEGABYTES} MB |")
        if all(word == "verify" for word in words):
            seconds = min(whole_process([*COMMAND, "verify"]) for _ in range(RUNS))
            missed |= seconds >= MOST_SECONDS_TO_VERIFY
            goal = f"under {MOST_SECONDS_TO_VERIFY} s"
            print(f"| `gemexact verify` | every entry | {seconds:.1f} s | | | | {goal} |")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
