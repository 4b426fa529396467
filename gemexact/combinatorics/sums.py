"""Sums of a product form over the compositions of n, by merging suffixes of one kind."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

from gemexact.algebra.factored import ONE, ZERO, Exact, total
from gemexact.combinatorics.compositions import count_compositions
from gemexact.combinatorics.forms import EMPTY, ProductForm, Suffix

# By a label, which keeps sums apart, and the kind of suffix.
_Sums: TypeAlias = dict[tuple[Any, Suffix], Exact]
# For each k, one value for every composition with k parts, in order.
_Listed: TypeAlias = Iterable[tuple[int, Sequence[Any]]]


def _prepended(form: ProductForm, choices: Iterable[tuple[int, _Sums]]) -> _Sums:
    """The sums one part further left, from each first part and the sums that follow it."""
    terms = defaultdict(list)
    for part, sums in choices:
        for (label, after), value in sums.items():
            step, suffix = form.prepend(part, after)
            terms[label, suffix].append(step * value)
    return {key: total(values) for key, values in terms.items()}


def _with_heads(form: ProductForm, levels: Iterable[_Sums]) -> dict[Any, Exact]:
    by_count, by_label = defaultdict(list), defaultdict(list)
    for sums in levels:
        for (label, suffix), value in sums.items():
            by_count[label, suffix.nu, suffix.j].append(value)
    for (label, n, k), values in by_count.items():
        by_label[label].append(form.head(n, k) * total(values))
    return {label: total(values) for label, values in by_label.items()}


def state_sum(form: ProductForm, n: int) -> Exact:
    """The sum over all compositions of n, without listing them."""
    levels = [{(None, EMPTY): ONE}]
    for nu in range(1, n + 1):
        levels.append(_prepended(form, ((m, levels[nu - m]) for m in range(1, nu + 1))))
    return _with_heads(form, levels[n:])[None]


def weighted_sum(form: ProductForm, n: int, weights: _Listed) -> Exact:
    """The sum of weight * value."""
    sums = _by_runs(
        form, n, weights, lambda weight: {(None, EMPTY): ONE * weight} if weight else {}
    )
    return sums.get(None, ZERO)


def grouped_sum(form: ProductForm, n: int, labels: _Listed) -> dict[Any, Exact]:
    """The sum of the values with each label."""
    return _by_runs(form, n, labels, lambda label: {(label, EMPTY): ONE})


def _by_runs(
    form: ProductForm, n: int, listed: _Listed, start: Callable[[Any], _Sums]
) -> dict[Any, Exact]:
    """The compositions with one prefix are neighbours. Usual statistics repeat the same run of
    values under many prefixes, and each distinct run is summed once.
    """

    @lru_cache(maxsize=2**15)
    def run(nu: int, j: int, values: tuple[Any, ...]) -> _Sums:
        if not j:
            return start(values[0]) if values else {}
        choices, low = [], 0
        for m in range(nu if j == 1 else 1, nu - j + 2):
            high = low + count_compositions(nu - m, j - 1)
            choices.append((m, run(nu - m, j - 1, values[low:high])))
            low = high
        return _prepended(form, choices)

    levels = []
    for k, values in listed:
        levels.append(run(n, k, tuple(values)))
        if len(values) > 2**14:
            run.cache_clear()  # Its keys would keep every long list of values alive.
    return _with_heads(form, levels)
