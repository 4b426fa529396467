"""Conditions in LaTeX, as the items of `given`: comparisons, sets and lists of integers."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from string import ascii_lowercase

from gemexact.formula.functions import FUNCTION_NAMES
from gemexact.formula.nodes import ONE, ZERO, Applied, Name, Node, Relation, gap, is_infinite
from gemexact.formula.parser import unchained
from gemexact.formula.tex.constants import constrained, pi_is_taken
from gemexact.formula.tex.cursor import Cursor
from gemexact.formula.tex.letters import FONTS, variable, word
from gemexact.formula.tex.tokens import (
    DOTS,
    RELATION_SIGNS,
    TOUCHING,
    WIDE,
    Token,
    spelled,
    split,
    texts,
)
from gemexact.formula.tex.trees import integer_value, shifted

# Between two conditions, "if" and "when" would make the first depend on the second.
_LINKING = r"(and|for|all|every|any|each|where|with|[,.;:])*"
_OPENING = rf"{_LINKING}(if|when|whenever)?{_LINKING}"
_SHORT_WORDS = ("or", "no", "if", "is", "in", "as", "at", "on", "to", "so", "of", "by")
_SIGNS = {*RELATION_SIGNS, *"+-/,;^_|", "", r"\cdot", r"\in"}
_SET = re.compile(r"\\math(?:bb|bf)\{?([NZR])\}?(?:[_^]\{?(\+|0|>0|>=0|>=1|\\cdot)\}?)?")
_LEAST = {"+": (">", ZERO), r"\cdot": (">", ZERO), ">0": (">", ZERO), ">=1": (">=", ONE)}


def refuse_words(cursor: Cursor, tokens: Sequence[Token]) -> None:
    """Refuse what may be a word among conditions, which TeX would set as a product or a symbol."""
    inner, known = cursor.over(tokens), cursor.attempt.symbols | cursor.attempt.functions
    while (first := inner.peek()) is not inner.end:
        before, said = inner.peek(-1).text, inner.pop().text
        if said in FONTS:
            said = word(inner.argument())
            beside = {before, inner.peek().text} - _SIGNS
            is_word = bool(said[1:] and beside and not first.gap == inner.peek().gap == TOUCHING)
            is_word = is_word or said.lower() in ("not", "or", "iff")
        else:
            while re.fullmatch("[A-Za-z]{2,}", said + inner.peek().text) and not inner.peek().gap:
                if inner.peek() is inner.end:
                    break
                said += inner.pop().text
            spoken = re.fullmatch("(?i)(?=.*[aeiou])[a-z]{3,}", said)
            is_word = said.lower() in _SHORT_WORDS or bool(spoken and said not in ascii_lowercase)
        if before in ("^", "_") and first.text in ("{", *FONTS):
            continue
        if is_word and said not in known and said.lower() not in (*FUNCTION_NAMES, "ln"):
            cursor.fail(
                f"{said} may be a word that changes the conditions. Write only comparisons that "
                "all hold, with \\cdot between factors.",
                first,
            )
        refuse_words(cursor, first.inside)


def _items(tokens: Sequence[Token]) -> list[tuple[Token, ...]]:
    """The stretches between commas, wide spaces and linking words."""
    marked: list[Token] = []
    skip = False
    for token, after in zip(tokens, [*tokens[1:], tokens[-1]]):
        said = "".join(texts(after.inside)).lower()
        words = _OPENING if {*texts(marked)} <= {","} or said.startswith("and") else _LINKING
        linking = token.text in FONTS[:2] and after.text == "{" and re.fullmatch(words, said)
        if skip or linking or token.text in (";", r"\forall", r"\land", r"\wedge"):
            marked.append(replace(token, text=","))
        else:
            signs = {*texts([*marked[-1:], token])} & {*RELATION_SIGNS, r"\in", "+", "-"}
            marked += [replace(token, text=",")] * (token.gap == WIDE and not signs) + [token]
        skip = bool(linking)
    items = [item for item in split(marked, ",") if item]
    inner = (x[0].inside if texts(x) == ["("] and x[0].inside else None for x in items)
    return [y for x, inside in zip(items, inner) for y in (_items(inside) if inside else [x])]


def _listed(cursor: Cursor, name: Name, values: Sequence[Sequence[Token]]) -> Iterator[Node]:
    """name = 1, 2, ..., n, or with no end."""
    place = [texts(x) for x in values].index([DOTS])
    before, after = (list(map(cursor.read, x)) for x in (values[:place], values[place + 1 :]))
    if not before or any(y != shifted(x, 1) for x, y in (*pairwise(before), *pairwise(after))):
        cursor.fail("only consecutive integers are read as a list.", values[place][0])
    if integer_value(before[0]) is None and after and integer_value(after[-1]) is not None:
        before, after = after[-1:], before[:1]
    yield Applied("integer", name)
    yield Relation(">=", name, before[0])
    yield from (Relation("<=", name, last) for last in after[-1:])


def _member(cursor: Cursor, name: Name, tokens: Sequence[Token]) -> Iterator[Node]:
    """name in N, Z, R, an interval or a list with dots."""
    parts = split(tokens[0].inside, ",") if len(tokens) == 1 else []
    if match := _SET.fullmatch(spelled(tokens).replace(" ", "")):
        if match[2] == "0" and match[1] != "N":
            cursor.fail(f"{spelled(tokens)} may hold 0 or leave it out. Write inequalities.")
        yield Applied("real" if match[1] == "R" else "integer", name)
        if not match[2] and match[1] == "N":
            cursor.attempt.note("the natural numbers start at 1")
        if match[2] == "+" and match[1] != "N":
            cursor.attempt.note("a set with + does not hold 0")
        if match[2] == r"\cdot" and match[1] != "N":
            yield Relation("!=", name, ZERO)
        elif match[2] or match[1] == "N":
            sign, least = _LEAST.get(match[2] or ">=1", (">=", ZERO))
            yield Relation(sign, name, least)
    elif texts(tokens) == [r"\{"] and [DOTS] in map(texts, parts):
        yield from _listed(cursor, name, parts)
    elif texts(tokens) in (["("], ["["]) and len(parts) == 2:
        signs = (">" + "=" * (tokens[0].text == "["), "<" + "=" * (tokens[0].closing == "]"))
        ends = zip(signs, map(cursor.read, parts))
        yield from (Relation(sign, name, end) for sign, end in ends if not is_infinite(end))
    else:
        cursor.fail(f"the set {spelled(tokens)} cannot be read. Write inequalities.")


def _without_infinity(chain: Node) -> list[Node]:
    """Every number is below oo and above -oo, so those links of a chain say nothing."""
    links = unchained([chain])
    kept = [x for x in links if x.label == "==" or 1 not in map(is_infinite, gap(x).args)]
    return [chain] if kept == links else kept


def conditions(cursor: Cursor, tokens: Sequence[Token]) -> list[Node]:
    """Each condition as a relation, a chain or a declaration. In `a, b > 0` both are positive."""
    found: list[Node] = []
    waiting: list[Sequence[Token]] = []
    items = _items(tokens) if tokens else []
    for item in items:
        refuse_words(cursor, item)
    while items:
        item = items.pop(0)
        subject, *others = split(item, r"\in", *RELATION_SIGNS)
        if not others and variable(cursor, item):
            waiting.append(item)
            continue
        if not others:
            cursor.fail(f"{spelled(item)} is no condition. Write a comparison.", item[0])
        rest, later = item[len(subject) :], list[Sequence[Token]]()
        while items and not {r"\in", *RELATION_SIGNS} & {*texts(items[0])} and rest[0].text == "=":
            later.append(items.pop(0))
        # In 0 < a, b < 1 each inequality may be meant for both letters.
        if items and len(others) == 1 and rest[0].text[0] == "<" and variable(cursor, others[0]):
            second, *bounds = split(items[0], "<", "<=")
            if len(bounds) == 1 and variable(cursor, second) and not variable(cursor, subject):
                if cursor.attempt.doubt("Give each letter its own inequalities."):
                    upper = items.pop(0)[len(second) :]
                    items[:0] = [(*item, *upper), (*subject, rest[0], *second, *upper)]
                    continue
        for own in (*waiting, subject):
            name = Name(variable(cursor, own))
            if name.text and rest[0].text == r"\in":
                found += _member(cursor, name, rest[1:])
            elif name.text and [DOTS] in map(texts, later):
                found += _listed(cursor, name, [rest[1:], *later])
            elif later:
                cursor.fail("a list of values is read only with dots, as k = 1, ..., n.", item[0])
            else:
                found += _without_infinity(cursor.relations([*own, *rest]))
        waiting = []
    if waiting:
        cursor.fail(f"{spelled(waiting[0])} is no condition. Write a comparison.", waiting[0][0])
    named = constrained(found)
    if "pi" in named:
        raise pi_is_taken()
    if any("pi" in x.names() for x in found):
        cursor.attempt.note("π in a condition is the number 3.14...")
    cursor.attempt.symbols |= named | {"gamma"}
    return found
