"""Markdown, and plain text with $$, as the tokens that the same document would have in LaTeX."""

from __future__ import annotations

import re
from collections.abc import Iterator

from gemexact.manuscript.document.structure.tokens import (
    PARAGRAPH,
    Source,
    Token,
    comment,
    tokenize,
)

# No formula runs past the start of another, so a stray sign costs one paragraph at most.
_PIECE = re.compile(
    r"""^[ \t>]*(?P<fence>`{3,}|~{3,})[ \t]*(?P<language>[^`\n]*)\n
        (?P<code>(?s:.*?))(?:^[ \t>]*(?P=fence)|\Z)
    |(?:<!--|^[ \t]*%+)\s*(?i:gemexact)\s*:(?P<comment>.*?)(?:-->|$)
    |<!--(?s:.*?)(?:-->|\Z)
    |\$\$(?P<dollars>(?:(?!\$\$|\n[ \t]*\n[ \t]*(?:\#|[A-Z][a-z]+\ [a-z]+\ ))(?s:.))++)\$\$
    |\\\\?\[(?P<brackets>(?:(?!(?<!\\)\\\[|\\\\?\]|\$\$|\n\n)(?s:.))++)\\\\?\]
    |(?P<tex>\\begin\{(?P<name>(?:equation|align(?:at|ed)?|gather|multline|eqnarray|split)\*?)\}
        (?:(?!\\begin\{(?P=name)\})(?s:.))*?\\end\{(?P=name)\}
        |^[ \t]*\\(?:(?:re)?newcommand|def|DeclareMathOperator)\b.*)
    |\\\((?P<round>(?:(?!\\[()]).)++)\\\)
    |\$`?(?P<inline>(?:[^$`\n]|\n(?!\n))++)`?\$(?![$0-9])
    |(?P<ticks>`++).*?(?P=ticks)
    |(?P<heading>^\#{1,3}[ \t])
    |(?P<paragraph>\n[ \t]*(?=\n))
    |\]\([^()\s]*\)|\\[$`]
    |(?P<word>[^\W_]+|[.,:;?!])""",
    re.VERBOSE | re.MULTILINE,
)
_NUMBER = re.compile(r"[ \t]*(?:\(([\w.:-]*\d[\w.]*)\)|\{\#([\w:-]+)\})[ \t]*$", re.MULTILINE)


def _formula(source: Source, start: int, end: int) -> Iterator[Token]:
    """Without the marks of a block quote, and the escapes that Markdown needs."""
    text = source.text
    quoted = text[text.rfind("\n", 0, start) + 1 : start].lstrip().startswith(">")
    for token in tokenize(source, start, end):
        if quoted and token.text == ">":
            if not text[text.rfind("\n", 0, token.start) + 1 : token.start].strip("> \t"):
                continue
        if token.text != PARAGRAPH:
            yield token._replace(text=token.text[1]) if token.text in (r"\_", r"\*") else token


def markdown_tokens(source: Source) -> Iterator[Token]:
    """Code and HTML comments are left out. A number such as (4.7) after a display is its tag."""
    for match in _PIECE.finditer(source.text):
        here, kind = Token(match[0], source, *match.span(), spaced=True), match.lastgroup
        if kind == "code" and match["language"].strip("{} \t") == "math":
            kind = "fenced"
        if kind in ("dollars", "brackets", "fenced"):
            yield from here.beside(r"\[")
            yield from _formula(source, *match.span("code" if kind == "fenced" else kind))
            if number := _NUMBER.match(source.text, match.end()):
                yield from here.beside(r"\tag", "{", number[1] or number[2], "}")
            yield from here.beside(r"\]")
        elif kind in ("inline", "round"):
            yield here._replace(text=r"\(")
            inside = _formula(source, *match.span(kind))
            yield from (x for x in inside if x.text != r"\[" and not x.text.startswith(r"\begin"))
            yield from here.beside(r"\)")
        elif kind == "tex":
            yield from _formula(source, *match.span())
        elif kind == "comment":
            yield from comment(source, *match.span(kind))
        elif kind in ("heading", "paragraph"):
            yield from here.beside(r"\section" if kind == "heading" else PARAGRAPH)
        elif kind == "word":
            yield here._replace(spaced=match[0][0].isalnum())
