"""The conditions under which a definition is stated, and whether a step stays within them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from gemexact.checker.statement import given_items
from gemexact.errors import InputError
from gemexact.formula.nodes import (
    Add,
    Integral,
    Mul,
    Name,
    Neg,
    Node,
    Product,
    Relation,
    Sum,
    is_infinite,
    natural,
)
from gemexact.formula.tex import translate_conditions
from gemexact.formula.unparse import unparse
from gemexact.manuscript.document.meaning.conditions import linked
from gemexact.manuscript.document.meaning.notation import Definition, Formula, Notation, Use
from gemexact.manuscript.document.structure.chains import clauses, parted
from gemexact.manuscript.document.structure.displays import Sentence
from gemexact.manuscript.document.structure.layout import RELATIONS, cleaned
from gemexact.manuscript.document.structure.tokens import printable, spelled, texts
from gemexact.proof.prove import decide
from gemexact.proof.verdict import Status

_SECONDS = 1


def limit(
    notation: Notation, definition: Definition, given: Sequence[Node], prose: Iterable[Sentence]
) -> None:
    """Confine a definition to these conditions, and to those on its variables in the sentences."""
    domain, unread, variables = list(given), "", set(definition.parameters) - {""}
    for formula in (cleaned(x) for sentence in prose for x in sentence.formulas if variables):
        for clause in clauses(formula):
            sides, signs = parted(clause.tokens)
            letters = {notation.name([x]) for x in clause.tokens if x.text[-1].isalpha()}
            kinds = {RELATIONS.get(x, x) for x in texts(signs)}
            is_list = "dots" in spelled(formula) and notation.name(sides[0]) in variables
            if letters & variables and (
                kinds & {"<", "<=", ">", ">=", r"\in", r"\ne", r"\neq"} or is_list
            ):
                latex = spelled(formula if is_list else clause.tokens)
                try:
                    domain += given_items(translate_conditions(latex).text)
                except InputError:
                    unread = printable(latex)
    domain = [x for x in domain if x.label != "real"]
    definition.limited = unread or ", ".join(map(unparse, domain))
    definition.domain = None if unread else tuple(domain)


@lru_cache(maxsize=1024)
def _is_proved(text: str, given: str) -> bool:
    with suppress(InputError):
        return decide(text, given, _SECONDS).status is Status.PROVED
    return False


def _follows(need: Node, facts: Sequence[Node]) -> bool:
    if need in facts:
        return True
    if need.label == "!=":
        return any(_follows(Relation(sign, *need.args), facts) for sign in "<>")
    return _is_proved(unparse(need), ", ".join(map(unparse, linked(facts, need.names()))))


def _is_whole(x: Node, continuous: set[str]) -> bool:
    """Whether it is an integer wherever its symbols are, and none of them varies continuously."""
    parts = (isinstance(y, Add | Neg | Mul | Name) or natural(y) is not None for y in x.walk())
    return all(parts) and not x.names() & continuous


def _is_within(use: Use, given: Sequence[Node]) -> bool:
    facts, continuous = list(given), set[str]()
    for x in use.around:
        is_discrete, ends = isinstance(x, Sum | Product), x.args[2:]
        has_range = is_discrete or isinstance(x, Integral)
        if has_range and not is_discrete:  # The limits of an integral may stand in either order.
            signs = list(map(is_infinite, ends))
            has_range = signs[0] < signs[1] or (
                not any(signs) and _follows(Relation("<=", *ends), facts)
            )
        if ends != (x.index,):  # A derivative is taken at the symbol itself.
            facts = [y for y in facts if x.index.text not in y.names()]
        continuous |= set() if is_discrete else {x.index.text}
        for sign, end in zip("><", ends) if has_range else ():
            facts += [Relation(sign + "=" * is_discrete, x.index, end)] * (not is_infinite(end))
    return use.needs is not None and all(
        _is_whole(x.args[0], continuous) if x.label == "integer" else _follows(x, facts)
        for x in use.needs
    )


def guesses(formula: Formula, given: Sequence[Node]) -> Iterator[str]:
    """What must be supposed of the definitions in a formula, beyond what the text says."""
    for x in formula.definitions:
        uses = [use for use in formula.uses if use.definition is x]
        if x.ended:
            yield f"{x.typed} is still as in line {x.at.line}"
        elif x.limited and not (uses and all(_is_within(use, given) for use in uses)):
            yield f"{x.typed} is as in line {x.at.line} also outside {x.limited}"
