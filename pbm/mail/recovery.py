"""Brings a restored game up to date from the mailbox, and keeps two copies from both going on."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from pbm.errors import PbmError
from pbm.log import changes
from pbm.log.changes import Change
from pbm.log.receipts import Receipt, receipt_for, receipts_in, squeezed
from pbm.log.store import Log
from pbm.mail import copies
from pbm.mail.games import ServedGame
from pbm.mail.state import State
from pbm.mail.trouble import Troubles
from pbm.referee.folder import Folder
from pbm.referee.hold import Hold
from pbm.referee.outbox import Outbox

_MARGIN = timedelta(days=2)
"""For the difference between this machine's clock and the mailbox's."""


def queue_again(path: Path, state: State, now: datetime) -> None:
    """Have the mailbox read again, from the game's last copy on."""
    folder = Folder(path)
    with folder.writing() as db:
        if (hold := Hold.on(folder)).mailbox == "unread":
            time = copies.last_sent(db).time
            state.read_again(time and time - _MARGIN, now)
            replace(hold, mailbox="queued").keep(folder, Log(db))


def receipts_quoted_in(raw: bytes) -> Iterator[Receipt]:
    for body in copies.bodies_in(raw, "text"):
        yield from filter(None, receipts_in(body.decode(errors="replace")))


class Evidence:
    """The copies in the mail that is waiting, and the receipts that players have quoted."""

    def __init__(self, home: Path, state: State) -> None:
        self._state = state
        self._copies: dict[str, list[int | Path]] = defaultdict(list)
        self._receipts: dict[str, list[Receipt]] = defaultdict(list)
        for number, _, raw in state.pending():
            self._note(number, raw)
        for path in (home / "outbox").glob("pbm-copy-*.eml"):  # not yet sent by hand
            self._note(path, path.read_bytes())

    def _note(self, place: int | Path, raw: bytes) -> None:
        if tag := copies.tag_in(raw):
            self._copies[tag].append(place)
            return
        for receipt in receipts_quoted_in(raw):
            self._receipts[receipt.game].append(receipt)

    def _messages(self, log: Log) -> Iterator[bytes]:
        for place in self._copies[copies.tag_of(log)]:
            yield place.read_bytes() if isinstance(place, Path) else self._state.raw(place)

    def catch_up(self, path: Path, *, is_all: bool) -> int:
        """Returns how many entries the game gains. Raises PbmError if it must still wait.

        `is_all` says that the whole mailbox was read.
        """
        folder = Folder(path)
        with folder.writing() as db:
            log, hold = Log(db), Hold.on(folder)
            before, expected = log.status(), copies.last_sent(db).mark.entry
            found = copies.changes_in(log, self._messages(log))
            unfit = changes.add(db, found)
            if time := copies.last_sent(db).time:
                self._state.note_run(time)
            # If the last copy that is known to have been sent is there, so would a later one be.
            is_sure = hold.is_sure or (is_all and any(c.entry >= expected for c in found))
            quoted = self._receipts[squeezed(before.game)]
            hold = replace(hold, is_sure=is_sure).knowing(log, quoted, unfit)
            (hold if hold.stops_play else Hold()).keep(folder, log)
            if not (hold.is_sure or is_all):
                raise PbmError("it has been restored, and waits until all of the mailbox is read")
            if hold.stops_play:
                raise hold.error(log.status().entry)
            return log.status().entry - before.entry


_IN_THE_POST = timedelta(days=1)


def less_twins(served: Sequence[ServedGame], troubles: Troubles) -> list[ServedGame]:
    """Of several folders with one game, that of its own name goes on, if it lacks nothing."""
    by_tag = defaultdict[str, list[ServedGame]](list)
    for game in served:
        by_tag[game.glance.tag].append(game)
    spare: list[ServedGame] = []
    for twins in (twins for twins in by_tag.values() if twins[1:]):
        real = next((g for g in twins if g.path.name == g.name and _holds_all(g, twins)), None)
        for game in (game for game in twins if game is not real):
            other = real or next(other for other in twins if other is not game)
            cause = f"it holds the same game as {other.path.name}; move one out of the office"
            if real:
                troubles.tell(f"{game.path.name} is left alone, since {cause}")
                spare.append(game)
            else:
                troubles.hold_up(game.path, PbmError(cause))
    return [game for game in served if game not in spare]


def _holds_all(game: ServedGame, twins: Sequence[ServedGame]) -> bool:
    with Folder(game.path).reading() as db:
        return all(changes.holds(db, twin.glance.entry, twin.glance.head) for twin in twins)


def hold_those_behind(served: Sequence[ServedGame], state: State, troubles: Troubles) -> list[Path]:
    """Those that the copies in the mailbox, or the record of them, show to have gone further."""
    arrived, sent, held = (
        defaultdict[str, list[tuple[datetime, int]]](list),
        state.copies_sent(),
        [],
    )
    quoted = defaultdict[str, list[Receipt]](list)
    for number, time, raw in state.pending():
        if tag := copies.tag_in(raw):
            arrived[tag].append((time, number))
        else:  # the mailbox may have been put back too
            for receipt in receipts_quoted_in(raw):
                quoted[receipt.game].append(receipt)
    for game in (game for game in served if game.path not in troubles.broken):
        glance, last = game.glance, sent.get(game.glance.tag)
        is_short = last is not None and last.signer == glance.signer and last.entry > glance.entry
        later = [r for r in quoted[squeezed(game.name)] if r.entry > glance.entry]
        signed = [r.entry for r in later if r.signer == glance.signer and r.is_genuine]
        if is_short or signed or glance.tag in arrived:
            with troubles.guarding(game.path):
                reached = max([last.entry if last and is_short else 0, *signed])
                held += [game.path] * _hold_if_behind(game, arrived[glance.tag], reached, state)
    return held


def _hold_if_behind(
    game: ServedGame, arrived: Sequence[tuple[datetime, int]], reached: int, state: State
) -> bool:
    folder = Folder(game.path)
    with folder.reading() as db:
        log = Log(db)
        since = _last_handover(log)
        recent = (state.raw(number) for time, number in arrived if since is None or time >= since)
        found = copies.changes_in(log, recent)
        if found:
            state.note_copy_arrived(game.glance.tag, found[-1].entry)
        news = [change for change in found if _is_news(log, change)]
        forks = [receipt for change in news for receipt in _forks(log, change)]
    if any(act["kind"] == "signer" for c in news for rows in c.entries for act in rows["acts"]):
        raise PbmError(
            "the mailbox shows that it has gone on under another signing key, as in a new "
            "referee's office; move it out of this one, or else use `pbm restore`"
        )
    if news or reached:
        reached = max([reached, *(change.entry for change in news)])
        hold = Hold(is_sure=False, reached=reached, receipts=forks[:1], mailbox="unread")
        with folder.writing() as db:
            replace(hold, reached=reached * (reached > game.glance.entry)).keep(folder, Log(db))
    return bool(news or reached)


def _last_handover(log: Log) -> datetime | None:
    """What was signed under an earlier key may have been abandoned."""
    times = log.db.execute("SELECT at FROM acts WHERE kind = 'signer' ORDER BY entry").fetchall()
    return datetime.fromisoformat(times[-1][0]) if times else None


def _is_news(log: Log, change: Change) -> bool:
    is_known = changes.holds(log.db, change.entry, change.head)
    return not is_known or not all(map(Outbox(log.db).has_answered, change.answered))


def _forks(log: Log, change: Change) -> list[Receipt]:
    """The entries of a copy that have the number of another in this log."""
    status = log.status()
    theirs = (receipt_for(rows, status.game, status.signer) for rows in change.entries)
    return [
        r for r in theirs if r.entry <= status.entry and not changes.holds(log.db, r.entry, r.head)
    ]


def tell_of_missing_copies(
    served: Sequence[ServedGame], state: State, troubles: Troubles, now: datetime
) -> None:
    sent = state.copies_sent()
    for game in (game for game in served if game.path not in troubles.broken):
        last = sent.get(game.glance.tag)
        since = last.awaited_since if last and last.signer == game.glance.signer else None
        if since and now - since > _IN_THE_POST:
            troubles.tell(
                f"{game.name}: the copies mailed to the office since {since.date()} "
                "have not arrived, so a lost disk would lose entries; look in the mailbox's spam "
                "folder and filters, and make a backup"
            )
