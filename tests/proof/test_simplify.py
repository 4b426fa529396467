"""`simplify`, and the moves of a symbolic composition, against single compositions."""

import pytest
import sympy
from oracle import all_compositions
from substitution import value_at
from sympy import Product, Sum, rf

import gemexact as g
from gemexact import GEM, Composition, InputError, alpha, prove, simplify, theta
from gemexact.formula.twins import joined, opened
from gemexact.models.core.moves import written_out
from gemexact.proof import simplification

c, gem = Composition(), GEM()
i, j, k, m, n, x = sympy.symbols("i j k m n x")


def at(formula, parts, **others):
    return value_at(formula, others, parts)


@pytest.mark.parametrize(
    "model", [GEM("1/3", "2/5"), GEM(0, 2), g.Gibbs(0, "3^k/rf(3, n)")], ids=repr
)
def test_the_restaurants(model):
    for moves in model.crp, model.ocrp:
        general = {kind: p for (kind, _), p in moves(c).items()}
        for parts in (1,), (2, 1, 3):
            for (kind, place), p in moves(parts).items():
                assert at(general[kind], parts, j=place) == p


def test_the_restaurants_are_ratios_of_the_laws():
    for moves, law in (gem.crp(c), gem.eppf), (gem.ocrp(c), gem.oeppf):
        for (kind, place), p in moves.items():
            ratio = law(getattr(c, kind)(place)) / law(c)
            assert prove((ratio, p), gem.domain).status == "proved"
    assert list(gem.crp(c)) == [("join", j), ("open", k + 1)]


@pytest.mark.parametrize("order", ["value", "regenerative", "m^2"])
def test_moves_that_are_written_out(order):
    law = GEM("1/3", "2/5").ordered(order)
    edits = [
        (c.join(j), 0, lambda a, b: (*a, b[0] + 1, *b[1:])),
        (c.open(j), 1, lambda a, b: (*a, 1, *b)),
        (c.merge(j), -1, lambda a, b: (*a, b[0] + b[1], *b[2:])),
        (c.split(j, 1), 0, lambda a, b: (*a, 1, b[0] - 1, *b[1:])),
        (c.join(j).split(j, 1), 0, lambda a, b: (*a, 1, *b)),
    ]
    for move, more, edit in edits:
        formula, parts = written_out(law.pmf(move)), (2, 4, 3)
        for place in range(1, 4 + more):
            expected = law.pmf(edit(parts[: place - 1], parts[place - 1 :]))
            assert at(formula, parts, j=place) == expected


def test_ratios():
    def ratio(move):
        return simplify(gem.eppf(move) / gem.eppf(c), gem.domain)

    def w(size):
        return rf(1 - alpha, size - 1)

    own = c.size(j)
    assert ratio(c.join(j)) == (own - alpha) / (n + theta)
    assert ratio(c.split(j, m)) == (theta + k * alpha) * w(m) * w(own - m) / w(own)
    assert sympy.count_ops(ratio(c.merge(j))) < 30
    assert (
        simplify(gem.weight(n=n, k=k + 1) / gem.weight(n=n, k=k), gem.domain) == theta + k * alpha
    )
    opening = simplify(gem.oeppf(c.open(j)) / gem.oeppf(c), gem.domain)
    assert not opening.has(joined, opened) and len(opening.atoms(Product)) == 1
    for parts in all_compositions(3):
        assert sympy.cancel(at(opening, parts, j=2) - gem.ocrp(parts)["open", 2]) == 0
    squares = Sum(c.size(i) ** 2, (i, 1, k))
    assert simplify(c.join(j).at(squares) - squares) == 2 * own + 1


def test_no_point_is_lost():
    mean = simplify(Sum(rf(theta + alpha, i) / rf(theta + 1, i), (i, 0, n - 1)), gem.domain)
    assert not mean.has(Sum) and sympy.simplify(mean.subs({alpha: 0, theta: 1, n: 3}) * 6) == 11
    assert simplify("Sum((-1)^k*binomial(n, k), (k, 0, n))").subs(n, 0) == 1
    assert simplify("Sum(k*x^k, (k, 1, n))").subs({x: 1, n: 4}) == 10
    assert simplify(weight := gem.weight(n=n, k=k), gem.domain) == weight


def test_conditions_are_never_assumed():
    series = Sum(x**k, (k, 0, sympy.oo))
    assert simplify(series) == simplify("Sum(x^k, (k, 0, oo))") == series
    assert simplify("Sum(x^k, (k, 0, oo)) - Sum(x^k, (k, 0, oo))").has(Sum)
    assert simplify("Integral(t^2, (t, 0, x))", "x > 0") == x**3 / 3
    assert simplify(r"\frac{(x)_{n+1}}{(x)_n}") == x + n
    assert simplify(series, "-1 < x < 1") == 1 / (1 - x)
    assert simplify("sqrt(x^2)") != x == simplify("sqrt(x^2)", "x > 0")
    assert (
        simplify("Piecewise((gamma(x + 1)/gamma(x), And(x > 0, x < 2)), (1, True))").args[0][0] == x
    )


def test_a_wrong_form_is_never_returned(monkeypatch):
    monkeypatch.setattr(simplification, "cancelled", lambda expr: sympy.S.One)
    assert simplify(rf(x, n + 1) / rf(x, n)) == rf(x, n + 1) / rf(x, n)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a == b", "equation"),
        ("1/0", "no admitted point"),
        ("Sum(1/k, (k, 1, oo)) - Sum(1/k, (k, 1, oo))", "diverges"),
    ],
)
def test_bad_input(text, cause):
    with pytest.raises(InputError, match=cause):
        simplify(text)
