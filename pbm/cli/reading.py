"""The command that shows what pbm finds in a mail: read."""

from pathlib import Path

import click

from pbm import limits
from pbm.cli import arguments
from pbm.cli.output import say
from pbm.errors import PbmError

_ONLY_QUOTED = (
    "the only letter is inside a quotation, which is never taken; write it above the quotation, "
    "or in a new message"
)
_NO_LETTER = "no letter found: a letter runs from a line `game NAME` to a line `end`, with orders"


@click.command()
@click.argument("file", type=arguments.A_FILE)
def read(file: Path) -> None:
    """Print the letter that a text file or a mail holds.

    One order a line. It reads .eml files, and needs no game.
    """
    from pbm.files.text import decode, read_bytes
    from pbm.mail.incoming import is_message, read_message, read_text

    data = read_bytes(file, limits.MESSAGE_BYTES)
    found = (
        read_message(data) if is_message(data, file.name) else read_text(decode(data, str(file)))
    )
    if found.automatic:
        raise PbmError(f"{file}: this is automatic mail, and is not read: it is {found.automatic}")
    if found.letter is None:
        raise PbmError(f"{file}: {found.fault or (_ONLY_QUOTED if found.quoted else _NO_LETTER)}")
    say(found.letter)


COMMANDS = (read,)
