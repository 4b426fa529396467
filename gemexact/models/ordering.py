"""A model's block sizes in one order, on exact values: evaluated, listed and summed."""

from __future__ import annotations

from collections.abc import Iterator

from gemexact import limits
from gemexact.algebra.factored import Exact, is_symbolic
from gemexact.algebra.special import multinomial
from gemexact.combinatorics.compositions import compositions, describe_count
from gemexact.combinatorics.forms import ProductForm
from gemexact.combinatorics.pseudo_sizes import Affine, PseudoSize, biased_form, simplest
from gemexact.combinatorics.sizes import Sizes, read_count
from gemexact.combinatorics.sums import state_sum, weighted_sum
from gemexact.combinatorics.walk import Block, Lift, walk
from gemexact.models.kernel import GemKernel
from gemexact.models.orders import Order, read_order
from gemexact.models.statistics import Statistic, read_statistic


def what_works(n: int, symbolic: bool) -> str:
    """The jobs that can still be done where listing the compositions cannot."""
    jobs = {
        "one probability (prob, law.pmf)": limits.FORMULA,
        "rows one by one (iterate over law.table(n))": limits.FORMULA,
        "the law of the number of blocks (blocks)": limits.BLOCKS,
        "the total (total)": limits.TOTAL,
    }
    within = [job for job, limit in jobs.items() if n <= limit.largest(symbolic)]
    return f"At this size you can still get {'; '.join(within or ['the moves (crp, ocrp)'])}."


class Ordering:
    """What `Law` and the command line share."""

    def __init__(self, model: GemKernel, order: Order) -> None:
        self.model, self.order = model, order
        self.pseudo_size = read_order(model, order)
        self.form = self._form(self.pseudo_size)

    def __reduce__(self) -> tuple[object, ...]:
        return Ordering, (self.model, self.order)

    def _form(self, pseudo_size: PseudoSize) -> ProductForm:
        return biased_form(self.model.weight, self.model.block_weight, pseudo_size)

    def _simplest_form(self, n: int) -> ProductForm:
        # Beyond any whole table, trying a user's function everywhere would delay the first row.
        if isinstance(self.pseudo_size, Affine) or n > limits.TABLE.rational:
            return self.form
        return self._form(simplest(self.pseudo_size, n))

    def is_symbolic(self, n: int) -> bool:
        """Whether a probability at n may hold a symbol."""
        if self.model.symbolic or isinstance(self.pseudo_size, Affine):
            return self.model.symbolic
        sizes = range(1, min(n, limits.TABLE.rational) + 1)
        return is_symbolic(*(self.pseudo_size.size(nu, m) for nu in sizes for m in sizes[:nu]))

    def pmf(self, sizes: Sizes) -> Exact:
        self.model.require_room(sum(sizes))
        return self.form.value(sizes)

    def oeppf(self, sizes: Sizes) -> Exact:
        return self.pmf(sizes) / multinomial(sizes)

    def blocks(self, n: int, lift: Lift = None) -> Iterator[Block]:
        self.model.require_room(n)
        return walk(self._simplest_form(n), n, lift)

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

    def expect(self, statistic: Statistic | str, n: object) -> Exact:
        n = read_count(n)
        values = read_statistic(statistic, self.model.symbols, self.model.scope)
        size = f", which visits {describe_count(n)} compositions"
        symbolic = self.is_symbolic(n)
        limits.EXPECT.require(n, symbolic=symbolic, size=size, mend=what_works(n, symbolic))
        return weighted_sum(self._simplest_form(n), n, lambda k: values(compositions(n, k)))
