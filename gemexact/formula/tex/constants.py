"""When conditions show that π or e is the author's own symbol, and no constant."""

from __future__ import annotations

from collections.abc import Iterable

from gemexact.errors import InputError
from gemexact.formula.nodes import Name, Node, Relation
from gemexact.formula.parser import unchained


def constrained(conditions: Iterable[Node]) -> set[str]:
    """Those of pi and e that a condition is about. In 0 < x < pi, pi only bounds another symbol."""
    found: set[str] = set()
    for x in unchained(conditions):
        own = x.names() & {"pi", "e"}
        if x.label in ("integer", "real") or x.names() == own:
            found |= own
        elif isinstance(x, Relation) and x.text == "==" and isinstance(x.args[0], Name):
            found |= own & x.args[0].names()
        elif isinstance(x, Relation) and all("pi" in y.names() or not y.names() for y in x.args):
            found |= own - {"e"}  # As in pi + q == 1.
    return found


def pi_is_taken() -> InputError:
    """The error for π as a symbol, which the plain language cannot tell from the number."""
    return InputError(
        "π is named as a symbol here, but pi is always the number 3.14... in a statement. Rename "
        "yours, as p or \\pi_0. If it is the number, use it only as a bound, as in 0 < x < \\pi."
    )
