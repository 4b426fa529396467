"""Sums of a product form over the compositions of n, by merging suffixes of one kind."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import TypeAlias

from gemexact.algebra.factored import ONE, Exact, total
from gemexact.combinatorics.compositions import count_compositions
from gemexact.combinatorics.forms import EMPTY, ProductForm, Suffix

_Sums: TypeAlias = dict[Suffix, Exact]


def _prepended(form: ProductForm, choices: Iterable[tuple[int, _Sums]]) -> _Sums:
    """The sums one part further left, from each first part and the sums that follow it."""
    terms = defaultdict(list)
    for part, sums in choices:
        for after, value in sums.items():
            step, suffix = form.prepend(part, after)
            terms[suffix].append(step * value)
    return {suffix: total(values) for suffix, values in terms.items()}


def _with_heads(form: ProductForm, sums: _Sums) -> list[Exact]:
    by_count = defaultdict(list)
    for suffix, value in sums.items():
        by_count[suffix.nu, suffix.j].append(value)
    return [form.head(n, k) * total(values) for (n, k), values in by_count.items()]


def state_sum(form: ProductForm, n: int) -> Exact:
    """The sum over all compositions of n, without listing them."""
    levels = [{EMPTY: ONE}]
    for nu in range(1, n + 1):
        levels.append(_prepended(form, ((m, levels[nu - m]) for m in range(1, nu + 1))))
    return total(_with_heads(form, levels[n]))


def weighted_sum(
    form: ProductForm, n: int, weights: Callable[[int], Sequence[Exact | int]]
) -> Exact:
    """The sum of weight * value. `weights(k)` lists them for the compositions with k parts.

    The compositions with one prefix are neighbours. Usual statistics repeat the same run of
    weights under many prefixes, and each distinct run is summed once.
    """

    @lru_cache(maxsize=2**15)
    def run(nu: int, j: int, values: tuple[Exact | int, ...]) -> _Sums:
        if not any(values):
            return {}
        if not j:
            return {EMPTY: ONE * values[0]}
        choices, start = [], 0
        for m in range(nu if j == 1 else 1, nu - j + 2):
            end = start + count_compositions(nu - m, j - 1)
            choices.append((m, run(nu - m, j - 1, values[start:end])))
            start = end
        return _prepended(form, choices)

    terms = []
    for k in range(n + 1):
        terms += _with_heads(form, run(n, k, tuple(weights(k))))
        if count_compositions(n, k) > 2**14:
            run.cache_clear()  # Its keys would keep every long list of weights alive.
    return total(terms)
