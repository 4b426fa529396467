import json
from collections import Counter
from fractions import Fraction as F
from importlib import import_module
from math import prod
from pathlib import Path

import numpy as np
import oracle
import pytest
from click.testing import CliRunner

from gemexact import InputError, LimitError, enclose, neutrality, partitions
from gemexact.cli.main import cli

XDH = Path(__file__).parents[2] / "examples" / "data" / "xdh_alleles.txt"


@pytest.mark.parametrize("n", [1, 2, 7, 12])
def test_every_sample_against_seating(n):
    laws = {k: Counter() for k in range(1, n + 1)}
    seatings = oracle.appearance_law(n, F(0), F(3)).items()
    for c, p in seatings:
        laws[len(c)][F(sum(m * m for m in c), n * n)] += p
    for counts in partitions(n):
        result, law = neutrality(counts), laws[len(counts)]
        seen, whole = F(sum(m * m for m in counts), n * n), law.total()
        assert result.homozygosity == seen
        assert result.expected == sum(x * p for x, p in law.items()) / whole
        assert result.at_least == sum(p for x, p in law.items() if x >= seen) / whole
        assert result.at_most == sum(p for x, p in law.items() if x <= seen) / whole
        rarer = (p for c, p in seatings if len(c) == len(counts) and prod(c) >= prod(counts))
        assert result.slatkin == sum(rarer) / whole


def test_the_xdh_alleles():
    run = CliRunner().invoke(cli, ["neutrality", str(XDH), "--format", "json"])
    found = json.loads(run.output)
    assert (found["n"], found["k"], F(found["homozygosity"])) == (89, 15, F(2897, 89**2))
    assert round(float(F(found["at_least"])), 11) == 0.00903646745
    assert round(float(F(found["slatkin"])), 6) == 0.99033
    assert found["methods"] == {"watterson": "exact", "slatkin": "exact"}


@pytest.mark.parametrize("counts", [(9, 4, 4, 2, 1, 1), (30, 1), (5, 5, 4), (12, 3, 2, *[1] * 9)])
def test_the_search_and_the_estimate_against_the_recursion(counts, monkeypatch):
    module, names = (
        import_module("gemexact.inference.neutrality"),
        ("at_least", "at_most", "slatkin"),
    )
    exact = {name: getattr(neutrality(counts), name) for name in (*names, "expected")}
    monkeypatch.setattr(module, "_CHEAP_BITS", 0)
    assert all(getattr(neutrality(counts), name) == exact[name] for name in names)
    monkeypatch.setattr(module, "_CHEAP_STEPS", 0)
    result = neutrality(counts, samples=20_000, seed=np.random.default_rng(1))
    for name in names:
        estimate = getattr(result, name)
        assert abs(estimate - exact[name]) < 4 * estimate.standard_error < 0.015
    assert "estimated from 20,000" in result.methods["slatkin"] and "standard error" in str(result)
    assert neutrality(counts, exact=True).at_least == exact["at_least"]
    monkeypatch.setattr(module, "_CHEAP_MEAN", 0)
    monkeypatch.setattr(module.limits, "ADDITIVE", module.limits.Limit("", 0, 0))
    assert neutrality(counts, samples=1).expected.contains(enclose(exact["expected"], 99))


def test_refusals():
    with pytest.raises(InputError, match="no count"):
        neutrality([])
    for counts in ([10**9, 1], [900, 800, 700, *[20] * 50]):
        with pytest.raises(LimitError):
            neutrality(counts, exact=True)
