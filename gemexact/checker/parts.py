"""A symbolic composition: marked positions, and products over the runs of parts between them.

A mark is a position p with a variable for tail(p) = n_p + ... + n_k. The first is (1, n) and the
last (k + 1, 0). Within a run, part i has tail(i) = HERE and tail(i + 1) = NEXT.
"""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple, TypeAlias

from gemexact.algebra.ratio import Ratio
from gemexact.checker.arithmetic import multiply
from gemexact.checker.kinds.power import Exponential
from gemexact.checker.obstacles import NeedsMark, Obstacle, Undefined, Unsettled
from gemexact.checker.products import atoms, closed_product, formal
from gemexact.checker.region import Region
from gemexact.checker.terms import Args, Kind, Term, Terms, require_regular

PLACE, HERE, NEXT = "_i", "_u", "_v"
TAILS = tuple(f"_t{i}" for i in range(1, 13))


class _Parts(Kind):
    of_parts = True


class _Units(_Parts):
    def require_regular(self, args: Args, exponent: int, region: Region) -> None:
        pass


# The product of a factor's body over the positions from args[0] to args[1] - 1, and the same
# where the body is known not to vanish. No certificate can write one.
PARTS, UNITS = _Parts("parts", 2), _Units("units", 2)


class Mark(NamedTuple):
    position: Ratio
    tail: Ratio


Marks: TypeAlias = tuple[Mark, ...]


def ordered(region: Region, *marks: Mark) -> Region:
    """Each part has at least one point."""
    for (p, above), (q, below) in pairwise(marks):
        region = region.assume(above - below - (q - p))
    return region


def find(position: Ratio, marks: Marks, region: Region) -> Mark:
    """The mark at a position. An obstacle asks for it if there is none yet."""
    if not marks:
        raise Obstacle("there is no composition here")
    for mark in marks:
        if mark.position == position:
            return mark
    if not region.always_integer(position) or region.holds(-position):
        raise Undefined
    if region.holds(position - marks[-1].position, True):
        raise Undefined
    raise NeedsMark(position)


def window(region: Region, place: Ratio, start: Mark, end: Mark) -> tuple[Region, Marks]:
    """The region for a part at `place` in a run, and the marks on its two sides."""
    variables = region.field.variables
    sides = Mark(place, variables[HERE]), Mark(place + 1, variables[NEXT])
    return ordered(
        region.between(place, start.position, end.position - 1), start, *sides, end
    ), sides


def run_product(body: Term, start: Mark, end: Mark, region: Region) -> Terms:
    """The product over a run, for a body that is g(NEXT, i + 1)/g(HERE, i) times one in i alone."""
    field = region.field
    place, here = field.variables[PLACE], field.variables[HERE]
    within = window(region, place, start, end)[0]
    rest, ends = formal(body, within), Term(field.one)
    for atom, e in list(atoms(rest)):
        if atom.factors and isinstance(atom.factors[0][0].kind, Exponential):
            kind, (*base, exponent), _ = atom.factors[0][0]
            atom = kind(*base, exponent - exponent.substitute({NEXT: field.zero}))
        if NEXT in atom.names and HERE not in atom.names:
            moved = atom.power(e).substitute({NEXT: here, PLACE: place - 1})
            last, first = (
                moved.substitute({HERE: m.tail, PLACE: m.position}) for m in (end, start)
            )
            for term in (last, first, first.power(-1)):
                require_regular(term, region)
            for term in (atom.power(e), moved, moved.power(-1)):
                require_regular(term, within)
            ends = ends.times(last).times(first.power(-1))
            rest = rest.times(moved).times(atom.power(-e))
    rest = formal(rest, within)
    if rest.names & {HERE, NEXT}:
        raise Obstacle("a product over the parts does not telescope")
    require_regular(rest, within)
    require_regular(formal(body, within), within)
    return multiply([ends], closed_product(rest, PLACE, start.position, end.position - 1, region))


def separate(terms: Terms, marks: Marks, region: Region) -> list[Terms]:
    """Group the terms by their products over runs, and take those products out of each group."""
    one = Term(region.field.one)
    runs = list(pairwise(marks))
    groups: list[tuple[list[Term], Terms]] = []
    for term in terms:
        bodies = {(start.position, end.position): one for start, end in runs}
        for (kind, args, body), e in term.factors:
            if kind.of_parts:
                bodies[args[0], args[1]] = bodies[args[0], args[1]].times(body[0].power(e))
        bare = [term._replace(factors=tuple(f for f in term.factors if not f[0].kind.of_parts))]
        for theirs, members in groups:
            try:
                scaled = bare
                for own, other, (start, end) in zip(bodies.values(), theirs, runs):
                    if own != other:
                        quotient = own.times(other.power(-1))
                        scaled = multiply(scaled, run_product(quotient, start, end, region))
            except Unsettled as obstacle:
                if obstacle.form.names.isdisjoint((PLACE, HERE, NEXT)):
                    raise
            except Obstacle:
                continue
            else:
                members += scaled
                break
        else:
            groups.append((list(bodies.values()), bare))
    return [members for _, members in groups]
