"""Calls from several threads give the serial results, and leave the caller's settings alone."""

import sys
from concurrent.futures import ThreadPoolExecutor

import gmpy2
import mpmath
import pytest
import sympy
from flint import ctx

from gemexact import (
    GEM,
    NormalizedGamma,
    PoissonKingman,
    TruncatedStable,
    YuleSimon,
    enclose,
    fit,
    latex,
    neutrality,
    prove,
)

COUNTS = [5, 3, 1, 1, 1, 2]
CALLS = [
    lambda i: list(GEM(sympy.Symbol(f"x{i}")).ordered("value").table(5).items()),
    lambda i: latex(GEM("1/3", i + 1).eppf((3000, 2))),
    lambda i: GEM().ordered("regenerative").total(8 + i),
    lambda i: GEM("sqrt(2)/2", i).sample_labels(40, seed=i),
    lambda i: enclose(NormalizedGamma("1/3", i + 1).eppf((3, 2)), 10 + 20 * i).str(10 + 20 * i),
    lambda i: enclose(PoissonKingman(TruncatedStable("1/2"), i + 1).eppf((2, 1)), 10 + i).str(10),
    lambda i: YuleSimon(f"{i + 1}/3").sample(size=20, seed=i),
    lambda i: str(fit([*COUNTS, i + 1], "pitman-yor").predict(50)),
    lambda i: str(neutrality([*COUNTS, i + 1])),
    lambda i: str(prove(f"Sum(binomial(n, k)*{i + 2}^k, (k, 0, n)) == {i + 3}^n")),
]


def global_settings():
    python = sys.get_int_max_str_digits(), sys.getrecursionlimit()
    return mpmath.mp.prec, ctx.prec, ctx.cap, gmpy2.get_context().precision, *python


@pytest.fixture
def unusual_settings():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    with mpmath.workprec(17), ctx.workprec(19):
        yield global_settings()
    sys.setswitchinterval(interval)


def test_threads_and_settings(unusual_settings):
    jobs = [(call, i) for i in range(3) for call in CALLS]
    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(lambda job: job[0](job[1]), jobs))
    assert global_settings() == unusual_settings
    with mpmath.workprec(53), ctx.workprec(53):
        assert results == [call(i) for call, i in jobs]
