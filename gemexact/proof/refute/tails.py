"""A ball around a series or infinite product at a point, from bounds on all its later terms.

The bounds come from interval arithmetic on the formula, in which a value is a ball times a scale
such as 2^k k^(-3/2) log(k). So any formula will do, as long as its leading parts do not cancel.
"""

from __future__ import annotations

from contextlib import suppress
from functools import reduce
from math import inf
from typing import NamedTuple

from flint import arb
from gmpy2 import mpq

from gemexact.algebra.ratio import Ratio
from gemexact.checker.context import Context
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.unfold import Unfolder
from gemexact.formula import numbers
from gemexact.formula.functions import EXP, Member, call
from gemexact.formula.lowering import Lowering
from gemexact.formula.nodes import (
    INFINITY,
    ONE,
    Add,
    Binder,
    Calculus,
    Index,
    Inverse,
    Mul,
    Name,
    Neg,
    Node,
    Number,
    Power,
    Product,
    less,
)
from gemexact.formula.numbers import Unknown, Value, ball, integer
from gemexact.formula.parser import parse
from gemexact.formula.values import Scope, added, compiled, function_value, multiplied
from gemexact.proof.search.samples import as_number

_HEADS = (60, 280)  # So many terms are taken as they are: the second number if the first is coarse.
_FINE = 1e-15
_STEEP = 8  # A stretched exponential is bounded by a power that falls at least this fast.
_ZERO, _SHARE = mpq(0), Name("_u")
# Each function of x, y and z, where u is some number in [0, 1] and the argument that moves is
# positive: Stirling's and Binet's formulas, and sums held between integrals (DLMF 5.6.1, 5.15.1).
_BOUNDS = {
    "gamma": "sqrt(2*pi)*x^(x - 1/2)*exp(-x)*exp(u/(12*x))",
    "loggamma": "(x - 1/2)*log(x) - x + log(2*pi)/2 + u/(12*x)",
    "rf": "gamma(x + y)/gamma(x)",
    "binomial": "gamma(x + 1)/(gamma(y + 1)*gamma(x - y + 1))",
    "binomial of a constant": "(-1)^y*rf(-x, y)/y!",
    "digamma": "log(y) - (1 + u)/(2*y)",
    "polygamma": "(-1)^(x + 1)*((x - 1)!/y^x + u*x!/y^(x + 1))",
    "harmonic 1": "digamma(x + 1) + EulerGamma",
    "harmonic": "zeta(y) - (x + u)^(1 - y)/(y - 1)",
    "fibonacci": "(GoldenRatio^x - (1 - GoldenRatio)^x)/sqrt(5)",
    "stirling 0": "u*gamma(x)*harmonic(x)^(y - 1)/gamma(y)",
    "stirling": "Sum((-1)^j*binomial(y, j)*rf(-j*z, x), (j, 0, y))/(z^y*y!)",
    "stirling2": "Sum((-1)^(y - j)*binomial(y, j)*j^x, (j, 1, y))/y!",
}


class Diverges(Unknown):
    """The partial sums, or the logarithms of the partial products, pass every bound."""


class Size(NamedTuple):
    """A number in `unit`, times k^(power k) base^k e^(rate k) k^degree log(k)^logs."""

    unit: arb
    base: Value = mpq(1)
    power: mpq = _ZERO
    rate: mpq = _ZERO
    degree: mpq = _ZERO
    logs: mpq = _ZERO

    def times(self, other: Size) -> Size:
        exponents = (x + y for x, y in zip(self[2:], other[2:]))
        return Size(self.unit * other.unit, multiplied(self.base, other.base), *exponents)

    def raised(self, p: mpq) -> Size:
        if p.denominator != 1 and not (self.unit > 0 and self.base > 0):
            raise Unknown
        unit = ball(numbers.power(self.unit, p))
        return Size(unit, numbers.power(self.base, p), *(x * p for x in self[2:]))

    @property
    def is_slow(self) -> bool:
        return isinstance(self.base, mpq) and abs(self.base) == 1 and not (self.power or self.rate)

    def rank(self) -> tuple[float, ...]:
        speed = (
            -inf if self.unit.is_zero() else float(abs(ball(self.base)).log()) + float(self.rate)
        )
        return -inf if speed == -inf else self.power, speed, self.degree, self.logs


def _between(low: Value, high: Value) -> arb:
    return ball(low).union(ball(high))


class Tail:
    """The values of formulas at every value of the `index` from `start` on."""

    def __init__(self, index: Name | Index, start: int, scope: Scope, context: Context) -> None:
        self.index, self.k, self.scope = index, arb(start), scope
        self.name = context.variable if getattr(index, "whole", True) else context.real_variable
        x = context.region.field.variables[self.name]
        later = context.region.assume(x - start)
        self.context = context.bind(index, x)._replace(region=later, depth=context.depth + 1)
        scope[_SHARE.text] = _between(_ZERO, mpq(1))

    def constant(self, x: Node) -> Value | None:
        return None if self.index in x.walk() else compiled(x)(self.scope)

    def rational(self, x: Node) -> Ratio | None:
        with suppress(Obstacle):
            if not any(isinstance(y, Binder | Member) for y in x.walk()):
                return Unfolder().rational(x, self.context)
        return None

    def line(self, x: Node) -> tuple[mpq, mpq] | None:
        form = self.rational(x)
        if form is None or not form.is_affine:
            return None
        return as_number(form.coefficient(self.name, 1)), as_number(form.coefficient(self.name, 0))

    def first(self, size: Size) -> arb:
        """The absolute value of the scale at the start."""
        k, log = self.k, self.k.log()
        slope = ball(size.power) * log + abs(ball(size.base)).log() + ball(size.rate)
        return (slope * k + ball(size.degree) * log + ball(size.logs) * log.log()).exp()

    def decay(self, size: Size) -> arb:
        """A negative bound on the slope of the scale's logarithm, or 0 if it only falls slowly."""
        log = self.k.log()
        logs = ball(max(size.logs, _ZERO)) / log
        if size.is_slow and (ball(size.degree) + logs < 0 or (not size.degree and size.logs <= 0)):
            return arb(0)
        slope = ball(size.power) * (log + 1) + abs(ball(size.base)).log() + ball(size.rate)
        slope += (ball(max(size.degree, _ZERO)) + logs) / self.k
        if size.power > 0 or not slope < 0:
            raise Unknown
        return slope

    def _signed(self, size: Size, weight: arb) -> arb:
        return size.unit * (weight if size.base > 0 else weight.union(-weight))

    def values(self, size: Size) -> arb:
        """A ball that holds them all."""
        if size.unit.is_zero() or (size.is_slow and size[1:] == (1, 0, 0, 0, 0)):
            return size.unit
        self.decay(size)
        return self._signed(size, _between(_ZERO, self.first(size)))

    def total(self, size: Size) -> arb:
        """A ball that holds their sum."""
        if size.unit.is_zero():
            return size.unit
        if size.is_slow and size.degree >= -1:
            sure = size.base == 1 and not size.unit.contains(0) and size.logs >= 0
            raise Diverges if sure else Unknown
        slope, first = self.decay(size), self.first(size)
        if not size.is_slow:
            return self._signed(size, _between(first, first / (1 - slope.exp())))
        return self._signed(size, _between(self._area(size), self._area(size) + first))

    def _area(self, size: Size) -> arb:
        fall, order = ball(-size.degree - 1), ball(size.logs + 1)
        return (fall * self.k.log()).gamma_upper(order) / fall**order

    def integral(self, size: Size) -> arb:
        """A ball that holds their integral, for a real index."""
        if size.unit.is_zero():
            return size.unit
        if not size.base > 0 or (size.is_slow and size.degree >= -1):
            raise Unknown
        if size.is_slow:
            return size.unit * self._area(size)
        return size.unit * _between(_ZERO, self.first(size) / -self.decay(size))

    def size(self, x: Node) -> Size:
        if (value := self.constant(x)) is not None:
            return Size(ball(value))
        if (form := self.rational(x)) is not None:
            return self._of_ratio(form)
        if isinstance(x, Add):
            return self._of_sum(x)
        if isinstance(x, Mul | Neg):
            sign = Size(arb(-1 if isinstance(x, Neg) else 1))
            return reduce(Size.times, map(self.size, x.args), sign)
        if isinstance(x, Inverse):
            return self.size(x.args[0]).raised(mpq(-1))
        if isinstance(x, Power):
            return self._of_power(*x.args)
        if isinstance(x, Binder):
            return self._written_out(x)
        return self._of_call(x)

    def _of_ratio(self, form: Ratio) -> Size:
        if not form:
            return Size(arb(0))
        small, units = _between(_ZERO, 1 / self.k), []
        for side in form.sides():
            powers = range(side.degree(self.name) + 1)
            coefficients = (ball(as_number(side.coefficient(self.name, i))) for i in powers)
            units.append(reduce(lambda value, c: value * small + c, coefficients))
        return Size(units[0] / units[1], degree=mpq(form.degree(self.name)))

    def _of_sum(self, x: Node) -> Size:
        parts = list(x.args)
        while nested := next((y for y in parts if isinstance(y, Add)), None):
            parts.remove(nested)
            parts += nested.args
        for one, other in (parts, parts[::-1]) if len(parts) == 2 else ():
            if one == ONE and isinstance(other, Neg) and other.args[0].function is EXP:
                with suppress(Unknown):  # By the mean value theorem, if the exponent is bounded.
                    small = self.size(other.args[0].args[0])
                    return small.times(Size(-_between(mpq(1), self.values(small).exp())))
        forms = [(y, self.rational(y)) for y in parts]
        exact = sum((form for _, form in forms if form), self.context.region.field.zero)
        return self._added([self._of_ratio(exact), *(self.size(y) for y, f in forms if f is None)])

    def _added(self, sizes: list[Size]) -> Size:
        sizes.remove(top := max(sizes, key=Size.rank))
        scale = top._replace(unit=arb(1)).raised(mpq(-1))
        return top._replace(unit=sum((self.values(x.times(scale)) for x in sizes), top.unit))

    def _written_out(self, x: Binder) -> Size:
        if isinstance(x, Calculus) or x.args[-1] is INFINITY:
            raise Unknown
        low, high = (
            integer(v) if (v := self.constant(y)) is not None else None for y in x.args[2:]
        )
        if low is None or high is None or not 0 <= high - low < _HEADS[0] or low < 0:
            raise Unknown
        terms = (x.term.replace({x.index: Number(str(i))}) for i in range(low, high + 1))
        return self.size(Mul(*terms) if isinstance(x, Product) else Add(*terms))

    def _of_power(self, base: Node, exponent: Node) -> Size:
        if isinstance(p := self.constant(exponent), mpq):
            return self.size(base).raised(p)
        c, line = self.constant(base), self.line(exponent)
        if c is not None and line and not ball(c).contains(0):
            return Size(ball(numbers.power(c, line[1])), numbers.power(c, line[0]))
        if line and (inner := self.line(base)) and inner[0] > 0:
            # (1 + shift/k)^k is monotonic, and tends to e^shift.
            slope, shift = line[0], ball(inner[1] / inner[0])
            if 1 + shift / self.k > 0:
                unit = _between((1 + shift / self.k) ** self.k, shift.exp()) ** ball(slope)
                scale = Size(unit, numbers.power(inner[0], slope), slope)
                return scale.times(self.size(base).raised(line[1]))
        if c is not None and 0 < c < 1 and (fast := self.size(exponent)).unit > 0:
            if fast[1:4] == (1, 0, 0) and fast.degree >= 1 and not fast.logs:
                return Size(_between(_ZERO, mpq(1)), ball(c) ** fast.unit.lower())
        raise Unknown

    def logarithm(self, x: Node) -> Size:
        size = self.size(x)
        if not size.unit > 0 or size[1:4] != (1, 0, 0) or size.logs:
            raise Unknown
        if size.degree:
            return self._added([Size(size.unit.log()), Size(ball(size.degree), logs=mpq(1))])
        # log(x)/(x - 1) lies between 1 and 1/x.
        return self.size(less(x, ONE)).times(Size(_between(mpq(1), 1 / size.unit)))

    def _of_call(self, x: Node) -> Size:
        name, function = str(x.label), x.function
        if function is None or not function.value:
            raise Unknown
        if name == "log":
            return self.logarithm(x.args[0])
        if name == "rgamma":
            return self.size(Inverse(call("gamma", *x.args)))
        if name in ("sin", "cos"):
            self.size(x.args[0])
            return Size(arb(0, 1))
        if function is EXP and (line := self.line(x.args[0])):
            return Size(ball(line[1]).exp(), rate=line[0])
        if function is EXP and (inner := self.size(x.args[0])).unit < 0 and inner.degree > 0:
            if inner[1:4] == (1, 0, 0) and not inner.logs:  # exp(-t) is at most (m/(e t))^m.
                m = int(_STEEP / inner.degree) + 1
                most = (m / (arb.const_e() * abs(inner.unit).lower())) ** m
                return Size(_between(_ZERO, most), degree=-inner.degree * m)
        if name in _BOUNDS:
            names = {**dict(zip("xyz", x.args)), "u": _SHARE}
            bound = Lowering("t").lower(parse(_BOUNDS[self._case(name, x.args)]), names)
            return self.size(bound)
        return Size(ball(function_value(function, *(self.values(self.size(y)) for y in x.args))))

    def _case(self, name: str, args: tuple[Node, ...]) -> str:
        fixed = [self.constant(x) for x in args]
        moving = [x for x, value in zip(args, fixed) if value is None]
        if not all(self.size(x).unit > 0 and self.line(x) for x in moving):
            raise Unknown
        if name in ("polygamma", "harmonic", "stirling", "stirling2"):
            others = fixed[:1] if name == "polygamma" else fixed[1:]
            if not all(isinstance(value, mpq) for value in others):
                raise Unknown
            if name == "harmonic" and fixed[1] <= 1:  # type: ignore[operator]
                name += f" {fixed[1]}"
        special = {
            "polygamma": fixed[0] == 0 and "digamma",
            "binomial": fixed[0] is not None and "binomial of a constant",
            "stirling": fixed[-1] == 0 and "stirling 0",
        }
        if (name := special.get(name) or name) not in _BOUNDS:
            raise Unknown
        return name


def _rest(node: Binder, start: int, scope: Scope, context: Context) -> arb:
    tail = Tail(node.index, start, scope, context)
    rest = tail.total(tail.logarithm(node.term) if type(node) is Product else tail.size(node.term))
    if not rest.is_finite():
        raise Unknown
    return rest


def enclosed(node: Binder, scope: Scope, context: Context) -> Value:
    """The series or product at the point of the scope, of which `context` is the checker's form."""
    if (low := integer(compiled(node.args[2])(scope))) is None:
        raise Unknown
    term, head = compiled(node.term), list[Value]()
    start, rest = max(low, 0) + _HEADS[0], None
    with suppress(Unknown):
        rest = _rest(node, start, scope, context)
    try:
        if rest is None or rest.rad() > _FINE:
            rest = _rest(node, start := max(low, 0) + _HEADS[1], scope, context)
    except Diverges:
        rest = None
    for i in range(low, start):
        scope.spend(1)
        scope[node.index] = mpq(i)
        head.append(ball(term(scope)))
    if rest is None:  # A product with a factor 0, or one that falls to 0, has a limit.
        grows = type(node) is not Product or (
            Tail(node.index, start, scope, context).logarithm(node.term).unit > 0
            and not any(ball(x).contains(0) for x in head)
        )
        raise Diverges if grows else Unknown
    return multiplied(*head, rest.exp()) if type(node) is Product else added(*head, rest)
