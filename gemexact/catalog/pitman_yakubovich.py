"""Statements of Pitman and Yakubovich, each transcribed beside the routes that check it.

The transcriptions follow the paper letter for letter, and call none of the models' formulas.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from math import factorial
from typing import NamedTuple

from gemexact.algebra.factored import ONE, Exact, product, total, variable
from gemexact.catalog import sticks
from gemexact.catalog.routes import Routes
from gemexact.combinatorics.sizes import Composition
from gemexact.models.ordering import Ordering
from gemexact.models.restaurants import Move
from gemexact.proof.cases import Case

alpha, theta = variable("alpha"), variable("theta")

PAPER, CORRECTED, LIBRARY = "the paper's formula", "the corrected formula", "gemexact's formula"
STICKS, CRP, OCRP = "stick-breaking", "the restaurant", "the ordered restaurant"


class Claim(NamedTuple):
    label: str
    topic: str
    statement: str
    cases: Callable[[Routes], Iterator[Case]]
    scope: str = "exactly in alpha and theta, for every composition of n <= {}"
    assumes: tuple[str, ...] = (sticks.UNIQUENESS,)
    misprint: Claim | None = None


def rf(x: Exact, n: int) -> Exact:
    return product(x + i for i in range(n))


@lru_cache(maxsize=2**12)
def h(*c: int) -> Exact:
    """(2.18)."""
    return (c[0] - alpha) / (sum(c) - len(c) * alpha)


def _weight(c: Composition) -> Exact:
    """V_{k:n} read off the stick-breaking EPPF, by (2.12) and (2.13)."""
    return sticks.eppf(c) / product(rf(1 - alpha, m - 1) for m in c)


def _discovery(c: Composition) -> Exact:
    """p_{k:n}, as (2.16) defines it."""
    return sticks.eppf((*c, 1)) / sticks.eppf(c)


def _consistency(routes: Routes) -> Iterator[Case]:
    for c in routes.compositions:
        n, k = sum(c), len(c)
        right = (n - k * alpha) * _weight(Move("join", 1).apply(c)) + _weight((*c, 1))
        yield Case(c, {LIBRARY: routes.gem.weight(n, k), STICKS: _weight(c), PAPER: right})


def _new_table(routes: Routes) -> Iterator[Case]:
    for c in routes.compositions:
        n, k = sum(c), len(c)
        printed = routes.gem.weight(n + 1, k + 1) / routes.gem.weight(n, k)
        ours = routes.crp(c)[Move("open", k + 1)]
        yield Case(c, {PAPER: printed, STICKS: _discovery(c), LIBRARY: ours})


def _old_table(routes: Routes) -> Iterator[Case]:
    for c in routes.compositions:
        n, k, old = sum(c), len(c), 1 - _discovery(c)
        for i in range(k):
            move = Move("join", i + 1)
            sides = {
                PAPER: old * (c[i] - alpha) / (n - k * alpha),
                "its product form": old * h(*c[i:]) * product(1 - h(*c[j:]) for j in range(i)),
                STICKS: sticks.eppf(move.apply(c)) / sticks.eppf(c),
                LIBRARY: routes.crp(c)[move],
            }
            yield Case(c, sides)


def _gem_restaurant(routes: Routes) -> Iterator[Case]:
    for c in routes.compositions:
        n, k = sum(c), len(c)
        printed = {Move("join", i): (m - alpha) / (theta + n) for i, m in enumerate(c, 1)}
        printed[Move("open", k + 1)] = (theta + k * alpha) / (theta + n)
        for move, value in printed.items():
            ratio = sticks.eppf(move.apply(c)) / sticks.eppf(c)
            ours = routes.gem.eppf(move.apply(c)) / routes.gem.eppf(c)
            yield Case(c, {PAPER: value, STICKS: ratio, LIBRARY: ours})


def _ordered_move(routes: Routes, c: Composition, move: Move, printed: Exact) -> Case:
    ratio = sticks.oeppf(move.apply(c)) / sticks.oeppf(c)
    return Case(c, {PAPER: printed, STICKS: ratio, LIBRARY: routes.ocrp(c)[move]})


def _new_ordered_table(routes: Routes) -> Iterator[Case]:
    for c in routes.compositions:
        new = _discovery(c)
        for j in range(len(c) + 1):
            printed = new * h(1, *c[j:]) * product(1 - h(1, *c[i:]) for i in range(j))
            yield _ordered_move(routes, c, Move("open", j + 1), printed)


def _old_ordered_table(routes: Routes) -> Iterator[Case]:
    for c in routes.compositions:
        old = 1 - _discovery(c)
        picks = [h(m + 1, *c[i + 1 :]) for i, m in enumerate(c)]
        for j, pick in enumerate(picks):
            printed = old * pick * product(1 - earlier for earlier in picks[:j])
            yield _ordered_move(routes, c, Move("join", j + 1), printed)


def _front(n: int, k: int) -> Exact:
    """The factor before the product in (4.3) and (4.4). Its pole at alpha = 0 cancels."""
    return factorial(n) * rf(theta / alpha + 1, k - 1) * alpha ** (k - 1) / rf(theta + 1, n - 1)


def _value_order(routes: Routes, c: Composition, printed: Exact) -> Case:
    ours, seated = routes.value.pmf(c), routes.seated_by_value[c]
    return Case(c, {PAPER: printed, STICKS: sticks.value_law(c), OCRP: seated, LIBRARY: ours})


def _value_law(routes: Routes) -> Iterator[Case]:
    for c in routes.compositions:
        n, k = sum(c), len(c)
        printed = _front(n, k) * product(
            rf(1 - alpha, m) / (factorial(m) * (sum(c[i:]) - (k - i) * alpha))
            for i, m in enumerate(c)
        )
        yield _value_order(routes, c, printed)


def _one_value(routes: Routes) -> Iterator[Case]:
    for n in routes.sizes:
        yield _value_order(routes, (n,), rf(1 - alpha, n - 1) / rf(theta + 1, n - 1))


def _printed_appearance(c: Composition) -> Exact:
    return _front(sum(c), len(c)) * product(rf(1 - alpha, m - 1) / factorial(m) for m in c)


def _appearance_as_printed(routes: Routes) -> Iterator[Case]:
    for c in routes.compositions:
        yield Case(c, {PAPER: _printed_appearance(c), CRP: routes.seated_by_appearance[c]})


def _appearance_law(routes: Routes) -> Iterator[Case]:
    ours = Ordering(routes.gem, "appearance")
    for c in routes.compositions:
        corrected = _printed_appearance(c) * product(ONE * m / sum(c[i:]) for i, m in enumerate(c))
        yield Case(
            c, {CORRECTED: corrected, CRP: routes.seated_by_appearance[c], LIBRARY: ours.pmf(c)}
        )


def _no_new_minimum(n: int, last: int) -> Exact:
    """The product in (4.15) and (4.17), stopped at m = last."""
    return product(1 - theta / ((theta + m - 1) * m) for m in range(n + 1, last + 1))


def _telescoping_product(routes: Routes) -> Iterator[Case]:
    for last, law in enumerate(routes.last_minimum, 1):
        for n in range(1, last + 1):
            sides = {
                PAPER: _no_new_minimum(n, last),
                "its telescoped form": n / (n + theta) * (last + theta) / last,
                OCRP: total(law[m] for m in range(1, n + 1)),
            }
            yield Case({"n": n, "N": last}, sides)


def _first_stick_time(routes: Routes) -> Iterator[Case]:
    for n in routes.sizes:
        printed = theta / ((theta + n) * (theta + n - 1))
        yield Case({"n": n}, {PAPER: printed, STICKS: sticks.first_hit_at_zero_alpha(n)})


def _last_minimum_time(routes: Routes) -> Iterator[Case]:
    for last, law in enumerate(routes.last_minimum, 1):
        for n in range(1, last + 1):
            sides = {
                PAPER: theta / (n - 1 + theta) / n * _no_new_minimum(n, last),
                STICKS: sticks.first_hit_at_zero_alpha(n) * (last + theta) / last,
                OCRP: law[n],
            }
            yield Case({"n": n, "N": last}, sides)


_FRONT = "n! (theta/alpha + 1)_{k-1} alpha^(k-1) / (theta + 1)_{n-1}"
_APPEARANCE = f"P(sizes in order of appearance = (n_1..n_k)) = {_FRONT} * prod_i "
_FINITE_FORM = "exactly in theta at alpha = 0, in its finite form, for 1 <= n <= N <= {}"

CLAIMS = (
    Claim(
        "PY:2.14",
        "consistency of the weights",
        "V_{k:n} = (n - k alpha) V_{k:n+1} + V_{k+1:n+1}",
        _consistency,
    ),
    Claim(
        "PY:2.16",
        "restaurant: a new table",
        "p_{k:n} = p(n_1..n_k, 1)/p(n_1..n_k) = V_{k+1:n+1}/V_{k:n}",
        _new_table,
    ),
    Claim(
        "PY:2.17",
        "restaurant: an old table",
        "p(n_1..n_i + 1..n_k)/p(n_1..n_k) = (1 - p_{k:n}) (n_i - alpha)/(n - k alpha)"
        " = (1 - p_{k:n}) h(n_i..n_k) prod_{j<i} (1 - h(n_j..n_k))",
        _old_table,
    ),
    Claim(
        "PY:2.19",
        "restaurant of GEM",
        "p_{k:n} = (theta + k alpha)/(theta + n), and "
        "p(n_1..n_i + 1..n_k)/p(n_1..n_k) = (n_i - alpha)/(theta + n)",
        _gem_restaurant,
    ),
    Claim(
        "PY:3.3",
        "ordered restaurant: a new table",
        "P(open at j) = p_{k:n} h(1, n_j..n_k) prod_{i<j} (1 - h(1, n_i..n_k))",
        _new_ordered_table,
    ),
    Claim(
        "PY:3.4",
        "ordered restaurant: an old table",
        "P(join j) = (1 - p_{k:n}) h(n_j + 1, n_{j+1}..n_k) "
        "prod_{i<j} (1 - h(n_i + 1, n_{i+1}..n_k))",
        _old_ordered_table,
    ),
    Claim(
        "PY:4.3",
        "law in value order",
        f"P(sizes in value order = (n_1..n_k)) = {_FRONT} * "
        "prod_i (1 - alpha)_{n_i}/(n_i! (n_i + .. + n_k - (k - i + 1) alpha))",
        _value_law,
    ),
    Claim(
        "PY:4.4",
        "law in order of appearance, corrected",
        _APPEARANCE + "(1 - alpha)_{n_i - 1}/((n_i - 1)! (n_i + .. + n_k))",
        _appearance_law,
        assumes=(),
        misprint=Claim(
            "PY:4.4",
            "law in order of appearance, as printed",
            _APPEARANCE + "(1 - alpha)_{n_i - 1}/n_i!",
            _appearance_as_printed,
            assumes=(),
        ),
    ),
    Claim(
        "PY:4.7",
        "one value repeated",
        "P(sizes in value order = (n)) = (1 - alpha)_{n-1}/(theta + 1)_{n-1}",
        _one_value,
        scope="exactly in alpha and theta, for n <= {}",
    ),
    Claim(
        "PY:4.15",
        "no new minimum after n",
        "P(no new minimum at times n+1..N) = prod_{m=n+1}^N (1 - theta/((theta + m - 1) m))"
        " = n/(n + theta) * (N + theta)/N",
        _telescoping_product,
        scope=_FINITE_FORM,
        assumes=(),
    ),
    Claim(
        "PY:4.16",
        "first draw of the value 1",
        "P(M_X = n) = theta/((theta + n) (theta + n - 1))",
        _first_stick_time,
        scope="exactly in theta at alpha = 0, for n <= {}",
        assumes=(),
    ),
    Claim(
        "PY:4.17",
        "time of the last new minimum",
        "P(the last new minimum up to time N is at n) = theta/(n - 1 + theta) * 1/n * "
        "prod_{m=n+1}^N (1 - theta/((m - 1 + theta) m)) = P(M_X = n) * (N + theta)/N",
        _last_minimum_time,
        scope=_FINITE_FORM,
        assumes=(),
    ),
)
