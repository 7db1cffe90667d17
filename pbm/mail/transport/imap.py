"""A folder on an IMAP server. No message in it is changed, or even marked as read."""

from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.message import EmailMessage
from hashlib import sha256
from pathlib import Path
from ssl import SSLError
from typing import Any, Self

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError

from pbm.mail.settings import Imap
from pbm.mail.transport import access
from pbm.mail.transport.base import (
    LARGEST_MESSAGE,
    Arrived,
    MailboxError,
    TryLaterError,
    describe_oversize,
    on_the_wire,
    raise_for_unread,
)

# A second try keeps the order when the connection was at fault, and not the message.
_ATTEMPTS = 2


@dataclass(frozen=True, slots=True)
class _Place:
    """A cursor: every message up to `highest` has been handed over, except those `owed`."""

    numbering: str
    highest: int = 0
    owed: frozenset[int] = frozenset()

    @classmethod
    def parse(cls, cursor: str, numbering: str) -> Self:
        """The start, unless the cursor was made under this numbering."""
        with suppress(ValueError):
            name, highest, *owed = cursor.split()
            if name == numbering:
                return cls(numbering, int(highest), frozenset(map(int, owed)))
        return cls(numbering)

    def lacks(self, uid: int) -> bool:
        return uid > self.highest or uid in self.owed

    def __str__(self) -> str:
        return " ".join(map(str, [self.numbering, self.highest, *sorted(self.owed)]))


@dataclass(frozen=True, slots=True, order=True)
class _Listed:
    time: datetime
    uid: int
    size: int


def imap_arrivals(server: Imap, home: Path, cursor: str) -> Iterator[Arrived]:
    with closing(_Folder(server, home)) as folder:
        try:
            yield from _arrivals(folder, cursor)
        except (OSError, IMAPClientError, access.AccessError) as error:
            raise folder.failure(access.explain(error, folder.secret)) from None


@dataclass(frozen=True, slots=True)
class Appender:
    """Puts a message straight into the folder, which no sending quota can prevent."""

    server: Imap
    home: Path

    def send(self, message: EmailMessage, recipient: str) -> None:
        with closing(_Folder(self.server, self.home)) as folder:
            try:
                folder.open()
                folder.append(on_the_wire(message), message["Date"].datetime)
            except (OSError, IMAPClientError, access.AccessError, MailboxError) as error:
                raise TryLaterError(access.explain(error, folder.secret)) from None


def _arrivals(folder: "_Folder", cursor: str) -> Iterator[Arrived]:
    folder.open()
    place = _Place.parse(cursor, folder.numbering)
    # A range that ends in * always takes in the last message, new or not.
    waiting = set(filter(place.lacks, folder.uids_from(min([place.highest + 1, *place.owed]))))
    for message in sorted(filter(None, map(folder.look_up, sorted(waiting)))):
        large = message.size > LARGEST_MESSAGE
        data = folder.read(message.uid, "HEADER" if large else "")
        if data is None:
            continue
        waiting.remove(message.uid)
        highest = max(place.highest, message.uid)
        place = _Place(place.numbering, highest, frozenset(u for u in waiting if u < highest))
        oversize = describe_oversize(data, message.size, message.time) if large else None
        yield Arrived(data, message.time, str(place), oversize)
    raise_for_unread(folder.faults)


class _Folder:
    """A connection that outlives a message which the server cannot read."""

    def __init__(self, server: Imap, home: Path) -> None:
        self._server = server
        self._home = home
        self._client: Any = None
        self.secret = ""
        self.numbering = ""
        """Names the folder and its UIDVALIDITY. Under another, a UID means another message."""
        self.faults: list[str] = []

    def open(self) -> None:
        server = self._server
        context = access.tls_context(server)
        self.secret = access.fetch_secret(server, self._home)
        self._client = IMAPClient(
            server.host, server.port, ssl_context=context, timeout=access.NETWORK_SECONDS
        )
        self._client.normalise_times = False
        self._log_in()
        folder = ascii((server.host, server.port, server.user, server.folder))
        numbering = f"{sha256(folder.encode()).hexdigest()[:16]}-{self._examine()}"
        if self.numbering not in ("", numbering):
            raise self.failure("it renumbered its messages meanwhile; they will be read again")
        self.numbering = numbering

    def close(self) -> None:
        if client := self._client:
            self._client = None
            with suppress(OSError, IMAPClientError):
                client.logout()
            with suppress(OSError):
                client.shutdown()

    def failure(self, cause: str) -> MailboxError:
        return MailboxError(f"IMAP server {self._server.host}, port {self._server.port}: {cause}")

    def append(self, raw: bytes, time: datetime) -> None:
        self._client.append(self._server.folder, raw, msg_time=time)

    def uids_from(self, first: int) -> list[int]:
        return list(self._client.search(["UID", f"{first}:*"]))

    def look_up(self, uid: int) -> _Listed | None:
        match self._fetch(uid, "INTERNALDATE", "RFC822.SIZE"):
            case [datetime() as time, int(size)]:
                return _Listed(time.astimezone(UTC), uid, size)
            case [_, _]:
                self.faults.append(f"message {uid} (the server gave no time or size)")
        return None

    def read(self, uid: int, section: str) -> bytes | None:
        match self._fetch(uid, f"BODY.PEEK[{section}]"):
            case [bytes(data)]:
                return data
            case [_]:
                self.faults.append(f"message {uid} (the server gave no text)")
        return None

    def _fetch(self, uid: int, *items: str) -> list[object]:
        """The items of one message; nothing if it has been deleted or cannot be read."""
        keys = [item.replace(".PEEK", "").encode() for item in items]
        for _ in range(_ATTEMPTS):
            try:
                reply = self._client.fetch([uid], items).get(uid)
                return [reply.get(key) for key in keys] if reply else []
            except (IMAPClientError, ValueError, ConnectionError, SSLError) as error:
                cause = access.explain(error, self.secret)
            # Some servers hang up on such a message, and others leave half an answer.
            self.close()
            self.open()
        self.faults.append(f"message {uid} ({cause})")
        return []

    def _log_in(self) -> None:
        user = self._server.user
        try:
            if self._server.token_command:
                self._client.oauth2_login(user, self.secret)
            elif (user + self.secret).isascii():
                self._client.login(user, self.secret)
            else:
                self._client.plain_login(user, self.secret)
        except LoginError as error:
            raise self.failure(
                f"the login of {user} was refused ({access.explain(error, self.secret)}); "
                + access.login_advice(self._server)
            ) from None

    def _examine(self) -> int:
        """Open the folder read-only, and give its UIDVALIDITY."""
        name = self._server.folder
        try:
            return int(self._client.select_folder(name, readonly=True)[b"UIDVALIDITY"])
        except IMAPClientAbortError:
            raise
        except (IMAPClientError, KeyError) as error:
            raise self.failure(
                f"the folder {name} cannot be opened ({access.explain(error, self.secret)}); "
                "check folder in [imap]"
            ) from None
