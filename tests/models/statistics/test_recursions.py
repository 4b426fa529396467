"""Each recursion against the listing of compositions, and each ball against the exact value."""

from fractions import Fraction as F
from math import prod

import pytest
import sympy
from flint import arb

import gemexact as g
from gemexact import GEM, InputError, LimitError, enclose
from gemexact.models.laws.base import OrderedLaw
from gemexact.numerics import arithmetic, digits

N = 7
MODELS = {
    "GEM": lambda: GEM("1/3", "2/5"),
    "Ewens": lambda: GEM(0, "7/3"),
    "theta = 0": lambda: GEM("1/2", 0),
    "negative theta": lambda: GEM("2/3", "-1/2"),
    "Dirichlet": lambda: g.Dirichlet("1/3", 3),
    "Gnedin": lambda: g.Gnedin("1/2"),
    "singletons": lambda: g.Gnedin(0, 1),
    "mixture": lambda: g.Mixture([("1/4", GEM(0, 1)), ("3/4", g.Dirichlet(1, 2))]),
}
ORDERED = {
    "first": lambda c: c[0],
    "last": lambda c: c[-1],
    "first^2/k": lambda c: F(c[0] ** 2, len(c)),
    "first*sum(m^2)*prod(m)": lambda c: c[0] * sum(m * m for m in c) * prod(c),
    "first > last + K": lambda c: int(c[0] > c[-1] + len(c)),
}
SYMMETRIC = {
    "max": max,
    "min": min,
    "(k - 2)^3": lambda c: (len(c) - 2) ** 3,
    "max - min": lambda c: max(c) - min(c),
    "max/k": lambda c: F(max(c), len(c)),
    "sum(2*m - 3)": lambda c: 2 * N - 3 * len(c),
    "sum(m == 1)": lambda c: c.count(1),
    "sum(3*(m > 2))^3": lambda c: sum(3 * (m > 2) for m in c) ** 3,
    "(sum(m^2/n) - k)^2": lambda c: (F(sum(m * m for m in c), N) - len(c)) ** 2,
    "prod(m != 2)": lambda c: int(2 not in c),
    "prod(1/m) > 1/5": lambda c: int(prod(c) < 5),
}


def refuse(*arguments):
    raise AssertionError("the outcomes were listed")


def holds(ball, value, count=12):
    tight = isinstance(ball, arb) and ball.rad() * 2 * 10**count <= abs(ball.mid())
    return tight and ball.contains(enclose(value, 300))


def compare(law, statistics, k, monkeypatch, *, balls=True):
    rows = dict(law.table(N, k).items())
    monkeypatch.setattr(OrderedLaw, "_sums", refuse)
    monkeypatch.setattr(arithmetic, "_FEW_TERMS", 2)
    for text, function in statistics.items():
        expected = {}
        for c, p in rows.items():
            if p:
                value = sympy.Rational(function(c))
                expected[value] = expected.get(value, 0) + p
        mean = sum(x * p for x, p in expected.items())
        assert law.distribution(text, N, k) == expected, text
        assert law.expect(text, N, k) == mean, text
        if balls:
            with monkeypatch.context() as patch:
                patch.setattr(digits, "EXACT", None)  # No law needs the exact values.
                found = law.distribution(text, N, k, digits=12)
            assert found.keys() == expected.keys(), text
            assert all(holds(found[x], p) for x, p in expected.items()), text
            assert holds(law.expect(text, N, k, digits=12), mean), text


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("k", [None, 3])
def test_symmetric_statistics(name, k, monkeypatch):
    k = N if k and name == "singletons" else k
    compare(MODELS[name]().ordered("appearance"), SYMMETRIC, k, monkeypatch)


@pytest.mark.parametrize(
    ("name", "order"),
    [
        *(("GEM", x) for x in ("value", "appearance", "uniform", "ranked", "m^2", "nu + m")),
        *((x, "regenerative") for x in ("GEM", "Ewens", "theta = 0")),
        *((x, "m + 2") for x in ("negative theta", "Dirichlet", "Gnedin", "mixture")),
    ],
)
@pytest.mark.parametrize("k", [None, 1, 3])
def test_statistics_of_an_order(name, order, k, monkeypatch):
    compare(MODELS[name]().ordered(order), ORDERED, k, monkeypatch, balls=k != 1)


def test_symbols_and_integrals(monkeypatch):
    point, law = {g.alpha: F(1, 3), g.theta: F(2, 5)}, MODELS["GEM"]().ordered("value")
    integrals = g.NormalizedGamma("1/2", 1).ordered("value")
    means = {x: integrals.expect(lambda c, x=x: ORDERED[x](c), 5) for x in ("first", "last")}
    means["max"] = integrals.expect(lambda c: max(c), 5)
    monkeypatch.setattr(OrderedLaw, "_sums", refuse)
    for text in (*ORDERED, *SYMMETRIC):
        assert GEM().ordered("value").expect(text, 5).subs(point) == law.expect(text, 5)
        general = GEM().ordered("value").distribution(text, 5)
        assert {x: p.subs(point) for x, p in general.items()} == law.distribution(text, 5)
    for text, mean in means.items():
        assert integrals.expect(text, 5, digits=12).overlaps(enclose(mean, 20))
        assert enclose(integrals.expect(text, 5), 20).overlaps(enclose(mean, 20))


def test_variance_and_covariance():
    law = MODELS["GEM"]().ordered("value")
    rows = dict(law.table(6).items())

    def covariance(f, h):
        means = [sum(p * x(c) for c, p in rows.items()) for x in (f, h)]
        return sum(p * (f(c) - means[0]) * (h(c) - means[1]) for c, p in rows.items())

    ones, first = SYMMETRIC["sum(m == 1)"], ORDERED["first"]
    assert law.variance("k", 6) == law.variance(lambda c: len(c), 6) == covariance(len, len)
    assert law.covariance("sum(m == 1)", "k", 6) == covariance(ones, len)
    assert law.covariance(first, "max", 6) == covariance(first, max)
    assert holds(law.covariance("first", max, 6, digits=12), covariance(first, max))
    assert law.covariance("sum(m)", "first", 6, digits=12).is_zero()
    assert law.variance("k", 6, k=2) == 0


def test_sizes_that_cannot_be_listed():
    law, ewens = GEM("0.67", "46.2").ordered("value"), GEM(0, 1).ordered("appearance")
    firsts = law.distribution("first", 120)
    assert sum(firsts.values()) == 1
    assert law.expect("first", 120) == sum(m * p for m, p in firsts.items())
    # The cycles of a uniform permutation.
    assert ewens.expect("first", 1000) == F(1001, 2)
    assert ewens.distribution(max, 90)[60] == F(1, 60)
    assert ewens.expect("min > 1", 60) == sympy.subfactorial(60) / sympy.factorial(60)
    assert holds(ewens.variance("sum(m == 1)", 5000, digits=12), 1)
    assert law.expect("max", 700, k=2) > 350  # Here the rows are few.
    for statistic, n in (("max", 10**4), ("last", 10**3), ("first*last*max", 500)):
        with pytest.raises(LimitError, match="smaller n"):
            law.distribution(statistic, n)


def test_terms_that_depend_on_the_whole_are_listed():
    law = MODELS["GEM"]().ordered("value")
    assert law.listed("sum(m^2)", "first", n=40) is None
    assert len(law.listed("sum(m == max)", n=7)) == 15
    assert law.expect("sum(m == max)", 7) == law.expect(lambda c: c.count(max(c)), 7)
    assert law.expect("Sum(sum(m^i), (i, 1, 2))", 7) == 7 + law.expect("sum(m^2)", 7)


def test_digits_need_numbers():
    with pytest.raises(InputError, match="depends on theta"):
        GEM(0).ordered("value").expect("first", 5, digits=5)
    assert holds(GEM(0).ordered("ranked").expect("max", 4, k=2, digits=12), F(30, 11))
    with pytest.raises(InputError, match="positive integer"):
        GEM(0, 1).blocks(3, digits=0)
