"""9.0 The Strategic Movement Phase: by rail, by sea and by air."""

from collections import Counter
from functools import cached_property

from pbm.engine import events
from pbm.engine.figures import some_of
from pbm.engine.grid.paths import Path
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order, of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Orders
from pbm.games.moscow.model.board import Board
from pbm.games.moscow.model.counters import Mark
from pbm.games.moscow.model.orders import Airlift, Rail, Ship
from pbm.games.moscow.rules import restrictions, stacking
from pbm.games.moscow.rules.air import airbases
from pbm.games.moscow.rules.movement import arrival, transport
from pbm.games.moscow.rules.supply import Supply
from pbm.wargame.stacking import check_arrivals

UNITS_BY_SEA = 5  # 9.22: in each half of the grid

_OUT = "leave it out"


def guarded_bases(board: Board, side: str, supply: Supply | None = None) -> list[str]:
    """9.51: the airbases with a friendly fighter or fighter-bomber; with `supply`, if supplied."""
    guards = (unit for unit in board.air_units(side) if board.counter(unit).kind != "bomber")
    bases = {unit.place for unit in guards if supply is None or supply.reaches(unit)}
    return sorted(bases & {*board.ground.land, *board.scenario.grid})


def landings(board: Board, unit: Unit, supply: Supply) -> list[str]:
    """9.51: where a unit could be airlifted. A box of the grid needs no fighter."""
    side = unit.side
    bases = (base for base in guarded_bases(board, side, supply) if base in board.ground.land)
    held = [b for b in bases if board.holder(b) == side and not board.strangers_at(b, side)]
    return [place for place in (*held, *transport.open_boxes(board, unit)) if place != unit.place]


def load(board: Board, unit: Unit) -> int:
    return max(board.counter(unit).personnel, 1)  # 9.52


class Transport:
    def __init__(self, board: Board, side: str) -> None:
        self._board, self._side = board, side
        self._start = board.scratch()
        self._pinned = board.special.pinned(board, side)
        self._shipped: Counter[str] = Counter()
        self.airlifted = 0
        self._last_arrival: dict[str, Order] = {}
        self._left_by_hq: dict[str, Order] = {}

    @cached_property
    def _supply(self) -> Supply:
        """As the phase began."""
        return Supply(self._start, self._side, "movement")

    def carry_out(self, orders: Orders) -> None:
        """Air units ferry before the airlifts, and so can cover their landing."""
        board = self._board
        for order in orders:
            if isinstance(order, Rail | Ship):
                self._send(order)
        airbases.ferry(board, self._side, orders, voluntary=True)
        for airlift in of_type(Airlift, orders):
            self._send(airlift)
        changed = self._left_by_hq | self._last_arrival
        check_arrivals(board, stacking.breach, self._side, changed)  # 9.14

    def _send(self, order: Rail | Ship | Airlift) -> None:
        board = self._board
        for name in order.units:
            with board.judging(order):
                unit = board.in_play(self._side, name, order.rule)
                self._check_may_go(unit, order)
                carrier = {Rail: self._by_rail, Ship: self._by_sea, Airlift: self._by_air}
                path = carrier[type(order)](unit, order.hex)
                by_land = isinstance(order, Ship) and order.hex in transport.overland(board, unit)
                rule = "9.3" if by_land else order.rule
                arrival.go(board, [unit], path, order.order, rule, order)
                board.change(events.mark(name, Mark.TRANSPORTED), rule="9.0")
                self._last_arrival[order.hex] = order
                if self._takes_room_along(unit):
                    self._left_by_hq[unit.place] = order

    def _check_may_go(self, unit: Unit, order: Rail | Ship | Airlift) -> None:
        board = self._board
        if board.is_air(unit):
            raise IllegalOrderError(order.rule, f"{unit.id} is an air unit", "use `ferry`")
        if not board.counter(unit).is_land:
            raise IllegalOrderError(order.rule, f"{unit.id} is a naval unit", "use `sail`")
        if Mark.ORBITAL in unit.marks:
            raise IllegalOrderError("13.72", f"{unit.id} has yet to land", "use `land`")
        restrictions.check_free(unit)
        restrictions.check_not_pinned(unit, self._pinned)
        if order.hex == unit.place:
            raise IllegalOrderError("9.0", f"{unit.id} is in {order.hex} already", _OUT)
        board.special.check_leaving(board, [(unit, order.hex)])

    def _takes_room_along(self, unit: Unit) -> bool:
        """8.11. A hex that was overstacked already has until land movement ends."""
        start = self._start
        return start.counter(unit).is_hq and stacking.has_room(start, unit.place, [unit])

    def _check_supplied(self, unit: Unit, rule: str) -> None:
        if not self._supply.reaches(unit):
            raise IllegalOrderError(rule, f"{unit.id} is out of supply", "it can only march")

    def _by_rail(self, unit: Unit, goal: str) -> Path:
        railroads = transport.Railroads(self._board, self._side)
        path = railroads.route(unit, goal)
        self._check_supplied(unit, railroads.rule)
        railroads.book(unit, (unit.place, *path))
        return path

    def _by_sea(self, unit: Unit, place: str) -> Path:
        board = self._board
        if board.alliance(self._side) != "US":
            raise IllegalOrderError("9.2", "only US-allied units go by sea", "use `move` or `rail`")
        transport.check_box_is_open(board, unit, place)
        if place in transport.overland(board, unit):  # 9.3: it needs no ship
            return (place,)
        if unit.place not in (*board.ground.ports, *board.scenario.grid):
            message = f"{unit.id} at {unit.place} is not in a port"
            raise IllegalOrderError("9.21", message, "march it to one first")
        if place not in transport.sailings(board, unit):
            raise _no_sailing(board, unit, place)
        areas = {transport.area_of(board, unit.place), transport.area_of(board, place)}
        if any(self._shipped[area] == UNITS_BY_SEA for area in areas):
            where = " in that half of the grid" if board.scenario.grid else ""
            message = (
                f"{unit.id} is one more than the {UNITS_BY_SEA} units that go by sea in a turn"
            )
            raise IllegalOrderError("9.22", message + where, "leave it for the next turn")
        self._shipped.update(areas)
        return (place,)

    def _by_air(self, unit: Unit, base: str) -> Path:
        board, side = self._board, self._side
        self._check_load(unit)
        if unit.place not in guarded_bases(self._start, side):
            message = f"{unit.id} does not start on an airbase with a fighter or fighter-bomber"
            raise IllegalOrderError("9.51", message, "march it to one first")
        self._check_supplied(unit, "9.51")
        transport.check_box_is_open(board, unit, base)
        if base not in (bases := landings(board, unit, Supply(board, side, "movement"))):
            way_out = f"it can go to {some_of(bases)}" if bases else "ferry a fighter there"
            message = f"{base} is not a supplied airbase with a fighter or fighter-bomber of yours"
            raise IllegalOrderError("9.51", message, way_out)
        self.airlifted += load(board, unit)
        return (base,)

    def _check_load(self, unit: Unit) -> None:
        board, by_land = self._board, "send it by land"
        if not (lift := board.scenario.sides[self._side].airlift):
            raise IllegalOrderError("9.5", "you have no air transport", by_land)
        if board.counter(unit).kind == "armor":
            raise IllegalOrderError("9.5", f"{unit.id} is a tank division, and cannot fly", by_land)
        points, left = load(board, unit), lift - self.airlifted
        if points > left:
            message = f"{unit.id} takes {points} of your airlift, and {left} of {lift} is left"
            way_out = by_land if points > lift else "leave it for the next turn"
            raise IllegalOrderError("9.5", message, way_out)


def _no_sailing(board: Board, unit: Unit, place: str) -> IllegalOrderError:
    places = [*transport.sailings(board, unit), *transport.overland(board, unit)]
    alone = "you hold no other port under its heading that it may enter"
    way_out = f"it can go to {some_of(places)}" if places else alone
    if {unit.place, place} <= board.map.hexes.keys():
        message = f"{unit.place} and {place} are not friendly ports under one heading"
        return IllegalOrderError("9.21", message, way_out)
    message = f"{place} is not a box or a friendly port that is one move from {unit.place}"
    return IllegalOrderError("9.23", message, way_out)
