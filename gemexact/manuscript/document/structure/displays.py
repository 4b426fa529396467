"""The displayed formulas of a manuscript, each with the prose and the comments around it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from gemexact import limits
from gemexact.errors import InputError, LimitError
from gemexact.manuscript.document.structure.macros import UNREAD
from gemexact.manuscript.document.structure.tokens import (
    COMMENT,
    END_COMMENT,
    PARAGRAPH,
    Token,
    Tokens,
    commands,
    levels,
)

_ENVIRONMENT = re.compile(
    r"\\begin\{(equation|displaymath|(fl|x|xx)?align(at)?|gather|multline|(IEEE|sub)?eqnarray"
    r"|dmath|empheq|split|aligned)\*?\}"
)
_SECTIONS = commands("part chapter section subsection subsubsection appendix")
_REFERENCES = commands("label ref eqref cref Cref cite citep citet includegraphics")
FORMULA = "\N{OBJECT REPLACEMENT CHARACTER}"  # Stands in prose for a formula within the line.
_ABBREVIATION = re.compile(r"(?i)\b(i\.e|e\.g|eqs?|cf|w\.r\.t|resp|al|i\.i\.d|a\.s)$")


@dataclass
class Sentence:
    """Its words, with `FORMULA` for each of its `formulas`."""

    words: str = ""
    formulas: list[Tokens] = field(default_factory=list)


class Comment(NamedTuple):
    """What follows "gemexact:" in a comment."""

    mark: Token
    words: Tokens


@dataclass
class Display:
    """`prose` and `comments` are those since the display before, and `inner` its own comments."""

    opening: Token
    tokens: list[Token]
    section: int
    prose: list[Sentence]
    comments: list[Comment]
    inner: list[Comment]
    after: Sentence = field(default_factory=Sentence)  # The rest of its sentence.

    @property
    def lead(self) -> Sentence:
        """The sentence that leads into it."""
        return self.prose[-1] if self.prose else Sentence()


class Outline(NamedTuple):
    """The displays, the comments after the last, the files not read, and all the prose."""

    displays: list[Display]
    comments: list[Comment]
    unread: list[Token]
    words: str


def _require_shallow(formula: Tokens) -> None:
    if max(levels(formula, brackets=False), default=0) > limits.TEXT_NESTING:
        raise LimitError(
            f"{formula[0].place}: this formula is nested more than {limits.TEXT_NESTING} deep. "
            "Close its braces, or write it flatter."
        )


class _Scanner:
    def __init__(self, tokens: Iterable[Token]) -> None:
        self.tokens: Iterator[Token] = iter(tokens)
        self.displays: list[Display] = []
        self.unread: list[Token] = []
        self.comments: list[Comment] = []
        self.prose: list[Sentence] = []
        self.all_prose: list[Sentence] = []
        self.letters: list[str] = []
        self.formulas: list[Tokens] = []
        self.section = 0

    def run(self) -> None:
        for token in self.tokens:
            self.read(token)
        self.end_sentence()

    def read(self, token: Token) -> None:
        text = token.text
        if text == COMMENT:
            self.comments.append(self.comment(token))
        elif text.startswith(UNREAD):
            self.unread.append(token)
        elif text in ("$$", r"\[") or _ENVIRONMENT.fullmatch(text):
            self.display(token)
        elif text in ("$", r"\("):
            self.inline()
        elif text == PARAGRAPH or text in _SECTIONS or text.startswith((r"\begin{", r"\end{")):
            self.section += text in _SECTIONS
            if "subequations" not in text:
                self.end_sentence()
        elif text in _REFERENCES:
            next((x for x in self.tokens if x.text in ("}", PARAGRAPH)), None)
        elif text in ".?!。" and not _ABBREVIATION.search("".join(self.letters[-8:])):
            self.end_sentence()
        elif text not in "{}":
            self.letters.append(" " if text[0] in "\\~" else " " * token.spaced + text)

    def end_sentence(self) -> None:
        sentence = Sentence(" ".join("".join(self.letters).split()), self.formulas)
        self.letters, self.formulas = [], []
        if re.search(rf"\w|{FORMULA}", sentence.words):
            if self.displays and not self.prose and not sentence.words.lstrip(", ")[0].isupper():
                self.displays[-1].after = sentence
            self.prose.append(sentence)
            self.all_prose.append(sentence)

    def comment(self, mark: Token) -> Comment:
        words = []
        while (token := next(self.tokens, None)) and token.text != END_COMMENT:
            words.append(token)
        return Comment(mark, words)

    def inline(self) -> None:
        found, depth = list[Token](), 0
        for token in self.tokens:
            if token.text in (PARAGRAPH, r"\[", COMMENT) or (
                not depth and _ENVIRONMENT.fullmatch(token.text) and "aligned" not in token.text
            ):
                return self.read(token)  # The formula was never closed.
            depth += (token.text == "{") - (token.text == "}")
            if depth > 0 or token.text not in ("$", "$$", r"\)"):
                found.append(token)
                continue
            self.letters.append(" " + FORMULA)
            _require_shallow(found)
            self.formulas.append(found)
            found = []
            if token.text != "$$":
                break
        return None

    def display(self, opening: Token) -> None:
        closing = {"$$": "$$", r"\[": r"\]"}.get(opening.text) or r"\end" + opening.text[6:]
        found, inner = list[Token](), list[Comment]()
        for token in self.tokens:
            if token.text == closing:
                break
            if token.text == COMMENT:
                inner.append(self.comment(token))
            elif token.text.startswith(UNREAD):
                self.unread.append(token)
                found.append(token)
            elif token.text != PARAGRAPH:
                found.append(token)
        else:
            raise InputError(f"{opening.place}: this display is not closed. Add {closing}.")
        _require_shallow(found)
        self.end_sentence()
        self.displays.append(
            Display(opening, found, self.section, self.prose, self.comments, inner)
        )
        self.prose, self.comments = [], []


def outline(tokens: Iterable[Token]) -> Outline:
    """The outline of a manuscript, from its tokens."""
    (scanner := _Scanner(tokens)).run()
    words = ". ".join(sentence.words for sentence in scanner.all_prose)
    return Outline(scanner.displays, scanner.comments, scanner.unread, words)
