"""Terms: a rational function times special factors, perhaps summed over ranges."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from gemexact.algebra.ratio import Field, Ratio
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.region import Region

# From low to high, or on for ever. It is never reversed: high >= low - 1.
Span: TypeAlias = tuple[Ratio, Ratio | None]
Args: TypeAlias = tuple[Ratio, ...]
INNER = ("_j1", "_j2", "_j3")  # The indices of inner sums, as far as a field has them.

# In a statement of calculus: the variable of an integral that is a factor, and one that falls to 0.
DUMMY, SMALL = "_y", "_h"


class Growth(NamedTuple):
    """The term at k is about a constant times k!^factorial * base^k * k^degree * log(k)^p.

    Unless it is `exact`, this is only a bound on its size.
    """

    factorial: int
    base: Ratio
    degree: Ratio
    exact: bool = True


class Kind:
    """A kind of special factor. The defaults claim nothing: such a factor cancels only itself."""

    of_parts = False  # Whether it is a product over the parts of a composition.
    binds = False  # Whether it is an integral of its body.

    def __init__(self, name: str, arity: int) -> None:
        self.name, self.arity = name, arity

    def __call__(self, *args: Ratio, exponent: int = 1) -> Term:
        return Term(args[0].field.one, ((Factor(self, args), exponent),))

    def require_whole(self, factor: Factor, exponent: int, region: Region) -> None:
        """`require_regular` for the factor with its body, by default the base of a power."""
        for part in () if self.of_parts else factor.body:
            if exponent < 0 and factor.body[1:]:
                raise Obstacle("a division by a power of a sum, which may be zero")
            for power in (part, part.power(-1)) if exponent < 0 else (part,):
                require_regular(power, region)
        for argument in factor.args:
            region.require_nonzero(argument.denominator)
        self.require_regular(factor.args, exponent, region)

    def require_regular(self, args: Args, exponent: int, region: Region) -> None:
        """At each integer point, this power is analytic in the reals but for isolated poles."""
        if exponent < 0:
            raise Obstacle(f"a division by a {self.name} factor, which may be zero")

    def vanishes(self, args: Args, exponent: int, region: Region) -> bool:
        """Whether this power is zero throughout the region."""
        return False

    def level(self, factor: Factor) -> tuple[Hashable, int] | None:
        """For a relation with several terms: the factor's family, and a level to go down to."""
        return None

    def lowered(self, factor: Factor, lowest: int, region: Region) -> list[Term] | None:
        """The factor as regular terms at lower levels, or None if it is at the lowest."""
        return None

    def gather(self, factor: Factor, exponent: int, into: NormalForm) -> None:
        """Multiply a normal form by this power."""
        into.others.append((factor, exponent))

    def quotient(self, z: Ratio, steps: int) -> Ratio:
        """f(z + steps)/f(z), for a kind that `gather` puts among the shifted factors."""
        raise NotImplementedError

    def growth(self, args: Args, name: str, region: Region) -> Growth:
        """How it grows with the variable `name`, uniformly near each point of the region."""
        raise Obstacle("it is not known how fast the terms fall")

    def expansion(self, args: Args, name: str, order: int, region: Region) -> list[Term] | None:
        """For a factor like a logarithm: simpler terms within O(1/name^order) of it."""
        return None

    def leading(self, args: Args, name: str) -> Term:
        """The constant in its growth, once 0 is put for the variable."""
        raise Obstacle("the limit of the partial sums or products is not known")


class Factor(NamedTuple):
    """The `body` is the factor of a product over parts, the base of a power, or an integrand."""

    kind: Kind
    args: Args
    body: tuple[Term, ...] = ()

    @property
    def names(self) -> frozenset[str]:
        """Its variables."""
        return frozenset().union(*[x.names for x in self.args], *[x.names for x in self.body])

    def substitute(self, values: Mapping[str, Ratio]) -> Factor:
        """Put polynomials for variables."""
        body = self.body and tuple(term.substitute(values) for term in self.body)
        return Factor(self.kind, tuple([x.substitute(values) for x in self.args]), body)


class Term(NamedTuple):
    """`spans` are the ranges of its sums, outermost first, with the variables `indices(field)`.

    An inner range may depend on the outer indices. A series has no other range.
    """

    scale: Ratio
    factors: tuple[tuple[Factor, int], ...] = ()
    spans: tuple[Span, ...] = ()

    @property
    def span(self) -> Span | None:
        """The outermost range."""
        return self.spans[0] if self.spans else None

    @property
    def names(self) -> frozenset[str]:
        """The variables in the scale and the factors."""
        return self.scale.names.union(*[factor.names for factor, _ in self.factors])

    @property
    def integrals(self) -> list[tuple[Factor, int]]:
        """The factors that are integrals, with their exponents."""
        return [item for item in self.factors if item[0].kind.binds]

    def times(self, other: Term) -> Term:
        """The product. That of two sums is a double sum."""
        if self.spans and other.spans:
            other = other._deeper(self.spans, {})
            self = self.over(*other.spans)
        factors = self.factors + other.factors
        if self.factors and other.factors:
            factors = merged(factors)
        return Term(self.scale * other.scale, factors, self.spans or other.spans)

    def _deeper(self, outer: tuple[Span, ...], values: Mapping[str, Ratio]) -> Term:
        field = self.scale.field
        names, spans = indices(field), (*outer, *self.spans)
        if len(spans) > len(names) or (self.spans and any(high is None for _, high in spans)):
            raise Obstacle("sums are nested too deep, or a series is nested with another sum")
        moves = {x: field.variables[y] for x, y, _ in zip(names, names[len(outer) :], self.spans)}
        moved = self.substitute({**moves, **values})
        return moved.over(*outer, *moved.spans)

    def summed(self, name: str, span: Span) -> Term:
        """The sum of the term over the variable `name`, which becomes the outermost index."""
        return self._deeper((span,), {name: index_of(self.scale.field)})

    def scaled(self, by: Ratio | int) -> Term:
        """The term times a rational function."""
        return Term(self.scale * by, self.factors, self.spans)

    def power(self, exponent: int) -> Term:
        """A power of a term that has no range."""
        factors = tuple((factor, e * exponent) for factor, e in self.factors if exponent)
        return Term(self.scale**exponent, factors)

    def over(self, *spans: Span) -> Term:
        """The same summand over these ranges, or over none."""
        return Term(self.scale, self.factors, spans)

    def ranged(self, span: Span) -> Term:
        """The same with another outermost range."""
        return self.over(span, *self.spans[1:])

    def substitute(self, values: Mapping[str, Ratio]) -> Term:
        """Put polynomials for variables, also in the ranges."""
        factors = [(factor.substitute(values), e) for factor, e in self.factors]
        spans = [(a.substitute(values), b and b.substitute(values)) for a, b in self.spans]
        return Term(self.scale.substitute(values), tuple(factors), tuple(spans))

    def at_point(self, name: str, value: Ratio) -> Term:
        """Put a rational function for a variable that stands in no range."""
        factors = []
        for (kind, args, body), e in self.factors:
            parts = tuple(part.at_point(name, value) for part in body)
            factors.append((Factor(kind, tuple(x.at(name, value) for x in args), parts), e))
        return Term(self.scale.at(name, value), tuple(factors), self.spans)

    def at(self, value: Ratio) -> Term:
        """The summand at one value of the outermost index."""
        field, inner = value.field, self.spans[1:]
        names = indices(field)
        moves = {y: field.variables[x] for x, y, _ in zip(names, names[1:], inner)}
        return self.over(*inner).substitute({names[0]: value, **moves})


class NormalForm:
    """A term taken apart, so that like terms differ only in `scale` and in their shifts.

    `shifted` holds each f(z + shift)^e as (f(z), shift, e), and `exponents` the total exponent of
    each base. The base's kind says, by `settle`, what is left of such a power.
    """

    def __init__(self, term: Term, region: Region) -> None:
        self.term, self.region, self.scale = term, region, term.scale
        self.shifted: list[tuple[Factor, int, int]] = []
        self.others: list[tuple[Factor, int]] = []
        self.exponents: dict[tuple[Callable[..., None], tuple[Any, ...]], Ratio] = {}
        for factor, e in term.factors:
            factor.kind.gather(factor, e, self)
        for (settle, base), exponent in self.exponents.items():
            settle(*base, exponent, into=self)

    def raise_to(self, settle: Callable[..., None], *args: Any) -> None:
        """Multiply by a power. The last argument is its exponent, and any other its base."""
        key = settle, args[:-1]
        self.exponents[key] = args[-1] + self.exponents.get(key, 0)


Terms: TypeAlias = list[Term]  # It stands for their sum.


def indices(field: Field) -> list[str]:
    """The variables of a term's ranges, outermost first."""
    return [field.names[0], *(name for name in INNER if name in field.places)]


def index_name(field: Field) -> str:
    """The variable of every outermost range."""
    return field.names[0]


def index_of(field: Field) -> Ratio:
    """The same as a rational function."""
    return field.variables[field.names[0]]


@lru_cache(maxsize=256)
def inside(region: Region, spans: tuple[Span, ...]) -> Region:
    """The region, with each index in its range."""
    for name, span in zip(indices(region.field), spans):
        region = region.between(region.field.variables[name], *span)
    return region


def by_spans(terms: Iterable[Term]) -> dict[tuple[Span, ...], Terms]:
    """The summands over each set of ranges."""
    found: dict[tuple[Span, ...], Terms] = {}
    for term in terms:
        found.setdefault(term.spans, []).append(term.over())
    return found


def is_real(name: str) -> bool:
    """Whether one of the checker's own variables is real. The others are integers."""
    return name in (DUMMY, SMALL) or name.startswith("_x")


def merged(factors: Iterable[tuple[Factor, int]]) -> tuple[tuple[Factor, int], ...]:
    """Equal factors as one power."""
    exponents: dict[Factor, int] = {}
    for factor, exponent in factors:
        exponents[factor] = exponents.get(factor, 0) + exponent
    return tuple(item for item in exponents.items() if item[1])


def require_ranges(spans: tuple[Span, ...], region: Region) -> None:
    """No range is reversed."""
    for depth, (low, high) in enumerate(spans):
        if high is not None:
            inside(region, spans[:depth]).require(high - low + 1)


def require_regular(term: Term, region: Region) -> None:
    """At each integer point, the term is analytic in the real symbols but for isolated poles.

    Between regular terms, an identity that holds formally holds at every integer point.
    """
    region = inside(region, term.spans)
    region.require_nonzero(term.scale.denominator)
    for factor, exponent in term.factors:
        factor.kind.require_whole(factor, exponent, region)
