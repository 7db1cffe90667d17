"""19.23 and 19.33 The players take turns to place a neutral's units, from one letter each."""

from collections.abc import Iterator, Sequence
from itertools import cycle

from pbm.engine import events
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.engine.steps import Action
from pbm.games.moscow import allegiance, stacking
from pbm.games.moscow.board import UNPLACED, Board, names
from pbm.games.moscow.event_kinds import NeutralPlaced
from pbm.games.moscow.orders import PlaceUnits
from pbm.games.moscow.scenario import NEUTRAL


def waiting(board: Board, side: str = "") -> list[Unit]:
    """All the neutral units that are still to be placed, or those in which one side has a say."""
    units = (unit for unit in board.position.at(UNPLACED) if unit.side == NEUTRAL)
    return [unit for unit in units if not side or side in _placers(board, board.nation(unit))]


def _placers(board: Board, nation: str) -> tuple[str, str]:
    """The Soviet Player, and then his enemy on that front."""
    soviet = board.side_for("Soviet")
    return soviet, allegiance.refuge_from(board, soviet, nation)


def _of_nation(board: Board, nation: str) -> list[Unit]:
    return [unit for unit in waiting(board) if board.nation(unit) == nation]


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
                _check_wish(board, side, unit, order.hex)
                wishes.append([unit.id, order.hex])
    if wishes:
        board.change(events.track(f"wishes:{side}", wishes), rule="18.2")


def _check_wish(board: Board, side: str, unit: Unit, hex_: str) -> None:
    if unit not in waiting(board, side):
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
    air = [u for u in _of_nation(board, board.nation(unit)) if board.is_air(u) and u != unit]
    room = 0
    for base in hexes_for(board, air[0]) if air else ():
        stack = [*board.position.at(base), *([unit] if base == hex_ else [])]
        free = stacking.capacity(board, base) - sum(map(board.is_air, stack))
        room += min(free, stacking.COMBINED_LIMIT - len(stack))
    return room >= len(air)


def _defaults(board: Board, nation: str) -> Iterator[tuple[Unit, str]]:
    """For a player whose wishes have run out: the emptiest hex, the nearest to a city."""
    for unit in _of_nation(board, nation):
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
        for nation in sorted(set(map(board.nation, waiting(board)))):
            self._place(board, nation)
        board.change(*(events.track(f"wishes:{side}", None) for side in board.sides), rule="18.2")

    def _place(self, board: Board, nation: str) -> None:
        for side, _ in zip(cycle(_placers(board, nation)), _of_nation(board, nation)):
            listed = board.position.tracks.get(f"wishes:{side}", [])
            wishes = ((board.unit(name), hex_) for name, hex_ in listed)
            ours = (wish for wish in wishes if board.nation(wish[0]) == nation)
            wish = next((wish for wish in ours if _fits(board, *wish)), None)
            unit, hex_ = wish or next(one for one in _defaults(board, nation) if _fits(board, *one))
            board.tell(
                NeutralPlaced(side=side, unit=unit.id, hex=hex_, wished=bool(wish)),
                "18.2",
                [events.place(unit.id, hex_)],
            )


def form(board: Board, side: str) -> list[dict[str, object]]:
    nations = sorted(set(map(board.nation, waiting(board, side))))
    return [_form_for(board, _of_nation(board, nation)) for nation in nations]


def _form_for(board: Board, units: Sequence[Unit]) -> dict[str, object]:
    home = _home(board, units[0])
    bases = {base: stacking.capacity(board, base) for base in home if base in board.ground.airbases}
    return {"country": _countries(board, units[0])[0], "units": names(units), "bases": bases}
