"""The exact value of a typed formula, whose symbols may stay symbols."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from functools import partial
from itertools import count
from math import inf
from typing import Any, TypeAlias

from flint import fmpz
from gmpy2 import mpq

from gemexact import limits
from gemexact.algebra.decimals import from_decimal
from gemexact.algebra.exact.factored import ONE, ZERO, Exact, Factored, product, total, variable
from gemexact.algebra.exact.factors import split
from gemexact.algebra.exact.lazy import to_sympy
from gemexact.algebra.exact.symbols import symbols_of
from gemexact.algebra.special.factorials import factorial, rising
from gemexact.errors import InputError, LimitError, quote
from gemexact.formula.functions import CONSTANTS, entry, unknown
from gemexact.formula.nodes import (
    RELATIONS,
    Add,
    Applied,
    Binder,
    Calculus,
    Call,
    Function,
    Integral,
    Inverse,
    Listed,
    Mul,
    Name,
    Neg,
    Node,
    Number,
    Power,
    Relation,
    Sum,
    is_infinite,
)

Scope: TypeAlias = Mapping[Any, Any]
Evaluator: TypeAlias = Callable[[Scope], Exact]
# A form is a function that gets its arguments unevaluated, so that it can bind a name in them.
Form: TypeAlias = Callable[[list[Evaluator]], Evaluator]

NO_NAMES: Scope = {}


def evaluator(tree: Node, forms: Mapping[str, Form] = {}) -> Evaluator:
    """A function from the values of names to the formula's value. Other names are symbols.

    `forms` give a meaning to further functions, and another one to a relation.
    """
    if isinstance(tree, Number):
        number = from_decimal(tree.text)
        return lambda scope: number
    if isinstance(tree, Name):
        name, unbound = tree.text, _symbol(tree)
        return lambda scope: scope.get(name, unbound)
    if tree.function and tree.function.lists:
        return partial(
            _of_lists,
            tree.function,
            [[evaluator(y, forms) for y in x.args] for x in tree.args[:-1]],
            evaluator(tree.args[-1], forms),
        )
    if isinstance(tree, Calculus):
        mend = "Find it with integrate" if isinstance(tree, Integral) else "Put its value"
        raise InputError(f"{type(tree).__name__}(...) belongs to a statement. {mend} instead.")
    args = [evaluator(argument, forms) for argument in tree.args]
    if isinstance(tree, Binder):
        return partial(_ranged, tree, args)
    if isinstance(tree, Applied | Relation) and tree.text.lower() in forms:
        return forms[tree.text.lower()](args)
    operation = _operation(tree, forms)
    return lambda scope: operation(*[argument(scope) for argument in args])


def _of_lists(
    function: Function, lists: list[list[Evaluator]], last: Evaluator, scope: Scope
) -> Exact:
    """`hyper`, which is written out if its series ends."""
    (upper, lower), z = ([item(scope) for item in items] for items in lists), last(scope)
    for value in (*upper, *lower):
        _require_modest(value, f"a parameter of {function.name}")
    ends, poles = (
        [-x for x in map(_integer, y) if x is not None and x <= 0] for y in (upper, lower)
    )
    if poles and min(poles) < min(ends, default=inf):
        raise InputError(
            f"{function.name} has a pole where a lower parameter is {-min(poles)}. Change it."
        )
    if ends:
        found: Exact = ONE
        for j in reversed(range(min(ends))):
            ratio = product([z, *(a + j for a in upper)]) / product(
                [ONE + j, *(b + j for b in lower)]
            )
            found = ONE + _bounded(product, found, ratio)
        return found
    from gemexact.algebra.exact.conversion import from_sympy
    from gemexact.formula.twins import twin

    return from_sympy(
        twin(function)(*(list(map(to_sympy, x)) for x in (upper, lower)), to_sympy(z))
    )


def _symbol(name: Name) -> Exact:
    if is_infinite(name) or name.text.lower() in ("nan", "zoo"):
        raise InputError(f"{name.text} is not finite. Use a finite value.")
    if name.text in CONSTANTS:
        from gemexact.formula.twins import twin

        return variable(twin(CONSTANTS[name.text]))
    return variable(name.text)


def _operation(tree: Node, forms: Mapping[str, Form]) -> Callable[..., Exact]:
    if isinstance(tree, Relation):
        return partial(_compare, tree.text)
    if isinstance(tree, Applied | Listed):
        raise unknown(tree, tuple(filter(str.isalpha, forms)))
    if not isinstance(tree, Call):
        return _ARITHMETIC[type(tree)]
    if tree.function.of_compositions:
        raise InputError(f"{tree.label}(...) belongs to a statement about compositions. Remove it.")
    return _POLYNOMIAL.get(tree.function.name) or partial(_called, tree.function)


def _ranged(tree: Binder, args: list[Evaluator], scope: Scope) -> Exact:
    """Written out if its length is a number, and else SymPy's."""
    term, name, low, high = args[0], tree.index.text, args[2](scope), args[3](scope)
    if any(not isinstance(end, Factored) and _integer(end) is None for end in (low, high)):
        raise InputError(f"a limit of {name} is not an integer. Wrap it in floor(...).")
    if (length := _integer(high - low + 1)) is None:
        import sympy

        from gemexact.algebra.exact.conversion import from_sympy

        taken = {x for y in tree.names() for x, _ in symbols_of(scope.get(y, variable(y)))}
        index = variable(next(name * i for i in count(1) if name * i not in taken))
        parts = map(to_sympy, (term({**scope, name: index}), index, low, high))
        return from_sympy(getattr(sympy, type(tree).__name__)(next(parts), tuple(parts)))
    budget = scope.get(Binder, limits.TYPED_TERMS) // max(abs(length), 1)
    if not budget:
        raise LimitError(f"the text has over {limits.TYPED_TERMS:,} terms. Use a Python function.")
    first = low + min(length, 0)  # A reversed range follows Karr, as in statements.
    values = [term({**scope, Binder: budget, name: first + i}) for i in range(abs(length))]
    if isinstance(tree, Sum):
        return total(values) * (-1 if length < 0 else 1)
    return _inverse(_bounded(product, *values)) if length < 0 else _bounded(product, *values)


def _bits(value: Exact) -> int:
    constant = split(value)[0]
    return int(max(constant.numerator.bit_length(), constant.denominator.bit_length()))


def _require_small(bits: int) -> None:
    if bits > limits.TYPED_BITS:
        raise LimitError(
            f"the text holds a number of over {limits.TYPED_BITS:,} bits. Use a smaller one."
        )


def _bounded(operation: Callable[[tuple[Exact, ...]], Exact], *values: Exact) -> Exact:
    _require_small(sum(map(_bits, values)))
    return operation(values)


def _require_modest(value: Exact, role: str) -> None:
    size: Any = value
    if isinstance(value, Factored):
        expr = to_sympy(value)
        size = expr.evalf() if expr.is_number else expr.as_coeff_Add()[0]
    if abs(size) > limits.TYPED_ARGUMENT:
        raise LimitError(f"{role} is over {limits.TYPED_ARGUMENT:,} in size. Use a smaller one.")


def _integer(value: Exact) -> int | None:
    return None if isinstance(value, Factored) or value.denominator != 1 else int(value)


def _inverse(value: Exact) -> Exact:
    if not value:
        raise InputError("the formula divides by zero. Change the denominator.")
    return ONE / value


def _power(base: Exact, exponent: Exact) -> Exact:
    if not isinstance(exponent, Factored):
        _require_small((_bits(base) - 1) * abs(exponent))
    if (whole := _integer(exponent)) is None:
        _require_modest(exponent, "an exponent")
        import sympy

        return _in_sympy("a power", sympy.Pow, base, exponent)
    for power in split(base)[1].values():
        _require_modest(power * exponent, "an exponent")
    if base in (-1, 0, 1) and abs(whole) > 2:  # GMP refuses a huge exponent even here.
        whole = (2 - whole % 2) * (1 if whole > 0 else -1)
    return (base if whole >= 0 else _inverse(base)) ** abs(whole)


def _called(function: Function, *arguments: Exact) -> Exact:
    """A rational value needs no SymPy."""
    for argument in arguments if function.name not in _ANY_SIZE else ():
        _require_modest(argument, f"an argument of {function.name}")
    numbers = [argument for argument in arguments if not isinstance(argument, Factored)]
    is_real = False
    if len(numbers) == len(arguments):
        from gemexact.formula.numbers import NoValue, Pole
        from gemexact.formula.values import function_value

        try:
            if isinstance(value := function_value(function, *arguments), mpq):
                return value
            is_real = True
        except NoValue as error:
            if isinstance(error, Pole):
                raise _not_real(function.name, arguments) from None
    from gemexact.formula.twins import twin

    made = twin(function)
    if function.name in _WRITTEN_OUT and any(abs(x) > _LONGEST_WRITTEN for x in numbers):
        if function.name in _POLYGAMMAS:  # Their twins would still write out their polygamma.
            made = partial(twin(entry("polygamma", 2)), _POLYGAMMAS.index(function.name))
        made = partial(made, evaluate=False)
    return _in_sympy(function.name, made, *arguments, is_real=is_real)


def _not_real(name: str, arguments: tuple[Exact, ...]) -> InputError:
    shown = [str(argument)[:40] for argument in arguments]
    value = f"({shown[0]})^({shown[1]})" if name == "a power" else f"{name}({', '.join(shown)})"
    return InputError(f"{value} is not a real number. Use an argument at which {name} is defined.")


def _in_sympy(name: str, function: Any, *arguments: Exact, is_real: bool = False) -> Exact:
    from mpmath.libmp import NoConvergence
    from sympy import nan, zoo

    from gemexact.algebra.exact.conversion import from_sympy

    if max(map(_bits, arguments)) > limits.TYPED_ARGUMENT:  # SymPy would try to factor it.
        raise LimitError(
            f"an argument of {name} has over {limits.TYPED_ARGUMENT:,} bits. Use a smaller one."
        )
    try:
        result = function(*map(to_sympy, arguments))
        is_real = is_real or not result.is_number or result.is_real or result.evalf().is_real
        if is_real and not result.has(nan, zoo):
            return from_sympy(result)
    except InputError:
        raise
    except NoConvergence:
        raise LimitError(f"{name} cannot be evaluated there. Use smaller arguments.") from None
    except ValueError:  # SymPy and mpmath say so of an argument outside the domain.
        pass
    raise _not_real(name, arguments)


def _compare(relation: str, left: Exact, right: Exact) -> Exact:
    if isinstance(difference := left - right, Factored):
        raise InputError(
            f"'{relation}' compares rational numbers only, and the sides differ by "
            f"{quote(difference)}. Use a Python function instead."
        )
    return ONE if RELATIONS[relation](difference, 0) else ZERO


def _rising(x: Exact, length: Exact) -> Exact:
    if (whole := _integer(length)) is None:
        return _called(entry("rf", 2), x, length)
    _require_modest(length, "the length of a product")
    _require_small(_bits(x) * abs(whole))
    return rising(x, whole) if whole >= 0 else _inverse(rising(x + whole, -whole))


def _factorial(n: Exact) -> Exact:
    return _called(entry("factorial", 1), n) if _integer(n) is None else _rising(ONE, n)


def _binomial(x: Exact, k: Exact) -> Exact:
    if (whole := _integer(k)) is None:
        return _called(entry("binomial", 2), x, k)
    return _rising(x - k + 1, k) / factorial(whole) if whole >= 0 else ZERO


def _bell(n: Exact) -> Exact:
    if (whole := _integer(n)) is None or whole < 0:
        return _called(entry("bell", 1), n)
    _require_modest(n, "an argument of bell")
    return mpq(int(fmpz.bell_number(whole)))


_ARITHMETIC: dict[type[Node], Callable[..., Exact]] = {
    Add: partial(_bounded, total),
    Mul: partial(_bounded, product),
    Neg: operator.neg,
    Inverse: _inverse,
    Power: _power,
}
# At an integer length these are polynomials in their symbols, which SymPy need not see.
_POLYNOMIAL: dict[str, Callable[..., Exact]] = {
    "bell": _bell,
    "binomial": _binomial,
    "factorial": _factorial,
    "ff": lambda x, k: _rising(x - k + 1, k),
    "rational": lambda x, y: x * _inverse(y),
    "rf": _rising,
}
# The value of any other function grows too fast with its arguments, or takes too long.
_ANY_SIZE = ("abs", "ceiling", "floor", "log", "max", "min", "sqrt")
# SymPy writes these out by a recurrence, which takes minutes at a large argument.
_POLYGAMMAS = ("digamma", "trigamma")
_WRITTEN_OUT = (
    *(*_POLYGAMMAS, "polygamma", "harmonic", "hurwitz"),
    *("expint", "lowergamma", "uppergamma"),
)
_LONGEST_WRITTEN = 60
