"""19.23 and 19.33 The players take turns to place a neutral's units, from one letter each."""

from collections.abc import Iterator, Sequence
from itertools import cycle

from pbm.engine import events
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.engine.steps import Action
from pbm.games.moscow import stacking
from pbm.games.moscow.board import UNPLACED, Board, names
from pbm.games.moscow.orders import PlaceUnits
from pbm.games.moscow.scenario import NEUTRAL


def waiting(board: Board) -> list[Unit]:
    return [unit for unit in board.position.at(UNPLACED) if unit.side == NEUTRAL]


def _countries(board: Board, unit: Unit) -> tuple[str, ...]:
    return board.scenario.nations[board.nation(unit)].countries


def _home(board: Board, unit: Unit) -> list[str]:
    return sorted(board.ground.within(_countries(board, unit)))


def hexes_for(board: Board, unit: Unit) -> list[str]:
    home = _home(board, unit)
    return [h for h in home if h in board.ground.airbases] if board.is_air(unit) else home


def file_wishes(board: Board, side: str, orders: Sequence[PlaceUnits]) -> None:
    wishes = []
    for order in orders:
        for unit in (u for u in map(board.unit, order.units) if u.side == NEUTRAL):
            with board.judging(order):
                _check_wish(board, unit, order.hex)
                wishes.append([unit.id, order.hex])
    if wishes:
        board.emit("step", "18.2", [events.track(f"wishes:{side}", wishes)])


def _check_wish(board: Board, unit: Unit, hex_: str) -> None:
    if unit.place != UNPLACED:
        raise IllegalOrderError("18.2", f"{unit.id} is not yours to place", "leave it out")
    if hex_ not in _home(board, unit):
        country = listing(_countries(board, unit), "or")
        raise IllegalOrderError("18.2", f"{hex_} is not in {country}", f"put {unit.id} there")
    if hex_ not in (bases := hexes_for(board, unit)):
        way_out = f"its airbases are {listing(bases)}"
        raise IllegalOrderError("6.41", f"{unit.id} needs an airbase, and {hex_} has none", way_out)


def _fits(board: Board, unit: Unit, hex_: str) -> bool:
    """There is room for it, and then still room for every air unit that is yet to come."""
    if unit.place != UNPLACED or not stacking.has_room(board, hex_, [unit]):
        return False
    air = [other for other in waiting(board) if board.is_air(other) and other != unit]
    room = 0
    for base in hexes_for(board, air[0]) if air else ():
        stack = [*board.position.at(base), *([unit] if base == hex_ else [])]
        free = stacking.capacity(board, base) - sum(map(board.is_air, stack))
        room += min(free, stacking.COMBINED_LIMIT - len(stack))
    return room >= len(air)


def _defaults(board: Board) -> Iterator[tuple[Unit, str]]:
    """For a player whose wishes have run out: the emptiest hex, the nearest to a city."""
    for unit in waiting(board):
        home = _home(board, unit)
        cities = [hex_ for hex_ in home if hex_ in board.ground.cities] or home
        ranked = (
            (len(board.position.at(h)), min(board.map.distance(h, city) for city in cities), h)
            for h in hexes_for(board, unit)
        )
        yield from ((unit, hex_) for *_, hex_ in sorted(ranked))


class PlaceNeutrals(Action[Board]):
    """In his turn, each player gets the first of his wishes that is still possible."""

    name = "place-neutrals"

    def run(self, board: Board) -> None:
        soviet_first = sorted(board.sides, key=lambda side: board.alliance(side) != "Soviet")
        for side, _ in zip(cycle(soviet_first), waiting(board)):
            listed = board.position.tracks.get(f"wishes:{side}", [])
            wishes = ((board.unit(name), hex_) for name, hex_ in listed)
            wish = next((wish for wish in wishes if _fits(board, *wish)), None)
            unit, hex_ = wish or next(one for one in _defaults(board) if _fits(board, *one))
            facts = {"side": side, "unit": unit.id, "hex": hex_, "wished": bool(wish)}
            board.emit("neutral-placed", "18.2", [events.place(unit.id, hex_)], None, **facts)
        board.emit("step", "18.2", [events.track(f"wishes:{side}", None) for side in board.sides])


def form(board: Board) -> dict[str, object]:
    if not (units := waiting(board)):
        return {}
    home = _home(board, units[0])
    bases = {base: stacking.capacity(board, base) for base in home if base in board.ground.airbases}
    return {"country": _countries(board, units[0])[0], "units": names(units), "bases": bases}
