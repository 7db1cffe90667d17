"""Brings restored games up to date from the mailbox, before they sign or answer anything."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from pbm.errors import PbmError
from pbm.log import changes
from pbm.log.receipts import Receipt, receipts_in, squeezed
from pbm.log.store import Log
from pbm.mail import copies
from pbm.mail.state import State
from pbm.referee.folder import Folder
from pbm.referee.hold import Hold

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
