"""An office with a past, and the ways in which its files can be damaged."""

import random
import shutil
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from pbm.log.chain import CHAINED_TABLES
from tests.conftest import pbm
from tests.support.postbag import Postbag

PAGE = b"Invented page\nsymbol,volume\nZZA,12600\nZZB,12600\n"


def rows(game):
    with closing(sqlite3.connect(game / "log.db")) as db:
        return {t: sorted(db.execute(f"SELECT * FROM {t}"), key=repr) for t in CHAINED_TABLES}


def sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(statement)


def files_in(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path: path.read_bytes() for path in found if path.name != ".lock"}


def ran(*words, status=0):
    result = pbm(*words)
    assert result.exit_code == status, result.output
    return " ".join(result.output.split())


@dataclass
class Past:
    """An office that was backed up, and then went on for a week."""

    bag: Postbag
    backup: Path
    rows: dict
    receipts: Path
    """All the mail that the players got after the backup."""

    @property
    def game(self):
        return self.bag.home / "korea"

    @property
    def copies(self):
        found = (self.bag.home / "in").glob("pbm-copy-*")
        return sorted(found, key=lambda path: path.stat().st_mtime_ns)

    def lose_the_disk(self):
        for path in self.bag.home.iterdir():
            if path.name != "in":  # the mailbox
                shutil.rmtree(path) if path.is_dir() else path.unlink()

    def restore(self, status=0):
        return ran("restore", self.backup, self.bag.home, status=status)

    def assert_is_as_it_was(self):
        assert self.bag.run() == [] and self.bag.trouble == []
        assert rows(self.game) == self.rows and not (self.game / "restored.json").exists()


def zeroed(data):
    return data[:8192] + bytes(len(data) - 16384) + data[-8192:]


def scattered(data):
    chance, changed = random.Random(1), bytearray(data)
    for _ in range(len(data) // 200):
        changed[chance.randrange(100, len(data))] = chance.randrange(256)
    return bytes(changed)


DAMAGE = {
    "cut short": lambda data: data[: len(data) // 2],
    "zeroed pages": zeroed,
    "random bytes": scattered,
    "empty": lambda _: b"",
    "not SQLite": lambda _: b"Dear referee,\n" * 999,
}
