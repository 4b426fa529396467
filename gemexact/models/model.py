"""What every model offers, with SymPy values in and out."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, overload

from gemexact.algebra.exact.factored import is_symbolic
from gemexact.algebra.exact.lazy import Expr, to_sympy
from gemexact.combinatorics.sizes import read_count, read_size
from gemexact.combinatorics.user_sizes import exact_pseudo_size_product
from gemexact.errors import InputError
from gemexact.formula.latex_names import escape
from gemexact.formula.latex_notation import Rising
from gemexact.models.block_counts import moments
from gemexact.models.core.kernel import Kernel, TwoParameterKernel
from gemexact.models.core.lacking import Lacking
from gemexact.models.core.results import Results, computed
from gemexact.models.gem_sticks import sticks
from gemexact.models.law import Law, is_symbolic_composition
from gemexact.models.laws import ordered_law, restaurants
from gemexact.models.laws.orders import Order
from gemexact.models.laws.restaurants import Move
from gemexact.output.latex import latex
from gemexact.output.mappings import Probabilities

if TYPE_CHECKING:
    from gemexact.models.core.composition import Composition
    from gemexact.models.posterior.exact import Posterior


class Model(Results, Lacking):
    """An exchangeable random partition. Equation numbers refer to Pitman and Yakubovich."""

    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel

    def __repr__(self) -> str:
        return repr(self._kernel)

    def _typeset(self, rising: Rising) -> str:
        values = tuple(to_sympy(value).doit() for value in self._kernel.parameters.values())
        return rf"\mathsf{{{escape(self._kernel.name)}}}{latex(values, rising=rising)}"

    def _repr_latex_(self) -> str:
        return f"${self._typeset(True)}$"

    @property
    def alpha(self) -> Expr:
        """The discount of a Gibbs model."""
        return to_sympy(self._kernel.gibbs("alpha").alpha).doit()

    @property
    def domain(self) -> Any:
        """Where the symbols range, as a SymPy condition."""
        import sympy

        sides = ((to_sympy(value), strict) for value, strict in self._kernel.domain)
        whole = (sympy.Contains(to_sympy(x), sympy.Integers) for x in self._kernel.integers)
        return sympy.And(*(side > 0 if strict else side >= 0 for side, strict in sides), *whole)

    def eppf(self, sizes: Iterable[object] | Composition) -> Expr:
        """The probability of one set partition with these block sizes, (2.12)."""
        if is_symbolic_composition(sizes):
            from gemexact.models.laws.general_formula import general_eppf

            return sizes.at(general_eppf(self._kernel.gibbs("a general formula")))
        return self._result(self._kernel.eppf(self._kernel.sizes(sizes)))

    def log_eppf(self, counts: Iterable[object]) -> Expr:
        """The logarithm of `eppf`, in a form that stays short for counts of any size."""
        from gemexact.models.posterior.likelihood import log_eppf

        return log_eppf(self._kernel, counts)

    @cached_property
    def _value_order(self) -> Law:
        return self.ordered("value")

    def oeppf(self, sizes: Iterable[object] | Composition) -> Expr:
        """The probability of one ordered set partition in value order: (3.1), no multinomial."""
        return self._alike(self._value_order).oeppf(sizes)

    def weight(self, *, n: object, k: object) -> Expr:
        """The Gibbs weight V_{k:n}, (2.15)."""
        return self._result(self._kernel.gibbs("a weight").checked_weight(n, k))

    def crp(self, sizes: Iterable[object] | Composition) -> Probabilities[Move]:
        """The next customer's moves, from tables in order of appearance: (2.16)-(2.19).

        At `Composition()` there are two, "join" at the position j and "open" at k + 1.
        """
        return self._moves(sizes, ordered=False)

    def ocrp(self, sizes: Iterable[object] | Composition) -> Probabilities[Move]:
        """The next customer's moves, from tables in order of value: (3.3) and (3.4).

        At `Composition()` there are two, "open" and "join", both at the position j.
        """
        return self._moves(sizes, ordered=True)

    def _moves(
        self, sizes: Iterable[object] | Composition, *, ordered: bool
    ) -> Probabilities[Move]:
        if is_symbolic_composition(sizes):
            from gemexact.models.laws.general_formula import general_moves

            return general_moves(self._kernel, sizes, ordered=ordered)
        moves = restaurants.ocrp if ordered else restaurants.crp
        return self._probabilities(moves(self._kernel, self._kernel.sizes(sizes)), "move")

    def oldest(self, sizes: Iterable[object]) -> Probabilities[int]:
        """Position -> the chance that this block holds the lowest value, Corollary 1.2."""
        return self._probabilities(
            sticks.oldest(self._kernel, self._kernel.sizes(sizes)), "position"
        )

    @overload
    def blocks(self, n: int, *, digits: int | None = None) -> Probabilities[int]: ...

    @overload
    def blocks(self, n: object, k: object, *, digits: int | None = None) -> Expr: ...

    def blocks(self, n: object, k: object = None, *, digits: int | None = None) -> Any:
        """The law of the number of blocks, k -> P(K_n = k), or with a k that probability alone.

        For one probability, n and k may be symbols, which stand for any 1 <= k <= n.
        With `digits`, here as in other methods, a result is a ball that has so many.

        >>> from gemexact import GEM
        >>> GEM("1/2", 1).blocks(10, k=4), GEM("1/2", 1).blocks(2, digits=3)
        (5005/32768, {1: 0.250, 2: 0.750})
        """
        kernel = self._kernel
        if k is None:
            if is_symbolic(read_size(n, "n")):
                raise InputError("the law at a symbolic n has no list. Give k too, as a symbol.")
            return self._probabilities(computed(partial(kernel.blocks, n), digits), "k", digits)
        return self._result(computed(partial(moments.block_count, kernel, n, k), digits))

    def blocks_moment(
        self, n: object, r: object = 1, *, equals: object = None, digits: int | None = None
    ) -> Expr:
        """E K_n (K_n - 1) ... (K_n - r + 1). n may be a symbol.

        With `equals`, the result is a ball for the alpha or theta of GEM that was left out: its
        value at which E K_n equals that number.

        >>> from gemexact import GEM
        >>> GEM(alpha="1/2").blocks_moment(100, equals=20).str(10, radius=False)
        '0.9070015540'
        """
        if equals is None:
            return self._result(
                computed(partial(moments.blocks_moment, self._kernel, n, r), digits)
            )
        from gemexact.models.posterior.calibration import parameter_for_mean

        if read_count(r, "r") != 1:
            raise InputError("a parameter is found from the mean alone. Leave r out.")
        return parameter_for_mean(self._kernel.gem("solving for a parameter"), n, equals, digits)

    def spectrum(self, n: object, j: object, r: object = 1, *, digits: int | None = None) -> Expr:
        """The rth falling moment of the number of blocks of size j. All three may be symbols."""
        return self._result(computed(partial(moments.spectrum, self._kernel, n, j, r), digits))

    def additive(
        self,
        g: Callable[[int], object] | str,
        n: int,
        k: int | None = None,
        *,
        digits: int | None = None,
    ) -> Probabilities[Any]:
        """The law of g(n_1) + ... + g(n_K), given K_n = k if there is a k.

        >>> from gemexact import GEM
        >>> GEM(0, 1).additive(lambda m: m**2, n=4, k=2)
        {8: 3/11, 10: 8/11}
        """
        law = self.ordered("ranked")._statistics(n, k, None).additive(g, digits)
        return self._probabilities(law, "value", digits)

    def given(
        self,
        counts: Iterable[object] | Composition | None = None,
        *,
        n: object = None,
        k: object = None,
    ) -> Posterior:
        """What further draws from a Gibbs model bring, with its parameters taken as known.

        The sample is its counts, `Composition()` for any counts, or only the numbers n of draws
        and k of types, which may be symbols.
        """
        from gemexact.models.posterior.base import read_sample
        from gemexact.models.posterior.exact import Posterior

        kernel = self._kernel.gibbs("a posterior")
        if is_symbolic_composition(counts) and n is k is None:
            from gemexact.models.posterior.symbolic import any_counts

            sample = any_counts(counts)
        else:
            sample = read_sample(counts, n, k, kernel.index)
        if isinstance(kernel, TwoParameterKernel):
            return self._alike(Posterior(kernel, sample))
        from gemexact.models.posterior.gibbs import GibbsPosterior

        return self._alike(GibbsPosterior(kernel, sample))

    def pseudo_size_product(self, sizes: Iterable[object], pseudo_size: Order) -> Expr:
        """`gemexact.pseudo_size_product`, where text may name this model's parameters."""
        parts, scope = self._kernel.sizes(sizes), self._kernel.scope
        return self._result(exact_pseudo_size_product(parts, pseudo_size, scope))

    def ordered(self, order: Order = "value") -> Law:
        """The law of the block sizes in an order.

        It is "value", "appearance", "uniform", "regenerative", "ranked", or a pseudo-size: a
        function of the block size m, or of (nu, m), or text such as "m - alpha".
        """
        return self._alike(Law(ordered_law(self._kernel, order)))

    def sample_labels(
        self,
        n: int,
        size: int | None = None,
        *,
        seed: object = None,
        k: int | None = None,
        order: Order = "appearance",
    ) -> Any:
        """The table of each of n customers, drawn exactly: a tuple, or a list of `size` tuples.

        Tables are numbered from 1 in `order`. By appearance this is the Chinese restaurant, and
        by value the ordered one.
        """
        draws = self.ordered(order).draws(n, 1 if size is None else size, seed, k, labels=True)
        return next(draws) if size is None else list(draws)
