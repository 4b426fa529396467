import csv
import io
import json

import pytest
from click.testing import CliRunner
from formulas import corpus

from gemexact import latex, prove, summation
from gemexact.cli.main import cli

SERIES = "Sum(x^j,(j,0,oo)) = 1/(1-x)"


def run(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)))


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["prove", SERIES, "--given", "x > 0", "--given", "x < 1"], 0),
        (["prove", "-x^2 + 1 = (1-x)(1+x)"], 0),
        (["prove", SERIES, "--given", "x > 1"], 1),
        (["prove", "Sum(x"], 2),
        (["prove", SERIES, "--time-limit", "0"], 2),
        (["prove", SERIES, "--gven", "x > 1"], 2),
        (["prove", SERIES], 3),
        (["check", "Sum(k^k,(k,1,n)) = n^n", "--given", "n > 0"], 1),
        (["sum", "Sum(k,(k,0,n))"], 0),
        (["sum", "Sum(k,(k,0,oo))"], 1),
        (["sum", "Sum(x^k,(k,0,oo))"], 3),
        (["recheck", "no such file"], 2),
    ],
)
def test_exit_statuses(arguments, status):
    result = run(*arguments)
    assert result.exit_code == status
    assert result.exception is None or isinstance(result.exception, SystemExit)


def test_a_formula_that_begins_with_a_minus_sign_is_no_option(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("sum", "-rho*Sum(2,(k,1,n))").output.startswith("-2*n*rho\n")
    assert run("prove", "-binomial(n,1) = -n", "--given", "-1 < n").exit_code == 0
    assert "Usage" in run("prove", "-h").output
    assert not list(tmp_path.iterdir())


def test_json_and_csv():
    record = json.loads(run("prove", "x == 0", "--given", "0 < x < 1", "--format", "json").output)
    assert (record["status"], record["counterexample"]) == ("refuted", {"x": "1/2"})
    record = json.loads(run("sum", "Sum(x^k,(k,0,oo))", "--format", "json").output)
    assert (record["closed_form"], record["conditions"]) == ("1/(1 - x)", ["x < 1", "x > -1"])
    (row,) = csv.DictReader(io.StringIO(run("prove", "+x == x", "--format", "csv").output))
    assert (row["status"], row["statement"]) == ("proved", "(+x == x)")


def test_a_certificate_is_stored_and_never_lost(tmp_path):
    path = tmp_path / "proof.json"
    assert run("sum", "Sum(binomial(n,k)^3,(k,0,n))", "--certificate", path).exit_code == 0
    stored = path.read_text()
    assert run("prove", "1 == 2", "--certificate", path).exit_code == 1
    assert run("recheck", path, "-o", path).exit_code == 2
    assert path.read_text() == stored
    assert run("recheck", path).exit_code == 0
    path.write_text(stored.replace("== 0", "== 1"))
    assert run("recheck", path).exit_code == 3


def test_a_verdict_saved_as_json_can_be_rechecked(tmp_path):
    run("prove", SERIES, "-o", tmp_path / "verdict.json")
    assert run("recheck", tmp_path / "verdict.json").output.startswith("conditional")


def test_a_statement_is_typeset_as_typed():
    typeset = latex(prove("Sum(-binomial(n,k)*2^k/(k+1)!,(k,0,n-(m-1))) - (a - b) == 0"))
    assert r"\sum_{k=0}^{n - (m - 1)} " in typeset
    assert r"\left(-\frac{\binom{n}{k} \cdot {2}^{k}}{(k + 1)!}\right) - (a - b)" in typeset


def test_proofs_compile_with_amsmath_alone(pdflatex):
    entries = [e for e in corpus("proved", "conditional", "refuted")[::4] if "open" not in e]
    body = [latex(prove(entry["statement"], entry["given"])) for entry in entries]
    body += [latex(prove("input + a_b_c + total(size(1)^2) + rest(k) == opened(n, 1)"))]
    sums = ["Sum(binomial(n,k)^3,(k,0,n))", "Sum(x^k,(k,0,n))", "Sum(1/k^3,(k,1,oo))"]
    body += [rf"\[{latex(summation(text))}\]" for text in sums]
    assert "Output written" in pdflatex(body)
