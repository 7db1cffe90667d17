"""The commands for whoever checks or keeps a game: audit, export, import."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pbm.cli import arguments
from pbm.cli.output import complain, counted, is_terminal, say, say_aside, say_json
from pbm.cli.progress import progress
from pbm.cli.tables import Column, say_table
from pbm.errors import WrongCallError

if TYPE_CHECKING:
    from pbm.referee.audit import Audit

_A_GAME = click.Path(exists=True, path_type=Path)


@click.command()
@click.argument("games", metavar="DIR_OR_ARCHIVE...", nargs=-1, required=True, type=_A_GAME)
@click.option(
    "--receipt",
    "receipts",
    multiple=True,
    type=arguments.A_FILE,
    help="A receipt or report that a player kept.",
)
@click.option(
    "--pages", type=arguments.A_FOLDER, metavar="FOLDER", help="Your copies of the pages."
)
@click.option("--sheet", type=arguments.ANY_PATH, metavar="FILE", help="Write a proof sheet.")
@arguments.as_json
def audit(
    games: tuple[Path, ...],
    receipts: tuple[Path, ...],
    pages: Path | None,
    sheet: Path | None,
    as_json: bool,
) -> None:
    """Check a game's log, its dice and its rulings.

    Checks each game's chain, recomputes its rolls, and adjudicates it again.
    """
    from pbm.referee.audit import Evidence, cases

    if sheet and sheet.suffix.lower() not in (".html", ".htm"):
        raise WrongCallError(f"the proof sheet is a web page; name it {sheet.stem}.html")
    evidence = Evidence([one for path in receipts for one in cases.read_receipts(path)], pages)
    results = []
    with progress(len(games) if len(games) > 1 else None) as show:
        show(0, "auditing")
        for game, result in zip(games, cases.audits_of(games, evidence), strict=True):
            results.append(result)
            verdict = "passes" if result.ok else "FAILS"
            line = f"[{len(results)}/{len(games)}] {str(game)!a} {verdict}"
            show(len(results), line)
            if len(games) > 1 and not is_terminal(sys.stderr):
                say_aside(line)
    _tell_all(games, results, as_json=as_json)
    if sheet:
        _write_sheet(sheet, results)
    strays = cases.strays(evidence.receipts, results) if len(games) > 1 else []
    for name in strays:
        complain(f"a receipt is for game {name}, which is not among these")
    if strays or not all(result.ok for result in results):
        raise click.exceptions.Exit(1)


def _tell_all(games: tuple[Path, ...], results: list["Audit"], *, as_json: bool) -> None:
    if as_json:
        values = [result.to_json() for result in results]
        say_json(values if len(values) > 1 else values[0])
        return
    for game, result in zip(games, results, strict=True):
        if len(games) == 1 and result.rolls:
            _tell_rolls(result)
        tell_audit(game, result)


def _write_sheet(path: Path, results: list["Audit"]) -> None:
    from pbm import __version__
    from pbm.files.saving import save_text
    from pbm.reports.templates import Templates

    save_text(path, Templates().render("proof.html.j2", {"audits": results, "pbm": __version__}))
    say_aside(f"The proof sheet is {path}.")


def _tell_rolls(result: "Audit") -> None:
    rows = []
    for roll in result.rolls:
        is_void = roll.number in result.thrown_away
        purpose = f"{roll.purpose}{' (spent)' * bool(roll.spent)}{' (thrown away)' * is_void}"
        rows.append((roll.number, roll.day, roll.symbol, roll.volume, roll.die, purpose))
    stock = Column("day"), Column("symbol"), Column("figure", figures=True)
    die = Column("die", figures=True, key=True)
    say_table([Column("roll", figures=True), *stock, die, Column("purpose")], rows)
    say()


def tell_audit(game: Path, result: "Audit") -> None:
    from pbm.engine.figures import listing

    if not result.ok:
        say(f"{game}: the audit FAILS, with {counted(len(result.problems), 'problem')}.")
        for problem in result.problems:
            say(f"  {problem}")
        return
    say(f"{game}: the audit passes. The log is {listing(result.grades)}:")
    say(
        f"  chain  {counted(result.entries, 'signed entry', 'signed entries')}, up to {result.head}"
    )
    say(f"  dice   {counted(len(result.rolls), 'roll')} from {counted(len(result.pages), 'page')}")
    say(f"  faces  {' '.join(map(str, result.spread.counts))} of 1 to 6; {result.spread.verdict}")
    say(f"  rules  {counted(result.orders, 'order line')} adjudicated again")
    if result.sealed:
        say("Still sealed, until the game is over:")
        for part in result.sealed:
            say(f"  - {part}")
    elif result.commitment:
        say("  draws  made again from the referee's secret, which is the one he committed to")
    say("It rests on the referee's word that:")
    for claim in result.trusted:
        say(f"  - {claim}")


@click.command()
@arguments.game
@click.argument("archive", type=arguments.ANY_PATH)
@arguments.side
@click.option("--private", is_flag=True, help="With every secret, for a new referee.")
def export(folder: Path, archive: Path, side: str | None, private: bool) -> None:
    """Write a game into one file.

    By default it holds no addresses, keys or live secrets.
    """
    from pbm.referee.archive import writing
    from pbm.referee.office import open_game

    if side and private:
        raise WrongCallError("--private holds every side's secrets; give it or --side, not both")
    with open_game(folder) as office:
        writing.export(office, archive, side, private=private)
    reader = "a new referee alone" if private else f"{side} alone" if side else "anyone"
    say(f"Wrote {archive}, which is for {reader}.")


@click.command("import")
@click.argument("archive", type=arguments.A_FILE)
@arguments.game
def import_(archive: Path, folder: Path) -> None:
    """Make a game's folder from an archive, if it passes its audit."""
    from pbm.referee.archive.importing import import_game
    from pbm.referee.office import open_game

    for problem in import_game(archive, folder).problems:
        say(f"warning: {problem}")
    with open_game(folder) as office:
        status, is_whole = office.referee.status, not office.referee.log.withheld()
    say(f"Imported {status.game} into {folder}. {status.as_sentence()}")
    if is_whole:
        say("You can referee it. Your first entry tells the players of your new signing key.")
    else:
        say("This copy can show, draft, check and audit. It cannot take letters.")


COMMANDS = (audit, export, import_)
