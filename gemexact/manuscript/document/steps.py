"""The steps of a manuscript: each relation of each display, read or else set aside with a cause."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gemexact.checker.statement import given_items
from gemexact.errors import InputError
from gemexact.formula.lowering import linear_parts
from gemexact.formula.nodes import Binder, Call, Name, Node, Relation, is_infinite, less, natural
from gemexact.formula.tex import AmbiguousLatex
from gemexact.manuscript.document import defining, prose
from gemexact.manuscript.document.chains import Chain, chains
from gemexact.manuscript.document.claims import Claim, Reading, Step
from gemexact.manuscript.document.comments import Requests, Standing, overridden
from gemexact.manuscript.document.conditions import read_remarks
from gemexact.manuscript.document.displays import Display, outline
from gemexact.manuscript.document.files import Folder
from gemexact.manuscript.document.heads import key, whole_head
from gemexact.manuscript.document.layout import DEFINED_AS, DEFINES, RELATIONS
from gemexact.manuscript.document.macros import UNREAD, Expansion
from gemexact.manuscript.document.notation import Definition, Formula, Notation
from gemexact.manuscript.document.readings import reading, readings
from gemexact.manuscript.document.tokens import Tokens, printable, spelled, typed

_ELEMENTARY = {"sqrt", "exp", "log", "sin", "cos", "tan", "abs", "min", "max", "floor", "ceiling"}
_SIGNS = {"==": "=", "<=": r"\le", ">=": r"\ge"}
_SPECIAL = {"e", "i", "gamma", "pi", "oo", "psi", "zeta", "B", "E", "P", "O", "o", "f", "g", "d"}


class Manuscript(NamedTuple):
    """The steps in order, how many displays they come from, and the files that were read."""

    name: str
    steps: list[Step]
    displays: int
    files: list[Path]


def _cause(error: InputError) -> str:
    """The first sentence of the message, or the readings between which it cannot choose."""
    if isinstance(error, AmbiguousLatex):
        first, *readings = str(error).split("\n")
        return printable(first.rstrip(".") + " or".join(f" `{x.strip()}`" for x in readings))
    return printable(re.split(r"\.\s+(?=[A-Z])|\n", str(error))[0]).rstrip(".")


def _is_elementary(tree: Node) -> bool:
    return not any(
        isinstance(x, Binder) or (isinstance(x, Call) and x.label not in _ELEMENTARY)
        for x in tree.walk()
    )


class _Setting(NamedTuple):
    """What holds for all chains of one display."""

    display: Display
    place: tuple[int, int]  # Its section and its number.
    requests: Requests
    given: list[Node]
    equations: list[Node]
    solved: set[str]  # The symbols that it, or the next display, goes on to solve for.


class _Reader:
    def __init__(self, given: list[Node], vocabulary: prose.Vocabulary) -> None:
        self.given, self.vocabulary = given, vocabulary
        self.notation, self.standing = Notation(), Standing()
        self.symbols: set[str] = set()  # Those that stand on their own in this display.

    def display(
        self, display: Display, number: int, found: list[Chain], later: list[Chain]
    ) -> Iterator[Step]:
        place, requests = (display.section, number), self.standing.read(display.comments, display.inner)
        if requests.forget:
            self.notation = Notation(pochhammer=self.notation.pochhammer)
        self.notation.enter(display.section)
        for sentence in (*display.prose, display.after):
            near = sentence in (display.lead, display.after) or prose.says_definition(sentence)
            defining.learn(self.notation, sentence, (display.section, number - (not near)))
        given = [*overridden(self.standing.given, requests.given), *requests.given]
        given = list(dict.fromkeys([*overridden(self.given, given), *given]))
        declared = (x for x in given if str(x.label).lower() == "function")
        self.notation.given_functions = {name for x in declared for name in x.names()}
        equations = defining.nearby_equations(self.notation, display)
        self.symbols = set()
        steps: dict[int, list[Step]] = {}
        # A name that "where" introduces is needed by the chains before it.
        for i in sorted(range(len(found)), key=lambda i: "where" not in found[i].words):
            solved = {self.notation.name(x.sides[0]) for x in (*found[i + 1 :], *later[:1])}
            own = requests if not i else Requests(requests.given, None, requests.identity, requests.skip)
            setting = _Setting(display, place, own, given, equations, solved)
            steps[i] = list(_ChainReader(self, found[i], setting).steps())
        if requests.quantity and not (found and found[0].signs):
            raise InputError(
                f"{display.opening.place}: a comment names the left side of this display, which "
                "begins no equation. Move the comment to the display that has the left side."
            )
        ordered = (step for i in sorted(steps) for step in steps[i])
        return (step._replace(number=i, display=number) for i, step in enumerate(ordered, 1))


class _ChainReader:
    def __init__(self, reader: _Reader, chain: Chain, setting: _Setting) -> None:
        self.reader, self.chain, self.setting = reader, chain, setting
        self.notation, self.requests = reader.notation, setting.requests
        for display in chain.displays:  # Comments between its displays.
            if display.comments or display.inner:
                more = Standing().read(display.comments, display.inner).given
                setting = self.setting = setting._replace(given=[*setting.given, *more])
        if not reader.standing.pochhammer:
            defining.settle_pochhammer(self.notation, chain.sides)
        self.notation.pochhammer = reader.standing.pochhammer or self.notation.pochhammer
        self.remarks = read_remarks(chain.remarks)
        own = self.remarks.given
        self.given = [*overridden(setting.given, own), *own]
        self.symbols = {name for x in self.given for name in x.names()}
        self.symbols -= self.notation.given_functions
        self.sides = [self.side(x) for x in chain.sides] if chain.signs else []
        for side in self.sides:
            self.symbols |= side.tree.names() - _SPECIAL if isinstance(side, Formula) else set()
        reader.symbols |= self.symbols
        self.symbols = set(reader.symbols)
        for i, side in enumerate(self.sides):
            self.sides[i] = self.side(chain.sides[i]) if isinstance(side, AmbiguousLatex) else side

    def side(self, tokens: Tokens) -> Formula | InputError:
        try:
            if not tokens:
                raise InputError("a side is empty.")
            formula = self.notation.read(tokens, self.symbols)
            if is_infinite(formula.tree):
                raise InputError("a side is infinite.")
        except InputError as error:
            return error
        except RecursionError:
            return InputError("it is nested too deep.")
        return formula

    def tree(self, place: int) -> Node | None:
        side = self.sides[place]
        return side.tree if isinstance(side, Formula) else None

    def steps(self) -> Iterator[Step]:
        chain, last = self.chain, 0
        if not chain.signs:
            return
        defines = self.defines()
        for i, sign in enumerate(chain.signs):
            # Past a side that cannot be read, equal signs lead back to one that can.
            is_equality = RELATIONS.get(sign.text) == "=="
            if not is_equality or (self.tree(i) and not self.is_name(i, defines=defines)):
                last = i
            start = last if is_equality else i
            last = last if is_equality else i + 1
            if sign.text not in RELATIONS:
                continue
            claim, cause = None, ""
            try:
                claim = self.claim(start, i, defines=defines)
            except InputError as error:
                cause = _cause(error)
            except RecursionError:
                cause = "it is nested too deep"
            left, right = chain.sides[start if claim else i], chain.sides[i + 1]
            shown = typed([sign]) or sign.text
            latex = f"{spelled(left)} {sign.text} {spelled(right)}"
            where = sign.source.name, sign.line, chain.labels[i], 0
            whole = [*left, sign, *right]
            from_macro = sign.depth > 0 and any(x.start == sign.start for x in (*left, *right))
            text = typed(whole) if from_macro else f"{typed(left)} {shown} {typed(right)}".strip()
            yield Step(*where, text, latex, claim, cause)
        self.define(defines=defines)

    def is_name(self, place: int, *, defines: bool) -> bool:
        """Whether the side is only the name that the chain defines, or another one."""
        if place == 0:
            return defines and not self.requests.quantity
        tree = self.tree(place)
        others = (self.tree(i) for i in (place - 1, place + 1) if i < len(self.sides))
        bare = isinstance(tree, Name) and not any(x and tree.text in x.names() for x in others)
        return bare and bool(self.tree(place - 1)) and not self.is_name(0, defines=defines)

    def earlier(self) -> Definition | None:
        """The definition that the first side has already."""
        first, head = self.sides[0], whole_head(self.chain.sides[0])
        if head and (number := self.notation.find(head)) is not None:
            return self.notation.functions[number] if isinstance(first, Formula) else None
        return None

    def defines(self) -> bool:
        """Whether the first side is a name that gets its meaning here."""
        chain, first = self.chain, self.tree(0)
        head, sign = whole_head(chain.sides[0]), chain.signs[0].text
        if not head or RELATIONS.get(sign) != "==" or sign == DEFINES:
            return False
        if sign == DEFINED_AS:
            return not (isinstance(first, Call) and defining.names_a_function(first, self.tree(1)))
        if self.requests.identity or self.earlier():
            return False
        if isinstance(first, Name):
            second = self.tree(1)
            return not (second and first.text in second.names())
        if isinstance(first, Call):
            is_general = all(isinstance(x, Name) for x in first.args)
            if first.label in self.reader.vocabulary.confirmed and self.tree(1):
                is_general &= prose.says_definition(self.setting.display.lead)
            return is_general and not defining.names_a_function(first, self.tree(1))
        variables = all(map(self.notation.name, head.arguments))
        if isinstance(self.sides[0], AmbiguousLatex) and not variables:
            return False
        return first is None or (variables and not self.notation.given_functions)

    def define(self, *, defines: bool) -> None:
        chain, display = self.chain, self.setting.display
        equal = next((i for i, x in enumerate(chain.signs) if RELATIONS.get(x.text) != "=="), None)
        places = range(1, len(chain.sides) if equal is None else equal + 1)
        cued = prose.says_definition(display.lead) or "where" in chain.words
        firm = not (self.remarks.given or self.remarks.unread or chain.implied)
        firm &= not prose.to_solve(display, elementary=False)
        earlier = self.earlier()
        anew = earlier and not self.restates(earlier) and places and self.is_general(earlier)
        if defines or anew:
            declared = chain.signs[0].text == DEFINED_AS or cued
            readable = [i for i in places if self.tree(i) and not self.is_name(i, defines=False)]
            place = (readable or [1])[0 if declared else -1]
            head = whole_head(chain.sides[0])
            if self.tree(place) or not (head and defining.is_recursive(head, chain.sides[1])):
                if self.tree(place) or defines or declared:
                    self.keep(0, place, declared=declared, firm=firm)
        for i, sign in enumerate(chain.signs):
            if sign.text == DEFINES:
                self.keep(i + 1, i, declared=True, firm=firm)

    def keep(self, name: int, place: int, *, declared: bool, firm: bool) -> None:
        sides, formula = self.chain.sides, self.sides[place]
        body = formula if isinstance(formula, Formula) and not self.remarks.unread else None
        where = self.setting.place
        defining.define(
            self.notation, sides[name], sides[place], body, where, declared=declared, firm=firm
        )

    def is_general(self, earlier: Definition) -> bool:
        """Whether the first side is the earlier head again, and not one of its values."""
        head = whole_head(self.chain.sides[0])
        given = (head and earlier.arguments(head)) or []
        return all(map(self.notation.name, given))

    def restates(self, earlier: Definition) -> bool:
        """Whether the first side surely keeps its earlier meaning."""
        same = earlier.firm and earlier.declared and earlier.section == self.setting.place[0]
        return same and not prose.says_new_case(self.setting.display)

    def formula(self, start: int, i: int, pochhammer: str = "") -> Formula:
        """Both sides are read together, so that a letter means the same in each."""
        sign, left = self.chain.signs[i], self.chain.sides[start]
        relation = RELATIONS[sign.text]
        if not start and (quantity := self.requests.quantity):
            right = self.notation.read(self.chain.sides[i + 1], self.symbols, pochhammer)
            return right._replace(tree=Relation(relation, quantity.tree, right.tree))
        tokens = [*left, *sign.beside(_SIGNS.get(relation, relation)), *self.chain.sides[i + 1]]
        formula = self.notation.read(tokens, self.symbols, pochhammer)
        if not isinstance(formula.tree, Relation):
            raise InputError("it holds more than one relation.")
        return formula

    def claim(self, start: int, i: int, *, defines: bool) -> Claim:
        chain, requests, sign = self.chain, self.requests, self.chain.signs[i].text
        quantity = None if start else requests.quantity
        if requests.skip:
            raise InputError("a comment asks to skip it.")
        if not quantity and (sign == DEFINES or (defines and not start)):
            named = chain.sides[i + 1] if sign == DEFINES else chain.sides[0]
            for side in (self.sides[i + 1], self.sides[i]) if i and sign != DEFINES else ():
                if isinstance(side, InputError):
                    raise side
            verb = "defines" if sign in (DEFINES, DEFINED_AS) or self.tree(0) else "gives a formula for"
            raise InputError(f"it {verb} {typed(named)}")
        for side in (self.sides[i + 1], self.sides[i])[: 1 if quantity or self.tree(start) else 2]:
            if isinstance(side, InputError):
                raise side
        formula = self.formula(start, i)
        if formula.definitions and formula.tree.args[0] == formula.tree.args[1]:
            raise InputError(f"it repeats line {formula.definitions[-1].at.line}")
        earlier = None if start or quantity or requests.identity else self.earlier()
        if earlier and self.is_general(earlier) and not self.restates(earlier):
            left, right = (x.names() for x in formula.tree.args)
            if left != right or earlier.section != self.setting.place[0]:
                raise InputError(f"it gives another formula for {earlier.typed}")
        given = self.given
        if quantity:
            given = [*given_items(quantity.given), *given]
            formula = formula._replace(notes=(f"the left side is {quantity.words}", *formula.notes))
        latex, setting = spelled([*chain.sides[start], *chain.sides[i + 1]]), self.setting
        found, main = readings(formula, given, self.notation, setting.place, setting.equations, latex)
        certain = bool(quantity or requests.identity)
        if certain:
            found = found[: main + 1]
        elif re.search(r"\b[rf]f\(", found[0].text) and not self.is_pochhammer_known():
            found += self.other_factorial(start, i, found[0])
        is_short = len(chain.sides) == 2 or RELATIONS[sign] != "=="
        lone = is_short and _is_elementary(formula.tree) and not formula.definitions
        own = (*self.remarks.given, *requests.given)
        return Claim(
            tuple(found),
            main,
            "" if certain else self.doubt(formula, range(start, i + 2), lone=lone),
            certain,
            lone and not prose.says_identity(setting.display),
            len(chain.sides) == 2 and sign == "=" and not formula.definitions and not self.is_named(formula),
            frozenset(y for x in own if isinstance(x, Relation) for y in x.names()),
        )

    def is_named(self, formula: Formula) -> bool:
        return any(isinstance(x, Name) for x in formula.tree.args) and len(formula.tree.names()) > 1

    def is_pochhammer_known(self) -> bool:
        return bool(self.reader.standing.pochhammer or self.reader.vocabulary.says_rising)

    def other_factorial(self, start: int, i: int, usual: Reading) -> Iterator[Reading]:
        choice = "falling" if self.notation.pochhammer == "rising" else "rising"
        with suppress(InputError):
            if (other := reading(self.formula(start, i, choice), self.given)).text != usual.text:
                yield other._replace(
                    excuse=f"it holds if (x)_n is the {choice} factorial. Say so with the comment "
                    f'"gemexact: pochhammer {choice}"'
                )

    def doubt(self, formula: Formula, sides: range, *, lone: bool) -> str:
        """Why a failure of the step may be no error."""
        chain, setting, tree = self.chain, self.setting, formula.tree
        names, short = tree.names(), sum(x is not None for x in map(self.tree, range(len(self.sides)))) < 3
        for side, other in (tree.args, tree.args[::-1]):
            if isinstance(side, Name) and side.text not in other.names() and side.text != "pi":
                if not any(x.firm for x in self.notation.names.get(side.text, [])[:1]):
                    return f"it defines or bounds {side.text}"
        if all(natural(x) is not None for x in tree.args):
            return "it compares two numerals"
        if not sides.start and (earlier := self.earlier()):
            if self.is_general(earlier) and not self.restates(earlier):
                return f"it may define {earlier.typed} anew, after line {earlier.at.line}"
        for x in formula.definitions:
            if not x.firm or not (x.declared or x.section == setting.place[0]):
                return f"{x.typed} may no longer be as in line {x.at.line}"
        unknown = [x for x in sorted(names) for y in self.notation.names.get(x, [])[:1] if not y.body]
        if unknown[1:]:
            return f"{unknown[0]} and {unknown[1]} are defined by formulas that cannot be read"
        if doubts := [chain.doubts[i] for i in (sides[0], sides[-1]) if i in chain.doubts]:
            return doubts[0]
        for side in (chain.sides[sides[0]], chain.sides[sides[-1]]):
            if cause := prose.odd_brackets(key(side)):
                return cause
        if self.remarks.unread:
            return f'the remark "{self.remarks.unread}" cannot be read'
        if word := prose.denial(setting.display):
            return f'the text says "{word}"'
        if short and (word := prose.to_solve(setting.display, elementary=lone)):
            return f'it may be an equation to solve, since the text says "{word}"'
        if short and chain.implied:
            return "it may be an equation to solve, since an arrow links it with another"
        if len(chain.sides) == 2 and (solved := sorted(setting.solved & names)):
            return f"it may be an equation to solve for {solved[0]}"
        if any(x.names() and x.names() <= names for x in setting.equations if not _is_affine(x)):
            return "an equation in the text ties its symbols"
        return self.reader.vocabulary.doubt(tree)


def _is_affine(equation: Node) -> bool:
    return any(linear_parts(less(*equation.args), Name(x)) for x in equation.names())


def read_manuscript(path: str | os.PathLike[str], given: str = "") -> Manuscript:
    """The steps of a file in LaTeX, Markdown or text, under conditions as plain text."""
    folder = Folder(path)
    found = outline(Expansion(folder))
    inline: Sequence[Tokens] = [y for d in found.displays for x in d.prose for y in x.formulas]
    letters = {head.letter for head in map(whole_head, inline) if head}
    reader = _Reader(given_items(given), prose.Vocabulary(found.words, letters))
    steps = [
        Step(x.source.name, x.line, "", 0, typed([x]), "", cause=x.text.removeprefix(UNREAD))
        for x in found.unread
    ]
    displays = list(chains(found.displays))
    for number, (display, own) in enumerate(displays):
        later = displays[number + 1][1] if displays[number + 1 :] else []
        steps += reader.display(display, number, own, later)
    reader.standing.read(found.comments)
    return Manuscript(printable(os.fspath(path)), steps, len(displays), folder.read)
