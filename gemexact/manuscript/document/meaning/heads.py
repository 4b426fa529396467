"""Names as authors write them, such as x, f_X(x), V_{k:n} or \\mathrm{E}[X^2]."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from gemexact.formula.latex_names import LETTERS
from gemexact.manuscript.document.structure.tokens import (
    SIZES,
    SPACES,
    Tokens,
    argument,
    commands,
    levels,
    split,
    texts,
    trimmed,
)

_ACCENTS = commands("hat widehat tilde widetilde bar overline underline check vec dot ddot")
_FONTS = commands(
    "mathrm operatorname text textrm mathsf mathit mathcal mathscr mathbb mathbf mathfrak "
    "boldsymbol bm mbox"
)
_BOLD = commands("mathbf boldsymbol bm")
_MARK = re.compile(r"\*|\\(star|ast|dagger|circ|uparrow|downarrow)|(\\prime)+|[+-]|\(.*\)")
_LONGEST = 120  # No name has more tokens.


class Head(NamedTuple):
    """A `letter` with its accent or font, its primes and other `marks`, and what it is applied to.

    `end` is the place after its last token.
    """

    letter: str
    marks: str
    subscripts: tuple[Tokens, ...]
    arguments: tuple[Tokens, ...]
    end: int

    @property
    def form(self) -> tuple[str, str, int, int]:
        """What all uses of one function share."""
        return self.letter, self.marks, len(self.subscripts), len(self.arguments)

    @property
    def places(self) -> tuple[Tokens, ...]:
        return self.subscripts + self.arguments

    @property
    def keys(self) -> list[str]:
        return list(map(key, self.places))


def key(tokens: Tokens) -> str:
    """The same text for all usual ways to type one formula."""
    seen = (x for x in texts(tokens) if x not in SIZES and x not in SPACES and x not in "{}")
    return re.sub(r"\\[lc]?dots\w?", r"\\dots", " ".join(seen))


def _letter(tokens: Tokens, place: int) -> tuple[str, int] | None:
    text = tokens[place].text
    if text in _ACCENTS or text in _FONTS:
        inside, end = argument(tokens, place + 1)
        name = key(inside).replace(" ", "")
        style = text.replace("wide", "").replace(r"\overline", r"\bar")
        plain = text in commands("mathrm operatorname text textrm mbox")
        is_name = bool(re.fullmatch(r"(\\?[^\W\d_]+)+", name)) and (
            text in _FONTS or len(inside) < 5
        )
        if text in _BOLD and re.fullmatch(r"(E|P|Var|Cov)[([][^][()]*[])]", name):
            is_name = True  # As \bm{E[X^2]}, in which the font covers the bracket too.
        return (name if plain else f"{style}{{{name}}}", end) if is_name else None
    is_letter = text[1:] in LETTERS or text == r"\Pr" if text[0] == "\\" else text.isalpha()
    return (text, place + 1) if is_letter else None


def _bracket(tokens: Tokens, place: int) -> tuple[Tokens, int] | None:
    while place < len(tokens) and tokens[place].text == r"\!":
        place += 1
    start = place + ("".join(texts(tokens[place : place + 1])) in SIZES)
    if texts(tokens[start : start + 1]) not in (["("], ["["]):
        return None
    rest = tokens[start : start + _LONGEST]
    unsized = [x._replace(text=r"\,") if x.text in SIZES else x for x in rest]
    end = next((i for i, level in enumerate(levels(unsized)) if i and not level), None)
    if end is None or texts(tokens[start + end + 1 : start + end + 2]) == ["_"]:
        return None
    return rest[1 : end - (rest[end - 1].text in SIZES)], start + end + 1


def heads_at(tokens: Tokens, place: int) -> list[Head]:
    """The names that may begin at this place: with the bracket that follows, and then without."""
    if place >= len(tokens) or not (found := _letter(tokens, place)):
        return []
    (letter, place), marks, subscripts = found, "", list[Tokens]()
    while place < len(tokens):
        text = tokens[place].text
        inside, end = argument(tokens, place + 1) if text in "^_" else ((), place + 1)
        script = key(inside).replace(" ", "")
        if text == "_" and not subscripts:
            end = argument(tokens, end)[1] if script in _FONTS else end
            parts = split(inside if script not in _FONTS else tokens[place + 1 : end], ",:;")
            subscripts = list(map(trimmed, parts))
        elif text == "'" or (text == "^" and _MARK.fullmatch(script)):
            marks += script.replace(r"\prime", "'") or "'"
        elif text == "^" and script == "-1" and _bracket(tokens, end):
            marks += script
        else:
            break
        place = end
    bare = Head(letter, marks, tuple(subscripts), (), place)
    if not (bracket := _bracket(tokens, place)):
        return [bare]
    arguments = tuple(map(trimmed, split(bracket[0], ",;")))
    return [bare._replace(arguments=arguments, end=bracket[1]), bare]


def head_at(tokens: Tokens, place: int) -> Head | None:
    """The longest name that begins at this place."""
    return next(iter(heads_at(tokens, place)), None)


def whole_head(tokens: Tokens) -> Head | None:
    """The name, if the tokens are one and nothing more."""
    head = head_at(tokens, 0)
    return head if head and head.end == len(tokens) else None


def uses(tokens: Tokens, letters: Container[str]) -> Iterator[tuple[int, list[Head]]]:
    """Each place at which a name with one of these letters begins, with its readings."""
    place = 0
    while place < len(tokens):
        found = _letter(tokens, place)
        if found and found[0] in letters and texts(tokens[place - 1 : place]) not in (["_"], ["^"]):
            yield place, heads_at(tokens, place)
        place = found[1] if found else place + 1
