"""What is still to be shown: a formula as typed, or regular terms, is zero on a region."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

from gemexact import limits
from gemexact.algebra.ratio import Field, Ratio
from gemexact.checker import parts
from gemexact.checker.collect import Like, collect
from gemexact.checker.context import Context
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.parts import Mark
from gemexact.checker.region import Region
from gemexact.checker.statement import Statement, is_rational
from gemexact.checker.terms import DUMMY, INNER, SMALL, Term, Terms, is_real
from gemexact.checker.unfold import Unfolder
from gemexact.formula.functions import MAX
from gemexact.formula.lowering import depth
from gemexact.formula.nodes import Calculus, Integral, Mul, Node, Power, Relation, Sum, gap, natural


@dataclass(frozen=True, eq=False)
class Claim:
    """The tree is zero wherever it is defined and no `avoided` form is zero.

    A `defined` one claims more: the tree is defined for generic reals throughout the region.
    `free` are the variables that a proof may speak of.
    """

    tree: Node
    context: Context
    free: frozenset[str]
    avoided: tuple[Ratio, ...] = ()
    defined: bool = False

    @property
    def region(self) -> Region:
        return self.context.region

    @property
    def is_empty(self) -> bool:
        return not all(self.avoided) or self.region.is_empty

    def within(self, region: Region) -> Claim:
        return replace(self, context=self.context._replace(region=region))

    def substitute(self, values: Mapping[str, Ratio], integers: Iterable[str] = ()) -> Claim:
        context = Context(
            {name: value.substitute(values) for name, value in self.context.values.items()},
            self.region.substitute(values, integers),
            tuple(Mark(*(x.substitute(values) for x in mark)) for mark in self.context.marks),
            depth=self.context.depth,
            indices={x: value.substitute(values) for x, value in self.context.indices.items()},
        )
        return replace(
            self, context=context, avoided=tuple(x.substitute(values) for x in self.avoided)
        )


@dataclass(frozen=True, eq=False)
class Zero:
    """At each integer point, the regular terms add up to zero near each real point.

    The terms of one infinite span make one series, and it converges. `origin` gives the
    statement's symbols in the goal's variables. No rule reads it; it tells the search where to
    look for a counterexample.
    """

    given: tuple[Term, ...]
    region: Region
    free: frozenset[str]
    origin: Mapping[str, Ratio] = dataclasses.field(default_factory=dict)

    @property
    def is_empty(self) -> bool:
        return self.region.is_empty

    @property
    def sums(self) -> Terms:
        """Of the terms that do not cancel, those that are single sums."""
        return [like.total for like in self.groups if len(like.total.spans) == 1]

    @cached_property
    def groups(self) -> tuple[Like, ...]:
        """The groups of like terms that do not cancel, with short sums written out."""
        return collect((x for term in self.given for x in _written_out(term)), self.region)

    @property
    def terms(self) -> Terms:
        return [term for like in self.groups for term in like.terms]

    def within(self, region: Region) -> Zero:
        return Zero(tuple(self.terms), region, self.free, self.origin)

    def holding(self, terms: Terms) -> Zero:
        return Zero(tuple(terms), self.region, self.free, self.origin)

    def substitute(self, values: Mapping[str, Ratio]) -> Zero:
        region = self.region.substitute(values)
        terms = [] if region.is_empty else [term.substitute(values) for term in self.terms]
        origin = {name: value.substitute(values) for name, value in self.origin.items()}
        return Zero(tuple(terms), region, self.free, origin)


Goal: TypeAlias = Claim | Zero


def _written_out(term: Term) -> Terms:
    if term.span and term.span[1] is not None:
        low, high = term.span[0], term.span[1]
        if (length := (high - low + 1).whole) is not None and length <= limits.WRITTEN_OUT:
            return [x for i in range(length) for x in _written_out(term.at(low + i))]
    return [term]


def _nesting(x: Node) -> int:
    """How many ranges one term may get, when products of sums are multiplied out."""
    inner = [_nesting(argument) for argument in x.args]
    if isinstance(x, Power):
        return inner[0] * (natural(x.args[1]) or 1)
    return isinstance(x, Sum) + (sum(inner) if isinstance(x, Mul) else max(inner, default=0))


def real_variables(tree: Node) -> list[str]:
    """Those that its integrals, limits and derivatives need. A function may need one more."""
    kinds = {type(node) for node in tree.walk() if isinstance(node, Calculus)}
    own = [SMALL, *(f"_x{i}" for i in range(depth(tree) + 1))] if kinds else []
    return own + [DUMMY] * (Integral in kinds)


def _variables(statement: Statement) -> tuple[str, ...]:
    tree, symbols = statement.difference, sorted({*statement.symbols, *["k"] * statement.has_total})
    typed = [node.index.text for node in tree.walk() if isinstance(node, Sum)]
    index = next(x for x in (*typed, "j", "m", "i", "_k") if x not in symbols)
    spare = 2 * (statement.has_total or statement.typed.text != "==")  # For the sums of a proof.
    ranges = min(_nesting(tree) + spare, len(INNER) + 1)
    hidden = [f"_{i}" for i in range(max(depth(tree) + spare, ranges - 1))]
    if statement.has_parts or statement.has_total:
        hidden += [parts.PLACE, parts.HERE, parts.NEXT, *parts.TAILS]
    hidden += real_variables(tree)
    return index, *symbols, *hidden, *INNER[: max(ranges - 1, 0)]


def assume(claim: Claim, relations: Iterable[Relation]) -> Claim:
    """A relation that is not between rational functions is left out, so that more is claimed."""
    for relation in relations:
        larger, smaller = relation.args[:: -1 if "<" in relation.text else 1]
        if smaller.function is MAX and relation.text not in ("==", "!="):
            sign = relation.text.replace("<", ">")
            claim = assume(claim, (Relation(sign, larger, x) for x in smaller.args))
        elif is_rational(relation):
            with suppress(Obstacle):
                form = Unfolder().rational(gap(relation), claim.context)
                if relation.text == "!=":
                    claim = replace(claim, avoided=(*claim.avoided, form.numerator))
                elif relation.text == "==":
                    claim = claim.within(claim.region.assume(form).assume(-form))
                else:
                    claim = claim.within(claim.region.assume(form, "=" not in relation.text))
    return claim


def on_compositions(claim: Claim) -> Claim:
    """The claim for every composition, of total n and with k parts."""
    field = claim.region.field
    n, k = field.variables["n"], field.variables["k"]
    marks = Mark(field.one, n), Mark(k + 1, field.zero)
    region = parts.ordered(claim.region.assume(k - 1), *marks)
    return replace(claim, context=claim.context._replace(region=region, marks=marks))


def opening(statement: Statement, field_of: Callable[[tuple[str, ...]], Field] = Field) -> Claim:
    """The statement as a claim. By default its field is new, and so shares no cached result."""
    field = field_of(_variables(statement))
    own = frozenset(x for x in field.names if x not in statement.symbols and not is_real(x))
    integers = own | statement.integers
    context = Context({x: field.variables[x] for x in statement.symbols}, Region(field, integers))
    claim = Claim(statement.difference, context, frozenset(statement.symbols))
    claim = assume(claim, statement.relations)
    if statement.has_parts:
        claim = on_compositions(claim)
    elif statement.has_total:
        claim = claim.within(claim.region.assume(field.variables["n"] - 1))
    for name in statement.natural:
        claim = claim.within(claim.region.assume(field.variables[name]))
    return assume(claim, statement.further)
