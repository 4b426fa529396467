"""Laws and means at the sizes of real data: by recursions, and in certified digits."""

import math
import sys
from pathlib import Path

import numpy as np
from harness import HEADER, Job, Peer, Timed, main
from processes import Point, gp, job, python, symbolic

from gemexact import GEM

# The Naegleria library, with its fitted parameters.
ALPHA, THETA, DRAWS, TYPES = "67/100", "231/5", 959, 473
AT_A_POINT = "substvec(v, ['y, 'x], [1/3, 2/5])"


def fitted(n):
    return Point(n, ALPHA, THETA)


def in_numpy(n, k, m):
    """The law of the blocks that m more points add. Its far tails underflow to 0."""
    law, opens = np.zeros(m + 1), 46.2 + 0.67 * np.arange(k, k + m)
    law[0] = 1
    for i in range(1, m + 1):
        moved = law[:i] * opens[:i]
        moved /= 46.2 + n + i - 1
        law[:i] -= moved
        law[1 : i + 1] += moved
    return law


def in_gp(function):
    def run(size):
        folder, seconds = gp(function, '[strprintf("%.12e", x) | x <- v]')(fitted(size))
        lines = Path(folder.name, "result").read_text().splitlines()
        return Timed([float(line.replace(" ", "")) for line in lines], seconds)

    return run


def nine_digits(ours, theirs):
    pairs = zip(map(float, ours.values()), theirs, strict=True)
    return all(math.isclose(x, y, rel_tol=1e-9, abs_tol=1e-280) for x, y in pairs)


def in_digits(name, size, ours, numpy, function):
    peers = Peer("NumPy floats", numpy, 0.2), Peer("PARI/GP floats", in_gp(function), 10)
    return Job(f"{name}, 10 digits", size, 20, ours, peers, nine_digits)


def blocks(n):
    return GEM(ALPHA, THETA).blocks(n, digits=10)


def new_types(m):
    return GEM(ALPHA, THETA).given(n=DRAWS, k=TYPES).new_species(m, digits=10)


def first(point, *peers):
    return job('`expect("first")`', point, python("first"), peers)


UNREDUCED = Peer(
    "PARI/GP, not in lowest terms",
    gp("unreduced_first", f"[x[1] / x[2] | x <- [{AT_A_POINT}]]"),
    None,
)
JOBS = [
    in_digits("`blocks`", 10_000, blocks, lambda n: in_numpy(1, 1, n - 1), "float_blocks"),
    in_digits(
        "`new_species`", 5000, new_types, lambda m: in_numpy(DRAWS, TYPES, m), "float_new_types"
    ),
    Job(
        "`new_species`, 10 digits",
        100_000,
        20,
        new_types,
        [Peer("NumPy floats", lambda m: in_numpy(DRAWS, TYPES, m), 0.2)],
        nine_digits,
    ),
    first(fitted(300), Peer("PARI/GP", gp("mean_of_first"), 0.7)),
    first(fitted(1000), Peer("PARI/GP", gp("mean_of_first"), 1.2)),
    first(symbolic(16), Peer("PARI/GP", gp("reduced_first", AT_A_POINT), 2), UNREDUCED),
    first(symbolic(60), UNREDUCED)._replace(most_seconds=1),
    job(
        '`distribution("max")`', fitted(500), python("max"), [Peer("PARI/GP", gp("law_of_max"), 2)]
    ),
    Job("`blocks_moment`, symbolic", 500, 70, lambda n: GEM().blocks_moment(n), most_seconds=1),
]

if __name__ == "__main__":
    print(HEADER)
    sys.exit(main(JOBS, sys.argv[1:]))
