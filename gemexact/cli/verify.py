"""The `verify` command."""

from __future__ import annotations

import click

from gemexact.cli.emit import Output, output_options
from gemexact.cli.verdicts import exit_status, verdicts_report


@click.command(epilog="\b\nExample:\n  gemexact verify 4.3 4.7 --up-to 6")
@click.argument("labels", nargs=-1)
@click.option("--as-printed", is_flag=True, help="Take misprinted statements as printed.")
@click.option("--up-to", metavar="N", default="8", help="The largest sample. By default 8.")
@output_options
def verify(labels: tuple[str, ...], as_printed: bool, up_to: str, out: Output) -> None:
    """Check the statements of Pitman and Yakubovich, or those with these labels."""
    from gemexact.catalog.summary import misprints_stand, summary
    from gemexact.catalog.verify import verify_all

    verdicts = verify_all(labels, as_printed, up_to)
    brief = out.format == "text" and not labels
    out.write([summary(verdicts) if brief else verdicts_report(verdicts, out.format)])
    raise SystemExit(exit_status(verdicts) if misprints_stand(verdicts) else 1)
