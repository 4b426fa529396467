"""Guessing the closed form or the recurrence of a sum. A guess is proved before anyone sees it."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

from gemexact.algebra.clock import OutOfTime, remaining, within
from gemexact.algebra.ratio import Ratio
from gemexact.checker.arithmetic import multiply
from gemexact.checker.collect import collect
from gemexact.checker.goals import Zero
from gemexact.checker.kinds.gamma import GAMMA
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.products import closed_product
from gemexact.checker.region import Region
from gemexact.checker.rules.steps import Proof
from gemexact.checker.terms import Term, Terms, index_name, index_of, require_regular
from gemexact.errors import LimitError
from gemexact.hypergeometric.linear import dependency
from gemexact.hypergeometric.petkovsek import hypergeometric_solutions
from gemexact.proof.search.cases import in_general
from gemexact.proof.search.shapes import (
    ends_by_itself,
    is_recurrent,
    pure,
    regularized,
    shift_ratio,
    slow_degree,
)
from gemexact.proof.search.steps import Advice
from gemexact.proof.search.sums.antidifferences import antidifference
from gemexact.proof.search.sums.closing import Reduction, reduced, reduction, with_plain_constants
from gemexact.proof.search.sums.recognition import in_bell_numbers, recognized, vanishing_region
from gemexact.proof.search.sums.recurrences import (
    Recurrence,
    annihilator,
    general_annihilator,
    variables,
)


class Equation(NamedTuple):
    """sum(c_i S(name + i)) is the sum-free `right`."""

    name: str
    coefficients: list[Ratio]
    right: Zero
    advice: Advice | None = None


class Guess(NamedTuple):
    """A closed form and an equation, if found. `region` is where the first was derived."""

    region: Region
    terms: Terms | None = None
    equation: Equation | None = None
    advice: Advice | None = None  # The antidifference from which a hasty guess came.
    steps: tuple[Proof, ...] = ()  # Those that gave the closed form, if they needed no cases.


def _composed(outer: list[Ratio], inner: list[Ratio], name: str) -> list[Ratio]:
    result = [outer[0].field.zero] * (len(outer) + len(inner) - 1)
    for i, a in enumerate(outer):
        for j, b in enumerate(inner):
            result[i + j] += a * b.shift(name, i)
    return result


def _hasty_difference(term: Term, region: Region) -> Guess:
    with suppress(Obstacle, ZeroDivisionError):
        if term.span and term.span[1] is not None and (found := antidifference(term, region)):
            found = regularized(found, region)
            ends = found.at(term.span[1] + 1), found.at(term.span[0]).scaled(-1)
            for end in ends:
                require_regular(end, region)
            totals = [like.total for like in collect(ends, region)]
            return Guess(region, totals, None, Advice((found,), term.span))
    return Guess(region)


def _hasty_equation(goal: Zero, name: str) -> Equation | None:
    """Without working out the boundary terms."""
    term = goal.groups[0].total
    if not (found := annihilator(term, name, goal.region)) or not term.span:
        return None
    return Equation(name, found.coefficients, goal.holding([]), found.advice(term))


def _applied(recurrence: Recurrence, goal: Zero) -> Zero:
    name, coefficients, region = recurrence.name, recurrence.coefficients, goal.region
    n, order = region.field.variables[name], len(coefficients) - 1
    facts = [f._replace(form=f.form.shift(name, order)) for f in region.facts]
    shifted = enumerate(coefficients)
    terms = [t.substitute({name: n + i}).scaled(c) for i, c in shifted for t in goal.terms]
    return Zero(tuple(terms), region.with_facts([*region.facts, *facts]), goal.free)


def _equation(goal: Zero, name: str) -> Equation | None:
    operator = [goal.region.field.one]
    for _ in range(len(goal.groups) + 1):
        if not (sums := goal.sums):
            return Equation(name, operator, goal)
        if found := annihilator(term := max(sums, key=slow_degree), name, goal.region):
            advice = found.advice(term)
        elif general := general_annihilator(term, name, goal):
            found, advice = general
        else:
            return None
        goal = in_general(_applied(found, goal), partial(reduced, advice=advice))[1]
        operator = _composed(found.coefficients, operator, name)
    return None


def _start(operator: list[Ratio], name: str, region: Region) -> Ratio:
    """A value of the variable from which on the recurrence runs both ways."""
    n = region.field.variables[name]
    facts = (f for f, _ in region.facts if f.is_affine and f.coefficient(name, 1) == 1)
    lows = [n - form for form in facts if region.is_integer(form)] or [region.field.zero]
    start = max(lows, key=lambda low: (len(low.names), low.offset()))
    for end in (operator[0], operator[-1]):
        for factor, _ in end.factors()[1]:
            if factor.is_affine and name in factor.names:
                root = n - factor / factor.leading(name)
                passed = (root - start).whole is not None or region.holds(n - root, True)
                if passed and region.is_integer(root) and region.holds(root - start):
                    start = root + 1
    return start


def _product(ratio: Ratio, name: str, start: Ratio, region: Region) -> Terms:
    """The term with this ratio that is 1 at the start. It takes (2n)! before rf(1/2, n)."""
    field = region.field
    n, index = field.variables[name], index_of(field)

    def awkward(r: Ratio) -> list[tuple[Ratio, int]]:
        linear = [(f, e) for f, e in r.factors()[1] if f.is_affine and region.is_integer(f)]
        steep = [(f, e) for f, e in linear if abs(f.coefficient(name, 1).whole or 0) > 1]
        return sorted(steep, key=lambda item: -abs(item[0].leading(name).whole or 0))

    factorials = Term(field.one)
    for _ in range(20):
        weight = sum(abs(e) for _, e in awkward(ratio))
        tries = (
            GAMMA(
                f * (1 if (f.leading(name).whole or 0) > 0 else -1) - i,
                exponent=e // abs(e),
            )
            for f, e in awkward(ratio)
            for i in range(abs(f.leading(name).whole or 0))
        )
        for gamma in tries:
            rest = ratio / (shift_ratio(gamma, {name: 1}, region) or field.one)
            first = gamma.substitute({name: start})
            if sum(abs(e) for _, e in awkward(rest)) < weight and region.holds(
                first.factors[0][0].args[0], True
            ):
                ratio, factorials = rest, factorials.times(gamma).times(first.power(-1))
                break
        else:
            break
    body = Term(ratio.substitute({name: index}))
    return multiply([factorials], closed_product(body, index_name(field), start, n - 1, region))


def _solution(goal: Zero, equation: Equation, right: Zero) -> Guess | None:
    """A sum of hypergeometric terms that solves the equation and has the right first values."""
    name, operator = equation.name, equation.coefficients
    region, field = right.region, right.region.field
    ratios = [shift_ratio(like.total, {name: 1}, region) for like in right.groups]
    while ratios:  # Make the equation homogeneous.
        if (ratio := ratios.pop()) is None:
            return None
        outer = [-ratio.numerator, ratio.denominator]
        operator = _composed(outer, operator, name)
        scales = [r and outer[0] + outer[1] * r for r in ratios]
        ratios = [
            r and s and r * s.shift(name) / s for r, s in zip(ratios, scales) if s is None or s
        ]
    if len(operator) == 2 and operator[0]:
        solutions = [(-operator[0] / operator[1], field.one)]
    else:
        solutions = (
            list(islice(hypergeometric_solutions(operator, name), 20)) if operator[0] else []
        )
    if not solutions:
        return None
    start, order = _start(operator, name, region), len(operator) - 1
    n, index = field.variables[name], index_of(field)
    values: Terms = []  # The first values, as the coefficients of powers of the index.
    for i in range(order):
        first = guess(Zero(tuple(goal.terms), region, goal.free).substitute({name: start + i}))
        if first.terms is None:
            return None
        values += [term.scaled(index**i) for term in first.terms]
    columns = []
    for ratio, polynomial in solutions:
        column, running = field.zero, field.one
        for i in range(order):
            column += index**i * running * polynomial.substitute({name: start + i})
            running *= ratio.substitute({name: start + i})
        columns.append(column)
    region, terms = region.assume(n - start), []
    for _, value in collect(values, region):
        if (weights := dependency([*columns, value.scale], index_name(field))) is None:
            return None
        for weight, (ratio, polynomial) in zip(weights, solutions):
            if weight:
                multiple = [pure(value).scaled(-weight / weights[-1] * polynomial)]
                terms += multiply(multiple, _product(ratio, name, start, region))
    return Guess(region, [like.total for like in collect(terms, region)])


def _first_order(goal: Zero, name: str, operator: list[Ratio], right: Guess) -> Guess | None:
    """The solution of a recurrence of order 1 with this right side, by one more sum."""
    (first, second), n = operator, goal.region.field.variables[name]
    if right.terms is None or not first:
        return None
    start = _start(operator, name, right.region)
    if (initial := guess(goal.within(right.region).substitute({name: start})).terms) is None:
        return None
    region = right.region.assume(n - start)
    (unit,) = _product(-first / second, name, start, region)
    later = unit.substitute({name: n + 1}).scaled(second).power(-1)
    steps = [x.times(later).summed(name, (start, n - 1)) for x in right.terms]
    closed = guess(Zero((*initial, *steps), region, goal.free), varied=True)
    if closed.terms is None:
        return None
    return Guess(closed.region, [x.total for x in collect(multiply(closed.terms, [unit]), region)])


def _by_variation(goal: Zero, name: str) -> Guess | None:
    """Where a recurrence of order 1 leaves simpler sums."""
    term = max(goal.sums, key=slow_degree)
    if not (found := annihilator(term, name, goal.region)) or len(found.coefficients) != 2:
        return None
    right = in_general(_applied(found, goal), partial(reduced, advice=found.advice(term)))[1]
    return _first_order(goal, name, found.coefficients, guess(right))


def _by_reduction(goal: Zero, name: str, operator: list[Ratio]) -> Guess | None:
    """A homogeneous recurrence, whose order each hypergeometric solution lowers by 1."""
    if len(operator) == 2:
        return _first_order(goal, name, operator, Guess(goal.region, []))
    for ratio, polynomial in islice(hypergeometric_solutions(operator, name), 1):
        above, below = (ratio * polynomial.shift(name) / polynomial).sides()
        outer = [goal.region.field.zero]  # The quotient by the operator of that solution.
        for i in range(len(operator) - 1, 0, -1):
            outer.insert(
                0, (operator[i] + outer[0] * above.shift(name, i)) / below.shift(name, i - 1)
            )
        rest = _by_reduction(_applied(Recurrence(name, [-above, below]), goal), name, outer[:-1])
        return rest and _first_order(goal, name, [-above, below], rest)
    return None


def guess(goal: Zero, *, hasty: bool = False, varied: bool = False) -> Guess:
    """A `hasty` guess is for one sum. It ignores poles, and the terms at natural boundaries.

    A `varied` sum is the solution of a recurrence, and solving its own would give it again.
    """
    if any(like.total.spans[1:] for like in goal.groups) or (hasty and len(goal.groups) != 1):
        return Guess(goal.region)
    if hasty and slow_degree(goal.groups[0].total):
        return Guess(goal.region)
    if hasty and not ends_by_itself(goal.groups[0].total):
        return _hasty_difference(goal.groups[0].total, goal.region)
    case, done = (goal, Reduction(goal)) if hasty else in_general(goal, reduction)
    if not (sums := done.goal.sums):
        plain, steps = with_plain_constants(done)
        totals = [like.total for like in plain.groups]
        return Guess(plain.region, totals, steps=steps if case is goal else ())
    goal = done.goal
    first = None
    for name in variables(sums[0], goal)[:2]:
        with suppress(Obstacle, ZeroDivisionError):
            if not hasty and any(map(slow_degree, sums)) and (solved := _by_variation(goal, name)):
                return solved
            if (equation := (_hasty_equation if hasty else _equation)(goal, name)) is None:
                continue
            first = first or equation
            # Looking for a closed form must leave time to prove the recurrence.
            with suppress(LimitError, OutOfTime), within(remaining() / 4):
                if solved := in_general(equation.right, partial(_solution, goal, equation))[1]:
                    return solved._replace(equation=first, advice=first.advice)
                vary = equation.right.groups and not (hasty or varied)
                if vary and (solved := _by_variation(goal, name)):
                    return solved._replace(equation=first)
                if len(equation.coefficients) > 2 and not (hasty or equation.right.groups):
                    within_reach = goal.within(equation.right.region)
                    if solved := _by_reduction(within_reach, name, equation.coefficients):
                        return solved._replace(equation=first)
            if not equation.right.groups and len(equation.coefficients) > 2:
                break
    special = any(is_recurrent(f) for term in sums for f, _ in term.factors)
    if special or (first and not any(c.names for c in first.coefficients)):
        if terms := recognized(goal):
            return Guess(goal.region, terms, first)
        if inner := special and vanishing_region(goal):
            return Guess(inner, [], first)
    return Guess(goal.region, None, first, first and first.advice)


def guess_answer(goal: Zero) -> Guess:
    """The same, or Bell numbers. They are sums to the checker, so they help no step of a proof."""
    if (found := guess(goal)).terms is None:
        rest = in_general(goal, reduced)[1]
        return Guess(rest.region, terms) if (terms := in_bell_numbers(rest)) else found
    return found
