"""Steps that remove a sum without induction."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import permutations

from gemexact import limits
from gemexact.algebra.ratio import Ratio
from gemexact.checker.collect import collect
from gemexact.checker.goals import Zero
from gemexact.checker.kinds.gamma import GAMMA
from gemexact.checker.kinds.stirling import KINDS
from gemexact.checker.obstacles import NeedsResidues, Obstacle, Unsettled
from gemexact.checker.rules.steps import Proof
from gemexact.checker.terms import (
    INNER,
    Factor,
    Span,
    Term,
    index_name,
    index_of,
    require_ranges,
    require_regular,
)
from gemexact.proof.search.shapes import (
    is_recurrent,
    regularized,
    shift_ratio,
    simplified,
    split_slow,
)
from gemexact.proof.search.steps import span_arguments, write_term
from gemexact.proof.search.sums.ansatz import indefinite
from gemexact.proof.search.sums.antidifferences import antidifference, partial_antidifference

_FEW, _NEAR = 2, 200


def _gap(x: Ratio | None, y: Ratio | None) -> int | None:
    if x is None or y is None:
        return 0 if x is y else None
    gap = (x - y).whole
    return gap if gap is not None and abs(gap) <= limits.WRITTEN_OUT else None


def neighbours(span: Span, goal: Zero) -> list[Span]:
    """The ranges of the goal's sums whose ends are a constant away from these."""
    spans = dict.fromkeys(like.total.span for like in goal.groups)
    return [s for s in spans if s and _gap(s[0], span[0]) is not None is not _gap(s[1], span[1])]


def overlap(spans: list[Span]) -> Span:
    highs = [high for _, high in spans if high is not None]
    return max((low for low, _ in spans), key=Ratio.offset), min(
        highs, key=Ratio.offset, default=None
    )


def align(goal: Zero) -> Proof | None:
    """Bring sums over nearly the same range to one range, and infinite ones to one start.

    A range also loses the first terms that another one lacks, if they vanish.
    """
    spans = [like.total.span for like in goal.groups if like.total.span]
    for span in spans:
        if len(near := neighbours(span, goal)) > 1:
            return {"rule": "telescope", **span_arguments(overlap(near)), "antidifference": []}
    for (low, high), (later, end) in permutations(dict.fromkeys(spans), 2):
        if high is not None and _gap(high, end) is not None and goal.region.holds(later - low):
            before = [t.ranged((low, later - 1)) for t in goal.terms if t.span == (low, high)]
            if goal.region.holds(high + 1 - later) and not collect(before, goal.region):
                return {"rule": "cut", **span_arguments((low, high)), "after": str(later - 1)}
    endless = list(dict.fromkeys(low for low, high in spans if high is None))
    if len(endless) > 1:
        first, second = (
            endless[:2] if goal.region.holds(endless[1] - endless[0]) else endless[1::-1]
        )
        goal.region.require(second - first)
        return {"rule": "cut", **span_arguments((first, None)), "after": str(second - 1)}
    return None


def support(goal: Zero) -> Proof | None:
    """Cut off the few terms of a sum that its factorials or Stirling numbers leave."""
    region, name = goal.region, index_name(goal.region.field)
    for term in goal.terms:
        if not term.span:
            continue
        low, high = term.span
        for rows, column, *_ in (f.args for f, _ in term.factors if f.kind in KINDS):
            ends = [(low, low)] + ([] if high is None else [(high, high - 1)])
            for end, after in ends if column == 0 else ():
                if name in rows.names and not rows.substitute({name: end}):
                    region.require(region.field.zero if high is None else high - low)
                    return {"rule": "cut", **span_arguments(term.span), "after": str(after)}
        if high is None:
            continue
        below = [f.args[0] for f, e in term.factors if f.kind is GAMMA and e < 0]
        for rows, column, *_ in (f.args for f, _ in term.factors if f.kind in KINDS):
            below += [rows - column + 1, column + 1]  # It vanishes where 1/gamma of these does.
        for z in below:
            slope = region.is_integer(z) and (z.shift(name) - z).whole
            if not slope:
                continue
            largest = z.substitute({name: high if slope > 0 else low})
            if largest.whole is None and region.holds(_FEW - largest):
                region.sign(largest)
                region.sign(largest - 1)
            elif largest.whole is not None and largest.whole <= _NEAR:
                count = -(-largest.whole // abs(slope))
                if not region.holds(low - high - 1 + count):
                    after = high - count if slope > 0 else low + count - 1
                    return {"rule": "cut", **span_arguments(term.span), "after": str(after)}
    return None


def _at_inner_ends(form: Ratio, spans: tuple[Span, ...]) -> Ratio:
    """The least value of an affine form over these inner ranges."""
    for name, (low, high) in reversed(list(zip(INNER, spans))):
        if (slope := (form.shift(name) - form).constant) and high is not None:
            form = form.substitute({name: low if slope > 0 else high})
    return form


def telescope(primitive: Sequence[Term], span: Span, goal: Zero) -> Proof:
    """The step for the widest range on which the antidifference is regular, or a cut towards it."""
    region, name = goal.region, index_name(goal.region.field)
    terms = [regularized(term, region) for term in primitive if term.scale]
    low, high = span
    for _ in range(_NEAR):
        try:
            for term in terms:
                spans = (low, None if high is None else high + 1), *term.spans
                require_ranges(spans, region)
                require_regular(term.over(*spans), region)
        except NeedsResidues as obstacle:
            raise (
                Obstacle("a sum telescopes, but through terms that have poles in its range")
                if obstacle.name == name
                else obstacle
            ) from None
        except Unsettled as obstacle:
            form = _at_inner_ends(obstacle.form, term.spans)
            if name not in form.names:
                raise
            if not (slope := (form.shift(name) - form).constant) or form.names.intersection(INNER):
                raise Obstacle(
                    "a sum telescopes, but through terms that have poles in its range"
                ) from None
            root = index_of(region.field) - form / slope
            before, after = (root - low).constant, None if high is None else (high - root).constant
            if before is not None and (after is None or before < after):
                low += max(int(before.floor()), 1)  # The root itself may be regular.
            elif high is not None and after is not None:
                high -= max(int(after.floor()) + 2, 1)
            else:
                sides = [root - low] + ([] if high is None else [high + 1 - root])
                if min(map(region.sign, sides)) < 0:
                    raise Obstacle(
                        "a sum telescopes, but through terms that have poles in its range"
                    ) from None
                return {"rule": "cut", **span_arguments(span), "after": str(region.floor(root))}
        else:
            arguments = span_arguments((low, high))
            return {
                "rule": "telescope",
                **arguments,
                "antidifference": list(map(write_term, terms)),
            }
    raise Obstacle("a sum telescopes, but through terms that have poles in its range")


def gosper(term: Term, goal: Zero) -> Proof | None:
    """For a sum of a hypergeometric term that is a difference."""
    found = antidifference(term, goal.region)
    return found and telescope([found], term.spans[0], goal)


def by_parts(span: Span, goal: Zero) -> Proof | None:
    """For the sums over one range, as far as harmonic numbers and logarithms can sum them."""
    terms = [term for term in goal.sums if term.span == span]
    found = partial_antidifference(terms, span, goal.region)
    return telescope(found, span, goal) if found else None


def by_ansatz(span: Span, goal: Zero) -> Proof | None:
    """For the sums over one range whose terms have a factor with a recurrence."""
    name = index_name(goal.region.field)
    terms = [
        term
        for term in goal.sums
        if term.span == span and any(is_recurrent(f) and name in f.names for f, _ in term.factors)
    ]
    found = indefinite(terms, goal) if terms else ()
    return telescope(found, span, goal) if found else None


def gather(goal: Zero) -> Proof | None:
    """Shift the index of a sum over f(k + 1) to that of one over f(k), where no recurrence of
    the normal form relates the two."""
    name, index, region = index_name(goal.region.field), index_of(goal.region.field), goal.region

    def rigid(term: Term) -> frozenset[tuple[Factor, int]]:
        moving = (x for x in split_slow(term, {name})[0].factors if name in x[0].names)
        alone = ((x, Term(region.field.one, (x,))) for x in moving if x[0].kind is not GAMMA)
        return frozenset(x for x, part in alone if shift_ratio(part, {name: 1}, region) is None)

    shapes = [(term, shape) for term in goal.sums[1:] and goal.sums if (shape := rigid(term))]
    for (term, shape), (other, theirs) in permutations(shapes, 2):
        for steps in range(1, _FEW + 3) if term.span == other.span else ():
            earlier = rigid(simplified(term.at(index - steps), region))
            if theirs == earlier and all(_keeps_level(f, name) for f, _ in shape):
                return telescope([term.at(index - 1)], term.spans[0], goal)
    return None


def _keeps_level(factor: Factor, name: str) -> bool:
    moved = factor.substitute({name: factor.args[0].field.variables[name] + 1})
    return factor.kind.level(factor) == factor.kind.level(moved)
