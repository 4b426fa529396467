"""Matching a finite sum to a stored lemma, where a shift changes the base of a power."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from gemexact.algebra.ratio import Ratio
from gemexact.checker.goals import Zero
from gemexact.checker.kinds.gamma import GAMMA
from gemexact.checker.kinds.power import POWER
from gemexact.checker.rules.steps import Proof
from gemexact.checker.terms import Term, index_name, index_of, inside
from gemexact.hypergeometric.gosper import normal_form, telescoper
from gemexact.proof.lemmas import ABEL, BINOMIAL, DIFFERENCE, RISING_DIFFERENCE, lemma_step
from gemexact.proof.search.shapes import pure, regularized, shift_ratio, simplified
from gemexact.proof.search.steps import Move, span_arguments, write_term


def strides(term: Term) -> list[tuple[Ratio, Ratio]]:
    """The arguments of gamma(z + m)/gamma(z), where z moves with the index by no whole step."""
    name = index_name(term.scale.field)
    lines = [(f.args[0], e) for f, e in term.factors if f.kind is GAMMA and f.args[0].is_polynomial]
    odd = [(z, e) for z, e in lines if z.degree(name) == 1 and z.leading(name).whole is None]
    return [
        (z, w) for (z, e), (w, f) in permutations(odd, 2) if e > 0 > f and name not in (z - w).names
    ]


def _instances(term: Term, n: Ratio) -> Iterator[tuple[str, dict[str, Ratio], Term]]:
    """A lemma, the values of its other symbols, and its term without the binomial coefficient."""
    name, k = index_name(n.field), index_of(n.field)
    powers = [(f.args[0], f.args[1] * e) for f, e in term.factors if f.kind is POWER]
    lines = [
        (base / base.leading(name) - k, z)
        for base, z in powers
        if base.is_polynomial and base.degree(name) == 1
    ]
    for (x, _), (other, _) in permutations(lines, 2):
        y = -other - n
        for (p, q), statement in ABEL.items():
            yield (
                statement,
                {"x": x, "y": y},
                POWER(x + k, k - p).times(POWER(y + n - k, n - k - q)),
            )
    sign = POWER(-n.field.one, k)
    for x, z in lines if len(lines) == 1 else ():
        for m in (z + by for by in range(-2, 5) if name not in z.names):
            yield DIFFERENCE, {"x": x, "m": m}, POWER(x + k, m).times(sign)
    for above, below in strides(term):
        x, a = below.substitute({name: n.field.zero}), -below.coefficient(name, 1)
        own = GAMMA(above).times(GAMMA(below, exponent=-1)).times(sign)
        m = above - below
        if not (1 - x - m).names and x.names:  # The checker writes rf(-k*a, m) by reflection.
            x, a, own = 1 - x - m, -a, own.times(POWER(-n.field.one, m))
        yield RISING_DIFFERENCE, {"x": x, "a": a, "m": m}, own


def by_lemma(term: Term, goal: Zero) -> Move | None:
    """For one of Abel's sums, or a difference of a power or rising factorial, as a whole."""
    (low, high), field = term.spans[0], goal.region.field
    name, k = index_name(field), index_of(field)
    moves = any(f.kind is POWER and name in f.args[0].names for f, _ in term.factors)
    if high is None or not (moves or strides(term)):
        return None
    n, moved = high - low, term.at(k + low)
    region = inside(goal.region, ((field.zero, n),))
    binomial = GAMMA(n + 1).times(GAMMA(k + 1).times(GAMMA(n - k + 1)).power(-1))
    for statement, values, own in _instances(moved, n):
        multiple = simplified(moved.times(own.times(binomial).power(-1)), region)
        if name not in multiple.names:
            shift: Proof = {"rule": "reindex", **span_arguments(term.spans[0]), "sign": 1}
            step = lemma_step(statement, write_term(regularized(multiple, region)), n=n, **values)
            return Move([shift | {"offset": str(low)}, step] if low else [step], False)
    return None


def binomial_theorem(term: Term, goal: Zero) -> Proof | None:
    """For a sum that is the binomial one up to a part that telescopes, if a base holds an integer.

    No recurrence in that integer fits such a sum, as in that of binomial(n, k) n^k.
    """
    region, high = goal.region, term.spans[0][1]
    name, k = index_name(region.field), index_of(region.field)
    bases = (f.args[0] for f, _ in term.factors if f.kind is POWER and name in f.args[1].names)
    if high is None or not any(base.names & goal.free & region.integers for base in bases):
        return None
    if (ratio := shift_ratio(pure(term), {name: 1}, region)) is None:
        return None
    above, below, polynomial = normal_form(ratio * term.scale.shift(name) / term.scale, name)
    if not above.degree(name) == below.degree(name) == 1:
        return None
    last, before = (k - x / x.leading(name) for x in (above, below))
    n, first, x = last - before - 1, before + 1, -(above / below).leading(name)
    if (last - high).whole is None or (first - term.spans[0][0]).whole is None:
        return None
    if first:
        return {"rule": "reindex", **span_arguments(term.spans[0]), "sign": 1, "offset": str(first)}
    scale = term.scale / polynomial
    if not (found := telescoper(ratio, [scale, term.scale], name)) or not found.coefficients[0]:
        return None
    own = GAMMA(n + 1).times(GAMMA(k + 1).times(GAMMA(n - k + 1)).power(-1)).times(POWER(x, k))
    multiple = pure(term).scaled(-scale * found.coefficients[0] / found.coefficients[1])
    multiple = simplified(multiple.times(own.power(-1)), region)
    if name in multiple.names:
        return None
    return lemma_step(BINOMIAL, write_term(regularized(multiple, region)), n=n, x=x)
