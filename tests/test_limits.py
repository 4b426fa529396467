"""Past each limit the refusal is clear, and comes within a cap on memory and processor time."""

import json
import subprocess
import sys

import pytest

from gemexact import limits

pytest.importorskip("resource")

# Each is tried just past its limit, and far past it.
CALLS = {
    "FORMULA": "gem.eppf((n,))",
    "BLOCKS": "gem.blocks(n)",
    "LONG_LAW": "gem.blocks(n, digits=5)",
    "SOLVED_DIGITS": "g.GEM(0).blocks_moment(9, equals=2, digits=n)",
    "TOTAL": "law.total(n)",
    "STATE_SUM": "gem.ordered('m^2').total(n)",
    "EXPECT": "law.expect(lambda c: 1, n)",
    "LISTED": "mixed.ordered('uniform').expect(lambda c: 1, n)",
    "RANKED": "gem.ordered('ranked').expect(lambda c: 1, 4*n)",
    "ADDITIVE": "gem.additive('m^2', n)",
    "MOMENT": "gem.blocks_moment(n)",
    "SAMPLE": "law.sample(n)",
    "SET_PARTITIONS": "next(iter(g.set_partitions(n)))",
    "TABLE": "law.table(n).render('csv')",
    "SHARDED": "law.table(n, executor=ThreadPoolExecutor(1)).render('csv')",
    "TABLE_STRING": "g.latex(law.table(n))",
    "VERIFY": "g.verify(up_to=n)",
    "CHECK": "g.check(lambda c: (1, 1), up_to=n)",
    "DISCOVERY": "gem.discovery_time(2).pmf(n)",
    "DECREMENTS": "gem.decrement_matrix(n)",
    "NEW_SPECIES": "gem.given([2, 1]).new_species(n)",
    "PLOTTED_ORDERS": "law.table(n).plot()",
    "STICK_SUM": "g.RAM(lambda i, r, s: sympy.S.Half**(r + s)).eppf((n,))",
    "YULE_MOMENT": "g.YuleSimon(10**20).moment(n)",
    "STIRLING_BALLS": "g.NormalizedGamma('sqrt(2)/2', 1).blocks(n)",
    "KINGMAN_BLOCKS": "trimmed.blocks(n)",
    "SHAPES": "trimmed.sample_labels(n)",
    "MOMENT_ORDER": "gem.blocks_moment(n, n)",
    "GENERAL_DEGREE": "law.expect(f'k^{n}', 'n')",
    "CUSTOMERS": "law.sample(1, size=n)",
    "YULE_DRAWS": "g.YuleSimon(1000).sample(size=n)",
    "DIGITS": "g.enclose(sympy.pi, n)",
    "TYPED_ARGUMENT": "g.GEM(0, f'gamma({n} + 1/2)')",
    "FURTHER_DRAWS": "g.fit([5, 1, 1, 1], 'ewens').predict(n)",
}
PROGRAM = """
import json, resource, sys
from concurrent.futures import ThreadPoolExecutor
resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
import sympy, gemexact as g
gem = g.GEM("1/3", "2/5")
law, mixed = gem.ordered("value"), g.Mixture([("1/2", gem), ("1/2", g.GEM(0, 1))])
trimmed = g.PoissonKingman(g.TruncatedStable("1/2"), 2)
for call, n in json.load(sys.stdin):
    try:
        print(call, n, "is not refused:", type(eval(call)), flush=True)
    except g.LimitError as error:
        print("refused:", error, flush=True)
"""


def test_refusals():
    bounds = {name: getattr(limits, name) for name in CALLS}
    past = {name: getattr(bound, "rational", bound) + 1 for name, bound in bounds.items()}
    cases = [(call, past[name] * far) for name, call in CALLS.items() for far in (1, 10**12)]
    run = subprocess.run(
        [sys.executable, "-c", PROGRAM], input=json.dumps(cases), capture_output=True, text=True
    )
    lines = run.stdout.splitlines()
    assert len(lines) == len(cases), (cases[len(lines)], run.stderr)
    assert [line for line in lines if not line.startswith("refused:") or len(line) > 500] == []
