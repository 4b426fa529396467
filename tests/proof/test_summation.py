from math import comb

import pytest
import sympy

from gemexact import InputError, recheck, summation
from gemexact.formula.parser import parse
from gemexact.formula.twins import tree_to_sympy

n, k, x = sympy.symbols("n k x")
SAALSCHUETZ = "Sum(rf(-n,k)*rf(a,k)*rf(b,k)/(k!*rf(c,k)*rf(1+a+b-c-n,k)),(k,0,n))"


@pytest.mark.parametrize(
    ("typed", "closed", "conditions"),
    [
        ("Sum(k^3,(k,1,n))", "n**2*(n + 1)**2/4", ()),
        ("Sum(binomial(n,k)^2,(k,0,n))", "binomial(2*n, n)", ()),
        ("Sum(binomial(x,k)*binomial(y,n-k),(k,0,n))", "binomial(x + y, n)", ()),
        ("Sum(binomial(n,k)*binomial(k,m),(k,m,n))", "binomial(n, m)*2**(n - m)", ()),
        ("Sum((-1)^k*binomial(2*n,k)^3,(k,0,2*n))", "(-1)**n*factorial(3*n)/factorial(n)**3", ()),
        ("Sum((-1)^k*binomial(n,k)*binomial(3*k,n),(k,0,n))", "(-3)**n", ()),
        ("Sum(binomial(n,k)/(k+1),(k,0,n))", "2**(n + 1)/(n + 1) - 1/(n + 1)", ()),
        ("Sum(binomial(n,2*k),(k,0,floor(n/2)))", "2**(n - 1)", ("n >= 1",)),
        ("Sum(x^k,(k,0,n))", "1/(1 - x) - x**(n + 1)/(1 - x)", ("1 - x != 0",)),
        ("Sum(stirling(n,k,0)*x^k,(k,0,n))", "rf(x, n)", ()),
        ("Sum(Sum(i*j,(j,1,i)),(i,1,n))", "n*(n + 1)*(n + 2)*(3*n + 1)/24", ()),
        ("Sum(k^2*x^k/k!,(k,0,oo))", "x*(x + 1)*exp(x)", ()),
        ("Sum(binomial(a,k)*x^k,(k,0,oo))", "(x + 1)**a", ("x > -1", "x < 1")),
        ("Sum(rf(a,j)/rf(b,j),(j,0,oo))", "(b - 1)/(b - a - 1)", ("b > a + 1",)),
        ("Product(4*k^2/(4*k^2-1),(k,1,oo))", "pi/2", ()),
        (SAALSCHUETZ, "rf(c - b, n)*rf(c - a, n)/(rf(c, n)*rf(c - b - a, n))", None),
    ],
)
def test_closed_forms(typed, closed, conditions):
    found = summation(typed)
    assert sympy.cancel(found.closed_form / sympy.sympify(closed)) == 1
    assert conditions in (None, found.conditions)
    assert found.recurrence is None
    assert recheck(found.verdict.certificate).status == found.verdict.status != "undecided"


@pytest.mark.parametrize(
    ("typed", "direct", "order"),
    [
        *(
            (f"Sum(binomial(n,k)^{p},(k,0,n))", lambda n, k, p=p: comb(n, k) ** p, (p + 1) // 2)
            for p in range(3, 9)
        ),
        (
            "Sum((binomial(n,k)*binomial(n+k,k))^2,(k,0,n))",
            lambda n, k: (comb(n, k) * comb(n + k, k)) ** 2,
            2,
        ),
        ("Sum(1/(k^2+1),(k,0,n))", lambda n, k: sympy.Rational(1, k**2 + 1), 1),
    ],
)
def test_recurrences_hold_for_the_values_of_the_sum(typed, direct, order):
    found, total = summation(typed), sympy.Function("S")
    assert (found.closed_form, found.verdict.status) == (None, "proved")
    assert len(found.recurrence.atoms(total)) == order + 1
    for start in range(5):
        difference = (found.recurrence.lhs - found.recurrence.rhs).subs(n, start)
        assert difference.replace(total, lambda n: sum(direct(n, k) for k in range(n + 1))) == 0


def test_the_answer_is_in_the_users_own_symbols():
    p = sympy.Symbol("p", positive=True)
    found = summation(sympy.Sum(p**k, (k, 0, sympy.oo)))
    assert (found.closed_form, found.conditions) == (1 / (1 - p), ("p < 1",))


def test_awkward_sums():
    assert summation("Sum(1/x,(k,1,n))").conditions == ("x != 0",)
    assert summation("Sum(1/n,(n,1,n))").closed_text == "harmonic(n)"
    assert summation("Sum(k,(k,0,floor(n/2)))").closed_form.subs(n, 7) == 6
    assert summation("Sum(2^k*binomial(x,k),(k,0,oo))").closed_form is None
    assert "single parts" in summation("Sum(size(i),(i,2,k))").verdict.method
    assert summation("Sum(n!*(2*n+k+1)*ff(k+x,2*k-1),(k,-1,n))", time_limit=1).closed_form is None


def test_sums_without_an_answer():
    assert summation("Sum(2^k,(k,0,oo))").verdict.status == "refuted"
    found = summation("Sum(1/(k^3+2),(k,1,oo))")
    assert (found.closed_form, found.recurrence, found.verdict.status) == (None, None, "undecided")
    with pytest.raises(InputError, match="defined at no admitted point"):
        summation("Sum(1/k,(k,0,n))")
    with pytest.raises(InputError, match="use prove"):
        summation("Sum(k,(k,0,n)) == 1")


@pytest.mark.parametrize(
    ("typed", "given", "closed"),
    [
        ("Sum(harmonic(k),(k,1,n))", "", "(n + 1)*harmonic(n) - n"),
        ("Sum(Sum(1/(i*j),(j,1,i)),(i,1,n))", "", "harmonic(n)**2/2 + harmonic(n, 2)/2"),
        ("Sum(binomial(n,k)*(-1)^(k-1)/k,(k,1,n))", "", "harmonic(n)"),
        ("Sum(1/(k*(2*k+1)),(k,1,oo))", "", "2 - 2*log(2)"),
        ("Sum((-1)^k/(3*k+1),(k,0,oo))", "", "sqrt(3)*pi/9 + log(2)/3"),
        ("Sum(1/k^3,(k,1,oo))", "", "zeta(3)"),
        ("Sum(log(1+1/k),(k,1,n))", "", "log(n + 1)"),
        ("Sum(stirling2(n,k)*ff(x,k),(k,0,n))", "", "x**n"),
        ("Sum(binomial(n,k)*stirling2(k,m),(k,0,n))", "", "stirling2(n + 1, m + 1)"),
        ("Sum(binomial(n-k,k),(k,0,n))", "", "fibonacci(n + 1)"),
        ("Sum(binomial(n,k)*k^(k-1)*(n-k)^(n-k),(k,1,n))", "n >= 1", "n**n"),
        (
            "Sum(k*stirling(n,k)*t^k,(k,0,n))",
            "t > 0",
            "t*rf(t, n)*digamma(n + t) - t*rf(t, n)*digamma(t)",
        ),
        (
            "total(Sum(size(i)*(size(i)-1),(i,1,k))*n!*t^k/(k!*rf(t,n)*Product(size(i),(i,1,k))))",
            "t > 0",
            "n*(n - 1)/(t + 1)",
        ),
    ],
)
def test_closed_forms_beyond_hypergeometric_terms(typed, given, closed):
    found = summation(typed, given)
    assert found.verdict.status == "proved"
    assert (found.closed_form - tree_to_sympy(parse(closed), {})).expand() == 0


def test_products_over_the_parts_that_cancel():
    assert summation("Product(size(i),(i,1,k)) - Product(size(i),(i,1,k))").closed_text == "0"
