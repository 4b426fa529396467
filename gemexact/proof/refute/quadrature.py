"""A ball around an integral at a point: Arb's integrator in the middle, and bounds at the ends."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from math import prod
from typing import Any

from flint import acb, arb
from gmpy2 import mpq

from gemexact.algebra.balls import precise
from gemexact.algebra.clock import tick
from gemexact.checker.context import Context
from gemexact.formula.nodes import (
    INFINITY,
    TWO,
    Add,
    Binder,
    Integral,
    Inverse,
    Mul,
    Neg,
    Node,
    Number,
    Power,
    Product,
    Sum,
)
from gemexact.formula.numbers import NoValue, Unknown, Value, ball, integer, sign
from gemexact.formula.values import Scope, compiled
from gemexact.proof.refute.tails import Tail

_BITS, _TOLERANCE, _EVALUATIONS, _TERMS = 96, 2.0**-36, 20_000, 40
_FAR = (2**7, 2**16, 2**36)  # An end is left out to 1 over such a number, or from it on.
_MEROMORPHIC = ("exp", "sin", "cos", "tan", "cot", "gamma", "rgamma", "erf", "erfc")
Analytic = Callable[[acb], acb]


def _written_out(x: Binder, scope: Scope) -> Node:
    low, high = (None if end is INFINITY else integer(compiled(end)(scope)) for end in x.args[2:])
    if low is None or high is None or not -1 <= high - low < _TERMS:
        raise Unknown
    values = (Number(str(i)) if i >= 0 else Neg(Number(str(-i))) for i in range(low, high + 1))
    terms = [x.term.replace({x.index: value}) for value in values]
    return Add(*terms) if isinstance(x, Sum) else Mul(*terms)


def _analytic(x: Node, index: Node, scope: Scope) -> Analytic:
    """The formula on complex balls. Where it is not analytic and real, no value is finite."""
    if index not in x.walk():
        value = acb(ball(compiled(x)(scope)))
        return lambda z: value
    if x is index:
        return lambda z: z
    if isinstance(x, Sum | Product) and not any(index in end.walk() for end in x.args[2:]):
        return _analytic(_written_out(x, scope), index, scope)
    if isinstance(x, Binder):
        raise Unknown
    f, *others = args = [_analytic(y, index, scope) for y in x.args]
    if isinstance(x, Add | Mul):
        fold: Any = sum if isinstance(x, Add) else prod
        return lambda z: fold([g(z) for g in args])
    if isinstance(x, Neg | Inverse):
        return (lambda z: -f(z)) if isinstance(x, Neg) else (lambda z: 1 / f(z))
    if isinstance(x, Power):
        if index not in x.args[1].walk() and isinstance(p := compiled(x.args[1])(scope), mpq):
            if p.denominator == 1:
                return lambda z: f(z) ** int(p)
        return lambda z: (f(z).log(analytic=True) * others[0](z)).exp()
    if x.label == "log":
        return lambda z: f(z).log(analytic=True)
    if x.label == "rf":
        return lambda z: (f(z) + others[0](z)).gamma() * f(z).rgamma()
    if x.function and x.function.value and x.label in _MEROMORPHIC:
        return lambda z: getattr(f(z), str(x.label))()
    raise Unknown


def _end(node: Integral, end: Node, side: int, scope: Scope, context: Context) -> tuple[arb, arb]:
    """A point near an end, and a ball around the integral between the two."""
    term, y = node.term, node.index
    if end is not INFINITY:  # The distance from the end is 1/y.
        step = Inverse(y) if side > 0 else Neg(Inverse(y))
        term = Mul(term.replace({y: Add(end, step)}), Inverse(Power(y, TWO)))
    for start in _FAR if end is INFINITY else _FAR[-1:]:
        with suppress(NoValue):
            tail = Tail(y, start, scope, context)
            rest = tail.integral(tail.size(term))
            if rest.is_finite() and (rest.rad() < _TOLERANCE or start == _FAR[-1]):
                if end is INFINITY:
                    return arb(start), rest
                return ball(compiled(end)(scope)) + arb(side) / start, rest
    raise Unknown


def quadrature(node: Integral, scope: Scope, context: Context) -> Value:
    """The integral at the point of the scope, of which `context` is the checker's form."""
    low, high = node.args[2:]
    if high is not INFINITY and sign(compiled(Add(high, Neg(low)))(scope)) < 0:
        return -quadrature(node.over([*node.args[:2], high, low]), scope, context)
    errors: list[BaseException] = []
    with precise(_BITS):
        integrand = _analytic(node.term, node.index, scope)
        (a, first), (b, last) = (_end(node, *x, scope, context) for x in ((low, 1), (high, -1)))

        def counted(z: acb, analytic: bool) -> acb:
            # An exception cannot pass through Arb, so it waits, and zeros end the work soon.
            try:
                tick()
                return acb(0) if errors else integrand(z)
            except BaseException as error:
                errors.append(error)
                return acb(0)

        if not a < b:
            raise Unknown
        options = {"rel_tol": _TOLERANCE, "abs_tol": _TOLERANCE, "eval_limit": _EVALUATIONS}
        middle = acb.integral(counted, a, b, **options)  # type: ignore[arg-type]
        if errors:
            raise errors[0]
        if not middle.is_finite():
            raise Unknown
        return middle.real + first + last
