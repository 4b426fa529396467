"""An integral, a limit or a derivative in a formula, as regular terms."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeAlias

from gemexact.algebra.ratio import Ratio
from gemexact.checker import arithmetic
from gemexact.checker.arithmetic import add, multiply, negate, number
from gemexact.checker.calculus.analytic import require_analytic, require_no_zero
from gemexact.checker.calculus.derivatives import derivative
from gemexact.checker.calculus.integrals import at_ends, integrated, interior
from gemexact.checker.calculus.limits import NoLimit, limit, near, quotient_limit
from gemexact.checker.collect import collect
from gemexact.checker.context import Context
from gemexact.checker.growth import require_convergence
from gemexact.checker.kinds.power import POWER, Exponential
from gemexact.checker.obstacles import NeedsConditions, Obstacle, Undefined, Unsettled, derived
from gemexact.checker.region import Region
from gemexact.checker.terms import Span, Term, Terms, index_name, require_regular
from gemexact.formula.nodes import (
    INFINITY,
    ONE,
    Add,
    Binder,
    Derivative,
    Integral,
    Inverse,
    Limit,
    Mul,
    Neg,
    Node,
    Power,
    natural,
)

Unfold: TypeAlias = Callable[[Node, Context], Terms]
_MOST_FACTS = 40


def _rational(unfold: Unfold, node: Node, context: Context) -> Ratio:
    return arithmetic.rational(unfold(node, context), context.region, "an end or a point")


def _ends(unfold: Unfold, node: Binder, context: Context) -> Span:
    low, high = node.args[2:]
    return _rational(unfold, low, context), (
        None if high is INFINITY else _rational(unfold, high, context)
    )


def _pieces(integrand: Callable[[Context], Terms], ends: Span, context: Context) -> Terms:
    """The range is cut where a linear factor changes its sign."""
    region, name = context.region, context.real_variable
    inner = context._replace(region=interior(region, name, ends), depth=context.depth + 1)
    try:
        return integrated(integrand(inner), name, ends, region)
    except Unsettled as obstacle:
        if name not in (form := obstacle.form).names:
            raise
    slope = form.derivative(name)
    if name not in slope.names and inner.knows(form):
        cut = region.field.variables[name] - form / slope
        if region.sign(cut - ends[0]) > 0 and (ends[1] is None or region.sign(ends[1] - cut) > 0):
            halves = (ends[0], cut), (cut, ends[1])
            return add(x for half in halves for x in _pieces(integrand, half, context))
    raise Obstacle("a pole, or a change of case, may fall inside the range")


def _sign(terms: Terms, region: Region) -> int:
    """That of one product of powers."""
    term = arithmetic.single(terms, region, "the derivative of a substitution")
    if term is None or not all(isinstance(f.kind, Exponential) for f, _ in term.factors):
        raise Obstacle("a substitution is not known to be monotonic")
    if not all(region.holds(f.args[0], True) for f, _ in term.factors if f.kind is POWER):
        raise Obstacle("a substitution is not known to be monotonic")
    require_no_zero(term, region)
    return region.sign(term.scale)


def changed(unfold: Unfold, change: Node, context: Context) -> tuple[Terms, Span, Context]:
    """The term of an integral that describes a change of variable, its range, and the context."""
    if not isinstance(change, Integral):
        raise Obstacle("a substitution has no range")
    name, named = context.real_variable, context.by_name()
    with derived():
        within = interior(context.region, name, ends := _ends(unfold, change, named))
        inner = named.bind(change.index, within.field.variables[name])
        image = unfold(change.term, inner._replace(region=within, depth=context.depth + 1))
    for term in image:
        require_analytic(term, within)
        if term.spans:
            raise Obstacle("a substitution holds a sum")
    return image, ends, context._replace(region=within, depth=context.depth + 1)


def _substituted(unfold: Unfold, node: Binder, change: Node, context: Context) -> Terms:
    """The change must be analytic, have a derivative of one sign, and reach the two ends."""
    region, name = context.region, context.real_variable
    image, ends, inner = changed(unfold, change, context)
    slope = derivative(image, name, inner.region)
    sign = _sign(slope, inner.region)
    below, above = at_ends(image, name, ends)[::sign]
    first, low = limit(below, region), unfold(node.args[2], context)
    if node.args[3] is INFINITY:
        gaps = [first + negate(low), quotient_limit(number(region.field.one), above, region)]
    else:
        typed = [low, unfold(node.args[3], context)]
        if collect(first + negate(low), region):
            typed, sign = typed[::-1], -sign
        gaps = [first + negate(typed[0]), limit(above, region) + negate(typed[1])]
    if any(collect(gap, region) for gap in gaps):
        raise Obstacle("a substitution has other ends")

    def integrand(inner: Context) -> Terms:
        terms = unfold(node.term, inner._replace(images={**inner.images, node.index: image}))
        return multiply(terms, slope if sign > 0 else negate(slope))

    return _pieces(integrand, ends, context)


def integral(unfold: Unfold, node: Binder, change: Node | None, context: Context) -> Terms:
    """With a `change` of variable, if there is one. It is shown to converge."""
    if change is not None:
        return _substituted(unfold, node, change, context)
    (low, high), x = (
        _ends(unfold, node, context),
        context.region.field.variables[context.real_variable],
    )
    if not (sign := 1 if high is None else context.region.sign(high - low)):
        return []
    ends = (high, low) if high is not None and sign < 0 else (low, high)
    found = _pieces(lambda inner: unfold(node.term, inner.bind(node.index, x)), ends, context)
    return found if sign > 0 else negate(found)


def _in_the_end(
    work: Callable[[Context], Terms],
    inner: Context,
    outer: Region,
    name: str,
    lead: Callable[[Ratio], Ratio],
) -> Terms:
    """Do the work where the variable is close enough to its limit. There each polynomial has the
    sign of its `lead`."""
    for _ in range(_MOST_FACTS):
        try:
            return work(inner)
        except (Unsettled, NeedsConditions) as obstacle:
            forms = [obstacle.form] if isinstance(obstacle, Unsettled) else obstacle.forms
            if not (form := next((x for x in forms if name in x.names and inner.knows(x)), None)):
                raise
        region = inner.region
        for factor, _ in form.factors()[1]:
            if name in factor.names and not (side := outer.sign(lead(factor))):
                raise Obstacle("the formula changes its form at that point")
            region = region.assume(factor * side, True) if name in factor.names else region
        if region is inner.region or region.facts == inner.region.facts:
            break
        inner = inner._replace(region=region)
    raise Obstacle("the form of the term near that point is not known")


def _lowest(polynomial: Ratio, name: str) -> Ratio:
    powers = range(polynomial.degree(name) + 1)
    return next(filter(None, (polynomial.coefficient(name, i) for i in powers)))


def approaching(
    unfold: Unfold, node: Limit, side: int, context: Context
) -> Callable[[Node], Terms]:
    """What gives a part of the limit's term near its point, in the variable `SMALL`."""
    region, field = context.region, context.region.field
    name = context.variable if node.index.whole else context.real_variable  # type: ignore[union-attr]
    x, endless = field.variables[name], node.args[2] is INFINITY
    value = x if endless else _rational(unfold, node.args[2], context) + x * side
    close = (
        region.assume(x - 1, True) if endless else region.strictly_between(x, field.zero, field.one)
    )
    inner = context.bind(node.index, value)._replace(region=close, depth=context.depth + 1)
    lead = partial(Ratio.leading if endless else _lowest, name=name)

    def terms(part: Node) -> Terms:
        found = _in_the_end(partial(unfold, part), inner, region, name, lead)
        found = [_as_series(term, name, region) for term in found] if endless else found
        return near(found, name, None if endless else field.zero, 1)

    return terms


def _as_series(term: Term, name: str, region: Region) -> Term:
    """A partial sum that stands alone tends to its series."""
    if len(term.spans) != 1 or name in term.names or name in term.spans[0][0].names:
        return term
    low, high = term.spans[0]
    if high is None or name not in high.names or not region.holds(high.leading(name), True):
        return term
    require_convergence([term.over()], index_name(region.field), region)
    require_regular(series := term.over((low, None)), region)
    return series


def _factors(x: Node) -> list[Node]:
    if isinstance(x, Power) and (count := natural(x.args[1])) in range(1, 5):
        return _factors(x.args[0]) * (count or 1)
    return [y for argument in x.args for y in _factors(argument)] if isinstance(x, Mul) else [x]


def _one_sided(terms: Callable[[Node], Terms], x: Node, region: Region) -> Terms:
    """A denominator that is a sum is no term, so such a formula is taken apart."""
    try:
        whole = terms(x)
    except Obstacle as obstacle:
        factors = _factors(x)
        below = [y.args[0] for y in factors if isinstance(y, Inverse)]
        if type(obstacle) is not Obstacle or not (below or isinstance(x, Add | Neg)):
            raise
        if not below:
            found = add(term for y in x.args for term in _one_sided(terms, y, region))
            return negate(found) if isinstance(x, Neg) else found
        above = Mul(ONE, *(y for y in factors if not isinstance(y, Inverse)))
        return quotient_limit(terms(above), terms(Mul(*below)), region)
    return limit(whole, region)


def limiting(unfold: Unfold, node: Limit, context: Context) -> Terms:
    """It is shown to exist. A side on which the term is nowhere defined does not count."""
    values = []
    for side in [node.side] if node.side else [1, -1]:
        with suppress(Undefined):
            terms = approaching(unfold, node, side, context)
            values.append(_one_sided(terms, node.term, context.region))
    if not values:
        raise Undefined
    if collect(values[0] + negate(values[-1]), context.region):
        raise NoLimit
    return values[0]


def differentiated(unfold: Unfold, node: Derivative, context: Context) -> Terms:
    """The term must be defined at the point, and have one form on both sides of it."""
    region, name = context.region, context.real_variable
    point, x = _rational(unfold, node.args[2], context), region.field.variables[name]
    unfold(node.term, context.bind(node.index, point))
    close = region
    if len(point.names) == 1 and point == region.field.variables[min(point.names)]:
        for form, _ in (fact for fact in region.facts if fact.strict):
            close = close.assume(form.shift(min(point.names), x), True)
    inner = context.bind(node.index, point + x)._replace(region=close, depth=context.depth + 1)

    def work(inner: Context) -> Terms:
        return derivative(unfold(node.term, inner), name, inner.region)

    slopes = _in_the_end(work, inner, region, name, lambda form: form.coefficient(name, 0))
    with suppress(Obstacle, ZeroDivisionError):
        values = [term.substitute({name: region.field.zero}) for term in slopes]
        for term in values:
            require_regular(term, region)
        return values
    return limit(near(slopes, name, region.field.zero, 1), region)
