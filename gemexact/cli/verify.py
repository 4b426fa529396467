"""The `verify` command."""

from __future__ import annotations

import csv
import io
import json
from dataclasses import asdict

import click

from gemexact.cli.emit import Output, output_options
from gemexact.output.latex import latex

_EXIT_STATUS = {"refuted": 1, "conditional": 3, "undecided": 3}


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
    if out.format == "json":
        report = json.dumps([asdict(verdict) for verdict in verdicts], indent=2) + "\n"
    elif out.format == "latex":
        report = "\n\\medskip\n".join(latex(verdict) for verdict in verdicts)
    elif out.format == "csv":
        buffer = io.StringIO()
        writer = csv.writer(buffer, lineterminator="\n")
        writer.writerow(["label", "status", "counterexample", "scope", "assumes", "statement"])
        for v in verdicts:
            found, assumes = v.describe_counterexample(), "; ".join(v.assumes)
            writer.writerow([v.label, v.status, found, v.scope, assumes, v.statement])
        report = buffer.getvalue()
    else:
        report = "\n".join(f"{verdict}\n" for verdict in verdicts) if labels else summary(verdicts)
    out.write([report])
    statuses = {_EXIT_STATUS.get(verdict.status, 0) for verdict in verdicts}
    raise SystemExit(1 if 1 in statuses or not misprints_stand(verdicts) else max(statuses))
