"""Conditions: those that stand beside a formula, and how they add up with earlier ones."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from gemexact.checker.conventions import read_statement
from gemexact.checker.statement import given_items, parse_statement
from gemexact.errors import InputError
from gemexact.formula.nodes import Applied, Name, Node, Relation
from gemexact.formula.reading import plain_conditions
from gemexact.formula.tex import translate_conditions
from gemexact.formula.unparse import unparse
from gemexact.manuscript.document.structure.chains import Clause, clauses, parted
from gemexact.manuscript.document.structure.tokens import (
    SIZES,
    Tokens,
    levels,
    printable,
    spelled,
    texts,
)
from gemexact.proof.prove import admitted

# Words that leave the claim as wide as its formulas say, or give a reason for it.
_HARMLESS = re.compile(
    r"(?i)\[\W*(by|since|because|using|from|see)\b[^]]*\]|\\[A-Za-z]+|\W"
    r"|\b(for|if|and|where|when|whenever|with|all|any|every|each|provided|such|that"
    r"|so|then|thus|hence|valid|assuming)\b"
)
# These narrow the claim in a way that is not read, but the conditions beside them still hold.
_NARROWING = re.compile(r"(?i)\b(real|integer|natural|number|positive|fixed|odd)s?\b")
# With these, the formulas beside a claim need not be conditions that all hold.
_LOGIC = re.compile(
    r"(?i)\b(not?|unless|except\w*|or|iff|only|fail\w*|without|but|otherwise)\b|[⇔⟺]"
    r"|\\(lor|exists|(long)?leftrightarrow)\b"
)
_CONSEQUENCE = re.compile(r"(?i)\b(so|then|thus|hence|therefore|implies|(long)?rightarrow)\b|[⇒⟹]")
UNIVERSAL = re.compile(r"(?i)\b(all|any|every|each|forall|arbitrary)\b")
_CASE = re.compile(r"(?i)\b(if|when|whenever)\b")


class Remarks(NamedTuple):
    """The conditions that were read, and the first remark that was not.

    `clauses` are all the remarks, without brackets around them.
    """

    given: list[Node]
    unread: str
    clauses: list[Clause]


def stated(text: str) -> str:
    """Conditions in LaTeX or plain text, as plain text."""
    plain = plain_conditions(text.replace("$", "")).text
    parse_statement("0 == 0", plain)
    return plain


def _opened(remarks: Sequence[Clause]) -> Iterator[Clause]:
    """With the brackets around a whole remark removed."""
    for remark in remarks:
        tokens = [token for token in remark.tokens if token.text not in SIZES]
        if texts(tokens[:1] + tokens[-1:]) == ["(", ")"] and all(levels(tokens)[1:-1]):
            yield Clause(remark.words, [])
            yield from clauses(tokens[1:-1])
        else:
            yield remark


def _lists(remarks: Sequence[Clause]) -> Iterator[list[Tokens]]:
    """The formulas that commas link, as in x, y > 0 or k = 1, ..., n."""
    items: list[Tokens] = []
    for remark in remarks:
        if items and remark.words.strip() != ",":
            yield items
            items = []
        items += [remark.tokens] * bool(remark.tokens)
    yield from [items] * bool(items)


def _unread_links(remarks: Sequence[Clause]) -> Iterator[str]:
    """The words by which the formulas may be something else than conditions that all hold."""
    for place, x in enumerate(remarks):
        before, after = (any(y.tokens for y in z) for z in (remarks[:place], remarks[place:]))
        is_case = before and _CASE.search(x.words) and not re.search(r"\band\b", x.words)
        is_other = _LOGIC.search(x.words) or (after and (is_case or _CONSEQUENCE.search(x.words)))
        if is_other or _HARMLESS.sub("", _NARROWING.sub("", x.words)):
            yield x.words


def read_remarks(remarks: Sequence[Clause], lead: str = "") -> Remarks:
    """What the remarks beside a chain say about its symbols. `lead` stands just before the chain.

    A word that is not understood may negate any of the conditions, so then none is taken.
    """
    opened, given = list(_opened(remarks)), list[Node]()
    links = [*_unread_links(opened), *[lead] * bool(opened and _LOGIC.search(lead))]
    unread = links + [x.words for x in opened if _HARMLESS.sub("", x.words)]
    is_universal = any(UNIVERSAL.search(x.words) for x in opened)
    for items in _lists(opened):
        latex = ", ".join(map(spelled, items))
        if any(parted(item)[1] for item in items):
            try:
                given += given_items(translate_conditions(latex).text)
            except InputError:
                links.append(latex)
                unread.append(latex)
        elif is_universal and all(len(item) == 1 for item in items):
            continue
        elif not re.fullmatch(
            r"[\W\d]*(\\(ast|star|dagger|\w*square|qed|\w*ref\{.*\}))?\W*", latex
        ):
            links += [latex] * bool(re.search(r"[a-z]{2}", re.sub(r"\\(?!neg|lnot)\w+", "", latex)))
            unread.append(latex)
    words = re.sub(r"\\q?quad|[][]", " ", unread[0]) if unread else ""
    return Remarks([] if links else given, printable(words).strip(", "), opened)


def untouched(conditions: Sequence[Node], names: set[str]) -> list[Node]:
    """Without the bounds on these symbols, which a remark that is not read may replace."""
    return [x for x in conditions if not (isinstance(x, Relation) and x.names() & names)]


def linked(conditions: Sequence[Node], names: set[str]) -> list[Node]:
    """The conditions that bear on these symbols, perhaps through others, and all on functions."""
    own, size = [(x, x.names()) for x in conditions], -1
    while size < len(names):
        size, names = len(names), names.union(*(y for _, y in own if y & names))
    return [x for x, y in own if y & names or _is_on_functions(x)]


def _is_on_functions(x: Node) -> bool:
    calls = (y for y in x.walk() if isinstance(y, Applied))
    return any(y.text.lower() not in ("integer", "real") for y in calls)


def _bound(x: Node) -> tuple[Node, bool] | None:
    """The symbol that a condition bounds by a number, and whether from below."""
    if isinstance(x, Relation) and x.text[0] in "<>":
        for side, other in (x.args, x.args[::-1]):
            if isinstance(side, Name) and not other.names():
                return side, (x.text[0] == ">") == (side is x.args[0])
    return None


@lru_cache(maxsize=1024)
def _are_consistent(conditions: str) -> bool:
    try:
        admitted(read_statement("0 == 0", conditions))
    except InputError:
        return False
    return True


def combined(earlier: Sequence[Node], later: Sequence[Node]) -> list[Node]:
    """The conditions of both, without earlier ones that the later bound anew or contradict."""
    bounds, names = set(filter(None, map(_bound, later))), {y for x in later for y in x.names()}
    kept = list(later)
    for x in reversed(earlier):
        if x in later or _bound(x) in bounds:
            continue
        is_free = not x.names() & names or _is_on_functions(x)
        if is_free or _are_consistent(", ".join(map(unparse, linked([x, *kept], x.names())))):
            kept.insert(0, x)
    return kept
