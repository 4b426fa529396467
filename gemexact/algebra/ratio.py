"""Rational functions over Q, as quotients of expanded FLINT polynomials.

The prover adds and shifts far more than it multiplies, so it does not use `Factored`.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import compress
from math import comb, prod
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpz

from gemexact import limits
from gemexact.algebra.balls import to_fmpq
from gemexact.algebra.clock import long_call, tick
from gemexact.errors import InputError, LimitError

Operand: TypeAlias = "Ratio | int | fmpq"
Exponents: TypeAlias = tuple[int, ...]

_MONOMIAL = re.compile(
    r"(-?)(?:([0-9]+)(?:/([1-9][0-9]*))?|(?=\w))((?:\*?[A-Za-z_]\w*(?:\^\d+)?)*)"
)

_NO_NAMES: frozenset[str] = frozenset()
_NEAR = 4
# Up to these sizes, FLINT takes a small part of a second over a product, a gcd or a division.
_QUICK_DEGREE, _QUICK_TERMS, _QUICK_WORK = 128, 20_000, 2_000_000


class Field:
    """The rational functions in some named variables, ordered lexicographically as given.

    Values of two fields are never equal, so a new field finds nothing in any cache.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self.names = tuple(names)
        self.context = fmpq_mpoly_ctx.get(self.names, "lex")
        self.unit = self.context.constant(1)
        self.generators = self.context.gens()
        self.variables = {x: Ratio(self, g) for x, g in zip(self.names, self.generators)}
        self.places = {name: place for place, name in enumerate(self.names)}
        self.zero, self.one = (Ratio(self, self.unit * x, None, _NO_NAMES) for x in (0, 1))

    def number(self, value: Any) -> Ratio:
        """An integer or a fraction of any of the usual types."""
        if not isinstance(value, int | fmpq):
            value = to_fmpq(value)
        if value == 0 or value == 1:
            return self.one if value else self.zero
        return Ratio(self, self.context.constant(value), None, _NO_NAMES)

    def quotient(self, top: fmpq_mpoly, bottom: fmpq_mpoly) -> Ratio:
        """top/bottom in lowest terms."""
        if not bottom:
            raise ZeroDivisionError
        if not bottom.is_constant():
            tick()
            common = top.gcd(bottom)
            top, bottom = top / common, bottom / common
        lead = bottom.leading_coefficient()
        return Ratio(self, top / lead, bottom / lead)

    def read(self, text: str) -> Ratio:
        """The inverse of `str`. It takes expanded polynomials only, so its cost is linear."""
        sides = []
        for side in text[1:-1].split(")/(", 1) if text.startswith("(") else (text, "1"):
            terms: dict[Exponents, fmpq] = {}
            for monomial in side.replace(" - ", " + -").split(" + "):
                match = _MONOMIAL.fullmatch(monomial) if monomial.isascii() else None
                powers = re.findall(r"([A-Za-z_]\w*)\^?(\d*)", match[4]) if match else []
                if not match or any(x not in self.places or len(e) > 3 for x, e in powers):
                    raise InputError(f"{monomial[:40]!r} is not a monomial in the known symbols")
                exponents = [0] * len(self.names)
                for name, exponent in powers:
                    exponents[self.places[name]] += int(exponent or 1)
                size = fmpq(fmpz(match[2] or "1"), fmpz(match[3] or "1"))
                key = tuple(exponents)
                terms[key] = terms.get(key, 0) + (-size if match[1] else size)
            sides.append(self.context.from_dict(terms))
            if len(terms) > _QUICK_TERMS or sides[-1].total_degree() > _QUICK_DEGREE:
                long_call()
        return self.quotient(*sides)


@lru_cache(maxsize=64)
def field_of(names: tuple[str, ...]) -> Field:
    """The one field with these variables."""
    return Field(names)


def _too_large() -> LimitError:
    return LimitError(
        "this needs a number or a polynomial past the limits on size. "
        "Use lower powers, or numbers for some symbols."
    )


def _require_room(terms: int, degrees: Iterable[Any], degree: int) -> None:
    """Refuse a result that is past the limits on size, and announce a large one.

    Each argument bounds the result's terms, and its coefficients are about as long as its degree.
    """
    tick()
    sides = [int(d) + 1 for d in degrees if d > 0]
    if degree > limits.POLYNOMIAL_DEGREE:
        raise _too_large()
    terms = min(terms, prod(sides), comb(degree + len(sides), degree))
    if terms > limits.POLYNOMIAL_TERMS or terms * degree > limits.POLYNOMIAL_BULK:
        raise _too_large()
    if terms > _QUICK_TERMS or degree > _QUICK_DEGREE:
        long_call()


def times(a: fmpq_mpoly, b: fmpq_mpoly) -> fmpq_mpoly:
    """The product of two polynomials, if it is within the limits on size."""
    if (work := len(a) * len(b)) > 1000:
        if work > limits.PRODUCT_WORK:
            raise _too_large()
        if work > _QUICK_WORK:
            long_call()
        degrees = map(operator.add, a.degrees(), b.degrees())
        _require_room(work, degrees, int(a.total_degree() + b.total_degree()))
    elif a.total_degree() + b.total_degree() > _QUICK_DEGREE:
        long_call()
    return a * b


def _composed(polynomial: fmpq_mpoly, images: list[fmpq_mpoly]) -> fmpq_mpoly:
    degree = int(polynomial.total_degree())
    if degree > 12 or (degree > 3 and max(map(len, images)) > 4):
        used = [
            (image, int(d)) for image, d in zip(images, polynomial.degrees()) if d > 0 and image
        ]
        terms = len(polynomial) * prod(comb(len(image) + d - 1, d) for image, d in used)
        degrees = map(sum, zip(*([e * d for e in image.degrees()] for image, d in used)))
        _require_room(
            terms, degrees, degree * max((int(x.total_degree()) for x, _ in used), default=0)
        )
    return polynomial.compose(*images)


class Ratio:
    """top/bottom in lowest terms, with a monic bottom. Treat it as immutable."""

    __slots__ = ("_hash", "_names", "_near", "_text", "bottom", "field", "top")

    def __init__(
        self,
        field: Field,
        top: fmpq_mpoly,
        bottom: fmpq_mpoly | None = None,
        names: frozenset[str] | None = None,
    ) -> None:
        self.field, self.top = field, top
        self.bottom = field.unit if bottom is None else bottom
        self._text, self._hash = "", 0
        self._names = names
        self._near: dict[int, Ratio] | None = None

    def _plus(self, step: int) -> Ratio:
        """The arguments of factors are shifted again and again, so each keeps its neighbours."""
        if self._near is None:
            self._near = {}
        if (found := self._near.get(step)) is None:
            found = Ratio(self.field, self.top + self.bottom * step, self.bottom, self._names)
            if abs(step) <= _NEAR:
                self._near[step] = found
        return found

    def __add__(self, other: Operand) -> Ratio:
        if isinstance(other, int):
            return self._plus(other) if other else self
        if not isinstance(other, Ratio):
            return Ratio(self.field, self.top + self.bottom * other, self.bottom, self._names)
        if self is self.field.zero or other is self.field.zero:
            return other if self is self.field.zero else self
        if self.bottom.is_one() and other.bottom.is_one():
            return Ratio(self.field, self.top + other.top)
        common = self.bottom.gcd(other.bottom)
        mine, theirs = self.bottom / common, other.bottom / common
        top = times(self.top, theirs) + times(other.top, mine)
        shared = top.gcd(common) if top else times(self.bottom, theirs)
        return Ratio(self.field, top / shared, times(self.bottom, theirs) / shared)

    __radd__ = __add__

    def __neg__(self) -> Ratio:
        return Ratio(self.field, -self.top, self.bottom, self._names)

    def __sub__(self, other: Operand) -> Ratio:
        if isinstance(other, Ratio) and self.bottom.is_one() and other.bottom.is_one():
            return Ratio(self.field, self.top - other.top)
        return self + -other

    def __rsub__(self, other: Operand) -> Ratio:
        return -self + other

    def __mul__(self, other: Operand) -> Ratio:
        if not isinstance(other, Ratio):
            if other == 1 or not other:
                return self if other else self.field.zero
            return Ratio(self.field, self.top * other, self.bottom, self._names)
        if self is self.field.one or other is self.field.one:
            return other if self is self.field.one else self
        if self.bottom.is_one() and other.bottom.is_one():
            return Ratio(self.field, times(self.top, other.top))
        for number, rest in ((self, other), (other, self)):
            if (constant := number.constant) is not None:
                return rest * constant
        first, second = self.top.gcd(other.bottom), other.top.gcd(self.bottom)
        top = times(self.top / first, other.top / second)
        return Ratio(self.field, top, times(self.bottom / second, other.bottom / first))

    __rmul__ = __mul__

    def inverse(self) -> Ratio:
        """1 over this function, which must not be 0."""
        lead = self.top.leading_coefficient()
        return Ratio(self.field, self.bottom / lead, self.top / lead)

    def __truediv__(self, other: Operand) -> Ratio:
        return self * (other.inverse() if isinstance(other, Ratio) else 1 / fmpq(other))

    def __pow__(self, exponent: int) -> Ratio:
        if self is self.field.one:
            return self
        if exponent < 0:
            return self.inverse() ** -exponent
        if exponent < 2:
            return self if exponent else self.field.one
        lead = self.top.leading_coefficient()
        if (lead.height_bits() - 1) * exponent > limits.NUMBER_BITS // 16 or (
            self.names and exponent > limits.POLYNOMIAL_DEGREE
        ):
            raise _too_large()
        if not self.names and lead in (-1, 0, 1):
            return self if exponent % 2 else self * self
        root = self ** (exponent // 2)
        square = Ratio(self.field, times(root.top, root.top), times(root.bottom, root.bottom))
        return square * self if exponent % 2 else square

    def __bool__(self) -> bool:
        return not self.top.is_zero()

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Ratio):
            if self._hash and other._hash and self._hash != other._hash:
                return False
            same = self.field is other.field
            return same and self.top == other.top and self.bottom == other.bottom
        return isinstance(other, int | fmpq) and self.constant == other

    def __hash__(self) -> int:
        if not self._hash:
            self._hash = hash(repr(self)) ^ id(self.field)
        return self._hash

    def __repr__(self) -> str:
        if not self._text:
            top = self.top.str()
            self._text = top if self.bottom.is_one() else f"({top})/({self.bottom.str()})"
        return self._text

    @property
    def names(self) -> frozenset[str]:
        """The variables that occur."""
        if self._names is None:
            self._names = frozenset(compress(self.field.names, self.top.degrees() if self else ()))
            if not self.bottom.is_one():
                self._names |= self.denominator.names
        return self._names

    @property
    def constant(self) -> fmpq | None:
        """The value, if it is a constant."""
        constant = self.bottom.is_one() and self.top.is_constant()
        return self.top.leading_coefficient() if constant else None

    @property
    def whole(self) -> int | None:
        """The value, if it is an integer constant."""
        constant = self.constant
        return int(constant.p) if constant is not None and constant.q == 1 else None

    @property
    def numerator(self) -> Ratio:
        """The top, as a polynomial of the field."""
        return self if self.bottom.is_one() else Ratio(self.field, self.top)

    @property
    def denominator(self) -> Ratio:
        """The monic bottom, as a polynomial of the field."""
        return self.field.one if self.bottom.is_one() else Ratio(self.field, self.bottom)

    @property
    def is_polynomial(self) -> bool:
        """Whether the denominator is 1."""
        return self.bottom.is_one()

    @property
    def is_affine(self) -> bool:
        """Whether it is a polynomial of total degree at most 1."""
        return self.bottom.is_one() and self.top.total_degree() <= 1

    def monomials(self) -> dict[tuple[tuple[str, int], ...], fmpq]:
        """The numerator's terms. A monomial is a tuple of (name, exponent)."""
        names = self.field.names
        return {
            tuple([(x, int(e)) for x, e in zip(names, exponents) if e]): c
            for exponents, c in zip(self.top.monoms(), self.top.coeffs())
        }

    def degree(self, name: str) -> int:
        """The order of growth in one variable."""
        place = self.field.places[name]
        return int(self.top.degrees()[place] - self.bottom.degrees()[place])

    def coefficient(self, name: str, power: int) -> Ratio:
        """The coefficient of name^power. The denominator must be free of that variable."""
        place = self.field.places[name]
        above = self.top // self.field.generators[place] ** power
        top = above.subs({place: 0})
        return (
            Ratio(self.field, top) if self.is_polynomial else self.field.quotient(top, self.bottom)
        )

    def leading(self, name: str) -> Ratio:
        """The coefficient of name^degree, as that variable grows."""
        top, bottom = (p.coefficient(name, p.degree(name)) for p in self.sides())
        return top / bottom

    def sides(self) -> tuple[Ratio, Ratio]:
        """The numerator and the denominator."""
        return self.numerator, self.denominator

    def offset(self) -> fmpq:
        """A constant that grows by c when c is added to the function."""
        top = self.top if self.bottom.is_one() else self.top // self.bottom
        return top[(0,) * len(self.field.names)]

    def substitute(self, values: Mapping[str, Ratio]) -> Ratio:
        """Put polynomials for variables, all at once."""
        if self.names.isdisjoint(values):
            return self
        if len(self.top) < 8 and self.is_polynomial:  # The same few forms come again and again.
            return _small_substituted(self, tuple(values.items()))
        return self._substituted(values)

    def _substituted(self, values: Mapping[str, Ratio]) -> Ratio:
        tick()
        field = self.field
        images = list(field.generators)
        for name, value in values.items():
            if not value.is_polynomial:
                raise ValueError("only polynomials are substituted")
            images[field.places[name]] = value.top
        if self.bottom.is_one():
            return Ratio(field, _composed(self.top, images))
        return field.quotient(_composed(self.top, images), _composed(self.bottom, images))

    def at(self, name: str, value: Ratio) -> Ratio:
        """Put a rational function for one variable."""
        if value.is_polynomial or name not in self.names:
            return self.substitute({name: value})
        top, bottom = (
            sum((p.coefficient(name, i) * value**i for i in range(p.degree(name) + 1)), p * 0)
            for p in self.sides()
        )
        return top / bottom

    def derivative(self, name: str) -> Ratio:
        """The partial derivative."""
        top, bottom = (side.derivative(name) for side in (self.top, self.bottom))
        above = times(top, self.bottom) - times(self.top, bottom)
        return self.field.quotient(above, times(self.bottom, self.bottom))

    def shift(self, name: str, step: Operand = 1) -> Ratio:
        """This function with name + step for that variable."""
        return self.substitute({name: self.field.variables[name] + step})

    def factors(self) -> tuple[fmpq, tuple[tuple[Ratio, int], ...]]:
        """A constant, and primitive irreducible polynomials with their signed exponents."""
        return _factors(self)


@lru_cache(maxsize=4096)
def _small_substituted(form: Ratio, values: tuple[tuple[str, Ratio], ...]) -> Ratio:
    return form._substituted(dict(values))


def _is_quick_to_factor(polynomial: fmpq_mpoly) -> bool:
    """In several variables, the time grows exponentially with the degree."""
    degrees = [degree for degree in polynomial.degrees() if degree > 0]
    if len(degrees) < 2:
        return bool(polynomial.total_degree() <= _QUICK_DEGREE)
    return len(polynomial) <= 400 and polynomial.total_degree() <= 16


def _stays_irreducible(polynomial: fmpq_mpoly) -> bool:
    """Whether it is irreducible on a line along which it keeps its degree. Then it is so anyway."""
    context, degree = polynomial.context(), polynomial.total_degree()
    if degree > _QUICK_DEGREE:
        return False
    places = range(1, context.nvars() + 1)
    line = polynomial.compose(*(context.gen(0) * (i * i + 1) + 7 * i**3 + 4 for i in places))
    return bool(line.total_degree() == degree and [e for _, e in line.factor()[1]] == [1])


def _irreducibles(polynomial: fmpq_mpoly) -> tuple[fmpq, list[tuple[fmpq_mpoly, int]]]:
    if _is_quick_to_factor(polynomial):
        return polynomial.factor()
    factors = []
    for part, multiplicity in polynomial.factor_squarefree()[1]:
        if _is_quick_to_factor(part):
            found = part.factor()[1]
        elif _stays_irreducible(part):
            found = [(part, 1)]
        else:
            found = _slowly_factored(part)
        factors += [(f, e * multiplicity) for f, e in found]
    leading = prod((f.leading_coefficient() ** e for f, e in factors), start=fmpq(1))
    return polynomial.leading_coefficient() / leading, factors


def _slowly_factored(polynomial: fmpq_mpoly) -> list[tuple[fmpq_mpoly, int]]:
    """FLINT starts from small values of the variables. A sum's polynomials often split completely
    there, which costs it minutes, so they are first moved to a place where they do not."""
    long_call()
    if len(polynomial) < 100 or sum(degree > 0 for degree in polynomial.degrees()) not in (2, 3):
        return polynomial.factor()[1]
    variables = polynomial.context().gens()
    away, back = ([x + way * 211 * i**2 for i, x in enumerate(variables, 1)] for way in (1, -1))
    return [(_composed(f, back), e) for f, e in _composed(polynomial, away).factor()[1]]


@lru_cache(maxsize=4096)
def _factors(value: Ratio) -> tuple[fmpq, tuple[tuple[Ratio, int], ...]]:
    tick()
    for side in (value.top, value.bottom):
        if side.total_degree() > limits.FACTORED_DEGREE or len(side) > limits.FACTORED_TERMS:
            raise LimitError(
                f"this needs the factors of a polynomial of degree over {limits.FACTORED_DEGREE:,} "
                f"or with over {limits.FACTORED_TERMS:,} terms. Use lower powers."
            )
    (above, tops), (below, bottoms) = _irreducibles(value.top), _irreducibles(value.bottom)
    signed = [*tops, *((factor, -exponent) for factor, exponent in bottoms)]
    return above / below, tuple((Ratio(value.field, f), int(e)) for f, e in signed)
