"""The rules that rewrite sums, and those that close a goal by cancelling its terms."""

from __future__ import annotations

from typing import Any

from gemexact import limits
from gemexact.checker.arithmetic import negate
from gemexact.checker.collect import collect
from gemexact.checker.goals import Goal, Zero
from gemexact.checker.growth import limit
from gemexact.checker.kinds.gamma import multiplied_out
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.rules.steps import read_integer, read_span, read_spans, read_term, typed
from gemexact.checker.terms import (
    Span,
    Terms,
    index_name,
    index_of,
    indices,
    inside,
)


def cancel(goal: Zero) -> list[Goal]:
    """The terms cancel."""
    if goal.groups:
        raise Obstacle("the terms do not cancel")
    return []


def multiplication(goal: Zero) -> list[Goal]:
    """The terms cancel after Gauss's multiplication formula."""
    if collect(multiplied_out(goal.terms), goal.region):
        raise Obstacle("the terms do not cancel")
    return []


def cut(goal: Zero, low: Any, high: Any, after: Any) -> list[Goal]:
    """Cut the sums over one range in two."""
    span = read_span(goal, low, high)
    place = read_integer(after, goal)
    halves = read_span(goal, low, after), read_span(goal, str(place + 1), high)
    terms = [x for t in goal.terms for x in (map(t.ranged, halves) if t.span == span else [t])]
    return [goal.holding(terms)]


def reindex(goal: Zero, low: Any, high: Any, sign: Any, offset: Any) -> list[Goal]:
    """In the sums over one range, put offset + sign * index for the index."""
    span = start, end = read_span(goal, low, high)
    by, field = read_integer(offset, goal), goal.region.field
    if typed(sign, int) == 1:
        new = start - by, None if end is None else end - by
    elif sign == -1 and end is not None:
        new = by - end, by - start
    else:
        raise Obstacle("a range is shifted, or else finite and reversed")
    image = {index_name(field): by + index_of(field) * sign}
    terms = [t.substitute(image).ranged(new) if t.span == span else t for t in goal.terms]
    return [goal.holding(terms)]


def exchange(goal: Zero, ranges: Any, exchanged: Any) -> list[Goal]:
    """Exchange the two outermost sums over these ranges. The new ones hold the same points."""
    region, old, new = goal.region, read_spans(ranges, goal), read_spans(exchanged, goal)
    if not len(old) == len(new) == 2:
        raise Obstacle("only two sums are exchanged")
    names = indices(region.field)[:2]
    swap = {x: region.field.variables[y] for x, y in zip(names, names[::-1])}
    for one, other in ((old, new), (new, old)):
        for name, (low, high) in zip(names, other):
            index = region.field.variables[name]
            for margin in (index - low, (high or region.field.zero) - index):
                if not inside(region, one).holds(margin.substitute(swap)):
                    raise Obstacle("the exchanged ranges hold other points")
    terms = []
    for term in goal.terms:
        if term.spans[:2] == old:
            term = term.substitute(swap)
            term = term.over(*new, *term.spans[2:])
        terms.append(term)
    return [goal.holding(terms)]


def trimmed(terms: Terms, span: Span) -> Terms:
    """Each sum that passes the span by a few terms, as those terms and a sum over the span."""
    low, high = span
    found = []
    for term in terms:
        if term.span and (term.span[1] is None) == (high is None):
            before = (low - term.span[0]).whole
            after = 0 if high is None or term.span[1] is None else (term.span[1] - high).whole
            if all(x is not None and 0 <= x <= limits.WRITTEN_OUT for x in (before, after)):
                found += [term.at(low - i - 1) for i in range(before or 0)]
                found += [term.at(high + i + 1) for i in range(after or 0) if high is not None]
                term = term.ranged(span)
        found.append(term)
    return found


def telescope(goal: Zero, low: Any, high: Any, antidifference: Any) -> list[Goal]:
    """The sum of G(k + 1) - G(k) is G(high + 1) - G(low), for a G that is regular between them."""
    region, span = goal.region, read_span(goal, low, high)
    name, end = index_name(region.field), None if span[1] is None else span[1] + 1
    read = (read_term(term, goal, ((span[0], end),)) for term in typed(antidifference, list))
    primitive, step = [term.ranged(span) for term in read], {name: index_of(region.field) + 1}
    terms = trimmed(goal.terms, span) + primitive + negate([t.substitute(step) for t in primitive])
    terms += negate([term.at(span[0]) for term in primitive])
    if end is None:
        return [goal.holding(terms + limit([term.over() for term in primitive], name, region))]
    return [goal.holding(terms + [term.at(end) for term in primitive])]


def summands(goal: Zero, span: Span, *, nested: bool) -> tuple[Zero, str]:
    """The summands of the sums over a finite range, or of the `nested` ones among them, with a
    new variable for their index."""
    name = f"_{sum(x[1:].isdigit() and x[0] == '_' for x in goal.free)}"
    if span[1] is None or name not in goal.region.field.places:
        raise Obstacle("the terms of this sum cannot be taken one by one")
    index = goal.region.field.variables[name]
    terms = (t.at(index) for t in goal.terms if t.span == span and len(t.spans) > nested)
    return Zero(tuple(terms), goal.region.between(index, *span), goal.free | {name}), name


def termwise(goal: Zero, low: Any, high: Any, nested: Any, value: Any) -> list[Goal]:
    """Put equal terms for the summands over a range: for all, or for those that are sums."""
    span = read_span(goal, low, high)
    inner, name = summands(goal, span, nested=typed(nested, bool))
    new = [read_term(term, inner) for term in typed(value, list)]
    others = [t for t in goal.terms if t.span != span or len(t.spans) <= nested]
    return [
        inner.holding([*inner.given, *negate(new)]),
        goal.holding(others + [term.summed(name, span) for term in new]),
    ]
