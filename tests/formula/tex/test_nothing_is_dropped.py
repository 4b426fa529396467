"""No script, mark or word is passed over, and no convention is taken in silence."""

import re

import pytest
import sympy

from gemexact import InputError, from_latex, prove
from gemexact.formula.reading import plain_conditions
from gemexact.formula.tex import translate, translate_conditions

# A mark is tried at each blank.
FORMULAS = [
    r"\int_{ 0 }^{ 2 } d x ",
    r"\int_0^2 \mathrm{d} {x} e^{-x} ",
    r"\int_{ x =0}^{ x =2} x \, d x ",
    r"\int_0^2 \frac{ x \, d {x} }{ 1+x } ",
    r"\int_0^2 \frac{ d x }{1+x} ",
    r"\int_0^2 x \, d (x/b) ",
    r"\sum_{ k =0 }^{ k =n } k ",
    r"\sum_{ k \in \mathbb{Z} } 2^{-k} ",
    r"\prod_{ 1 \le i < j \le n } (i+j) ",
    r"\sum_{ i + j =n } i j ",
    r"\sum_{k=1}^n H_{ 2k m } ",
    r"\lim_{ x \to 0^+ } x ",
    r"\frac{ d }{ d x } x^3 ",
    r"{}_2 F_1 ( a , b ; c ; z ) ",
    r"[ x^2 ]_{ x =0 }^{ 1 } ",
    r"(x+1) _{ n \uparrow a } (y+1) ^\frac12 _n ",
    r"\log _2 (x) \sin (x) \Gamma (x) \psi ^{(2)} (x) ",
    r"\binom{ n }{ k } | x | \lfloor y \rfloor \sqrt[ 3 ]{ z } ",
    r"\mathbb{1} _{ x >0 } \hat{ y } \theta _{(n)} H _n ^{(2)} ",
    r"\begin{cases} x & \text{if} x >0 \\ y & \text{otherwise} \end{cases} ",
]
CONDITIONS = [r"k = 1 , 2 , \dots , n-1 , n ", r"x \in ( 0 , y ] , n \in \mathbb{N} "]
MARKS = ["^{7}", "_{7}", "^{w}", "_{w}", "'", "!", "^{*}", r"\hat ", r"\overset{d} "]


def reading(read, latex):
    try:
        return read(latex).text
    except InputError:
        return None


@pytest.mark.parametrize("latex", FORMULAS + CONDITIONS)
def test_a_further_mark_changes_the_reading_or_is_refused(latex):
    read = translate if latex in FORMULAS else translate_conditions
    bare = read(latex).text
    for blank in re.finditer(" ", latex):
        for mark in MARKS:
            marked = f"{latex[: blank.start()]} {mark}{latex[blank.start() :]}"
            found = reading(read, marked)
            assert found != bare, marked
            assert found is None or mark != "^{7}" or "7" in found, marked


@pytest.mark.parametrize(
    "latex",
    [
        r"\int_0^2 dx^2",
        r"\int_0^\infty d\sigma^2\, e^{-\sigma^2}",
        r"\int_0^2 \frac{dx^2}{1+x^2}",
        r"\int_0^2 \frac{x\,d{x}^2}{1+x}",
        r"\int_0^2 \frac{dx}{1+x}^2",
        r"\int_0^2 \frac{dx+1}{2}",
        r"\int_{x=0}^1 \int_{y=0}^2 x\,dx\,dy",
        r"\sum_{k=0}^{j=n} k",
        r"\lim_{x \uparrow 0^+} x",
        r"(x)_{n \uparrow a \uparrow b}",
        r"{}_2F_1({a, b \atop c \atop d}; z)",
        r"\overset{\sim}{x}",
        r"X \overset{d}{=} Y",
        r"x \stackrel{\text{def}}{=} y",
        r"\begin{cases} 1 & x > 0 \text{ if } y > 0 \end{cases}",
        r"\begin{cases} 1 & x > 0 or y > 0 \end{cases}",
    ],
)
def test_what_would_be_lost_is_refused(latex):
    with pytest.raises(InputError):
        translate(latex)


@pytest.mark.parametrize(
    "word", ["unless", "except for", "not", "if not", "fails for", "or", "iff", "only if", "odd"]
)
@pytest.mark.parametrize("font", [r"\text{ %s }", r"\ \mathrm{%s}\ ", r"\ \mathit{%s}\ ", " %s "])
@pytest.mark.parametrize("form", [r"%s x \ge 0", r"x \ge 1 %s y \le 0", r"x \ge 1 %s"])
def test_other_words_among_conditions_are_refused(word, font, form):
    for read in (translate_conditions, plain_conditions):
        with pytest.raises(InputError):
            read(form % (font % word))


def test_if_only_opens_a_condition():
    text = r"\text{if } x > 0 \text{ and if } y > ab \text{ with } \mathit{mass} > \ln 2"
    assert translate_conditions(text).text == "x > 0, y > a*b, mass > log(2)"
    with pytest.raises(InputError):
        translate_conditions(r"x > 0 \text{ if } y > 0")


@pytest.mark.parametrize(
    "given", [r"0<\pi<1", "0<pi<1", r"\pi \in (0, 1)", r"\pi + q = 1", "π=1-q"]
)
@pytest.mark.parametrize("claim", [r"\pi^2 \ge \pi", r"\pi^2 >= \pi"])
def test_pi_as_a_symbol_is_never_the_number(claim, given):
    with pytest.raises(InputError, match="Rename"):
        prove(claim, given)


def test_constants_and_symbols_of_the_same_letter():
    with pytest.raises(InputError, match="Rename"):
        translate(r"\pi(1-\pi)", symbols=["pi"])
    assert from_latex(r"2\pi", symbols="pi") == 2 * sympy.Symbol("pi")
    assert prove(r"2x \cdot \pi = \pi x + \pi x", r"0 < x < \pi").status == "proved"
    assert translate_conditions(r"0 \le e < 1").text == "0 <= e < 1"
    assert plain_conditions(r"real(e), x \ge e^2").text == "real(e), x >= e**2"
    assert translate_conditions(r"x \ge e").text == "x >= exp(1)"
    assert translate_conditions(r"\gamma \le H_n").text == "gamma <= harmonic(n)"
    assert prove(r"e^2 \ge e", r"0 \le e < 1").status == "refuted"


@pytest.mark.parametrize(
    ("latex", "text", "note"),
    [
        (r"\left(\!\!\binom{n}{k}\!\!\right)", "binomial(n + k - 1, k)", "multiset"),
        (r"\ln\left(\!{n \choose k}\!\right)", "log(binomial(n + k - 1, k))", "multiset"),
        (r"\frac{d}{dx}x^2+x", "Derivative(x**2, x) + x", "derivative ends"),
        (r"\sum_{k=1}^n k+1", "Sum(k, (k, 1, n)) + 1", "sum ends"),
        (r"\sum_{i+j=n} j", "Sum(n - i, (i, 0, n))", "start at 0"),
        (r"\sum_{n_1+n_2=n} n_2", "Sum(n - n_1, (n_1, 0, n))", "start at 0"),
        ("H_{12n}", "harmonic(12*n)", "harmonic"),
        (r"\sum_{k=1}^n H_{2km}", "Sum(harmonic(2*k*m), (k, 1, n))", "harmonic"),
        ("(x-1)^+", "max(x - 1, 0)", "positive part"),
        ("[x-1]^{+}", "max(x - 1, 0)", "positive part"),
        ("(x-1)_+^2", "max(x - 1, 0)**2", "positive part"),
        ("2[x+1]", "2*(x + 1)", "only group"),
        ("H_t/H_0", "harmonic(t)/harmonic(0)", "harmonic"),
    ],
)
def test_a_convention_is_named(latex, text, note):
    found = translate(latex)
    assert found.text == text
    assert note in " ".join(found.notes)
