"""Certificates and the verdicts that they earn."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from gemexact import limits
from gemexact.algebra.clock import OutOfTime
from gemexact.checker.certificate import FORMAT, check
from gemexact.checker.conventions import read_statement
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.rules.steps import Proof
from gemexact.checker.statement import Statement, parse_statement
from gemexact.errors import AmbiguityError, InputError, LimitError, quote
from gemexact.formula.functions import CONSTANTS
from gemexact.proof.deadline import in_time
from gemexact.proof.lemmas import lemmas_for, migrated
from gemexact.proof.reading import TIME_LIMIT, read_seconds
from gemexact.proof.refute.points import witnesses
from gemexact.proof.verdict import Status, Verdict, combined
from gemexact.proof.whole_numbers import has_many_values, narrowing
from gemexact.proof.wording.explain import explain, method
from gemexact.proof.wording.scope import describe, provisos


def certificate(statement: Statement, proof: Proof) -> str:
    """The certificate as JSON text, which is all that the checker gets from the search."""
    data = {"format": FORMAT, "statement": statement.text, "given": statement.given}
    return json.dumps(
        data | {"conditions": statement.conditions, "proof": proof} | lemmas_for(proof)
    )


def _taken_by_format_1(old: Statement) -> list[str]:
    """The conditions that its reading adds to today's."""
    try:
        new = read_statement(old.text, old.given)
    except AmbiguityError:
        new = parse_statement(old.text, old.given)
    known = set(new.symbols)
    constants = [f"integer({x})" for x in sorted(old.integers - known)]
    return narrowing(new, old.integers & known, known.intersection(old.natural)) + constants


def accept(text: str) -> Verdict:
    """The verdict that a certificate earns. An `Obstacle` says why it earns none."""
    data = json.loads(text)
    current = migrated(data) if data.get("format") == 1 else data
    statement, claim = check(text if current is data else json.dumps(current), witnesses)
    taken = _taken_by_format_1(statement) if data["format"] == 1 else []
    # An old reading that leaves a symbol few values, such as alpha = 0 alone, is a condition.
    narrowed = (x for x in statement.symbols if f"integer({x})" in taken or f"{x} >= 0" in taken)
    cramped = any(x in CONSTANTS or not has_many_values(statement, x) for x in narrowed)
    conditions = (*taken * cramped, *statement.conditions)
    older = f"format 1 took `{', '.join(taken)}` for granted" * bool(taken)
    return Verdict(
        Status.CONDITIONAL if conditions else Status.PROVED,
        statement.text,
        method(current["proof"], statement.typed),
        lambda: "; ".join(filter(None, [describe(statement, claim.context), older])),
        conditions=conditions,
        certificate=json.loads(text),
        steps=partial(explain, current["proof"], claim.region),
        provisos=lambda: (*(f"`{x}`" for x in taken), *provisos(statement, claim.context)),
    )


def _load(path: str | os.PathLike[str]) -> Any:
    try:
        with Path(path).open("rb") as stream:
            content = stream.read(limits.CERTIFICATE_BYTES + 1)
        if len(content) > limits.CERTIFICATE_BYTES:
            raise LimitError(f"{path} has over {limits.CERTIFICATE_BYTES:,} bytes. Check its name.")
        return json.loads(content)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}. Check its name.") from error
    except LimitError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path} is not JSON ({error}). Write a certificate with prove --certificate FILE."
        ) from None


def recheck(
    source: str | os.PathLike[str] | Mapping[str, Any], *, time_limit: float = TIME_LIMIT
) -> Verdict:
    """Check a stored certificate again: a file, or a verdict's `certificate`.

    A file may also hold verdicts that were saved as JSON. A statement whose certificate is
    rejected or missing is "undecided", since it may still be true.
    """
    if not isinstance(source, str | os.PathLike | Mapping):
        raise InputError(f"{quote(source)} is no certificate. Pass a file, or verdict.certificate.")
    data = source if isinstance(source, Mapping) else _load(source)
    stored = _stored(data if isinstance(data, list) else [data])
    formats = [x["format"] for x in stored if isinstance(x.get("format"), int)]
    if not formats:
        raise InputError("this is no certificate. Write one with prove --certificate FILE.")
    if later := [x for x in formats if x not in (1, FORMAT)]:
        raise InputError(
            f"the certificate has format {quote(later[0])}, and this version reads formats "
            f"1 to {FORMAT}. Use a later gemexact."
        )
    seconds = read_seconds(time_limit)
    return combined([_rechecked(x, seconds) for x in stored])


def _stored(items: list[Any]) -> list[Mapping[str, Any]]:
    """For each equation that was saved: its certificate, or else its verdict."""
    found: list[Mapping[str, Any]] = []
    waiting = items[::-1]
    while waiting:
        item = item if isinstance(item := waiting.pop(), Mapping) else {}
        parts = item.get("parts") if "format" not in item or len(item) == 2 else None
        if "format" not in item and item.get("certificate"):
            waiting.append(item["certificate"])
        elif parts and isinstance(parts, list):
            waiting += parts[::-1]
        elif "format" in item or item.get("status") != "skipped":
            found.append(item)
    return found


def _rechecked(data: Mapping[str, Any], seconds: float) -> Verdict:
    reason = "no certificate was saved for it"
    try:
        if "format" in data or "status" not in data:
            return in_time(partial(accept, json.dumps(dict(data), default=repr)), seconds)
    except (Obstacle, InputError, RecursionError) as error:
        reason = f"the certificate was rejected: {error}"
    except OutOfTime:
        reason = f"the check passed its time limit of {seconds:g} s"
    statement = " ".join(str(data.get("statement", "")).split())[: limits.TEXT_LENGTH]
    return Verdict(Status.UNDECIDED, statement, reason, "nothing was shown")
