"""An order may name a stack, `stack 3108`, wherever it takes a list of units."""

from collections.abc import Callable, Iterator, Sequence

from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order
from pbm.engine.play import Play

WORD = "stack"

Members = Callable[[Order, str], Sequence[str]]
"""The writer's units in a hex to which an order could apply."""


def name_of(hex_: str) -> str:
    """How a stack stands in a list of units. It is one word, as JSON letters need."""
    return f"{WORD}-{hex_}"


def hex_of(name: str) -> str | None:
    word, _, hex_ = name.partition("-")
    return hex_ if word.casefold() == WORD else None


def spell_out(play: Play, orders: Sequence[Order], members: Members) -> list[Order | None]:
    """Each order with its stacks replaced by their units; None, and a fault, if one is empty.

    A stack leaves out the units that have an order of their own.
    """
    parts = (part for order in orders for part in (order, *getattr(order, "clauses", ())))
    busy = {name for part in parts if part.commits_units for name in _named(part)}

    def free(order: Order, hex_: str) -> list[str]:
        return [name for name in members(order, hex_) if name not in busy]

    return [_with_clauses(play, order, free) for order in orders]


def _lists(order: Order) -> dict[str, tuple[str, ...]]:
    slots = order.slots().items()
    return {field: getattr(order, field) for field, s in slots if s.kind == "unit" and s.many}


def _named(order: Order) -> Iterator[str]:
    return (name for names in _lists(order).values() for name in names)


def _with_clauses(play: Play, order: Order, members: Members) -> Order | None:
    spelt = _spelt(play, order, members)
    clauses = getattr(order, "clauses", ())
    if spelt is None or not any(hex_of(name) for clause in clauses for name in _named(clause)):
        return spelt
    party = list(_named(spelt))

    def among_party(_: Order, hex_: str) -> list[str]:
        return [unit.id for unit in play.position.at(hex_) if unit.id in party]

    kept = [whole for clause in clauses if (whole := _spelt(play, clause, among_party))]
    return spelt.model_copy(update={"clauses": tuple(kept)})


def _spelt(play: Play, order: Order, members: Members) -> Order | None:
    if not any(map(hex_of, _named(order))):
        return order
    with play.judging(order):
        lists = {
            field: tuple(unit for name in names for unit in _units(play, order, name, members))
            for field, names in _lists(order).items()
        }
        return order.model_copy(update=lists)
    return None


def _units(play: Play, order: Order, name: str, members: Members) -> Sequence[str]:
    if (hex_ := hex_of(name)) is None:
        return [name]
    if not (units := members(order, hex_)):
        message = f"no unit of yours in {hex_} is free to take this order"
        raise IllegalOrderError("", message, "name the units one by one")
    play.note(order, f"{WORD} {hex_} is {listing(units)}")
    return units
