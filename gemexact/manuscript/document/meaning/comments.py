"""What an author tells gemexact in comments."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from gemexact.checker.conventions import read_statement
from gemexact.checker.statement import given_items
from gemexact.errors import InputError, located, quote
from gemexact.formula.nodes import Name, Node, Relation
from gemexact.formula.unparse import unparse
from gemexact.manuscript.document.meaning.conditions import stated
from gemexact.manuscript.document.meaning.quantities import Quantity, quantity
from gemexact.manuscript.document.structure.displays import Comment
from gemexact.manuscript.document.structure.tokens import printable, spelled
from gemexact.models.named import read_model
from gemexact.proof.prove import admitted

_MEND = (
    'Write "given ...", "left is the ...", "model ...", "identity", "skip", "forget", '
    '"pochhammer rising" or "pochhammer falling".'
)


@dataclass
class Requests:
    """What the comments ask for one display."""

    given: list[Node] = field(default_factory=list)
    quantity: Quantity | None = None
    identity: bool = False
    skip: bool = False
    forget: bool = False


def _plain(words: str) -> str:
    """Words with LaTeX's letters, such as K_{n} or GEM(\\sigma, \\theta), as plain text."""
    words = re.sub(r"\\t?frac\s*\{([^{}]*)\}\s*\{([^{}]*)\}", r"(\1)/(\2)", words)
    return " ".join(re.sub(r"[${}]|\\(?:math\w+|operatorname|text)\b|\\", "", words).split())


@dataclass
class Standing:
    """What earlier comments have said, and still holds."""

    given: list[Node] = field(default_factory=list)
    model: str = "GEM(alpha, theta)"
    pochhammer: str = ""

    def read(self, before: Iterable[Comment], inside: Iterable[Comment] = ()) -> Requests:
        """Take in the comments before a display, and those in it, whose conditions end with it."""
        requests = Requests()
        for comment in before:
            self._read(comment, requests)
        self.given = combined(self.given, requests.given)
        for comment in inside:
            self._read(comment, requests)
        return requests

    def _read(self, comment: Comment, requests: Requests) -> None:
        words = printable(spelled(comment.words)).rstrip(".")
        verb, rest = re.findall(r"([A-Za-z]*):?\s*(.*)", words)[0]
        verb = verb.lower()
        with located(comment.mark.place):
            if verb == "given" and rest:
                requests.given += given_items(stated(rest))
            elif verb == "left" and (
                match := re.fullmatch(r"(?:side )?is (?:the )?(.*?)(?: under (.*))?", _plain(rest))
            ):
                requests.quantity = quantity(match[1], match[2] or self.model)
            elif verb == "model" and rest:
                read_model(_plain(rest))
                self.model = _plain(rest)
            elif verb == "pochhammer" and rest.lower() in ("rising", "falling"):
                self.pochhammer = rest.lower()
            elif verb in ("identity", "skip"):
                setattr(requests, verb, True)
            elif verb == "forget" and not rest:
                self.given, requests.given, requests.forget = [], [], True
            else:
                raise InputError(f"the comment {quote(words)} is not understood. {_MEND}")


def _bound(x: Node) -> tuple[Node, bool] | None:
    """The symbol that a condition bounds by a number, and whether from below."""
    if isinstance(x, Relation) and x.text[0] in "<>":
        for side, other in (x.args, x.args[::-1]):
            if isinstance(side, Name) and not other.names():
                return side, (x.text[0] == ">") == (side is x.args[0])
    return None


@lru_cache(maxsize=1024)
def _are_consistent(conditions: str) -> bool:
    try:
        admitted(read_statement("0 == 0", conditions))
    except InputError:
        return False
    return True


def combined(earlier: Sequence[Node], later: Sequence[Node]) -> list[Node]:
    """The conditions of both, without earlier ones that the later bound anew or contradict."""
    bounds, names = set(filter(None, map(_bound, later))), {y for x in later for y in x.names()}
    kept = list(later)
    for x in reversed(earlier):
        is_own = x.names() & names and str(x.label).lower() not in ("function", "forall")
        if x not in kept and _bound(x) not in bounds:
            if not is_own or _are_consistent(", ".join(map(unparse, [x, *kept]))):
                kept.insert(0, x)
    return kept
