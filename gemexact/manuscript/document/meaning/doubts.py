"""Why a step may be no identity, or may have been misread, so that a failure is no error."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from gemexact.formula.lowering import linear_parts
from gemexact.formula.nodes import Integral, Name, Node, is_infinite, less, natural
from gemexact.manuscript.document.meaning import prose
from gemexact.manuscript.document.meaning.heads import key
from gemexact.manuscript.document.meaning.notation import Formula
from gemexact.manuscript.document.meaning.sides import Sides
from gemexact.manuscript.document.structure.layout import DEFINED_AS


def naming(sides: Sides, formula: Formula, start: int) -> str:
    """Why the step may only give a name its meaning, if it may."""
    for side, other in (formula.tree.args, formula.tree.args[::-1]):
        if isinstance(side, Name) and side.text not in other.names() and side.text != "pi":
            if not any(x.firm for x in sides.notation.names.get(side.text, [])[:1]):
                return f"it {'defines' if formula.tree.label == '==' else 'bounds'} {side.text}"
    if not start and (earlier := sides.renamed):
        return f"it may define {earlier.typed} anew, after line {earlier.at.line}"
    return ""


def _on_definitions(sides: Sides, formula: Formula) -> Iterator[str]:
    for x in formula.definitions:
        if not x.firm or not (x.declared or x.section == sides.setting.place.section):
            yield f"{x.typed} may no longer be as in line {x.at.line}"
    names = sides.notation.names
    unknown = [x for x in sorted(formula.tree.names()) if x in names and not names[x][0].body]
    if unknown[1:]:
        yield f"{unknown[0]} and {unknown[1]} are defined by formulas that cannot be read"


def _on_reading(sides: Sides, formula: Formula, places: tuple[int, int]) -> Iterator[str]:
    for place in places:
        yield sides.chain.doubts.get(place, "")
        yield prose.odd_brackets(key(sides.chain.sides[place]))
    for passed in sides.chain.sides[places[0] + 1 : places[1]]:
        if re.search(r"\b[Oo] \(|\\(pm|mp)\b|\\int (?!_|\\limits)", key(passed)):
            yield "a side between the two has no one value"
    if sides.chain.signs[places[1] - 1].text == DEFINED_AS and not sides.head:
        yield "it is marked as a definition"
    yield sides.setting.vocabulary.doubt(formula.tree, formula.notes)


def misreading(sides: Sides, formula: Formula, guesses: Sequence[str]) -> str:
    """Why not to refute the step even if the author has called it an identity."""
    if sides.remarks.unread:
        return f'the remark "{sides.remarks.unread}" cannot be read'
    if any("d(g(t))" in note for note in formula.notes) and any(
        isinstance(x, Integral) and not all(map(is_infinite, x.args[2:]))
        for x in formula.tree.walk()
    ):
        return "the limits of an integral with d(g(t)) may be those of t or of g"
    return f"it is not certain that {guesses[0]}" if guesses else ""


def _is_solvable(equation: Node) -> bool:
    return any(linear_parts(less(*equation.args), Name(x)) for x in equation.names())


def _on_intent(sides: Sides, tree: Node, *, lone: bool) -> Iterator[str]:
    chain, names = sides.chain, tree.names()
    if all(natural(x) is not None for x in tree.args):
        yield "it compares two numerals"
    if word := prose.denial(chain.display):
        yield f'the text says "{word}"'
    if sum(isinstance(x, Formula) for x in sides.read) < 3:
        if word := prose.to_solve(chain.display, elementary=lone):
            yield f'it may be an equation to solve, since the text says "{word}"'
        if chain.implied:
            yield "it may be an equation to solve, since an arrow links it with another"
    if len(chain.sides) == 2 and (solved := sides.setting.solved & names):
        yield f"it may be an equation to solve for {min(solved)}"
    for equation in sides.setting.equations:  # One that is solvable has given a reading.
        if equation.names() and equation.names() <= names and not _is_solvable(equation):
            yield "an equation in the text ties its symbols"


def doubt(sides: Sides, formula: Formula, places: tuple[int, int], *, lone: bool) -> str:
    """The first reason not to refute the step between the sides at these places, if any."""
    reasons = (
        *_on_definitions(sides, formula),
        *_on_intent(sides, formula.tree, lone=lone),
        *_on_reading(sides, formula, places),
    )
    return next(filter(None, reasons), "")
