"""The jobs run and their peers agree, and a short simulation covers. Nothing is timed here."""

from importlib import import_module
from pathlib import Path

import pytest


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent.parent / "benchmarks")
    return import_module


def test_scipy_finds_our_estimates(script):
    for job in script("jobs_fitting").JOBS:
        assert len(script("harness").measure(job, job.small, runs=1)) == 1 + len(job.peers)


def test_the_interval_covers_where_fixed_parameters_do_not(script):
    """One sample's share varies by 16 points, so it takes 40 to put 90% two errors below 95%."""
    _, ours, fixed = script("interval_coverage").coverage("pitman-yor", 0.4, 2, 168, 1680, 40)
    assert ours[0] > 0.9 > 0.8 > fixed[0]
