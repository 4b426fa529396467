"""Gibbs models from a user's own weights, which are checked as they are used."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from typing import Any

from gmpy2 import mpq

from gemexact import limits
from gemexact.algebra.exact.factored import ONE, Exact, Factored, is_symbolic
from gemexact.algebra.exact.factors import is_opaque
from gemexact.algebra.exact.lazy import to_sympy
from gemexact.algebra.exact.signs import Condition
from gemexact.algebra.exact.symbols import symbols_of
from gemexact.algebra.exact.text import text
from gemexact.combinatorics.sizes import Size
from gemexact.combinatorics.user_sizes import from_code
from gemexact.errors import InputError, quote
from gemexact.formula.convert import exact
from gemexact.formula.evaluate import evaluator
from gemexact.formula.reading import read
from gemexact.models.core.kernel import GibbsKernel
from gemexact.models.core.parameters import read_parameters, require_domain
from gemexact.models.core.portable import Portable
from gemexact.models.families.weight_ratios import WeightRatios, weight_ratios
from gemexact.models.model import Model
from gemexact.numerics.feasibility import Point, Region, substituted

_RULE = "V(n, k) = (n - k*alpha)*V(n + 1, k) + V(n + 1, k + 1)"
_REMEDY = (
    "Use a smaller number for n, or write the weights as one product of powers and rising "
    "factorials, or as a Mixture of such models."
)


class Gibbs(Model):
    """The partition with EPPF V(n, k) prod (1 - alpha)_{n_i - 1}, for any alpha < 1.

    `weight` is a function with the keywords n and k, or a formula in n and k.

    >>> Gibbs(0, "2^k/(n + 1)!").eppf((2, 1))
    1/6
    """

    def __init__(self, alpha: object, weight: Callable[..., object] | object) -> None:
        super().__init__(_OwnWeights(alpha, weight))

    @classmethod
    def from_row(cls, alpha: object, row: Iterable[object]) -> Gibbs:
        """The model for up to N points whose weights at N are V_{1:N}, ..., V_{N:N}.

        >>> Gibbs.from_row(0, ["1/6", "1/6", "1/6"]).blocks(2)
        {1: 1/2, 2: 1/2}
        """
        model = cls.__new__(cls)
        Model.__init__(model, _LastRow(alpha, row))
        return model


class _Checked(GibbsKernel):
    name = "Gibbs"

    def __init__(self, alpha: object) -> None:
        (discount,) = (parameters := read_parameters(alpha=alpha)).values()
        domain = require_domain(self.name, parameters, [Condition(1 - discount)], "alpha < 1")
        super().__init__(discount, parameters, domain)
        self._region = Region(domain)  # Where all weights so far are 0 or more.

    def conditions(self) -> list[Condition]:
        return list(self._region.conditions)

    def __repr__(self) -> str:
        return f"Gibbs({text(self.alpha)}, ...)"

    def _admit(self, value: Exact, n: Size, k: Size) -> Exact:
        self.symbols.admit(value)
        if not self._region.admit(Condition(value, strict=False)):
            raise InputError(
                f"the weight at (n, k) = ({n}, {k}) is {text(value)[:60]}, which is negative"
                f"{' where the others are not' * bool(symbols_of(value))}. "
                "Weights must be 0 or more."
            )
        return value

    def _earlier(self, n: int, k: int, same: Exact, more: Exact) -> Exact:
        """V(n, k) from V(n + 1, k) and V(n + 1, k + 1), (2.14)."""
        return (n - k * self.alpha) * same + more


class _LastRow(_Checked):
    def __init__(self, alpha: object, row: Iterable[object]) -> None:
        super().__init__(alpha)
        if isinstance(row, str | dict | set) or not isinstance(row, Iterable):
            raise InputError(f"{quote(row)} is no row. Pass the list V(N, 1), ..., V(N, N).")
        last = [exact(value, self.scope) for value in row]
        self.symbolic = is_symbolic(self.alpha, *last)
        limits.LAST_ROW.require(len(last), symbolic=self.symbolic)
        rows = [[self._admit(value, len(last), k) for k, value in enumerate(last, 1)]]
        for n in range(len(last) - 1, 0, -1):
            rows.append([self._earlier(n, k, *rows[-1][k - 1 : k + 1]) for k in range(1, n + 1)])
        self._rows: Sequence[Sequence[Exact]] = rows[::-1]
        if _differ(whole := sum(rows[-1], ONE - 1), ONE, self._region.point):
            raise InputError(
                f"the row gives the weight {text(whole)[:60]} at (n, k) = (1, 1), and that must "
                "be 1. If it is positive, divide each entry by it."
            )

    def _weight(self, n: Size, k: Size) -> Exact:
        if isinstance(n, Factored) or isinstance(k, Factored) or n > len(self._rows):
            raise InputError(
                f"the row gives no weight at (n, k) = ({n}, {k}): it ends at n = "
                f"{len(self._rows)}. Use whole numbers up to that, or a longer row."
            )
        return self._rows[n - 1][k - 1]

    def require_room(self, n: Size, role: str = "") -> None:
        super().require_room(n, role)
        if isinstance(n, Factored):
            self._weight(n, 1)  # It says that the row ends.


class _OwnWeights(_Checked):
    def __init__(self, alpha: object, weight: Any) -> None:
        super().__init__(alpha)
        self._given, self._checked = Portable(weight), 0  # Rows up to `_checked` are checked whole.
        self._raw = lru_cache(maxsize=2**12)(partial(self._call, _function(weight, self.scope)))
        self.weight(1, 1)
        self.symbolic |= is_symbolic(self._raw(2, 1), self._raw(2, 2))
        self.scope |= self.symbols.scope()

    def __reduce__(self) -> tuple[object, ...]:
        return _restored, (self.alpha, self._given)

    def is_symbolic(self, n: int) -> bool:
        if self.symbolic or n > limits.BLOCKS.symbolic:
            return True
        return is_symbolic(*(self.weight(n, k) for k in range(1, n + 1)))

    def _call(self, function: Callable[[Size, Size], Exact], n: Size, k: Size) -> Exact:
        try:
            value = function(n, k)
        except (InputError, ArithmeticError, LookupError) as error:
            kind = type(error) if isinstance(error, InputError) else InputError
            remedy = ". For weights that end, use Gibbs.from_row." * isinstance(error, LookupError)
            raise kind(f"the weight at (n, k) = ({n}, {k}) fails: {error}{remedy}") from error
        if is_symbolic(n, k):
            return value
        if is_opaque(value):  # Quotients of gamma functions are often rational.
            value = exact(to_sympy(value).doit().expand(func=True, mul=False, multinomial=False))
        return self._admit(value, n, k)

    def _weight(self, n: Size, k: Size) -> Exact:
        if _differ(first := self._raw(1, 1), ONE, self._region.point):
            raise InputError(
                f"the weight at (n, k) = (1, 1) is {text(first)[:60]}, and must be 1. "
                "Divide the weights by it."
            )
        if isinstance(n, Factored) or isinstance(k, Factored):
            self._check_rows(limits.CHECKED_ROWS)
            if isinstance(n, int):
                self._require_valid(n)
            return self._raw(n, k)
        if n > self._checked and (support := self._require_valid(n)):
            # A formula can leave its ratios at a pole or a zero of one of its factors.
            self._require_rule(n - 1, min(k, n - 1))
            if bool(self._raw(n, k)) != (k <= support):
                self._check_rows(n)
        return self._raw(n, k)

    def require_room(self, n: Size, role: str = "") -> None:
        super().require_room(n, role)
        if isinstance(n, Factored):
            self._check_rows(limits.CHECKED_ROWS)
            self._raw(n, 1)  # A function that takes no symbol says so.
            if not (self._ratios and self._ratios.always_valid()):
                raise InputError(f"the weights cannot be shown to be valid for all n. {_REMEDY}")

    def later_weight(self, n: Size, k: Size, m: Size, j: Size) -> Exact:
        from gemexact.models.core.cancelling import cancelled

        return exact(cancelled(to_sympy(super().later_weight(n, k, m, j))))

    @cached_property
    def _ratios(self) -> WeightRatios | None:
        return weight_ratios(self._raw, self.alpha, self._region)

    def _require_valid(self, n: int) -> int | None:
        """If their ratios show the rows up to n to be valid, the most blocks in those."""
        self._check_rows(min(n, limits.CHECKED_ROWS))
        if n > self._checked and self._ratios and (support := self._ratios.support(n)):
            return support
        self._check_rows(n)
        return None

    def _check_rows(self, n: int) -> None:
        if n > limits.CHECKED_WEIGHTS.largest(self.symbolic):
            self._check_rows(2 * limits.CHECKED_ROWS)  # An early fault makes the better message.
            limits.CHECKED_WEIGHTS.require(n, symbolic=self.symbolic, remedy=_REMEDY)
        for row in range(self._checked + 1, n + 1):
            for k in range(1, row + 1):
                self._require_rule(row, k)
            self._checked = row

    def _require_rule(self, n: int, k: int) -> None:
        own = self._raw(n, k)
        summed = self._earlier(n, k, self._raw(n + 1, k), self._raw(n + 1, k + 1))
        if _differ(own, summed, self._region.point):
            raise InputError(
                f"the weights break {_RULE} at (n, k) = ({n}, {k}): the sides are "
                f"{text(own)[:60]} and {text(summed)[:60]}. Check the weights, alpha, and that "
                "n and k are not swapped."
            )


def _restored(alpha: Exact, weight: Portable) -> _OwnWeights:
    return _OwnWeights(alpha, weight.value)


def _function(weight: Any, scope: dict[str, Exact]) -> Callable[[Size, Size], Exact]:
    if isinstance(weight, str):
        formula = evaluator(read(weight, ("n", "k", *scope)))
        return lambda n, k: formula(scope | {"n": ONE * n, "k": ONE * k})
    if hasattr(weight, "free_symbols"):
        import sympy

        body = weight.expr if isinstance(weight, sympy.Lambda) else weight
        named = {x.name: x for x in body.free_symbols}
        if body is not weight and {x.name for x in weight.variables} != {"n", "k"}:
            raise InputError("the weight's two variables must be named n and k. Rename them.")
        variables = tuple(named.get(name, sympy.Symbol(name)) for name in "nk")
        return from_code(sympy.Lambda(variables, body))[1]
    try:
        inspect.signature(weight).bind(n=1, k=1)
    except (TypeError, ValueError):
        raise InputError(
            f"the weight {quote(weight)} cannot be called with the keywords n and k. Pass a "
            "function such as lambda n, k: ..., or a formula in n and k."
        ) from None
    return from_code(weight, ("n", "k"))[1]


def _differ(left: Exact, right: Exact, point: Point) -> bool:
    """Opaque terms may hide a relation. They must then agree to 100 digits, or by SymPy's test."""
    if left == right or not (is_opaque(left) or is_opaque(right)):
        return left != right
    from gemexact.algebra.balls import precise
    from gemexact.numerics.numbers import as_ball

    # Next to the point, which may be special, and so inside the domain if that is open.
    near = {x: number + mpq(1, 10**9 + 7**i) for i, (x, number) in enumerate(point.items())}
    with suppress(InputError, ZeroDivisionError), precise(1024):
        a, b = (as_ball(substituted(side, near)) for side in (left, right))
        if not a.overlaps(b) or (a - b).rad() < abs(a) * 1e-100:
            return not a.overlaps(b)
    return not (to_sympy(left) - to_sympy(right)).equals(0)
