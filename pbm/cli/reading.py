"""The command that shows what pbm finds in a mail: read."""

from pathlib import Path

import click

from pbm import limits
from pbm.cli import arguments
from pbm.cli.output import say
from pbm.errors import PbmError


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


COMMANDS = (read,)
