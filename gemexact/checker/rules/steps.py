"""One step of a proof, as JSON. Reading it checks the types, and trusts nothing."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, TypeAlias

from gemexact.algebra.ratio import Field, Ratio
from gemexact.checker.goals import Goal, Zero
from gemexact.checker.kinds import KINDS
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.sequences import Sequence
from gemexact.checker.terms import (
    Factor,
    Kind,
    Span,
    Term,
    indices,
    require_ranges,
    require_regular,
)
from gemexact.errors import InputError
from gemexact.formula.lowering import Lowering
from gemexact.formula.nodes import Node
from gemexact.formula.parser import parse

# {"rule": name, ...its arguments, "then": [a proof for each goal that the rule leaves]}
Proof: TypeAlias = dict[str, Any]


_read_short = lru_cache(maxsize=1024)(Field.read)


def typed(value: Any, kind: type) -> Any:
    """The value, if it has exactly this type."""
    if type(value) is not kind:
        raise Obstacle(f"a step has no {kind.__name__} where it needs one")
    return value


def read_ratio(text: Any, goal: Goal, depth: int = 0) -> Ratio:
    """A rational function in the goal's variables, and in the indices of `depth` ranges."""
    field = goal.region.field
    value = (_read_short if len(typed(text, str)) < 100 else Field.read)(field, text)
    if strangers := value.names.difference(goal.free, indices(field)[:depth]):
        raise Obstacle(f"{min(strangers)} is not a variable of this goal")
    return value


def read_polynomial(text: Any, goal: Goal) -> Ratio:
    """A polynomial in the goal's variables."""
    if not (value := read_ratio(text, goal)).is_polynomial:
        raise Obstacle(f"{value} is not a polynomial")
    return value


def read_integer(text: Any, goal: Goal, depth: int = 0) -> Ratio:
    """A polynomial that is an integer at every point."""
    if not goal.region.is_integer(value := read_ratio(text, goal, depth)):
        raise Obstacle(f"{value} is not an integer")
    return value


def read_spans(ranges: Any, goal: Goal, outer: tuple[Span, ...] = ()) -> tuple[Span, ...]:
    """Ranges [low, high] inside the `outer` ones. None is reversed, and a series stands alone."""
    spans = outer
    for low, high in (typed(ends, list) for ends in typed(ranges, list)):
        end = None if high is None else read_integer(high, goal, len(spans))
        spans += ((read_integer(low, goal, len(spans)), end),)
    endless = any(high is None for _, high in spans)
    if len(spans) > (1 if endless else len(indices(goal.region.field))):
        raise Obstacle("the sums of a step are nested too deep")
    require_ranges(spans, goal.region)
    return spans


def read_span(goal: Goal, low: Any, high: Any) -> Span:
    """An outermost range."""
    return read_spans([[low, high]], goal)[0]


def _own_kinds(goal: Zero) -> dict[str, Kind]:
    """The author's own functions in the goal, by name."""
    kinds = (f.kind for term in (*goal.given, *goal.terms) for f, _ in term.factors)
    return {kind.name: kind for kind in kinds if isinstance(kind, Sequence)}


def read_term(data: Any, goal: Zero, outer: tuple[Span, ...] = ()) -> Term:
    """A regular term, from [scale, [kind, argument, ..., exponent], ...].

    It is summed over the `outer` ranges, and over the finite ones of a last {"over": ranges}.
    """
    scale, *factors = typed(data, list)
    spans = outer
    if factors and type(factors[-1]) is dict:
        spans = read_spans(factors.pop().get("over"), goal, outer)
        if any(high is None for _, high in spans):
            raise Obstacle("a step has a series that may diverge")
    read = []
    for kind, *args, exponent in (typed(factor, list) for factor in factors):
        known = KINDS.get(typed(kind, str)) or _own_kinds(goal).get(kind)
        if known is None or known.arity != len(args) or not typed(exponent, int):
            raise Obstacle("a step has an unknown factor")
        read.append((Factor(known, tuple(read_ratio(x, goal, len(spans)) for x in args)), exponent))
    term = Term(read_ratio(scale, goal, len(spans)), tuple(read), spans)
    require_regular(term, goal.region)
    return term


def read_formula(text: Any, tag: str) -> Node:
    """A formula in primitives, with the `tag` in the serial of each of its indices."""
    try:
        return Lowering(tag).lower(parse(typed(text, str)))
    except InputError:
        raise Obstacle("a step has a formula that cannot be read") from None


def read_formulas(texts: Any) -> dict[str, Node]:
    """Formulas by the label of an index, from a table of their texts."""
    return {x: read_formula(text, x) for x, text in typed(texts or {}, dict).items()}
