"""What must hold for every model. The oracle lists set partitions and knows only the EPPF."""

import pickle
from collections import Counter, defaultdict
from itertools import permutations
from math import factorial, perm, prod

import pytest
import sympy
from sympy import Rational as R

import gemexact as g
from gemexact import GEM, InputError, enclose, partitions

N = 4
EXACT = {
    "GEM": lambda: GEM("1/3", "2/5"),
    "symbolic GEM": GEM,
    "Ewens": lambda: GEM(0, 2),
    "negative theta": lambda: GEM("2/3", "-1/2"),
    "Dirichlet": lambda: g.Dirichlet("1/2", 3),
    "symbolic Dirichlet": lambda: g.Dirichlet("d", "M"),
    "Gnedin": lambda: g.Gnedin("1/2"),
    "Gnedin with zeta": lambda: g.Gnedin(1, "3/2"),
    "Gnedin with two types": lambda: g.Gnedin(5, 6),
    "Gnedin of singletons": lambda: g.Gnedin(0, 1),
    "symbolic Gnedin": lambda: g.Gnedin("gamma", "zeta"),
    "own weights": lambda: g.Gibbs(0, "t^k/rf(t, n)"),
    "last row": lambda: g.Gibbs.from_row("1/2", _row()),
    "Gibbs mixture": lambda: g.Mixture([("1/3", GEM("1/2", 1)), ("2/3", GEM("1/2", "-1/4"))]),
    "mixture": lambda: g.Mixture([("1/4", GEM(0, 1)), ("3/4", g.Dirichlet(1, 2))]),
    "symbolic mixture": lambda: g.Mixture([("p", GEM(0, 1)), ("1 - p", GEM("1/2", 0))]),
    "stable": lambda: g.PoissonKingman(g.Stable("1/3"), r=2),
    "generalized gamma with r": lambda: g.PoissonKingman(g.GeneralizedGamma("1/3"), r="6/5"),
    "gamma": lambda: g.PoissonKingman(g.Gamma(2)),
}
NUMERIC = {
    "irrational GEM": lambda: GEM("sqrt(2)/2", 1),
    "normalized gamma": lambda: g.NormalizedGamma("1/3", 2),
    "inverse Gaussian": lambda: g.NormalizedGamma("1/2", 1),
    "gamma with r": lambda: g.PoissonKingman(g.Gamma(1), r=1),
    "generalized gamma": lambda: g.PoissonKingman(g.GeneralizedGamma("1/2")),
    "truncated stable": lambda: g.PoissonKingman(g.TruncatedStable("1/2")),
    "trimmed stable": lambda: g.PoissonKingman(g.TruncatedStable("1/2"), r=1),
}
POINT = {"alpha": R(2, 7), "theta": R(3, 11), "d": R(5, 3), "M": 7, "gamma": R(2, 7), "zeta": 3}


def _row():
    """Weights in proportion to k, with S(5, k) at alpha = 1/2 from Bessel's numbers."""
    stirling = [
        R(factorial(9 - k), factorial(k - 1) * factorial(5 - k) * 4 ** (5 - k)) for k in range(1, 6)
    ]
    return [k / sum(j * s for j, s in enumerate(stirling, 1)) for k in range(1, 6)]


@pytest.fixture(scope="module", params=[*EXACT, *NUMERIC])
def model(request):
    return (EXACT | NUMERIC)[request.param]()


def same(left, right):
    left, right = sympy.sympify(left), sympy.sympify(right)
    point = {x: POINT.get(x.name, R(4, 9)) for x in left.free_symbols | right.free_symbols}
    left, right = left.subs(point), right.subs(point)
    if left.is_Rational and right.is_Rational:
        return left == right
    return enclose(left + 1, 12).overlaps(enclose(right + 1, 12))


def set_partitions(n):
    """Block sizes in order of appearance, once for each set partition."""
    found = [()]
    for _ in range(n):
        found = [
            (*c[:i], sum(c[i : i + 1]) + 1, *c[i + 1 :]) for c in found for i in range(len(c) + 1)
        ]
    return found


def law_of(model, statistic, k=None):
    law = defaultdict(int)
    for c, count in Counter(set_partitions(N)).items():
        if k in (None, len(c)):
            law[statistic(c)] += count * model.eppf(c)
    whole = sum(law.values()) if k else 1
    return {value: p / whole for value, p in law.items()}


def agree(ours, theirs):
    return all(same(ours.get(key, 0), theirs.get(key, 0)) for key in {*ours, *theirs})


def test_the_comparison_can_fail():
    model = g.NormalizedGamma("1/2", 1)
    assert not same(model.eppf((2,)), model.eppf((2,)) + R(1, 10**9))
    assert not agree(law_of(GEM(), len), GEM(theta="theta + 1").blocks(N))


def test_the_addition_rule(model):
    for c in (c for n in range(N) for c in partitions(n)):
        joined = [(*c[:i], m + 1, *c[i + 1 :]) for i, m in enumerate(c)]
        assert same(model.eppf(c), sum(map(model.eppf, [*joined, (*c, 1)])))


def test_the_total_mass_is_1(model):
    assert model.eppf(()) == model.eppf((1,)) == 1
    assert same(sum(map(model.eppf, set_partitions(N))), 1)
    for order in ("appearance", "uniform", "ranked", lambda m: m**2):
        assert same(model.ordered(order).total(N), 1)


def test_the_eppf_is_symmetric(model):
    assert len({model.eppf(c) for c in permutations((2, 1, 1))}) == 1


def test_the_restaurant_is_a_ratio_of_eppfs(model):
    for c in [(), (1,), (2,), (2, 1), (1, 1, 1)]:
        if model.eppf(c) == 0:
            with pytest.raises(InputError, match="probability 0"):
                model.crp(c)
            continue
        moves = model.crp(c)
        assert len(moves) == len(c) + 1
        assert all(same(p, model.eppf(m.apply(c)) / model.eppf(c)) for m, p in moves.items())


def test_laws_of_statistics(model):
    ranked, appearance = model.ordered("ranked"), model.ordered("appearance")
    assert agree(model.blocks(N), law_of(model, len))
    assert agree(appearance.table(N), law_of(model, tuple))
    assert agree(ranked.table(N), law_of(model, lambda c: tuple(sorted(c, reverse=True))))
    squares = law_of(model, lambda c: sum(m * m for m in c))
    assert agree(model.additive("m^2", N), squares)
    assert same(
        model.blocks_moment(N, 2), sum(k * (k - 1) * p for k, p in law_of(model, len).items())
    )
    ones = law_of(model, lambda c: perm(c.count(1), 2))
    assert same(model.spectrum(N, 1, 2), sum(x * p for x, p in ones.items()))


def test_conditioning_on_the_number_of_blocks(model):
    law = model.ordered("appearance")
    if model.blocks(N)[2] == 0:
        with pytest.raises(InputError, match="probability 0"):
            law.table(N, k=2)
        return
    assert agree(law.table(N, k=2), law_of(model, tuple, 2))
    assert agree(law.distribution(lambda c: c[0], N, k=2), law_of(model, lambda c: c[0], 2))
    assert agree(model.additive(lambda m: m == 1, N, 2), law_of(model, lambda c: c.count(1), 2))
    mean = sum(x * p for x, p in law_of(model, prod, 2).items())
    assert same(model.ordered("ranked").expect(prod, N, k=2), mean)


def test_value_order_is_the_ordered_restaurant_or_is_refused(model):
    try:
        holds = bool(model.alpha.subs({"d": 1, "alpha": 0}) >= 0)
    except InputError:
        holds = False
    if not holds:
        for job in (model.ordered, lambda: model.ocrp((1,)), lambda: model.oeppf((1,))):
            with pytest.raises(InputError, match=r"needs (a Gibbs model|0 <= alpha < 1)"):
                job()
        return
    for move, p in model.ocrp((2, 1)).items():
        assert same(p, model.oeppf(move.apply((2, 1))) / model.oeppf((2, 1)))


def test_draws_follow_the_law(model):
    law = model.ordered("uniform")
    if any(p.free_symbols for p in model.blocks(N).values()):
        with pytest.raises(InputError, match="is a symbol"):
            law.sample(N, 20, seed=1)
        return
    for k in (None, 2) if model.blocks(N)[2] != 0 else (None,):
        draws = Counter(law.sample(N, 2000, seed=5, k=k))
        for c, p in law.table(N, k).items():
            mean = 2000 * float(enclose(p, 5))
            assert abs(draws[c] - mean) <= 4 * mean**0.5


def test_a_law_survives_pickling_and_prints(model):
    law = pickle.loads(pickle.dumps(model.ordered("ranked")))
    assert law.pmf((2, 1)) == 3 * model.eppf((2, 1))
    assert repr(law) == f"{model!r}.ordered('ranked')"
    assert "mathsf" in g.latex(model)
