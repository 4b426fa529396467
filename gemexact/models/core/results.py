"""How the public classes hand out their results: as SymPy expressions, or as exact values."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from copy import copy
from typing import Any, Self, TypeVar

from gemexact.algebra.exact.factored import Exact, Factored
from gemexact.algebra.exact.lazy import Expr, to_sympy
from gemexact.combinatorics.sizes import read_size
from gemexact.errors import InputError
from gemexact.numerics.arithmetic import EXACT, Arithmetic
from gemexact.output.mappings import Probabilities, in_digits, probabilities, public_keys

K = TypeVar("K")
T = TypeVar("T")
R = TypeVar("R", bound="Results")


def computed(compute: Callable[[Arithmetic], T], digits: object, cancelling: int = 0) -> T:
    """An exact value or a dictionary of them, or if a user asked for digits, balls in their place.

    `cancelling` is a guess at the bits that are lost on the way.
    """
    if digits is None:
        return compute(EXACT)
    from gemexact.numerics.digits import with_digits

    return with_digits(compute, digits, cancelling)


def count_for_digits(value: object, role: str) -> int:
    """A user's whole number, for a result in digits. `role` names it in errors."""
    if isinstance(count := read_size(value, role), Factored):
        raise InputError(
            f"with digits, {role} must be a whole number, not the formula {count}. Give a number, "
            "or leave out digits= (--digits on the command line)."
        )
    return count


class Results:
    """An object that computes on exact values, and converts them to SymPy as it returns them."""

    _native = False

    def native(self) -> Self:
        """The same object, but its methods give exact values as they are, and need no SymPy.

        A rational is a gmpy2 `mpq`, and a value with symbols a factored product that supports
        + - * / and prints as text. The laws that it gives are native too. What has no such form,
        as a general formula or a density, stays a SymPy expression.

        >>> from gemexact import GEM
        >>> GEM("1/3", "2/5").native().ordered("value").pmf((2, 1))
        mpq(275,882)
        """
        view = copy(self)
        view._native = True
        return view

    def _result(self, value: Any) -> Expr:
        return value if self._native or not isinstance(value, Exact | int) else to_sympy(value)

    def _probabilities(
        self, values: Mapping[K, Any], heading: str, digits: int | None = None
    ) -> Probabilities[K]:
        if digits is not None:
            return in_digits(values if self._native else public_keys(values), heading, digits)
        return Probabilities(values, heading) if self._native else probabilities(values, heading)

    def _alike(self, other: R) -> R:
        return other.native() if self._native else other
