"""Telling a definition from a claim, and keeping it for later steps."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import permutations, product
from typing import NamedTuple

from gemexact.errors import InputError
from gemexact.formula.nodes import Call, Name, Node
from gemexact.manuscript.definitions import is_about_compositions
from gemexact.manuscript.document.meaning import domains, prose, symbols
from gemexact.manuscript.document.meaning.heads import Head, key, uses, whole_head
from gemexact.manuscript.document.meaning.notation import Definition, Formula, Notation
from gemexact.manuscript.document.structure.chains import clauses, parted
from gemexact.manuscript.document.structure.displays import FORMULA, Display, Sentence
from gemexact.manuscript.document.structure.layout import DEFINED_AS, cleaned
from gemexact.manuscript.document.structure.tokens import Tokens, texts, typed
from gemexact.manuscript.document.survey import agree

_KEPT = 3  # How many earlier values of a symbol a failing step is tried with.
_LET = re.compile(r"(?i)\b(let|define|put|write|writing)\s*$")
# As in "let f be continuous", but not in "let f be as above".
_ANY = re.compile(r"(?i)\b(let|suppose( that)?|(any|every|all|some|a|an)( \w+){0,2})\s*$")
_AS = re.compile(r"(?i)\s*((be|is) )?(as|defined|given|from|in|of)\b")
_ANEW = re.compile(r"(?i)\s*((is|are) now|(now )?(be|denotes?|stands?))\b")
_ARBITRARY = re.compile(r"(?i)\b(arbitrary|unrelated|unrestricted|redefin\w+|no longer)\b")
_REPLACED = (r"\leftarrow", r"\gets", r"\mapsto", r"\sim", r"\equiv")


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
    earlier = notation.names.get(name, [])
    if earlier and earlier[0].firm and earlier[0].body == body and not (firm and declared):
        return None  # It is only recalled.
    for x in earlier:
        if x.body != body:
            x.end()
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


class _Inline(NamedTuple):
    """A formula within a line, and the words to its left and right."""

    sides: Sequence[Tokens]
    signs: list[str]
    before: str
    after: str


def _equations(sentence: Sentence) -> Iterator[_Inline]:
    words = sentence.words.split(FORMULA)
    for formula, before, after in zip(sentence.formulas, words, words[1:]):
        for sides, signs in (parted(x.tokens) for x in clauses(cleaned(formula))):
            yield _Inline(sides, texts(signs), before, after)


def _read(notation: Notation, tokens: Tokens) -> Formula | None:
    with suppress(InputError):
        return notation.read(tokens)
    return None


def _learn_equation(
    notation: Notation, inline: _Inline, display: Place, sentence: Sentence
) -> None:
    cued = prose.says_definition(sentence)
    left, right = (_read(notation, inline.sides[i]) for i in (0, -1))
    if left and not left.definitions and is_usual_function(left.tree, right and right.tree):
        return
    head = whole_head(inline.sides[0])
    known = notation.find(head) if head else None
    marked = inline.signs[0] == DEFINED_AS
    if known is None or marked or cued:
        is_formula = bool(right and right.tree.names())
        firm = marked or (is_formula and bool(_LET.search(inline.before)))
        options = {"declared": marked or cued, "firm": firm, "in_prose": True}
        if new := define(notation, inline.sides[0], inline.sides[-1], right, display, **options):
            domains.limit(notation, new, (), [sentence])
    elif left and (agree(left.tree, right.tree) is False if right else _is_general(notation, head)):
        notation.functions[known].end()


def _is_general(notation: Notation, head: Head | None) -> bool:
    return head is not None and all(map(notation.name, head.places))


def _learn_variable(notation: Notation, inline: _Inline, sentence: Sentence) -> None:
    """Take in a name that stands alone or in a condition, and may get a new meaning there."""
    head, is_kept = whole_head(inline.sides[0]), _AS.match(inline.after)
    is_any = _ANY.search(inline.before) and (inline.signs or not is_kept)
    is_anew = _ARBITRARY.search(sentence.words) or (_ANEW.match(inline.after) and not is_kept)
    if head and is_any and not inline.signs:
        notation.forget(head.letter, notation.name(inline.sides[0]))
    elif is_any or is_anew or {*inline.signs} & {*_REPLACED}:
        notation.release(symbols.subject(notation, inline.sides))
        if head and not inline.signs:
            for definition in notation.functions_with(head.letter):
                definition.end()


def learn(notation: Notation, sentence: Sentence, display: Place) -> None:
    """Take in the names that a sentence of prose introduces."""
    defined = set[str]()
    for inline in _equations(sentence):
        if any(map(_is_pochhammer, inline.sides)):
            _learn_pochhammer(notation, sentence, inline.sides)
        symbols.take_related(notation, inline.sides, inline.signs)
        if not inline.signs:
            symbols.take_named(notation, inline.sides[0], inline.before, inline.after)
        head = whole_head(inline.sides[0])
        if head and inline.signs and set(inline.signs) <= {"=", DEFINED_AS}:
            _learn_equation(notation, inline, display, sentence)
            defined.add(head.letter)
        elif not (head and head.letter in defined):
            _learn_variable(notation, inline, sentence)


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
    """The equations in the prose next to a display, that can be read, and are no identities."""
    found = []
    for sentence in (*display.prose[-3:], display.after):
        for sides, signs, _, _ in _equations(sentence):
            for left, sign, right in zip(sides, signs, sides[1:]):
                if sign == "=" and not notation.name(left):
                    with suppress(InputError):
                        found.append(notation.read([*left, *left[0].beside("="), *right]).tree)
    return [x for x in found if agree(*x.args) is False]
