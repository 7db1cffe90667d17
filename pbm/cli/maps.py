"""The command that draws a map: map."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from pbm.cli import arguments
from pbm.cli.output import say
from pbm.errors import WrongCallError, did_you_mean

if TYPE_CHECKING:
    from pbm.engine.grid.hexmap import HexMap

_RADIUS = 4


@click.command("map")
@arguments.game
@click.option(
    "-o",
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="A .svg or .png file to write. Default: map.png.",
    default="map.png",
)
@arguments.side
@arguments.at
@click.option("--whole", is_flag=True, help="All of the map, and not only the action.")
@click.option("--sheet", metavar="NAME", help="One sheet of a joined map, such as NW.")
@click.option("--around", metavar="HEX", help="The part around a hex or a town.")
@click.option(
    "--radius",
    type=click.IntRange(1, 99),
    metavar="N",
    help=f"How many hexes around it. Default: {_RADIUS}.",
)
def draw(
    folder: Path,
    out: Path,
    side: str | None,
    at: int | None,
    whole: bool,
    sheet: str | None,
    around: str | None,
    radius: int | None,
) -> None:
    """Draw the map, with the last letter's moves, attacks and losses.

    DIR is a game, or the id of a scenario, whose map is drawn without units.

    \b
    Examples:
      pbm map korea-1 -o front.png
      pbm map korea-1 --side north --at 5 --whole -o turn-1.svg
      pbm map korea-1 --around Seoul --radius 2
    """
    from pbm.files.atomic import save_bytes
    from pbm.reports.map.png import to_png, with_fonts

    if (suffix := out.suffix.lower()) not in (".svg", ".png"):
        raise WrongCallError(f"{out}: name a file that ends in .svg or .png")
    if whole and around is not None:
        raise WrongCallError("give --whole or --around, and not both")
    if sheet is not None and (whole or around is not None):
        raise WrongCallError("--sheet goes with neither --whole nor --around")
    if radius and around is None:
        raise WrongCallError("--radius needs --around HEX")
    if _is_scenario(folder):
        if side or at is not None:
            raise WrongCallError("--side and --at need a game; `pbm new` starts one")
        svg = _of_scenario(folder.as_posix(), sheet, around, radius)
    else:
        from pbm.referee.office import open_game

        with open_game(folder) as office:
            office.view(side, at)  # refuses a side or a letter that the game does not have
            letters = office.referee.status.letters if at is None else at
            shown = _part(office.referee.game.world.map, sheet, around, radius)
            svg = office.reporter.map(side, letters, whole=whole, shown=shown)
    save_bytes(
        out, to_png(svg) if suffix == ".png" else with_fonts(svg).encode(), private=bool(side)
    )
    say(f"Wrote {out}")


def _is_scenario(folder: Path) -> bool:
    """Also for a misspelt one, so that the error can offer the right id."""
    from pbm.worlds.catalogue import scenarios

    return not folder.exists() and any(
        found.id.startswith(f"{folder.parent}/") for found in scenarios()
    )


def _of_scenario(scenario: str, sheet: str | None, around: str | None, radius: int | None) -> str:
    from pbm.reports.map import draw_map
    from pbm.worlds.catalogue import load_world

    world = load_world(scenario)
    shown = _part(world.map, sheet, around, radius)
    return draw_map(world.map, [], [], shown=shown, caption=world.title)


def _sheet(hexmap: "HexMap", name: str) -> set[str]:
    from pbm.engine.figures import listing

    if not hexmap.sheets:
        raise WrongCallError("this map has only one sheet; leave out --sheet")
    if name.upper() not in map(str.upper, hexmap.sheets):
        raise WrongCallError(f"there is no sheet '{name}'; name {listing(hexmap.sheets, 'or')}")
    return {number for number in hexmap.hexes if hexmap.sheet_of(number).upper() == name.upper()}


def _part(
    hexmap: "HexMap", sheet: str | None, around: str | None, radius: int | None
) -> set[str] | None:
    from pbm.reports.map import crop

    if not hexmap.hexes:
        raise WrongCallError("this game has no map")
    if around is None:
        return None if sheet is None else _sheet(hexmap, sheet)
    towns = {place.name: number for number, place in hexmap.hexes.items() if place.name}
    numbers = {n: n for n in hexmap.hexes} | hexmap.aliases
    known = {name.casefold(): n for name, n in (towns | numbers).items()}
    if (centre := known.get(around.casefold()) or known.get(around.zfill(4))) is None:
        hint = (
            did_you_mean(around, towns)
            or (hexmap.sheets and f"; a hex starts with its sheet, as in {max(hexmap.hexes)}")
            or f"; its hexes run from {min(hexmap.hexes)} to {max(hexmap.hexes)}"
        )
        raise WrongCallError(f"the map has no hex or town '{around}'{hint}")
    return crop.around(hexmap, centre, radius or _RADIUS)


COMMANDS = (draw,)
