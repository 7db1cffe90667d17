"""The games that one mailbox serves, as a glance at each log shows them."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from sqlite_utils import Database

from pbm.log.outbox import Outbox
from pbm.log.status import Status, read_status
from pbm.log.store import Log
from pbm.referee.clocks import Clock, Clocks, Outage
from pbm.referee.folder import Folder


@dataclass(frozen=True)
class Game:
    path: Path
    status: Status
    players: dict[str, str]
    has_work: bool
    """Mail to send, a page to take, or a clock to look after."""

    @property
    def name(self) -> str:
        return self.status.game

    def sides_of(self, address: str) -> list[str]:
        return [side for side, own in self.players.items() if own.casefold() == address.casefold()]


def survey(
    home: Path, now: datetime, outage: Outage | None, broken: Callable[[Path, Exception], None]
) -> list[Game]:
    """Each folder of `home` with a log that has a registered player."""
    games = []
    for path in sorted(log.parent for log in home.glob("*/log.db")):
        try:
            with Folder(path).reading() as db:
                status, players = read_status(db), Log(db).register("players")
                has_work = _has_work(db, status, players, now, outage)
        except Exception as error:  # one broken game must hold up no other
            broken(path, error)
        else:
            games += [Game(path, status, players, has_work)] if players else []
    return games


def misses(clock: Clock, outage: Outage | None) -> bool:
    """Whether the clock has yet to allow for the last outage."""
    return outage is not None and clock.outage != outage.end.isoformat()


def _has_work(
    db: Database, status: Status, players: dict[str, str], now: datetime, outage: Outage | None
) -> bool:
    if status.page_due or any(parcel.is_ready(now) for parcel in Outbox(db).waiting()):
        return True
    clocks = Clocks(db)
    owed = (clocks.of(due["letter"]) for due in status.due if due["side"] in players)
    return any(
        not clock or misses(clock, outage) or clocks.next_stage(clock, now) for clock in owed
    )
