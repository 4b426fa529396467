"""What the checker takes as known, against mpmath."""

from fractions import Fraction
from itertools import product

import mpmath as mp
import pytest
from formulas import decimal

from gemexact.checker.rules.known import IDENTITIES, SERIES
from gemexact.checker.rules.signs import GAPS
from gemexact.formula.parser import parse

POINT = {"a": "0.3", "b": "-0.45", "c": "2.6", "z": "0.35", "x": "0.23", "s": "6.5"}
POINT |= {"q": 5, "m": 3, "k": 2}


@pytest.mark.parametrize("name", SERIES)
def test_a_series_has_its_value(name):
    ratio, closed = map(parse, SERIES[name][1:])
    terms = [mp.mpf(1)]

    def term(index):
        while len(terms) <= index:
            terms.append(terms[-1] * decimal(ratio, POINT | {"j": len(terms) - 1}))
        return terms[int(index)]

    assert abs(mp.nsum(term, [0, mp.inf], method="levin") - decimal(closed, POINT)) < 1e-9


@pytest.mark.parametrize("name", IDENTITIES)
def test_an_identity_holds(name):
    left, right = (decimal(side, POINT) for side in parse(IDENTITIES[name][0]).args)
    assert abs(left / right - 1) < 1e-8


@pytest.mark.parametrize("name", GAPS)
def test_a_gap_has_its_sign_wherever_it_is_said_to(name):
    gap, tried = GAPS[name], 0
    tree = parse(gap.formula)
    grid = map(Fraction, ["-30", "-1", "-1/9", "0", "1/500", "1/2", "1", "21/20", "3", "900"])
    for args in product(grid, repeat=len(tree.names() - {"pi"})):
        margins = gap.margins(*args)
        if all(x > 0 for x in gap.positive(*args)) and all(x >= 0 for x in margins):
            with mp.workdps(40):
                found = decimal(tree, dict(zip("xa", args)))
            assert found > 0 if all((*margins, *gap.zeros(*args))) else found > -1e-30
            tried += 1
    assert tried >= 4
