"""The commands that give formulas, laws and tables."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from gemexact import limits
from gemexact.cli.emit import Output, output_options
from gemexact.combinatorics.compositions import (
    composition_blocks,
    count_compositions,
    describe_count,
)
from gemexact.combinatorics.sizes import read_count
from gemexact.combinatorics.user_sizes import exact_pseudo_size_product
from gemexact.combinatorics.walk import Block
from gemexact.errors import LimitError
from gemexact.models import restaurants
from gemexact.models.kernel import GemKernel
from gemexact.models.ordering import Ordering
from gemexact.models.table import Table
from gemexact.output.latex import latex
from gemexact.output.progress import with_progress
from gemexact.output.tables import Sheet, render

COMMANDS: list[click.Command] = []


def words(name: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """A list that may be typed as one argument, 2,1, or as several."""
    return click.argument(name, nargs=-1, required=True, callback=lambda c, p, v: " ".join(v))


_sizes = words("sizes")
_n = click.argument("n")


def command(
    example: str, group: list[click.Command] = COMMANDS
) -> Callable[[Callable[..., None]], None]:
    def register(function: Callable[..., None]) -> None:
        decorate = click.command(epilog=f"\b\nExample:\n  gemexact {example}")
        group.append(decorate(output_options(function)))

    return register


def model_options(command: Callable[..., None]) -> Callable[..., None]:
    @click.option("--alpha", default="alpha", help="A number or formula. By default a symbol.")
    @click.option("--theta", default="theta", help="A number or formula. By default a symbol.")
    @wraps(command)
    def wrapper(alpha: str, theta: str, **others: Any) -> None:
        command(model=GemKernel(alpha, theta), **others)

    return wrapper


def _law(command: Callable[..., None]) -> Callable[..., None]:
    @model_options
    @click.option(
        "--order",
        default="value",
        help='value (the default), appearance, uniform, regenerative, or a pseudo-size: "m^2".',
    )
    @wraps(command)
    def wrapper(model: GemKernel, order: str, **others: Any) -> None:
        command(law=Ordering(model, order), **others)

    return wrapper


@command("eppf 2,1 --alpha 1/3 --theta 2/5")
@_sizes
@model_options
def eppf(sizes: str, model: GemKernel, out: Output) -> None:
    """The probability of one set partition with these block sizes."""
    out.value(model.eppf(model.sizes(sizes)))


@command("oeppf n1,n2 --format latex")
@_sizes
@_law
def oeppf(sizes: str, law: Ordering, out: Output) -> None:
    """The probability of one ordered set partition."""
    out.value(law.oeppf(law.model.sizes(sizes)))


@command("prob 2,1 --order appearance")
@_sizes
@_law
def prob(sizes: str, law: Ordering, out: Output) -> None:
    """The probability that the block sizes come in this order."""
    out.value(law.pmf(law.model.sizes(sizes)))


@command("weight --n 5 --k 3")
@click.option("-n", "--n", required=True, help="The number of points.")
@click.option("-k", "--k", required=True, help="The number of blocks.")
@model_options
def weight(n: str, k: str, model: GemKernel, out: Output) -> None:
    """The Gibbs weight V_{k:n}."""
    out.value(model.checked_weight(n, k), "weight")


@command('pseudo-size 2,1 "m - alpha"')
@click.argument("sizes")
@click.argument("function")
@model_options
def pseudo_size(sizes: str, function: str, model: GemKernel, out: Output) -> None:
    """The pseudo-size product of a formula in m, or in nu and m."""
    out.value(exact_pseudo_size_product(model.sizes(sizes), function, model.scope))


@command("crp 2,1")
@_sizes
@model_options
def crp(sizes: str, model: GemKernel, out: Output) -> None:
    """The next customer's moves in the Chinese restaurant."""
    out.mapping(restaurants.crp(model, model.sizes(sizes)), "move")


@command("ocrp 2,1 --alpha 0")
@_sizes
@model_options
def ocrp(sizes: str, model: GemKernel, out: Output) -> None:
    """The next customer's moves in the ordered restaurant."""
    out.mapping(restaurants.ocrp(model, model.sizes(sizes)), "move")


@command("blocks 10 --alpha 1/2 --theta 1")
@_n
@model_options
def blocks(n: str, model: GemKernel, out: Output) -> None:
    """The law of the number of blocks among N points."""
    out.mapping(model.blocks(n), "k")


@command("table 12 --alpha 1/3 --theta 2/5 --format csv")
@_n
@_law
def table(n: str, law: Ordering, out: Output) -> None:
    """The probability of every composition of N."""
    out.write(Table(law, n).render(out.format, rising=out.rising, progress=out.wants_progress))


@command("total 30 --order regenerative")
@_n
@_law
def total(n: str, law: Ordering, out: Output) -> None:
    """The sum of the law over all compositions of N."""
    out.value(law.total(n), "total")


@command('expect 6 "sum(m^2)"')
@_n
@click.argument("statistic")
@_law
def expect(n: str, statistic: str, law: Ordering, out: Output) -> None:
    """The mean of a statistic of the composition of N.

    STATISTIC is a formula in n, k, first, last, max and min. sum(...) and prod(...) run over the
    block sizes m, and a comparison is 1 or 0.
    """
    out.value(law.expect(statistic, n), "mean")


@command("formula --order regenerative --format latex")
@_law
def formula(law: Ordering, out: Output) -> None:
    """The general term of the law, with its product sign."""
    from gemexact.models.formula import general_formula

    term = general_formula(law)
    if out.format == "latex":
        out.write([latex(term, rising=out.rising), "\n"])
    else:
        out.expression(repr(term), "formula")


@command("compositions 5 --k 2")
@_n
@click.option("-k", "--k", help="Only those with K parts.")
def compositions(n: str, k: str | None, out: Output) -> None:
    """The compositions of N, in lexicographic order."""
    total, parts = read_count(n), None if k is None else read_count(k, "k")
    rows = (Block(*block, ()) for block in composition_blocks(total, parts))
    count = count_compositions(total, parts)
    if count > count_compositions(limits.TABLE.rational):
        raise LimitError(
            f"there are {describe_count(total, parts)} such compositions, and the limit is "
            f"{describe_count(limits.TABLE.rational)}. In Python, compositions(n, k) is lazy."
        )
    shown = with_progress(rows, count) if out.wants_progress else rows
    out.write(render(Sheet("composition", shown, 0, True, has_values=False), out.format))
