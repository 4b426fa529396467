"""What the command line gains from two cores, and what it holds in memory."""

import os
import sys

from harness import Job, Peer, main
from jobs_tables import OUR_WAY, SHARING
from processes import COMMAND, Point, gp_csv, job, our_csv, output_of, table_command

ONE_CORE = "gemexact, `--jobs 1`"
EVERY = "every entry"
MOST_MEGABYTES = 200
PEAK_KILOBYTES = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)  # Of the largest process.
"""


def on_two_cores(name, size, small, words, target=1.7, most_seconds=None):
    def side(jobs):
        return lambda size: output_of([COMMAND, *words(size), "--jobs", jobs])

    peers = [Peer(ONE_CORE, side("1"), target)]
    return Job(f"{name}, `--jobs 2`", size, small, side("2"), peers, most_seconds=most_seconds)


def mean(point):
    """No recursion sums this statistic, so the rows are listed."""
    statistic = "sum(m > first)"
    return ["expect", str(point.n), statistic, "--alpha", point.alpha, "--theta", point.theta]


def verify(size):
    return ["verify"] if size == EVERY else ["verify", size]


def peak_megabytes(point):
    """A child starts with its parent's peak, so a small process in between does the measuring."""
    command = table_command(point, os.devnull, "--jobs", "2")
    return int(output_of([sys.executable, "-c", PEAK_KILOBYTES, *command])) / 1024


def misses_memory():
    """Print its row of the table."""
    missed = (megabytes := peak_megabytes(Point(24))) >= MOST_MEGABYTES
    goal = f"under {MOST_MEGABYTES} MB{', missed' * missed}"
    print(f"| CSV file, largest process | {Point(24)} | {megabytes:.0f} MB | | | | {goal} |")
    return missed


CSV = [
    Peer(ONE_CORE, our_csv("--jobs", "1"), 1.5),
    Peer(SHARING, gp_csv("shared_csv"), 3),
    Peer(OUR_WAY, gp_csv("joined_csv"), 2),
]
JOBS = [
    job("CSV file, whole process, `--jobs 2`", Point(24), our_csv("--jobs", "2"), CSV),
    on_two_cores("`gemexact expect`", Point(23), Point(6), mean),
    on_two_cores("`gemexact verify`", EVERY, "2.14", verify, None, most_seconds=10),
]

if __name__ == "__main__":
    sys.exit(main(JOBS, sys.argv[1:]))
