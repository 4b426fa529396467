import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from gemexact.cli.main import cli

POINT = ["--alpha", "1/3", "--theta", "2/5"]
PRINTED = {
    "stick-moment 2 2 1": "250/3731",
    "sample-probability 2 1 2": "6875/395199",
    "frequency 3": "880/8463",
    "discovery 3 5": "2600/28917",
    "discovery 2 3 --sf": "125/378",
    "discovery-moment 3 2": "550/19803",
    "discovery-moment 1 (-1)": "2/5",
    "first-value 3": "715/9639",
    "first-value 1 --sf": "11/21",
    "decrement 3 2": "85/378",
    "oldest 2,1 --format csv": "position,probability\n1,5/7\n2,2/7",
    "decrement 2 --format csv": "n m,probability\n1 1,1\n2 1,11/21\n2 2,10/21",
}


def run(line, *more):
    return CliRunner().invoke(cli, [*line.split(), *more], catch_exceptions=False)


@pytest.mark.parametrize("line", PRINTED)
def test_each_command_prints_its_value(line):
    assert run(line, *POINT).output.strip() == PRINTED[line]


@pytest.mark.parametrize(
    "line", ["frequency k", "discovery k n --sf", "oldest n1,2", "decrement 3", "decrement n m"]
)
def test_symbols_print_in_every_format(line):
    assert json.loads(run(line, "--format", "json").output)
    assert r"\frac" in run(line, "--format", "latex").output


@pytest.mark.parametrize(
    "line",
    [
        "frequency 0",
        "discovery 2 10000000",
        "decrement 3 --alpha 2/3 --theta -1/2",
        "discovery-moment 2 (-2) --alpha 0 --theta 1",
    ],
)
def test_bad_input_exits_with_2(line):
    result = run(line)
    assert (result.exit_code, result.stdout) == (2, "")


def test_small_commands_do_not_load_sympy():
    script = (
        "import sys; from gemexact.cli.main import cli\n"
        f"for line in {list(PRINTED)}:\n"
        f"    for point in [], {POINT}: cli(line.split() + point, standalone_mode=False)\n"
        "sys.exit('sympy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0
