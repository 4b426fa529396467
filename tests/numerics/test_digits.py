"""Laws to a number of digits hold the exact values, also far below the range of doubles."""

import numpy as np
import pytest
from flint import arb, fmpq
from gmpy2 import mpq
from hypothesis import given
from hypothesis import strategies as st

import gemexact as g
from gemexact.algebra.balls import precise, to_fmpq
from gemexact.numerics import digits, doubles


def holds(ball, value, count):
    with precise(400):
        return ball.contains(arb(to_fmpq(value))) and ball.rad() * 2 * 10**count <= abs(ball.mid())


@pytest.fixture
def only_doubles(monkeypatch):
    monkeypatch.setattr(digits, "_STEPS_BEFORE_NUMPY", 0)
    monkeypatch.setattr(digits, "recurrence_row", None)
    monkeypatch.setattr(digits, "rising_coefficients", None)


@pytest.mark.parametrize(
    "model",
    [
        g.GEM("0.67", "46.2"),
        g.GEM(0, "1e-9"),
        g.GEM("0.999999", "-0.9"),
        g.GEM("1e-400", 1),
        g.Dirichlet("1/3", 50),
        g.Dirichlet(10**6, 1000),
        g.Gnedin("1/2"),
    ],
    ids=lambda model: repr(model)[:30],
)
@pytest.mark.parametrize("count", [12, 24])
def test_doubles_hold_the_exact_law(model, count, only_doubles):
    model, n = model.native(), 30 if len(repr(model)) > 99 else 250
    for exact, balls in [
        (model.blocks(n), model.blocks(n, digits=count)),
        (
            model.given(n=900, k=7).new_species(n),
            model.given(n=900, k=7).new_species(n, digits=count),
        ),
        ({9: model.blocks(n, 9)}, {9: model.blocks(n, 9, digits=count)}),
    ]:
        assert exact.keys() == balls.keys()
        assert all(holds(balls[k], p, count) for k, p in exact.items())


def test_more_digits_and_other_moments():
    for model in (g.GEM("1/3", "2/5"), g.GEM(0, 3), g.Gnedin("1/2")):
        model = model.native()
        for job, arguments in (
            (model.blocks, (40, 3)),
            (model.blocks_moment, (40, 3)),
            (model.spectrum, (40, 3, 2)),
        ):
            assert holds(job(*arguments, digits=60), job(*arguments), 60)
        assert model.blocks(5, 6) == model.blocks(5, 0) == 1 - model.blocks(0, 0) == 0


def test_numbers_out_of_range_are_left_to_balls():
    one = [arb(1)] * 3
    assert doubles.triangle_row(one, one, False, 3, 1)[2].contains(6)
    for bad in (arb(1e40), arb(1, 1e-20), arb.nan()):
        assert doubles.triangle_row(one, [bad] * 3, False, 3, 1) is None


PAIRS = st.tuples(st.floats(0.5, 1e30), st.floats(-1, 1)).map(
    lambda x: np.array(doubles._joined(np.array([x[0]]), np.array([x[0] * x[1] * 2.0**-53])))
)


@given(PAIRS, PAIRS)
def test_the_error_of_two_doubles(x, y):
    def value(pair):
        return sum(map(mpq, pair.ravel().tolist()))

    a, b, added = value(x), value(y), doubles._sum(x, y)
    doubles._multiply(x, y)
    assert max(abs(value(added) / (a + b) - 1), abs(value(x) / (a * b) - 1)) < mpq(9, 2**106)


def test_a_law_in_digits_prints_and_typesets():
    law = g.GEM(0, 1).blocks(3, digits=4)
    assert repr(law) == "{1: 0.3333, 2: 0.5000, 3: 0.1667}" and law[2].contains(fmpq(1, 2))
    assert "0.1667" in g.latex(law) and "0.1667" in law._repr_latex_()
