"""The kind and range of each symbol that the author did not declare.

A default fills a gap only where the field has one convention. docs/proving.md has the table.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from flint import fmpq
from gmpy2 import mpq

from gemexact.checker.goals import Claim, assume, opening
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.region import Region
from gemexact.checker.statement import Statement, is_rational, parse_statement
from gemexact.checker.unfold import Unfolder
from gemexact.errors import AmbiguityError, LimitError
from gemexact.formula.functions import CONSTANTS, MAX
from gemexact.formula.lowering import outside_totals
from gemexact.formula.nodes import (
    INFINITY,
    RELATIONS,
    Derivative,
    K,
    Limit,
    Neg,
    Node,
    Power,
    Relation,
    is_index_name,
    less,
    natural,
)
from gemexact.formula.numbers import NoValue, sign
from gemexact.formula.values import Scope, compiled

_NEAR_ZERO = sorted(range(-50, 51), key=abs)


def read_statement(text: str, given: str = "") -> Statement:
    """The statement with its symbols read as declared, and else by convention."""
    bare = parse_statement(text, given)
    _require_distinct_names(bare)
    _require_all_lengths(bare)
    _require_fixed_symbols(bare)
    if bare.relations:
        bare = replace(bare, counts=bare.counts.union(_over_negative_bases(bare)))
    usual = (bare.limits | set(filter(is_index_name, bare.counts))) - bare.declared
    if not any(usual & relation.names() for relation in bare.relations):
        return bare.reading(usual, usual)
    free = everywhere(bare.reading(usual, ()))
    statement = bare.reading(usual, _from_zero(free, bare.relations, usual))
    for name in sorted(usual):
        _require_room(bare, free, name, statement.natural)
    return statement


def read_format_1(text: str, given: str) -> Statement:
    """As certificates of format 1 read it: every symbol that may count is an integer from 0."""
    bare = parse_statement(text, given, constants=False)
    own = {"n", "k"} if bare.has_parts else {"n"} if bare.has_total else set()
    counts = (bare.limits | bare.counts) - (bare.declared - bare.integers) - own
    region = assume(everywhere(bare.reading(counts, ())), bare.relations).region
    return bare.reading(counts, (x for x in counts if region.bounds(x)[0] is None))


def _require_distinct_names(statement: Statement) -> None:
    if constants := statement.declared.intersection(CONSTANTS):
        raise AmbiguityError(f"{min(constants)} is a constant, and no symbol. Rename yours.")
    for name, letters in (("alpha", "αɑ"), ("theta", "θϑϴ")):
        typed = re.findall(rf"(?i:\b{name}\b)|[{letters}]", statement.text)
        if len(spellings := {name if x == letters[0] else x for x in typed}) > 1:
            raise AmbiguityError(
                f"{' and '.join(sorted(spellings))} would be read as one symbol. "
                "Spell them alike, or give one another name."
            )


def _require_all_lengths(statement: Statement) -> None:
    """A condition on k does not reach into a total, so it must hold for every composition."""
    about = [relation for relation in statement.relations if "k" in relation.names()]
    if not about or not statement.has_total or statement.has_parts:
        return
    if K not in outside_totals(statement.difference):
        free = everywhere(statement.reading("k", ()))
        others = assume(free, (x for x in statement.relations if x not in about)).region
        k, n = (others.field.variables[x] for x in "kn")
        lengths = others.between(k, others.field.one, n)
        if not all(map(is_rational, about)) or not _implies(lengths, assume(free, about)):
            raise AmbiguityError(
                "a total is over the compositions of every length k, and given restricts k. "
                "Remove that condition, or put a factor such as KroneckerDelta(k, 2) in the total."
            )


def _require_fixed_symbols(statement: Statement) -> None:
    """In a limit or a derivative, the other symbols stay fixed. No condition may drag one along."""
    for node in (x for x in statement.difference.walk() if isinstance(x, Limit | Derivative)):
        name = node.index.text
        for relation in (x for x in statement.relations if {name} < x.names()):
            dragged = relation.text == "=="
            if node.args[2] is INFINITY and relation.text[0] in "<>":
                region = assume(everywhere(statement), statement.relations).region
                forms = assume(everywhere(statement), [relation]).region.facts
                leads = (form.leading(name) for form, _ in forms if name in form.names)
                dragged = any(region.holds(-lead, True) for lead in leads) or not forms
            if dragged:
                raise AmbiguityError(
                    f"given ties {min(relation.names() - {name})} to {name}, but in a "
                    f"{type(node).__name__} the other symbols stay fixed. Put its formula into the "
                    "statement, or remove that condition."
                )


def everywhere(statement: Statement) -> Claim:
    """The claim with no condition on its symbols but their kinds."""
    claim = opening(replace(statement, relations=()))
    return claim.within(claim.region.with_facts(()))


def _not_negative(region: Region, names: Iterable[str]) -> Region:
    for name in sorted(names):
        region = region.assume(region.field.variables[name])
    return region


def _over_negative_bases(statement: Statement) -> Iterator[str]:
    """The symbols in an exponent whose base is negative by `given`."""
    powers = (x.args for x in statement.difference.walk() if isinstance(x, Power))
    if open_powers := [(b, e) for b, e in powers if b.names() and e.names()]:
        context = assume(everywhere(statement), statement.relations).context
        for base, exponent in open_powers:
            with suppress(Obstacle):
                if is_rational(base) and context.region.holds(
                    -Unfolder().rational(base, context), True
                ):
                    yield from exponent.names().intersection(statement.symbols)


def _from_zero(free: Claim, relations: Sequence[Relation], usual: frozenset[str]) -> set[str]:
    """The integers that nothing bounds below.

    In n >= m - 3, only m is one. A condition that the default would make idle, such as n != -1 or
    n >= -m, shows that negative values are meant. So may one such as n^2 <= 25.
    """
    region = assume(free, relations).region
    names = {x for x in usual if region.bounds(x)[0] is None}
    rising = {x for x in names for f, _ in region.facts if (f.shift(x) - f).offset() > 0}
    region = _not_negative(region, names - rising)
    names -= {x for x in rising if (low := region.bounds(x)[0]) and low.value < 0}
    for relation in (x for x in relations if names & x.names()):
        alone = assume(free, [relation])
        others = assume(free, (x for x in relations if x is not relation)).region
        forms = [*(form for form, _ in alone.region.facts), *alone.avoided]
        obscure = not forms or not all(form.is_affine for form in forms)
        idle = _implies(_not_negative(others, names), alone) and not _implies(others, alone)
        if idle or (obscure and len(relation.names()) == 1):
            names -= relation.names()
        names -= _under_absolute_values(relation)
    return names


def _under_absolute_values(relation: Node) -> set[str]:
    """The symbols of which the smaller side holds an absolute value or an even power."""
    smaller = relation.args["<" not in str(relation.label)]
    return {
        name
        for x in smaller.walk()
        if (x.function is MAX and x.args[1] == Neg(x.args[0]))
        or (isinstance(x, Power) and natural(x.args[1]) in (2, 4, 6))
        for name in x.args[0].names()
        if len(x.args[0].names()) == 1
    }


def _implies(region: Region, claim: Claim) -> bool:
    avoids = all(region.holds(x, True) or region.holds(-x, True) for x in claim.avoided)
    return avoids and all(region.holds(*fact) for fact in claim.region.facts)


def _only_value(region: Region, name: str) -> fmpq | None:
    low, high = region.bounds(name)
    return low.value if low and low == high else None


def _only_integer(relations: Sequence[Relation], name: str) -> int | None:
    """The one integer near 0 that conditions on this symbol alone admit, if they admit more."""

    def admits(x: mpq) -> bool:
        with suppress(NoValue, LimitError):
            gaps = ((y.text, compiled(less(*y.args))(Scope({name: x}))) for y in relations)
            return all(RELATIONS[text](sign(gap), 0) for text, gap in gaps)
        return False

    whole = list(islice((i for i in _NEAR_ZERO if admits(mpq(i))), 2))
    near = (whole[0] + mpq(side, 100) for side in (1, -1))
    return whole[0] if len(whole) == 1 and any(map(admits, near)) else None


def _require_room(bare: Statement, free: Claim, name: str, from_zero: Sequence[str]) -> None:
    """A default must not shrink an interval, such as 0 <= alpha < 1, to one value."""
    own = [relation for relation in bare.relations if relation.names() == {name}]
    # In the limit of a sum, only an integer has a meaning, so that default narrows nothing.
    counted = free if name in bare.limits else everywhere(bare)
    value: object = None
    for relations, before in ((own, everywhere(bare)), (bare.relations, counted)):
        only = _only_value(_not_negative(assume(free, relations).region, from_zero), name)
        if only is not None and _only_value(assume(before, relations).region, name) is None:
            value = only
    if value is None and own and not any(assume(free, own).region.bounds(name)):
        value = _only_integer(own, name)
    if value is not None:
        raise AmbiguityError(
            f"{name} stands where an integer from 0 is usual, and given then leaves it only the "
            f"value {value}. Write {name} == {value} if you mean that, or declare it with "
            f"integer({name}) or real({name})."
        )
