"""Two checks of a collapsed Gibbs sampler: a test of its draws, and pi P = pi exactly."""

import random
from collections import Counter
from fractions import Fraction

from gemexact import GEM, set_partitions

ALPHA, THETA, N = Fraction(1, 3), Fraction(2, 5), 5
gem = GEM(ALPHA, THETA)


def moves(blocks, point, slip):
    """Where the point can be reseated, with each chance. The slip counts a table it has left."""
    rest = [b for block in blocks if (b := tuple(x for x in block if x != point))]
    tables = len(blocks) if slip else len(rest)
    weights = {tuple(sorted([*rest, (point,)])): THETA + tables * ALPHA}
    for i, block in enumerate(rest):
        joined = [*rest[:i], tuple(sorted([*block, point])), *rest[i + 1 :]]
        weights[tuple(sorted(joined))] = len(block) - ALPHA
    return {state: weight / sum(weights.values()) for state, weight in weights.items()}


def run(steps, slip):
    """Label vectors, one after each update of a random point."""
    rng, blocks = random.Random(1), (tuple(range(1, N + 1)),)
    for _ in range(steps):
        chances = moves(blocks, rng.randint(1, N), slip)
        [blocks] = rng.choices(list(chances), map(float, chances.values()))
        yield [next(i for i, b in enumerate(blocks) if x in b) for x in range(1, N + 1)]


def is_invariant(slip):
    """Whether updating any one point keeps the law, over all set partitions and with no error."""
    pi = {blocks: Fraction(gem.eppf(map(len, blocks))) for blocks in set_partitions(N)}
    for point in range(1, N + 1):
        after = Counter()
        for blocks, p in pi.items():
            after.update({state: p * q for state, q in moves(blocks, point, slip).items()})
        if after != pi:
            return False
    return True


for slip in (False, True):
    result = gem.ordered("appearance").test(run(3000, slip))
    print(f"slip: {slip}, rejected: {result.rejected}, pi P = pi: {is_invariant(slip)}")
