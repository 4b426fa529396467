"""Gibbs models from a user's own weights, which are checked as they are used."""

from __future__ import annotations

import inspect
from bisect import bisect
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from typing import Any

from gemexact import limits
from gemexact.algebra.convert import exact, symbols_of
from gemexact.algebra.evaluate import evaluator
from gemexact.algebra.factored import ONE, Exact, Factored, is_opaque, is_symbolic, total
from gemexact.algebra.lazy import to_sympy
from gemexact.algebra.parser import parse
from gemexact.algebra.signs import Condition, can_hold
from gemexact.algebra.text import text
from gemexact.combinatorics.sizes import Size
from gemexact.combinatorics.user_sizes import from_code
from gemexact.errors import InputError, quote
from gemexact.models.kernel import GibbsKernel
from gemexact.models.model import Model
from gemexact.models.parameters import read_parameters, require_domain

_RULE = "V(n, k) = (n - k*alpha)*V(n + 1, k) + V(n + 1, k + 1)"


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

    def __repr__(self) -> str:
        return f"Gibbs({text(self.alpha)}, ...)"

    def _admit(self, value: Exact, n: Size, k: Size) -> Exact:
        self.symbols.admit(value)
        if not can_hold([Condition(value, strict=False), *self.domain]):
            raise InputError(
                f"the weight at (n, k) = ({n}, {k}) is {text(value)[:60]}, which is negative. "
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
        if _differ(whole := sum(rows[-1], ONE - 1), ONE):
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


class _OwnWeights(_Checked):
    def __init__(self, alpha: object, weight: Any) -> None:
        super().__init__(alpha)
        self._given, self._sound = weight, 0  # Rows up to `_sound` are checked whole.
        self._reached: set[int] = set()
        self._raw = lru_cache(maxsize=2**12)(partial(self._call, _function(weight, self.scope)))
        self.weight(1, 1)
        self.symbolic |= is_symbolic(self._raw(2, 1), self._raw(2, 2))
        self.scope |= self.symbols.scope()

    def __reduce__(self) -> tuple[object, ...]:
        return _OwnWeights, (self.alpha, self._given)

    def is_symbolic(self, n: int) -> bool:
        if self.symbolic or n > limits.BLOCKS.symbolic:
            return True
        return is_symbolic(*(self.weight(n, k) for k in range(1, n + 1)))

    def _call(self, function: Callable[[Size, Size], Exact], n: Size, k: Size) -> Exact:
        try:
            value = function(n, k)
        except (InputError, ArithmeticError, LookupError) as error:
            kind = type(error) if isinstance(error, InputError) else InputError
            mend = ". For weights that end, use Gibbs.from_row." * isinstance(error, LookupError)
            raise kind(f"the weight at (n, k) = ({n}, {k}) fails: {error}{mend}") from error
        if is_symbolic(n, k):
            return value
        if is_opaque(value):  # Quotients of gamma functions are often rational.
            value = exact(to_sympy(value).doit().expand(func=True, mul=False, multinomial=False))
        return self._admit(value, n, k)

    def _weight(self, n: Size, k: Size) -> Exact:
        last = min(n, limits.CHECKED_ROWS) if isinstance(n, int) else limits.CHECKED_ROWS
        if _differ(first := self._raw(1, 1), ONE):
            raise InputError(
                f"the weight at (n, k) = (1, 1) is {text(first)[:60]}, and must be 1. "
                "Divide the weights by it."
            )
        for row in range(self._sound + 1, last + 1):
            for j in range(1, row + 1):
                self._require_rule(row, j)
            self._sound = row
        if isinstance(n, int) and isinstance(k, int) and n > self._sound:
            self._require_rule(n - 1, min(k, n - 1))
            self._require_rule(n, k)
            # After a jump, the rule here would miss a break in the rows between.
            far = n > limits.SUMMED_ROW.largest(self.symbolic or is_symbolic(self._raw(n, k)))
            if not far and n > self._sound + 1 and self._reached.isdisjoint((n - 1, n)):
                self._require_total(n)
            self._reached.add(n)
        return self._raw(n, k)

    def _blocks(self, n: int) -> list[Exact]:
        law = super()._blocks(n)
        if n > self._sound and _differ(total(law), ONE):
            self._require_total(n)
        return law

    def _misses_total(self, n: int) -> bool:
        from gemexact.combinatorics.stirling import weighted_stirling_row

        ways = weighted_stirling_row(self.alpha, n, ONE, [ONE] * (n - 1))
        return _differ(total(self._raw(n, k) * x for k, x in enumerate(ways, 1)), ONE)

    def _require_total(self, n: int) -> None:
        """The rule keeps the total mass, so it breaks in the row before one that loses it."""
        if self._misses_total(n):
            row = bisect(range(n), False, lo=self._sound + 1, key=self._misses_total) - 1
            for k in range(1, row + 1):
                self._require_rule(row, k)
            raise InputError(f"the weights at n = {n} give no total of 1. Check them.")

    def _require_rule(self, n: int, k: int) -> None:
        own = self._raw(n, k)
        summed = self._earlier(n, k, self._raw(n + 1, k), self._raw(n + 1, k + 1))
        if _differ(own, summed):
            raise InputError(
                f"the weights break {_RULE} at (n, k) = ({n}, {k}): the sides are "
                f"{text(own)[:60]} and {text(summed)[:60]}. Check the weights, alpha, and that "
                "n and k are not swapped."
            )


def _function(weight: Any, scope: dict[str, Exact]) -> Callable[[Size, Size], Exact]:
    if isinstance(weight, str):
        formula = evaluator(parse(weight))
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
    return from_code(lambda n, k: weight(n=n, k=k))[1]


def _differ(left: Exact, right: Exact) -> bool:
    """Opaque terms may hide a relation, so there a difference has to be shown numerically."""
    if left == right or not (is_opaque(left) or is_opaque(right)):
        return left != right
    from gemexact.algebra.balls import precise
    from gemexact.algebra.enclosure import ball

    gap = to_sympy(left) - to_sympy(right)
    if not (symbols_of(left) or symbols_of(right)):
        try:
            with precise(512):
                return not ball(gap).contains(0)
        except InputError:  # It has no rigorous bound.
            pass
    return gap.equals(0) is False
