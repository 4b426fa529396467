"""The steps of a manuscript: each relation of each display, read or else set aside with a cause."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from gemexact.checker.statement import given_items
from gemexact.errors import InputError
from gemexact.formula.nodes import Node
from gemexact.manuscript.document.claims import Step
from gemexact.manuscript.document.meaning import defining, prose
from gemexact.manuscript.document.meaning.chain_steps import steps_of
from gemexact.manuscript.document.meaning.comments import Requests, Standing
from gemexact.manuscript.document.meaning.conditions import combined
from gemexact.manuscript.document.meaning.notation import Notation
from gemexact.manuscript.document.meaning.sides import Setting, Sides
from gemexact.manuscript.document.structure.chains import Chain, chains
from gemexact.manuscript.document.structure.displays import Display, outline
from gemexact.manuscript.document.structure.files import Folder
from gemexact.manuscript.document.structure.macros import UNREAD, Expansion
from gemexact.manuscript.document.structure.tokens import printable, typed


class Manuscript(NamedTuple):
    """The steps in order, how many displays they come from, and the files that were read."""

    name: str
    steps: list[Step]
    displays: int
    files: list[Path]


def _with_later_comments(requests: Requests, chain: Chain) -> Requests:
    """Comments between the displays of one chain are about all of it."""
    for display in chain.displays:
        more = Standing().read(display.comments, display.inner)
        identity, skip = requests.identity or more.identity, requests.skip or more.skip
        given = [*requests.given, *more.given]
        requests = replace(requests, given=given, identity=identity, skip=skip)
    return requests


class _Reader:
    """Goes through the displays in order, with the definitions and conditions so far."""

    def __init__(self, given: list[Node], vocabulary: prose.Vocabulary) -> None:
        self.given, self.vocabulary = given, vocabulary
        self.notation, self.standing = Notation(), Standing()

    def setting(self, display: Display, number: int) -> Setting:
        requests = self.standing.read(display.comments, display.inner)
        if requests.forget:
            self.notation = Notation(pochhammer=self.notation.pochhammer)
        notation, place = self.notation, defining.Place(display.section, number)
        notation.enter(display.section)
        for sentence in (*display.prose, display.after):
            near = sentence in (display.lead, display.after) or prose.says_definition(sentence)
            defining.learn(notation, sentence, place._replace(number=number - (not near)))
        if requests.forget:  # The prose before the comment has been read only now.
            line = display.comments[-1].mark.line if display.comments else display.opening.line
            notation.taken = {name: x for name, x in notation.taken.items() if x > line}
        given = combined(self.given, self.standing.given)
        declared = (x for x in (*given, *requests.given) if str(x.label).lower() == "function")
        notation.given_functions = {name for x in declared for name in x.names()}
        equations, factorial = (
            defining.nearby_equations(notation, display),
            self.standing.pochhammer,
        )
        return Setting(
            notation, self.vocabulary, place, requests, given, equations, set(), set(), factorial
        )

    def steps(
        self, display: Display, number: int, own: list[Chain], later: list[Chain]
    ) -> list[Step]:
        shared = self.setting(display, number)
        if shared.requests.quantity and not (own and own[0].signs):
            raise InputError(
                f"{display.opening.place}: a comment names the left side of this display, which "
                "begins no equation. Move the comment to the display that has the left side."
            )
        heads = [self.notation.name(chain.sides[0]) for chain in (*own, *later[:1])]
        found: dict[int, list[Step]] = {}
        # A name that "where" introduces is needed by the chains before it.
        for i, chain in sorted(enumerate(own), key=lambda item: "where" not in item[1].words):
            if chain.signs:
                requests = replace(shared.requests, quantity=None) if i else shared.requests
                requests = _with_later_comments(requests, chain)
                given, solved = combined(shared.given, requests.given), set(heads[i + 1 :])
                sides = Sides(chain, shared._replace(requests=requests, given=given, solved=solved))
                found[i] = list(steps_of(sides))
                sides.keep_definitions()
        ordered = (step for i in sorted(found) for step in found[i])
        return [step._replace(number=i, display=number) for i, step in enumerate(ordered, 1)]


def read_manuscript(path: str | os.PathLike[str], given: str = "") -> Manuscript:
    """The steps of a file in LaTeX, Markdown or text, under conditions in plain text."""
    folder = Folder(path)
    found = outline(Expansion(folder))
    inline = [x for display in found.displays for words in display.prose for x in words.formulas]
    reader = _Reader(given_items(given), prose.Vocabulary(found.words, inline))
    steps = [
        Step(x.source.name, x.line, "", 0, typed([x]), "", cause=x.text.removeprefix(UNREAD))
        for x in found.unread
    ]
    displays = list(chains(found.displays))
    for number, (display, own) in enumerate(displays):
        later = displays[number + 1][1] if number + 1 < len(displays) else []
        steps += reader.steps(display, number, own, later)
    reader.standing.read(found.comments)  # A mistake in them is reported too.
    return Manuscript(printable(os.fspath(path)), steps, len(displays), folder.read)
