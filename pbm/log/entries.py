"""What an entry holds: the creation of the game, one letter, or one page, and what came of it."""

from dataclasses import dataclass, field
from datetime import date, datetime
from hashlib import sha256

from pbm.dice.pages import Method
from pbm.engine.events import Event, Json
from pbm.engine.world import World

REFEREE = "referee"
"""The owner of the secrets that are no side's: addresses and raw messages."""


@dataclass(frozen=True)
class Founding:
    name: str
    method: Method
    world: World


@dataclass(frozen=True)
class LetterTaken:
    number: int
    side: str
    kind: str
    postmark: datetime
    accepted: datetime
    declared: bool
    """The referee gave both times, instead of taking them from the clock."""
    named_day: date | None
    orders: list[Json] | None
    """Those for the phase that was due; None if they are sealed. The rest is the side's secret."""


@dataclass(frozen=True)
class PageTaken:
    day: date
    invented: bool
    content: bytes

    @property
    def sha256(self) -> str:
        return sha256(self.content).hexdigest()


@dataclass(frozen=True)
class LoggedRoll:
    number: int
    day: str
    symbol: str
    volume: int
    die: int
    purpose: str
    spent: bool
    """The stock was used up, and its die was not read."""


@dataclass(frozen=True)
class Entry:
    number: int
    """Counts from 0, the creation."""
    time: datetime
    revision: int
    dice_day: date
    """The day whose page gives the next roll, unless a letter comes first."""
    cause: Founding | LetterTaken | PageTaken
    events: list[Event]
    rolls: list[LoggedRoll] = field(default_factory=list)
    secrets: dict[str, Json] = field(default_factory=dict)
    """By owner."""
    raw: bytes | None = None
    """The letter as it arrived."""
