"""The command line. Each command imports what it needs when it runs, so that pbm starts quickly."""

import atexit
import gc
import io
import os
import sys
from typing import Any

import click

from pbm import __version__
from pbm.cli import (
    audit,
    backup,
    completion,
    dice,
    gamebox,
    help_text,
    letters,
    mail,
    maps,
    referee,
    report,
    start,
    web,
)
from pbm.cli.output import complain
from pbm.errors import PbmError, WrongCallError
from pbm.files.text import harmless


def _spare_the_collector() -> None:
    """Little of what pbm makes is cyclic garbage, so looking for it often is wasted."""
    gc.set_threshold(100_000)
    atexit.unregister(gc.freeze)
    atexit.register(gc.freeze)


class _Commands(click.Group):
    """Exit status: 0 done or waiting, 1 refused, 2 a wrong call. Never a traceback."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        help_text.list_in_groups(self.commands, formatter)

    def invoke(self, ctx: click.Context) -> Any:
        _spare_the_collector()
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            if (message := harmless(error.format_message())) != error.format_message():
                raise click.UsageError(message, error.ctx) from None  # it quotes a file's name
            raise
        except (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError):
            raise
        except PbmError as error:
            complain(str(error))
            ctx.exit(2 if isinstance(error, WrongCallError) else 1)
        except OSError as error:
            complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        except Exception as error:
            if os.environ.get("PBM_DEBUG"):
                raise
            complain(
                f"this is a fault in pbm ({type(error).__name__}: {error}). The log holds only "
                "whole entries. Run again with PBM_DEBUG=1, and report what it prints"
            )
        raise click.exceptions.Exit(1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="pbm")
def main() -> None:
    """A play-by-email referee for hex-and-counter wargames. Start with `pbm play`."""


for module in (
    start,
    gamebox,
    web,
    letters,
    mail,
    maps,
    referee,
    audit,
    backup,
    dice,
    report,
    completion,
):
    for command in module.COMMANDS:
        main.add_command(command)
help_text.add_examples(main)
