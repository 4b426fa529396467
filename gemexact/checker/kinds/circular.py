"""The circular functions, which at pi times a rational function are gammas, by reflection."""

from __future__ import annotations

from functools import partial

from flint import fmpq

from gemexact.algebra.ratio import Ratio
from gemexact.checker.arithmetic import inverse, multiply, rational
from gemexact.checker.collect import collect
from gemexact.checker.kinds.gamma import GAMMA
from gemexact.checker.kinds.power import PI
from gemexact.checker.region import Region
from gemexact.checker.terms import Args, Kind, Terms, require_regular


class Circular(Kind):
    """Since pi is irrational, the only zero at a rational number is that of sin at 0."""

    def require_regular(self, args: Args, exponent: int, region: Region) -> None:
        if exponent < 0 and self is SIN:
            region.require_nonzero(args[0].numerator)


KINDS = SIN, COS = Circular("sin", 1), Circular("cos", 1)


def _turns(terms: Terms, region: Region) -> Ratio | None:
    """The x for which the terms are pi x, if it is a rational function."""
    groups = collect(multiply(terms, [PI(-region.field.one)]), region)
    if any(total.factors or total.spans for _, total in groups):
        return None
    return rational([total for _, total in groups], region, "an angle")


def _sine(x: Ratio, region: Region) -> Terms:
    term = PI(x.field.one).times(GAMMA(x, exponent=-1)).times(GAMMA(1 - x, exponent=-1))
    require_regular(term, region)
    return [term]


def _circular(terms: Terms, region: Region, *, cosine: bool) -> Terms:
    if (x := _turns(terms, region)) is None:
        return [(COS if cosine else SIN)(rational(terms, region, "an angle"))]
    return _sine(x + fmpq(cosine, 2), region)


def _cotangent(terms: Terms, region: Region) -> Terms:
    if (x := _turns(terms, region)) is not None and x.constant and x.constant.q in (8, 12):
        # The gammas of twice the angle are known.
        double = [term.scaled(2) for term in terms]
        return inverse(_sine(x * 2, region), region) + _cotangent(double, region)
    below = inverse(_circular(terms, region, cosine=False), region)
    return multiply(_circular(terms, region, cosine=True), below)


def _tangent(terms: Terms, region: Region) -> Terms:
    if (x := _turns(terms, region)) is not None:
        return _cotangent([PI(x.field.one).scaled((1 - x * 2) / 2)], region)
    below = inverse(_circular(terms, region, cosine=True), region)
    return multiply(_circular(terms, region, cosine=False), below)


OF_TERMS = {
    "tan": _tangent,
    "sin": partial(_circular, cosine=False),
    "cos": partial(_circular, cosine=True),
    "cot": _cotangent,
}
