"""The `gemexact` command: errors become messages and exit statuses here."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Iterator
from importlib import import_module
from typing import Any

import click

from gemexact.errors import InputError

_BAD_INPUT = 2


# Loaded in turn until the command is found, so that a small formula starts quickly.
_MODULES = (
    "formulas",
    "sticks",
    "proofs",
    "verify",
    "statistics",
    "yule_simon",
    "kingman",
    "draws",
    "fits",
)


def _commands() -> Iterator[click.Command]:
    for name in _MODULES:
        yield from import_module(f"gemexact.cli.{name}").COMMANDS


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(str(command.name) for command in _commands())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for command in _commands():
            self.add_command(command)  # Click suggests near names from those it holds.
            if command.name == cmd_name:
                return command
        return None

    def invoke(self, ctx: click.Context) -> Any:
        # Click would exit with 1 on a closed pipe or Ctrl-C, and 1 means "refuted".
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            status = 0
        except KeyboardInterrupt:
            status = 128 + signal.SIGINT
        except click.NoSuchOption as error:
            if error.option_name[1:].isdigit():
                raise click.UsageError("sizes and counts cannot be negative.") from None
            raise
        except InputError as error:
            click.echo(f"Error: {error}", err=True)
            raise SystemExit(_BAD_INPUT) from None
        except OSError as error:
            click.echo(f"Error: cannot write the output: {error.strerror}.", err=True)
            status = _BAD_INPUT
        except MemoryError:
            click.echo("Error: out of memory. Use a smaller n.", err=True)
            status = _BAD_INPUT
        # Python flushes standard output once more as it exits, which would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        raise SystemExit(status)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="\b\nExample:\n  gemexact prob 2,1 --order value --format latex",
)
@click.version_option(package_name="gemexact")
def cli() -> None:
    """Exact formulas for random partitions. Parameters that are left out stay symbolic."""


def main() -> None:
    # Unwinding, unlike the default action, removes a half-written file.
    for stop in signal.Signals:
        if stop.name in ("SIGTERM", "SIGHUP") and signal.getsignal(stop) is signal.SIG_DFL:
            signal.signal(stop, lambda number, frame: sys.exit(128 + number))
    cli(prog_name="gemexact")
