"""Matching an infinite sum to a classical series, up to a part that telescopes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from math import prod

from flint import fmpq

from gemexact.algebra.ratio import Ratio
from gemexact.checker.goals import Zero
from gemexact.checker.kinds.gamma import GAMMA, rising_product
from gemexact.checker.kinds.polygamma import POLYGAMMA
from gemexact.checker.kinds.power import POWER
from gemexact.checker.kinds.stirling import STIRLING, STIRLING2
from gemexact.checker.region import Region
from gemexact.checker.rules.steps import Proof
from gemexact.checker.terms import Factor, Term, index_name, index_of
from gemexact.hypergeometric.gosper import normal_form, telescoper
from gemexact.proof.search.shapes import pure, regularized, shift_ratio, simplified
from gemexact.proof.search.steps import Move, Plan, identity, span_arguments, tentative, write_term
from gemexact.proof.search.sums.ansatz import modulo
from gemexact.proof.search.sums.antidifferences import poles
from gemexact.proof.search.sums.telescoping import telescope

_MOST_COLUMNS = 4


def _intercepts(polynomial: Ratio, name: str) -> list[Ratio] | None:
    """The c with polynomial = constant * prod(k + c)."""
    factors = [(f, e) for f, e in polynomial.factors()[1] if name in f.names]
    if any(f.degree(name) > 1 for f, _ in factors):
        return None
    return [f.coefficient(name, 0) / f.leading(name) for f, e in factors for _ in range(e)]


def _square_root(z: Ratio) -> Ratio | None:
    constant, factors = z.factors()
    root = z.field.number(fmpq(abs(constant.p).isqrt(), constant.q.isqrt()))
    root = prod((factor ** (e // 2) for factor, e in factors), start=root)
    return root if root * root == z else None


def _candidates(
    term: Term, ratio: Ratio, low: Ratio, region: Region
) -> Iterator[tuple[str, list[Ratio], Ratio, Ratio]]:
    """A series, its parameters, its start, and its term over the special factors of this one."""
    name, index = index_name(region.field), index_of(region.field)
    if name not in ratio.names:
        if ratio == 1:
            yield "Basel", [], low, (index - low + 1) ** -2
        else:
            yield "logarithmic", [ratio], low, (index - low + 1) ** -1
            if root := _square_root(ratio):
                yield "artanh", [root], low, (index * 2 - low * 2 + 1) ** -1
            elif ratio != -1 and (root := _square_root(-ratio)):
                yield "arctan", [root], low, (index * 2 - low * 2 + 1) ** -1
    a, b, c = normal_form(ratio * (term.scale.shift(name) / term.scale), name)
    upper, lower, z = _intercepts(a, name), _intercepts(b, name), (a / b).leading(name)
    if upper is None or lower is None:
        return
    for place, factorial in enumerate(lower):
        if region.is_integer(factorial):
            start = 1 - factorial
            shifted = [x + start for x in (*upper, *lower[:place], *lower[place + 1 :])]
            if (len(upper), len(lower)) == (2, 2) and z == 1 and 0 in shifted[:2]:
                others = [x + 1 for x in (shifted[0] + shifted[1], shifted[2])]
                yield "digamma", others, start + 1, term.scale / c
            elif (len(upper), len(lower)) == (2, 2) and z == 1:
                yield "Gauss", shifted, start, term.scale / c
            elif (len(upper), len(lower)) == (2, 2):
                first, second, third = shifted
                for a, b in ((first, second), (second, first)):
                    if z == -1 and third == 1 + a - b:
                        yield "Kummer", [a, b], start, term.scale / c
                if z * 2 == 1 and third * 2 == 1 + first + second:
                    yield "second Gauss", [first, second], start, term.scale / c
                if z * 2 == 1 and first + second == 1:
                    yield "Bailey", [first, third], start, term.scale / c
            elif not upper and len(lower) == 2 and (root := _square_root(z * 4)):
                yield "cosh" if shifted[0] * 2 == 1 else "sinh", [root], start, term.scale / c
            elif not upper and len(lower) == 2 and (root := _square_root(z * -4)):
                yield "cosine" if shifted[0] * 2 == 1 else "sine", [root], start, term.scale / c
            elif len(upper) <= len(lower) == 1:
                yield "binomial" if upper else "exponential", [z, *shifted], start, term.scale / c


def _lifted(term: Term, name: str, start: Ratio) -> Term:
    """If a gamma has a pole at the start, the same term with none above or below the line."""
    firsts = {
        f: f.args[0].substitute({name: start}).whole for f, _ in term.factors if f.kind is GAMMA
    }
    poles = {f: 1 - z for f, z in firsts.items() if z is not None and z < 1}
    if any(f in poles and e > 0 for f, e in term.factors):
        for factor, e in (item for item in term.factors if item[0] in poles):
            z, steps = factor.args[0], poles[factor]
            term = term.times(GAMMA(z + steps, exponent=e)).times(GAMMA(z, exponent=-e))
            term = term.scaled(rising_product(z, steps) ** -e)
    return term


def _by_ratio(term: Term, goal: Zero) -> Iterator[Proof]:
    region, name = goal.region, index_name(goal.region.field)
    if (ratio := shift_ratio(pure(term), {name: 1}, region)) is None:
        return
    for series_name, parameters, start, scale in _candidates(term, ratio, term.spans[0][0], region):
        if found := telescoper(ratio, [scale, term.scale], name):
            first, second = found.coefficients
            if first:
                summand = pure(term).scaled(-scale * first / second)
                summand = regularized(_lifted(summand, name, start), region)
                yield {
                    "rule": "series",
                    "name": series_name,
                    "parameters": list(map(str, parameters)),
                    "term": write_term(summand),
                    "start": str(start),
                }


def _generating_function(number: Factor, z: Ratio) -> tuple[str, dict[str, Ratio]]:
    """The name of the exponential one for this Stirling number, and the values of its symbols."""
    values = {"k": number.args[1], "z": z}
    if number.kind is STIRLING and number.args[2]:
        return "generating function of stirling", values | {"a": number.args[2]}
    which = "second" if number.kind is STIRLING2 else "first"
    return f"generating function of the {which} kind", values


def _by_columns(term: Term, goal: Zero) -> Move | None:
    """For a series that is, up to a part that telescopes, a combination of the exponential
    generating functions of neighbouring columns of Stirling numbers, as their derivatives are."""
    region, name, index = goal.region, index_name(goal.region.field), index_of(goal.region.field)
    numbers = [f for f, e in term.factors if f.kind in (STIRLING, STIRLING2) and e == 1]
    if len(numbers) != 1 or (numbers[0].args[0] - index).whole is None:
        return None
    kind, (rows, column, *alpha), _ = numbers[0]
    rest = term.over().times(kind(rows, column, *alpha, exponent=-1)).times(GAMMA(index + 1))
    ratio = shift_ratio(rest, {name: 1}, region)
    if ratio is None or ratio.degree(name) or any(name in x.names for x in (column, *alpha)):
        return None
    z = ratio.leading(name)
    constant = pure(simplified(rest.times(POWER(z, -index)), region))
    if name in constant.names:
        return None
    unit = constant.times(POWER(z, index)).times(GAMMA(index + 1, exponent=-1))
    depth = min(max(term.scale.degree(name), 0) + 2, _MOST_COLUMNS)
    columns = [kind(index, column - i, *alpha) for i in range(depth + 1)]
    if (found := modulo(term, [x.times(unit) for x in columns], goal)) is None:
        return None
    weights, primitive = found
    steps = []
    for number, weight in ((x, y) for x, y in zip(columns, weights) if y):
        title, values = _generating_function(number.factors[0][0], z)
        steps.append(identity(title, regularized(constant.scaled(weight), region), **values))
    low = term.spans[0][0]
    if (gap := (low - column).whole) is None:
        return None
    last = telescope(primitive, (low if gap > 0 else column, None), goal)
    return Move([*steps, last], final=False)


def _instances(term: Term, region: Region) -> Iterator[tuple[str, dict[str, Ratio], Term]]:
    """A classical equation that may fit, values of its symbols, and the term of its series."""
    name, index = index_name(region.field), index_of(region.field)
    over_factorial = GAMMA(index + 1, exponent=-1)
    for factor, _ in (item for item in term.factors if item[1] == 1):
        kind, args, _ = factor
        if kind in (STIRLING, STIRLING2) and args[0] == index:
            rest = term.over().times(kind(*args).times(over_factorial).power(-1))
            if (z := shift_ratio(rest, {name: 1}, region)) and name not in z.names:
                own = kind(*args).times(over_factorial).times(POWER(z, index))
                yield *_generating_function(factor, z), own
            z = shift_ratio(term.over().times(kind(*args).power(-1)), {name: 1}, region)
            if kind is STIRLING2 and z and name not in z.names:
                own, values = kind(*args).times(POWER(z, index)), {"k": args[1], "z": z}
                yield "ordinary generating function of the second kind", values, own
        elif kind is POWER and args[0].degree(name) == 1 and name not in args[1].names:
            z, base = args[1] + term.scale.degree(name), args[0] / args[0].leading(name)
            if name not in (base - index).names and not term.spans[0][0]:
                own = POWER(args[0], z).times(POWER(args[0].leading(name), -z))
                yield "zeta series", {"s": -z, "a": base - index}, own
            own = POWER(index, z).times(over_factorial)
            rest = simplified(term.over().times(own.power(-1)), region)
            if (x := shift_ratio(rest, {name: 1}, region)) and name not in x.names:
                yield "formula of Dobinski", {"m": z, "z": x}, own.times(POWER(x, index))


def _by_identity(term: Term, goal: Zero) -> Iterator[Proof]:
    region, name, index = goal.region, index_name(goal.region.field), index_of(goal.region.field)
    for title, values, own in _instances(term, region):
        if name not in (multiple := simplified(term.over().times(own.power(-1)), region)).names:
            yield identity(title, regularized(multiple, region), **values)
    for factor, _ in term.factors:
        if factor.kind in (STIRLING, STIRLING2) or (factor.kind is POWER and factor.args[1].names):
            plain = (
                shift_ratio(
                    pure(term).times(Term(index.field.one, ((factor, -1),))), {name: 1}, region
                )
                == 1
            )
            offset = term.spans[0][0] if plain else index - factor.args[0]
            if offset and name not in offset.names and region.is_integer(offset):
                arguments = span_arguments(term.spans[0])
                yield {"rule": "reindex", **arguments, "sign": 1, "offset": str(offset)}
            break


def euler_sum(term: Term) -> Proof | None:
    """For a series of harmonic numbers over one power of the index."""
    field, name = term.scale.field, index_name(term.scale.field)
    moving = [(f, e) for f, e in term.factors if name in f.names]
    if term.spans[0][1] is not None or [(f.kind, e) for f, e in moving] != [(POLYGAMMA, 1)]:
        return None
    (order, z), fractions = moving[0][0].args, list(poles(term.scale, name))
    if (
        order
        or (z - index_of(field)).whole is None
        or [(x - z).whole is None for _, x, _ in fractions] != [False]
    ):
        return None
    ((c, _, q),) = fractions
    rest = Term(c / 2, tuple(item for item in term.factors if item not in moving))
    return identity("Euler sum", rest, q=q) if q > 1 else None


def series(term: Term, goal: Zero) -> Iterator[Plan]:
    """The steps that may evaluate a series."""
    if term.spans[0][1] is None:
        yield from (step.copy for step in _by_ratio(term, goal))
        yield from (tentative(step.copy) for step in _by_identity(term, goal))
        yield partial(_by_columns, term, goal)
