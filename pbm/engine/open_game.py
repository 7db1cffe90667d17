"""What the referee needs of the open game, in which any side may write at any time.

A letter that comes while dice are awaited must not move them, or use them: they may be out. So it
leaves the dice day alone, and what it asks for waits under the other steps, behind a `NotBefore`.
"""

import re
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import TYPE_CHECKING, Generic, Literal, Self

from pbm.engine.due import Due, letters_due
from pbm.engine.event_kinds import DiceDeferred
from pbm.engine.events import Event
from pbm.engine.game import Game
from pbm.engine.letter import Remark
from pbm.engine.orders import Order
from pbm.engine.position import Position
from pbm.engine.steps import Orders, PlayT

if TYPE_CHECKING:
    from pbm.engine.offers import Offers

MOVE, SEALED = "move", "sealed"
"""The kinds of letter."""

SEAL = re.compile(r"seal\s+(?!off\b)(\w[\w' -]{0,40}?)\s*:(.*)", re.IGNORECASE)
"""It starts a text that runs to the next one, or to the letter's end."""

LIKE_A_SEAL = re.compile(r"seal\W+(?!off\b)\w[\w'\s-]{0,45}:", re.IGNORECASE)
"""What is left of one, wherever a mail program has joined or broken its lines."""

NumberedLine = tuple[str, int]


class Attachment(Order):
    order: Literal["attachment"] = "attachment"
    syntax = example = "attachment"
    file: str
    size: int
    sha256: str

    @classmethod
    def of(cls, name: str, content: bytes) -> Self:
        return cls(file=name, size=len(content), sha256=sha256(content).hexdigest())

    def text(self) -> str:
        return f"(attached: {self.file}, {self.size:,} bytes)"


class OpenGame(Game[PlayT], Generic[PlayT]):
    @abstractmethod
    def read(
        self, view: Position, side: str, lines: Sequence[NumberedLine]
    ) -> tuple[list[Order], list[Remark]]:
        """A letter's lines as orders, of which its writer's own words are one kind."""

    @abstractmethod
    def is_order(self, line: str, /) -> bool:
        """Whether a line, inside a secret text, was surely meant to stand outside it."""

    @abstractmethod
    def take(
        self, play: PlayT, wanted: Due, orders: Orders, deferred_to: str | int | None, /
    ) -> bool:
        """Judge and apply a letter, and say whether it holds a secret.

        `deferred_to` is its own dice day, if other dice are awaited.
        """

    @abstractmethod
    def offers_at_any_time(self, play: PlayT, /) -> "Offers": ...

    def due_for(self, position: Position, side: str) -> Due:
        """What a letter from the side would be, whether or not one is asked of it."""
        unasked = Due(side, position.tracks.get("asked", 0) + 1, MOVE)
        return next((due for due in letters_due(position) if due.side == side), unasked)


def deferred_to(events: Iterable[Event]) -> str | int | None:
    """The later day or round for which an entry leaves some dice."""
    return next((e.facts["draw"] for e in events if e.kind == DiceDeferred.stored_as), None)
