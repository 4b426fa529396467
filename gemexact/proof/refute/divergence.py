"""Whether an integral diverges, or a limit fails to exist, at every point of a case."""

from __future__ import annotations

from contextlib import suppress

from gemexact.algebra.balls import precise
from gemexact.algebra.ratio import Ratio
from gemexact.checker.arithmetic import negate
from gemexact.checker.calculus.analytic import require_no_zero
from gemexact.checker.calculus.binders import approaching
from gemexact.checker.calculus.expansions import EULER, Series
from gemexact.checker.calculus.limits import MayDiverge, by_log_power, decay, lasting, limit
from gemexact.checker.collect import collect
from gemexact.checker.goals import Claim, Zero
from gemexact.checker.obstacles import Obstacle, Undefined
from gemexact.checker.region import Region
from gemexact.checker.terms import SMALL, Terms
from gemexact.checker.unfold import INTEGRALS
from gemexact.formula.nodes import Binder, Calculus, Integral, Limit
from gemexact.formula.numbers import NoValue, sign
from gemexact.formula.values import added
from gemexact.proof.search.hints import Hints
from gemexact.proof.search.samples import term_value
from gemexact.proof.search.strategy import Search


def _is_never_zero(terms: Terms, region: Region) -> bool:
    totals = [like.total for like in collect(terms, region)]
    with suppress(Obstacle, NoValue), precise():
        if len(totals) == 1 and totals[0].names:
            require_no_zero(totals[0], region)
            return True
        return bool(sign(added(*map(term_value, totals))))
    return False


def _is_wild(series: Series, region: Region, *, integrated: bool) -> bool:
    """Whether it surely has no limit, or no integral. No other series can then cancel it."""
    rates, degree, coefficients = series
    if not coefficients:
        return False
    powers = by_log_power(coefficients[0], region)
    lead = powers[logs := max(powers)]
    if not _is_never_zero(lead, region):
        return False
    if (forms := decay(rates, region)) is not None:
        inverse = decay({x: -z for x, z in rates.items()}, region) or forms
        return all(region.holds(x, True) for x in inverse)
    if any(z.names != {SMALL} for z in rates.values()):
        return False
    margin = -degree - int(integrated)
    edge = logs > 0 or (logs == 0 and (integrated or bool(rates)))
    return region.holds(margin, not edge)


def _stands_out(found: list[Series], region: Region, *, integrated: bool) -> bool:
    """With symbols, two series may have one scale at some point, and cancel there."""

    def forms(series: Series) -> list[Ratio]:
        bases = (x for x in series.rates if x != EULER and isinstance(x, Ratio))
        return [series.degree, *series.rates.values(), *bases]

    plain = not any(x.names - {SMALL} for series in found for x in forms(series))
    wild = (_is_wild(series, region, integrated=integrated) for series in found)
    return (plain or len(found) == 1) and all(x.coefficients for x in found) and any(wild)


def terms_near(node: Limit, side: int, claim: Claim, hints: Hints) -> Terms:
    """The term of a limit on one side of its point. The closed forms that it uses are proved."""
    unfolder = hints.unfolder()
    terms = approaching(unfolder.attempt, node, side, claim.context)(node.term)
    for obligation, context in unfolder.obligations:
        Search().solve(Zero(tuple(obligation), context.region, claim.free | context.bound))
    return terms


def _has_no_limit(node: Limit, claim: Claim) -> bool:
    region, hints, values = claim.region, Hints(claim), []
    if not node.side and (x := claim.context.values.get(node.index.text)) is not None:
        gap = x - hints.unfolder().rational(node.args[2], claim.context)
        if region.holds(gap) or region.holds(-gap):  # The conditions may mean one side alone.
            return False
    for side in [node.side] if node.side else [1, -1]:
        with suppress(Undefined):
            terms = terms_near(node, side, claim, hints)
            if any(term.spans for term in terms):
                return False
            if _stands_out(lasting(terms, region, None, 0), region, integrated=False):
                return True
            values.append(limit(terms, region))
    if not values:
        raise Undefined
    return _is_never_zero(values[0] + negate(values[-1]), region)


def has_no_value(node: Calculus, claim: Claim) -> bool:
    """An `Obstacle` may ask for cases. `claim` is about this node alone."""
    if isinstance(node, Limit):
        return _has_no_limit(node, claim)
    inner = (isinstance(x, Binder) or x.label in INTEGRALS for x in node.term.walk())
    if not isinstance(node, Integral) or any(inner):
        return False
    try:
        Hints(claim, hasty=True).unfolder().terms(node, claim.context)
    except MayDiverge as doubt:
        return any(_stands_out(end, claim.region, integrated=True) for end in doubt.series)
    return False
