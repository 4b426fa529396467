"""Functions that are rational on each of their cases, and so need no kind of factor."""

from __future__ import annotations

from functools import partial

from flint import fmpq

from gemexact.algebra.ratio import Ratio
from gemexact.checker.arithmetic import number
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.region import Region
from gemexact.checker.terms import Terms
from gemexact.formula.nodes import RELATIONS


def _maximum(x: Ratio, y: Ratio, region: Region) -> Terms:
    """A tie between reals is a case of its own, since the maximum is not analytic there."""
    if (x - y).names <= region.integers and (region.holds(x - y) or region.holds(y - x)):
        return number(x if region.holds(x - y) else y)
    return number(y if region.sign(x - y) < 0 else x)


def _unless(x: Ratio, region: Region, *, strict: bool) -> Terms:
    """For an inequality: 0 where x is positive, or not negative, and else 1."""
    true = region.holds(x, strict) or region.sign(x) >= strict
    return [] if true else number(region.field.one)


def chooses(x: Ratio, relation: str, region: Region) -> bool:
    """Whether x > 0, x >= 0 or x == 0 throughout. A tie between reals is a case of its own."""
    if relation != "==" and x.names <= region.integers:
        if region.holds(x, relation == ">") or region.holds(-x, relation == ">="):
            return region.holds(x, relation == ">")
    return bool(RELATIONS[relation](region.sign(x), 0))


def _no_number(x: Ratio, region: Region) -> Terms:
    raise Obstacle("a Piecewise has no finite value in a case that given admits")


FUNCTIONS = {
    "no number": _no_number,
    "max": _maximum,
    "KroneckerDelta": lambda x, y, region: [] if region.sign(x - y) else number(region.field.one),
    "floor": lambda x, region: number(region.floor(x)),
    "step": lambda x, region: number(region.field.number(int(region.sign(x + fmpq(1, 2)) > 0))),
    "unless >": partial(_unless, strict=True),
    "unless >=": partial(_unless, strict=False),
}
