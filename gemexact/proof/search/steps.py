"""Steps of a proof as the search writes them, and what it hands on from one step to the next."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

from gemexact.checker.goals import Goal
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.replay import apply
from gemexact.checker.rules.steps import Proof
from gemexact.checker.terms import Span, Term


class Advice(NamedTuple):
    """The antidifference that came with a recurrence, for the step of its induction."""

    antidifference: tuple[Term, ...]
    span: Span


class Move(NamedTuple):
    """Steps in a row, each on the last goal of the one before. After a `final` move, nothing else
    is tried."""

    steps: Sequence[Proof]
    final: bool = True
    advice: Advice | None = None


Plan: TypeAlias = Callable[[], Move | Proof | None]


def as_move(found: Move | Proof) -> Move:
    """What a plan gave, as a move."""
    return found if isinstance(found, Move) else Move([found])


def tentative(plan: Plan) -> Plan:
    """The same plan, after whose failure others are still tried."""
    return lambda: ((found := plan()) and as_move(found)._replace(final=False)) or None


def goals_after(goal: Goal, move: Move) -> list[list[Goal]]:
    """The goals that each step of the move leaves."""
    levels = [[goal]]
    for step in move.steps:
        levels.append(apply(levels[-1][-1], step))
    return levels[1:]


def write_spans(spans: Iterable[Span]) -> list[list[str | None]]:
    """Ranges as a certificate holds them."""
    return [[str(low), None if high is None else str(high)] for low, high in spans]


def span_arguments(span: Span) -> Proof:
    """The arguments of a rule that name a range."""
    return dict(zip(("low", "high"), *write_spans([span])))


def write_term(term: Term) -> list[Any]:
    """A term as a certificate holds it."""
    if any(factor.body for factor, _ in term.factors):
        raise Obstacle("a sum holds a symbolic power of a sum, or a product over the parts")
    factors = ([f.kind.name, *map(str, f.args), e] for f, e in term.factors)
    return [str(term.scale), *factors, *[{"over": write_spans(term.spans)}] * bool(term.spans)]


def identity(name: str, factor: Term, **values: object) -> Proof:
    """The step that takes away a multiple of a classical equation."""
    texts = {x: str(value) for x, value in values.items()}
    return {"rule": "identity", "name": name, "values": texts, "factor": write_term(factor)}
