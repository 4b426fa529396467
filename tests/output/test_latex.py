import re

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from latex_reader import read
from oracle import all_compositions
from sympy import Rational as R

from gemexact import GEM, Composition, InputError, alpha, from_latex, latex, prove, theta, verify
from gemexact.formula.convert import exact

n1, n2, x = sympy.symbols("n1 n2 x")
A, B = sympy.symbols("A B", commutative=False)
ORDERS = ["value", "appearance", "uniform", "regenerative", "m^2", "nu + m^2", "2*m + 1"]
HOSTILE = [
    r"\input{/etc/passwd}",
    "a%b",
    "x_1_2",
    "$}{&#^~",
    "日本",
    "a\n\nb",
    "x'",
    r"\hat{\theta}",
]


@pytest.mark.parametrize(
    ("value", "written"),
    [
        (theta + 2 * alpha, r"\theta + 2\alpha"),
        (2 - alpha, r"2 - \alpha"),
        (sympy.rf(1 - alpha, 3), r"(1-\alpha)_{3}"),
        (sympy.rf(1 - alpha, 3) ** 2 * (1 - alpha), r"(1-\alpha)_{3}^{2}(1 - \alpha)"),
        (sympy.rf(1 - alpha, n1 - 1), r"(1-\alpha)_{n_{1}-1}"),
        (GEM().eppf((2,)), r"\frac{1 - \alpha}{\theta + 1}"),
        (GEM().eppf((4, 1)), r"\frac{(1-\alpha)_{3}(\theta + \alpha)}{(\theta+1)_{4}}"),
        (R(-55, 378), r"-\frac{55}{378}"),
        (sympy.sympify("k - i + 1"), "k - i + 1"),
        (sympy.ff(x, n1), r"(x)^{\underline{n_{1}}}"),
        (x - sympy.Mod(x, 3), r"x - (x \bmod 3)"),
        (x * sympy.subfactorial(n1), r"x\,(!n_{1})"),
        (n1 - sympy.UnevaluatedExpr(x + 1), "n_{1} - (x + 1)"),
        (B * A - A * B, "- A B + B A"),
        (3 * 2**x, r"3 \cdot 2^{x}"),
    ],
)
def test_latex_as_the_paper_writes_it(value, written):
    assert latex(value) == written


def test_the_switch_multiplies_rising_factorials_out():
    written = r"(1 - \alpha)(2 - \alpha)(3 - \alpha)"
    assert latex(sympy.rf(1 - alpha, 3), rising=False) == written
    assert latex(sympy.rf(1 - alpha, 3, evaluate=False), rising=False) == written


leaves = st.sampled_from([alpha, theta, n1, R(2), R(-1), R(1, 3), sympy.sqrt(2), 2**n1])
expressions = st.recursive(
    leaves,
    lambda inner: st.one_of(
        st.tuples(inner, inner).map(lambda p: p[0] + p[1]),
        st.tuples(inner, inner).map(lambda p: p[0] - p[1]),
        st.tuples(inner, inner).map(lambda p: p[0] * p[1]),
        st.tuples(inner, inner).map(lambda p: sympy.Mul(*p, evaluate=False)),
        st.tuples(inner, st.integers(-2, 2)).map(lambda p: p[0] ** p[1] if p[0].doit() else p[0]),
        st.tuples(inner, st.sampled_from([3, 4, n1])).map(lambda p: sympy.rf(*p)),
    ),
    max_leaves=7,
)


@given(expressions, st.booleans())
def test_latex_means_the_same_value(expr, rising):
    point = {alpha: R(101, 997), theta: R(503, 89), n1: 3}
    difference = (read(latex(expr, rising=rising)) - expr).subs(point)
    assert abs(sympy.N(difference, 40)) <= abs(sympy.N(expr.subs(point))) * 1e-30


@pytest.mark.parametrize("model", [GEM(), GEM("1/3", theta), GEM(0, theta), GEM("1/3", "2/5")])
@pytest.mark.parametrize("rising", [True, False])
def test_every_cell_of_a_table_means_its_value(model, rising):
    table = model.ordered("regenerative").table(6)
    rows = re.findall(r"^\$\((.*)\)\$ & \$(.*)\$", latex(table, rising=rising), re.MULTILINE)
    assert [tuple(map(int, key.split(","))) for key, _ in rows] == list(table)
    for (_, cell), value in zip(rows, table.values()):
        assert exact(read(cell)) == exact(value)
        assert cell == rf"\displaystyle {latex(value, rising=rising)}"


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("model", [GEM(), GEM("1/3", "2/5"), GEM(0, theta), GEM(alpha, 0)])
def test_the_general_formula_means_the_law(model, order):
    law = model.ordered(order)
    written = latex(law.formula()).partition(r", \quad")[0]
    assert r"\prod_{i=1}^{k}" in written
    for c in all_compositions(4):
        tails = [sum(c[i:]) for i in range(len(c))]
        assert exact(read(written, n=4, k=len(c), n_=c, nu_=tails)) == exact(law.pmf(c))


def test_values_with_more_than_4300_digits():
    value = GEM("17/101", "2/5").eppf((3000,))
    assert len(latex(value)) > 2 * 4300
    assert latex(value * sympy.exp(value)).count(r"\frac") == 2
    assert len(latex(value**x + x ** sympy.Integer(10) ** 5000 + (1 / value).p ** x)) > 4300
    assert len(repr(GEM("17/101", "2/5").blocks(1500))) > 4300


def test_symbols_that_would_print_alike_are_refused():
    with pytest.raises(InputError, match="Rename one"):
        latex(n1 - sympy.Symbol("n_1"))


@pytest.mark.parametrize(
    ("model", "order", "pick"),
    [
        (GEM("1/3", 1), "value", r"(3n_{i} - 1)"),
        (GEM(alpha, 0), "regenerative", r"\frac{\nu_{i} - n_{i}}{\nu_{i}(k - i)}"),
    ],
)
def test_the_factors_of_a_general_formula_are_positive(model, order, pick):
    assert pick in latex(model.ordered(order))


def test_notebooks_get_arrays_and_only_the_first_rows():
    law = GEM().ordered("value")
    assert law.table(3)._repr_latex_().count(r"\displaystyle") == 4
    shown = law.table(40)._repr_latex_()
    assert shown.count(r"\displaystyle") == 32
    assert "549,755,813,888 rows" in shown
    for thing in (law, law.table(3), law.formula(), GEM().crp((2, 1)), GEM().blocks(40)):
        assert re.fullmatch(r"\$\$[^$]*\$\$", thing._repr_latex_())
        assert "tabular" not in thing._repr_latex_()


@pytest.mark.parametrize(
    ("rising", "written"),
    [
        ("pochhammer", "(x)_{n}"),
        ("overline", r"(x)^{\overline{n}}"),
        ("arrow", r"(x)_{n\uparrow}"),
        ("superscript", "(x)^{(n)}"),
    ],
)
def test_authors_choose_their_rising_factorial(rising, written):
    assert latex(sympy.rf(x, sympy.Symbol("n")), rising=rising) == written
    assert written in latex(prove("rf(x, n)*(x + n) == rf(x, n + 1)"), rising=rising)
    cell = written.replace("x", r"\theta+1").replace("{n", "{3").replace("(n", "(3")
    assert cell in latex(GEM().ordered("value").table(4), rising=rising)


@pytest.mark.parametrize("rising", ["knuth", "", None, 2])
def test_an_unknown_rising_factorial_is_refused(rising):
    with pytest.raises(InputError, match="pochhammer, overline"):
        latex(alpha, rising=rising)
    with pytest.raises(InputError, match="pochhammer, overline"):
        GEM().ordered("value").table(2).render("latex", rising=rising)


@pytest.mark.parametrize("order", ORDERS[:5])
@pytest.mark.parametrize("model", [GEM(), GEM(0, theta), GEM("1/2", 0)])
def test_the_general_oeppf_has_no_factorial_to_cancel(model, order):
    law = model.ordered(order)
    written, _, legend = latex(law.oeppf(Composition())).partition(r", \quad")
    assert "n!" not in written
    assert "n_{i}!" not in written or model.alpha == 0
    assert bool(legend) == (r"\nu" in written)
    for c in all_compositions(3):
        tails = [sum(c[i:]) for i in range(len(c))]
        assert exact(read(written, n=3, k=len(c), n_=c, nu_=tails)) == exact(law.oeppf(c))


def test_a_verdict_sets_its_symbols_as_mathematics():
    written = latex(prove("Sum(1, (k, 1, n))*alpha == n*alpha"))
    assert (
        r"for all integers $\displaystyle n \ge 0$ and all real $\displaystyle \alpha$" in written
    )


def test_wide_rows_are_broken_and_keep_their_values(pdflatex):
    long_sum = sum(sympy.prime(i) ** 3 * x**i for i in range(1, 12)) + 1
    tables = [
        GEM().blocks(9),
        GEM("17/101", "2/5").blocks(26),
        dict(list(GEM().ordered("regenerative").table(9).items())[20:40]),
        {1: (x + 1) / long_sum, 2: -long_sum / (x + 1), 3: long_sum, 4: 1 / long_sum},
    ]
    for table in tables:
        cells = re.findall(r".*displaystyle (.*?)\$", latex(table))
        assert r"\parbox" in latex(table)
        for cell, value in zip(cells, table.values(), strict=True):
            unbroken = cell.replace(r"{{}\times{}}", r"\cdot").replace(r"{{}\times ", r"\cdot{")
            assert exact(from_latex(unbroken)) == exact(value)
    assert "Overfull" not in pdflatex(list(map(latex, [*tables, verify("2.14")])))


def test_everything_compiles_with_amsmath_alone(pdflatex):
    gem = GEM()
    law = gem.ordered("value")
    formulas = [
        *(gem.ordered(order).formula() for order in ORDERS),
        *(law.pmf((5, 2, 1)), law.pmf((n1, n2)), gem.weight(n=n1, k=n2), law.expect(max, n=4)),
        *(gem, GEM("sqrt(2)/2").eppf((3, 1)), GEM("17/101", 1).eppf((2000,))),
        *(GEM(0, sympy.Symbol(name)).eppf((2, 1, 1)) for name in HOSTILE),
        *(sympy.Function(name)(x) ** 2 for name in HOSTILE),
        sympy.Eq(sympy.Sum(x**n1 / sympy.factorial(n1), (n1, 0, sympy.oo)), sympy.exp(x)),
    ]
    tables = [law.table(7), gem.ocrp((2, 1)), gem.blocks(4), dict.fromkeys(HOSTILE, 1)]
    body = [
        *(f"\\[ {latex(formula)} \\]" for formula in formulas),
        *map(latex, [*tables, *map(verify, ["2.6", "2.17", "E5"]), verify("4.4", as_printed=True)]),
        *(shown._repr_latex_() for shown in (law.table(3), gem.blocks(40), gem.crp((1,)))),
    ]
    assert "Output written" in pdflatex(body)
