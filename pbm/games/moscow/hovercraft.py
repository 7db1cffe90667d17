"""13.5 Hovercraft."""

from collections.abc import Iterable

from pbm.engine.letter import IllegalOrderError
from pbm.engine.paths import Links
from pbm.engine.position import Unit
from pbm.games.moscow import weather
from pbm.games.moscow.board import Board
from pbm.games.moscow.charts import POINT

NO_ENTRY = ("broken", "rough", "urban")  # 13.52
SUPPLIED_BY_SEA = ("US", "CA", "JP")  # 13.54


def is_one(board: Board, unit: Unit) -> bool:
    return board.kind(unit) == "hovercraft"


def exits(board: Board, *units: Unit) -> Links:
    """The hexsides across which all of some units can attack, retreat or trace supply (13.53)."""
    all_hover = bool(units) and all(is_one(board, unit) for unit in units)
    return board.ground.hover_exits if all_hover else board.ground.exits


def bars(board: Board, units: Iterable[Unit], place: str) -> bool:
    hex_ = board.map.hexes.get(place)
    return bool(hex_ and hex_.terrain in NO_ENTRY and any(is_one(board, u) for u in units))


def check_terrain(board: Board, unit: Unit, place: str) -> None:
    if bars(board, [unit], place):
        message = f"{unit.id} is a hovercraft, and {place} is {board.map.hexes[place].terrain}"
        raise IllegalOrderError("13.52", message, "keep out of broken, rough and urban hexes")


def costs_of(board: Board, hexes: Iterable[str]) -> dict[str, int]:
    """13.52, 13.53: one point for each of these that it can enter, by land or by sea."""
    ground = board.ground
    return {
        hex_: POINT * weather.going(board, hex_)
        for hex_ in hexes
        if hex_ in ground.sea
        or (hex_ in ground.land and board.map.hexes[hex_].terrain not in NO_ENTRY)
    }


def is_supplied_by_sea(board: Board, unit: Unit) -> bool:
    """13.54"""
    return (
        is_one(board, unit)
        and board.nation(unit) in SUPPLIED_BY_SEA
        and board.ground.is_eastern(unit.place)
        and "coast" in board.map.hexes[unit.place].features
    )
