"""Refuses the referee's own files as an auditor's own evidence."""

from pathlib import Path

from pbm.errors import WrongCallError
from pbm.referee import pages
from pbm.referee.archive import MANIFEST, entry_file
from pbm.referee.folder import Folder


def is_unpacked_archive(folder: Path) -> bool:
    return (folder / MANIFEST).is_file() and (folder / entry_file(0)).is_file()


def check_not_the_referees(folder: Path) -> None:
    """By where they lie. Their bytes cannot tell, since two honest downloads can be the same."""
    files = (file for same_day in pages.page_files(folder).values() for file in same_day)
    places = dict.fromkeys([folder.resolve(), *(file.resolve().parent for file in files)])
    for place in (around for inner in places for around in (inner, *inner.parents)):
        is_archive = is_unpacked_archive(place)
        if is_archive or Folder(place).is_game:
            what = "an unpacked archive" if is_archive else "a game's folder"
            raise WrongCallError(
                f"the pages in {folder} are the referee's, since {place} is {what}; they witness "
                "nothing. Keep your own downloads elsewhere, or only compare these, with --pages"
            )
