"""Makes a game's folder from an archive."""

from pathlib import Path

from pbm.errors import PbmError
from pbm.log.store import Log
from pbm.referee.archive.reading import unpacked
from pbm.referee.audit import Audit, audit
from pbm.referee.folder import Folder
from pbm.referee.office import open_game


def import_game(archive: Path, path: Path) -> Audit:
    """Returns the archive's audit. A game whose rules have since been mended can still come in."""
    folder = Folder(path)
    folder.check_is_free()
    with unpacked(archive) as db:
        result = audit(Log(db))
        if faults := [problem for problem in result.problems if problem.part != "rules"]:
            raise PbmError(f"{archive} fails its audit, and is not imported: {faults[0]}")
        folder.create(db)
    with open_game(path, write=True) as office:
        office.write_reports()
    return result
