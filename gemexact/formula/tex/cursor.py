"""One attempt to read a formula: what is known, what was assumed, and a place in its tokens."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NoReturn, Self

from gemexact.formula.nodes import Binder, Node
from gemexact.formula.tex.tokens import Token, argument, fail


@dataclass
class Survey:
    """What the whole formula shows about its letters. A first attempt gathers it for the others."""

    alone: set[str] = field(default_factory=set)  # Somewhere no bracket follows these.
    integrated: set[str] = field(default_factory=set)
    legends: set[str] = field(default_factory=set)  # The letters that a legend defines.
    complete: bool = False


@dataclass
class Attempt:
    """At each doubt it takes the first of two readings, except at the doubt numbered `other`."""

    source: str
    functions: frozenset[str]
    symbols: frozenset[str]
    pochhammer: str
    survey: Survey
    other: int | None = None
    doubts: list[str] = field(default_factory=list)
    notes: dict[str, None] = field(default_factory=dict)
    bound: list[str] = field(default_factory=list)
    depth: int = 0
    factors: int = 0  # How many have been read. Some are read twice.

    def doubt(self, mend: str) -> bool:
        """Record that two readings are usual here, and say whether to take the second."""
        self.doubts.append(mend)
        return len(self.doubts) - 1 == self.other

    def note(self, convention: str) -> None:
        """Record a convention that the reading rests on."""
        self.notes[convention] = None

    @contextmanager
    def binding(self, *names: str) -> Iterator[None]:
        """While the term of a sum, integral or limit in these variables is read."""
        self.bound += names
        yield
        del self.bound[-len(names) :]


class Cursor(ABC):
    """A place in a stretch of tokens. `reader.Reader` adds the grammar."""

    def __init__(self, attempt: Attempt, tokens: Sequence[Token], place: int = 0) -> None:
        self.attempt, self.tokens, self.position = attempt, list(tokens), 0
        self.unclosed: list[Binder] = []  # The operators whose terms end with the last factor.
        self.end = Token("", tokens[-1].place if tokens else place)

    def over(self, tokens: Sequence[Token]) -> Self:
        """A cursor of the same attempt on other tokens."""
        return type(self)(self.attempt, tokens, self.peek(-1).place)

    def peek(self, ahead: int = 0) -> Token:
        """A token that is still to come. Past the end, its text is empty."""
        place = self.position + ahead
        return self.tokens[place] if 0 <= place < len(self.tokens) else self.end

    def pop(self) -> Token:
        """Pass the next token."""
        if (token := self.peek()) is self.end:
            self.fail("the formula ends too early.")
        self.position += 1
        return token

    def take(self, *texts: str) -> Token | None:
        """Pass the next token if it is one of these."""
        return self.pop() if self.peek().text in texts else None

    def argument(self) -> tuple[Token, ...]:
        """Pass one argument of a command: a group in braces, or one token."""
        if self.peek().closing and self.peek().text != "{":
            self.fail("TeX would take this bracket alone as the argument. Put it all in braces.")
        return argument(self.pop())

    def script(self) -> tuple[Token, ...]:
        """Pass what follows ^ or _. TeX lets a command bring its own arguments there."""
        start = self.position
        first = self.argument()
        for _ in range(_ARGUMENTS.get(self.tokens[start].text, 0)):
            self.argument()
        return first if self.position == start + 1 else tuple(self.tokens[start : self.position])

    def scripts(self) -> tuple[tuple[Token, ...] | None, tuple[Token, ...] | None]:
        """Pass a subscript and a superscript, in either order. A missing one is None."""
        found: dict[str, tuple[Token, ...]] = {}
        while self.peek().text in {"_", "^"} - found.keys():
            mark = self.pop().text
            found[mark] = self.script()
        return found.get("_"), found.get("^")

    def fail(self, cause: str, token: Token | None = None) -> NoReturn:
        """Raise `InputError` with a mark at the token, by default the next one."""
        fail(self.attempt.source, (token or self.peek()).place, cause)

    def finish(self) -> None:
        """Raise `InputError` if a token is left."""
        if (token := self.peek()) is not self.end:
            self.fail(_REFUSALS.get(token.text) or f"{token.text} cannot be read here.")

    @abstractmethod
    def read(self, tokens: Sequence[Token]) -> Node:
        """The expression that these tokens make up."""

    @abstractmethod
    def relations(self, tokens: Sequence[Token]) -> Node:
        """An expression, a relation, or a chain as the product of its relations."""

    @abstractmethod
    def factor(self) -> Node:
        """Pass one factor, with its scripts and factorial signs."""

    @abstractmethod
    def factors(self) -> list[Node]:
        """Pass a product, up to the next + or -."""

    @abstractmethod
    def has_factor(self) -> bool:
        """Whether a factor starts here."""


_ARGUMENTS = {r"\frac": 2, r"\binom": 2} | {
    f"\\{name}": 1 for name in ("mathrm", "text", "mathit", "mathbb", "bar", "underline", "sqrt")
}
_REFUSALS = {
    **{
        f"\\{name}": f"\\{name} states no equation or inequality."
        for name in ("approx", "sim", "simeq", "propto", "asymp", "equiv", "to", "ll", "gg", "in")
    },
    **dict.fromkeys((r"\pm", r"\mp"), "± stands for two formulas. Write each on its own."),
    ":": "':' cannot be read here. A definition with := is no statement to decide.",
    ",": "unexpected ','. Give one formula, put its conditions in given, and write decimals with "
    "a point.",
}
