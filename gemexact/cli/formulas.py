"""The commands that give formulas, laws and tables."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import click

from gemexact.cli.emit import Output
from gemexact.cli.options import (
    command,
    given_option,
    law_options,
    model_options,
    plot_option,
    words,
)
from gemexact.cli.overwriting import require_distinct
from gemexact.cli.workers import Workers, worker_options
from gemexact.combinatorics.sizes import read_count
from gemexact.errors import InputError
from gemexact.models.law import Law
from gemexact.models.model import Model
from gemexact.models.table import listing
from gemexact.output.latex import latex
from gemexact.output.plots import save

_sizes, _n = words("sizes"), click.argument("n")
_parts = click.option("-k", "--k", help="Only those with K parts.")


@command("eppf 2,1 --alpha 1/3 --theta 2/5")
@_sizes
@model_options
def eppf(sizes: str, model: Model, out: Output) -> None:
    """The probability of one set partition with these block sizes."""
    out.value(model.eppf(sizes))


@command("oeppf n1,n2 --format latex")
@_sizes
@law_options
def oeppf(sizes: str, law: Law, out: Output) -> None:
    """The probability of one ordered set partition."""
    out.value(law.oeppf(sizes))


@command("prob 2,1 --order appearance")
@_sizes
@law_options
def prob(sizes: str, law: Law, out: Output) -> None:
    """The probability that the block sizes come in this order."""
    out.value(law.pmf(sizes))


@command("weight --n 5 --k 3")
@click.option("-n", "--n", required=True, help="The number of points.")
@click.option("-k", "--k", required=True, help="The number of blocks.")
@model_options
def weight(n: Any, k: str, model: Model, out: Output) -> None:
    """The Gibbs weight V_{k:n}."""
    out.value(model.weight(n=n, k=k), "weight")


@command('pseudo-size 2,1 "m - alpha"')
@click.argument("sizes")
@click.argument("function")
@model_options
def pseudo_size(sizes: str, function: str, model: Model, out: Output) -> None:
    """The pseudo-size product of a formula in m, or in nu and m."""
    out.value(model.pseudo_size_product(sizes, function))


def _moves(moves: Callable[[Any], Any], sizes: str | None, out: Output) -> None:
    if sizes is not None:
        out.mapping(moves(sizes))
        return
    from gemexact import Composition

    out.formulas({f"{kind} {place}": p for (kind, place), p in moves(Composition()).items()})


@command("crp 2,1")
@words("sizes", required=False)
@model_options
def crp(sizes: str | None, model: Model, out: Output) -> None:
    """The next customer's moves in the Chinese restaurant. Without SIZES, for any sizes."""
    _moves(model.crp, sizes, out)


@command("ocrp 2,1 --alpha 0")
@words("sizes", required=False)
@model_options
def ocrp(sizes: str | None, model: Model, out: Output) -> None:
    """The next customer's moves in the ordered restaurant. Without SIZES, for any sizes."""
    _moves(model.ocrp, sizes, out)


@command("blocks 10 --alpha 1/2 --theta 1")
@_n
@click.option("-k", "--k", help="Only the chance of K blocks. N and K may then be symbols.")
@model_options
@plot_option("the law")
def blocks(n: Any, k: Any, model: Model, plot: str | None, out: Output) -> None:
    """The law of the number of blocks among N points."""
    require_distinct(outputs=[plot, out.path])
    if k is not None:
        if plot:
            raise InputError("--plot draws the whole law. Leave out --k.")
        out.value(model.blocks(n, k, digits=out.asked))
        return
    law = model.blocks(n, digits=out.asked)
    if plot:
        save(law.plot(f"{model!r}, n = {read_count(n):,}"), plot)
    out.mapping(law)


@command("table 12 --alpha 1/3 --theta 2/5 --format csv")
@_n
@given_option
@law_options
@worker_options
@plot_option("the law in two orders")
@click.option("--beside", metavar="ORDER", help="The second order of --plot.")
def table(
    n: Any,
    k: Any,
    law: Law,
    workers: Workers,
    plot: str | None,
    beside: str | None,
    out: Output,
) -> None:
    """The probability of every composition of N, or in ranked order of every partition."""
    rows = law.table(n, k)
    require_distinct(outputs=[plot, out.path])
    if plot:
        save(rows.plot(beside), plot)
    elif beside is not None:
        raise InputError("--beside names the second order of a plot. Add --plot FILE.")
    with workers.executor_for(rows) as executor:
        render = partial(rows.render, rising=out.rising, digits=out.digits, executor=executor)
        out.write(render(out.format, progress=out.wants_progress))


@command("total 30 --order regenerative")
@_n
@law_options
def total(n: Any, law: Law, out: Output) -> None:
    """The sum of the law over all compositions of N."""
    out.value(law.total(n), "total")


@command("formula --order regenerative --format latex")
@law_options
def formula(law: Law, out: Output) -> None:
    """The general term of the law, with its product sign."""
    term = law.formula()
    if out.format == "latex":
        out.write([latex(term, rising=out.rising), "\n"])
    else:
        out.expression(repr(term), "formula")


@command("compositions 5 --k 2")
@_n
@_parts
def compositions(n: Any, k: Any, out: Output) -> None:
    """The compositions of N, in lexicographic order."""
    out.write(listing("uniform", n, k, out.format, out.wants_progress))


@command("partitions 6 --k 3")
@_n
@_parts
def partitions(n: Any, k: Any, out: Output) -> None:
    """The integer partitions of N, in lexicographic order."""
    out.write(listing("ranked", n, k, out.format, out.wants_progress))
