"""Closes to other users the files that hold keys and sealed orders, however they came there."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_NOT_THE_OWNER = 0o077
_SET_ASIDE = r"\.?((old|damaged)-)*"
_OF_A_GAME = re.compile(
    rf"reports|inbox|{_SET_ASIDE}"
    r"(log(-\d+)?\.db(?!\.crc).*|(journal|for-friend)(-\d+)?|signing(-\d+)?\.key)"
)
_MAIL_DB = re.compile(rf"{_SET_ASIDE}mail(-\d+)?\.db.*")
_BOOK_OF_A_SIDE = re.compile(rb"It is told as (?!the public saw it)")
_DEEPEST = 3
"""pbm makes nothing deeper, and a closed folder guards what somebody else has."""


def make_game_private(path: Path) -> None:
    """Call it before the log is opened: closing a file drops SQLite's locks on it."""
    with _entered(path) as game:
        for name in os.listdir(game) if game else ():  # noqa: PTH208
            if _OF_A_GAME.fullmatch(name):
                _close(name, game)
            elif name == "book" and _is_open_book_of_a_side(path / name):
                _close(name, game, only_inside=True)


def make_office_private(home: Path) -> None:
    """The office's own files, and not its games'. Cheap enough for every run."""
    with _entered(home) as office:
        for name in os.listdir(office) if office else ():  # noqa: PTH208
            # An outbox grows without end, and once it is closed it gets only private files.
            if _MAIL_DB.fullmatch(name) or (name == "outbox" and _is_open(home / name)):
                _close(name, office)


@contextmanager
def _entered(path: Path) -> Iterator[int]:
    """A folder's descriptor, or 0 where there are no modes or it cannot be read."""
    folder = 0
    if os.name == "posix":
        with suppress(OSError):
            folder = os.open(path, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield folder
    finally:
        if folder:
            os.close(folder)


def _is_open(path: Path) -> bool:
    try:
        status = path.lstat()
    except OSError:
        return False
    return bool(status.st_mode & _NOT_THE_OWNER) and not stat.S_ISLNK(status.st_mode)


def _is_open_book_of_a_side(book: Path) -> bool:
    """Only its first page says whose it is."""
    index = book / "index.html"
    with suppress(OSError):
        if not book.is_symlink() and _is_open(index) and index.is_file():
            return bool(_BOOK_OF_A_SIDE.search(index.read_bytes()))
    return False


def _close(name: str, parent: int, depth: int = 0, *, only_inside: bool = False) -> None:
    """By descriptors, so that a link put in a file's place is never followed."""
    with suppress(OSError):  # gone, another's, or on a file system without modes
        seen = os.stat(name, dir_fd=parent, follow_symlinks=False)
        is_folder = stat.S_ISDIR(seen.st_mode)
        if not is_folder and not (stat.S_ISREG(seen.st_mode) and _is_ours_and_open(seen)):
            return
        opened = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=parent)
        try:
            for inner in os.listdir(opened) if is_folder and depth < _DEEPEST else ():  # noqa: PTH208
                _close(inner, opened, depth + 1)
            # A folder comes last, so that one which is closed is known to be done.
            if not only_inside and _is_ours_and_open(status := os.fstat(opened)):
                os.fchmod(opened, stat.S_IMODE(status.st_mode) & ~_NOT_THE_OWNER)
        finally:
            os.close(opened)


def _is_ours_and_open(status: os.stat_result) -> bool:
    return bool(status.st_mode & _NOT_THE_OWNER) and status.st_uid == os.geteuid()
