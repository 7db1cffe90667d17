"""Restores from a backup what is damaged or missing. Nothing is deleted."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from sqlite_utils import Database

from pbm.backup import contents
from pbm.backup.contents import SAVED_FOLDERS, SETTINGS, Contents, game_member
from pbm.errors import PbmError
from pbm.files.atomic import make_folder, replacing, set_aside
from pbm.log import changes, database, soundness
from pbm.log.changes import Mark
from pbm.log.database import DamagedError
from pbm.log.journal import Journal
from pbm.log.receipts import Receipt, Signer, receipts_in
from pbm.log.store import Log
from pbm.mail import state
from pbm.referee.folder import Folder, make_office_private
from pbm.referee.hold import Hold

_PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class Restored:
    path: Path
    told: str
    """What was done to it, or why nothing was."""
    is_well: bool = True
    """False if it could not be restored, or is held until the referee does more."""


def restore(backup: Path, home: Path) -> list[Restored]:
    """`home` is the folder that was backed up, or a new one, or one game's in an office."""
    with contents.opened(backup) as source, ExitStack() as locks:
        office, targets = _targets(source, home.resolve())
        if office == home.resolve():
            make_folder(home)
        if office:
            locks.enter_context(state.locked(office, _PATIENCE_SECONDS))
        is_whole = source.manifest.is_office and office == home.resolve()
        done = list(_restore_office(source, home)) if is_whole else []
        for number, path in targets.items():
            folder = Folder(home / path.relative_to(home.resolve()))
            try:
                done += _Game(source, number, folder, is_mailed=_is_office(office)).restore()
            except PbmError as error:
                done.append(Restored(folder.path, f"not restored: {error}", is_well=False))
        return done


def _is_office(path: Path | None) -> bool:
    return path is not None and (path / SETTINGS).is_file()


def _targets(source: Contents, home: Path) -> tuple[Path | None, dict[int, Path]]:
    """The office, if there is one, and the folder for each game that is wanted."""
    names, above = source.manifest.games, home.parent if _is_office(home.parent) else None
    is_one_game = Folder(home).is_game or (above and not _is_office(home))
    if not source.manifest.is_office and not _is_office(home):
        return above, {0: home}
    if not is_one_game:
        return home, {number: home / name for number, name in enumerate(names)}
    if home.name not in names:
        raise PbmError(f"{source.path} holds no game whose folder is named {home.name}")
    return above, {names.index(home.name): home}


def _restore_office(source: Contents, home: Path) -> Iterator[Restored]:
    settings, mail = home / SETTINGS, home / state.FILE
    if SETTINGS in source and not settings.exists():
        source.unpack(SETTINGS, settings)
        yield Restored(settings, "restored; a password or certificate that it names is not")
    if state.FILE in source and not (mail.exists() and state.is_sound(mail)):
        with replacing(mail) as fresh:
            source.unpack(state.FILE, fresh)
            state.is_sound(fresh, f"{state.FILE} in {source.path}")
            aside = set_aside(mail, "damaged")
        make_office_private(home)
        yield Restored(mail, f"restored{_kept_as(aside)}")


def _kept_as(aside: Path | None) -> str:
    return f"; the old one is kept as {aside.name}" if aside else ""


class _NoNeedError(Exception):
    """Leaves the block that would replace the log."""


class _Game:
    def __init__(self, source: Contents, number: int, folder: Folder, *, is_mailed: bool) -> None:
        self._source, self._number, self._folder = source, number, folder
        self._is_mailed, self._journal = is_mailed, Journal(folder.journal)
        self._done: list[Restored] = []

    def restore(self) -> list[Restored]:
        folder = self._folder
        make_folder(folder.path)
        with folder.lock():
            try:
                self._restore_log()
            except _NoNeedError:
                told = "its log is sound, and lacks nothing in the backup; it is left as it is"
                self._done.append(Restored(folder.path, told))
            finally:
                folder.make_private()
        return self._done

    def _restore_log(self) -> None:
        """The new log is built aside and comes last, so one that is cut off can be redone."""
        folder, present = self._folder, self._present()
        with replacing(folder.log) as fresh:
            self._source.unpack(game_member(self._number, folder.log.name), fresh)
            fresh.with_name(f"{fresh.name}-journal").unlink(missing_ok=True)
            name = Path(f"the log of {folder.path.name} in {self._source.path}")
            with database.opened(fresh, name) as db:
                soundness.check(db, name)
                log, saved = Log(db), changes.mark_of(db)
                if present and self._lacks_nothing(saved):
                    self._restore_key(self._signer())
                    raise _NoNeedError
                hold, last = self._catch_up(log, present), log.status().entry
                self._restore_key()
                self._restore_folders()
                hold.keep(folder, log)
                if (reach := self._journal.reach()) and reach.entry > last:
                    set_aside(folder.journal, "old")
            aside = set_aside(folder.log, "old" if present else "damaged")
        self._done.append(self._outcome(hold, saved.entry, last, aside))

    def _present(self) -> Mark | None:
        """How far the folder's own log goes, if it is sound."""
        if self._folder.log.exists():
            with suppress(DamagedError), database.opened(self._folder.log) as db:
                soundness.check(db, self._folder.log)
                return changes.mark_of(db)
        return None

    def _lacks_nothing(self, saved: Mark) -> bool:
        with database.opened(self._folder.log) as db:
            return all(_holds(db, mark) for mark in (saved, self._journal.reach() or saved))

    def _signer(self) -> str:
        with database.opened(self._folder.log) as db:
            return Log(db).status().signer

    def _catch_up(self, log: Log, present: Mark | None) -> Hold:
        """Adds what the journal has, and weighs the signs that the game had gone further still."""
        journal = self._journal
        marks = [*changes.add(log.db, journal.changes()), *filter(None, [journal.reach()])]
        is_foreign = any(m.entry <= log.status().entry and not _holds(log.db, m) for m in marks)
        if is_foreign or (present and not _holds(log.db, present)):
            raise PbmError(
                "the folder holds another game, or another history of this one, and is left as it "
                "is; restore into a new folder"
            )
        # A journal that was begun by a log still on hold shows nothing of what went before.
        earlier = Hold.on(self._folder)
        is_mailed = self._is_mailed or bool(log.register("players"))
        return replace(
            earlier,
            is_sure=earlier.is_sure and journal.end() is not None,
            mailbox="unread" if is_mailed else "read",
        ).knowing(log, self._receipts_left(log.status().letters), marks)

    def _receipts_left(self, letters: int) -> Iterator[Receipt | None]:
        for path in (*self._folder.receipts.glob("*.txt"), *self._folder.reports.glob("*.txt")):
            number = path.stem.partition("-")[0]
            if number.isdecimal() and int(number) >= letters:
                yield from receipts_in(path.read_text("utf-8", errors="replace"))

    def _restore_key(self, wanted: str = "") -> None:
        """A sound key stays. With `wanted`, only that one is of use."""
        path = self._folder.signing_key
        with suppress(PbmError):
            if self._folder.key_if_any():
                return
        if (member := game_member(self._number, path.name)) in self._source:
            with suppress(_NoNeedError), replacing(path) as fresh:
                self._source.unpack(member, fresh)
                if wanted not in ("", Signer.load(fresh).public):
                    raise _NoNeedError
                self._done.append(Restored(path, f"restored{_kept_as(set_aside(path, 'damaged'))}"))

    def _restore_folders(self) -> None:
        """Into a folder that has lost its log, and never over a file."""
        for subfolder in SAVED_FOLDERS:
            prefix, target = (
                game_member(self._number, f"{subfolder}/"),
                self._folder.path / subfolder,
            )
            if not (self._folder.log.exists() and target.exists()):
                for name in self._source.under(prefix):
                    if not (target / name).exists():
                        self._source.unpack(
                            prefix + name, target / name, private=subfolder == "inbox"
                        )
        self._folder.make()

    def _outcome(self, hold: Hold, saved: int, last: int, aside: Path | None) -> Restored:
        told = f"restored to entry {saved}"
        told += f", and from its journal to entry {last}" if last > saved else ""
        told += _kept_as(aside)
        if hold.stops_play and self._is_mailed:
            told += ". It waits until `pbm mail` has looked in the mailbox for later entries"
        elif hold.stops_play:
            told += f". It is held: {hold.error(last)}"
            if hold.mailbox == "unread":
                told += ". If it is played by mail, put it beside mail.toml and run `pbm mail`"
            return Restored(self._folder.path, told, is_well=False)
        return Restored(self._folder.path, told)


def _holds(db: Database, mark: Mark) -> bool:
    return changes.holds(db, mark.entry, mark.head)
