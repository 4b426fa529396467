"""The tokens of TeX, each with its place in a file, and the groups that they form."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from pylatexenc import latexwalker, macrospec

PARAGRAPH, ROW = r"\par", "\\\\"
# What stands around the words of a comment that is addressed to gemexact.
COMMENT, END_COMMENT = "%gemexact", "%end"
ADDRESS = re.compile(r"[%\s]*gemexact\s*:", re.IGNORECASE)

_ENVIRONMENT = re.compile(r"\s*\{\s*([^{}\\\s]{1,60})\s*\}")
_VERBATIM = re.compile(
    r"(?i)\w*verbatim\w*|comment|lstlisting|minted|filecontents|alltt|tikzpicture"
)
_LITERAL = re.compile(r"\\(?:verb\*?|lstinline)([^\w\s{\[]).*?\1|\\(?:url|href)\{[^{}\n]*\}")
_OPENING = {"(", "[", r"\{", r"\lbrace", r"\lbrack", r"\langle", r"\lfloor", r"\lceil"}
_CLOSING = {")", "]", r"\}", r"\rbrace", r"\rbrack", r"\rangle", r"\rfloor", r"\rceil"}


def commands(names: str) -> frozenset[str]:
    """The commands with these names, which spaces separate."""
    return frozenset("\\" + name for name in names.split())


SIZES = commands("left right middle mleft mright") | {
    f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")
}
SPACES = commands(", ; : ! > enspace thinspace displaystyle textstyle") | {"\\ ", "\\\n", "~"}
WIDE = commands("quad qquad")


class Source:
    """The text of one file, under the name that messages give it."""

    def __init__(self, name: str, text: str) -> None:
        self.name, self.text = name, text

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]


class Token(NamedTuple):
    """A character, a command, or \\begin{name}. One from a macro has the place of its call."""

    text: str
    source: Source
    start: int
    end: int
    spaced: bool = False  # Whether a blank stands before it.
    depth: int = 0  # How many macros it has come through.

    @property
    def line(self) -> int:
        return bisect_right(self.source.line_starts, self.start)

    @property
    def place(self) -> str:
        return f"{self.source.name}:{self.line}"

    def beside(self, *texts: str) -> list[Token]:
        """Other tokens at the same place."""
        return [self._replace(text=text, spaced=False) for text in texts]


Tokens = Sequence[Token]


def tokenize(source: Source, start: int = 0, end: int | None = None) -> Iterator[Token]:
    """The tokens of a stretch of the file, without verbatim text and ordinary comments."""
    text, place, spaced = source.text[start:end], 0, False
    walker = latexwalker.LatexWalker(text, latex_context=macrospec.LatexContextDb())
    state = walker.make_parsing_state()
    while True:
        try:
            found = walker.get_token(place, environments=False, parsing_state=state)
        except latexwalker.LatexWalkerEndOfStream:
            return
        first, place, name = found.pos, found.pos + found.len, found.arg
        last, spaced = place, spaced or bool(found.pre_space)
        if found.tok == "comment":
            if address := ADDRESS.match(name):
                stop = start + first + 1 + len(name)
                yield from comment(source, start + first + 1 + address.end(), stop)
            continue
        if found.tok == "macro":
            name, last = "\\" + name, first + 1 + len(name)
            if name in (r"\begin", r"\end") and (match := _ENVIRONMENT.match(text, last)):
                place = last = match.end()
                if name == r"\begin" and _VERBATIM.fullmatch(match[1].rstrip("*")):
                    place = text.find(rf"\end{{{match[1]}}}", place) % (len(text) + 1)
                name += f"{{{match[1]}}}"
            elif match := _LITERAL.match(text, first):
                place = match.end()
                continue
        yield Token(name.replace("\n\n", PARAGRAPH), source, start + first, start + last, spaced)
        spaced = last < place


def comment(source: Source, start: int, end: int) -> Iterator[Token]:
    """The words of a comment to gemexact, between their two marks."""
    end = start + len(re.split(r"(?<!\\)%", source.text[start:end])[0])
    yield Token(COMMENT, source, start, start)
    yield from tokenize(source, start, end)
    yield Token(END_COMMENT, source, end, end)


def spelled(tokens: Tokens) -> str:
    """The tokens as LaTeX."""
    parts, word = [], False
    for token in tokens:
        parts.append(" " * (token.spaced or (word and token.text[0].isalpha())) + token.text)
        word = token.text[0] == "\\" and token.text[-1].isalpha()
    return "".join(parts).lstrip()


def typed(tokens: Tokens) -> str:
    """What the author typed for these tokens, on one line and with macros as they stand."""
    own = [token for token in tokens if token.source is tokens[0].source]
    if not own:
        return ""
    text = own[0].source.text[min(x.start for x in own) : max(x.end for x in own)]
    return printable(re.sub(r"(?<!\\)%.*", "", text))


def printable(text: str) -> str:
    """The text on one line, with nothing that a terminal would act on."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def texts(tokens: Tokens) -> list[str]:
    """The text of each token."""
    return [token.text for token in tokens]


def levels(tokens: Tokens, *, brackets: bool = True) -> list[int]:
    """How deep each token stands in braces, environments and, if asked, brackets.

    What opens or closes a group stands outside it. Brackets need not match, as in [0, 1).
    """
    found, braces, inner, before = [], 0, 0, ""
    for text in (token.text for token in tokens):
        counts = brackets and before not in (r"\left", r"\right", r"\middle")
        if text == "}" or text.startswith(r"\end{"):
            braces = max(braces - 1, 0)
        elif not braces and counts and text in _CLOSING:
            inner = max(inner - 1, 0)
        found.append(braces + inner)
        if text == "{" or text.startswith(r"\begin{"):
            braces += 1
        elif not braces and brackets:
            inner += text == r"\left" or (counts and text in _OPENING)
            inner -= before == r"\right" and inner > 0
        before = text
    return found


def split(tokens: Tokens, marks: Container[str], *, brackets: bool = True) -> list[list[Token]]:
    """The stretches between those of the marks that stand in no group."""
    parts: list[list[Token]] = [[]]
    for token, level in zip(tokens, levels(tokens, brackets=brackets)):
        if not level and token.text in marks:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def argument(tokens: Tokens, place: int) -> tuple[Tokens, int]:
    """What a command takes from this place on, without its braces, and the place after that."""
    if place >= len(tokens) or tokens[place].text != "{":
        return tokens[place : place + 1], min(place + 1, len(tokens))
    depth = 0
    for end in range(place, len(tokens)):
        depth += (tokens[end].text == "{") - (tokens[end].text == "}")
        if not depth:
            return tokens[place + 1 : end], end + 1
    return tokens[place + 1 :], len(tokens)


def trimmed(tokens: Tokens) -> list[Token]:
    """Without spaces at either end, and without a full stop."""
    start, end = 0, len(tokens)
    while start < end and tokens[start].text in SPACES | WIDE:
        start += 1
    while start < end and tokens[end - 1].text in SPACES | WIDE | {"."}:
        if tokens[end - 1].text == "." and end > 1 and tokens[end - 2].text in SIZES | {"."}:
            break
        end -= 1
    return list(tokens[start:end])
