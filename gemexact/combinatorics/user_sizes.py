"""A user's pseudo-size function, called with care: exact, positive, and traced only if safe."""

from __future__ import annotations

import inspect
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from typing import Any

from gemexact.algebra.exact.factored import ONE, ZERO, Exact, is_symbolic, variable
from gemexact.algebra.exact.lazy import Expr, to_sympy
from gemexact.algebra.exact.signs import Condition
from gemexact.algebra.exact.symbols import Symbols
from gemexact.algebra.exact.text import text
from gemexact.combinatorics.pseudo_sizes import (
    OfSize,
    OfTotalAndSize,
    PseudoSize,
    order_probability,
)
from gemexact.combinatorics.sizes import Size, read_sizes
from gemexact.errors import InputError, quote
from gemexact.formula.convert import exact
from gemexact.formula.evaluate import NO_NAMES, Scope, evaluator
from gemexact.formula.reading import read
from gemexact.numerics.feasibility import Region, can_hold

_COMPARED = [(m + more, m) for m in (*range(1, 9), 20, 50) for more in (1, m + 2)]


def pseudo_size_product(sizes: Iterable[object], pseudo_size: Callable[..., object] | str) -> Expr:
    """The chance that blocks of these sizes stay in order under a pseudo-size biased permutation.

    A function of one argument m gives (2.10). One of two, (nu, m), gives (B.2), where nu is the
    total size of the blocks not yet drawn.

    >>> from gemexact import alpha
    >>> pseudo_size_product((2, 1), lambda m: m - alpha)
    (2 - alpha)/(3 - 2*alpha)
    """
    return to_sympy(exact_pseudo_size_product(sizes, pseudo_size))


def exact_pseudo_size_product(
    sizes: Iterable[object], pseudo_size: Callable[..., object] | str, scope: Scope = NO_NAMES
) -> Exact:
    """`pseudo_size_product` as an exact value. `scope` gives names in text their values."""
    checked = read_sizes(sizes)
    symbols = Symbols(None, *checked)
    return order_probability(read_pseudo_size(pseudo_size, symbols, scope=scope), checked)


def read_pseudo_size(
    function: Callable[..., object] | str,
    symbols: Symbols,
    domain: Sequence[Condition] = (),
    scope: Scope = NO_NAMES,
) -> PseudoSize:
    """A user's function as a pseudo-size, for symbols in `domain` and the names of `scope`."""
    arity, call = _from_text(function, scope) if isinstance(function, str) else from_code(function)
    symbols = Symbols(symbols)
    region = Region(domain)  # All values must be positive together.

    @lru_cache(maxsize=2**15)
    def checked(*arguments: Size) -> Exact:
        try:
            # Symbolic sizes belong to one result, and must not bind their names for the next.
            seen = Symbols(symbols, *arguments) if is_symbolic(*arguments) else symbols
            value = seen.admit(call(*arguments))
        except (InputError, ZeroDivisionError) as error:
            kind = type(error) if isinstance(error, InputError) else InputError
            raise kind(f"the pseudo-size {_call_text(arguments)} fails: {error}") from error
        # s(nu, nu) is never drawn against another block, and (B.3) makes it 0 at theta = 0.
        positive = Condition(value, strict=not (arity == 2 and arguments[0] == arguments[1]))
        m, nu = arguments[-1], arguments[0]
        sizes = [Condition(m - ONE, strict=False), Condition(nu - m + ZERO, strict=False)]
        if is_symbolic(*arguments):
            possible = can_hold([positive, *sizes, *region.conditions])
        else:
            possible = region.admit(positive)
        if not possible:
            others = " where the other values are" * can_hold([positive, *sizes, *domain])
            raise InputError(
                f"the pseudo-size {_call_text(arguments)} = {_shown(value)} is not positive"
                f"{others}. Use a function that is positive at every block size."
            )
        return value

    return OfSize(checked) if arity == 1 else OfTotalAndSize(checked)


def _shown(value: Exact) -> str:
    return re.sub(r"\b_", "", text(value))[:60]  # A general formula's symbols are _m and _nu.


def _call_text(arguments: Sequence[Size]) -> str:
    return f"s({', '.join(_shown(ONE * argument) for argument in arguments)})"


def _from_text(source: str, scope: Scope) -> tuple[int, Callable[..., Exact]]:
    tree = read(source, ("m", "nu", *scope))
    if (tree.names() and not tree.names() & {"m", "nu"}) or "n" in tree.names():
        raise InputError(
            f"the pseudo-size {quote(source)} must be a formula in m, the size of a block, such "
            'as "m - alpha". Write nu, not n, for the total size of the blocks not yet drawn.'
        )
    names = ("nu", "m") if "nu" in tree.names() else ("m",)
    evaluate = evaluator(tree)
    return len(names), lambda *sizes: evaluate(
        {**scope, **{name: ONE * size for name, size in zip(names, sizes)}}
    )


def from_code(function: Any, keywords: Sequence[str] = ()) -> tuple[int, Callable[..., Exact]]:
    """How many sizes a user's function takes, and the function on exact sizes, symbols too."""
    arity = len(keywords) or _arity(function)
    if "sympy" in sys.modules:
        import sympy

        if isinstance(function, sympy.Lambda | sympy.FunctionClass):

            def substitute(*sizes: Size) -> Exact:
                value = function(*map(to_sympy, sizes))
                return exact(value if is_symbolic(*sizes) else value.doit())

            return arity, substitute

    def direct(*sizes: int) -> Exact:
        return exact(function(*sizes[len(keywords) :], **dict(zip(keywords, sizes))))

    @cache
    def general() -> Expr:
        """The traced formula, if direct calls agree with it."""
        from gemexact.numerics.tracing import trace

        formula = to_sympy(trace(function, list(map(variable, _indices()[-arity:])), keywords))
        for point in dict.fromkeys(point[-arity:] for point in _COMPARED):
            if exact(formula.subs(zip(_indices()[-arity:], point))) != direct(*point):
                raise InputError(
                    "the function treats symbols and integers differently. Use integer sizes, "
                    "or give it as text or a sympy.Lambda."
                )
        return formula

    def call(*sizes: Size) -> Exact:
        if not is_symbolic(*sizes):
            return direct(*map(int, sizes))  # type: ignore[arg-type]
        return exact(general().subs(zip(_indices()[-arity:], map(to_sympy, sizes))))

    return arity, call


@cache
def _indices() -> Any:
    import sympy

    return sympy.symbols("nu m", cls=sympy.Dummy)


def _arity(function: Any) -> int:
    if not callable(function) or getattr(function, "is_Symbol", False):
        raise InputError(
            f"the pseudo-size {quote(function)} is not a function. "
            'Pass one such as lambda m: m - alpha, or the text "m - alpha".'
        )
    try:
        signature = inspect.signature(function)
    except ValueError:  # Built-ins such as int do not tell.
        return 1
    for arity in (1, 2):
        try:
            signature.bind(*range(arity))
        except TypeError:
            continue
        return len(function.variables) if hasattr(function, "variables") else arity
    raise InputError(
        f"the pseudo-size takes the arguments {signature}. It must take one, m, or two, (nu, m)."
    )
