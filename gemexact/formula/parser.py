"""Formula text to an unevaluated tree. Nothing is executed."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Sequence
from functools import reduce
from typing import NamedTuple, NoReturn

from gemexact import limits
from gemexact.errors import InputError, LimitError
from gemexact.formula.functions import entry, lookup
from gemexact.formula.nodes import (
    BINDERS,
    RELATIONS,
    SIDES,
    Add,
    Applied,
    Binder,
    Derivative,
    Forall,
    Integral,
    Inverse,
    Limit,
    Listed,
    Mul,
    Name,
    Neg,
    Node,
    Number,
    Piecewise,
    Power,
    Relation,
    natural,
)

GREEK = dict(
    zip(
        "αβγδεζηθικλμνξπρστυφχψω",
        re.findall(
            r"\w+",
            "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho "
            "sigma tau upsilon phi chi psi omega",
        ),
    )
)
_LETTERS = GREEK | {"∞": "oo", "Γ": "Gamma", "ℓ": "ell"}
# One character for one, so that an error's place is the same in the text as typed.
_SPELLINGS = str.maketrans("−–×·⋅÷⁄ϑϴɑ₀₁₂₃₄₅₆₇₈₉", "--***//θθα0123456789")
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_OPERATORS = {"**": "^", "=": "==", "≤": "<=", "≥": ">=", "≠": "!="}
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |(?P<side>(?:dir\s*=\s*)?['"](?:\+-|\+|-)['"])
    |(?P<name>\\?[A-Za-z][A-Za-z0-9_]*|[∞Γℓ{"".join(GREEK)}](?:_?[0-9]+)?)
    |(?P<superscript>[⁰¹²³⁴⁵⁶⁷⁸⁹]+)
    |(?P<operator>\*\*|==|!=(?!=)|<=|>=|[-+*/^(),!<>=≤≥≠\[\]])
    |(?P<other>\S)""",
    re.VERBOSE,
)


class _Token(NamedTuple):
    kind: str
    text: str
    place: int


def parse(source: str, own: Container[str] = ()) -> Node:
    """Read one formula. A call of one of the user's `own` names is no function of the table.

    >>> parse("2α") == parse("2*alpha")
    True
    """
    parser = _Parser(source, own)
    tree = parser.relation()
    parser.expect("end")
    return tree


def parse_list(source: str, own: Container[str] = ()) -> list[Node]:
    """Read formulas separated by commas. A comma at the end is allowed."""
    parser = _Parser(source, own)
    trees = [parser.relation()]
    while parser.take(",") and parser.next.kind != "end":
        trees.append(parser.relation())
    parser.expect("end")
    return trees


def _token(match: re.Match[str]) -> _Token:
    kind, text = str(match.lastgroup), match.group()
    if kind == "operator":
        kind = text = _OPERATORS.get(text, text)
    elif kind == "name":
        text = _LETTERS.get(text[0], text[0].strip("\\")) + text[1:]
        text = text.lower() if text.lower() in ("alpha", "theta") else text
    return _Token(kind, text, match.start())


class _Parser:
    def __init__(self, source: str, own: Container[str]) -> None:
        if len(source) > limits.TEXT_LENGTH:
            raise LimitError(
                f"the text has {len(source):,} characters, and the limit is "
                f"{limits.TEXT_LENGTH:,}. Build it in Python instead."
            )
        self.source, self.own = source, own
        self.tokens = list(map(_token, _TOKEN.finditer(source.translate(_SPELLINGS))))
        self.tokens.append(_Token("end", "", len(source)))
        self.position = self.depth = 0
        self.next = self.tokens[0]

    def take(self, *kinds: str) -> _Token | None:
        token = self.next
        if token.kind not in kinds:
            return None
        self.position += 1
        self.next = self.tokens[self.position % len(self.tokens)]
        return token

    def fail(self, cause: str) -> NoReturn:
        place = self.next.place
        start = max(0, place - 40)
        excerpt = "".join(c if c.isprintable() else " " for c in self.source[start : place + 30])
        raise InputError(f"{cause}\n  {excerpt}\n  {' ' * (place - start)}^")

    def expect(self, kind: str) -> None:
        if self.take(kind):
            return
        if self.next.kind == "end" or (kind == ")" and self.next.kind in RELATIONS):
            self.fail(f"a bracket is not closed. Add {kind!r}.")
        if self.next.kind == ",":
            self.fail("unexpected ','. Write decimals with a point, and no thousands separator.")
        self.fail(f"unexpected {self.next.text!r}. Remove it, or put an operator before it.")

    def relation(self) -> Node:
        left = self.sum()
        links = []
        while token := self.take(*RELATIONS):
            right = self.sum()
            links.append(Relation(token.text, left, right))
            left = right
        return _joined(Mul, links) if links else left

    def sum(self) -> Node:
        terms = [self.product()]
        while token := self.take("+", "-"):
            term = self.product()
            terms.append(term if token.kind == "+" else Neg(term))
        return _joined(Add, terms)

    def product(self) -> Node:
        factors = [self.signed()]
        while True:
            if self.take("/"):
                factors.append(Inverse(self.signed()))
            elif self.take("*") or self.juxtaposed(factors[-1]):
                factors.append(self.signed())
            else:
                return _joined(Mul, factors)

    def juxtaposed(self, last: Node) -> bool:
        """Whether a product without its sign follows, as in 2α, kα and (1 - α)(2 - α)."""
        before, after = self.tokens[self.position - 1], self.next
        if after.kind not in ("name", "("):
            return False
        if before.kind == "name" and self.source[after.place - 1].isspace():
            return False
        while isinstance(last, Neg):
            last = last.args[0]
        if isinstance(last, Inverse) or (isinstance(last, Power) and before.kind != "superscript"):
            self.fail("this can be read in two ways. Write '*', or add brackets.")
        return True

    def descend(self) -> None:
        self.depth += 1
        if self.depth > limits.TEXT_NESTING:
            raise LimitError(
                f"the text is nested more than {limits.TEXT_NESTING} deep. Write it flatter."
            )

    def signed(self) -> Node:
        self.descend()
        if token := self.take("+", "-"):
            node = self.signed()
            node = node if token.kind == "+" else Neg(node)
        else:
            node = self.power()
        self.depth -= 1
        return node

    def power(self) -> Node:
        node = self.atom()
        if self.next.kind not in ("!", "superscript", "^"):
            return node
        if self.take("!"):
            node = entry("factorial2" if self.take("!") else "factorial", 1)(node)
        if token := self.take("superscript"):
            return Power(node, Number(token.text.translate(_SUPERSCRIPTS)))
        return Power(node, self.signed()) if self.take("^") else node

    def atom(self) -> Node:
        if token := self.take("number"):
            return Number(token.text)
        if self.take("("):
            node = self.relation()
            self.expect(")")
            return node
        if not (token := self.take("name")):
            found = "the text ends" if self.next.kind == "end" else f"found {self.next.text!r}"
            self.fail(f"expected a number, a name or '(', but {found}.")
        if token.text in ("alpha", "theta") or not self.take("("):
            return Name(token.text)
        binder = None if token.text in self.own else BINDERS.get(token.text.lower())
        if binder is Limit:
            return self.limit()
        arguments = self.items(")")
        if binder is Derivative and arguments:
            return (self.at if token.text.lower() == "subs" else self.derivative)(*arguments)
        if binder and len(arguments) > 1:
            return self.bound(binder, *arguments)
        if token.text.lower() == "forall" and token.text not in self.own:
            return Forall("forall", *unchained(arguments))
        if token.text.lower() == "piecewise" and token.text not in self.own:
            if not all(isinstance(x, Listed) and len(x.args) == 2 for x in arguments):
                self.fail("a Piecewise takes pairs. Write it as Piecewise((1, x > 0), (0, True)).")
            return Piecewise(
                "Piecewise", *(Listed(x.args[0], _condition(x.args[1])) for x in arguments)
            )
        function = None if token.text in self.own else lookup(token.text, len(arguments))
        for place in function.lists if function else ():
            if not isinstance(arguments[place], Listed):  # (c) is a list of one.
                arguments[place] = Listed(arguments[place])
        return function(*arguments) if function else Applied(token.text, *arguments)

    def items(self, closing: str) -> list[Node]:
        """The arguments of a call, or the items of a list, up to the closing bracket."""
        items = []
        while not self.take(closing):
            items.append(self.item())
            if not self.take(","):
                self.expect(closing)
                break
        return items

    def item(self) -> Node:
        if not (self.next.kind == "[" or (self.next.kind == "(" and self.list_follows())):
            return self.relation()
        self.descend()
        closing = "]" if self.take("(", "[").kind == "[" else ")"  # type: ignore[union-attr]
        node = Listed(*self.items(closing))
        self.depth -= 1
        return node

    def list_follows(self) -> bool:
        """Whether the round bracket that opens here holds a comma of its own, or nothing."""
        depth = 0
        for place in range(self.position, len(self.tokens)):
            kind = self.tokens[place].kind
            depth += (kind in ("(", "[")) - (kind in (")", "]"))
            if not depth or (depth == 1 and kind == ","):
                return bool(depth) or place == self.position + 1
        return False

    def bound(self, binder: type[Binder], term: Node, *ranges: Node) -> Node:
        """Ranges are (k, low, high), with or without the brackets, and the innermost is first."""
        if not any(isinstance(x, Listed) for x in ranges):
            ranges = tuple(Listed(*ranges[i : i + 3]) for i in range(0, len(ranges), 3))
        for x in ranges:
            if not isinstance(x, Listed) or len(x.args) != 3 or not isinstance(x.args[0], Name):
                example = "(x, 0, 1)" if binder is Integral else "(k, 0, n)"
                self.fail(f"a range has three parts. Write it as {example}.")
            term = binder(term, *x.args)
        return term

    def limit(self) -> Node:
        """The arguments of Limit(f, x, 0), which SymPy's '+', '-' or '+-' may follow."""
        args, side = [self.item()], None
        while self.take(",") and not (side := self.take("side")):
            args += x.args if isinstance(x := self.item(), Listed) else [x]
        if len(args) != 3 or not isinstance(args[1], Name):
            self.fail("a limit has a term, a name and a point. Write it as Limit(1/n, n, oo).")
        self.expect(")")
        return Limit(*args, side=SIDES[side.text.lstrip("dir= \t\n")[1:-1]] if side else None)

    def derivative(self, term: Node, *later: Node) -> Node:
        """Each name may have an order after it, with or without brackets around the two."""
        items = [y for x in later for y in (x.args if isinstance(x, Listed) else [x])]
        names: list[Node] = []
        for before, x in zip([Listed(), *items], items):
            order = natural(x) if isinstance(before, Name) else None
            if order is not None and order <= limits.DERIVATIVES:
                names += [names.pop()] * order
            elif isinstance(x, Name) and not any(y.args[1:] == (x,) for y in later):
                names.append(x)
            else:
                items = []
        if not items or len(names) > limits.DERIVATIVES:
            self.fail(
                f"a derivative needs a name, and an order of at most {limits.DERIVATIVES}. "
                "Write it as Derivative(f, x) or Derivative(f, (x, 2))."
            )
        return reduce(lambda inner, x: Derivative(inner, x, x), names, term)

    def at(self, *args: Node) -> Node:
        """Subs(Derivative(f, x), x, 0)."""
        if (
            len(args) != 3
            or not isinstance(args[0], Derivative)
            or args[0].args[1:] != (args[1],) * 2
        ):
            self.fail("Subs takes a derivative at a point, as in Subs(Derivative(f, x), x, 0).")
        return args[0].over([*args[0].args[:2], args[2]])


def _condition(x: Node) -> Node:
    """With SymPy's Eq, Ne, And and Or as relations, products and sums."""
    if type(x) is Applied and x.text in ("Eq", "Ne") and len(x.args) == 2:
        return Relation("==" if x.text == "Eq" else "!=", *x.args)
    if type(x) is Applied and x.text in ("And", "Or") and x.args:
        return _joined(Mul if x.text == "And" else Add, list(map(_condition, x.args)))
    return x


def unchained(items: Iterable[Node]) -> list[Node]:
    """The items, with each chain such as a < b < c as its relations."""
    found: list[Node] = []
    for item in items:
        chain = isinstance(item, Mul) and all(isinstance(x, Relation) for x in item.args)
        found += item.args if chain else [item]
    return found


def _joined(kind: type[Node], nodes: Sequence[Node]) -> Node:
    return nodes[0] if len(nodes) == 1 else kind(*nodes)
