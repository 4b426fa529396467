"""Users' counts and lists of block sizes, read and checked."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Set
from typing import TypeAlias

from gemexact.algebra.exact.factored import Factored
from gemexact.algebra.exact.symbols import Symbols, symbols_of
from gemexact.algebra.exact.text import text
from gemexact.errors import InputError, quote
from gemexact.formula.convert import exact
from gemexact.formula.evaluate import evaluator
from gemexact.formula.nodes import Add, Inverse, Mul, Power
from gemexact.formula.parser import parse_list
from gemexact.formula.reading import plain_list

Composition: TypeAlias = tuple[int, ...]
Size: TypeAlias = int | Factored
Sizes: TypeAlias = tuple[Size, ...]


_GAP = re.compile(r"(?<=[\w)!.])\s+(?=[\w(.\\])")


def read_size(value: object, role: str, least: int = 0) -> Size:
    """An integer from `least` on, or an expression in symbols that can be one."""
    if type(value) is int and value >= least:
        return value
    size = exact(value)
    if isinstance(size, Factored):
        if _can_be_integer(size, least):
            return size
    elif size.denominator == 1 and size >= least and not isinstance(value, bool):
        return int(size)
    shown = quote(value) if isinstance(value, bool | float) else text(size)[:60]
    kind = "positive integer" if least else "whole number"
    raise InputError(f"{role} must be a {kind}, not {shown}.")


def _can_be_integer(size: Factored, least: int) -> bool:
    if not symbols_of(size):
        return False
    import sympy

    from gemexact.algebra.exact.expressions import to_sympy

    expr = to_sympy(size)
    counts = {x: sympy.Dummy(integer=True, nonnegative=True) for x in expr.free_symbols}
    return not any(
        form.is_integer is False or (form - least).is_negative
        for form in (expr, expr.xreplace(counts))
    )


def read_count(value: object, role: str = "n") -> int:
    """A user's whole number, which may not be a symbol. `role` names it in errors."""
    count = read_size(value, role)
    if isinstance(count, Factored):
        raise InputError(f"{role} must be a whole number here, not the formula {count}.")
    return count


def read_sizes(parts: Iterable[object] | str, symbols: Symbols | None = None) -> Sizes:
    """Block sizes, which may be symbols other than those in `symbols`.

    >>> read_sizes([2, 1]), read_sizes("(2, 1)"), read_sizes("2 1")
    ((2, 1), (2, 1), (2, 1))
    """
    if isinstance(parts, str):
        parts = _parse_sizes(parts)
    elif type(parts) is not tuple and (
        isinstance(parts, Mapping | Set | bytes) or not isinstance(parts, Iterable)
    ):
        raise InputError(
            f"{quote(parts)} is not a list of block sizes. Pass them in order, as (2, 1) or (3,); "
            "for a mapping of counts, pass its .values()."
        )
    sizes = tuple(parts)
    if all(type(size) is int and size > 0 for size in sizes):
        return sizes  # type: ignore[return-value]
    checked = tuple(read_size(size, f"part {i}", least=1) for i, size in enumerate(sizes, 1))
    require_own_symbols(checked, symbols or Symbols())
    return checked


def require_own_symbols(sizes: Sizes, parameters: Symbols) -> None:
    """Refuse sizes whose symbols are parameters too, or clash with each other."""
    Symbols(parameters, *sizes)
    for size in sizes:
        if shared := parameters.scope().keys() & dict(symbols_of(size)).keys():
            raise InputError(
                f"{min(shared)} is a parameter, so it cannot count customers or blocks. "
                "Use another symbol, such as n1."
            )


def _parse_sizes(source: str) -> list[object]:
    source = plain_list(source).strip()
    if wrapped := re.fullmatch(r"\(([^()]*)\)|\[(.*)\]", source, re.DOTALL):
        source = wrapped[1] or wrapped[2] or ""
    source = source.replace(";", ",")
    # A space between two operands separates parts here, and is never a product.
    if _GAP.search(source) and "," in source:
        raise InputError("the sizes are separated by both spaces and commas. Use commas alone.")
    sizes: list[object] = []
    for i, tree in enumerate(parse_list(_GAP.sub(",", source)), 1):
        # 2+1, 3*1 and 1^3 are common notations for several parts, so they are not worked out.
        is_fraction = isinstance(tree, Mul) and isinstance(tree.args[-1], Inverse)
        if isinstance(tree, Add | Mul | Power) and not is_fraction and not tree.names():
            raise InputError(
                f"part {i} can be read as one number or as several parts. "
                "Write each part as a plain integer, with commas between: 2,1,1."
            )
        sizes.append(evaluator(tree)({}))
    return sizes


def require_fillable(n: Size, k: Size) -> None:
    """Refuse numbers n and k unless n points can form k blocks."""
    spare = n - k
    if (not isinstance(spare, Factored) and spare < 0) or (n and not k) or (k and not n):
        raise InputError(
            f"n = {quote(n)} points cannot fill k = {quote(k)} blocks. Choose 1 <= k <= n."
        )
