"""The command for the point process behind a Poisson-Kingman law."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from gemexact.cli.emit import Output
from gemexact.cli.options import command, digits_option
from gemexact.combinatorics.sizes import read_count, require_fillable
from gemexact.errors import InputError, quote

if TYPE_CHECKING:
    from gemexact.algebra.exact.expressions import Expr
    from gemexact.models.kingman.poisson_kingman import PoissonKingman

_QUANTITIES = ("laplace", "counts", "sums", "sticks", "eppf", "blocks")
_MOST_ESTIMATED = 40


def _model(source: str) -> PoissonKingman:
    from gemexact.models.kingman.poisson_kingman import PoissonKingman
    from gemexact.models.named import read_model

    if not isinstance(model := read_model(source), PoissonKingman):
        raise InputError(
            f'{quote(source)} has no Levy density. Write "PoissonKingman(Stable(1/2), r=2)".'
        )
    return model


def _value(
    model: PoissonKingman, quantity: str, values: list[str], cuts: str | None, total: str | None
) -> Expr:
    if (cuts is None) == (quantity == "counts"):
        raise InputError("counts needs --cuts, as in --cuts 1/2,oo, and nothing else takes it.")
    if total is not None and quantity != "sticks":
        raise InputError("--total is for sticks. Leave it out.")
    match quantity, values:
        case "laplace", [x]:
            return model.laplace_transform(x)
        case "counts", _:
            return model.point_counts(values, str(cuts).split(","))
        case "sums", _:
            return model.remaining_density(values)
        case "sticks", _:
            return model.stick_density(values, total)
        case "eppf", _:
            return model.eppf(values)
        case "blocks", [n, k]:
            require_fillable(*(counts := (read_count(n), read_count(k, "k"))))
            return model.blocks(*counts)
    raise InputError("laplace takes one value X, and blocks takes two, N,K.")


@command('kingman counts 2 --cuts 1/4,oo --model "PoissonKingman(Stable(1/2), r=3)"')
@click.argument("quantity", type=click.Choice(_QUANTITIES), metavar="QUANTITY")
@click.argument("values", nargs=-1, required=True)
@click.option("--model", required=True, help='Such as "PoissonKingman(TruncatedStable(1/2), r=2)".')
@click.option("--cuts", help="For counts: the ends of the intervals. The last may be oo.")
@click.option("--total", help="For sticks: the joint density with the total at this value.")
@click.option(
    "--estimate",
    type=click.IntRange(1, _MOST_ESTIMATED),
    metavar="D",
    help="Print D digits without proof, for a density that has no rigorous bound.",
)
@digits_option
def kingman(
    quantity: str,
    values: tuple[str, ...],
    model: str,
    cuts: str | None,
    total: str | None,
    estimate: int | None,
    out: Output,
) -> None:
    """The points behind a Poisson-Kingman law, and their total T.

    \b
    QUANTITY and its VALUES, which may be symbols:
      laplace X          E exp(-X T)
      counts J1,J2,...   the chance of so many points between successive --cuts
      sums S0,S1,...     the density of T and of what size-biased picks leave of it
      sticks U1,U2,...   the density of the fractions that those picks leave
      eppf N1,N2,...     as the command eppf, but with --estimate
      blocks N,K         the chance of K blocks among N points
    """
    value = _value(_model(model), quantity, ",".join(values).split(","), cuts, total)
    if estimate:
        if out.digits or value.free_symbols:
            raise InputError("--estimate needs numbers. Give symbols values, and drop --digits.")
        value = value.evalf(estimate)
        click.echo("This value is only numerical: its digits are not proved.", err=True)
    out.value(value, quantity)
