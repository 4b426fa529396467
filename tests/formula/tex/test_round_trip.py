"""What `latex` prints reads back to the same value."""

import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sympy import Rational as R

from gemexact import GEM, Composition, from_latex, latex
from gemexact.formula.functions import TABLE
from gemexact.formula.latex import tree_latex
from gemexact.formula.latex_notation import RISING
from gemexact.formula.parser import parse
from gemexact.formula.twins import size, tail, tree_to_sympy

POINT = {"alpha": R(3, 7), "theta": R(5, 3), "x": R(7, 11), "f": R(9, 5), "lambda": R(4, 9)}
POINT |= {"P": R(6, 5), "x_1": R(13, 8), "d": R(2, 9), "n": 3, "i": 2, "j": 4}
LEAVES = [*(name for name in POINT if name not in "ij"), "2", "12", "0.5", "pi", "EulerGamma"]
FORMS = [
    *("{0} + {1}", "{0} - {1}", "{0}*{1}", "{0}/{1}", "-{0}", "{0}^2", "{0}^n", "{0}^-1", "x^{0}"),
    *("rf({0}, n)", "rf({0}, 3)", "ff({0}, n - 1)", "binomial({0}, n)", "n!*{0}", "abs({0})"),
    *("sqrt({0})", "log({0})", "sin({0})", "exp({0})", "gamma({0})", "harmonic(n)*{0}"),
    *("Sum({0}*j, (j, 0, n))", "Sum({0} + j, (j, 1, n))", "Product(({0} + j)*{1}, (j, 1, n))"),
    *("stirling(n + 1, 2)*{0}", "Integral({0}*t, (t, 0, 1))", "Derivative({0}*x^2, x)"),
]
formulas = st.recursive(
    st.sampled_from(LEAVES),
    lambda inner: st.builds(
        lambda form, *args: f"({form.format(*args)})", st.sampled_from(FORMS), inner, inner
    ),
    max_leaves=6,
)


def value(expr):
    names = {x: POINT[x.name] for x in expr.free_symbols}
    if expr.has(sympy.Integral, sympy.Derivative):
        expr = expr.replace(sympy.Derivative, lambda f, *_: 3 * f + 1, simultaneous=False)
        expr = expr.replace(sympy.Integral, lambda f, t: f.subs(t[0], R(1, 3)) * 5)
    return sympy.N(expr.subs(names).doit(), 30)


def assert_same(back, expr):
    assume((expected := value(expr)).is_finite)
    assert abs(value(back) - expected) <= 1e-20 * (1 + abs(expected))


def without_trouble(text):
    expr = tree_to_sympy(parse(text), {})
    assume(not expr.has(sympy.zoo, sympy.nan, sympy.I, sympy.re, sympy.im, sympy.arg))
    assume(all(x.expr.has(*x.variables) for x in expr.atoms(sympy.Derivative)))
    return expr


@settings(max_examples=80)
@given(formulas, st.sampled_from([True, False, *RISING]))
def test_a_sympy_expression_reads_back(text, rising):
    expr = without_trouble(text)
    pochhammer = "falling" if rising == "superscript" else "rising"
    assert_same(from_latex(latex(expr, rising=rising), pochhammer=pochhammer), expr)


@settings(max_examples=80)
@given(formulas)
def test_a_typed_formula_reads_back(text):
    assert_same(from_latex(tree_latex(parse(text))), without_trouble(text))


def call_of(function):
    args = ["(a, b + 1)", "(c,)", "z"] if function.lists else ["n + 1", "k", "x"][: function.arity]
    return f"{function.name}({', '.join(args)})" if args else function.name


@pytest.mark.parametrize("form", ["{}", "x*{}^2*(x + 1)"])
@pytest.mark.parametrize("call", [call_of(x) for x in TABLE if x.twin not in ("", "Rational")])
def test_every_function_of_the_table_reads_back(call, form):
    text = form.format(call) + " + tail(2)" * ("size" in call or "tail" in call)
    expr = tree_to_sympy(parse(text), {})
    expected = expr.replace(sympy.loggamma, lambda x: sympy.log(sympy.gamma(x)))
    expected = expected.subs(sympy.GoldenRatio, (1 + sympy.sqrt(5)) / 2)
    assert r"\operatorname{" + call.partition("(")[0] not in latex(expr) or call[0] in "eE"
    assert sympy.expand(from_latex(latex(expr)) - expected) == 0
    if not expr.has(size, tail):  # A verdict has its legend in a row of its own.
        assert sympy.expand(from_latex(tree_latex(parse(text))) - expected) == 0


@pytest.mark.parametrize(
    "text",
    [
        "Piecewise((x, And(x > 0, x < 1)), (0, True))",
        "Limit(sin(x)/x, x, 0, '+') + Limit((1 + 1/n)^n, n, oo)",
        "Integral(Integral(x + y, (x, 0, y)), (y, 0, oo))",
        "Derivative(x^3*exp(x), x, 2)",
        "Subs(Derivative(exp(t*x), t), t, 0)",
        "hyper((), (b,), z)",
        "Sum(1/k^2, (k, 1, oo)) == pi^2/6",
    ],
)
def test_binders_and_cases_read_back(text):
    expr = from_latex(tree_latex(parse(text)))
    assert expr.doit(deep=False) == tree_to_sympy(parse(text), {}).doit(deep=False)
    assert from_latex(latex(expr)) == expr


def test_symbols_with_a_usual_other_meaning_come_back_if_they_are_named():
    e, n1, h, gamma = symbols = sympy.symbols("e n1 H_1 gamma")
    expr = e**n1 + sympy.exp(h) + gamma * sympy.digamma(n1) + sympy.EulerGamma
    assert from_latex(latex(expr), symbols=symbols) == expr


def test_the_ranked_formula_reads_back():
    law, (n, k) = GEM().ordered("ranked"), sympy.symbols("n k")
    back = from_latex(latex(law)).subs({n: 4, k: 3})
    written_out = back.replace(
        lambda x: isinstance(x, sympy.Sum | sympy.Product),
        _terms,
    )
    assert written_out.subs({size(1): 2, size(2): 1, size(3): 1}) / law.pmf((2, 1, 1)) == 1


def _terms(x):
    index, low, high = x.limits[0]
    combine = sympy.Add if isinstance(x, sympy.Sum) else sympy.Mul
    return combine(*(x.function.subs(index, i) for i in range(low, high + 1)))


@pytest.mark.parametrize("order", ["value", "appearance", "regenerative", "uniform", "m^2"])
def test_a_general_formula_reads_back(order):
    law = GEM().ordered(order)
    for expr in (law.pmf(Composition()), law.oeppf(Composition())):
        assert from_latex(latex(expr)) == expr
