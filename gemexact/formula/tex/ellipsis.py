"""Dots between the terms of a sum or the factors of a product, as a range.

A pattern is taken only if it gives the terms that were written, and no other pattern does.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from gmpy2 import mpq

from gemexact.algebra.exact.text import text
from gemexact.errors import InputError
from gemexact.formula.evaluate import evaluator
from gemexact.formula.nodes import ZERO, Add, Applied, Binder, Name, Neg, Node, Sum, less, natural
from gemexact.formula.parser import parse
from gemexact.formula.substitution import substituted
from gemexact.formula.tex.cursor import Cursor
from gemexact.formula.tex.trees import (
    Dots,
    Indexed,
    fresh,
    integer,
    is_count,
    product_of,
    shifted,
    sum_of,
)

_LONGEST_PERIOD = 3  # n_1 - α + ... + n_k - α repeats after two terms.
_FIRST_VALUES = range(-1, 6)
_MOST_NODES = 200  # In a term beside the dots. Patterns are tried by evaluation.
_USUAL_SIZES = {"n": 41, "N": 43, "m": 23, "k": 11, "K": 13}


class _Pattern(NamedTuple):
    """The term before the dots is `term` at `low`, and the one after them `term` at `high`."""

    term: Node
    low: Node
    high: Node


def _at(x: Node, name: str, value: Node) -> Node:
    return substituted(x, {name: value})


def _sample(x: Node, offset: int = 0) -> Any:
    """The value at one fixed point, with an arbitrary function for each unknown one, or None."""

    def arbitrary(name: str) -> Any:
        seed = sum(name.encode())
        return lambda args: (
            lambda scope: sum((seed + i + a(scope)) ** 3 for i, a in enumerate(args))
        )

    if Dots() in x.walk():
        return None
    forms = {y.text.lower(): arbitrary(y.text) for y in x.walk() if isinstance(y, Applied)}
    sizes = {name: _USUAL_SIZES.get(name, 2 + sum(name.encode()) % 7) for name in x.names()}
    scope = {name: mpq(size + offset * (sum(name.encode()) % 11)) for name, size in sizes.items()}
    try:
        return evaluator(x, forms)(scope)
    except (InputError, ZeroDivisionError):
        return None


def _agree(x: Node, y: Node) -> bool:
    return x == y or all(_sample(less(x, y), offset) == 0 for offset in (0, 1, 2))


def _differences(x: Node, y: Node) -> set[tuple[Node, Node]]:
    if x == y:
        return set()
    if type(x) is type(y) and x.label == y.label and len(x.args) == len(y.args) > 0:
        found = set().union(*map(_differences, x.args, y.args))
        if len(found) == 1:
            return found
    return {(x, y)}


def _with_index(x: Node, y: Node, pair: tuple[Node, Node], index: Node) -> Node:
    if (x, y) == pair:
        return index
    return x if x == y else x.over([_with_index(*two, pair, index) for two in zip(x.args, y.args)])


def _by_one_place(first: Node, last: Node, index: str) -> Iterator[_Pattern]:
    """The terms differ in one place, which moves in steps of 1."""
    for start, end in _differences(first, last):
        if not isinstance(distance := _sample(less(end, start)), mpq):
            continue
        step: Node = Name(index) if distance > 0 else Neg(Name(index))
        if distance > 0 and is_count(start) and is_count(end):
            yield _Pattern(_with_index(first, last, (start, end), step), start, end)
        elif not any(isinstance(x, Applied) for x in Add(start, end).walk()):
            gap = less(end, start) if distance > 0 else less(start, end)
            if is_count(count := parse(text(evaluator(gap)({})))):
                yield _Pattern(
                    _with_index(first, last, (start, end), Add(start, step)), ZERO, count
                )


def _by_one_symbol(first: Node, last: Node, index: str) -> Iterator[_Pattern]:
    """The last term is the general one, and the first is its value at a small integer."""
    for name in sorted(last.names()):
        if name and is_count(Name(name)):
            for start in map(integer, _FIRST_VALUES):
                if _agree(_at(last, name, start), first):
                    yield _Pattern(_at(last, name, Name(index)), start, Name(name))


def _matched(pattern: _Pattern, index: str, before: Sequence[Node]) -> int:
    """How many of the terms before the dots the pattern gives."""
    count = 1
    while count < len(before) and _agree(
        _at(pattern.term, index, shifted(pattern.low, -count)), before[-1 - count]
    ):
        count += 1
    return count


def _is_alike(x: Node, y: Node) -> bool:
    """Whether x may be an earlier term of the sequence of y."""
    if any(isinstance(z, Indexed) for z in y.walk()):
        return {z.label for z in x.walk() if isinstance(z, Indexed)} == {
            z.label for z in y.walk() if isinstance(z, Indexed)
        }
    return x.names() <= y.names() and (not x.function or x.function is y.function)


def _chosen(
    cursor: Cursor, before: Sequence[Node], last: Node, index: str, *, signs_agree: bool
) -> tuple[_Pattern, int] | None:
    first = before[-1]
    patterns = [*_by_one_symbol(first, last, index), *_by_one_place(first, last, index)]
    counts = [_matched(pattern, index, before) for pattern in patterns]
    if not counts:
        return None
    count = max(counts)
    if count == 1 and (not signs_agree or (before[1:] and _is_alike(before[-2], first))):
        return None
    best, *others = (pattern for pattern, own in zip(patterns, counts) if own == count)
    following = [_at(x.term, index, shifted(x.low, 1)) for x in (best, *others)]
    for other, term in zip(others, following[1:]):
        if not _agree(term, following[0]) and cursor.attempt.doubt("Write \\sum or \\prod."):
            return other, count
    return best, count


def _endless(before: Sequence[Node], index: str) -> tuple[_Pattern, int] | None:
    """Three terms or more, which come from the last by counting one of its numerals down."""
    numerals = dict.fromkeys(y for x in before[-1:] for y in x.walk() if natural(y))
    patterns = (_Pattern(before[-1].replace({x: Name(index)}), x, Name("oo")) for x in numerals)
    found = [(x, count) for x in patterns if (count := _matched(x, index, before)) >= 3]
    return found[0] if len(found) == 1 else None


def written_out(cursor: Cursor, items: list[Node], kind: type[Binder]) -> list[Node]:
    """The terms or factors, with a sum or product for each run of them that holds dots."""
    join = sum_of if kind is Sum else product_of
    while dots := [i for i, x in enumerate(items) if Dots() in (x, *x.args[: isinstance(x, Neg)])]:
        place = dots[0]
        before, after = items[:place], items[place + 1 :]
        near = [*before[-_LONGEST_PERIOD:], *after[:_LONGEST_PERIOD]]
        index = fresh({*cursor.attempt.bound}.union(*(x.names() for x in items)))
        found, width = None, 1
        if sum(1 for x in near for _ in x.walk()) <= _MOST_NODES:
            found = None if after else _endless(before, index)
            for width in range(1, min(len(before), len(after), _LONGEST_PERIOD) + 1):
                starts = range(len(before) % width, len(before), width)
                groups, last = [join(before[i : i + width]) for i in starts], join(after[:width])
                signs = isinstance(items[place], Neg) == isinstance(after[0], Neg)
                if width == 1 or any(isinstance(x, Indexed) for x in last.walk()):
                    if found := _chosen(cursor, groups, last, index, signs_agree=signs):
                        break
        if not found:
            cursor.fail(
                f"the terms beside the dots show no single pattern. Write {kind.latex}.",
                cursor.peek(-1),
            )
        (term, low, high), count = found
        after = after[width:]
        if after[:1] == [Dots()] and isinstance(high, Name) and high.text not in term.names():
            # The general term stands between two sets of dots.
            ends = (Name(name) for last in after[1:2] for name in sorted(last.names()))
            if end := next((x for x in ends if _agree(_at(term, index, x), after[1])), None):
                high, after = end, after[2:]
            elif not after[1:]:
                high, after = Name("oo"), []
        cursor.attempt.note("dots continue the pattern of the terms beside them")
        whole = kind(term, Name(index), shifted(low, 1 - count), high)
        items = [*before[: len(before) - count * width], whole, *after]
    return items
