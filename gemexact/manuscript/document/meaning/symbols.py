"""Where the text makes a letter a variable, though it has a definition or is a constant."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress

from gemexact.errors import InputError
from gemexact.formula.tex import translate_conditions
from gemexact.formula.tex.constants import pi_is_taken
from gemexact.manuscript.document.meaning.conditions import UNIVERSAL
from gemexact.manuscript.document.meaning.notation import Notation
from gemexact.manuscript.document.structure.chains import Clause, parted
from gemexact.manuscript.document.structure.layout import RELATIONS
from gemexact.manuscript.document.structure.tokens import Tokens, spelled, texts

_CONSTANTS = {r"\pi": "pi", "π": "pi", "e": "e"}
_NAMING = re.compile(
    r"(?i)\b(let|by|write|fix|any|every|each|all|some|(an?|with|unknown)( \w+){1,2}|probability"
    r"|parameter|proportion|partition|permutation|distribution|rate|error|eccentricity)\s*$"
)
_NAMED = re.compile(
    r"(?i)\s*(be|denot\w+|stands?|represents?|((is|are) )?(an?|the|its|arbitrary))\b"
)
_USUAL = re.compile(r"(?i)euler|napier|base of|natural log|circle|circumference|\b(2\.71|3\.14)")


def subject(notation: Notation, sides: Sequence[Tokens]) -> str:
    """The symbol that a condition is about, as x in x > y or in 0 < x < y."""
    names = list(map(notation.name, sides))
    return next(filter(None, names[1:-1] or names), "")


def _take(notation: Notation, side: Tokens) -> None:
    if name := _CONSTANTS.get("".join(texts(side))):
        notation.taken.setdefault(name, side[0].line)


def take_named(notation: Notation, side: Tokens, before: str, after: str) -> None:
    """Note a π or e that the words beside it introduce as a symbol."""
    if (_NAMING.search(before) or _NAMED.match(after)) and not _USUAL.search(before + after):
        _take(notation, side)


def take_related(notation: Notation, sides: Sequence[Tokens], signs: Sequence[str]) -> None:
    """Note a π or e that lies in a set, is compared with 0 or 1, or is given a formula."""
    for left, sign, right in zip(sides, signs, sides[1:]):
        if sign in (r"\in", "∈", r"\sim"):
            _take(notation, left)
        elif RELATIONS.get(sign) == "==" and "".join(texts(left)) in _CONSTANTS:
            is_value = re.match(r"2\.7|3\.1", "".join(texts(right)))
            with suppress(InputError):
                tree = notation.read(right).tree
                is_fraction = re.fullmatch(r"(\\[td]?frac|[\d{}./])+", "".join(texts(right)))
                if not (tree.names() - {"oo", "pi"} or is_fraction):
                    continue
            _take(notation, () if is_value else left)
        elif sign in RELATIONS:
            for side, other in ((left, right), (right, left)):
                _take(notation, side if texts(other) in (["0"], ["1"]) else ())


def take_remarks(notation: Notation, remarks: Sequence[Clause]) -> set[str]:
    """Let the symbols vary that the remarks of a display give a range. Give all that they bound."""
    parts = [parted(x.tokens) for x in remarks]
    is_universal = any(UNIVERSAL.search(x.words) or r"\in" in texts(x.tokens) for x in remarks)
    for remark, (sides, signs) in zip(remarks, parts):
        take_related(notation, sides, texts(signs))
        if not signs and is_universal:
            _take(notation, remark.tokens)
        try:
            translate_conditions(spelled(remark.tokens))
        except InputError as error:
            if error.args == pi_is_taken().args:
                notation.taken.setdefault("pi", remark.tokens[0].line)
        notation.release(subject(notation, sides), wholly=is_universal)
    return {subject(notation, sides) for sides, signs in parts if signs}
