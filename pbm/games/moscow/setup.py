"""18.2 and 23.34 Free set-up, by sealed letters."""

from collections.abc import Mapping

from pbm.engine import events
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Orders, Phase
from pbm.games.moscow import stacking
from pbm.games.moscow.board import UNPLACED, Board, names
from pbm.games.moscow.orders import PlaceUnits


def unplaced(board: Board, side: str) -> list[Unit]:
    return [unit for unit in board.units_of(side) if unit.place == UNPLACED]


def home_hexes(board: Board, side: str) -> list[str]:
    return sorted(hex_ for hex_ in board.ground.land if board.home_side(hex_) == side)


def home_bases(board: Board, side: str) -> list[str]:
    return [base for base in board.ground.airbases if board.home_side(base) == side]


def border(board: Board, side: str) -> list[str]:
    """The side's hexes from which a unit could step into the enemy's country."""
    foe, exits = board.foe(side), board.ground.exits
    return [h for h in home_hexes(board, side) if any(board.home_side(t) == foe for t in exits[h])]


class Setup(Phase[Board]):
    name = "setup"
    rule = "23.34"
    accepts = (PlaceUnits,)

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        last_arrival: dict[str, PlaceUnits] = {}
        for order in of_type(PlaceUnits, orders):
            self._place(board, side, order)
            last_arrival[order.hex] = order
        for hex_, order in last_arrival.items():
            with board.judging(order):
                if error := stacking.breach(board, hex_, board.position.at(hex_)):
                    raise error
        named = {name for order in of_type(PlaceUnits, orders) for name in order.units}
        with board.judging(None):
            if missing := [name for name in names(unplaced(board, side)) if name not in named]:
                message = f"no line places {listing(missing)}"
                raise IllegalOrderError("18.2", message, "every unit must be set up")
        with board.judging(None):
            board.special.check_setup(board, side)

    def _place(self, board: Board, side: str, order: PlaceUnits) -> None:
        with board.judging(order):
            if order.hex not in home_hexes(board, side):
                country = listing(board.scenario.sides[side].countries, "or")
                raise IllegalOrderError("18.2", f"{order.hex} is not in {country}", "set up there")
            placed: list[str] = []
            for name in order.units:
                with board.judging(order):
                    _check_placing(board, board.own(side, name, "18.2"), order.hex, placed)
                    placed.append(name)
            changes = [events.place(name, order.hex) for name in placed]
            board.emit("placed", "18.2", changes, units=placed, hex=order.hex)

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        return {
            "units": names(unplaced(board, side)),
            "border": border(board, side),
            "bases": {base: stacking.capacity(board, base) for base in home_bases(board, side)},
        }


def _check_placing(board: Board, unit: Unit, hex_: str, placed: list[str]) -> None:
    if unit.place in board.map.hexes or unit.id in placed:
        raise IllegalOrderError("18.2", f"{unit.id} is placed twice", "keep one")
    if unit.place != UNPLACED:
        raise IllegalOrderError("15.2", f"{unit.id} is a reinforcement", "leave it out")
    if board.is_air(unit) and hex_ not in board.ground.airbases:
        way_out = f"your airbases are {listing(home_bases(board, unit.side))}"
        raise IllegalOrderError("6.41", f"{unit.id} needs an airbase, and {hex_} has none", way_out)
