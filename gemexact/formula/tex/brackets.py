"""Brackets that may do more than group: integer and fractional parts, and multiset coefficients."""

from __future__ import annotations

import re

from gemexact.formula.nodes import Add, Binder, Inverse, Mul, Name, Neg, Node, Power, less, natural
from gemexact.formula.tex.cursor import Cursor
from gemexact.formula.tex.letters import starts_name
from gemexact.formula.tex.tokens import Token, spelled, texts
from gemexact.formula.tex.trees import is_count, shifted, table

_TIGHT = re.compile(r"\(\s*\\(!|negthinspace|mkern\s*-|kern\s*-|hspace\{-)")
_BINOMIAL = re.compile(r"\\(binom|choose|atop|begin)")
_DERIVATIVE = re.compile(r"\\frac ?\{(d|\\partial|\\mathrm ?\{?d\}?) ?(\^.*)?\}\{.*\}")
_MEND = "Write round brackets, or \\lfloor and \\rfloor."


def is_tight(cursor: Cursor, group: Token) -> bool:
    """Whether a negative space draws this round bracket to what may be a binomial inside it."""
    return bool(_TIGHT.match(cursor.attempt.source, group.place) and _BINOMIAL.search(str(group)))


def _doubled(cursor: Cursor, group: Token, x: Node) -> Node:
    """A binomial in a second pair of round brackets may count multisets."""
    if is_tight(cursor, group):
        cursor.attempt.note("n over k in double brackets is the multiset coefficient")
    elif cursor.peek().text in ("^", "_", "!") or not cursor.attempt.doubt(
        "Remove the outer brackets, or write a multiset coefficient as \\binom{n+k-1}{k}."
    ):
        return x
    return table("binomial", shifted(Add(*x.args), -1), x.args[1])


def _is_needed(cursor: Cursor, group: Token, x: Node) -> bool:
    """Whether the formula could be grouped otherwise without the bracket just passed."""
    before, after = cursor.peek(-2).text, cursor.peek().text
    earlier = spelled([cursor.peek(i) for i in (-4, -3, -2)])
    if after in ("^", "!", "|") or before == "/" or _DERIVATIVE.fullmatch(earlier):
        return True
    if any(isinstance(y, Binder) for y in x.walk()):
        return True
    leads, ends = before in ("", "+"), after in ("", "+", "-")
    if ends and texts([cursor.peek(-4), cursor.peek(-3)]) == [r"\lim", "_"]:
        return isinstance(x, Add | Mul)  # It shows how far the limit reaches.
    if isinstance(x, Add):
        return not (leads and ends) or bool(cursor.attempt.bound)
    if group.inside[0].text in ("+", "-"):
        return bool(before)
    last = x.args[-1] if isinstance(x, Mul | Neg) else x
    return bool(last.function) and not ends and group.inside[-1].closing in ("", "}")  # [\ln x] y


def enclosed(cursor: Cursor, group: Token) -> Node:
    """The value of the bracket just passed."""
    x, text, attempt = cursor.read(group.inside), group.text, cursor.attempt
    if text == "(" and x.function and x.label == "binomial" and not starts_name(group.inside[0]):
        return _doubled(cursor, group, x)
    if text == "(" and r"\choose" in texts(group.inside):
        return _doubled(cursor, group, x)
    if text not in ("[", r"\{") or cursor.peek().text == "_":
        return x
    monomial = isinstance(x, Power) and isinstance(x.args[0], Name) and cursor.has_factor()
    halved = isinstance(x, Mul) and len(x.args) == 2 and isinstance(x.args[1], Inverse)
    halved = halved and bool(natural(x.args[1].args[0]))
    if isinstance(x, Name) or monomial or (halved and text != "["):
        cursor.fail(f"{group} may be a set, a part of a number or a coefficient. {_MEND}", group)
    if text == "[" and is_count(x) and not any(isinstance(y, Power) for y in x.walk()):
        return x  # An integer is its own integer part.
    if halved or not _is_needed(cursor, group, x):
        if attempt.doubt(_MEND):
            return table("floor", x) if text == "[" else less(x, table("floor", x))
    else:
        attempt.note("square and curly brackets only group, and take no integer or fractional part")
    return x
