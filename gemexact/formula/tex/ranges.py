"""What stands under and over a sum or product, as ranges of its indices."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gemexact.formula.nodes import (
    ZERO,
    Add,
    Inverse,
    Mul,
    Name,
    Neg,
    Node,
    is_infinite,
    less,
)
from gemexact.formula.tex.cursor import Cursor
from gemexact.formula.tex.letters import variable
from gemexact.formula.tex.tokens import DOTS, RELATION_SIGNS, Token, spelled, split, texts
from gemexact.formula.tex.trees import integer_value, is_count, shifted, sum_of, table

_INFINITY = Name("oo")


class Range(NamedTuple):
    """An index and its limits. A limit that is None is left to the term."""

    name: str
    low: Node | None
    high: Node | None


def _limit(x: Node, *, strict: bool, upper: bool) -> Node:
    """The last integer that an inequality admits."""
    if is_infinite(x):
        return x
    whole = not any(
        isinstance(y, Inverse) or y.label in ("sqrt", "log") or "." in str(y.label)
        for y in x.walk()
    )
    if not whole and x.label not in ("floor", "ceiling"):
        x = table("floor" if strict != upper else "ceiling", x)
    return shifted(x, -1 if upper else 1) if strict else x


def _chain(cursor: Cursor, below: Sequence[Token], high: Node | None) -> list[Range] | None:
    """Inequalities, such as 0 <= i < n, k >= 1 or 1 <= i < j <= n."""
    parts = split(below, *RELATION_SIGNS)
    signs = [text for text in texts(below) if text in RELATION_SIGNS]
    names = [[variable(cursor, x) for x in split(part, ",")] for part in parts]
    if len({sign[0] for sign in signs}) != 1 or signs[0][0] not in "<>":
        return None
    if len(parts) == 2:
        place = 0 if all(names[0]) and not {*names[0]} & {*cursor.attempt.bound} else 1
        if not all(names[place]):
            return None
        upper = (signs[0][0] == "<") == (place == 0)
        end = _limit(cursor.read(parts[1 - place]), strict=len(signs[0]) == 1, upper=upper)
        if upper and high:
            return None
        return [
            Range(name, None, end) if upper else Range(name, end, high or _INFINITY)
            for name in names[place]
        ]
    if signs[0][0] == ">":
        parts, signs, names = parts[::-1], signs[::-1], names[::-1]
    middle = names[1:-1]
    if high or not all(map(all, middle)) or (middle[1:] and any(x[1:] for x in middle)):
        return None
    if {name for group in middle for name in group} & {*cursor.attempt.bound}:
        return None
    low = _limit(cursor.read(parts[0]), strict=len(signs[0]) == 1, upper=False)
    high, found = cursor.read(parts[-1]), list[Range]()
    for group, sign in zip(middle[::-1], signs[::-1]):  # The largest index is the outermost.
        found += (Range(x, low, _limit(high, strict=len(sign) == 1, upper=True)) for x in group)
        high = Name(group[0])
    return found


def limit_of(cursor: Cursor, script: Sequence[Token], names: Sequence[str]) -> Sequence[Token]:
    """A limit without the `x =` that may stand before it, where x must be one of the names."""
    *heads, value = split(script, "=")
    if heads[1:] or any(variable(cursor, head) not in names for head in heads):
        cursor.fail(f"the limit {spelled(script)} is not one of {', '.join(names)}.", script[0])
    return value


def ranges(cursor: Cursor, below: Sequence[Token], above: Sequence[Token] | None) -> list[Range]:
    """The ranges that the scripts of a sum or product state, the outermost first."""
    high = cursor.read(split(above, "=")[-1]) if above else None
    left, *right = split(below, "=", r"\in")
    names = [variable(cursor, part) for part in split(left, ",")]
    found = None
    if all(names) and not right:
        found = None if high else [Range(name, None, None) for name in names]
    elif all(names) and r"\in" in texts(below):
        integers = spelled(right[0]).replace(" ", "") in (r"\mathbb{Z}", r"\mathbbZ")
        if integers and not (high or right[1:]):
            found = [Range(name, Neg(_INFINITY), _INFINITY) for name in names]
    elif all(names) and len(right) == 1:
        first, *others = split(right[0], ",")
        if len(others) == 2 and texts(others[0]) == [DOTS] and not high:
            high, others = cursor.read(others[1]), []
        if high and not others:
            found = [Range(name, cursor.read(first), high) for name in names]
    elif len(right) == 1 and "=" in texts(below) and not high:
        pair = [variable(cursor, part) for part in split(left, "+")]
        if len(set(pair)) == len(pair) == 2 and all(pair) and not {*pair} & {*cursor.attempt.bound}:
            cursor.attempt.note("indices with a given total start at 0")
            other = less(total := cursor.read(right[0]), Name(pair[0]))
            found = [Range(pair[0], ZERO, total), Range(pair[1], other, other)]
    elif not right:
        found = _chain(cursor, below, high)
    if found is None:
        cursor.fail(
            f"the range {spelled(below)} cannot be read. Give each index two limits, as in "
            "\\sum_{k=0}^n or \\sum_{0 \\le k < n}.",
            below[0],
        )
    limit_of(cursor, above or (), [x.name for x in found])
    return found


def _factors(x: Node, *, below: bool = False) -> Iterator[tuple[Node, bool]]:
    if isinstance(x, Mul | Neg | Inverse):
        for y in x.args:
            yield from _factors(y, below=below != isinstance(x, Inverse))
    else:
        yield x, below


def _is_natural(x: Node) -> bool:
    return is_count(x) and not any(isinstance(y, Neg) or y.label in ("r", "s") for y in x.walk())


def _not_negative(term: Node) -> Iterator[Node]:
    """Forms such that the term is 0 wherever one of them is a negative integer."""
    for x, below in _factors(term):
        if below and x.label == "factorial":
            yield x.args[0]
        elif not below and x.function and x.label in ("binomial", "stirling", "stirling2"):
            yield x.args[1]
            if x.label != "binomial" or _is_natural(x.args[0]):
                yield less(*x.args[:2])


def _signed_terms(x: Node, sign: int = 1) -> Iterator[tuple[Node, int]]:
    if isinstance(x, Add | Neg):
        for y in x.args:
            yield from _signed_terms(y, -sign if isinstance(x, Neg) else sign)
    else:
        yield x, sign


def _bounds(term: Node, index: str) -> Iterator[tuple[bool, Node]]:
    """(whether it is an upper one, bound) on the values of the index at which the term is not 0."""
    for form in _not_negative(term):
        terms = list(_signed_terms(form))
        own = [(x, sign) for x, sign in terms if index in x.names()]
        if len(own) == 1 and own[0][0] == Name(index):
            slope = own[0][1]
            rest = [x if sign != slope else Neg(x) for x, sign in terms if (x, sign) not in own]
            if not any(isinstance(y, Inverse) for x in rest for y in x.walk()):
                yield slope < 0, sum_of(rest or [ZERO])


def completed(cursor: Cursor, x: Range, term: Node, sign: Token) -> tuple[Node, Node]:
    """Both limits. One that is not stated is where the term's binomials or factorials vanish."""
    if x.low and x.high:
        return x.low, x.high
    bounds = sorted(
        _bounds(term, x.name), key=lambda b: (integer_value(b[1]) is None, len(list(b[1].walk())))
    )
    low = x.low or next((bound for upper, bound in bounds if not upper), None)
    high = x.high or next((bound for upper, bound in bounds if upper), _INFINITY)
    if low is None:
        cursor.fail(
            f"the range of {x.name} is not stated, and the term does not show it. Give two limits.",
            sign,
        )
    cursor.attempt.note("a sum with no limit runs as far as its term is not 0")
    return low, high
