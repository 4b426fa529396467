import ast
from pathlib import Path

import pytest
from oracle import POINTS, ordered_law, rational

from gemexact import InputError, LimitError, Status, alpha, theta, verify
from gemexact.algebra.expressions import to_sympy
from gemexact.catalog import pitman_yakubovich, sticks
from gemexact.cli.main import cli
from gemexact.models import orders, restaurants
from gemexact.models.kernel import GemKernel

LABELS = "2.14 2.16 2.17 2.19 3.3 3.4 4.3 4.4 4.7 4.15 4.16 4.17"


def refuted(up_to=4):
    return {v.label[3:] for v in verify(up_to=up_to) if v.status is Status.REFUTED}


def test_every_statement_is_checked_within_its_stated_scope():
    verdicts = verify()
    assert [v.label for v in verdicts] == [f"PY:{label}" for label in LABELS.split()]
    assert all(v.status is Status.CHECKED and "<= 8" in v.scope for v in verdicts)


def test_printed_4_4_fails_first_at_two_singletons():
    verdict = verify("PY:4.4", as_printed=True)
    assert (verdict.status, verdict.counterexample) == (Status.REFUTED, (1, 1))
    assert verify("(4.4)", up_to=3).misprint.counterexample == (1, 1)


def test_printed_4_4_has_total_32_over_21_at_n_2():
    total = sum(map(pitman_yakubovich._printed_appearance, [(2,), (1, 1)]))
    assert str(to_sympy(total).subs(zip((alpha, theta), map(rational, POINTS[0])))) == "32/21"


@pytest.mark.parametrize(("a", "t"), POINTS)
def test_the_stick_breaking_route_agrees_with_the_oracle(a, t):
    for c, p in ordered_law(5, a, t, "value").items():
        value = to_sympy(sticks.value_law(c))
        assert value.subs({alpha: rational(a), theta: rational(t)}) == rational(p)


def test_the_stick_breaking_route_imports_no_model():
    nodes = ast.walk(ast.parse(Path(sticks.__file__).read_text()))
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    ours = {module.removeprefix("gemexact.") for module in modules if "gemexact" in module}
    assert ours == {"algebra.factored", "algebra.ring", "combinatorics.sizes"}


def spoil(monkeypatch, owner, name, when):
    """Make a formula wrong, by a little, in some cases only."""
    right = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *a: right(*a) * 1001 / 1000 if when(*a) else right(*a))


def test_a_wrong_weight_is_refuted(monkeypatch):
    spoil(monkeypatch, GemKernel, "_weight", lambda self, n, k: n == 4 and k < 3)
    assert refuted() == {"2.14", "2.16", "2.19", "4.3", "4.4", "4.7"}


def test_a_wrong_restaurant_is_refuted(monkeypatch):
    spoil(monkeypatch, GemKernel, "discovery", lambda self, n, k: n == 3)
    assert refuted() == {"2.16", "2.17", "3.3", "3.4", "4.3", "4.4", "4.7", "4.15", "4.17"}


def test_a_wrong_pick_is_refuted(monkeypatch):
    spoil(monkeypatch, restaurants, "_first_pick", lambda a, m, nu, j: (m, nu, j) == (1, 4, 3))
    assert {"2.17", "3.3", "4.3"} <= refuted()


def test_the_wrong_order_is_refuted(monkeypatch):
    monkeypatch.setitem(orders.NAMED_ORDERS, "value", orders.NAMED_ORDERS["appearance"])
    assert verify("4.3").counterexample == (1, 2)
    with pytest.raises(SystemExit, match="1"):
        cli(["verify", "--up-to", "3"])


def test_a_wrong_transcription_is_refuted(monkeypatch):
    spoil(monkeypatch, pitman_yakubovich, "h", lambda *c: c == (2, 1))
    assert refuted() == {"2.17", "3.4"}


def test_a_wrong_first_stick_is_refuted(monkeypatch):
    spoil(monkeypatch, sticks, "first_hit_at_zero_alpha", lambda n: n == 3)
    assert refuted() == {"4.16", "4.17"}
    assert verify("4.17").counterexample == {"n": 3, "N": 3}


def test_a_wrong_solution_does_not_pass_the_first_stick_recursion(monkeypatch):
    right = sticks._scaled_law
    right((2, 1))
    monkeypatch.setattr(sticks, "_scaled_law", lambda c: (right(c)[0] + len(c) // 2, right(c)[1]))
    with pytest.raises(ArithmeticError):
        sticks.value_law.__wrapped__((2, 1))


def test_bad_requests():
    for arguments in [{"label": "9.9"}, {"label": 4.3}, {"up_to": 1}]:
        with pytest.raises(InputError):
            verify(**arguments)
    with pytest.raises(LimitError):
        verify(up_to=40)
