"""The commands for whoever checks or keeps a game: audit, export, import."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pbm.cli import arguments
from pbm.cli.output import (
    Column,
    complain,
    counted,
    is_terminal,
    progress,
    say,
    say_aside,
    say_json,
    say_table,
)
from pbm.errors import WrongCallError

if TYPE_CHECKING:
    from pbm.referee.audit import Audit
    from pbm.referee.audit.saved_receipts import SavedReceipts

_A_GAME = click.Path(exists=True, path_type=Path)
_FAULTS_SHOWN = 5


@click.command()
@click.argument("games", metavar="DIR_OR_ARCHIVE...", nargs=-1, required=True, type=_A_GAME)
@click.option(
    "--receipt",
    "receipts",
    multiple=True,
    type=_A_GAME,
    help="A player's receipt, report or saved mail; or an mbox or a folder of them.",
)
@click.option("--pages", type=arguments.A_FOLDER, metavar="FOLDER", help="Copies to compare.")
@click.option(
    "--own-pages",
    type=arguments.A_FOLDER,
    metavar="FOLDER",
    help="Copies that you got yourself, not from the referee. They witness the dice.",
)
@click.option("--sheet", type=arguments.ANY_PATH, metavar="FILE", help="Write a proof sheet.")
@arguments.as_json
def audit(
    games: tuple[Path, ...],
    receipts: tuple[Path, ...],
    pages: Path | None,
    own_pages: Path | None,
    sheet: Path | None,
    as_json: bool,
) -> None:
    """Check a game's log, its dice and its rulings.

    Checks each game's chain, recomputes its rolls, and adjudicates it again.
    """
    from pbm.referee.audit import cases
    from pbm.referee.audit.saved_receipts import read_saved

    if sheet and sheet.suffix.lower() not in (".html", ".htm"):
        raise WrongCallError(f"the proof sheet is a web page; name it {sheet.stem}.html")
    if pages and own_pages:
        raise WrongCallError("give --own-pages for copies that you got yourself, or else --pages")
    kept = {path: read_saved(path) for path in receipts}
    evidence = cases.evidence_of(
        [*kept.values()], own_pages or pages, pages_are_own=bool(own_pages)
    )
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
    served = [_account_for(path, one, results) for path, one in kept.items() if one.is_collection]
    if strays or not all(served) or not all(result.ok for result in results):
        raise click.exceptions.Exit(1)


def _account_for(path: Path, kept: "SavedReceipts", results: list["Audit"]) -> bool:
    """Say what was left out of a folder or a mailbox. False if all of it was."""
    from pbm.referee.audit.cases import strays

    for fault in kept.passed_over[:_FAULTS_SHOWN]:
        say_aside(f"Passed over: {fault}")
    if more := kept.passed_over[_FAULTS_SHOWN:]:
        say_aside(f"Passed over: {len(more):,} more in {path}.")
    others = strays(kept.receipts, results)
    for name in others:
        say_aside(f"Passed over: the receipts for game {name} in {path}.")
    if not (is_used := any(receipt.game not in others for receipt in kept.receipts)):
        complain(f"{path} holds receipts for other games only")
    return is_used


def _tell_all(games: tuple[Path, ...], results: list["Audit"], *, as_json: bool) -> None:
    if as_json:
        values = [result.to_json() for result in results]
        say_json(values if len(values) > 1 else values[0])
        return
    for number, (game, result) in enumerate(zip(games, results, strict=True)):
        if number:
            say()
        tell_audit(game, result)
        if len(games) == 1 and result.rolls:
            tell_rolls(result)


def _write_sheet(path: Path, results: list["Audit"]) -> None:
    from pbm import __version__
    from pbm.files.atomic import save_text
    from pbm.referee.audit import sentences
    from pbm.reports.templates import Templates

    values = {"audits": results, "pbm": __version__, "wording": sentences}
    save_text(path, Templates().render("proof.html.j2", values))
    say_aside(f"The proof sheet is {path}.")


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


if TYPE_CHECKING:
    from pbm.referee.audit import Audit

_DIFFERENCES_UP_FRONT = 5


def tell_audit(game: Path, result: "Audit") -> None:
    _tell_game(result)
    if not result.ok:
        say(f"{game}: the audit FAILS, with {counted(len(result.problems), 'problem')}.")
        for problem in result.problems:
            say(f"  {problem}")
    else:
        _tell_verdict(game, result)
        _tell_details(result)
    if result.differences[_DIFFERENCES_UP_FRONT:]:
        _tell_list("Every difference from the shipped scenario:", result.differences)
    _tell_list("Corrected by pbm since this game began:", result.corrections)


def _tell_list(heading: str, items: Iterable[str]) -> None:
    if lines := [f"  - {item}" for item in items]:
        say("\n".join((heading, *lines)))


def _tell_game(result: "Audit") -> None:
    from pbm.referee.audit import sentences

    if not (outline := result.outline):
        return
    say(f"{result.game} is a wargame played by mail: {outline.title}.")
    for sentence in outline.sentences(with_addresses=True):
        say(sentence)
    say(sentences.world(result))
    for difference in result.differences[:_DIFFERENCES_UP_FRONT]:
        say(f"  - {difference}")
    if more := result.differences[_DIFFERENCES_UP_FRONT:]:
        say(f"  - and {len(more):,} more, listed below")
    say()


def _tell_verdict(game: Path, result: "Audit") -> None:
    from pbm.engine.figures import listing
    from pbm.referee.audit import sentences

    proviso = ", for the game as it was altered" if result.differences else ""
    _tell_list(
        f"{game}: the audit passes{proviso}. The log is {listing(result.grades)}:",
        (f"{grade}: {meaning}" for grade, meaning in sentences.grades(result)),
    )
    _tell_list("It rests on the referee's word that:", result.trusted)
    _tell_list("Still sealed, until the game is over:", result.sealed)


def _tell_details(result: "Audit") -> None:
    from pbm.referee.audit import sentences

    entries = counted(result.entries, "signed entry", "signed entries")
    rolls, pages = counted(len(result.rolls), "roll"), counted(len(result.pages), "page")
    say("\nDetails:")
    say(f"  chain  {entries}, up to {result.head}")
    say(f"  dice   {rolls} from {pages}: {result.dice}")
    for dated in sentences.dating(result):
        say(f"  dated  {dated}")
    say(f"  faces  {' '.join(map(str, result.spread.counts))} of 1 to 6; {result.spread.verdict}")
    say(f"  rules  {counted(result.orders, 'order line')} adjudicated again")
    if result.commitment and not result.sealed:
        say("  draws  made again from the referee's secret, which is the one he committed to")
    for arrival in sentences.arrivals(result):
        say(f"  kept   {arrival}")


def tell_rolls(result: "Audit") -> None:
    rows = []
    for roll in result.dice_rolled:
        is_void = roll.number in result.thrown_away
        purpose = f"{roll.purpose}{' (spent)' * bool(roll.spent)}{' (thrown away)' * is_void}"
        when = ("" if number is None else number for number in result.when(roll))
        rows.append((roll.number, *when, roll.day, roll.symbol, roll.volume, roll.die, purpose))
    numbers = (Column(heading, figures=True) for heading in ("roll", "turn", "letter"))
    stock = Column("day"), Column("symbol"), Column("figure", figures=True)
    say()
    say_table([*numbers, *stock, Column("die", figures=True, key=True), Column("purpose")], rows)


COMMANDS = (audit, export, import_)
