"""Deciding a statement: small cases, then a search for a proof, then a wider look for a failure."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain
from math import prod

from gemexact.algebra.clock import GIVING_UP, OutOfTime, remaining, within, without_long_calls
from gemexact.algebra.ratio import Ratio, field_of
from gemexact.checker.conventions import read_statement
from gemexact.checker.goals import Claim, opening
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.region import Region
from gemexact.checker.replay import steps_of
from gemexact.checker.statement import Statement
from gemexact.checker.witness import Point
from gemexact.errors import InputError, LimitError
from gemexact.formula.nodes import INFINITY, Binder, Calculus, Limit
from gemexact.proof.deadline import in_time
from gemexact.proof.reading import TIME_LIMIT, Input, read_seconds
from gemexact.proof.recheck import accept, certificate
from gemexact.proof.refute.points import Domain, numerals, roots
from gemexact.proof.refute.series import divergent
from gemexact.proof.refute.trials import Difference, Trials, plain_values
from gemexact.proof.search.strategy import Conditional, Search, Stuck
from gemexact.proof.verdict import Status, Verdict
from gemexact.proof.whole_numbers import whole_numbers
from gemexact.proof.wording.reach import located
from gemexact.proof.wording.scope import readings
from gemexact.proof.wording.writing import positive_text

_MOST_CONDITIONS = 8
_FEW = 8  # A series that converges for no more values of an integer than this is not meant so.
# How many points are tried before the search and after it, and how many terms at each.
_FIRST_POINTS, _FIRST_TERMS = 12, 5_000
_LATER_POINTS, _LATER_TERMS = 400, 100_000
_LATER_SECONDS = 2.0


def prove(statement: object, given: object = None, *, time_limit: float = TIME_LIMIT) -> Verdict:
    """Prove or refute an equation or inequality: text, LaTeX, a SymPy `Eq`, or a pair of sides.

    `given` holds conditions, as text or from SymPy. After `time_limit` seconds it is "undecided".

    >>> print(prove("Sum(binomial(n, k)^2, (k, 0, n)) == binomial(2*n, n)").status)
    proved
    >>> prove("Sum((-1)^k*binomial(n, k), (k, 0, n)) == 0").counterexample
    {'n': 0}
    """
    reader = Input(given)
    return reader.noted(decide(*reader.texts(reader.equation(statement)), read_seconds(time_limit)))


@lru_cache(maxsize=16)
def as_claim(statement: Statement) -> Claim:
    """The statement as a claim in the search's own field, whose results are cached."""
    return opening(statement, field_of)


def admitted(statement: Statement) -> Claim:
    """The statement as a claim, or an `InputError` if it is about no point."""
    if (claim := as_claim(statement)).is_empty:
        raise _no_point(statement)
    return claim


def _no_point(statement: Statement) -> InputError:
    how = readings(statement).replace("`", "")
    return InputError(f"no point is admitted: the statement is read {how}. Loosen given.")


def nowhere_defined() -> InputError:
    return InputError(
        "the formula is defined at no admitted point: it divides by zero, or has a pole or a root "
        "of a negative number. Change it, its ranges or given."
    )


def condition_texts(forms: Iterable[Ratio], region: Region) -> list[str]:
    """form > 0, without the factors whose sign is given."""
    texts = []
    for form in forms:
        constant, factors = form.factors()
        known = {f: side for f, _ in factors for side in (1, -1) if region.holds(f * side, True)}
        parts = (known[f] ** abs(e) if f in known else f**e for f, e in factors)
        texts.append(positive_text(prod(parts, start=region.field.number(constant))))
    return texts


def search_proof(statement: Statement, search: Search | None = None) -> Verdict:
    """A proof that the checker has accepted, under the conditions for convergence that it needs."""
    start = admitted(statement)
    search = search or Search()
    claim, conditions = start, list[str]()
    while True:
        try:
            proof = search.prove(claim)
            break
        except Conditional as needed:
            if not all(form.names <= start.free for form in needed.forms):
                raise Stuck("whether it converges depends on an index or a part") from None
            new = [x for x in condition_texts(needed.forms, start.region) if x not in conditions]
            conditions += new
            claim = as_claim(statement.assuming(conditions))
            if not new or len(conditions) > _MOST_CONDITIONS or claim.is_empty:
                raise Stuck(
                    "a series, product, integral or limit is not known to converge"
                ) from None
    for condition in conditions.copy():  # One may follow from a later one.
        others = [other for other in conditions if other != condition]
        wider = as_claim(statement.assuming(others))
        if all(wider.region.holds(*fact) for fact in claim.region.facts):
            with suppress(Conditional, Stuck):
                proof, conditions = search.prove(wider), others
    rules = {step["rule"] for step in steps_of(proof)}
    if not conditions and "unfold" not in rules:
        if "undefined" not in rules:
            raise _no_point(statement)
        raise nowhere_defined()
    try:
        return accept(certificate(statement.assuming(conditions), proof))
    except Obstacle as obstacle:
        raise Stuck(str(obstacle)) from None


def failure_of(node: Binder) -> str:
    """That a series, a product, an integral or a limit has no value, in words."""
    if isinstance(node, Limit):
        return f"the limit in `{node.index.text}` fails to exist, or is infinite,"
    return f"the {type(node).__name__.lower()} over `{node.index.text}` diverges"


class Decision:
    """The work on one reading of a statement. `seconds` is the limit that the user set."""

    def __init__(self, statement: Statement, seconds: float) -> None:
        self.statement, self.seconds = statement, seconds
        self.claim = admitted(statement)
        self.domain = Domain(statement, self.claim.region)
        self.trials = Trials(statement, self.domain)
        self.infinite = any(
            x is INFINITY or isinstance(x, Calculus) for x in statement.difference.walk()
        )

    def refuted(self, point: Point | None, method: str) -> Verdict:
        values = plain_values(point) if point else None
        if point and values and point.parts:
            others = ", ".join(f"{x} = {v}" for x, v in values.items() if x not in ("n", "k"))
            method = f"with {others}, {method}" if others else method
        scope = f"the statement is read {readings(self.statement)}"
        for name in sorted({"e", "E"} & {*self.statement.symbols} - self.statement.declared):
            method += f"; `{name}` is a symbol here: for Euler's number, write `exp(1)`"
        found = point.parts if point and point.parts else values
        return Verdict(Status.REFUTED, self.statement.text, method, scope, counterexample=found)

    def look(self, points: Iterable[Point], budget: int, seconds: float) -> Verdict | None:
        found: Difference | None = None
        with suppress(*GIVING_UP), within(seconds):
            found = self.trials.first(points, budget)
        with suppress(*GIVING_UP), within(seconds):
            while found and (smaller := self.trials.smaller(found, budget)):
                found = smaller
        return self.refuted(found.point, found.describe()) if found else None

    def _diverging_from(self, name: str, first: int) -> Binder | None:
        form = self.claim.region.field.variables[name] - first
        return divergent(self.claim.tree, self.claim.within(self.claim.region.assume(form)))

    def diverging(self) -> Verdict | None:
        """A series may diverge everywhere, or from some value of an integer on."""
        if not self.infinite or self.statement.conditions:
            return None
        points = self.domain.smallest(_LATER_POINTS)
        if node := divergent(self.claim.tree, self.claim) or self.trials.diverging():
            point = next(points, None)
            return point and self.refuted(point, f"{failure_of(node)} at every admitted point")
        for name in self.domain.integers:
            low, high = self.claim.region.bounds(name)
            if low and not high and self._diverging_from(name, (start := int(low.value)) + _FEW):
                for first in range(start + 1, start + _FEW + 1):
                    node = self._diverging_from(name, first)
                    for point in self.domain.smallest(_LATER_POINTS) if node else ():
                        if (
                            node
                            and point.values[name] >= first
                            and self.trials.has_other_side(node, point)
                        ):
                            where = f"for every {name} >= {first}, and the other side is finite"
                            return self.refuted(point, f"{failure_of(node)} {where}")
        return None

    def verdict(self, share: float = 0.8) -> Verdict:
        """The search for a proof gets this share of the time that is left."""
        few = (
            _FIRST_POINTS // 3
            if self.infinite
            else _FIRST_POINTS * (1 + 2 * self.statement.has_parts)
        )
        if (
            early := self.look(self.domain.smallest(few), _FIRST_TERMS, self.seconds / 10)
        ) is not None:
            return early
        search, found = Search(), None
        try:
            with within(remaining() * share):
                if (divergence := self.diverging()) is not None:
                    return divergence
                found = search_proof(self.statement, search)
            if found.conditions == self.statement.conditions:
                return found
        except OutOfTime:
            reason = f"the search passed its time limit of {self.seconds:g} s"
        except (Stuck, LimitError) as error:
            reason = located(str(error).partition(". ")[0], self.statement, self.claim.context)
        except RecursionError:
            reason = "the proof needs too many cases"
        # Outside its conditions a series may still converge, by ending, and to another value.
        many = _LATER_POINTS // 10 if self.infinite else _LATER_POINTS
        unusual = self.domain.unusual(numerals(self.statement) | search.roots, many)
        seconds = min(self.seconds / 20, _LATER_SECONDS / 2)
        anchors = chain(search.suspects, roots(self.statement))
        streams = [(point for anchor in anchors for point in self.domain.around(anchor)), unusual]
        streams += [self.domain.far()] * (self.statement.typed.text != "==")
        for points in streams if found is not None else [self.domain.smallest(many), *streams]:
            if (late := self.look(points, _LATER_TERMS, seconds)) is not None:
                return late
        if found is not None:
            return found
        return Verdict(Status.UNDECIDED, self.statement.text, reason, self.trials.summary())


def fewest_conditions(statement: Statement, verdict: Verdict, whole: list[str]) -> Verdict:
    """From a proof under the conditions `whole`, one without those that it does not need."""
    for condition in whole[::-1] if whole[1:] else ():
        others = [other for other in whole if other != condition]
        with suppress(Stuck, InputError, *GIVING_UP), within(remaining() / 4):
            if others and len((wider := search_proof(statement.assuming(others))).conditions) < len(
                verdict.conditions
            ):
                verdict, whole = wider, others
    return verdict


def _in_either_reading(text: str, given: str, seconds: float) -> Verdict:
    """As declared, and else for whole numbers where a symbol may count."""
    statement = read_statement(text, given)
    whole = whole_numbers(statement)
    declared = Decision(statement, seconds).verdict(0.4 if whole else 0.8)
    if declared.status is Status.PROVED or not whole:
        return declared
    try:
        narrow = Decision(statement.assuming(whole), seconds).verdict()
    except (InputError, OutOfTime):
        return declared
    if narrow.status is Status.REFUTED:  # A failure at whole numbers is the more telling one.
        return replace(narrow, scope=f"the statement is read {readings(statement)}")
    if narrow.status is Status.UNDECIDED or (
        declared.status is Status.CONDITIONAL and len(narrow.conditions) > len(whole)
    ):
        return declared
    return fewest_conditions(statement, narrow, whole)


def decide(text: str, given: str, seconds: float) -> Verdict:
    """The verdict on a statement and its conditions, as text, within the time limit."""
    try:
        return in_time(partial(_in_either_reading, text, given, seconds), seconds)
    except OutOfTime:
        reason = f"the search passed its time limit of {seconds:g} s"
    # The process that was stopped may not have come to the small cases.
    with suppress(*GIVING_UP), within(seconds / 5), without_long_calls():
        if not whole_numbers(statement := read_statement(text, given)):
            return Decision(statement, seconds).verdict(0)
    return Verdict(Status.UNDECIDED, " ".join(text.split()), reason, "no case was tried")
