"""Where every game of an office stands, and what is stuck."""

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo
from pathlib import Path
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

from sqlite_utils import Database

from pbm.dice import beacon
from pbm.dice.calendar import next_trading_day, opening_time
from pbm.dice.draws import Draw, called
from pbm.errors import PbmError
from pbm.log import soundness
from pbm.log.status import Status, read_status
from pbm.log.store import Log
from pbm.mail import games, readonly, settings
from pbm.mail.trouble import worded
from pbm.referee.clocks import Clocks
from pbm.referee.folder import Folder
from pbm.referee.hold import Hold
from pbm.referee.outbox import Outbox

_LONGEST_UNREAD = timedelta(days=1)
_BEACON_PATIENCE = timedelta(hours=1)

SnagKind = Literal[
    "damaged",
    "held",
    "second_copy",
    "page_overdue",
    "player_overdue",
    "mail_waiting",
    "mail_undelivered",
    "mailbox",
]


class Snag(NamedTuple):
    kind: SnagKind
    text: str
    side: str | None = None


class Owed(NamedTuple):
    side: str
    letter: int
    kind: str
    since: datetime
    deadline: datetime | None
    """None while no clock runs."""


@dataclass
class Standing:
    path: Path
    status: Status | None = None
    """None if the log cannot be read."""
    is_mailed: bool = False
    moved_at: datetime | None = None
    """The time of its last letter or page."""
    owed: list[Owed] = field(default_factory=list)
    snags: list[Snag] = field(default_factory=list)


@dataclass
class Overview:
    games: list[Standing]
    zone: tzinfo = UTC
    read_at: datetime | None = None
    snags: list[Snag] = field(default_factory=list)
    """Those of the office as a whole."""


def is_office(home: Path) -> bool:
    return home.is_dir() and bool(_has_settings(home) or games.folders_in(home))


def overview(home: Path, now: datetime) -> Overview:
    office = Overview([_standing(Folder(path), now) for path in games.folders_in(home)])
    _mark_second_copies(office.games)
    if _has_settings(home):
        try:
            office.zone = ZoneInfo(settings.read_settings(home).timezone)
        except (OSError, PbmError) as error:
            office.snags.append(Snag("mailbox", str(error)))
        try:
            mailbox = readonly.mailbox_state(home)
        except (OSError, PbmError) as error:
            office.snags.append(Snag("mailbox", str(error)))
        else:
            office.read_at = mailbox.read_at
            office.snags += [Snag("mailbox", text) for text in _mailbox_troubles(mailbox, now)]
    return office


def _has_settings(home: Path) -> bool:
    return os.path.lexists(home / settings.FILE_NAME)


def _mailbox_troubles(mailbox: readonly.MailboxState, now: datetime) -> Iterator[str]:
    if mailbox.read_at is None:
        yield "the mailbox has never been read; run `pbm mail`"
    elif now - mailbox.read_at > _LONGEST_UNREAD:
        yield "the mailbox has gone unread for over a day; see that `pbm mail` runs, or --check it"
    if mailbox.kept:
        yield f"messages that have come, and are not yet dealt with: {mailbox.kept}"
    if mailbox.unsent_notices:
        yield f"notices to the referee that are not yet sent: {mailbox.unsent_notices}"


def _standing(folder: Folder, now: datetime) -> Standing:
    try:
        with readonly.game_log(folder) as db:
            _check_for_damage(db, folder.log)
            status, players = read_status(db), Log(db).register("players")
            moved_at = _last_move(db)
            owed = [_owed(db, d["side"], d["letter"], d["kind"], moved_at) for d in status.due]
            snags = [*_hold(folder, status), *_lateness(status, owed, now), *_mail(db, players)]
            return Standing(folder.path, status, bool(players), moved_at, owed, snags)
    except Exception as error:  # one broken game must hide no other
        return Standing(folder.path, snags=[Snag("damaged", worded(error))])


def _check_for_damage(db: Database, path: Path) -> None:
    """The full check is slow, and is kept for a log that was written after pbm last left it."""
    note = path.with_name(f".{path.name}.crc")
    is_as_left = note.exists() and path.stat().st_mtime_ns <= note.stat().st_mtime_ns
    if not is_as_left or db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        soundness.check(db, path)


def _last_move(db: Database) -> datetime:
    moves = "SELECT time FROM entries WHERE entry NOT IN (SELECT entry FROM acts)"
    return datetime.fromisoformat(db.execute(f"{moves} ORDER BY entry DESC LIMIT 1").fetchone()[0])


def _owed(db: Database, side: str, letter: int, kind: str, moved_at: datetime) -> Owed:
    clock_acts = """
        SELECT at, json_extract(details, '$.stage'), json_extract(details, '$.until') FROM acts
        WHERE kind = 'clock' AND json_extract(details, '$.letter') = ? ORDER BY entry
    """
    rows = db.execute(clock_acts, [letter]).fetchall()
    since = datetime.fromisoformat(rows[0][0]) if rows else moved_at
    clock = Clocks(db).of(letter)
    deadline = clock.until if clock else None
    if clock and clock.stage == "overdue":  # its `until` is then the time of the penalty
        missed = [until for _, stage, until in rows if stage in ("running", "reminded")]
        deadline = datetime.fromisoformat(missed[-1]) if missed else deadline
    return Owed(side, letter, kind, since, deadline)


def _hold(folder: Folder, status: Status) -> Iterator[Snag]:
    if folder.hold.exists():
        hold = Hold.on(folder)
        why = hold.error(status.entry) if hold.stops_play else "the next `pbm mail` lets it go"
        yield Snag("held", f"it is held: {why}")


def _lateness(status: Status, owed: list[Owed], now: datetime) -> Iterator[Snag]:
    if (draw := status.draw_due) and now >= _expected_by(draw):
        yield Snag("page_overdue", f"{called(draw)} is overdue; `pbm pages fetch` says why")
    for side, letter, _, _, deadline in owed:
        if deadline and now >= deadline:
            yield Snag("player_overdue", f"{side} is late with letter {letter}", side)


def _expected_by(draw: Draw) -> datetime:
    if isinstance(draw, int):
        return beacon.time_of(draw) + _BEACON_PATIENCE
    return opening_time(next_trading_day(draw))


def _mail(db: Database, players: dict[str, str]) -> Iterator[Snag]:
    waiting = Outbox(db).waiting()
    for side, address in players.items():
        own = [parcel for parcel in waiting if parcel.side == side]
        whom = f"{side} ({address})"
        if any(parcel.is_undelivered for parcel in own):
            text = f"mail to {whom} has bounced or been refused, and will be tried again"
            yield Snag("mail_undelivered", text, side)
        elif own:
            yield Snag("mail_waiting", f"messages to {whom} that wait to be sent: {len(own)}", side)


def _mark_second_copies(standings: list[Standing]) -> None:
    """By name, since that is all that a letter says of its game."""
    by_name = defaultdict[str, list[Standing]](list)
    for game in standings:
        if game.status:
            by_name[game.status.game.casefold()].append(game)
    for alike in by_name.values():
        for game in alike:
            if others := ", ".join(other.path.name for other in alike if other is not game):
                text = f"a game of its name is in {others} too; keep only one in this folder"
                game.snags.append(Snag("second_copy", text))
