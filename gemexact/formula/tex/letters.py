"""The names of symbols: letters with their fonts, accents, primes and subscripts."""

from __future__ import annotations

import re
from collections.abc import Sequence

from gemexact.formula.functions import FUNCTION_NAMES
from gemexact.formula.latex_names import ACCENTS, LETTERS
from gemexact.formula.nodes import Name, Node
from gemexact.formula.tex.cursor import Cursor
from gemexact.formula.tex.factorials import pochhammer
from gemexact.formula.tex.tokens import Token, spelled, split, texts
from gemexact.formula.tex.trees import Indexed

BRACKETS = ("(", "[", r"\{")
FONTS = (r"\mathrm", r"\text", r"\mathit", r"\mathcal", r"\mathscr", r"\mathbb", r"\mathbf")
STATISTICS = ("E", "P", "Pr", "Var", "Cov", "O", "o")
_MARKS = {"+": "plus", "-": "minus", r"\cdot": "star", r"\star": "star", r"\infty": "inf"}


def letter(token: Token) -> str:
    """The name of a Latin or Greek letter, and else nothing."""
    if token.text[1:] in LETTERS:
        return token.text[1:].replace("Theta", "Theta_")  # Plain text reads Theta as theta.
    return token.text if re.fullmatch("[A-Za-z]", token.text) else ""


def word(tokens: Sequence[Token]) -> str:
    """The text of a group such as that of \\mathrm, if it is only letters and digits."""
    parts = [letter(token) or token.text for token in tokens]
    return "".join(parts) if all(part.isalnum() for part in parts) else ""


def starts_name(token: Token) -> bool:
    """Whether a symbol's name can start with it."""
    return bool(letter(token)) or token.text in FONTS or token.text[1:] in ACCENTS


def _refuse_words(cursor: Cursor) -> None:
    """TeX sets alpha as five letters, and its author seldom means their product."""
    before, run = cursor.peek(-1).text, ""
    if (len(before) == 1 and before.isalpha() and not cursor.peek().gap) or before in ("^", "_"):
        return
    while re.fullmatch("[A-Za-z]", (token := cursor.peek(len(run))).text):
        if run and token.gap:
            break
        run += token.text
    bracket = cursor.peek(len(run)).text in BRACKETS
    if (run in cursor.attempt.symbols | cursor.attempt.functions and run[1:]) or (
        run.lower() in (*FUNCTION_NAMES, "ln") and (bracket or run in ("ln", "log", "sin", "cos"))
    ):
        letters = tuple(cursor.tokens[cursor.position : cursor.position + len(run)])
    elif (
        (run in LETTERS and run not in ("mu", "nu", "xi"))
        or run in ("Var", "Cov", "Pr", "oo", "and", "for", "if")
        or (len(run) > 3 and list(run) != sorted(run) and re.search("[aeiou]", run[1:]))
    ):
        cursor.fail(
            f"LaTeX reads {run} as a product of letters. Write a command, \\mathit{{{run}}} for "
            "one symbol, or spaces between the factors."
        )
    else:
        return
    place = letters[0].place
    cursor.tokens[cursor.position : cursor.position + len(run)] = [
        Token(r"\mathit" if run in cursor.attempt.symbols else r"\mathrm", place, letters[0].gap),
        Token("{", place, 0, letters, "}"),
    ]


def operator_name(cursor: Cursor) -> str:
    """The name of several letters that stands next, as in \\log or \\operatorname{erf}."""
    _refuse_words(cursor)
    text = cursor.peek().text
    if text in (r"\mathrm", r"\text"):
        name = "".join(texts(cursor.peek(1).inside))
        return name if name[1:] and name.isalnum() else ""
    return text[1:] if text[:1] == "\\" and not letter(cursor.peek()) else ""


def _base(cursor: Cursor) -> str:
    token = cursor.pop()
    if name := letter(token):
        return name
    if not starts_name(token):
        cursor.fail(f"expected a letter, but found {token.text}.", token)
    inside = cursor.argument()
    if token.text[1:] in ACCENTS:
        inner = cursor.over(inside)
        name = symbol_name(inner)
        inner.finish()
        base, mark, index = name.partition("_")
        return f"{base}_{token.text[1:]}{mark}{index}"
    name, typed = word(inside), f"{token.text}{{{spelled(inside)}}}"
    if token.text in (r"\mathcal", r"\mathscr") and name[:1].isalpha():
        return f"{name}_{token.text[-3:]}"
    if token.text == r"\mathrm" and (
        name == "i" or (name == "e" and name in cursor.attempt.symbols)
    ):
        cursor.fail(f"{typed} may be a constant or a symbol. Write exp, or a plain letter.", token)
    if name in cursor.attempt.functions | cursor.attempt.symbols and token.text != r"\mathbf":
        return name
    if token.text == r"\mathbf":
        cursor.fail(f"{typed} may be a vector or a matrix, and only numbers are read.", token)
    if not name[:1].isalpha() or (token.text == r"\text" and name[1:]):
        cursor.fail(f"{typed} is prose. Remove it, and put conditions in given.", token)
    if token.text == r"\mathrm" and name == "G":
        cursor.attempt.note("an upright G is Catalan's constant")
        return "Catalan"
    followed = cursor.has_factor() or cursor.peek().text in ("_", "^")
    unknown = name in STATISTICS or (followed and token.text != r"\mathit" and name[1:])
    if token.text == r"\mathbb" or unknown or (name == "d" and token.text != r"\mathit"):
        what = "a differential outside an integral" if name == "d" else "an unknown operator"
        cursor.fail(f"{typed} is {what}. Write out what it stands for.", token)
    return name


def _label(tokens: Sequence[Token]) -> str:
    """A subscript as part of a symbol's name, or nothing if it is a formula such as n + 1."""
    if len(tokens) == 1 and tokens[0].text in _MARKS:
        return _MARKS[tokens[0].text]
    parts = []
    for token in tokens:
        if token.text == "{":
            parts.append(_label(token.inside))
        elif token.text in (",", ":", "_"):
            parts.append("_")
        elif token.text not in FONTS:
            parts.append(word([token]) or {r"\max": "max", r"\min": "min"}.get(token.text, ""))
    return "".join(parts) if all(parts) else ""


def _indices(cursor: Cursor, tokens: Sequence[Token], base: str) -> list[Node]:
    """The subscripts as formulas. A label in words has none."""
    if {*texts(tokens)} & {*FONTS, r"\max", r"\min"} or (len(tokens) == 1 and not word(tokens)):
        return []
    parts = split(tokens, ",", ":")
    if len(parts) == 1 and word(tokens) and not word(tokens).isdigit():
        is_label = len(tokens) > 2 and not word(tokens[:-1]).isdigit()
        if is_label and not {*map(letter, tokens)} & {*cursor.attempt.bound}:
            return []
        if tokens[1:] and (base == "delta" or not tokens[0].text.isdigit()):
            parts = [(token,) for token in tokens]
    alone = set(cursor.attempt.survey.alone)
    indices = [cursor.read(part) for part in parts]
    cursor.attempt.survey.alone.intersection_update(alone)
    return indices


def symbol(cursor: Cursor) -> Node:
    """Pass a letter with its accent, primes, star and subscript."""
    base, subscript, power = _base(cursor), None, list[Token]()
    while True:
        if cursor.take("'"):
            base += "_prime"
        elif subscript is None and cursor.take("_"):
            subscript = cursor.script()
        elif cursor.peek().text == "^" and not power:
            start = cursor.position
            cursor.pop()
            marks = texts(cursor.script())
            if marks and set(marks) == {r"\prime"}:
                base += "_prime" * len(marks)
            elif marks in ([r"\cdot"], [r"\star"]):
                base += "_star"
            else:
                power = cursor.tokens[start : cursor.position]
        else:
            break
    cursor.tokens[cursor.position : cursor.position] = power  # x^2_i is x_i^2.
    if subscript is None:
        return Name(base)
    if base in ("theta", "alpha") and texts(subscript) in (["("], ["["]):
        return pochhammer(cursor, Name(base), "(", subscript)
    label = _label(subscript)
    if base == "gamma" and spelled(subscript) == r"\mathrm {E}":
        return Name("EulerGamma")
    spelling = f"{base.rstrip('_')}_{label}" if label else ""
    if base + label in cursor.attempt.symbols and spelling not in cursor.attempt.symbols:
        spelling = base + label  # The symbol n1 is printed as n_{1}.
    indices = _indices(cursor, subscript, base)
    if not indices and not spelling:
        cursor.fail("this subscript cannot be read.", cursor.peek(-1))
    return Indexed(base, spelling, *indices) if indices else Name(spelling)


def name_of(x: Node) -> str:
    """The name of a symbol, or nothing if it has none."""
    return x.spelling if isinstance(x, Indexed) else x.text if isinstance(x, Name) else ""


def symbol_name(cursor: Cursor) -> str:
    """Pass the name of a variable."""
    if not (name := name_of(symbol(cursor))):
        cursor.fail("a variable's subscript must be a letter or a number.", cursor.peek(-1))
    return name


def variable(cursor: Cursor, tokens: Sequence[Token]) -> str:
    """The name that these tokens spell, or nothing if they are anything else."""
    if not tokens or not starts_name(tokens[0]):
        return ""
    inner = cursor.over(tokens)
    name = name_of(symbol(inner))
    return name if inner.peek() is inner.end else ""
