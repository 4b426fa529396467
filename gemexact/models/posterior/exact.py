"""A model with known parameters, given a sample."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from gmpy2 import mpq

from gemexact import limits
from gemexact.algebra.exact.factored import ONE, Exact, Factored, is_symbolic, variable
from gemexact.algebra.exact.factors import split
from gemexact.algebra.exact.lazy import to_sympy
from gemexact.algebra.exact.symbols import Symbols
from gemexact.algebra.special.factorials import reciprocal_powers, rising
from gemexact.combinatorics.sizes import Size, require_own_symbols
from gemexact.errors import InputError
from gemexact.models.core.kernel import GibbsKernel
from gemexact.models.core.results import Results, computed, count_for_digits
from gemexact.models.posterior.base import FEWER_DRAWS, WRITTEN_DRAWS, Formula, Predictive
from gemexact.numerics.arithmetic import EXACT, Arithmetic
from gemexact.output.mappings import Probabilities

if TYPE_CHECKING:
    from gemexact.models.posterior.balls import BallPosterior
    from gemexact.models.posterior.prediction import Prediction
    from gemexact.models.posterior.symbolic import Further

# Longer products stay unevaluated.
FACTORS_WRITTEN = 10_000
SYMBOLIC_FACTORS_WRITTEN = 50


class Posterior(Predictive, Results):
    """Further draws, from `given`. Results are exact, and any count may be a symbol.

    >>> from gemexact import GEM
    >>> GEM("1/2", 1).given((4, 3, 2, 1)).expected_new(5)
    161697/128128
    """

    _table = Probabilities[int]
    _kernel: GibbsKernel

    def __init__(self, kernel: GibbsKernel, sample: Any) -> None:
        super().__init__(kernel.alpha, getattr(kernel, "theta", None), sample)
        if is_symbolic(sample.n, sample.k):
            require_own_symbols((sample.n, sample.k), kernel.symbols)
            kernel.require_room(sample.n)
        if not (kernel.by_rows or is_symbolic(sample.k)):
            kernel.discovery(sample.n, sample.k)  # Weights other than integrals may rule it out.
        self._kernel = kernel

    @property
    def model_text(self) -> str:
        return repr(self._kernel)

    def printable(self, length: int, among: int = 1) -> Predictive:
        if self._kernel.symbolic or not _is_written(length, among):
            return self.balls
        return self.native()

    def predict(self, m: object, level: object = 0.95) -> Prediction:
        """The mean number of new types in m more draws, with an interval."""
        return replace(self.balls.predict(m, level), posterior=self)

    @cached_property
    def balls(self) -> BallPosterior:
        from gemexact.algebra.balls import precise
        from gemexact.numerics.digits import Balls

        self._require_numbers()
        with precise(self._precision()):
            return self._on_balls(Balls(0))

    @property
    def symbols(self) -> list[str]:
        """The names of the symbols in the model and the sample."""
        return sorted(Symbols(self._kernel.symbols, self.counts.n, self.counts.k).scope())

    def _require_numbers(self) -> None:
        if names := self.symbols:
            raise InputError(f"this needs numbers. Give a value for {' and '.join(names)}.")

    def _precision(self) -> int:
        """Exact parameters can cancel no further than they are long."""
        parts = [
            part for x in (self._alpha, self._theta) for part in split(x)[0].as_integer_ratio()
        ]
        return 256 + 4 * max(int(part).bit_length() for part in [*parts, self.counts.n])

    def _on_balls(self, numbers: Any) -> BallPosterior:
        """This posterior at the current precision."""
        from flint import ctx

        from gemexact.models.posterior.balls import BallPosterior

        alpha, theta = map(numbers.number, (self._alpha, self._theta))
        return BallPosterior(alpha, theta, self.counts, ctx.prec, self._kernel)

    def _evaluate(self, formula: Formula, m: Any = 0, digits: object = None) -> Any:
        def compute(numbers: Arithmetic) -> Any:
            value = formula(self._on_balls(numbers)._on(numbers) if numbers.digits else self)
            return value if isinstance(value, dict) else numbers.number(value)

        cancelling = 0
        if digits is not None:
            self._require_numbers()
            cancelling = (count_for_digits(m, "m") * self.counts.n).bit_length()
        value = computed(compute, digits, cancelling)
        if isinstance(value, dict):
            return {key: self._result(item) for key, item in value.items()}
        return self._result(value)

    def _is_general(self, m: Size) -> bool:
        """Whether a result for m draws keeps its general form."""
        if isinstance(m, Factored):
            return True
        return m > WRITTEN_DRAWS and is_symbolic(self.counts.n, self.counts.k)

    def _new_species(self, m: int) -> list[Exact]:
        if self._is_general(m):
            return list(map(self._further(m).new, range(m + 1)))
        return self._kernel.new_blocks(self.counts.n, self.counts.k, m, EXACT)

    def _require_law(self, m: int) -> None:
        if self._is_general(m):
            limits.NEW_SPECIES.require(m, symbolic=True, remedy=f"{FEWER_DRAWS} Give j too.")
        self._kernel.require_law(m, EXACT, limits.NEW_SPECIES, FEWER_DRAWS)

    def _further(self, m: Size, beside: Size = 0) -> Further:
        from gemexact.models.posterior.symbolic import Further

        return Further(self._kernel, self.counts, m, beside)

    def _chance_of_new(self, m: Any, j: Any) -> Any:
        if not isinstance(m - j, Factored) and m - j < 0:
            return 0
        if self._is_general(m) or isinstance(j, Factored):
            return self._further(m, j).new(j)
        return super()._chance_of_new(m, j)

    def _seen(self, m: Any, times: Any) -> Any:
        if is_symbolic(self.counts.n, self.counts.k, m, times):
            return self._further(m, times).seen(times, self._elsewhere)
        return super()._seen(m, times)

    def _expected_new(self, m: Size) -> Exact:
        mean: Exact = super()._expected_new(m)
        if not self._alpha or self._is_written(m, 1, self._alpha):
            return mean
        from sympy import Eq, Piecewise

        scale = self._opening() / self._alpha
        general = to_sympy(scale) * to_sympy(mean / scale) if scale else to_sympy(mean)
        if self._kernel.alpha_may_vanish:  # A product that is not written out keeps its 1/alpha.
            ewens = to_sympy(self._without_discount(m))
            general = Piecewise((ewens, Eq(to_sympy(self._alpha), 0)), (general, True))
        return variable(general) if scale else mean

    def _is_written(self, m: Size, among: int, *values: Exact) -> bool:
        return not self._is_general(m) and _is_written(m, among, *values)

    def _more(self, m: object, role: str = "m") -> Size:
        return self._kernel.index(m, role)

    def _ratio(self, x: Exact, y: Exact, m: Size, among: int = 1) -> Exact:
        if self._is_written(m, among, x, y):
            return rising(ONE * x, m) / rising(ONE * y, m)
        from gemexact.numerics.long_gamma import LongRising

        return variable(LongRising(to_sympy(x), to_sympy(m)) / LongRising(to_sympy(y), to_sympy(m)))

    def _harmonic(self, x: Exact, m: Size) -> Exact:
        if isinstance(m, int) and self._is_written(m, 1, x):
            return reciprocal_powers(x, m)
        from gemexact.numerics.long_gamma import LongPolygamma

        return variable(LongPolygamma(0, to_sympy(x + m)) - LongPolygamma(0, to_sympy(x)))

    def _misses(self, m: int, chance: mpq) -> bool:
        try:
            return self.balls._misses(m, chance)
        except InputError:  # Balls cannot show a tie.
            if not isinstance(now := self._discovery(m), mpq):
                raise
            return bool(now > chance)


def _is_written(m: Size, among: int, *values: Exact) -> bool:
    if isinstance(m, Factored):
        return False
    most = SYMBOLIC_FACTORS_WRITTEN if is_symbolic(*values) else FACTORS_WRITTEN
    return m <= min(most, max(100 * most // among, SYMBOLIC_FACTORS_WRITTEN))
