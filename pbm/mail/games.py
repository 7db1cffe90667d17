"""The games that one mailbox serves, as a glance at each log shows them.

A glance is kept in mail.db, so an idle game's log is not even opened until it changes.
"""

import json
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from pbm.dice import beacon
from pbm.dice.calendar import closing_time
from pbm.dice.draws import Draw
from pbm.log.status import Status, read_status
from pbm.log.store import Log
from pbm.mail import copies, delays, message_ids
from pbm.mail.bounces import Bounce
from pbm.mail.state import Glances, State
from pbm.referee.clocks import Clock, Clocks, Outage
from pbm.referee.fetching import source_name
from pbm.referee.folder import Folder
from pbm.referee.office import has_unreported_news
from pbm.referee.outbox import Outbox, Parcel

_CLOSING_AUCTION = timedelta(minutes=30)
"""After the close, until its last trades are in a listing."""
_COUNTER = slice(24, 28)
"""Where SQLite counts a file's commits."""


class Glance(NamedTuple):
    name: str
    players: dict[str, str]
    owing: list[str]
    finished: bool
    page_due: str | None
    wake: float | None
    """The time from which it has mail to send, a page to fetch, or a clock to look after."""
    source: str
    """Of its dice."""
    seconds: dict[str, str]
    """The second addresses."""
    tag: str
    entry: int
    head: str
    signer: str
    is_open: bool = False


@dataclass(frozen=True)
class ServedGame:
    path: Path
    glance: Glance
    has_work: bool

    @property
    def name(self) -> str:
        return self.glance.name

    def sides_of(self, address: str) -> list[str]:
        every = (*self.glance.players.items(), *self.glance.seconds.items())
        return [side for side, own in every if own and own.casefold() == address.casefold()]

    def sides_near(self, address: str) -> list[str]:
        """Those whose address is the same but for a +tag, or Gmail's dots."""
        players = self.glance.players.items()
        return [side for side, own in players if plain_form(own) == plain_form(address)]

    def keys(self) -> dict[str, str]:
        with Folder(self.path).reading() as db:
            return Log(db).register("keys")

    def parcel_of(self, bounce: Bounce) -> Parcel | None:
        """One that quotes no Message-ID must name the address and quote the subject."""
        named = [s for s, own in self.glance.players.items() if own.casefold() in bounce.text]
        subject = rf"{re.escape(self.name.casefold())}( turn \d+)?: "
        if not (bounce.token or (named and re.search(subject, bounce.text))):
            return None
        with Folder(self.path).reading() as db:
            outbox = Outbox(db)
            return (
                outbox.with_token(bounce.token) if bounce.token else outbox.last_sent_to(named[0])
            )

    def side_sent(self, message_id: str) -> str | None:
        """The side to which this game sent a message, if the side's key is still the same."""
        with Folder(self.path).reading() as db:
            log, sides = Log(db), self.glance.players
            found = (s for s in sides if message_ids.letter_in(log, s, message_id) is not None)
            return next(found, None)

    def has_answered(self, digest: str) -> bool:
        with Folder(self.path).reading() as db:
            return Outbox(db).has_answered(digest)


def folders_in(home: Path) -> list[Path]:
    return [path for name in sorted(os.listdir(home)) if Folder(path := home / name).is_game]  # noqa: PTH208


def survey(
    paths: list[Path], now: datetime, state: State, broken: Callable[[Path, Exception], None]
) -> list[ServedGame]:
    """Those of the games that have a registered player."""
    games, outage, known, kept = [], state.outage, state.glances(), Glances()
    for path in paths:
        try:
            stamp, glance = _stamp(path, outage), None
            if (old := known.get(os.fsencode(path.name))) and old[0] == stamp:
                then, *fields = json.loads(old[1])
                glance = Glance(*fields) if then <= now.timestamp() else None
            if not (glance and old) or _is_awake(glance, now):
                glance = _glance(Folder(path), now, outage)
                old = stamp, json.dumps([now.timestamp(), *glance])
            has_work = _is_awake(glance, now) or _has_its_page(path, glance)
        except Exception as error:  # one broken game must hold up no other
            broken(path, error)
            kept |= {name: known[name] for name in [os.fsencode(path.name)] if name in known}
        else:
            kept[os.fsencode(path.name)] = old
            games += [ServedGame(path, glance, has_work)] if glance.players else []
    state.keep_glances(kept, known)
    return games


def _stamp(path: Path, outage: Outage | None) -> str:
    """Changes whenever a glance could. It is taken first, so a commit meanwhile outdates it."""
    try:
        with Folder(path).log.open("rb", buffering=0) as file:
            counter, status = file.read(_COUNTER.stop)[_COUNTER], os.fstat(file.fileno())
    except FileNotFoundError:
        return ""
    log = f"{counter.hex()} {status.st_size} {status.st_mtime_ns}"
    return f"{len(Glance._fields)} {log} {outage and outage.end}"


def _is_awake(glance: Glance, now: datetime) -> bool:
    return glance.wake is not None and glance.wake <= now.timestamp()


def _has_its_page(path: Path, glance: Glance) -> bool:
    """One that was saved by hand can be taken before it would be fetched."""
    return bool(glance.page_due and any(Folder(path).pages.glob(f"{glance.page_due}*")))


def _glance(folder: Folder, now: datetime, outage: Outage | None) -> Glance:
    folder.make_private()
    with folder.reading() as db:
        status, players = read_status(db), Log(db).register("players")
        source = source_name(*Log(db).dice_source())
        seconds, tag = Log(db).register("seconds"), copies.tag_of(Log(db))
        is_behind = copies.lacks_entries(db) or copies.lacks_mail(db)
        is_computers_move = any(d["side"] in Log(db).register("computers") for d in status.due)
        if players and (is_behind or is_computers_move or has_unreported_news(folder, db)):
            times = [now]
        else:
            times = _times_to_wake(db, status, players, now, outage)
    return Glance(
        *(status.game, players, [due["side"] for due in status.due], status.finished),
        page_due=None if status.page_due is None else str(status.page_due),
        wake=min(times).timestamp() if times else None,
        source=source,
        seconds=seconds,
        tag=tag,
        entry=status.entry,
        is_open=status.is_open,
        head=status.head,
        signer=status.signer,
    )


def _times_to_wake(
    db: Database, status: Status, players: dict[str, str], now: datetime, outage: Outage | None
) -> list[datetime]:
    clocks, outbox, blocked = Clocks(db), Outbox(db), set[str]()
    times = [time_to_fetch(status.draw_due) if status.draw_due else None]
    unsent = set[str]()
    for parcel in outbox.waiting():
        if parcel.side not in blocked:
            times.append(now if parcel.is_ready(now) else parcel.retry_at)
        blocked.update([parcel.side] * parcel.holds_up_others)
        unsent.update([parcel.side] * (parcel.kind != "note"))
    for due in (due for due in status.due if due["side"] in players):
        clock = clocks.of(due["letter"])
        times += [delays.next_word_of_lateness(outbox, clock)] if clock else []
        if due["side"] not in unsent:
            is_set = clock and not misses(clock, outage)
            times.append(clocks.next_time(clock, now) if clock and is_set else now)
    return [time for time in times if time]


def players_ever_seen(state: State) -> set[str]:
    """With those of a game whose log can no longer be read."""
    fields = (json.loads(glance)[1:] for _, glance in state.glances().values())
    return {
        address for each in fields for address in each[Glance._fields.index("players")].values()
    }


def time_to_fetch(draw: Draw) -> datetime:
    return beacon.time_of(draw) if isinstance(draw, int) else closing_time(draw) + _CLOSING_AUCTION


def misses(clock: Clock, outage: Outage | None) -> bool:
    """Whether the clock has yet to allow for the last outage."""
    return outage is not None and clock.outage != outage.end.isoformat()


_GMAIL = ("gmail.com", "googlemail.com")


def plain_form(address: str) -> str:
    """Without a +tag, and at Gmail without dots."""
    name, _, domain = address.casefold().rpartition("@")
    name = name.partition("+")[0]
    return f"{name.replace('.', '')}@{_GMAIL[0]}" if domain in _GMAIL else f"{name}@{domain}"
