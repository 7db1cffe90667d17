"""The commands that let anyone check the dice and the rules: dice, odds, simulate."""

from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from pbm.cli import arguments, completion
from pbm.cli.output import Column, Show, counted, progress, say, say_json, say_table
from pbm.errors import PbmError, WrongCallError

if TYPE_CHECKING:
    from fractions import Fraction

_ROLLS_OF_A_ROUND = 100
"""Shown unless a number is given: a round has no end."""


@click.command()
@click.argument("page", type=arguments.A_FILE)
@click.option("--count", type=click.IntRange(0, 10**6), metavar="N", help="Only the first N.")
@arguments.order
@arguments.rounding
@click.option("--anyway", is_flag=True, help="Even if the page is in doubt.")
@arguments.as_json
def dice(
    page: Path,
    count: int | None,
    order: Literal["symbol", "name"],
    rounding: Literal["down", "nearest"],
    anyway: bool,
    as_json: bool,
) -> None:
    """Print the rolls of a page of stock sales, or of a beacon round."""
    from dataclasses import asdict

    from pbm.dice import beacon
    from pbm.dice.doubts import doubts_about
    from pbm.dice.pages import LARGEST_PAGE, Method
    from pbm.dice.reader import read_page
    from pbm.dice.stocks import rolls_of
    from pbm.files.text import read_bytes

    data, invented = read_bytes(page, LARGEST_PAGE), False
    if beacon.looks_like_a_round(data):
        endless = beacon.rolls_of(beacon.read_round(data, str(page)))
        rolls = list(islice(endless, _ROLLS_OF_A_ROUND if count is None else count))
    else:
        listing = read_page(data, str(page))
        if (doubts := doubts_about(listing, listing.day, None)) and not anyway:
            raise PbmError(f"{page}: {' '.join(doubts)} With --anyway, its rolls are printed.")
        rolls = rolls_of(listing, Method(order=order, rounding=rounding))[:count]
        invented = listing.invented
    if as_json:
        say_json({"rolls": [asdict(roll) for roll in rolls], "invented": invented})
        return
    if invented:
        say("This page is invented.")
    figures = (Column(heading, figures=True) for heading in ("shares", "hundreds"))
    say_table(
        [
            Column("roll", figures=True),
            Column("symbol"),
            *figures,
            Column("die", figures=True, key=True),
        ],
        ((n, r.symbol, f"{r.volume:,}", r.hundreds, r.die) for n, r in enumerate(rolls, start=1)),
    )


@click.command()
@click.argument("game", shell_complete=completion.games)
@click.argument("attack")
@click.argument("defense")
@click.option("--table", metavar="NAME", help="Another than the main one, such as naval.")
@arguments.as_json
def odds(game: str, attack: str, defense: str, table: str | None, as_json: bool) -> None:
    """Look two strengths up on a game's results table."""
    from pbm.worlds.catalogue import load_world, scenario_for
    from pbm.worlds.installed import game_for

    strengths = _strength(attack), _strength(defense)
    rules = game_for(load_world(scenario_for(game)))
    others = rules.other_tables()
    if table is not None and table.lower() not in others:
        way_out = f"name {' or '.join(others)}, or leave" if others else "leave"
        raise WrongCallError(f"{game} has no table '{table}'; {way_out} out --table")
    column = (others[table.lower()] if table else rules.column)(*strengths)
    if as_json:
        results, sources = zip(*((cell.value, cell.source) for cell in column.cells), strict=True)
        say_json({"column": column.label, "results": results, "sources": sources})
        return
    say_table(
        [Column("die", figures=True), Column("result", key=True), Column("source")],
        ((die, cell.value, cell.source) for die, cell in enumerate(column.cells, start=1)),
        f"{attack} to {defense} is column {column.label}",
    )


def _strength(text: str) -> "Fraction":
    from pbm.engine.figures import read_figure

    try:
        return read_figure(text)
    except ValueError:
        raise WrongCallError(f"'{text}' is not a strength; write one such as 7 or 3.5") from None


@click.command()
@arguments.scenario
@click.option("--seed", type=int, default=1, show_default=True, help="Of the first game.")
@click.option("--games", type=click.IntRange(min=1), default=1, show_default=True, help="How many.")
@click.option("--letters", type=click.IntRange(min=0), metavar="N", help="Stop after N letters.")
@arguments.options
@click.option("--out", type=arguments.ANY_PATH, metavar="DIR", help="Keep the games here.")
@click.option("--pages", type=arguments.A_FOLDER, metavar="FOLDER", help="Real pages to roll with.")
@click.option("--audit", "audited", is_flag=True, help="Audit each game too.")
@click.option(
    "--player",
    "styles",
    multiple=True,
    callback=arguments.by_side,
    metavar="SIDE=computer|random|pass",
    help="Who plays a side. Default: random.",
)
@arguments.as_json
def simulate(
    scenario: str,
    seed: int,
    games: int,
    letters: int | None,
    options: tuple[str, ...],
    out: Path | None,
    pages: Path | None,
    audited: bool,
    styles: dict[str, str],
    as_json: bool,
) -> None:
    """Play games without people, and count what happened.

    With --out, one game is kept in DIR, and several in DIR/game-SEED.
    """
    from pbm.referee.simulation import Series
    from pbm.worlds.catalogue import load_world

    series = Series(load_world(scenario, options=options), letters, pages, audited, styles)
    with progress(games if games > 1 else None) as show:
        for done, each in enumerate(range(seed, seed + games)):
            kept = out / f"game-{each}" if out and games > 1 else out
            series.play(each, kept, partial(_show_letter, show, done, games))
    if as_json:
        say_json({"games": series.outcomes})
        return
    source = f"the pages in {pages}" if pages else "invented pages"
    say(f"{counted(games, 'game')} of {scenario}, on {source}.")
    for title, counts in vars(series.tally).items():
        rows = ((f"{counts[name]:9,}", name) for name in sorted(counts))
        say_table([Column(figures=True, key=True), Column()], rows, title.capitalize())
    if out:
        say(f"Kept in {out}.")


def _show_letter(show: Show, done: int, games: int, letter: int) -> None:
    show(done, f"game {done + 1} of {games}, letter {letter}")


COMMANDS = (dice, odds, simulate)
