"""Verdicts in each format, and the exit status that they give."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from gemexact.formula.latex_notation import Rising
from gemexact.output.latex import latex
from gemexact.output.tables import csv_cell

if TYPE_CHECKING:
    from gemexact.proof.verdict import Verdict

_EXIT_STATUS = {"refuted": 1, "conditional": 3, "undecided": 3}


def exit_status(verdicts: Sequence[Verdict]) -> int:
    """1 if a statement is refuted, else 3 if one is undecided or conditional, else 0."""
    statuses = {_EXIT_STATUS.get(verdict.status, 0) for verdict in verdicts}
    # A known misprint must be refuted again.
    misprints = (v.misprint.status for v in verdicts if v.misprint is not None)
    statuses |= {{"refuted": 0, "undecided": 3}.get(status, 1) for status in misprints}
    return 1 if 1 in statuses else max(statuses)


def verdict_record(verdict: Verdict) -> dict[str, Any]:
    """A verdict's fields as JSON holds them. A fraction is text, such as "1/3"."""
    record = verdict.__getstate__() | {"parts": list(map(verdict_record, verdict.parts))}
    if isinstance(point := verdict.counterexample, dict):
        record["counterexample"] = {
            x: v if isinstance(v, int) else str(v) for x, v in point.items()
        }
    return record | {
        "misprint": None if verdict.misprint is None else verdict_record(verdict.misprint)
    }


def verdicts_report(verdicts: Sequence[Verdict], format: str, rising: Rising = True) -> str:
    """The verdicts as one text in a format."""
    if format == "json":
        return json.dumps(list(map(verdict_record, verdicts)), indent=2) + "\n"
    if format == "latex":
        return "\n\\medskip\n".join(latex(verdict, rising=rising) for verdict in verdicts)
    if format == "text":
        return "\n".join(f"{verdict}\n" for verdict in verdicts)
    rows = [["label", "status", "counterexample", "scope", "conditions", "assumes", "statement"]]
    for v in verdicts:
        found, lists = v.describe_counterexample(), map("; ".join, (v.conditions, v.assumes))
        rows.append([v.label, v.status, found, v.scope.replace("`", ""), *lists, v.statement])
    return "".join(",".join(map(csv_cell, row)) + "\n" for row in rows)
