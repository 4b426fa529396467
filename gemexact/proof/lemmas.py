"""Lemmas with stored proofs. A certificate that uses one carries its proof, so none is trusted."""

from __future__ import annotations

import json
from functools import cache
from importlib.resources import files
from typing import Any

from gemexact.checker.replay import steps_of
from gemexact.checker.rules.steps import Proof

# It counts the partitions with one point marked, and those with one block marked.
FIRST_BLOCK = {
    "statement": "Sum((s*(n - m) + t)*rf(1 - a, n - m - 1)*stirling(m, k - 1, a)/((n - m)!*m!),"
    " (m, k - 1, n - 1)) == (s*n + t*k)*stirling(n, k, a)/n!",
    "given": "1 <= k <= n",
}


_ABEL = "Sum(binomial(n, k)*(x + k)^(k - {})*(y + n - k)^(n - k - {}), (k, 0, n)) == "
# Abel's sums, by what their two exponents lack.
ABEL = {
    (0, 0): _ABEL.format(0, 0) + "n!*Sum((x + y + n)^j/j!, (j, 0, n))",
    (1, 0): _ABEL.format(1, 0) + "(x + y + n)^n/x",
    (0, 1): _ABEL.format(0, 1) + "(x + y + n)^n/y",
    (1, 1): _ABEL.format(1, 1) + "(x + y)*(x + y + n)^(n - 1)/(x*y)",
}
# The nth difference of a power.
DIFFERENCE = (
    "Sum((-1)^k*binomial(n, k)*(x + k)^m, (k, 0, n))"
    " == (-1)^n*n!*Sum(binomial(m, j)*x^(m - j)*stirling2(j, n), (j, 0, m))"
)
# The same for a rising factorial.
RISING_DIFFERENCE = (
    "Sum((-1)^k*binomial(n, k)*rf(x - k*a, m), (k, 0, n))"
    " == a^n*n!*Sum(binomial(m, j)*rf(x, m - j)*stirling(j, n, a), (j, 0, m))"
)
BINOMIAL = "Sum(binomial(n, k)*x^k, (k, 0, n)) == (1 + x)^n"


@cache
def _stored() -> list[dict[str, Any]]:
    """Each lemma may use those before it."""
    return list(json.loads(files(__package__).joinpath("lemmas.json").read_text("utf-8")))


def lemma_step(statement: str, factor: Any, **values: object) -> Proof:
    """The step that takes away a multiple of a stored lemma, at these values of its symbols."""
    texts = {name: str(value) for name, value in values.items()}
    return {
        "rule": "lemma",
        "statement": statement,
        "given": "",
        "values": texts,
        "factor": factor,
    }


def first_block(values: Any, factor: Any) -> Proof:
    """The step that uses the first-block identity, at values of its n, k, a, s and t."""
    return {"rule": "lemma", **FIRST_BLOCK, "values": dict(zip("nkast", values)), "factor": factor}


def _needed(statements: set[str]) -> list[dict[str, Any]]:
    found: list[dict[str, Any]] = []
    for lemma in _stored()[::-1]:
        if lemma["statement"] in statements:
            found.insert(0, lemma)
            statements = statements | _used(lemma["proof"])
    return found


def _used(proof: Proof) -> set[str]:
    return {step["statement"] for step in steps_of(proof) if step["rule"] == "lemma"}


def lemmas_for(proof: Proof) -> dict[str, Any]:
    """What a certificate with this proof must hold besides."""
    return {"lemmas": _needed(used)} if (used := _used(proof)) else {}


def migrated(data: dict[str, Any]) -> dict[str, Any]:
    """A certificate of format 1, in which the first-block identity was a rule, with the lemma."""
    used = []

    def step(x: dict[str, Any]) -> dict[str, Any]:
        if x.get("rule") != "convolution" or not isinstance(x.get("parameters"), list):
            return x
        used.append(x)
        return first_block(x["parameters"], x.get("factor")) | {"then": x.get("then", [])}

    new = json.loads(json.dumps(data), object_hook=step)
    return new | {"lemmas": _needed({FIRST_BLOCK["statement"]})} if used else data
