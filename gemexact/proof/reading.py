"""What users pass for a statement and its conditions, as text. Text needs no SymPy."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from math import isfinite
from numbers import Real
from typing import TYPE_CHECKING, Any

from gemexact import limits
from gemexact.checker.statement import parse_statement
from gemexact.errors import InputError, quote

if TYPE_CHECKING:
    from gemexact.proof.sympy_input import Reader

TIME_LIMIT = limits.SECONDS


def read_seconds(limit: object) -> float:
    if isinstance(limit, bool) or not isinstance(limit, Real) or not float(limit) > 0:
        raise InputError(f"the time limit {quote(limit)} is not a positive number of seconds.")
    return float(limit) if isfinite(limit) else 1e9


class Input:
    """Reads one statement. `symbols` are the SymPy symbols that came with it."""

    def __init__(self, given: object = None) -> None:
        self._reader: Reader | None = None
        self._given = list(filter(None, self._relations(given)))

    @property
    def reader(self) -> Reader:
        from gemexact.proof.sympy_input import Reader

        self._reader = self._reader or Reader()
        return self._reader

    @property
    def symbols(self) -> dict[str, Any]:
        return self._reader.symbols if self._reader else {}

    def equation(self, statement: object) -> str:
        sympy = sys.modules.get("sympy")
        if isinstance(statement, str):
            return statement
        if isinstance(statement, bool) or (sympy and statement in (sympy.true, sympy.false)):
            raise InputError(
                f"the statement is already {statement}: Python's == or SymPy's Eq has decided it, "
                "without regard to convergence. Pass text, a pair (left, right), or "
                "Eq(left, right, evaluate=False)."
            )
        if sympy and isinstance(statement, sympy.Rel) and statement.rel_op != "==":
            return f" {statement.rel_op} ".join(map(self.side, statement.args))
        sides = statement.args if sympy and isinstance(statement, sympy.Eq) else statement
        if not isinstance(sides, tuple | list) or len(sides) != 2:
            raise InputError(
                f"{quote(statement)} is not an equation. "
                "Pass text, a SymPy Eq or a pair (left, right)."
            )
        return " == ".join(map(self.side, sides))

    def side(self, value: Any) -> str:
        return self.reader.text(value)

    def _relations(self, given: object) -> Iterator[str]:
        if isinstance(given, str):
            yield given.strip().rstrip(",")
        elif isinstance(given, Iterable):
            for part in given:
                yield from self._relations(part)
        elif given is False:
            yield "0 > 0"
        elif given is not None and given is not True:
            yield from self.reader.relations(given)

    def texts(self, equation: str) -> tuple[str, str]:
        """The equation and all its conditions, the assumptions of SymPy symbols included."""
        relations = list(self._given)
        if self._reader:
            relations += (f"function({name})" for name in sorted(self._reader.functions))
            free = set(parse_statement(equation, ", ".join(relations)).symbols)
            relations += self._reader.assumptions(free)
        return equation, ", ".join(relations)
