"""What a page must be, and what it gives. The referee and the audit share these checks."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from typing import Any

from pbm.dice.calendar import closing_time
from pbm.dice.pages import Page
from pbm.dice.stocks import StockRoll
from pbm.engine import loop
from pbm.engine.game import Game
from pbm.engine.play import Play
from pbm.engine.position import Position
from pbm.engine.steps import Roll
from pbm.errors import PbmError
from pbm.log.entries import LoggedRoll

_NAMED_FOR_A_DAY = re.compile(r"(\d{4}-\d\d-\d\d)(\..*[^~])?")


def page_files(folder: Path) -> dict[date, list[Path]]:
    """The files named YYYY-MM-DD.*, by day."""
    days: dict[date, list[Path]] = {}
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        if (named := _NAMED_FOR_A_DAY.fullmatch(path.name)) and path.is_file():
            with suppress(ValueError):
                days.setdefault(date.fromisoformat(named[1]), []).append(path)
    return days


def has_closed(day: date, now: datetime) -> bool:
    return now >= closing_time(day)


def check_page(page: Page, name: str, day: date, now: datetime) -> None:
    if not has_closed(day, now):
        close = closing_time(day)
        raise PbmError(
            f"{name}: the market does not close until {close:%H:%M} on {day} in New York"
        )
    if page.day and page.day != day:
        raise PbmError(f"{name} holds the sales of {page.day}, and the page of {day} is due")


def roll_on(
    game: Game[Any],
    position: Position,
    day: date,
    stocks: Sequence[StockRoll],
    first: int,
    watch: loop.Watcher | None = None,
) -> tuple[Play, list[LoggedRoll]]:
    """Play on with a page's stocks, from the top. `first` is the number of the next roll."""
    play = game.play(position.copy())
    rolls = (Roll(number, stock.die) for number, stock in enumerate(stocks, start=first))
    taken = zip(stocks, loop.run(game, play, rolls, watch), strict=False)
    return play, [
        LoggedRoll(number, str(day), stock.symbol, stock.volume, stock.die, use.purpose, use.spent)
        for number, (stock, use) in enumerate(taken, start=first)
    ]
