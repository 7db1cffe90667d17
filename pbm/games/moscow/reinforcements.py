"""15.2 Reinforcements."""

from pbm.engine import events
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.games.moscow import arrival, stacking, zero_strength
from pbm.games.moscow.board import WAITING, Board
from pbm.games.moscow.orders import Enter


def _check_due(board: Board, unit: Unit) -> None:
    if unit.place != WAITING:
        raise IllegalOrderError("15.2", f"{unit.id} is not waiting to arrive", "leave it out")
    board.special.check_arrival(board, unit)
    if (turn := board.scenario.force_of[unit.id].turn) > board.turn:
        raise IllegalOrderError("15.2", f"{unit.id} is not due yet", f"it comes on turn {turn}")


def due(board: Board, side: str) -> list[Unit]:
    """Those whose turn has come, however long ago: they may be withheld."""
    units = []
    for unit in board.position.at(WAITING):
        try:
            _check_due(board, unit)
        except IllegalOrderError:
            continue
        if unit.side == side:
            units.append(unit)
    return units


def enter(board: Board, side: str, orders: list[Enter]) -> None:
    """Enemy zones of control do not keep a reinforcement out."""
    last_arrival: dict[str, Enter] = {}
    for order in orders:
        for name in order.units:
            with board.judging(order):
                unit = board.own(side, name, "15.2")
                _check_due(board, unit)
                _place(board, unit, order)
                last_arrival[order.place] = order
    for place, order in last_arrival.items():
        with board.judging(order, carried_out=True):
            if place in board.map.hexes:
                stacking.check_room(board, place, board.position.at(place))
    zero_strength.warn_of_exposed(board, side, last_arrival)


def _place(board: Board, unit: Unit, order: Enter) -> None:
    if order.place not in (places := board.special.entry_places(board, unit)):
        way_out = f"it can enter at {listing(places, 'or')}" if places else "it must wait"
        raise IllegalOrderError("15.2", f"{unit.id} cannot enter at {order.place}", way_out)
    if board.is_air(unit):
        change = events.place(unit.id, order.place)
        facts = {"units": [unit.id], "start": WAITING, "path": [order.place], "how": "entered"}
        board.emit("moved", "15.2", [change], audience=None, **facts)
    else:
        arrival.go(board, [unit], (order.place,), "entered", "15.2", order)
