"""The letters that a game is waiting for, and the sections that it holds for later."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace

from pbm.engine import events
from pbm.engine.event_kinds import LetterDue, LetterTaken, OrdersHeld, OrdersReleased
from pbm.engine.events import Json
from pbm.engine.play import Play
from pbm.engine.position import Position
from pbm.engine.steps import Orders

QUESTION = "question"
_ANSWERS = "answers"
"""The secret that holds the answers to a private question."""


@dataclass(frozen=True)
class Due:
    side: str
    letter: int
    kind: str
    answers: list[list[Json]] = field(default_factory=list)
    """A question's numbered answers. They are stored, so an upgrade cannot renumber them."""


def letters_due(position: Position) -> list[Due]:
    return [_with_answers(position, Due(**fields)) for fields in position.tracks.get("due", [])]


def _with_answers(position: Position, due: Due) -> Due:
    private = position.secrets.get(due.side, {}).get(_ANSWERS)
    return replace(due, answers=private) if private else due


def ask(
    play: Play, side: str, kind: str, answers: Sequence[Orders] = (), *, private: bool = False
) -> None:
    number = play.position.tracks.get("asked", 0) + 1
    stored = [[order.to_json() for order in answer] for answer in answers]
    due = Due(side, number, kind, [] if private else stored)
    waiting = [*play.position.tracks.get("due", []), asdict(due)]
    changes = [events.track("asked", number), events.track("due", waiting)]
    play.emit(LetterDue(side=side, letter=number, phase=kind), "", changes)
    if private:
        play.change_in_secret(side, events.secret(side, _ANSWERS, stored))


def receive(play: Play, due: Due, *, sealed: bool) -> None:
    waiting = [other for other in play.position.tracks["due"] if other["letter"] != due.letter]
    change = events.track("due", waiting or None)
    taken = LetterTaken(side=due.side, letter=due.letter, phase=due.kind, sealed=sealed)
    play.emit(taken, "", [change])
    if play.secret(due.side, _ANSWERS):
        play.change_in_secret(due.side, events.secret(due.side, _ANSWERS, None))


def held(play: Play, side: str, phase: str) -> list[Json] | None:
    """The orders that a side has given in advance for a phase."""
    orders: list[Json] | None = play.secret(side, f"held:{phase}")
    return orders


def hold(play: Play, side: str, phase: str, orders: Orders) -> None:
    change = events.secret(side, f"held:{phase}", [order.to_json() for order in orders])
    play.emit(OrdersHeld(audience=side, side=side, phase=phase), "", [change])


def release(play: Play, side: str, phase: str) -> None:
    play.emit(OrdersReleased(audience=side), "", [events.secret(side, f"held:{phase}", None)])


def withdraw(play: Play, side: str) -> None:
    """A side that has left the game owes no letter."""
    waiting = [due for due in play.position.tracks.get("due", []) if due["side"] != side]
    play.change(events.track("due", waiting or None))
    play.change_in_secret(side, events.secret(side, _ANSWERS, None))
