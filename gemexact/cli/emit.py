"""The output options that all commands share."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from typing import Any, NoReturn

import click

from gemexact.algebra.exact.factored import Exact
from gemexact.algebra.exact.text import text
from gemexact.cli.stopping import discard_output, is_closed_pipe
from gemexact.errors import InputError
from gemexact.formula.convert import exact
from gemexact.formula.latex_notation import RISING, Rising
from gemexact.output.files import format_of, write_whole
from gemexact.output.latex import latex
from gemexact.output.mappings import Probabilities, mapping_sheet
from gemexact.output.tables import FORMATS, csv_cell, decimal, decimal_latex, render


class Output:
    """Where a command writes, and in which format."""

    def __init__(
        self, format: str | None, path: str | None, rising: Rising, digits: int = 0
    ) -> None:
        self.path = None if path == "-" else path
        if self.path is None and sys.stdout is None:
            raise InputError("standard output is closed. Name a file with -o.")
        self.format = format or format_of(self.path or "")
        self.rising, self.digits = rising, digits

    @property
    def wants_progress(self) -> bool:
        """Whether to show a progress bar, which rows on the same terminal would tear."""
        return self.path is not None or not sys.stdout.isatty()

    @property
    def asked(self) -> int | None:
        """The `digits` argument of a method."""
        return self.digits or None

    def write(self, chunks: Iterable[str]) -> None:
        """Write text to standard output, or replace the output file whole."""
        if self.path is None:
            sys.stdout.writelines(chunks)
            sys.stdout.flush()
        else:
            write_whole(self.path, chunks)

    def conclude(self, chunks: Iterable[str], status: int) -> NoReturn:
        """Write a verdict and exit with its status, which a closed pipe must not turn into 0."""
        try:
            self.write(chunks)
        except OSError as error:
            if not is_closed_pipe(error):
                raise
            discard_output()
        raise SystemExit(status)

    def expression(self, written: str, heading: str) -> None:
        """Write one result that is already text, in any format but LaTeX."""
        if self.format == "csv":
            written = f"{heading}\n{csv_cell(written)}"
        self.write([json.dumps(written) if self.format == "json" else written, "\n"])

    def value(self, value: Any, heading: str = "probability") -> None:
        """Write an exact value, a ball, or a SymPy expression, which keeps its form."""
        if self.digits:
            number = value if hasattr(value, "rad") else exact(value)
            if self.format == "latex":
                self.write([decimal_latex(number, self.digits), "\n"])
            else:
                self.expression(decimal(number, self.digits), heading)
        elif self.format == "latex":
            self.write([latex(value, rising=self.rising), "\n"])
        elif isinstance(value, Exact):
            self.expression(text(value), heading)
        else:
            from gemexact.algebra.exact.printer import sympy_text

            self.expression(sympy_text(value), heading)

    def formulas(self, values: Mapping[str, Any], model: str = "") -> None:
        """Write named exact values or SymPy expressions, under the name of their model if any."""
        from gemexact.algebra.exact.lazy import to_sympy
        from gemexact.algebra.exact.printer import sympy_text
        from gemexact.formula.latex_names import escape
        from gemexact.output.summaries import Summary

        if self.digits:
            raise InputError("a formula has no digits. Give numbers, or leave out --digits.")
        forms = {name: to_sympy(x) if isinstance(x, Exact) else x for name, x in values.items()}
        heading = {"model": model} if model else {}
        if self.format == "latex":
            typeset = [(name, rf"\text{{{escape(x)}}}") for name, x in heading.items()]
            typeset += ((escape(name), latex(x, rising=self.rising)) for name, x in forms.items())
            rows = " \\\\\n".join(rf"&\text{{{name}}} && {x}" for name, x in typeset)
            self.write([f"\\begin{{align*}}\n{rows}\n\\end{{align*}}\n"])
            return
        texts = heading | {name: sympy_text(x) for name, x in forms.items()}
        if self.format == "text":
            width = max(map(len, texts)) + 2
            self.write(f"{name:{width}}{x}\n" for name, x in texts.items())
        else:
            self.write([Summary([], texts).render(self.format)])

    def mapping(self, law: Probabilities[Any]) -> None:
        """Write a law as a table."""
        sheet = mapping_sheet(law, law.heading)._replace(digits=self.digits)
        self.write(["".join(render(sheet, self.format, self.rising))])


def output_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give the command an `out` argument."""

    @click.option(
        "--format",
        type=click.Choice(FORMATS, case_sensitive=False),
        help="By default text, or what the ending of FILE implies.",
    )
    @click.option("-o", "--output", metavar="FILE", help="Replace FILE, whole or not at all.")
    @click.option(
        "--rising",
        type=click.Choice(list(RISING), case_sensitive=False),
        help="The notation for rising factorials in LaTeX.",
    )
    @click.option("--no-rising", is_flag=True, help="Multiply out rising factorials in LaTeX.")
    @wraps(command)
    def wrapper(
        format: str | None, output: str | None, rising: str | None, no_rising: bool, **others: Any
    ) -> None:
        if rising and no_rising:
            raise InputError("--rising and --no-rising exclude each other. Remove one.")
        command(out=Output(format, output, rising or not no_rising), **others)

    return wrapper
