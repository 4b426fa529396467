"""What was shown about a statement, and no more."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from enum import StrEnum
from fractions import Fraction
from typing import Any, Generic, NoReturn, TypeVar, cast

from gemexact.output.latex_formula import mixed_latex
from gemexact.output.latex_names import escape

T = TypeVar("T")


class Status(StrEnum):
    REFUTED = "refuted"
    PROVED = "proved"
    CONDITIONAL = "conditional"
    CHECKED = "checked"
    UNDECIDED = "undecided"


class _Later(Generic[T]):
    """A field that may be given as a function: wording a proof costs as much as checking it."""

    def __init__(self, default: T) -> None:
        self._default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, verdict: object, owner: type) -> T:
        if verdict is None:
            return self._default
        if callable(value := vars(verdict)[self._name]):
            value = vars(verdict)[self._name] = value()
        return cast(T, value)

    def __set__(self, verdict: object, value: T | Callable[[], T]) -> None:
        vars(verdict)[self._name] = value


@dataclass(frozen=True)
class Verdict:
    """`scope` says which cases were covered, and `assumes` what was taken on trust.

    `steps` are the lines of a proof, with formulas between backquotes. Where a source misprints
    a statement, the verdict on the corrected one holds that on the printed one as `misprint`.
    """

    status: Status
    statement: str
    method: str
    scope: _Later[str] = _Later("")
    label: str = ""
    counterexample: tuple[int, ...] | Mapping[str, int | Fraction] | None = None
    conditions: tuple[str, ...] = ()
    assumes: tuple[str, ...] = ()
    certificate: dict[str, Any] | None = None
    misprint: Verdict | None = None
    steps: _Later[tuple[str, ...]] = _Later(())
    parts: tuple[Verdict, ...] = ()

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __bool__(self) -> NoReturn:
        raise TypeError(
            'a verdict is neither true nor false. Compare its status: verdict.status == "proved".'
        )

    def describe_counterexample(self) -> str:
        if isinstance(self.counterexample, Mapping):
            return ", ".join(f"{name} = {value}" for name, value in self.counterexample.items())
        return f"({', '.join(map(str, self.counterexample))})" if self.counterexample else ""

    def _rows(self) -> list[tuple[str, str]]:
        rows = [
            ("statement", self.statement),
            ("counterexample", self.describe_counterexample()),
            ("scope", self.scope),
            ("method", self.method),
            ("conditions", "; ".join(self.conditions)),
            ("assumes", "; ".join(self.assumes)),
        ]
        if self.misprint is not None:
            found = f"{self.misprint.status} at {self.misprint.describe_counterexample()}"
            rows.append(("as printed", found.removesuffix(" at ")))
        rows = [row for row in rows if row[1]]
        return rows + [("" if i else "proof", step) for i, step in enumerate(self.steps)]

    def __str__(self) -> str:
        title = f"{self.label}: {self.status}".removeprefix(": ")
        rows = (f"  {name + ':' * bool(name):16}{value}" for name, value in self._rows())
        return "\n".join([title, *rows]).replace("`", "")

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _typeset(self, rising: bool) -> str:
        title = rf"\textbf{{{escape(self.label)}}} & \textbf{{{self.status}}}"
        rows = [title]
        for name, value in self._rows():
            if name == "conditions":
                value = "; ".join(f"`{condition}`" for condition in self.conditions)
            elif name == "statement" and not self.label:
                value = f"`{value}`"
            indent = r"\quad " * ((len(value) - len(value.lstrip())) // 2)
            rows.append(f"{name} & {indent}{mixed_latex(value)}")
        body = "".join(f"{row} \\\\\n" for row in rows)
        columns = r"lp{0.7\linewidth}"
        return f"\\begin{{tabular}}{{{columns}}}\n{body}\\end{{tabular}}\n"
