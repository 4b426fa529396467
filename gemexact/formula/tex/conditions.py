"""Conditions in LaTeX, as the items of `given`: comparisons, sets and lists of integers."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from gemexact.formula.nodes import ONE, ZERO, Applied, Name, Node, Relation, gap, is_infinite
from gemexact.formula.parser import unchained
from gemexact.formula.tex.cursor import Cursor
from gemexact.formula.tex.letters import variable
from gemexact.formula.tex.tokens import DOTS, RELATION_SIGNS, WIDE, Token, spelled, split, texts
from gemexact.formula.tex.trees import integer_value, shifted

_LINKING = re.compile(r"((and|for|all|every|any|each|if|where|with|when|whenever)|[,.;:])*")
_SET = re.compile(r"\\math(?:bb|bf)\{?([NZR])\}?(?:[_^]\{?(\+|0|>0|>=0|>=1|\\cdot)\}?)?")
_LEAST = {"+": (">", ZERO), r"\cdot": (">", ZERO), ">0": (">", ZERO), ">=1": (">=", ONE)}


def _items(tokens: Sequence[Token]) -> list[tuple[Token, ...]]:
    """The stretches between commas, wide spaces and linking words."""
    marked: list[Token] = []
    skip = False
    for token, after in zip(tokens, [*tokens[1:], tokens[-1]]):
        linking = token.text == r"\text" and _LINKING.fullmatch("".join(texts(after.inside)))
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
    if not before or any(y != shifted(x, 1) for x, y in pairwise(before)):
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
    return found
