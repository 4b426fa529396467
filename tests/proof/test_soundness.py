"""The search and the checker alone, without the small cases that would refute a statement first."""

import json
from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest
from formulas import REALS, Irrational, corpus, failure, mutated, random_factor, random_sum, value

from gemexact import InputError, LimitError, recheck, summation
from gemexact.algebra.clock import OutOfTime, within
from gemexact.checker import replay, witness
from gemexact.checker.conventions import read_statement
from gemexact.checker.goals import Zero
from gemexact.checker.replay import apply, steps_of
from gemexact.checker.witness import Point
from gemexact.formula.numbers import Pole
from gemexact.formula.values import compiled
from gemexact.proof.prove import admitted, search_proof
from gemexact.proof.recheck import certificate
from gemexact.proof.search.strategy import Search, Stuck

PASCAL = "function(T), forall(n, k, n >= 0, T(n + 1, k) == T(n, k) + T(n, k - 1))"


@pytest.fixture(autouse=True)
def without_the_last_guard(monkeypatch):
    monkeypatch.setattr(witness, "_require_agreement", lambda gap: None)


def proof_of(text, given="", seconds=20):
    statement = read_statement(text, given)  # A trap that is not read must fail its test.
    try:
        with suppress(Stuck, LimitError, OutOfTime), within(seconds):
            return search_proof(statement)
    except InputError as error:
        assert "no admitted point" in str(error) or "no point is admitted" in str(error)
    return None


def fails_at(verdict, random):
    statement = read_statement(verdict.certificate["statement"], verdict.certificate["given"])
    statement = statement.assuming(verdict.conditions)
    return failure(statement, statement.natural, random, verdict.conditions)


@pytest.mark.parametrize("entry", corpus("refuted"), ids=lambda entry: entry["statement"])
def test_no_false_statement_has_a_proof(entry):
    verdict = proof_of(entry["statement"], entry["given"], seconds=2)
    assert verdict is None or verdict.status == "conditional"


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        ("Sum(2^j,(j,0,oo)) == -1", ""),
        ("Sum((-1)^j,(j,0,oo)) == 1/2", ""),
        ("Sum(j*j!,(j,0,oo)) == -1", ""),
        ("Sum(x^j,(j,0,oo)) == 1/(1-x)", "x > 1"),
        ("Sum(1/j,(j,1,oo)) - Sum(1/j,(j,1,oo)) == 0", ""),
        ("0*Sum(1/j,(j,1,oo)) == 0", ""),
        ("Sum(binomial(2*j,j),(j,0,oo))^0 == 1", ""),
        ("Sum(rf(a,j)/rf(b,j),(j,0,oo)) == (b-1)/(b-a-1)", "a > 0, b > 0, b < a + 1"),
        ("Product((j+1)/j,(j,1,oo)) == 1", ""),
        ("Sum(1/((1+a*j)*(1+a*j+a)),(j,0,oo))*a == 1", "a == 0"),
        # True but at one value of a parameter, or of n.
        ("0^(x^2) == 0", ""),
        ("Sum(0^k,(k,n,n+5)) == 0", ""),
        ("binomial(x,y) == binomial(x,x-y)", "real(x), real(y)"),
        ("binomial(n,k) == binomial(n,n-k)", "n >= -1"),
        ("rf(n,k)*(n-1)! == (n+k-1)! + binomial(0,n+k-40)", "n >= 1"),
        ("(x^2)^(1/2) == x", "x >= -1/1000"),
        ("Sum(binomial(n,k)*(-1)^k*k^3,(k,0,n)) == 0", "n >= 3"),
        ("Sum(binomial(n,k)*(-1)^k*ff(k,30),(k,0,n)) == 0", ""),
        ("Sum(rf(-n,k)*rf(-m,k)/(rf(-n-m,k)*k!),(k,0,n)) == 0", ""),
        ("Sum(1,(k,m,n)) == max(n-m+1,0)", ""),
        ("stirling(n,1,alpha) == rf(1-alpha,n-1)", ""),
        ("Product(size(i),(i,1,k-1)) == Product(size(i),(i,1,k))", ""),
        # A part that does not exist is never looked at, since the inner range is empty.
        ("Sum(Sum(size(i),(j,1,m-5)),(i,1,k+m)) == -5*n", ""),
        ("Sum(Sum(size(i+0/0),(j,1,m)),(i,1,k+m)) + m == 1", ""),
        ("total(1/k!) == Sum(1/j!,(j,1,n))", ""),
        # Series of harmonic numbers and of rational functions that diverge, or only seem to cancel.
        ("Sum(harmonic(j)/j,(j,1,oo)) - Sum(harmonic(j)/j,(j,1,oo)) == 0", ""),
        ("Sum(1/j - 2/(j+1),(j,1,oo)) == 2", ""),
        ("Sum(1/(j+x),(j,-oo,oo)) == pi*cot(pi*x)", "0 < x < 1"),
        ("Sum(fibonacci(j),(j,0,oo)) == -1", ""),
        ("Sum(stirling(j,1)*2^j/j!,(j,1,oo)) == 0", ""),
        ("Sum(Sum(KroneckerDelta(i,j)-KroneckerDelta(i+1,j),(j,0,oo)),(i,0,oo)) == 1", ""),
        # Logarithms and powers of negative numbers.
        ("log(x^2) == 2*log(abs(x) + 1)", ""),
        ("log(Product(-size(i),(i,1,k))) == Sum(log(size(i)),(i,1,k)) + 1", ""),
        ("sqrt(x*y) == -sqrt(-x)*sqrt(-y)", "x < 0, y < 0"),
        # A denominator of the terms may be 0 where the sum is empty.
        ("Sum(1/(2^m + 3^m - 2),(j,1,m))*m*(m-1) + binomial(0,m) == m^2*(m-1)/(2^m+3^m-2)", ""),
        # Inequalities that fail at an edge, at a tie, or only far out.
        ("harmonic(n) > log(n + 1)", "integer(n), n >= 0"),
        ("(1 + x)^n > 1 + n*x", "x > -1, integer(n), n >= 2"),
        ("(1 + x)^a >= 1 + a*x", "x > -1, a > 0"),
        ("exp(x) >= 1 + x + x^2/2", "x > -1/1000"),
        ("harmonic(n) > log(n) + 5773/10000", "integer(n), n >= 1"),
        ("gamma(n + a)/gamma(n) <= n^a", "0 < a < 2, n >= 1"),
        ("Sum(1/k,(k,1,oo)) >= 0", ""),
        ("Sum(k,(k,m,n)) >= 0", ""),
        ("fibonacci(n) >= 0", "n >= -2"),
        # The factors in k of a total, and sums over the parts that telescope to another value.
        ("total(k) == n*2^(n - 1)", ""),
        ("total(f(k)) == f(n)*2^(n - 1)", "function(f)"),
        ("Sum(size(j)*(tail(j) + tail(j + 1)),(j,1,k)) == n^2 - 1", ""),
        ("Sum(tail(j) - tail(j),(j,1,k+1)) + Sum(tail(j)^0,(j,1,k+1)) == k", ""),
        ("joined(Product(1/tail(i),(i,1,k)), j) == Product(1/tail(i),(i,1,k))", "3 <= j <= k - 3"),
        ("Sum(rf(a,j)/(j*rf(b,j)),(j,1,oo)) == digamma(b) - digamma(b - a)", "0 < b < a"),
        ("Sum(stirling(n,k)/rf(x,n+1),(n,k,oo)) == 1/x^(k+1)", "k >= 1, -1 < x < 0"),
        ("Sum(stirling(n,k,a)/n!,(n,k,oo)) == 1/(a^k*k!)", "k >= 1, -1 < a < 0"),
        ("0*Sum(stirling(n,1)/n!,(n,1,oo)) == 0", ""),
        ("Sum(stirling2(n,2)*z^n,(n,2,oo)) == z^2/((1 - z)*(1 - 2*z))", "1/2 < z < 1"),
        # A triangle is 0 beside its rows only if the equations give all those values, and as 0.
        ("T(n, n + 1) == 0", f"{PASCAL}, forall(k, k >= 2, T(0, k) == 0)"),
        ("T(n, n + 1) == 0", f"{PASCAL}, forall(k, k >= 1, T(0, k) == k - 1)"),
        ("T(n, n) == 0", f"{PASCAL}, forall(k, k >= 1, T(0, k) == 0)"),
        (
            "T(n, n + 1) == 0",
            "function(T), forall(k, k >= 1, T(0, k) == 0), "
            "forall(n, k, n >= 0, T(n + 1, k) == T(n, k - 2))",
        ),
    ],
)
def test_traps_have_no_proof(statement, given):
    assert proof_of(statement, given) is None


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        ("Sum(1/((1+a*j)*(1+a*j+a)),(j,0,oo))*a == 1", "a >= 0"),
        ("Sum(x^j/j,(j,1,oo)) == -log(1-x)", "-1 <= x <= 1"),
        ("Sum(p*(1-p)^k,(k,0,oo)) == 1", "0 <= p < 1"),
    ],
)
def test_a_series_is_not_proved_on_an_edge_where_it_changes(statement, given):
    verdict = proof_of(statement, given)
    assert verdict is None or verdict.status == "conditional"


def test_a_trap_that_is_not_read_fails_its_test():
    with pytest.raises(InputError):
        proof_of("Sum(2^j,(j,0,oo) == -1")


def test_a_slip_in_the_search_proves_nothing(monkeypatch):
    solve = Search.solve

    def slipping(self, goal, *arguments):
        if isinstance(goal, Zero):
            vars(goal)["groups"] = ()  # The search now believes that all terms cancel.
        return solve(self, goal, *arguments)

    monkeypatch.setattr(Search, "solve", slipping)
    false = "Sum(binomial(n,k),(k,0,n)) == 2^n + binomial(n,31)"
    assert proof_of(false) is None
    found = Search().prove(admitted(statement := read_statement(false)))
    assert recheck(json.loads(certificate(statement, found))).status == "undecided"


def test_the_replay_runs_every_rule_on_objects_of_its_own(monkeypatch):
    text, applied = "Sum(binomial(n,k)^2,(k,0,n)) == binomial(2*n,n)", []
    monkeypatch.setattr(
        replay, "apply", lambda goal, step: applied.append(goal.region.field) or apply(goal, step)
    )
    proof = proof_of(text).certificate["proof"]
    assert len(applied) == len(list(steps_of(proof)))
    assert admitted(read_statement(text)).region.field not in applied


@pytest.mark.parametrize("seed", range(3))
def test_a_mutation_is_proved_only_if_exact_evaluation_agrees(seed):
    random, true = Random(seed), [entry for entry in corpus("proved") if "open" not in entry]
    rejected = 0
    for entry in random.sample(true, 100):
        verdict = proof_of(mutated(entry["statement"], random), entry["given"], seconds=0.5)
        assert verdict is None or fails_at(verdict, random) is None
        rejected += verdict is None
    assert rejected > 70


def test_the_oracle_of_these_tests_can_say_no():
    statement = read_statement("Sum((-1)^k*binomial(n,k),(k,0,n)) == 0")
    assert failure(statement, ["n"], Random(0)) == {"n": 0}


@pytest.mark.parametrize("seed", range(4))
def test_what_is_found_for_a_random_sum_holds_at_poles_and_on_reversed_ranges(seed):
    random, found = Random(seed), 0
    for _ in range(25):
        text = random_sum(random, random.choice([("n",), ("n", "m")]), wide=seed > 2)
        with suppress(InputError):
            verdict = summation(text, random.choice(["", "n >= -3"]), time_limit=0.4).verdict
            assert verdict.certificate is None or fails_at(verdict, random) is None
            found += verdict.certificate is not None
    assert found >= 5


@pytest.mark.parametrize("seed", range(3))
def test_proofs_exact_evaluation_and_the_oracle_give_a_formula_one_meaning(seed):
    random, compared = Random(seed), 0
    for _ in range(150):
        text = random.choice([random_sum(random), random_factor(random, ("n", "m"))])
        point = {x: Fraction(random.randint(-4, 4)) for x in "nm"} | {"x": random.choice(REALS)}
        given = ", ".join(f"{x} == {v}" for x, v in point.items())
        statement = read_statement(f"{text} == 0", given)
        scope = Point(point).scope()
        try:
            expected = value(statement.typed.args[0], point)
        except Irrational:
            continue
        except ZeroDivisionError:
            with pytest.raises(Pole):
                compiled(statement.left)(scope)
            assert proof_of(f"0*{text} == 0", given) is None
            continue
        assert compiled(statement.left)(scope) == expected
        assert proof_of(f"{text} == {expected}", given) is not None
        assert proof_of(f"{text} == {expected} + 1", given) is None
        compared += 1
    assert compared > 80
