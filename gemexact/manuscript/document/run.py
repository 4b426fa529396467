"""Judging the steps of a manuscript, here or on an executor."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache, partial
from typing import TYPE_CHECKING

from gemexact.errors import InputError, quote
from gemexact.formula.parser import parse
from gemexact.manuscript.document.claims import Claim, Step
from gemexact.manuscript.document.judging import excused, judge, skipped
from gemexact.manuscript.document.meaning.steps import Manuscript
from gemexact.manuscript.paper import label_key
from gemexact.output.progress import counted
from gemexact.output.shards import run_shards
from gemexact.proof.verdict import Status, Verdict

if TYPE_CHECKING:
    from concurrent.futures import Executor

_REACH = 3  # For so many displays, an equation that is no identity may tie its symbols.


def _judge(seconds: float) -> Callable[[Claim], Verdict]:
    return cache(partial(judge, seconds=seconds))


@dataclass(frozen=True)
class ManuscriptRun:
    """A manuscript, and the time limit of each proof."""

    manuscript: Manuscript
    seconds: float

    def steps(self, labels: Sequence[str] = ()) -> list[Step]:
        """The steps with these labels, or with none, all."""
        steps = self.manuscript.steps
        known = {label_key(step.label): step.label for step in steps if step.label}
        for label in labels:
            if not isinstance(label, str) or label_key(label) not in known:
                near = get_close_matches(str(label), known.values(), n=1)
                mend = f"Did you mean {near[0]}?" if near else "Give a \\label or a \\tag."
                raise InputError(f"no step has the label {quote(label)}. {mend}")
        keys = set(map(label_key, labels))
        return [step for step in steps if not keys or label_key(step.label) in keys]

    def verdicts(
        self, labels: Sequence[str] = (), executor: Executor | None = None, *, bar: bool = False
    ) -> list[Verdict]:
        """The verdict on each selected step. With `bar`, a terminal shows the progress."""
        chosen = self.steps(labels)
        reach = {step.display - back for step in chosen for back in range(_REACH + 1)}
        steps = [step for step in self.manuscript.steps if step.display in reach]
        claims = list(dict.fromkeys(step.claim for step in steps if step.claim))
        results = run_shards(partial(_judge, self.seconds), claims, executor, window=len(claims))
        judged = dict(zip(claims, list(counted(results, len(claims), "steps") if bar else results)))
        found, ties = dict[Step, Verdict](), list[tuple[Step, set[str]]]()
        failing = Counter(
            (x.display, frozenset(_names(x)))
            for x in steps
            if x.claim and x.claim.lone and judged[x.claim].status is Status.REFUTED
        )
        for step in steps:
            verdict = judged[step.claim] if step.claim else skipped("", step.cause)
            if step.claim and not step.claim.certain:
                if verdict.status is Status.REFUTED and step.claim.lone:
                    if failing[step.display, frozenset(_names(step))] > 1:
                        verdict = excused(verdict, "its rows may be forms of an equation to solve")
                verdict = _unless_tied(step, verdict, ties)
            verdict = replace(verdict, file=step.file, line=step.line, step=step.number)
            found[step] = replace(verdict, label=step.label, typed=step.typed)
        return [found[step] for step in chosen]


def _names(step: Step) -> set[str]:
    return parse(step.claim.readings[0].text).names() - {"oo"} if step.claim else set()


def _unless_tied(step: Step, verdict: Verdict, ties: list[tuple[Step, set[str]]]) -> Verdict:
    """After an equation such as x^2 = x + 1, a step in x may hold for its solutions alone."""
    if verdict.status is Status.SKIPPED and verdict.scope and step.claim and step.claim.ties:
        ties.append((step, _names(step)))
    elif verdict.status is Status.REFUTED:
        names = _names(step)
        for earlier, symbols in ties:
            if step.display - earlier.display <= _REACH and symbols and symbols <= names:
                return excused(verdict, f"the equation in line {earlier.line} ties its symbols")
    return verdict
