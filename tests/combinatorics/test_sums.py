from math import prod

import pytest
from gmpy2 import mpq
from hypothesis import given
from hypothesis import strategies as st
from oracle import all_compositions

from gemexact.algebra.exact.factored import ONE, total
from gemexact.algebra.special.stirling import stirling_row
from gemexact.combinatorics.forms import ProductForm
from gemexact.combinatorics.packed_sum import packed_total
from gemexact.combinatorics.pseudo_sizes import Affine, biased_form
from gemexact.combinatorics.sums import state_sum, sums_by_runs
from gemexact.combinatorics.walk import walker
from gemexact.formula.convert import exact

# These are no laws, so a reader that returned the known total of a law would fail.
FORM = ProductForm(lambda n, k: mpq(n + 1, k + 2), lambda m, s: mpq(m * m + s.j, s.nu + 3 * m))


def by_definition(c):
    steps = (mpq(m * m + len(c) - i, sum(c[i:]) + 3 * m) for i, m in enumerate(c))
    return mpq(sum(c) + 1, len(c) + 2) * prod(steps)


@pytest.mark.parametrize("n", [0, 1, 2, 5, 9, 13])
def test_all_readers_of_a_product_form_agree_with_its_definition(n):
    expected = {c: by_definition(c) for c in all_compositions(n)}
    blocks = walker(FORM, n)(())
    rows = [(b.prefix + s, value) for b in blocks for s, value in zip(b.suffixes, b.values)]
    assert rows == sorted(expected.items())
    assert all(FORM.value(c) == value for c, value in rows)
    assert state_sum(FORM, n) == sum(expected.values())
    listed = ((k, [hash(c) % 3 for c in expected if len(c) == k]) for k in range(n + 1))
    weighted = sums_by_runs(FORM, n, lambda weight: (None, mpq(weight)))((), listed)
    assert weighted.get(None, 0) == sum(hash(c) % 3 * value for c, value in rows)


@pytest.mark.parametrize("block", ["rf(1 - x, m)", "m^2 + 1", "3/(m + x)", "(x + m*y)/7"])
@pytest.mark.parametrize(
    "line", [("1", "-x"), ("0", "2/3"), ("y - x", "x*nu"), ("1/(x + nu)", "1"), ("-1/99", "1")]
)
def test_the_packed_total_is_the_sum_of_the_terms(block, line):
    def weight(n, k):
        return exact(f"{k}/(z + {n + k})")

    def block_weight(m):
        return exact(block, {"m": mpq(m)})

    size = Affine(lambda nu: tuple(exact(part, {"nu": mpq(nu)}) for part in line))
    form = biased_form(weight, block_weight, size)
    for n in (1, 2, 5):
        expected = total(form.value(c) for c in all_compositions(n))
        assert packed_total(weight, block_weight, size, n) == expected != 1


@given(st.fractions(-2, 1, max_denominator=12).map(mpq), st.integers(1, 40))
def test_stirling_rows_obey_their_recurrence(alpha, n):
    row = [ONE]
    for m in range(1, n):
        row = [(m - k * alpha) * a + b for k, (a, b) in enumerate(zip([*row, 0], [0, *row]), 1)]
    assert stirling_row(alpha, n) == row
