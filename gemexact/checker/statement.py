"""A statement and its conditions, read from text."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, product

from gmpy2 import mpq

from gemexact import limits
from gemexact.checker.sequences import read_sequences
from gemexact.errors import InputError, LimitError
from gemexact.formula.functions import CASES, CONSTANTS, FLOOR, MAX, STEP, TAIL, TOTAL, call
from gemexact.formula.lowering import Lowering, outside_totals
from gemexact.formula.nodes import (
    INFINITY,
    TWO,
    Add,
    Applied,
    Binder,
    Call,
    Index,
    K,
    Limit,
    Mul,
    Name,
    Neg,
    Node,
    Number,
    Power,
    Product,
    Relation,
    Sum,
    gap,
    less,
    natural,
)
from gemexact.formula.numbers import NoValue
from gemexact.formula.parser import parse, parse_list, unchained
from gemexact.formula.values import Scope, compiled

_E = Name("e")


@dataclass(frozen=True, eq=False)
class Statement:
    """`left`, `right` and the `relations` are in primitives; `typed` is the tree of `text`.

    It is about the points that `given` and the `conditions` admit, with the `integers` integers,
    the `natural` ones from 0, and the other symbols real.
    """

    text: str
    given: str
    typed: Relation
    left: Node
    right: Node
    relations: tuple[Relation, ...]
    symbols: tuple[str, ...]
    integers: frozenset[str]
    has_parts: bool
    has_total: bool
    declared: frozenset[str]  # The symbols of a kind that `given` or the composition fixes.
    limits: frozenset[str]  # Those that stand where only an integer has a meaning.
    counts: frozenset[str]  # Those that stand where an integer is usual.
    euler: bool  # Whether e is Euler's number.
    limiting: tuple[Relation, ...]  # Those of the relations that hold at the point of a limit.
    natural: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()
    further: tuple[Relation, ...] = ()  # The relations among the conditions.

    def reading(self, integers: Iterable[str], natural: Iterable[str]) -> Statement:
        """The statement with these further integers, and these symbols from 0."""
        whole = self.integers.union(integers)
        _require_integer_limits(self.difference, whole | ({"k"} if self.has_total else set()))
        return replace(self, integers=whole, natural=tuple(sorted(natural)))

    def assuming(self, conditions: Iterable[str]) -> Statement:
        """The statement under further conditions: integer(x), or rational comparisons."""
        if not (texts := (*self.conditions, *conditions)):
            return self
        relations, declared = _read_given(given_items(", ".join(texts)), Lowering("g"))
        if declared["real"] or not all(map(is_rational, relations)):
            raise InputError("a condition is not a comparison of rational functions")
        if not declared["integer"].union(*(x.names() for x in relations)) <= set(self.symbols):
            raise InputError("a condition has a symbol that the statement lacks")
        integers = self.integers | declared["integer"]
        return replace(self, integers=integers, conditions=texts, further=relations)

    @cached_property
    def difference(self) -> Node:
        """A formula that is 0 where the statement is true."""
        relation = self.typed.text
        lead = gap(Relation(relation, self.left, self.right))
        return lead if relation == "==" else call(f"unless {relation.replace('<', '>')}", lead)


def parse_statement(text: str, given: str = "", *, constants: bool = True) -> Statement:
    """With no default for the kinds of its symbols. Without `constants`, pi is the only one."""
    typed = parse(text)
    if isinstance(typed, Applied) and typed.text == "Eq" and len(typed.args) == 2:
        typed = Relation("==", *typed.args)
    if not isinstance(typed, Relation) or typed.text == "!=":
        hint = " After a factorial, leave a space: n! = ..." if typed.label == "!=" else ""
        raise InputError(
            f"a statement is one equation or inequality. Write it as LEFT == RIGHT.{hint}"
        )
    for x in (x.args[0] for x in typed.walk() if x.label == "factorial" and x.function):
        if not x.names() and not any(isinstance(y, Applied) for y in x.walk()):
            _survey(Power(TWO, Lowering().lower(x)), set())  # n! is no shorter than 2^n.
    symbols = () if constants else CONSTANTS.keys() - {"pi"}
    sequences, items = read_sequences(typed, given_items(given))
    lowering = Lowering("", symbols, sequences, items)
    left, right = map(lowering.lower, typed.args)
    relations, declared = _read_given(items, Lowering("g", symbols, sequences))
    named = declared["integer"] | declared["real"]
    euler = constants and "e" not in named.union(*(x.names() for x in relations))
    if euler := euler and "e" in text and _is_only_a_base(_E, less(left, right)):
        left, right = map(_with_exponentials, (left, right))
    both = less(left, right)
    limiting = _in_the_limit(both, relations)
    _survey(both, lowering.counts)
    free = [node for tree in (both, *relations) for node in outside_totals(tree)]
    has_parts = any(node.function is TAIL for node in free)
    has_total = any(node.function is TOTAL for node in free)
    names = both.names().union(*(relation.names() for relation in relations))
    own = {"n", "k"} if has_parts else {"n"} if has_total else set()
    if has_total and not has_parts and K not in free:
        names.discard("k")
    if words := {x for x in names if x.lower() in ("and", "or", "not", "if", "for", "in")}:
        raise InputError(
            f"'{min(words)}' is not a symbol. Put conditions in given, separated by commas, "
            "and prove the cases of an 'or' one by one."
        )
    if len(names) > limits.SYMBOLS:
        raise LimitError(f"the statement has over {limits.SYMBOLS} symbols. Use fewer.")
    if (has_parts or has_total) and any({"n", "k"} & {*x.symbols} for x in sequences.values()):
        raise InputError(
            "n and k belong to the composition. Rename them in the equations of given."
        )
    if clash := declared["real"] & (declared["integer"] | own):
        raise InputError(f"{min(clash)} is an integer here. Remove real({min(clash)}).")
    names |= own
    for side in (side for relation in relations for side in relation.args):
        _survey(side, set())
    return Statement(
        text=" ".join(text.split()),
        given=" ".join(given.split()),
        typed=typed,
        left=left,
        right=right,
        relations=relations + limiting,
        limiting=limiting,
        symbols=tuple(sorted(names)),
        integers=frozenset(own | (declared["integer"] & names)),
        has_parts=has_parts,
        has_total=has_total,
        declared=frozenset(own | named),
        limits=frozenset(lowering.limits & names),
        counts=frozenset(lowering.counts & names),
        euler=euler,
    )


def _limits(x: Node) -> list[Limit]:
    """Those on whose existence that of the formula depends."""
    if isinstance(x, Binder) or x.function in (TOTAL, *CASES):
        return [x] if isinstance(x, Limit) and x.args[2] is not INFINITY else []
    return [limit for argument in x.args for limit in _limits(argument)]


def _in_the_limit(tree: Node, relations: tuple[Relation, ...]) -> tuple[Relation, ...]:
    """A limit is taken from within the conditions, so these hold at its point, if not strictly."""
    found = []
    for limit in _limits(tree):
        name, point = Name(limit.index.text), limit.args[2]
        if name.text not in tree.names() and is_rational(point):
            for x in relations:
                if x.text[0] in "<>" and {name.text} < x.names() and degree(gap(x)) is not None:
                    found.append(Relation(f"{x.text[0]}=", *x.replace({name: point}).args))
    return tuple(found)


def _is_only_a_base(symbol: Name, tree: Node) -> bool:
    nodes = list(tree.walk())
    bases = [x.args[0] for x in nodes if isinstance(x, Power)]
    return 0 < nodes.count(symbol) == bases.count(symbol)


def _with_exponentials(x: Node) -> Node:
    args = list(map(_with_exponentials, x.args))
    return call("exp", args[1]) if isinstance(x, Power) and args[0] == _E else x.over(args)


def given_items(given: str, own: Container[str] = ()) -> list[Node]:
    """The comparisons and declarations in the text, as typed, with chains taken apart."""
    commas = re.sub(r"\band\b|&&?|;", lambda match: ",".ljust(len(match[0])), given)
    return unchained(parse_list(commas, own)) if given.strip() else []


def _read_given(
    items: list[Node], lowering: Lowering
) -> tuple[tuple[Relation, ...], dict[str, set[str]]]:
    """The relations in primitives, and the names that are declared integer or real."""
    relations: list[Relation] = []
    declared: dict[str, set[str]] = {"integer": set(), "real": set()}
    for item in items:
        kind = item.text.lower() if isinstance(item, Applied) else ""
        if isinstance(item, Relation):
            relations.append(item.over(list(map(lowering.lower, item.args))))
        elif kind in declared and set(map(type, item.args)) == {Name}:
            declared[kind] |= item.names()
        else:
            raise InputError(
                "given is a comma list of comparisons, integer(x) and real(x), "
                'such as "0 <= alpha < 1, n >= 1".'
            )
    return tuple(relations), declared


def is_rational(x: Node) -> bool:
    """Whether the formula calls no function and has no binder."""
    return not any(isinstance(node, Call | Binder) for node in x.walk())


def _survey(x: Node, counts: set[str]) -> bool:
    """Whether it is a constant. On the way, refuse a number such as 9^9^9, and add to `counts`
    the symbols in the exponent of a negative number."""
    if not x.args and not isinstance(x, Call):
        return isinstance(x, Number)
    constant = [_survey(argument, counts) for argument in x.args]
    if all(constant) and x.function not in (TAIL, TOTAL):
        try:
            if isinstance(x, Power | Call):
                compiled(x)(Scope())  # It raises if the number is too large.
        except NoValue:
            return False
        return True
    if isinstance(x, Power) and any(constant):
        with suppress(NoValue):
            value = compiled(x.args[constant[1]])(Scope())
            if constant[0] and value < 0:
                counts |= x.args[1].names()
            elif constant[1] and abs(value) > limits.TYPED_ARGUMENT:
                raise LimitError(
                    f"an exponent is over {limits.TYPED_ARGUMENT:,} in size. Use a smaller one."
                )
    return False


def _require_integer_limits(tree: Node, integers: frozenset[str]) -> None:
    for node in tree.walk():
        if isinstance(node, Sum | Product):
            if not all(x is INFINITY or _is_integer(x, integers) for x in node.args[2:]):
                raise InputError(
                    f"a limit of {node.index.text} is not provably an integer. Wrap it in "
                    "floor(...), or write its symbol as a multiple, such as 2*m for an even n."
                )


def _variables(x: Node) -> set[str | Index]:
    return {y if isinstance(y, Index) else y.text for y in x.walk() if isinstance(y, Name | Index)}


def degree(x: Node) -> int | None:
    """A bound on the degree of a lowered formula, if it is written as a polynomial."""
    if not _variables(x):
        return 0
    if isinstance(x, Power):
        base, exponent = degree(x.args[0]), natural(x.args[1])
        return base * exponent if base and exponent is not None and exponent < 100 else None
    degrees = [d for d in map(degree, x.args) if d is not None]
    if not isinstance(x, Name | Index | Add | Neg | Mul) or len(degrees) < len(x.args):
        return None
    return sum(degrees) if isinstance(x, Mul) else max(degrees, default=1)


def _is_integer(x: Node, integers: frozenset[str]) -> bool:
    if x.function in (FLOOR, TAIL, STEP) or natural(x) is not None:
        return True
    if isinstance(x, Name | Index):
        return x.whole if isinstance(x, Index) else x.text in integers
    whole = all(_is_integer(argument, integers) for argument in x.args)
    if whole and (isinstance(x, Add | Neg | Mul) or x.function is MAX):
        return True
    if not all(_is_integer(y, integers) for y in x.walk() if isinstance(y, Name | Index)):
        return False
    if (most := degree(x)) is None:
        # 2^n, n! and binomial(n, 2), which a negative argument may leave fractional or undefined.
        return whole and (isinstance(x, Power) or x.label in ("gamma", "binomial", "rf"))
    # A polynomial that is an integer on this grid is one at all integers.
    names = list(_variables(x))
    grid = list(islice(product(range(most + 1), repeat=len(names)), 1001))
    try:
        values = [compiled(x)(Scope(zip(names, map(mpq, point)))) for point in grid]
    except NoValue:
        return False
    return len(grid) <= 1000 and all(isinstance(v, mpq) and v.denominator == 1 for v in values)
