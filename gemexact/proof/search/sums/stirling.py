"""Steps for generalized Stirling numbers, from their triangular recurrence."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from gemexact.algebra.ratio import Ratio
from gemexact.checker.arithmetic import multiply
from gemexact.checker.collect import collect
from gemexact.checker.goals import Zero
from gemexact.checker.kinds.gamma import GAMMA, rising
from gemexact.checker.obstacles import Unsettled
from gemexact.checker.region import Region
from gemexact.checker.rules.steps import Proof
from gemexact.checker.terms import Term, Terms, index_name, index_of
from gemexact.hypergeometric.linear import common_denominator, dependency
from gemexact.proof.lemmas import first_block
from gemexact.proof.search.shapes import pure, regularized, shift_ratio, simplified, stirling_of
from gemexact.proof.search.steps import span_arguments, write_term

_LARGEST_ORDER = 6


def _slopes(args: tuple[Ratio, ...], shift: dict[str, int]) -> list[int | None]:
    values = {x: args[0].field.variables[x] + step for x, step in shift.items()}
    return [(x.substitute(values) - x).whole for x in args]


def row_recurrence(term: Term, name: str, region: Region) -> list[Ratio] | None:
    """For the sum of h(n, k) S(n, k) over k: each later row is a sum over this one."""
    index = index_name(region.field)
    if not (found := stirling_of(term)):
        return None
    (_, args, _), rest = found
    across, down = (shift_ratio(pure(rest), {x: 1}, region) for x in (index, name))
    slopes = _slopes(args, {index: 1}) + _slopes(args, {name: 1})
    if across is None or down is None or slopes != [0, 1, 0, 1, 0, 0]:
        return None
    (n, k, alpha), later, rows = args, rest.scale, [rest.scale]
    for order in range(1, _LARGEST_ORDER + 1):
        row = later = later.shift(name) * down
        for level in reversed(range(order)):
            row = row.shift(index) * across + (n + level - k * alpha) * row
        rows.append(row)
        if coefficients := dependency(rows, index):
            return coefficients
    return None


def triangle(goal: Zero) -> Iterator[Proof]:
    """Induction by the recurrence of one Stirling number that stands in no sum."""
    region = goal.region
    singles = [found for _, t in goal.groups if not t.span and (found := stirling_of(t))]
    if not singles:
        return
    (_, args, _), rest = max(singles, key=lambda s: abs((s[0].args[0] - s[0].args[1]).offset()))
    n, k, alpha = args
    if not n.names:
        raise Unsettled(k)
    if k == 0:
        raise Unsettled(n)
    names = sorted((n.names | k.names) & region.integers)[:4]
    shifts = [dict(zip(names, steps)) for steps in product((0, -1, 1), repeat=len(names))]
    weights: list[tuple[dict[str, int], Ratio]] = [({}, region.field.one)]
    for target, weight in (([-1, -1, 0], region.field.one), ([-1, 0, 0], n - 1 - k * alpha)):
        shift = next((s for s in shifts if _slopes(args, s) == target), None)
        if shift and (ratio := shift_ratio(rest, shift, region)):
            weights.append(({x: step for x, step in shift.items() if step}, -weight / ratio))
    if len(weights) == 2 or (len(weights) == 3 and len(singles) == 1):
        below = common_denominator(weight for _, weight in weights)
        yield {"rule": "induction", "recurrence": [[s, str(w * below)] for s, w in weights]}


def block_weight(size: Ratio, alpha: Ratio) -> Term:
    """(1 - alpha)_{size - 1}/size!, formally."""
    weight = GAMMA(size - alpha).times(GAMMA(size + 1, exponent=-1))
    return weight.times(GAMMA(1 - alpha, exponent=-1))


def with_first_columns(terms: Terms, region: Region) -> Terms:
    """The terms with a rising factorial for each stirling(n, 1, alpha)."""
    for place, term in enumerate(terms):
        if (found := stirling_of(term)) and not term.spans:
            (_, (n, k, alpha), _), rest = found
            if k == 1 and region.holds(n - 1):
                new = multiply([rest], rising(1 - alpha, n - 1, region))
                others = [*terms[:place], *new, *terms[place + 1 :]]
                return with_first_columns([x.total for x in collect(others, region)], region)
    return terms


def convolution(term: Term, goal: Zero) -> Proof | None:
    """For a sum over the size of one block, of the Stirling number of the others."""
    region, name, index = goal.region, index_name(goal.region.field), index_of(goal.region.field)
    if not (found := stirling_of(term)) or not term.span or term.span[1] is None:
        return None
    (_, args, _), rest = found
    (rows, columns, alpha), (slope, *others) = args, _slopes(args, {name: 1})
    if slope not in (1, -1) or others != [0, 0] or region.is_pole(1 - alpha):
        return None
    if rows != index:
        offset = str((index * slope - rows) * slope)
        return {"rule": "reindex", **span_arguments(term.span), "sign": slope, "offset": offset}
    low, high = term.span[0], term.span[1]
    for n in (high + 1, high, high + 2):
        known = block_weight(n - index, alpha).times(GAMMA(index + 1, exponent=-1))
        left = simplified(rest.times(known.power(-1)), region)
        linear, below = left.scale.sides()
        if name in pure(left).names | below.names or linear.degree(name) > 1:
            continue
        if (columns - low).whole is None:
            region.require(columns - low)
            return {"rule": "cut", **span_arguments(term.span), "after": str(columns - 1)}
        line = -linear.coefficient(name, 1), linear.substitute({name: n})
        factor = write_term(regularized(pure(left).scaled(below.inverse()), region))
        return first_block(map(str, (n, columns + 1, alpha, *line)), factor)
    return None
