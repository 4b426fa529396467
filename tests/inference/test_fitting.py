from fractions import Fraction as F
from pathlib import Path

import mpmath
import pytest
import sympy
from flint import arb, ctx
from hypothesis import given, settings
from hypothesis import strategies as st

from gemexact import GEM, Counts, InputError, LimitError, enclose, fit
from gemexact.algebra.balls import precise
from gemexact.inference.jets import RisingSum
from gemexact.inference.roots import Local, Uncertain, certify

DATA = Path(__file__).parents[2] / "examples" / "data"
TEN = [1, 1, 1, 1, 1, 2, 2, 3, 5, 10]


def digits(ball, n=24):
    return ball.str(n, radius=False)


def number(ball):
    return mpmath.mpf(digits(ball, 45))


def log_eppf(sizes, a, t):
    """Factor by factor."""
    above = [t + i * a for i in range(1, len(sizes))] + [j - a for m in sizes for j in range(1, m)]
    return mpmath.log(mpmath.fprod(above) / mpmath.fprod(t + i for i in range(1, sum(sizes))))


@pytest.mark.parametrize(
    "counts, model, printed",
    [
        ([5, 1, 1, 1], "pitman-yor", ["0.546293550883650848235405", "0.510735320089602354096799"]),
        ([4, 1, 1], "pitman-yor", ["0", "1.69576886586573182045519"]),
        ([40, 42], "ewens", ["0.213913906328078821108281"]),
        (TEN, "yule-simon", ["1.26599894020257923477379"]),
    ],
)
def test_reference_estimates(counts, model, printed):
    before = ctx.prec
    assert list(map(digits, fit(counts, model).parameters.values())) == printed
    assert ctx.prec == before


def test_singletons_and_one_pair():
    result = fit(Counts.from_frequencies({1: 137_082, 2: 1}))
    assert digits(result.parameters["theta"], 20) == "9395851597.1111113272"
    assert "very few repeats" in str(result) and "very few repeats" in str(result.predict(10))


def test_the_published_fit_of_the_anaerobic_library():
    found = {1: 491, 2: 72, 3: 30, 4: 9, 5: 13, 6: 5, 7: 3, 8: 1, 9: 2, 11: 1, 13: 1, 14: 3}
    a, t = fit(Counts.from_frequencies(found)).parameters.values()
    assert (digits(a, 2), round(2 * float(t)) / 2) == ("0.66", 155.5)


def test_ewens_depends_on_n_and_k_alone_as_for_corbets_butterflies():
    counts = Counts.from_frequencies({1: 500, 2806: 1})
    assert (counts.n, counts.k) == (3306, 501)
    assert digits(fit(counts, "ewens").parameters["theta"], 8) == "163.99428"


@settings(max_examples=25)
@given(st.lists(st.sampled_from([1, 1, 1, 2, 3, 7, 70]), min_size=1, max_size=9))
def test_the_estimate_is_a_maximum_with_the_curvature_that_its_errors_claim(sizes):
    sizes = [*sizes, 2]
    result = fit(sizes)
    with mpmath.workdps(50):
        a, t = map(number, result.parameters.values())

        def at(*order):
            return mpmath.diff(lambda a, t: log_eppf(sizes, a, t), (a, t), order)

        if result.on_boundary:
            assert a == 0 and at(1, 0) < 0 and list(result.standard_errors) == ["theta"]
            variances = [-1 / at(0, 2)]
        else:
            assert abs(at(1, 0)) < 1e-30
            variances = [x / (at(1, 1) ** 2 - at(2, 0) * at(0, 2)) for x in (at(0, 2), at(2, 0))]
        assert abs(at(0, 1)) < 1e-30 and abs(at(0, 0) - number(result.log_likelihood)) < 1e-28
        assert abs(number(result.aic) - 4 + 2 * at(0, 0)) < 1e-28
        for error, variance in zip(result.standard_errors.values(), variances):
            assert abs(number(error) ** 2 / variance - 1) < 1e-28


@pytest.mark.parametrize("x", ["1/3", "1", "5/2"])
def test_the_series_for_many_lengths_holds_the_plain_sum(x):
    lengths = {m: 1 + m % 3 for m in range(0, 120, 2)}
    factors = [F(x) + j for m, times in lengths.items() for j in range(m) for _ in range(times)]
    with precise(400):  # Few terms and many bits: the bound on the remainder is what counts.
        value, slope, bend = RisingSum(lengths, 64)(enclose(x, 110))
        assert value.contains(sum(enclose(f, 80).log() for f in factors)) and value.rad() < 1e-12
    assert slope.contains(enclose(sum(1 / f for f in factors), 80))
    assert bend.contains(enclose(-sum(f**-2 for f in factors), 80))


def test_only_a_simple_root_is_certified():
    def square_plus(c):
        return lambda p: Local(arb(0), [p[0] * p[0] + c], [[2 * p[0]]])

    with precise(100):
        assert certify(square_plus(-2), [arb(1)])[0].overlaps(arb(2).sqrt())
        for c, guess in (1, "0.7"), (0, "1e-40"), (arb(0, 1e-3), "1e-3"):
            with pytest.raises(Uncertain):
                certify(square_plus(c), [arb(guess)])


@pytest.mark.parametrize(
    "found", [{1: 10**6, 10**9: 1}, {1: 10**15, 3: 1}, {10**9: 10**6}, {1: 1, 10**18: 1}]
)
def test_extreme_counts_are_maxima_of_the_exact_log_eppf(found):
    counts = Counts.from_frequencies(found)
    result = fit(counts)
    a, t = (F(digits(x, 45)) for x in result.parameters.values())
    best, step = GEM(a, t).log_eppf(counts), F(1, 10**6)
    assert enclose(best, 25).overlaps(result.log_likelihood)
    for other in (a + step * (1 - a), t), (a, t + step * (t + a)), (a, t - step * (t + a)):
        assert enclose(best - GEM(*other).log_eppf(counts), 3) > 0


def test_yule_simon_has_the_right_error_and_takes_a_prior():
    assert digits(fit(TEN, "yule-simon").standard_errors["rho"]) == "0.536634522814121421564306"
    result = fit(TEN, "yule-simon", prior=(2, 1))
    assert digits(result.parameters["rho"]) == "1.21733566261958688307835"
    assert result.aic is None and "posterior mode" in str(result)
    with precise():
        assert result.log_likelihood.overlaps(sum(result.model.pmf(m).log() for m in TEN))
    assert fit([1], "yule-simon", prior=(1, "1/2")).exact() == 1


def test_yule_simon_with_many_distinct_counts_solves_its_equation():
    sizes = {1: 10**5} | {m**2: 1 for m in range(2, 1300)}
    result = fit(Counts.from_frequencies(sizes), "yule-simon")
    with precise():
        rho = result.parameters["rho"]
        rise = sum(t * ((rho + m + 1).digamma() - (rho + 1).digamma()) for m, t in sizes.items())
        assert (rho * rise).contains(result.counts.k)


def test_the_iterates_are_garcias():
    result, rho = fit(TEN, "yule-simon"), F(3)
    for ball in result.iterates(3, start=3):
        assert ball.overlaps(enclose(rho, 40))
        rho = 10 / sum(1 / (rho + j) for m in TEN for j in range(1, m + 1))
    assert digits(result.iterates(200)[-1]) == digits(result.parameters["rho"])


def test_algebraic_estimates():
    assert fit([1, 2], "yule-simon").exact() == (1 + sympy.sqrt(17)) / 2
    assert fit([1, 1, 2], "yule-simon").exact() == 1 + sympy.sqrt(7)
    assert fit([2, 1], "ewens").exact() == sympy.sqrt(2)
    for result in fit(TEN, "ewens"), fit(TEN, "yule-simon", prior=("1/2", 3)), fit([4, 1, 1]):
        assert enclose(result.exact()).overlaps([*result.parameters.values()][-1])


def test_only_one_parameter_models_claim_a_global_maximum():
    assert "not proved global" in str(fit([4, 1, 1])) and fit([5, 1, 1, 1]).maximum == "local"
    assert fit(TEN, "Ewens").maximum == fit(TEN, "Yule_Simon").maximum == "global"


@pytest.mark.parametrize("sizes", [[5, 1, 1, 1], [4, 1, 1]])
def test_the_fitted_model_gives_balls_near_the_exact_values(sizes):
    result = fit(sizes)
    near = GEM(*(digits(x, 40) for x in result.parameters.values()))
    for ask in (
        lambda model: model.theta,
        lambda model: model.eppf((2, 1)),
        lambda model: model.blocks(70)[5],
        lambda model: model.blocks_moment(600),
        lambda model: model.blocks_moment(9, 2),
        lambda model: model.crp((2, 1))["open", 3],
        lambda model: model.ordered("value").table(3)[1, 2],
        lambda model: model.discovery_time(2).pmf(4),
        lambda model: model.given(sizes).expected_new(10**9),
        lambda model: model.given(sizes).rarefaction(3),
    ):
        assert digits(ask(result.model)) == digits(enclose(ask(near)))
    assert result.model.log_eppf(sizes).overlaps(result.log_likelihood)


def test_the_interval_after_a_fit_is_wider_than_with_known_parameters():
    result = fit(DATA / "naegleria_aerobic.csv")
    prediction, fixed = result.predict(9000), result.model.given(result.counts).predict(9000)
    (low, high), (inner_low, inner_high) = prediction.interval, fixed.interval
    assert low < inner_low < prediction.expected_new < inner_high < high
    narrow = result.predict(9000, level=0.5).interval
    assert low < narrow[0] < narrow[1] < high and result.predict(0).interval == (0, 0)


def test_the_check_passes_a_typical_sample_and_fails_an_even_one():
    typical = fit(GEM("1/2", 5).ordered().sample(200, seed=1))
    assert typical.goodness_of_fit(samples=19).p_value > 0.05
    for model in "ewens", "yule-simon":
        check = fit([6] * 30, model).goodness_of_fit(seed=2, samples=39)
        assert check.p_value == sympy.Rational(1, 40) and "fits these counts badly" in str(check)
        assert str(check) == str(fit([6] * 30, model).goodness_of_fit(seed=2, samples=39))


def test_the_fitted_spectrum_is_the_models():
    result = fit([5, 1, 1, 1])
    found = result.goodness_of_fit(samples=1).summary().fields["goodness_of_fit"]["spectrum"]
    share = result.model.spectrum(8, 1) / result.model.blocks_moment(8)
    assert found["1"] == {"observed": 3, "fitted": f"{4 * float(share):.1f}"}
    assert sum(float(row["fitted"]) for row in found.values()) == pytest.approx(4, abs=0.2)


def test_a_large_sample_is_checked_by_chi_square():
    law = {m: round(10**6 / (m * (m + 1) * (m + 2)) * 4) for m in range(1, 200)}  # rho = 2
    good, bad = (
        fit(Counts.from_frequencies(law | extra), "yule-simon").goodness_of_fit()
        for extra in ({300: 38, 600: 8, 1200: 3}, {3: 0})
    )
    assert "chi-square" in good.method and good.p_value > 0.05 > bad.p_value


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: fit([7]), "only one type"),
        (lambda: fit([1, 1, 1], "ewens"), "seen once"),
        (lambda: fit([1, 1, 1], "yule-simon"), "no estimate exists"),
        (lambda: fit([1, 2], "yule-simon", prior=(2, 0)), "no estimate exists"),
        (lambda: fit(Counts([])), "empty|no counts"),
        (lambda: fit(TEN, "zipf"), "unknown model"),
        (lambda: fit(TEN, prior=(1, 1)), "yule-simon"),
        (lambda: fit(TEN, "yule-simon", prior=(0, 1)), "shape > 0"),
        (lambda: fit(TEN, "yule-simon").predict(5), "further draws"),
        (lambda: fit(TEN, "yule-simon").iterates(start=0), "positive"),
        (lambda: fit(TEN).iterates(), "yule-simon"),
        (lambda: fit([5, 1, 1, 1]).exact(), "certified digits"),
        (lambda: fit(TEN).goodness_of_fit(samples=0), "positive"),
    ],
)
def test_what_cannot_be_done_is_said(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize("call", [lambda: fit([10**30, 1]), lambda: fit([500, 1], "ewens").exact()])
def test_limits(call):
    with pytest.raises(LimitError):
        call()
