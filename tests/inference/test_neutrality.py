import json
from collections import Counter
from fractions import Fraction as F
from pathlib import Path

import oracle
import pytest
from click.testing import CliRunner

from gemexact import InputError, LimitError, neutrality, partitions
from gemexact.cli.main import cli

XDH = Path(__file__).parents[2] / "examples" / "data" / "xdh_alleles.txt"


@pytest.mark.parametrize("n", [1, 2, 7, 12])
def test_every_sample_against_seating(n):
    laws = {k: Counter() for k in range(1, n + 1)}
    for c, p in oracle.appearance_law(n, F(0), F(3)).items():
        laws[len(c)][F(sum(m * m for m in c), n * n)] += p
    for counts in partitions(n):
        result, law = neutrality(counts), laws[len(counts)]
        seen, whole = F(sum(m * m for m in counts), n * n), law.total()
        assert result.homozygosity == seen
        assert result.expected == sum(x * p for x, p in law.items()) / whole
        assert result.at_least == sum(p for x, p in law.items() if x >= seen) / whole
        assert result.at_most == sum(p for x, p in law.items() if x <= seen) / whole


def test_the_xdh_alleles():
    run = CliRunner().invoke(cli, ["neutrality", str(XDH), "--format", "json"])
    found = json.loads(run.output)
    assert (found["n"], found["k"], F(found["homozygosity"])) == (89, 15, F(2897, 89**2))
    assert round(float(F(found["at_least"])), 11) == 0.00903646745


def test_refusals():
    with pytest.raises(InputError, match="no count"):
        neutrality([])
    for counts in ([10**9, 1], [900, 800, 700, *[20] * 50]):
        with pytest.raises(LimitError):
            neutrality(counts)
