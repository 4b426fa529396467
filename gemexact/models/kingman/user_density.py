"""A user's Levy density, and the numbers that are found from it without proof."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache, partial
from itertools import pairwise
from typing import Any

import sympy
from flint import arb, ctx

from gemexact.algebra.balls import precise
from gemexact.algebra.exact.conversion import from_sympy
from gemexact.algebra.exact.expressions import Expr, to_sympy
from gemexact.algebra.exact.printer import sympy_text
from gemexact.errors import InputError, LimitError
from gemexact.formula.convert import exact
from gemexact.formula.enclosure import ball
from gemexact.formula.evaluate import Evaluator, evaluator
from gemexact.formula.nodes import RELATIONS
from gemexact.formula.reading import read
from gemexact.limits import DENSITY_OPERATIONS, NUMERICAL_BITS
from gemexact.models.kingman.density_checks import as_tempered, smooth_pieces, turning_points
from gemexact.models.kingman.levy import Levy, V
from gemexact.numerics.quadrature import Real, Vector, compiled, line_integral, placed
from gemexact.numerics.unevaluated import Unevaluated, fresh


def read_levy(given: object) -> Levy:
    """A Levy density from a user's object, function or formula in v."""
    if isinstance(given, Levy):
        return given
    if isinstance(given, type) and issubclass(given, Levy):
        raise InputError(f"{given.__name__} needs its parameter, as in {given.__name__}('1/2').")
    if isinstance(given, str):
        forms = {sign: partial(_indicator, sign) for sign in RELATIONS}
        given = evaluator(read(given, [V.name]), forms)({})
    elif callable(given) and not getattr(given, "is_Symbol", False):
        try:
            given = given(V)
        except (TypeError, AttributeError) as error:
            raise InputError(
                "the density must be a function of one SymPy symbol. Write it with sympy.exp "
                f"and sympy.Piecewise, not with math, NumPy or if. It raised: {error}"
            ) from None
    expr = to_sympy(exact(given)).replace(sympy.Piecewise, _by_steps)
    variables = [x for x in expr.free_symbols if x.name == "v"] or list(expr.free_symbols)
    if len(variables) != 1:
        raise InputError(f"the density {sympy_text(expr)[:60]} is no formula in v. Write it in v.")
    return NumericalDensity(sympy.Lambda(V, expr.xreplace({variables[0]: V})))  # type: ignore[no-any-return]


def _indicator(sign: str, sides: list[Evaluator]) -> Evaluator:
    """In text, (v < 1) is 1 or 0."""
    holds = sympy.Rel(*(to_sympy(side({})) for side in sides), sign)
    return lambda scope: from_sympy(_step(holds))


def _by_steps(*cases: Any) -> Expr:
    """SymPy's `Integral` would move a Piecewise out of the integrals inside it, which is wrong."""
    total, open_ = sympy.S.Zero, sympy.S.One
    for value, condition in cases:
        total, open_ = total + open_ * _step(condition) * value, open_ * (1 - _step(condition))
    return total


def _step(condition: Any) -> Expr:
    """1 where it holds and else 0, but for single points."""
    if hasattr(condition, "gts"):
        return sympy.Heaviside(condition.gts - condition.lts)
    if isinstance(condition, sympy.And):
        return sympy.Mul(*map(_step, condition.args))
    if isinstance(condition, sympy.Or):
        return 1 - sympy.Mul(*(1 - _step(part) for part in condition.args))
    if condition not in (sympy.true, sympy.false):
        raise InputError(f"cannot tell where {condition} holds. Write it as in v < 1.")
    return sympy.Integer(int(bool(condition)))


class NumericalDensity(Levy):
    """A density that is none of the known ones. Results that hold it have no rigorous bound."""

    def __new__(cls, function: sympy.Lambda) -> Any:
        if sympy.count_ops(expr := function(V)) > DENSITY_OPERATIONS:
            raise LimitError(f"the density has over {DENSITY_OPERATIONS} operations. Shorten it.")
        if known := as_tempered(expr):
            return known
        if not function.free_symbols:
            smooth_pieces(expr)
        return super().__new__(cls, function)

    def density(self, v: Expr) -> Expr:
        return self.args[0](v)

    def source(self) -> str:
        written = self.density(V).replace(sympy.Heaviside, lambda x, _: sympy.Symbol(f"({x} > 0)"))
        return f'"{sympy_text(written)}"'

    def psi(self, x: Expr) -> Expr:
        return LaplaceExponent(self, x)

    def mass(self, low: Expr, high: Expr) -> Expr:
        return LevyMass(self, low, high)

    def integrals(self, f: Callable[[arb], Vector], cuts: list[arb], bits: int) -> list[arb]:
        """The integrals of f(v) rho(v) dv, taken in log v. `cuts` are the logs where f changes."""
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

        return line_integral(terms, ctx.prec // 2, bits)


def _within(low: arb | None, x: arb, high: arb | None) -> bool:
    return (low is None or low < x) and (high is None or x < high)


@lru_cache(maxsize=32)
def _in_logs(expr: Expr, precision: int, bits: int) -> list[tuple[arb | None, arb | None, Real]]:
    def end(x: Expr) -> arb | None:
        return None if x in (0, sympy.oo) else ball(x).log().mid()

    pieces = [piece for piece in smooth_pieces(expr) if piece.formula != 0]
    return [
        (*ends, _steady(x.formula, bits))
        for x in pieces
        for ends in pairwise([end(x.low), *(v.log().mid() for v in turning_points(x)), end(x.high)])
    ]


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

    _stride = 24

    @property
    def is_numerical(self) -> bool:
        return bool(self.has(NumericalDensity))

    @property
    def is_number(self) -> bool:
        """SymPy evaluates numbers whenever it prints a sum, and these take seconds."""
        return super().is_number and not self.is_numerical

    def _approximate(self, bits: int) -> arb:
        raise NotImplementedError

    def _enclosure(self, bits: int) -> arb:
        raise NotImplementedError

    def _ball(self, bits: int) -> arb:
        if self.is_numerical:
            raise InputError(
                "there is no rigorous bound under this density: its values are only numerical. "
                'Use sympy.N, or "gemexact kingman --estimate", for digits without proof.'
            )
        return self._enclosure(bits)

    def _estimate(self, bits: int) -> arb:
        if not self.is_numerical:
            return super()._estimate(bits)
        if bits > NUMERICAL_BITS:
            raise LimitError(f"a numerical value has at most {NUMERICAL_BITS} bits.")
        # SymPy asks for a few more bits at each level of an expression. Rounding shares the work.
        return _approximated(self, bits + -bits % self._stride)


@lru_cache(maxsize=1024)
def _approximated(value: Numerical, bits: int) -> arb:
    with precise(3 * bits):
        return value._approximate(bits)


def exponent(levy: NumericalDensity, x: arb, bits: int) -> arb:
    """The Laplace exponent psi(x) of a user's density, without proof."""
    return levy.integrals(lambda v: [-(-x * v).expm1()], [-x.log().mid()], bits)[0]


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

        return self.args[0].integrals(inside, [x.log().mid() for x in ends], bits)[0]  # type: ignore[no-any-return]
