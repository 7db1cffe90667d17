"""A sealed letter that nobody has seen can be replaced. The referee and the audit share this."""

from typing import Any

from pbm.engine import standing
from pbm.engine.due import Due, letters_due
from pbm.engine.events import Json
from pbm.engine.game import Game
from pbm.engine.orders import Standing, of_type
from pbm.engine.position import Position
from pbm.log.entries import Act, LetterTaken
from pbm.log.store import Log


def still_sealed(log: Log, position: Position, side: str, number: int) -> Due | None:
    """What the side's accepted letter answered, if the others' letters are still awaited."""
    if (first := log.entry_of_letter(number)) is None:
        return None
    entry = log.entry(first)
    assert isinstance(entry.cause, LetterTaken)
    is_sealed = any(
        event.kind == "letter-taken" and event.facts["sealed"] for event in entry.events
    )
    # A rewind asks again under new numbers, so these are awaited only if nothing has been opened.
    awaited = {due.letter for due in letters_due(position)}
    asked_with_it = {due.letter for due in letters_due(log.position(first - 1))} - {number}
    if entry.cause.side == side and is_sealed and awaited and awaited <= asked_with_it:
        return Due(side, number, entry.cause.kind)
    return None


def standing_without(game: Game[Any], log: Log, wanted: Due, before: int) -> list[Json]:
    """The side's standing orders before an entry, had it never sent the letter that it replaces."""
    first = log.entry_of_letter(wanted.letter)
    assert first
    play = game.play(log.position(first - 1))
    for entry in map(log.entry, range(first, before)):
        if isinstance(entry.cause, Act) and entry.cause.kind == "standing":
            orders = game.load_orders(entry.secrets.get(wanted.side, {}).get("standing", []))
            standing.file_orders(game, play, wanted.side, of_type(Standing, orders))
    return play.secret(wanted.side, standing.STANDING) or []
