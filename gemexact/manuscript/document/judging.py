"""The verdict on one step. A failure is an error only if nothing left unsaid explains it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from flint import arb

from gemexact.algebra.clock import GIVING_UP, within, without_long_calls
from gemexact.checker.conventions import read_statement
from gemexact.errors import InputError
from gemexact.formula.numbers import Value
from gemexact.manuscript.document.claims import Claim, Reading
from gemexact.manuscript.document.objections import objection
from gemexact.manuscript.document.regions import Condition, Values, candidates, cover
from gemexact.manuscript.document.survey import Outcome, Sample, Survey
from gemexact.proof.prove import decide
from gemexact.proof.refute.trials import Difference, plain_values
from gemexact.proof.verdict import Status, Verdict
from gemexact.proof.wording.scope import readings

_HOLDS = (Status.PROVED, Status.CONDITIONAL, Status.CHECKED)
_ROUNDS = 4  # How often a region is narrowed by a counterexample within it.
_EVIDENCE = 3  # At so many points a step must fail, or agree, before that is reported.


def skipped(statement: str, cause: str) -> Verdict:
    """The verdict on a step that cannot be read, or is no identity."""
    return Verdict(Status.SKIPPED, statement, cause)


def _point(verdict: Verdict) -> Values | None:
    """The prover's counterexample. Of a composition, only n and k are kept."""
    found = verdict.counterexample
    return dict(found) if isinstance(found, Mapping) else None


def _shown(value: Value) -> str:
    return f"about {value.str(12, radius=False)}" if isinstance(value, arb) else str(value)


def _failure(survey: Survey, sample: Sample) -> Verdict:
    (left, right), point, statement = sample.sides, sample.point, survey.statement
    if left is not None and right is not None:
        method = Difference(point, left, right, {}).describe()
    else:
        words = ["diverges" if x is None else f"is {_shown(x)}" for x in sample.sides]
        method = "the left side {} and the right side {}".format(*words)
    values = plain_values(point)
    values = {x: values[x] for x in sorted(values, key=lambda x: x in survey.reals)}
    if point.parts and survey.symbols:
        method = f"with {', '.join(f'{x} = {values[x]}' for x in survey.symbols)}, {method}"
    scope = f"the statement is read {readings(statement)}"
    found = point.parts or values
    return Verdict(Status.REFUTED, statement.text, method, scope, counterexample=found)


def _where(failure: Verdict) -> str:
    place = failure.describe_counterexample()
    return f"at {place}, " * bool(place) + failure.method


def excused(failure: Verdict, cause: str) -> Verdict:
    """The verdict on a step that fails as an identity, but may not be meant as one."""
    where = _where(failure)
    return replace(failure, status=Status.SKIPPED, method=cause, scope=where, counterexample=None)


class _Trial:
    """One reading of a step, with the prover's verdict on it and its values at many points."""

    def __init__(self, reading: Reading, seconds: float) -> None:
        self.reading, self.seconds = reading, seconds
        self.survey = Survey(read_statement(reading.text, reading.given))
        self.complete = False
        self.good: list[Sample] = []
        self._verdict: Verdict | None = None

    @property
    def verdict(self) -> Verdict:
        if self._verdict is None:
            self._verdict = self.decide(())
        return self._verdict

    def decide(self, conditions: Sequence[Condition], share: float = 1) -> Verdict:
        given = ", ".join(filter(None, [self.reading.given, *(x.text for x in conditions)]))
        return decide(self.reading.text, given, self.seconds * share)

    def look(self) -> None:
        with suppress(*GIVING_UP), within(2 * self.seconds), without_long_calls():
            self.good = self.survey.run().holding()
            self.complete = True
        if not self.complete:
            self.good = [x for x in self.survey.samples if x.holds]

    @property
    def failing(self) -> list[Sample]:
        return [x for x in self.survey.samples if x.fails]

    def _regions(self) -> Iterator[tuple[list[Condition], Verdict]]:
        """Ever narrower conditions, each with the verdict under it."""
        conditions, good = list(candidates(self.survey)), [x.point.values for x in self.good]
        bad = [x.point.values for x in self.failing]
        bad += filter(None, [_point(self.verdict)])
        vague = [x.point.values for x in self.survey.samples if x.outcome is Outcome.UNKNOWN]
        positive = conditions[: len(self.survey.reals)]
        tried: list[list[Condition]] = [[]]
        for further, always in (([], []), (vague, []), (vague, positive)):
            for _ in range(_ROUNDS):
                inside = [x for x in bad + further if all(y.test(x) for y in always)]
                if (region := cover(conditions, good, inside)) is None or always + region in tried:
                    break
                tried.append(region := always + region)
                try:
                    verdict = self.decide(region, 1 / 3)
                except InputError:
                    break
                yield region, verdict
                if verdict.status is not Status.REFUTED or not (point := _point(verdict)):
                    break
                bad.append(point)

    def _widest(self, region: list[Condition], verdict: Verdict) -> tuple[list[Condition], Verdict]:
        for condition in region[::-1] if region[1:] else ():
            others = [x for x in region if x is not condition]
            if not any(all(x.test(y.point.values) for x in others) for y in self.failing):
                if others and (wider := self.decide(others, 1 / 10)).status is Status.PROVED:
                    region, verdict = others, wider
        return region, verdict

    def where_it_holds(self, bounded: frozenset[str]) -> Verdict:
        """The verdict on a reading that holds at some unremarkable points."""
        fails = bool(self.failing) or self.verdict.status is Status.REFUTED
        likely: list[Condition] | None = None
        slow = "time limit" in self.verdict.method
        for region, verdict in () if slow and not fails else self._regions():
            if verdict.status in (Status.PROVED, Status.CONDITIONAL):
                region, verdict = self._widest(region, verdict)
                if fails and all(x.symbol in bounded for x in region):
                    if (failure := self.failure()).counterexample:
                        return failure  # The display states the ranges, and they are too wide.
                conditions = (*(x.text for x in region), *verdict.conditions)
                return replace(verdict, status=Status.CONDITIONAL, conditions=conditions)
            if verdict.status is Status.UNDECIDED:
                likely = likely or region
                if "time limit" in verdict.method:
                    break
        agreed = [x for x in self.survey.samples if x.outcome is Outcome.AGREE]
        if fails:
            inside = f"with {', '.join(x.text for x in likely)}" if likely else ""
            others = f"all tried cases {inside}" if likely else "some cases"
            method = f"the sides agree in {others}, but {_where(self.failure())}"
            return Verdict(Status.UNDECIDED, self.reading.text, method)
        if len(agreed) < min(_EVIDENCE, len(self.survey.samples)):
            return self.verdict
        count = f"{len(agreed)} point{'s' * (len(agreed) > 1)}"
        scope = f"the sides agree at {count}, read {readings(self.survey.statement)}"
        method = f"there is no proof: {self.verdict.method}"
        return Verdict(Status.CHECKED, self.reading.text, method, scope)

    def failure(self) -> Verdict:
        if not self.failing:
            return self.verdict
        with within(self.seconds), without_long_calls():
            return _failure(self.survey, self.survey.simplest())


def _as_read(verdict: Verdict, reading: Reading) -> Verdict:
    """The verdict with all that its reading rests on."""
    if verdict.status in _HOLDS and reading.excuse:
        return skipped(reading.text, reading.excuse)
    if verdict.status is Status.PROVED and reading.conditions:
        verdict = replace(verdict, status=Status.CONDITIONAL)
    conditions = (*reading.conditions, *verdict.conditions)
    return replace(
        verdict, conditions=conditions, assumes=reading.assumes, note="; ".join(reading.notes)
    )


def _judged(claim: Claim, seconds: float) -> Verdict:
    trials = [_Trial(claim.readings[0], seconds)]
    first = trials[0]
    if first.verdict.status in (Status.PROVED, Status.CONDITIONAL):
        return _as_read(first.verdict, first.reading)
    first.look()
    for reading in claim.readings[1 : claim.main + 1 if first.good else None]:
        with suppress(InputError):
            trials.append(trial := _Trial(reading, seconds))
            trial.look()
            if trial.good:
                if trial.verdict.status in (Status.PROVED, Status.CONDITIONAL):
                    return _as_read(trial.verdict, reading)
                if (verdict := trial.where_it_holds(frozenset())).status in _HOLDS:
                    return _as_read(verdict, reading)
                if reading is not claim.readings[claim.main]:
                    doubt = claim.doubt or "it holds in some cases with what the text says"
                    claim = claim._replace(doubt=doubt)
    main = next((x for x in trials if x.reading is claim.readings[claim.main]), first)
    verdict = _on_main(claim, main)
    for reading in claim.rivals if verdict.status is Status.REFUTED else ():
        with suppress(InputError):
            (rival := _Trial(reading, seconds)).look()
            if rival.good or not rival.complete:
                return _as_read(excused(verdict, reading.excuse), main.reading)
    return _as_read(verdict, main.reading)


def _on_main(claim: Claim, trial: _Trial) -> Verdict:
    text, is_equation = trial.reading.text, trial.survey.statement.typed.text == "=="
    fails = bool(trial.failing) or trial.verdict.status is Status.REFUTED
    if claim.certain and fails:
        return trial.failure()
    if trial.good:
        if fails and (claim.names or (not is_equation and claim.lone)):
            return skipped(text, claim.doubt or "it is a condition, and no identity")
        verdict = trial.where_it_holds(frozenset() if claim.doubt else claim.bounded)
        if fails and verdict.status is Status.UNDECIDED and (claim.doubt or not is_equation):
            return excused(trial.failure(), claim.doubt or "it may be a condition")
        return verdict
    if not fails:
        return skipped(text, claim.doubt) if claim.names else trial.verdict
    failure, doubt = trial.failure(), claim.doubt
    enough = len(trial.failing) >= min(_EVIDENCE, len(trial.survey.samples)) > 0
    if not doubt and trial.complete and enough:
        with suppress(*GIVING_UP), within(trial.seconds), without_long_calls():
            if not (doubt := objection(trial.survey, claim)):
                return failure
    if doubt:
        return excused(failure, doubt)
    is_late = enough or not trial.complete
    cause = "the time limit is too short" if is_late else "too few cases have values"
    method = f"{cause} to tell where it holds, but {_where(failure)}"
    return Verdict(Status.UNDECIDED, text, method)


def judge(claim: Claim, seconds: float) -> Verdict:
    """The verdict on a step. It takes a few times `seconds` at most."""
    text = claim.readings[0].text
    try:
        with within(4 * seconds):
            return _judged(claim, seconds)
    except InputError as error:
        cause, notes = re.split(r"\.\s|\n", str(error))[0].rstrip("."), claim.readings[0].notes
        return skipped(text, cause + f" (as read, {'; '.join(notes)})" * bool(notes))
    except RecursionError:
        return skipped(text, "it is nested too deep")
    except GIVING_UP:
        return Verdict(Status.UNDECIDED, text, f"it passed its time limit of {seconds:g} s")
    except Exception as error:  # One step must not cost the author the verdicts on all others.
        method = f"gemexact failed with {type(error).__name__}; please report this step"
        return Verdict(Status.UNDECIDED, text, method)
