"""Deciding the catalogue's statements."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import overload

from gemexact import limits
from gemexact.catalog.pitman_yakubovich import CLAIMS, Claim
from gemexact.catalog.routes import Routes
from gemexact.combinatorics.sizes import read_count
from gemexact.errors import InputError, quote
from gemexact.proof.cases import check_cases
from gemexact.proof.verdict import Verdict

UP_TO = 8
_BY_LABEL = {claim.label: claim for claim in CLAIMS}


@overload
def verify(label: str, *, as_printed: bool = False, up_to: int = UP_TO) -> Verdict: ...
@overload
def verify(
    label: None = None, *, as_printed: bool = False, up_to: int = UP_TO
) -> list[Verdict]: ...
def verify(
    label: str | None = None, *, as_printed: bool = False, up_to: int = UP_TO
) -> Verdict | list[Verdict]:
    """Check one built-in statement, or all of them, for samples of up to `up_to` points.

    A misprinted statement is checked in its corrected form, unless `as_printed`.

    >>> print(verify("4.4", as_printed=True).status, verify("4.4", up_to=4).status)
    refuted checked
    """
    verdicts = verify_all([] if label is None else [label], as_printed, up_to)
    return verdicts if label is None else verdicts[0]


def verify_all(labels: Sequence[str], as_printed: bool, up_to: object) -> list[Verdict]:
    claims = list(map(find_claim, labels)) or CLAIMS
    up_to = read_count(up_to, "up_to")
    if up_to < 2:
        raise InputError("a check needs samples of 2 points or more. Choose a larger bound.")
    limits.VERIFY.require(up_to)
    routes = Routes(up_to)
    return [_decide((as_printed and claim.misprint) or claim, routes) for claim in claims]


def find_claim(label: object) -> Claim:
    if not isinstance(label, str):
        raise InputError(f'the label {quote(label)} is not text. Write it in quotes, as "4.3".')
    number = label.strip().upper().removeprefix("PY:").strip("() ")
    if f"PY:{number}" not in _BY_LABEL:
        known = ", ".join(name.removeprefix("PY:") for name in _BY_LABEL)
        raise InputError(f"no statement has the label {quote(label)}. Choose from {known}.")
    return _BY_LABEL[f"PY:{number}"]


def _decide(claim: Claim, routes: Routes) -> Verdict:
    scope = claim.scope.format(routes.up_to)
    return replace(
        check_cases(claim.cases(routes), statement=claim.statement, scope=scope),
        label=claim.label,
        assumes=claim.assumes,
        misprint=_decide(claim.misprint, routes) if claim.misprint else None,
    )
