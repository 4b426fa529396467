"""Values that depend on a condition: the `cases` environment, and indicators."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from gemexact.formula.nodes import ONE, TRUE, ZERO, Add, Listed, Node, Piecewise
from gemexact.formula.tex.conditions import refuse_words
from gemexact.formula.tex.cursor import Cursor
from gemexact.formula.tex.tokens import RELATION_SIGNS, ROW, Token, split, texts
from gemexact.formula.tex.trees import product_of


def indicator(cursor: Cursor, tokens: Sequence[Token]) -> Node:
    """1 where the condition holds, and else 0."""
    return Piecewise("Piecewise", Listed(ONE, _condition(cursor, tokens)), Listed(ZERO, TRUE))


def piecewise(cursor: Cursor, group: Token) -> Node:
    """The rows of a `cases` environment."""
    pairs = []
    for row in filter(None, split(group.inside, ROW)):
        value, *rest = split(row, "&")
        while texts(value[-1:]) in ([","], [";"]):
            value = value[:-1]
        if len(rest) != 1:
            cursor.fail("each case is a value, &, and a condition.", row[0])
        pairs.append(Listed(cursor.read(value), _condition(cursor, rest[0])))
    return Piecewise("Piecewise", *pairs)


def _condition(cursor: Cursor, tokens: Sequence[Token]) -> Node:
    """Relations with the words if, and, or and otherwise."""
    worded: list[Token] = []
    inner = cursor.over(tokens)
    while inner.peek() is not inner.end:
        token = inner.pop()
        if token.text in (r"\wedge", r"\vee"):
            token = replace(token, text="and" if token.text == r"\wedge" else "or")
        elif token.text in (r"\text", r"\mathrm"):
            said = "".join(texts(inner.peek().inside)).strip(".,;")
            if said in ("if", "for", "when", "and", "or", "otherwise", "else"):
                inner.pop()
                token = replace(token, text=said)
        worded.append(token)
    worded = worded[texts(worded[:1]) in (["if"], ["for"], ["when"]) :]
    while texts(worded[-1:]) in ([","], ["."], [";"]):
        worded.pop()
    if texts(worded) in (["otherwise"], ["else"]):
        return TRUE
    if len(alternatives := split(worded, "or")) > 1:
        return Add(*(_condition(cursor, x) for x in alternatives))
    if len(parts := split(worded, "and")) > 1:
        return product_of([_condition(cursor, x) for x in parts])
    if texts(worded) == ["("]:
        return _condition(cursor, worded[0].inside)
    if not RELATION_SIGNS.keys() & {*texts(worded)}:
        cursor.fail("the condition of a case must be a comparison.", (tokens or [cursor.end])[0])
    refuse_words(cursor, worded)
    return cursor.relations(worded)
