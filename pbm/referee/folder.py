"""A game's folder: log.db, signing.key, templates/, reports/, receipts/, inbox/ and pages/."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlite_utils import Database

from pbm.errors import PbmError, WrongCallError
from pbm.log import database
from pbm.log.signing import Signer

_PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class Folder:
    path: Path

    @property
    def log(self) -> Path:
        return self.path / "log.db"

    @property
    def templates(self) -> Path:
        return self.path / "templates"

    @property
    def reports(self) -> Path:
        return self.path / "reports"

    @property
    def inbox(self) -> Path:
        return self.path / "inbox"

    @property
    def receipts(self) -> Path:
        return self.path / "receipts"

    @property
    def signing_key(self) -> Path:
        return self.path / "signing.key"

    def signer(self) -> Signer:
        """A referee who has taken a game over, or has lost its key, gets a new one."""
        if not self.signing_key.exists():
            Signer().save(self.signing_key)
        return Signer.load(self.signing_key)

    @property
    def pages(self) -> Path:
        return self.path / "pages"

    def check_is_free(self) -> None:
        """A new game may share a folder with letters and pages, and never with another game."""
        if self.log.exists():
            raise PbmError(f"{self.path} holds a game already; choose another folder")
        if self.path.exists() and not self.path.is_dir():
            raise PbmError(f"{self.path} is a file; name a folder for the game")

    def create(self, db: Database, signer: Signer | None = None) -> None:
        """Make the folder for a log that was built elsewhere."""
        self.check_is_free()
        for folder in (self.reports, self.inbox, self.pages):
            folder.mkdir(parents=True, exist_ok=True)
        with self._lock():
            self.check_is_free()
            if signer:
                signer.save(self.signing_key)
            database.save(db, self.log)

    @contextmanager
    def reading(self) -> Iterator[Database]:
        self._check_is_game()
        with database.opened(self.log) as db, db.atomic():
            yield db

    @contextmanager
    def writing(self) -> Iterator[Database]:
        self._check_is_game()
        with self._lock(), database.opened(self.log) as db:
            yield db

    def _check_is_game(self) -> None:
        if not self.log.is_file():
            raise WrongCallError(
                f"{self.path} is not a game's folder: it has no log.db; `pbm new` makes one"
            )

    @contextmanager
    def _lock(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        try:
            with FileLock(self.path / ".lock", _PATIENCE_SECONDS):
                yield
        except Timeout:
            raise PbmError(f"another pbm is still at work on {self.path}; try again") from None
