"""The joint law of any features in a Gibbs model, by merging suffixes on which they agree."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

from gemexact.combinatorics.forms import EMPTY, Suffix
from gemexact.combinatorics.pseudo_sizes import PseudoSize, first_probability
from gemexact.models.statistics.features import Feature, K, whole_if_possible
from gemexact.models.statistics.gibbs import Partitions
from gemexact.numerics.arithmetic import Number

Label: TypeAlias = tuple[Any, ...]  # A value for each feature.
_Prepend: TypeAlias = Callable[[int, Suffix], tuple[Number, Suffix]]
_LABEL_STEPS = 10


def _update(feature: Feature) -> tuple[Any, Callable[[Any, int], Any]]:
    """The value for no parts, and that after one more in front. k and first are set at the end."""
    values = {m: whole_if_possible(x) for m, x in feature.values.items()}
    updates: dict[str, tuple[Any, Callable[[Any, int], Any]]] = {
        "last": (0, lambda x, m: x or m),
        "max": (0, max),
        "min": (0, lambda x, m: min(x or m, m)),
        "sum": (0, lambda x, m: x + values[m]),
        "prod": (1, lambda x, m: x * values[m]),
    }
    return updates.get(feature.kind, (0, lambda x, m: 0))


def _steps(parts: Partitions, order: PseudoSize | None, *, counted: bool) -> _Prepend:
    """With no order, any will do. The regenerative one then needs no count of the blocks."""
    blocks, number = parts.blocks, parts.numbers.number
    # With finitely many types its steps cancel to 0, which balls cannot show.
    counted = counted or parts.theta is None or parts.counts[-1] < parts.n

    def prepend(m: int, after: Any) -> tuple[Number, Suffix]:
        nu, j = after.nu + m, after.j + 1
        if order is not None:
            suffix = Suffix(nu, j, order.remember(after.detail, m))
            return blocks[m] * number(first_probability(order, m, suffix)), suffix
        if counted:
            return blocks[m] * m / nu, Suffix(nu, j)
        share = parts.q * (parts.theta * m + parts.alpha * after.nu) / nu if after.nu else 1
        return blocks[m] * share, Suffix(nu, 1)

    return prepend


def joint_law(
    parts: Partitions, features: Sequence[Feature], order: PseudoSize | None
) -> dict[Label, Number]:
    """The law of the features' values. `order` is None if they do not depend on it."""
    n, numbers, kinds = parts.n, parts.numbers, [x.kind for x in features]
    empty, updates = zip(*map(_update, features))
    prepend, each = _steps(parts, order, counted=K in features), parts.cost(0, 0, 1) + _LABEL_STEPS
    least, most = parts.k or 0, parts.counts[-1]

    @lru_cache(maxsize=2**18)
    def longer(label: Label, m: int) -> Label:
        return tuple([update(x, m) for update, x in zip(updates, label)])

    levels = [{EMPTY: {empty: numbers.number(1)}}]
    for nu in range(1, n + 1):
        size, left = sum(map(len, levels[-1].values())) * each, n - nu + 1
        parts.budget.require(size * left * (1 + left / 3) * (n / nu) ** 0.5)  # Levels grow.
        parts.budget.left -= size * left
        terms: dict[Suffix, dict[Label, list[Number]]] = defaultdict(lambda: defaultdict(list))
        for m in range(parts.sizes.start, min(nu + 1, parts.sizes.stop)):
            for after, weights in levels[nu - m].items():
                step, suffix = prepend(m, after)
                blocks: Any = suffix.j
                if least - (n - nu) <= blocks <= most - (nu < n):
                    sums = terms[suffix]
                    for label, weight in weights.items():
                        label = longer(label, m)
                        if nu == n:
                            ends = {"first": m, "k": blocks}
                            label = tuple(map(ends.get, kinds, label))
                        sums[label].append(step * weight)
        levels.append({s: {x: numbers.total(y) for x, y in t.items()} for s, t in terms.items()})
    found, ways = defaultdict(list), numbers.factorial(n)
    for suffix, weights in levels[n].items():
        head = ways * parts.heads[suffix.j]  # type: ignore[index]
        for label, weight in weights.items():
            found[label].append(head * weight)
    return {label: numbers.total(values) for label, values in found.items()}
