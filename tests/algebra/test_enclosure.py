from fractions import Fraction

import mpmath
import pytest
import sympy
from flint import ctx
from sympy import E, I, exp, gamma, log, pi, sqrt
from sympy import Rational as R

from gemexact import InputError, enclose

NUMBERS = [
    R(-1, 3),
    sqrt(2) + sympy.cbrt(5),
    gamma(R(-7, 3)) / pi**E,
    exp(pi * sqrt(163)) - 640320**3 - 744,
    log(1 + R(1, 10**200)),
    (1 - sqrt(3)) ** -5,
    sympy.rf(R(1, 3), R(1, 2)) + sympy.binomial(R(7, 2), R(1, 3)) + sympy.beta(R(1, 3), R(1, 5)),
    sympy.factorial(R(1, 3)) * sympy.zeta(3) + sympy.loggamma(R(1, 3)) + sympy.GoldenRatio,
]


@pytest.mark.parametrize("digits", [1, 30, 120])
@pytest.mark.parametrize("value", NUMBERS, ids=range(len(NUMBERS)))
def test_the_ball_holds_the_value_with_enough_digits(value, digits):
    ball = enclose(value, digits)
    middle, radius = (mpmath.ldexp(*map(int, x.man_exp())) for x in (ball.mid(), ball.rad()))
    with mpmath.workdps(600):
        assert abs(sympy.lambdify((), value, "mpmath")() - middle) <= radius
        assert radius < abs(middle) / 10**digits


def test_numbers_come_in_any_exact_form():
    assert enclose(0).is_zero() and enclose(0.25) == enclose("1/4") == enclose(Fraction(1, 4))


@pytest.mark.parametrize(
    "arguments",
    [
        (sympy.Symbol("x"),),
        (1 + I,),
        (sympy.oo,),
        (sympy.cbrt(-2),),
        (log(1 - sqrt(2), evaluate=False),),
        (log(6) - log(2) - log(3),),
        (sympy.besselj(0, 1),),
        (1 / 3,),
        (sympy.N(pi) * E,),
        (pi, 0),
        (pi, 10**6),
    ],
    ids=str,
)
def test_what_has_no_proved_ball_is_refused(arguments):
    with pytest.raises(InputError):
        enclose(*arguments)


def test_the_global_precision_is_left_alone():
    with ctx.workprec(77):
        enclose(pi, 200)
        with pytest.raises(InputError):
            enclose(I)
        assert ctx.prec == 77
