"""The sources of dice behind one interface, which the referee and the audit share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Generic, Literal, TypeVar

from pbm.dice import beacon, practice, stocks
from pbm.dice.calendar import NEW_YORK, closing_time, dice_day, next_trading_day
from pbm.dice.pages import Method, Page
from pbm.dice.stocks import StockRoll
from pbm.errors import PbmError

SourceName = Literal["stock", "beacon", "practice"]
DrawT = TypeVar("DrawT", date, int)


@dataclass(frozen=True)
class DiceSupply:
    """A page or a round, once read."""

    rolls: Callable[[], Iterable[StockRoll]]
    figures: str
    """A hash that is the same however the figures were saved."""
    page: Page | None = None
    invented: bool = False


class Source(ABC, Generic[DrawT]):
    @abstractmethod
    def bind(
        self, named: date | None, postmark: datetime, accepted: datetime, last: DrawT | None
    ) -> DrawT:
        """A draw that nobody can know when a letter is accepted. `last` is the latest one used."""

    @abstractmethod
    def after(self, draw: DrawT) -> DrawT:
        """Where the rolls go on, if one draw has too few."""

    @abstractmethod
    def begins(self, draw: DrawT) -> datetime:
        """Until then, nothing is known of it."""

    @abstractmethod
    def why_early(self, draw: DrawT, now: datetime) -> str | None:
        """Why it cannot be taken yet."""

    @abstractmethod
    def read(self, data: bytes, name: str, draw: DrawT) -> DiceSupply:
        """Raises PbmError if the file is not that draw."""


@dataclass(frozen=True)
class Market(Source[date]):
    method: Method

    def bind(
        self, named: date | None, postmark: datetime, accepted: datetime, last: date | None
    ) -> date:
        return dice_day(named, postmark, accepted, last)

    def after(self, draw: date) -> date:
        return next_trading_day(draw)

    def begins(self, draw: date) -> datetime:
        return datetime.combine(draw, time(), NEW_YORK)

    def why_early(self, draw: date, now: datetime) -> str | None:
        close = closing_time(draw)
        message = f"the market does not close until {close:%H:%M} on {draw} in New York"
        return message if now < close else None

    def read(self, data: bytes, name: str, draw: date) -> DiceSupply:
        from pbm.dice.reader import read_page

        page = read_page(data, name)
        if page.day and page.day != draw:
            raise PbmError(f"{name} holds the sales of {page.day}, and the page of {draw} is due")
        if not (rolls := stocks.rolls_of(page, self.method)):
            raise PbmError(
                f"{name} has no stock with 100 to 999 hundreds of shares sold (23.23); "
                "check that it is the whole listing, and that its volumes are in shares"
            )
        return DiceSupply(lambda: rolls, page.figures, page, page.invented)


@dataclass(frozen=True)
class Beacon(Source[int]):
    delay: timedelta

    def bind(
        self, named: date | None, postmark: datetime, accepted: datetime, last: int | None
    ) -> int:
        if named:
            raise PbmError("this game's dice come from the beacon; leave out the `dice` line")
        return max(beacon.round_after(accepted, self.delay), (last or 0) + 1)

    def after(self, draw: int) -> int:
        return draw + 1

    def begins(self, draw: int) -> datetime:
        return beacon.time_of(draw)

    def why_early(self, draw: int, now: datetime) -> str | None:
        due = beacon.time_of(draw)
        return f"round {draw} is not due until {due:%Y-%m-%d %H:%M:%S} UTC" if now < due else None

    def read(self, data: bytes, name: str, draw: int) -> DiceSupply:
        found = beacon.read_round(data, name)
        if found.number != draw:
            raise PbmError(f"{name} holds round {found.number}, and round {draw} is due")
        return DiceSupply(lambda: beacon.rolls_of(found), found.randomness.hex())


@dataclass(frozen=True)
class Practice(Source[int]):
    def bind(
        self, named: date | None, postmark: datetime, accepted: datetime, last: int | None
    ) -> int:
        if named:
            raise PbmError("this game has practice dice; leave out the `dice` line")
        return (last or 0) + 1

    def after(self, draw: int) -> int:
        return draw + 1

    def begins(self, draw: int) -> datetime:
        """It does not exist until it is taken."""
        return datetime.max.replace(tzinfo=UTC)

    def why_early(self, draw: int, now: datetime) -> str | None:
        return None

    def read(self, data: bytes, name: str, draw: int) -> DiceSupply:
        seed = practice.seed_of(data, name, draw)
        return DiceSupply(lambda: beacon.rolls_from(seed), seed.hex(), invented=True)
