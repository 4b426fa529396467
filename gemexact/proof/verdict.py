"""What was shown about a statement, and no more."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NoReturn

from gemexact.output.latex_names import escape


class Status(StrEnum):
    REFUTED = "refuted"
    PROVED = "proved"
    CONDITIONAL = "conditional"
    CHECKED = "checked"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Verdict:
    """`scope` says which cases were covered, and `assumes` what was taken on trust.

    Where a source misprints a statement, the verdict on the corrected statement holds the one
    on the printed statement as `misprint`.
    """

    status: Status
    statement: str
    method: str
    scope: str
    label: str = ""
    counterexample: tuple[int, ...] | dict[str, int] | None = None
    conditions: tuple[str, ...] = ()
    assumes: tuple[str, ...] = ()
    certificate: dict[str, Any] | None = None
    misprint: Verdict | None = None

    def __bool__(self) -> NoReturn:
        raise TypeError(
            'a verdict is neither true nor false. Compare its status: verdict.status == "checked".'
        )

    def describe_counterexample(self) -> str:
        if isinstance(self.counterexample, dict):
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
        return [row for row in rows if row[1]]

    def __str__(self) -> str:
        title = f"{self.label}: {self.status}".removeprefix(": ")
        return "\n".join([title, *(f"  {name + ':':16}{value}" for name, value in self._rows())])

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _typeset(self, rising: bool) -> str:
        title = rf"\textbf{{{escape(self.label)}}} & \textbf{{{self.status}}}"
        rows = [title, *(f"{name} & {escape(value)}" for name, value in self._rows())]
        body = "".join(f"{row} \\\\\n" for row in rows)
        columns = r"lp{0.7\linewidth}"
        return f"\\begin{{tabular}}{{{columns}}}\n{body}\\end{{tabular}}\n"
