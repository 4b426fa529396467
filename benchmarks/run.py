"""Time gemexact beside its peers, check that the results are equal, and print one table.

Exits with 1 if a target is missed. Words on the command line select the jobs that contain them.
"""

import shutil
import sys
from importlib import import_module

from harness import HEADER, main
from jobs_cores import misses_memory

MODULES = (
    "tables",
    "calls",
    "cores",
    "sizes",
    "partitions",
    "kingman",
    "fitting",
    "reading",
    "manuscripts",
)


def every_job():
    return [job for name in MODULES for job in import_module(f"jobs_{name}").JOBS]


if __name__ == "__main__":
    if not shutil.which("gp"):
        sys.exit("The benchmarks need PARI/GP. On Debian: apt-get install pari-gp")
    print(HEADER)
    missed = main(every_job(), words := sys.argv[1:])
    sys.exit((not words and misses_memory()) or missed)
