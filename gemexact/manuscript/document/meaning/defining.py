"""Telling a definition from a claim, and keeping it for later steps."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import permutations, product
from typing import NamedTuple

from gemexact.errors import InputError
from gemexact.formula.nodes import Call, Name, Node
from gemexact.manuscript.definitions import is_about_compositions
from gemexact.manuscript.document.meaning import prose
from gemexact.manuscript.document.meaning.heads import Head, key, uses, whole_head
from gemexact.manuscript.document.meaning.notation import Definition, Formula, Notation
from gemexact.manuscript.document.structure.chains import clauses, parted
from gemexact.manuscript.document.structure.displays import Display, Sentence
from gemexact.manuscript.document.structure.layout import DEFINED_AS, cleaned
from gemexact.manuscript.document.structure.tokens import Tokens, texts, typed
from gemexact.manuscript.document.survey import agree

_KEPT = 3  # How many earlier values of a symbol a failing step is tried with.


class Place(NamedTuple):
    """The section of a display, and its number in the manuscript."""

    section: int
    number: int


def is_recursive(head: Head, tokens: Tokens) -> bool:
    """Whether the formula uses the function or sequence that the head names."""
    found = (use for _, heads in uses(tokens, [head.letter]) for use in heads)
    return bool(head.places) and any(use.form == head.form for use in found)


def _parameters(notation: Notation, head: Head, body: Node | None, *, own: bool) -> list[str]:
    """The variable in each place of the head. A subscript such as the X of f_X is none."""
    found = list[str]()
    for place, tokens in enumerate(head.places):
        name, is_subscript = notation.name(tokens), place < len(head.subscripts)
        varies = name in body.names() if body else name in "ijklmn" or not is_subscript
        random = name.isupper() and not body
        found.append(name if varies and not random and name not in found else "")
        found[-1] *= not (is_subscript and own)
    return found


def define(
    notation: Notation,
    left: Tokens,
    right: Tokens,
    formula: Formula | None,
    display: Place,
    *,
    declared: bool = False,
    firm: bool = False,
    in_prose: bool = False,
) -> Definition | None:
    """Let the name on the left stand for the formula."""
    if not (head := whole_head(left)):
        return None
    body, name = formula.tree if formula else None, notation.name(left)
    parameters = _parameters(notation, head, body, own=is_recursive(head, right))
    if name and body and (name in body.names() or (name == "n" and is_about_compositions(body))):
        return None
    definition = Definition(typed(left), left[0], body, head, tuple(parameters))
    definition.section, definition.number = display
    definition.declared, definition.in_prose = declared, in_prose
    if formula:
        definition.rests_on, definition.notes = formula.definitions, formula.notes
    if name and not (body and any(parameters)):
        definition.firm = firm and declared
        notation.names[name] = [definition, *notation.names.get(name, [])][:_KEPT]
    elif not in_prose or (declared and (any(parameters) or not body or body.names())):
        definition.firm = firm and (declared or (notation.is_new(head) and any(parameters)))
        notation.add(definition)
    return definition


def is_usual_function(left: Node | None, right: Node | None) -> bool:
    """Whether a left side such as B(a, b) or H_n is the usual function, by its values."""
    if not isinstance(left, Call):
        return False
    if left.label in ("gamma", "uppergamma", "lowergamma", "exp", "log"):
        return True
    return agree(left, right) is not False if right else left.label not in ("harmonic", "fibonacci")


def _equations(sentence: Sentence) -> list[tuple[Sequence[Tokens], list[str]]]:
    found = (x.tokens for formula in sentence.formulas for x in clauses(cleaned(formula)))
    return [(sides, texts(signs)) for sides, signs in map(parted, found)]


def learn(notation: Notation, sentence: Sentence, display: Place) -> None:
    """Take in the names that a sentence of prose introduces."""
    introduces = prose.says_definition(sentence)
    for sides, signs in _equations(sentence):
        if any(map(_is_pochhammer, sides)):
            _learn_pochhammer(notation, sentence, sides)
        head = whole_head(sides[0])
        if not head or set(signs) - {"=", DEFINED_AS}:
            continue
        if not signs:
            if introduces:  # As in "let f be continuous".
                for definition in notation.with_letter(head.letter):
                    definition.firm &= definition.section == display.section and definition.declared
            continue
        formula = left = None
        with suppress(InputError):
            formula = notation.read(sides[-1])
        with suppress(InputError):
            left = notation.read(sides[0])
        if left and not left.definitions and is_usual_function(left.tree, formula and formula.tree):
            continue
        known = notation.find(head)
        declared = signs[0] == DEFINED_AS or introduces
        if known is None or declared:
            options = {"declared": declared, "firm": signs[0] == DEFINED_AS, "in_prose": True}
            define(notation, sides[0], sides[-1], formula, display, **options)
        elif formula and left and agree(left.tree, formula.tree) is False:
            notation.functions[known].firm = False


def _is_pochhammer(tokens: Tokens) -> bool:
    parts = key(tokens).split()
    return len(parts) == 5 and parts[::2][:2] == ["(", ")"] and parts[3] == "_"


def _learn_pochhammer(notation: Notation, sentence: Sentence, sides: Sequence[Tokens]) -> None:
    words = sentence.words.lower()
    falling, rising = (any(x in words for x in y) for y in (("falling", "descending"), ("rising",)))
    if not settle_pochhammer(notation, sides) and falling and not rising:
        notation.pochhammer = "falling"


def settle_pochhammer(notation: Notation, sides: Sequence[Tokens]) -> bool:
    """If the sides define (x)_n as one of the two factorials, read it so from here on."""
    pairs = (x for x in permutations(sides[:3], 2) if _is_pochhammer(x[0]))
    for pair, choice in product(pairs, ("rising", "falling")):
        with suppress(InputError):
            left, right = (notation.read(side, pochhammer=choice).tree for side in pair)
            is_general = all(isinstance(x, Name) for x in left.args) and left != right
            if is_general and right.label != left.label and agree(left, right):
                notation.pochhammer = choice
                return True
    return False


def nearby_equations(notation: Notation, display: Display) -> list[Node]:
    """The equations in the prose next to a display, as far as they can be read."""
    found = []
    for sentence in (*display.prose[-3:], display.after):
        for sides, signs in _equations(sentence):
            for left, sign, right in zip(sides, signs, sides[1:]):
                if sign == "=" and not notation.name(left):
                    with suppress(InputError):
                        found.append(notation.read([*left, *left[0].beside("="), *right]).tree)
    return found
