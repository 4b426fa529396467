"""The law of the block sizes in one order."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

from gemexact.algebra.lazy import Expr, to_sympy
from gemexact.errors import InputError
from gemexact.models.ordering import Ordering
from gemexact.models.statistics import Statistic
from gemexact.models.table import Table

if TYPE_CHECKING:
    from typing_extensions import TypeIs

    from gemexact.models.formula import Formula
    from gemexact.models.symbolic import Composition


def is_symbolic_composition(sizes: object) -> TypeIs[Composition]:
    """Its class needs SymPy, so if that is not loaded, this is none."""
    module = sys.modules.get("gemexact.models.symbolic")
    return module is not None and isinstance(sizes, module.Composition)


class Law:
    """A law on compositions, from `GEM.ordered`. Results are exact SymPy expressions."""

    def __init__(self, ordering: Ordering) -> None:
        self._ordering = ordering

    def __repr__(self) -> str:
        return f"{self._ordering.model!r}.ordered({self._ordering.order!r})"

    def pmf(self, sizes: Iterable[object] | Composition) -> Expr:
        """The probability that the block sizes come in this order, (2.11)."""
        if is_symbolic_composition(sizes):
            return sizes.at(self.formula())
        return to_sympy(self._ordering.pmf(self._ordering.model.sizes(sizes)))

    def oeppf(self, sizes: Iterable[object] | Composition) -> Expr:
        """The probability of one ordered set partition with these sizes: pmf over multinomial."""
        if is_symbolic_composition(sizes):
            from gemexact.models.formula import general_multinomial

            return sizes.at(self.formula().expression / general_multinomial())
        return to_sympy(self._ordering.oeppf(self._ordering.model.sizes(sizes)))

    def table(self, n: int) -> Table:
        """A lazy mapping from each composition of n to its probability."""
        return Table(self._ordering, n)

    def total(self, n: int) -> Expr:
        """The sum of `pmf` over the compositions of n, computed without listing them."""
        return to_sympy(self._ordering.total(n))

    def expect(self, statistic: Statistic | str, n: int) -> Expr:
        """The mean of a function of the composition of n.

        >>> from gemexact import GEM
        >>> GEM("1/3", "2/5").ordered("value").expect(len, n=2)
        32/21
        """
        return to_sympy(self._ordering.expect(statistic, n))

    def formula(self) -> Formula:
        """The general term, for `latex()` and `prove()`."""
        from gemexact.models.formula import general_formula

        return general_formula(self._ordering)

    def _typeset(self, rising: bool) -> str:
        return self.formula()._typeset(rising)

    def _repr_latex_(self) -> str | None:
        try:
            return self.formula()._repr_latex_()
        except InputError:  # A function that cannot be traced has no general term.
            return None
