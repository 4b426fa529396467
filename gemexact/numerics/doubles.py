"""A triangle of positive numbers in floating point, with a proved bound on its error.

The triangle is T(i + 1, j) = c(i, j) T(i, j) + T(i, j - 1) from T(0, 0) = 1, where c >= 1 is the
sum of two numbers that are not negative. Entry j is stored as x_j 2^e_j, with an integer e_j of
its own, and x_j is one double or the sum of two.

Rounding. Let each conversion, sum and product have a relative error of at most eps. All terms are
positive, so a sum's relative error is at most the larger of its terms' (Higham, Accuracy and
Stability of Numerical Algorithms, chapters 3 and 4). A step adds four errors: the conversion of
c's terms, their sum, the product, and the last sum. After m steps the computed value over the true
one lies within (1 +- eps)^(4m), so the error is under 4.001 m eps of the computed value.

With IEEE arithmetic and u = 2^-53, one double has eps = u. For two, whose lower one is at most u
times the upper, Knuth's sum and Dekker's product of the upper ones are exact. The terms that are
then added are under 2u and 3u of the result. Their roundings, and the product of the lower ones
that is left out, come to under 3u^2 and 8u^2 to first order. So eps = 16u^2 will do.

Range. As c >= 1, no x_j falls between two rescalings, and each puts it in [1/2, 1]. Each first
checks that x_j < 2^800, which so has held since the last, and no operation has overflowed. The
factor 2^(e_{j-1} - e_j) is raised to 2^-1000 if it is less, which adds under 2^-200. An underflow
in a lower double, or in a term of c, changes a value by under 2^-1022. All these are next to values
of 1/2 or more, and the factor 4.001 covers them.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import log2
from typing import Any, TypeAlias

import numpy as np
from flint import arb

from gemexact.algebra.balls import precise

Words: TypeAlias = Sequence[Any]  # One array, or two whose sum is meant.
_EPS = {1: 2.0**-53, 2: 2.0**-102}
_GROWTH, _LEAST_SHIFT = 800, -1000
_INPUT_BITS = 110  # With so few wrong, a ball's conversion stays within eps.


def words_for(steps: int, error: float) -> int | None:
    """How many doubles keep the relative error of so many steps below this, if one or two do."""
    return next((words for words in _EPS if _error(words, steps) < error), None)


def _error(words: int, steps: int) -> float:
    return 4.001 * steps * _EPS[words]


def triangle_row(
    by_row: Sequence[arb], by_place: Sequence[arb], mirrored: bool, last: int, words: int
) -> list[arb] | None:
    """T(m, j) for j = 0..last, or None if the numbers do not suit doubles.

    m is the length of `by_row`, whose entries are at least 1, and c(i, j) is by_row[i] plus
    by_place[j], or if `mirrored` plus by_place[i - j].
    """
    m, inputs = len(by_row), [*by_row, *by_place]
    if min(map(arb.rel_accuracy_bits, inputs)) < _INPUT_BITS or not all(x < 1e30 for x in inputs):
        return None
    a, b = _converted(by_row, words), _converted(by_place[::-1] if mirrored else by_place, words)
    # T(i, j - 1) is at most m max(c) T(i, j), so this many steps should stay in range.
    run = int((_GROWTH - 20) / log2((m + 1) * (a[0].max() + b[0].max())))
    x, e = np.zeros((words, last + 1)), np.zeros(last + 1, np.int32)
    x[0, 0] = 1
    with np.errstate(all="ignore"):
        for start in range(0, m, run):
            live, reach = min(start, last) + 1, min(start + run, m, last) + 1
            e[live:reach] = e[live - 1]
            shifts = np.ldexp(1.0, (e[: reach - 1] - e[1:reach]).clip(_LEAST_SHIFT, 2000))
            for i in range(start, min(start + run, m)):
                size, first = min(i, last) + 1, (m - 1 - i) * mirrored
                fewer = x[:, (moved := slice(min(size, last)))] * shifts[moved]
                _multiply(x[:, :size], _sum(b[:, first : first + size], a[:, i, None]))
                _sum(target := x[:, 1 : size + 1], fewer, target)
            if not x[0, :reach].max() < 2.0**_GROWTH:
                return None
            x[0, :reach], gained = np.frexp(x[0, :reach])
            x[1:, :reach] = np.ldexp(x[1:, :reach], -gained)
            e[:reach] += gained
    error = arb(1, _error(words, m))
    parts = zip(*x.tolist(), e.tolist())
    return [sum(doubles, arb(0)) * arb((1, power)) * error for *doubles, power in parts]


def _converted(balls: Sequence[arb], words: int) -> Any:
    upper = list(map(float, balls))
    with precise():
        lower = [float(ball - x) for ball, x in zip(balls, upper)]
    return np.array(_joined(np.array(upper), np.array(lower))[:words])


def _joined(large: Any, small: Any) -> Words:
    """The same sum, exactly, with its rounded value as the upper double."""
    upper = large + small
    return upper, small - (upper - large)


def _sum(x: Any, y: Any, out: Any = None) -> Any:
    if len(x) == 1:
        return np.add(x, y, out=out)
    upper = x[0] + y[0]
    seen = upper - x[0]
    lost = (x[0] - (upper - seen)) + (y[0] - seen)
    return np.stack(_joined(upper, lost + (x[1] + y[1])), out=out)


def _multiply(x: Any, y: Any) -> None:
    if len(x) == 1:
        x *= y
        return
    upper, (a, b), (c, d) = x[0] * y[0], _halves(x[0]), _halves(y[0])
    lost = ((a * c - upper) + a * d + b * c) + b * d
    x[0], x[1] = _joined(upper, lost + (x[0] * y[1] + x[1] * y[0]))


def _halves(x: Any) -> Words:
    """Veltkamp's split into two doubles of 26 bits, whose products are exact."""
    scaled = x * (2.0**27 + 1)
    upper = scaled - (scaled - x)
    return upper, x - upper
