import os
import re
import shutil
import subprocess

import pytest
from click.testing import CliRunner

from gemexact import report, verify
from gemexact.catalog.verify import built_in
from gemexact.cli.main import cli
from gemexact.manuscript.report import document
from gemexact.output.documents import as_html, as_latex

HOSTILE = r"</title><script>alert(1)</script> \input{x} 50% #_^~ `a^2` $x$ Tavaré “α” &amp;"
# Written in format 1. Users keep such files, so it stays as it is.
PAPER = f"""
format = 1
title = '{HOSTILE}'
note = '{HOSTILE}'
given = "0 < x < 1, y > x"

[define]
"S(x, n)" = "Sum(x^i, (i, 0, n))"
half = "1/2"

[[statement]]
label = '{HOSTILE}'
also = ["first"]
topic = '{HOSTILE}'
note = '{HOSTILE}'
assumes = ['{HOSTILE}']
claim = [
    "S(x, n)*(1 - x) == 1 - x^(n + 1)",
    {{ claim = "Sum(z^j, (j, 0, oo)) == 2", let = {{ z = "half" }} }},
    {{ claim = "Sum(S(i, 1), (i, 1, n)) == n*(n + 3)/2", given = "n >= 1" }},
]
printed = "S(x, n)*(1 - x) == 1 - x^n"

[[statement]]
label = "2"
claim = "y^2 > x^2"
uses = ["first", "3"]

[[remark]]
label = "3"
note = '{HOSTILE}'
"""


def run(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


def statements(*claims):
    return "".join(
        f'[[statement]]\nlabel = "L{i}"\nclaim = "{x}"\n' for i, x in enumerate(claims, 1)
    )


def claimed(value):
    return f'[[statement]]\nlabel = "L"\nclaim = {value}\n'


@pytest.fixture
def path(tmp_path):
    (tmp_path / "mine.toml").write_text(PAPER, encoding="utf-8")
    return tmp_path / "mine.toml"


def test_a_file_in_format_1(path):
    first, second = verify(file=path)
    assert (first.status, first.misprint.status, second.status) == ("proved", "refuted", "proved")
    assert second.assumes == (HOSTILE, f"3 holds ({HOSTILE})")
    assert [part["given"] for part in first.certificate["parts"]] == [
        "0 < x, x < 1, y > x",
        "",
        "n >= 1",
    ]
    assert verify("first", file=path, as_printed=True).status == "refuted"


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace(" = ", "\xa0= "),
        lambda text: text.replace("label =", "Label =").replace("[[statement]]", "[[Statement]]"),
        lambda text: text.replace(" == ", " = ").replace("^", "**"),
    ],
)
def test_a_file_as_people_save_it(saved, path):
    path.write_bytes(saved(PAPER).encode())
    assert [v.status for v in verify(file=path)] == ["proved", "proved"]


@pytest.mark.parametrize(
    ("claims", "status"),
    [
        (["x == x"], 0),
        (["Sum(x^k,(k,0,oo)) == 1/(1-x)", "x == x"], 3),
        (["Sum(1/(k^2*2^k),(k,1,oo)) == pi^2/12 - log(2)^2/2"], 3),
        (["Sum(x^k,(k,0,oo)) == 1/(1-x)", "x == 1"], 1),
        (["x == 1", "1/0 == 1"], 2),
    ],
)
def test_the_exit_status_is_fit_for_ci(claims, status, path):
    path.write_text(statements(*claims))
    result = run("verify", "--file", path)
    assert result.exit_code == status
    assert "checked" not in result.stdout


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            statements("x == x", "binomal(n, 2) == 1"),
            "mine.toml: statement 'L2': unknown function binomal",
        ),
        (statements("x == (x"), "'L1': a bracket is not closed"),
        (statements("x == x") + 'given = "x > 1, x < 0"', "'L1': no point is admitted"),
        (statements("x == x") + 'gven = "x > 1"', "'L1': unknown key 'gven'. Did you mean given"),
        (statements("x == x") + 'compare = ["example"]', "unknown key 'compare'"),
        (statements("x == x") + 'uses = ["L1"]', "uses itself"),
        (statements("x == x") + 'uses = ["L2"]', "'L1': uses: no statement has the label"),
        (statements("x == x") * 2, "labels is taken"),
        ('[[statement]]\nlabel = 2.10\nclaim = "x == x"', "label must be text in quotes"),
        ('[[statement]]\nclaim = "x == x"', "statement number 1: it has no label"),
        ('[[statement]]\nlabel = "A"', "'A': it has no claim"),
        ('[define]\n"f(x)" = "x"\n' + statements("f(1, 2) == 1"), "f(x) takes 1"),
        ('[define]\n"rf(x, n)" = "x"\n' + statements("x == x"), "built-in function"),
        (statements(r"\alpha == 1"), "single quotes"),
        ('[define]\n"T(n)" = "total(1)"\n' + statements("T(n + 1) == T(n)"), "cannot be replaced"),
        ('[define]\na = "b + 1"\nb = "2"\n' + statements("a == 3"), "Move it up"),
        ('[define]\n"f(x)" = "x"\n' + statements("f == f"), "f(x) takes 1"),
        ('[define]\nN = "-3"\n' + statements("Sum(1, (N, 1, N)) >= 0"), "also a definition"),
        (
            '[define]\nw = "1"\n' + claimed('{claim = "w == 1", let = {w = "2"}}'),
            "no symbol of the claim",
        ),
        (claimed('{claim = ["1 == 2", "-1"]}'), "no list"),
        ('given = "y > 1, y < 0"\n' + statements("x == x"), "given: no point"),
        (
            "[define]\n'f0(x)' = 'x + 1'\n"
            + "".join(f"'f{i + 1}(x)' = 'f{i}(f{i}(x))'\n" for i in range(11)),
            "too deep",
        ),
        ("", "holds no statement"),
        ("format = 2", "later gemexact"),
        ("a = " + "[" * 5000, "not TOML"),
        (
            "[define]\nf0 = 'x'\n" + "".join(f"f{i + 1} = 'f{i}*f{i}'\n" for i in range(40)),
            "too large",
        ),
    ],
    ids=lambda value: value[-25:],
)
def test_a_mistake_is_reported_with_its_label_and_cause(content, message, path):
    path.write_text(content)
    result = run("verify", "--file", path)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    "content",
    [
        'given = "size(1) >= 2"\n' + statements("rf(0, n) == 0"),
        'given = "n >= -3"\n' + claimed('{claim = "rf(0, n)*n == 0", let = {n = "m"}}'),
    ],
)
def test_shared_conditions_neither_leak_nor_get_lost(content, path):
    path.write_text(content, "utf-8")
    assert verify(file=path)[0].status == "refuted"


def test_a_definition_hides_a_function_that_format_1_lacked(path):
    definitions = '[define]\n"harmonic(x)" = "2*x"\n"ζ(x)" = "harmonic(x) + 1"\n'
    path.write_text(definitions + statements("zeta(3) == 7"), "utf-8")
    assert verify(file=path)[0].status == "proved"


def test_let_reads_a_name_as_formulas_do(path):
    path.write_text(claimed('{claim = "alpha == 1", let = {"α" = "1"}}'), "utf-8")
    assert verify(file=path)[0].status == "proved"


@pytest.mark.parametrize(
    ("claim", "detail"),
    [
        ("Product(x + i, (i, 1, k - 1)) == rf(x + 1, k - 1)", "x + i != 0 on a reversed range"),
        ("log(x*y) == log(x) + log(y)", "only where log(x*y) is defined, log(x) is defined"),
        ("Sum(1, (i, 1, theta)) == theta", "only where integer(theta)"),
        ("e^x*e^x == exp(2*x)", "only where e is Euler's number"),
        ("size(2) + tail(3) == tail(2)", "only where 1 <= 2 <= k"),
    ],
)
def test_the_summary_says_what_a_proof_leaves_out(claim, detail, path):
    path.write_text(statements(claim))
    line, *_, tally = run("verify", "--file", path).stdout.splitlines()
    assert detail in line
    assert tally == "1 proved. Proofs with a proviso, which their line gives: 1."


def test_a_misprint_in_the_mean_is_not_proved_by_reading_alpha_as_an_integer(path):
    mean = "Sum(rf(theta + alpha, i)/rf(theta + 1, i), (i, 0, n - 1))"
    claims = (
        f"{mean} == rf(theta + {x}, alpha)/(alpha*rf(theta + 1, alpha - 1)) - theta/alpha"
        for x in ("n", "n + 1")
    )
    path.write_text('given = "0 <= alpha < 1, theta > 0, n >= 1"\n' + statements(*claims))
    assert [verdict.status for verdict in verify(file=path)] == ["proved", "refuted"]


@pytest.mark.parametrize("format", ["text", "csv", "json", "latex"])
def test_conditions_show_in_every_format_and_beside_a_misprint(format, path):
    path.write_text(claimed('"binomial(0, r) == 0"') + 'given = "r > 0"\nprinted = "r == 2"')
    result = run("verify", "--file", path, "--format", format)
    assert result.exit_code == 3
    assert ("integer(r)" if format != "latex" else "{integer}(r)") in result.stdout


def test_a_claim_with_two_readings_is_undecided_and_the_file_opens(path):
    claims = "Sum(1, (i, 1, alpha)) == 0", "Theta == theta", "x == x"
    path.write_text('given = "0 <= alpha < 1"\n' + statements(*claims))
    assert [v.status for v in verify(file=path)] == ["undecided", "undecided", "proved"]


def test_the_output_never_replaces_the_statements(path):
    assert run("verify", "--file", path, "-o", path).exit_code == 2
    assert run("report", "--file", path, "-o", path, "--format", "html").exit_code == 2
    assert run("report", "--file", path, "-o", path.with_suffix(".pdf")).exit_code == 2
    assert path.read_text("utf-8") == PAPER


@pytest.fixture(scope="module")
def reports(tmp_path_factory, built_in_verdicts):
    folder = tmp_path_factory.mktemp("reports")
    (folder / "mine.toml").write_text(
        PAPER + statements("x == 2", "Sum(z^k,(k,0,oo)) == 1/(1-z)"), "utf-8"
    )
    whole = document(built_in(), built_in_verdicts)
    for ending, write in (("html", as_html), ("tex", as_latex)):
        report(folder / f"mine.{ending}", folder / "mine.toml")
        (folder / f"paper.{ending}").write_text("".join(write(whole)), "utf-8")
    return folder


@pytest.mark.parametrize("name", ["mine", "paper"])
def test_the_latex_report_compiles_and_fits_the_page(name, reports, pdflatex):
    log = pdflatex((reports / f"{name}.tex").read_text("utf-8"))
    assert name == "mine" or r"Overfull \hbox" not in log


PROBE = """<script>
const stacked = [...document.querySelectorAll("mfrac")].map(f =>
    f.children[0].getBoundingClientRect().bottom <= f.children[1].getBoundingClientRect().top + 1);
const links = [...document.links].map(a =>
    document.querySelector(a.hash).textContent.startsWith(a.text));
document.body.dataset.found = [
    stacked.length > 0 && !stacked.includes(false), links.length > 0 && !links.includes(false),
    document.scripts.length == 1, performance.getEntriesByType("resource").length == 0,
    !document.querySelector("merror"), document.documentElement.scrollWidth <= innerWidth,
].join();
</script>"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
@pytest.mark.parametrize("name", ["mine", "paper"])
def test_a_browser_renders_the_html_report_with_nothing_to_load(name, reports):
    resource = pytest.importorskip("resource")
    if resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY:
        pytest.skip("Chromium reserves far more addresses than it uses, and dies under ulimit -v")
    page = (reports / f"{name}.html").read_text("utf-8")
    assert not re.search(r"<script|<link|src=|url\(|@import", page)
    (probed := reports / f"probed-{name}.html").write_text(page + PROBE, "utf-8")
    quiet = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags = [*quiet.split(), "disable-component-update", "disable-sync", "dump-dom"]
    flags += [
        f"user-data-dir={reports / name}",
        *["no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
    ]
    command = ["chromium", *(f"--{flag}" for flag in flags), probed.as_uri()]
    shown = subprocess.run(
        command, stdout=subprocess.PIPE, text=True, timeout=300, check=True
    ).stdout
    assert re.search('data-found="(.*?)"', shown)[1] == ",".join(["true"] * 6)
    assert name == "paper" or shown.count("&lt;script&gt;alert(1)&lt;/script&gt;") >= 8
