"""Random integrals, limits and derivatives, with mpmath as a judge that shares no code with us."""

import re
from contextlib import suppress
from functools import partial
from random import Random

import mpmath
import pytest
from mpmath import mp, mpf

from gemexact import InputError, asymptotics, prove, summation
from gemexact.algebra.clock import OutOfTime, within
from gemexact.checker import witness
from gemexact.checker.conventions import read_statement
from gemexact.proof.prove import search_proof
from gemexact.proof.search.strategy import Stuck

GIVEN = "c > 0, integer(m), m >= 0"
RANGES = {
    ("0", "1"): "x^a (1-x)^(a-1) (1-x)^b x^m x^(-3/2) 1/(1-x) 1/x log(x) log(1-x) (1-x^m) (1-x^2)^b"
    " (1-x^c) (1+c*x)^(-2) exp(-c*x) (-log(x))^b abs(2*x-1) 1/(2*x-1) 1/(x+c)",
    (
        "0",
        "oo",
    ): "x^a x^m exp(-x) exp(-c*x) exp(-b*x) (1-exp(-c*x)) (1+x)^(-b) (c+x)^(-3) log(x) 1/x"
    " exp(-x^2) exp(-c/x) exp(-x^c) (1-exp(-x))^b 1/(1+x^2) (exp(-x)-1+x) x^(-5/2) 1/(x-1)",
    ("0", "c"): "x^a (c-x)^b x^m (c-x)^m log(x) exp(-x) 1/x 1/(c-x) (c^2-x^2)^b",
    ("c", "oo"): "x^a (x-c)^b exp(-x) x^(-2) log(x) 1/(x+1) 1/(x-c) x",
    ("1", "c"): "x^a 1/x log(x) exp(b*x) x 1/(x+1)^2",
    ("-oo", "oo"): "exp(-(x-a)^2) exp(b*x) x x^2 exp(-c*abs(x)) 1/(1+x^2) exp(-x^2/c)",
}
SEQUENCES = (
    "x^a x 1/x sqrt(x) gamma(x+c)/gamma(x) gamma(x+1)/gamma(x+b+5) (1+a/x)^x x^(-c) x/(x+c)"
    " (digamma(x+c)-log(x)) (sqrt(x+c)-sqrt(x)) log(1+c/x) (x^(1/x)-1) gamma(2*x)/gamma(x)^2/4^x"
    " (gamma(x+a+5)/gamma(x+5)/x^a-1) trigamma(x) x^m/(x+1)^m 1/(1+x^a) exp(-c*x) x!*exp(x)/x^x"
)
NEAR_ZERO = (
    "x 1/x x^a gamma(x) (c^x-1) (gamma(c+x)-gamma(c)) rf(x,m) log(1+c*x) sin(b*x) (1-cos(x))"
    " (digamma(x)+1/x) (1+x)^(a/x) exp(-c/x) x/(x+c) rf(c/x,m)*x^m gamma(x-m) (x^x-1) (x+b)"
)
SMOOTH = (
    "c^a rf(c,m) gamma(2*c+1) log(c) digamma(c) exp(a*c) 1/(1+c^2) binomial(c,m) c^c sin(c)"
    " loggamma(c) beta(c,c+1) (1+exp(-c))^m sqrt(c+1) rf(3,c) zeta(5/2,c)"
)
NAMES = vars(mpmath) | {
    "oo": mpmath.inf,
    "EulerGamma": mpmath.euler,
    "Catalan": mpmath.catalan,
    "hurwitz": mpmath.zeta,
    "polygamma": lambda m, x: mpmath.psi(int(m), x),
    "trigamma": lambda x: mpmath.psi(1, x),
    "harmonic": lambda n, r=1: (
        mpmath.harmonic(n) if r == 1 else mpmath.zeta(r) - mpmath.zeta(r, n + 1)
    ),
    "integer": mpmath.isint,
    "Piecewise": lambda *cases: next(value for value, holds in cases if holds),
}


@pytest.fixture(autouse=True)
def without_the_last_guard(monkeypatch):
    monkeypatch.setattr(witness, "_require_agreement", lambda gap: None)


def function(text):
    code = re.sub(r"\b\d+", r"mpf(\g<0>)", text.replace("^", "**").replace("x!", "factorial(x)"))
    compiled = compile(code, "formula", "eval")
    return lambda **values: eval(compiled, NAMES, values)


def product(factors, random):
    return "*".join(random.sample(factors.split(), random.choice((1, 2, 2, 3))))


def admitted_points(found, random):
    """Special values among them, at which a generic argument would fail."""
    conditions = [function(x) for x in found.conditions if not x.endswith("defined")]
    for _ in range(12):
        a, b = (mpf(random.randint(-6, 8)) / 2 for _ in "ab")
        point = {"a": a, "b": b, "c": mpf(random.randint(1, 4)) / 2, "m": mpf(random.randint(0, 3))}
        with suppress(ZeroDivisionError, ValueError):
            if all(holds(**point) for holds in conditions):
                if mpmath.isfinite(value := function(found.closed_text)(**point)):
                    yield point, value


def has_proof(text):
    with suppress(Stuck, InputError, OutOfTime), within(2):
        return search_proof(read_statement(text, GIVEN)) is not None
    return False


def judged(formula, judge, random, points):
    """Whether a closed form was found. It must be right, and a changed one must have no proof."""
    try:
        found = summation(formula, GIVEN, time_limit=2)
    except InputError:
        return False
    if not found.closed_text:
        return False
    for _, (point, value) in zip(range(points), admitted_points(found, random)):
        assert abs(judge(point) - value) < 1e-6 * (1 + abs(value)), (formula, str(found), point)
    assert not has_proof(f"{formula} == {found.closed_text} + 1/1000")
    return True


def slope(term, order, point):
    return mpmath.diff(lambda c: function(term)(**point | {"c": c}), point["c"], order)


def far_out(term, power, point):
    with mp.workdps(250):
        return function(term)(x=mpf(10) ** (40 * power), **point)


def quadrature(integrand, ends, point):
    low, high = (function(end)(**point) for end in ends)
    cuts = [x for x in (-4, 0, 0.5, 1, 4, 30) if min(low, high) < x < max(low, high)]

    def f(x):
        with suppress(ZeroDivisionError):
            return value if mpmath.isfinite(value := integrand(x=x, **point)) else 0
        return 0

    with mp.workdps(120):  # For the digits that cancel, close to an end.
        precise = lambda x: mp.extradps(90)(f)(x)  # noqa: E731
        with mp.workdps(26):
            return mpmath.quad(precise, [low, *sorted(cuts, reverse=high < low), high], maxdegree=5)


@pytest.mark.parametrize("seed", range(2))
def test_the_value_of_a_random_integral(seed):
    random, closed = Random(seed), 0
    for ends in [*RANGES] * 2:
        integrand = product(RANGES[ends], random)
        formula = f"Integral({integrand}, (x, {ends[0]}, {ends[1]}))"
        closed += judged(formula, partial(quadrature, function(integrand), ends), random, 1)
    assert closed >= 3


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("factors", "place", "power"),
    [(SEQUENCES, "oo", 1), (NEAR_ZERO, "0, '+'", -1)],
    ids=["oo", "0"],
)
def test_the_value_of_a_random_limit(factors, place, power, seed):
    random, closed = Random(seed), 0
    for _ in range(12):
        term = product(factors, random)
        closed += judged(f"Limit({term}, x, {place})", partial(far_out, term, power), random, 4)
    assert closed >= 3


@pytest.mark.parametrize("seed", range(2))
def test_the_value_of_a_random_derivative(seed):
    random, closed = Random(seed), 0
    for _ in range(8):
        term, order = product(SMOOTH, random), random.choice((1, 1, 2))
        closed += judged(f"Derivative({term}, c, {order})", partial(slope, term, order), random, 2)
    assert closed >= 3


@pytest.mark.parametrize("seed", range(2))
def test_the_error_of_an_expansion_is_below_its_last_term(seed):
    random, point, compared = Random(seed), {"a": mpf(1) / 4, "b": 2, "c": mpf(3) / 8, "m": 2}, 0
    for _ in range(6):
        term = product(SEQUENCES, random)
        with suppress(InputError), mp.workdps(250):
            two, three = (
                asymptotics(term, "x", i, "a == 1/4, b == 2, c == 3/8, m == 2") for i in (2, 3)
            )
            exact, rough, fine = (
                function(str(x))(x=mpf(10) ** 30, **point) for x in (term, two, three)
            )
            assert abs(exact - fine) <= abs(fine - rough) / 10 + abs(exact) * 1e-200, term
            compared += 1
    assert compared >= 3


@pytest.mark.parametrize("seed", range(2))
def test_an_enclosure_holds_the_integral(seed):
    """Each is refuted against a value that is a little off, and none against mpmath's."""
    random, refuted = Random(seed), 0
    for ends in [("0", "1"), ("0", "oo"), ("c", "oo")]:
        integrand = f"{product(RANGES[ends], random)}*exp(-x)/(3 + sin(x))"
        point = {"a": mpf(1) / 2, "b": mpf(1) / 2, "c": mpf(3) / 2, "m": mpf(1)}
        formula = f"Integral({integrand}, (x, {ends[0]}, {ends[1]}))"
        verdict = prove(f"{formula} == 1000", "a == 1/2, b == 1/2, c == 3/2, m == 1", time_limit=9)
        if shown := re.search(r"the left side is about (-?[\d.]+) ", verdict.method):
            value = quadrature(function(integrand), ends, point)
            assert abs(mpf(shown[1]) - value) < 1e-4 * (1 + abs(value)), formula
            refuted += 1
    assert refuted
