"""Audits games as people hold them, in folders and archives, several at a time."""

import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import repeat
from pathlib import Path

from sqlite_utils import Database

from pbm.errors import PbmError, WrongCallError
from pbm.log.receipts import Receipt, squeezed
from pbm.log.store import Log
from pbm.referee.archive import reader
from pbm.referee.audit.auditor import audit
from pbm.referee.audit.findings import Audit, Evidence, Problem
from pbm.referee.audit.saved_receipts import SavedReceipts, read_saved
from pbm.referee.folder import Folder


def read_receipts(path: Path) -> list[Receipt]:
    """From a receipt's own file, a report, a saved mail, an mbox, or a folder of these."""
    kept = read_saved(path)
    if kept.passed_over:  # it could be the latest
        raise PbmError(kept.passed_over[0])
    return kept.receipts


def evidence_of(
    kept: Sequence[SavedReceipts], pages: Path | None = None, *, pages_are_own: bool = False
) -> Evidence:
    named = [receipt for one in kept if not one.is_collection for receipt in one.receipts]
    unsorted = [receipt for one in kept if one.is_collection for receipt in one.receipts]
    times = (pair for one in kept for pair in one.arrivals.items())
    earliest = dict(sorted(times, key=lambda pair: pair[1], reverse=True))
    return Evidence(named, pages, pages_are_own, earliest, unsorted)


def _opened(path: Path) -> AbstractContextManager[Database]:
    return reader.unpacked(path) if path.is_file() else Folder(path).reading()


def audit_of(path: Path, evidence: Evidence | None = None, *, among_others: bool = False) -> Audit:
    """`among_others` leaves out the receipts of other games."""
    evidence = evidence or Evidence()
    try:
        with _opened(path) as db:
            if among_others:
                names = [squeezed(str(row[0])) for row in db.execute("SELECT name FROM game")]
                own = [receipt for receipt in evidence.receipts if receipt.game in names]
                evidence = replace(evidence, receipts=own)
            return audit(Log(db), evidence)
    except reader.DamagedEntryError as error:
        return Audit(problems=[Problem(error.entry, "chain", "", str(error))])
    except PbmError as error:
        if isinstance(error, WrongCallError) and not among_others:
            raise
        return Audit(problems=[Problem(0, "chain", "", str(error))])


def _one_of_many(path: Path, evidence: Evidence) -> Audit:
    return audit_of(path, evidence, among_others=True)


def audits_of(paths: Sequence[Path], evidence: Evidence) -> Iterator[Audit]:
    """In the order given, with one process for each core."""
    if len(paths) == 1:
        yield audit_of(paths[0], evidence)
        return
    from concurrent.futures import ProcessPoolExecutor

    with ProcessPoolExecutor(min(len(paths), os.cpu_count() or 1)) as pool:
        yield from pool.map(_one_of_many, paths, repeat(evidence))


def strays(receipts: Sequence[Receipt], audits: Sequence[Audit]) -> list[str]:
    """The games that have a receipt, and were not among those audited."""
    return sorted({r.game for r in receipts} - {squeezed(str(one.game)) for one in audits})
