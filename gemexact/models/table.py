"""A law on every composition of n, as a lazy mapping."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, ItemsView, Iterator, Mapping, ValuesView
from functools import partial
from itertools import chain, islice, repeat
from operator import add
from typing import TYPE_CHECKING, Any, TextIO

from gemexact import limits
from gemexact.algebra.exact.factored import Exact
from gemexact.algebra.exact.lazy import Expr, to_sympy
from gemexact.combinatorics.compositions import rows_of
from gemexact.combinatorics.sizes import Composition, read_count, read_sizes
from gemexact.combinatorics.walk import Block
from gemexact.errors import InputError, LimitError, quote
from gemexact.formula.latex_notation import Rising, read_rising
from gemexact.models.core.kernel import GemKernel
from gemexact.models.laws import ordered_law
from gemexact.models.laws.base import OrderedLaw, Shard, what_works
from gemexact.models.laws.orders import Order, name_of
from gemexact.output.files import format_of, write_whole
from gemexact.output.mappings import ROWS_DISPLAYED, mapping_sheet
from gemexact.output.plots import plot_bars
from gemexact.output.progress import with_progress
from gemexact.output.tables import (
    Sheet,
    framed,
    read_format,
    render,
    render_for_notebook,
    row_writer,
)
from gemexact.output.text_shards import stream_shards

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from matplotlib.figure import Figure


class Table(Mapping[Composition, Expr]):
    """Composition -> probability, in lexicographic order. Nothing is stored."""

    def __init__(self, law: OrderedLaw, n: object, executor: Executor | None = None) -> None:
        self._law, self._executor = law, executor
        self.n = read_count(n)
        self._symbolic = law.is_symbolic(self.n)

    def __reduce__(self) -> tuple[object, ...]:
        """An executor belongs to its process, so a copy has none."""
        return Table, (self._law, self.n)

    def __repr__(self) -> str:
        law = self._law
        given = "" if law.k is None else f", given k = {law.k}"
        return f"<table of the {law.describe(self.n)} {law.outcome}s of {quote(self.n)}{given}>"

    def __len__(self) -> int:
        if (rows := self._law.count(self.n)) > sys.maxsize:
            remedy = what_works(self.n, self._symbolic)
            raise LimitError(f"the table has {self._law.describe(self.n)} rows. {remedy}")
        return rows

    def __eq__(self, other: object) -> bool:
        if self is other or not isinstance(other, Mapping):
            return self is other
        self._law.require(limits.TABLE, self.n)
        return len(self) == len(other) and all(other.get(c) == p for c, p in self.items())

    def __bool__(self) -> bool:
        return True

    def __iter__(self) -> Iterator[Composition]:
        return rows_of(self._law.outcomes(self.n))

    def __contains__(self, key: Any) -> bool:
        try:
            sizes = read_sizes(key)
            return bool(sum(sizes) == self.n) and self._law.holds(sizes)
        except InputError:
            return False

    def __getitem__(self, key: Any) -> Expr:
        sizes = tuple(key) if isinstance(key, Iterator) else key
        if sizes not in self:
            raise KeyError(sizes)
        return to_sympy(self._law.pmf(self._law.model.sizes(sizes)))

    def items(self) -> ItemsView[Composition, Expr]:
        """The pairs of a composition and its probability, computed as they are read."""
        return _Items(self)

    def values(self) -> ValuesView[Expr]:
        """The probabilities, computed as they are read."""
        return _Values(self)

    def _sympy_values(self) -> Iterator[Expr]:
        from gemexact.algebra.exact import expressions

        if self._symbolic:
            blocks = self._law.blocks(self.n, expressions.Multiplier)
            return chain.from_iterable(block.values for block in blocks)
        values = chain.from_iterable(block.values for block in self._law.blocks(self.n))
        return map(expressions.to_sympy, values)

    @property
    def is_large(self) -> bool:
        """Whether working through it takes long enough to be shared among processes."""
        return self._law.count(self.n) * self._law.row_cost(self.n) >= 2**19

    def require_serial(self, *, summed: bool = False) -> None:
        """Raise `LimitError` if it is too large to write, or to sum over, without an executor."""
        self._law.require(self._law.summed if summed else limits.TABLE, self.n)

    def native(self) -> Iterator[tuple[Composition, Exact]]:
        """The same pairs as `items()`, with gmpy2 `mpq` values, for bulk work.

        A value with symbols is a factored product that supports + - * / and prints as text.
        `sympy.sympify` converts either kind exactly.
        """
        if "sympy" in sys.modules:
            import gemexact.algebra.exact.expressions  # noqa: F401  It teaches SymPy these types.
        # With a block's keys made first, the garbage collector untracks each pair at first sight.
        # Otherwise collecting the pairs in a list takes several times as long as making them.
        return chain.from_iterable(
            zip(list(map(add, repeat(prefix), suffixes)), values)
            for prefix, suffixes, values in self._law.blocks(self.n)
        )

    def render(
        self,
        format: str,
        *,
        rising: Rising = True,
        progress: bool = False,
        digits: int = 0,
        executor: Executor | None = None,
    ) -> Iterator[str]:
        """The whole table as pieces of text, latex, csv or json; with `digits`, in decimals."""
        format, executor, law = read_format(format), executor or self._executor, self._law
        rising = read_rising(rising)
        law.require(limits.TABLE if executor is None else limits.SHARDED, self.n)
        law.model.require_room(self.n)
        k = law.k or self.n
        # Each part has one digit or more, and a further one costs it at least 9 points.
        width = k - 1 + min(k * len(str(self.n)), k + (self.n - k) // 9)
        sheet = Sheet(law.outcome, (), width, not self._symbolic, digits=digits)
        prepare = partial(_writer, law, self.n, sheet, format, rising)
        chunks = stream_shards(prepare, law.shards(self.n, executor), executor)
        if progress:
            chunks = with_progress(chunks, len(self), lambda chunk: chunk.count("\n"))
        return framed(sheet, chunks, format)

    def write(
        self,
        file: str | os.PathLike[str] | TextIO,
        format: str | None = None,
        *,
        rising: Rising = True,
        executor: Executor | None = None,
    ) -> None:
        """Stream the table to an open text file, or to a path, whose ending implies the format."""
        render = partial(self.render, rising=rising, executor=executor)
        if isinstance(file, str | os.PathLike):
            write_whole(file, render(format or format_of(file), progress=True))
        else:
            file.writelines(render(format or "text", progress=not file.isatty()))

    def plot(self, beside: Order | None = None) -> Figure:
        """This law beside that of another order: by default appearance, or else uniform."""
        own = self._law
        limits.PLOTTED_ORDERS.require(self.n)
        if beside is None:
            beside = "uniform" if name_of(own.order) == "appearance" else "appearance"
        other = ordered_law(own.model, beside).given(self.n, own.k)
        laws = {
            law.order if isinstance(law.order, str) else name: dict(Table(law, self.n).native())
            for name, law in (("this pseudo-size", own), ("other pseudo-size", other))
        }
        given = "" if own.k is None else f", given k = {own.k}"
        return plot_bars(laws, "block sizes, in order", f"{own.model!r}, n = {self.n}{given}")

    def _typeset(self, rising: Rising) -> str:
        self._law.require(limits.TABLE, self.n)
        self._law.require(limits.TABLE_STRING, self.n, "Stream it with table.write(path).")
        return "".join(self.render("latex", rising=rising))

    def _repr_latex_(self) -> str | None:
        if self.n > 64:  # Even the first rows would not fit a screen.
            return None
        law = self._law
        shown = dict(islice(self.native(), ROWS_DISPLAYED))
        omitted = f"{law.describe(self.n)} rows in all" if law.count(self.n) > len(shown) else ""
        return render_for_notebook(mapping_sheet(shown, law.outcome), omitted)


def listing(order: str, n: object, k: object, format: str, progress: bool) -> Iterator[str]:
    """The outcomes of an order, with k parts if k is not None, as text without probabilities."""
    law, size = ordered_law(GemKernel(0, 1), order), read_count(n)
    law.k = None if k is None else read_count(k, "k")
    law.require(limits.TABLE, size, f"In Python, {law.outcome}s(n, k) is lazy.")
    rows = (Block(*block, ()) for block in law.outcomes(size))
    shown = with_progress(rows, law.count(size) * progress, lambda block: len(block.suffixes))
    return render(Sheet(law.outcome, shown, 0, True, has_values=False), format)


def _writer(
    law: OrderedLaw, n: int, sheet: Sheet, format: str, rising: Rising
) -> Callable[[Shard], Iterator[str]]:
    walk, write = law.walker(n), row_writer(sheet, format, rising)
    return lambda shard: map(write, chain.from_iterable(map(walk, shard)))


class _Items(ItemsView[Composition, Expr]):
    _mapping: Table

    def __iter__(self) -> Iterator[tuple[Composition, Expr]]:
        return zip(self._mapping, self._mapping._sympy_values())


class _Values(ValuesView[Expr]):
    _mapping: Table

    def __iter__(self) -> Iterator[Expr]:
        return self._mapping._sympy_values()
