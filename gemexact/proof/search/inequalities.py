"""Writing the gap of an inequality as a formula whose sign is evident.

Such a formula is a sum of terms that are not negative, of classical gaps such as x - 1 - log(x),
and of sums of these: an induction is its first value plus the sum of its steps.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import count, islice, permutations, product

from gemexact.algebra.ratio import Ratio
from gemexact.checker.arithmetic import multiply, negate
from gemexact.checker.goals import Claim, Zero
from gemexact.checker.growth import require_decay
from gemexact.checker.kinds.fibonacci import FIBONACCI
from gemexact.checker.kinds.gamma import GAMMA
from gemexact.checker.kinds.power import POWER
from gemexact.checker.obstacles import Obstacle, Unsettled
from gemexact.checker.region import Region
from gemexact.checker.replay import apply
from gemexact.checker.rules.signs import is_positive, read_bound
from gemexact.checker.rules.steps import Proof, read_formula
from gemexact.checker.rules.sums import summands
from gemexact.checker.terms import Term, Terms, index_name, inside, require_regular
from gemexact.checker.unfold import Unfolder
from gemexact.formula.nodes import Node
from gemexact.proof.search.gaps import Names, by_gaps, evident_sign, own_context, plain_text
from gemexact.proof.search.samples import seems_negative
from gemexact.proof.search.sums.closing import reduced
from gemexact.proof.search.sums.nested import unnested
from gemexact.proof.wording.writing import ratio_text

_MOST_INDUCTIONS, _FAR = 2, 10**6
_EXCEPTIONS = 6  # So many small values may be taken apart, before the induction starts.


def is_inequality(tree: Node) -> bool:
    """Whether a claim's tree stands for an inequality."""
    return tree.function is not None and tree.function.name.startswith("unless")


def _fresh(goal: Zero, names: Names) -> str:
    taken = {*goal.region.field.names, *names.values()}
    return next(x for i in count() for y in "jiml" if (x := f"{y}{i or ''}") not in taken)


def _by_summands(goal: Zero, names: Names, room: int) -> Iterator[str]:
    """Each summand is not negative, and nor is the rest."""
    span, index = goal.sums[0].spans[0], _fresh(goal, names)
    low, high = span
    others = goal.holding([term for term in goal.terms if term.span != span])
    # A range that ends gives a variable for the index. Its upper bound is then dropped.
    ended = [
        term.ranged((low, low + _FAR if high is None else high))
        for term in goal.terms
        if term.span == span
    ]
    inner, variable = summands(goal.holding(ended), ended[0].spans[0], nested=False)
    inner = replace(inner, region=goal.region.between(goal.region.field.variables[variable], *span))
    limits = f"{ratio_text(low, names)}, {'oo' if high is None else ratio_text(high, names)}"
    for term in islice(_evident(inner, {**names, variable: index}, room), 1):
        for rest in _evident(others, names, room):
            yield f"Sum({term}, ({index}, {limits})) + {rest}"


def _completed(goal: Zero) -> Iterator[Zero]:
    """The same value with a known series less its tail, in place of a partial sum."""
    for term in goal.sums[:1]:
        low, high = term.spans[0]
        if high is not None and term.names.isdisjoint((high - low).names):
            require_decay(term, index_name(goal.region.field), goal.region, summable=True)
            whole = reduced(goal.holding([term.over((low, None))]))
            if not whole.sums:
                rest = [like.total for like in goal.groups if like.total != term]
                yield goal.holding([*rest, *whole.terms, term.over((high + 1, None)).scaled(-1)])


def _divisors(goal: Zero, name: str) -> Iterator[Term]:
    yield Term(goal.region.field.one)
    for term in (like.total for like in goal.groups if name in like.total.names):
        with suppress(Obstacle):
            if not term.spans and (sign := evident_sign(term, goal.region)):
                require_regular(term.power(-1), goal.region)
                yield term.scaled(sign)


def _starts(goal: Zero) -> Iterator[tuple[str, int, Ratio]]:
    """An integer variable, the way up or down, and its first value on that way."""
    region = goal.region
    ends = (x for term in goal.terms for x in term.span or () if x)
    used = frozenset().union(*(x.names for x in goal.terms), *(x.names for x in ends))
    for way, name in product((1, -1), sorted(used & goal.free & region.integers)):
        n, forms = region.field.variables[name], (f for f, _ in region.facts if f.is_affine)
        starts = [n - f * way for f in forms if f.coefficient(name, 1) == way]
        for start in filter(region.is_integer, starts):
            if all(region.holds((start - other) * way) for other in starts):
                yield name, way, start


def _at(goal: Zero, terms: Terms, values: Mapping[str, Ratio]) -> Zero:
    return reduced(goal.holding(terms).substitute(values))


def _by_induction(goal: Zero, names: Names, room: int) -> Iterator[str]:
    """Over a positive term, the gap starts from a value that is not negative, and rises."""
    region, index = goal.region, _fresh(goal, names)
    for name, way, start in _starts(goal):
        n = region.field.variables[name]
        later = [fact._replace(form=fact.form.substitute({name: n + way})) for fact in region.facts]
        within, inner = region.with_facts([*region.facts, *later]), {**names, name: index}
        ends = ", ".join([index, *(ratio_text(x, names) for x in (start, n - way)[::way])])
        for unit in _divisors(goal, name):
            terms = multiply(goal.terms, [unit.power(-1)])
            moved = [term.substitute({name: n + way}) for term in terms]
            with suppress(Obstacle):
                step = reduced(Zero((*moved, *negate(terms)), within, goal.free))
                for rise in islice(_evident(step, inner, room - 1), 1):
                    for base in islice(
                        _evident(_at(goal, terms, {name: start}), names, room - 1), 1
                    ):
                        yield f"{plain_text(unit, names)}*({base} + Sum({rise}, ({ends})))"


def _by_two_steps(goal: Zero, names: Names) -> Iterator[str]:
    """Each value is at least the sum of the two before it, as Fibonacci numbers are."""
    index, terms = _fresh(goal, names), goal.terms
    for name, _, start in (x for x in _starts(goal) if x[1] > 0):
        n = goal.region.field.variables[name]
        moved = [[term.substitute({name: n + by}) for term in terms] for by in range(3)]
        step = reduced(goal.holding(moved[2] + negate(moved[0] + moved[1])))
        parts = [
            next(_evident(_at(goal, terms, {name: start + by}), names, 0), "") for by in (0, 1)
        ]
        if all(parts) and (rise := next(_evident(step, {**names, name: index}, 0), "")):
            first, last, count = (ratio_text(x, names) for x in (start, n - 1, n - start))
            yield (
                f"fibonacci({count} - 1)*({parts[0]}) + fibonacci({count})*({parts[1]})"
                f" + Sum(fibonacci({last} - {index})*({rise}), ({index}, {first}, {last}))"
            )


def _evident(goal: Zero, names: Names, room: int) -> Iterator[str]:
    """Formulas for the goal's value whose sign is evident, with at most `room` inductions."""
    if seems_negative(goal):
        return
    context, own = own_context(goal.region)
    for text, checked in zip(by_gaps(goal, names), by_gaps(goal, own)):
        with suppress(Obstacle):
            is_positive(read_bound(checked), context)
            yield text
    with suppress(Obstacle):
        yield from _by_summands(goal, names, room) if goal.sums else ()
    yield from _by_induction(goal, names, room) if room else ()
    with suppress(Obstacle):
        for completed in _completed(goal):
            yield from _by_summands(completed, names, room) if completed.sums else ()
    if room and any(f.kind is FIBONACCI for term in goal.terms for f, _ in term.factors):
        with suppress(Obstacle):
            yield from _by_two_steps(goal, names)


def out_of_reach(claim: Claim) -> str:
    """Why no proof of an inequality was found."""
    try:
        Unfolder().terms(claim.tree.args[0], claim.context)
    except Obstacle as obstacle:
        return str(obstacle)
    return "no induction, comparison of terms or classical inequality was found that gives it"


def _reflected(term: Term, region: Region) -> Term:
    """A rising factorial of negative numbers as a sign times one of positive numbers."""
    within = inside(region, term.spans)
    gammas = [(f.args[0], e) for f, e in term.factors if f.kind is GAMMA]
    for (top, e), (x, below) in permutations(gammas, 2):
        negative = within.holds(1 - top, True) and within.holds(1 - x, True)
        if e > 0 > below and negative and within.is_integer(top - x):
            for z, by in ((top, -1), (x, 1), (1 - x, 1), (1 - top, -1)):
                term = term.times(GAMMA(z, exponent=by))
            return _reflected(term.times(POWER(-region.field.one, top - x)), region)
    return term


def _step(claim: Claim, lemmas: Mapping[str, str]) -> Proof | None:
    unfolder = Unfolder({x: read_formula(text, x) for x, text in lemmas.items()})
    terms = unfolder.terms(claim.tree.args[0], claim.context)
    typed = Zero(tuple(_reflected(x, claim.region) for x in terms), claim.region, claim.free)
    goals = [typed, reduced(unnested(typed))] if any(x.spans for x in typed.terms) else [typed]
    for room, goal in product(range(1, _MOST_INDUCTIONS + 1), goals):
        for text in _evident(goal, {}, room):
            with suppress(Obstacle):
                apply(claim, step := {"rule": "bound", "formula": text})
                return step
    return None


def bound(claim: Claim, lemmas: Mapping[str, str]) -> Proof | None:
    """The step that proves an inequality from an equation. `lemmas` close its inner sums."""
    if step := _step(claim, lemmas):
        return step
    # An edge of a real symbol's range may be in the way, or the first values of an integer.
    region = claim.region
    edges = [form for form, _ in region.facts if len(form.names) == 1]
    for form in sorted((*claim.avoided, *edges), key=region.is_integer):
        if not region.is_integer(form):
            region.sign(form)
        elif not region.holds(form, True):
            if _step(claim.within(region.assume(form - _EXCEPTIONS)), lemmas):
                raise Unsettled(form)
    return None
