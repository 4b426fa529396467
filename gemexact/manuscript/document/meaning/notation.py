"""What the author has named so far, and reading formulas in that notation."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from gemexact import limits
from gemexact.errors import InputError, LimitError
from gemexact.formula.lowering import bounded
from gemexact.formula.nodes import Applied, Binder, Name, Node
from gemexact.formula.parser import parse
from gemexact.formula.substitution import substituted
from gemexact.formula.tex import translate
from gemexact.manuscript.document.meaning.heads import Head, head_at, uses
from gemexact.manuscript.document.structure.macros import PROGRAM
from gemexact.manuscript.document.structure.tokens import Token, Tokens, spelled

_STAND_IN = re.compile(r"Xi_9(\d{4,})")
_EULER = "`e` is Euler's number"
_KEPT = 50  # How many definitions with one letter are remembered.


@dataclass(eq=False)
class Definition:
    """A name and its formula, or no `body` if that could not be read.

    It is `firm` if a step that fails with it may be refuted, and `declared` if the author has
    marked it as a definition. `parameters` holds, for each place of the head, its variable or "".
    """

    typed: str
    at: Token
    body: Node | None
    head: Head
    parameters: tuple[str, ...] = ()
    rests_on: tuple[Definition, ...] = ()
    notes: tuple[str, ...] = ()
    section: int = 0
    number: int = 0  # That of its display.
    firm: bool = False
    declared: bool = False
    in_prose: bool = False
    limited: str = ""  # The conditions that stand beside it.
    domain: tuple[Node, ...] | None = ()  # The same as formulas, or None if they cannot be read.
    ended: bool = False  # Whether later text may have given its name another meaning.

    def end(self) -> None:
        """From here on, it is only a guess at what its name means."""
        self.ended, self.firm = True, False

    def arguments(self, use: Head) -> list[Tokens] | None:
        """What a use gives for the variables, or None if it is a use of something else."""
        if use.form != self.head.form:
            return None
        places = list(zip(self.parameters, self.head.keys, use.keys, use.places))
        if any(not name and own != given for name, own, given, _ in places):
            return None
        return [tokens for name, _, _, tokens in places if name]


class Use(NamedTuple):
    """The conditions of a definition at one of its uses, or None if they are not known.

    `around` are the sums, integrals and the like in which it stands, the outermost first.
    """

    definition: Definition
    needs: tuple[Node, ...] | None
    around: tuple[Binder, ...] = ()


class Formula(NamedTuple):
    """A tree with the author's functions written out, and what its reading rests on."""

    tree: Node
    definitions: tuple[Definition, ...] = ()
    notes: tuple[str, ...] = ()
    uses: tuple[Use, ...] = ()


def put(x: Node, values: Mapping[str, Node]) -> Node:
    """Put formulas for free names. As on paper, a sum around a name binds its formula too."""
    if isinstance(x, Name):
        return values.get(x.text, x)
    if not isinstance(x, Binder):
        return x.over([put(y, values) for y in x.args])
    inside = {name: value for name, value in values.items() if name != x.index.text}
    return x.over([put(x.term, inside), x.index, *(put(y, values) for y in x.args[2:])])


@dataclass
class Notation:
    """`functions` are written out wherever they are used, and `names` only if a step needs them."""

    functions: list[Definition] = field(default_factory=list)
    names: dict[str, list[Definition]] = field(default_factory=dict)
    given_functions: set[str] = field(default_factory=set)
    pochhammer: str = "rising"
    taken: dict[str, int] = field(default_factory=dict)  # The line that makes pi or e a symbol.
    _by_letter: dict[str, list[int]] = field(default_factory=dict)
    _forms: set[object] = field(default_factory=set)
    _section: int = 0

    def add(self, definition: Definition) -> None:
        """From here on, a use of its head stands for its formula."""
        self._by_letter.setdefault(definition.head.letter, []).append(len(self.functions))
        self.functions.append(definition)
        self._forms.add(definition.head.form)
        del self._by_letter[definition.head.letter][:-_KEPT]

    def forget(self, letter: str, name: str) -> None:
        """Drop the functions that are written with this letter, and the symbol of this name."""
        kept = (i for i in self._by_letter.get(letter, []) if self.functions[i].body is None)
        self._by_letter[letter] = list(kept)
        self.names.pop(name, None)

    def release(self, name: str, *, wholly: bool = True) -> None:
        """Let a symbol vary: drop a number that was put for it, and `wholly` end its formulas."""
        kept = [x for x in self.names.pop(name, []) if not x.body or x.body.names()]
        self.names |= {name: kept} if kept else {}
        for definition in kept if wholly else ():
            definition.end()

    def enter(self, section: int) -> None:
        """Go on in this section. What is not firmly defined ends with its own."""
        if section == self._section:
            return
        self._section = section
        for numbers in self._by_letter.values():
            latest = {self.functions[i].head.form: self.functions[i] for i in numbers}
            lasting = {form for form, x in latest.items() if x.firm or x.declared}
            numbers[:] = [i for i in numbers if self.functions[i].head.form in lasting]
        self.names = {name: x[:1] for name, x in self.names.items() if x[0].declared}

    def functions_with(self, letter: str) -> list[Definition]:
        """The functions that are written with this letter."""
        return [self.functions[i] for i in self._by_letter.get(letter, [])]

    def is_new(self, head: Head) -> bool:
        """Whether no function of this form has been defined, in any section."""
        return head.form not in self._forms

    def find(self, use: Head) -> int | None:
        """The place among `functions` of the latest one that fits."""
        numbers = reversed(self._by_letter.get(use.letter, []))
        return next((i for i in numbers if self.functions[i].arguments(use) is not None), None)

    def name(self, tokens: Tokens) -> str:
        """The symbol that the tokens spell, or nothing."""
        if (head := head_at(tokens, 0)) and head.end == len(tokens) and not head.arguments:
            with suppress(InputError):
                tree = parse(translate(spelled(tokens), symbols=["e"]).text)
                return tree.text if isinstance(tree, Name) else ""
        return ""

    def _with_stand_ins(self, tokens: Tokens, used: list[int], depth: int = 0) -> str:
        if depth > limits.TEXT_NESTING:
            raise LimitError(f"it is nested more than {limits.TEXT_NESTING} deep.")
        parts, place = [], 0
        for start, heads in uses(tokens, self._by_letter):
            for use in heads if start >= place else ():
                if (number := self.find(use)) is not None:
                    given = self.functions[number].arguments(use) or []
                    inner = ", ".join(self._with_stand_ins(x, used, depth + 1) for x in given)
                    call = rf"\Xi_{{9{number:04}}}" + f"({inner})" * bool(given)
                    parts += [spelled(tokens[place:start]), call]
                    used.append(number)
                    place = use.end
                    break
        return " ".join([*parts, spelled(tokens[place:])])

    def _written_out(self, x: Node, found: list[Use], around: tuple[Binder, ...] = ()) -> Node:
        inside = (*around, x) if isinstance(x, Binder) else around
        args = [self._written_out(y, found, around if i else inside) for i, y in enumerate(x.args)]
        stand_in = isinstance(x, Name | Applied) and _STAND_IN.fullmatch(x.text)
        if not stand_in or int(stand_in[1]) >= len(self.functions):
            return x.over(args)
        definition = self.functions[int(stand_in[1])]
        assert definition.body is not None
        values = dict(zip(filter(None, definition.parameters), args))
        needs = definition.domain and tuple(substituted(y, values) for y in definition.domain)
        found += [Use(definition, needs, around), *(Use(y, None) for y in definition.rests_on)]
        return bounded(substituted(definition.body, values))

    def read(self, tokens: Tokens, symbols: Iterable[str] = (), pochhammer: str = "") -> Formula:
        """The formula, or an `InputError` that says why it has no one reading."""
        if program := next((x for x in tokens if x.depth == PROGRAM), None):
            raise InputError(f"{program.text} is a macro with conditions, which is not expanded.")
        used: list[int] = []
        latex = self._with_stand_ins(tokens, used)
        found = {f"Xi_9{number:04}": self.functions[number] for number in used}
        for definition in found.values():
            if definition.body is None:
                raise InputError(
                    f"{definition.typed} is defined in line {definition.at.line}, by a formula "
                    "that cannot be read."
                )
        calls = {name for name, x in found.items() if any(x.parameters)} | self.given_functions
        try:
            text, notes = translate(
                latex,
                functions=calls,
                symbols={*symbols, *found} - calls,
                pochhammer=pochhammer or self.pochhammer,
            )
        except InputError as error:
            names = {name[3:]: x.head.letter for name, x in found.items()}
            plain = re.sub(r"\\?Xi ?_\{?(9\d+)\}?", lambda m: names.get(m[1], m[0]), str(error))
            error.args = (plain,)
            raise
        definitions = [y for x in found.values() for y in (*x.rests_on, x)]
        notes += tuple(note for x in definitions for note in x.notes)
        places: list[Use] = []
        tree = self._written_out(parse(text, calls), places)
        for name, is_used in (("pi", "pi" in tree.names()), ("e", _EULER in notes)):
            if is_used and name in self.taken:
                raise InputError(
                    f"{name} may be a symbol, as in line {self.taken[name]}, or the constant."
                )
        if unknown := [x for x in tree.walk() if type(x) is Applied and x.text not in calls]:
            raise InputError(f"{unknown[0].text} is an unknown function.")
        rests_on = tuple(dict.fromkeys(definitions))
        return Formula(tree, rests_on, tuple(dict.fromkeys(notes)), tuple(places))
