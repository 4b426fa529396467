"""Which part of a statement, as its author typed it, kept it undecided."""

from __future__ import annotations

from contextlib import suppress

from gemexact.algebra.clock import GIVING_UP, briefly
from gemexact.checker.context import Context
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.statement import Statement
from gemexact.checker.unfold import Unfolder
from gemexact.errors import InputError
from gemexact.formula.lowering import Lowering
from gemexact.formula.nodes import Binder, Integral, Inverse, Node, Product, Sum, is_infinite
from gemexact.formula.unparse import unparse
from gemexact.proof.verdict import listed

NO_SUM = "no closed form or recurrence was found for a sum"
NO_INTEGRAL = "no closed form or recurrence was found for an integral"
_LONGEST, _LISTED = 120, 3


def _smallest(x: Node, context: Context, reason: str) -> Node | None:
    """The smallest part that meets an obstacle with this message."""
    inner = context
    with suppress(Obstacle, InputError):
        if isinstance(x, Sum | Product):
            ends = (None if is_infinite(y) else Lowering().lower(y) for y in x.args[2:])
            low, high = (Unfolder().rational(y, context) if y else None for y in ends)
            inner = context.inside(x.index, low or context.region.field.zero, high).by_name()
    for argument in x.args[:1] if isinstance(x, Binder) else x.args:
        if part := _smallest(argument, inner, reason):
            return part
    try:
        Unfolder().terms(Lowering().lower(x), context)
    except (Obstacle, InputError) as error:
        return x if str(error) == reason else None
    return None


def _quoted(x: Node) -> str:
    text = unparse(x)
    if len(text) <= _LONGEST:
        return f"`{text}`"
    if isinstance(x, Binder):
        return f"the {type(x).__name__.lower()} over `{x.index.text}`"
    return "a long denominator" if isinstance(x, Inverse) else "a long formula"


def _outermost(x: Node, kind: type[Node]) -> list[Node]:
    return [x] if isinstance(x, kind) else [y for part in x.args for y in _outermost(part, kind)]


def located(reason: str, statement: Statement, context: Context) -> str:
    """The reason why a search ended, with the part of the statement that it is about."""
    kind = {NO_SUM: Sum, NO_INTEGRAL: Integral}.get(reason)
    if kind and (sums := list(dict.fromkeys(map(_quoted, _outermost(statement.typed, kind))))):
        return f"no closed form or recurrence was found that settles {listed(sums, _LISTED)}"
    with suppress(*GIVING_UP, RecursionError), briefly():
        if part := _smallest(statement.typed, context, reason):
            return f"{_quoted(part)} is out of reach: {reason}"
    return reason
