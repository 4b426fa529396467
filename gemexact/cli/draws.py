"""The command that tests a sampler."""

from __future__ import annotations

import click

from gemexact.cli.emit import Output
from gemexact.cli.options import given_option, law_options, register
from gemexact.errors import InputError, located
from gemexact.models.ordering import Ordering

DRAWS_COMMANDS: list[click.Command] = []


@register("test draws.csv --alpha 1/3 --theta 2/5 --order appearance", DRAWS_COMMANDS)
@click.argument("file")
@click.option("--labels/--sizes", default=None, help="What a line is, if it can be both.")
@click.option("--level", default="0.05", help="Reject below this p-value. By default 0.05.")
@given_option
@law_options
def test(
    file: str, labels: bool | None, level: str, k: str | None, law: Ordering, out: Output
) -> None:
    """Test a sampler's draws against the exact law. The exit status is 1 if it is rejected.

    FILE has one draw a line, in the order drawn: block sizes, or one label for each point. The
    draws may come from a Markov chain. FILE - is standard input.
    """
    from gemexact.models.testing.draws_test import compare_draws
    from gemexact.models.testing.files import parse_draws

    out.require_other(file)
    with located("standard input" if file == "-" else file):
        try:
            with click.open_file(file, encoding="utf-8-sig") as stream:
                rows, named = parse_draws(stream.read())
        except UnicodeDecodeError:
            raise InputError("it is not UTF-8 text. Save it as CSV UTF-8.") from None
        except OSError as error:
            raise InputError(f"cannot read it: {error.strerror}.") from None
    result = compare_draws(law, rows, k=k, labels=named if labels is None else labels, level=level)
    out.write([result.summary().render(out.format)])
    if result.rejected:
        raise SystemExit(1)
