"""Closed forms of products over a range."""

from __future__ import annotations

from collections.abc import Iterator

from gemexact.algebra.ratio import Ratio
from gemexact.checker.arithmetic import multiply, number
from gemexact.checker.collect import collect, split_integer
from gemexact.checker.kinds.gamma import GAMMA, rising
from gemexact.checker.kinds.power import Exponential, power
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.region import Region
from gemexact.checker.terms import Term, Terms, require_regular

_REACH = 8


def atoms(term: Term) -> Iterator[tuple[Term, int]]:
    """The term as powers of a constant, of irreducible polynomials and of special factors."""
    field = term.scale.field
    constant, factors = term.scale.factors()
    yield Term(field.number(constant)), 1
    yield from ((Term(factor), e) for factor, e in factors)
    yield from ((Term(field.one, ((factor, 1),)), e) for factor, e in term.factors)


def formal(term: Term, region: Region) -> Term:
    """The same term, with like factors cancelled."""
    groups = collect([term], region)
    if len(groups) != 1:
        raise Obstacle("a factor of the product vanishes")
    return groups[0].total


def _shape(atom: Term) -> object:
    gammas = [factor.args[0] for factor, _ in atom.factors if factor.kind is GAMMA]
    return (GAMMA, split_integer(gammas[0])[0]) if gammas else atom


def _telescoped(
    body: Term, name: str, low: Ratio, high: Ratio, region: Region, way: int
) -> tuple[Term, Term]:
    """Shift factors that have no closed product onto each other, back or (way = -1) forwards.

    It gives the factors that this leaves at the two ends, and the new body.
    """
    index = region.field.variables[name]
    within = region.between(index, low, high)
    ends, rest = Term(region.field.one), body
    hard = [
        (atom, e)
        for atom, e in atoms(body)
        if name in atom.names
        and (atom.factors[0][0].kind is GAMMA if atom.factors else atom.scale.degree(name) > 1)
    ]
    shapes = {_shape(atom) for atom, _ in hard}
    for atom, e in hard:
        moves = ((h, atom.substitute({name: index - h * way})) for h in range(_REACH, 0, -1))
        h, moved = next(((h, m) for h, m in moves if _shape(m) in shapes), (0, atom))
        if h and _shape(moved) != _shape(atom):
            for i in range(h):
                earlier = moved if way > 0 else atom
                last, first = (earlier.substitute({name: x + i}) for x in (high + 1, low))
                for end in (last, last.power(-1), first, first.power(-1)):
                    require_regular(end, region)
                ends = ends.times(last.power(e * way)).times(first.power(-e * way))
            for part in (atom.power(e), moved, moved.power(-1)):
                require_regular(part, within)
            rest = rest.times(moved.power(e)).times(atom.power(-e))
    if hard:
        rest = formal(rest, within)
        require_regular(rest, within)
    return ends, rest


def closed_product(body: Term, name: str, low: Ratio, high: Ratio, region: Region) -> Terms:
    """The product of a regular term over name = low, ..., high, where high >= low - 1."""
    length = high - low + 1
    try:
        ends, rest = _telescoped(body, name, low, high, region, 1)
    except Obstacle:  # One end may be a pole that the other way avoids.
        ends, rest = _telescoped(body, name, low, high, region, -1)
    result = [ends]
    for atom, e in atoms(rest):
        if name not in atom.names:
            require_regular(atom, region)
            part = power([atom], length, region)
        elif not atom.factors and atom.scale.degree(name) == 1:
            slope = atom.scale.leading(name)
            region.require_nonzero(slope)
            part = rising(atom.scale.substitute({name: low}) / slope, length, region)
            part = multiply(part, power(number(slope), length, region))
        else:
            part = [_power_product(atom, name, low, high)]
            require_regular(part[0], region)
        result = multiply(result, power(part, region.field.number(e), region))
    return result


def _polynomial_sum(term: Ratio, name: str, low: Ratio, length: Ratio) -> Ratio:
    """By Newton's formula, from the differences of the term at the first point."""
    total, weight = term.field.zero, length
    for order in range(2, term.degree(name) + 3):
        total += term.substitute({name: low}) * weight
        term, weight = term.shift(name) - term, weight * (length - order + 1) / order
    return total


def _power_product(atom: Term, name: str, low: Ratio, high: Ratio) -> Term:
    for (kind, (*base, exponent), _), _ in atom.factors:
        fixed = (*base, exponent.denominator)
        if isinstance(kind, Exponential) and not any(name in x.names for x in fixed):
            return kind(*base, _polynomial_sum(exponent, name, low, high - low + 1))
    raise Obstacle("no closed form was found for a product")
