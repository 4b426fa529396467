"""`verify --file` and `report --file` on a manuscript."""

import csv
import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import pytest
from click.testing import CliRunner

from gemexact import InputError, report, verify
from gemexact.cli.main import cli
from gemexact.manuscript.document import judging, run
from gemexact.output.mathml import mathml

EXAMPLE = Path(__file__).parents[3] / "examples" / "paper.tex"
TRUE, FALSE, CONDITIONAL = r"\[ 2x = x + x \]", r"\[ 1 + 1 = 3 \]", r"\[ |x| + 1 = x + 1 \]"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(text, *arguments, name="verify"):
    Path("a.tex").write_text(text)
    return CliRunner().invoke(cli, [name, "--file", "a.tex", *arguments])


@pytest.mark.parametrize(
    "text, arguments, status",
    [
        (TRUE + r"\[ y = \mathbb{E}[X] \]", [], 0),
        ("No formula.", [], 0),
        (TRUE + FALSE + CONDITIONAL, [], 1),
        (FALSE, ["--lenient"], 1),
        (CONDITIONAL, [], 3),
        (CONDITIONAL, ["--lenient"], 0),
        (CONDITIONAL, ["--given", r"x \ge 0"], 0),
        (TRUE, ["--given", "x > 0, x < 0"], 2),
        (TRUE, ["nothing"], 2),
    ],
)
def test_the_exit_status(text, arguments, status):
    assert command(text, *arguments).exit_code == status


def test_skipped_steps_are_counted_and_their_causes_given_on_request():
    text = "\\[ y = 2 \\]\n\\[ x^2 = x + 1 \\]\n" + TRUE
    tally = "3 steps in 3 displays: 1 proved, 2 skipped. Of those skipped, 1 would fail"
    assert command(text).stdout.startswith(tally)
    lines = command(text, "--skipped").stdout.splitlines()
    assert lines[:2] == [
        "a.tex:1: step 1: skipped: it defines y",
        "a.tex:2: step 1: skipped: it may be an equation to solve for x",
    ]
    assert "a.tex:3: step 1: proved\n" in command(text, "-v").stdout


def test_a_file_that_is_not_read_is_always_reported():
    assert command(r"\input{../a}").stdout.startswith("a.tex:1: skipped: ../a is not read")


def test_labels_and_formats():
    text = TRUE + "\n\\[ 1 + 1 = 3 \\tag{4.7} \\]"
    (record,) = json.loads(command(text, "(4.7)", "--format", "json").stdout)
    fields = [record[x] for x in ("file", "line", "label", "status", "typed")]
    assert fields == ["a.tex", 2, "4.7", "refuted", "1 + 1 = 3"]
    rows = csv.DictReader(command(text, "--format", "csv").stdout.splitlines())
    assert [(row["line"], row["status"]) for row in rows] == [("1", "proved"), ("2", "refuted")]
    assert CliRunner().invoke(cli, ["verify", "a.tex"]).exit_code == 1


def test_latex_output_takes_the_chosen_rising_factorial():
    text, options = r"\[ (x)_2 = x(x+1) \]", ("--format", "latex")
    assert r"\overline" not in command(text, *options).stdout
    assert r"\overline" in command(text, *options, "--rising", "overline").stdout


def test_no_file_of_the_manuscript_is_replaced():
    Path("b.tex").write_text(TRUE)
    for name in ("verify", "report"):
        assert command(r"\input{b}", "-o", "b.tex", name=name).exit_code == 2
    with pytest.raises(InputError, match="is read"):
        report("b.tex", "a.tex")
    assert Path("b.tex").read_text() == TRUE


def test_statements_in_toml_keep_their_meaning_in_a_txt_file():
    Path("a.txt").write_text('[[statement]]\nlabel = "1"\nclaim = "1 + 1 == 2"\n')
    assert verify("1", file="a.txt").status == "proved"
    with pytest.raises(InputError, match="given is for a manuscript"):
        verify(file="a.txt", given="x > 0")


def test_a_hard_step_holds_up_no_other(monkeypatch):
    Path("a.tex").write_text("".join(rf"\[ {i}x = x \cdot {i} \]" for i in range(2, 22)))
    last = Event()

    def judge(claim, seconds):
        if claim.readings[0].text.startswith("21*"):
            last.set()
        assert not claim.readings[0].text.startswith("2*") or last.wait(60)
        return judging.judge(claim, seconds)

    monkeypatch.setattr(run, "judge", judge)
    with ThreadPoolExecutor(2) as executor:
        assert {x.status for x in verify(file="a.tex", executor=executor)} == {"proved"}


def test_a_fault_in_one_step_is_reported_and_costs_no_other(monkeypatch):
    decide = judging.decide
    monkeypatch.setattr(
        judging, "decide", lambda text, *x: decide(text, *x) if "x" in text else [][0]
    )
    lines = command(FALSE + TRUE).stdout.splitlines()
    assert "gemexact failed with IndexError" in lines[0] and "1 proved, 1 undecided" in lines[1]


def test_the_report_shows_each_step_as_typed(pdflatex):
    shutil.copy(EXAMPLE, "paper.tex")
    pdflatex(EXAMPLE.read_text())
    hostile = r"\[ \text{</math><script>} + \href{javascript:x}{y} = 1 \label{<i>} \]"
    Path("a.tex").write_text(EXAMPLE.read_text().replace(r"\end{document}", hostile))
    verdicts = report("a.html", "a.tex")
    page = Path("a.html").read_text()
    assert page.count('<div class="step') == len(verdicts) == 7
    assert r"<code>V_{n,k} = (n - k\alpha) V_{n+1,k} + V_{n+1,k+1}</code>" in page
    assert not re.search(r'<script|<i>|href="[^#]', page)
    report("out.tex", "a.tex")
    pdflatex(Path("out.tex").read_text())


@pytest.mark.parametrize(
    "latex, stretched",
    [
        (r"V\left(k, n\right) \frac{a}{b}", 0),
        (r"V(k, n) \sum_{i=1}^n i", 0),
        (r"\left(\frac{a}{b}\right) V\left(k\right)", 2),
    ],
)
def test_a_bracket_is_stretched_only_around_something_tall(latex, stretched):
    assert mathml(latex).count('stretchy="true"') == stretched


def test_built_in_statements_are_reported_in_the_notation_of_the_paper():
    arguments = ["report", "2.11", "4.4", "--format", "latex"]
    page = CliRunner().invoke(cli, arguments).stdout
    assert r"\tilde{s}(n_1, \dots, n_k)" in page and r"V_{k:n}(\alpha, \theta)" in page
    assert not re.search(r"\{(biased|front|Mass|mult|inorder|App)\}", page)
