"""How a term grows with an index: convergence and limits."""

from __future__ import annotations

from gemexact.algebra.ratio import Ratio
from gemexact.checker.arithmetic import multiply
from gemexact.checker.collect import collect
from gemexact.checker.obstacles import NeedsConditions, Obstacle
from gemexact.checker.region import Region
from gemexact.checker.terms import Growth, Kind, Term, Terms, require_regular

_HIGHEST = 30
_NO_BOUND = "it could not be shown that the series converges"


def line(form: Ratio, name: str) -> tuple[int, Ratio]:
    """The integer slope and the intercept."""
    slope = (form.shift(name) - form).whole
    if slope is None:
        raise Obstacle("it is not known how fast the terms fall")
    return slope, form - form.field.variables[name] * slope


def growth(term: Term, name: str, region: Region) -> Growth:
    """The growth is uniform near each point of the region, so limits are analytic there."""
    field = region.field
    factorial, base, degree, exact = 0, field.one, field.number(term.scale.degree(name)), True
    for below, _ in term.scale.denominator.factors()[1]:
        if name in below.names:
            region.sign(below.leading(name))
    for factor, e in term.factors:
        if name in factor.names:
            own = factor.kind.growth(factor.args, name, region)
            if e < 0 and not own.exact:
                raise Obstacle(f"a division by a {factor.kind.name} factor, which may be small")
            factorial += own.factorial * e
            base *= own.base**e
            degree += own.degree * e
            exact &= own.exact
    region.sign(base.denominator)
    return Growth(factorial, base, degree, exact)


def require_decay(term: Term, name: str, region: Region, *, summable: bool) -> None:
    """The term tends to 0, and if `summable`, its series converges."""
    factorial, base, degree, exact = growth(term, name, region)
    if factorial > 0:
        raise Obstacle("the term grows like a factorial")
    alternates = base == -1 and exact
    needed = (
        [-degree - int(summable and not alternates)] if base in (1, -1) else [1 - base, 1 + base]
    )
    if factorial == 0 and (missing := [x for x in needed if not region.holds(x, True)]):
        raise NeedsConditions(missing) if exact or base not in (1, -1) else Obstacle(_NO_BOUND)


def expanded(terms: Terms, name: str, region: Region) -> Terms:
    """The totals of like terms, with logarithms and their kin expanded where they may cancel.

    What is left out is O(1/name^2).
    """
    found, changed = [], False
    for _, term in collect(terms, region):
        parts = [term]
        if any(type(f.kind).expansion is not Kind.expansion for f, _ in term.factors):
            factorial, base, degree, _ = growth(term, name, region)
            size = degree.constant
            if not factorial and base in (1, -1) and size is not None and -3 < size < _HIGHEST:
                order = int(size.ceil()) + 3 + 2 * sum(abs(e) for _, e in term.factors)
                parts = _with_expansions(term, name, order, region)
        changed |= parts != [term]
        found += parts
    return expanded(found, name, region) if changed else found


def _with_expansions(term: Term, name: str, order: int, region: Region) -> Terms:
    parts = [Term(term.scale)]
    for factor, e in term.factors:
        moves = e > 0 and name in factor.names
        if (
            series := factor.kind.expansion(factor.args, name, order, region) if moves else None
        ) is None:
            series, e = [Term(region.field.one, ((factor, e),))], 1
        for _ in range(e):
            parts = multiply(parts, series)
    return parts


def require_convergence(terms: Terms, name: str, region: Region) -> None:
    """The series of the terms' sum converges."""
    for term in expanded(terms, name, region):
        require_decay(term, name, region, summable=True)


def limit(terms: Terms, name: str, region: Region) -> Terms:
    """The limit of terms without ranges, as the variable `name` grows."""
    field, found = region.field, []
    for term in expanded(terms, name, region):
        if growth(term, name, region) != Growth(0, field.one, field.zero):
            require_decay(term, name, region, summable=False)
            continue
        value = Term(term.scale.leading(name))
        for factor, e in term.factors:
            part = Term(field.one, ((factor, 1),))
            if name in factor.names:
                part = factor.kind.leading(factor.args, name)
            value = value.times(part.substitute({name: field.zero}).power(e))
        region.require_nonzero(term.scale.denominator.leading(name))
        require_regular(value, region)
        found.append(value)
    return found
