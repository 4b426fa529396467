"""Matching a finite sum, in which the index stands in the base of a power, to a stored lemma."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from gemexact.algebra.ratio import Ratio
from gemexact.checker.goals import Zero
from gemexact.checker.kinds.gamma import GAMMA
from gemexact.checker.kinds.power import POWER
from gemexact.checker.rules.steps import Proof
from gemexact.checker.terms import Term, index_name, index_of, inside
from gemexact.proof.lemmas import ABEL, DIFFERENCE, lemma_step
from gemexact.proof.search.shapes import regularized, simplified
from gemexact.proof.search.steps import Move, span_arguments, write_term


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
    for x, z in lines if len(lines) == 1 else ():
        for m in (z + by for by in range(-2, 5) if name not in z.names):
            yield DIFFERENCE, {"x": x, "m": m}, POWER(x + k, m).times(POWER(-n.field.one, k))


def by_lemma(term: Term, goal: Zero) -> Move | None:
    """For one of Abel's sums, or a difference of a power, over the whole of its range."""
    (low, high), field = term.spans[0], goal.region.field
    name, k = index_name(field), index_of(field)
    if high is None or not any(
        f.kind is POWER and name in f.args[0].names for f, _ in term.factors
    ):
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
