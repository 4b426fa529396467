"""Every function of the table has a case in each reader, evaluator and printer, and they agree."""

import pickle
import re

import pytest
import sympy

from gemexact import GEM, InputError, LimitError, enclose, latex, prove
from gemexact.formula.convert import exact
from gemexact.formula.enclosure import function_of
from gemexact.formula.functions import CASES, TABLE
from gemexact.formula.latex import tree_latex
from gemexact.formula.nodes import Name
from gemexact.formula.parser import parse
from gemexact.formula.twins import tree_to_sympy
from gemexact.formula.unparse import unparse

TYPED = [function for function in TABLE if function.twin]
PLAIN = [function for function in TYPED if not function.of_compositions]


def name(function):
    return f"{function.name}/{function.arity}"


def text_of(function, args):
    args = [f"({x},)" if i in function.lists else x for i, x in enumerate(args[: function.arity])]
    return f"{function.name}({', '.join(args)})".removesuffix("()")


def at_numbers(function):
    own = {"rational": ["7", "3"], "KroneckerDelta": ["1/3", "1/3"], "harmonic": ["7/3", "2"]}
    fractions = own.get(function.name, ["7/3", "3/5", "1/7"])
    numbers = [str(5 - 2 * i) if i in function.integers else x for i, x in enumerate(fractions)]
    return text_of(function, numbers)


def at_symbols(function):
    return text_of(function, ["mjl"[i] if i in function.integers else "xyz"[i] for i in range(3)])


@pytest.mark.parametrize("function", TABLE, ids=name)
def test_it_is_a_primitive_or_has_a_meaning(function):
    held_by_evaluators = function.name in ("tail", "total", "stand-in") or function in CASES
    assert bool(function.value or function.meaning) != held_by_evaluators


@pytest.mark.parametrize("function", TYPED, ids=name)
def test_it_is_read_under_each_name_and_written_back(function):
    tree = parse(text := at_symbols(function))
    assert tree.function is function or tree == Name(function.name)
    assert unparse(tree) == text
    assert pickle.loads(pickle.dumps(tree)).function is tree.function
    for alias in (*function.aliases, function.twin) if function.arity else ():
        assert parse(text.replace(function.name, alias, 1)) == tree


def test_each_is_typeset(pdflatex):
    pdflatex([f"${tree_latex(parse(at_symbols(function) + '^2'))}$" for function in TYPED])
    assert all(function.latex for function in TYPED)


@pytest.mark.parametrize("function", TYPED, ids=name)
def test_its_twin_in_sympy_comes_back_as_a_statement(function):
    text = at_numbers(function) if function.name == "rational" else at_symbols(function)
    twin = tree_to_sympy(parse(text), {})
    assert function_of(twin) is function or function.meaning
    if function.name != "total":
        given = {"polygamma": "m == 2"}.get(function.name, "")
        assert prove((twin, text), given or "integer(x), x > 2, y > 0").status == "proved"


@pytest.mark.parametrize("function", PLAIN, ids=name)
def test_all_evaluators_agree_with_sympy(function):
    text = at_numbers(function)
    expected = tree_to_sympy(parse(text), {}).evalf(40)
    assert abs(sympy.Float(enclose(text).str(30, radius=False)) - expected) < 1e-25 * abs(expected)
    assert latex(text)
    assert prove(f"abs({text} - ({expected})) < 10^-25", time_limit=2).status != "refuted"
    assert prove(f"{text} == {text} + 10^-20").status == "refuted"


def test_every_input_knows_every_function():
    by_text, by_code = (GEM().ordered(x) for x in ("floor(m/2) + 1", lambda m: m // 2 + 1))
    assert by_text.pmf((3, 1, 2)) == by_code.pmf((3, 1, 2))
    assert enclose("beta(1/2, 1/3)").str(8, radius=False) == "4.2065463"
    by_text = GEM().ordered("Sum(j, (j, 1, m))")
    assert by_text.pmf((3, 1)) == GEM().ordered("m*(m + 1)/2").pmf((3, 1))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Sum(j, (j, 1, 4))", "10"),
        ("Sum(j, (j, 4, 1))", "-5"),
        ("Product(x + j, (j, 3, 0))", "1/((x + 1)*(x + 2))"),
        ("Sum(i*j, (i, 1, j), (j, 1, 3))", "25"),
        ("stirling(3, 2, x)", "3*(1 - x)"),
    ],
)
def test_binders_and_stirling_numbers_outside_statements(text, value):
    assert exact(text) == exact(value)


def test_an_index_captures_no_symbol_of_the_caller():
    j, n, jj = sympy.symbols("j n jj")
    found = exact("Sum(j*m, (j, 1, n))", {"m": exact("j")})
    assert found == exact(sympy.Sum(j * jj, (jj, 1, n)))


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("Sum(Sum(1, (i, 1, 1000)), (j, 1, 1000))", LimitError, "terms"),
        ("Sum(j, (j, 1, 1/2))", InputError, "not an integer"),
        ("Sum(1/j^2, (j, 1, oo))", InputError, "not finite"),
        ("size(1)", InputError, "statement about compositions"),
        ("rf((1, 5), 2)", InputError, "decimals with a point"),
        ("rf(x)", InputError, "takes 2"),
        ("zeta(1)", InputError, "not a real number"),
    ],
)
def test_what_has_no_value_is_refused(text, error, message):
    with pytest.raises(error, match=message):
        exact(text)


@pytest.mark.parametrize("function", [x for x in PLAIN if x.arity], ids=name)
def test_a_bad_argument_gives_a_value_or_a_clear_error(function):
    for bad in ("0", "-1", "-1/2", "pi"):
        try:
            assert enclose(text_of(function, [bad] * 3), 5).is_finite()
        except InputError as error:
            assert not re.search(r"\b(zoo|nan|oo)\b", str(error))


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("bell(5000)/10^12543", "7.98038"),
        ("digamma(9999)", "9.2101"),
        ("trigamma(19999/2)", "0.00010001"),
        ("harmonic(9999, 3)", "1.20205"),
        ("uppergamma(999, 3)/gamma(999)", "1.0000"),
        ("hyper((-2, 1), (2,), -1)", "2.3333"),
    ],
)
def test_a_large_argument_is_not_written_out(text, start):
    assert enclose(text).str(15, radius=False).startswith(start)


def test_a_series_that_ends_is_a_rational_number():
    assert exact("hyper((-2, 1), (2,), x)") == exact("1 - x + x^2/3")
    assert exact("hyper((-1,), (-2,), 1)") == exact("3/2")
    with pytest.raises(InputError, match="pole"):
        exact("hyper((-3,), (-2,), 1)")


@pytest.mark.parametrize(
    ("typed", "mend"),
    [("psi", "digamma"), ("catalan", "binomial"), ("gama", "gamma"), ("asin", "functions are")],
)
def test_an_unknown_function_gets_a_sensible_suggestion(typed, mend):
    with pytest.raises(InputError, match=f"(mean|The) {mend}"):
        exact(f"{typed}(1)")
