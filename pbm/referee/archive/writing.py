"""Exports a game: for the public, for one side, or whole for a new referee."""

import json
import os
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, is_zipfile

from pbm.dice.draws import read_draw
from pbm.dice.pages import read_page, transcript
from pbm.errors import PbmError
from pbm.log import chain, schema
from pbm.log.entries import REFEREE
from pbm.referee import pages
from pbm.referee.archive import FORMAT, MANIFEST, entry_file
from pbm.referee.office import Office
from pbm.referee.players import check_side
from pbm.reports.reporter import Reporter

Member = tuple[str, bytes | str]


def export(office: Office, path: Path, side: str | None = None, *, private: bool = False) -> None:
    """The file appears complete or not at all. One with secrets is for its owner's eyes alone."""
    _check_is_free(path)
    withheld = _withheld(office, side, private=private)
    readers = office.readers if private else [side]
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{path.name}.new")
    unfinished.unlink(missing_ok=True)
    mode = 0o600 if side or private else 0o666
    try:
        descriptor = os.open(unfinished, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
        with os.fdopen(descriptor, "wb") as file, ZipFile(file, "w", ZIP_DEFLATED) as archive:
            for members in (_log(office, withheld), _reports(office, readers, private)):
                for name, content in members:
                    archive.writestr(name, content)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def _check_is_free(path: Path) -> None:
    """An earlier archive may be replaced, and nothing else."""
    if path.is_file() and is_zipfile(path):
        with ZipFile(path) as archive:
            if {MANIFEST, entry_file(0)} <= set(archive.namelist()):
                return
    if path.exists():
        raise PbmError(f"{path} exists, and is not a pbm archive; choose another name")


def _withheld(office: Office, side: str | None, *, private: bool) -> list[str]:
    """The sides' secrets are no longer live once the game is over. The referee's always are."""
    referee, world = office.referee, office.referee.game.world
    if side:
        check_side(world, side)
    owners = referee.log.founding.owners
    hidden = [] if referee.status.finished else [other for other in owners if other != side]
    withheld = [] if private else sorted([REFEREE, *hidden])
    if lacking := [owner for owner in referee.log.withheld() if owner not in withheld]:
        raise PbmError(f"this copy lacks the secrets of {lacking[0]}, so it cannot export them")
    return withheld


def _log(office: Office, withheld: list[str]) -> Iterator[Member]:
    log, status, files = office.referee.log, office.referee.status, dict[str, str]()
    for number in range(status.entry + 1):
        rows = {
            table: kept
            for table, stored in log.rows(number).items()
            if (kept := [row for row in stored if chain.owner_of(row) not in withheld])
        }
        spelt = {table: [chain.spelt(row) for row in kept] for table, kept in rows.items()}
        yield entry_file(number), json.dumps(spelt, indent=0)
        for name, content in _attachments(number, rows):
            if isinstance(content, bytes):
                files[sha256(content).hexdigest()] = name
            yield name, content
    manifest = {
        "format": FORMAT,
        "version": len(schema.MIGRATIONS),
        "game": status.game,
        "scenario": status.scenario,
        "entries": status.entry + 1,
        "head": status.head,
        "withheld": withheld,
        "files": files,
    }
    yield MANIFEST, json.dumps(manifest, indent=1)


def _attachments(number: int, rows: chain.Rows) -> Iterator[Member]:
    for row in rows.get("pages", ()):
        draw, content = read_draw(row["day"]), row["content"]
        yield f"pages/{pages.file_name(draw, content)}", content
        if not isinstance(draw, int):
            yield f"transcripts/{draw}.csv", transcript(read_page(content, f"the page of {draw}"))
    for row in rows.get("secrets", ()):
        if row["raw"] is not None:
            yield f"messages/{number:06}.txt", row["raw"]


def _reports(office: Office, readers: list[str | None], private: bool) -> Iterator[Member]:
    """Each as text. The first and the last as HTML too, since a map is large."""
    last = office.referee.status.letters
    referee = office.referee
    reporter = Reporter(referee.log, referee.game, office.templates, shows_keys=private)
    for reader in readers:
        for letters in range(last + 1):
            text, html = (f"reports/{path.name}" for path in office.paths(reader, letters))
            if letters in (0, last):
                report = reporter.report(reader, letters)
                yield from ((text, report.text), (html, report.html))
            else:
                yield text, reporter.text(reader, letters)
