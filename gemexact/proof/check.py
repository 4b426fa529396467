"""`check`: small cases alone, for any Python function of a composition or for a statement."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from gemexact import limits
from gemexact.algebra.clock import OutOfTime
from gemexact.algebra.exact.factored import Exact
from gemexact.algebra.exact.lazy import to_sympy
from gemexact.algebra.exact.symbols import Symbols
from gemexact.checker.conventions import read_statement
from gemexact.combinatorics.compositions import branches, compositions
from gemexact.combinatorics.sizes import Composition, read_count
from gemexact.errors import InputError, quote
from gemexact.formula.convert import exact
from gemexact.output.shards import run_shards
from gemexact.proof.cases import Case, Tally, compare, concluded
from gemexact.proof.deadline import in_time
from gemexact.proof.prove import Decision, prove
from gemexact.proof.reading import TIME_LIMIT, Input
from gemexact.proof.verdict import Status, Verdict

if TYPE_CHECKING:
    from concurrent.futures import Executor

_TOO_SLOW = f"it takes over {TIME_LIMIT} s"


def check(
    statement: object, up_to: int = 8, *, given: object = None, executor: Executor | None = None
) -> Verdict:
    """Compare the two values that a function gives at every composition of n <= `up_to`.

    A statement as for `prove` is evaluated at its integer points up to that size instead, in
    this process.

    >>> check(lambda c: (len(c), sum(c)), up_to=4).counterexample
    (2,)
    """
    largest = read_count(up_to, "up_to")
    if not callable(statement):
        reader = Input(given)
        text, conditions = reader.texts(reader.equation(statement))
        try:
            found = in_time(partial(_check_statement, text, conditions, largest), TIME_LIMIT)
        except OutOfTime:
            found = Verdict(Status.UNDECIDED, text, _TOO_SLOW, "nothing was shown")
        return reader.noted(found)
    if given is not None:
        raise InputError("given is for a statement. In a function, use the values that you mean.")
    if not largest:
        raise InputError("a check needs samples of 1 point or more. Choose a larger bound.")
    limits.CHECK.require(largest)
    name = getattr(statement, "__name__", "the function").replace("<lambda>", "the function")
    # Small shards first, since a counterexample is usually small.
    shards = (
        (n, start)
        for n in range(1, largest + 1)
        for start, _ in branches(n, None, 2 ** (n // 2 + 2))
    )
    return concluded(
        run_shards(partial(_comparer, statement), shards, executor),
        statement=f"the two values of {name} are equal",
        scope=f"exactly, for every composition of n <= {largest}",
    )


def _equal(left: Exact, right: Exact) -> bool | None:
    try:
        status = prove((to_sympy(left), to_sympy(right))).status
    except InputError:  # It holds a function that no statement may.
        return None
    return {Status.PROVED: True, Status.REFUTED: False}.get(status)


def _comparer(function: Callable[[Composition], Any]) -> Callable[[tuple[int, Composition]], Tally]:
    return lambda shard: compare(_cases(function, *shard), _equal)


def _cases(function: Callable[[Composition], Any], n: int, start: Composition) -> Iterator[Case]:
    for parts in (start + rest for rest in compositions(n - sum(start))):
        symbols = Symbols()
        sides = function(parts)
        if not isinstance(sides, tuple | list) or len(sides) != 2:
            raise InputError(
                f"the function gives {quote(sides)} at {parts}. "
                "Return the two sides, as (left, right)."
            )
        left, right = (symbols.admit(exact(side)) for side in sides)
        yield Case(parts, {"the left side": left, "the right side": right})


def _check_statement(text: str, given: str, largest: int) -> Verdict:
    decision = Decision(statement := read_statement(text, given), TIME_LIMIT)
    trials = decision.trials
    limits.CHECK.require(largest if statement.has_parts or statement.has_total else 0)
    try:
        if (refuted := decision.diverging()) is not None:
            return refuted
        if found := trials.first(decision.domain.box(largest), 10**6):
            return decision.refuted(found.point, found.describe())
    except OutOfTime:
        return Verdict(Status.UNDECIDED, statement.text, _TOO_SLOW, trials.summary())
    status = Status.CHECKED if trials.exact + trials.numerical else Status.UNDECIDED
    sampled = ", with one value of each real symbol at a point" * bool(decision.domain.reals)
    return Verdict(status, statement.text, f"both sides were evaluated{sampled}", trials.summary())
