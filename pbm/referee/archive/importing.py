"""Makes a game's folder from an archive."""

from pathlib import Path

from pbm.errors import PbmError
from pbm.log.rows import UNREADABLE
from pbm.log.store import Log
from pbm.referee.archive import ANSWERED
from pbm.referee.archive.reader import opened, unpacked
from pbm.referee.audit import Audit, audit
from pbm.referee.folder import Folder
from pbm.referee.office import Office, open_game
from pbm.referee.outbox import Outbox
from pbm.referee.referee import Referee


def import_game(archive: Path, path: Path) -> Audit:
    """Returns the archive's audit. A game whose rules have since been mended can still come in."""
    folder = Folder(path)
    folder.check_is_free()
    with unpacked(archive) as db:
        result = audit(Log(db))
        if faults := [problem for problem in result.problems if problem.part != "rules"]:
            raise PbmError(f"{archive} fails its audit, and is not imported: {faults[0]}")
        _try_reports(archive, folder, Log(db))
        _note_old_mail(archive, Log(db))
        folder.create(db)
    with open_game(path, write=True) as office:
        office.write_reports()
    return result


def _note_old_mail(archive: Path, log: Log) -> None:
    """So that an office with the old mailbox does not play its messages again."""
    with opened(archive) as members:
        marks = members.json(ANSWERED) if ANSWERED in members else []
    if not isinstance(marks, list) or not all(isinstance(m, str) and m.isascii() for m in marks):
        raise PbmError(f"{archive} is not imported: {ANSWERED} is not a list of words")
    outbox = Outbox(log.db)
    with log.db.atomic():
        for mark in (mark for mark in marks if not mark.startswith(("told ", "imported "))):
            outbox.is_new(mark)
        outbox.note_import(log.entry(log.status().entry).time)


def _try_reports(archive: Path, folder: Folder, log: Log) -> None:
    """Events that the rules could not confirm may be anything. Find out before a file is made."""
    try:
        office = Office(folder, Referee(log, folder.signer))
        for reader in office.readers:
            office.report(reader)
            office.pad(reader)
    except (*UNREADABLE, PbmError) as error:
        raise PbmError(
            f"{archive} is not imported: no report can be made of its last entries; "
            "get it again from `pbm export`"
        ) from error
