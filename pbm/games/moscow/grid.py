"""9.2, 9.3 and 9.6 Sea transport, and the Strategic Movement Grid."""

from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.games.moscow import hovercraft, restrictions, weather
from pbm.games.moscow.board import Board
from pbm.games.moscow.scenario import Box

WELCOME_IN_THE_USA = ("US", "CA", "UK")  # 16.22


def heading(board: Board, place: str) -> str | None:
    """9.21: the word for the ports that are listed with this port, or under this box."""
    if box := board.scenario.grid.get(place):
        return box.ports or None
    features = board.map.hexes[place].features
    return next((feature for feature in features if feature.startswith("ports-")), None)


def box_for(board: Board, place: str) -> str | None:
    """A box itself, or the one at the head of a port."""
    if place in board.scenario.grid:
        return place
    word = heading(board, place)
    return next((name for name, box in board.scenario.grid.items() if box.ports == word), None)


def area_of(board: Board, place: str) -> str:
    """9.22. The sheet of a scenario lies wholly in one."""
    box = box_for(board, place)
    return board.scenario.grid[box].area if box else ""


def _routes(board: Board, start: str, way: str) -> list[str]:
    boxes = board.scenario.grid
    return [n for n in boxes if n in getattr(boxes[start], way) or start in getattr(boxes[n], way)]


def open_boxes(board: Board, unit: Unit) -> list[str]:
    """16.21, 16.22. The grid is the US Player's."""
    if not board.scenario.grid or board.alliance(unit.side) != "US":
        return []
    allowed = board.scenario.nation_of_country.keys() - restrictions.closed_countries(board, unit)
    allowed = allowed | {"USA"} if board.nation(unit) in WELCOME_IN_THE_USA else allowed - {"USA"}
    boxes = board.scenario.grid.items()
    return [name for name, box in boxes if allowed & board.scenario.countries([box.country])]


def check_may_enter(board: Board, unit: Unit, place: str) -> None:
    """A hex or a box."""
    if place in board.map.hexes:
        restrictions.check_may_enter(board, unit, place)
    elif place not in open_boxes(board, unit):
        is_us = board.alliance(unit.side) == "US" and place in board.scenario.grid
        message = f"{unit.id} may not enter {place}"
        why = ": national policy forbids it" if is_us else ""
        raise IllegalOrderError("16.21" if is_us else "9.2", message + why, "choose another place")


def overland(board: Board, unit: Unit) -> list[str]:
    """9.3: the boxes that a unit on the grid can reach without a ship."""
    if unit.place not in board.scenario.grid:
        return []
    return [box for box in _routes(board, unit.place, "overland") if box in open_boxes(board, unit)]


def gateways(board: Board, unit: Unit) -> tuple[str, ...]:
    """9.3: the boxes that a unit can march into, or out of."""
    boxes = board.scenario.grid
    return tuple(box for box in open_boxes(board, unit) if boxes[box].gateway)


def costs_onto_the_map(board: Board, box: Box, *, mechanized: bool, hovers: bool) -> dict[str, int]:
    """9.3: a unit pays for the first hex as if it came across open country."""
    if hovers:
        return hovercraft.costs_of(board, box.gateway)
    terrains = ((h, board.ground.terrain(h)) for h in box.gateway if h in board.ground.land)
    costs = ((hex_, t.mechanized if mechanized else t.infantry) for hex_, t in terrains)
    return {hex_: cost * weather.going(board, hex_) for hex_, cost in costs}


def sailings(board: Board, unit: Unit) -> list[str]:
    """The friendly ports, and the boxes, to which a land unit could be shipped."""
    if board.alliance(unit.side) != "US":
        return []
    words, boxes = {heading(board, unit.place)}, []
    if start := box_for(board, unit.place):
        boxes = [start, *_routes(board, start, "sea")]  # 9.23
        if unit.place == start:
            words |= {heading(board, box) for box in boxes}
        boxes = [box for box in boxes if box in open_boxes(board, unit)]
    if not (words := words - {None}) and not boxes:
        return []
    closed = board.ground.within(restrictions.closed_countries(board, unit))
    ports = (port for port in board.ground.ports if heading(board, port) in words)
    ports = (port for port in ports if port not in closed and _is_open(board, unit, port))
    return [place for place in (*ports, *boxes) if place != unit.place]


def _is_open(board: Board, unit: Unit, port: str) -> bool:
    is_free = not (board.strangers_at(port, unit.side) or hovercraft.bars(board, [unit], port))
    return is_free and board.is_friendly(port, unit.side)
