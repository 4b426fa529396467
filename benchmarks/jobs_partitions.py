"""The tests of neutrality beside NumPy, and how the samplers' time grows."""

import math
import sys

import numpy
from harness import Job, Peer, main

from gemexact import GEM, neutrality

XDH = (52, 9, 8, 4, 4, 2, 2, *[1] * 8)


def alleles(size):
    """The Xdh sample, or a neutral one."""
    n, k = (int(word.replace(",", "")) for word in size.split()[2::3])
    return XDH if (n, k) == (89, 15) else GEM(0).ordered("ranked").sample(n, seed=1, k=k)


def tail(law, counts):
    return law[sum(math.comb(m - 1, 2) for m in counts) :].sum() / law.sum()


def block_by_block(counts):
    """Row d holds the weights of d points beyond the blocks' first, by sum C(m - 1, 2)."""
    spare = sum(counts) - len(counts)
    rows = numpy.zeros((spare + 1, math.comb(spare, 2) + 1))
    rows[0, 0] = 1
    for _ in counts:
        more = rows.copy()
        for e in range(1, spare + 1):
            shift, used = math.comb(e, 2), math.comb(spare - e, 2) + 1
            more[e:, shift : shift + used] += rows[:-e, :used] / (e + 1)
        rows = more
    return tail(rows[-1], counts)


def by_millers_recursion(counts):
    k, rows = len(counts), [numpy.ones(1)]
    for d in range(1, sum(counts) - k + 1):
        row = numpy.zeros(math.comb(d, 2) + 1)
        for e, earlier in enumerate(reversed(rows), 1):
            shift = e * (e - 1) // 2
            row[shift : shift + len(earlier)] += (e * (k + 1) - d) / (d * (e + 1)) * earlier
        rows.append(row)
    return tail(rows[-1], counts)


def test(size, peers, most_seconds=None):
    return Job(
        "`neutrality`, Watterson's test exactly",
        size,
        "n = 20, k = 6",
        lambda counts: neutrality(counts, exact=True).at_least,
        peers,
        lambda ours, theirs: math.isclose(ours, theirs, rel_tol=1e-9),
        alleles,
        most_seconds,
    )


def both_tests(size):
    name = "`neutrality`, both tests"
    return Job(
        name, size, "n = 20, k = 6", lambda x: repr(neutrality(x)), prepare=alleles, most_seconds=10
    )


def seating(order):
    def seat(customers, times):
        return sum(map(len, GEM("9/10", 100).sample_labels(customers, times, seed=1, order=order)))

    # Linear growth gives the ratio 1, and quadratic growth 0.1.
    tenths = Peer("ten draws of a tenth of the size", lambda n: seat(n // 10, 10), 0.6)
    return Job(f"`sample_labels`, {order} order", 100_000, 100, lambda n: seat(n, 1), (tenths,))


MILLER = Peer("NumPy floats, on our recursion", by_millers_recursion, None)
JOBS = [
    test("n = 89, k = 15", (Peer("NumPy floats, block by block", block_by_block, 2), MILLER)),
    test("n = 300, k = 40", (), 30),
    both_tests("n = 380, k = 45"),
    both_tests("n = 4,711, k = 60"),
    seating("appearance"),
    seating("value"),
]

if __name__ == "__main__":
    sys.exit(main(JOBS, sys.argv[1:]))
