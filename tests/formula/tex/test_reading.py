"""LaTeX means what its author meant, or is refused with the cause."""

import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from gemexact import (
    GEM,
    Gibbs,
    InputError,
    LimitError,
    check,
    from_latex,
    integrate,
    prove,
    recheck,
    summation,
)
from gemexact.formula.parser import parse
from gemexact.formula.reading import plain, plain_conditions
from gemexact.formula.tex import AmbiguousLatex, translate
from gemexact.formula.twins import tree_to_sympy
from gemexact.models.named import read_model

BLOCKS = (Path(__file__).parent / "equations.txt").read_text().strip().split("\n\n")[1:]


def sides(text):
    return [tree_to_sympy(side, {}) for side in parse(text).args]


@pytest.mark.parametrize("block", BLOCKS, ids=lambda block: block[:40])
def test_equations_as_authors_write_them(block):
    *known, latex, meant = block.split("\n")
    read = translate(latex, symbols="".join(known).split()[1:]).text
    assert parse(read).label == parse(meant).label
    for ours, theirs in zip(sides(read), sides(meant)):
        assert ours == theirs or sympy.expand(ours.as_dummy() - theirs.as_dummy()) == 0, read


@pytest.mark.parametrize(
    ("latex", "first", "second"),
    [
        ("1/2x", "1/2*x", "1/(2*x)"),
        ("n!/k!m!", "factorial(n)/factorial(k)*factorial(m)", None),
        (r"\ln xy", "log(x)*y", "log(x*y)"),
        (r"\log x/2", "log(x)/2", "log(x/2)"),
        (r"\ln(1-p)^n", "log(1 - p)**n", "log((1 - p)**n)"),
        (r"\sum_{k=1}^n k^2+k", "Sum(k**2, (k, 1, n)) + k", "Sum(k**2 + k, (k, 1, n))"),
        (r"\prod_{i=1}^n i y", "Product(i, (i, 1, n))*y", "Product(i*y, (i, 1, n))"),
        (r"\frac{d}{dx}(x+1)x", "Derivative(x + 1, x)*x", "Derivative((x + 1)*x, x)"),
        ("f(x)", "f*x", "f(x)"),
        ("p(x) + p", "p*x + p", "p(x) + p"),
        ("a(n+1)", "a*(n + 1)", "a(n + 1)"),
        ("x^{(n)}", "x**n", "rf(x, n)"),
        ("[x+1]_n", "rf(x + 1, n)", "ff(x + 1, n)"),
        ("[n/2]", "n/2", "floor(n/2)"),
        ("{a+b}^2", "(a + b)**2", "a + b**2"),
        ("c-{a+b}", "c - (a + b)", "c - a + b"),
        (r"2\frac12", "2*1/2", "2 + 1/2"),
        (r"2\,\frac{1}{2}", "2*1/2", "2 + 1/2"),
        (r"2\;{1\over2}", "2*1/2", "2 + 1/2"),
        ("[nx]", "n*x", "floor(n*x)"),
        ("y + [x+1]", "y + (x + 1)", "y + floor(x + 1)"),
        (r"\sum_{k=1}^n [kx]", "Sum(k*x, (k, 1, n))", "Sum(floor(k*x), (k, 1, n))"),
        (r"\{x+1\}", "x + 1", "x + 1 - floor(x + 1)"),
        (r"\left(\binom nk\right)", "binomial(n, k)", "binomial(n + k - 1, k)"),
        ("H_1", "harmonic(1)", "H_1"),
        (r"1+\frac12+\dots+\frac1{2^n}", "Sum(1/2**j, (j, 0, n))", "Sum(1/j, (j, 1, 2**n))"),
    ],
)
def test_in_doubt_both_readings_are_named(latex, first, second):
    with pytest.raises(AmbiguousLatex) as caught:
        translate(latex)
    readings = pickle.loads(pickle.dumps(caught.value)).readings
    assert readings == (first, second or readings[1])
    assert all(reading in str(caught.value) for reading in readings)


@pytest.mark.parametrize(
    ("latex", "cause"),
    [
        (r"\mathrm{E}(X)", r"\mathrm{E} is an unknown operator"),
        (r"\operatorname{Var} X", "{Var} is an unknown operator"),
        (r"E[X^2]", "E[X^2] is an unknown function"),
        ("P(X=x)", "P(X=x) is an unknown function"),
        ("p(x|y)", "p(x|y) is an unknown function"),
        ("n + O(n^2+n)", "unknown function"),
        (r"\sum_{i=1}^n x_i", "x with the subscript i is an unknown sequence"),
        ("a_{n+1} = a_n", "unknown sequence"),
        ("B_n = n", "unknown sequence"),
        (r"\prod_{i=1}^{k+1} n_i", "not k + 1"),
        (r"\frac{dy}{dx}", "y is an unknown function of x"),
        (r"2x\,dx", "differential"),
        ("f'", "derivative"),
        ("X^T", "transpose"),
        (r"\mathbf{x}", "vector"),
        (r"e^{i\pi}", "imaginary"),
        ("x^23", "one digit"),
        (r"1\,000", "side by side"),
        (r"x = 1 \quad n \ge 0", "conditions in given"),
        (r"\frac{alpha}{2}", "product of letters"),
        (r"x \approx 1", "no equation"),
        (r"\int x\,dx", "two limits"),
        (r"\sum_k x^k", "range of k is not stated"),
        (r"\sum_{d \mid n} d", "cannot be read"),
        (r"1+3+5+\dots+n", "no single pattern"),
        (r"x_1+x_3+\dots+x_n", "no single pattern"),
        (r"[x^n] (1+x)^m", "coefficient"),
        (r"x^2 + x \Big|_0^1", r"\left."),
        (r"\sin^{-1} x", "no power"),
        (r"\frac{1}{2", "not closed"),
        (r"\input{secret}", r"\input is an unknown command"),
        (r"\chi^2(k)", "unknown function"),
        (r"F^{-1}(1-p)", "unknown function"),
        (r"\frac{n1}{2}", "a digit follows a letter"),
        (r"\frac{1e-3}{2}", "this e is a factor"),
        (r"\{x/2\}", "part of a number"),
        ("\frac{1}{2}", "raw string"),
        (r"x + \dots!", "dots must stand"),
        ("x + . 5", "cannot be read"),
        ("50%", "comment"),
        ("", "ends too early"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(latex, cause):
    with pytest.raises(InputError) as caught:
        translate(latex)
    assert cause in str(caught.value)


def test_what_is_known_settles_a_doubt():
    assert translate("f(x) + x_{n+1}", functions=["f", "x"]).text == "f(x) + x(n + 1)"
    assert (
        translate(r"a(b+c) + e^2 + H_n", symbols=["a", "e", "H"]).text == "a*(b + c) + e**2 + H_n"
    )
    assert translate(r"\Xi_{9}(a, b)", functions=["Xi_9"]).text == "Xi_9(a, b)"
    assert translate("(x)_n x^{(n)}", pochhammer="falling").text == "ff(x, n)*rf(x, n)"
    with pytest.raises(InputError, match="pochhammer"):
        translate("x", pochhammer="up")


def test_a_bar_over_an_exponent_may_mark_a_mean():
    assert translate(r"p^{\bar x} x^{\bar n}").text == "p**x_bar*rf(x, n)"


def test_letters_that_differ_stay_different():
    letters = (
        r"\Theta \theta \vartheta \hat\theta \theta' \theta^* \theta_0 \hat\theta_0 \bar{\theta}"
    )
    assert len(from_latex(letters).free_symbols) == 9


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        (r"0\le\alpha<1,\ \theta>-\alpha", "0 <= alpha < 1, theta > -alpha"),
        (r"integer(n), a, \beta > 0, x*y == 1", "integer(n), a > 0, beta > 0, x*y == 1"),
        (r"n \in \mathbb{N}_0 \text{ and } |x|<1", "integer(n), n >= 0, abs(x) < 1"),
        (r"x\in(0,\infty) \quad k\in\{1,\dots,n\}", "x > 0, integer(k), k >= 1, k <= n"),
        (r"-\infty < x \le 1 < y < \infty", "x <= 1, 1 < y"),
        (r"(m = 0, 1, 2, \ldots)", "integer(m), m >= 0"),
    ],
)
def test_conditions(text, meant):
    assert plain_conditions(text).text == meant


@pytest.mark.parametrize("text", [r"k = 0, 2, \dots, n", r"0 < a, b \le 1", r"x \in \mathcal{X}"])
def test_conditions_in_doubt_are_refused(text):
    with pytest.raises(InputError):
        plain_conditions(text)


@pytest.mark.parametrize(
    "text", [r"\alpha^10", r"rf(\alpha, n)", r"\alpha*xy", r"\theta^(n-1)", "ab + x_1", "f(x)"]
)
def test_plain_text_keeps_its_meaning(text):
    assert plain(text).text == text


def test_plain_text_does_not_load_the_reader():
    code = (
        "import sys, gemexact; gemexact.prove('rf(1, n) == n!'); print('pylatexenc' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_latex_is_taken_wherever_text_is():
    assert repr(GEM(r"\frac13", r"1-\alpha")) == repr(GEM("1/3", "2/3"))
    gem, sizes = GEM(), (2, 1)
    assert gem.ordered(r"m^{1}-\alpha").pmf(sizes) == gem.ordered("value").pmf(sizes)
    assert gem.ordered("value").expect(r"\binom k2", n=3) == gem.ordered("value").expect(
        "k*(k - 1)/2", n=3
    )
    own = Gibbs(0, r"\frac{\theta^k}{(\theta)_n}")
    assert own.eppf(sizes) == GEM(0).eppf(sizes)
    assert gem.eppf(r"(n_{1} + 1, 2)") == gem.eppf("n_1 + 1, 2")
    assert repr(read_model(r"Gnedin(\frac12, zeta=\frac{1}{3})")) == "Gnedin(1/2, 1/3)"
    assert integrate(r"\int_0^1 x^2\,dx").closed_text == "1/3"
    assert summation(r"\sum_{k=0}^n \binom nk x^k").closed_text == "(x + 1)**n"
    assert check(r"\sum_{k=1}^n k = \binom{n}{2}").status == "refuted"
    assert prove((r"\frac{x}{2}", "x/2")).status == "proved"
    assert prove("n p (1-p) = np - np^2").status == "proved"


def test_a_verdict_says_how_its_latex_was_read():
    verdict = prove(r"(x)_n = \frac{\Gamma(x+n)}{\Gamma(x)}", given=r"x \in (0, \infty)")
    assert verdict.statement == "rf(x, n) == gamma(x + n)/gamma(x)"
    assert verdict.status == recheck(verdict.certificate).status == "proved"
    assert "rising factorial" in verdict.scope
    assert "rising factorial" in verdict.outcome
    assert prove(r"(x)_n = \frac{x!}{(x-n)!}", given="x > n").status == "refuted"
    assert prove(r"\sum_{i=1}^n (x_i + 1) = n + \sum_{i=1}^n x_i", "function(x)").status == "proved"


@pytest.mark.parametrize(
    "latex", ["{" * 60, r"\log" * 60 + " x", "-" * 60 + "x", "x" + "!" * 5000, "x+" * 60_000]
)
def test_too_much_is_refused(latex):
    with pytest.raises(LimitError):
        translate(latex)


PIECES = re.findall(
    r"\S+",
    r"""x n k d 1 2 + - / = < , ! | ^ _ ' . { } ( ) [ ] \frac \sum \prod \int \lim \to \dots \log
    \left \right \mathrm \text \binom \choose \sqrt \Gamma \psi H F \, \\ & \in \infty \hat \le {}
    _{k=0} ^n dx (x) {n} \begin{cases} \end{cases} \begin{bmatrix} \end{bmatrix} \uparrow \atop""",
)


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map(" ".join))
def test_any_latex_is_read_or_refused(latex):
    for read in (translate, lambda text: plain_conditions(text + r"\,")):
        try:
            text = read(latex).text
        except InputError:
            continue
        parse(f"f({text})")
