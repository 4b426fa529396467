"""The FILE argument of the commands that read counts."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import Any

import click

from gemexact.cli.overwriting import require_distinct
from gemexact.readers.choices import ALLOWED, Choices


def _one_of(name: str, help: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(f"--{name}", type=click.Choice([*ALLOWED[name]], False), help=help)


def counts_argument(command: Callable[..., None], *, required: bool = True) -> Callable[..., None]:
    """Give the command a `counts` argument. It goes below `command` or `output_options`."""

    @click.argument("file", required=required)
    @_one_of("shape", "What FILE is, if it can be two things. FILE - is standard input.")
    @click.option("--row", metavar="NAME", help="One row of a matrix, by name or number from 1.")
    @click.option("--column", metavar="NAME", help="The column to read, by name or number from 1.")
    @click.option("--site", metavar="NAME", multiple=True, help="One site of several in a table.")
    @click.option("--sheet", metavar="NAME", help="One sheet of an xlsx workbook.")
    @click.option("--rank", metavar="NAME", help="One rank of a taxonomic report, or mothur label.")
    @click.option("--types", metavar="FIRST:LAST", multiple=True, help="The range of the types.")
    @click.option("--samples", metavar="FIRST:LAST", multiple=True, help="The columns to pool.")
    @click.option("--skip", metavar="NAME", multiple=True, help="Leave out this column or row.")
    @_one_of("blanks", "What an empty cell among the counts means.")
    @_one_of("pool", "Add up the rows or the columns.")
    @_one_of("totals", "What to do with a row or column that may be a total.")
    @_one_of("unclassified", "What to do with a row such as unclassified or Other.")
    @click.option("--thousands", metavar="MARK", help="What groups digits: ',', '.' or ' '.")
    @click.option("--header/--no-header", default=None, help="Whether FILE names its columns.")
    @click.option("--ignore-case/--match-case", default=None, help="Whether Oak is oak.")
    @wraps(command)
    def wrapper(file: str | None, **others: Any) -> None:
        from gemexact.readers.counts import read_file

        choices = Choices(**{field.name: others.pop(field.name) for field in fields(Choices)})
        require_distinct(inputs=[file], outputs=[others["out"].path, others.get("plot")])
        command(counts=None if file is None else read_file(file, choices), **others)

    return wrapper
