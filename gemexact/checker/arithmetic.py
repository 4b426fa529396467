"""Arithmetic on lists of regular terms, each of which stands for their sum."""

from __future__ import annotations

from collections.abc import Iterable

from gemexact.algebra.clock import tick
from gemexact.algebra.ratio import Ratio
from gemexact.checker.collect import collect
from gemexact.checker.obstacles import Obstacle, Undefined
from gemexact.checker.region import Region
from gemexact.checker.terms import Term, Terms, require_regular


def number(value: Ratio) -> Terms:
    """A rational function as terms."""
    return [Term(value)] if value else []


def add(terms: Iterable[Term]) -> Terms:
    """The terms, with those that differ only in their scales added up."""
    scales: dict[tuple[object, object], Term] = {}
    for term in terms:
        old = scales.get(key := (term.factors, term.spans))
        scales[key] = term._replace(scale=old.scale + term.scale) if old else term
    return [term for term in scales.values() if term.scale]


def multiply(left: Terms, right: Terms) -> Terms:
    """The product, multiplied out."""
    tick()
    if len(left) == len(right) == 1:
        return [left[0].times(right[0])]
    return add(a.times(b) for a in left for b in right)


def negate(terms: Terms) -> Terms:
    """Minus the terms."""
    return [term.scaled(-1) for term in terms]


def single(terms: Terms, region: Region, role: str) -> Term | None:
    """The sum as one regular term, or None for zero."""
    if len(terms) == 1 and not terms[0].factors and not terms[0].spans:
        return terms[0]
    groups = collect(terms, region)
    if not groups:
        return None
    if len(groups) > 1 or groups[0].total.spans:
        raise Obstacle(f"{role} is a sum that does not simplify to one product")
    members, total = groups[0]
    if len(members) == 1 and total.factors:
        return members[0]
    require_regular(total, region)
    return total


def rational(terms: Terms, region: Region, role: str) -> Ratio:
    """The sum as a rational function. `role` names it in the obstacle if it is none."""
    term = single(terms, region, role)
    if term and term.factors:
        raise Obstacle(f"{role} is not a rational function")
    return term.scale if term else region.field.zero


def inverse(terms: Terms, region: Region) -> Terms:
    """1 over the sum, which must be one term."""
    if (term := single(terms, region, "a denominator")) is None:
        raise Undefined
    require_regular(term.power(-1), region)
    return [term.power(-1)]
