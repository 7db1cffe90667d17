"""Keeps the place in a mailbox on disk, whose messages have no rising numbers.

A file that is copied in can be older than all the rest, so a time would not do as a cursor.
The cursor is instead a digest of all the messages handed over so far, in order. If the mailbox
no longer starts with just those, it is read again from the start.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from itertools import accumulate
from pathlib import Path

from pbm.mail.transport.arrived import Arrived, raise_for_unread

QUIET_SECONDS = 2.0
"""How long a file must have been left alone before it counts as written."""


@dataclass(frozen=True, slots=True)
class Stored:
    """A message on disk."""

    identity: str
    time: datetime
    oversize: str | None
    path: Path
    read: Callable[[], bytes | None]
    """Gives None if the message has moved or changed since it was found. If it is too large,
    gives only its start."""


def hand_over(found: Iterable[Stored], cursor: str, faults: list[str]) -> Iterator[Arrived]:
    """The messages after the cursor. `faults` tells of those already found to be unreadable."""
    messages = sorted(found, key=lambda message: message.time)
    cursors = list(accumulate(messages, _advanced, initial=""))
    done = cursors.index(cursor) if cursor in cursors else 0
    cursor = cursors[done]
    for message in messages[done:]:
        try:
            raw = message.read()
        except FileNotFoundError:
            continue
        except OSError as error:
            faults.append(f"{message.path} ({error.strerror})")
            continue
        if raw is not None:
            cursor = _advanced(cursor, message)
            yield Arrived(raw, message.time, cursor, message.oversize)
    raise_for_unread(faults)


def wait_for_quiet(modified: Iterable[float]) -> None:
    """Give files with these times long enough to show whether they are still growing."""
    now = time.time()
    recent = [moment for moment in modified if abs(now - moment) < QUIET_SECONDS]
    if recent:
        time.sleep(max(recent) + QUIET_SECONDS - now)


def _advanced(cursor: str, message: Stored) -> str:
    return sha256(ascii((cursor, message.identity)).encode()).hexdigest()
