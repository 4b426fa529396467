"""A Piecewise in a statement."""

import pytest
from sympy import Eq, Piecewise, Sum, oo, symbols

from gemexact import GEM, Composition, Dirichlet, InputError, YuleSimon, latex, prove, summation

j, m, n, x = symbols("j m n x")
STEP = Piecewise((1, x > 2), (0, True))
HARMONIC = Sum(1 / j, (j, 1, oo))
MEAN = "Sum(rf(theta + alpha, i)/rf(theta + 1, i), (i, 0, n - 1))"


@pytest.mark.parametrize(
    ("sides", "given", "status"),
    [
        ((YuleSimon().mean(), "rho/(rho - 1)"), "rho > 1", "proved"),
        ((GEM().blocks_moment(n), MEAN), [GEM().domain, "alpha > 0"], "proved"),
        ((GEM().blocks_moment(n), MEAN), "alpha == 0, theta > 0, n >= 1", "proved"),
        ((STEP, 1), "x >= 3", "proved"),
        ((STEP * HARMONIC - HARMONIC, 0), "x >= 3", "refuted"),
        ((Piecewise((1, (x > 0) & (m > 0)), (0, True)), 1), "x > 0, m > 1", "proved"),
        ((Piecewise((1, (x > 0) & (m > 0)), (0, True)), 0), "x < 0", "proved"),
        ((Sum(x**j, (j, 0, n)).doit(), "Sum(x^j, (j, 0, n))"), "x != 1", "proved"),
        ((STEP, 0), "x <= 2", "proved"),
        ((STEP, 1), "x <= 2", "refuted"),
        ((STEP, 0), "x >= 3", "refuted"),
    ],
)
def test_given_selects_the_case(sides, given, status):
    assert prove(sides, given=given).status == status


def test_a_sum_takes_the_case_too():
    assert summation(Sum(STEP, (j, 1, n)), given="x > 2").closed_form == n


@pytest.mark.parametrize(
    ("sides", "given", "status"),
    [
        ((STEP, 1), None, "refuted"),
        ((STEP, 1), "x >= 2", "refuted"),
        ((STEP**2, STEP), None, "proved"),
        ((Piecewise((1, (x > 0) & (m > 0)), (0, True)), 1), "x > 0", "refuted"),
        ((Piecewise((x, (x > 0) | (x < 0)), (0, True)), x), None, "proved"),
        ((Piecewise((0, Eq(x, 0)), (1, True)), 1), "x >= 0", "refuted"),
        ((Sum(STEP.subs(x, j), (j, 1, n)), n - 2), "n >= 2", "proved"),
        ((Sum(STEP.subs(x, j), (j, 1, n)) + j, n + j), "j > 2", "refuted"),
        (
            (Composition().total(STEP.subs(x, Composition().k)), "2^(n - 1) + 0*k"),
            "k > 2",
            "refuted",
        ),
        # An infinite or missing case is not taken for a point that may be left out.
        ((YuleSimon().mean(), "rho/(rho - 1)"), "rho > 0", "undecided"),
        ((Piecewise((1, x > 0)), 1), None, "undecided"),
        # A series in a case that does not apply may diverge.
        ((Piecewise((1, x > 0), (HARMONIC, True)), 1), "x > 1", "proved"),
    ],
)
def test_an_open_case_is_split(sides, given, status):
    assert prove(sides, given=given).status == status


def test_the_engines_results_go_back_in():
    gem = GEM()
    size, count = symbols("j n", integer=True, positive=True)
    points = Sum(size * gem.spectrum(count, size), (size, 1, count))
    assert prove((points, count), gem.domain).outcome == "proved"
    blocks = Sum(gem.spectrum(count, size), (size, 1, count))
    assert prove((blocks, gem.blocks_moment(count)), gem.domain).outcome == "proved"
    assert prove((blocks, gem.blocks_moment(count + 1)), gem.domain).status == "refuted"


def test_cases_as_text_and_in_latex(pdflatex):
    verdict = prove(
        "Sum(Piecewise((1, Or(k < 3, 7 < k <= n)), (0, True)), (k, 0, n)) == n - 4", "n > 6"
    )
    assert verdict.status == "proved"
    assert "begin{cases}" in latex(verdict)
    pdflatex([latex(verdict)])
    with pytest.raises(InputError, match="takes pairs"):
        prove("Piecewise(1, x > 0) == 1")
    with pytest.raises(InputError, match="no comparison"):
        prove("Piecewise((1, x)) == 1")


def test_a_case_cancels_nothing():
    with pytest.raises(InputError, match="defined at no admitted point"):
        prove((Piecewise((m, x > 0), (1, True)) / m, 1), given="x > 0, m == 0")


def test_a_result_with_huge_gammas_goes_back_in():
    assert prove((YuleSimon("1/3").pmf(10**9), "beta(10^9, 4/3)/3")).status == "proved"
    assert prove((YuleSimon("1/3").pmf(10**9), "beta(10^9 + 1, 4/3)/3")).status == "refuted"


def test_a_domain_says_which_parameters_are_integers():
    model = Dirichlet(1, m)
    assert prove(model.eppf((1, 1, 1)) >= 0, given=model.domain).status == "proved"
    assert prove(model.eppf((1, 1, 1)) >= 0, given="m >= 1").conditions == ("integer(m)",)
