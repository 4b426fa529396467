"""The posterior of each Gibbs model against its restaurant, and the parameter for a given mean."""

from collections import Counter

import pytest
from click.testing import CliRunner
from substitution import value_at
from sympy import Rational as R
from sympy import Sum, symbols

import gemexact as g
from gemexact import GEM, InputError, enclose
from gemexact.cli.main import cli
from gemexact.models.core.lacking import NEEDS

MODELS = [
    GEM("1/3", "2/5"),
    GEM(0, 2),
    GEM("1/2", 0),
    g.Dirichlet("1/3", 4),
    g.Gnedin("1/2"),
    g.Gnedin(1, "3/2"),
    g.Gibbs(0, "3^k/rf(3, n)"),
    g.Mixture([("1/3", g.Gnedin("1/2")), ("2/3", g.Dirichlet(1, 2))]),
    g.NormalizedGamma("1/2", 2),
]


def seated(model, counts, m):
    """The law of the sizes after m more customers."""
    law = {counts: 1}
    for _ in range(m):
        later = Counter()
        for sizes, p in law.items():
            for move, q in model.crp(sizes).items():
                if q != 0:
                    later[tuple(sorted(move.apply(sizes)))] += p * q
        law = later
    return law


def same(ours, theirs):
    if getattr(ours, "is_Rational", False) and getattr(theirs, "is_Rational", True):
        return ours == theirs
    return (ours if hasattr(ours, "rad") else enclose(ours)).overlaps(enclose(theirs, 20))


@pytest.mark.parametrize("model", MODELS, ids=repr)
@pytest.mark.parametrize("counts", [(1, 1, 3), (2,)])
def test_against_the_restaurant(model, counts):
    m, posterior = 3, model.given(counts)
    new, seen = Counter(), Counter()
    for sizes, p in seated(model, counts, m).items():
        new[len(sizes) - len(counts)] += p
        for (kind, place), q in model.crp(sizes).items():
            seen[sizes[place - 1] if kind == "join" else 0] += p * q
    for digits in (None, 12):
        law = posterior.new_species(m, digits=digits)
        assert list(law) == [0, 1, 2, 3] and all(same(p, new[j]) for j, p in law.items())
        assert same(posterior.expected_new(m, digits=digits), sum(j * p for j, p in new.items()))
        for times in range(8):
            assert same(posterior.discovery(m, frequency=times, digits=digits), seen[times])
    assert model.given(n=sum(counts), k=len(counts)).new_species(m) == posterior.new_species(m)


@pytest.mark.parametrize("model", [GEM(), *MODELS[1:8]], ids=repr)
def test_symbolic_counts(model):
    """Each symbol in turn, against the numbers that the restaurant has confirmed."""
    point = {"n": 4, "k": 2, "m": 2, "j": 1, "l": 2, "alpha": R(1, 2), "theta": R(1, 2)}
    known = GEM("1/2", "1/2") if repr(model) == repr(GEM()) else model
    shapes = known.ordered("ranked").table(4, k=2).items()

    def value(formula, **more):
        return value_at(formula, point | more, (3, 1))

    def seen(m, times):
        return sum(p * known.given(c).discovery(m, times) for c, p in shapes)

    shapes, numbers = list(shapes), known.given((3, 1))
    general = model.given(n="n", k="k")
    assert value(model.given(n=4, k=2).discovery(2, 2)) == seen(2, 2)
    assert value(general.new_species(7)[3]) == numbers.new_species(7, 3)
    assert value(general.expected_new(7)) == numbers.expected_new(7)
    for m in 2, "m":
        assert value(general.expected_new(m)) == numbers.expected_new(2)
        assert value(general.discovery(m)) == numbers.discovery(2)
        assert value(general.new_species(m, "j")) == value(general.new_species(m, 1))
        assert value(general.new_species(m, 1)) == numbers.new_species(2)[1]
        for times in 2, "l":
            assert value(general.discovery(m, times)) == seen(2, 2)
            assert value(model.given((3, 1)).discovery(m, times)) == numbers.discovery(2, 2)
    later, now = general.discovery("m", "l"), general.discovery(0, "l")
    for times in 0, 3, 5:
        assert value(later, m=0, l=times) == value(now, l=times) == seen(0, times)
    for m, times in (0, "l"), ("m", 2), ("m", "l"):
        formula = value(model.given(g.Composition()).discovery(m, times))
        assert formula == numbers.discovery(point.get(m, m), 2)


def test_prove_accepts_the_formulas():
    gem = GEM()
    given, posterior = [gem.domain, "1 <= k <= n"], gem.given(n="n", k="k")
    i, m = symbols("i m")
    mean = Sum(posterior.discovery(i), (i, 0, m - 1)), posterior.expected_new(m)
    assert g.prove(mean, [*given, "integer(n), integer(k)"]).status == "proved"


@pytest.mark.parametrize("model", [g.Gnedin("1/2"), g.Dirichlet("1/3", 9)], ids=repr)
def test_predictions(model):
    posterior = model.given((4, 3, 2, 1))
    law, (low, high) = posterior.new_species(40), posterior.predict(40, level=0.9).interval
    assert sum(law[j] for j in range(low)) < R(1, 20) <= sum(law[j] for j in range(low + 1))
    assert sum(law[j] for j in range(high)) <= R(19, 20) < sum(law[j] for j in range(high + 1))
    draws = posterior.draws_for_coverage("0.95")
    assert posterior.coverage(draws - 1) < R(19, 20) <= posterior.coverage(draws)
    assert "n = 10, k = 4" in str(model.given(n=10, k=4).predict(300))


def test_what_is_refused_says_why():
    mixed = g.Mixture([("1/2", GEM(0, 1)), ("1/2", GEM("1/2", 1))])
    for call, cause in [
        (lambda: mixed.given((2, 1)), "needs a Gibbs model"),
        (lambda: g.Dirichlet(1, 2).given((1, 1, 1)), "probability 0"),
        (lambda: GEM().given((2, 1), n=3, k=2), "either the counts"),
        (lambda: GEM().given(n=3, k=2).oldest(), "Give the counts"),
        (lambda: GEM().given(n="n", k=2).rarefaction(1), "Give the counts"),
        (lambda: GEM(0, 1).given(n="n", k=2).predict(5), "value for n"),
        (lambda: GEM(0, 1).given(n="n", k=2).discovery(digits=5), "value for n"),
        (lambda: GEM(0, 1).given((2, 1)).discovery(1, "l", digits=5), "whole number"),
        (lambda: GEM().given(n="theta", k=2), "is a parameter"),
        (lambda: g.Gnedin("1/2").given((2, 1)).new_species("m"), "Give j too"),
        (lambda: g.Gnedin(1).stick_moment, "sticks of GEM"),
        (lambda: g.YuleSimon(2).given, "whole partition"),
        (lambda: g.RAM("(1/3)^r * (2/3)^s").ordered().expect, "other than RAM"),
        (lambda: GEM().blocks_moment(9, equals=2), "single parameter"),
        (lambda: GEM(0).blocks_moment(9, equals=9), "below n = 9"),
        (lambda: GEM(theta=5).blocks_moment(9, equals=2), "already at alpha = 0"),
    ]:
        with pytest.raises(InputError, match=cause):
            call()
    assert not hasattr(g.Gnedin(1), "stick_moment")


def test_every_method_that_a_model_may_lack_has_its_cause():
    kinds = GEM, g.PoissonKingman, g.RAM, g.YuleSimon, type(GEM().ordered())
    public = {name for kind in kinds for name in dir(kind) if not name.startswith("_")}
    assert public ^ set(" ".join(NEEDS.values()).split()) == {"of", "levy"}


@pytest.mark.parametrize(
    ("a", "t"), [("1/3", "2/5"), ("2/3", "-1/2"), ("0", "7/3"), ("1/2", "0"), ("0.999", "1e6")]
)
def test_the_parameter_for_a_mean(a, t):
    mean = GEM(a, t).blocks_moment(40)
    for model, value in (GEM(alpha=a), t), (GEM(theta=t), a):
        ball = model.blocks_moment(40, equals=mean, digits=20)
        assert ball.contains(enclose(value, 99)) and ball.rel_accuracy_bits() > 66


@pytest.mark.parametrize(
    ("command", "line"),
    [
        ("blocks 10 -k 4 --alpha 1/2 --theta 1", "5005/32768"),
        ("blocks-moment 2 --alpha 0 --equals 7/4", "3.000000000"),
        ("variance 3 k --alpha 0 --theta 1", "17/36"),
        ("covariance 2 first k --alpha 0 --theta 1 --digits 3", "-0.250"),
        ("distribution 40 max --alpha 0 --theta 1 --digits 4 --format csv", "25,0.04000"),
        ("predict - --model Gnedin(1/2) --more 1 --law", "P(1 new) 2/7 = 0.2857142857"),
        ("predict - --theta 1 --more 0 --frequency 2 --digits 3", "next seen 2 times 0.500"),
    ],
)
def test_commands(command, line):
    run = CliRunner().invoke(cli, command.split(), input="2\n1\n")
    assert line in [" ".join(x.split()) for x in run.output.splitlines()]


@pytest.mark.parametrize(
    "model", [g.Gnedin("1/2"), g.Gnedin(3, 2), g.Gnedin(1, 1), g.Gibbs(0, "2^k/rf(2, n)")], ids=repr
)
def test_sympy_evaluates_the_chance_at_a_symbolic_frequency(model):
    n, k, m, times = names = symbols("n k m l")
    formula = model.given(n=n, k=k).discovery(m, times)
    for point in (1, 1, 0, 1), (2, 1, 1, 3), (3, 2, 2, 2), (2, 1, 1, 0):
        if model.blocks(*point[:2]) == 0:
            continue
        expected = model.given(n=point[0], k=point[1]).discovery(*point[2:])
        assert formula.subs(dict(zip(names, point))).doit().expand() == expected


def test_a_symbolic_frequency_where_every_draw_is_new():
    n, k, m, times, gamma = symbols("n k m l gamma")
    formula = g.Gnedin(gamma).given(n=n, k=k).discovery(m, times)
    assert formula.subs({gamma: 0, n: 1, k: 1, m: 0, times: 1}).doit() == 0


@pytest.mark.parametrize("model", [g.Gnedin("1/2"), g.Dirichlet(1, 3)], ids=repr)
def test_no_type_is_the_oldest_at_a_negative_alpha(model):
    for posterior in (exact := model.given([2, 1])), exact.balls:
        with pytest.raises(InputError, match="0 <= alpha < 1"):
            posterior.oldest()
