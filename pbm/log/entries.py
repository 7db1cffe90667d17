"""What an entry holds: the game's creation, a letter, a page or an act, and what came of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from hashlib import sha256
from typing import Any, Literal

from pbm.dice import beacon
from pbm.dice.draws import Draw
from pbm.dice.pages import Method
from pbm.dice.sources import Beacon, Market, Practice, Source, SourceName
from pbm.engine.dealer import DEALER
from pbm.engine.events import Event, Json
from pbm.engine.world import World

REFEREE = "referee"
"""The owner of the secrets that are no side's: addresses, keys and raw messages."""
ART = "publishers-art"
"""The owner of a gamebox's pictures, which go to the players and never into a public archive."""


@dataclass(frozen=True)
class Terms:
    """What the players agree about time. Only a game that is run by mail enforces it."""

    days: int = 7
    """For each letter."""
    away: int = 28
    """Days of absence, for each side in the whole game."""
    late: Literal["wait", "pass", "forfeit"] = "wait"


@dataclass(frozen=True)
class Founding:
    name: str
    method: Method
    world: World
    dice: SourceName = "stock"
    signer: str = ""
    """The public key that signs the entries, until an act names another."""
    terms: Terms = field(default_factory=Terms)
    commitment: str | None = None
    """The SHA-256 of the referee's secret, in a game that has secret draws."""
    delay: timedelta = beacon.DELAY_BY_HAND
    """From a receipt that the referee sends by hand to the beacon's round."""

    @property
    def owners(self) -> list[str]:
        """Those whose secrets are released when the game ends."""
        return [*self.world.sides, *([DEALER] if self.commitment else [])]

    @property
    def source(self) -> Source[Any]:
        """For an entry that the referee makes by hand."""
        if self.dice == "practice":
            return Practice()
        return Beacon(self.delay) if self.dice == "beacon" else Market(self.method)

    @property
    def source_by_mail(self) -> Source[Any]:
        """For one that `pbm mail` makes, whose receipt goes out at once."""
        return Beacon(beacon.DELAY_BY_MAIL) if self.dice == "beacon" else self.source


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
    """Those for the phase that was due; None if sealed or private. The rest is a secret."""


@dataclass(frozen=True)
class Overruling:
    doubts: list[str]
    reason: str


Dating = Literal["history", "itself", "declared", "overruled"]


@dataclass(frozen=True)
class PageTaken:
    day: Draw
    invented: bool
    content: bytes
    figures: str
    overruled: Overruling | None = None
    dating: Dating | None = None
    """None for a round, an invented page, and one taken before pages were dated."""
    evidence: str | None = None
    """The dated histories that it matches, as CSV."""

    @property
    def dated_by(self) -> str:
        """What shows that it is the page of its day."""
        if isinstance(self.day, int):
            return "practice" if self.invented else "beacon"
        return "invented" if self.invented else self.dating or "unknown"

    @property
    def sha256(self) -> str:
        return sha256(self.content).hexdigest()


ActKind = Literal[
    "ruling", "rewind", "void", "postponement", "resignation", "player", "key", "signer",
    "terms", "away", "missed", "clock", "zone", "standing", "address", "offer", "draw",
]  # fmt: skip

ROUTINE = ("clock", "zone", "standing", "address")
"""The acts that concern one player alone, and call for no report."""


@dataclass(frozen=True)
class Act:
    """Something that the referee does besides taking letters and pages. Its fields are public."""

    kind: ActKind
    reason: str
    at: datetime
    declared: bool
    agreed: list[str]
    """The sides that consented, on the referee's word."""
    details: dict[str, Json]


Cause = Founding | LetterTaken | PageTaken | Act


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
    dice_day: Draw
    """The day or round that gives the next roll, unless a letter comes first."""
    cause: Cause
    events: list[Event]
    rolls: list[LoggedRoll] = field(default_factory=list)
    secrets: dict[str, Json] = field(default_factory=dict)
    """By owner."""
    raw: bytes | None = None
    """The letter as it arrived."""
    files: Mapping[str, bytes] = field(default_factory=dict)
    """To be stored with it: a gamebox's pictures, or a letter's attachments. `Log.file` reads."""
