"""A statistic of a composition, from a Python function or formula text, and sums by its values."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

from gmpy2 import mpq

from gemexact.algebra.exact.factored import Exact, Factored, product, total
from gemexact.algebra.exact.factors import is_opaque
from gemexact.algebra.exact.symbols import Symbols
from gemexact.combinatorics.sizes import Composition
from gemexact.errors import InputError, located, quote
from gemexact.formula.convert import exact
from gemexact.formula.evaluate import Evaluator, Form, Scope, evaluator
from gemexact.formula.nodes import Applied, Name, Node
from gemexact.formula.parser import GREEK
from gemexact.formula.reading import read
from gemexact.numerics.arithmetic import EXACT, Arithmetic, Number, is_zero

Statistic: TypeAlias = Callable[[Composition], object]

FEATURES: dict[str, Callable[[Composition], Any]] = {
    "n": sum,
    "k": len,
    "len": len,
    "first": lambda parts: sum(parts[:1]),
    "last": lambda parts: sum(parts[-1:]),
    "max": lambda parts: max(parts, default=0),
    "min": lambda parts: min(parts, default=0),
}
_PARTS = "the parts"  # No name in a formula has a space.


def _over_parts(combine: Callable[[Iterable[Exact]], Exact]) -> Form:
    def form(arguments: list[Evaluator]) -> Evaluator:
        if len(arguments) != 1:
            raise InputError("sum and prod take one formula in the block size m, as in sum(m^2).")
        (term,) = arguments
        return lambda scope: combine(term({**scope, "m": mpq(m)}) for m in scope[_PARTS])

    return form


_FORMS = {"sum": _over_parts(total), "prod": _over_parts(product)}


def is_over_parts(tree: Node) -> bool:
    """Whether it is sum(...) or prod(...), which run over the block sizes."""
    return isinstance(tree, Applied) and tree.text.lower() in _FORMS


def _uses_parts(tree: Node) -> bool:
    if is_over_parts(tree):
        return True
    if tree == Name("m"):
        raise InputError("m is the size of a block inside sum(...) or prod(...) only. Add one.")
    return any([_uses_parts(argument) for argument in tree.args])  # noqa: C419 - visits all


def _from_text(source: str, scope: Scope) -> Statistic:
    tree = read(source, (*FEATURES, *scope))
    names, whole = tree.names(), _uses_parts(tree)
    features = {name: FEATURES[name.lower()] for name in names if name.lower() in FEATURES}
    others = names - features.keys() - scope.keys() - {*GREEK.values()}
    if any(name.isalpha() and len(name) > 1 for name in others) or not (features or whole):
        raise InputError(
            f"{quote(source)} is not a statistic. Build it from {', '.join(FEATURES)}, "
            'sum(...) and prod(...), as in "k", "max >= 3" or "sum(m^2)".'
        )
    evaluate = evaluator(tree, _FORMS)

    @lru_cache(maxsize=2**16)
    def value(parts: Composition, *numbers: int) -> Exact:
        return evaluate({**scope, _PARTS: parts, **dict(zip(features, map(mpq, numbers)))})

    return lambda parts: value(
        tuple(sorted(parts)) if whole else (), *[feature(parts) for feature in features.values()]
    )


def read_function(statistic: Statistic | str, scope: Scope) -> Statistic:
    """A user's statistic as a function of the composition."""
    function = _from_text(statistic, scope) if isinstance(statistic, str) else statistic
    if not callable(function) or getattr(function, "is_Symbol", False):
        raise InputError(
            f"the statistic {quote(statistic)} is not a function. "
            'Pass one of the composition, such as len or max, or text such as "sum(m^2)".'
        )
    return function


def _outcome(value: Any) -> Hashable:
    """A float is read as in any other input, and a list as a tuple."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return tuple(map(_outcome, value))
    with located("a value of the statistic"):
        if isinstance(value, float) or (hasattr(value, "is_Float") and not value.is_Rational):
            return exact(value)
        if not isinstance(value, Hashable):
            raise InputError(f"{quote(value)} cannot be a key. Return a number, text or a tuple.")
    return value


def read_outcomes(
    statistic: Statistic | str, scope: Scope
) -> Callable[[Iterable[Composition]], Sequence[Hashable]]:
    """A function from compositions to the statistic's values, which need not be numbers."""
    function = read_function(statistic, scope)

    def outcomes(compositions: Iterable[Composition]) -> Sequence[Hashable]:
        found: list[Any] = list(map(function, compositions))
        plain = set(map(type, found)) <= {int, bool, mpq, str}
        return found if plain else list(map(_outcome, found))

    return outcomes


def read_statistic(
    statistic: Statistic | str, symbols: Symbols, scope: Scope
) -> Callable[[Iterable[Composition]], Sequence[Exact | int]]:
    """A function from compositions to the exact values of the statistic on them."""
    function = read_function(statistic, scope)
    symbols = Symbols(symbols)

    def convert(value: object) -> Exact:
        with located("a value of the statistic"):
            return symbols.admit(exact(value))

    remembered = lru_cache(maxsize=2**16, typed=True)(convert)

    def values(compositions: Iterable[Composition]) -> Sequence[Exact | int]:
        found: list[Any] = list(map(function, compositions))
        kinds = set(map(type, found))
        if kinds <= {int, bool, mpq}:
            return found
        return list(map(remembered if all(kind.__hash__ for kind in kinds) else convert, found))

    return values


def merged(parts: Iterable[dict[Any, Number]], numbers: Arithmetic = EXACT) -> dict[Any, Number]:
    """The sum of several dictionaries, key by key."""
    terms = defaultdict(list)
    for part in parts:
        for key, value in part.items():
            terms[key].append(value)
    return {key: numbers.total(values) for key, values in terms.items()}


def _may_equal_another(value: Any) -> bool:
    if isinstance(value, tuple):
        return any(map(_may_equal_another, value))
    return isinstance(value, Factored) and is_opaque(value)


def in_order(law: dict[Any, Number], numbers: Arithmetic = EXACT) -> dict[Any, Number]:
    """A law without its impossible values, sorted by value, or else by their text."""
    law = {value: p for value, p in law.items() if not is_zero(p)}
    if any(map(_may_equal_another, law)):
        from gemexact.numerics.equal_values import representatives

        same = representatives(law)
        law = merged(({same[value]: law[value]} for value in same), numbers)
    try:
        return {value: law[value] for value in sorted(law)}
    except TypeError:
        return {value: law[value] for value in sorted(law, key=str)}
