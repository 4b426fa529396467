"""The FILE argument of the commands that read counts."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from gemexact.inference.reading import SHAPES, read_counts


def counts_argument(command: Callable[..., None]) -> Callable[..., None]:
    """Give the command a `counts` argument. It goes below `command` or `output_options`."""

    @click.argument("file")
    @click.option("--shape", type=click.Choice(SHAPES, case_sensitive=False), help="What FILE is.")
    @wraps(command)
    def wrapper(file: str, shape: str | None, **others: Any) -> None:
        others["out"].require_other(file)
        command(counts=read_counts(file, shape), **others)

    return wrapper
