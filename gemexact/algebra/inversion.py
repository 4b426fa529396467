"""Proved inversion of a Laplace transform that is analytic off the negative axis."""

from __future__ import annotations

from collections.abc import Callable
from math import ceil, log, pi, sqrt

from flint import acb, arb

from gemexact.algebra.balls import precise
from gemexact.algebra.lattice import require_bits

Transform = Callable[[acb], acb]


def inverse_laplace(
    transform: Callable[[], Transform],
    growth: Callable[[arb], tuple[arb, arb]],
    where: Callable[[], arb],
    bits: int,
) -> arb:
    """The trapezoid rule on the parabola z = mu (1 + iu)^2, for F = `transform()` at
    s = `where()`. Both are called at the precision that they are to have.

    `growth(mu)` gives A and B with |F(mu w^2)| <= A exp(B Im(w)^2) for 1/2 <= Re w <= 3/2. The
    integrand then has an integral of at most `most` along each line of the strip |Im u| <= 1/2.
    """
    s = where()
    with precise(16):
        mu = (bits / s / 4).mid()
    while not s * mu > 1.125 * growth(mu)[1] + 2:
        require_bits(ceil(float((mu := 2 * mu) * s)) if s > 0 else 2**30)
    size, rate = growth(mu)
    if not size.is_finite():
        return arb.nan()
    spread = s * mu - rate - 1
    wanted = 2.25 * float(s * mu) + bits * log(2) + float(size.max(1).log())
    require_bits(ceil(2 * wanted))
    step = arb(pi / wanted)
    last = ceil(sqrt(wanted / float(spread)) / float(step))
    most = 2 * mu * size * (2.25 * s * mu).exp() / (arb.pi() * spread).sqrt()
    error = most * (2 / (arb.pi() / step).expm1() + (-spread * (last * step) ** 2).exp())
    with precise(256):  # The nodes are exact, so that cancellation in F does not widen them.
        nodes = [(w := acb(1, i * step), mu * w * w) for i in range(last + 1)]
    with precise(ceil(wanted / log(2)) + 32):
        s, f = where(), transform()
        terms = [((s * z).exp() * f(z) * w).real for w, z in nodes]
        return (2 * sum(terms) - terms[0]) * mu * step / arb.pi() + arb(0, error.upper())
