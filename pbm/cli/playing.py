"""The commands of a game in progress: status, show, draft, check, adjudicate, report."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pbm.cli import arguments
from pbm.cli.output import counted, say, say_json
from pbm.errors import WrongCallError

if TYPE_CHECKING:
    from pbm.referee.office import Office


@click.command()
@arguments.game
@arguments.as_json
def status(folder: Path, as_json: bool) -> None:
    """Say where a game stands, and what is due."""
    from pbm.log.status import read_status
    from pbm.referee.folder import Folder

    with Folder(folder).reading() as db:
        state = read_status(db)
    if as_json:
        say_json(state.to_json())
        return
    stage = f"turn {state.turn}" if state.turn else "set-up"
    say(f"{state.game} ({state.scenario}): {stage}, {counted(state.letters, 'letter')} accepted")
    say(f"Fingerprint: {state.fingerprint}")
    say(state.as_sentence())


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
        if as_json:
            units = [asdict(unit) for unit in office.reporter.units(view)]
            say_json({"units": units, "fingerprint": view.fingerprint()})
        else:
            say(office.reporter.roster(view, side))


@click.command()
@arguments.game
@arguments.writer
@click.option("--auto", is_flag=True, help="Fill it in with legal orders.")
@click.option("--seed", type=int, help="Makes --auto repeatable.")
def draft(folder: Path, side: str, auto: bool, seed: int | None) -> None:
    """Print the form for the letter that is due."""
    from pbm.referee.office import open_game

    with open_game(folder) as office:
        say(office.auto_letter(side, seed) if auto else office.form(side))


@click.command()
@arguments.game
@click.argument("file", type=arguments.A_FILE)
@arguments.postmark
def check(folder: Path, file: Path, postmark: datetime | None) -> None:
    """Judge a letter, and change nothing."""
    from pbm.files.text import read_bytes
    from pbm.mail.files import judge_file
    from pbm.referee.office import open_game
    from pbm.referee.post import LARGEST_LETTER

    with open_game(folder) as office:
        data = read_bytes(file, LARGEST_LETTER)
        verdict = judge_file(office.referee, data, file.name, postmark, commit=False)
        say(office.tell(verdict, file.name))
    if verdict.refused:
        raise click.exceptions.Exit(1)


@click.command()
@click.argument("paths", metavar="[DIR] [FILE]...", nargs=-1, type=arguments.ANY_PATH)
@arguments.postmark
@arguments.pages
def adjudicate(paths: tuple[Path, ...], postmark: datetime | None, pages: Path | None) -> None:
    """Take letters and pages, and write the reports.

    Takes each FILE, or else the letters in DIR/inbox, and each page that falls due
    (YYYY-MM-DD.* or ROUND.* in DIR/pages). DIR is the present folder unless it is given.
    """
    from pbm.mail.files import judge_file
    from pbm.referee.office import open_game
    from pbm.referee.post import Round

    folder, *files = paths if paths and not paths[0].is_file() else (Path(), *paths)
    for file in files:
        if not file.is_file():
            raise WrongCallError(f"there is no file {file}")
    with open_game(folder, write=True) as office:
        post = Round(office, say, pages, judge_file)
        post.take(files, postmark)
        close_round(office, pages)
    if post.refused:
        raise click.exceptions.Exit(1)


def close_round(office: "Office", pages: Path | None = None) -> None:
    """Write the reports, and say what the game waits for."""
    from pbm.referee.pages import file_name

    _say_written(office.write_reports())
    say(office.referee.status.as_sentence())
    if draw := office.referee.status.draw_due:
        when = "A minute from now" if isinstance(draw, int) else "After the close"
        page = (pages or office.folder.pages) / file_name(draw)
        say(f"{when}, run `pbm pages fetch` or save it as {page}; then adjudicate again.")


@click.command()
@arguments.game
@arguments.side
@arguments.at
@click.option("--html", is_flag=True, help="As a web page, with the map.")
@click.option("--all", "everything", is_flag=True, help="Write all of DIR/reports again.")
def report(folder: Path, side: str | None, at: int | None, html: bool, everything: bool) -> None:
    """Print a turn report."""
    from pbm.referee.office import open_game

    if everything and (side or html or at is not None):
        raise WrongCallError("--all writes every report, and takes no other option")
    with open_game(folder, write=everything) as office:
        if everything:
            _say_written(office.write_reports(again=True))
        elif html:
            click.echo(office.report(side, at).html.encode(), nl=False)  # it declares UTF-8
        else:
            say(office.report(side, at).text)


def _say_written(reports: list[Path]) -> None:
    names = [path.stem for path in reports if path.suffix == ".txt"]
    if names:
        shown = ", ".join(names) if len(names) <= 6 else f"{names[0]} to {names[-1]}"
        say(f"Reports in {reports[0].parent}, as .txt and .html: {shown}")


COMMANDS = (status, show, draft, check, adjudicate, report)
