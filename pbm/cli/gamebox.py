"""`pbm gamebox`: an owner's own maps, counters and scenarios."""

import re
from contextlib import suppress
from pathlib import Path

import click

from pbm.cli import arguments, completion, web
from pbm.cli.help_text import Group
from pbm.cli.output import command_line, complain, counted, say, say_json
from pbm.engine.figures import listing
from pbm.errors import PbmError, WrongCallError

_box = click.argument("folder", metavar="FOLDER", type=arguments.ANY_PATH)


@click.group(cls=Group)
def gamebox() -> None:
    """Copy, import, edit and check your own maps and counters."""


@gamebox.command()
@click.argument("scenario", metavar="ID", shell_complete=completion.scenarios)
@_box
def copy(scenario: str, folder: Path) -> None:
    """Write a scenario, with its map, counters and charts, as files to edit."""
    from pbm.worlds import catalogue
    from pbm.worlds.gamebox import copying

    for path in copying.copy(catalogue.file_of(scenario), folder):
        say(f"  {path}")
    say(f"Edit these, or run {command_line('gamebox', 'edit', folder)}.")
    say(f"Then {command_line('gamebox', 'check', folder)} lists any faults.")


@gamebox.command()
@_box
def check(folder: Path) -> None:
    """List every fault of a gamebox, with its file and line."""
    from pbm.worlds.gamebox.box import scenario_files
    from pbm.worlds.gamebox.check import faults_in

    for fault in (faults := faults_in(folder)):
        say(fault.text)
    if faults:
        raise PbmError(f"{folder} has {counted(len(faults), 'fault')}")
    first, *others = scenario_files(folder)
    start = command_line("new", "my-game", "--scenario", first if others else folder)
    say(f"{folder} has no fault. {start} starts a game.")


@gamebox.command()
def schema() -> None:
    """Print the JSON Schema of a classic game's settings, for a text editor.

    \b
    Examples:
      pbm gamebox schema > classic.schema.json
    """
    from pbm.worlds.installed import rules_of

    say_json(rules_of("classic").settings_schema())


def _pins(
    _context: click.Context, _option: click.Parameter, given: tuple[str, ...]
) -> dict[str, tuple[float, float]]:
    found = [re.fullmatch(r"(.+)= *(\d{1,6}(?:\.\d*)?) *, *(\d{1,6}(?:\.\d*)?)", g) for g in given]
    if not all(found):
        raise click.BadParameter("write a hex and the pixel at its centre, as in 0101=52,47")
    return {pin[1]: (float(pin[2]), float(pin[3])) for pin in found if pin}


@gamebox.command("import")
@click.argument("file", type=arguments.A_FILE)
@_box
@click.option("--board", metavar="NAME", help="Of a module that has several.")
@click.option("--setup", metavar="NAME", help="Of a module that has several.")
@click.option(
    "--rules",
    default="open",
    show_default=True,
    metavar="NAME",
    help="`open` for none; `classic`, or a preset of it; or a scenario's id.",
)
@click.option(
    "--hex",
    "pins",
    multiple=True,
    callback=_pins,
    metavar="HEX=X,Y",
    help="Three of these fit a picture's grid. Or click them in the editor.",
)
def import_(
    file: Path,
    folder: Path,
    board: str | None,
    setup: str | None,
    rules: str,
    pins: dict[str, tuple[float, float]],
) -> None:
    """Start a gamebox from a VASSAL module, or a picture of a board."""
    from pbm.worlds.gamebox import copying, importing

    copying.check_is_free(folder)
    importing.check_rules(rules)
    found = importing.from_file(file, board, setup, pins)
    importing.write(found, rules, folder)
    hexes = found.layout.hexes if found.layout else []
    say(f"Wrote {folder}: {found.title}.")
    if hexes:
        say(f"The board has {counted(len(hexes), 'hex', 'hexes')}, {hexes[0]} to {hexes[-1]}.")
    if counters := found.counters:
        placed, plain, stray = (
            sum(bool(row[column]) == wanted for row in counters)
            for column, wanted in (("start", True), ("picture", False), ("side", False))
        )
        say(f"There are {counted(len(counters), 'counter')}, and {placed:,} are set up.")
        if plain or stray:
            say(f"{plain:,} have no picture that pbm can read, and {stray:,} tell no side.")
    else:
        say("There are no counters: add them in the editor, or to charts/counters.csv.")
    if "/" not in rules or rules in importing.presets():
        say(f"The sides are {listing(found.sides)}; the .toml file names them.")
    for remark in found.remarks:
        say(remark)
    say("A module or a picture holds no terrain and no strengths, which any rules need.")
    job = "paint them in" if hexes else "fit the grid, and paint them in"
    say(f"To {job}, run {command_line('gamebox', 'edit', folder)}.")
    if hexes and rules == importing.NO_RULES:
        start = command_line("new", "my-game", "--scenario", folder)
        say(f"Or play at once, with no rules: {start}.")


@gamebox.command(context_settings={"ignore_unknown_options": True})
@_box
@click.argument("pixels", metavar="X Y [X Y]...", nargs=-1, type=float, required=True)
def locate(folder: Path, pixels: tuple[float, ...]) -> None:
    """Name the hex at each pixel of the board's picture."""
    from pbm.worlds.gamebox.box import scenario_files
    from pbm.worlds.gamebox.editing import Workbench
    from pbm.worlds.gamebox.overview import picture_of

    if len(pixels) % 2:
        raise WrongCallError("give an X and a Y for each pixel")
    picture = picture_of(Workbench(scenario_files(folder)[0]))
    if not (picture and picture.map.hexes):
        raise PbmError(f"{folder} has no picture with a grid; `pbm gamebox edit` fits one")
    hexes = picture.hexes_at(zip(pixels[::2], pixels[1::2], strict=True))
    for hex_ in hexes:
        say(hex_ or "-")
    if off := hexes.count(None):
        raise PbmError(f"off the map: {counted(off, 'pixel')}")


@gamebox.command()
@_box
@web.any_port(8977)
@web.no_browser
def edit(folder: Path, port: int, no_browser: bool) -> None:
    """Fit the grid, paint the map and set up the counters, in the browser."""
    from pbm.web import server
    from pbm.web.editor import Editor
    from pbm.worlds.gamebox.box import scenario_file
    from pbm.worlds.gamebox.editing import Workbench

    scenario = (bench := Workbench(scenario_file(folder))).scenario
    with suppress(PbmError, AttributeError, TypeError):  # the editor lists what is wrong
        bench.add_words_of_the_rules()
    listening = server.listen(port, or_any=True)
    pages = Editor(scenario, listening.getsockname()[1], complain)
    web.announce(f"Edit at {pages.url}", "Every change is saved as you make it. Ctrl-C stops.")
    web.open_and_run(pages.app, listening, None if no_browser else pages.url)


COMMANDS = (gamebox,)
