from collections import Counter
from itertools import islice

import pytest
import sympy
from oracle import all_compositions

from gemexact import InputError, LimitError, compositions
from gemexact.combinatorics.sizes import read_sizes


@pytest.mark.parametrize("n", range(17))
def test_every_composition_once_in_lexicographic_order(n):
    expected = sorted(all_compositions(n))
    assert list(compositions(n)) == expected
    for k in range(n + 2):
        assert list(compositions(n, k=k)) == [c for c in expected if len(c) == k]


def test_enumeration_is_lazy_at_any_n():
    assert list(islice(compositions(10**5), 2))[1] == (1,) * (10**5 - 2) + (2,)
    assert next(compositions(10**6, k=3)) == (1, 1, 10**6 - 2)
    assert next(compositions(5000, k=4999)) == (1,) * 4998 + (2,)
    assert sum(1 for _ in compositions(10**5, k=2)) == 10**5 - 1
    assert sum(1 for _ in compositions(300, k=3)) == 299 * 298 // 2


@pytest.mark.parametrize("n", [-1, 2.5, "n", True, None])
def test_a_bad_n_is_refused_before_the_first_row(n):
    with pytest.raises(InputError):
        compositions(n)


@pytest.mark.parametrize("spaced", ["2 n+1", "2 n + 1", "2 (n + 1)", "(2 n+1)"])
def test_a_space_between_sizes_is_never_a_product(spaced):
    assert read_sizes(spaced) == read_sizes((2, sympy.Symbol("n") + 1))


def test_an_absurd_n_is_refused():
    with pytest.raises(LimitError):
        compositions(10**5000)


@pytest.mark.parametrize(
    "sizes",
    [
        [2, 1],
        iter((2, 1)),
        (2.0, sympy.Integer(1)),
        "2,1",
        "2, 1,",
        "(2, 1)",
        "[2 1]",
        "2;1",
        "2\t1",
    ],
)
def test_sizes_as_people_give_them(sizes):
    assert read_sizes(sizes) == (2, 1)


@pytest.mark.parametrize(
    ("sizes", "cause"),
    [
        ((2, 0), "part 2 must be a positive integer, not 0"),
        ((-1,), "positive integer"),
        ((1.5, 1), "not 1.5"),
        ((True,), "not True"),
        ((sympy.sqrt(2),), "positive integer"),
        ("n1 + 1/2", "positive integer"),
        ("-n1", "positive integer"),
        ("2+1", "several parts"),
        ("3*1", "several parts"),
        ("2 n,1", "commas alone"),
        ("n1,n_1", "print alike"),
        ("2,1^3", "several parts"),
        ("2,,1", "expected a number"),
        (3, r"\(3,\)"),
        (Counter([5, 5, 7]), "values"),
        ({2, 1}, "in order"),
    ],
)
def test_bad_sizes_name_their_cause(sizes, cause):
    with pytest.raises(InputError, match=cause):
        read_sizes(sizes)
