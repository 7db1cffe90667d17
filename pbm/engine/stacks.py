"""An order may name a stack, `stack 3108`, wherever it takes a list of units."""

from collections.abc import Callable, Sequence
from functools import cache

from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order
from pbm.engine.play import Play

WORD = "stack"

Members = Callable[[Order, str], Sequence[str]]
"""The units in a hex that could stand in one list of an order.

The order is cut down to show which list is meant. For a list of its own, its other lists are empty
and it has no clauses. For a list in a clause, that clause is its only one.
"""


def name_of(hex_: str) -> str:
    """How a stack stands in a list of units. It is one word, as JSON letters need."""
    return f"{WORD}-{hex_}"


def hex_of(name: str) -> str | None:
    word, _, hex_ = name.partition("-")
    return hex_ if word.casefold() == WORD else None


def spell_out(play: Play, orders: Sequence[Order], members: Members) -> list[Order | None]:
    """Each order with its stacks replaced by their units; None, and a fault, if one is empty.

    A stack leaves out the units that have an order of their own, or are in an earlier stack.
    """
    speller = _Speller(play, members, orders)
    return [speller.spell(order) if _has_stacks(order) else order for order in orders]


def _has_stacks(order: Order) -> bool:
    return any(map(hex_of, _named(order))) or any(map(_has_stacks, _clauses(order)))


@cache
def _list_fields(kind: type[Order]) -> list[str]:
    return [field for field, slot in kind.slots().items() if slot.kind == "unit" and slot.many]


def _lists(order: Order) -> dict[str, tuple[str, ...]]:
    return {field: getattr(order, field) for field in _list_fields(type(order))}


def _named(order: Order) -> list[str]:
    return [name for field in _list_fields(type(order)) for name in getattr(order, field)]


def _clauses(order: Order) -> tuple[Order, ...]:
    return getattr(order, "clauses", ()) if order.clause_types() else ()


def _with_clauses(order: Order, *clauses: Order | None) -> Order:
    if not order.clause_types():
        return order
    return order.model_copy(update={"clauses": tuple(filter(None, clauses))})


class _Speller:
    def __init__(self, play: Play, members: Members, orders: Sequence[Order]) -> None:
        self._play, self._members = play, members
        parts = (part for order in orders for part in (order, *_clauses(order)))
        self._busy = {name for part in parts if part.commits_units for name in _named(part)}

    def spell(self, order: Order) -> Order | None:
        """A clause that commits units has the first pick. The others speak of the order's units."""
        early = [self._part(c, order) if c.commits_units else c for c in _clauses(order)]
        if (spelt := self._part(order)) is None:
            return None
        clauses = (self._part(clause, spelt) for clause in early if clause)
        return _with_clauses(spelt, *clauses)

    def _part(self, part: Order, parent: Order | None = None) -> Order | None:
        if not any(map(hex_of, _named(part))):
            return part
        with self._play.judging(part):
            lists = {field: self._list(part, field, parent) for field in _lists(part)}
            return part.model_copy(update=lists)
        return None

    def _list(self, part: Order, field: str, parent: Order | None) -> tuple[str, ...]:
        written = _lists(part)[field]
        cut = part.model_copy(update={other: () for other in _lists(part) if other != field})
        asked = _with_clauses(parent, cut) if parent else _with_clauses(cut)
        taken = {*written, *(self._busy if part.commits_units else ())}
        units: list[str] = []
        for name in written:
            hex_ = hex_of(name)
            units += [name] if hex_ is None else self._stack(part, asked, hex_, taken.union(units))
        if part.commits_units:
            self._busy.update(units)
        return tuple(units)

    def _stack(self, part: Order, asked: Order, hex_: str, taken: set[str]) -> list[str]:
        able = self._members(asked, hex_)
        if not able:
            message = f"`{WORD} {hex_}` means no unit in `{part.name()}` here"
            raise IllegalOrderError("", message, "check the hex, or name the units one by one")
        if not (free := [name for name in able if name not in taken]):
            message = f"all of `{WORD} {hex_}` is spoken for: {listing(able)}"
            raise IllegalOrderError("", message, "give each unit one order")
        self._play.note(part, f"{WORD} {hex_} is {listing(free)}")
        return free
