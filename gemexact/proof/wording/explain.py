"""An accepted proof in a few readable lines. Formulas stand between backquotes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

from gemexact.algebra.clock import GIVING_UP, briefly
from gemexact.checker.kinds import KINDS
from gemexact.checker.parts import TAILS
from gemexact.checker.region import Region
from gemexact.checker.replay import steps_of
from gemexact.checker.rules.steps import Proof
from gemexact.checker.terms import DUMMY, Factor, Term, index_of, is_real
from gemexact.errors import LimitError
from gemexact.formula.nodes import Derivative, Integral, Limit, Node
from gemexact.formula.parser import parse
from gemexact.formula.unparse import unparse
from gemexact.proof.wording.writing import (
    positive_text,
    product_text,
    ratio_text,
    sum_text,
    terms_text,
)

_MOST_LINES = 30
_LONGEST = 600
_METHODS = {
    "total": "induction on the first part",
    "mark": "products over the parts",
    "induction": "induction",
    "telescope": "telescoping",
    "lemma": "a lemma that it proves",
    "exchange": "exchanging sums",
    "antiderivative": "comparing integrands",
    "termwise": "inner sums",
    "summand": "products over the parts",
    "differences": "telescoping",
    "identity": "classical identities",
    "bound": "a gap of evident sign",
    "multiplication": "Gauss's multiplication formula",
    "split": "cases",
    "residues": "cases",
    "integrality": "cases",
}
_CALCULUS: dict[type[Node], str] = {
    Integral: "convergent integrals",
    Limit: "asymptotic expansions",
    Derivative: "differentiation",
}
_SENTENCES = {
    "cancel": "like terms cancel",
    "multiplication": "like terms cancel, by Gauss's multiplication formula",
    "undefined": "a side is undefined",
    "extend": "join two ranges of integration",
    "differentiate": "use the chain rule",
    "clear": "clear the denominators",
    "exchange": "exchange two sums",
    "differences": "each term of the sum is a difference, of a formula in the certificate",
    "coefficient": "take out the common value of your function",
    "gather": "write the sums over the parts as one",
}


def method(proof: Proof, tree: Node) -> str:
    """The kinds of step in the proof of a formula, and their number."""
    steps = list(steps_of(proof))
    kinds = dict.fromkeys(_CALCULUS.get(type(x)) for x in tree.walk())
    used = dict.fromkeys(
        f"the {step['name']} series" if step["rule"] == "series" else _METHODS.get(step["rule"])
        for step in steps
        if step["rule"] != "telescope" or step["antidifference"]
    )
    names = [name for name in (*kinds, *used) if name] or ["like terms cancel"]
    return f"{', '.join(names)}; the checker accepted its {len(steps)} step{'s' * bool(steps[1:])}"


class _Writer:
    def __init__(self, region: Region) -> None:
        self._field = region.field
        self._region = region.with_facts(())
        own = (x for x in region.field.names if x.startswith("_"))
        self._names = {
            x: f"nu_{x[2:]}" if x in TAILS else f"{'t' if is_real(x) else 'i'}{x}" for x in own
        }

    def _formula(self, data: object, write: Callable[[], str]) -> str:
        if len(str(data)) <= _LONGEST:
            # A short polynomial may be too high in degree to factor.
            with suppress(LimitError, *GIVING_UP):
                return f"`{write()}`"
        return "a long formula in the certificate"

    def _term(self, data: list[Any]) -> Term:
        scale, *factors = data
        read = self._field.read
        return Term(
            read(scale), tuple((Factor(KINDS[k], (*map(read, x),)), e) for k, *x, e in factors)
        )

    def terms(self, data: list[Any]) -> str:
        if any(isinstance(term[-1], dict) for term in data):
            return "a sum in the certificate"
        if any(factor[0] not in KINDS for term in data for factor in term[1:]):
            return "a formula in the certificate"
        return self._formula(
            data, lambda: terms_text(map(self._term, data), self._region, self._names)
        )

    def relation(self, form: str, relation: str) -> str:
        return self._formula(
            form, lambda: positive_text(self._field.read(form), relation, self._names)
        )

    def _recurrence(self, entries: list[Any]) -> str:
        names = sorted({x for shift, _ in entries for x in shift})
        variables, parts = self._field.variables, []
        for shift, coefficient in entries:
            point = ", ".join(
                ratio_text(variables[x] + shift.get(x, 0), self._names) for x in names
            )
            parts.append(
                product_text(self._field.read(coefficient), {f"D({point})": 1}, self._names)
            )
        return f"{sum_text(parts)} == 0"

    def sentence(self, step: Proof) -> str:
        rule, index = (
            step["rule"],
            self._formula("", lambda: ratio_text(index_of(self._field), self._names)),
        )
        if rule == "identity":
            return f"use the {step['name'].rstrip(' 0123')}"
        if rule == "termwise":
            value = self.terms(step["value"])
            return f"the inner sums are {value}" if step["nested"] else "compare the summands"
        if rule == "summand":
            text = f"{step['factor']}*({step['term']})"
            return f"each term of the sum is {self._formula(text, lambda: text)}"
        if rule == "bound":
            text = step["formula"]
            return (
                f"the gap between the sides is {self._formula(text, lambda: text)}, of evident sign"
            )
        if rule == "exponentiate":
            return f"put `log({step['name']})` for `{step['name']}`"
        if rule == "telescope" and (terms := step["antidifference"]):
            return f"the sum over {index} telescopes, with antidifference {self.terms(terms)}"
        if rule == "antiderivative":
            value = f"the derivative of {self.terms(step['value'])}" if step["value"] else "0"
            return f"the integrands add up to {value}"
        if rule == "series":
            return f"{self.terms([step['term']])} is the term of the {step['name']} series"
        if rule == "induction":
            entries = step["recurrence"]
            equation = self._formula(entries, lambda: self._recurrence(entries))
            return f"the difference `D` of the sides is 0 by induction, from {equation}"
        if rule == "lemma":
            return f"use the lemma `{step['statement']}`"
        if rule == "total":
            over = "with `k` parts" if step["by_length"] else "of `n`"
            value = self._formula(step["value"], lambda: str(step["value"]))
            return f"over the compositions {over}, the sum is {value}"
        if rule == "unfold":
            return "; ".join(self._hints(step))
        return _SENTENCES.get(rule, "")

    def _hints(self, step: Proof) -> Iterator[str]:
        for label, text in (step.get("changes") or {}).items():
            if isinstance(change := parse(text), Integral):
                value = self._formula(text, partial(unparse, change.term))
                yield f"put {value} for `{label.partition('#')[0]}`"
        if values := ", ".join((step.get("lemmas") or {}).values()):
            inner = "sums and integrals" if DUMMY in self._field.places else "sums"
            yield f"the inner {inner} are {self._formula(values, lambda: values)}"

    def labels(self, step: Proof) -> list[str]:
        rule, count = step["rule"], len(step["then"])
        if rule == "split":
            return [f"if {self.relation(step['form'], x)}" for x in (">", "<", "==")]
        if rule == "residues":
            x, modulus = step["name"], step["modulus"]
            return [f"with `{modulus}*{x} + {r}` for `{x}`" for r in range(count)]
        if rule == "integrality":
            return [f"if `{step['form']}` is {x} integer" for x in ("an", "no")]
        if rule == "induction":
            return ["the step", *["a start"] * (count - 1)]
        if rule in ("termwise", "summand", "differences", "antiderivative"):
            return ["that is so", "then"]
        if rule == "total":
            return ["the first part's factor", *["its recursion"] * (count - 2), "then"]
        return [f"part {i}" for i in range(1, count + 1)]

    def lines(self, step: Proof, label: str, depth: int) -> Iterator[str]:
        sentences: list[str] = []
        while True:
            sentences += filter(None, [self.sentence(step)])
            cases = list(zip(self.labels(step), step["then"])) if step.get("then") else []
            cases = [(name, case) for name, case in cases if case["rule"] != "empty"]
            if len(cases) != 1:
                break
            step = cases[0][1]
        if line := f"{label}: " * bool(label) + "; ".join(sentences):
            yield "  " * depth + line.rstrip()
        for name, case in cases:
            yield from self.lines(case, name, depth + bool(line))


def explain(proof: Proof, region: Region) -> tuple[str, ...]:
    """The lines of a proof whose first goal has this region."""
    with briefly():
        lines = list(islice(_Writer(region).lines(proof, "", 0), _MOST_LINES + 1))
    return (
        *lines[:_MOST_LINES],
        *["(the certificate holds the rest)"] * (len(lines) > _MOST_LINES),
    )
