import shlex

import pytest
from click.testing import CliRunner

from gemexact.cli.main import cli

STABLE = "--model 'PoissonKingman(Stable(1/2), r=3)'"
TRIMMED = "--model 'PoissonKingman(TruncatedStable(1/2), r=1)'"
OWN = """--model 'PoissonKingman("(exp(-v) + exp(-2*v))/v")'"""


def run(line):
    return CliRunner().invoke(cli, ["kingman", *shlex.split(line)])


@pytest.mark.parametrize(
    ("line", "printed"),
    [
        (f"counts 2 --cuts 1/4,oo {STABLE}", "8/81"),
        (f"counts 2 --cuts 1/4,oo {STABLE} --format latex", r"\frac{8}{81}"),
        (f"eppf 2 1 {STABLE} --format csv", "eppf\n1/8"),
        (f"blocks 4,2 {STABLE} --format json", '"5/16"'),
        ("laplace x --model 'PoissonKingman(Gamma(2))'", "(x + 1)**(-2)"),
        (f"eppf 2,1 {TRIMMED} --digits 12", "0.128871325802"),
        (f"sums 2 {TRIMMED} --digits 12", "0.131848271895"),
        (f"sticks 1/3 {TRIMMED}", "3/(2*pi)"),
        (f"sticks 3/4 {TRIMMED} --digits 12", "1.14055328172"),
        (f"sticks 1/3 --total 2 {TRIMMED}", "0"),
    ],
)
def test_values(line, printed):
    result = run(line)
    assert (result.exit_code, result.output.strip()) == (0, printed)


def test_an_unevaluated_value_is_written_as_its_integral():
    assert "Integral(" in run(f"eppf 2,1 {TRIMMED}").output
    assert r"\int" in run(f"eppf 2,1 {TRIMMED} --format latex").output


def test_an_estimate_says_that_it_is_not_proved():
    result = run(f"laplace 1 {OWN} --estimate 8")
    assert result.stdout == "0.33333333\n"
    assert "only numerical" in result.stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"laplace 1 {OWN} --digits 8", "only numerical"),
        (f"laplace x {OWN} --estimate 8", "needs numbers"),
        (f"laplace 1 {OWN} --estimate 8 --digits 8", "drop --digits"),
        (f"sticks 1/3 {OWN} --estimate 8", "Give a total"),
        ("laplace 1 --model GEM(0,1)", "no Levy density"),
        (f"laplace 1,2 {STABLE}", "one value"),
        (f"laplace 1 --cuts 1,2 {STABLE}", "nothing else takes it"),
        (f"counts 1 {STABLE}", "needs --cuts"),
        (f"sums 1 --total 1 {STABLE}", "is for sticks"),
        (f"blocks 4,5 {TRIMMED}", "cannot fill"),
    ],
)
def test_refusals(line, message):
    result = run(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
