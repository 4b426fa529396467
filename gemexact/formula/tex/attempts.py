"""Reading a formula once for each doubt in it, to see whether the doubt matters."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from gemexact.errors import InputError, quote
from gemexact.formula.latex_notation import LEGENDS
from gemexact.formula.nodes import Mul, Node, Relation
from gemexact.formula.tex.cursor import Attempt, Survey
from gemexact.formula.tex.meanings import settled
from gemexact.formula.tex.reader import Reader
from gemexact.formula.tex.tokens import Token, spelled, texts, tokenize, too_deep
from gemexact.formula.tex.translation import AmbiguousLatex, Translation
from gemexact.formula.unparse import unparse

_MOST_DOUBTS = 20  # Each costs a further reading of the whole formula.


def chain_text(x: Node) -> str:
    """The plain text of a tree, with a chain of relations written as a chain."""
    if isinstance(x, Mul) and all(isinstance(link, Relation) for link in x.args):
        later = (f" {link.label} {unparse(link.args[1], 1)}" for link in x.args[1:])
        return unparse(x.args[0]) + "".join(later)
    return unparse(x)


def one_reading(
    latex: str,
    functions: Iterable[str],
    symbols: Iterable[str],
    pochhammer: str,
    grammar: Callable[[Reader, Sequence[Token]], list[Node]],
) -> Translation:
    """The formulas that `grammar` finds in the LaTeX, with commas between them."""
    if pochhammer not in ("rising", "falling"):
        raise InputError(f'pochhammer is "rising" or "falling", not {quote(pochhammer)}.')
    tokens, survey = tokenize(latex), Survey()
    known = frozenset(functions), frozenset(symbols)

    def read(other: int | None = None) -> tuple[Attempt, list[Node]]:
        attempt = Attempt(latex, *known, pochhammer, survey, other)
        return attempt, grammar(Reader(attempt, tokens), tokens)

    def text(attempt: Attempt, trees: list[Node]) -> str:
        return ", ".join(chain_text(settled(attempt, tree)) for tree in trees)

    try:
        read()
        survey.complete = True
        attempt, trees = read()
        first = text(attempt, trees)
    except RecursionError:  # Factorial signs nest with no brackets.
        raise too_deep() from None
    for place, mend in enumerate(attempt.doubts):
        try:
            second = text(*read(place)) if place < _MOST_DOUBTS else ""
        except InputError:
            second = ""
        if not second:
            raise AmbiguousLatex(f"the LaTeX may not mean {first}. {mend}", (first,))
        if second != first:
            raise AmbiguousLatex(
                f"the LaTeX can be read in two ways. {mend}\n  {first}\n  {second}", (first, second)
            )
    return Translation(first, tuple(attempt.notes))


def formula(reader: Reader, tokens: Sequence[Token]) -> list[Node]:
    """The grammar of one expression, relation or chain."""
    for letter, legend in reversed(LEGENDS.items()):
        if "," in texts(tokens) and spelled(tokens).endswith(spelled(own := tokenize(legend))):
            tokens = tokens[: -len(own) - 1]
            reader.attempt.survey.legends.add(letter)
    return [reader.relations(tokens)]
