"""What a backup's ZIP file holds. docs/archivist/formats.md gives the format."""

import json
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import Literal
from zipfile import BadZipFile, ZipFile

from pydantic import BaseModel, field_validator

from pbm.errors import PbmError
from pbm.files.atomic import saving
from pbm.log.database import NewerFormatError

MANIFEST = "backup.json"
VERSION = 1
SETTINGS = "mail.toml"
SAVED_FOLDERS = ("templates", "inbox", "pages")
"""The folders of a game that its log cannot make again."""

_LARGEST_MANIFEST = 20_000_000
_UNREADABLE = (BadZipFile, EOFError, LookupError, RuntimeError, TypeError, ValueError, zlib.error)


class Manifest(BaseModel):
    format: Literal["pbm-backup"] = "pbm-backup"
    version: int = VERSION
    is_office: bool
    games: list[str]
    """The names of their folders. The Nth is under games/N/."""

    @field_validator("games")
    @classmethod
    def _are_names(cls, games: list[str]) -> list[str]:
        if any(name in ("", "..") or Path(name).name != name for name in games):
            raise ValueError("a game's folder is named by a path")
        return games


def game_member(number: int, name: str = "") -> str:
    return f"games/{number}/{name}"


class Contents:
    def __init__(self, path: Path, archive: ZipFile) -> None:
        self.path, self._archive, self._names = path, archive, set(archive.namelist())
        if MANIFEST not in self._names:
            raise PbmError(
                f"{path} is damaged, or is not a pbm backup; for an archive, use `pbm import`"
            )
        with _reading(path), archive.open(MANIFEST) as file:
            values = json.loads(file.read(_LARGEST_MANIFEST))
            if values["version"] > VERSION:
                raise NewerFormatError(path, values["version"], VERSION)
            self.manifest = Manifest.model_validate(values)

    def __contains__(self, member: str) -> bool:
        return member in self._names

    def unpack(self, member: str, path: Path, *, private: bool = True) -> None:
        with (
            _reading(self.path),
            self._archive.open(member) as source,
            saving(path, private=private) as file,
        ):
            shutil.copyfileobj(source, file)

    def under(self, prefix: str) -> list[str]:
        """The names of the files below a folder, less any that would lead out of it."""
        names = (name.removeprefix(prefix) for name in self._names if name.startswith(prefix))
        paths = ((name, PureWindowsPath(name)) for name in names)  # it knows both separators
        return sorted(name for name, p in paths if name and not p.anchor and ".." not in p.parts)


@contextmanager
def opened(path: Path) -> Iterator[Contents]:
    with _reading(path):
        archive = ZipFile(path)
    with archive:
        yield Contents(path, archive)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except _UNREADABLE:
        raise PbmError(f"{path} is damaged, or is not a pbm backup; use another") from None
