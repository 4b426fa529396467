"""The Laplace transform and the density of the total mass T of the points."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from operator import mul

import sympy
from flint import acb, arb, ctx

from gemexact import limits
from gemexact.algebra.balls import precise
from gemexact.algebra.enclosure import ball
from gemexact.algebra.expressions import Expr
from gemexact.algebra.inversion import inverse_laplace
from gemexact.algebra.numerical import stehfest, unsettled
from gemexact.algebra.unevaluated import fresh, positive_ball
from gemexact.errors import LimitError
from gemexact.models.levy import Form, Levy, Tempered, TruncatedStable
from gemexact.models.user_density import Numerical, exponent


def require_total(s: Expr) -> None:
    if s > limits.TRUNCATED_TOTAL:
        raise LimitError(
            f"the truncated density is needed at a total over {limits.TRUNCATED_TOTAL}. Use a "
            "smaller total, or smaller fractions."
        )


def laplace_transform(levy: Levy, r: tuple[Expr, ...], x: Expr) -> Expr:
    """E e^(-xT). Here and below, r is empty for PK(rho)."""
    return sympy.expand_mul(1 + levy.psi(x), deep=False) ** -r[0] if r else sympy.exp(-levy.psi(x))


def _gamma_density(shape: Expr, rate: Expr, s: Expr) -> Expr:
    return rate**shape * s ** (shape - 1) * sympy.exp(-rate * s) / sympy.gamma(shape)


class TotalDensity(Numerical):
    """g_r(s). The arguments are s, the Levy density, and r if there is one."""

    def _closed_form(self) -> Expr | None:
        s, levy, *r = self.args
        if s.is_nonpositive:
            return sympy.S.Zero
        if isinstance(levy, TruncatedStable) and (1 - s).is_nonnegative:  # No jump is cut off yet.
            (alpha,) = levy.args
            if not r:
                return sympy.E * TotalDensity(s, levy.stable)
            shape = r[0] * alpha
            return s ** (shape - 1) / (sympy.gamma(shape) * sympy.gamma(1 - alpha) ** r[0])
        if not isinstance(levy, Tempered):
            return None
        scale, alpha, rate = form = levy.form
        if alpha == 0:
            return None if r else _gamma_density(scale, rate, s)
        if r:
            return _gamma_density(r[0] * alpha, rate, s) if form.beta == 1 else None
        if rate != 0:
            return sympy.exp(form.beta - rate * s) * TotalDensity(
                s, Tempered(scale, alpha, sympy.S.Zero)
            )
        if 2 * alpha == 1:
            return levy.density(s) * sympy.exp(-(form.strength**2) / (4 * s))
        return None

    def _definition(self) -> Expr:
        (s, levy, *r), (x,) = self.args, fresh("x", self)
        z = 1 + sympy.I * x
        body = sympy.exp(s * z) * laplace_transform(levy, tuple(r), z)
        return sympy.Integral(body, (x, -sympy.oo, sympy.oo)) / (2 * sympy.pi)

    def _approximate(self, bits: int) -> arb:
        s, levy, *r = self.args
        order = bits // 3 + 4
        with precise(24 * order):
            unit = arb.const_log2() / ball(s)

            @cache
            def transform(j: int) -> arb:
                psi = exponent(levy, j * unit, 8 * order)
                return (1 + psi) ** -ball(r[0]) if r else (-psi).exp()

            value, before = stehfest(transform, order), stehfest(transform, order - 2)
            if not abs(value - before) < value * arb(2) ** (16 - bits):
                raise unsettled()
            return value * unit

    def _enclosure(self, bits: int) -> arb:
        s, levy, *_ = self.args
        if not isinstance(levy, TruncatedStable):
            return self._term(0, bits)
        require_total(s)
        return sum((self._term(i, bits) for i in range(sympy.ceiling(s))), arb(0))

    def _term(self, i: int, bits: int) -> arb:
        """For the truncated density, 1 + psi(z) is the stable psi(z) plus e^-z cut(z). This inverts
        the term of the transform with e^(-iz), at s - i. Other densities have the term 0 alone.

        cut and 1/(1 + psi) are Stieltjes functions: |G(mu w^2)| <= G(mu/4) exp(2 Im(w)^2).
        """
        s, levy, *r = self.args
        is_cut = isinstance(levy, TruncatedStable)
        form: Form = levy.stable.form if is_cut else levy.form
        shape = positive_ball(r[0], "r") if r else arb(0)

        @cache
        def at(precision: int) -> Callable[[acb], tuple[acb, acb]]:
            alpha, rate, power = ball(form.alpha), ball(form.rate), ball(r[0]) if r else None
            scale = ball(form.strength if form.alpha != 0 else form.scale)
            front = (-1) ** i * (1 if power is None else power.rising(i)) / arb.fac_ui(i)

            def factors(z: acb) -> tuple[acb, acb]:
                grown = (z / rate).log1p() if form.alpha == 0 else (rate + z) ** alpha - rate**alpha
                d, cut = scale * grown + (not is_cut), acb(1)
                if i:
                    with precise(2 * precision):  # FLINT's series cancels.
                        exact = ball(form.alpha)
                        cut = exact * z.hypgeom_u(1, 1 - exact)
                return front * cut**i, (1 - d).exp() if power is None else d ** (-power - i)

            return factors

        def growth(mu: arb) -> tuple[arb, arb]:
            cut, rest = map(abs, at(ctx.prec)(acb(mu / 4)))
            if r:
                return cut * rest, 2 * (shape + i)
            # Without r, only the stable psi gets here. This bounds it at Im w = 0.
            most = ball(form.strength) * (2.25 * mu) ** ball(form.alpha)
            return cut * (most + 1).exp(), 2 * i + most / 2

        return inverse_laplace(lambda z: mul(*at(ctx.prec)(z)), growth, lambda: ball(s - i), bits)
