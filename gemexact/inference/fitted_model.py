"""GEM at an estimate. Its formulas are evaluated exactly there, and their values then enclosed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial, update_wrapper
from typing import Any
from uuid import uuid4

import sympy
from flint import arb

from gemexact.algebra.balls import precise
from gemexact.algebra.exact.expressions import Expr
from gemexact.combinatorics.sizes import read_count
from gemexact.formula.enclosure import enclose
from gemexact.formula.evaluated import Evaluated
from gemexact.formula.latex_notation import Rising
from gemexact.models.core.results import Results
from gemexact.models.families.gem import GEM
from gemexact.models.posterior.balls import BallPosterior
from gemexact.models.table import Table
from gemexact.numerics.unevaluated import Payload
from gemexact.output.mappings import Chances
from gemexact.output.summaries import readable


class Root(Evaluated):
    """A parameter's estimate, as a real number that can be enclosed to any number of bits."""

    is_number = is_real = is_commutative = True

    @classmethod
    def of(cls, ball: Callable[[int], arb]) -> Root:
        """The number of which this function gives a ball with so many bits."""
        return cls(Payload(ball, uuid4().int))

    def _ball(self, bits: int) -> arb:
        return self.args[0].value(bits)  # type: ignore[no-any-return]

    _estimate = _ball

    def _sympystr(self, printer: Any = None) -> str:
        return readable(self._ball(53))

    _latex = _sympystr


def _enclosed(value: Any) -> Any:
    if isinstance(value, sympy.Expr):
        return enclose(value)
    if isinstance(value, Chances):
        return Chances(zip(value, map(enclose, value.values())), value.heading)
    if isinstance(value, Table):
        return _EnclosedTable(value)
    if isinstance(value, Results):
        return _Enclosing(value)
    if callable(value):
        return update_wrapper(partial(_enclosed_call, value), value)
    return value


def _enclosed_call(method: Callable[..., Any], *args: Any, **named: Any) -> Any:
    return _enclosed(method(*args, **named))


class _EnclosedTable(Mapping[Any, arb]):
    def __init__(self, table: Table) -> None:
        self._table, self.plot = table, table.plot

    def __getitem__(self, key: Any) -> arb:
        return enclose(self._table[key])

    def __iter__(self) -> Iterator[Any]:
        return iter(self._table)

    def __len__(self) -> int:
        return len(self._table)


class _Enclosing:
    """Has the methods of an exact object, and gives balls."""

    def __init__(self, exact: Any) -> None:
        self._exact = exact

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return _enclosed(getattr(self._exact, name))

    def __dir__(self) -> list[str]:
        return dir(self._exact)

    def __repr__(self) -> str:
        return repr(self._exact)


class FittedGEM(_Enclosing):
    """GEM at exact `roots`. `given` has balls for them, with which long recurrences are quick."""

    def __init__(self, roots: Mapping[str, Expr], given: Callable[[Any], BallPosterior]) -> None:
        super().__init__(GEM(**roots))
        self.given = given

    def _typeset(self, rising: Rising) -> str:
        return str(self._exact._typeset(rising))

    def eppf(self, sizes: Any) -> arb:
        """The EPPF as a ball, by way of its logarithm, which stays short for any counts."""
        logarithm = self._exact.log_eppf(self._exact._kernel.sizes(sizes))
        size = int(abs(enclose(logarithm, 3)).mid().ceil().fmpz())
        with precise():
            return enclose(logarithm, 32 + len(str(size))).exp()

    def blocks_moment(self, n: object, r: object = 1) -> arb:
        """A falling moment of the number of blocks, as a ball."""
        if r != 1 or not (n := read_count(n)):
            return enclose(self._exact.blocks_moment(n, r))
        with precise():
            return arb(1) + self.given((1,)).expected_new(n - 1)  # type: ignore[no-any-return]

    def blocks(self, n: int) -> Chances[int]:
        """The law of the number of blocks, in balls."""
        if not (n := read_count(n)):
            return Chances({0: arb(1)}, "k")
        return Chances(enumerate(self.given((1,)).new_species(n - 1).values(), 1), "k")
