"""Certificates: a statement with its proof, as JSON. Every "proved" comes from `accept`."""

from __future__ import annotations

import copy
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from gemexact import limits
from gemexact.algebra.clock import OutOfTime, within
from gemexact.errors import InputError, LimitError, quote
from gemexact.proof.checker.goals import Claim, opening
from gemexact.proof.checker.obstacles import Obstacle
from gemexact.proof.checker.replay import replay
from gemexact.proof.checker.steps import Proof, read_formula
from gemexact.proof.checker.unfold import Unfolder
from gemexact.proof.explain import explain, method, steps_of
from gemexact.proof.points import Domain, Point
from gemexact.proof.reading import TIME_LIMIT, read_seconds
from gemexact.proof.scope import describe
from gemexact.proof.statement import Statement, read_given, read_statement
from gemexact.proof.values import NoValue, Pole, Value, ball, compiled, precise
from gemexact.proof.verdict import CERTIFICATE_FORMAT as FORMAT
from gemexact.proof.verdict import Status, Verdict, combined

_FIELDS = {"format": int, "statement": str, "given": str, "conditions": list, "proof": dict}


def certificate(statement: Statement, conditions: list[str], proof: Proof) -> dict[str, Any]:
    return dict(zip(_FIELDS, (FORMAT, statement.text, statement.given, conditions, proof)))


def _require_agreement(gap: Value) -> None:
    """A last guard. It cannot fail while the rules are sound."""
    if not ball(gap).contains(0):
        raise Obstacle("the sides differ at an admitted point")


def _is_defined(statement: Statement, claim: Claim, proof: Proof, point: Point) -> bool:
    try:
        with precise():
            gap = compiled(statement.difference)(point.scope())
        _require_agreement(gap)
        return True
    except Pole:
        return False
    except (NoValue, LimitError):
        pass  # The value is out of reach, as that of a series is. Its terms will do.
    lemmas = {x: text for step in steps_of(proof) for x, text in (step.get("lemmas") or {}).items()}
    with suppress(Obstacle):
        unfolder = Unfolder({x: read_formula(text, x) for x, text in lemmas.items()})
        unfolder.terms(claim.tree, point.scene(claim.region.field))
        return True
    return False


def accept(data: Mapping[str, Any]) -> Verdict:
    """The verdict that a certificate earns. An `Obstacle` says why it earns none."""
    statement = read_statement(data["statement"], data["given"])
    conditions = ", ".join(data["conditions"])
    relations, declared = read_given(conditions)
    plain = (x for relation in relations for x in relation.walk())
    if any(declared.values()) or any(x.kind == "call" for x in plain):
        raise Obstacle("a condition is not a comparison of rational functions")
    if not all(relation.names() <= set(statement.symbols) for relation in relations):
        raise Obstacle("a condition has a symbol that the statement lacks")
    claim, natural = opening(statement, conditions)
    replay(claim, data["proof"])
    domain = Domain(statement, claim.region, natural, relations)
    points = chain(domain.smallest(200), domain.unusual(statement.numerals(), 200))
    if not any(_is_defined(statement, claim, data["proof"], point) for point in points):
        raise Obstacle("no admitted point was found at which both sides are defined")
    return Verdict(
        Status.CONDITIONAL if conditions else Status.PROVED,
        statement.text,
        method(data["proof"]),
        partial(describe, statement, natural, claim.scene, bool(conditions)),
        conditions=tuple(data["conditions"]),
        certificate=dict(data),
        steps=partial(explain, data["proof"], claim.region),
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

    One that is rejected is "undecided", since its statement may still be true.
    """
    if not isinstance(source, str | os.PathLike | Mapping):
        raise InputError(f"{quote(source)} is no certificate. Pass a file, or verdict.certificate.")
    data = source if isinstance(source, Mapping) else _load(source)
    if isinstance(data, Mapping) and "format" not in data:  # A verdict that was saved as JSON.
        data = data.get("certificate")
    if not isinstance(data, Mapping) or not isinstance(data.get("format"), int):
        raise InputError("this is no certificate. Write one with prove --certificate FILE.")
    if data["format"] != FORMAT:
        raise InputError(
            f"the certificate has format {quote(data['format'])}, and this version reads format "
            f"{FORMAT}. Use a later gemexact."
        )
    seconds = read_seconds(time_limit)
    several = set(data) == {"format", "parts"} and isinstance(data["parts"], list) and data["parts"]
    return combined([_rechecked(part, seconds) for part in several or [data]])


def _rechecked(data: Any, seconds: float) -> Verdict:
    data = data if isinstance(data, Mapping) else {}
    try:
        if {key: type(value) for key, value in data.items()} != _FIELDS or data["format"] != FORMAT:
            raise Obstacle(f"it does not have exactly the fields {', '.join(_FIELDS)}")
        if not all(isinstance(condition, str) for condition in data["conditions"]):
            raise Obstacle("its conditions are not text")
        with within(seconds):
            return accept(copy.deepcopy(data))
    except (Obstacle, InputError, RecursionError) as error:
        reason = f"the certificate was rejected: {error}"
    except OutOfTime:
        reason = f"the check passed its time limit of {seconds:g} s"
    statement = " ".join(str(data.get("statement", "")).split())[: limits.TEXT_LENGTH]
    return Verdict(Status.UNDECIDED, statement, reason, "nothing was shown")
