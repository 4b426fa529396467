"""The commands that decide one statement or find one sum or integral."""

from __future__ import annotations

import json
import re
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from gemexact import limits
from gemexact.cli.emit import Output
from gemexact.cli.options import command
from gemexact.cli.overwriting import require_distinct
from gemexact.cli.verdicts import exit_status, verdict_record, verdicts_report
from gemexact.errors import InputError
from gemexact.output.files import write_whole
from gemexact.output.latex import latex

if TYPE_CHECKING:
    from collections.abc import Callable

    from gemexact.proof.finder import Summation
    from gemexact.proof.verdict import Verdict

_given = click.option(
    "--given", multiple=True, help='Conditions, such as "0 <= alpha < 1, n >= 1".'
)
_certificate = click.option("--certificate", metavar="FILE", help="Store the proof, for recheck.")
time_limit_option = click.option(
    "--time-limit",
    type=float,
    default=limits.SECONDS,
    metavar="SECONDS",
    help=f"Then answer undecided. By default {limits.SECONDS}.",
)


class _FormulaCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A formula may begin with a minus sign. After a space, it is no option."""
        return super().parse_args(ctx, [re.sub(r"^(?=-[^-].)", " ", arg) for arg in args])


_command = partial(command, cls=_FormulaCommand)


def _store(verdict: Verdict, path: str | None) -> None:
    if path is not None and verdict.certificate is None:
        click.echo(f"There is no proof, so {path} was not written.", err=True)
    elif path is not None:
        write_whole(path, [json.dumps(verdict.certificate, indent=1), "\n"])


def _report(verdict: Verdict, out: Output) -> None:
    if out.format == "json":
        written = json.dumps(verdict_record(verdict), indent=2) + "\n"
    else:
        written = verdicts_report([verdict], out.format, out.rising)
    out.conclude([written], exit_status([verdict]))


@_command('prove "Sum(binomial(n, k)^2, (k, 0, n)) == binomial(2*n, n)"')
@click.argument("statement")
@_given
@_certificate
@time_limit_option
def prove(
    statement: str, given: tuple[str, ...], certificate: str | None, time_limit: float, out: Output
) -> None:
    """Prove or refute an equation."""
    from gemexact.proof.prove import prove

    require_distinct(outputs=[certificate, out.path])
    verdict = prove(statement, given, time_limit=time_limit)
    _store(verdict, certificate)
    _report(verdict, out)


@_command('check "Sum(k^k, (k, 1, n)) == n^n + Sum(k^k, (k, 1, n - 1))" --given "n >= 1"')
@click.argument("statement")
@_given
@click.option("--up-to", metavar="N", default="8", help="The largest integer. By default 8.")
def check(statement: str, given: tuple[str, ...], up_to: Any, out: Output) -> None:
    """Evaluate an equation in its small cases."""
    from gemexact.proof.check import check

    _report(check(statement, up_to, given=given), out)


@_command('prove "rf(1, n) == n!" --certificate proof.json\n  gemexact recheck proof.json')
@click.argument("file")
@time_limit_option
def recheck(file: str, time_limit: float, out: Output) -> None:
    """Check a stored certificate again."""
    from gemexact.proof.recheck import recheck

    require_distinct(inputs=[file], outputs=[out.path])
    _report(recheck(file, time_limit=time_limit), out)


@_command('sum "Sum(binomial(n, k)^3, (k, 0, n))"', name="sum")
@click.argument("expression")
@_given
@_certificate
@time_limit_option
def sum_command(
    expression: str, given: tuple[str, ...], certificate: str | None, time_limit: float, out: Output
) -> None:
    """Find and prove the closed form of a sum, or else its recurrence."""
    from gemexact.proof.summation import summation

    _find(partial(summation, expression, given, time_limit=time_limit), certificate, out)


@_command('integrate "Integral(x^n*exp(-x), (x, 0, oo))" --given "n >= 0"')
@click.argument("expression")
@_given
@_certificate
@time_limit_option
def integrate(
    expression: str, given: tuple[str, ...], certificate: str | None, time_limit: float, out: Output
) -> None:
    """Find and prove the closed form of a definite integral, or else its recurrence."""
    from gemexact.proof.summation import integrate

    _find(partial(integrate, expression, given, time_limit=time_limit), certificate, out)


def _find(work: Callable[[], Summation], certificate: str | None, out: Output) -> None:
    if out.format == "csv":
        raise InputError("a formula is not a table. Choose the format text, latex or json.")
    require_distinct(outputs=[certificate, out.path])
    found = work()
    _store(found.verdict, certificate)
    record = {
        "closed_form": found.closed_text,
        "recurrence": found.recurrence_text,
        "conditions": found.conditions,
        "verdict": verdict_record(found.verdict),
    }
    if out.format == "latex":
        chunks = [
            f"\\[ {latex(found, rising=out.rising)} \\]\n",
            latex(found.verdict, rising=out.rising),
        ]
    else:
        chunks = [json.dumps(record, indent=2) if out.format == "json" else str(found), "\n"]
    out.conclude(chunks, exit_status([found.verdict]))


@_command('simplify "rf(theta, n + 1)/rf(theta, n - 1)"')
@click.argument("expression")
@_given
@time_limit_option
def simplify(expression: str, given: tuple[str, ...], time_limit: float, out: Output) -> None:
    """A short form of an expression, proved equal to it."""
    from gemexact.proof.simplification import simplify

    out.value(simplify(expression, given, time_limit=time_limit), "expression")
