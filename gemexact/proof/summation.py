"""The closed form of a sum or an integral, or else its recurrence, each with a proof."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from functools import partial

from gemexact.algebra.clock import OutOfTime, remaining, within
from gemexact.checker.conventions import read_statement
from gemexact.checker.obstacles import Obstacle, Undefined
from gemexact.checker.statement import Statement
from gemexact.errors import InputError, LimitError
from gemexact.formula.nodes import Integral, Relation
from gemexact.formula.parser import parse
from gemexact.formula.unparse import unparse
from gemexact.proof.deadline import in_time
from gemexact.proof.finder import Finder, Summation
from gemexact.proof.prove import (
    admitted,
    as_claim,
    failure_of,
    nowhere_defined,
)
from gemexact.proof.reading import TIME_LIMIT, Input, read_seconds
from gemexact.proof.refute.series import divergent
from gemexact.proof.search.hints import has_calculus
from gemexact.proof.search.strategy import Stuck
from gemexact.proof.verdict import Status, Verdict
from gemexact.proof.whole_numbers import whole_numbers
from gemexact.proof.wording.reach import located

_OPPOSITE = {">": "<=", ">=": "<", "<": ">=", "<=": ">"}


def summation(
    expression: object, given: object = None, *, time_limit: float = TIME_LIMIT
) -> Summation:
    """Find and prove the closed form of a sum or product, or else a recurrence for it.

    >>> summation("Sum(binomial(n, k)*x^k, (k, 0, n))").closed_form
    (x + 1)**n
    """
    reader, seconds = Input(given), read_seconds(time_limit)
    text = reader.formula(expression) if isinstance(expression, str) else reader.side(expression)
    if re.search("[=<>≤≥≠]", text) and isinstance(parse(text), Relation):
        raise InputError("this is an equation. Give the sum alone, or use prove.")
    text = " ".join(text.split())
    _, conditions = reader.texts(f"{text} == 0")
    try:
        found = in_time(partial(_in_either_reading, text, conditions), seconds)
    except OutOfTime:
        found = _nothing(text, f"the search passed its time limit of {seconds:g} s")
    return replace(found, verdict=reader.noted(found.verdict), _symbols=reader.symbols)


def integrate(
    expression: object, given: object = None, *, time_limit: float = TIME_LIMIT
) -> Summation:
    """Find and prove the closed form of a definite integral, or else a recurrence for it.

    >>> found = integrate("Integral(x^(a - 1)*exp(-c*x), (x, 0, oo))")
    >>> found.closed_form, found.conditions
    (gamma(a)/c**a, ('a > 0', 'c > 0'))
    """
    text = Input(given).side(expression)
    if not any(isinstance(x, Integral) for x in parse(text).walk()):
        raise InputError("this holds no integral. Write it as Integral(f, (x, a, b)).")
    return summation(expression, given, time_limit=time_limit)


def _nothing(text: str, reason: str) -> Summation:
    return Summation(
        Verdict(Status.UNDECIDED, text, reason, "no closed form or recurrence was found")
    )


def _found(text: str, statement: Statement) -> Summation:
    try:
        return Finder(text, statement).find()
    except Undefined:
        raise nowhere_defined() from None
    except ZeroDivisionError:
        return _nothing(text, "a term that the search needs has a pole in its range")
    except (Stuck, Obstacle, LimitError) as error:
        reason = str(error).partition(". ")[0]
        return _nothing(text, located(reason, statement, as_claim(statement).context))


def _in_either_reading(text: str, given: str) -> Summation:
    """As declared, and else for whole numbers where a symbol may count."""
    statement = read_statement(f"{text} == 0", given)
    if has_calculus(statement.left):  # This takes as long as finding a value, so it comes second.
        found = _with_other_cases(text, statement, _for_reals_or_integers(text, statement))
        return found if found.verdict.certificate else _diverging(text, statement) or found
    return _diverging(text, statement) or _for_reals_or_integers(text, statement)


def _with_other_cases(text: str, statement: Statement, found: Summation) -> Summation:
    """Where a closed form holds in one case of a comparison, a `Piecewise` that covers both."""
    stored = found.verdict.certificate or {}
    case = stored.get("given", "").removeprefix(statement.given).strip(", ")
    if (
        not found.closed_text
        or not case
        or "," in case
        or not isinstance(tree := parse(case), Relation)
    ):
        return found
    opposite = unparse(Relation(_OPPOSITE[tree.text], *tree.args))
    with suppress(Stuck, InputError, OutOfTime), within(remaining() / 2):
        given = ", ".join(filter(None, [statement.given, opposite]))
        other = _for_reals_or_integers(text, read_statement(statement.text, given))
        if other.closed_text:
            closed = f"Piecewise(({found.closed_text}, {case}), ({other.closed_text}, True))"
            if found.closed_text == "0":  # If one case must do, it is not the trivial one.
                found = replace(other, conditions=(opposite, *other.conditions))
            finder = Finder(text, statement)
            verdict, conditions = finder.proved(f"{text} == {closed}", finder.start.region, None)
            return Summation(verdict, closed, None, conditions)
    return found


def _diverging(text: str, statement: Statement) -> Summation | None:
    with suppress(LimitError):
        if node := divergent(statement.left, admitted(statement)):
            reason = f"{failure_of(node)} at every admitted point"
            return Summation(Verdict(Status.REFUTED, f"{text} converges", reason, ""))
    return None


def _for_reals_or_integers(text: str, statement: Statement) -> Summation:
    admitted(statement)
    if not (whole := whole_numbers(statement)):
        return _found(text, statement)
    declared = None
    with suppress(OutOfTime, InputError), within(remaining() / 2):
        declared = _found(text, statement)
    if declared is not None and declared.closed_text:
        return declared
    narrow = _found(text, statement.assuming(whole))
    return declared if declared and declared.recurrence_text and not narrow.closed_text else narrow
