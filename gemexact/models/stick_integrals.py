"""The negative moments of the total mass that stand in the laws of the sticks."""

from __future__ import annotations

from itertools import accumulate
from math import ceil, log, log1p

import sympy
from flint import arb, arb_poly

from gemexact import limits
from gemexact.algebra.balls import precise
from gemexact.algebra.enclosure import ball
from gemexact.algebra.expressions import Expr
from gemexact.algebra.lattice import Lattice, Origin, require_bits, up_to
from gemexact.algebra.unevaluated import Unevaluated, fresh, positive_ball, rough
from gemexact.models.levy import TruncatedStable
from gemexact.models.total_mass import TotalDensity, laplace_transform, require_total


class TemperedMoment(Unevaluated):
    """E T^-p e^(-cT). The arguments are p, c, a tempered density, and r if there is one.

    With r it is finite only for p < r alpha, which the sticks ensure.
    """

    def _closed_form(self) -> Expr | None:
        p, c, levy, *r = self.args
        return laplace_transform(levy, tuple(r), c) if p == 0 else None

    def _definition(self) -> Expr:
        (p, c, levy, *r), (x,) = self.args, fresh("x", self)
        body = x ** (p - 1) * laplace_transform(levy, tuple(r), x + c)
        return sympy.Integral(body, (x, 0, sympy.oo)) / sympy.gamma(p)

    def _ball(self, bits: int) -> arb:
        lattice, form = Lattice(rough(self.args[0], "p"), bits), self.args[2].form
        with precise(lattice.precision):
            p, c = (positive_ball(x, "a fraction, and 1 less it,") for x in self.args[:2])
            alpha, rate, beta = (positive_ball(x, "a parameter") for x in (*form[1:], form.beta))
            r = positive_ball(self.args[3], "r") if self.args[3:] else None

            def transform(x: arb) -> arb:
                psi = beta * (alpha * (x / rate).log1p()).expm1()
                return (-psi if r is None else -r * psi.log1p()).exp()

            def term(j: int) -> arb:
                return (p * j * lattice.step).exp() * transform(lattice.point(j) + c)

            origin = Origin(p, c, arb(1))
            if r is None:
                return lattice.peaked_integral(term, origin, c + rate) * p.rgamma()

            def above(j: int) -> arb:
                """Beyond x, (1 + psi(x + c)) / (beta (x/rate)^alpha) stays within `slack` of 1."""
                x = lattice.point(j)
                power = beta * (x / rate) ** alpha
                slack = (rate + c) / x + abs(1 - beta) / power
                if not slack < 0.5:
                    return arb.nan()
                ends = ((power * (1 + sign * slack)) ** -r for sign in (1, -1))
                return x**p * arb.union(*ends) / ((r * alpha - p) * lattice.step).expm1()

            def below(j: int) -> arb:
                return up_to(lattice.point(j) ** p * transform(c) / (p * lattice.step).expm1())

            return lattice.integral(term, origin, above, below, lattice.index(c)) * p.rgamma()


class TrimmedMoment(Unevaluated):
    """E(T^-p; T < top) under the trimmed stable law. The arguments are p, top, alpha and r.

    As in `TotalDensity`, the density is a sum of terms that start at i = 0, 1, .... Term i is a
    power t^((r + i) alpha - 1), convolved i times with h(t) = alpha (1 + t)^(-alpha-1).
    """

    def _first(self, top: Expr) -> Expr:
        p, _, alpha, r = self.args
        power = r * alpha - p
        return top**power / (power * sympy.gamma(r * alpha) * sympy.gamma(1 - alpha) ** r)

    def _closed_form(self) -> Expr | None:
        return self._first(top) if (1 - (top := self.args[1])).is_nonnegative else None

    def _definition(self) -> Expr:
        (p, top, alpha, r), (s,) = self.args, fresh("s", self)
        return sympy.Integral(s**-p * TotalDensity(s, TruncatedStable(alpha), r), (s, 0, top))

    def _ball(self, bits: int) -> arb:
        require_total(top := self.args[1])
        require_bits(bits * int(sympy.ceiling(top)) // limits.TRUNCATED_TOTAL * 4)
        terms = (self._term(i, bits) for i in range(1, sympy.ceiling(top)))
        return sum(terms, ball(self._first(top)))

    def _term(self, i: int, bits: int) -> arb:
        """It is y^(c + i) times a function of y = top - i that is analytic and bounded for
        Re y > -1/2. So that has a power series in w = y/(1 + y), with bounded coefficients.
        """
        reach = max(float(self.args[1] - i), 0.01)
        length = ceil(bits * log(2) / log1p(1 / reach)) + 2
        with precise(bits + 2 * length):
            p, alpha, r = (positive_ball(self.args[m], "a parameter") for m in (0, 2, 3))
            y, c = ball(self.args[1] - i), (r + i) * alpha + i
            steps, one = range(length - 1), arb(1)

            def series(ratios: list[arb]) -> list[arb]:
                return list(accumulate(ratios, arb.__mul__, initial=one))

            def times(f: list[arb], g: list[arb]) -> list[arb]:
                both = arb_poly(f) * arb_poly(g)
                return [both[m] for m in range(length)]

            # A convolution multiplies the series of t^m m!.
            derivatives = series([-(alpha + 1 + m) for m in steps])
            joint = _power(arb_poly(derivatives), i, length)
            density = [joint[m] * x for m, x in enumerate(series([1 / (c + m) for m in steps]))]
            weighted = times(density, series([-(p + m) / (i * (m + 1)) for m in steps]))
            first, *later = (x / (c + m) for m, x in enumerate(weighted))
            inverses = series([one / (m + 1) for m in steps])
            euler = times([x * inverse for x, inverse in zip(later, inverses)], inverses)
            w = y / (1 + y)
            value = first + w * arb_poly([x / f for x, f in zip(euler[:-1], inverses)])(w)
            rest = 2 ** (p + 2 * i) / c * w**length * (1 + y)
            front = r.rising(i) / arb.fac_ui(i) * (-alpha) ** i * (1 - alpha).rgamma() ** (r + i)
            return front * c.rgamma() * y**c * i**-p * (value + arb(0, rest.abs_upper()))


def _power(series: arb_poly, exponent: int, length: int) -> arb_poly:
    if exponent == 1:
        return series
    square = (_power(series, exponent // 2, length) ** 2).truncate(length)
    return (square * series).truncate(length) if exponent % 2 else square
