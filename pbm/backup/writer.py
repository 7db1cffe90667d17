"""Makes a backup. It takes no lock, and a game waits only while its log is being copied."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from pbm.backup.contents import MANIFEST, SAVED_FOLDERS, SETTINGS, Manifest, game_member
from pbm.errors import PbmError, WrongCallError
from pbm.files.atomic import saving, unused
from pbm.log import database, soundness
from pbm.log.store import Log
from pbm.mail import games, state
from pbm.referee import pages, postmarks
from pbm.referee.folder import Folder


@dataclass
class Backup:
    path: Path
    games: list[str] = field(default_factory=list)
    """The names of their folders."""
    left_out: list[str] = field(default_factory=list)
    """What could not be put in, and why."""


def back_up(home: Path, to: Path) -> Backup:
    """`home` is a game's folder, or a folder of games. `to` is a new file, or a folder for one.

    No file is ever replaced: it might be the last that holds a game now damaged.
    """
    is_office = not Folder(home).is_game
    paths = games.folders_in(home) if is_office else [home]
    if not paths and not (home / SETTINGS).is_file():
        raise WrongCallError(f"{home} holds no game; name a game's folder, or a folder of games")
    backup = Backup(_file_for(home, to))
    with (
        saving(backup.path, private=True, writer=f".{os.getpid()}") as file,
        ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive,
        TemporaryDirectory(prefix="pbm-") as scratch,
    ):
        if is_office:
            _add_office(archive, home, Path(scratch), backup)
        for path in paths:
            try:
                _add_game(archive, Folder(path), Path(scratch), backup)
            except PbmError as error:
                if not is_office:
                    raise
                backup.left_out.append(str(error))
        manifest = Manifest(is_office=is_office, games=backup.games)
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    return backup


def _file_for(home: Path, to: Path) -> Path:
    if to.is_dir():
        return unused(to / f"{home.resolve().name}-{postmarks.now():%Y-%m-%d-%H%M%S}.zip")
    if to.exists():
        raise PbmError(f"{to} exists, and a backup replaces nothing; name a new file, or a folder")
    if not to.suffix:  # a folder was meant, and its disk may not be mounted
        raise WrongCallError(f"there is no folder {to}; make it, or name a file that ends in .zip")
    return to


def _add_office(archive: ZipFile, home: Path, scratch: Path, backup: Backup) -> None:
    """Before the games, so that no message is marked as dealt with whose entry the backup lacks."""
    if (home / SETTINGS).is_file():
        archive.write(home / SETTINGS, SETTINGS)
    if (home / state.FILE).exists():
        try:
            state.copy(home / state.FILE, scratch / state.FILE)
        except PbmError as error:
            backup.left_out.append(str(error))
        else:
            archive.write(scratch / state.FILE, state.FILE)


def _add_game(archive: ZipFile, folder: Folder, scratch: Path, backup: Backup) -> None:
    copy, number = scratch / folder.log.name, len(backup.games)
    with folder.reading() as db:
        database.save(db, copy)
    with database.opened(copy) as db, database.explained(folder.log):
        soundness.check(db, folder.log)
        files = [*_key(folder, backup), *_loose_files(folder, Log(db))]
    archive.write(copy, game_member(number, folder.log.name))
    for path in files:
        try:
            archive.write(path, game_member(number, path.relative_to(folder.path).as_posix()))
        except FileNotFoundError:  # a letter that has just been taken
            continue
    backup.games.append(folder.path.resolve().name)


def _key(folder: Folder, backup: Backup) -> list[Path]:
    try:
        return [folder.signing_key] if folder.key_if_any() else []
    except PbmError as error:
        backup.left_out.append(str(error))
        return []


def _loose_files(folder: Folder, log: Log) -> Iterator[Path]:
    """Less the letters and pages that have been taken, which are in the log."""
    taken = {
        path
        for draw, paths in pages.page_files(folder.pages).items()
        if log.entry_of_page(draw)
        for path in paths
    }
    for subfolder in (folder.path / name for name in SAVED_FOLDERS):
        found = subfolder.rglob("*") if subfolder == folder.templates else subfolder.glob("*")
        yield from (path for path in sorted(found) if path.is_file() and path not in taken)
