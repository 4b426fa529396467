"""A display as chains such as a = b = c, with continued lines joined and remarks set apart."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from gemexact import limits
from gemexact.errors import LimitError
from gemexact.manuscript.document.structure.displays import Display
from gemexact.manuscript.document.structure.layout import (
    OPERATORS,
    RELATIONS,
    WORDS,
    Row,
    columns,
    is_joint,
    is_relation,
)
from gemexact.manuscript.document.structure.tokens import (
    SIZES,
    SPACES,
    WIDE,
    Token,
    Tokens,
    argument,
    commands,
    levels,
    spelled,
    texts,
    trimmed,
)

_PROSE = re.compile(
    r"(?i)\b(for|if|iff|and|or|where|when|whenever|with|by|since|as|so|then|thus|hence|otherwise"
    r"|provided|because|unless|except|not|all|a\.s|i\.e|is|even|odd)\b|\w\s+\w|^\s*[(,;.]"
)
_ARROWS = frozenset("⇒⇔⟹⟺") | commands(
    "Rightarrow Leftrightarrow Longrightarrow Longleftrightarrow Leftarrow Longleftarrow implies "
    "iff impliedby therefore leftrightarrow"
)
_MARKS = frozenset(",;:") | WIDE | _ARROWS | commands("forall exists land wedge lor colon")
_CONDITION = re.compile(r"(?i)\b(for|iff?|when|whenever|provided|forall|unless|except\w*)\b")
_BROKEN = "it runs over two lines with no sign between them"


@dataclass
class Clause:
    """A formula, after the marks and `words` that set it apart from the one before."""

    words: str
    tokens: list[Token]


@dataclass
class Chain:
    """`signs[i]` stands between `sides[i]` and `sides[i + 1]`, in a row with `labels[i]`.

    `remarks` stand beside it in its rows. `doubts` hold, by side, why it may be joined wrongly.
    """

    display: Display
    sides: list[list[Token]]
    signs: list[Token] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    remarks: list[Clause] = field(default_factory=list)
    doubts: dict[int, str] = field(default_factory=dict)
    words: str = ""  # What stands before it in its row, such as "where".
    implied: bool = False  # Whether an arrow links it with another.
    displays: list[Display] = field(default_factory=list)  # The later ones that it runs on into.


def parted(tokens: Tokens) -> tuple[list[list[Token]], list[Token]]:
    """The sides of a formula, and the relations between them."""
    sides, signs = [list[Token]()], list[Token]()
    for token, level in zip(tokens, levels(tokens)):
        if level or not is_relation(token.text):
            sides[-1].append(token)
        elif signs and signs[-1].text == token.text and not trimmed(sides[-1]):
            signs[-1] = token  # It is repeated on a new line.
        else:
            sides.append([])
            signs.append(token)
    return list(map(trimmed, sides)), signs


def _words_at(tokens: Tokens, place: int, *, apart: bool) -> tuple[str, int] | None:
    """The text of \\text{...} here, if it is prose and not the name of a function."""
    if tokens[place].text not in WORDS:
        return None
    inside, end = argument(tokens, place + 1)
    words = re.sub(r"\\[ ,;:]|~", " ", spelled(inside))
    is_name = texts(trimmed(tokens[end : end + 3])[:1]) in (["("], ["["], [r"\left"], ["_"])
    alone = apart and not is_name and tokens[place].text != r"\mathrm"
    return (words, end) if alone or _PROSE.search(words) or not words.strip() else None


def clauses(tokens: Tokens) -> list[Clause]:
    """The formulas that commas, wide spaces, words and arrows set apart."""
    found, depth, place = [Clause("", [])], levels(tokens), 0
    while place < len(tokens):
        token, last, end = tokens[place], found[-1], place + 1
        mark = token.text if not depth[place] and token.text in _MARKS else None
        if mark in WIDE:
            after = next((x for x in tokens[end : end + 20] if x.text not in SPACES | WIDE), token)
            before = texts(trimmed(last.tokens[-20:])[-1:])
            if any(map(is_joint, before)) or (is_joint(after.text) and not _is_own(tokens[end:])):
                mark = None
        elif mark == "," and place and end < len(tokens) and not tokens[end].spaced:
            digits = (tokens[place - 1].text + tokens[end].text).isdigit()
            mark = None if digits and "dots" not in spelled(tokens[end : end + 9]) else mark
        apart = bool(last.words) and not trimmed(last.tokens[-20:])
        if not depth[place] and (words := _words_at(tokens, place, apart=apart)):
            mark, end = f"[{words[0]}]" if words[0].strip() else r"\quad", words[1]
        if mark is None:
            last.tokens.append(token)
        elif trimmed(last.tokens):
            found.append(Clause(mark, []))
        else:
            last.words += " " + mark
        place = end
    return [Clause(clause.words, trimmed(clause.tokens)) for clause in found]


def _is_own(tokens: Tokens) -> bool:
    """Whether a condition such as -1 < x < 1 begins here, and no further term."""
    sides, signs = parted(tokens[:30])
    return bool(signs) and texts(sides[0][:1]) == ["-"] and len(sides[0]) < 4


def _is_open(tokens: Tokens) -> bool:
    return bool(tokens) and levels([*tokens, *tokens[-1].beside("x")])[-1] > 0


def _joined(before: list[Token], after: list[Token]) -> tuple[list[Token], str]:
    """One side from its two lines, and why that may be wrong."""
    if texts(before[-1:]) == ["."] and before[-2].text in SIZES:
        before = trimmed(before[:-2])
    if texts(after[1:2]) == ["."] and after[0].text in SIZES:
        after = trimmed(after[2:])
    if not before or not after:
        return before + after, ""
    last, first = before[-1].text, after[0].text
    if last in OPERATORS and first in OPERATORS and (last == first or "+" not in (last, first)):
        if "-" not in (last, first) or last == first:
            return before[:-1] + after, "a minus sign is repeated on a new line" * (last == "-")
    signed = is_joint(last) or is_joint(first)
    return before + after, "" if signed or _is_open(before) else _BROKEN


class _Builder:
    """Adds rows to the chains. `last` is the chain that a row may continue."""

    def __init__(self) -> None:
        self.chains: list[Chain] = []
        self.last: Chain | None = None
        self.closed = False  # Whether a comma or a full stop has ended its last side.

    def display(self, display: Display) -> None:
        found, is_one = columns(display.opening, display.tokens)
        first = len(self.chains)
        for number, rows in enumerate(found):
            self.last = None if number else self.last
            rows = [row for row in rows if trimmed(row.tokens)] if rows else []
            for place, row in enumerate(rows):
                self.row(display, row, is_first=not place, is_one=is_one)
        labels = {row.label for rows in found for row in rows} - {""}
        implied = any(token.text in _ARROWS for token in display.tokens)
        for chain in self.chains[max(first - 1, 0) :]:
            if chain.display is display or any(x is display for x in chain.displays):
                chain.implied |= implied
                if len(labels) == 1 and display.opening.text[7:12] not in (
                    "align",
                    "gathe",
                    "eqnar",
                ):
                    chain.labels = [label or min(labels) for label in chain.labels]

    def continues(self, row: Row, tokens: Tokens, *, is_first: bool, is_one: bool) -> bool:
        if self.last is None or not tokens:
            return False
        start, side = tokens[0].text, self.last.sides[-1]
        if is_relation(start) or start in OPERATORS - {"-"} or not side or is_joint(side[-1].text):
            return True
        if is_first or self.closed:
            return False
        if _is_open(side) or texts(side[-1:]) == ["."]:
            return True
        if parted(tokens)[1]:  # It has a relation of its own.
            return start == "-" and (row.indented or is_one)
        return row.indented or is_one or start == "-"

    def row(self, display: Display, row: Row, *, is_first: bool, is_one: bool) -> None:
        tokens, chain = trimmed(row.tokens), self.last
        first, *others = clauses(tokens)
        own = list[Chain]()
        plain = not first.words.strip()
        if chain and plain and self.continues(row, first.tokens, is_first=is_first, is_one=is_one):
            if is_first:
                chain.displays.append(display)
                if sum(len(x.words.split()) for x in display.prose) > 8 or any(
                    x.formulas for x in display.prose
                ):
                    chain.doubts[len(chain.sides) - 1] = "prose stands between its two sides"
            place = len(chain.sides) - 1
            if len(start := chain.sides.pop()) > limits.SIDE_TOKENS:
                raise LimitError(
                    f"{start[0].place}: one side runs on for over {limits.SIDE_TOKENS:,} tokens. "
                    "Split it."
                )
            if is_relation(first.tokens[0].text) and _is_open(start):
                sides, signs = parted(first.tokens)
                sides[0] = start
            else:
                side, doubt = _joined(start, first.tokens)
                sides, signs = parted(side)
                chain.doubts |= {place: doubt} if doubt else {}
            if not sides[0] and signs and chain.signs:  # The relation is repeated.
                chain.signs[-1] = signs.pop(0)
                del sides[0]
            chain.sides += sides
            chain.signs += signs
            chain.labels += [""] * len(signs)
            own.append(chain)
        else:
            others.insert(0, first)
        remarks = self.clauses(display, others, own)
        for chain in own or filter(None, [None if is_first else self.last]):
            chain.remarks += remarks
            if row.label:
                chain.labels = [label or row.label for label in chain.labels]
        self.last = own[-1] if own else None if is_first else self.last
        ends = [x.text for x in row.tokens if x.text not in SPACES | WIDE][-2:]
        self.closed = ends[-1] in ",;." and ends[0] not in SIZES

    def clauses(self, display: Display, found: list[Clause], own: list[Chain]) -> list[Clause]:
        """Start a chain for each statement of a row, and give back the other clauses."""
        remarks, conditional = list[Clause](), False
        for place, clause in enumerate(found):
            sides, signs = parted(clause.tokens)
            kinds = {RELATIONS.get(sign.text) for sign in signs}
            conditional |= bool(_CONDITION.search(clause.words)) and (
                bool(own) or "==" not in kinds
            )
            conditional &= bool(own) or "==" not in kinds
            later = found[place + 1 :]
            is_list = (
                bool(own and later) and not parted(later[0].tokens)[1] and later[0].words == ","
            )
            is_short = "==" not in kinds and min(map(len, sides)) <= 4 and len(clause.tokens) < 25
            beside = bool(own) or any("=" in texts(x.tokens) for x in later)
            if (
                not clause.tokens
                or (beside and (conditional or not signs or is_short))
                or (is_list and later[0].tokens and len(sides[0]) <= 4)
            ):
                remarks.append(clause)
            else:
                own.append(Chain(display, sides, signs, [""] * len(signs), words=clause.words))
                self.chains.append(own[-1])
        return remarks


def chains(displays: list[Display]) -> Iterator[tuple[Display, list[Chain]]]:
    """Each display with the chains that begin in it. One that starts with a sign continues."""
    builder, starts = _Builder(), [0]
    for display in displays:
        builder.display(display)
        starts.append(len(builder.chains))
    for display, start, end in zip(displays, starts, starts[1:]):
        yield display, builder.chains[start:end]
