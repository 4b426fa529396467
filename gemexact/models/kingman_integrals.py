"""The EPPF and the law of K_n under a Poisson-Kingman law that is no Gibbs model.

Each is the integral of x^(n-1)/Gamma(n) times a polynomial in the kappa_m(x) times a factor in
psi(x). That is x^(n-1) times a Laplace transform, which is what `Lattice` needs.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import cache, lru_cache
from math import isqrt, prod

import sympy
from flint import arb, arb_mat, arb_poly

from gemexact import limits
from gemexact.algebra import held
from gemexact.algebra.balls import precise
from gemexact.algebra.enclosure import ball
from gemexact.algebra.expressions import Expr
from gemexact.algebra.lattice import Lattice, Origin, up_to
from gemexact.algebra.numerical import Vector, line_integral
from gemexact.algebra.unevaluated import fresh, positive_ball, whole
from gemexact.models.kernel import require_fillable
from gemexact.models.levy import TruncatedStable
from gemexact.models.user_density import Numerical, NumericalDensity

_BATCH = 16  # The kappa_m that are found together.


class _Point:
    """psi and the kappa_m at one x. `batch(top)` gives kappa_m for the `_BATCH` m up to top."""

    def __init__(self, psi: arb, batch: Callable[[int], Vector]) -> None:
        self.psi, self._batch, self.bell = psi, cache(batch), cache(self._bell)

    def kappa(self, m: int) -> arb:
        return self._batch(m + -m % _BATCH)[(m - 1) % _BATCH]

    def _bell(self, n: int) -> Vector:
        """Entry k - 1 is the coefficient of z^n in (sum of kappa_m z^m/m!)^k, k!/n! times Bell's
        polynomial. Each power is a small one times a large one, so a coefficient is a dot product.
        """
        series = arb_poly([0, *(self.kappa(m) / arb.fac_ui(m) for m in range(1, n + 1))])
        width, small, large = isqrt(n), [series], [arb_poly([1])]
        while len(small) < width:
            small.append((small[-1] * series).truncate(n + 1))
        while len(large) * width < n:
            large.append((large[-1] * small[-1]).truncate(n + 1))
        left = arb_mat([[p[i] for i in range(n + 1)] for p in large])
        return (left * arb_mat([[p[n - i] for p in small] for i in range(n + 1)])).entries()  # type: ignore[no-any-return]


def _truncated_point(alpha: arb, x: arb) -> _Point:
    decay = (-x).exp()

    @cache
    def batch(top: int) -> Vector:
        s = top - alpha
        if x > s:
            values = [(s.gamma() - x.gamma_upper(s)) / x**s]
        else:  # As a 2F2, the series is summed as it stands. FLINT's 1F1 may try slower ways.
            values = [decay * x.hypgeom([1, 1], [s + 1, 1]) / s]
        for m in range(top - 1, top - _BATCH, -1):
            values.append((x * values[-1] + decay) / (m - alpha))
        return [alpha * value for value in reversed(values)]

    return _Point(x * batch(_BATCH)[0] / alpha + (-x).expm1(), batch)


@lru_cache(maxsize=4)
def _truncated_points(alpha: Expr, n: int, bits: int) -> tuple[Lattice, Callable[[int], _Point]]:
    lattice = Lattice(n, bits)
    with precise(lattice.precision):
        discount = ball(alpha)
    return lattice, lru_cache(2**12)(lambda j: _truncated_point(discount, lattice.point(j)))


@lru_cache(maxsize=2**11)
def _numerical_point(levy: NumericalDensity, log_x: arb, reach: int, bits: int) -> _Point:
    x = log_x.exp()

    @cache
    def batch(top: int) -> Vector:
        def moments(v: arb) -> Vector:
            values = [-(w := -x * v).expm1(), w.exp() * v ** (top - _BATCH + 1)]
            for _ in range(_BATCH - 1):
                values.append(values[-1] * v)
            return values

        return levy.integrals(moments, [-log_x], reach + bits, bits)

    return _Point(batch(_BATCH)[0], lambda top: batch(top)[1:])


class _Kingman(Numerical):
    """The arguments are what is asked, the Levy density, and r if there is one."""

    def _counts(self) -> tuple[Expr, Expr]:
        """n and k."""
        raise NotImplementedError

    def _polynomial(self) -> Callable[[_Point], arb]:
        raise NotImplementedError

    def _written(self, x: Expr) -> Expr:
        """The polynomial."""
        raise NotImplementedError

    def _closed_form(self) -> Expr | None:
        (n, k), (_, levy, *r) = self._counts(), self.args
        if n == 1:
            return sympy.S.One
        if n == 2 and k in (1, 2) and r and isinstance(levy, TruncatedStable):
            (alpha,) = levy.args
            if r[0] * alpha == 1:  # Then the integrand is a derivative.
                together = 1 - alpha - sympy.gamma(1 - alpha) ** -r[0]
                return together if k == 1 else 1 - together
        return None

    def _definition(self) -> Expr:
        (n, k), (_, levy, *r), (x,) = self._counts(), self.args, fresh("x", self)
        psi = levy.psi(x)
        body = (
            x ** (n - 1) * self._written(x) * ((1 + psi) ** (-r[0] - k) if r else sympy.exp(-psi))
        )
        front = held.RisingFactorial(r[0], k) if r else 1
        return front / sympy.gamma(n, evaluate=False) * sympy.Integral(body, (x, 0, sympy.oo))

    def _factor(self, n: int, k: int) -> Callable[[arb], arb]:
        """The factor in psi, with the constants."""
        scale = arb(n).rgamma()
        if not self.args[2:]:
            return lambda psi: scale * (-psi).exp()
        r = positive_ball(self.args[2], "r")
        scale, power = scale * r.rising(k), -r - k
        return lambda psi: scale * (power * psi.log1p()).exp()

    def _approximate(self, bits: int) -> arb:
        n, k = map(whole, self._counts())
        limits.NUMERICAL_EPPF.require(n)
        # With psi as slow as log x, the integrand falls like a power -r of log x.
        slow = self.args[2:] and self.args[2] < 1
        reach = min(int(bits / self.args[2]), 8 * bits) if slow else bits
        with precise(reach + 2 * bits):
            polynomial, factor = self._polynomial(), self._factor(n, k)

            def term(s: arb) -> Vector:
                log_x, slope = s.sinh_cosh()
                point = _numerical_point(self.args[1], log_x.mid(), reach, bits)
                return [slope * (n * log_x.mid()).exp() * polynomial(point) * factor(point.psi)]

            return line_integral(term, reach, bits)[0]

    def _enclosure(self, bits: int) -> arb:
        n, k = map(whole, self._counts())
        lattice, points = _truncated_points(self.args[1].args[0], n, bits)
        with precise(lattice.precision):
            polynomial, factor = self._polynomial(), self._factor(n, k)
            alpha, step = ball(self.args[1].args[0]), lattice.step
            r = ball(self.args[2]) if self.args[2:] else None

            def value(point: _Point) -> arb:
                return polynomial(point) * factor(point.psi)

            def term(j: int) -> arb:
                return (n * j * step).exp() * value(points(j))

            # The value at -radius bounds all those to the right of that line.
            radius = ((1 - alpha) / (4 * (n if r is None else n + r))).lower()
            if not radius > 0:
                return arb.nan()
            origin = Origin(arb(n), radius, value(_truncated_point(alpha, -radius)))

            # kappa_m x^(m - alpha) rises to its stable value, and (1 + psi)/x^alpha falls to its.
            limit = _Point(alpha, lambda top: [alpha * (top - i - alpha).gamma() for i in _DOWN])
            stable, strength = polynomial(limit), (1 - alpha).gamma()

            def most(j: int) -> arb:
                power = (alpha * j * step).exp()
                return stable * power**k * factor(strength * power - 1)

            def above(j: int) -> arb:
                if r is not None:
                    return term(j).union(most(j)) / (r * alpha * step).expm1()
                ratio = most(j + 1) / most(j)  # It only falls from here.
                return up_to(most(j + 1) / (1 - ratio)) if ratio < 1 else arb.nan()

            def below(j: int) -> arb:
                return up_to(origin.bound * (n * j * step).exp() / (n * step).expm1())

            return lattice.integral(term, origin, above, below)


_DOWN = range(_BATCH - 1, -1, -1)


class KingmanEppf(_Kingman):
    """It asks for one set partition with the given block sizes."""

    def _counts(self) -> tuple[Expr, Expr]:
        return sympy.Add(*self.args[0]), sympy.Integer(len(self.args[0]))

    def _polynomial(self) -> Callable[[_Point], arb]:
        sizes = Counter(map(whole, self.args[0])).items()
        return lambda point: prod((point.kappa(m) ** times for m, times in sizes), start=arb(1))

    def _written(self, x: Expr) -> Expr:
        (v,), sizes = fresh("v", self), Counter(self.args[0]).items()
        return sympy.Mul(*(self.args[1].kappa(m, x, v) ** times for m, times in sizes))


class KingmanBlocks(_Kingman):
    """It asks for k blocks among n points, given as (n, k)."""

    def _counts(self) -> tuple[Expr, Expr]:
        return self.args[0][0], self.args[0][1]

    def _polynomial(self) -> Callable[[_Point], arb]:
        n, k = map(whole, self._counts())
        require_fillable(n, k)
        scale = arb.fac_ui(n) / arb.fac_ui(k)
        return lambda point: scale * point.bell(n)[k - 1]

    def _written(self, x: Expr) -> Expr:
        (n, k), (z,), psi = self._counts(), fresh("z", self), self.args[1].psi
        bell = sympy.Derivative((psi(x) - psi(x - z)) ** k, (z, n))
        return sympy.Subs(bell, z, 0) / sympy.factorial(k)
