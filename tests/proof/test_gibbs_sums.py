"""Sums over compositions and moves, and the laws of any Gibbs weights."""

import pytest
from sympy import Sum, Symbol

from gemexact import GEM, Composition, Dirichlet, prove, summation, theta

GIBBS = (
    "function(V), forall(n, k, 1 <= k <= n, V(n, k) == (n - k*a)*V(n + 1, k) + V(n + 1, k + 1)), "
    "0 < a < 1"
)
BY_RECURRENCE = (
    "function(C), C(0, 0) == 1, forall(j, j >= 1, C(0, j) == 0), "
    "forall(m, m >= 0, C(m + 1, 0) == (m + n - k*a)*C(m, 0)), "
    "forall(m, j, m >= 0, j >= 1, C(m + 1, j) == C(m, j - 1) + (m + n - (k + j)*a)*C(m, j))"
)
NONCENTRAL = "Sum(binomial(m, s)*stirling(s, j, a)*rf(n - k*a, m - s), (s, j, m))"
EXPLICIT = "Sum((-1)^i*binomial(j, i)*rf(n - k*a - i*a, m), (i, 0, j))/(a^j*j!)"
EPPF = "V(n, k)*Product(rf(1 - a, size(i) - 1), (i, 1, k))"
EWENS = "n!/k!*Product(t/size(i), (i, 1, k))/rf(t, n)"


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        *(
            (f"Sum(V(n + m, k + j)/V(n, k)*{number}, (j, 0, m)) == 1", f"{GIBBS}, 1 <= k <= n")
            for number in (NONCENTRAL, EXPLICIT)
        ),
        (
            "Sum(binomial(m, s)*rf(n - k*a, m - s)*Sum(V(n + m, k + j)*stirling(s, j, a), "
            "(j, 0, s)), (s, 0, m)) == V(n, k)",
            f"{GIBBS}, 1 <= k <= n",
        ),
        (
            "Sum(V(n + m, k + j)*C(m, j), (j, 0, m)) == V(n, k)",
            f"{GIBBS}, 1 <= k <= n, {BY_RECURRENCE}",
        ),
        (f"{NONCENTRAL} == {EXPLICIT}", "0 < a < 1, 0 <= j <= m"),
        (
            "total(V(n, k)*n!/k!*Product(rf(1 - a, size(i) - 1)/size(i)!, (i, 1, k))) == 1",
            f"{GIBBS}, V(1, 1) == 1",
        ),
        (
            f"total(k*(k - 1)*{EWENS}) == "
            "t^2*((digamma(t + n) - digamma(t))^2 + trigamma(t + n) - trigamma(t))",
            "t > 0",
        ),
        (f"Sum(joined({EPPF}, j), (j, 1, k)) + opened({EPPF}, k + 1) == {EPPF}", GIBBS),
        ("Sum(stirling2(n + 1, k + 1)*z^n/n!, (n, k, oo)) == exp(z)*(exp(z) - 1)^k/k!", ""),
        ("Sum(rf(a, j)/(j*rf(b, j)), (j, 1, oo)) == digamma(b) - digamma(b - a)", "0 < a < b"),
        ("Sum(stirling(n, k)/rf(x, n + 1), (n, k, oo)) == 1/x^(k + 1)", "x > 0"),
        ("Sum(stirling(n, k, a)/n!, (n, k, oo)) == 1/(a^k*k!)", "0 < a < 1"),
        ("total(k + size(1)) == 2^n - 1 + (n + 1)*2^(n - 2)", ""),
        ("Sum(size(j)*(tail(j) + tail(j + 1)), (j, 1, k)) == n^2", ""),
        ("Sum(binomial(n - 1, k - 1)*n^(n - k)*x^k, (k, 1, n)) == x*(x + n)^(n - 1)", "n >= 1"),
        ("Sum(stirling2(n, k)/x^(n + 1), (n, k, oo)) == 1/ff(x, k + 1)", "x > k"),
        (
            "Sum((-1)^(n-k)*stirling(n,k)*Sum(stirling2(k,j)*f(j),(j,0,k)),(k,0,n)) == f(n)",
            "function(f)",
        ),
    ],
)
def test_it_is_proved_and_a_misprint_is_refuted(statement, given):
    assert prove(statement, given).status == "proved"
    assert prove(f"{statement} + 1/10^9", given).status == "refuted"


@pytest.mark.parametrize(("model", "order"), [(GEM(0, theta), "m"), (GEM(), "value")], ids=str)
def test_the_addition_rule_in_an_order(model, order):
    c, j, p = Composition(), Symbol("j"), model.ordered(order).oeppf
    moves = {
        "m": Sum(p(c.join(j)) + p(c.open(j)), (j, 1, c.k)) + p(c.open(c.k + 1)),
        "value": Sum(p(c.join(j)), (j, 1, c.k)) + Sum(p(c.open(j)), (j, 1, c.k + 1)),
    }
    assert prove((moves[order], p(c)), model.domain).status == "proved"


@pytest.mark.parametrize("model", [Dirichlet("w", "m"), Dirichlet(1, 3)], ids=repr)
def test_a_law_with_finitely_many_types_sums_to_one(model):
    c = Composition()
    assert prove((c.total(model.ordered("appearance").pmf(c)), 1), model.domain).status == "proved"


@pytest.mark.parametrize(
    ("text", "closed"),
    [
        ("total(size(1)^2)", "3*2**n - 2*n - 3"),
        ("Sum(k*stirling2(n, k), (k, 0, n))", "bell(n + 1) - bell(n)"),
        ("Sum(binomial(n, k)*bell(k), (k, 0, n))", "bell(n + 1)"),
        ("Sum(k^n/k!, (k, 0, oo))", "bell(n)*exp(1)"),
    ],
)
def test_it_is_found(text, closed):
    assert summation(text).closed_text == closed
