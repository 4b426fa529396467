"""The commands on statistics of a partition, and its samplers."""

from __future__ import annotations

from itertools import islice
from typing import Any

import click

from gemexact.cli.emit import Output
from gemexact.cli.options import command, given_option, law_options, model_options
from gemexact.cli.workers import Workers, worker_options
from gemexact.combinatorics.walk import Block
from gemexact.models.law import Law
from gemexact.models.model import Model
from gemexact.output.tables import Sheet, render

_n = click.argument("n")
_order = click.option("-r", "--r", default="1", help="The order of the falling moment.")


@command('expect 6 "sum(m^2)"')
@_n
@click.argument("statistic")
@given_option
@law_options
@worker_options
def expect(n: Any, statistic: str, k: Any, law: Law, workers: Workers, out: Output) -> None:
    """The mean of a statistic of the composition of N.

    STATISTIC is a formula in n, k, first, last, max and min. sum(...) and prod(...) run over the
    block sizes m, and a comparison is 1 or 0. For a polynomial in k and such sums, N and K may be
    symbols.
    """
    with workers.executor_for(law.listed(statistic, n=n, k=k), summed=True) as executor:
        out.value(law.expect(statistic, n, k, digits=out.asked, executor=executor), "mean")


@command("variance 20 k --alpha 1/2 --theta 1 --digits 6")
@_n
@click.argument("statistic")
@given_option
@law_options
@worker_options
def variance(n: Any, statistic: str, k: Any, law: Law, workers: Workers, out: Output) -> None:
    """The variance of a statistic, which is written as for expect."""
    with workers.executor_for(law.listed(statistic, n=n, k=k), summed=True) as executor:
        out.value(law.variance(statistic, n, k, digits=out.asked, executor=executor), "variance")


@command('covariance 4 "sum(m == 1)" k --alpha 0')
@_n
@click.argument("statistics", nargs=2)
@given_option
@law_options
@worker_options
def covariance(
    n: Any, statistics: tuple[str, str], k: Any, law: Law, workers: Workers, out: Output
) -> None:
    """The covariance of two statistics, which are written as for expect."""
    with workers.executor_for(law.listed(*statistics, n=n, k=k), summed=True) as executor:
        value = law.covariance(*statistics, n, k, digits=out.asked, executor=executor)
        out.value(value, "covariance")


@command("distribution 8 max --k 3 --alpha 0 --order ranked")
@_n
@click.argument("statistic")
@given_option
@law_options
@worker_options
def distribution(n: Any, statistic: str, k: Any, law: Law, workers: Workers, out: Output) -> None:
    """The law of a statistic, which is written as for expect."""
    with workers.executor_for(law.listed(statistic, n=n, k=k), summed=True) as executor:
        out.mapping(law.distribution(statistic, n, k, digits=out.asked, executor=executor))


@command('additive 12 "m^2" --k 4 --alpha 0')
@_n
@click.argument("function")
@given_option
@model_options
def additive(n: Any, function: str, k: Any, model: Model, out: Output) -> None:
    """The law of the sum of FUNCTION over the block sizes m, without listing them."""
    out.mapping(model.additive(function, n, k, digits=out.asked))


@command("blocks-moment n --alpha 1/2")
@_n
@_order
@click.option("--equals", metavar="MEAN", help="Find the alpha or theta that gives this mean.")
@model_options
def blocks_moment(n: Any, r: str, equals: str | None, model: Model, out: Output) -> None:
    """A falling moment of the number of blocks, by default the mean. N may be a symbol."""
    if equals is not None:
        out.digits = out.digits or 10
    value = model.blocks_moment(n, r, equals=equals, digits=out.asked)
    out.value(value, "moment" if equals is None else "parameter")


@command("spectrum n 1 --format latex")
@_n
@click.argument("j")
@_order
@model_options
def spectrum(n: Any, j: str, r: str, model: Model, out: Output) -> None:
    """A falling moment of the number of blocks of size J, by default the mean."""
    out.value(model.spectrum(n, j, r, digits=out.asked), "moment")


@command("sample 20 --size 3 --seed 1 --alpha 1/3 --theta 2/5")
@_n
@click.option("--size", default="1", help="The number of draws.")
@click.option("--seed", type=click.IntRange(min=0), help="The same seed gives the same draws.")
@click.option("--labels", is_flag=True, help="Each point's block, numbered in the order.")
@given_option
@law_options
def sample(
    n: Any, size: Any, seed: int | None, labels: bool, k: Any, law: Law, out: Output
) -> None:
    """Exact draws of the block sizes of N points, one a line."""
    draws = law.draws(n, size, seed, k, labels=labels)
    rows = (Block((), some, ()) for some in iter(lambda: list(islice(draws, 16)), []))
    sheet = Sheet("labels" if labels else law.outcome, rows, 0, True, has_values=False)
    out.write(render(sheet, out.format))
