"""The tree of a formula. Treat every node as immutable."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self


class Node:
    """An operation on the nodes `args`. Only a `Call` has a `function`."""

    function: Function | None = None

    def __init__(self, *args: Node) -> None:
        self.args = args

    @property
    def label(self) -> Hashable:
        """What tells it from other nodes of its class with the same arguments."""
        return None

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and (self.label, self.args) == (other.label, other.args)

    def __hash__(self) -> int:
        return hash((self.label, self.args))

    def __repr__(self) -> str:
        label = () if self.label is None else (self.label,)
        return f"{type(self).__name__}({', '.join(map(repr, (*label, *self.args)))})"

    def over(self, args: Sequence[Node]) -> Self:
        """The same operation on other arguments."""
        if not args:
            return self
        twin = object.__new__(type(self))
        twin.__dict__ = self.__dict__ | {"args": tuple(args)}
        return twin

    def walk(self) -> Iterator[Node]:
        """This node and all below it, parents first."""
        waiting: list[Node] = [self]
        while waiting:
            yield (node := waiting.pop())
            if node.args:
                waiting += node.args[::-1]

    def names(self) -> set[str]:
        """The symbols that occur free."""
        return set().union(*[argument.names() for argument in self.args])

    def replace(self, new: Mapping[Node, Node]) -> Node:
        """Put nodes for nodes, all at once, with no regard to binders."""
        return new.get(self) or self.over([argument.replace(new) for argument in self.args])


class _Labelled(Node):
    def __init__(self, text: str, *args: Node) -> None:
        self.text, self.args = text, args

    @property
    def label(self) -> str:
        return self.text


class Number(_Labelled):
    """A decimal without a sign, as it was typed."""


class Name(_Labelled):
    """A symbol, or in a typed formula also a constant or an index."""

    def names(self) -> set[str]:
        return {self.text}


class Index(Node):
    """The variable of one binder in a lowered formula. It equals nothing else, whatever its name,
    so no substitution can capture it. The `serial` tells it apart in a certificate, and one
    that a rule brings in has none."""

    def __init__(self, text: str, serial: str, *, whole: bool = True) -> None:
        self.text, self.serial, self.args = text, serial, ()
        self.whole = whole  # Whether it takes only integer values.

    @property
    def label(self) -> str:
        return f"{self.text}#{self.serial}" if self.serial else f"#{self.text}"

    __eq__ = object.__eq__
    __hash__ = object.__hash__


class Infinity(Node):
    """The upper end of a series or integral, or the point of a limit, in a lowered formula."""


class Add(Node):
    """The sum of its arguments."""


class Mul(Node):
    """The product of its arguments. A chain such as a < b < c is the product of its relations."""


class Neg(Node):
    """Minus its argument."""


class Inverse(Node):
    """1 over its argument."""


class Power(Node):
    """Its first argument to the power of the second."""


class Relation(_Labelled):
    """Two sides, with the sign `text` between them: ==, !=, <, <=, > or >=."""


class Listed(Node):
    """A list in brackets, as an argument of a call."""


class Applied(_Labelled):
    """A name with arguments that is no function of the table, such as a user's definition."""


class Forall(Applied):
    """Its arguments are integer variables, conditions on them, and last an equation."""

    @property
    def variables(self) -> list[str]:
        return [x.text for x in self.args if isinstance(x, Name)]

    @property
    def relations(self) -> list[Relation]:
        """The conditions, and then the equation."""
        return [x for x in self.args if isinstance(x, Relation)]

    def names(self) -> set[str]:
        return super().names().difference(self.variables)


class Piecewise(Applied):
    """Its arguments are pairs of a value and a condition, and the first one that holds counts.

    A condition is `TRUE`, a relation, or a product ("and") or a sum ("or") of conditions.
    """

    def names(self) -> set[str]:
        return super().names() - {TRUE.text}


class Function(NamedTuple):
    """An entry of the table of functions. Without a `twin`, it cannot be typed."""

    name: str
    arity: int
    twin: str = ""  # Its name in SymPy, or in `formula/twins.py`.
    latex: str = ""  # {0} is the first argument, and {tight[0]} the same in brackets if need be.
    meaning: Callable[..., Node] | None = None  # In other functions. A primitive has none.
    value: str = ""  # A primitive's: a function of `formula/numbers.py`, or a method of `arb`.
    aliases: tuple[str, ...] = ()
    finite: Callable[..., tuple[Any, ...]] | None = None  # It is, where these are positive.
    counts: tuple[int, ...] = ()  # The places in which an integer is usual.
    integers: tuple[int, ...] = ()  # The places in which only an integer has a meaning.
    lists: tuple[int, ...] = ()  # The places that hold a list.
    of_compositions: bool = False

    def __call__(self, *args: Node) -> Call:
        return Call(self, *args)


class Call(Node):
    """A function of the table."""

    function: Function

    def __init__(self, function: Function, *args: Node) -> None:
        self.function, self.args = function, args

    @property
    def label(self) -> str:
        return self.function.name


class Binder(Node):
    """Its arguments are a term, an index that is bound in the term alone, and its limits."""

    latex: ClassVar[str]

    @property
    def term(self) -> Node:
        return self.args[0]

    @property
    def index(self) -> Name | Index:
        return self.args[1]  # type: ignore[return-value]

    def names(self) -> set[str]:
        term, index, *limits = [argument.names() for argument in self.args]
        return (term - index).union(*limits)


class Sum(Binder):
    """The sum of the term from one limit to the other."""

    latex = r"\sum"


class WholeLine(Sum):
    """The integrals on the two sides of its index, which is 0 but might be any number."""


class Product(Binder):
    """The product of the term from one limit to the other."""

    latex = r"\prod"


class Calculus(Binder):
    """A binder that is no sum or product: its index need not be an integer."""


class Integral(Calculus):
    """The integral of the term from one limit to the other."""


class Limit(Calculus):
    """The limit of the term at one point: from above if `side` is 1, below if -1, or both."""

    def __init__(self, *args: Node, side: int | None = None) -> None:
        self.args, self.side = args, side  # With None, the author did not say.

    @property
    def label(self) -> int | None:
        return self.side


class Derivative(Calculus):
    """The derivative of the term in its index, at one point. That is usually the same name."""


RELATIONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
BINDERS: dict[str, type[Binder]] = {
    "sum": Sum,
    "product": Product,
    "integral": Integral,
    "integrate": Integral,
    "limit": Limit,
    "derivative": Derivative,
    "diff": Derivative,
    "subs": Derivative,
}
SIDES = {"+": 1, "-": -1, "+-": 0}
ZERO, ONE, TWO = (Number(digit) for digit in "012")
INFINITY, TRUE = Infinity(), Name("True")
N, K = Name("n"), Name("k")  # The total and the length of a composition.


def less(x: Node, y: Node) -> Node:
    """x - y."""
    return Add(x, Neg(y))


def gap(relation: Node) -> Node:
    """The side that a relation makes the larger, less the other."""
    return less(*relation.args[:: -1 if "<" in str(relation.label) else 1])


def natural(x: Node) -> int | None:
    """The value, if it is a numeral of a few digits and no point."""
    return int(x.text) if isinstance(x, Number) and x.text.isdigit() and len(x.text) < 99 else None


def is_index_name(name: str) -> bool:
    """Whether it is i, j, k, l, ell, m or n, in either case and with any subscript."""
    return re.fullmatch(r"(?i)([ijklmn]|ell)(_\w*|\d+)?", name) is not None


def is_infinite(x: Node) -> int:
    """In a typed formula: 1 for oo, -1 for -oo, else 0."""
    if isinstance(x, Neg):
        return -is_infinite(x.args[0])
    return int(isinstance(x, Name) and x.text.lower() in ("oo", "inf", "infinity", "infty"))
