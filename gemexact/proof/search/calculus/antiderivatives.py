"""Antiderivatives, and recurrences of integrals after Almkvist and Zeilberger, by an ansatz."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import permutations
from math import prod
from random import Random
from typing import Any

from gemexact.algebra.ratio import Ratio
from gemexact.checker.arithmetic import negate
from gemexact.checker.calculus.derivatives import derivative
from gemexact.checker.calculus.integrals import ends_of
from gemexact.checker.collect import collect
from gemexact.checker.goals import Zero
from gemexact.checker.kinds.logarithm import LOG
from gemexact.checker.kinds.power import STRETCHED
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.region import Region
from gemexact.checker.replay import apply
from gemexact.checker.rules.integrals import integrands
from gemexact.checker.rules.steps import Proof
from gemexact.checker.terms import DUMMY, Span, Term, Terms
from gemexact.formula.nodes import is_index_name
from gemexact.hypergeometric.linear import common_denominator, null_vector
from gemexact.proof.search.shapes import pure, quotient
from gemexact.proof.search.steps import Plan, span_arguments, tentative, write_term

_LARGEST_BASIS, _HIGHEST_ORDER = 24, 3
Vector = dict[int, Ratio]


class _Basis:
    """Products of special factors, of which the terms are rational multiples."""

    def __init__(self, region: Region) -> None:
        self.region, self.terms = region, list[Term]()

    def vector(self, terms: Terms) -> Vector:
        found: Vector = {}
        for _, total in collect(terms, self.region):
            if total.spans or len(self.terms) > _LARGEST_BASIS:
                raise Obstacle("no antiderivative was found")
            for place, other in enumerate([*self.terms, pure(total)]):
                if (ratio := quotient(total, other, self.region)) is not None:
                    self.terms[place : place + 1] = [other]
                    found[place] = ratio + found.get(place, 0)
                    break
        return found


def _telescoper(copies: Sequence[Terms], region: Region) -> tuple[list[Ratio], Terms] | None:
    """Coefficients, the last one not 0, for which the copies add up to the derivative of terms."""
    field, basis = region.field, _Basis(region)
    x, sides = field.variables[DUMMY], [basis.vector(terms) for terms in copies]
    values = [value for side in sides for value in side.values()]
    poles = [f for f in common_denominator(values).factors()[1] if DUMMY in f[0].names]
    below = prod((pole**e for pole, e in poles), start=field.one)
    for term in basis.terms.copy():
        if all(f.kind is LOG for f, _ in term.factors if DUMMY in f.names):
            for pole, _ in poles:
                basis.vector([term.times(LOG(pole * region.sign(pole)))])
    # Derivatives may bring in new products without end, as those of exp(x^p) do.
    first = len(basis.terms)
    slopes: list[Vector] = []
    for term in basis.terms:
        if len(slopes) < first or not any(f.kind is STRETCHED for f, _ in term.factors):
            slopes.append(basis.vector(derivative([term], DUMMY, region)))
        else:
            break
    highest = max([value.degree(DUMMY) for value in values] + [0]) + below.degree(DUMMY) + 2
    trials = [(place, x**i / below) for i in range(highest + 1) for place in range(len(slopes))]

    def columns(places: Iterable[int], value: Callable[[Ratio], Ratio]) -> list[list[Any]]:
        """The derivatives of some trials, and then the copies, as vectors of polynomials."""
        vectors = []
        for place, ratio in (trials[i] for i in places):
            column = {other: value(c) * value(ratio) for other, c in slopes[place].items()}
            vectors.append(column | {place: value(ratio).derivative(DUMMY) + column.get(place, 0)})
        vectors += ({place: value(c) for place, c in side.items()} for side in sides)
        rows = []
        for place in range(len(basis.terms)):
            common = common_denominator(row := [v.get(place, field.zero) for v in vectors])
            row = [c * common for c in row]
            powers = range(max(c.degree(DUMMY) for c in row) + 1)
            rows += [[c.coefficient(DUMMY, i).top for c in row] for i in powers]
        return list(map(list, zip(*rows)))

    # Numbers for the symbols show quickly whether there is a solution, and which trials it needs.
    random = Random(0)
    point = {y: field.number(random.randrange(10**4, 10**5)) for y in field.names if y != DUMMY}
    rough = null_vector(columns(range(len(trials)), lambda c: c.substitute(point)), field)
    needed = [i for i, weight in zip(range(len(trials)), rough or ()) if weight]
    if not rough or not (weights := null_vector(columns(needed, lambda c: c), field)):
        return None
    trials = [trials[i] for i in needed]
    scales = [field.zero] * len(slopes)
    for (place, ratio), weight in zip(trials, weights):
        scales[place] -= ratio * weight
    return weights[len(trials) :], [t.scaled(c) for t, c in zip(basis.terms, scales) if c]


def _step(ends: Span, primitive: Terms) -> Proof:
    value = list(map(write_term, primitive))
    return {"rule": "antiderivative", **span_arguments(ends), "value": value}


def ranges(goal: Zero) -> list[Span]:
    """Those of the goal's integrals."""
    return list(dict.fromkeys(ends_of(f) for term in goal.terms for f, _ in term.integrals))


def _by_ansatz(ends: Span, goal: Zero) -> Proof | None:
    inner, _ = integrands(goal, ends)
    if not inner.given:
        return None
    if not inner.groups:
        return _step(ends, [])
    if found := _telescoper([inner.terms], inner.region):
        return _step(ends, [term.scaled(found[0][0].inverse()) for term in found[1]])
    return None


def _by_the_other_side(ends: Span, place: int, goal: Zero) -> Proof | None:
    """Where an end is a symbol, the other terms tell the antiderivative as a function of it."""
    (inner, others), end = integrands(goal, ends), ends[place]
    if not end or len(end.names) != 1 or end != end.field.variables[name := min(end.names)]:
        return None
    if not inner.given or any(name in term.names for term in inner.terms):
        return None
    primitive = [
        x.substitute({name: end.field.variables[DUMMY]}) for x in others if name in x.names
    ]
    return _step(ends, negate(primitive) if place else primitive)


def _with_sums(ends: Span, goal: Zero) -> Proof | None:
    """The integrands may cancel in a way that takes further steps to show."""
    inner, _ = integrands(goal, ends)
    return _step(ends, []) if len(inner.groups) > 1 else None


def plans(goal: Zero) -> Iterator[Plan]:
    """Steps that take away all the integrals over one range."""
    for first, second in permutations(ranges(goal), 2):
        if first[1] is not None and first[1] == second[0]:
            step = {"rule": "extend", **span_arguments(first), "to": span_arguments(second)["high"]}
            yield tentative(step.copy)
    for ends in ranges(goal):
        yield tentative(partial(_by_ansatz, ends, goal))
        yield from (tentative(partial(_by_the_other_side, ends, x, goal)) for x in (1, 0))
        yield tentative(partial(_with_sums, ends, goal))
    for name in shifted_symbols(goal):
        if name in goal.region.integers:
            yield tentative(partial(_induction, name, goal))


def _induction(name: str, goal: Zero) -> Proof | None:
    if not (coefficients := recurrence(goal, name)):
        return None
    entries = [[{name: i}, str(c)] for i, c in enumerate(coefficients) if c]
    return {"rule": "induction", "recurrence": entries[::-1]}


def evaluated(goal: Zero) -> Zero:
    """The goal with each integral that has an antiderivative replaced by its value."""
    for ends in ranges(goal):
        if step := _by_ansatz(ends, goal):
            goal = apply(goal, step)[-1]  # type: ignore[assignment]
    return goal


def shifted_symbols(goal: Zero) -> list[str]:
    """The symbols in which an integral may have a recurrence, the likeliest first."""
    factors = [f for term in goal.terms for f, _ in term.integrals]
    names = {x for f in factors for x in f.names & goal.free}
    names -= {x for f in factors for end in f.args for x in end.names}
    return sorted(names, key=lambda x: (x not in goal.region.integers, not is_index_name(x), x))


def recurrence(goal: Zero, name: str) -> list[Ratio] | None:
    """Coefficients for which the shifted copies of the goal's integrals add up to their ends."""
    if len(found := ranges(goal)) != 1:
        return None
    inner, x = integrands(goal, found[0])[0], goal.region.field.variables[name]
    copies = [inner.terms]
    with suppress(Obstacle):
        if _telescoper(copies, inner.region):
            return None
        for order in range(1, _HIGHEST_ORDER + 1):
            copies.append([term.substitute({name: x + order}) for term in inner.terms])
            if solution := _telescoper(copies, inner.region):
                monic = [c / solution[0][-1] for c in solution[0]]
                return [c * common_denominator(monic) for c in monic]
    return None
