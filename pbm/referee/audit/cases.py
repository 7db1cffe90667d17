"""Audits games as people hold them, in folders and archives, several at a time."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import repeat
from pathlib import Path

from sqlite_utils import Database

from pbm import limits
from pbm.errors import PbmError, WrongCallError
from pbm.files.text import decode, read_bytes
from pbm.log.receipts import Receipt, receipts_in, squeezed
from pbm.log.store import Log
from pbm.referee.archive import reading
from pbm.referee.audit.auditor import audit
from pbm.referee.audit.findings import Audit, Evidence, Problem
from pbm.referee.folder import Folder

_ENCODED_PART = re.compile(rb"(?im)^Content-Transfer-Encoding:\s*(base64|quoted-printable)")


def read_receipts(path: Path) -> list[Receipt]:
    """From a receipt's own file, a report, or a saved mail that holds either."""
    texts = _texts_in(read_bytes(path, limits.RECEIPT_BYTES), str(path))
    found = [receipt for text in texts for receipt in receipts_in(text)]
    if not found:
        raise PbmError(f"{path} holds no whole receipt; give a report, or a file from receipts/")
    if None in found:
        raise PbmError(f"{path} holds a receipt with lines missing or changed; save it again")
    return [receipt for receipt in found if receipt]


def _texts_in(data: bytes, name: str) -> list[str]:
    if not _ENCODED_PART.search(data):
        return [decode(data, name)]
    import email

    try:
        parts = list(email.message_from_bytes(data).walk())
    except RecursionError:
        raise PbmError(f"{name} nests its parts too deeply; save the report as text") from None
    bodies = (p.get_payload(decode=True) for p in parts if p.get_content_maintype() == "text")
    return [decode(body, name) for body in bodies if isinstance(body, bytes)]


def _opened(path: Path) -> AbstractContextManager[Database]:
    return reading.unpacked(path) if path.is_file() else Folder(path).reading()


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
    except reading.DamagedEntryError as error:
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
