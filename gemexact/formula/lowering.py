"""A typed formula in terms of the primitives, on which proofs and exact evaluation agree."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Container, Mapping, Sequence
from itertools import count, islice
from typing import Any

from gemexact import limits
from gemexact.errors import InputError, LimitError
from gemexact.formula.functions import CONSTANTS, FLOOR, TOTAL, Member, call, reciprocal, unknown
from gemexact.formula.nodes import (
    INFINITY,
    ONE,
    TRUE,
    ZERO,
    Add,
    Applied,
    Binder,
    Calculus,
    Call,
    Derivative,
    Index,
    Integral,
    Inverse,
    Limit,
    Listed,
    Mul,
    Name,
    Neg,
    Node,
    Piecewise,
    Power,
    Relation,
    Sum,
    WholeLine,
    gap,
    is_index_name,
    is_infinite,
    less,
    natural,
)


class Lowering:
    """Each binder gets an `Index` of its own, with a serial that starts with `tag`.

    It notes the symbols in `limits`, where only an integer has a meaning, and those in `counts`,
    where an integer is usual. The `symbols` are no constants, whatever their names, and the
    `sequences` are the author's own functions. What is `given` tells how a limit is taken.
    """

    def __init__(
        self,
        tag: str = "",
        symbols: Container[str] = (),
        sequences: Mapping[str, Any] = {},
        given: Sequence[Node] = (),
    ) -> None:
        self._serials = (f"{tag}{i}" for i in count(1))
        self._symbols, self._sequences, self._given = symbols, sequences, given
        self.limits: set[str] = set()
        self.counts: set[str] = set()
        self._moving: set[str] = set()  # The variables of the calculus around the current node.

    def lower(self, x: Node, bound: Mapping[str, Node] = {}) -> Node:
        """The formula in primitives. `bound` gives the indices of the binders around it."""
        if isinstance(x, Name):
            if is_infinite(x) or x.text.lower() in ("nan", "zoo"):
                raise InputError(
                    f"{x.text} is not a number. Use oo only as the limit of a range, "
                    "or as the point of a Limit. For an infinite limit, "
                    "state that 1 over it tends to 0."
                )
            constant = x.text in CONSTANTS and x.text not in self._symbols
            return bound.get(x.text) or (call(x.text) if constant else x)
        if isinstance(x, Limit | Derivative):
            return self._at_point(x, bound)
        if isinstance(x, Binder):
            return self._binder(x, bound)
        if isinstance(x, Relation):
            raise InputError(f"'{x.text}' stands inside a formula. Put conditions in given.")
        if isinstance(x, Piecewise):
            return self._piecewise(x, bound)
        if isinstance(x, Applied) and (own := self._sequences.get(x.text)):
            args = [self.lower(y, bound) for y in x.args]
            if moving := self._moving.intersection(own.symbols):
                raise InputError(
                    f"the equations of {x.text} do not say how it varies with {min(moving)}. "
                    "Write out its formula, or rename that variable."
                )
            for argument in args if own.rules else ():
                self._note(argument, whole=True)
            return Member(own, *args, *map(Name, own.symbols))
        if isinstance(x, Applied | Listed):
            raise unknown(x)
        lists = x.function.lists if x.function else ()
        args = [
            y.over([self.lower(z, bound) for z in y.args]) if i in lists else self.lower(y, bound)
            for i, y in enumerate(x.args)
        ]
        if isinstance(x, Call):
            return self._call(x.over(args), bound)
        if isinstance(x, Inverse):
            return reciprocal(args[0])
        if isinstance(x, Power) and isinstance(args[1], Neg) and natural(args[1].args[0]):
            return reciprocal(Power(args[0], args[1].args[0]))
        return x.over(args)

    def _piecewise(self, x: Piecewise, bound: Mapping[str, Node]) -> Node:
        def chosen(condition: Node, then: Node, otherwise: Node) -> Node:
            if isinstance(condition, Relation):
                relation = condition.text.replace("<", ">").replace("!", "=")
                branches = (otherwise, then) if condition.text == "!=" else (then, otherwise)
                return bounded(call(f"if {relation}", self.lower(gap(condition), bound), *branches))
            if not isinstance(condition, Mul | Add) and condition != TRUE:
                raise InputError("a condition of a Piecewise is no comparison. Write it as x > 0.")
            for part in condition.args[::-1]:
                if isinstance(condition, Mul):
                    then = chosen(part, then, otherwise)
                else:
                    otherwise = chosen(part, then, otherwise)
            return otherwise if isinstance(condition, Add) else then

        found = nothing = call("no number", ZERO)
        for value, condition in (pair.args for pair in x.args[::-1]):
            found = chosen(
                condition, nothing if is_infinite(value) else self.lower(value, bound), found
            )
        return found

    def _note(self, x: Node, *, whole: bool) -> None:
        if isinstance(x, Name | Index):
            (self.limits if whole else self.counts).add(x.label)
        for argument in x.args:
            self._note(argument, whole=whole and x.function is not FLOOR)

    def _call(self, x: Call, bound: Mapping[str, Node]) -> Node:
        function = x.function
        if function.of_compositions and {"n", "k"} & set(bound):
            raise InputError(
                f"beside {function.name}(...), n and k belong to the composition. Rename the index."
            )
        for place in (*function.counts, *function.integers):
            self._note(x.args[place], whole=place in function.integers)
        return bounded(function.meaning(*x.args)) if function.meaning else x

    def _binder(self, x: Binder, bound: Mapping[str, Node]) -> Node:
        first, last = x.args[2:]
        if is_infinite(first) > 0 or is_infinite(last) < 0:
            raise InputError("a range runs upwards from -oo or to oo. Swap its limits.")
        low, high = (None if is_infinite(end) else self.lower(end, bound) for end in (first, last))
        for end in () if isinstance(x, Integral) else filter(None, (low, high)):
            self._note(end, whole=True)

        def ranged(start: Node, stop: Node, sign: Callable[[Node], Node] = lambda y: y) -> Node:
            return x.over([*self._bound(x, bound, sign), start, stop])

        if low:
            return ranged(low, high or INFINITY)
        if high:
            return ranged(Neg(high), INFINITY, Neg)
        if isinstance(x, Integral):
            centre = Index("centre", next(self._serials), whole=False)
            right = ranged(ZERO, INFINITY, lambda y: Add(centre, y))
            left = ranged(ZERO, INFINITY, lambda y: less(centre, y))
            return bounded(WholeLine(Add(right, left), centre, ZERO, ZERO))
        halves = ranged(ZERO, INFINITY), ranged(ONE, INFINITY, Neg)
        return bounded(Add(*halves) if isinstance(x, Sum) else Mul(*halves))

    def _bound(
        self, x: Binder, bound: Mapping[str, Node], sign: Callable[[Node], Node] = lambda y: y
    ) -> tuple[Node, Index]:
        """The term of a binder, and its new index."""
        index = Index(x.index.text, next(self._serials), whole=not isinstance(x, Calculus))
        outer, self._moving = self._moving, self._moving | (set() if index.whole else {index.text})
        term = self.lower(x.term, {**bound, index.text: sign(index)})
        self._moving = outer
        return term, index

    def _at_point(self, x: Limit | Derivative, bound: Mapping[str, Node]) -> Node:
        name, point = x.index, x.args[2]
        if isinstance(x, Derivative):
            return x.over([*self._bound(x, bound), self.lower(point, bound)])
        if not (sign := is_infinite(point)):
            # It is taken from within the conditions, if one has the point for a bound.
            bounds = [_summands(gap(y)) for y in self._given if str(y.label)[0] in "<>"]
            own = not bound.keys() & (point.names() | name.names())
            above, below = (_summands(less(name, point), sign) in bounds for sign in (1, -1))
            side = above - below if own else 0
            args = *self._bound(x, bound), self.lower(point, bound)
            return Limit(*args, side=side if x.side is None else x.side)
        term, index = self._bound(x, bound, Neg if sign < 0 else lambda y: y)
        powers = (y.args for y in term.walk() if isinstance(y, Power))
        counts = index.label in self.counts or any(
            isinstance(base, Neg) and index in exponent.walk() for base, exponent in powers
        )
        # Unless its order is a whole number, a harmonic number is known only at integers.
        orders = (y.args for y in term.walk() if y.label == "harmonic" and y.args[1:])
        counts |= any(index in n.walk() and natural(order) is None for n, order in orders)
        kinds = {str(y.label).lower() for y in self._given if type(y) is Applied and name in y.args}
        usual = index.label in self.limits or (counts and is_index_name(index.text))
        index.whole = "integer" in kinds or (usual and "real" not in kinds)
        return Limit(term, index, INFINITY, side=-1)


def _summands(x: Node, sign: int = 1) -> Counter[tuple[Node, int]]:
    """The terms of a sum with their signs, so that x > 1 and x - 1 > 0 look alike."""
    if isinstance(x, Add | Neg):
        return sum((_summands(y, -sign if isinstance(x, Neg) else sign) for y in x.args), Counter())
    return Counter([] if x == ZERO else [(x, sign)])


def bounded(x: Node) -> Node:
    """Some meanings repeat an argument, which doubles a formula each time that they are nested."""
    if next(islice(x.walk(), limits.TEXT_LENGTH, None), None):
        raise LimitError("the formula is too large once it is written out. Nest fewer functions.")
    return x


def linear_parts(x: Node, part: Node) -> tuple[Node, Node] | None:
    """a and b such that x is a * part + b, if it is written so."""
    if x == part or part not in x.walk():
        return (ONE, ZERO) if x == part else (ZERO, x)
    pairs = [pair for argument in x.args if (pair := linear_parts(argument, part))]
    if len(pairs) < len(x.args):
        return None
    if isinstance(x, Add | Neg):
        return x.over([a for a, _ in pairs]), x.over([b for _, b in pairs])
    if isinstance(x, Mul) and sum(a is not ZERO for a, _ in pairs) == 1:
        return Mul(*(b if a is ZERO else a for a, b in pairs)), Mul(*(b for _, b in pairs))
    return None


def depth(x: Node) -> int:
    """How deeply binders are nested."""
    return isinstance(x, Binder) + max(map(depth, x.args), default=0)


def outside_totals(x: Node) -> list[Node]:
    """The nodes of a lowered formula that stand in no sum over compositions."""
    if x.function is TOTAL:
        return [x]
    return [x, *(node for argument in x.args for node in outside_totals(argument))]
