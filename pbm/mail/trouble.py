"""What goes wrong in a run, and how the referee is told of it."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from pbm.errors import PbmError
from pbm.log.database import trouble_with
from pbm.mail.state import State


class Troubles:
    """`complain` hears of each once a day."""

    def __init__(
        self, state: State, complain: Callable[[str], None], clock: Callable[[], datetime]
    ) -> None:
        self._state, self._complain, self._clock = state, complain, clock
        self.were_any, self.broken = False, set[Path]()

    def tell(self, text: str) -> None:
        self.were_any = True
        self.inform(text)

    def inform(self, text: str) -> None:
        """Of something that the referee should know, though nothing has failed."""
        if self._state.add_notice(self._clock().date(), text):
            self._complain(text)

    def hold_up(self, path: Path, error: Exception) -> None:
        self.broken.add(path)
        self.tell(f"{path.name} is held up, and its mail is kept: {worded(error)}")

    @contextmanager
    def guarding(self, path: Path) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # one broken game must hold up no other
            self.hold_up(path, error)


def worded(error: Exception) -> str:
    if isinstance(error, PbmError | OSError):
        return str(error)
    if isinstance(error, sqlite3.Error):
        return str(trouble_with("its database", error))
    if os.environ.get("PBM_DEBUG") == "mail":
        raise error
    return f"this is a fault in pbm ({type(error).__name__}: {error}); PBM_DEBUG=mail shows where"
