"""Recurrences that remove one kind of term from a goal."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, product
from typing import NamedTuple

from gemexact.algebra.ratio import Ratio
from gemexact.checker.goals import Zero
from gemexact.checker.obstacles import Unsettled
from gemexact.checker.region import Region
from gemexact.checker.rules.steps import Proof
from gemexact.checker.sequences import Sequence
from gemexact.checker.terms import INNER, Term, index_name
from gemexact.hypergeometric.gosper import telescoper
from gemexact.hypergeometric.linear import dependency
from gemexact.proof.search.shapes import is_recurrent, pure, shift_ratio, slow_degree, split_slow
from gemexact.proof.search.steps import Advice, Move
from gemexact.proof.search.sums import ansatz, inner_recurrences, stirling

LARGEST_ORDER = 10


class Recurrence(NamedTuple):
    """sum(c_i T(name + i)) is zero, or for a summand, the difference of `antidifference`."""

    name: str
    coefficients: list[Ratio]
    antidifference: Term | None = None

    def advice(self, term: Term) -> Advice | None:
        found = self.antidifference and term.span
        return (
            Advice((self.antidifference,), term.spans[0]) if found and self.antidifference else None
        )


def variables(term: Term, goal: Zero) -> list[str]:
    """The integer variables of a term. Those that lengthen its range come first."""
    low, high = term.span or (goal.region.field.zero, None)
    length = -low if high is None else high - low
    ends = [end for span in term.spans for end in span if end is not None]
    names = term.names.union(*(end.names for end in ends)) & goal.free & goal.region.integers

    def rank(name: str) -> tuple[bool, bool, str]:
        slope = (length.shift(name) - length).constant
        return not slope, not (slope and slope > 0), name

    return sorted(
        (x for x in names if all((e.shift(x) - e).whole is not None for e in ends)), key=rank
    )


def annihilator(term: Term, name: str, region: Region) -> Recurrence | None:
    """Zeilberger's creative telescoping for a summand, and the term ratio for anything else."""
    index = index_name(region.field)
    if len(term.spans) == 1 and (found := stirling.row_recurrence(term, name, region)):
        return Recurrence(name, found)
    term, slow = split_slow(term, {name, index} if term.span else {name})
    if (step := shift_ratio(pure(term), {name: 1}, region)) is None:
        return None
    ratio = shift_ratio(pure(term), {index: 1}, region) if term.span else None
    if ratio is not None and (ratio.names | term.scale.names).intersection(INNER):
        ratio = None
    if (step * term.scale.shift(name) / term.scale).names.intersection(INNER):
        return None
    multiples = [term.scale]
    for _ in range(LARGEST_ORDER if ratio is not None else 3):
        multiples.append(multiples[-1].shift(name) * step)
        if ratio is None or (
            len(multiples) == 2 and index not in (multiples[1] / term.scale).names
        ):
            if coefficients := dependency(multiples, index):
                return Recurrence(name, coefficients)
        elif answer := telescoper(ratio, multiples, index):
            primitive = pure(term).scaled(answer.certificate).times(slow).over(*term.spans[1:])
            return Recurrence(name, answer.coefficients, primitive)
    return None


def general_annihilator(term: Term, name: str, goal: Zero) -> tuple[Recurrence, Advice] | None:
    """For a sum with a factor that has a recurrence: one in this variable alone."""
    alone = replace(goal, free=frozenset([name]))
    for stage in ansatz.STAGES[:3] if any(is_recurrent(f) for f, _ in term.factors) else ():
        for entries, primitive in ansatz.relations(term, name, stage, alone):
            found = {shift.get(name, 0): c for shift, c in entries}
            if min(found) == 0 and all(shift.keys() <= {name} for shift, _ in entries):
                coefficients = [found.get(i, goal.region.field.zero) for i in range(max(found) + 1)]
                return Recurrence(name, coefficients), Advice(primitive, term.spans[0])
    return None


def induction(recurrence: Recurrence, region: Region) -> Proof:
    """Upwards from a lower bound, or else downwards."""
    name = recurrence.name
    slopes = [
        form.coefficient(name, 1).whole or 0
        for form, _ in region.facts
        if form.is_affine and form.names <= region.integers
    ]
    low, high = region.bounds(name)
    entries = [[{name: i} if i else {}, str(c)] for i, c in enumerate(recurrence.coefficients) if c]
    if low or max(slopes, default=0) > 0:
        return {"rule": "induction", "recurrence": entries[::-1]}
    if high or min(slopes, default=0) < 0:
        return {"rule": "induction", "recurrence": entries}
    raise Unsettled(region.field.variables[name])


def _first_to_remove(goal: Zero) -> Term:
    """Sums go first, since they leave terms behind; and of those the deepest and the slowest."""

    def rank(term: Term) -> tuple[int, ...]:
        return (
            -len(term.spans),
            -len(ansatz.moving_bases(term)),
            -slow_degree(term),
            len(term.factors) * bool(term.spans),
            len(term.scale.top),
        )

    return min((like.total for like in goal.groups), key=rank)


def candidates(goal: Zero) -> Iterator[tuple[Term, str]]:
    """A term to remove by a recurrence in one variable, and that variable."""
    totals, term = [like.total for like in goal.groups], _first_to_remove(goal)
    if term.spans:
        yield from ((term, name) for name in variables(term, goal))
    elif len(totals) > 1:
        for name in sorted({x for total in totals for x in variables(pure(total), goal)}):
            parts = (pure(split_slow(total, {name})[0]) for total in totals)
            if all(shift_ratio(part, {name: 1}, goal.region) for part in parts):
                yield term, name


def by_inner_recurrence(goal: Zero) -> Move | None:
    """An induction that removes a double sum, whose inner sum has a recurrence of its own."""
    term = _first_to_remove(goal)
    layered = inner_recurrences.is_layered(term, goal.region, INNER[0])
    for main in variables(term, goal)[:1] if layered else ():
        for coefficients, primitive in inner_recurrences.relations(term, main, goal):
            entries = [[shift, str(c)] for shift, c in coefficients[::-1] if c]
            advice = Advice(primitive, term.spans[0])
            return Move([{"rule": "induction", "recurrence": entries}], False, advice)
    return None


def general_inductions(goal: Zero) -> Iterator[Move]:
    """Inductions that remove a multiple sum, or a term that is not hypergeometric."""
    name, term = index_name(goal.region.field), _first_to_remove(goal)
    if not term.spans:
        special = [x.total for x in goal.groups if any(is_recurrent(f) for f, _ in x.total.factors)]
        term = min(special, key=lambda x: len(x.factors), default=term)
    plain = pure(split_slow(term, {name})[0])
    unusual = term.spans and shift_ratio(plain, {name: 1}, goal.region) is None
    if not (term.spans[1:] or unusual or any(is_recurrent(f) for f, _ in term.factors)):
        return
    names = variables(term, goal)[:4]
    if not term.spans and any(isinstance(f.kind, Sequence) for f, _ in term.factors):
        for order, main in product((1, 2, 3, 4), names):
            for coefficients, _ in islice(ansatz.common_relations(main, order, goal), 1):
                entries = [[shift, str(c)] for shift, c in coefficients[::-1] if c]
                yield Move([{"rule": "induction", "recurrence": entries}], False)
                return
    for stage in ansatz.STAGES:
        for main in names.copy():
            for coefficients, primitive in islice(ansatz.relations(term, main, stage, goal), 1):
                if (
                    not term.spans
                    and len(coefficients) > 2
                    and len({*chain(*(s for s, _ in coefficients))}) > 1
                ):
                    continue
                names.remove(main)
                if main in goal.region.integers and not any(goal.region.bounds(main)):
                    raise Unsettled(goal.region.field.variables[main])
                entries = [[shift, str(c)] for shift, c in coefficients[::-1] if c]
                advice = Advice(primitive, term.spans[0]) if term.spans else None
                yield Move([{"rule": "induction", "recurrence": entries}], False, advice)
