from collections import Counter
from fractions import Fraction as F
from itertools import accumulate, combinations

import mpmath
import numpy as np
import pytest
import sympy
from oracle import POINTS, rational

from gemexact import (
    GEM,
    Counts,
    Gnedin,
    InputError,
    LimitError,
    Mixture,
    alpha,
    enclose,
    fit,
    theta,
)

SAMPLE = (4, 3, 2, 1)


def chain(a, t, m, n=10, k=4):
    """The law of the number of new types, one draw at a time."""
    law = {0: F(1)}
    for i in range(m):
        after = Counter()
        for j, p in law.items():
            new = (t + (k + j) * a) / (t + n + i)
            after.update({j + 1: p * new, j: p * (1 - new)})
        law = after
    return law


def close(value, reference, digits=25):
    with mpmath.workdps(60):
        return (
            abs(mpmath.mpf(enclose(value).mid().str(40, radius=False)) / reference - 1)
            < 10**-digits
        )


@pytest.mark.parametrize("a, t", POINTS)
@pytest.mark.parametrize("m", [0, 1, 7])
def test_the_law_mean_and_discovery_follow_the_chain(a, t, m):
    posterior, law = GEM(a, t).given(SAMPLE), chain(a, t, m)
    new = sum(p * (t + (4 + j) * a) / (t + 10 + m) for j, p in law.items())
    assert posterior.new_species(m) == {j: rational(p) for j, p in law.items()}
    assert posterior.expected_new(m) == rational(sum(j * p for j, p in law.items()))
    assert (posterior.discovery(m), posterior.coverage(m)) == (rational(new), rational(1 - new))


@pytest.mark.parametrize("a, t", POINTS)
def test_balls_hold_the_exact_law_and_its_moments(a, t):
    balls, law = GEM(a, t).given(SAMPLE).balls, chain(a, t, 12)
    mean = sum(j * p for j, p in law.items())
    assert all(ball.overlaps(enclose(law[j])) for j, ball in balls.new_species(12).items())
    central = (sum((j - mean) ** r * p for j, p in law.items()) for r in (2, 3))
    assert balls.cumulants(12) == pytest.approx((mean, *central))


def test_cumulants_outlast_cancellation():
    """One further draw is a coin, here all but certain to show a new type."""
    n = 10**12
    balls = fit(Counts.from_frequencies({1: n, 2: 1})).predict(1).posterior
    rest = float(balls.coverage())
    assert balls.cumulants(1) == pytest.approx((1 - rest, rest, -rest), rel=1e-9, abs=0)


def test_symbols_for_the_parameters_and_for_m():
    general, m = GEM().given(SAMPLE), sympy.Symbol("m")
    for a, t in POINTS[:2]:
        point, law = {alpha: rational(a), theta: rational(t)}, chain(a, t, 3)
        mean = rational(sum(j * p for j, p in law.items()))
        assert general.new_species(3)[2].subs(point) == rational(law[2])
        assert general.expected_new(3).subs(point) == mean
        assert GEM(a, t).given(SAMPLE).expected_new(m).subs(m, 3) == mean
    with pytest.raises(InputError, match="Give a value for alpha and theta"):
        general.predict(3)


def test_a_billion_draws_stay_unevaluated_and_can_be_enclosed():
    m = 10**9
    with mpmath.workdps(60):
        stable = 6 * (mpmath.rf(11.5, m) / mpmath.rf(11, m) - 1)
        ewens = 2 * (mpmath.harmonic(m + 11) - mpmath.harmonic(11))
    assert close(GEM("1/2", 1).given(SAMPLE).expected_new(m), stable)
    assert close(GEM().given(SAMPLE).expected_new(m).subs({alpha: "1/2", theta: 1}), stable)
    assert close(GEM(0, 2).given(SAMPLE).expected_new(m), ewens)
    assert float(GEM(0, 2).given(SAMPLE).expected_new(m)) == pytest.approx(float(ewens))


@pytest.mark.parametrize("a, t", POINTS)
def test_the_interval_cuts_each_tail_as_far_as_it_may(a, t):
    below = [0, *accumulate(p for _, p in sorted(chain(a, t, 30).items()))]
    low, high = GEM(a, t).given(SAMPLE).predict(30, level=0.9).interval
    assert below[low] < F(1, 20) <= below[low + 1]
    assert below[high] <= F(19, 20) < below[high + 1]


@pytest.mark.parametrize(
    "a, t, counts, m",
    [
        ("0.9", "-0.89", [5], 2001),
        ("0.99", "1", [1], 3000),
        ("0", "3", SAMPLE, 2001),
        ("0.5", "1", SAMPLE, 5000),
        ("0.2", "10000", SAMPLE, 2500),
        ("0.000001", "0.001", [100], 4000),
        ("0.999999", "-0.9", [1], 2001),
    ],
)
def test_a_far_interval_holds_its_level_and_is_not_much_wider(a, t, counts, m, monkeypatch):
    law, seen = np.eye(1, m + 1)[0], len(counts) + np.arange(m + 1)
    for i in range(m):
        new = law * (float(t) + seen * float(a)) / (float(t) + sum(counts) + i)
        law += np.roll(new, 1) - new
    first, last = (law.cumsum() < 0.025).sum(), m - (law[::-1].cumsum() < 0.025).sum()
    assert GEM(a, t).given(counts).predict(m).interval == (first, last)
    monkeypatch.setattr("gemexact.models.posterior.balls.INTERVAL_FROM_LAW", 0)
    low, high = GEM(a, t).given(counts).predict(m).interval
    assert low <= first <= last <= high and high - low <= 1.25 * (last - first) + 1


def test_the_interval_at_the_limit_follows_the_limit_law():
    """At alpha = 1/2, theta = 0 and n = 1, J/sqrt(2m) tends to the size of a standard normal."""
    low, high = (x / (2e24) ** 0.5 for x in GEM("1/2", 0).given([1]).predict(10**24).interval)
    assert 0.01 < low < 0.03134 and 2.2414 < high < 2.4


@pytest.mark.parametrize("a, t, share", [("1/2", 1, "0.9"), (0, 2, "0.99"), ("1/2", 1, "8/11")])
def test_the_least_sample_for_a_coverage_even_at_a_tie(a, t, share):
    posterior = GEM(a, t).given(SAMPLE)
    first = next(m for m in range(200) if posterior.coverage(m) >= sympy.Rational(share))
    assert posterior.draws_for_coverage(share) == first


def test_rarefaction_is_the_mean_over_all_subsamples():
    draws = [i for i, m in enumerate(SAMPLE) for _ in range(m)]
    for size in range(11):
        types = [len(set(subsample)) for subsample in combinations(draws, size)]
        assert GEM().given(SAMPLE).rarefaction(size) == sympy.Rational(sum(types), len(types))
    huge = GEM().given([10**9, 10**9, 1]).rarefaction(10**8)
    assert enclose(huge).overlaps(enclose(2 + F(10**8, 2 * 10**9 + 1), 25))


def test_the_oldest_type_is_the_first_in_value_order():
    law = GEM("1/3", "2/5").ordered("value")
    first = law.pmf((2, 1)) / (law.pmf((2, 1)) + law.pmf((1, 2)))
    assert GEM("1/3", "2/5").given((1, 2)).oldest() == {1: 1 - first, 2: first}


@pytest.mark.parametrize(
    "call, error",
    [
        (lambda p: p.new_species(10**6), LimitError),
        (lambda p: p.predict(10**30), LimitError),
        (lambda p: p.draws_for_coverage("0.999999"), LimitError),
        (lambda p: p.draws_for_coverage(1), InputError),
        (lambda p: p.predict(5, level=95), InputError),
        (lambda p: p.expected_new(-1), InputError),
        (lambda p: p.rarefaction(11), InputError),
        (lambda p: GEM().given([]), InputError),
    ],
)
def test_bad_requests_are_refused(call, error):
    with pytest.raises(error):
        call(GEM("0.9", 1).given(SAMPLE))


@pytest.mark.parametrize("sizes", [(3, 2, 1), (70,), (1,) * 60, (60, 5, 5, 1)])
def test_log_eppf_is_the_log_of_the_eppf(sizes):
    models = [GEM(a, t) for a, t in POINTS] + [Gnedin("1/2")]
    for model in [*models, Mixture([("1/2", GEM(0, 1)), ("1/2", GEM("1/2", 1))])]:
        assert enclose(model.log_eppf(sizes)).overlaps(enclose(sympy.log(model.eppf(sizes))))
    for a, t in POINTS[:3]:
        general = GEM().log_eppf(sizes).subs({alpha: rational(a), theta: rational(t)})
        assert enclose(general).overlaps(enclose(sympy.log(GEM(a, t).eppf(sizes))))


def test_log_eppf_of_huge_counts_is_short():
    value = GEM(0, 1).log_eppf(Counts.from_frequencies({1: 10**9, 10**12: 1}))
    with mpmath.workdps(60):
        assert close(value, mpmath.loggamma(10**12) - mpmath.loggamma(10**12 + 10**9 + 1))
    assert len(str(value)) < 100


@pytest.mark.parametrize("more", [100, "m"])
def test_a_long_symbolic_mean_holds_at_alpha_0(more):
    mean = GEM().given([2, 1]).expected_new(more).subs({"alpha": 0, "theta": 1, "m": 100})
    assert abs(mean.n() - sum(1 / (4 + i) for i in range(100))) < 1e-12
