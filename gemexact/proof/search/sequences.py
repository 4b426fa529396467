"""Steps that let the equations of an author's own functions apply."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from gemexact.algebra.ratio import Ratio
from gemexact.checker.goals import Zero
from gemexact.checker.obstacles import Unsettled
from gemexact.checker.region import Region
from gemexact.checker.rules.own_functions import common_values
from gemexact.checker.rules.steps import Proof
from gemexact.checker.sequences import Sequence
from gemexact.checker.terms import Term, index_name, inside
from gemexact.checker.unfold import cut_for
from gemexact.proof.search.samples import seems_zero
from gemexact.proof.search.steps import span_arguments

_FAR = 20


def far_inside(terms: Iterable[Term], region: Region) -> Region:
    """The part of the region in which the recurrences hold at and around the terms' arguments."""
    for kind, args, _ in dict.fromkeys(f for term in terms for f, _ in term.factors):
        for rule in [x for x in kind.rules if x.reach][:1] if isinstance(kind, Sequence) else ():
            for form, _ in kind.margins(rule, args):  # type: ignore[attr-defined]
                narrower = region.assume(form - _FAR)
                region = region if narrower.is_empty else narrower
    return region


def _open_margins(goal: Zero, *, recurrences: bool) -> Iterator[tuple[Term, Ratio]]:
    """A term, and a condition of an equation that holds for a factor of it at some points only."""
    factors = [(term, f) for term in goal.terms for f, _ in term.factors]
    for term, factor in factors:
        if isinstance(own := factor.kind, Sequence) and (place := own.level(factor)):
            kin = (own.level(f) for t, f in factors if f.kind is own and t.spans == term.spans)
            lowest = min(x[1] for x in kin if x and x[0] == place[0])
            region = inside(goal.region, term.spans)
            for rule in own.rules:
                margins = own.margins(rule, factor.args)
                if bool(rule.reach) == recurrences and own.is_due(rule, factor, lowest):
                    if not region.with_facts([*region.facts, *margins]).is_empty:
                        yield from ((term, x.form) for x in margins if not region.holds(*x))
                        own.instance(rule, factor, region)  # Its value may ask for cases too.


def settle(goal: Zero, *, recurrences: bool) -> Proof | None:
    """Cut a range, or ask for cases, where a recurrence or else a stated value begins to apply."""
    name = index_name(goal.region.field)
    for term, form in _open_margins(goal, recurrences=recurrences):
        if form.names <= goal.free:
            raise Unsettled(form)
        if recurrences and term.span and form.names <= {name, *goal.free}:
            after = cut_for(form, name, *term.span, goal.region)
            return {"rule": "cut", **span_arguments(term.span), "after": str(after)}
    return None


def coefficient(goal: Zero) -> Proof | None:
    """Take out the values of own functions that all terms share, if the rest seems to be zero."""
    if not any(term.spans for term in goal.terms) or not (common := common_values(goal.terms)):
        return None
    rest = goal.holding([term.times(common.power(-1)) for term in goal.terms])
    return {"rule": "coefficient"} if seems_zero(rest) else None
