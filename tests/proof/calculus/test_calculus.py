"""Integrals, limits and derivatives: verdicts, traps, forged proofs, and SymPy's objects."""

import json
from contextlib import suppress
from pathlib import Path

import pytest
import sympy
from sympy import Derivative, Integral, Limit, Symbol, oo

from gemexact import (
    GEM,
    Composition,
    InputError,
    LimitError,
    alpha,
    asymptotics,
    integrate,
    latex,
    prove,
    recheck,
    theta,
)
from gemexact.algebra.clock import OutOfTime, within
from gemexact.checker import witness
from gemexact.checker.conventions import read_statement
from gemexact.formula.parser import parse
from gemexact.formula.substitution import substituted
from gemexact.formula.unparse import unparse
from gemexact.proof.prove import search_proof
from gemexact.proof.search.strategy import Stuck

STATEMENTS = json.loads(Path(__file__).with_name("statements.json").read_bytes())
CANCEL = {"rule": "cancel"}


@pytest.fixture
def unguarded(monkeypatch):
    monkeypatch.setattr(witness, "_require_agreement", lambda gap: None)


@pytest.mark.parametrize("entry", STATEMENTS, ids=lambda entry: entry["statement"][:70])
def test_verdicts(entry):
    verdict = prove(entry["statement"], entry.get("given"), time_limit=60)
    assert verdict.status == entry["verdict"]
    assert "_" not in "".join(verdict.conditions)
    assert "tabular" in latex(verdict)
    assert parse(text := unparse(parse(entry["statement"]))) == parse(unparse(parse(text)))


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        # A pole inside the range, at an end, or at the edge of the parameters.
        ("Integral(1/x^2,(x,-1,1)) == -2", ""),
        ("Integral(1/(x-1/3)^2,(x,0,1)) == -9/2", ""),
        ("Integral(1/x,(x,-1,2)) == log(2)", ""),
        ("Integral(1/(x^2-2),(x,0,2)) - Integral(1/(x^2-2),(x,0,2)) == 0", ""),
        ("Integral(1/(x-a)^2,(x,0,1)) == 1/(a*(a-1))", "a > 1/2"),
        ("Integral(Derivative(1/x,x),(x,-1,1)) == 2", ""),
        ("Integral(digamma(x),(x,-1/2,1/2)) == log(1/2)", ""),
        ("Integral(x^(-3/2)*exp(-x),(x,0,oo)) == gamma(-1/2)", ""),
        ("Integral((1-exp(-x))*x^(-5/2),(x,0,oo)) == -gamma(-3/2)", ""),
        ("Integral(x^(a-1)/(1-x),(x,0,oo)) == pi*cot(pi*a)", "0 < a < 1"),
        ("Integral(x^a,(x,0,oo)) == 0", ""),
        ("Integral(x,(x,-oo,oo)) == 0", ""),
        ("0*Integral(1/x,(x,0,1)) == 0", ""),
        ("Integral(sin(x),(x,0,oo)) == 1", ""),
        ("Integral(a*exp(-a*x),(x,0,oo)) == 1", "a == 0"),
        ("Integral(a/(1+a*x)^2,(x,0,oo)) == 1", "a >= 0"),
        ("Integral(sqrt(1-x),(x,0,t)) == 2/3 - 2*abs(1-t)^(3/2)/3", "t > 0"),
        ("Integral(sqrt(x^2),(x,-1,1)) == 0", ""),
        ("Integral(floor(x),(x,0,2)) == 2", ""),
        # Term by term, this series gives 0.
        ("Integral(Sum(k*x^(k-1)-(k+1)*x^k,(k,1,oo)),(x,0,1)) == 0", ""),
        # No limit, or none that is uniform in a parameter.
        ("Limit((-1)^n,n,oo) == 1", ""),
        ("Limit((-1)^n,n,oo)^2 == 1", ""),
        ("Limit((-1)^n*n/(n+1),n,oo) == 0", ""),
        ("Limit(sin(n),n,oo) == 0", ""),
        ("Limit(sin(pi*x),x,oo) == 0", ""),
        ("Limit(cos(1/x),x,0) <= 1", ""),
        ("Limit(log(n),n,oo) - Limit(log(n),n,oo) == 0", ""),
        ("Limit(abs(x)/x,x,0)^2 == 1", "-1 < x < 1"),
        ("Limit(exp(-1/x),x,0) == 0", ""),
        ("Limit(x/(x+a),x,0) == 0", "a >= 0"),
        ("Limit(x*gamma(a+x),x,0) == 0", "a >= 0"),
        ("Limit(n*a/(n*a+1),n,oo) == 1", "a >= 0"),
        ("Limit(n^a/(1+n^a),n,oo) == 1", "a >= 0"),
        ("Limit(1/(1+a*log(n)),n,oo) == 0", "a >= 0"),
        ("Limit(Sum(1/n,(k,1,n)),n,oo) == 0", ""),
        ("Limit(Sum((1-x)*x^k,(k,0,oo)),x,1,'-') == 0", ""),
        ("Limit(Integral(n*x^n,(x,0,1)),n,oo) == 0", ""),
        ("Limit(Integral(t*exp(-t*x)*(x+2)/(x+1),(x,0,oo)),t,0,'+') == 0", ""),
        ("Limit(KroneckerDelta(x,0),x,0) == 1", ""),
        # A derivative sees the points around its own.
        ("Derivative(x^2,x) == 0", "x == 1"),
        ("Derivative(Product(t+size(i),(i,1,k)),t) == 0", "t > 0"),
        ("Derivative(log(-1-exp(x)),x) == exp(x)/(1+exp(x))", ""),
        ("Derivative(Piecewise((0,x==0),(x,True)),x) == 0", "x == 0"),
        ("Derivative(abs(x),x) == 1", "x == 0"),
        ("Derivative(Integral(x,(x,0,t)),t) == 0", ""),
    ],
)
def test_traps_have_no_proof(statement, given, unguarded):
    verdict = None
    with suppress(Stuck, OutOfTime), within(3):
        verdict = search_proof(read_statement(statement, given))
    assert verdict is None or (verdict.status == "conditional" and given)


def changed(change):
    return {"rule": "unfold", "changes": {"x#1": change}, "then": [CANCEL]}


def by_antiderivative(low, high, *value):
    step = {"rule": "antiderivative", "low": low, "high": high, "value": value}
    return {"rule": "unfold", "then": [step | {"then": [CANCEL, CANCEL]}]}


@pytest.mark.parametrize(
    ("statement", "proof", "reason"),
    [
        ("Integral(x,(x,0,2)) == 1/2", changed("Integral(u,(u,0,1))"), "other ends"),
        ("Integral(exp(-x),(x,0,oo)) == 0", changed("Integral(u,(u,0,1))"), "other ends"),
        ("Integral(x,(x,1,1)) == 1", changed("Integral((2*u-1)^2,(u,0,1))"), "sign"),
        ("Integral(1,(x,-1,1)) == -2", changed("Integral(1/(2*u-1),(u,0,1))"), "sign"),
        ("Integral(x,(x,0,1)) == 1/2", changed("u"), "no range"),
        ("Integral(x,(x,1,2)) == 3", by_antiderivative("1", "2", ["_y^2"]), "do not cancel"),
        ("1 + 0*Integral(x,(x,1,2)) == 0", by_antiderivative("-1", "1", ["(1)/(_y)"]), "sign"),
        ("Integral(x,(x,1,2)) == 0", by_antiderivative("2", "1"), "not in order"),
        (
            "Integral(x,(x,1,2)) == 0",
            {"rule": "unfold", "then": [{"rule": "extend", "low": "1", "high": "2", "to": None}]},
            "diverge",
        ),
        (
            "Derivative(1/(1+exp(x)),x) == 0",
            {
                "rule": "differentiate",
                "then": [{"rule": "clear", "then": [{"rule": "unfold", "then": [CANCEL]}]}],
            },
            "do not cancel",
        ),
    ],
)
def test_a_forged_proof_is_rejected(statement, proof, reason, unguarded):
    data = {"format": 2, "statement": statement, "given": "", "conditions": [], "proof": proof}
    verdict = recheck(json.loads(json.dumps(data)))
    assert verdict.status == "undecided"
    assert reason in verdict.method


def test_sympys_objects_keep_their_meaning():
    x, a, n = Symbol("x", real=True), Symbol("a", positive=True), Symbol("n", integer=True)
    assert integrate(Integral(x ** (a - 1) * sympy.exp(-x), (x, 0, oo))).closed_form == sympy.gamma(
        a
    )
    assert prove((Limit(abs(x) / x, x, 0), 1)).status == "proved"
    assert prove((Limit(abs(x) / x, x, 0, "-"), 1)).status == "refuted"
    assert prove((Limit(abs(x) / x, x, 0, "+-"), 1)).status == "refuted"
    assert "over integers n" in prove((Limit(1 / n, n, oo), 0)).scope
    assert prove((Derivative(a**3, (a, 2)), 6 * a)).status == "proved"
    assert prove((Derivative(sympy.gamma(x), x).subs(x, 1), -sympy.EulerGamma)).status == "proved"


def test_the_engines_formulas_tend_to_those_at_alpha_0():
    gem, ewens, c, n = GEM(), GEM(0, theta), Composition(), Symbol("n", integer=True, positive=True)
    given = [gem.domain, "theta > 0"]
    for formula in (
        lambda x: x.eppf(c),
        lambda x: x.ordered("value").pmf(c),
        lambda x: x.blocks_moment(n),
    ):
        assert prove((Limit(formula(gem), alpha, 0), formula(ewens)), given).status == "proved"
    leading = asymptotics(gem.blocks_moment(n), n, 1, given)
    assert leading.subs(alpha, 0) == theta * sympy.log(n)
    assert sympy.simplify(leading.subs({alpha: sympy.S.Half, theta: 1}) ** 2) == 16 * n / sympy.pi


def test_a_lemma_cannot_capture_the_variable_of_an_integrand(unguarded):
    text = "Integral(t*x,(x,0,1)) == t/2"
    lemma = {"statement": text, "given": "", "proof": prove(text).certificate["proof"]}
    use = {"rule": "lemma", "statement": text, "given": "", "values": {"t": "_y"}, "factor": ["-2"]}
    step = {"rule": "antiderivative", "low": "1", "high": "2", "value": []}
    proof = {"rule": "unfold", "then": [step | {"then": [use | {"then": [CANCEL]}, CANCEL]}]}
    data = {"format": 2, "statement": "Integral(x,(x,1,2)) == 0", "given": "", "conditions": []}
    assert "inside an integrand" in recheck(data | {"proof": proof, "lemmas": [lemma]}).method


def test_what_a_limit_adds_to_the_conditions_is_shown():
    assert prove("abs(a) + Limit(x, x, 0) == -a", "x > a").outcome == "proved only where a <= 0"


def test_an_integral_that_has_two_forms_gets_both():
    found = integrate("Integral(min(1, x)/x^3, (x, y, oo))", "y > 0")
    assert [found.closed_form.subs("y", y) for y in (sympy.S.Half, 2)] == [
        sympy.S(3) / 2,
        sympy.S(1) / 8,
    ]
    assert (found.verdict.status, found.conditions) == ("proved", ())


@pytest.mark.parametrize(
    "statement",
    [
        "Sum(Integral(x^2/(1 + x^x + k^2)/2^k, (x, 0, 1)), (k, 0, oo)) > 0",
        "Sum(Sum(k^n/k!*z^k, (k, 1, oo))*t^n/n!, (n, 0, oo)) == exp(z*exp(t)) - 1",
    ],
)
def test_a_tail_that_holds_no_finite_sum_has_no_bound(statement):
    assert prove(statement, time_limit=1).scope.startswith("no case")


def test_a_recurrence_is_proved():
    found = integrate("Integral(x^n*exp(-x), (x, 0, 1))")
    assert found.recurrence_text == "I(n + 1) - (n + 1)*I(n) == -exp(-1)"
    assert (found.closed_form, found.conditions) == (None, ("n > -1",))
    assert recheck(found.verdict.certificate).status == "conditional"
    assert integrate("Integral(1/x, (x, 0, 1))").verdict.status == "refuted"


def test_an_expansion_that_ends_is_whole():
    assert str(asymptotics("(n + 1)^2", "n", 7)) == "n**2 + 2*n + 1"
    assert str(asymptotics("n^a + n^b", "n")) == "n**a + n**b"
    assert str(asymptotics("n^a + n^b", "n", given="a > b")) == "n**a"


def test_a_time_limit_inside_arbs_integrator_is_no_error():
    slow = "Integral((1 - x^(3/2))/(2*x - 1)*exp(-x)/(3 + sin(x)), (x, 0, 1)) == 1"
    assert prove(slow, time_limit=0.3).status == "undecided"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: prove("Integral(x, x) == 0"), r"\(x, 0, 1\)"),
        (lambda: prove("Limit(x, 0) == 0"), "a term, a name and a point"),
        (lambda: prove("Limit(n, n, oo) == oo"), "1 over it"),
        (lambda: prove("Derivative(x^9, (x, n)) == 0"), "an order of at most"),
        (lambda: prove("Derivative(x, x, 99) == 0"), "an order of at most"),
        (lambda: prove("Integral(Sum(k, (k, 0, x)), (x, 0, 1)) == 0"), "not provably an integer"),
        (lambda: prove("Derivative(f(1), a) == 0", "function(f), f(1) == a"), "how it varies"),
        (lambda: prove("Derivative(Sum(k, (k, 1, n)), n) == 0"), "not provably an integer"),
        (lambda: prove("Derivative(y, x) == 0", "y == x^2"), "ties y to x"),
        (lambda: prove("Limit(t/n, n, oo) == 0", "t == c*n"), "ties c to n"),
        (lambda: prove("Limit(t/n, n, oo) == 0", "t > n"), "ties t to n"),
        (lambda: prove("Subs(Derivative(x^2/x, x), x, 0) == 1"), "defined at no"),
        (lambda: substituted(parse("Limit(t/n, n, oo)"), {"t": parse("n")}), "vary or to stay"),
        (lambda: asymptotics("n + (n + log(n))^m", "n", 1, "integer(m), m >= 0"), "only a bound"),
        (lambda: asymptotics("1 + n^a*sin(n)", "n"), "oscillates"),
        (lambda: integrate("x^2"), "holds no integral"),
        (lambda: asymptotics("n", "2*n"), "no symbol"),
        (lambda: asymptotics("sin(n)", "n"), "oscillates"),
        (lambda: GEM().ordered("Integral(x, (x, 0, m))"), "belongs to a statement"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_too_many_terms_are_refused():
    with pytest.raises(LimitError):
        asymptotics("n!", "n", 100)
