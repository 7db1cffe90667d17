"""What an office runs without, and should not be left alone without."""

import os
import shlex
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pbm.errors import PbmError
from pbm.mail.checkup.finding import Finding
from pbm.mail.settings import Server, Settings
from pbm.mail.transport.access import fetch_secret

_LARGEST_PASSWORD_FILE = 100_000


def check_precautions(settings: Settings) -> Iterator[Finding]:
    if not settings.tell:
        advice = 'add tell = "your own address" at the top of mail.toml'
        yield Finding("note", f"nobody is mailed when there is trouble; {advice}")
    elif settings.tell.casefold() == settings.address.casefold():
        yield Finding("note", "tell is the office's own mailbox; name one that you read")
    servers = [server for server in (settings.imap, settings.smtp) if server]
    for path in sorted({path for one in servers for path in _open_secrets(one, settings.home)}):
        chmod = shlex.join(["chmod", "600", str(path)])
        yield Finding("note", f"other users can read the password's file; run `{chmod}`")


def _open_secrets(server: Server, home: Path) -> Iterator[Path]:
    """A command's words may also name a script or an encrypted file, which anyone may read."""
    if os.name == "nt":  # its modes say nothing of other users
        return
    for word in server.password_command or server.token_command or ():
        with suppress(OSError, PbmError):  # the login tells of a command that fails
            status = (path := home / word).stat()
            is_small = stat.S_ISREG(status.st_mode) and status.st_size <= _LARGEST_PASSWORD_FILE
            is_open = is_small and status.st_mode & (stat.S_IRGRP | stat.S_IROTH)
            if is_open and fetch_secret(server, home).encode() in path.read_bytes():
                yield path
