from itertools import islice

import pytest
from oracle import all_compositions
from sympy import bell
from sympy.functions.combinatorial.numbers import nT, stirling

from gemexact import InputError, block_sizes, partitions, set_partitions
from gemexact.combinatorics.partitions import count_partitions


@pytest.mark.parametrize("n", range(14))
def test_partitions_are_the_decreasing_compositions(n):
    expected = [c for c in all_compositions(n) if list(c) == sorted(c, reverse=True)]
    assert list(partitions(n)) == expected and count_partitions(n) == len(expected)
    for k in range(n + 2):
        some = [c for c in expected if len(c) == k]
        assert list(partitions(n, k)) == some and count_partitions(n, k) == len(some)


def test_long_partitions_come_lazily():
    assert list(islice(partitions(5000), 2))[1] == (2, *[1] * 4998)
    assert next(partitions(6000, 2000)) == (3,) * 2000
    assert len(set(partitions(130, 4))) == nT(130, 4)


@pytest.mark.parametrize("n", range(8))
def test_set_partitions(n):
    found = list(set_partitions(n))
    assert len({frozenset(map(frozenset, p)) for p in found}) == len(found) == bell(n)
    assert all(sorted(sum(p, ())) == list(range(1, n + 1)) and list(p) == sorted(p) for p in found)
    for k in range(n + 2):
        some = list(set_partitions(n, k))
        assert some == [p for p in found if len(p) == k] and len(some) == stirling(n, k)
    assert next(set_partitions(1000, 999))[0] == (1, 2)


def test_block_sizes():
    numpy = pytest.importorskip("numpy")
    assert block_sizes([7, 0, 7]) == block_sizes(numpy.array([7, 0, 7])) == (2, 1)
    assert block_sizes(iter("")) == ()
    for bad in ({1, 2}, {1: 2}, 3, [[1], [2]], [1, float("nan")], numpy.eye(2)):
        with pytest.raises(InputError):
            block_sizes(bad)
