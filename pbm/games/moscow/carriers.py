"""13.11 and 13.12 Naval units: how they move, and the air units that they carry."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.letter import IllegalOrderError
from pbm.engine.paths import spread
from pbm.engine.position import Unit
from pbm.games.moscow.board import Board, names
from pbm.games.moscow.event_kinds import Moved
from pbm.games.moscow.orders import Sail


def is_one(board: Board, unit: Unit) -> bool:
    return board.kind(unit) == "naval"


def at(board: Board, hex_: str) -> list[Unit]:
    return [unit for unit in board.position.at(hex_) if is_one(board, unit)]


def hostile(board: Board, side: str) -> set[str]:
    """The hexes that hold enemy naval units."""
    return {ship.place for foe in board.foes(side) for ship in board.ships(foe)}


def own_air(board: Board, ship: Unit) -> str:
    return board.scenario.force_of[ship.id].carries


def comes_on_deck(board: Board, unit: Unit) -> bool:
    return board.scenario.force_of[unit.id].via == "deck"


def bases_for(board: Board, unit: Unit) -> list[str]:
    """13.12, 22.6: the hexes of the naval units on which an air unit may be based."""
    if board.special.any_fighter_boards:
        may_board = board.kind(unit) != "bomber"
    else:
        may_board = comes_on_deck(board, unit)
    return sorted({ship.place for ship in board.ships(unit.side)}) if may_board else []


def decks(board: Board, hex_: str) -> dict[str, str]:
    """The air unit on each naval unit in a hex: its own, or else the next by name."""
    ships, air = at(board, hex_), names(board.air_at(hex_))
    own = {ship.id: own_air(board, ship) for ship in ships if own_air(board, ship) in air}
    free = (ship.id for ship in ships if ship.id not in own)
    return own | dict(zip(free, (name for name in air if name not in own.values()), strict=False))


def waters(board: Board, start: str) -> list[str]:
    """13.11: all the sea that can be reached from a hex without leaving the eastern sheets."""
    ground = board.ground

    def onward(here: str) -> list[str]:
        return [t for t in board.map.neighbours[here] if t in ground.sea and ground.is_eastern(t)]

    return list(spread([start], onward))


def sail(board: Board, side: str, orders: Sequence[Sail], *, alone: bool = False) -> None:
    """The naval units among those that the orders name. `alone`: no Marines sail in this phase."""
    sailed: set[str] = set()
    for order in orders:
        for name in (name for name in order.units if alone or is_one(board, board.unit(name))):
            with board.judging(order):
                ship = board.in_play(side, name, "13.11")
                if not is_one(board, ship):
                    message = f"{name} is not a naval unit, and cannot sail in this phase"
                    raise IllegalOrderError("13.81", message, "sail it in your movement letter")
                _check_voyage(board, ship, order.hex, sailed)
                sailed.add(name)
                units = list(filter(None, (name, decks(board, ship.place).get(name))))
                changes = [events.place(each, order.hex) for each in units]
                board.tell(
                    Moved(units=units, start=ship.place, path=[order.hex], how="sailed"),
                    "13.11",
                    changes,
                )


def with_air(board: Board, unit: Unit) -> list[str]:
    """13.12: the units that come into play when this one does."""
    return [unit.id, own_air(board, unit)] if is_one(board, unit) else [unit.id]


def _check_voyage(board: Board, ship: Unit, hex_: str, sailed: set[str]) -> None:
    if ship.id in sailed or hex_ == ship.place:
        message = f"{ship.id} is at {ship.place} already, or has two moves"
        raise IllegalOrderError("13.11", message, "drop this line")
    if hex_ not in waters(board, ship.place):
        message = f"no way by the all-sea hexes of the NE and SE maps takes {ship.id} to {hex_}"
        raise IllegalOrderError("13.11", message, "choose another hex")
