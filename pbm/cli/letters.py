"""The commands of a game in progress: status, show, draft, check, adjudicate."""

from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pbm.cli import arguments
from pbm.cli.guidance import say_written, what_next
from pbm.cli.output import Column, command_line, counted, say, say_json, say_table
from pbm.errors import WrongCallError

if TYPE_CHECKING:
    from pbm.referee.office import Office


@click.command()
@arguments.game
@arguments.as_json
def status(folder: Path, as_json: bool) -> None:
    """Say who owes what, and which command comes next.

    If DIR is an office's folder, list its games, with their deadlines and whatever is stuck.
    """
    from pbm.log.status import read_status
    from pbm.referee.folder import Folder

    if not Folder(folder).is_game:
        from pbm.cli.office_status import say_office
        from pbm.mail.overview import is_office

        if is_office(folder):
            say_office(folder, as_json)
            return
    with Folder(folder).reading() as db:
        state = read_status(db)
    if as_json:
        say_json(state.to_json())
        return
    stage = state.stage
    say(f"{state.game} ({state.scenario}): {stage}, {counted(state.letters, 'letter')} accepted")
    say(f"Fingerprint: {state.fingerprint}")
    if Folder(folder).hold.exists():
        resume = command_line("resume", folder)
        say(f"It was restored from a backup, and is held until `pbm mail` or {resume} lets it go.")
    elif (office := folder.absolute().parent).joinpath("mail.toml").exists() and not state.finished:
        say(f"{state.as_sentence()} {command_line('mail', office)} takes its letters and dice.")
    else:
        say(what_next(state, folder))


@click.command()
@arguments.game
@arguments.side
@arguments.at
@arguments.as_json
def show(folder: Path, side: str | None, at: int | None, as_json: bool) -> None:
    """List every unit and its hex."""
    from dataclasses import asdict

    from pbm.referee.office import open_game

    with open_game(folder) as office:
        view = office.view(side, at)
        units, world = office.reporter.units(view), office.referee.game.world
    if as_json:
        say_json({"units": [asdict(unit) for unit in units], "fingerprint": view.fingerprint()})
        return
    towns = {number: hex_.name for number, hex_ in world.map.hexes.items()}
    rows = (
        (
            *(unit.side, unit.id, f"{unit.place} {towns.get(unit.place, '')}".strip()),
            *(unit.model or unit.kind, unit.strengths, ", ".join(unit.notes)),
        )
        for unit in sorted(units, key=lambda unit: (unit.side, unit.hex is None, unit.place))
    )
    names = Column("side"), Column("unit", key=True), Column("place"), Column("kind")
    say_table([*names, Column("strengths", figures=True), Column("notes")], rows)


@click.command()
@arguments.game
@arguments.writer
@click.option("--auto", is_flag=True, help="Fill it in with legal orders.")
@click.option("--seed", type=int, help="Makes --auto repeatable.")
@click.option(
    "--fill", type=arguments.A_FILE, metavar="FILE", help="Complete the attacks in this letter."
)
def draft(folder: Path, side: str, auto: bool, seed: int | None, fill: Path | None) -> None:
    """Print the form for the letter that is due.

    With --fill, print your own letter instead, with sensible retreats, advances and losses added
    under each attack that lacks them.

    \b
    Examples:
      pbm draft korea-1 --side north > letter.txt
      pbm draft korea-1 --side north --fill letter.txt > filled.txt
    """
    from pbm.files.text import decode, read_bytes
    from pbm.referee.office import open_game
    from pbm.referee.post import LARGEST_LETTER

    if auto and fill:
        raise WrongCallError("--auto writes a whole letter, and --fill completes yours; choose one")
    with open_game(folder) as office:
        if fill:
            say(office.fill(side, decode(read_bytes(fill, LARGEST_LETTER), fill.name)))
        else:
            say(office.auto_letter(side, seed) if auto else office.draft(side))


@click.command()
@arguments.game
@click.argument("file", type=arguments.A_FILE)
@arguments.postmark
def check(folder: Path, file: Path, postmark: datetime | None) -> None:
    """Judge a letter, and change nothing.

    For each attack it gives the sum, the column, the chance of each result and the results that
    the letter does not provide for. After a move it names the units left out of supply.

    \b
    Examples:
      pbm check korea-1 letter.txt
      pbm check korea-1 reply.eml
    """
    from pbm.mail.files import judge_file, read_saved
    from pbm.referee.office import open_game

    with open_game(folder) as office:
        data = read_saved(file, office.referee.game)
        verdict = judge_file(office.referee, data, file.name, postmark, commit=False)
        say(office.tell(verdict, file.name))
    if verdict.refused:
        raise click.exceptions.Exit(1)


@click.command()
@click.argument("paths", metavar="[DIR] [FILE]...", nargs=-1, type=arguments.ANY_PATH)
@arguments.postmark
@arguments.pages
@click.option(
    "--attach",
    "attached",
    multiple=True,
    type=arguments.A_FILE,
    metavar="FILE",
    help="In an open game: a file that goes with the letter.",
)
@click.option("--as", "own", metavar="SIDE", help="Without a referee: this copy is SIDE's own.")
def adjudicate(
    paths: tuple[Path, ...],
    postmark: datetime | None,
    pages: Path | None,
    own: str | None,
    attached: tuple[Path, ...],
) -> None:
    """Take letters and pages, and write the reports.

    Takes each FILE, or else the letters in DIR/inbox, and each page that falls due
    (YYYY-MM-DD.* or ROUND.* in DIR/pages). DIR is the present folder unless it is given.
    """
    from pbm.mail.files import judge_file, read_attachments, read_saved
    from pbm.referee.folder import Folder
    from pbm.referee.friends.own_copy import keep_for
    from pbm.referee.office import open_game
    from pbm.referee.post import Round

    folder, *files = paths if paths and not paths[0].is_file() else (Path(), *paths)
    for file in files:
        if not file.is_file():
            raise WrongCallError(f"there is no file {file}")
    if attached and len(files) != 1:
        raise WrongCallError("--attach goes with one letter; name its FILE")
    if own is not None:
        keep_for(Folder(folder), own.casefold())
        say(f"This is {own.casefold()}'s own copy. Your friend's letters need his receipts.")
    with open_game(folder, write=True) as office:
        take = partial(judge_file, files=read_attachments(office.referee, attached))
        post = Round(office, say, pages, take, partial(read_saved, game=office.referee.game))
        post.take(files, postmark)
        close_round(office, pages)
    if post.refused:
        raise click.exceptions.Exit(1)


def close_round(office: "Office", pages: Path | None = None) -> None:
    """Write the reports, and say what the game waits for."""
    from pbm.referee.friends.parcels import write_parcels
    from pbm.referee.pages import file_name

    say_written(office.write_reports())
    if office.folder.own_side.exists():
        for parcel in write_parcels(office.referee.log, office.folder.for_friend):
            say(f"Send your friend {parcel} now.")
        say(f"Fingerprint, to compare with his: {office.referee.status.fingerprint}")
    say(office.referee.status.as_sentence())
    if draw := office.referee.status.draw_due:
        page = (pages or office.folder.pages) / file_name(draw)
        fetch = command_line("pages", "fetch", office.folder.path)
        when = "After the close"
        if isinstance(draw, int):
            when = f"From {office.referee.source.begins(draw):%Y-%m-%d %H:%M:%S} UTC"
        say(f"{when}, run {fetch} or save it as {page}; then adjudicate again.")


COMMANDS = (status, show, draft, check, adjudicate)
