"""The rule for inequalities: the gap between the sides equals a formula whose sign is evident."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from gemexact.algebra.balls import precise
from gemexact.algebra.ratio import Ratio
from gemexact.checker.context import Context
from gemexact.checker.goals import Claim, Goal
from gemexact.checker.obstacles import Obstacle, Unsettled, derived
from gemexact.checker.rules.steps import typed
from gemexact.checker.unfold import Unfolder
from gemexact.errors import InputError, LimitError
from gemexact.formula.functions import EXP, TAIL, TOTAL
from gemexact.formula.lowering import Lowering
from gemexact.formula.nodes import (
    INFINITY,
    ONE,
    ZERO,
    Add,
    Applied,
    Index,
    Inverse,
    Mul,
    Name,
    Neg,
    Node,
    Power,
    Sum,
    less,
    natural,
)
from gemexact.formula.numbers import NoValue, sign
from gemexact.formula.parser import parse
from gemexact.formula.values import Scope, compiled

Forms = Callable[..., tuple[Ratio, ...]]


class Gap(NamedTuple):
    """A classical inequality: the formula in x, or in x and a, is not negative.

    That is so where the `positive` forms are positive and the `margins` are not negative. The
    formula is then positive, unless a margin or one of the `zeros` is 0.
    """

    formula: str
    margins: Forms = lambda *args: ()
    zeros: Forms = lambda *args: ()
    positive: Forms = lambda x, *a: (x,)


GAPS = {
    "exp_gap": Gap("exp(x) - 1 - x", zeros=lambda x: (x,), positive=lambda x: ()),
    "exp_above": Gap("1 + x + x^2/2 - exp(x)", lambda x: (-x,), positive=lambda x: ()),
    "exp_below": Gap("exp(x) - 1 - x - x^2/2", lambda x: (x,), positive=lambda x: ()),
    "log_gap": Gap("x - 1 - log(x)", zeros=lambda x: (x - 1,)),
    "log_above": Gap("(x - 1/x)/2 - log(x)", lambda x: (x - 1,)),
    "log_below": Gap("log(x) - 2*(x - 1)/(x + 1)", lambda x: (x - 1,)),
    "digamma_above": Gap("log(x) - 1/(2*x) - digamma(x)"),
    "digamma_below": Gap("digamma(x) - log(x) + 1/(2*x) + 1/(12*x^2)"),
    "digamma_crude": Gap("digamma(x) - log(x) + 1/x"),
    "trigamma_above": Gap("1/x + 1/(2*x^2) + 1/(6*x^3) - trigamma(x)"),
    "trigamma_crude": Gap("1/x + 1/x^2 - trigamma(x)"),
    "trigamma_below": Gap("trigamma(x) - 1/x - 1/(2*x^2)"),
    "stirling_above": Gap("sqrt(2*pi/x)*x^x*exp(1/(12*x) - x) - gamma(x)"),
    "stirling_below": Gap("gamma(x) - sqrt(2*pi/x)*x^x*exp(-x)"),
    "bernoulli_above": Gap("1 + a*(x - 1) - x^a", lambda x, a: (a, 1 - a), lambda x, a: (x - 1,)),
    "bernoulli_below": Gap(
        "x^a - 1 - a*(x - 1)", lambda x, a: (a * (a - 1),), lambda x, a: (x - 1,)
    ),
    "wendel_above": Gap("x^a - gamma(x + a)/gamma(x)", lambda x, a: (a, 1 - a)),
    "wendel_below": Gap("gamma(x + a)/gamma(x) - x*(x + a)^(a - 1)", lambda x, a: (a, 1 - a)),
}
# A function is positive where the first forms are, and not negative where the second are not.
_SIGNS: dict[str, tuple[Forms | None, Forms | None]] = {
    "exp": (lambda x: (), None),
    "pi": (lambda: (), None),
    "gamma": (lambda z: (z,), None),
    "rgamma": (lambda z: (z,), lambda z: (z,)),
    "log": (lambda x: (x - 1,), lambda x: (x - 1,)),
    "fibonacci": (lambda n: (n,), lambda n: (n + 1,)),
    "stirling": (lambda n, k, a: (k, n - k + 1, 1 - a), lambda n, k, a: (n, 1 - a)),
    "stirling2": (lambda n, k: (k, n - k + 1), lambda n, k: (n,)),
}


class _Classical(Add):
    """One of the `GAPS`, plus 0 times the product of its arguments."""

    gap: Gap


class _Rise(Add):
    """exp(x) - 1, which has the sign of x."""


class _Lowering(Lowering):
    def lower(self, x: Node, bound: Mapping[str, Node] = {}) -> Node:
        if not isinstance(x, Applied) or x.text not in (*GAPS, "expm1"):
            return super().lower(x, bound)
        args = [self.lower(y, bound) for y in x.args]
        if x.text == "expm1" and len(args) == 1:
            return _Rise(EXP(*args), Neg(ONE))
        tree = parse(GAPS[x.text].formula if x.text in GAPS else "0")
        if len(args) != len(tree.names() - {"pi"}) or not args:
            raise Obstacle("a classical inequality has other arguments")
        found = _Classical(self.lower(tree, dict(zip("xa", args))), Mul(ZERO, *args))
        found.gap = GAPS[x.text]
        return found


def _is_plain(x: Node) -> bool:
    if isinstance(x, Power):
        return natural(x.args[1]) is not None and _is_plain(x.args[0])
    return (not x.args or isinstance(x, Add | Mul | Neg | Inverse)) and (
        x.function is None and all(map(_is_plain, x.args))
    )


def _value(x: Node, context: Context) -> Ratio:
    """A rational function that, as it is written, is defined at every point."""
    if not _is_plain(x):
        raise Obstacle("an argument is not a rational function")
    for below in (y.args[0] for y in x.walk() if isinstance(y, Inverse)):
        if not context.region.sign(Unfolder().rational(below, context)):
            raise Obstacle("a division by zero")
    return Unfolder().rational(x, context)


def is_positive(x: Node, context: Context) -> bool:
    """True if it is defined and positive at every point; False if so but it may be 0."""
    region = context.region
    if isinstance(x, _Classical):
        args = [_value(y, context) for y in x.args[1].args[1:]]
        for form in x.gap.positive(*args):
            if not region.holds(form, True):
                raise Unsettled(form)
        for form in x.gap.margins(*args):
            region.require(form)
        forms = *x.gap.margins(*args), *x.gap.zeros(*args)
        return all(region.holds(form, True) or region.holds(-form, True) for form in forms)
    if isinstance(x, _Rise):
        return is_positive(x.args[0].args[0], context)
    if _is_plain(x):
        region.require(value := _value(x, context))
        return region.holds(value, True)
    if not any(isinstance(y, Name | Index) or y.function in (TAIL, TOTAL) for y in x.walk()):
        with suppress(NoValue, LimitError), precise():
            if sign(compiled(x)(Scope())) > 0:
                return True
    if isinstance(x, Add | Mul):
        return (any if isinstance(x, Add) else all)([is_positive(y, context) for y in x.args])
    if isinstance(x, Inverse) and is_positive(x.args[0], context):
        return True
    if isinstance(x, Power):
        exponent = _value(x.args[1], context)
        if is_positive(x.args[0], context):
            return True
        region.require(exponent)
        return False
    if isinstance(x, Sum):  # The equation that is left must show that a series converges.
        low, high = (None if end is INFINITY else _value(end, context) for end in x.args[2:])
        if low is not None and all(region.is_integer(end) for end in (low, high) if end):
            region.require(length := region.field.one if high is None else high - low + 1)
            within = context.inside(x.index, low, high)
            return is_positive(x.term, within) and region.holds(length, True)
    if x.function and x.function.name in _SIGNS:
        args = [_value(y, context) for y in x.args]
        whole = all(region.is_integer(args[place]) for place in x.function.integers)
        for signs, strict in zip(_SIGNS[x.function.name], (True, False)):
            if whole and signs and all(region.holds(form, strict) for form in signs(*args)):
                return strict
        if x.function.name == "rgamma" and region.is_integer(args[0]):
            return False
    raise Obstacle("the sign of a factor is not evident")


def read_bound(text: Any) -> Node:
    """A formula in primitives, in which the `GAPS` are functions."""
    try:
        return _Lowering("b").lower(parse(typed(text, str)))
    except InputError:
        raise Obstacle("a step has a formula that cannot be read") from None


def bound(claim: Claim, formula: Any) -> list[Goal]:
    """An inequality holds if its larger side exceeds the other by this formula."""
    relation, gap = claim.tree.label, read_bound(formula)
    if not claim.tree.function or relation not in ("unless >", "unless >="):
        raise Obstacle("this is no inequality")
    with derived():
        if not is_positive(gap, claim.context) and relation == "unless >":
            raise Obstacle("the sides may be equal")
    return [replace(claim, tree=less(claim.tree.args[0], gap))]
