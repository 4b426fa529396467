"""What a verdict tells its reader, and what can be passed back in."""

import json

import pytest
import sympy

from gemexact import prove, recheck, summation


@pytest.mark.parametrize(
    ("statement", "shown"),
    [
        ("harmonic(180) == 6", "left side is about 5.77294772156 and the right side is 6"),
        ("harmonic(20) == 3", "55835135/15519504 (about 3.59773965714)"),
        ("100! == 100! + 1", "which differ by -1"),
        ("Sum(1/k!, (k, 0, oo)) == e", "write `exp(1)`"),
        ("Sum(1/k!, (k, 0, oo)) == E", "write `exp(1)`"),
    ],
)
def test_a_refutation_shows_the_values(statement, shown):
    assert shown in prove(statement).method


@pytest.mark.parametrize(
    ("statement", "given", "point"),
    [
        ("Sum(1/k^2, (k, 1, n)) <= 1.644", "n >= 1", lambda n: n >= 1071),
        ("log(n!) <= n*log(n) - n + 10", "n >= 1", lambda n: n > 7 * 10**7),
        (
            "Sum(t/(t + i), (i, 0, n - 1)) <= t*log(1 + n/t) + 99/100",
            "t > 0, n >= 1",
            lambda n, t: t < 0.002,
        ),
    ],
)
def test_a_bound_that_fails_only_far_out_is_refuted(statement, given, point):
    assert point(**prove(statement, given).counterexample)


def test_a_true_inequality_is_not_said_to_differ():
    assert "differ" not in prove("x^120 + y^120 + 1 >= x*y", time_limit=2).method


def test_a_closed_form_with_eulers_number_pastes_back():
    closed = summation(text := "Sum(k^3/k!, (k, 0, oo))").closed_form
    assert closed == 5 * sympy.E
    assert sympy.lambdify((), closed)() == pytest.approx(13.59140914)
    assert prove(f"{text} == {closed}").status == prove((text, closed)).status == "proved"


def test_saved_verdicts_are_rechecked(tmp_path):
    def rechecked(*verdicts):
        (path := tmp_path / "verdicts.json").write_text(json.dumps(verdicts))
        return recheck(path)

    proof = prove("x == x").certificate
    good = {"status": "proved", "statement": "x == x", "certificate": proof, "parts": []}
    bare = good | {"statement": "x == 1", "certificate": None}
    assert rechecked(good, good, bare | {"status": "skipped"}).status == "proved"
    assert "no certificate was saved" in rechecked(good, bare).method
    assert rechecked(bare | {"parts": [good, bare]}).status == "undecided"
    assert rechecked(good | {"certificate": proof | {"statement": "x == 1"}}).status == "undecided"


def test_the_conditions_of_a_sum_go_back_in():
    found = summation(text := "Sum((-1)^k/(k + a), (k, 0, oo))")
    assert prove(f"{text} == {found.closed_text}", found.conditions).status == "proved"
