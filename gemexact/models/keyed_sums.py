"""Sums of probabilities, kept by the value of a statistic."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from gemexact.algebra.factored import Exact, total


def merged(parts: Iterable[dict[Any, Exact]]) -> dict[Any, Exact]:
    """The sums by key."""
    terms = defaultdict(list)
    for part in parts:
        for key, value in part.items():
            terms[key].append(value)
    return {key: total(values) for key, values in terms.items()}


def in_order(law: dict[Any, Exact]) -> dict[Any, Exact]:
    """The values that can occur, in increasing order, or else in that of their text."""
    values = [value for value, p in law.items() if p]
    try:
        return {value: law[value] for value in sorted(values)}
    except TypeError:
        return {value: law[value] for value in sorted(values, key=str)}
