"""What users pass for a statement and its conditions, as text. Text needs no SymPy."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import isfinite
from numbers import Real
from typing import TYPE_CHECKING, Any

from gemexact import limits
from gemexact.checker.statement import parse_statement
from gemexact.errors import InputError, quote
from gemexact.formula.reading import plain, plain_conditions
from gemexact.proof.verdict import Verdict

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
        self._notes: list[str] = []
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
            return self.formula(statement)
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
        return self.reader.text(self.formula(value) if isinstance(value, str) else value)

    def formula(self, text: str) -> str:
        """Plain text or LaTeX as plain text. The conditions tell functions from symbols."""
        functions = self._reader.functions if self._reader else ()
        found = plain(text, functions=functions, given=", ".join(self._given))
        self._notes += found.notes
        return found.text

    def noted(self, verdict: Verdict) -> Verdict:
        """The verdict with the conventions by which its LaTeX was read, in its scope."""
        if not (notes := tuple(dict.fromkeys(self._notes))):
            return verdict
        scope = f"{verdict.scope}; in the LaTeX, {'; '.join(notes)}".removeprefix("; ")
        return replace(verdict, scope=scope, provisos=(*verdict.provisos, *notes))

    def _relations(self, given: object) -> Iterator[str]:
        if isinstance(given, str):
            if given.endswith(" is defined"):  # A condition from `summation`.
                given = f"abs({given.removesuffix(' is defined')}) >= 0"
            found = plain_conditions(given.strip())
            self._notes += found.notes
            yield found.text.rstrip(",")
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
