"""The commands that come before a game: demo, scenarios, new, charts."""

from pathlib import Path
from typing import Any, Literal

import click

from pbm.cli import arguments, completion
from pbm.cli.guidance import explain_pads
from pbm.cli.output import Column, command_line, say, say_json, say_table
from pbm.errors import PbmError, WrongCallError, did_you_mean

_OPEN = """\
For any other title, `--scenario open` has no rules: pbm keeps the letters,
the dice and the secrets, for two to eight sides."""


@click.command()
@click.argument("folder", metavar="[DIR]", type=arguments.ANY_PATH, required=False)
@click.option(
    "--example",
    "name",
    shell_complete=completion.examples,
    metavar="NAME",
    help="Another of the folders in examples/.",
)
def demo(folder: Path | None, name: str | None) -> None:
    """Adjudicate and audit an example game."""
    from pbm.cli.audit import tell_audit
    from pbm.cli.report import write_book
    from pbm.files.atomic import unused
    from pbm.referee.audit.cases import audit_of
    from pbm.referee.demo import example_named, play_example
    from pbm.referee.office import open_game

    def tell(verdict: str) -> None:
        """A receipt's first line says enough, unless the letter was returned."""
        say(verdict if "is returned" in verdict else verdict.split("\n")[0])

    example = example_named(name)
    folder = folder or unused(Path(example.game))
    play_example(example, folder, tell)
    result = audit_of(folder)
    say()
    tell_audit(folder, result)
    with open_game(folder) as office:
        status, side = office.referee.status, office.referee.game.world.sides[0]
        first, last = (office.paths(side, letters)[1] for letters in (0, status.letters))
    things = [
        (write_book(folder), "the book: the whole game, letter by letter"),
        (first, "the first report, with the map, the charts and the crib"),
        (last, "the last report; the others lie between"),
        (folder / "inbox" / "taken", "the players' letters"),
    ]
    say(f"\n{status.as_sentence()} Open:")
    for path, what in things:
        say(f"  {path!s:{max(len(str(thing[0])) for thing in things)}}  {what}")
    if not result.ok:
        raise click.exceptions.Exit(1)


@click.command()
@click.argument("prefix", metavar="[ID]", default="", shell_complete=completion.scenarios)
@arguments.as_json
def scenarios(prefix: str, as_json: bool) -> None:
    """List the scenarios, with length, lean and options.

    With an ID, or the start of one, list only those that match.
    """
    from dataclasses import asdict

    from pbm.worlds import catalogue

    every = catalogue.scenarios()
    if prefix == "open" and not as_json:
        say(_OPEN)
        return
    if not (listings := [listing for listing in every if listing.id.startswith(prefix)]):
        hint = did_you_mean(prefix, (listing.id for listing in every))
        raise WrongCallError(f"no scenario's id starts with '{prefix}'{hint}")
    if as_json:
        say_json([asdict(listing) for listing in listings])
        return
    columns = [Column("scenario", key=True), Column("sides"), Column("title")]
    say_table(columns, ((it.id, ", ".join(it.sides), it.title) for it in listings))
    say()
    lengths = [Column(heading, figures=True) for heading in ("turns", "letters")]
    say_table(
        [Column("scenario", key=True), *lengths, Column("games won")],
        ((it.id, r.turns, r.letters, r.lean) for it in listings if (r := it.record)),
        "Length and lean, with the computer on every side",
    )
    # Scenarios share most of their options, and each is explained once.
    offering: dict[tuple[str, str], list[str]] = {}
    for listing in listings:
        for option in listing.options.items():
            offering.setdefault(option, []).append(listing.id)
    if offering:
        ids = [listing.id for listing in every]
        say()
        rows = (
            (name, _briefly(where, ids), meaning) for (name, meaning), where in offering.items()
        )
        say_table([Column("--option", key=True), Column("in"), Column("meaning")], rows)
    if not prefix:
        say(f"\n{_OPEN}")


def _briefly(some: list[str], every: list[str]) -> str:
    """Scenarios' ids, or GAME/* for all of one game's."""
    game = f"{some[0].partition('/')[0]}/"
    is_all = some == [scenario for scenario in every if scenario.startswith(game)]
    return f"{game}*" if is_all else " ".join(some)


@click.command()
@arguments.game
@arguments.scenario
@click.option(
    "--player",
    "players",
    multiple=True,
    callback=arguments.by_side,
    metavar="SIDE=ADDRESS",
    help="Who plays; or SIDE=computer.",
)
@click.option(
    "--side",
    "sides",
    multiple=True,
    metavar="SIDE",
    help="In an open game: one without an address.",
)
@click.option(
    "--dice",
    type=click.Choice(["stock", "beacon", "practice"]),
    default="stock",
    show_default=True,
    help="A market day's sales; a round of drand; or dice at once, which prove nothing.",
)
@click.option(
    "--delay",
    type=click.IntRange(1, 7 * 24 * 60),
    metavar="MINUTES",
    help="From a receipt sent by hand to its beacon round. Default: 60.",
)
@click.option(
    "--charts",
    type=arguments.A_FOLDER,
    metavar="FOLDER",
    help="An owner's charts, or tables to roll on.",
)
@arguments.options
@click.option("--vendor", help="Whose listing gives the dice: nasdaq (default), eoddata or other.")
@arguments.order
@arguments.rounding
@arguments.days
@arguments.away
@arguments.late
def new(
    folder: Path,
    scenario: str,
    players: dict[str, str],
    sides: tuple[str, ...],
    dice: Literal["stock", "beacon", "practice"],
    delay: int | None,
    charts: Path | None,
    options: tuple[str, ...],
    vendor: str | None,
    order: Literal["symbol", "name"],
    rounding: Literal["down", "nearest"],
    **terms: Any,
) -> None:
    """Create a game. It takes the name of DIR."""
    from datetime import timedelta

    from pbm.dice.beacon import DELAY_BY_HAND
    from pbm.dice.pages import Method
    from pbm.dice.vendors import vendor_named
    from pbm.engine import OPEN
    from pbm.log.entries import Terms
    from pbm.referee.office import name_for, new_game
    from pbm.referee.players import COMPUTER
    from pbm.worlds.catalogue import load_art, load_world

    world = load_world(scenario, charts, options, [*players, *map(str.casefold, sides)])
    if sides and world.id != OPEN:
        raise WrongCallError("--side is for --scenario open; this scenario has its own sides")
    named = " ".join((vendor or "").split()) or Method().vendor
    method = Method(known.title if (known := vendor_named(named)) else named, order, rounding)
    if dice != "stock" and method != Method():
        raise WrongCallError("--vendor, --order and --rounding are for stock dice; leave them out")
    if delay and dice != "beacon":
        raise WrongCallError("--delay is for the beacon; leave it out, or add --dice beacon")
    wait = timedelta(minutes=delay) if delay else DELAY_BY_HAND
    agreed = {name: value for name, value in terms.items() if value is not None}
    art = load_art(scenario)
    reports = new_game(folder, world, players, method, None, dice, Terms(**agreed), wait, art=art)
    say(f"Created {name_for(folder)}: {world.title}.")
    if charts and world.id == OPEN:
        say(f"Tables to roll on: {', '.join(chart.name for chart in world.charts)}.")
    elif charts:
        cells = (
            cell for chart in world.charts for row in chart.rows for cell in row.cells.values()
        )
        say(f"Cells from the owner's charts: {sum(cell.source == 'owner' for cell in cells)}.")
    people = [who for who in players.values() if who.casefold() != COMPUTER]
    if len(people) < len(players):
        say(f"The computer writes when you run {command_line('adjudicate', folder)}.")
    if people and (left_out := [s for s in world.sides if s not in players]):
        way_out = "`pbm referee player` gives one, and an address may have several sides"
        say(f"No address is given for {' or '.join(left_out)}: {way_out}.")
    if people:
        say(f"{command_line('mail', folder.parent)} welcomes the players. To referee by hand:")
    say("Send each side its first report, which holds the form for its first letter:")
    for path in reports:
        say(f"  {path}")
    explain_pads(reports)


@click.command()
@click.argument("scenario", shell_complete=completion.scenarios)
@click.argument("folder", type=arguments.ANY_PATH)
def charts(scenario: str, folder: Path) -> None:
    """Write a scenario's charts as CSV, to be corrected.

    Type the values from your own copy of the game over the stand-ins, and give FOLDER to
    `pbm new --charts`.
    """
    from pbm.files.atomic import save_text
    from pbm.worlds.catalogue import load_world, scenario_for
    from pbm.worlds.charts import chart_as_csv

    world = load_world(scenario_for(scenario))
    files = {folder / f"{chart.name}.csv": chart for chart in world.charts}
    for path, chart in files.items():
        if path.exists() and path.read_bytes() != chart_as_csv(chart).encode():
            raise PbmError(f"{path} exists, and may hold corrections; choose another folder")
    for path, chart in files.items():
        save_text(path, chart_as_csv(chart))
    rows = ((path, chart.title) for path, chart in files.items())
    say_table([Column("file"), Column("chart")], rows)


COMMANDS = (demo, scenarios, new, charts)
