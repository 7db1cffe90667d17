"""Writes files so that a crash or a power cut leaves the old one or the new one, never half."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from itertools import chain, count
from pathlib import Path
from typing import BinaryIO

OWNER_ONLY, ANYONE = 0o600, 0o666
_OWNERS_FOLDER, _ANYONES_FOLDER = 0o700, 0o777
_all_private = ContextVar("all_private", default=False)


@contextmanager
def privately(is_wanted: bool = True) -> Iterator[None]:
    """Every file that is saved within the block is private."""
    before = _all_private.set(is_wanted or _all_private.get())
    try:
        yield
    finally:
        _all_private.reset(before)


def save_text(path: Path, text: str, *, private: bool = False) -> None:
    save_bytes(path, text.encode(errors="replace"), private=private)


def save_bytes(path: Path, data: bytes, *, private: bool = False) -> None:
    with saving(path, private=private) as file:
        file.write(data)


@contextmanager
def saving(path: Path, *, private: bool = False, writer: str = "") -> Iterator[BinaryIO]:
    """A `private` file is never, even for a moment, readable by anyone else."""
    private = private or _all_private.get()
    with replacing(path, writer) as unfinished:
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
        with os.fdopen(os.open(unfinished, flags, OWNER_ONLY if private else ANYONE), "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())


@contextmanager
def replacing(path: Path, writer: str = "") -> Iterator[Path]:
    """A name to write under, which becomes `path` if the block ends well.

    It is always the same, so that the next try clears up after one that was killed. Writers that
    share no lock must each give a name of their own.
    """
    make_folder(path.parent)
    unfinished = path.with_name(f".{path.name}{writer}.new")
    unfinished.unlink(missing_ok=True)
    try:
        with naming(path):
            yield unfinished
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
    sync_folder(path.parent)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """A write that fails, as on a full disk, does not say to which file."""
    try:
        yield
    except OSError as error:
        if error.strerror and not error.filename:
            error.filename = str(path)
        raise


def make_folder(path: Path, *, private: bool = False) -> None:
    """Only the last folder is `private`, and only if it is new."""
    if not path.is_dir():
        make_folder(path.parent)
        path.mkdir(_OWNERS_FOLDER if private else _ANYONES_FOLDER, exist_ok=True)
        sync_folder(path.parent)


def sync_folder(path: Path) -> None:
    """Until this, a power cut can undo a file's new name. Windows and some shares cannot do it."""
    with suppress(OSError):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def unused(path: Path, same: bytes | None = None) -> Path:
    """The first that is free, or holds the `same` bytes, of path, name-2, name-3 and so on."""
    others = (path.with_name(f"{path.stem}-{n}{path.suffix}") for n in count(2))
    return next(one for one in chain([path], others) if not one.exists() or _holds(one, same))


def _holds(path: Path, content: bytes | None) -> bool:
    return content is not None and path.is_file() and path.read_bytes() == content


def set_aside(path: Path, why: str) -> Path | None:
    """Rename a file, if it is there, to WHY-NAME. A database keeps its side files.

    SQLite would otherwise apply them to the next database of that name.
    """
    aside = unused(path.with_name(f"{why}-{path.name}"))
    was_there = path.exists()
    for ending in ("", "-journal", "-wal", "-shm"):
        with suppress(FileNotFoundError):
            path.with_name(path.name + ending).rename(aside.with_name(aside.name + ending))
    return aside if was_there else None
