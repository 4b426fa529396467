import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from fractions import Fraction

import flint
import pytest
import sympy
from formulas import Irrational, corpus, value
from sympy import Eq, Sum, Symbol, binomial, oo

from gemexact import GEM, InputError, LimitError, alpha, check, prove, recheck, stirling, theta
from gemexact.formula.parser import parse


def name(entry):
    return f"{entry['statement']} | {entry['given']}"


@pytest.mark.parametrize("entry", corpus("proved", "conditional"), ids=name)
def test_true_statements_are_proved_and_their_certificates_recheck(entry):
    verdict = prove(entry["statement"], entry["given"], time_limit=2 if "open" in entry else 60)
    if "open" in entry:
        assert verdict.status == "undecided"
        return
    assert verdict.status == entry["verdict"]
    assert recheck(json.loads(json.dumps(verdict.certificate))) == verdict
    if verdict.conditions:
        assert prove(entry["statement"], [entry["given"], verdict.conditions]).status == "proved"


@pytest.mark.parametrize("entry", corpus("refuted"), ids=name)
def test_false_statements_are_refuted_at_a_point_that_fails(entry):
    verdict = prove(entry["statement"], entry["given"], time_limit=60)
    assert (verdict.status, verdict.certificate) == ("refuted", None)
    with suppress(Irrational):
        assert not value(parse(entry["statement"]), verdict.counterexample)


@pytest.mark.parametrize("entry", corpus("error"), ids=name)
def test_vacuous_statements_are_refused(entry):
    with pytest.raises(InputError, match=r"admitted|integer"):
        prove(entry["statement"], entry["given"])


@pytest.mark.parametrize(
    ("statement", "given", "point"),
    [
        ("Sum((-1)^(n-k)*k*binomial(n,k),(k,0,n)) == 0", "", {"n": 1}),
        ("Sum(binomial(n,k),(k,0,n)) == 2^n + binomial(n,31)", "", {"n": 31}),
        ("Sum(k,(k,1,n)) == n*(n+1)/2 + binomial(0,n-1000)", "", {"n": 1000}),
        ("binomial(n,m)*binomial(0,n-70)*binomial(0,m-45) == 0", "", {"m": 45, "n": 70}),
        ("0^((x-7/3)^2) == 0", "", {"x": Fraction(7, 3)}),
        ("Sum(p*(1-p)^k,(k,0,oo)) == 1", "0 <= p <= 1", {"p": 0}),
        ("1/factorial(n) == 0", "n >= -3", {"n": 0}),
        ("Sum(rf(a-17/3,k)/k!,(k,0,oo)) == 0", "", {"a": Fraction(17, 3)}),
        ("Sum((7*x-3)*(4-7*x)^k,(k,0,oo)) == 1", "0 < 1", {"x": Fraction(3, 7)}),
        (
            "n - k*a > 0",
            "0 <= a <= 1, 1 <= k <= n, integer(n), integer(k)",
            {"a": 1, "k": 1, "n": 1},
        ),
    ],
)
def test_the_counterexample_is_the_smallest(statement, given, point):
    assert prove(statement, given).counterexample == point


@pytest.mark.parametrize(
    "statement",
    [
        "Sum(1/k^3,(k,1,oo)) == 6/5",
        "Sum((-1)^k/(2*k+1),(k,0,oo)) == 3/4",
        "Sum(1/(k!)^2,(k,0,oo)) == 2.27958530233",
        "gamma(1/3) == 2.678938534707",
    ],
)
def test_enclosures_refute_where_no_closed_form_is_known(statement):
    assert prove(statement).status == "refuted"


def test_inequalities():
    assert prove("n - k*a > 0", "0 <= a < 1, 1 <= k <= n").status == "proved"
    assert prove(x / (1 + x) <= 1, x >= 0).status == "proved"
    assert prove("x^2 >= 0").status == "proved"
    assert prove("x^2 > 0").counterexample == {"x": 0}


def test_a_proof_with_a_high_power_can_be_printed():
    assert "long formula" in str(prove("Sum((k+1)^600 - k^600,(k,0,n)) == (n+1)^600"))


def test_products_of_series():
    statement = "Sum(x^k,(k,0,oo))*Sum(y^k,(k,0,oo)) == 1/((1-x)*(1-y))"
    assert prove(statement).conditions == ("x < 1", "x > -1", "y < 1", "y > -1")


def test_agreeing_enclosures_prove_nothing():
    verdict = prove("Sum(1/(k^2*2^k),(k,1,oo)) == pi^2/12 - log(2)^2/2")
    assert verdict.status == "undecided"
    assert "enclosures" in verdict.scope


def test_the_scope_repeats_readings_poles_and_reversed_ranges():
    scope = prove("Sum(x^k,(k,m,n)) == (x^(n+1)-x^m)/(x-1)").scope
    assert "all integers m, n >= 0 and all real x" in scope
    assert "x - 1 != 0" in scope
    assert "Karr" in scope
    assert prove("Sum(1/2^k,(k,1,n)) == 1 - 1/2^n").scope == "for all integers n >= 0"


def test_a_search_stops_at_its_time_limit():
    start = time.monotonic()
    hard = "Sum(binomial(n,k)^14*rf(a,k)*rf(b,n-k),(k,0,n))"
    verdict = prove(
        f"{hard} == {hard.replace('rf(a,k)*rf(b,n-k)', 'rf(a,n-k)*rf(b,k)')}", time_limit=0.3
    )
    assert (verdict.status, verdict.method) == (
        "undecided",
        "the search passed its time limit of 0.3 s",
    )
    assert time.monotonic() - start < 30


def test_threads_agree_and_leave_the_precision_alone():
    statements = ["Sum(1/k!,(k,0,oo)) == exp(1)", "Sum(1/k!,(k,0,oo)) == exp(1) + 1/10^40"] * 4
    before = flint.ctx.prec
    with ThreadPoolExecutor(4) as pool:
        assert [v.status for v in pool.map(prove, statements)] == ["proved", "refuted"] * 4
    assert flint.ctx.prec == before


@pytest.mark.parametrize(
    "typed",
    [
        "sum(Binomial(n,k) × α^k, k, 0, n) = (1 + α)^n",
        "SUM(n!/(k!(n−k)!)*alpha**k,(k,0,n))==(1+\\alpha)**n",
        "Eq(Sum(binomial(n,k)*α^k, (k,-∞,∞)), (α+1)^n)",
    ],
)
def test_formulas_as_people_type_them(typed):
    assert prove(typed, "α > 0 and α < 1; n ≥ 0").status == "proved"


@pytest.mark.parametrize(
    ("statement", "given", "message"),
    [
        ("Sum(k,(k,0,n)) == (1", "", r"not closed.*\n.*\n {22}\^"),
        ("Sum(k,(k,0,n) == 1", "", r"not closed.*\n.*\n {16}\^"),
        ("binomal(n,k) == 1", "", "unknown function binomal. Did you mean binomial"),
        ("C(n,k) == 1", "", "Did you mean binomial"),
        ("__import__('os').system('true') == 0", "", "expected a number"),
        ("x + 1", "", "one equation"),
        ("a == b == c", "", "one equation"),
        ("n!=n*(n-1)!", "", "leave a space"),
        ("Sum(k,(k,n)) == 1", "", "three parts"),
        ("Sum(k) == 1", "", "needs a term and a range"),
        ("x + oo == 1", "", "limit of a range"),
        ("Sum(k,(k,0,n/2)) == 1", "", "floor"),
        ("Sum(k,(k,0,x)) == 1", "real(x)", "not provably an integer"),
        ("x == x", "x", "comma list"),
        ("abs(x) == x", "x > 1 or -x > 1", "cases of an 'or'"),
        ("x == x", "0 > 1", "no point"),
        ("x == x", False, "no point"),
        ("x == x", "x > 1, x < 1", "no point"),
        ("n! == n!", "n > 1/3, n < 2/3", "no point"),
        ("1/(x-1) == 0", "x >= 1, x <= 1", "defined at no admitted point"),
        ("Sum(size(k),(k,1,n)) == n", "", "Rename the index"),
    ],
)
def test_bad_input_names_the_cause(statement, given, message):
    with pytest.raises(InputError, match=message):
        prove(statement, given)


@pytest.mark.parametrize(
    "statement",
    [
        "9^9^9 == 1",
        "x^(10^9) == 1",
        "n + factorial(10^9) == 1",
        "(" * 60 + "x" + ")" * 60 + " == x",
        "x+" * 60_000 + "x == 1",
        "abs(" * 40 + "x" + ")" * 40 + " == x",
        "+".join(f"x{i}" for i in range(50)) + " == 1",
    ],
    ids=lambda statement: statement[:20],
)
def test_input_past_a_limit_is_refused(statement):
    with pytest.raises(LimitError):
        prove(statement)


n, k, x = sympy.symbols("n k x")


def test_sympy_statements_and_conditions():
    series = Eq(Sum(x**k, (k, 0, oo)), 1 / (1 - x))
    assert prove(series).status == "conditional"
    assert prove(series, given=abs(x) < 1).status == "proved"
    assert prove(series, given=[x > 0, "x < 1/2"]).status == "proved"
    weights = sympy.Product(theta + k * alpha, (k, 1, x - 1)) / sympy.rf(theta + 1, n - 1)
    law = Sum(weights * stirling(n, x, alpha), (x, 1, n))
    assert prove((law, 1), given=GEM().domain & (n >= 1)).status == "proved"
    dummy = sympy.Dummy("n")
    assert prove((Sum(dummy * 0.5, (dummy, 0, n)), n * (n + 1) / 4)).status == "proved"


def test_a_symbols_assumptions_join_given():
    def alternating(n):
        return prove((Sum((-1) ** k * binomial(n, k), (k, 0, n)), 0)).status

    assert alternating(Symbol("n", integer=True, positive=True)) == "proved"
    assert alternating(Symbol("n", integer=True, nonzero=True)) == "proved"
    assert alternating(Symbol("n", integer=True)) == "refuted"


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        (Eq(Sum(2**k, (k, 0, oo)) - Sum(2**k, (k, 0, oo)), 0), "evaluate=False"),
        (x == n, "already False"),
        (x + 1, "not an equation"),
        ((x, Symbol("x", positive=True)), "two different symbols"),
        ((Symbol("n", even=True), 0), "assumption even"),
        ((Symbol("x+1"), x + 1), "cannot stand"),
        ((Symbol("pi"), sympy.pi), "cannot stand"),
        ((sympy.Function("gamma")(x), sympy.gamma(x)), "built-in function"),
        ((sympy.besselj(0, x), 0), "besselj cannot stand"),
        ((x / 3.0, x / 3), "not exact"),
    ],
    ids=str,
)
def test_bad_sympy_input_names_the_cause(statement, message):
    with pytest.raises(InputError, match=message):
        prove(statement)


def test_check_compares_any_function_and_never_proves():
    gem = GEM()
    law = gem.ordered("value")
    assert check(lambda c: (gem.eppf(c), gem.eppf(c[::-1])), up_to=5).status == "checked"
    assert check(lambda c: (law.pmf(c), law.pmf(c[::-1]))).counterexample == (1, 2)
    assert check("Sum(k,(k,0,n)) == n*(n+1)/2 + binomial(n,9)").status == "checked"
    assert check("Sum(k,(k,0,n)) == n*(n+1)/2 + binomial(n,9)", up_to=9).counterexample == {"n": 9}
    assert check("Sum(2^k,(k,0,oo)) == -1").status == "refuted"
    with pytest.raises(InputError, match="Return the two sides"):
        check(lambda c: len(c) == 1)
    with pytest.raises(LimitError):
        check(lambda c: (1, 1), up_to=40)


def test_check_decides_values_that_are_not_rational():
    root, gamma = sympy.sqrt(2), sympy.gamma
    assert (
        check(lambda c: ((1 + root) ** 2 * len(c), (3 + 2 * root) * len(c)), 3).status == "checked"
    )
    assert (
        check(lambda c: (gamma(x + sum(c)), gamma(x) * sympy.rf(x, sum(c))), 3).status == "checked"
    )
    assert check(lambda c: (root ** len(c), root), 3).counterexample == (1, 1)
