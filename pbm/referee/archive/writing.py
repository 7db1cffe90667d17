"""Exports a game: for the public, for one side, or whole for a new referee."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from itertools import product
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from pbm.dice.draws import read_draw
from pbm.dice.pages import transcript
from pbm.errors import PbmError
from pbm.files.atomic import saving
from pbm.files.shipped import shipped
from pbm.log import chain, schema
from pbm.log.entries import ART, REFEREE
from pbm.referee import pages
from pbm.referee.archive import ANSWERED, FORMAT, MANIFEST, entry_file
from pbm.referee.archive.reader import opened
from pbm.referee.audit.outline import outline_of
from pbm.referee.office import Office
from pbm.referee.outbox import Outbox
from pbm.referee.players import check_side
from pbm.reports.reporter import Chronicler
from pbm.reports.templates import Templates
from pbm.worlds.differences import compare

Member = tuple[str, bytes | str]


def export(office: Office, path: Path, side: str | None = None, *, private: bool = False) -> None:
    """The file appears complete or not at all. One with secrets is for its owner's eyes alone."""
    _check_is_free(path)
    withheld = _withheld(office, side, private=private)
    readers = office.readers if private else [side]
    with (
        saving(path, private=private or bool(side)) as file,
        ZipFile(file, "w", ZIP_DEFLATED) as archive,
    ):
        guides = _guides(office, side, withheld, private=private)
        answered = [(ANSWERED, json.dumps(Outbox(office.referee.log.db).answered()))] * private
        for members in (
            guides,
            _log(office, withheld),
            answered,
            _reports(office, readers, private),
        ):
            for name, content in members:
                archive.writestr(name, content)


def _check_is_free(path: Path) -> None:
    """An earlier archive may be replaced, and nothing else."""
    if path.is_file():
        with suppress(PbmError), opened(path) as archive:
            if MANIFEST in archive and entry_file(0) in archive:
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
    has_art = referee.log.file_names(0) or ART in referee.log.withheld()
    if has_art and (not side or ART in referee.log.withheld()):
        hidden.append(ART)
    withheld = [] if private else sorted([REFEREE, *hidden])
    if lacking := [owner for owner in referee.log.withheld() if owner not in withheld]:
        raise PbmError(f"this copy lacks the secrets of {lacking[0]}, so it cannot export them")
    return withheld


def _guides(
    office: Office, side: str | None, withheld: list[str], *, private: bool
) -> Iterator[Member]:
    """For somebody who has the archive and nothing else."""
    log, status = office.referee.log, office.referee.status
    outline = outline_of(log, status)
    values = {
        "status": status,
        "title": outline.title,
        "outline": outline.sentences(with_addresses=private),
        "dice": log.founding.dice,
        "invented": log.db.table("pages").count_where("invented"),
        "is_altered": bool(compare(log.founding.world).differences),
        "side": side,
        "private": private,
        "is_sealed": any(owner not in (REFEREE, ART) for owner in withheld),
    }
    yield "README.txt", Templates().render("archive/README.txt.j2", values)
    yield "verify.py", (shipped("tools") / "verify.py").read_bytes()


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
    from pbm.dice.reader import read_page

    for row in rows.get("pages", ()):
        draw, content = read_draw(row["day"]), row["content"]
        yield f"pages/{pages.file_name(draw, content)}", content
        if not isinstance(draw, int):
            yield f"transcripts/{draw}.csv", transcript(read_page(content, f"the page of {draw}"))
        if row["evidence"]:
            yield f"evidence/{draw}.csv", row["evidence"]
    for index, row in enumerate(rows.get("files", ())):
        name = re.sub(r"[^\w.-]", "_", row["name"], flags=re.ASCII)[-80:]
        yield f"files/{number:06}-{index}-{name}", row["content"]
    for row in rows.get("secrets", ()):
        if row["raw"] is not None:
            yield f"messages/{number:06}.txt", row["raw"]


def _reports(office: Office, readers: list[str | None], private: bool) -> Iterator[Member]:
    """The first and the last whole. Of the others, what happened: the rest is large and slow."""
    referee, last = office.referee, office.referee.status.letters
    has_art = private or readers != [None]
    reporter = Chronicler(
        referee.log, referee.game, office.templates, shows_keys=private, shows_art=has_art
    )
    for reader, letters in product(readers, sorted({0, last})):
        report = reporter.report(reader, letters)
        text, html = (f"reports/{path.name}" for path in office.paths(reader, letters))
        yield from ((text, report.text), (html, report.html))
    for reader, letters, story in reporter.stories(readers, range(1, last)):
        yield f"reports/{office.paths(reader, letters)[0].name}", story
