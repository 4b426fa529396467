"""Creative telescoping for terms that are not hypergeometric, and for multiple sums.

It looks for a linear relation among shifted copies of the term, whose coefficients are polynomials
in the indices (Sister Celine's method, as Wegschaider extends it). The checker's normal form gives
each copy's coordinates, so any factor with a recurrence will do. The shape of the relation is found
modulo a prime, and only then are its coefficients found exactly.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import product
from math import prod
from random import Random
from typing import Any, NamedTuple

from flint import nmod_mat

from gemexact.algebra.clock import tick
from gemexact.algebra.ratio import Ratio
from gemexact.checker.collect import collect, split_integer
from gemexact.checker.goals import Zero
from gemexact.checker.kinds.gamma import GAMMA
from gemexact.checker.kinds.power import POWER
from gemexact.checker.region import Region
from gemexact.checker.sequences import Sequence as Own
from gemexact.checker.terms import Factor, Term, Terms, indices, merged
from gemexact.hypergeometric.linear import common_denominator, null_vector
from gemexact.proof.search.sequences import far_inside
from gemexact.proof.search.shapes import is_recurrent, loose, pure, quotient, shift_ratio

Shift = tuple[tuple[str, int], ...]
Vector = dict[Hashable, Ratio]
Copy = tuple[int, Shift]  # A part of the summand, shifted.

_PRIME = 2**61 - 1
_MOST_COLUMNS = 700
# The order in the main variable, the degree of the coefficients, and the shifts of an index.
STAGES = ((1, 0, 2), (1, 1, 2), (2, 1, 2), (2, 2, 3), (3, 2, 2), (4, 1, 2))


class Relation(NamedTuple):
    """The sum of c * F(shifted) is the difference of `antidifference` in the outermost index,
    plus differences in the inner ones. The last shift is the highest."""

    coefficients: list[tuple[dict[str, int], Ratio]]
    antidifference: tuple[Term, ...]


class _Column(NamedTuple):
    """The difference, `across` an index, of `weight` times a copy of the term at place `part`;
    or else a copy of the sum of the terms before that place."""

    shift: Shift
    across: str = ""
    weight: Any = 1
    part: int = 0


def _moved(shift: Shift, name: str, by: int = 1) -> Shift:
    steps = dict(shift) | {name: dict(shift).get(name, 0) + by}
    return tuple(sorted((x, step) for x, step in steps.items() if step))


def _shifted(term: Term, shift: Shift) -> Term:
    return term.substitute({x: term.scale.field.variables[x] + step for x, step in shift})


def _coordinates(copies: Mapping[Copy, Term], region: Region) -> dict[Copy, Vector]:
    """Polynomial multiples of common products of special factors."""
    lowest: dict[Hashable, tuple[int, Factor]] = {}
    for factor in dict.fromkeys(f for term in copies.values() for f, _ in term.factors):
        if place := factor.kind.level(factor):
            old = lowest.get(key := (factor.kind, place[0]))
            lowest[key] = old if old and old[0] <= place[1] else (place[1], factor)
    # A term that is zero still sets the level to which the others are lowered.
    floor = [Term(region.field.zero, ((factor, 1),)) for _, factor in lowest.values()]
    basis: dict[Hashable, Term] = {}
    vectors: dict[Copy, Vector] = {copy: {} for copy in copies}
    for copy, term in copies.items():
        for _, total in collect([term, *floor], region):
            shape = (
                (split_integer(f.args[0])[0] if f.kind is GAMMA else f, e) for f, e in total.factors
            )
            unit = basis.setdefault(name := frozenset(shape), pure(total))
            vectors[copy][name] = quotient(total, unit, region) or region.field.zero
    for group in basis:
        below = common_denominator(v[group] for v in vectors.values() if group in v)
        for vector in (v for v in vectors.values() if group in v):
            vector[group] *= below
    return vectors


def _summands(column: _Column, one: Ratio) -> list[tuple[Copy, Ratio]]:
    if not column.across:
        return [((part, column.shift), one) for part in range(column.part)]
    later = column.part, _moved(column.shift, column.across)
    return [
        (later, column.weight.shift(column.across)),
        ((column.part, column.shift), -column.weight),
    ]


def _entries(summands: list[tuple[Copy, Ratio]], vectors: Mapping[Copy, Vector]) -> Vector:
    found: Vector = {}
    for copy, weight in summands:
        for group, value in vectors[copy].items():
            found[group] = value * weight + found.get(group, 0)
    return found


def _by_monomial(vector: Vector, places: Sequence[int]) -> dict[Hashable, dict[Any, Any]]:
    """For each group and monomial in the indices, the terms of its coefficient."""
    found: dict[Hashable, dict[Any, Any]] = {}
    for group, value in vector.items():
        for exponents, c in zip(value.top.monoms(), value.top.coeffs()):
            others = tuple(0 if i in places else e for i, e in enumerate(exponents))
            found.setdefault((group, *[exponents[i] for i in places]), {})[others] = c
    return found


def _supports(columns: Sequence[Vector], places: Sequence[int]) -> Iterator[list[int]]:
    """For each column that earlier ones span modulo a prime: those that it needs, and itself."""
    tables = [_by_monomial(column, places) for column in columns]
    rows = {key: place for place, key in enumerate({key: 0 for table in tables for key in table})}
    matrix = nmod_mat(len(rows), len(columns), _PRIME)
    for place, table in enumerate(tables):
        tick()
        for key, terms in table.items():
            (c,) = terms.values()
            matrix[rows[key], place] = int(c.p) * pow(int(c.q), -1, _PRIME) % _PRIME
    reduced, rank = matrix.rref()
    pivots: list[int] = []
    for place in range(len(columns)):
        if len(pivots) < rank and int(reduced[len(pivots), place]):
            pivots.append(place)
        else:
            yield [*(x for row, x in enumerate(pivots) if int(reduced[row, place])), place]


def _solved(terms: Terms, columns: list[_Column], region: Region) -> Iterator[Relation]:
    """Relations that end with a copy of the summand. The differences come first in `columns`."""
    return (_relation(terms, solution) for solution in _solutions(terms, columns, region))


def _solutions(
    terms: Terms, columns: list[_Column], region: Region
) -> Iterator[list[tuple[_Column, Ratio]]]:
    field = region.field
    sums = [_summands(column, field.one) for column in columns]
    copies = sorted({copy for summands in sums for copy, _ in summands})
    shifted = {x: _shifted(terms[x[0]].over(), x[1]) for x in copies}
    vectors = _coordinates(shifted, far_inside(terms, loose(region)))
    places = [field.places[x] for x in indices(field)[: len(terms[0].spans)]]
    random, others = Random(0), (i for i in range(len(field.names)) if i not in places)
    point: dict[str | int, Any] = {i: random.randrange(10**4, 10**5) for i in others}
    numbers = {
        copy: {x: Ratio(field, value.top.subs(point)) for x, value in vector.items()}
        for copy, vector in vectors.items()
    }
    for support in _supports([_entries(summands, numbers) for summands in sums], places):
        if not columns[support[-1]].across:
            tables = [_by_monomial(_entries(sums[place], vectors), places) for place in support]
            keys = {key: 0 for table in tables for key in table}
            entries = [[field.context.from_dict(t.get(key, {})) for key in keys] for t in tables]
            if weights := null_vector(entries, field):
                yield list(zip((columns[place] for place in support), weights))


def _differences(terms: Terms, shifts: Sequence[Shift], degree: int, reach: int) -> list[_Column]:
    field = terms[0].scale.field
    names = indices(field)[: len(terms[0].spans)]
    powers = sorted(product(range(degree + 1), repeat=len(names)), key=sum)
    monomials = (zip(names, e) for e in powers if sum(e) <= degree)
    weights = [prod((field.variables[x] ** e for x, e in m), start=field.one) for m in monomials]
    copies = list(shifts)
    for name in names:
        copies = [_moved(shift, name, by) for by in (0, -1, 1)[:reach] for shift in copies]
    choices = product(weights, names[::-1], copies, range(len(terms)))
    return [_Column(shift, name, weight, part) for weight, name, shift, part in choices]


def _relation(terms: Terms, solution: Iterable[tuple[_Column, Ratio]]) -> Relation:
    name, inner = indices(terms[0].scale.field)[0], terms[0].spans[1:]
    coefficients, primitive = [], []
    for column, c in solution:
        steps = dict(column.shift)
        if column.across == name:
            copy = _shifted(terms[column.part].over(), column.shift)
            primitive.append(copy.scaled(-c * column.weight))
        elif not column.across:
            by = steps.pop(name, 0)  # A copy at another index differs by a difference.
            for i, term in product(range(min(by, 0), max(by, 0)), terms):
                copy = _shifted(term.over(), _moved(column.shift, name, i - by))
                primitive.append(copy.scaled(-c if by > 0 else c))
            coefficients.append((steps, c))
    return Relation(coefficients, tuple(x.over(*inner) for x in primitive))


def _places(factor: Factor) -> int:
    """How many arguments its recurrence shifts. The others are parameters."""
    return factor.kind.places if isinstance(factor.kind, Own) else min(len(factor.args), 2)


def _moving_names(factor: Factor) -> frozenset[str]:
    return frozenset().union(*(x.names for x in factor.args[: _places(factor)]))


def _out_of_step(term: Term) -> Terms:
    """Where an author's function stands beside another factor with a recurrence, the term with
    that factor alone shifted. An antidifference may need it, and it is no copy of the term."""
    names = indices(term.scale.field)
    recurrent = [f for f, e in term.factors if is_recurrent(f) and e > 0 and f.names & {*names}]
    if not recurrent[1:] or not any(isinstance(f.kind, Own) for f in recurrent):
        return []
    old = min(recurrent, key=lambda f: (isinstance(f.kind, Own), len(_moving_names(f))))
    count = _places(old)
    steps = (x for x in product((0, 1), repeat=count) if any(x))
    moved = ((*(x - by for x, by in zip(old.args, step)), *old.args[count:]) for step in steps)
    return [
        term._replace(factors=merged([*term.factors, (old, -1), (Factor(old.kind, args), 1)]))
        for args in moved
    ]


def moving_bases(term: Term) -> list[Ratio]:
    """The bases of powers such as Abel's (x + k)^(k - 1)."""
    name = indices(term.scale.field)[0]
    powers = (f.args for f, _ in term.factors if f.kind is POWER)
    return [base for base, z in powers if name in base.names and name in z.names]


def _keeping_bases(shift: Shift, bases: list[Ratio], region: Region) -> Shift | None:
    """The shift with one of a real symbol in each base, so that no base changes."""
    for base in bases:
        gap = (_shifted(Term(base), shift).scale - base).whole
        slopes = {x: (base.shift(x) - base).whole for x in sorted(base.names - region.integers)}
        units = (x for x, slope in slopes.items() if slope in (1, -1))
        if gap is None or (gap and (name := next(units, None)) is None):
            return None
        shift = _moved(shift, str(name), -gap * (slopes[str(name)] or 0)) if gap else shift
    return shift if all(_shifted(Term(x), shift).scale == x for x in bases) else None


def _outer_shifts(term: Term, main: str, order: int, goal: Zero) -> list[Shift]:
    """In rising order. Besides the main variable, those in a factor with a recurrence move."""
    names = frozenset().union(*(f.names for f, _ in term.factors if is_recurrent(f)))
    index = indices(goal.region.field)[0]
    plain = Term(term.scale, tuple(x for x in term.factors if not x[0].kind.level(x[0])))
    if term.spans and shift_ratio(plain, {index: 1}, goal.region) is None:
        names = term.names  # As in the sum of binomial(n, k) k^m, which no shift of n alone fits.
    for factor in (f for f, _ in term.factors if isinstance(f.kind, Own)):
        names = names.difference(*(x.names for x in factor.args[_places(factor) :]))
    others = sorted(names & goal.free & goal.region.integers - {main})[:3]
    ranges = [range(order + 1), *[range(min(order, 3 - len(others) // 2) + 1)] * len(others)]
    steps = (zip((main, *others), x) for x in product(*ranges))
    return [tuple(sorted((x, by) for x, by in shift if by)) for shift in steps]


def indefinite(terms: Terms, goal: Zero) -> tuple[Term, ...]:
    """An antidifference of a summand that has factors with a recurrence, or nothing."""
    name = indices(goal.region.field)[0]
    moving = [f for term in terms for f, _ in term.factors if is_recurrent(f) and name in f.names]
    names = frozenset().union(*(f.names for f in moving)) & goal.free & goal.region.integers
    shifts: list[Shift] = [()]
    for x in sorted(names)[:2] if len(terms) == 1 and not _out_of_step(terms[0]) else ():
        shifts += [_moved(shift, x, by) for by in (1, -1) for shift in shifts]
    degree = min(max(*(term.scale.degree(name) for term in terms), 0) + 1, 6)
    # A factor of the scale need not be one of the antidifference.
    bare = [pure(term).scaled(term.scale.denominator.inverse()).over(*term.spans) for term in terms]
    bare += [variant for term in bare for variant in _out_of_step(term)]
    differences = _differences(bare, shifts, degree, 3)
    columns = [c._replace(part=c.part + len(terms)) for c in differences]
    if moving and len(columns) <= _MOST_COLUMNS:
        for ((_, c),), primitive in _solved(
            [*terms, *bare], [*columns, _Column((), part=len(terms))], goal.region
        ):
            return tuple(x.scaled(c.inverse()) for x in primitive)
    return ()


def modulo(term: Term, known: Terms, goal: Zero) -> tuple[list[Ratio], Terms] | None:
    """Multiples of the `known` summands, and an antidifference of the term less these."""
    terms = [x.over(*term.spans) for x in (*known, term)]
    degree = min(max(term.scale.degree(indices(goal.region.field)[0]), 0) + 1, 6)
    differences = [c for c in _differences(terms, [()], degree, 1) if c.part < len(known)]
    copies = [_Column((), part=part + 1) for part in range(len(terms))]
    for solution in _solutions(terms, [*differences, *copies], goal.region):
        last, scale = solution[-1]
        if last == copies[-1]:
            sums = [(c.part, weight / scale) for c, weight in solution if not c.across]
            weights = [-sum((w for p, w in sums if p > i), scale * 0) for i in range(len(known))]
            return weights, [x.scaled(scale.inverse()) for x in _relation(terms, solution)[1]]
    return None


def relations(term: Term, main: str, stage: tuple[int, int, int], goal: Zero) -> Iterator[Relation]:
    """Recurrences of the term, or of its sum, whose highest shift is in the variable `main`."""
    order, degree, reach = stage
    shifts, name = _outer_shifts(term, main, order, goal), indices(goal.region.field)[0]
    terms = [term]
    if bases := moving_bases(term):
        moved = (
            _moved(shift, name, by)
            for shift in shifts
            for by in range(dict(shift).get(main, 0) + 1)
        )
        kept = (_keeping_bases(shift, bases, goal.region) for shift in moved)
        columns = [_Column(shift, part=1) for shift in kept if shift is not None]
        # The highest shift must be the only one of its order, so the others are mirrored.
        columns = [_Column(tuple((x, -by) for x, by in c.shift), part=1) for c in columns[::-1]]
    else:
        terms += _out_of_step(term) if term.spans else []
        differences = _differences(terms, shifts, degree, reach) if term.spans else []
        columns = differences + [_Column(shift, part=1) for shift in shifts]
    if 1 < len(columns) <= _MOST_COLUMNS:
        yield from (x for x in _solved(terms, columns, goal.region) if len(x.coefficients) > 1)


def common_relations(main: str, order: int, goal: Zero) -> Iterator[Relation]:
    """Recurrences of all the terms of a goal together, none of which is a sum."""
    terms = [like.total for like in goal.groups]
    factors = tuple(item for term in terms for item in term.factors)
    shifts = _outer_shifts(Term(goal.region.field.one, factors), main, order, goal)
    columns = [_Column(shift, part=len(terms)) for shift in shifts]
    yield from (x for x in _solved(terms, columns, goal.region) if len(x.coefficients) > 1)
