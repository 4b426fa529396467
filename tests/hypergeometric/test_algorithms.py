from hypothesis import assume, given
from hypothesis import strategies as st

from gemexact.algebra.ratio import field_of
from gemexact.hypergeometric.gosper import telescoper
from gemexact.hypergeometric.petkovsek import hypergeometric_solutions

FIELD = field_of(("k", "n"))
k, n = FIELD.variables.values()
small = st.integers(-3, 3)
lines = st.builds(lambda a, b, c: k * a + n * b + c, st.integers(1, 2), small, small)
ratios = st.builds(
    lambda a, b, c, d, z: a * b * z / (c * d), lines, lines, lines, lines, st.integers(1, 2)
)


@given(ratios, ratios)
def test_every_difference_of_a_hypergeometric_term_is_summed(ratio, scale):
    difference = scale.shift("k") * ratio - scale
    assume(difference)
    (coefficient,), certificate = telescoper(ratio, [difference], "k")
    assert certificate.shift("k") * ratio - certificate == coefficient * difference


def test_terms_without_an_antidifference():
    assert telescoper(FIELD.one, [k.inverse()], "k") is None
    assert telescoper((n - k) / (k + 1), [FIELD.one], "k") is None


@given(st.integers(1, 4), st.integers(1, 4), st.sampled_from([-2, 2, 3]))
def test_both_hypergeometric_solutions_of_a_recurrence_are_found(a, b, z):
    first, second = (n + a) * z / (n + b), n + 1
    rows = [[FIELD.one, r, r * r.shift("n")] for r in (first, second)]
    minors = [
        rows[0][i] * rows[1][j] - rows[0][j] * rows[1][i] for i, j in ((1, 2), (2, 0), (0, 1))
    ]
    coefficients = [minor * (n + b) * (n + b + 1) for minor in minors]
    found = {r * p.shift("n") / p for r, p in hypergeometric_solutions(coefficients, "n")}
    assert found == {first, second}
