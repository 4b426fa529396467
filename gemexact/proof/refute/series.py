"""Series, products, integrals and limits at a point, and whether one diverges everywhere."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from flint import arb
from gmpy2 import mpq

from gemexact.algebra.clock import tick
from gemexact.algebra.ratio import Ratio, field_of
from gemexact.checker.collect import Like, collect
from gemexact.checker.context import Context
from gemexact.checker.goals import Claim, Zero, real_variables
from gemexact.checker.growth import growth, line, require_decay
from gemexact.checker.kinds.gamma import GAMMA
from gemexact.checker.kinds.power import POWER, Exponential
from gemexact.checker.obstacles import Obstacle, Undefined
from gemexact.checker.region import Region
from gemexact.checker.replay import apply
from gemexact.checker.rules.chain import taken_apart
from gemexact.checker.rules.steps import read_formula
from gemexact.checker.terms import DUMMY, INNER, Term, Terms, index_name, index_of
from gemexact.checker.unfold import Unfolder
from gemexact.checker.witness import Point
from gemexact.formula import numbers
from gemexact.formula.functions import CASES, TOTAL, Continued
from gemexact.formula.lowering import depth
from gemexact.formula.nodes import (
    INFINITY,
    ZERO,
    Binder,
    Calculus,
    Derivative,
    Index,
    Integral,
    Limit,
    Name,
    Node,
    Product,
    WholeLine,
)
from gemexact.formula.numbers import Pole, Unknown, Value, ball
from gemexact.formula.values import Scope, added, compiled, multiplied
from gemexact.proof.refute.divergence import has_no_value
from gemexact.proof.refute.quadrature import quadrature
from gemexact.proof.refute.tails import enclosed
from gemexact.proof.search.cases import cases_for, forced
from gemexact.proof.search.gaps import plain_text
from gemexact.proof.search.hints import Hints
from gemexact.proof.search.samples import as_number, term_value
from gemexact.proof.search.shapes import shift_ratio
from gemexact.proof.search.strategy import Conditional, Search, Stuck
from gemexact.proof.search.sums.closing import reduced

_TERMS = 1500


def _enclosure(terms: tuple[Term, ...], total: Term, low: Ratio, region: Region) -> Value:
    """The first terms, and a bound on the rest by Kummer's test."""
    name, index = index_name(region.field), index_of(region.field)
    ratio = shift_ratio(total, {name: 1}, region)
    require_decay(total, name, region, summable=True)
    factorial, base, degree, _ = growth(total, name, region)
    slow = factorial == 0 and base in (1, -1)
    start = low + (_TERMS if slow else _TERMS // 8)
    far = region.assume(index - start)
    if ratio is None:
        raise Unknown
    side, weight = far.sign(ratio), region.field.one
    if not (side < 0 and far.holds(1 + ratio)):  # Else it alternates and shrinks.
        # If w(k) - |ratio| w(k + 1) >= 1, the tail is at most w times its first term.
        if slow:
            weight = index * 2 / (-degree - 1)
        else:
            weight = (weight - base * side * int(factorial == 0)).inverse() * 2
        if not (far.holds(weight - ratio * side * weight.shift(name) - 1) and far.holds(weight)):
            raise Unknown
    first = term_value(total.at(start))
    head = []
    for i in range((start - low).whole or 0):
        tick()
        head += [ball(term_value(term.at(low + i))) for term in terms]
    bound = abs(ball(first) * ball(as_number(weight.substitute({name: start}))))
    return added(*head) + arb(0, bound.upper())


def _closed_inside(node: Binder, context: Context, *, hasty: bool) -> Zero:
    """The terms, with closed forms for those inner sums for which one is proved."""
    claim = Claim(node, context, frozenset(), defined=True)
    if (depth(node) == 1 and not isinstance(node, Calculus)) or context.marks:
        return Zero(tuple(Unfolder().terms(node, context)), context.region, claim.free)
    goal, *obligations = apply(claim, Hints(claim, hasty=hasty).step())
    for obligation in obligations:
        Search().solve(obligation)
    assert isinstance(goal, Zero)
    return goal


def _series_value(like: Like, scope: Scope, context: Context) -> Value:
    members, total = like
    (low, high), region = total.spans[0], context.region
    if high is not None:
        raise Unknown
    with suppress(Unknown, Obstacle):
        return _enclosure(members, total, low, region)
    names = {index_name(region.field): "k"}
    text = " + ".join(plain_text(term.over(), names) for term in members)
    series = read_formula(f"Sum({text}, (k, {low}, oo))", "s")
    assert isinstance(series, Binder)
    return enclosed(series, scope, context)


def _value(term: Term, scope: Scope, context: Context) -> Value:
    values = [
        term_value(term._replace(factors=tuple(x for x in term.factors if not x[0].kind.binds)))
    ]
    for factor, e in term.integrals:
        text = " + ".join(plain_text(part, {DUMMY: "x"}) for part in factor.body)
        low, high = (*factor.args, "oo")[:2]
        integral = read_formula(f"Integral({text}, (x, {low}, {high}))", "q")
        assert isinstance(integral, Integral)
        values.append(numbers.power(quadrature(integral, scope, context), mpq(e)))
    return multiplied(*values)


def _by_rules(node: Binder, scope: Scope, context: Context, *, hasty: bool) -> Value:
    values = (
        _series_value(like, scope, context)
        if like.total.spans
        else _value(like.total, scope, context)
        for like in reduced(_closed_inside(node, context, hasty=hasty)).groups
    )
    return added(*values)


def limit_at(node: Binder, scope: Scope) -> Value:
    """By the checker's rules where they give a closed form, and else by a ball."""
    levels = range(depth(node))
    reals = real_variables(node)
    field = field_of(("_k", *(f"_{i}" for i in levels), *reals, *INNER[: len(levels) - 1]))
    exact = {x: v for x, v in scope.items() if isinstance(v, mpq)}
    point = Point({x: v for x, v in exact.items() if isinstance(x, str)}, scope.parts)
    indices: dict[Name | Index, Ratio] = {
        x: field.number(v) for x, v in exact.items() if isinstance(x, Index)
    }
    context = point.context(field)._replace(indices=indices)
    scope.spend(1000)
    try:
        if isinstance(node, Integral):  # A ball comes sooner than a closed form that is far off.
            with suppress(Unknown):
                return _by_rules(node, scope, context, hasty=True)
        return _by_rules(node, scope, context, hasty=False)
    except Undefined:
        raise Pole from None
    except (Obstacle, Stuck, Conditional, Unknown, ZeroDivisionError):
        if isinstance(node, Derivative) and (apart := taken_apart(node)) != node:
            return compiled(apart)(scope)
        if isinstance(node, Continued | Limit | Derivative):
            raise Unknown from None
    if isinstance(node, Integral):
        return quadrature(node, scope, context)
    return enclosed(node, scope, context)


def _diverges(term: Term, name: str, region: Region, *, summed: bool) -> bool:
    """At every point, and not only for generic reals: no factor may vanish anywhere."""
    factorial, base, degree, _ = growth(term, name, region)
    region.sign(term.scale.numerator.leading(name))
    for (kind, args, _), exponent in term.factors:
        if kind is GAMMA and exponent < 0:
            slope, intercept = line(args[0], name)
            fractional = intercept.constant is not None and intercept.whole is None
            if not (slope > 0 or fractional or (slope == 0 and region.holds(intercept, True))):
                return False
        elif kind is POWER:
            region.sign(args[0].leading(name))
        elif kind is not GAMMA and not isinstance(kind, Exponential):
            return False
    if factorial:
        return factorial > 0
    if base == 1:
        return region.holds(degree + 1) if summed else region.holds(degree, True)
    return region.holds(degree) if base == -1 else region.sign(base - 1) == region.sign(base + 1)


class _Diverges(Exception):
    pass


class _Watcher(Unfolder):
    """Stops at an outermost series or product, to say whether it diverges."""

    def _judge(self, terms: Terms, context: Context, *, summed: bool) -> None:
        name, region = context.variable, context.region
        if context.depth == 0:
            wild = [term for term in terms if _diverges(term, name, region, summed=summed)]
            for term in (term for term in terms if term not in wild):
                require_decay(term, name, region, summable=summed)
            if len(wild) == 1:
                raise _Diverges
        raise Obstacle("it may converge")

    def require_convergence(self, terms: Terms, context: Context) -> None:
        self._judge(terms, context, summed=True)

    def _pieces(
        self, node: Binder, low: Ratio, high: Ratio | None, context: Context
    ) -> list[Terms]:
        pieces = super()._pieces(node, low, high, context)
        if (
            isinstance(node, Product) and context.depth == 0
        ):  # An early factor may make the product 0.
            for term in (piece[0] if len(piece) == 1 else None for piece in pieces):
                if term is None or term.names or not numbers.sign(term_value(term)):
                    raise Obstacle("it may converge")
        return pieces

    def limit(self, partial: Terms, context: Context) -> Terms:
        self._judge(
            [like.total for like in collect(partial, context.region)], context, summed=False
        )
        return []


def _divergent_cases(node: Node, claim: Claim, room: int = 30) -> int:
    """How many cases there are in which it diverges. It raises if there is one of another kind."""
    if claim.is_empty:
        return 0
    try:
        if step := forced(claim):
            cases = apply(claim, step)
        elif isinstance(node, Calculus):
            if has_no_value(node, replace(claim, tree=node)):
                return 1
            raise Obstacle("it converges")
        else:
            _Watcher().terms(node, claim.context)
            raise Obstacle("it converges")
    except _Diverges:
        return 1
    except Undefined:
        return 0
    except Obstacle as obstacle:
        if not room:
            raise
        cases = cases_for(obstacle, claim)[1]
    return sum(_divergent_cases(node, case, room - 1) for case in cases if isinstance(case, Claim))


def divergent(tree: Node, claim: Claim) -> Binder | None:
    """A series, product, integral or limit in no other range that exists at no admitted point."""
    if isinstance(tree, WholeLine):
        return divergent(tree.term.replace({tree.index: ZERO}), claim)
    if not isinstance(tree, Binder):
        inner = () if tree.function in (TOTAL, *CASES) else tree.args
        return next(filter(None, (divergent(x, claim) for x in inner)), None)
    endless = tree.args[-1] is INFINITY and not isinstance(tree, Continued)
    with suppress(Obstacle, Unknown, Stuck, Conditional):
        if (endless or isinstance(tree, Calculus)) and _divergent_cases(tree, claim):
            return tree
    return None
