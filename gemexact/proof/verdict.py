"""What was shown about a statement, and no more."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from enum import StrEnum
from fractions import Fraction
from typing import Any, Generic, NoReturn, TypeVar, cast

from gemexact.formula.latex import mixed_latex
from gemexact.formula.latex_names import escape
from gemexact.formula.latex_notation import LEGENDS, Rising

T = TypeVar("T")


class Status(StrEnum):
    REFUTED = "refuted"
    PROVED = "proved"
    CONDITIONAL = "conditional"
    CHECKED = "checked"
    UNDECIDED = "undecided"


def listed(items: Sequence[str], most: int) -> str:
    """The first items, and how many are left."""
    return ", ".join(items[:most]) + f", and {len(items) - most} more" * (len(items) > most)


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
    A verdict on several equations holds theirs as `parts`, and `compared` names the computations
    that agree with a proof. `provisos` are the parts of `scope` that the author did not type.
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
    compared: tuple[str, ...] = ()
    note: str = ""
    provisos: _Later[tuple[str, ...]] = _Later(())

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

    @property
    def heading(self) -> str:
        assuming = self.assumes and self.status is Status.PROVED
        return f"{self.status}{', assuming' * bool(assuming)}"

    @property
    def outcome(self) -> str:
        """The verdict in one line, with its counterexample, conditions and provisos."""
        return f"{self.status} {self.qualification}".rstrip()

    @property
    def qualification(self) -> str:
        """In brief, where it fails, or else all its conditions and its first provisos."""
        if self.status is Status.REFUTED:
            return f"at {self.describe_counterexample()}".removesuffix("at ")
        parts = [f"if {', '.join(self.conditions)}"] * bool(self.conditions)
        parts += [f"only where {listed(self.provisos, 3)}"] * bool(self.provisos)
        return "; ".join(parts).replace("`", "")

    def own_rows(self) -> list[tuple[str, str]]:
        """(name, text) about its one equation. Formulas stand between backquotes."""
        formula = any(relation in self.statement for relation in ("==", "<", ">")) or not self.label
        rows = [
            ("statement", f"`{self.statement}`" if formula else self.statement.replace("`", "'")),
            ("counterexample", self.describe_counterexample()),
            ("scope", self.scope),
            ("method", self.method),
            ("conditions", "; ".join(f"`{condition}`" for condition in self.conditions)),
        ]
        steps = [("" if i else "proof", step) for i, step in enumerate(self.steps)]
        return [row for row in rows if row[1]] + steps

    def rows(self) -> list[tuple[str, str]]:
        rows = [("note", self.note.replace("`", "'"))] * bool(self.note)
        rows += [row for part in self.parts or (self,) for row in part.own_rows()]
        rows += [("in all", self.method)] * bool(self.parts)
        rows += [("compared", text) for text in self.compared]
        rows += [("assumes", text.replace("`", "'")) for text in self.assumes]
        return rows + ([] if self.misprint is None else [("as printed", self.misprint.outcome)])

    def __str__(self) -> str:
        title = f"{self.label}: {self.heading}".removeprefix(": ")
        title += " what is listed below" * self.heading.endswith("assuming")
        rows = (f"  {name + ':' * bool(name):16}{value}" for name, value in self.rows())
        return "\n".join([title, *rows]).replace("`", "")

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _typeset(self, rising: Rising) -> str:
        """Each equation has a tabular of its own, since one cannot break across pages."""
        tables = [[rf"\textbf{{{escape(self.label)}}} & \textbf{{{self.heading}}}"]]
        for place, (name, value) in enumerate(rows := self.rows()):
            if name == "statement" and name in dict(rows[:place]):
                tables.append([])
            indent = r"\quad " * ((len(value) - len(value.lstrip())) // 2)
            tables[-1].append(rf"{name} & \raggedright {indent}{mixed_latex(value, rising)}")
        if any("tail(" in value for _, value in rows):
            tables[-1].append(f"notation & ${LEGENDS['nu']}$")
        bodies = ("".join(f"{row} \\tabularnewline\n" for row in table) for table in tables)
        columns = r"@{}p{0.2\linewidth}p{0.72\linewidth}@{}"
        return "\n".join(f"\\begin{{tabular}}{{{columns}}}\n{x}\\end{{tabular}}\n" for x in bodies)


def combined(parts: Sequence[Verdict]) -> Verdict:
    """One verdict on several equations: the worst of theirs."""
    if len(parts) == 1:
        return parts[0]
    order = [Status.REFUTED, Status.UNDECIDED, Status.CONDITIONAL, Status.CHECKED, Status.PROVED]
    place, worst = min(enumerate(parts, 1), key=lambda item: order.index(item[1].status))
    proofs = [part.certificate for part in parts if part.certificate]
    complete = len(proofs) == len(parts)
    method = f"equation {place} of {len(parts)} is {worst.status}: {worst.method}"
    return Verdict(
        worst.status,
        "; ".join(part.statement for part in parts),
        f"all {len(parts)} equations are proved" if worst.status is Status.PROVED else method,
        lambda: " | ".join(dict.fromkeys(part.scope for part in parts)),
        counterexample=worst.counterexample,
        conditions=tuple(dict.fromkeys(x for part in parts for x in part.conditions)),
        certificate={"format": proofs[0]["format"], "parts": proofs} if complete else None,
        parts=tuple(parts),
        provisos=lambda: tuple(dict.fromkeys(x for part in parts for x in part.provisos)),
    )
