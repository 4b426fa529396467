"""The benchmarks against Maxima run, and their comparisons can say no. Nothing is timed here."""

import runpy
import shutil
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent.parent / "benchmarks"
SUMS, SCORES = (runpy.run_path(FOLDER / name) for name in ("sums.py", "scores.py"))
SQUARES, GOSPER = SUMS["power"](2), SUMS["Job"]("", "k", gosper=True)
pytestmark = pytest.mark.skipif(not shutil.which("maxima"), reason="needs Maxima")


def test_both_sides_give_the_same_recurrence():
    assert len(SUMS["measure"](SUMS["power"](3), runs=1)) == 2


@pytest.mark.parametrize(
    ("job", "theirs", "same", "other"),
    [
        (SQUARES, "[4*n+2,-(n+1)]", "binomial(2*n, n)", "2*binomial(2*n, n)"),
        (SQUARES, "[2,-1]", "S(n + 1) - 2*S(n) == 0", "binomial(2*n, n)"),
        (SQUARES, "[2*n+2,-(n+1)]", "S(n + 1) - 2*S(n) == 0", "S(n + 1) - 3*S(n) == 0"),
        (SQUARES, "[2,-1]", "S(n + 1) - 2*S(n) == 0", "S(n + 1) - 2*S(n) == 1"),
        (SUMS["CLOSED"][0], "psi[0](n+1)+%gamma", "harmonic(n)", "harmonic(n + 1)"),
        (GOSPER, "(n^2+n)/2", "n*(n + 1)/2", "n*(n - 1)/2"),
    ],
)
def test_another_result_is_caught(job, theirs, same, other):
    assert SUMS["agree"](job, same, theirs)
    assert not SUMS["agree"](job, other, theirs)


@pytest.mark.parametrize("name", SCORES["SIDES"])
@pytest.mark.parametrize(("right", "answer"), [("n*(n+1)/2", "true"), ("n^2", "false")])
def test_each_system_answers(name, right, answer):
    assert SCORES["SIDES"][name]({"statement": f"Sum(k,(k,1,n)) == {right}"})[0] == answer


def test_a_series_is_conditional_for_sympy_and_a_question_for_maxima():
    entry = {"statement": "Sum(x^j,(j,0,oo)) == 1/(1-x)"}
    assert SCORES["SIDES"]["SymPy"](entry)[0] == "conditional"
    assert SCORES["SIDES"]["Maxima"](entry)[0] is None


def test_only_a_contradiction_is_wrong():
    answers = ("conditional", "true", None)
    assert [SCORES["score"](x, "conditional") for x in answers] == ["right", "wrong", "open"]


def test_each_system_integrates_and_the_judge_can_say_no():
    integrals = runpy.run_path(FOLDER / "integrals.py")
    job, pole = integrals["Job"]("", "x^(a - 1)*exp(-c*x)"), integrals["JOBS"][-2]
    assert {x for _, x in integrals["measure"](job, runs=1).values()} == {"right"}
    answers = ("gamma(a)/c", "oo", "Integral(x, (x, 0, 1))")
    assert [integrals["judged"](job, x) for x in answers] == ["wrong", "wrong", "open"]
    assert [integrals["judged"](pole, x) for x in ("0", "oo")] == ["wrong", "right"]
