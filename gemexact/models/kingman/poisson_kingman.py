"""The Poisson-Kingman laws PK(rho), and the negative binomial ones of Ipsen and Maller."""

from __future__ import annotations

from functools import lru_cache

import sympy

from gemexact import limits
from gemexact.algebra.exact.conversion import from_sympy
from gemexact.algebra.exact.expressions import Expr, to_sympy
from gemexact.algebra.exact.factored import ONE, Exact
from gemexact.algebra.exact.signs import Condition
from gemexact.algebra.exact.symbols import Symbols
from gemexact.combinatorics.sizes import Sizes
from gemexact.formula.latex_notation import Rising
from gemexact.models.core.kernel import GemKernel, Kernel
from gemexact.models.core.parameters import read_parameters, require_domain
from gemexact.models.kingman.jumps import Jumps
from gemexact.models.kingman.levy import Levy, Tempered
from gemexact.models.kingman.partition_integrals import KingmanBlocks, KingmanEppf
from gemexact.models.kingman.tempered_kernel import TemperedKernel
from gemexact.models.kingman.user_density import read_levy
from gemexact.models.model import Model
from gemexact.numerics.arithmetic import EXACT, Arithmetic, Number
from gemexact.output.latex import latex


class PoissonKingman(Model, Jumps):
    """The points of a Poisson process on v > 0, divided by their sum T, are the frequencies.

    `levy` is the density rho of the process: `Stable`, `Gamma`, `GeneralizedGamma`,
    `TruncatedStable`, or a formula in v. With r > 0 it is PK^(r)(rho), where rho is multiplied
    by a Gamma(r, 1) variable.

    >>> from gemexact import TruncatedStable
    >>> PoissonKingman(TruncatedStable("1/2"), r=2).eppf((2,))
    -(2 - pi)/(2*pi)
    """

    def __init__(self, levy: object, r: object = None) -> None:
        super().__init__(kernel := _kernel(levy, r))
        self.levy, self._r, self._symbols = kernel.levy, kernel.r, kernel.symbols

    def _typeset(self, rising: Rising) -> str:
        power = "" if self.r is None else f"^{{({latex(self.r, rising=rising)})}}"
        return rf"\mathsf{{PK}}{power}\left({latex(self.levy, rising=rising)}\right)"

    @property
    def r(self) -> Expr | None:
        """The shape of the gamma variable that multiplies the density, or None."""
        return next(iter(self._r), None)


class _KingmanKernel(Kernel):
    levy: Levy
    r: tuple[Expr, ...]

    def __repr__(self) -> str:
        r = "".join(f", r={x}" for x in self.r)
        return f"PoissonKingman({self.levy.source()}{r})"


class _AsGem(_KingmanKernel, GemKernel):
    pass


class _AsGibbs(_KingmanKernel, TemperedKernel):
    pass


class _Exchangeable(_KingmanKernel):
    def eppf(self, sizes: Sizes) -> Exact:
        self.require_room(sum(sizes))
        return _eppf(sizes, self.levy, *self.r) if sizes else ONE

    def _blocks(self, n: int, numbers: Arithmetic) -> list[Number]:
        return [self.block_count(n, k, numbers) for k in range(1, n + 1)]

    def block_count(self, n: int, k: int, numbers: Arithmetic = EXACT) -> Number:
        limits.KINGMAN_BLOCKS.require(n)
        if k in (1, n):  # One set partition, which then cancels in sums.
            return numbers.number(self.eppf((n // k,) * k))
        return numbers.number(from_sympy(KingmanBlocks((n, k), self.levy, *self.r)))


@lru_cache(maxsize=2**12)
def _eppf(sizes: Sizes, levy: Levy, *r: Expr) -> Exact:
    shape = sorted(map(to_sympy, sizes), key=sympy.default_sort_key, reverse=True)
    return from_sympy(KingmanEppf(tuple(shape), levy, *r))


def _kernel(given: object, r: object = None) -> _KingmanKernel:
    """GEM or another Gibbs model where the density makes it one."""
    levy, shape = read_levy(given), {} if r is None else read_parameters(r=r)
    conditions = [*levy.domain, *map(Condition, shape.values())]
    domain = require_domain("PoissonKingman", shape, conditions, "r > 0")
    parameters = levy.parameters | shape
    symbols = Symbols(None, *parameters.values())
    shapes = tuple(map(to_sympy, shape.values()))
    kernel: _KingmanKernel
    if (theta := levy.gem_theta(shapes)) is not None:
        kernel = _AsGem(levy.form.alpha, theta)
    elif isinstance(levy, Tempered):
        kernel = _AsGibbs(levy.form, shapes, parameters)
    else:
        kernel = _Exchangeable(parameters)
        kernel.symbolic = True
    kernel.levy, kernel.r, kernel.domain, kernel.symbols = levy, shapes, domain, symbols
    kernel.scope |= parameters | symbols.scope()
    return kernel
