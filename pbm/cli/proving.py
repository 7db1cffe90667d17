"""The commands that let anyone check the dice and the rules: dice, odds, audit, simulate."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from pbm.cli import arguments
from pbm.cli.output import counted, say, say_json
from pbm.errors import PbmError, WrongCallError

if TYPE_CHECKING:
    from fractions import Fraction

    from pbm.referee.audit import Audit


@click.command()
@click.argument("page", type=arguments.A_FILE)
@click.option("--count", type=click.IntRange(min=0), metavar="N", help="Only the first N.")
@arguments.order
@arguments.rounding
@arguments.as_json
def dice(
    page: Path,
    count: int | None,
    order: Literal["symbol", "name"],
    rounding: Literal["down", "nearest"],
    as_json: bool,
) -> None:
    """Print the rolls that a page of stock sales gives."""
    from dataclasses import asdict

    from pbm.dice.pages import LARGEST_PAGE, Method, read_page
    from pbm.dice.stocks import rolls_of
    from pbm.files.text import read_bytes

    listing = read_page(read_bytes(page, LARGEST_PAGE), str(page))
    rolls = rolls_of(listing, Method(order=order, rounding=rounding))[:count]
    if as_json:
        say_json({"rolls": [asdict(roll) for roll in rolls], "invented": listing.invented})
        return
    if listing.invented:
        say("This page is invented.")
    say("roll  symbol      shares  hundreds  die")
    for number, roll in enumerate(rolls, start=1):
        say(f"{number:4}  {roll.symbol:10} {roll.volume:7,} {roll.hundreds:9} {roll.die:4}")


@click.command()
@click.argument("game")
@click.argument("attack")
@click.argument("defense")
@arguments.as_json
def odds(game: str, attack: str, defense: str, as_json: bool) -> None:
    """Look two strengths up on a game's results table."""
    from pbm.worlds.catalogue import game_for, load_world, scenario_for

    strengths = _strength(attack), _strength(defense)
    column = game_for(load_world(scenario_for(game))).column(*strengths)
    if as_json:
        results, sources = zip(*((cell.value, cell.source) for cell in column.cells), strict=True)
        say_json({"column": column.label, "results": results, "sources": sources})
        return
    say(f"{attack} to {defense} is column {column.label}")
    for die, cell in enumerate(column.cells, start=1):
        say(f"  die {die}: {cell.value} ({cell.source})")


def _strength(text: str) -> "Fraction":
    from pbm.engine.figures import read_figure

    try:
        return read_figure(text)
    except ValueError:
        raise WrongCallError(f"'{text}' is not a strength; write one such as 7 or 3.5") from None


@click.command()
@click.argument("folders", metavar="DIR...", nargs=-1, required=True, type=arguments.A_FOLDER)
@arguments.as_json
def audit(folders: tuple[Path, ...], as_json: bool) -> None:
    """Check a game's chain, recompute its rolls, and adjudicate it again."""
    results = []
    for folder in folders:
        results.append(audit_of(folder))
        if not as_json:
            tell_audit(folder, results[-1], with_rolls=len(folders) == 1)
    if as_json:
        values = [result.to_json() for result in results]
        say_json(values if len(values) > 1 else values[0])
    if not all(result.ok for result in results):
        raise click.exceptions.Exit(1)


def audit_of(folder: Path) -> "Audit":
    from pbm.log.store import Log
    from pbm.referee import audit as auditing
    from pbm.referee.folder import Folder

    try:
        with Folder(folder).reading() as db:
            return auditing.audit(Log(db))
    except WrongCallError:
        raise
    except PbmError as error:
        return auditing.Audit(problems=[auditing.Problem(0, "chain", "", str(error))])


def tell_audit(folder: Path, result: "Audit", *, with_rolls: bool = False) -> None:
    if with_rolls and result.rolls:
        say("roll  day         symbol      shares  die  purpose")
        for roll in result.rolls:
            stock = f"{roll.day!s:10}  {roll.symbol!s:10} {roll.volume!s:>7} {roll.die!s:>4}"
            say(f"{roll.number!s:>4}  {stock}  {roll.purpose}{' (spent)' if roll.spent else ''}")
        say()
    if not result.ok:
        say(f"{folder}: the audit FAILS, with {counted(len(result.problems), 'problem')}.")
        for problem in result.problems:
            say(f"  {problem}")
        return
    say(f"{folder}: the audit passes. The log is consistent:")
    say(f"  chain  {counted(result.entries, 'entry', 'entries')}, up to {result.head}")
    say(f"  dice   {counted(len(result.rolls), 'roll')} from {counted(result.pages, 'page')}")
    say(f"  rules  {counted(result.orders, 'order line')} adjudicated again")
    say("It rests on the referee's word that:")
    for claim in result.trusted:
        say(f"  - {claim}")


@click.command()
@click.option("--scenario", required=True, metavar="ID", help="As `pbm scenarios` lists it.")
@click.option("--seed", type=int, default=1, show_default=True, help="Of the first game.")
@click.option("--games", type=click.IntRange(min=1), default=1, show_default=True)
@click.option("--letters", type=click.IntRange(min=0), metavar="N", help="Stop after N letters.")
@click.option("--option", "options", multiple=True, metavar="NAME", help="An optional rule.")
@click.option("--out", type=arguments.ANY_PATH, metavar="DIR", help="Keep the games here.")
@click.option("--pages", type=arguments.A_FOLDER, metavar="FOLDER", help="Real pages to roll with.")
@click.option("--audit", "audited", is_flag=True, help="Audit each game too.")
def simulate(
    scenario: str,
    seed: int,
    games: int,
    letters: int | None,
    options: tuple[str, ...],
    out: Path | None,
    pages: Path | None,
    audited: bool,
) -> None:
    """Have random legal players play, and say what happened how often.

    With --out, one game is kept in DIR, and several in DIR/game-SEED.
    """
    from pbm.referee.simulation import Series
    from pbm.worlds.catalogue import load_world

    series = Series(load_world(scenario, options=options), letters, pages, audited=audited)
    seeds = range(seed, seed + games)
    with click.progressbar(seeds, hidden=games == 1, file=sys.stderr) as bar:
        for each in bar:
            series.play(each, out / f"game-{each}" if out and games > 1 else out)
    source = f"the pages in {pages}" if pages else "invented pages"
    say(f"{counted(games, 'game')} of {scenario}, on {source}.")
    for title, counts in vars(series.tally).items():
        say(title.capitalize())
        for name in sorted(counts):
            say(f"{counts[name]:9,}  {name}")
    if out:
        say(f"Kept in {out}.")


COMMANDS = (dice, odds, audit, simulate)
