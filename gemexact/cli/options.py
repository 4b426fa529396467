"""The arguments and options that commands share."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from gemexact import limits
from gemexact.cli.emit import output_options
from gemexact.errors import InputError
from gemexact.models.families.gem import GEM
from gemexact.models.model import Model
from gemexact.output.plots import image_format

Command = Callable[..., None]

given_option = click.option("-k", "--k", help="Given that there are K blocks.")


def command(example: str, **settings: Any) -> Callable[[Command], click.Command]:
    """Make a command with the output options, whose help ends with this example."""
    decorate = click.command(epilog=example_of(example), **settings)
    return lambda function: decorate(output_options(function))


def example_of(arguments: str) -> str:
    """The end of a help page, which shows a call with these arguments."""
    return f"\b\nExample:\n  gemexact {arguments}"


def words(name: str, *, required: bool = True) -> Callable[[Command], Command]:
    """A list that may be typed as one argument, 2,1, or as several. Left out, it is None."""
    return click.argument(
        name, nargs=-1, required=required, callback=lambda c, p, v: " ".join(v) if v else None
    )


def digits_option(command: Command) -> Command:
    """Add --digits, which sets `out.digits`."""

    @click.option(
        "--digits",
        type=click.IntRange(1, limits.DIGITS),
        metavar="D",
        help="Print decimals with D certified digits.",
    )
    @wraps(command)
    def wrapper(digits: int | None, **others: Any) -> None:
        others["out"].digits = digits or 0
        command(**others)

    return wrapper


def _model(source: str | None, **parameters: str | None) -> Model:
    given = {name: value for name, value in parameters.items() if value is not None}
    if source is None or source.strip().lower() in ("gem", "pitman-yor"):
        return GEM(**given)
    if given:
        raise InputError(
            f"--{min(given)} is for GEM, and --model names the model with its parameters, as in "
            '"NormalizedGamma(1/2, 1)". Leave one of them out.'
        )
    return named_model(source)


def named_model(source: str) -> Model:
    """The model of a partition that the text of --model names."""
    from gemexact.models.named import read_model

    if not isinstance(model := read_model(source), Model):
        raise InputError(
            "this is the law of one count, and no model of a partition. Use the command yule-simon."
        )
    return model


def model_options(command: Command) -> Command:
    """Give the command a `model` argument."""

    @click.option("--alpha", help="A number or formula. By default a symbol.")
    @click.option("--theta", help="A number or formula. By default a symbol.")
    @click.option("--model", help='Another model than GEM, such as "Gnedin(1/2)".')
    @digits_option
    @wraps(command)
    def wrapper(alpha: str | None, theta: str | None, model: str | None, **others: Any) -> None:
        command(model=_model(model, alpha=alpha, theta=theta).native(), **others)

    return wrapper


def law_options(command: Command) -> Command:
    """Give the command a `law` argument."""

    @model_options
    @click.option(
        "--order",
        default="value",
        help="value (the default), appearance, uniform, regenerative, ranked, or a pseudo-size: "
        '"m^2".',
    )
    @wraps(command)
    def wrapper(model: Model, order: str, **others: Any) -> None:
        try:
            law = model.ordered(order)
        except InputError as error:
            if order != "value":
                raise
            raise InputError(f"{error} Choose one with --order, as in --order ranked.") from error
        command(law=law, **others)

    return wrapper


def plot_option(what: str) -> Callable[[Command], Command]:
    """Give the command a `plot` argument: None, or the name of a file that `save` can write."""

    def checked(context: click.Context, parameter: click.Parameter, path: str | None) -> str | None:
        if path is not None:
            image_format(path)
        return path

    words = f"Draw {what} to a .png, .pdf or .svg file."
    return click.option("--plot", metavar="FILE", callback=checked, help=words)
