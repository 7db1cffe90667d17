"""The letters that a game is waiting for, and the sections that it holds for later."""

from dataclasses import asdict, dataclass, field

from pbm.engine import events
from pbm.engine.events import Json
from pbm.engine.play import Play
from pbm.engine.position import Position
from pbm.engine.steps import Orders

QUESTION = "question"


@dataclass(frozen=True)
class Due:
    side: str
    letter: int
    kind: str
    answers: list[list[Json]] = field(default_factory=list)
    """A question's numbered answers. They are stored, so an upgrade cannot renumber them."""


def letters_due(position: Position) -> list[Due]:
    return [Due(**fields) for fields in position.tracks.get("due", [])]


def ask(play: Play, side: str, kind: str, answers: list[Orders] | None = None) -> None:
    number = play.position.tracks.get("asked", 0) + 1
    due = Due(side, number, kind, [[order.to_json() for order in a] for a in answers or []])
    waiting = [*letters_due(play.position), due]
    changes = [events.track("asked", number), events.track("due", [asdict(d) for d in waiting])]
    play.emit("letter-due", "", changes, side=side, letter=number, phase=kind)


def receive(play: Play, due: Due, *, sealed: bool) -> None:
    waiting = [asdict(other) for other in letters_due(play.position) if other.letter != due.letter]
    change = events.track("due", waiting or None)
    facts = {"side": due.side, "letter": due.letter, "phase": due.kind, "sealed": sealed}
    play.emit("letter-taken", "", [change], audience=None, **facts)


def held(play: Play, side: str, phase: str) -> list[Json] | None:
    """The orders that a side has given in advance for a phase."""
    orders: list[Json] | None = play.secret(side, f"held:{phase}")
    return orders


def hold(play: Play, side: str, phase: str, orders: Orders) -> None:
    change = events.secret(side, f"held:{phase}", [order.to_json() for order in orders])
    play.emit("orders-held", "", [change], audience=side, side=side, phase=phase)


def release(play: Play, side: str, phase: str) -> None:
    play.emit("orders-released", "", [events.secret(side, f"held:{phase}", None)], audience=side)
