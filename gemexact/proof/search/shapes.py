"""Formal quotients of terms, and the forms of a term that the checker finds regular."""

from __future__ import annotations

from collections.abc import Set
from functools import lru_cache

from gemexact.algebra.ratio import Ratio
from gemexact.checker.collect import collect
from gemexact.checker.kinds.gamma import GAMMA, rising_product
from gemexact.checker.kinds.logarithm import LOG, LOGGAMMA
from gemexact.checker.kinds.polygamma import HARMONIC, HURWITZ, POLYGAMMA
from gemexact.checker.kinds.stirling import STIRLING
from gemexact.checker.region import Region
from gemexact.checker.terms import Factor, Term, index_name, merged

_SLOW = {POLYGAMMA: 1, HARMONIC: 1, HURWITZ: 1, LOGGAMMA: 2}


def loose(region: Region) -> Region:
    """Without the bounds on integers, so that nothing vanishes."""
    return region.with_facts(f for f in region.facts if not f.form.names <= region.integers)


def simplified(term: Term, region: Region) -> Term:
    """Like factors cancelled."""
    groups = collect([term.over()], loose(region))
    return groups[0].total if len(groups) == 1 else term.over()


def quotient(above: Term, below: Term, region: Region) -> Ratio | None:
    """above/below, if it is a rational function."""
    term = simplified(above.over().times(below.power(-1)), region)
    return None if term.factors else term.scale


def pure(term: Term) -> Term:
    """The special factors alone."""
    return Term(term.scale.field.one, term.factors)


def shift_ratio(term: Term, shift: dict[str, int], region: Region) -> Ratio | None:
    """The term after the shift over the term before it."""
    moving = [item for item in term.factors if not item[0].names.isdisjoint(shift)]
    values = {x: region.field.variables[x] + step for x, step in shift.items()}
    ratio = _factor_ratio(tuple(moving), tuple(values.items()), loose(region))
    return None if ratio is None else ratio * (term.scale.substitute(values) / term.scale)


@lru_cache(maxsize=64)
def _factor_ratio(
    factors: tuple[tuple[Factor, int], ...], values: tuple[tuple[str, Ratio], ...], region: Region
) -> Ratio | None:
    special = Term(region.field.one, factors)
    return quotient(special.substitute(dict(values)), special, region)


def is_recurrent(factor: Factor) -> bool:
    """Whether its shifts are related by a recurrence of several terms, and by no quotient."""
    return factor.kind not in (*_SLOW, LOG) and factor.kind.level(factor) is not None


def split_slow(term: Term, names: Set[str]) -> tuple[Term, Term]:
    """The term without, and then only, the factors that change by an added term when one of these
    variables is shifted, as harmonic numbers do."""
    slow = tuple(x for x in term.factors if x[0].kind in _SLOW and x[0].names & names)
    rest = tuple(item for item in term.factors if item not in slow)
    return term._replace(factors=rest), Term(term.scale.field.one, slow)


def slow_degree(term: Term) -> int:
    """It falls when a difference is taken, and a slow factor gives way to its step."""
    return sum(e * _SLOW.get(f.kind, int(f.kind is LOG)) for f, e in term.factors)


def ends_by_itself(term: Term) -> bool:
    """Whether it is a sum whose term vanishes on both sides of its range."""
    if not term.span or (high := term.span[1]) is None:
        return False
    below = [f.args[0] for f, e in term.factors if f.kind is GAMMA and e < 0]
    outside = ({index_name(high.field): x} for x in (term.span[0] - 1, high + 1))
    return all(any(not z.substitute(x) for z in below) for x in outside)


def stirling_of(term: Term) -> tuple[Factor, Term] | None:
    """The one Stirling number in a term, and the rest of it."""
    found = [item for item in term.factors if item[0].kind is STIRLING]
    if [exponent for _, exponent in found] != [1]:
        return None
    return found[0][0], Term(term.scale, tuple(f for f in term.factors if f not in found))


def divides(factor: Ratio, polynomial: Ratio) -> bool:
    return bool(factor.names and polynomial) and (polynomial / factor).is_polynomial


def regularized(term: Term, region: Region) -> Term:
    """Take poles of the scale into the factorials, as 1/((k + 1) k!) is 1/(k + 1)!."""
    scale, factors = term.scale, []
    poles = [f for f, _ in scale.denominator.factors()[1] if f.is_affine]
    for factor, e in term.factors:
        z, steps = factor.args[0], 0
        if factor.kind is GAMMA and z.names and z.is_affine and region.is_integer(z):
            lead = z.top.leading_coefficient()
            if e < 0:
                gaps = ((f * (lead / f.top.leading_coefficient()) - z).whole for f in poles)
                steps = max((gap + 1 for gap in gaps if gap is not None and gap >= 0), default=0)
            else:
                while divides((z + steps) ** e, scale.numerator):
                    steps += 1
            scale *= rising_product(z, steps) ** -e
        factors.append((Factor(GAMMA, (z + steps,)) if steps else factor, e))
    return Term(scale, merged(factors), term.spans)
