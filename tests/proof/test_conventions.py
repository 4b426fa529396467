"""A verdict is about what the author declared, and no default narrows it in silence."""

import json
from pathlib import Path

import pytest
from sympy import Abs, Symbol, rf, symbols

from gemexact import GEM, InputError, alpha, prove, recheck, summation, theta
from gemexact.checker.conventions import read_statement

# Written in format 1, which took more symbols for whole numbers. They are never regenerated.
NARROW = json.loads(Path(__file__).with_name("narrow_certificates.json").read_bytes())
ONES = "Sum(1, (k, 1, n)) == abs(n)"


@pytest.mark.parametrize(
    ("statement", "given", "status", "conditions"),
    [
        ("rf(theta + n, alpha) == rf(theta, alpha)", "0 <= alpha < 1, theta > 0", "refuted", ()),
        ("rf(x, alpha) == gamma(x + alpha)/gamma(x)", "0 < alpha < 1, x > 0", "proved", ()),
        ("binomial(0, r) == 0", "r > 0", "conditional", ("integer(r)",)),
        ("binomial(0, r) == 0", "0 < r < 5", "refuted", ()),
        ("binomial(0, r) == 0", "r > 0, real(r)", "refuted", ()),
        ("binomial(0, N_1) + binomial(0, ℓ) == 0", "N_1 > 0, ℓ > 0", "proved", ()),
        ("binomial(0, r)*rf(x, s) == 0", "r > 0, x > 0, s > 0", "conditional", ("integer(r)",)),
        ("rf(0, r + 1) == 0", "", "conditional", ("r >= 0",)),
        ("(-1)^(2*w) == 1", "w > 0", "conditional", ("integer(w)",)),
        ("(-1)^w*(-1)^w == 1", "", "conditional", ("integer(w)",)),
        ("(-x)^n*(-x)^n == x^(2*n)", "x > 0", "proved", ()),
        ("Sum(1, (k, 1, floor(x))) == x", "x > 0", "conditional", ("integer(x)",)),
        ("floor(x) == x", "x > 0", "refuted", ()),
        (ONES, "", "proved", ()),
        (ONES, "n <= m", "proved", ()),
        (ONES, "integer(n)", "conditional", ("n >= 0",)),
        (ONES, "n >= -3", "refuted", ()),
        (ONES, "n != -1", "conditional", ("n >= 0",)),
        (ONES, "n^2 <= 25", "conditional", ("n >= 0",)),
        (ONES + " + 0*m!", "n >= m - 3", "conditional", ("n >= 0",)),
        (ONES + " + 0*m!", "n >= -m", "conditional", ("n >= 0",)),
        ("Sum(x^k/k!, (k, 0, oo)) == e^x", "", "proved", ()),
        ("Sum(x^k/k!, (k, 0, oo)) == e^x", "e > 1", "refuted", ()),
        ("Sum(binomial(n, k)*e^k, (k, 0, n)) == (1 + e)^n", "", "proved", ()),
        # Each is undefined but on a thin set.
        ("(-1)^alpha == 1", "0 <= alpha < 1", "undecided", ()),
        ("sqrt(x) + sqrt(-x) == 0", "", "undecided", ()),
        ("Sum(1/(k - 1), (k, 0, n)) == -1", "", "undecided", ()),
        ("(n - k)!*(k - n)! == 1", "", "undecided", ()),
    ],
)
def test_the_verdict_is_about_what_was_declared(statement, given, status, conditions):
    verdict = prove(statement, given)
    assert (verdict.status, verdict.conditions) == (status, conditions)
    if verdict.certificate:
        assert recheck(verdict.certificate) == verdict
        assert prove(statement, [given, conditions]).status == "proved"
    if conditions:
        assert recheck(verdict.certificate | {"conditions": []}).status == "undecided"


@pytest.mark.parametrize(
    ("statement", "given", "integers", "natural"),
    [
        ("rf(x, n*a) == ff(y, b)*c!*J2!", "", "J2 n", "J2 n"),
        ("stirling(r, s, a) == Sum(1, (i, p, q))", "q >= 2, integer(p)", "p q r s", "r s"),
        ("gamma(n) == binomial(m, 2)*2^k", "", "", ""),
        ("binomial(n, k) == n!", "k <= n", "k n", "k n"),
    ],
)
def test_which_symbols_are_integers(statement, given, integers, natural):
    read = read_statement(statement, given)
    assert (sorted(read.integers), list(read.natural)) == (integers.split(), natural.split())


def test_the_domain_of_a_model_keeps_alpha_real():
    n = Symbol("n")
    assert prove((rf(theta + n, alpha), rf(theta, alpha)), GEM().domain).status == "refuted"


def test_a_failure_at_whole_numbers_is_preferred():
    assert prove("binomial(2, r) == 1").counterexample == {"r": 1}


def test_the_scope_says_what_e_is():
    assert "Euler" in prove("e^x == exp(x)").scope
    assert "write `exp(1)`" in prove("Sum(1/k!, (k, 0, oo)) == e").method


z, x = Symbol("z", complex=True), symbols("x", real=True, complex=True)


@pytest.mark.parametrize(
    ("statement", "given", "message"),
    [
        ((Abs(z) ** 2, z**2), "", "declared complex"),
        ("Sum(1, (k, 1, alpha)) == 0", "0 <= alpha < 1", "only the value 0"),
        ("n! == 1", "n <= 0", "only the value 0"),
        ("pi > 3", "real(pi)", "no symbol"),
        ("Theta - θ == 0", "", "one symbol"),
        ("ϑ == θ", "", "one symbol"),
    ],
    ids=str,
)
def test_a_doubtful_reading_is_a_question(statement, given, message):
    with pytest.raises(InputError, match=message):
        prove(statement, given)


def test_a_real_symbol_may_be_called_complex_too():
    assert prove((Abs(x + 1) ** 2, (x + 1) ** 2)).status == "proved"


def test_a_sum_names_the_whole_numbers_that_it_needs():
    found = summation("Sum(binomial(n, k)*binomial(k, r), (k, 0, n))")
    assert found.verdict.status == "conditional"
    assert "integer(r)" in found.conditions
    assert "integer(r)" not in summation("Sum(rf(k, r), (k, 1, n))", "r > 0").conditions


@pytest.mark.parametrize(
    ("certificate", "status", "shown"),
    list(
        zip(
            NARROW,
            ["conditional", *["proved"] * 6],
            [
                "conditions:     integer(alpha)",
                "format 1 took integer(r) for granted",
                "format 1 took n >= 0 for granted",
                "all real e",
                "all real e",
                "all real theta",
                "k - 1 != 0",
            ],
            strict=True,
        )
    ),
)
def test_an_old_certificate_keeps_its_reading_and_shows_it(certificate, status, shown):
    verdict = recheck(certificate)
    assert (verdict.status, verdict.certificate) == (status, certificate)
    assert shown in str(verdict)


@pytest.mark.parametrize("certificate", NARROW[:3])
def test_an_old_proof_does_not_pass_in_the_new_reading(certificate):
    assert recheck(certificate | {"format": 2}).status == "undecided"


@pytest.mark.parametrize(
    ("statement", "given", "message"),
    [
        ("Sum(k^2,(k,m,n)) == 0", "m == -n", "only the value 0"),
        ("rf(x,m) == 1", "m^2 < 1", "only the value 0"),
        ("rf(x,m) == 1", "0 < alpha < 1, 0 <= m <= alpha", "only the value 0"),
        ("total(1) == 2^(n-1)", "k == 2", "every length"),
        ("a(n) == 1", "function(a,b), forall(n, b(n) > 0, a(n) == 1)", "not linear"),
    ],
)
def test_conditions_that_would_be_misread_are_refused(statement, given, message):
    with pytest.raises(InputError, match=message):
        prove(statement, given)


@pytest.mark.parametrize(
    ("statement", "given", "shown"),
    [
        ("fibonacci(m) >= 0", "abs(m) <= n", "conditional if m >= 0"),
        ("fibonacci(x) >= 0", "", "x >= 0"),
        ("hyper((-1,1),(m,),1) < 1", "integer(m)", "is defined"),
        ("(-1)^n*stirling2(n,n/2) == stirling2(n,n/2)", "", "is defined"),
        ("Piecewise((1/0,x>0),(1,True)) == 1", "", "only where"),
    ],
)
def test_one_line_shows_what_is_left_out(statement, given, shown):
    assert shown in prove(statement, given).outcome


def test_a_symbol_k_is_not_that_of_a_total(monkeypatch):
    monkeypatch.setattr("gemexact.checker.witness._require_agreement", lambda gap: None)
    proof = {"rule": "exponentiate", "name": "k", "then": [{"rule": "empty"}]}
    data = {"format": 1, "statement": "total(exp(k)) == 0", "given": "k > 0", "conditions": []}
    assert "belongs to the compositions" in recheck(data | {"proof": proof}).method
