"""Deciding the catalogue's statements, and reporting on them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import overload

from gemexact import limits
from gemexact.catalog.pitman_yakubovich import CLAIMS, Claim
from gemexact.catalog.routes import Routes
from gemexact.combinatorics.sizes import read_count
from gemexact.errors import InputError, quote
from gemexact.proof.cases import check_cases
from gemexact.proof.verdict import Status, Verdict

UP_TO = 8
_BY_LABEL = {claim.label: claim for claim in CLAIMS}


@overload
def verify(label: str, *, as_printed: bool = False, up_to: int = UP_TO) -> Verdict: ...
@overload
def verify(
    label: None = None, *, as_printed: bool = False, up_to: int = UP_TO
) -> list[Verdict]: ...
def verify(
    label: str | None = None, *, as_printed: bool = False, up_to: int = UP_TO
) -> Verdict | list[Verdict]:
    """Check one built-in statement, or all of them, for samples of up to `up_to` points.

    A misprinted statement is checked in its corrected form, unless `as_printed`.

    >>> print(verify("4.4", as_printed=True).status, verify("4.4", up_to=4).status)
    refuted checked
    """
    verdicts = verify_all([] if label is None else [label], as_printed, up_to)
    return verdicts if label is None else verdicts[0]


def verify_all(labels: Sequence[str], as_printed: bool, up_to: object) -> list[Verdict]:
    claims = list(map(_find, labels)) or CLAIMS
    up_to = read_count(up_to, "up_to")
    if up_to < 2:
        raise InputError("a check needs samples of 2 points or more. Choose a larger bound.")
    limits.VERIFY.require(up_to)
    routes = Routes(up_to)
    return [_decide((as_printed and claim.misprint) or claim, routes) for claim in claims]


def _find(label: object) -> Claim:
    if not isinstance(label, str):
        raise InputError(f'the label {quote(label)} is not text. Write it in quotes, as "4.3".')
    number = label.strip().upper().removeprefix("PY:").strip("() ")
    if f"PY:{number}" not in _BY_LABEL:
        known = ", ".join(name.removeprefix("PY:") for name in _BY_LABEL)
        raise InputError(f"no statement has the label {quote(label)}. Choose from {known}.")
    return _BY_LABEL[f"PY:{number}"]


def _decide(claim: Claim, routes: Routes) -> Verdict:
    scope = claim.scope.format(routes.up_to)
    return replace(
        check_cases(claim.cases(routes), statement=claim.statement, scope=scope),
        label=claim.label,
        assumes=claim.assumes,
        misprint=_decide(claim.misprint, routes) if claim.misprint else None,
    )


def misprints_stand(verdicts: Sequence[Verdict]) -> bool:
    """Whether every known misprint was refuted again."""
    return all(v.misprint is None or v.misprint.status is Status.REFUTED for v in verdicts)


def summary(verdicts: Sequence[Verdict]) -> str:
    """One aligned line a statement, what they assume, and a count."""
    notes = list(dict.fromkeys(note for verdict in verdicts for note in verdict.assumes))
    rows = []
    for verdict in verdicts:
        claim = _BY_LABEL[verdict.label]
        if claim.misprint and verdict.statement == claim.misprint.statement:
            rows.append(_row(verdict, claim.misprint, notes))
            continue
        rows.append(_row(verdict, claim, notes))
        if claim.misprint and verdict.misprint is not None:
            *columns, found = _row(verdict.misprint, claim.misprint, notes)
            rows.append((*columns, f"{found}: a known misprint"))
    widths = [max(map(len, column)) for column in zip(*rows)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    counts = Counter(verdict.status for verdict in verdicts)
    misprints = Counter(v.misprint.status for v in verdicts if v.misprint is not None)
    tally = [f"{count} {status}" for status, count in counts.items()]
    tally += [f"{count} known misprint {status}" for status, count in misprints.items()]
    footnotes = [f"[{i}] Assumes that {note}." for i, note in enumerate(notes, 1)]
    closing = f'{", ".join(tally)}. "Checked" covers the stated cases, and is no proof for all n.'
    return "\n".join([*lines, "", *footnotes, closing, ""])


def _row(verdict: Verdict, claim: Claim, notes: list[str]) -> tuple[str, ...]:
    refuted = verdict.status is Status.REFUTED
    found = f"at {verdict.describe_counterexample()}" if refuted else verdict.scope
    marks = "".join(f" [{notes.index(note) + 1}]" for note in verdict.assumes)
    return verdict.label, verdict.status, claim.topic, found + marks
