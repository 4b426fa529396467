"""What an author tells gemexact in comments."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from gemexact.checker.statement import given_items
from gemexact.errors import InputError, located, quote
from gemexact.formula.nodes import Node
from gemexact.manuscript.document.meaning.conditions import combined, stated
from gemexact.manuscript.document.meaning.quantities import Quantity, quantity
from gemexact.manuscript.document.structure.displays import Comment
from gemexact.manuscript.document.structure.tokens import printable, spelled
from gemexact.models.named import read_model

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
