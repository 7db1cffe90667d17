"""The arguments and options that several commands share."""

from datetime import datetime
from pathlib import Path

import click

from pbm.cli import completion
from pbm.errors import WrongCallError

ANY_PATH = click.Path(path_type=Path)
A_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
A_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def _time(_context: click.Context, _option: click.Parameter, text: str | None) -> datetime | None:
    if text is None:
        return None
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        time = None
    if time is None or time.utcoffset() is None:
        raise click.BadParameter("write ISO 8601 with an offset, such as 2027-01-11T18:30-05:00")
    return time


def _folded(_context: click.Context, _option: click.Parameter, text: str | None) -> str | None:
    return text and text.casefold()


def by_side(
    _context: click.Context, option: click.Parameter, pairs: tuple[str, ...]
) -> dict[str, str]:
    """For `--player`."""
    players: dict[str, str] = {}
    for pair in pairs:
        side, equals, who = (part.strip() for part in pair.partition("="))
        if not equals:
            raise WrongCallError(f"--player {pair}: write {option.metavar}")
        if players.setdefault(side.casefold(), who) != who:
            raise WrongCallError(f"--player names two players for {side}; keep one")
    return players


game = click.argument("folder", metavar="DIR", type=ANY_PATH)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
side = click.option(
    "--side",
    callback=_folded,
    shell_complete=completion.sides,
    metavar="SIDE",
    help="A side's view, not the public one.",
)
writer = click.option(
    "--side",
    required=True,
    callback=_folded,
    shell_complete=completion.sides,
    metavar="SIDE",
    help="The side that writes.",
)
a_side = click.argument("side", shell_complete=completion.sides)
scenario = click.option(
    "--scenario",
    required=True,
    shell_complete=completion.scenarios,
    metavar="ID",
    help="As `pbm scenarios` lists it; `open`; or the path of a gamebox, or of a scenario in one.",
)
options = click.option(
    "--option",
    "options",
    multiple=True,
    shell_complete=completion.options,
    metavar="NAME",
    help="An optional rule.",
)
at = click.option("--at", type=int, metavar="N", help="As it stood after N accepted letters.")
postmark = click.option(
    "--postmark",
    callback=_time,
    metavar="TIME",
    help="When the letter arrived and was accepted, as 2027-01-11T18:30-05:00. Default: now.",
)
time = click.option(
    "--time",
    callback=_time,
    metavar="TIME",
    help="When it was done, for an old game. Default: now.",
)
pages = click.option("--pages", type=A_FOLDER, metavar="FOLDER", help="Instead of DIR/pages.")
days = click.option(
    "--days", type=click.IntRange(1, 365), metavar="N", help="Days allowed for a mailed letter."
)
away = click.option(
    "--away", type=click.IntRange(0, 3650), metavar="N", help="Days of absence for each side."
)
late = click.option(
    "--late", type=click.Choice(["wait", "pass", "forfeit"]), help="If a letter is late."
)
order = click.option(
    "--order",
    type=click.Choice(["symbol", "name"]),
    default="symbol",
    show_default=True,
    help="How a page's stocks are sorted.",
)
rounding = click.option(
    "--rounding",
    type=click.Choice(["down", "nearest"]),
    default="down",
    show_default=True,
    help="How shares become hundreds.",
)
