"""`pbm mail`, by which the referee's mailbox runs his games, and `pbm read`."""

import time
from pathlib import Path

import click

from pbm import limits
from pbm.cli import arguments
from pbm.cli.output import complain, counted, say
from pbm.errors import PbmError, WrongCallError

_USUAL_WAIT = 60


@click.command()
@click.argument("home", metavar="[FOLDER]", type=arguments.A_FOLDER, default=".")
@click.option("--watch", type=click.IntRange(min=1), metavar="SECONDS", help="Go on, this often.")
@click.option("--check", is_flag=True, help="Test the set-up, and say what to mend.")
@click.option(
    "--wait",
    type=click.IntRange(1, 3600),
    metavar="SECONDS",
    help=f"How long --check waits for its message. Default: {_USUAL_WAIT}.",
)
def mail(home: Path, watch: int | None, check: bool, wait: int | None) -> None:
    """Referee the games in a folder from a mailbox.

    Takes the letters from the mailbox that FOLDER/mail.toml names, answers each, gets the pages
    that are due, and sends the reports.

    With --check, it changes no game: it logs in, sends the office a message, sees it arrive, and
    asks the source of the dice.
    """
    if check and watch:
        raise WrongCallError("--check tests the office once, and --watch runs it; choose one")
    if wait and not check:
        raise WrongCallError("--wait is for --check; to run again and again, use --watch")
    if check:
        _check(home, wait or _USUAL_WAIT)
    else:
        _run(home, watch)


def _check(home: Path, seconds: int) -> None:
    from pbm.mail.checkup import check_office
    from pbm.referee import postmarks

    faults = 0
    for level, text in check_office(home, seconds, postmarks.now, time.sleep):
        say(f"{level.upper() if level == 'mend' else level:4}  {' '.join(text.split())}")
        faults += level == "mend"
    say(f"{counted(faults, 'thing')} to mend." if faults else "Nothing needs mending.")
    if faults:
        raise click.exceptions.Exit(1)


def _run(home: Path, watch: int | None) -> None:
    from pbm.mail.run import run_once

    is_well = run_once(home, say, complain)
    while watch:
        time.sleep(watch)
        try:
            run_once(home, say, complain)
        except (OSError, PbmError) as error:  # such as mail.toml, half edited
            complain(str(error))
    if not is_well:
        raise click.exceptions.Exit(1)


@click.command()
@click.argument("file", type=arguments.A_FILE)
def read(file: Path) -> None:
    """Print the letter that a text file or a mail holds.

    One order a line. It reads .eml files, and needs no game.
    """
    from pbm.files.text import read_bytes
    from pbm.mail.files import letter_in

    data = read_bytes(file, limits.MESSAGE_BYTES)
    try:
        letter, _ = letter_in(data, file.name)
    except PbmError as error:
        raise PbmError(f"{file}: {error}") from None
    if letter.faults:
        raise PbmError(
            "\n".join([f"{file}: the letter would be returned:", *map(str, letter.faults)])
        )
    say(letter.spelt())


COMMANDS = (
    mail,
    read,
)
