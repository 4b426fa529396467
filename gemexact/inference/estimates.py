"""Certified maxima of the likelihoods, at whatever precision the proof takes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from flint import arb
from gmpy2 import mpq

from gemexact import limits
from gemexact.algebra.balls import precise
from gemexact.combinatorics.counts import Counts
from gemexact.errors import LimitError
from gemexact.inference.likelihoods import Ewens, Likelihood, PitmanYor, Yule
from gemexact.inference.roots import Uncertain, certify, inverted
from gemexact.models.posterior.balls import BallPosterior
from gemexact.models.posterior.base import read_sample

FLAT = mpq(1), mpq(0)
_ACCURACY = 110  # Bits that 30 digits need, and a few more.


class Estimate(NamedTuple):
    """A certified maximum. `likelihood` is Ewens's if it lies on the edge alpha = 0."""

    likelihood: Likelihood
    bits: int
    parameters: dict[str, arb]
    standard_errors: dict[str, arb]
    log_likelihood: arb

    @property
    def alpha(self) -> arb:
        """The discount, which is 0 where it is not estimated."""
        return self.parameters.get("alpha", arb(0))

    def given(self, counts: object = None, *, n: object = None, k: object = None) -> BallPosterior:
        """What further draws bring after these counts, with the parameters taken as known."""
        sample = read_sample(counts, n, k)
        return BallPosterior(self.alpha, self.parameters["theta"], sample, self.bits)


def estimate(
    counts: Counts, model: str, prior: tuple[mpq, mpq] | None, accuracy: int = 0
) -> Estimate:
    """Certify a maximum. Parameters carry spare bits, since formulas cancel more as n grows."""
    spare = counts.n.bit_length()
    accuracy = max(accuracy, _ACCURACY + 24 + spare)
    bits = accuracy + 48 + 2 * spare
    while bits <= limits.WORKING_BITS:
        try:
            with precise(bits):
                return _maximum(_likelihood(counts, model, prior, bits), bits, accuracy)
        except Uncertain:
            bits *= 2
    raise LimitError(
        f"no maximum could be certified with {limits.WORKING_BITS:,} bits. Try another model."
    )


def rough_estimate(counts: Counts, model: str, prior: tuple[mpq, mpq] | None) -> Estimate:
    """A point near a maximum, for a simulation. It proves nothing, and has no errors or value."""
    bits = 64 + (0 if model == "yule-simon" else 3 * counts.n.bit_length())
    try:
        with precise(bits):
            likelihood = _likelihood(counts, model, prior, bits, lambda at, guess: guess)
            point = [x.mid() for x in likelihood.guess()]
    except Uncertain:
        return estimate(counts, model, prior)
    return Estimate(likelihood, bits, dict(zip(likelihood.names, point)), {}, arb.nan())


def _likelihood(
    counts: Counts,
    model: str,
    prior: tuple[mpq, mpq] | None,
    bits: int,
    root: Callable[[Any, list[arb]], list[arb]] = certify,
) -> Likelihood:
    if model == "yule-simon":
        return Yule(counts, bits, *(prior or FLAT))
    edge = Ewens(counts, bits)
    if model == "ewens":
        return edge
    (theta,) = root(edge.at, edge.guess())
    inwards = edge.whole(arb(0), theta).gradient[0]
    if inwards < 0:
        return edge
    if inwards > 0:
        return PitmanYor(edge, theta)
    raise Uncertain


def _maximum(likelihood: Likelihood, bits: int, accuracy: int) -> Estimate:
    point = certify(likelihood.at, likelihood.guess())
    value, _, hessian = likelihood.at(point)
    # With one or two parameters, these signs make the Hessian negative definite.
    covariance = -inverted(hessian)
    errors = [covariance[i, i].sqrt() for i in range(len(point))]
    inside = sum(point) > 0 and (len(point) == 1 or 0 < point[0] < 1)
    if not (
        inside
        and covariance.det() > 0
        and all(x.rel_accuracy_bits() >= accuracy for x in point)
        and all(x > 0 and x.rel_accuracy_bits() >= _ACCURACY for x in (*errors, -value))
    ):
        raise Uncertain
    names = likelihood.names
    return Estimate(likelihood, bits, dict(zip(names, point)), dict(zip(names, errors)), value)
