"""Generators and irreducible polynomials, each stored once so that they compare by identity."""

from __future__ import annotations

import re
from collections.abc import Container, Mapping
from functools import lru_cache
from itertools import count
from math import gcd, lcm
from threading import Lock
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

from gmpy2 import mpq

# Where a generator stands in a sum, as the papers write: theta + n_1 + x + 2 alpha.
CONCENTRATION, COUNT, OTHER, DISCOUNT = range(4)
_RANKS = {"theta": CONCENTRATION, "t": CONCENTRATION, "alpha": DISCOUNT, "a": DISCOUNT}


class Generator:
    """A variable of our polynomials.

    `key` is a name for a plain symbol, which keeps SymPy unloaded. Otherwise it is a SymPy
    object: a symbol with assumptions, or an opaque term such as sqrt(2) or rf(x, n).
    """

    __slots__ = ("__weakref__", "key", "name", "order", "rank")

    def __init__(self, key: Any) -> None:
        plain = isinstance(key, str)
        self.key = key
        self.name: str = key if plain else key.name if key.is_Symbol else ""
        # SymPy takes a second to find whether a long sum, or a case of one, is an integer.
        counts = re.fullmatch(r"([i-nN]|nu)(_?\d+|_\w+)?", self.name) or (
            not (plain or key.is_Piecewise or len(key.args) > 20) and key.is_integer
        )
        self.rank = _RANKS.get(self.name, COUNT if counts else OTHER)
        tie = () if plain else _shape(key)
        late = bool(self.name) == (self.rank == COUNT)  # nu_i + i, but x + sqrt(2)
        self.order = (self.rank, late, len(self.name), self.name, tie, id(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return generator, (self.key,)


def _shape(expr: Any) -> tuple[Any, ...]:
    """A key to sort SymPy objects by. SymPy's own prints numbers, and fails on long ones."""
    number = (expr.p, expr.q) if expr.is_Rational else ()
    return (
        type(expr).__name__,
        number,
        str(getattr(expr, "name", "")),
        tuple(map(_shape, expr.args)),
    )


Monomial: TypeAlias = tuple[tuple[Generator, int], ...]
Terms: TypeAlias = Mapping[Monomial, Any]


class Factor:
    """An irreducible polynomial with coprime integer coefficients and a fixed sign."""

    __slots__ = ("__weakref__", "generators", "linear", "opaque", "terms")

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.generators = frozenset(g for monomial in terms for g, _ in monomial)
        self.linear = all(degree(monomial) <= 1 for monomial in terms)
        self.opaque = not all(g.name for g in self.generators)

    def __reduce__(self) -> tuple[Any, ...]:
        return _factor, (frozenset(self.terms.items()),)


Powers: TypeAlias = dict[Factor, int]


class Product:
    """A constant times powers of factors: all that printers need. `Factored` adds arithmetic."""

    __slots__ = ("constant", "powers")

    def __init__(self, constant: mpq, powers: Powers) -> None:
        self.constant = constant
        self.powers = powers


def split(value: Product | mpq | int) -> tuple[mpq, Powers]:
    """An exact value as its constant and its powers of factors. A number has no powers."""
    return (value.constant, value.powers) if isinstance(value, Product) else (mpq(value), {})


def is_opaque(value: Product | mpq) -> bool:
    """Whether the value has terms such as sqrt(2), whose relations only SymPy knows."""
    return isinstance(value, Product) and any(factor.opaque for factor in value.powers)


_lock = Lock()
_generators: WeakValueDictionary[Any, Generator] = WeakValueDictionary()
_factors: WeakValueDictionary[Any, Factor] = WeakValueDictionary()


# The two caches keep recent entries alive; the weak tables keep every living one unique.
@lru_cache(maxsize=1024, typed=True)
def generator(key: Any) -> Generator:
    """The one generator with this name or SymPy object."""
    with _lock:
        return _generators.setdefault((isinstance(key, str), key), Generator(key))


@lru_cache(maxsize=4096)
def _factor(terms: frozenset[tuple[Monomial, int]]) -> Factor:
    with _lock:
        return _factors.setdefault(terms, Factor(dict(terms)))


def merge(powers: Powers, more: Powers) -> None:
    """Multiply `powers` by `more`, in place."""
    for factor, exponent in more.items():
        if factor not in powers or (exponent := exponent + powers[factor]):
            powers[factor] = exponent
        else:
            del powers[factor]


def degree(monomial: Monomial) -> int:
    """The total degree of a monomial."""
    return sum(exponent for _, exponent in monomial)


def _precedence(monomial: Monomial) -> tuple[Any, ...]:
    """The least monomial gets a positive coefficient: theta - 1, n - alpha, but 1 - alpha."""
    rank = max((g.rank for g, _ in monomial), default=COUNT + 0.5)
    return rank, -degree(monomial), [(g.order, exponent) for g, exponent in monomial]


def normalize(terms: Terms) -> tuple[mpq, Factor]:
    """Write an irreducible polynomial, given by its non-zero terms, as constant * factor."""
    below = lcm(*(c.denominator for c in terms.values()))
    whole = {monomial: int(c * below) for monomial, c in terms.items()}
    content = gcd(*whole.values())
    if min(whole.values()) < 0 and whole[min(whole, key=_precedence)] < 0:
        content = -content
    return mpq(content, below), _factor(frozenset((m, c // content) for m, c in whole.items()))


def unused_name(letter: str, taken: Container[str]) -> str:
    """A name for an index: the letter, repeated until it is none of the names that are taken."""
    return next(letter * i for i in count(1) if letter * i not in taken)
