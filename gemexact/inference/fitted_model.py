"""GEM at an estimate. Its formulas are evaluated exactly there, and their values then enclosed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial, update_wrapper
from inspect import signature
from typing import Any
from uuid import uuid4

import sympy
from flint import arb

from gemexact.algebra.balls import precise
from gemexact.algebra.exact.expressions import Expr
from gemexact.formula.enclosure import enclose
from gemexact.formula.evaluated import Evaluated
from gemexact.formula.latex_notation import Rising
from gemexact.models.core.results import Results
from gemexact.models.families.gem import GEM
from gemexact.models.posterior.balls import BallPosterior
from gemexact.models.table import Table
from gemexact.numerics.unevaluated import Payload
from gemexact.output.mappings import Chances
from gemexact.output.summaries import DIGITS_STORED, readable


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
    if isinstance(value, Chances) and not getattr(value, "digits", 0):
        return Chances(zip(value, map(enclose, value.values())), value.heading)
    if isinstance(value, Table):
        return _EnclosedTable(value)
    if isinstance(value, Results):
        return _Enclosing(value)
    if callable(value):
        return update_wrapper(partial(_enclosed_call, value), value)
    return value


def _enclosed_call(method: Callable[..., Any], *args: Any, **named: Any) -> Any:
    """A method that takes digits computes on balls, which is far quicker than exactly."""
    if "digits" in signature(method).parameters:
        named["digits"] = named.get("digits") or DIGITS_STORED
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

    def __init__(self, roots: Mapping[str, Expr], given: Callable[..., BallPosterior]) -> None:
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
