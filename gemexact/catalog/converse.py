"""The finite form of the converse of Theorem 3.1, which is linear algebra.

If the sizes in value order are (size - alpha)-biased, an ordered partition has probability
biased(c) p(c). Nested samples then force one equation on p for each composition of N - 1.
"""

from __future__ import annotations

from functools import cache
from math import prod

from flint import fmpq, fmpq_mat

from gemexact.combinatorics.compositions import compositions
from gemexact.combinatorics.sizes import Composition


def _shape(c: Composition) -> Composition:
    return tuple(sorted(c))


def solutions(size: int, alpha: fmpq) -> tuple[int, int]:
    """The dimension of the space of p at N - 1 and N, and of its Gibbs members."""

    @cache
    def biased(c: Composition) -> fmpq:
        return (c[0] - alpha) / (sum(c) - len(c) * alpha) * biased(c[1:]) if c else fmpq(1)

    shapes = sorted({_shape(c) for n in (size - 1, size) for c in compositions(n)})
    rows, zeros = [], dict.fromkeys(shapes, fmpq(0))
    for c in compositions(size - 1):
        row = zeros | {_shape(c): -biased(c)}
        joins = [(*c[:j], c[j] + 1, *c[j + 1 :]) for j in range(len(c))]
        for after in joins + [(*c[:j], 1, *c[j:]) for j in range(len(c) + 1)]:
            row[_shape(after)] += biased(after)
        rows.append(list(row.values()))
    equations = fmpq_mat(rows)

    def gibbs(shape: Composition, blocks: int) -> fmpq:
        """p for the weights whose row N is 1 at this number of blocks, and else 0."""
        k, w = len(shape), prod((i - alpha for m in shape for i in range(1, m)), start=fmpq(1))
        if sum(shape) == size:
            return w * int(k == blocks)
        return w * ((size - 1 - k * alpha) * int(k == blocks) + int(k + 1 == blocks))

    family = fmpq_mat([[gibbs(shape, k) for k in range(1, size + 1)] for shape in shapes])
    return len(shapes) - equations.rank(), family.rank() - (equations * family).rank()
