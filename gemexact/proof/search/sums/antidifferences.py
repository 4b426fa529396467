"""Indefinite sums with harmonic numbers and logarithms, by parts and by partial fractions.

As in Karr's algorithm, the highest powers of such factors are removed first. What cannot be summed
is left in a form that does not depend on how it was typed, so that equal sums cancel.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from math import factorial

from gemexact.algebra.ratio import Ratio
from gemexact.checker.arithmetic import multiply, negate
from gemexact.checker.collect import collect, split_integer
from gemexact.checker.kinds.logarithm import LOG, LOGGAMMA
from gemexact.checker.kinds.polygamma import POLYGAMMA, step
from gemexact.checker.region import Region
from gemexact.checker.terms import Span, Term, Terms, index_name, index_of, inside
from gemexact.hypergeometric.gosper import telescoper
from gemexact.proof.search.shapes import loose, pure, shift_ratio, slow_degree, split_slow

_MOST_ROUNDS = 100


def antidifference(term: Term, region: Region) -> Term | None:
    """Gosper's, for a hypergeometric term."""
    name = index_name(region.field)
    ratio = shift_ratio(pure(term), {name: 1}, region)
    found = None if ratio is None else telescoper(ratio, [term.scale], name)
    return found and pure(term).scaled(found.certificate / found.coefficients[0])


def _at(value: Ratio, name: str, point: Ratio) -> Ratio:
    """The value at a point that need not be a polynomial."""
    top, bottom = (
        sum((p.coefficient(name, i) * point**i for i in range(p.degree(name) + 1)), p.field.zero)
        for p in value.sides()
    )
    return top / bottom


def poles(value: Ratio, name: str) -> Iterator[tuple[Ratio, Ratio, int]]:
    """The partial fractions c/z^e in which z is the variable plus a constant, as (c, z, e)."""
    for factor, order in value.denominator.factors()[1]:
        if factor.degree(name) == 1:
            z = factor / factor.leading(name)
            for e in range(order, 0, -1):
                if c := _at(value * z**e, name, z.field.variables[name] - z):
                    value -= c * z**-e
                    yield c, z, e


def _of_fractions(term: Term, slow: Term, within: Region) -> Terms:
    """For a rational function of the index, times powers of polygamma functions."""
    name, one = index_name(within.field), within.field.one
    letters = {(f.args[0].whole, split_integer(f.args[-1])[0]): (f, e) for f, e in slow.factors}
    usual = all(
        f.kind is POLYGAMMA and f.args[1].shift(name) - f.args[1] in (1, -1)
        for f, _ in slow.factors
    )
    fractions, found, rest = list(poles(term.scale, name)), [], term.scale
    for c, z, e in fractions:
        rest -= c * z**-e
        falling = within.holds(-z) or any(base == split_integer(-z)[0] for _, base in letters)
        at, size = (1 - z, one * factorial(e - 1)) if falling else (z, step(e - 1, one))
        letter = e - 1, split_integer(at)[0]
        # Only the highest letter is brought in, so that each sum is left in one form.
        if usual and all((m, str(base)) <= (letter[0], str(letter[1])) for m, base in letters):
            power = letters[letter][1] + 1 if letter in letters else 1
            found.append(POLYGAMMA(one * (e - 1), at).scaled(c / size / power))
            continue
        places = [1 - f.args[-1] if falling else f.args[-1] for f, _ in slow.factors]
        near = *places, *sorted((y for _, y, _ in fractions), key=Ratio.offset)
        distance = next(d for x in near if (d := (z - x).whole) is not None)
        passed = (c * (z - i) ** -e for i in range(1 + min(distance, 0), 1 + max(distance, 0)))
        found.append(Term(sum(passed, one * 0) * (1 if distance > 0 else -1)))
    if rest and (other := antidifference(Term(rest), within)):
        found.append(other)
    return [part.times(pure(term)).times(slow) for part in found if part.scale]


def _of_alternating(term: Term, within: Region) -> Terms:
    """(-1)^k/z^e is the difference of (-1)^k times two polygammas at half the argument."""
    name, one = index_name(within.field), within.field.one
    found, rest = [], term.scale
    for c, z, e in poles(term.scale, name):
        if not within.holds(-z):
            rest -= c * z**-e
            size = c / step(e - 1, one) / 2**e
            for at, sign in ((z / 2, 1), ((z + 1) / 2, -1)):
                found.append(POLYGAMMA(one * (e - 1), at).scaled(size * sign).times(pure(term)))
    other = antidifference(pure(term).scaled(rest), within) if rest and found else None
    return found + ([other] if other else [])


def _leading(total: Term, within: Region) -> Terms:
    """An antidifference up to lower powers of the slow factors."""
    name = index_name(within.field)
    term, slow = split_slow(total, {name})
    logarithms = [(f, e) for f, e in term.factors if f.kind is LOG and name in f.names]
    if logarithms:
        (((_, (x,), _), e), *others) = logarithms
        rest = Term(term.scale, tuple(item for item in term.factors if item not in logarithms))
        if others or e != 1 or slow.factors or name in rest.names or name in x.denominator.names:
            return []
        if x.degree(name) != 1:
            return []
        slope = x.leading(name)
        sign = within.sign(slope)
        linear = LOG(slope * sign).scaled(index_of(within.field))
        gamma = LOGGAMMA(x / slope) if sign > 0 else LOGGAMMA(1 - x / slope).scaled(-1)
        return [rest.times(linear), rest.times(gamma)]
    if found := antidifference(term, within):
        return [found.times(slow)]
    ratio = shift_ratio(pure(term), {name: 1}, within)
    if ratio == 1:
        return _of_fractions(term, slow, within)
    return _of_alternating(term, within) if ratio == -1 and not slow.factors else []


def _next(term: Term) -> Terms:
    """The term at the next index, in which a polygamma of a falling argument keeps that argument.

    The normal form takes the lowest one, which would else move towards its poles with each round.
    """
    field = term.scale.field
    name = index_name(field)
    parts = [Term(term.scale.shift(name))]
    for factor, e in term.factors:
        z = factor.args[-1]
        if factor.kind is POLYGAMMA and z.shift(name) - z == -1:
            moved = [POLYGAMMA(*factor.args), Term(-step(factor.args[0].whole or 0, z - 1))]
            parts = reduce(multiply, [moved] * e, parts)
        else:
            parts = multiply(parts, [Term(field.one, ((factor, e),)).at(index_of(field) + 1)])
    return parts


def partial_antidifference(terms: Terms, span: Span, region: Region) -> Terms:
    """Terms whose difference leaves of these summands only what could not be summed."""
    within, formal = inside(region, (span,)), loose(region)
    left, primitive = [term.over() for term in terms], list[Term]()
    for _ in range(_MOST_ROUNDS):
        left = sorted((like.total for like in collect(left, formal)), key=slow_degree)
        if not (found := next(filter(None, (_leading(x, within) for x in left[::-1])), None)):
            return [like.total for like in collect(primitive, formal)]
        primitive += found
        left += found + negate([part for term in found for part in _next(term)])
    return []
