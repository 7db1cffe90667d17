"""Finds the files of pages, and plays on with their rolls."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import tee
from pathlib import Path
from typing import Any

from pbm.dice.draws import Draw, as_json, read_draw
from pbm.dice.history_check import LARGEST_EVIDENCE
from pbm.dice.pages import LARGEST_PAGE
from pbm.dice.sources import Source
from pbm.dice.stocks import StockRoll
from pbm.engine import loop
from pbm.engine.events import Event
from pbm.engine.game import Game
from pbm.engine.open_game import deferred_to
from pbm.engine.play import Play
from pbm.engine.position import Position
from pbm.engine.steps import Roll
from pbm.errors import PbmError
from pbm.files.text import decode, read_bytes
from pbm.log.entries import LoggedRoll

_NAMED_FOR_A_DRAW = re.compile(r"(\d{4}-\d\d-\d\d|\d{1,12})(\..*[^~])?")


def page_files(folder: Path) -> dict[Draw, list[Path]]:
    """The files named YYYY-MM-DD.* or ROUND.*, by day or round."""
    draws: dict[Draw, list[Path]] = {}
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        if (named := _NAMED_FOR_A_DRAW.fullmatch(path.name)) and path.is_file():
            with suppress(ValueError):
                draws.setdefault(read_draw(named[1]), []).append(path)
    return draws


def file_name(draw: Draw, content: bytes = b"") -> str:
    is_json = isinstance(draw, int) or content.lstrip().startswith((b"{", b"["))
    return f"{draw}.{'json' if is_json else 'csv'}"


def evidence_name(draw: Draw) -> str:
    return f"histories-{draw}.csv"


def evidence_in(folder: Path, draw: Draw) -> str | None:
    """The dated histories that lie beside a page."""
    path = folder / evidence_name(draw)
    return decode(read_bytes(path, LARGEST_EVIDENCE), str(path)) if path.is_file() else None


def the_page(files: list[Path]) -> bytes:
    first, *others = (read_bytes(path, LARGEST_PAGE) for path in files)
    if any(other != first for other in others):
        raise PbmError(f"{files[0]} and {files[1].name} are for the same day; keep one")
    return first


def day_after(source: Source[Any], day: Draw, events: Iterable[Event]) -> Draw:
    """Of the next roll, once a page has led to these events."""
    later = deferred_to(events)
    next_day: Draw = (
        max(source.after(day), read_draw(later), key=source.begins) if later else source.after(day)
    )
    return next_day


def roll_on(
    game: Game[Any],
    position: Position,
    day: Draw,
    stocks: Iterable[StockRoll],
    first: int,
    watch: loop.Watcher | None = None,
) -> tuple[Play, list[LoggedRoll]]:
    """Play on with a page's stocks, from the top. `first` is the number of the next roll."""
    play, (offered, again) = game.play(position.copy()), tee(stocks)
    rolls = (Roll(n, stock.die, stock.hundreds) for n, stock in enumerate(offered, start=first))
    taken = zip(loop.run(game, play, rolls, watch, as_json(day)), again, strict=False)
    return play, [
        LoggedRoll(number, str(day), stock.symbol, stock.volume, stock.die, use.purpose, use.spent)
        for number, (use, stock) in enumerate(taken, start=first)
    ]
