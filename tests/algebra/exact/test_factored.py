import pickle
from math import prod

import pytest
import sympy
from flint import fmpq_mpoly, fmpz_mpoly_ctx
from gmpy2 import mpq
from hypothesis import given
from hypothesis import strategies as st

from gemexact import LimitError
from gemexact.algebra.exact.bivariate import factors_of
from gemexact.algebra.exact.conversion import from_sympy
from gemexact.algebra.exact.expressions import Multiplier, to_sympy
from gemexact.algebra.exact.factored import Factored, product, variable
from gemexact.algebra.exact.packing import Packing, pack
from gemexact.algebra.exact.ring import Ring
from gemexact.algebra.exact.text import text
from gemexact.formula.convert import exact

NAMES = ["alpha", "theta", "n1"]
POINT = dict(zip(sympy.symbols(NAMES), sympy.sympify(["1009/7919", "104729/613", "811/65537"])))
leaves = st.one_of(
    st.sampled_from(NAMES).map(lambda name: (variable(name), POINT[sympy.Symbol(name)])),
    st.fractions(-4, 4, max_denominator=3).map(lambda x: (mpq(x), sympy.Rational(x))),
)


def apply(choice):
    operation, (a, x), (b, y) = choice
    if operation == "/" and y:
        return a / b, x / y
    return {"+": (a + b, x + y), "-": (a - b, x - y)}.get(operation, (a * b, x * y))


# Pairs of a value and, worked out apart, what it is at POINT.
pairs = st.recursive(
    leaves, lambda inner: st.tuples(st.sampled_from("+-*/"), inner, inner).map(apply), max_leaves=10
)
values = pairs.map(lambda pair: pair[0])


@given(pairs)
def test_arithmetic_agrees_with_numbers(pair):
    assert to_sympy(pair[0]).subs(POINT) == pair[1]


@given(values, values, values)
def test_equal_functions_have_one_normal_form(a, b, c):
    assert a * (b + c) == a * b + a * c
    assert hash((a + b) - b) == hash(a)
    assert a + 1 != a


@given(values)
def test_a_value_survives_sympy_text_and_pickle(a):
    assert isinstance(a, Factored | mpq)
    assert from_sympy(to_sympy(a)) == a
    assert exact(text(a)) == a
    assert from_sympy(sympy.sympify(text(a))) == a
    assert pickle.loads(pickle.dumps(a)) == a


def rebuilt(expr):
    return expr.func(*map(rebuilt, expr.args)) if expr.args else expr


@given(values)
def test_products_have_the_structure_that_sympy_gives_them(a):
    for _ in range(2):  # The second conversion takes the stored order.
        assert to_sympy(a) == rebuilt(to_sympy(a))


@given(values, st.lists(values, max_size=3))
def test_a_multiplier_gives_the_same_expression_as_the_product(a, others):
    multiplier = Multiplier(a)
    for b in [*others, *others, *(b / a for b in others * 2 if a)]:
        assert multiplier * b == to_sympy(a * b)


OPAQUE = ["sqrt(2)", "sqrt(3)", "1 + sqrt(2)", "x + 1", "sqrt(x + 1)", "rf(x, n)", "exp(x)", "2^n"]


@given(st.lists(st.tuples(st.sampled_from(OPAQUE), st.integers(-2, 3)), max_size=5))
def test_opaque_products_have_that_structure_too(powers):
    value = product(exact(base) ** exponent for base, exponent in [("y + 2", -1), *powers])
    expr = to_sympy(value)
    assert not expr.is_Mul or sympy.Mul(*expr.args) == expr
    assert sympy.Mul(*(sympy.sympify(f"({b})**{e}") for b, e in [("y + 2", -1), *powers])) == expr


def test_a_long_product_has_that_structure_too():
    expr = to_sympy(exact("rf(1 - alpha, 70)^2/rf(theta + 3*alpha - 5, 70)"))
    assert sympy.Mul(*reversed(expr.args)) == expr


def test_a_constant_is_spread_over_a_sum_as_sympy_does_it():
    assert to_sympy(exact("4 - 2*alpha")) == 2 * (2 - sympy.Symbol("alpha"))


def test_native_values_stay_exact_in_sympy():
    x, third = sympy.Symbol("x"), sympy.Rational(1, 3)
    assert exact("1/3") * x == x * exact("1/3") == sympy.sympify(exact("x/3")) == third * x
    assert exact("1/3") + third == third + exact("1/3") == 2 * third


@pytest.mark.parametrize(
    "written",
    [
        "2 - alpha",
        "theta + 2*alpha",
        "theta - 1",
        "n1 + n2 - 2*alpha",
        "theta + 3 - alpha",
        "-(1 - alpha)",
    ],
)
def test_terms_come_in_the_papers_order(written):
    assert text(exact(written)) == written


def test_a_huge_expansion_is_refused():
    with pytest.raises(LimitError, match="terms"):
        exact("(a+b+c+d+e+f+g+h)^200 + 1")


def test_packed_division_refuses_what_divides_only_as_integers():
    ring = Ring(variable("x").powers)
    (x,) = ring.context.gens()
    packing = Packing(ring, [2], 16)

    def divide(above, below):
        (quotient,) = packing.divide([pack(packing.spread(above))], [packing.spread(below)], [1], 4)
        return packing.unpack(quotient)

    assert divide((3 - 2 * x) * (x - 5), x - 5) == 3 - 2 * x
    for above, below in [(x + 2, 2 * ring.one), (x * x + 1, x + 1), (x * x, ring.one)]:
        with pytest.raises(ArithmeticError):
            divide(above, below)


@given(st.lists(st.tuples(*[st.integers(-3, 3)] * 3, st.integers(0, 5)), min_size=6, max_size=12))
def test_factors_in_two_variables_are_those_of_flint(choices):
    x, y = fmpz_mpoly_ctx.get(("x", 2), "lex").gens()
    polynomial = x**0 * -6
    for a, b, c, kind in choices:
        shapes = [a * x + b * y, a * x + b * y, a * x**2, b * y**3, a * x * y + b, x**2 + b * y]
        polynomial *= shapes[kind] + c or 1
    for value in (polynomial, (polynomial + 1) * (2 * x - y) ** 2 * (y + 1)):
        unit, factors = factors_of(value)
        assert unit * prod(f**e for f, e in factors) == value
        assert sum(e for _, e in factors) == sum(e for _, e in fmpq_mpoly(value).factor()[1])


def test_factors_with_long_coefficients():
    x = variable("x")
    assert x**2 + (10**12 + 3) * x + 3 * 10**12 == (x + 10**12) * (x + 3)
