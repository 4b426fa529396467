"""The benchmarks run, and their peers give our results. Nothing is timed here."""

import runpy
import shutil
from pathlib import Path

import pytest

BENCHMARKS = runpy.run_path(Path(__file__).parent.parent / "benchmarks" / "run.py")
# One job of each kind: the last, which is in the least usual order.
JOBS = {(job.name, job.point.alpha == "alpha"): job for job in BENCHMARKS["JOBS"]}.values()
pytestmark = pytest.mark.skipif(not shutil.which("gp"), reason="needs PARI/GP")


@pytest.mark.parametrize("job", JOBS, ids=lambda job: job.name)
def test_both_sides_give_the_same_result(job, tmp_path):
    small = job._replace(point=job.point._replace(n=6))
    assert len(BENCHMARKS["measure"](small, tmp_path, runs=1)) == 1 + len(job.peers)


def test_a_peer_with_another_result_is_caught(tmp_path):
    peer = ("the law of K_n", BENCHMARKS["gp"]("blocks"), 1)
    job = BENCHMARKS["Job"]("table", BENCHMARKS["Point"](3), BENCHMARKS["python"]("native"), [peer])
    with pytest.raises(AssertionError, match="another result"):
        BENCHMARKS["measure"](job, tmp_path, runs=1)
