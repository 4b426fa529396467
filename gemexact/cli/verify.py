"""The commands for a paper's statements."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from gemexact import limits
from gemexact.cli.emit import Output
from gemexact.cli.options import command, example_of
from gemexact.cli.overwriting import require_distinct
from gemexact.cli.verdicts import exit_status, verdicts_report
from gemexact.cli.workers import Workers, worker_options

if TYPE_CHECKING:
    from gemexact.manuscript.deciding import Run
    from gemexact.manuscript.document.run import ManuscriptRun
    from gemexact.proof.verdict import Verdict

_MANY = 16  # From so many statements on, other processes save time.
_MANY_STEPS = 4  # One step of a manuscript may take its whole time limit.
_file = click.option(
    "--file", metavar="FILE", help="Your manuscript (.tex, .md or .txt), or statements in TOML."
)
_given = click.option(
    "--given", multiple=True, help='Conditions for a whole manuscript, such as "0 < alpha < 1".'
)
_time_limit = click.option(
    "--time-limit",
    type=float,
    metavar="SECONDS",
    help=f"For each proof. By default {limits.SECONDS}, or {limits.STEP_SECONDS} in a manuscript.",
)
_lenient = click.option("--lenient", is_flag=True, help="Exit with 0 unless something is refuted.")


def _joined(labels: Sequence[str]) -> list[str]:
    """Cor 1.2 is one label, also without quotes."""
    joined: list[str] = []
    for label in labels:
        if joined and re.fullmatch(
            r"(?i)(py:)?(cor|lem|thm|theorem|app|before|after)\w*\.?", joined[-1]
        ):
            label = f"{joined.pop()} {label}"
        joined.append(label)
    return joined


def _file_first(file: str | None, labels: tuple[str, ...]) -> tuple[str | None, tuple[str, ...]]:
    """No label ends like a manuscript, so --file may be left out before one."""
    from gemexact.manuscript.kinds import is_manuscript

    return (
        (labels[0], labels[1:])
        if not file and labels and is_manuscript(labels[0])
        else (file, labels)
    )


def _verdicts(
    run: Run | ManuscriptRun,
    labels: Sequence[str],
    workers: Workers,
    out: Output,
    as_printed: bool = False,
) -> list[Verdict]:
    from gemexact.manuscript.deciding import Run

    if not isinstance(run, Run):
        require_distinct(inputs=map(str, run.manuscript.files), outputs=[out.path])
        claims = sum(step.claim is not None for step in run.steps(labels))
        with workers.executor(large=claims >= _MANY_STEPS) as executor:
            return run.verdicts(labels, executor, bar=True)
    with workers.executor(large=len(run.labels(labels)) >= _MANY) as executor:
        return run.verdicts(labels, as_printed, executor)


def _status(verdicts: Sequence[Verdict], *, lenient: bool) -> int:
    status = exit_status(verdicts)
    return int(status == 1) if lenient else status


@command("verify 2.14 4.6 E5")
@click.argument("labels", nargs=-1)
@_file
@_given
@click.option("--skipped", is_flag=True, help="List the skipped steps, with their causes.")
@click.option("-v", "--verbose", is_flag=True, help="List every step, and how it was read.")
@click.option("--as-printed", is_flag=True, help="Take misprinted statements as printed.")
@click.option(
    "--up-to",
    metavar="N",
    default=str(limits.COMPARED),
    help=f"The largest sample in the comparisons. By default {limits.COMPARED}.",
)
@_time_limit
@_lenient
@worker_options
def verify(
    labels: tuple[str, ...],
    file: str | None,
    given: tuple[str, ...],
    skipped: bool,
    verbose: bool,
    as_printed: bool,
    up_to: str,
    time_limit: float | None,
    lenient: bool,
    workers: Workers,
    out: Output,
) -> None:
    """Check each step of a manuscript, or decide the built-in statements or those of FILE.

    Labels select some, as 4.3 or YS:mean. PY:, IM:, YS: and new: select a whole source.
    """
    from gemexact.catalog.verify import prepare
    from gemexact.manuscript.deciding import Run
    from gemexact.manuscript.summary import summarize

    file, labels = _file_first(file, labels)
    require_distinct(inputs=[file], outputs=[out.path])
    run = prepare(file, up_to, time_limit, given)
    verdicts = _verdicts(run, labels if file else _joined(labels), workers, out, as_printed)
    if out.format == "text" and not isinstance(run, Run):
        from gemexact.manuscript.document.results import listing

        verbose |= bool(labels)
        text = "".join(listing(run.manuscript, verdicts, skipped=skipped, verbose=verbose))
    elif out.format == "text" and isinstance(run, Run) and all(map(run.paper.group, labels)):
        text = str(summarize(run.paper, verdicts))
    else:
        text = verdicts_report(verdicts, out.format, out.rising)
    out.conclude([text], _status(verdicts, lenient=lenient))


@click.command(epilog=example_of("report 2.14 E5 -o report.html"))
@click.argument("labels", nargs=-1)
@_file
@_given
@click.option(
    "--format",
    type=click.Choice(["html", "latex"], case_sensitive=False),
    help="By default what the ending of the output's name implies, or html.",
)
@click.option("-o", "--output", metavar="FILE", help="Replace FILE, whole or not at all.")
@_time_limit
@_lenient
@worker_options
def report(
    labels: tuple[str, ...],
    file: str | None,
    given: tuple[str, ...],
    format: str | None,
    output: str | None,
    time_limit: float | None,
    lenient: bool,
    workers: Workers,
) -> None:
    """Write the steps or statements with their verdicts and proofs, as HTML or LaTeX."""
    from gemexact.catalog.verify import prepare, report_on
    from gemexact.manuscript.report import format_for
    from gemexact.output.documents import FORMATS

    out = Output(
        format or ("html" if output in (None, "-") else format_for(str(output))), output, True
    )
    file, labels = _file_first(file, labels)
    require_distinct(inputs=[file], outputs=[out.path])
    run = prepare(file, seconds=time_limit, given=given)
    verdicts = _verdicts(run, labels if file else _joined(labels), workers, out)
    pages = FORMATS[out.format](report_on(run, verdicts, labels))
    out.conclude(pages, _status(verdicts, lenient=lenient))
