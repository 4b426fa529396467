"""The kind and range of each symbol that the author did not declare.

A default fills a gap only where the field has one convention. docs/proving.md has the table.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from gemexact.checker.goals import Claim, assume, opening
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.region import Region
from gemexact.checker.statement import Statement, is_rational, parse_statement
from gemexact.checker.unfold import Unfolder
from gemexact.errors import AmbiguityError
from gemexact.formula.functions import CONSTANTS
from gemexact.formula.nodes import Power, Relation, is_index_name


def read_statement(text: str, given: str = "") -> Statement:
    """The statement with its symbols read as declared, and else by convention."""
    bare = parse_statement(text, given)
    _require_distinct_names(bare)
    if bare.relations:
        bare = replace(bare, counts=bare.counts.union(_over_negative_bases(bare)))
    usual = (bare.limits | set(filter(is_index_name, bare.counts))) - bare.declared
    if not any(usual & relation.names() for relation in bare.relations):
        return bare.reading(usual, usual)
    free = everywhere(bare.reading(usual, ()))
    statement = bare.reading(usual, _from_zero(free, bare.relations, usual))
    for name in sorted(usual):
        _require_room(bare, free, name, from_zero=name in statement.natural)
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
    return names


def _implies(region: Region, claim: Claim) -> bool:
    avoids = all(region.holds(x, True) or region.holds(-x, True) for x in claim.avoided)
    return avoids and all(region.holds(*fact) for fact in claim.region.facts)


def _require_room(bare: Statement, free: Claim, name: str, *, from_zero: bool) -> None:
    """A default must not shrink an interval, such as 0 <= alpha < 1, to one value."""
    own = [relation for relation in bare.relations if relation.names() == {name}]
    low, high = _not_negative(assume(free, own).region, [name] * from_zero).bounds(name)
    if low and low == high and len(set(assume(everywhere(bare), own).region.bounds(name))) == 2:
        raise AmbiguityError(
            f"{name} stands where an integer from 0 is usual, and given then leaves it only the "
            f"value {low.value}. Write {name} == {low.value} if you mean that, or declare it with "
            f"integer({name}) or real({name})."
        )
