"""The leading terms of a formula as one symbol grows."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from gemexact import limits
from gemexact.algebra.clock import OutOfTime
from gemexact.algebra.exact.lazy import Expr
from gemexact.algebra.ratio import Ratio
from gemexact.checker.calculus.expansions import EULER, Expander, Rates, Series
from gemexact.checker.calculus.limits import by_log_power, decay
from gemexact.checker.conventions import read_statement
from gemexact.checker.goals import Claim
from gemexact.checker.obstacles import NeedsConditions, Obstacle, Undefined
from gemexact.checker.region import Region
from gemexact.checker.replay import apply
from gemexact.checker.terms import SMALL, Terms, index_name, index_of
from gemexact.combinatorics.sizes import read_count
from gemexact.errors import InputError, LimitError, quote
from gemexact.formula.nodes import Limit, Name
from gemexact.formula.parser import parse
from gemexact.proof.deadline import in_time
from gemexact.proof.prove import admitted, condition_texts, nowhere_defined
from gemexact.proof.reading import TIME_LIMIT, Input, read_seconds
from gemexact.proof.refute.divergence import terms_near
from gemexact.proof.search.cases import cases_for, forced
from gemexact.proof.search.hints import Hints
from gemexact.proof.search.strategy import Conditional, Stuck
from gemexact.proof.wording.writing import positive_text, ratio_text, terms_text

_SPARE = (0, 1, 3, 7)  # So many more coefficients are taken in turn, since some may be 0.
_MOST_SPLITS = 6


class _Order(NamedTuple):
    """The powers in `rates`, times n^-degree log(n)^logs, times the `coefficient`."""

    rates: Rates
    degree: Ratio
    logs: float
    coefficient: Terms

    def exceeds(self, other: _Order, region: Region) -> bool:
        """Whether it is of a higher order at every point."""
        keys, zero = self.rates.keys() | other.rates.keys(), region.field.zero
        gaps = {x: other.rates.get(x, zero) - self.rates.get(x, zero) for x in keys}
        if forms := decay({x: z for x, z in gaps.items() if z}, region):
            return all(region.holds(form, True) for form in forms)
        gap = other.degree - self.degree
        return region.holds(gap, True) or (region.holds(gap) and self.logs > other.logs)

    def text(self, name: str, region: Region) -> str:
        n, names = index_of(region.field), {index_name(region.field): name}
        parts = [f"({terms_text(self.coefficient, region)})", f"(-log({name}))^({self.logs})"]
        for base, exponent in [*self.rates.items(), (n, -self.degree)]:
            shown = ratio_text(exponent.at(SMALL, n.inverse()), names)
            if isinstance(base, Ratio):
                parts.append(f"({ratio_text(base.at(SMALL, n.inverse()), names)})^({shown})")
            elif base == EULER:
                parts.append(f"exp({shown})")
        return "*".join(parts).replace(f"(1/{name})^(", f"{name}^(-1*")


def _orders(series: Series, region: Region) -> Iterator[_Order]:
    for i, coefficient in enumerate(series.coefficients):
        for logs, terms in sorted(by_log_power(coefficient, region).items()):
            yield _Order(series.rates, series.degree + i, logs, terms)


def _leading(terms: Terms, count: int, region: Region) -> list[_Order]:
    """Those that fewer than `count` others surely exceed."""
    for spare in _SPARE:
        classes = Expander(region, count + spare).classes(terms)
        found = [order for series in classes for order in _orders(series, region)]
        rests = [
            _Order(x.rates, x.degree + len(x.coefficients), limits.SYMBOLS, []) for x in classes
        ]
        leading = [x for x in found + rests if sum(y.exceeds(x, region) for y in found) < count]
        if all(order.coefficient for order in leading):
            break
    # Of a part whose series broke off, only a bound is known.
    bounds = [x for x, series in zip(rests, classes) if len(series.coefficients) < count]
    known = [
        x
        for x in leading
        if x.coefficient and not any(y.exceeds(x, region) for y in rests)
        if all(
            x.exceeds(y, region)
            for y in bounds
            if y.rates != x.rates or (y.degree - x.degree).whole is None
        )
    ]
    if not all(any(x.exceeds(y, region) for x in known) for y in rests):
        raise Obstacle("its first terms cancel, or a part of it oscillates or has only a bound")
    return known


def _expansion(node: Limit, count: int, claim: Claim) -> str:
    terms = terms_near(node, -1, claim, Hints(claim))
    if any(term.spans for term in terms):
        raise Obstacle("a sum in it has no known closed form")
    orders = _leading(terms, count, claim.region)
    return " + ".join(order.text(node.index.text, claim.region) for order in orders) or "0"


def _cases(
    node: Limit, count: int, claim: Claim, path: tuple[str, ...]
) -> list[tuple[str, tuple[str, ...]]]:
    """The leading terms in each case that needs its own, with the conditions of that case."""
    try:
        if claim.is_empty:
            return []
        if not (step := forced(claim)):
            return [(_expansion(node, count, claim), path)]
        cases = apply(claim, step)
    except Undefined:
        return []
    except NeedsConditions as needed:
        conditions = ", ".join(condition_texts(needed.forms, claim.region))
        raise InputError(f"a part of the formula may diverge. Add {conditions} to given.") from None
    except Obstacle as obstacle:
        step, cases = cases_for(obstacle, claim)
        if step["rule"] != "split" or len(path) > _MOST_SPLITS:
            raise
    form = claim.region.field.read(step["form"])
    return [
        found
        for case, relation in zip(cases, (">", "<", "=="))
        if isinstance(case, Claim)
        for found in _cases(node, count, case, (*path, positive_text(form, relation)))
    ]


def _found(statement: str, given: str, count: int) -> list[tuple[str, tuple[str, ...]]]:
    read = read_statement(statement, given)
    assert isinstance(read.left, Limit)
    try:
        return _cases(read.left, count, admitted(read), ())
    except (Obstacle, Stuck, Conditional) as error:
        reason = str(error).replace("`", "") or "a series in it may diverge"
        raise InputError(
            f"no expansion was found: {reason}. Simplify the formula, or narrow given."
        ) from None


def asymptotics(
    expression: object,
    n: object,
    terms: int = 1,
    given: object = None,
    *,
    time_limit: float = TIME_LIMIT,
) -> Expr:
    """The leading `terms` of a formula as the symbol `n` grows, with the others fixed.

    Where `given` leaves open which of two terms is larger, both are kept.

    >>> asymptotics("harmonic(n)", "n", 3)
    log(n) + EulerGamma + 1/(2*n)
    """
    import sympy

    from gemexact.formula.twins import tree_to_sympy

    if not 1 <= (count := read_count(terms, "terms")) <= limits.LEADING_TERMS:
        raise LimitError(f"terms must be from 1 to {limits.LEADING_TERMS}. Choose such a number.")
    reader, seconds = Input(given), read_seconds(time_limit)
    text, name = reader.side(expression), parse(reader.side(n))
    if not isinstance(name, Name):
        raise InputError(f"{quote(n)} is no symbol. Pass the one that grows, such as 'n'.")
    try:
        texts = reader.texts(f"Limit({text}, {name.text}, oo) == 0")
        cases = in_time(partial(_found, *texts, count), seconds)
    except OutOfTime:
        raise LimitError(f"this takes over {seconds:g} s. Ask for fewer terms.") from None
    if not cases:
        raise nowhere_defined()

    def read(text: str) -> Expr:
        return tree_to_sympy(parse(text), reader.symbols)

    pairs = [(read(value), sympy.And(*map(read, path))) for value, path in cases]
    return pairs[0][0] if len({value for value, _ in pairs}) == 1 else sympy.Piecewise(*pairs)
