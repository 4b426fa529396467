"""The report on a run of checks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from gemexact.catalog.pitman_yakubovich import Claim
from gemexact.catalog.verify import find_claim
from gemexact.proof.verdict import Status, Verdict


def misprints_stand(verdicts: Sequence[Verdict]) -> bool:
    """Whether every known misprint was refuted again."""
    return all(v.misprint is None or v.misprint.status is Status.REFUTED for v in verdicts)


def summary(verdicts: Sequence[Verdict]) -> str:
    """One aligned line a statement, what they assume, and a count."""
    notes = list(dict.fromkeys(note for verdict in verdicts for note in verdict.assumes))
    rows = []
    for verdict in verdicts:
        claim = find_claim(verdict.label)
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
