"""Single calls: on every composition of 8, as papers use them, and on one with 500 parts."""

import sys

from harness import Job, Peer, Timed, main
from processes import COMMAND, Point, gp, job, output_of, python, symbolic, whole_process

AWKWARD = ("9973/10007", "-1/7")


# Beside SymPy and PARI/GP at n = 10,000. docs/benchmarks.md shows what stops those under 2.
TARGETS = {"pmf": (1.5, 0.9), "ocrp": (2, 0.25)}


def call(name, point):
    """GP has no factored form, so it is a peer for rational values only."""
    # At n = 8 a call is a few dozen operations, and costs what Python's interpreter costs.
    beside_sympy, beside_gp = TARGETS[name] if point.n > 8 else (2, None)
    rational = point.alpha == AWKWARD[0]
    peers = [Peer("SymPy", python(f"{name}-sympy"), 2 if rational else beside_sympy)]
    if rational:
        peers.append(Peer("PARI/GP", gp(f"{name}_calls"), beside_gp))
    return job(f"`{name}`", point, python(name), peers)


def started(command):
    return lambda size: Timed(None, whole_process(command))


def start_up():
    command = [COMMAND, "eppf", "2,1", "--alpha", "1/3", "--theta", "2/5"]
    return Job(
        "`gemexact eppf 2,1`, whole process",
        Point(3),
        Point(3),
        started(command),
        [Peer("`import sympy`", started([sys.executable, "-c", "import sympy"]), 1)],
        lambda *results: output_of(command) == "55/378\n",
    )


JOBS = [
    *(
        call(name, point)
        for name in ("pmf", "ocrp")
        for n in (8, 10_000)
        for point in (Point(n, *AWKWARD), symbolic(n), Point(n, "sqrt(2)/2", "1"))
        if (name, point) != ("ocrp", Point(10_000, "sqrt(2)/2", "1"))  # Its check takes minutes.
    ),
    start_up(),
]

if __name__ == "__main__":
    sys.exit(main(JOBS, sys.argv[1:]))
