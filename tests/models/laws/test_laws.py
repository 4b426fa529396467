from fractions import Fraction
from itertools import islice

import pytest
import sympy
from gmpy2 import mpq
from hypothesis import given
from hypothesis import strategies as st
from oracle import POINTS, all_compositions, biased_law, ordered_law, rational
from sympy import Rational as R

from gemexact import GEM, InputError, LimitError, alpha, latex, theta

ORDERS = ["value", "appearance", "uniform", "regenerative"]
CASES = [(a, t, o) for a, t in POINTS for o in ORDERS if t >= 0 or o != "regenerative"]
gem = GEM("1/3", "2/5")


@pytest.mark.parametrize(
    ("parameters", "order", "values"),
    [
        (("1/3", "2/5"), "value", "125/378 275/882 55/441 44/189"),
        (("1/3", "2/5"), "appearance", "125/378 55/189 55/378 44/189"),
        (("1/3", "2/5"), "regenerative", "125/378 85/378 40/189 44/189"),
        (("1/2", 0), "value", "3/8 9/32 3/32 1/4"),
        (("1/2", 0), "regenerative", "3/8 1/8 1/4 1/4"),
        (("2/3", "-1/2"), "value", "16/27 8/45 2/45 5/27"),
        *(((0, 2), order, "1/6 1/3 1/6 1/3") for order in ("value", "appearance", "regenerative")),
    ],
)
def test_reference_laws_of_3(parameters, order, values):
    law = GEM(*parameters).ordered(order)
    assert [law.pmf(c) for c in [(3,), (2, 1), (1, 2), (1, 1, 1)]] == list(map(R, values.split()))


def test_more_reference_values():
    values = "44/459 7040/202419 17600/202419 550/9639 4400/28917 275/3213 2200/9639 2500/9639"
    assert list(gem.ordered("value").table(4).values()) == list(map(R, values.split()))
    assert gem.ordered("value").pmf((2, 1, 3)) == R(20000, 2342277)
    assert gem.ordered("appearance").pmf((3, 1, 2)) == R(50000, 2342277)
    assert gem.ordered("regenerative").pmf((2, 1, 3)) == R(25000, 1226907)


def test_symbolic_reference_values():
    a, t = alpha, theta
    value, appearance, _, regenerative = (GEM().ordered(order).pmf for order in ORDERS)
    below = (3 - 2 * a) * (t + 1) * (t + 2)
    assert (
        sympy.cancel(value((2, 1)) - regenerative((2, 1)) - a * (1 - a) * (3 - a + t) / below) == 0
    )
    assert sympy.cancel(value((2, 1)) - appearance((2, 1)) - a * (1 - a) * (t + a) / below) == 0
    three = (t + a) * (t + 2 * a) / (4 - 3 * a)
    for c, scaled in {
        (2, 1): 3 * (1 - a) * (2 - a) * (t + a) / (3 - 2 * a),
        (1, 2): 3 * (1 - a) ** 2 * (t + a) / (3 - 2 * a),
        (3, 1): 2 * (1 - a) * (3 - a) * (t + a),
        (2, 2): 3 * (1 - a) ** 2 * (t + a),
        (1, 3): 2 * (1 - a) ** 2 * (t + a),
        (2, 1, 1): 6 * (1 - a) * (2 - a) * three,
        (1, 2, 1): 12 * (1 - a) ** 2 * (2 - a) * three / (3 - 2 * a),
        (1, 1, 2): 12 * (1 - a) ** 3 * three / (3 - 2 * a),
    }.items():
        assert sympy.cancel(value(c) * sympy.rf(t + 1, sum(c) - 1) / scaled) == 1


@pytest.mark.parametrize(("a", "t", "order"), CASES)
def test_every_reading_of_every_order_agrees_with_the_oracle(a, t, order):
    expected = {c: rational(p) for c, p in sorted(ordered_law(5, a, t, order).items())}
    point = {alpha: rational(a), theta: rational(t)}
    for model in (GEM(a, t), GEM(), GEM(a, theta), GEM(alpha, t)):
        law = model.ordered(order)
        assert [(c, p.subs(point)) for c, p in law.table(5).items()] == list(expected.items())
        assert law.pmf((2, 1, 2)).subs(point) == expected[2, 1, 2]
        assert law.oeppf((2, 1, 2)).subs(point) == expected[2, 1, 2] / 30
        assert law.formula().at((1, 3, 1)).subs(point) == expected[1, 3, 1]
        assert law.expect(max, n=5).subs(point) == sum(max(c) * p for c, p in expected.items())
        assert law.total(12) == law.total(1) == law.total(0) == 1


SIZES = {
    "square": (lambda m: m * m, lambda nu, m: m * m),
    "affine": (lambda m: 2 * m + 0.5, lambda nu, m: 2 * m + Fraction(1, 2)),
    "affine but for one size": (lambda m: 1 if m == 5 else m, lambda nu, m: 1 if m == 5 else m),
    "two arguments": (lambda nu, m: nu + m**3, lambda nu, m: nu + m**3),
    "affine in m": (lambda nu, m: nu * nu - m, lambda nu, m: nu * nu - m),
    "affine but for one total": ((f := lambda nu, m: m ** (2 if nu == 4 else 1)), f),
    "text": ("2^m - alpha", lambda nu, m: 2**m - Fraction(1, 3)),
}


@pytest.mark.parametrize("name", SIZES)
def test_any_pseudo_size_agrees_with_the_oracle(name):
    ours, theirs = SIZES[name]
    expected = {c: rational(p) for c, p in biased_law(6, *POINTS[0], theirs).items()}
    law = gem.ordered(ours)
    assert dict(law.table(6).items()) == {c: law.pmf(c) for c in expected} == expected
    assert law.expect(lambda c: c[0], n=6) == sum(c[0] * p for c, p in expected.items())
    assert law.total(9) == GEM().ordered(ours).total(7) == 1


def test_a_symbolic_pseudo_size_on_a_rational_model_stays_exact():
    law = gem.ordered(lambda m: m - alpha)
    assert law.table(3)[2, 1].subs(alpha, R(1, 3)) == R(275, 882)
    assert "alpha" in "".join(law.table(3).render("csv"))
    assert law.total(6) == gem.ordered(sympy.sqrt).total(6) == 1


@given(
    st.lists(st.integers(1, 5), min_size=1, max_size=4),
    st.sampled_from([0.25, "1/3", 0, alpha]),
    st.sampled_from([0.1, theta + 0.5, Fraction(2, 3), sympy.sqrt(2)]),
    st.sampled_from([*ORDERS, lambda m: m + 0.5, lambda m: theta + m]),
)
def test_no_result_holds_a_float(c, a, t, order):
    model = GEM(a, t)
    law = model.ordered(order)
    results = [model.eppf(c), law.pmf(c), law.expect(lambda c: theta * c[0] / 2, n=3)]
    for result in [*results, *model.ocrp(c).values(), *model.blocks(3).values()]:
        assert isinstance(result, sympy.Expr)
        assert not result.atoms(sympy.Float)


def test_a_table_is_a_lazy_mapping():
    table = gem.ordered("value").table(3)
    assert len(table) == len(table.items()) == 4
    assert list(table) == all_compositions(3)
    assert table[2, 1] == table[[2, 1]] == R(275, 882)
    assert ((2, 1), R(275, 882)) in table.items()
    assert list(table.native())[2] == ((2, 1), mpq(275, 882))
    for key in [(2, 2), (3, 0), 3, "x"]:
        assert key not in table
        assert table.get(key) is None


def test_a_table_with_long_prefixes_matches_single_values():
    law = GEM("17/101", "-1/7").ordered("value")
    rows = list(law.table(17).native())
    assert sum(p for _, p in rows) == 1
    assert all(rational(Fraction(str(p))) == law.pmf(c) for c, p in rows[::97])


@pytest.mark.parametrize("model", [gem, GEM()])
@pytest.mark.parametrize("order", ["value", "m^2"])
def test_look_ups_and_iteration_work_at_any_n(model, order):
    law = model.ordered(order)
    table = law.table(400)
    assert table
    assert [p for _, p in islice(table.items(), 3)] == [law.pmf(c) for c in islice(table, 3)]
    assert table[(400,)] == model.eppf((400,))


def test_jobs_too_large_to_finish_are_refused_with_their_size(tmp_path):
    law = gem.ordered("value")
    for job in (
        lambda: latex(law.table(40)),
        lambda: law.table(40).write(tmp_path / "table.csv"),
        lambda: law.expect(lambda c: c[1:] == (), n=40),
    ):
        with pytest.raises(LimitError, match=r"549,755,813,888.*blocks"):
            job()
    with pytest.raises(LimitError, match=r"2\^99 rows"):
        len(law.table(100))
    with pytest.raises(LimitError):
        law.total(10**6)
    assert not list(tmp_path.iterdir())


def test_the_mean_number_of_blocks_and_its_generating_function():
    law, z = GEM().ordered("value"), sympy.Symbol("z")
    mean = sympy.rf(theta + alpha, 7) / (alpha * sympy.rf(theta + 1, 6)) - theta / alpha
    assert sympy.cancel(law.expect(len, n=7) - mean) == 0
    ewens = GEM(0, theta).ordered("uniform").expect(lambda c: z ** len(c), n=4)
    assert sympy.cancel(ewens - sympy.rf(theta * z, 4) / sympy.rf(theta, 4)) == 0


@pytest.mark.parametrize(
    ("typed", "function"),
    [
        ("K", len),
        ("first - last", lambda c: c[0] - c[-1]),
        ("max >= 3", lambda c: max(c) >= 3),
        ("sum((m/n)^2)", lambda c: sum(Fraction(m, 6) ** 2 for m in c)),
        ("sum(m == 1) * min", lambda c: c.count(1) * min(c)),
        ("prod(m - alpha)", lambda c: sympy.prod(m - R(1, 3) for m in c)),
    ],
)
def test_a_statistic_as_text(typed, function):
    law = gem.ordered("value")
    assert law.expect(typed, n=6) == sum(R(function(c) * 1) * p for c, p in law.table(6).items())
    assert law.expect(function, n=6) == law.expect(typed, n=6)


@pytest.mark.parametrize(
    "statistic", ["maxx", "k + frist", "m", 3, lambda c: c[0] / 3, lambda c: c]
)
def test_a_bad_statistic_is_refused(statistic):
    with pytest.raises(InputError):
        gem.ordered("value").expect(statistic, n=4)


@pytest.mark.parametrize(
    "parameters", [("2/3", "-1/2"), (alpha, "-1/4"), (alpha, -alpha / 2), (alpha, -(alpha**2))]
)
def test_the_regenerative_order_needs_theta_from_0(parameters):
    with pytest.raises(InputError, match="theta >= 0"):
        GEM(*parameters).ordered("regenerative")


@pytest.mark.parametrize("size", [lambda m: alpha - m, lambda m: -alpha, lambda m: 3 - m])
def test_a_pseudo_size_that_is_positive_nowhere_in_the_domain_is_refused(size):
    law = GEM().ordered(size)
    for job in (lambda: law.pmf((3, 1)), lambda: list(law.table(4).items()), lambda: law.total(4)):
        with pytest.raises(InputError, match="not positive"):
            job()


def test_the_general_formula_of_a_users_function():
    m, j = sympy.symbols("m j")
    b3 = GEM().ordered(lambda nu, m: alpha * (nu - m) + theta * m)
    assert b3.formula().at((2, 1, 1)) == GEM().ordered("regenerative").pmf((2, 1, 1))
    harmonic = gem.ordered(sympy.Lambda(m, sympy.Sum(1 / j, (j, 1, m))))
    assert harmonic.pmf((2, 1)) == harmonic.formula().at((2, 1)).doit() == R(55, 378) * 3 * R(3, 5)
    with pytest.raises(InputError, match="not positive"):
        gem.ordered("m - 2").formula().at((1, 4))
    with pytest.raises(InputError, match=r"s\(m\) = -m is not positive"):
        gem.ordered(lambda m: -m).formula()
    with pytest.raises(InputError, match="uses i as an index"):
        gem.ordered(sympy.Lambda(m, sympy.sympify("Sum(1/i, (i, 1, m))"))).formula()


def test_a_refusal_points_only_to_what_works():
    with pytest.raises(LimitError, match=r"2\^999 rows.*blocks\)\.$"):
        latex(gem.ordered("value").table(1000))
    with pytest.raises(LimitError, match=r"2\^1999999 rows.*crp"):
        latex(gem.ordered("value").table(2 * 10**6))


def test_tables_compare_as_mappings():
    value, appearance = gem.ordered("value"), gem.ordered("appearance")
    assert value.table(2) == appearance.table(2) == {(1, 1): R(11, 21), (2,): R(10, 21)}
    assert value.table(30) != appearance.table(30)
    with pytest.raises(LimitError):
        assert value.table(40) == value.table(40)


def test_an_unknown_order_gets_the_nearest_name():
    assert gem.ordered(" Value ").pmf((2, 1)) == R(275, 882)
    with pytest.raises(InputError, match="Did you mean appearance"):
        gem.ordered("apearance")


def test_a_branching_function_has_numbers_but_no_formula():
    law = gem.ordered(lambda m: 5 if m == 40 else m)
    assert law.pmf((40, 5)) == law.pmf((5, 40))
    assert law._repr_latex_() is None
    with pytest.raises(InputError):
        law.formula()


def test_symbolic_sizes_do_not_bind_their_names_for_later_calls():
    law = GEM().ordered(lambda m: m * m)
    for size in (sympy.Symbol("m"), sympy.Symbol("m", positive=True)):
        assert law.pmf((size, 1)).has(size)
        assert law.formula().at((2, 1)) == law.pmf((2, 1))
