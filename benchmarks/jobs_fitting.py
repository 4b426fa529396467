"""Fits and predictions. The peer is SciPy's optimizer on the raw counts, in floats."""

import math
import sys

import numpy as np
from harness import HEADER, Job, Peer, main
from scipy.optimize import minimize, minimize_scalar
from scipy.special import digamma, gammaln

from gemexact import GEM, enclose, fit

SAMPLE = (40, 9, 4, 2, 1, 1, 1)


def heavy_tailed(types):
    """Counts up to 10^9. A million of them take 10,445 distinct values."""
    draws = np.random.default_rng(1).random(types) ** (-1 / 0.585)
    return np.minimum(draws, 10**9).astype(np.int64)


def ours(model):
    def run(counts):
        result = fit(counts, model)
        return [
            (float(x), float(result.standard_errors[key])) for key, x in result.parameters.items()
        ]

    return run


def scipy_pitman_yor(counts):
    """With the gradient, closed forms for the sums over i < k and i < n, and no singletons."""
    n, k, repeated = float(counts.sum()), len(counts), counts[counts > 1].astype(float)
    offset = gammaln(repeated)

    def loss(point):
        alpha, total = point[0], math.exp(point[1])
        theta, c = total - alpha, total / alpha
        rise = digamma(c + k - 1) - digamma(c)
        below = digamma(theta + n) - digamma(theta + 1)
        # gammaln(theta + n) - gammaln(n) would lose every digit that matters.
        value = (k - 1) * math.log(alpha) + gammaln(c + k - 1) - gammaln(c) + gammaln(theta + 1)
        value -= (n + theta - 0.5) * math.log1p(theta / n) + theta * (math.log(n) - 1)
        value += np.sum(gammaln(repeated - alpha) - offset) - len(repeated) * gammaln(1 - alpha)
        by_alpha = (k - 1 - c * rise) / alpha + below + len(repeated) * digamma(1 - alpha)
        by_alpha -= digamma(repeated - alpha).sum()
        return -value, [-by_alpha, -total * (rise / alpha - below)]

    bounds = [(1e-6, 1 - 1e-6), (-20, 30)]
    found = minimize(loss, [0.5, 1], jac=True, bounds=bounds, options={"ftol": 1e-12}).x
    return [found[0], math.exp(found[1]) - found[0]]


def scipy_plain(counts):
    """The log-likelihood alone, as it is usually written."""
    n, k, sizes = float(counts.sum()), len(counts), counts.astype(float)
    i, offset = np.arange(1, k), gammaln(sizes)

    def loss(point):
        alpha, theta = point[0], math.exp(point[1]) - point[0]
        value = np.log(theta + i * alpha).sum() + gammaln(theta + 1)
        value -= (n + theta - 0.5) * math.log1p(theta / n) + theta * (math.log(n) - 1)
        return k * gammaln(1 - alpha) - value - np.sum(gammaln(sizes - alpha) - offset)

    bounds, options = [(1e-6, 1 - 1e-6), (-20, 30)], {"xatol": 1e-3, "fatol": 1e-3}
    found = minimize(loss, [0.5, 1], method="Nelder-Mead", bounds=bounds, options=options).x
    return [found[0], math.exp(found[1]) - found[0]]


def scipy_yule_simon(counts):
    sizes, k = counts.astype(float), len(counts)
    offset = gammaln(sizes)

    def loss(rho):
        return np.sum(gammaln(sizes + rho + 1) - offset) - k * (math.log(rho) + gammaln(rho + 1))

    return [minimize_scalar(loss, bounds=(0.01, 10), options={"xatol": 1e-6}).x]


def near(ours, theirs):
    """Floats do not reach the certified digits, so a tenth of a standard error will do."""
    return all(abs(x - y) < error / 10 for (x, error), y in zip(ours, theirs, strict=True))


def posterior():
    return GEM("0.669", "46.2").given(SAMPLE)


JOBS = [
    Job(
        "Fit Pitman-Yor",
        10**6,
        2000,
        ours("pitman-yor"),
        (
            Peer("SciPy, log-likelihood alone", scipy_plain, 2),
            Peer("SciPy, with a gradient and no singletons", scipy_pitman_yor, 2),
        ),
        near,
        heavy_tailed,
    ),
    Job(
        "Fit Yule-Simon",
        10**6,
        2000,
        ours("yule-simon"),
        (Peer("SciPy", scipy_yule_simon, 2),),
        near,
        heavy_tailed,
    ),
    Job(
        "Enclosed mean of new types",
        10**9,
        10**9,
        lambda m: enclose(posterior().expected_new(m)),
        most_seconds=0.05,
    ),
    Job("Exact law of new types", 2000, 50, lambda m: posterior().new_species(m), most_seconds=5),
    Job(
        "Law of new types after a fit",
        2000,
        50,
        lambda m: fit(SAMPLE).model.given(SAMPLE).new_species(m),
        most_seconds=5,
    ),
    Job(
        "Check of a Yule-Simon fit with the prior (1, 1000), in samples",
        199,
        3,
        lambda size: fit([12, 5, 1, 1], "yule-simon", prior=(1, 1000)).goodness_of_fit(
            samples=size
        ),
        most_seconds=1,
    ),
    Job("Fit and interval", 10**9, 10, lambda m: fit(SAMPLE).predict(m), most_seconds=0.5),
]

if __name__ == "__main__":
    print(HEADER)
    sys.exit(main(JOBS, sys.argv[1:]))
