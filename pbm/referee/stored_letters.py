"""An accepted letter in the log: its public and secret parts, and whether it can be replaced."""

from collections.abc import Sequence
from typing import Any

from pbm.engine import standing
from pbm.engine.due import Due, letters_due
from pbm.engine.events import Json
from pbm.engine.game import Game
from pbm.engine.letter import Letter, Section
from pbm.engine.orders import Order, Pass, Standing, of_type
from pbm.engine.position import Position
from pbm.log.entries import Act, Entry, LetterTaken
from pbm.log.store import Log


def public_part(letter: Letter, *, sealed: bool) -> list[Json] | None:
    return None if sealed else _stored(letter.sections[0].orders)


def secret_part(letter: Letter, *, sealed: bool) -> dict[str, Json]:
    first, *later = letter.sections
    return {
        "sealed": _stored(first.orders) if sealed else None,
        "later": [{"phase": section.kind, "orders": _stored(section.orders)} for section in later],
        "standing": _stored(letter.standing),
    }


def letter_in(entry: Entry, game: Game[Any], name: str) -> Letter | None:
    """In a copy that lacks the writer's secrets, its public part alone; None if it has none."""
    taken = entry.cause
    assert isinstance(taken, LetterTaken)
    secret = entry.secrets.get(taken.side, {"sealed": None, "later": [], "standing": []})
    if (first := secret["sealed"] if taken.orders is None else taken.orders) is None:
        return None
    later = [Section(s["phase"], 0, game.load_orders(s["orders"])) for s in secret["later"]]
    return Letter(
        game=name,
        side=taken.side,
        number=taken.number,
        sections=[Section(None, 0, game.load_orders(first)), *later],
        standing=of_type(Standing, game.load_orders(secret["standing"])),
        dice=taken.named_day.isoformat() if taken.named_day else None,
    )


def is_same(one: Letter, other: Letter) -> bool:
    """Whether two letters give the same orders, however they are spelt."""
    first, second = ((x.side, x.dice, secret_part(x, sealed=True)) for x in (one, other))
    return first == second


def _stored(orders: Sequence[Order]) -> list[Json]:
    return [order.to_json() for order in orders if not isinstance(order, Pass)]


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
