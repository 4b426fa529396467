"""The level and power of `law.test`, beside those of a plain chi-square test, at 5%.

`python benchmarks/levels.py [WORD...]` prints the rows of docs/testing-samplers.md whose names
hold the words. The samplers here use floats, and share no code with the package.
"""

import sys
from collections import Counter
from fractions import Fraction
from functools import partial

import numpy as np
from flint import arb

from gemexact import GEM, InputError, block_sizes

RUNS = 400
HEADER = "| Sampler | n | α, θ | Draws | Rejected | Refused | Plain χ² |\n" + "|---" * 7 + "|"


def _seat(labels, sizes, other, seated, alpha, theta, random):
    """Each row's table for one more point: that of the point `other`, or a free one."""
    rows = np.arange(len(labels))
    table = labels[rows, other]
    u, v = random.random((2, len(rows)))
    opens = (u * (theta + seated) < theta) | (v * sizes[rows, table] < alpha)
    table[opens] = sizes[opens].argmin(axis=1)
    sizes[rows, table] += 1
    return table


def restaurant(n, alpha, theta, size, runs, random):
    """Independent label vectors, indexed by run, draw and point."""
    labels, sizes = np.zeros((2, runs * size, n), np.int8)
    sizes[:, 0] = 1
    for i in range(1, n):
        other = random.integers(i, size=len(labels))
        labels[:, i] = _seat(labels, sizes, other, i, alpha, theta, random)
    return labels.reshape(runs, size, n)


def gibbs(n, alpha, theta, size, runs, random, *, updates=None, start=None):
    """A collapsed Gibbs sampler: full sweeps, or some updates of random points between draws."""
    labels = restaurant(n, alpha, theta, 1, runs, random)[:, 0]
    if start:
        labels[:] = start(n)
    sizes, rows = np.array([np.bincount(row, minlength=n) for row in labels]), np.arange(runs)
    draws = np.empty((runs, size, n), np.int8)
    for t in range(size):
        for i in range(n) if updates is None else random.integers(n, size=(updates, runs)):
            sizes[rows, labels[rows, i]] -= 1
            other = (i + random.integers(1, n, size=runs)) % n
            labels[rows, i] = _seat(labels, sizes, other, n - 1, alpha, theta, random)
        draws[:, t] = labels
    return draws


def sticky(n, alpha, theta, size, runs, random, *, move):
    """Single-site updates, each made with the chance `move`."""
    steps = (random.random((runs, size)) < move).cumsum(axis=1)
    draws = gibbs(n, alpha, theta, steps.max() + 1, runs, random, updates=1)
    return draws[np.arange(runs)[:, None], steps]


def metropolis(n, alpha, theta, size, runs, random):
    """At alpha = 0. It proposes at theta/3, so states with many blocks are rare and held long."""
    start = restaurant(n, alpha, theta, 1, runs, random)
    draws = np.hstack([start, restaurant(n, alpha, theta / 3, size - 1, runs, random)])
    for t in range(1, size):
        stays = random.random(runs) > 3.0 ** (draws[:, t].max(axis=1) - draws[:, t - 1].max(axis=1))
        draws[stays, t] = draws[stays, t - 1]
    return draws


def interleaved(n, alpha, theta, size, runs, random):
    """Four single-site chains that take turns."""
    chains = gibbs(n, alpha, theta, size // 4, runs * 4, random, updates=1)
    return chains.reshape(runs, 4, -1, n).swapaxes(1, 2).reshape(runs, size, n)


def wrong(sampler, alpha_by=1, theta_by=1):
    return lambda n, alpha, theta, *rest: sampler(n, alpha * alpha_by, theta * theta_by, *rest)


def sorted_labels(*arguments):
    return np.sort(restaurant(*arguments), axis=2)


SITE = partial(gibbs, updates=1)
MILD, EWENS, STABLE = ("1/3", "2/5"), ("0", "2"), ("1/2", "1")
# Each is a name, a sampler, the order of the law, and some (n, parameters, draws).
CORRECT = [
    ("independent", restaurant, "appearance", [(4, MILD, 100), (4, MILD, 300), (10, EWENS, 1000)]),
    ("independent", restaurant, "ranked", [(100, STABLE, 1000)]),
    ("full sweeps", gibbs, "appearance", [(4, MILD, 2000), (10, MILD, 300), (10, MILD, 5000)]),
    ("full sweeps", gibbs, "ranked", [(30, EWENS, 3000), (100, STABLE, 300), (50, EWENS, 1000)]),
    ("single site", SITE, "appearance", [(4, MILD, 1500), (6, EWENS, 5000), (10, MILD, 10000)]),
    ("single site", SITE, "ranked", [(10, MILD, 5000), (100, STABLE, 2000)]),
    ("sticky, 1 move in 20", partial(sticky, move=0.05), "ranked", [(4, MILD, 2000)]),
    ("sticky, 1 move in 20", partial(sticky, move=0.05), "ranked", [(5, EWENS, 25000)]),
    ("from singletons", partial(gibbs, start=np.arange), "ranked", [(30, EWENS, 1500)]),
    ("from one block", partial(gibbs, start=np.zeros), "ranked", [(30, STABLE, 3000)]),
    ("from one block", partial(gibbs, start=np.zeros), "ranked", [(100, MILD, 200)]),
    ("four chains, interleaved", interleaved, "ranked", [(6, MILD, 4000)]),
    ("independence Metropolis", metropolis, "ranked", [(10, EWENS, 5000), (10, EWENS, 10000)]),
]
FAULTY = [
    ("θ 20% high", wrong(restaurant, theta_by=1.2), "appearance", [(6, EWENS, 1000)]),
    ("θ 20% high", wrong(restaurant, theta_by=1.2), "ranked", [(10, MILD, 2000)]),
    ("θ 20% high", wrong(restaurant, theta_by=1.2), "ranked", [(100, STABLE, 1000)]),
    ("θ 20% high, full sweeps", wrong(gibbs, theta_by=1.2), "ranked", [(10, EWENS, 2000)]),
    ("θ 50% high, single site", wrong(SITE, theta_by=1.5), "ranked", [(6, EWENS, 5000)]),
    ("α left out", wrong(restaurant, alpha_by=0), "appearance", [(6, MILD, 100)]),
    ("α left out", wrong(restaurant, alpha_by=0), "ranked", [(100, STABLE, 200)]),
    ("appearance for value order", restaurant, "value", [(6, MILD, 2000), (100, STABLE, 200)]),
    ("right sizes, sorted labels", sorted_labels, "ranked", [(5, MILD, 200), (100, MILD, 200)]),
]


def chi_square(law, exact, draws):
    """Pearson's test of the sizes or, if `exact` is the law of K_n, of their number.

    Outcomes that are expected less than 5 times make one cell.
    """
    rows, counts = np.unique(draws.view(f"V{draws.shape[1]}"), return_counts=True)
    seen = Counter()
    for row, count in zip(rows.tolist(), counts.tolist()):
        sizes = block_sizes(row)
        key = tuple(sorted(sizes, reverse=True)) if law == "ranked" else sizes
        seen[len(sizes) if 1 in exact else key] += count
    cells = [(seen[x], mean) for x, p in exact.items() if (mean := p * len(draws)) >= 5]
    rest = len(draws) - np.sum(cells, axis=0)
    cells += [rest] * bool(rest[1] > 1e-6)
    statistic = sum((count - mean) ** 2 / mean for count, mean in cells)
    return arb(statistic / 2).gamma_upper((len(cells) - 1) / 2, regularized=True) < 0.05


def measure(sampler, order, n, parameters, size, runs=RUNS):
    """The runs that `law.test` rejects, that it refuses, and that the plain test rejects."""
    model = GEM(*parameters)
    law, random = model.ordered(order), np.random.default_rng([n, size])
    exact = {x: float(p) for x, p in (law.table(n) if n <= 10 else model.blocks(n)).items()}
    rejected = refused = plain = 0
    for draws in sampler(n, *(float(Fraction(x)) for x in parameters), size, runs, random):
        plain += chi_square(order, exact, draws)
        try:
            rejected += law.test(draws, labels=True).rejected
        except InputError:
            refused += 1
    return rejected, refused, plain


def main(words):
    for table in (CORRECT, FAULTY):
        print(HEADER)
        for name, sampler, order, cases in table:
            for n, parameters, size in cases:
                row = f"| {name} ({order}) | {n} | {', '.join(parameters)} | {size:,} |"
                if all(word in row for word in words):
                    counts = measure(sampler, order, n, parameters, size)
                    print(row, *(f"{100 * x / RUNS:g}% |" for x in counts), flush=True)
        print()


if __name__ == "__main__":
    main(sys.argv[1:])
