"""Removing polygamma values that others give, by the multiplication and reflection formulas."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache, partial
from itertools import permutations
from math import lcm

from flint import fmpq, fmpq_mat, fmpz

from gemexact.algebra.ratio import Ratio
from gemexact.checker.goals import Zero
from gemexact.checker.kinds.gamma import GAMMA
from gemexact.checker.kinds.polygamma import POLYGAMMA
from gemexact.checker.kinds.power import PI
from gemexact.checker.rules.steps import Proof
from gemexact.checker.terms import Term, merged
from gemexact.proof.search.shapes import pure, quotient, simplified
from gemexact.proof.search.steps import Move, identity

_LARGEST_DENOMINATOR = 120
Relation = Callable[[Term], Proof]


def _multiplication(m: int, q: int, x: object) -> Relation:
    if m:
        return partial(identity, "multiplication formula of polygamma", m=m, q=q, x=x)
    return partial(identity, "multiplication formula of digamma", q=q, x=x)


def _reflection(m: int, x: object) -> Relation:
    return partial(identity, f"reflection formula {m}", x=x)


def _relations(m: int, below: int, always: bool) -> Iterator[tuple[Relation, Counter[Fraction]]]:
    """Each with its coefficients of the values in (0, 1] whose denominators divide `below`."""
    for x in (Fraction(j, below) for j in range(1, below + 1)):
        for q in (int(p) for p, _ in fmpz(below).factor() if x * int(p) <= 1):
            row = Counter({x + Fraction(j, q): 1 for j in range(q)})
            row[x * q] -= q ** (m + 1)
            yield _multiplication(m, q, x), row
        if m < 4 and 2 * x < 1 and (always or x.denominator in (3, 4, 6, *(8, 12) * (not m))):
            yield _reflection(m, x), Counter({1 - x: 1, x: 1 if m % 2 else -1})


@lru_cache(maxsize=64)
def _eliminations(m: int, below: int, always: bool) -> dict[Fraction, list[tuple[Relation, fmpq]]]:
    """For each value that simpler ones give, the relations that add up to it less those."""
    relations = list(_relations(m, below, always))
    values = [Fraction(j, below) for j in range(1, below + 1)]
    values.sort(key=lambda x: (x.denominator, x), reverse=True)
    unit = range(len(relations))
    rows = [
        [*(row[x] for x in values), *(int(i == j) for j in unit)]
        for i, (_, row) in enumerate(relations)
    ]
    found = {}
    for row in fmpq_mat(rows).rref()[0].tolist() if rows else ():
        if pivot := next((x for x, entry in zip(values, row) if entry), None):
            found[pivot] = [(use, c) for (use, _), c in zip(relations, row[len(values) :]) if c]
    return found


def _occurrences(goal: Zero) -> list[tuple[int, Ratio, Term]]:
    """Each polygamma(m, z) in a term that is no sum, with the rest of that term."""
    return [
        (f.args[0].whole or 0, f.args[1], Term(term.scale, merged([*term.factors, (f, -1)])))
        for term in goal.terms
        if not term.spans
        for f, _ in term.factors
        if f.kind is POLYGAMMA
    ]


def at_numbers(goal: Zero, *, always: bool = False) -> Move | None:
    """Write a value at a rational number in simpler ones, logarithms and powers of pi.

    Unless `always`, it brings in a cotangent only where that is a sum of square roots.
    """
    found = [(m, x, rest) for m, z, rest in _occurrences(goal) if (x := z.constant) is not None]
    multiples: dict[tuple[Relation, Term], Ratio] = {}
    for m, x, rest in found:
        below = lcm(*(int(y.q) for order, y, _ in found if order == m))
        known = _eliminations(m, below, always) if below <= _LARGEST_DENOMINATOR else {}
        for use, c in known.get(Fraction(int(x.p), int(x.q)), ()):
            key = use, pure(rest)
            multiples[key] = rest.scale * c + multiples.get(key, 0)
    steps = [use(rest.scaled(scale)) for (use, rest), scale in multiples.items() if scale]
    return Move(steps) if steps else None


def at_symbols(goal: Zero) -> Proof | None:
    """Give proportional arguments one slope."""
    found = [(m, z, z - z.offset(), rest) for m, z, rest in _occurrences(goal) if z.names]
    for (m, z, slope, rest), (order, _, other, _) in permutations(found, 2):
        if m == order and (ratio := (slope / other).constant) is not None:
            if (q := abs(int(ratio.p))) > 1:
                return _multiplication(m, q, z / q)(rest.scaled(z.field.one / -(q ** (m + 1))))
            if ratio == -1 and m < 4 and z.top.leading_coefficient() < 0:
                return _reflection(m, 1 - z)(rest)
    return None


def _sine(x: Ratio) -> Term:
    return PI(x.field.one).times(GAMMA(x).times(GAMMA(1 - x)).power(-1))


def squares(goal: Zero) -> Proof | None:
    """Add up two terms that are in the ratio of the squares of a sine and its cosine."""
    region, terms = goal.region, [like.total for like in goal.groups if not like.total.spans]
    for term, other in permutations(terms, 2):
        gammas = (f.args[0] for f, _ in (*term.factors, *other.factors) if f.kind is GAMMA)
        for x in dict.fromkeys(gammas):
            sine, cosine = (_sine(y).power(-2) for y in (x, x + fmpq(1, 2)))
            if quotient(term.times(sine), other.times(cosine), region) == 1:
                return identity("theorem of Pythagoras", simplified(term.times(sine), region), x=x)
    return None
