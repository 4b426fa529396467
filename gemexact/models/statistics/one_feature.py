"""The law of one feature in a Gibbs model: first, last, max, min, or a count of blocks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import accumulate, pairwise, zip_longest
from math import log
from operator import mul, or_
from typing import Any

from gmpy2 import mpz

from gemexact.algebra.exact.factored import ONE, Exact
from gemexact.combinatorics.forms import Suffix
from gemexact.combinatorics.pseudo_sizes import Affine
from gemexact.models.statistics.gibbs import Partitions
from gemexact.numerics.arithmetic import Number, Numerators, Series


def first_as_sum(parts: Partitions, order: Affine) -> tuple[dict[int, Exact], list[Exact] | None]:
    """Block i comes first with the chance s(n_i) times a factor in k. These are the two.

    The factor is None if it is 1. A single block comes first whatever its pseudo-size.
    """
    n = parts.n
    own = {m: order.size(n, m) if m < n else ONE for m in parts.sizes}
    if not order.line(n)[1] and n > 1:
        return {m: ONE * m / n for m in own}, None
    masses = (order.mass(Suffix(n, k)) for k in range(2, len(parts.heads)))
    return own, [ONE, ONE, *(1 / mass for mass in masses)]


def first(parts: Partitions, order: Affine) -> dict[int, Number]:
    """The law of the size of the first block."""
    own, of_count = first_as_sum(parts, order)
    heads = of_count and list(map(mul, parts.heads, map(parts.numbers.number, of_count)))
    return parts.shares(parts.weighted(own), 1, heads)


def last(parts: Partitions, order: Affine) -> dict[int, Number]:
    """The law of the size of the last block. Blocks are drawn until one is left."""
    n, numbers, number = parts.n, parts.numbers, parts.numbers.number
    lines = {nu: order.line(nu) for nu in range(2, n + 1)}
    if len(set(lines.values())) == 1:
        draws = [(dict.fromkeys(lines, ONE), {m: order.size(n, m) for m in parts.sizes if m < n})]
    else:
        slopes, offsets = ({nu: line[i] for nu, line in lines.items()} for i in (0, 1))
        draws = [(slopes, {m: m for m in parts.sizes}), (offsets, dict.fromkeys(parts.sizes, 1))]
    blocks = [(scales, parts.weighted(values)) for scales, values in draws]
    # Exact masses that depend on k put new primes below the bar at each step.
    slope, offset = order.line(n)
    growth = 1 if numbers.digits or not slope * offset or len(draws) > 1 else 1 + n / 10
    each = numbers.convolution_cost(parts.blocks, parts.blocks) * len(draws) * growth
    parts.spend(quotients=len(parts.heads) * each / 2)
    reached: Series = {}  # By the points drawn so far, the weight of having j blocks left.
    for j in range(len(parts.heads) - 1, 0, -1):
        if j in parts.counts:
            reached[0] = numbers.factorial(n) * parts.heads[j]
        if j > 1:
            masses = {u: order.mass(Suffix(n - u, j)) for u in reached}
            steps = []
            for scales, block in blocks:
                shares = ((u, scales[n - u] / mass) for u, mass in masses.items())
                before = {u: reached[u] * number(share) for u, share in shares if share}
                steps.append(numbers.convolve(before, block, n - j + 1))
            totals = set[int]().union(*steps)
            reached = {u: numbers.total(x[u] for x in steps if u in x) for u in totals}
    return {n - u: weight * parts.blocks[n - u] for u, weight in reached.items()}


def _larger_than(parts: Partitions, ring: Numerators, bounds: range) -> Iterator[list[list[Any]]]:
    """For each bound b, the triangle of the Stirling numbers whose blocks are all larger.

    The last point joins a block, or is in one of size b + 1, which has no place without it.
    """
    n, zero = parts.n, parts.numbers.number(0)
    q, shifts = parts.stirling(ring, max(len(parts.heads), 2))
    weights = list(accumulate((m * q - shifts[1] for m in range(1, n)), mul, initial=q**0))
    zero, multiples = ring.split([zero])[1][0], [i * q for i in range(n)]
    for b in bounds:
        rows, ways = [[q**0], *[[zero]] * b], 1
        for i in range(b, n):
            least, here = weights[b] * ways, multiples[i]
            moves = zip(shifts[1:], rows[i - b], [*rows[i][1:], zero])
            rows.append([zero, *[(here - s) * same + least * fewer for s, fewer, same in moves]])
            ways = ways * (i + 1) // (i + 1 - b)
        yield rows


def _cells(parts: Partitions) -> float:
    return parts.n**2 * (2 + log(parts.k or parts.n)) / 2


def smallest(parts: Partitions) -> dict[int, Number]:
    """The law of the size of the smallest block."""
    parts.spend(_cells(parts), _cells(parts) / 8, 2 * parts.n)
    n, several = parts.n, next((k for k in parts.counts if k > 1), parts.n + 1)
    ring = parts.numerators(parts.heads)
    sizes = [*range(1, n // several + 1), *[n] * (1 in parts.counts)]
    ends = [rows[n] for rows in _larger_than(parts, ring, range(len(sizes)))] + [[]]
    weigh = ring.weigher(parts.heads)
    changes = ([x - y for x, y in zip_longest(*pair, fillvalue=0)] for pair in pairwise(ends))
    return dict(zip(sizes, map(weigh, changes)))


def largest(parts: Partitions) -> dict[int, Number]:
    """The law of the size of the largest block, by inclusion and exclusion of larger ones."""
    parts.spend(2 * _cells(parts), _cells(parts), 2 * parts.n)
    n, numbers, most = parts.n, parts.numbers, parts.counts[-1]
    sizes = range(-(-n // most), n - parts.counts[0] + 2)
    marked = range(1, min(n // (sizes[0] + 1), most) + 1)
    rests = [x for r in marked for x in parts.rests(r, range(n - 2 * r + 1))]
    ring = parts.numerators(rests)
    unit, (one, *whole) = ring.split([numbers.number(1), *rests])
    # By the total size of the marked blocks and their number: the signed weight of all else.
    table, rows = [[0] for _ in range(n + 1)], iter(whole)
    choices = list(accumulate(range(n), lambda c, i: c * (n - i) // (i + 1), initial=1))
    for r in marked:
        for total, rest in zip(range(n, 2 * r - 1, -1), rows):
            table[total].append(rest * (-choices[total] if r % 2 else choices[total]))
    below = [
        sum((sum(map(mul, *pair)) for pair in zip(triangle, table)), 0 * one)
        for triangle in _larger_than(parts, ring, sizes[:-1])
    ]
    weigh = ring.weigher([unit])
    return {m: weigh([y - x]) for m, (x, y) in zip(sizes, pairwise([-one, *below, 0 * one]))}


def count(parts: Partitions, sizes: Sequence[int]) -> dict[int, Number]:
    """The law of the number of blocks with one of these sizes, from its binomial moments."""
    numbers, block = parts.numbers, parts.weighted(dict.fromkeys(sizes, 1))
    most = min(parts.n // sizes[0], parts.counts[-1])
    parts.spend(most**2 / 4, 0, 3 * most)
    each = numbers.convolution_cost(block, block) if len(block) > 1 else 0
    triangle = 0 if parts.theta is not None else parts.n * len(parts.heads) / 6
    parts.budget.require(most * parts.cost(triangle, 0, each))
    moments, series = [numbers.number(1)], {0: numbers.number(1)}
    for r in range(1, most + 1):
        series = parts.convolve(series, {m: x / r for m, x in block.items()})
        moments.append((-1) ** r * parts.marked_mean(series, r))
    ring = numbers.numerators(moments)
    unit, row = ring.split(moments[::-1])
    weigh, law = ring.weigher([unit]), {}
    for x, possible in zip(range(most + 1), _possible_counts(parts, sizes)):
        *row, value = accumulate(row)  # A Taylor shift.
        if possible:
            law[x] = (-1) ** x * weigh([value])
    return law


def _possible_counts(parts: Partitions, sizes: Sequence[int]) -> Iterator[bool]:
    """For 0, 1, ... blocks of these sizes: whether they can be all such. Balls cannot tell.

    A set of totals is the bits of an integer.
    """
    if not parts.numbers.digits:
        yield from [True] * (parts.n + 1)
    others, chosen = set(parts.sizes).difference(sizes), mpz(1) << parts.n
    filled = [mpz(1)]  # By the number of other blocks.
    while filled[-1] and len(filled) < len(parts.heads):
        filled.append(reduce(or_, (filled[-1] << m for m in others), 0) % (mpz(2) << parts.n))
    for x in range(parts.n + 1):
        yield any(chosen & filled[k - x] for k in parts.counts if 0 <= k - x < len(filled))
        chosen = reduce(or_, (chosen >> m for m in sizes))
