"""Whatever is typed gives a value or an InputError."""

from contextlib import suppress

import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from gemexact import GEM, InputError, Verdict, check
from gemexact.combinatorics.sizes import read_sizes
from gemexact.models.named import read_model

ATOMS = ["0", "1", "2", "-1", "1/2", "0.25", "1e-3", "alpha", "θ", "n", "m", "nu", "k", "pi", "oo"]
SHAPES = [
    *("{} + {}", "{} - {}", "{}*{}", "{}/{}", "({})^({})", "({})!", "{} {}", "{}, {}", "({})"),
    *("sqrt({})", "log({})", "gamma({})", "rf({}, {})", "binomial({}, {})", "max({}, {})"),
    *("abs({})", "exp({})", "{} < {}", "[{}]", "sum({})", "Sum({}, (k, 0, {}))"),
]
formulas = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: st.builds(str.format, st.sampled_from(SHAPES), inner, inner),
    max_leaves=4,
)
slips = st.builds(
    lambda text, at, more: text[:at] + more + text[at + 1 :],
    formulas,
    st.integers(0, 12),
    st.text(max_size=1),
)
typed = formulas | slips
others = (
    st.none() | st.booleans() | st.floats() | st.decimals() | st.complex_numbers() | st.binary()
)
anything = typed | others | st.integers() | st.fractions() | st.lists(st.integers(), max_size=2)
fuzz = settings(max_examples=200)


def assert_exact(value):
    assert isinstance(value, sympy.Expr) and not value.has(sympy.Float, sympy.nan, sympy.zoo)


@fuzz
@given(anything, anything)
def test_parameters(a, t):
    for parameters in (a, 1), ("1/2", t), (a, t):
        with suppress(InputError):
            assert_exact(GEM(*parameters).eppf((2, 1)))


@fuzz
@given(anything | st.lists(anything, max_size=3))
def test_compositions(sizes):
    with suppress(InputError):
        assert_exact(sum(GEM().crp(read_sizes(sizes)).values()))


@fuzz
@given(typed)
def test_orders_and_statistics(text):
    with suppress(InputError):
        assert_exact(GEM().ordered(text).pmf((2, 1)))
    with suppress(InputError):
        assert_exact(GEM().ordered("value").expect(text, 2))


@fuzz
@given(
    st.sampled_from(
        [
            *("Gnedin({}, {})", "Dirichlet({}, {})", "Gibbs({}, {})", "NormalizedGamma({}, {})"),
            *("PoissonKingman(Stable({}), r={})", "Gibbs.from_row({}, [{}])", "{}({})"),
            *("Mixture([({}, GEM(0, {}))])", "Mixture({}, {})", "PoissonKingman({}, {})"),
        ]
    ),
    typed,
    typed,
)
def test_models(shape, first, second):
    with suppress(InputError):
        assert_exact(read_model(shape.format(first, second)).eppf((2, 1)))


@fuzz
@given(typed, typed)
def test_statements(left, right):
    with suppress(InputError):
        assert isinstance(check(f"{left} == {right}", up_to=2), Verdict)
