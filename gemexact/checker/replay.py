"""The closed list of rules, and the walk that holds a proof to them."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator
from typing import Any

from gemexact.algebra.clock import tick
from gemexact.checker.goals import Claim, Goal, Zero
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.rules import (
    cases,
    chain,
    claims,
    compositions,
    induction,
    integrals,
    known,
    own_functions,
    signs,
    sums,
)
from gemexact.checker.rules.steps import Proof, typed

_EITHER: list[Callable[..., list[Goal]]] = [cases.empty, cases.split, cases.residues]
_RULES: dict[type, list[Callable[..., list[Goal]]]] = {
    Claim: [
        *_EITHER,
        *(cases.integrality, cases.mark),
        *(claims.undefined, claims.unfold, claims.clear, claims.exponentiate),
        chain.differentiate,
        *(compositions.total, compositions.summand, compositions.differences),
        *(compositions.gather, signs.bound),
    ],
    Zero: [
        *_EITHER,
        *(sums.cancel, sums.multiplication, sums.cut, sums.reindex, sums.exchange),
        *(sums.telescope, induction.induction, sums.termwise),
        *(known.series, known.lemma, known.identity),
        *(integrals.antiderivative, integrals.extend),
        own_functions.coefficient,
    ],
}
RULES = {kind: {rule.__name__: rule for rule in rules} for kind, rules in _RULES.items()}


def apply(goal: Goal, step: Proof) -> list[Goal]:
    """The goals that together imply this one."""
    tick()
    arguments = {key: value for key, value in step.items() if key not in ("rule", "then")}
    if (rule := RULES[type(goal)].get(typed(step.get("rule"), str))) is None:
        raise Obstacle(f"no rule named {step['rule'][:40]!r} applies here")
    try:
        return rule(goal, **arguments)
    except ZeroDivisionError:
        raise Obstacle("a division by zero") from None


def steps_of(proof: Proof) -> Iterator[Proof]:
    """The steps of a proof that was replayed or found, each before those for its goals."""
    waiting = [proof]
    while waiting:
        yield (step := waiting.pop())
        waiting += reversed(step.get("then", []))


def replay(goal: Goal, proof: Any, lemmas: Container[tuple[str, str]]) -> list[tuple[Goal, str]]:
    """Each goal with the rule that was applied. An `Obstacle` unless the proof shows the first.

    `lemmas` holds the statement and the conditions of each equation that is proved already.
    """
    waiting, done = [(goal, proof)], []
    while waiting:
        goal, proof = waiting.pop()
        try:
            goals = apply(goal, typed(proof, dict))
            waiting += zip(goals, typed(proof.get("then", []), list), strict=True)
        except (TypeError, ValueError, IndexError) as error:
            raise Obstacle(f"a step is malformed: {error}") from None
        if proof["rule"] == "lemma" and (proof["statement"], proof["given"]) not in lemmas:
            raise Obstacle("a lemma is used that the certificate does not prove first")
        done.append((goal, proof["rule"]))
    return done
