"""The border to SymPy. Importing this module imports SymPy, so lower code does so lazily."""

from __future__ import annotations

from bisect import insort
from functools import cmp_to_key, lru_cache
from itertools import starmap
from operator import getitem, itemgetter
from typing import Any, NamedTuple, TypeAlias

import sympy
from gmpy2 import mpq
from sympy.printing.str import StrPrinter

from gemexact.algebra.decimals import float_error, from_decimal, from_float
from gemexact.algebra.factored import ONE, Exact, Factored, is_opaque, product, total, variable
from gemexact.algebra.factors import Factor, Generator, Monomial, Powers
from gemexact.errors import InputError, quote

Expr: TypeAlias = sympy.Expr

_coprime = sympy.Rational.from_coprime_ints
_canonical = cmp_to_key(sympy.Basic.compare)


def to_sympy(value: Exact | int) -> Expr:
    """The same value, still factored."""
    if isinstance(value, Factored):
        return _product_to_sympy(value)
    # Through int: SymPy would read an mpq as a float.
    return _coprime(int(value.numerator), int(value.denominator))


def to_sympy_spread(value: Exact | int) -> Expr:
    """The same value as SymPy builds it, with 2*(1 - x) spread: for arguments of functions."""
    result = to_sympy(value)
    return sympy.Mul(*result.args) if result.is_Mul else result


def generator_to_sympy(generator: Generator) -> Expr:
    return sympy.Symbol(generator.key) if isinstance(generator.key, str) else generator.key


@lru_cache(maxsize=4096)
def _power_to_sympy(factor: Factor, exponent: int) -> Expr:
    # In plain symbols SymPy would find nothing to simplify, and take long over it.
    plain = all(isinstance(g.key, str) for g in factor.generators)
    if exponent != 1:
        return sympy.Pow(_power_to_sympy(factor, 1), exponent, evaluate=not plain)
    if not plain:
        return sympy.Add(*(sympy.Mul(c, *_monomial(m)) for m, c in factor.terms.items()))
    terms = [_scaled(mpq(c), tuple(_monomial(m))) for m, c in factor.terms.items()]
    terms.sort(key=lambda term: (not term.is_Number, _canonical(term)))
    return sympy.Add._from_args(terms, True)


def _monomial(monomial: Monomial) -> list[Expr]:
    return sorted((generator_to_sympy(g) ** e for g, e in monomial), key=_canonical)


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
    keys = _known.keys.copy() if len(_known.keys) < 512 else []
    for power in powers.items() - set(keys):
        insort(keys, power, key=lambda key: _canonical(_power_to_sympy(*key)))
    places: dict[Factor, dict[int, int]] = {}
    for place, (factor, exponent) in enumerate(keys):
        places.setdefault(factor, {})[exponent] = place
    known = _known = _Known(keys, list(starmap(_power_to_sympy, keys)), places)
    return known


def _product_to_sympy(value: Factored) -> Expr:
    known = _known
    try:
        order = known.order(value.powers)
    except KeyError:
        if is_opaque(value) or len(value.powers) > 100:
            return _by_mul(value)
        known = _learn(value.powers)
        order = known.order(value.powers)
    if len(order) == 1:
        return _scaled(value.constant, (known.arguments[order[0]],))
    return _scaled(value.constant, itemgetter(*order)(known.arguments))


def _by_mul(value: Factored) -> Expr:
    """SymPy's own product, in which opaque terms may merge, as sqrt(2)*sqrt(3) does."""
    constant, body = sympy.Mul(*starmap(_power_to_sympy, value.powers.items())).as_coeff_Mul()
    arguments = () if body == 1 else sympy.Mul.make_args(body)
    return _scaled(value.constant * mpq(constant.p, constant.q), arguments)


def _scaled(constant: mpq, arguments: tuple[Expr, ...]) -> Expr:
    if constant != 1:
        arguments = (_constant_to_sympy(*constant.as_integer_ratio()), *arguments)
    # The arguments are canonical already, and `Mul` would spread 2*(2 - alpha) into a sum.
    return sympy.Mul._from_args(arguments, True)


@lru_cache(maxsize=1024)
def _constant_to_sympy(above: Any, below: Any) -> Expr:
    """A table has few distinct constants. Two integers hash faster than their ratio."""
    return _coprime(int(above), int(below))


def from_sympy(expr: Any) -> Exact:
    if isinstance(expr, sympy.logic.boolalg.BooleanAtom):
        return mpq(int(bool(expr)))
    if not isinstance(expr, sympy.Expr) or not expr.is_commutative:
        raise InputError(f"{quote(expr)} is not a number or a formula. Pass a scalar expression.")
    if expr.is_Rational:
        return mpq(expr.p, expr.q)
    if expr.is_Float:
        return _from_sympy_float(expr)
    if expr.is_Symbol:
        return variable(expr.name if expr == sympy.Symbol(expr.name) else expr)
    if expr.is_Add:
        return total(map(from_sympy, expr.args))
    if expr.is_Mul:
        return product(map(from_sympy, expr.args))
    if floats := expr.atoms(sympy.Float):
        return from_sympy(expr.xreplace({x: to_sympy(_from_sympy_float(x)) for x in floats}))
    if expr.is_Pow and expr.exp.is_Integer:
        base = from_sympy(expr.base)
        if base or expr.exp >= 0:
            return base ** int(expr.exp)
    elif expr.is_finite is not False and not expr.has(sympy.nan, sympy.zoo):
        return variable(expr)
    raise InputError(f"{quote(expr)} is not finite. Use a finite value.")


def _from_sympy_float(x: Any) -> mpq:
    if x == sympy.Float(float(x)):
        return from_float(float(x))
    # At another precision, it must be exactly what its first 12 digits would give.
    typed = str(sympy.Float(x, 12))
    if x._prec < 53 or sympy.Float(typed, precision=x._prec) != x:
        raise float_error(str(x))
    return from_decimal(typed)


def symbolic_rising(x: Exact, length: Factored, step: Exact) -> Exact:
    count = to_sympy_spread(length)
    if step == ONE:
        return from_sympy(sympy.rf(to_sympy_spread(x), count))
    if not step:
        return from_sympy(to_sympy_spread(x) ** count)
    start, gap = to_sympy_spread(x - step), to_sympy_spread(step)
    if gap.is_number:
        return from_sympy(gap**count * sympy.rf(to_sympy_spread(x / step), count))
    # A product sign stays right where the step is 0; step^n (x/step)_n does not.
    taken = {symbol.name for part in (start, gap, count) for symbol in part.free_symbols}
    index = "i"
    while index in taken:
        index += "i"
    i = sympy.Symbol(index)
    return variable(sympy.Product(start + i * gap, (i, 1, count)))


class _TextPrinter(StrPrinter):  # type: ignore[misc]
    def _print_Rational(self, expr: Any) -> str:
        return str(mpq(expr.p, expr.q))  # Python's own str() stops at 4,300 digits.

    _print_Integer = _print_Rational

    def _print_RisingFactorial(self, expr: Any) -> str:
        return f"rf({self.stringify(expr.args, ', ')})"

    def _print_Dummy(self, expr: Any) -> str:
        return str(expr.name)


def sympy_text(expr: Expr) -> str:
    return str(_TextPrinter().doprint(expr))
