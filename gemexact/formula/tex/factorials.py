"""The many notations for rising and falling factorials, binomials and Stirling numbers."""

from __future__ import annotations

import re
from collections.abc import Sequence

from gemexact.formula.nodes import ONE, ZERO, Add, Inverse, Mul, Name, Neg, Node, Power, Product
from gemexact.formula.tex.cursor import Cursor
from gemexact.formula.tex.ellipsis import written_out
from gemexact.formula.tex.tokens import DOTS, ROW, Token, argument, split, texts
from gemexact.formula.tex.trees import Dots, fresh, is_count, product_of, shifted, table

INFIXES = {r"\choose": "(", r"\brack": "[", r"\brace": r"\{"}
STACKS = {r"\binom": "(", r"\cycles": "[", r"\subsets": r"\{"}
MATRICES = {r"\begin{pmatrix}": "(", r"\begin{bmatrix}": "[", r"\begin{Bmatrix}": r"\{"}
_MOVES = {"join": "joined", "open": "opened", "rest": "rest"}
_ARROWS = (r"\uparrow", r"\downarrow")


def stacked(cursor: Cursor, bracket: str, top: Sequence[Token], bottom: Sequence[Token]) -> Node:
    """n over k in round, square or curly brackets."""
    n = cursor.read(top)
    if bracket == "(" and "," in texts(bottom):
        parts = [
            Dots() if texts(part) == [DOTS] else table("factorial", cursor.read(part))
            for part in split(bottom, ",")
        ]
        cursor.attempt.note("a multinomial coefficient is the quotient of factorials")
        return Mul(table("factorial", n), Inverse(product_of(written_out(cursor, parts, Product))))
    if bracket == "[":
        cursor.attempt.note("n over k in square brackets is an unsigned Stirling number")
    name = {"(": "binomial", "[": "stirling", r"\{": "stirling2"}[bracket]
    return table(name, n, cursor.read(bottom))


def column(cursor: Cursor, group: Token) -> list[tuple[Token, ...]] | None:
    """The two rows of a matrix, or of a bracket that holds only a matrix or n \\atop k."""
    inside = group.inside
    while texts(inside) == ["{"]:
        inside = inside[0].inside
    if r"\atop" in texts(inside):
        rows = split(inside, r"\atop")
    elif group.text in MATRICES:
        rows = split(inside, ROW)
    elif len(inside) == 1 and re.fullmatch(r"\\begin\{((small)?matrix|array)\}", inside[0].text):
        rows = split(inside[0].inside["array" in inside[0].text :], ROW)
    else:
        return None
    rows = [row for row in rows if row]
    if len(rows) != 2 or "&" in texts([*rows[0], *rows[1]]):
        cursor.fail("a matrix is no number. Only n over k in brackets is read.", group)
    return rows


def pochhammer(cursor: Cursor, x: Node, bracket: str, script: Sequence[Token]) -> Node:
    """What (x)_n, [x]_n, (x)_{n↑α}, (x)_{(n)} or (x)_+ means."""
    attempt = cursor.attempt
    if texts(script) == ["+"]:
        attempt.note("a bracket with + as its script is the positive part")
        return table("max", x, ZERO)
    if texts(script[:2]) == [r"\text", "{"] and bracket == "[":
        if move := _MOVES.get("".join(texts(script[1].inside))):
            return table(move, x, *[cursor.read(script[2:]) for _ in script[2:3]])
    length, *steps = split(script, *_ARROWS)
    if steps[1:]:
        cursor.fail("a factorial has one arrow.", script[0])
    if steps:
        rises = r"\uparrow" in texts(script)
        n, step = cursor.read(length), cursor.read(steps[0]) if steps[0] else ONE
        if step == ONE:
            return table("rf" if rises else "ff", x, n)
        i = Name(fresh(x.names() | n.names() | step.names() | {*attempt.bound}))
        increment = product_of([i, step])
        return Product(Add(x, increment if rises else Neg(increment)), i, ZERO, shifted(n, -1))
    if "," in texts(script) or bracket == r"\{":
        cursor.fail("this subscript on a bracket cannot be read.", script[0])
    rises = attempt.pochhammer == "rising"
    if bracket == "[" or texts(script) == ["["]:
        rises = not attempt.doubt("Write x^{\\overline{n}} or x^{\\underline{n}}.")
    else:
        attempt.note(f"a bracket with a subscript is the {attempt.pochhammer} factorial")
    plain = texts(script) in (["("], ["["])
    return table("rf" if rises else "ff", x, cursor.read(script[0].inside if plain else script))


def superscripted(cursor: Cursor, x: Node, script: Sequence[Token]) -> Node:
    """A power of x, or a factorial if the superscript is barred, underlined or bracketed."""
    attempt, marks = cursor.attempt, texts(script)
    if len(script) == 2 and marks[0] in (r"\bar", r"\underline"):
        n = cursor.read(argument(script[1]))
        if marks[0] == r"\underline":
            return table("ff", x, n)
        # A short bar over a letter that does not count marks a mean.
        is_long = attempt.source.startswith(r"\overline", script[0].place)
        if (
            x == Name("e")
            or f"{n.label}_bar" in attempt.survey.alone
            or not (is_long or is_count(n))
        ):
            return Power(x, cursor.read(script))
        attempt.note("a bar over an exponent makes a rising factorial")
        return table("rf", x, n)
    if marks not in (["("], ["["]) or x == Name("e"):
        return Power(x, cursor.read(script))
    n = cursor.read(script[0].inside)
    if attempt.pochhammer == "falling" and marks == ["("]:
        attempt.note("a bracketed superscript makes a rising factorial")
        return table("rf", x, n)
    if not x.names() or not is_count(n):
        return Power(x, n)
    mend = "Write x^{\\overline{n}} for a rising factorial, and a power without the brackets."
    return table("rf", x, n) if attempt.doubt(mend) else Power(x, n)
