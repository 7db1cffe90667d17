"""The one row that says where a game stands, so that asking needs no rules and no replay."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from sqlite_utils import Database

from pbm.dice.draws import Draw, called, read_draw
from pbm.engine import OPEN
from pbm.errors import PbmError


@dataclass(frozen=True)
class Status:
    game: str
    scenario: str
    turn: int
    finished: bool
    winner: str | None
    winners: list[str]
    """Several, if they share the victory. `winner` is then None."""
    letters: int
    """How many have been accepted."""
    rolls: int
    fingerprint: str
    due: list[dict[str, Any]]
    """Each has `side`, `letter` and `kind`."""
    page_due: str | int | None
    """A day, or a round of the beacon."""
    last_page: str | int | None
    entry: int
    head: str
    """The hash of the last entry."""
    signer: str
    """The public key that signs the next."""

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def draw_due(self) -> Draw | None:
        return None if self.page_due is None else read_draw(self.page_due)

    @property
    def last_draw(self) -> Draw | None:
        return None if self.last_page is None else read_draw(self.last_page)

    @property
    def is_open(self) -> bool:
        return self.scenario.partition("/")[0] == OPEN

    @property
    def stage(self) -> str:
        return f"turn {self.turn}" if self.turn else "open play" if self.is_open else "set-up"

    @property
    def waiting_for(self) -> str:
        if self.finished:
            won = f"{' and '.join(self.winners)} {'has' if self.winner else 'have'} won"
            return f"the game is over: {won if self.winners else 'a draw'}"
        if self.draw_due:
            return f"the game is waiting for {called(self.draw_due)}"
        if not self.due:
            return "any side may write"
        letters = (f"letter {d['letter']} from {d['side']} ({d['kind']})" for d in self.due)
        return f"the game is waiting for {' and '.join(letters)}"

    def as_sentence(self) -> str:
        return f"{self.waiting_for[0].upper()}{self.waiting_for[1:]}."


def read_status(db: Database) -> Status:
    try:
        (summary,) = db.execute("SELECT summary FROM status").fetchone()
        return Status(**json.loads(summary))
    except (TypeError, ValueError):
        raise PbmError("the log's status row is damaged; restore log.db from a backup") from None


def write_status(db: Database, status: Status) -> None:
    db.execute("REPLACE INTO status VALUES (1, ?)", [json.dumps(status.to_json())])
