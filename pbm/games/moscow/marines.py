"""13.8 Marines."""

from pbm.engine.figures import some_of
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.games.moscow import restrictions
from pbm.games.moscow.board import Board
from pbm.games.moscow.marches import March
from pbm.games.moscow.orders import Sail
from pbm.games.moscow.supply import Supply, is_marine_on_coast, is_us_marine

NO_LANDING = ("broken", "rough", "urban")  # 13.81


def supplied_ports(board: Board, side: str) -> list[str]:
    """6.22: a friendly port is itself a source, unless the scenario names others (21.4)."""
    friendly = [port for port in board.ground.ports if board.is_friendly(port, side)]
    if "US" not in board.scenario.supply:
        return friendly
    supply = Supply(board, side, "movement")
    return [port for port in friendly if supply.reaches_hex(port, "US")]


def beaches(board: Board, side: str) -> list[str]:
    coast = board.ground.having("coast")
    open_ground = [hex_ for hex_ in coast if board.map.hexes[hex_].terrain not in NO_LANDING]
    return [hex_ for hex_ in open_ground if not board.enemies_at(hex_, side)]


def voyages(board: Board, unit: Unit) -> list[str]:
    """Where a unit could sail to."""
    if not is_marine_on_coast(board, unit):
        return []
    ports = supplied_ports(board, unit.side)  # 13.82
    landings = beaches(board, unit.side) if unit.place in ports else []  # 13.81
    eastern = filter(board.ground.is_eastern, {*ports, *landings} - {unit.place})  # 13.83
    barred = board.ground.within(restrictions.closed_countries(board, unit))
    return sorted(
        set(eastern) - barred - board.allied_hexes(unit.side) - board.hexes_at_peace(unit.side)
    )


def sail(march: March, order: Sail, open_to: dict[str, list[str]]) -> None:
    """`open_to` holds each unit's voyages as they stood when the phase began."""
    board = march.board
    for name in (name for name in order.units if board.kind(board.unit(name)) != "naval"):
        with board.judging(order):
            unit = march.take(name)
            if not is_us_marine(board, unit):
                message = f"{name} is not a US Marine unit on an eastern map"
                raise IllegalOrderError("13.83", message, "use `move`")
            if order.hex not in (legal := open_to.get(name, [])):
                raise _no_voyage(board, unit, order.hex, legal)
            march.go([unit], (order.hex,), "sailed", "13.8", order)


def _no_voyage(board: Board, unit: Unit, hex_: str, legal: list[str]) -> IllegalOrderError:
    way_out = f"it can sail to {some_of(legal)}" if legal else "it cannot sail from there"
    if unit.place in supplied_ports(board, unit.side):
        message = (
            f"{hex_} is neither an open coast free of enemy units nor a friendly port in supply"
        )
        return IllegalOrderError("13.81", message, way_out)
    message = (
        f"{unit.id} is not in a supplied port, so it can sail only from a coast to such a port"
    )
    return IllegalOrderError("13.82", message, way_out)
