"""Publishes a game's book: decides what its reader may know, and where it may be written."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from pbm.engine.letter import Letter
from pbm.errors import PbmError
from pbm.files.atomic import save_text
from pbm.log.entries import Entry
from pbm.referee import stored_letters
from pbm.referee.office import FEWEST_LETTERS_TO_SHARE, Office
from pbm.referee.players import check_side
from pbm.referee.workers import in_workers
from pbm.reports.book import INDEX, Book, Reader

_MARKER = ".pbm-book"
_PART_OF_A_BOOK = re.compile(r"(index|\d{3,})\.html|book\.(css|js)")


def publish(
    office: Office,
    folder: Path | None = None,
    side: str | None = None,
    watch: Callable[[int], None] = lambda _: None,
) -> Path:
    """Write the book for a side, or the public, and return its first page."""
    folder, referee = folder or office.folder.path / "book", office.referee
    reader = _reader(office, side)
    _check_is_free(folder)
    # All of it is made first, so that a broken template leaves the earlier book as it was.
    book, chapters = Book(referee.log, referee.game, office.templates, reader), []
    numbers = range(referee.status.letters + 1)
    with in_workers(referee.log, book.chapter, numbers, FEWEST_LETTERS_TO_SHARE, 32) as written:
        for number in numbers:
            watch(number)
            chapters.append(written(number) or book.chapter(number))
    files = dict(book.files(chapters))
    save_text(folder / _MARKER, "`pbm report --book` may replace the pages in this folder.\n")
    for path in list(folder.iterdir()):
        if _PART_OF_A_BOOK.fullmatch(path.name):  # it may be another reader's
            path.unlink()
    for name, text in files.items():
        save_text(folder / name, text)
    return folder / INDEX


def _reader(office: Office, side: str | None) -> Reader:
    """As in an archive, the sides' secrets are no longer live once the game is over."""
    referee, sides = office.referee, office.referee.game.world.sides
    if side and check_side(referee.game.world, side) in referee.log.withheld():
        raise PbmError(f"this copy lacks the secrets of {side}, so it cannot make that side's book")
    known = frozenset(s for s in sides if referee.status.finished or s == side)

    def letter_in(entry: Entry) -> Letter | None:
        secrets = {owner: kept for owner, kept in entry.secrets.items() if owner in known}
        return stored_letters.letter_in(
            replace(entry, secrets=secrets), referee.game, referee.status.game
        )

    return Reader(side, known, letter_in)


def _check_is_free(folder: Path) -> None:
    is_free = not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))
    if not (is_free or (folder / _MARKER).is_file()):
        raise PbmError(f"{folder} exists, and is not an earlier book; choose another folder")
