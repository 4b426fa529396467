import json
from functools import partial
from importlib import import_module
from pathlib import Path

import pytest
from click.testing import CliRunner
from misprinting import misprint

from gemexact import InputError, prove, verify
from gemexact.catalog.verify import built_in
from gemexact.cli.main import cli
from gemexact.inference import fitting
from gemexact.manuscript.paper import Paper
from gemexact.models.block_counts import moments
from gemexact.models.yule_simon.distribution import YuleSimon


def run(*arguments):
    return CliRunner().invoke(cli, arguments, catch_exceptions=False)


def test_labels_select_within_and_across_sources():
    names = {"4.3": "PY:4.3", "ys:MEAN": "YS:mean", "stable": "IM:stable", "N1": "new:N1"}
    assert {label: built_in().find(label)[1] for label in names} == names
    with pytest.raises(InputError, match="IM:mixture or YS:mixture"):
        verify("mixture")
    with pytest.raises(InputError):
        verify("IM:4.3")
    groups = [built_in().group(name) for name in ("PY", "new:", "im", "YS:")]
    assert sum(map(len, groups)) == sum(not entry.remark for entry in built_in().entries)
    assert [v.label for v in verify("IM:", up_to=2)] == [entry.label for entry in groups[2]]
    found = json.loads(run("verify", "IM", "2.14", "--up-to", "2", "--format", "json").stdout)
    assert [v["label"][:3] for v in found] == ["IM:"] * 4 + ["PY:"]


def test_a_prefix_means_nothing_in_a_users_file(tmp_path):
    (file := tmp_path / "mine.toml").write_text(
        "".join(f'[[statement]]\nlabel = "{x}"\nclaim = "1 == 1"\n' for x in ("YS", "YS:a"))
    )
    assert verify("YS", file=file).label == "YS"


def test_what_was_derived_says_so_wherever_it_is_shown():
    lines = run("verify", "IM:", "--up-to", "2").stdout.splitlines()
    assert all(" proved" in line and "derived" in line for line in lines[:4])
    assert "Not checked:" not in lines
    assert all("not transcribed" in entry.note for entry in built_in().group("IM"))
    assert "no transcriptions" in run("report", "IM:recursion").stdout


def test_a_report_gives_each_source_its_own_note_and_definitions():
    page = run("report", "YS:mean", "2.14", "YS:total").stdout
    marks = ["<h2>The Yule-Simon", "Wikipedia", 'id="s0"', 'id="s2"', "<h2>Pitman and", 'id="s1"']
    assert sorted(marks, key=page.index) == marks
    assert page.count("<h2>Definitions") == 2 and "Maller" not in page


@pytest.mark.parametrize(
    ("label", "edge"),
    [("new:blocks", "theta == 0"), ("new:spectrum", "alpha == 0"), ("new:spectrum", "theta == 0")],
)
def test_the_moments_hold_at_the_edges(label, edge):
    text, given = built_in().find(label)[0].parts[label == "new:spectrum"].texts
    assert prove(text, [given, edge]).status == "proved"


@pytest.mark.parametrize(
    ("label", "right", "wrong", "by_route"),
    [
        ("new:blocks", "rf(theta/alpha + 1, r)*", "rf(theta/alpha, r)*", False),
        ("new:blocks", '(l, 0, r))"\n"Ch', '(l, 0, 1))"\n"Ch', True),
        ("new:blocks-at-0", "1 + x*theta/", "1 + x/", False),
        ("new:spectrum", "Blocks(r, r*j)", "Blocks(r, r + j - 1)", True),
        ("new:spectrum", "theta + r*alpha, n - m", "theta + alpha, n - m", False),
        ("new:sampling-formula", '/size(i)!, (i, 1, k))"', '/size(i), (i, 1, k))"', False),
        ("IM:mixture", "y^j*(1 + y)^(-r - j)", "(y/2)^j*(1 + y/2)^(-r - j)", False),
        ("IM:stable", "^k/x*(1 + c", "^k*(1 + c", False),
        ("IM:stable", "*x^(alpha - m)", "*x^(1 - m)", False),
        ("IM:generalized-gamma", "(-n - r*alpha), (x", "(-n - r), (x", False),
        ("IM:recursion", "g((r + 1)*alpha, s - v)", "g(r*alpha, s - v)", False),
        ("IM:recursion", '= "rf(r*alpha, n)"', '= "2*rf(r*alpha, n)"', False),
        ("YS:mixture", "u*(1 - u)^(k - 1)", "u*(1 - u)^k", False),
        ("YS:total", "k!/rf(rho + 1, k)", "k!/rf(rho, k)", False),
        ("YS:mean", '"rho/(rho - 1)"', '"1/(rho - 1)"', False),
        ("YS:moments", "rho + 6 +", "rho + 3 +", False),
        ("YS:moments", "Variance*(rho + 1)^2/", "-Variance*(rho + 1)^2/", False),
        ("YS:urn", '"(1 - 1/rho)*f', '"f', False),
        ("YS:M_X", "theta == 1 - alpha, n", "theta == 1, n", False),
        ("YS:fixed-point", "(N + a - 1)/(b", "(N + a)/(b", False),
        ("YS:fixed-point", "(j, 1, m))", "(j, 0, m))", False),
    ],
)
def test_a_wrong_formula_is_refuted(label, right, wrong, by_route, monkeypatch):
    """Where the equations survive the change, the independent computation must catch it."""
    misprint(monkeypatch, label.partition(":")[0] + ":", right, wrong)
    verdict = verify(label, up_to=4)
    assert verdict.status == "refuted"
    assert ("the stated formula gives" in verdict.method) == by_route


OWN = ["new:blocks", "new:blocks-at-0", "new:spectrum", "new:sampling-formula"]


@pytest.mark.parametrize(
    "entry",
    [built_in().find(label)[0] for label in OWN] + built_in().group("YS"),
    ids=lambda entry: entry.label,
)
def test_each_computation_by_itself_refutes_a_formula_that_is_slightly_off(entry, monkeypatch):
    comparisons = [comparison for comparison in entry.compare if ": " in comparison]
    assert comparisons
    for comparison in comparisons:
        wrong = entry._replace(parts=(), compare=(comparison.replace(": ", ": 1.001*"),), uses=())
        monkeypatch.setattr(
            import_module("gemexact.catalog.verify"), "built_in", partial(Paper, (wrong,))
        )
        verdict = verify(entry.label, up_to=3)
        assert verdict.status == "refuted" and "the stated formula gives" in verdict.method


def test_the_docs_list_the_labels_of_each_further_source():
    page = (Path(__file__).parents[2] / "docs" / "verification.md").read_text("utf-8")
    for prefix in ("new:", "IM:", "YS:"):
        row = next(line for line in page.splitlines() if line.startswith(f"| `{prefix}`"))
        labels = [entry.label.removeprefix(prefix) for entry in built_in().group(prefix)]
        assert row.split("|")[3].split("`")[1::2] == labels


@pytest.mark.parametrize(
    ("owner", "name", "label"),
    [
        (moments, "blocks_moment", "new:blocks"),
        (moments, "blocks_moment", "new:blocks-at-0"),
        (moments, "spectrum", "new:spectrum"),
        (YuleSimon, "pmf", "YS:mixture"),
        (YuleSimon, "pmf", "YS:M_X"),
        (YuleSimon, "sf", "YS:total"),
    ],
)
def test_a_wrong_formula_in_a_model_turns_it_red(owner, name, label, monkeypatch):
    right = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *a: right(*a) * 1001 / 1000 if 2 in a else right(*a))
    verdict = verify(label, up_to=3)
    assert verdict.status == "refuted" and "gemexact's" in verdict.method


@pytest.mark.parametrize("name", ["mean", "variance", "skewness", "kurtosis", "rising_moment"])
def test_a_wrong_yule_simon_moment_turns_it_red(name, monkeypatch):
    right = getattr(YuleSimon, name)
    monkeypatch.setattr(YuleSimon, name, lambda law, *a: right(YuleSimon("2*rho").native(), *a))
    assert verify("YS:mean" if name == "mean" else "YS:moments").status == "refuted"


def test_a_fit_that_misses_the_root_turns_it_red(monkeypatch):
    monkeypatch.setattr(fitting, "fit", partial(fitting.fit, prior=(1, "1e-20")))
    assert verify("YS:fixed-point", up_to=2).counterexample == (2,)
