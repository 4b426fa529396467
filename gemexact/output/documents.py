"""A small document, as one HTML page that needs no network or script, or as a LaTeX file."""

from __future__ import annotations

import html
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from gemexact.formula.latex import mixed, tree_latex
from gemexact.formula.latex_names import escape
from gemexact.formula.nodes import Node
from gemexact.output.mathml import mathml


class Heading(NamedTuple):
    """A heading. With a `row`, it is a minor one, to which that row of the table links."""

    text: str
    row: int | None = None


class Lines(NamedTuple):
    """Paragraphs of plain text."""

    texts: Sequence[str]


class Table(NamedTuple):
    """A table whose first column links to the minor headings."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]


class Facts(NamedTuple):
    """(name, text). Only here does text hold formulas, between backquotes."""

    rows: Sequence[tuple[str, str]]
    notation: Callable[[Node], Node] = lambda formula: formula  # Gives what is printed for each.


class Typed(NamedTuple):
    """A user's LaTeX as typed and with macros expanded, beside facts on it and their `status`."""

    source: str
    latex: str
    facts: Facts
    status: str


Block: TypeAlias = Heading | Lines | Table | Facts | Typed


class Document(NamedTuple):
    """A title and the blocks below it."""

    title: str
    blocks: Sequence[Block]


_STYLE = """
:root { color-scheme: light dark }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 72em; margin: 2em auto; padding: 0 1em }
h3 { margin: 2em 0 0; border-top: 1px solid #8886; padding-top: 0.7em }
p { margin: 0.4em 0; overflow-wrap: anywhere }
table { border-collapse: collapse; display: block; overflow-x: auto; margin: 1em 0 }
th, td { text-align: left; vertical-align: top; padding: 0.15em 1em 0.15em 0 }
tr { border-bottom: 1px solid #8884 }
dl { display: grid; grid-template-columns: 8em minmax(0, 1fr); gap: 0.3em 1em; margin: 1em 0 }
dl + dl { margin-top: -0.6em }
dt { opacity: 0.7; padding-block: 0.15em }
dd { margin: 0; overflow: auto hidden; padding-block: 0.15em }
math { font-size: 1.1em }
.step { display: grid; grid-template-columns: minmax(0, 2fr) minmax(0, 3fr);
  gap: 0 2em; border-left: 4px solid #8886; padding-left: 1em; margin-top: 0.5em }
.step > div { overflow: auto hidden; padding: 1em 0 }
.step dl { grid-template-columns: 4.5em minmax(0, 1fr); align-content: start }
.step code { display: block; margin-top: 0.7em; font-size: 0.8em; overflow-wrap: anywhere }
@media (max-width: 50em) { .step { display: block } }
.refuted { border-color: #d33 } .proved { border-color: #2a4 }
.conditional, .checked, .undecided { border-color: #d92 }
"""


def _indent(text: str) -> int:
    return (len(text) - len(text.lstrip())) // 2


def _html_block(block: Block) -> Iterator[str]:
    text = html.escape
    if isinstance(block, Heading):
        tag, anchor = ("h2", "") if block.row is None else ("h3", f' id="s{block.row}"')
        yield f"<{tag}{anchor}>{text(block.text)}</{tag}>"
    elif isinstance(block, Lines):
        yield from (f"<p>{text(line)}</p>" for line in block.texts if line)
    elif isinstance(block, Table):
        yield "<table><tr>" + "".join(f"<th>{text(cell)}</th>" for cell in block.header) + "</tr>"
        for row, (first, *others) in enumerate(block.rows):
            cells = "".join(f"<td>{text(cell)}</td>" for cell in others)
            yield f'<tr><td><a href="#s{row}">{text(first)}</a></td>{cells}</tr>'
        yield "</table>"
    elif isinstance(block, Typed):
        yield f'<div class="step {text(block.status)}">'
        yield f"<div>{mathml(block.latex)}<code>{text(block.source)}</code></div>"
        yield from _html_block(block.facts)
        yield "</div>"
    elif block.rows:
        yield "<dl>"
        for name, value in block.rows:
            body = mixed(value, text, lambda x: mathml(tree_latex(block.notation(x))))
            style = f' style="padding-left: {1.5 * _indent(value)}em"' * bool(_indent(value))
            yield f"<dt>{text(name)}</dt><dd{style}>{body}</dd>"
        yield "</dl>"


def as_html(document: Document) -> Iterator[str]:
    title = html.escape(document.title)
    yield '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">\n'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
    yield f"<title>{title}</title>\n<style>{_STYLE}</style>\n<h1>{title}</h1>\n"
    yield from (f"{line}\n" for block in document.blocks for line in _html_block(block))
    yield "</html>\n"


_PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath,amssymb,graphicx,longtable}
\usepackage[margin=2cm]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{3pt}
\raggedright
% A formula that is wider than the line is scaled down, with room for punctuation.
\newsavebox{\formula}
\newcommand{\fit}[1]{\sbox{\formula}{$\displaystyle #1$}%
\ifdim\wd\formula>.98\linewidth\resizebox{.98\linewidth}{!}{\usebox{\formula}}%
\else\usebox{\formula}\fi}
\newenvironment{facts}{\begin{list}{}{\setlength{\leftmargin}{7.5em}\setlength{\labelwidth}{7em}%
\setlength{\itemsep}{0pt}\renewcommand{\makelabel}[1]{\textit{##1}\hfil}}}{\end{list}}
\begin{document}
"""


def _latex_block(block: Block) -> Iterator[str]:
    if isinstance(block, Heading):
        yield rf"\{'section' if block.row is None else 'subsection'}*{{{escape(block.text)}}}"
    elif isinstance(block, Lines):
        yield from (rf"{escape(line)}\par" for line in block.texts if line)
    elif isinstance(block, Table):
        columns = "".join(rf"p{{{width}\linewidth}}" for width in (0.15, 0.22, 0.26, 0.26))
        yield rf"\begin{{longtable}}{{{columns}}}"
        for place, row in enumerate((block.header, *block.rows)):
            cells = " & ".join(rf"\raggedright {escape(cell)}" for cell in row)
            yield rf"{cells} \tabularnewline" + r" \hline\endhead" * (place == 0)
        yield r"\end{longtable}"
    elif isinstance(block, Typed):
        yield rf"{{\ttfamily\small {escape(block.source)}\par}}"
        yield from _latex_block(block.facts)
    elif block.rows:
        yield r"\begin{facts}"
        for name, value in block.rows:
            body = mixed(value, escape, lambda x: rf"\fit{{{tree_latex(block.notation(x))}}}")
            yield rf"\item[{{{escape(name)}}}] \hspace*{{{_indent(value)}em}}{body}"
        yield r"\end{facts}"


def as_latex(document: Document) -> Iterator[str]:
    yield _PREAMBLE
    yield f"{{\\LARGE {escape(document.title)}\\par}}\n\\bigskip\n"
    yield from (f"{line}\n" for block in document.blocks for line in _latex_block(block))
    yield "\\end{document}\n"


FORMATS = {"html": as_html, "latex": as_latex}
