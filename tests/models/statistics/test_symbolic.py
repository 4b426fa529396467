"""Formulas at a symbolic n or k against listed outcomes, and what `prove` says of them."""

from fractions import Fraction as F

import pytest
import sympy
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import POINTS, ordered_law
from substitution import value_at
from sympy import KroneckerDelta, Sum

import gemexact as g
from gemexact import GEM, Composition, InputError, LimitError, alpha, prove, theta
from gemexact.cli.main import cli

n, k, r, s, j = sympy.symbols("n k r s j")
STATISTICS = {
    "k": len,
    "k^3 - n*k": lambda c: len(c) ** 3 - sum(c) * len(c),
    "sum(m^2)/n^2": lambda c: F(sum(m * m for m in c), sum(c) ** 2),
    "sum(m == r)": lambda c: c.count(2),
    "sum(m == s)*k": lambda c: c.count(1) * len(c),
    "sum(m^3*(m > 1))": lambda c: sum(m**3 for m in c if m > 1),
    "sum(m == n - 1)": lambda c: c.count(sum(c) - 1),
    "sum(1/m)": lambda c: sum(F(1, m) for m in c),
    "sum(m <= r)/k": lambda c: F(sum(m <= 2 for m in c), len(c)),
    "(k == 2)*sum(m != 3)": lambda c: (len(c) == 2) * sum(m != 3 for m in c),
}
PAIRS = [
    ("k", "k"),
    ("sum(m == r)", "k"),
    ("sum(m == r)", "sum(m == r)"),
    ("sum(m == r)", "sum(m == s)*k"),
    ("sum(m^2)/n^2", "sum(m^3*(m > 1))"),
    ("sum(1/m)", "k"),
]


def value(formula, point):
    return value_at(formula, {r: 2, s: 1} | point)


def mean(rows, *texts):
    functions = [STATISTICS[text] for text in texts]
    return sum(p * sympy.prod(sympy.Rational(f(c)) for f in functions) for c, p in rows.items())


def compare(law, cases, given_k=None):
    for text in STATISTICS:
        formula = law.expect(text, n, given_k)
        for point, rows in cases:
            assert value(formula, point) == mean(rows, text), (text, point)
    for x, y in PAIRS:
        formula = law.covariance(x, y, n, given_k)
        for point, rows in cases:
            expected = mean(rows, x, y) - mean(rows, x) * mean(rows, y)
            assert value(formula, point) == expected, (x, y, point)


def test_gem_with_its_parameters_put_in_later():
    points = [(*POINTS[0], 4), (*POINTS[1], 1), (*POINTS[1], 3), (*POINTS[2], 4), (*POINTS[3], 1)]
    cases = [({alpha: a, theta: t, n: N}, ordered_law(N, a, t, "appearance")) for a, t, N in points]
    compare(GEM().ordered("value"), cases)


@pytest.mark.parametrize(
    "model",
    [
        GEM(0, 1),
        GEM("1/2", 0),
        g.Dirichlet(1, 2),
        g.Gnedin("1/2"),
        g.Mixture([("1/4", GEM(0, 1)), ("3/4", g.Gnedin(1, "3/2"))]),
    ],
    ids=repr,
)
def test_other_models(model):
    law = model.ordered("ranked")
    compare(law, [({n: N}, dict(law.table(N).items())) for N in (1, 3)])
    assert value(model.blocks(n, k=k), {n: 4, k: 2}) == model.blocks(4)[2]
    assert model.blocks(n, k=n + 1) == 0 == model.blocks(n, k=0)


def test_given_the_number_of_blocks():
    law = GEM("1/3").ordered("ranked")
    compare(law, [({n: N, k: K}, dict(law.table(N, K).items())) for N, K in ((1, 1), (4, 2))], k)
    assert value(law.variance("sum(m == 1)", 5, k), {k: 3}) == law.variance("sum(m == 1)", 5, 3)


TERMS = st.sampled_from(
    ["k", "n", "sum(m^2)", "sum(m == 1)", "sum(m*(m >= 3))", "sum(m == 2)", "3*k"]
)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.lists(st.lists(TERMS, min_size=1, max_size=3), min_size=1, max_size=2), st.data())
def test_any_polynomial_agrees_with_the_recursion(terms, data):
    text, size = " - ".join(map("*".join, terms)), data.draw(st.integers(1, 6))
    law = GEM(*data.draw(st.sampled_from(POINTS))).ordered("ranked")
    assert value(law.expect(text, n), {n: size}) == law.expect(text, size)


@pytest.mark.parametrize(
    "model", [GEM("1/3", "2/5"), GEM(0, 1), g.Dirichlet(1, 2), GEM()], ids=repr
)
def test_closed_forms_at_a_large_n(model, monkeypatch):
    law, size = model.ordered("ranked"), 6 if model.domain.free_symbols else 60
    pairs = [("k", "k"), ("sum(m == 2)", "k^2"), ("sum(m^2)", "sum(m == 55)"), ("sum(1/m)", "k")]
    expected = [law.covariance(*pair, size) for pair in pairs]
    monkeypatch.setattr("gemexact.models.law._BY_RECURSION", {False: 0, True: 0})
    for pair, x in zip(pairs, expected):
        for point in {alpha: 0, theta: 1}, {alpha: F(1, 2), theta: 0}:
            assert value(law.covariance(*pair, size), point) == value(x, point)
        if size == 60:
            assert law.covariance(*pair, size, digits=20).contains(g.enclose(x, 200))


def test_high_moments():
    for size, point in (n, {n: 9}), (61, {}):
        for a, t in POINTS[:2]:
            found = value(GEM().blocks_moment(size, 8), {alpha: a, theta: t} | point)
            assert found == GEM(a, t).blocks_moment(point.get(n, size), 8)


def test_a_billion_points():
    law = GEM(0, 1).ordered("ranked")  # The fixed points and the cycles of a permutation.
    assert law.covariance("sum(m == 1)", "k", 10**9, digits=20).overlaps(g.enclose("1 - 1e-9"))
    assert law.variance("k", 10**9, digits=9).str(9, radius=False) == "19.6555474"
    assert GEM(0, 1).spectrum(10**9, 4, digits=9).contains(0.25)


def test_the_forms_are_short():
    law = GEM().ordered("value")
    assert g.latex(law.variance("k", n)).count(r"\begin{cases}") == 1
    assert law.variance("sum(m^2)/n^2", n).subs(alpha, 0) == (
        2 * theta * (n - 1) * (n + theta) * (n + theta + 1)
    ) / (n**3 * (theta + 1) ** 2 * (theta + 2) * (theta + 3))
    assert sympy.count_ops(law.covariance("sum(m == r)", "k", n)) < 60
    assert not g.Gnedin("gamma").ordered("ranked").variance("k", n).has(Sum)


def test_prove_accepts_them():
    gem, c = GEM(), Composition()
    law, chance = gem.ordered("uniform"), gem.blocks(n, k=k)
    pairs = Sum(c.size(j) ** 2, (j, 1, k)) * law.pmf(c)
    ones = Sum(KroneckerDelta(c.size(j), 1), (j, 1, k)) * law.pmf(c)
    for left, right in [
        (Sum(chance, (k, 1, n)), 1),
        (Sum(k**2 * chance, (k, 1, n)) - law.expect("k", n) ** 2, law.variance("k", n)),
        (c.total(pairs), law.expect("sum(m^2)", n)),
        (c.total(ones), law.expect("sum(m == 1)", n)),
    ]:
        assert prove((left, right), [gem.domain, "n >= 1"]).status == "proved"
    wrong = Sum(k**2 * chance, (k, 1, n)), law.variance("k", n)
    assert prove(wrong, [gem.domain, "n >= 1"]).status == "refuted"


def test_symbols_keep_their_names_and_assumptions():
    law, size = GEM(0).ordered("value"), sympy.Symbol("i", integer=True, positive=True)
    assert law.variance("k", size).subs(size, 4).doit().equals(law.variance("k", 4))
    assert law.expect("sum(m^2)", "m").subs("m", 4).equals(law.expect("sum(m^2)", 4))
    assert law.expect("sum(j/m)", "k").subs("k", 2).doit().equals(law.expect("sum(j/m)", 2))


@pytest.mark.parametrize(
    "statistic",
    [
        "first",
        "prod(m)",
        "1/sum(m^2)",
        "sum(m == k)",
        "sum(m == 1) > 2",
        "Sum(sum(m^i), (i, 1, r))",
        min,
    ],
)
def test_what_has_no_formula_says_why(statistic):
    with pytest.raises(InputError, match="polynomial in sums over the blocks"):
        GEM().ordered("value").expect(statistic, n)


def test_limits_and_clashes():
    law = GEM().ordered("value")
    for text in ("k^21", "sum(m^99)", "(sum(m == 1) + k)^30"):
        with pytest.raises(LimitError, match="lower powers"):
            law.expect(text, n)
    with pytest.raises(InputError, match="is a parameter"):
        law.expect("k", theta)
    with pytest.raises(InputError, match="probability 0"):
        g.Dirichlet(1, 2).ordered("ranked").expect("sum(m^2)", n, k=3)
    with pytest.raises(InputError, match="ends at n = 3"):
        g.Gibbs.from_row(0, ["1/6"] * 3).ordered("value").expect("sum(m^2)", n)
    with pytest.raises(InputError, match="Give k too"):
        GEM().blocks(n)


@pytest.mark.parametrize(
    ("command", "line"),
    [
        ("covariance n sum(m==1) k --alpha 0 --theta 1", "(n - 1)/n"),
        ("expect n sum(m==1) -k k", "n*stirling(n - 1, k - 1, alpha)/stirling(n, k, alpha)"),
        ("blocks n -k k --alpha 0 --theta 1", "stirling(n, k, 0)/rf(2, n - 1)"),
        ("crp", "open k + 1 (alpha*k + theta)/(n + theta)"),
        ("predict -n n -k k --more 0", "next is new (alpha*k + theta)/(n + theta)"),
        ("predict -n 10 -k 4 --theta 1 --more 0", "coverage now 10/11 = 0.9090909091"),
        ("simplify rf(x,n+1)/rf(x,n)", "n + x"),
    ],
)
def test_commands(command, line):
    run = CliRunner().invoke(cli, command.split())
    assert line in [" ".join(x.split()) for x in run.output.splitlines()]


@pytest.mark.parametrize("model", [GEM("1/3", "2/5"), GEM(0, 1), g.Gnedin("1/2")], ids=repr)
@pytest.mark.parametrize("size", [n, 4])
def test_a_compared_symbol_may_be_no_block_size(model, size):
    law = model.ordered("ranked")
    pair = "sum(m == {r})", "k*sum(m != {s} + 1)"
    first, second = (text.format(r="r", s="s") for text in pair)
    means = law.expect(first, size), model.spectrum(size, r)
    covariance = law.covariance(first, second, size)
    for x, y in (0, -1), ("5/2", 1), (2, "1/2"), (2, 1), (-1, 0), (4, 0), (5, 4):
        point, texts = {n: 4, r: sympy.S(x), s: sympy.S(y)}, [t.format(r=x, s=y) for t in pair]
        assert {formula.subs(point).doit() for formula in means} == {law.expect(texts[0], 4)}
        assert value(covariance, point) == law.covariance(*texts, 4)


def test_prove_selects_the_case_of_a_block_size():
    gem = GEM()
    for mean in gem.spectrum(n, j), gem.ordered("ranked").expect("sum(m == j)", n):
        assert prove((Sum(j * mean, (j, 1, n)), n), [gem.domain, n >= 1]).status == "proved"
        assert prove((mean, 0), "j == 0, n == 1").status == "proved"
    assert not gem.spectrum(n, sympy.Symbol("j", integer=True, positive=True)).has(sympy.floor)


def test_general_moves_at_any_position():
    gem, parts, i = GEM("1/3", "2/5"), (3, 1, 2), sympy.Symbol("i")
    for restaurant in gem.crp, gem.ocrp:
        table, listed = restaurant(Composition()), restaurant(parts)
        for position in 2, "j", i, sympy.Symbol("j", integer=True):
            assert value_at(table["join", position], {i: 2, j: 2}, parts) == listed["join", 2]
        for position in k + 1, sympy.Symbol("k", integer=True) + 1:
            assert value_at(table["open", position], {}, parts) == listed["open", 4]
        for key in ("join", 0), ("join", k + 1), ("open", k + 2), ("leave", 1), 3:
            with pytest.raises(KeyError, match="is no move"):
                table[key]
    assert value_at(table["open", 1], {}, parts) == listed["open", 1]
    with pytest.raises(KeyError, match=r"'open', k \+ 1"):
        gem.crp(Composition())["open", 1]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("expect n k --model Gnedin(gamma)", "--order ranked"),
        ("expect n k --digits 5", "--digits"),
        ("variance 5 k --k k --digits 5", "--digits"),
        ("spectrum n 1 --digits 5", "--digits"),
        ("blocks-moment n --digits 5", "--digits"),
        ("predict -n n -k k --theta 1", "GEM(0, 1)"),
        ("predict -n n -k k --theta 1 --format latex", "GEM(0, 1)"),
    ],
)
def test_a_command_names_the_option_or_the_model(line, words):
    assert words in CliRunner().invoke(cli, line.split()).output
