"""Splits an accepted letter into its public and secret parts, and puts it together again."""

from collections.abc import Sequence
from typing import Any

from pbm.engine.events import Json
from pbm.engine.game import Game
from pbm.engine.letter import Letter, Section
from pbm.engine.orders import Order, Pass, Standing, of_type
from pbm.log.entries import Entry, LetterTaken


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
