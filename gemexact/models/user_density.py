"""A user's Levy density: read, recognized or checked, and integrated numerically."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, lru_cache, partial
from itertools import pairwise
from typing import Any, NamedTuple

import sympy
from flint import arb, ctx
from sympy.core.relational import Relational

from gemexact.algebra.balls import precise
from gemexact.algebra.border import from_sympy, sympy_text
from gemexact.algebra.convert import exact
from gemexact.algebra.enclosure import ball
from gemexact.algebra.evaluate import RELATIONS, Evaluator, evaluator
from gemexact.algebra.expressions import Expr, to_sympy_spread
from gemexact.algebra.numerical import Real, Vector, compiled, line_integral, placed
from gemexact.algebra.parser import Node, parse
from gemexact.algebra.signs import can_hold
from gemexact.algebra.unevaluated import Unevaluated, fresh
from gemexact.errors import InputError, LimitError
from gemexact.limits import DENSITY_OPERATIONS, NUMERICAL_BITS
from gemexact.models.levy import Levy, Tempered, V

_FINITE_MASS = "has finite mass, so there may be no jumps. It must grow at least like 1/v at 0"
_NEGATIVE = "is negative or not real for some v > 0"
_HEAVY = "gives jumps whose sum is infinite: min(1, v) rho(v) must have a finite integral"


def read_levy(given: object) -> Levy:
    if isinstance(given, Levy):
        return given
    if isinstance(given, type) and issubclass(given, Levy):
        raise InputError(f"{given.__name__} needs its parameter, as in {given.__name__}('1/2').")
    if isinstance(given, str):
        forms = {sign: partial(_indicator, sign) for sign in RELATIONS}
        given = evaluator(_as_calls(parse(given)), forms)({})
    elif callable(given) and not getattr(given, "is_Symbol", False):
        try:
            given = given(V)
        except (TypeError, AttributeError) as error:
            raise InputError(
                "the density must be a function of one SymPy symbol. Write it with sympy.exp "
                f"and sympy.Piecewise, not with math, NumPy or if. It raised: {error}"
            ) from None
    expr = to_sympy_spread(exact(given))
    variables = [x for x in expr.free_symbols if x.name == "v"] or list(expr.free_symbols)
    if len(variables) != 1:
        raise InputError(f"the density {sympy_text(expr)[:60]} is no formula in v. Write it in v.")
    return NumericalDensity(sympy.Lambda(V, expr.xreplace({variables[0]: V})))  # type: ignore[no-any-return]


def _as_calls(tree: Node) -> Node:
    kind = "call" if tree.kind == "relation" else tree.kind
    return tree._replace(kind=kind, args=tuple(map(_as_calls, tree.args)))


def _indicator(sign: str, sides: list[Evaluator]) -> Evaluator:
    """In text, (v < 1) is 1 or 0."""
    holds = sympy.Rel(*(to_sympy_spread(side({})) for side in sides), sign)
    return lambda scope: from_sympy(sympy.Piecewise((1, holds), (0, True)))


def _refused(expr: Expr, reason: str) -> InputError:
    return InputError(f"the density {sympy_text(expr)[:60]} {reason}. Choose a Levy density.")


def _tempered(expr: Expr) -> Tempered | None:
    power = rate = sympy.S.Zero
    for factor in sympy.Mul.make_args(sympy.expand_power_base(expr)):
        base, exponent = factor.as_base_exp()
        if base == V and not exponent.has(V):
            power += exponent
        elif base == sympy.E and exponent.is_polynomial(V) and not exponent.diff(V).has(V):
            rate -= exponent.diff(V)
        elif factor.has(V):
            return None
    levy = Tempered(expr.subs(V, 1) * sympy.exp(rate), -1 - power, rate)
    if not can_hold(levy.domain) or (power, rate) == (-1, 0):
        light = (power + 1).is_positive and not rate.is_nonpositive
        reason = _NEGATIVE if levy.form.scale.is_negative else _FINITE_MASS if light else _HEAVY
        raise _refused(expr, reason)
    return levy


class _Piece(NamedTuple):
    low: Expr
    high: Expr
    formula: Expr
    inside: Expr


def _cuts(expr: Expr) -> Iterator[Expr]:
    """Where the formula changes, and where a polynomial in it may have a zero or cause a pole."""
    for relation in expr.atoms(Relational):
        found = sympy.solveset(relation.lhs - relation.rhs, V, sympy.Interval.open(0, sympy.oo))
        if not found.is_FiniteSet and not found.is_empty:
            raise InputError(f"cannot tell where {relation} holds. Write it as in v < 1.")
        yield from found
    for part in expr.atoms(sympy.Add):
        if part.is_polynomial(V) and (poly := sympy.Poly(part, V)).domain in (sympy.ZZ, sympy.QQ):
            yield from (x for x in poly.real_roots() if x > 0) if poly.degree() < 10 else ()


@lru_cache(maxsize=32)
def _pieces(expr: Expr) -> list[_Piece]:
    """Smooth pieces, if nothing can be found against the density. It has no symbol but v."""
    cases, pieces = (
        expr.rewrite(sympy.Abs, sympy.Min, sympy.Max, sympy.Heaviside, sympy.Piecewise),
        [],
    )
    for low, high in pairwise([sympy.S.Zero, *sorted({sympy.S.One, *_cuts(cases)}), sympy.oo]):
        inside = sympy.Min(low + 1, (low + high) / 2)
        formula = cases.xreplace({x: x.subs(V, inside) for x in cases.atoms(Relational)})
        pieces.append(_Piece(low, high, formula, inside))
    if any(map(_is_negative, pieces)):
        raise _refused(expr, _NEGATIVE)
    first, last, far = pieces[0].formula, pieces[-1].formula, sympy.log(V)
    ends = [(-first * V**2 * far, 0, "+"), (last * V * far, sympy.oo, "-")]
    ends += [(x.formula * (V - x.low), x.low, "+") for x in pieces[1:]]
    ends += [(x.formula * (x.high - V), x.high, "-") for x in pieces[:-1]]
    if any(_limit(*end).is_extended_positive for end in ends):
        raise _refused(expr, _HEAVY)
    if _limit(first * V * (-far) ** sympy.Rational(101, 100), 0, "+").is_finite:
        raise _refused(expr, _FINITE_MASS)
    return pieces


def _limit(expr: Expr, point: Expr, side: str) -> Expr:
    """nan where SymPy does not know."""
    if point not in (0, sympy.oo) and (value := expr.subs(V, point)).is_finite:
        return value
    with suppress(ArithmeticError, NotImplementedError, ValueError, TypeError, sympy.PoleError):
        if (value := sympy.limit(expr, V, point, side)).is_comparable:
            return value
    return sympy.nan


def _is_negative(piece: _Piece) -> bool:
    with precise():
        f, low = compiled(piece.formula, V), ball(piece.low)
        high = None if piece.high == sympy.oo else ball(piece.high)
        points = (placed(low, high, (arb(i) / 8).exp())[0] for i in range(-300, 300))
        return not f(ball(piece.inside)).is_finite() or any(f(v) < 0 for v in points)


class NumericalDensity(Levy):
    """A density that is none of the known ones. Results that hold it have no rigorous bound."""

    def __new__(cls, function: sympy.Lambda) -> Any:
        if sympy.count_ops(expr := function(V)) > DENSITY_OPERATIONS:
            raise LimitError(f"the density has over {DENSITY_OPERATIONS} operations. Shorten it.")
        if known := _tempered(expr):
            return known
        if not function.free_symbols:
            _pieces(expr)
        return super().__new__(cls, function)

    def density(self, v: Expr) -> Expr:
        return self.args[0](v)

    def psi(self, x: Expr) -> Expr:
        return LaplaceExponent(self, x)

    def mass(self, low: Expr, high: Expr) -> Expr:
        return LevyMass(self, low, high)

    def integrals(
        self, f: Callable[[arb], Vector], cuts: list[arb], reach: int, bits: int
    ) -> list[arb]:
        """Of f(v) rho(v) dv, in the variable log v. `cuts` are the logs where f changes."""
        pieces = _in_logs(self.density(V), ctx.prec, bits)
        spans = [
            (*ends, rho)
            for low, high, rho in pieces
            for ends in pairwise([low, *sorted(x for x in cuts if _within(low, x, high)), high])
        ]

        def terms(s: arb) -> Vector:
            grown, rows = s.exp(), []
            for low, high, rho in spans:
                u, slope = placed(low, high, grown)
                weight = slope * (v := u.exp().mid()) * rho(v)
                rows.append([weight * value for value in f(v)])
            return list(map(sum, zip(*rows)))  # type: ignore[arg-type]

        return line_integral(terms, reach, bits)


def _within(low: arb | None, x: arb, high: arb | None) -> bool:
    return (low is None or low < x) and (high is None or x < high)


@lru_cache(maxsize=32)
def _in_logs(expr: Expr, precision: int, bits: int) -> list[tuple[arb | None, arb | None, Real]]:
    def end(x: Expr) -> arb | None:
        return None if x in (0, sympy.oo) else ball(x).log().mid()

    pieces = [piece for piece in _pieces(expr) if piece.formula != 0]
    return [(end(x.low), end(x.high), _steady(x.formula, bits)) for x in pieces]


def _steady(formula: Expr, bits: int) -> Real:
    """Where 1 - e^-v cancels, the leading term stands in. Overflow and points that round to an
    end count as 0, which is safe because the density is integrable there.
    """
    f, tiny = compiled(formula, V), arb(2) ** -bits

    @cache
    def leading() -> Real:
        with suppress(NotImplementedError, ValueError, sympy.PoleError):
            return compiled(formula.as_leading_term(V), V)
        return f

    def rho(v: arb) -> arb:
        value = f(v)
        if v < tiny and value.rel_accuracy_bits() < bits:
            return leading()(v)
        return value if value.is_finite() else arb(0)

    return rho


class Numerical(Unevaluated):
    """A number that may have no rigorous bound. Then `_approximate(bits)` serves `sympy.N`."""

    @property
    def is_numerical(self) -> bool:
        return bool(self.has(NumericalDensity))

    def _approximate(self, bits: int) -> arb:
        raise NotImplementedError

    def _enclosure(self, bits: int) -> arb:
        raise NotImplementedError

    def _ball(self, bits: int) -> arb:
        if self.is_numerical:
            raise InputError(
                f"there is no rigorous bound for {sympy_text(self)[:80]}: it is only numerical. "
                "Use sympy.N for a value without proof."
            )
        return self._enclosure(bits)

    def _estimate(self, bits: int) -> arb:
        if not self.is_numerical:
            return super()._estimate(bits)
        if bits > NUMERICAL_BITS:
            raise LimitError(f"a numerical value has at most {NUMERICAL_BITS} bits.")
        # SymPy asks for a few more bits at each level of an expression. Rounding shares the work.
        return _approximated(self, bits + -bits % 24)


@lru_cache(maxsize=1024)
def _approximated(value: Numerical, bits: int) -> arb:
    with precise(3 * bits):
        return value._approximate(bits)


def exponent(levy: NumericalDensity, x: arb, bits: int) -> arb:
    return levy.integrals(lambda v: [-(-x * v).expm1()], [-x.log().mid()], 2 * bits, bits)[0]


class LaplaceExponent(Numerical):
    """psi(x)."""

    def _closed_form(self) -> Expr | None:
        levy, x = self.args
        return x if x == 0 else None if self.is_numerical else levy.psi(x)

    def _definition(self) -> Expr:
        (levy, x), (v,) = self.args, fresh("v", self)
        return sympy.Integral((1 - sympy.exp(-x * v)) * levy.density(v), (v, 0, sympy.oo))

    def _approximate(self, bits: int) -> arb:
        return exponent(self.args[0], ball(self.args[1]), bits)


class LevyMass(Numerical):
    is_positive = None
    is_nonnegative = True

    def _closed_form(self) -> Expr | None:
        return None if self.is_numerical else self.args[0].mass(*self.args[1:])

    def _definition(self) -> Expr:
        (v,) = fresh("v", self)
        return sympy.Integral(self.args[0].density(v), (v, *self.args[1:]))

    def _approximate(self, bits: int) -> arb:
        ends = [ball(x) for x in self.args[1:] if x != sympy.oo]

        def inside(v: arb) -> Vector:
            return [arb(int(_within(ends[0], v, ends[1] if ends[1:] else None)))]

        return self.args[0].integrals(inside, [x.log().mid() for x in ends], 2 * bits, bits)[0]  # type: ignore[no-any-return]
