"""Makes a game's folder from an archive."""

from pathlib import Path

from pbm.errors import PbmError
from pbm.log.rows import UNREADABLE
from pbm.log.store import Log
from pbm.referee.archive.reading import unpacked
from pbm.referee.audit import Audit, audit
from pbm.referee.folder import Folder
from pbm.referee.office import Office, open_game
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
        folder.create(db)
    with open_game(path, write=True) as office:
        office.write_reports()
    return result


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
