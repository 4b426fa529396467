"""The option `--plot`."""

from __future__ import annotations

from collections.abc import Callable

import click

from gemexact.cli.options import Command
from gemexact.output.plots import image_format


def plot_option(what: str) -> Callable[[Command], Command]:
    """Give the command a `plot` argument: None, or the name of a file that `save` can write."""

    def checked(context: click.Context, parameter: click.Parameter, path: str | None) -> str | None:
        if path is not None:
            image_format(path)
        return path

    words = f"Draw {what} to a .png, .pdf or .svg file."
    return click.option("--plot", metavar="FILE", callback=checked, help=words)
