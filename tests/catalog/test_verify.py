import ast
import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from flint import fmpq
from misprinting import misprint
from oracle import POINTS, ordered_law, rational

from gemexact import InputError, LimitError, Status, alpha, prove, recheck, theta, verify
from gemexact.algebra.exact.expressions import to_sympy
from gemexact.catalog import converse, sticks
from gemexact.catalog.verify import built_in
from gemexact.cli.main import cli
from gemexact.manuscript.deciding import Run
from gemexact.models.core.kernel import GemKernel
from gemexact.models.gem_sticks import decrements, waiting
from gemexact.models.gem_sticks import sticks as model_sticks
from gemexact.models.laws import orders, restaurants


@pytest.fixture(scope="module")
def verdicts(built_in_verdicts):
    return {v.label.removeprefix("PY:"): v for v in built_in_verdicts}


def test_every_statement_has_its_strongest_verdict(verdicts):
    checked = {label for label, v in verdicts.items() if v.status is not Status.PROVED}
    assert checked == {"2.6", "2.7", "Lem 3.2", "new:converse"}
    assert {verdicts[label].status for label in checked} == {Status.CHECKED}
    assert not any(verdicts[label].assumes for label in ("2.14", "2.17", "4.6", "4.15", "4.17"))
    assert any("martingale" in note for note in verdicts["4.11"].assumes)
    assert set(verdicts["4.3"].assumes) < set(verdicts["3.3"].assumes)
    computed = ("4.5", "4.7", "E2", "YS:mixture", "YS:fixed-point", "IM:mixture", "addition rule")
    assert not any(verdicts[label].assumes for label in computed)
    assert len({x for verdict in verdicts.values() for x in verdict.assumes}) == 16


def test_every_numbered_formula_of_the_paper_has_a_label():
    counts = {"1": 2, "2": 19, "3": 4, "4": 17, "A": 7, "B": 3}
    labels = [f"{section}.{i}" for section, count in counts.items() for i in range(1, count + 1)]
    labels += [
        "Theorem 1.1",
        "cor. 1.2",
        "Cor 1.3",
        "Lemma 2.1",
        "Thm 3.1",
        "(4.4)",
        "py:lem b.1",
        "N3",
    ]
    entries = {label: built_in().find(label)[0] for label in labels}
    assert entries["cor. 1.2"].parts and entries["1.2"].remark
    assert verify("2.8").status == "undecided"


def test_each_proof_has_a_certificate_that_rechecks(verdicts):
    for verdict in (v for v in verdicts.values() if v.status is Status.PROVED):
        again = recheck(json.loads(json.dumps(verdict.certificate)), time_limit=60)
        assert (again.status, again.statement) == ("proved", verdict.statement)
    first, *others = verdicts["2.17"].certificate["parts"]
    forged = first | {"statement": first["statement"] + " + 1"}
    assert recheck({"format": 1, "parts": [*others, forged]}).status == "undecided"
    assert recheck({"format": 1, "parts": []}).status == "undecided"


def test_misprints_are_refuted_at_their_smallest_case(verdicts):
    found = {x: v.misprint.counterexample for x, v in verdicts.items() if v.misprint is not None}
    assert found.keys() == {"4.4", "E2", "E3", "E4", "E5", "E7"}
    assert found["4.4"] == found["E3"] == found["E4"] == (1, 1)
    assert (found["E2"]["n"], found["E2"]["m"]) == (2, 2)
    assert (found["E5"]["n"], found["E5"]["theta"]) == (1, 0)
    assert verify("E1", as_printed=True).status == "refuted"


@pytest.mark.parametrize("edge", ["alpha == 0", "theta == 0"])
@pytest.mark.parametrize(
    "label", ["2.14", "3.3", "3.4", "4.3", "4.4", "4.7", "4.11", "B.3", "new:N2"]
)
def test_the_edges_are_admitted_and_the_formulas_defined_there(label, edge):
    text, given = built_in().find(label)[0].parts[0].texts
    assert prove(text, [given, edge]).status == "proved"


@pytest.mark.parametrize(("a", "t"), POINTS)
def test_the_stick_breaking_computation_agrees_with_the_oracle(a, t):
    for c, p in ordered_law(5, a, t, "value").items():
        value = to_sympy(sticks.value_law(c))
        assert value.subs({alpha: rational(a), theta: rational(t)}) == rational(p)


def test_the_stick_breaking_computation_imports_no_model():
    nodes = ast.walk(ast.parse(Path(sticks.__file__).read_text()))
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    ours = {module.removeprefix("gemexact.") for module in modules if "gemexact" in module}
    assert ours == {"algebra.exact.factored", "algebra.exact.ring", "combinatorics.sizes"}


def test_a_wrong_solution_does_not_pass_the_first_stick_recursion(monkeypatch):
    right = sticks._scaled_law
    right((2, 1))
    monkeypatch.setattr(sticks, "_scaled_law", lambda c: (right(c)[0] + len(c) // 2, right(c)[1]))
    with pytest.raises(ArithmeticError):
        sticks.value_law.__wrapped__((2, 1))


def run(*arguments):
    return CliRunner().invoke(cli, arguments, catch_exceptions=False)


@pytest.mark.parametrize(
    ("owner", "name", "label"),
    [
        (GemKernel, "_weight", "2.14"),
        (GemKernel, "_block_weight", "2.12"),
        (GemKernel, "discovery", "2.16"),
        (restaurants, "_drawn_first", "3.4"),
        (model_sticks, "passing", "Lem 3.2"),
        (model_sticks, "stick_moment", "4.5"),
        (decrements, "_entry", "B.3"),
        (waiting.DiscoveryTime, "pmf", "4.12"),
        (waiting.DiscoveryTime, "inverse_moment", "new:N2"),
        (waiting.FirstValueTime, "pmf", "4.16"),
    ],
)
def test_a_wrong_formula_in_a_model_turns_it_red(owner, name, label, monkeypatch):
    right = getattr(owner, name)

    def off(x):
        return tuple(map(off, x)) if isinstance(x, tuple) else x * 1001 / 1000

    monkeypatch.setattr(owner, name, lambda *a: off(right(*a)) if 2 in a else right(*a))
    result = run("verify", label, "--up-to", "3")
    assert result.exit_code == 1
    assert "gemexact's" in result.stdout


def test_the_wrong_order_turns_it_red(monkeypatch):
    monkeypatch.setitem(orders.NAMED_ORDERS, "value", orders.NAMED_ORDERS["appearance"])
    assert verify("4.3").counterexample == (1, 2)


@pytest.mark.parametrize(
    ("right", "wrong", "label", "status"),
    [
        ("== n/(n + theta)", "== n/(n + theta + 1)", "4.15", "refuted"),
        ('"h(1, S(j))*Product', '"h(1, S(1))*Product', "3.3", "refuted"),
        # Both sides change alike, so that only the independent comparisons can tell.
        ("(i, 1, k - 1))/rf(1 + t, n - 1)", "(i, 1, k - 1))*2/rf(1 + t, n - 1)", "2.14", "refuted"),
        ('"Never(n)" = "Product(', '"Never(n)" = "2*Product(', "4.17", "refuted"),
        ('"PM(k, n)" = "V', '"PM(k, n)" = "2*V', "new:N4", "refuted"),
        ("x^r*(1 - x)^z", "x^z*(1 - x)^r", "4.7", "undecided"),
        ("Lowest(m)*0^size(1)*", "Lowest(m)*", "E3", "proved"),
    ],
)
def test_a_wrong_transcription_turns_it_red(right, wrong, label, status, monkeypatch):
    misprint(monkeypatch, "PY:", right, wrong)
    result = run("verify", label, "--up-to", "3", "--format", "json")
    assert (json.loads(result.stdout)[0]["status"], result.exit_code != 0) == (status, True)


def test_each_proved_entry_that_names_computations_gives_one_of_them_its_formula():
    compared = [entry for entry in built_in().entries if entry.parts and entry.compare]
    assert len(compared) > 30
    assert all(any(": " in comparison for comparison in entry.compare) for entry in compared)


def test_the_converse_depends_on_the_equations():
    assert converse.solutions(6, fmpq(1, 3)) == (6, 6)
    # One point fewer leaves no constraint: there are 3 partitions of 3, and 5 of 4.
    assert [converse.solutions(n, fmpq(1, 2))[0] for n in (3, 4)] == [3, 4]


def test_a_bare_verify_prints_one_aligned_line_an_entry(verdicts, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Run, "verdicts", lambda *_: list(verdicts.values()))  # They take seconds.
        result = run("verify")
    lines = result.stdout.splitlines()
    assert result.exit_code == 0
    assert len({line.index(f" {v.status}") for line, v in zip(lines, verdicts.values())}) == 1
    assert "misprint: as printed, refuted at (1, 1)" in result.stdout
    assert (
        lines[-1] == "24 proved, 37 proved with assumptions, 4 checked, 6 known misprints refuted."
        " Proofs with a proviso, which their line gives: 22."
    )
    result = run("verify", "Cor", "1.2", "4.4", "--as-printed", "--format", "json", "--up-to", "2")
    found = [(v["label"], v["status"], v["counterexample"]) for v in json.loads(result.stdout)]
    assert (result.exit_code, found) == (
        1,
        [("PY:Cor 1.2", "proved", None), ("PY:4.4", "refuted", [1, 1])],
    )


def test_bad_requests():
    for arguments in [{"label": "9.9"}, {"label": ""}, {"label": 4.3}, {"up_to": 1}, {"file": 3}]:
        with pytest.raises(InputError):
            verify(**arguments)
    with pytest.raises(LimitError):
        verify(up_to=40)
