"""A Gibbs model in a pseudo-size order is a product form, whose readers share work among rows."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from gemexact import limits
from gemexact.algebra.factored import Exact
from gemexact.combinatorics.compositions import compositions
from gemexact.combinatorics.forms import ProductForm
from gemexact.combinatorics.pseudo_sizes import Affine, PseudoSize, biased_form, simplest
from gemexact.combinatorics.sizes import Sizes, read_count
from gemexact.combinatorics.sums import grouped_sum, state_sum, weighted_sum
from gemexact.combinatorics.walk import Block, Lift, walk, walk_blocks
from gemexact.models.kernel import GibbsKernel
from gemexact.models.ordering import Ordering, Values


class ProductOrdering(Ordering):
    model: GibbsKernel
    summed = limits.EXPECT

    def _prepare(self) -> None:
        super()._prepare()
        self.form = self._form(self.pseudo_size)

    def _form(self, pseudo_size: PseudoSize) -> ProductForm:
        model = self.model
        return biased_form(
            lambda n, k: model.weight(n, k) * self.scale, model.block_weight, pseudo_size
        )

    def _simplest_form(self, n: int) -> ProductForm:
        # Beyond any whole table, trying a user's function everywhere would delay the first row.
        if isinstance(self.pseudo_size, Affine) or n > limits.TABLE.rational:
            return self.form
        return self._form(simplest(self.pseudo_size, n))

    def _pmf(self, sizes: Sizes) -> Exact:
        return self.form.value(sizes)

    def blocks(self, n: int, lift: Lift = None) -> Iterator[Block]:
        self.model.require_room(n)
        form = self._simplest_form(n)
        return walk(form, n, lift) if self.k is None else walk_blocks(form, self.keys(n), lift)

    def total(self, n: object) -> Exact:
        from gemexact.combinatorics.packed_sum import packed_total

        n = read_count(n)
        symbolic = self.is_symbolic(n)
        limits.TOTAL.require(n, symbolic=symbolic)
        pseudo_size = simplest(self.pseudo_size, n)
        if n and isinstance(pseudo_size, Affine):
            result = packed_total(self.model.weight, self.model.block_weight, pseudo_size, n)
            if result is not None:
                return result
        limits.STATE_SUM.require(n, symbolic=symbolic)
        return state_sum(self._form(pseudo_size), n)

    def _by_length(self, values: Values, n: int) -> Iterator[tuple[int, Any]]:
        return ((k, values(compositions(n, k))) for k in range(n + 1) if self.k in (None, k))

    def _mean(self, values: Values, n: int) -> Exact:
        if n > limits.TABLE.rational:  # With a k: the sums below would nest too deep.
            return super()._mean(values, n)
        return weighted_sum(self._simplest_form(n), n, self._by_length(values, n))

    def _grouped(self, values: Values, n: int) -> dict[Any, Exact]:
        if n > limits.TABLE.rational:
            return super()._grouped(values, n)
        return grouped_sum(self._simplest_form(n), n, self._by_length(values, n))
