"""What the values of a step show against calling it an error, although it fails on every region."""

from __future__ import annotations

import re
from collections.abc import Sequence

from flint import arb, fmpq

from gemexact.algebra.balls import precise
from gemexact.checker.witness import Point
from gemexact.formula.nodes import Binder, Call, Number, Power
from gemexact.formula.numbers import ball
from gemexact.manuscript.document.claims import Claim
from gemexact.manuscript.document.survey import Outcome, Sample, Survey
from gemexact.proof.verdict import listed

_FAR = fmpq(1009)


def _pairs(samples: Sequence[Sample]) -> list[tuple[arb, arb]]:
    sides = (x.sides for x in samples)
    return [(ball(a), ball(b)) for a, b in sides if a is not None and b is not None]


def _is_formal(survey: Survey) -> bool:
    """Whether a series holds the powers of a symbol, so that it need not converge."""
    series = (x for x in survey.statement.typed.walk() if isinstance(x, Binder))
    return any(
        isinstance(y, Power) and y.args[0].names() and x.index.text in y.args[1].names()
        for x in series
        for y in x.term.walk()
    )


def _is_rounded(survey: Survey, samples: Sequence[Sample]) -> bool:
    typed, pairs = survey.statement.typed, _pairs(samples)
    decimal = any(isinstance(x, Number) and re.search(r"\.\d", x.text) for x in typed.walk())
    alone = [x.text for x in typed.args if isinstance(x, Number)]
    if alone and not typed.names() and (decimal or len(alone[0]) > 1):
        if all(abs(a - b) < 10.0 ** -len(alone[0].partition(".")[2]) for a, b in pairs):
            return True
    return decimal and 2 * sum(abs(a - b) < abs(a) / 20 for a, b in pairs) > len(pairs)


def _is_near_miss(survey: Survey, name: str, samples: Sequence[Sample]) -> bool:
    """Whether the sides are in a fixed ratio, or alike for large values, as after a slip."""
    far = _pairs([survey.at(Point({**x.point.values, name: _FAR})) for x in samples[:1]])
    ratios = [a / b for a, b in _pairs(samples) if not b.contains(0)]
    fixed = len(ratios) > 1 and all(x.overlaps(ratios[0]) for x in ratios)
    return fixed or any(abs(abs(a) - abs(b)) < abs(a) / 20 for a, b in far)


def _holds_at_two_values(survey: Survey, name: str, sample: Sample) -> bool:
    def holds(value: int) -> bool:
        return bool((other := survey.moved(sample.point, name, fmpq(value))) and other.holds)

    return not re.match("p|q|theta", name) and holds(1) and (holds(0) or holds(-1))


def _holds_if_imaginary(survey: Survey, sample: Sample) -> bool:
    typed = survey.statement.typed
    if "i" not in survey.reals or any(
        isinstance(x, Binder) or (isinstance(x, Call) and x.function.counts) for x in typed.walk()
    ):
        return False
    import sympy

    from gemexact.formula.twins import tree_to_sympy

    values = {x: sympy.Float(int(v.p), 40) / int(v.q) for x, v in sample.point.values.items()}
    left, right = (tree_to_sympy(x, values | {"i": sympy.I}).evalf(40) for x in typed.args)
    gap = abs(left - right).evalf(40)
    return bool(gap.is_Number and gap.is_finite and gap <= 1e-25 * (1 + abs(left).evalf()))


def objection(survey: Survey, claim: Claim) -> str:
    """Why the failing samples may show no error, or nothing."""
    finite = [x for x in survey.samples if x.outcome is Outcome.DIFFER]
    if not finite and _is_formal(survey):
        return "its series may be a formal one"
    with precise():
        if finite and _is_rounded(survey, finite):
            return "its numbers may be rounded"
    left, right = survey.dependence(0), survey.dependence(1)
    if left != right:
        names = listed(sorted(left - right or right - left), 3)
        return f"only the {'left' if left - right else 'right'} side depends on {names}"
    if survey.statement.typed.text != "==":
        return "it may be a condition" * (claim.lone and not survey.statement.given)
    with precise():
        if claim.lone and len(left) == 1 and not _is_near_miss(survey, min(left), finite):
            return f"it may be an equation to solve for {min(left)}"
    for name in survey.symbols if claim.two_valued and finite else ():
        if _holds_at_two_values(survey, name, finite[0]):
            return f"it holds if {name} takes only two values"
    if finite and _holds_if_imaginary(survey, finite[0]):
        return "it holds if i is the imaginary unit"
    return ""
