"""`pbm report`: a turn report, the order pad, or the book of the whole game."""

from pathlib import Path

import click

from pbm.cli import arguments
from pbm.cli.guidance import say_written
from pbm.cli.output import say, say_page
from pbm.errors import PbmError, WrongCallError


@click.command()
@arguments.game
@arguments.side
@arguments.at
@click.option("--html", is_flag=True, help="As a web page, with the map.")
@click.option("--pad", is_flag=True, help="The side's order pad instead, as a web page.")
@click.option(
    "--book",
    type=click.Path(),
    is_flag=False,
    flag_value="",
    metavar="[FOLDER]",
    help="Write the whole game as a site, by default in DIR/book.",
)
@click.option("--all", "everything", is_flag=True, help="Write all of DIR/reports again.")
def report(
    folder: Path,
    side: str | None,
    at: int | None,
    html: bool,
    pad: bool,
    book: str | None,
    everything: bool,
) -> None:
    """Print a turn report or an order pad, or write the game's book."""
    from pbm.referee.office import open_game

    if everything and (side or html or pad or at is not None or book is not None):
        raise WrongCallError("--all writes every report, and takes no other option")
    if book is not None and (html or pad or at is not None):
        raise WrongCallError("--book writes the whole game, and takes no option but --side")
    if pad and not side:
        raise WrongCallError("an order pad is for one side; name it with --side")
    if book is not None:
        index = write_book(folder, Path(book) if book else None, side)
        say(f"The book is for {f'{side} alone' if side else 'anyone'}. Open {index}")
        return
    with open_game(folder, write=everything) as office:
        if everything:
            say_written(office.write_reports(again=True))
        elif pad and (page := office.pad(side, at)):
            say_page(page)
        elif pad:
            now = f"is due from {side}: {office.referee.status.waiting_for}"
            raise PbmError(f"no letter {now if at is None else f'was due from {side} at {at}'}")
        elif html:
            say_page(office.report(side, at).html)
        else:
            say(office.report(side, at).text)


def write_book(folder: Path, into: Path | None = None, side: str | None = None) -> Path:
    from pbm.cli.output import progress
    from pbm.files.atomic import privately
    from pbm.referee.book import publish
    from pbm.referee.office import open_game

    with (
        open_game(folder) as office,
        progress(office.referee.status.letters) as show,
        privately(bool(side)),
    ):
        return publish(office, into, side, lambda done: show(done, f"the book, letter {done}"))


COMMANDS = (report,)
