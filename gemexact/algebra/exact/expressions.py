"""Exact values as SymPy expressions: those that `Add` and `Mul` would build, in far less time."""

from __future__ import annotations

from bisect import insort
from collections.abc import Sequence
from functools import cmp_to_key, lru_cache
from itertools import starmap
from operator import getitem, itemgetter
from typing import Any, NamedTuple, TypeAlias

import sympy
from gmpy2 import mpq
from sympy.core.sympify import converter

from gemexact.algebra.exact.factors import (
    Factor,
    Generator,
    Monomial,
    Powers,
    Product,
    split,
)

Expr: TypeAlias = sympy.Expr

_coprime = sympy.Rational.from_coprime_ints
_canonical = cmp_to_key(sympy.Basic.compare)


def to_sympy(value: Product | mpq | int) -> Expr:
    """The value as the `Mul` of its factors. As in SymPy, a number times one sum is a sum."""
    if isinstance(value, Product):
        return _product_to_sympy(value)
    return _coprime(int(value.numerator), int(value.denominator))


# Without this, SymPy would read an mpq as a float, and a product as text.
converter[mpq] = converter[Product] = to_sympy


def factored_look(expr: Expr) -> Expr:
    """For printing alone: a sum with its rational factor taken out, as in (1 - alpha)/2."""
    if not expr.is_Add or any(power.exp.is_negative for power in expr.atoms(sympy.Pow)):
        return expr
    content, rest = expr.primitive()
    return expr if content == 1 else sympy.Mul(content, rest, evaluate=False)


def generator_to_sympy(generator: Generator) -> Expr:
    """The symbol or opaque term that a generator stands for."""
    return sympy.Symbol(generator.key) if isinstance(generator.key, str) else generator.key


def _node(operation: type, arguments: Sequence[Expr]) -> Expr:
    """An Add or Mul of arguments in canonical order, no two of which combine.

    `evaluate=False` gives the same, but inspects each argument and takes 25 times as long.
    """
    if len(arguments) == 1:
        return arguments[0]
    node = Expr.__new__(operation, *arguments)
    node.is_commutative = True
    return node


@lru_cache(maxsize=4096)
def _power_to_sympy(factor: Factor, exponent: int) -> Expr:
    # In plain symbols SymPy would find nothing to simplify, and take long over it.
    plain = all(isinstance(g.key, str) for g in factor.generators)
    if exponent != 1:
        return sympy.Pow(_power_to_sympy(factor, 1), exponent, evaluate=not plain)
    if not plain:
        return sympy.Add(*(sympy.Mul(c, *_monomial(m)) for m, c in factor.terms.items()))
    # This is nearly SymPy's order already, which spares most of its slow comparisons.
    near = sorted(factor.terms.items(), key=lambda term: (len(term[0]), term[1]))
    terms = sorted((_term(m, c) for m, c in near if m), key=_canonical)
    constant = factor.terms.get(())
    return _node(sympy.Add, [sympy.Integer(constant), *terms] if constant else terms)


@lru_cache(maxsize=1024)
def _term(monomial: Monomial, coefficient: int) -> Expr:
    return _scaled(mpq(coefficient), sorted(_monomial(monomial), key=_canonical))


def _monomial(monomial: Monomial) -> list[Expr]:
    return [generator_to_sympy(g) ** e for g, e in monomial]


class _Known(NamedTuple):
    """Powers in the order of a Mul's arguments, so that a table's rows sort by integers."""

    keys: list[tuple[Factor, int]]
    arguments: list[Expr]
    places: dict[Factor, dict[int, int]]

    def order(self, powers: Powers) -> list[int]:
        return sorted(map(getitem, map(self.places.__getitem__, powers), powers.values()))


# Replaced whole and never changed, which keeps it safe between threads.
_known = _Known([], [], {})


def _learn(powers: Powers) -> _Known:
    global _known
    keys = _known.keys.copy() if len(_known.keys) < 512 + 2 * len(powers) else []
    for power in powers.items() - set(keys):
        insort(keys, power, key=lambda key: _canonical(_power_to_sympy(*key)))
    places: dict[Factor, dict[int, int]] = {}
    for place, (factor, exponent) in enumerate(keys):
        places.setdefault(factor, {})[exponent] = place
    known = _known = _Known(keys, list(starmap(_power_to_sympy, keys)), places)
    return known


def _may_merge(factor: Factor) -> bool:
    """Whether SymPy may merge it with another factor. Different linear sums stay different."""
    return factor.opaque and not (factor.linear and len(factor.terms) > 1)


def _product_to_sympy(value: Product) -> Expr:
    known = _known
    try:
        order = known.order(value.powers)
    except KeyError:
        if len(value.powers.keys() - known.places.keys()) > 100 or any(
            map(_may_merge, value.powers)
        ):
            return _by_mul(value)
        known = _learn(value.powers)
        order = known.order(value.powers)
    if len(order) == 1:
        return _scaled(value.constant, (known.arguments[order[0]],))
    return _scaled(value.constant, itemgetter(*order)(known.arguments))


def _by_mul(value: Product) -> Expr:
    """SymPy's own product, in which opaque terms may merge, as sqrt(2)*sqrt(3) does."""
    powers = list(starmap(_power_to_sympy, value.powers.items()))
    # A power of a sum merges with no other base, and SymPy takes long to find that out.
    sums = [power for power in powers if _base(power).is_Add]
    for apart, merging in (sums, [x for x in powers if not _base(x).is_Add]), ([], powers):
        constant, body = sympy.Mul(*merging).as_coeff_Mul()
        arguments = apart + ([] if body == 1 else list(sympy.Mul.make_args(body)))
        if len(set(map(_base, arguments))) == len(arguments):
            break
    arguments.sort(key=_canonical)
    return _scaled(value.constant * mpq(constant.p, constant.q), arguments)


def _base(power: Expr) -> Expr:
    return power.args[0] if power.is_Pow else power


def _scaled(constant: mpq, arguments: Sequence[Expr]) -> Expr:
    if constant == 1:
        return _node(sympy.Mul, arguments) if arguments else sympy.S.One
    number = _constant_to_sympy(*constant.as_integer_ratio())
    if len(arguments) == 1 and arguments[0].is_Add:
        return number * arguments[0]
    return _node(sympy.Mul, (number, *arguments))


@lru_cache(maxsize=1024)
def _constant_to_sympy(above: Any, below: Any) -> Expr:
    """A table has few distinct constants. Two integers hash faster than their ratio."""
    return _coprime(int(above), int(below))


class Multiplier:
    """Multiplies many values by one, straight into SymPy expressions.

    Only the factors of the other value have to be looked up, and in a table those are the few.
    """

    def __init__(self, value: Any) -> None:
        self._value = value
        self._constant, self._powers = split(value)
        self._known: _Known | None = None
        self._places: dict[Factor, Any] = {}  # None for a power that has no place yet.

    def __mul__(self, other: Product | mpq) -> Expr:
        known, own = _known, self._powers
        if known is not self._known:
            self._known = known
            self._places = {f: known.places.get(f, {}).get(e) for f, e in own.items()}
        if isinstance(other, Product):
            places, table = self._places.copy(), known.places
            try:
                for factor, exponent in other.powers.items():
                    if exponent := exponent + own.get(factor, 0):
                        places[factor] = table[factor][exponent]
                    else:
                        del places[factor]
                if len(places) > 1 and None not in places.values():
                    arguments = itemgetter(*sorted(places.values()))(known.arguments)
                    return _scaled(self._constant * other.constant, arguments)
            except KeyError:  # A power that is new, which `to_sympy` learns.
                pass
        return to_sympy(self._value * other)
