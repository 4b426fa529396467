"""Models on exact values: any exchangeable partition, those of Gibbs form, and GEM.

Equation numbers refer to Pitman and Yakubovich. A kernel is the part of a model that computes, and
loads no SymPy unless its input needs it.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from math import comb
from operator import mul
from typing import Any, TypeAlias

from gemexact import limits
from gemexact.algebra.exact.factored import ONE, Exact, is_symbolic, product, total
from gemexact.algebra.exact.signs import Condition, may_hold
from gemexact.algebra.exact.symbols import Symbols
from gemexact.algebra.exact.text import text
from gemexact.algebra.special.factorials import factorial, rising
from gemexact.combinatorics.partitions import partitions, shape_weight
from gemexact.combinatorics.sizes import (
    Size,
    Sizes,
    read_count,
    read_size,
    read_sizes,
    require_fillable,
    require_own_symbols,
)
from gemexact.errors import InputError, quote
from gemexact.models.core.parameters import gem_domain, read_parameters
from gemexact.numerics.arithmetic import EXACT, Arithmetic, Number
from gemexact.numerics.feasibility import can_hold

# V_{k:n+m}/V_{k:n}, and the ratios V_{k+j+1:n+m}/V_{k+j:n+m} for j < m.
Ratios: TypeAlias = tuple[Number, list[Number]]


class Kernel(ABC):
    """An exchangeable random partition. Everything else follows from its `eppf`."""

    name = ""
    # If it is a mixture: each weight with its model.
    components: Sequence[tuple[Exact, Kernel]] = ()
    integers: Sequence[Exact] = ()  # The symbols that stand for whole numbers.

    def __init__(self, parameters: Mapping[str, Exact], domain: Iterable[Condition] = ()) -> None:
        self.parameters, self.domain = dict(parameters), list(domain)
        # Whether values may be other than rational. Set it if the parameters do not show that.
        self.symbolic = is_symbolic(*parameters.values())
        self.symbols = Symbols(None, *parameters.values())
        # In formula text, a parameter's name is its value, unless that is made from the name.
        self.scope = self.parameters | self.symbols.scope()

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(map(text, self.parameters.values()))})"

    @abstractmethod
    def eppf(self, sizes: Sizes) -> Exact:
        """The probability of one set partition with these block sizes."""

    def is_symbolic(self, n: int) -> bool:
        """Whether a probability for n points may be other than rational."""
        return self.symbolic

    def conditions(self) -> list[Condition]:
        """The domain, and whatever else the symbols are known to have to meet."""
        return [*self.domain, *(x for _, part in self.components for x in part.conditions())]

    def sizes(self, parts: Iterable[object] | str) -> Sizes:
        """A user's block sizes, whose symbols must not be parameters."""
        return read_sizes(parts, self.symbols)

    def index(self, value: object, role: str, least: int = 0) -> Size:
        """One count or position, which may be a formula in symbols that are no parameters."""
        size = read_size(value, role, least)
        require_own_symbols((size,), self.symbols)
        return size

    def require_room(self, n: Size, role: str = "") -> None:
        """Refuse an n past the limit of one formula. `role` says what n stands for."""
        if isinstance(n, int):
            remedy = f"Here n stands for {role}. Use a smaller one." if role else ""
            limits.FORMULA.require(n, symbolic=self.symbolic, remedy=remedy)

    def blocks(self, n: object, numbers: Arithmetic = EXACT) -> dict[int, Number]:
        """k -> P(K_n = k)."""
        n = read_count(n)
        return dict(enumerate(self._blocks(n, numbers), 1)) if n else {0: numbers.number(1)}

    def _blocks(self, n: int, numbers: Arithmetic) -> list[Number]:
        limits.SHAPES.require(n, symbolic=self.symbolic)
        share, terms = shape_weight(lambda m: ONE), defaultdict(list)
        for shape in partitions(n):
            terms[len(shape)].append(share(shape) * self.eppf(shape))
        return [numbers.number(factorial(n) * total(terms[k])) for k in range(1, n + 1)]

    def block_count(self, n: int, k: int, numbers: Arithmetic = EXACT) -> Number:
        """P(K_n = k), for 1 <= k <= n."""
        return numbers.number(self.blocks(n)[k])

    def closed_blocks_moment(self, n: Any, r: int, numbers: Arithmetic = EXACT) -> Number | None:
        """The rth falling moment of K_n, for r >= 1, if the model has one product for it."""
        return None

    def gibbs(self, job: str) -> GibbsKernel:
        """This model, if it is Gibbs. Otherwise the error says that `job` needs one."""
        if not isinstance(self, GibbsKernel):
            raise InputError(f"{job} needs a Gibbs model, and {self!r} is none.")
        return self

    def gem(self, job: str) -> GemKernel:
        """This model, if it is GEM. Otherwise the error says that `job` needs that."""
        if not isinstance(self, GemKernel):
            raise InputError(f"{job} is for GEM only, and not for {self!r}.")
        return self


class GibbsKernel(Kernel):
    """p(n_1, ..., n_k) = V_{k:n} prod w(n_i), (2.12). A model gives `alpha` and `_weight`."""

    # Whether the weights are unevaluated numbers that are best enclosed a row at a time.
    by_rows = False

    def __init__(
        self, alpha: Exact, parameters: Mapping[str, Exact], domain: Iterable[Condition] = ()
    ) -> None:
        super().__init__(parameters, domain)
        self.alpha = alpha
        self.scope.setdefault("alpha", alpha)
        self.block_weight = lru_cache(maxsize=256)(self._block_weight)
        self.weight = lru_cache(maxsize=256)(lambda n, k: self._weight(n, k) if n else ONE)

    def __getstate__(self) -> dict[str, Any]:
        return {name: x for name, x in vars(self).items() if name not in ("weight", "block_weight")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        GibbsKernel.__init__(self, state["alpha"], {})
        vars(self).update(state)

    @cached_property
    def allows_positive_alpha(self) -> bool:
        """Whether alpha >= 0 anywhere in the domain."""
        return can_hold([Condition(self.alpha, strict=False), *self.domain])

    @cached_property
    def alpha_may_vanish(self) -> bool:
        """Whether the domain may include alpha = 0."""
        sides = (Condition(x, strict=False) for x in (self.alpha, -self.alpha))
        return may_hold([*sides, *self.domain])

    def _block_weight(self, m: Size) -> Exact:
        """w(m), (2.13)."""
        return rising(1 - self.alpha, m - 1)

    @abstractmethod
    def _weight(self, n: Size, k: Size) -> Exact:
        """V_{k:n}, for 1 <= k <= n."""

    def checked_weight(self, n: object, k: object) -> Exact:
        """V_{k:n} at a user's n and k."""
        n, k = read_size(n, "n"), read_size(k, "k")
        require_own_symbols((n, k), self.symbols)
        require_fillable(n, k)
        self.require_room(n)
        return self.weight(n, k)

    def eppf(self, sizes: Sizes) -> Exact:
        self.require_room(sum(sizes))
        return self.weight(sum(sizes), len(sizes)) * product(map(self.block_weight, sizes))

    def discovery(self, n: Size, k: int) -> Exact:
        """The chance p_{k:n} that the next customer opens a table, (2.16)."""
        self.require_room(n)
        if not (before := self.weight(n, k)):
            raise impossible(n, k)
        return self.weight(n + 1, k + 1) / before

    def _blocks(self, n: int, numbers: Arithmetic) -> list[Number]:
        """P(K_n = k) = V_{k:n} S(n, k)."""
        self.require_law(n, numbers, limits.BLOCKS)
        return self.new_blocks(1, 1, n - 1, numbers)

    def require_law(
        self, n: int, numbers: Arithmetic, exact: limits.Limit, remedy: str = ""
    ) -> None:
        """Refuse a law of n entries past the `exact` limit, or past that of a law in digits."""
        if numbers.digits:
            limits.LONG_LAW.require(n, remedy=remedy)
        else:
            symbolic = is_symbolic(self.alpha) if self.by_rows else self.symbolic
            remedy += " Ask for digits, which reach further, or use a smaller one."
            exact.require(n, symbolic=symbolic, remedy=remedy.strip())

    def new_blocks(self, n: int, k: int, m: int, numbers: Arithmetic) -> list[Number]:
        """The chances that m more points add 0, ..., m blocks to the k blocks of n points."""
        alpha = numbers.number(self.alpha)
        if ratios := self._weight_ratios(n, k, m, numbers):
            return numbers.stirling_row(alpha, n, k, m, *ratios)
        weights = self.later_weights(n, k, m, numbers)
        return list(map(mul, weights, numbers.stirling_row(alpha, n, k, m)))

    def later_weights(self, n: int, k: int, m: int, numbers: Arithmetic) -> list[Number]:
        """V_{k+j:n+m}/V_{k:n} for j = 0..m."""
        if ratios := self._weight_ratios(n, k, m, numbers):
            return list(accumulate(ratios[1], mul, initial=ratios[0]))
        limits.BLOCKS.require(m, remedy="This model's weights come one by one. Use fewer points.")
        if is_symbolic(n, k):
            return [self.later_weight(n, k, m, j) for j in range(m + 1)]
        before = numbers.number(self.weight(n, k))
        return [numbers.number(self.weight(n + m, k + j)) / before for j in range(m + 1)]

    def later_weight(self, n: Size, k: Size, m: Size, j: Size) -> Exact:
        """V_{k+j:n+m}/V_{k:n}, for 0 <= j <= m. Any of the four may be symbolic."""
        return self.weight(n + m, k + j) / self.weight(n, k)

    def _weight_ratios(self, n: int, k: int, m: int, numbers: Arithmetic) -> Ratios | None:
        """The ratios of the weights, if they are short: a law is then much faster."""
        return None

    def block_count(self, n: int, k: int, numbers: Arithmetic = EXACT) -> Number:
        self.require_room(n)
        ways = numbers.stirling_number(n, k, numbers.number(self.alpha))
        return numbers.number(self.weight(n, k)) * ways

    def closed_tables(self, n: Any, others: Any, r: Any, numbers: Arithmetic = EXACT) -> Number:
        """The sum over k of V_{k+r:n} S(others, k): the other customers avoid r given tables."""
        if not others:
            return numbers.number(self.weight(n, r))
        self.require_law(others, numbers, limits.BLOCKS)
        row = numbers.stirling_row(numbers.number(self.alpha), 1, 1, others - 1)
        return numbers.total(map(mul, self.later_weights(1, 1, n - 1, numbers)[r:], row))


class TwoParameterKernel(GibbsKernel):
    """The weights (2.15), which GEM shares with the symmetric Dirichlet model."""

    theta: Exact

    def _weight(self, n: Size, k: Size) -> Exact:
        """Unlike the form with theta/alpha in (4.3), it holds at alpha = 0."""
        alpha, theta = self.alpha, self.theta
        return rising(theta + alpha, k - 1, alpha) / rising(theta + 1, n - 1)

    def opening(self, k: Size) -> Exact:
        """V_{k+1:n}/V_{k:n}."""
        return self.theta + k * self.alpha

    def discovery(self, n: Size, k: int) -> Exact:
        """The chance (2.19) that the next customer opens a table."""
        return self.opening(k) / (self.theta + n) if n else ONE

    def later_weight(self, n: Size, k: Size, m: Size, j: Size) -> Exact:
        return rising(self.opening(k), j, self.alpha) / rising(self.theta + n, m)

    def _weight_ratios(self, n: int, k: int, m: int, numbers: Arithmetic) -> Ratios:
        return two_parameter_ratios(self.alpha, self.theta, n, k, m, numbers)

    def closed_tables(self, n: Any, others: Any, r: Any, numbers: Arithmetic = EXACT) -> Number:
        alpha, theta, number = self.alpha, self.theta, numbers.number
        rest = numbers.rising(number(theta + r * alpha), others)
        return (
            number(rising(theta + alpha, r - 1, alpha))
            * rest
            / numbers.rising(number(theta + 1), n - 1)
        )

    def moment_differences(
        self, n: Any, r: int, numbers: Arithmetic = EXACT
    ) -> tuple[Number, list[Number]]:
        """A factor and terms whose sum, times it, is the rth falling moment of K_n, if alpha != 0.

        They are (theta/alpha)_r, and the rth difference of i -> (theta + i alpha)_n/(theta)_n.
        A factor theta is moved from the first to the second, so that both hold at theta = 0.
        """
        alpha, theta, number = self.alpha, self.theta, numbers.number
        below = numbers.rising(number(theta + 1), n - 1)
        ratios = [numbers.rising(number(self.opening(i)), n) / below for i in range(1, r + 1)]
        terms = [(-1) ** (r - i) * comb(r, i) * x for i, x in enumerate([number(theta), *ratios])]
        return number(rising(theta + alpha, r - 1, alpha) / alpha**r), terms


class GemKernel(TwoParameterKernel):
    """GEM(alpha, theta) on exact values."""

    name = "GEM"

    def __init__(self, alpha: object = "alpha", theta: object = "theta") -> None:
        parameters = read_parameters(alpha=alpha, theta=theta)
        discount, self.theta = parameters.values()
        super().__init__(discount, parameters, gem_domain(discount, self.theta))


def two_parameter_ratios(
    alpha: Number, theta: Number, n: int, k: int, m: int, numbers: Arithmetic
) -> Ratios:
    """The ratios of the weights (2.15). With exact parameters, one that is 0 is exactly so."""
    openings = [numbers.number(theta + (k + j) * alpha) for j in range(m)]
    return 1 / numbers.rising(numbers.number(theta + n), m), openings


def impossible(n: Size, k: int) -> InputError:
    """The error for conditioning on k blocks among n points, where that has probability 0."""
    return InputError(
        f"in this model, k = {k:,} blocks among n = {quote(n)} points have probability 0, so "
        "nothing can be conditioned on them. Choose a number of blocks that can occur."
    )
