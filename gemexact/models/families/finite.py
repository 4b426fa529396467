"""Two Gibbs models with finitely many types: the symmetric Dirichlet model, and Gnedin's."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any

from gemexact.algebra.exact.factored import ONE, Exact, Factored, product, variable
from gemexact.algebra.exact.lazy import to_sympy
from gemexact.algebra.exact.signs import Condition
from gemexact.algebra.exact.symbols import symbols_of
from gemexact.algebra.special.factorials import factorial, first_true, rising
from gemexact.combinatorics.sizes import Size, read_size
from gemexact.errors import InputError
from gemexact.models.core.kernel import GibbsKernel, Ratios, TwoParameterKernel, impossible
from gemexact.models.core.parameters import read_parameters, require_domain
from gemexact.models.model import Model
from gemexact.numerics.arithmetic import EXACT, Arithmetic, Number
from gemexact.numerics.feasibility import can_hold

_SEARCHED = 30


class Dirichlet(Model):
    """Draws from m types whose frequencies are symmetric Dirichlet, each with this weight.

    >>> Dirichlet("1/2", 4).blocks(6)
    {1: 33/256, 2: 843/1792, 3: 39/112, 4: 47/896, 5: 0, 6: 0}
    """

    def __init__(self, weight: object, m: object) -> None:
        super().__init__(_Dirichlet(weight, m))


class _Dirichlet(TwoParameterKernel):
    """The weights of GEM at alpha = -weight and theta = m weight."""

    name = "Dirichlet"

    def __init__(self, weight: object, m: object) -> None:
        # The name m is left free, since it is the block size in a pseudo-size.
        parameters = read_parameters(weight=weight, types=read_size(m, "m", least=1))
        each, self.types = parameters.values()
        conditions = [Condition(each), Condition(self.types - 1, strict=False)]
        domain = require_domain(self.name, parameters, conditions, "weight > 0 and m >= 1")
        super().__init__(-each, parameters, domain)
        self.theta = self.types * each
        if isinstance(self.types, Factored) and str(self.types).isidentifier():
            self.integers = [self.types]

    def discovery(self, n: Size, k: int) -> Exact:
        if not isinstance(self.types, Factored) and k > self.types:
            raise impossible(n, k)
        return super().discovery(n, k)


class Gnedin(Model):
    """Gnedin's model with a random number of types. It is Gibbs with alpha = -1.

    >>> Gnedin("1/2").blocks(5)
    {1: 5/9, 2: 10/63, 3: 2/21, 4: 5/63, 5: 1/9}
    """

    def __init__(self, gamma: object, zeta: object = 0) -> None:
        super().__init__(_Gnedin(gamma, zeta))


class _Gnedin(GibbsKernel):
    name = "Gnedin"

    def __init__(self, gamma: object, zeta: object) -> None:
        parameters = read_parameters(gamma=gamma, zeta=zeta)
        self.gamma, self.zeta = parameters.values()
        conditions = [Condition(self.gamma, strict=False), Condition(self._mass(1))]
        needs = "gamma >= 0 and 1 + gamma + zeta > 0"
        super().__init__(-ONE, parameters, require_domain(self.name, parameters, conditions, needs))
        last = self._most_blocks
        self.domain.append(Condition(self._opening(last or 1), strict=False))
        if not can_hold(self.domain) or not self._can_be_valid():
            raise InputError(
                f"the weight of {self!r} at (n, k) = ({(last or 1) + 1}, {(last or 1) + 1}) is "
                f"negative{', or a later one is' * self.symbolic}. Choose them so that "
                "i^2 - gamma*i + zeta stays positive for i = 1, 2, ..., or reaches 0 before it "
                "turns negative."
            )

    def _can_be_valid(self) -> bool:
        """With symbols, the domain speaks of one i. Some of their values must suit every i."""
        gamma, zeta = self.gamma, self.zeta
        if not (symbols_of(gamma) or symbols_of(zeta)):
            return True
        cases = [[3 - gamma], [4 * zeta - gamma**2]]
        for i in {*range(1, _SEARCHED), self._most_blocks or 1}:
            cases.append([self._opening(i), gamma - 2 * i + 1, 2 * i + 1 - gamma])  # The least one.
            cases.append([self._opening(i), -self._opening(i), gamma - 2 * i + 1])  # The first 0.
        for case in cases:
            with suppress(InputError):
                if can_hold([*self.domain, *(Condition(x, strict=False) for x in case)]):
                    return True
        return False

    def _opening(self, k: Size) -> Exact:
        return (k - self.gamma) * k + self.zeta

    def _mass(self, n: Size) -> Exact:
        return (n + self.gamma) * n + self.zeta

    @cached_property
    def _most_blocks(self) -> int | None:
        """The first k at which no table opens. The parabola falls until gamma/2."""
        gamma = 0 if symbols_of(self.gamma) else self.gamma
        vertex = max(int(to_sympy(gamma) + 1 if isinstance(gamma, Factored) else gamma + 1) // 2, 1)
        last = 1 + first_true(
            lambda i: i >= vertex or not can_hold([Condition(self._opening(i + 1)), *self.domain])
        )
        return last if last <= vertex else None

    def _weight(self, n: Size, k: Size) -> Exact:
        return self.later_weight(1, 1, n - 1, k - 1)

    def _product(self, factor: Callable[[Size], Exact], start: Size, length: Size) -> Exact:
        if not isinstance(length, Factored):
            return product(factor(start + i) for i in range(int(length)))
        import sympy

        from gemexact.models.core.general_terms import fresh_name

        i = variable(fresh_name("i", self, start, length))
        ends = map(to_sympy, (i, start, start + length - 1))
        return variable(sympy.Product(to_sympy(factor(i)), tuple(ends)))

    def discovery(self, n: Size, k: int) -> Exact:
        if k > (self._most_blocks or k) or (not self.gamma and n != k):
            raise impossible(n, k)
        return self._opening(k) / self._mass(n) if n else ONE

    def closed_blocks_moment(self, n: Any, r: int, numbers: Arithmetic = EXACT) -> Number | None:
        """At zeta = 0, k P(K_n = k) is a term of the Chu-Vandermonde sum."""
        if self.zeta:
            return None
        front = rising(ONE + n - r, r - 1) * rising(1 - self.gamma, r - 1) / factorial(r - 1)
        below = numbers.rising(numbers.number(1 + self.gamma), n - 1)
        return numbers.number(front) * numbers.factorial(n) / below

    def later_weight(self, n: Size, k: Size, m: Size, j: Size) -> Exact:
        if self.zeta:
            opened, mass = self._product(self._opening, k, j), self._product(self._mass, n, m)
        else:  # The same, in factorials.
            opened = rising(ONE * k, j) * rising(k - self.gamma, j)
            mass = rising(ONE * n, m) * rising(n + self.gamma, m)
        return rising(self.gamma + n - k, m - j) * opened / mass

    def _weight_ratios(self, n: int, k: int, m: int, numbers: Arithmetic) -> Ratios | None:
        if not self.gamma:
            return None
        same = ((self.gamma + n + i - k) / self._mass(n + i) for i in range(m))
        more = (self._opening(k + j) / (self.gamma + n + m - k - j - 1) for j in range(m))
        return numbers.product(map(numbers.number, same)), list(map(numbers.number, more))
