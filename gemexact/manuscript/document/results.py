"""The verdicts on a manuscript as a compiler would list them, and as a report."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gemexact.formula.parser import GREEK
from gemexact.manuscript.document.claims import Step
from gemexact.manuscript.document.meaning.steps import Manuscript
from gemexact.output.documents import Block, Document, Facts, Heading, Lines, Table, Typed
from gemexact.proof.verdict import Status, Verdict

_LETTERS = {name: letter for letter, name in GREEK.items()} | {"ell": "ℓ"}
_ORDER = (
    Status.REFUTED,
    Status.PROVED,
    Status.CONDITIONAL,
    Status.CHECKED,
    Status.UNDECIDED,
    Status.SKIPPED,
)
_MEANINGS = (
    '"Proved" holds wherever both sides are defined, and a checker has accepted its proof. '
    '"Conditional" is proved under the conditions shown. "Checked" agrees in every case that was '
    'tried, and has no proof. "Skipped" could not be read, or may be no identity.'
)


def _outcome(verdict: Verdict) -> str:
    """The status with all that qualifies it, on one line."""
    point = verdict.counterexample
    if isinstance(point, tuple) and verdict.status is Status.REFUTED:
        return f"refuted at the composition {verdict.describe_counterexample()}"
    if point and not isinstance(point, tuple):
        return "refuted at " + ", ".join(f"{_LETTERS.get(x, x)} = {y}" for x, y in point.items())
    if verdict.status in (Status.SKIPPED, Status.UNDECIDED):
        return f"{verdict.status}: {verdict.method}".replace("`", "")
    if verdict.status is Status.CHECKED:
        return f"{verdict.outcome}: it agrees in every tried case, and has no proof{_used(verdict)}"
    return verdict.outcome + _used(verdict)


def _used(verdict: Verdict) -> str:
    """The definitions that a verdict rests on, to follow its status."""
    return f" ({'; '.join(verdict.assumes)})" * bool(verdict.assumes)


def _rows(verdict: Verdict) -> list[tuple[str, str]]:
    """How the step was read, and what was found, with formulas between backquotes."""
    found = {Status.REFUTED: verdict.method, Status.SKIPPED: verdict.scope}.get(verdict.status, "")
    rows = [("values", found), ("read as", f"`{verdict.statement}`" * bool(verdict.statement))]
    where = [verdict.note, *(x.replace("`", "'") for x in verdict.assumes)]
    rows += [("where", "; ".join(filter(None, where)))]
    rows += [("scope", verdict.scope)] * (verdict.status is not Status.SKIPPED)
    return [row for row in rows if row[1]]


def tally(manuscript: Manuscript, verdicts: Sequence[Verdict]) -> str:
    """How many steps have each verdict."""
    if not manuscript.displays:
        return "No displayed formula was found."
    counts = Counter(verdict.status for verdict in verdicts)
    parts = ", ".join(f"{counts[status]} {status}" for status in _ORDER if counts[status])
    steps, displays = len(verdicts), manuscript.displays
    total = f"{steps} step{'s' * (steps != 1)} in {displays} display{'s' * (displays != 1)}"
    failing = sum(x.status is Status.SKIPPED and bool(x.scope) for x in verdicts)
    doubt = f" Of those skipped, {failing} would fail as identities." * bool(failing)
    return f"{total}: {parts}".removesuffix(": ") + f".{doubt}"


def listing(
    manuscript: Manuscript, verdicts: Sequence[Verdict], *, skipped: bool, verbose: bool
) -> Iterator[str]:
    """A line for each step that needs a look, with the details of a refuted one, and the count."""
    for verdict in verdicts:
        hidden = {
            Status.PROVED: not verdict.assumes,
            Status.SKIPPED: not skipped and verdict.step > 0,
        }
        if verbose or not hidden.get(verdict.status):
            yield f"{verdict.place}: {_outcome(verdict)}\n"
            rows = [("typed", verdict.typed), *_rows(verdict)]
            if not (verbose or verdict.status is Status.REFUTED):
                rows = [row for row in rows if row[0] == "values"]
            for name, text in rows:
                yield f"  {name + ':':9}{text if name == 'typed' else text.replace('`', '')}\n"
    more = any(x.status is Status.SKIPPED for x in verdicts) and not (skipped or verbose)
    yield tally(manuscript, verdicts) + " --skipped gives the causes." * more + "\n"


def _blocks(step: Step, verdict: Verdict, row: int) -> Iterator[Block]:
    yield Heading(f"{verdict.place}: {verdict.status}", row)
    point = verdict.describe_counterexample()
    facts = [("at", point if isinstance(verdict.counterexample, tuple) else f"`{point}`")] * bool(
        point
    )
    facts += [("if", f"`{', '.join(verdict.conditions)}`")] * bool(verdict.conditions)
    if verdict.status is not Status.REFUTED:
        unsettled = verdict.status in (Status.SKIPPED, Status.UNDECIDED)
        facts.append(("cause" if unsettled else "method", verdict.method))
    facts += _rows(verdict)
    yield Typed(step.typed, step.latex, Facts(facts), str(verdict.status))


def _brief(verdict: Verdict) -> str:
    """For a table, in which the poles of a proved step would hide the rest."""
    if verdict.status is Status.PROVED:
        return "proved" + " where both sides are defined" * bool(verdict.provisos) + _used(verdict)
    return _outcome(verdict)


def document(
    manuscript: Manuscript, steps: Sequence[Step], verdicts: Sequence[Verdict]
) -> Document:
    """The report: a table of the steps that were judged, then each as typed beside its verdict.

    Refuted steps come first and skipped ones last. Files are named from the main one's folder.
    """
    folder, title = os.path.split(manuscript.name)
    named = [replace(x, file=os.path.relpath(x.file, folder or os.curdir)) for x in verdicts]
    rank = {Status.REFUTED: -1, Status.SKIPPED: 1}
    pairs = sorted(zip(steps, named), key=lambda pair: rank.get(pair[1].status, 0))
    judged = [x for _, x in pairs if x.status is not Status.SKIPPED]
    rows = [(f"{x.file}:{x.line}", x.label, str(x.step), _brief(x)) for x in judged]
    blocks: list[Block] = [Lines([tally(manuscript, verdicts), _MEANINGS])]
    blocks += [Table(("Place", "Label", "Step", "Verdict"), rows), Heading("Steps")] * bool(rows)
    for row, (step, verdict) in enumerate(pairs):
        blocks += [Heading("Skipped steps")] * (row == len(judged))
        blocks += _blocks(step, verdict, row)
    return Document(title, blocks)
