"""A paper's statements with their verdicts and proofs, as a document."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from gemexact.errors import InputError
from gemexact.manuscript.notation import in_notation, symbols
from gemexact.manuscript.paper import Entry, Paper, Part, Source
from gemexact.manuscript.summary import summarize
from gemexact.output.documents import Block, Document, Facts, Heading, Lines, Table
from gemexact.proof.verdict import Status, Verdict

_MEANINGS = (
    '"Proved" holds at every admitted point at which both sides are defined, and a checker has '
    'accepted its proof. With "assuming", a cited result or an informal argument leads from there '
    'to the claim. "Checked" covers the stated cases only.'
)
_PARTS = (
    "A composition of `n` has the parts `size(1)` to `size(k)`, and "
    "`tail(i) == Sum(size(j), (j, i, k))`. `rest(f)` is f without the first part, `joined(f, j)` "
    "with one more point in part j, and `opened(f, j)` with a new part of size 1 at position j."
)


def _typed(source: Source, rows: list[tuple[str, str]]) -> Facts:
    """A user's formulas stand as they were typed, and built-in ones in their source's notation."""
    if not source.prefix:
        return Facts(rows)
    signs = symbols(source.notation)
    return Facts(rows, partial(in_notation, definitions=source.definitions, signs=signs))


def _equation(source: Source, name: str, part: Part, verdict: Verdict) -> Iterator[Block]:
    yield _typed(source, [(name, f"`{part.typed}`")])
    own = {
        x: sign for x, sign in symbols(source.notation).items() if x[0] not in source.definitions
    }
    rows = [("verdict", str(verdict.status))] * (name != "statement")
    rows += [row for row in verdict.own_rows() if row[0] != "statement"]
    yield Facts(rows, partial(in_notation, definitions={}, signs=own))


def _facts(entry: Entry, verdict: Verdict) -> Iterator[Block]:
    parts = verdict.parts or (verdict,)
    if len(parts) != len(entry.parts) or parts[0].statement != entry.parts[0].texts[0]:
        yield Facts(verdict.rows())  # Only computations were compared, or they disagree.
        return
    whole = [(name, text) for name, text in verdict.rows() if name in ("assumes", "compared")]
    used = [("uses", ", ".join(entry.uses).replace("`", "'"))] * bool(entry.uses)
    blocked = verdict.status is Status.UNDECIDED and bool(verdict.parts)
    yield Facts([*[("method", verdict.method)] * blocked, *used, *whole])
    for typed, part in zip(entry.parts, parts):
        yield from _equation(entry.source, "claim" if parts[1:] else "statement", typed, part)
    if entry.printed and verdict.misprint is not None:
        yield from _equation(entry.source, "as printed", entry.printed, verdict.misprint)


def _statement(entry: Entry, verdict: Verdict, row: int) -> Iterator[Block]:
    title = " ".join([verdict.label, *[f"({', '.join(entry.also)})"] * bool(entry.also)])
    yield Heading(f"{title}: {verdict.heading}", row)
    yield Lines([entry.topic, entry.note * bool(entry.parts)])
    yield from _facts(entry, verdict)


def document(paper: Paper, verdicts: Sequence[Verdict]) -> Document:
    """The report on these verdicts of a paper: a summary, then each statement with its proof."""
    summary = summarize(paper, verdicts)
    entries = [paper.find(verdict.label)[0] for verdict in verdicts]
    sources = list(dict.fromkeys(entry.source for entry in entries))
    several = len(sources) > 1
    blocks: list[Block] = [] if several else [Lines([sources[0].note])]
    blocks += [Heading("Summary"), Lines([summary.tally, _MEANINGS])]
    blocks += [Table(("Label", "Verdict", "Topic", ""), summary.rows), Lines(summary.assumptions)]
    if summary.remarks:
        blocks += [Heading("Not checked"), Lines(summary.remarks)]
    for source in sources:
        signs = symbols(source.notation)
        rows = [
            ("", f"`{x.head} == {x.text}`")
            for name, x in source.definitions.items()
            if not source.prefix or (name, len(x.parameters)) in signs
        ]
        blocks += [Heading(source.title), Lines([source.note])] if several else []
        blocks += [Heading("Definitions"), _typed(source, rows)] if rows else []
        own = (part.texts[0] for entry in entries if entry.source is source for part in entry.parts)
        blocks += [Facts([("", _PARTS)])] * any("size(" in x or "tail(" in x for x in own)
        blocks.append(Heading("Statements"))
        for row, (entry, verdict) in enumerate(zip(entries, verdicts)):
            if entry.source is source:
                blocks += _statement(entry, verdict, row)
    title = "The statements built into gemexact" if several else sources[0].title
    return Document(title or "Statements", blocks)


def format_for(path: str | os.PathLike[str]) -> str:
    """ "html" or "latex", by the ending of a report's name."""
    endings = {".html": "html", ".htm": "html", ".tex": "latex"}
    if (ending := Path(path).suffix.lower()) not in endings:
        raise InputError(f"the format of {path} is not known. End its name with .html or .tex.")
    return endings[ending]
