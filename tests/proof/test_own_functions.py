"""Statements about any function that satisfies the equations in `given`."""

from fractions import Fraction
from random import Random

import pytest
import sympy

from gemexact import InputError, prove, recheck, summation, verify
from gemexact.checker import witness
from gemexact.checker.conventions import read_statement
from gemexact.proof.prove import search_proof
from gemexact.proof.search.strategy import Stuck

RELATION = "forall(n, k, 1 <= k <= n, V(n, k) == (n - k*alpha)*V(n + 1, k) + V(n + 1, k + 1))"
GIBBS = f"function(V), {RELATION}"
LUCAS = "function(L), L(0) == 2, L(1) == 1, forall(n, n >= 2, L(n) == L(n - 1) + L(n - 2))"
TOTAL = "Sum(V(n, k)*stirling(n, k, alpha), (k, 1, n)) == 1"
DOUBLING = "function(a), forall(n, n >= 3, a(n + 1) == 2*a(n))"


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        (TOTAL, f"n >= 1, V(1, 1) == 1, {GIBBS}"),
        ("V(n+1,k+1)/V(n,k) + (n-k*alpha)*V(n+1,k)/V(n,k) == 1", f"1 <= k <= n, {GIBBS}"),
        ("L(n) == fibonacci(n - 1) + fibonacci(n + 1)", LUCAS),
        ("Sum(L(k)^2, (k, 0, n)) == L(n)*L(n + 1) + 2", LUCAS),
        ("L(120) == fibonacci(119) + fibonacci(121)", LUCAS),
        (
            "D(n) == n!*Sum((-1)^k/k!, (k, 0, n))",
            "function(D), D(0) == 1, D(1) == 0, forall(n, n > 0, D(n + 1) == n*(D(n) + D(n - 1)))",
        ),
        (
            "E(n) == t*(digamma(t + n) - digamma(t))",
            "t > 0, function(E), E(0) == 0, forall(n, n >= 0, E(n + 1) == E(n) + t/(t + n))",
        ),
        (
            "T(n, k) == binomial(n + k, k)",
            "function(T), forall(n, n >= 0, T(n, 0) == 1), forall(k, k > 0, T(0, k) == 1), "
            "forall(n, k, n > 0, k > 0, T(n, k) == T(n - 1, k) + T(n, k - 1))",
        ),
        (
            "Sum(Sum(f(i,j),(j,0,i)),(i,0,n)) == Sum(Sum(f(i,j),(i,j,n)),(j,0,n))",
            "function(f)",
        ),
        (
            "Sum((-1)^(n-k)*binomial(n,k)*Sum(binomial(k,j)*f(j),(j,0,k)),(k,0,n)) == f(n)",
            "function(f)",
        ),
    ],
)
def test_it_is_proved(statement, given):
    verdict = prove(statement, given)
    assert verdict.status == "proved"
    assert recheck(verdict.certificate) == verdict


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        (TOTAL, f"n >= 1, {GIBBS}"),
        ("V(n,k) == (n-k*alpha)*V(n+1,k) + V(n+1,k+1)", f"0 <= k <= n, {GIBBS}"),
        ("a(n + 1) == 2*a(n)", f"n >= 2, {DOUBLING}"),
        ("Sum(a(k), (k, 2, n)) == a(n + 1) - a(2)", f"n >= 2, {DOUBLING}"),
        ("L(n) == L(n - 1) + L(n - 2)", LUCAS),
        ("f(x) == f(y)", "function(f)"),
        ("Sum(Sum(f(i,j),(j,0,i)),(i,0,n)) == Sum(Sum(f(j,i),(i,j,n)),(j,0,n))", "function(f)"),
        # The equation holds up to a bound, or has another form at one value of a real symbol.
        ("a(n) == a(0)", "function(a), forall(j, 0 <= j < N, a(j + 1) == a(j)), n <= N + 1"),
        ("a(n) == a(0)", "function(a), forall(j, j >= 0, a(j + 1) == a(j) + KroneckerDelta(x, 1))"),
    ],
)
def test_a_false_statement_is_refuted_and_has_no_proof(statement, given, monkeypatch):
    assert prove(statement, given).status == "refuted"
    monkeypatch.setattr(witness, "_require_agreement", lambda gap: None)
    with pytest.raises(Stuck):
        search_proof(read_statement(statement, given))


def test_a_counterexample_names_the_values_that_it_chose():
    assert "where V(1, 1) = " in prove(TOTAL, f"n >= 1, {GIBBS}").method


def test_a_random_recurrence_has_the_values_of_a_plain_loop():
    random = Random(0)
    for _ in range(15):
        p, q, r, first, second, start = (random.randint(-3, 3) for _ in range(6))
        given = (
            f"function(a), a({start}) == {first}, a({start + 1}) == {second}, forall(n, "
            f"n >= {start}, (n + 4)*a(n + 2) == ({p})*n*a(n + 1) + ({q})*a(n) + ({r})*2^n)"
        )
        values = [first, second]
        for n in range(start, start + 6):
            values.append((p * n * values[-1] + q * values[-2] + r * Fraction(2) ** n) / (n + 4))
        assert prove(f"a({start + 7}) == {values[-1]}", given).status == "proved"
        assert prove(f"a({start + 7}) == {values[-1] + 1}", given).status == "refuted"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("function(a), forall(n, n >= 0, x*a(n + 1) == x*a(n))", "may be zero"),
        ("function(a), forall(n, n >= 0, n*a(n + 1) == a(n))", "may be zero"),
        ("function(a), forall(n, a(n + 1) == a(n))", "no start"),
        ("function(a), forall(n, n >= 0, a(2*n) == a(n))", "comes after"),
        ("function(a), forall(n, n >= 0, a(n + 1)^2 == a(n))", "not linear"),
        ("function(a), forall(n, n >= 0, a(n + 1) == Sum(a(k), (k, 0, n)))", "a sum"),
        ("function(a), forall(n, n > 1, n < 1, a(n) == 0)", "never hold"),
        ("function(a), a(1) == 3, forall(n, n >= 0, a(n + 1) == a(n))", "the same value"),
        ("function(a), x < y, forall(n, n <= x, a(n) == 0), forall(n, n >= y, a(n) == 1)", "same"),
        ("function(a), a(n + 1) == 2*a(n)", "for which arguments"),
        ("function(a), forall(n, n >= 0, a(n) > 0)", "one equation"),
        ("forall(n, n >= 0, a(n + 1) == a(n))", r"Add function\(a\)"),
        ("function(a), a(1, 2) == 0", "same number of arguments"),
        ("function(a), a > 0", "also a symbol"),
    ],
)
def test_equations_that_may_have_no_solution_or_two_readings_are_refused(given, message):
    with pytest.raises(InputError, match=message):
        prove("a(1) == 5", given)


def test_a_sum_is_found():
    assert summation("Sum(L(k), (k, 0, n))", LUCAS).closed_text == "L(n + 1) + L(n) - 1"


def test_an_undefined_function_of_sympy_is_any_function():
    f, (k, n) = sympy.Function("f"), sympy.symbols("k n")
    assert prove((sympy.Sum(f(k + 1) - f(k), (k, 0, n)), f(n + 1) - f(0))).status == "proved"


def test_a_file_shares_the_equations_and_let_captures_none_of_their_variables(tmp_path):
    (path := tmp_path / "paper.toml").write_text(f"""
        given = ["function(V, g)", "V(1, 1) == 1", "{RELATION}", "n >= 1"]
        [[statement]]
        label = "law"
        claim = "{TOTAL}"
        [[statement]]
        label = "instance"
        claim = [{{claim = "{TOTAL}", let = {{alpha = "k/7", n = "3"}}}}]
        [[statement]]
        label = "plain"
        claim = "alpha + g(1) == g(1) + alpha"
    """)
    verdicts = verify(file=path)
    assert [verdict.status for verdict in verdicts] == ["proved"] * 3
    assert "forall" not in verdicts[2].scope
