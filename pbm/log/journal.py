"""A file beside the log that repeats each change to it, and so brings any backup up to date.

It is only ever added to. A line is a packed change in Base64, and then the mark that it reaches.
"""

import os
import re
from base64 import b64decode, b64encode
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sqlite_utils import Database

from pbm.errors import PbmError
from pbm.files.atomic import OWNER_ONLY, naming, sync_folder
from pbm.log import changes
from pbm.log.changes import Change, Mark

_MARK = re.compile(rb" (\d{1,9}) ([0-9a-f]{64}) (\d{1,9}) (\d{1,9}) (\d{1,9})\n\Z")
_LONGEST_MARK = 120


@dataclass(frozen=True)
class Journal:
    path: Path

    def keep_up(self, db: Database) -> None:
        """Call it after each commit, before anything that was committed is shown to anyone."""
        now, whole = changes.mark_of(db), self.end()
        if whole and not now.is_beyond(whole):
            return
        last = self.reach()
        with naming(self.path), open(self.path, "ab", opener=_privately) as file:
            if not whole and file.tell():
                file.write(b"\n")  # after a line that was cut off
            for change in changes.since(db, last or now):
                reached = now if change.entry == now.entry else (last or now)
                mark = reached._replace(entry=change.entry, head=change.head)
                file.write(b64encode(change.packed()) + f" {' '.join(map(str, mark))}\n".encode())
            file.flush()
            os.fsync(file.fileno())
        if not last:
            sync_folder(self.path.parent)

    def agree_with(self, db: Database) -> None:
        """A log that was put back by hand must not sign again what has been signed."""
        last = self.reach()
        if last and not changes.holds(db, last.entry, last.head):
            with db.atomic():
                changes.add(db, self.changes())
                if not changes.holds(db, last.entry, last.head):
                    raise PbmError(
                        f"{self.path} goes up to an entry {last.entry} that log.db lacks and "
                        "cannot be brought up to; `pbm restore` mends that from a backup"
                    )
        self.keep_up(db)

    def end(self) -> Mark | None:
        """None if the file is missing, or its last line is not whole."""
        try:
            with self.path.open("rb") as file:
                file.seek(max(file.seek(0, os.SEEK_END) - _LONGEST_MARK, 0))
                return _mark_in(file.read())
        except FileNotFoundError:
            return None

    def changes(self) -> Iterator[Change]:
        """Those that are not damaged."""
        for line in self._lines():
            try:
                packed = b64decode(line.partition(b" ")[0])
            except ValueError:
                continue
            if change := Change.unpacked(packed, str(self.path)):
                yield change

    def reach(self) -> Mark | None:
        """The last point that it shows the log to have reached."""
        if whole := self.end():
            return whole
        marks = [mark for line in self._lines() if (mark := _mark_in(line[-_LONGEST_MARK:]))]
        return marks[-1] if marks else None

    def _lines(self) -> Iterator[bytes]:
        if self.path.exists():
            with self.path.open("rb") as file:
                yield from file


def _mark_in(end: bytes) -> Mark | None:
    if not (found := _MARK.search(end)):
        return None
    return Mark(int(found[1]), found[2].decode(), *map(int, found.groups()[2:]))


def _privately(path: str, flags: int) -> int:
    return os.open(path, flags, OWNER_ONLY)
