from collections import Counter, defaultdict
from fractions import Fraction as F
from math import perm

import numpy as np
import oracle
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from oracle import POINTS, rational
from sympy import Rational as R

from gemexact import GEM, Counts, Dirichlet, Gnedin, InputError, LimitError, alpha, latex, theta

n, j, r = sympy.symbols("n j r")


def law_of(statistic, size, a, t, k=None, order="appearance"):
    law = defaultdict(F)
    for c, p in oracle.ordered_law(size, a, t, order).items():
        if k in (None, len(c)):
            law[statistic(c)] += p
    return {value: rational(p / sum(law.values())) for value, p in law.items()}


def mean(statistic, size, a, t):
    return sum(value * p for value, p in law_of(statistic, size, a, t).items())


def ranked(c):
    return tuple(sorted(c, reverse=True))


def test_a_shape_is_not_one_set_partition():
    gem = GEM("1/3", "2/5")
    law = gem.ordered("ranked")
    assert (law.pmf((2, 1, 1)), gem.eppf((2, 1, 1))) == (R(880, 3213), R(440, 9639))
    assert law.pmf((1, 2, 1)) == 0 and (1, 2, 1) not in law.table(4)
    assert law.pmf(Counts([1, 2, 1])) == law.formula().at((2, 1, 1)) == R(880, 3213)
    assert r"m_{j}!" in latex(GEM().ordered("ranked"))
    with pytest.raises(InputError, match="which sizes are equal"):
        law.pmf((n, 1))


@pytest.mark.parametrize(("a", "t"), POINTS)
@pytest.mark.parametrize("k", [None, 1, 2, 4, 11])
def test_the_ranked_table(a, t, k):
    table, expected = GEM(a, t).ordered("ranked").table(11, k), law_of(ranked, 11, a, t, k)
    assert list(table.items()) == sorted(expected.items())
    assert list(table) == [c for c, _ in table.native()] and len(table) == len(expected)
    assert all(table[c] == p for c, p in expected.items())


def test_the_symbolic_ranked_table():
    table, point = GEM().ordered("ranked").table(10), {alpha: R(1, 3), theta: R(2, 5)}
    assert {c: p.subs(point) for c, p in table.items()} == law_of(ranked, 10, F(1, 3), F(2, 5))


@pytest.mark.parametrize("order", ["value", "appearance", "uniform", "regenerative"])
@pytest.mark.parametrize("k", [None, 1, 3, 6])
def test_distribution_and_conditioning_in_each_order(order, k):
    a, t = POINTS[0]
    law = GEM(a, t).ordered(order)
    assert dict(law.table(6, k).items()) == law_of(tuple, 6, a, t, k, order)
    for statistic in (
        max,
        lambda c: c[0],
        lambda c: c[:2],
        lambda c: F(c[-1], 6),
        lambda c: str(c[0] > 1),
    ):
        assert law.distribution(statistic, 6, k) == law_of(statistic, 6, a, t, k, order)
    firsts = law_of(lambda c: c[0], 6, a, t, k, order)
    assert law.expect("first", 6, k) == sum(x * p for x, p in firsts.items())


def test_given_k_theta_drops_out_and_n_may_be_large():
    law = GEM("1/2").ordered("value")
    assert sum(law.table(200, k=2).values()) == law.expect(lambda c: 1, 200, k=2) == 1
    assert sum(GEM(0).ordered("ranked").table(150, k=3).values()) == 1
    assert law.sample(500, seed=1, k=500) == (1,) * 500


def test_values_of_a_statistic():
    law = GEM(0, 1).ordered("ranked")
    halves = law.distribution("max/2", 2)
    assert halves == law.distribution(lambda c: max(c) / 2, 2) == {R(1, 2): R(1, 2), 1: R(1, 2)}
    assert halves[F(1, 2)] == R(1, 2) and r"\frac{1}{2}" in latex(halves)
    assert list(law.distribution(list, 2)) == [(1, 1), (2,)]
    for bad, cause in ((lambda c: 1 / 3, "not exact"), (set, "cannot be a key")):
        with pytest.raises(InputError, match=cause):
            law.distribution(bad, 3)
    with pytest.raises(InputError, match="cannot fill"):
        law.distribution(max, 3, k=4)
    with pytest.raises(LimitError, match="rows are too many"):
        law.distribution(tuple, 1000)


@pytest.mark.parametrize(("a", "t"), POINTS)
def test_moments_at_numbers_and_at_a_symbolic_n(a, t):
    gem, point = GEM(a, t), {alpha: rational(a), theta: rational(t)}
    for order in range(4):
        general = [GEM().blocks_moment(n, order).subs(point), gem.blocks_moment(n, order)]
        spectra = [GEM().spectrum(n, j, r).subs(point), gem.spectrum(n, 2, order)]
        for size in (1, 2, 3, 6):
            expected = mean(lambda c, order=order: perm(len(c), order), size, a, t)
            assert gem.blocks_moment(size, order) == expected
            assert GEM().blocks_moment(size, order).subs(point) == expected
            assert [x.subs(n, size).doit() for x in general] == [expected] * 2
            expected = mean(lambda c, order=order: perm(c.count(2), order), size, a, t)
            assert gem.spectrum(size, 2, order) == expected
            if order:
                at = {n: size, j: 2, r: order}
                assert [x.subs(at).doit() for x in spectra] == [expected] * 2


@pytest.mark.parametrize("model", [Dirichlet("1/2", 3), Gnedin("1/2"), Gnedin(1, 2)], ids=repr)
def test_moments_of_other_models_at_a_symbolic_n(model):
    law = model.ordered("ranked")
    for size in (1, 5):
        assert model.blocks_moment(n, 2).subs(n, size).doit().expand() == law.expect(
            "k*(k - 1)", size
        )
        assert model.spectrum(n, 2).subs(n, size).doit().expand() == law.expect("sum(m == 2)", size)


@given(
    st.sampled_from(POINTS),
    st.lists(st.fractions(-4, 6, max_denominator=2), min_size=1, max_size=9),
    st.integers(0, 9),
)
def test_additive_against_seating(point, g, k):
    size, k = len(g), min(k, len(g)) or None
    expected = law_of(lambda c: rational(sum(g[m - 1] for m in c)), size, *point, k)
    assert GEM(*point).additive(lambda m: g[m - 1], size, k) == expected


def test_additive_at_sizes_that_cannot_be_listed():
    gem = GEM("1/3", "2/5")
    assert gem.additive(lambda m: 1, 150) == gem.blocks(150)
    ones = gem.additive("m == 1", 150)
    assert sum(x * (x - 1) * p for x, p in ones.items()) == gem.spectrum(150, 1, 2)
    assert Gnedin("1/2").additive("1", 60) == Gnedin("1/2").blocks(60)
    law = GEM(0).additive(lambda m: m**2, n=89, k=15)
    assert round(float(sum(p for x, p in law.items() if x >= 2897)), 11) == 0.00903646745
    with pytest.raises(LimitError, match="smaller n"):
        gem.additive("m^2", 3000, k=100)


def test_additive_with_symbols_and_sparse_values():
    assert GEM(0, 1).additive(lambda m: 10 ** (9 * m), 3)[10**27] == R(1, 3)
    assert GEM(0, 1).additive(sympy.log, 2) == {0: R(1, 2), sympy.log(2): R(1, 2)}
    assert GEM().additive("m^2", 2) == {2: GEM().eppf((1, 1)), 4: GEM().eppf((2,))}
    assert GEM().additive("m^2", 0) == {0: 1}


def fits(draws, law):
    """No count is more than 4.5 standard deviations off, and nothing impossible is drawn."""
    counts, size = Counter(draws), len(draws)
    return counts.keys() <= law.keys() and all(
        abs(counts[c] - size * p) <= 4.5 * float(size * p * (1 - p)) ** 0.5 for c, p in law.items()
    )


@pytest.mark.parametrize("order", ["value", "appearance", "uniform", "regenerative"])
@pytest.mark.parametrize("k", [None, 3])
def test_draws_in_each_order(order, k):
    a, t = F(1, 2), F(1)
    draws = GEM(a, t).ordered(order).sample(5, 6000, seed=1, k=k)
    assert fits(draws, law_of(tuple, 5, a, t, k, order))
    other = "uniform" if order != "uniform" else "appearance"
    assert not fits(draws, law_of(tuple, 5, a, t, k, other))


@pytest.mark.parametrize("size", [lambda m: m**2, lambda nu, m: nu + m**2])
def test_draws_in_a_users_order(size):
    expected = oracle.biased_law(
        6, *POINTS[0], size if size.__code__.co_argcount == 2 else lambda nu, m: size(m)
    )
    assert fits(GEM(*POINTS[0]).ordered(size).sample(6, 6000, seed=2), expected)


@pytest.mark.parametrize("restaurant", ["crp", "ocrp"])
def test_labels_follow_the_restaurants_moves(restaurant):
    gem, paths = GEM("1/2", "1/3"), {(): 1}
    for _ in range(4):
        longer = {}
        for labels, p in paths.items():
            sizes = [labels.count(x) for x in sorted(set(labels))]
            for (kind, place), q in getattr(gem, restaurant)(sizes).items():
                shifted = [x + (kind == "open" and x >= place) for x in labels]
                longer[*shifted, place] = p * q
        paths = longer
    order = "value" if restaurant == "ocrp" else "appearance"
    assert fits(gem.sample_labels(4, 8000, seed=3, order=order), paths)


def test_seeds_and_shapes_of_draws():
    gem = GEM("1/3", "2/5")
    law = gem.ordered("ranked")
    assert law.sample(50, 3, seed=7) == law.sample(50, 3, seed=7) != law.sample(50, 3, seed=8)
    assert sum(law.sample(50, seed=7)) == len(gem.sample_labels(50, seed=7)) == 50
    assert (law.sample(0), law.sample(5, 0)) == ((), [])
    for options, cause in (({"seed": -1}, "seed"), ({"size": 1.5}, "size"), ({"k": 9}, "fill")):
        with pytest.raises(InputError, match=cause):
            law.sample(5, **options)
    with pytest.raises(LimitError):
        law.sample(10**9)


def test_numpy_generators_are_seeds():
    law, rng = GEM("1/3", "2/5").ordered("value"), np.random.default_rng(5)
    first, second = (law.sample(60, 3, seed=rng) for _ in range(2))
    assert first == law.sample(60, 3, seed=np.random.default_rng(5)) != second
    assert len({law.sample(60, seed=np.random.RandomState(2)) for _ in range(2)}) == 1


def test_a_long_symbolic_moment_keeps_its_closed_form():
    for order in (1, 2):
        general = GEM().blocks_moment(70, order)
        assert sympy.count_ops(general) < 2000
        for a, t in (POINTS[0], POINTS[2], POINTS[3]):
            point = {alpha: rational(a), theta: rational(t)}
            assert general.subs(point) == GEM(a, t).blocks_moment(70, order)
    assert GEM(0).blocks_moment(70).subs(theta, 1) == sympy.harmonic(70)


def test_equal_values_share_one_key():
    """Of the permutations of 4, six are one cycle and three are two pairs."""
    law = GEM(0, 1).additive("log(m)", 4)
    assert len(law) == 4 and law[sympy.log(4)] == law[2 * sympy.log(2)] == sympy.Rational(9, 24)
    ranked = GEM(0, 1).ordered("ranked")
    assert len(ranked.distribution(lambda c: (sum(map(sympy.log, c)), "a"), 4)) == 4
    assert len(ranked.distribution(lambda c: 1 + sympy.exp(-200 * len(c)), 3)) == 3
    for two in (2, sympy.Integer(2), F(2)):
        values = {1: sympy.log(4) / sympy.log(2), 2: two}
        assert ranked.distribution(lambda c, values=values: values[len(c)], 2) == {2: 1}
    with pytest.raises(InputError, match="may be equal"):
        ranked.distribution(lambda c: sympy.sin(len(c)) ** 2 + sympy.cos(len(c)) ** 2, 3)


def test_a_symbolic_order_may_be_0():
    n, j, r = sympy.symbols("n j r")
    assert GEM("1/2", 0).spectrum(n, j, r).subs({n: 3, j: 1, r: 0}).doit() == 1
