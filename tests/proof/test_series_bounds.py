"""Balls around series and products, against known values."""

import mpmath as mp
import pytest
from flint import arb
from formulas import decimal

from gemexact import prove
from gemexact.algebra.balls import precise
from gemexact.algebra.ratio import field_of
from gemexact.checker.conventions import read_statement
from gemexact.checker.witness import Point
from gemexact.formula.numbers import Unknown
from gemexact.formula.parser import parse
from gemexact.proof.refute.tails import Diverges, enclosed


def ball_of(text):
    context = Point({}).context(field_of(("_k", "_0", "_1")))
    with precise():
        return enclosed(read_statement(f"{text} == 0").left, Point({}).scope(), context)


@pytest.mark.parametrize(
    ("text", "closed", "radius"),
    [
        ("Sum(harmonic(k)^2/k^2,(k,1,oo))", "17*pi^4/360", 0.02),
        ("Sum(harmonic(k,2)/k^3,(k,1,oo))", "3*zeta(2)*zeta(3) - 9*zeta(5)/2", 1e-6),
        ("Sum(trigamma(k)/k,(k,1,oo))", "2*zeta(3)", 1e-4),
        ("Sum(harmonic(k)/(k*2^k),(k,1,oo))", "pi^2/12", 1e-15),
        ("Sum(log(1 - 1/k^2),(k,2,oo))", "-log(2)", 1e-4),
        ("Sum(stirling(k,2)/(k*k!),(k,2,oo))", "zeta(3)", 0.03),
        ("Sum(stirling(k,2,1/2)/k!,(k,2,oo))", "2", 0.01),
        ("Sum(stirling2(k,3)/4^k,(k,3,oo))", "1/6", 1e-15),
        ("Sum(fibonacci(k)*(-1/2)^k,(k,0,oo))", "-2/5", 1e-15),
        ("Sum(k^(k-1)*exp(-k)/k!,(k,1,oo))", "1", 1e-3),
        ("Sum(binomial(1/3,k)*(-1)^k,(k,0,oo))", "0", 1e-3),
        ("Sum(1/binomial(2*k,k),(k,0,oo))", "4/3 + 2*pi/(9*sqrt(3))", 1e-15),
        ("Sum(cos(k)/k^4,(k,1,oo))", "pi^4/90 - pi^2/12 + pi/12 - 1/48", 1e-7),
        ("Sum(2^k/(4^k + 3*2^k + 2),(k,0,oo)) ", "Sum(2^k/(4^k + 3*2^k + 2),(k,0,200))", 1e-15),
        ("Sum((1/2)^(k^2),(k,0,oo))", "Sum((1/2)^(k^2),(k,0,30))", 1e-15),
        ("Product(1 + 1/k^2,(k,1,oo))", "sinh(pi)/pi", 1e-3),
        ("Product(1 + (1/2)^k,(k,1,oo))", "Product(1 + (1/2)^k,(k,1,200))", 1e-14),
    ],
)
def test_the_ball_holds_the_value(text, closed, radius):
    found = ball_of(text)
    with mp.workdps(120), precise(400):
        assert found.overlaps(arb(str(decimal(parse(closed), {})), 1e-55))
    assert found.rad() < radius


@pytest.mark.parametrize(
    ("text", "diverges"),
    [
        ("Sum(harmonic(k)/k,(k,1,oo))", True),
        ("Product(1 + 1/sqrt(k),(k,1,oo))", True),
        ("Product(1 - 1/(2*sqrt(k)),(k,1,oo))", False),
        ("Product(1 + (k - 5)/k^(3/2) - KroneckerDelta(k,5),(k,4,oo))", False),
        ("Sum((-1)^k/sqrt(k),(k,1,oo))", False),
        ("Sum(sqrt(k^4 + 1) - k^2,(k,1,oo))", False),
        ("Sum(1/(k*log(k)^2),(k,2,oo))", False),
    ],
)
def test_divergence_is_claimed_only_where_it_is_shown(text, diverges):
    with pytest.raises(Unknown) as error:
        ball_of(text)
    assert isinstance(error.value, Diverges) == diverges


def test_a_series_that_converges_for_a_few_integers_only_is_refuted():
    verdict = prove("Sum(k^(n - 3),(k,1,oo)) == pi^2/6*n", "n >= 1, integer(n)")
    assert (verdict.status, verdict.counterexample) == ("refuted", {"n": 2})
    assert "for every n >= 2" in verdict.method
    assert prove("Sum(k^(-n),(k,1,oo)) == zeta(n)", "integer(n), n >= 0").status == "conditional"


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("Sum(1/(2^k + 1) + 2^k/(2^k + 1),(k,1,n)) == n", "`1/(2**k + 1)` is out of reach"),
        ("harmonic(2^m) >= 1 + m/2", "`harmonic(2**m)` is out of reach"),
        ("Sum(1/(k^2*2^k),(k,1,oo)) == pi^2/12 - log(2)^2/2", "settles `Sum(1/(k**2*2**k)"),
    ],
)
def test_undecided_names_the_part_that_was_out_of_reach(statement, words):
    assert words in prove(statement, "integer(m), m >= 0" if "m/2" in statement else "").method
