"""5.4 Strategic movement, by land and by sea, and 5.5 amphibious assault."""

from collections import Counter
from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.grid.paths import Path, spread
from pbm.engine.letter import IllegalOrderError
from pbm.engine.order_steps import OrderStep
from pbm.engine.play import cached
from pbm.engine.position import Unit
from pbm.games.ww3.model import counters, forces
from pbm.games.ww3.model.board import Board, HexSet, ids
from pbm.games.ww3.model.counters import AMPH, CD, FLEETS, LAND, SUPPLY, TROOPS, Mark
from pbm.games.ww3.model.orders import Assault, Rail, Ship
from pbm.games.ww3.rules import (
    armageddon,
    control,
    movement,
    neutrals,
    pipelines,
    restrictions,
    stacking,
    waters,
    weather,
    withdrawal,
    zones,
)

POINTS_BY_LAND, HEXES_BY_LAND, HEXES_TO_A_PORT, HEXES_BY_SEA = 2, 16, 12, 25  # 5.4, 5.4.3
TRAFFIC = "traffic"
"""The track that counts this phase's points by land, and through each Holding Area."""
_BY_LAND = "land"


def rail_reach(board: Board, unit: Unit, most: int) -> dict[str, int]:
    """5.4, 5.4.1, 5.4.2: where a point can go by land."""
    ground, side = board.ground, unit.side
    countries = (c for c in ground.countries if control.master(board, c) == side)
    closed = restrictions.closed_to(board, unit) | restrictions.occupied(board, unit)
    closed |= zones.enemy_zones(board, side)
    friendly = ground.communications & ground.within(*countries)
    lines = frozenset(hex_ for hex_ in friendly - closed if not board.is_struck(hex_))
    return spread(lines & {unit.place}, lambda here: lines & set(ground.exits[here]), most)


def _traffic(board: Board) -> Counter[str]:
    return Counter(board.track(TRAFFIC, {}))


def _book(board: Board, *ways: str) -> None:
    board.change(events.track(TRAFFIC, dict(_traffic(board) + Counter(ways))), rule="5.4")


def _go_by_land(board: Board, unit: Unit, goal: str, most: int) -> None:
    name = forces.name_of(unit)
    restrictions.check_may_enter(board, unit, goal)
    if not {unit.place, goal}.isdisjoint(zones.enemy_zones(board, unit.side)):
        message = f"{name} would start or end in an enemy zone of control"
        raise IllegalOrderError("5.4.2", message, "keep clear of the enemy")
    if goal not in rail_reach(board, unit, most):
        message = f"no line of {most} hexes through friendly communications takes {name} to {goal}"
        way_out = "a country must have been wholly yours since the last turn (5.4.1)"
        raise IllegalOrderError("5.4", message, way_out)
    if _traffic(board)[_BY_LAND] == POINTS_BY_LAND:
        message = f"only {POINTS_BY_LAND} points make a strategic move by land in a turn"
        raise IllegalOrderError("5.4", message, "send fewer: `2x` names two")
    _book(board, _BY_LAND)


def beachheads(board: Board, side: str) -> set[str]:
    """5.5.6"""
    return {u.place for u in board.on_map(side, LAND) if u.marks.get(Mark.LANDED) == board.turn}


def _check_port(board: Board, side: str, hex_: str) -> None:
    if hex_ not in board.ports(side):  # 5.4.5
        raise IllegalOrderError("5.4.3", f"{hex_} is not a friendly port", "go from port to port")
    if hex_ in zones.enemy_zones(board, side):  # naval zones do not matter (5.4.6)
        message = f"{hex_} is in an enemy zone of control"
        raise IllegalOrderError("5.4.2", message, "use another port")


def _go_by_sea(board: Board, unit: Unit, port: str, goal: str) -> None:
    side, areas = unit.side, pipelines.areas(board, unit.side)
    _check_port(board, side, port)
    if goal not in beachheads(board, side):
        _check_port(board, side, goal)
    restrictions.check_may_enter(board, unit, goal)
    if way := pipelines.voyage(board, side, (port, goal), areas - _traffic(board), HEXES_BY_SEA):
        _book(board, *way)
    elif pipelines.voyage(board, side, (port, goal), areas, HEXES_BY_SEA):
        message = f"the pipeline from {port} to {goal} can carry no more points this turn"
        way_out = "each needs one merchant ship in every Holding Area"
        raise IllegalOrderError("5.4.4", message, way_out)
    else:
        message = f"no pipeline of {HEXES_BY_SEA} hexes or fewer joins {port} and {goal}"
        raise IllegalOrderError("5.4.3", message, "sail merchant ships to fill the gaps")


def check_can_turn_down(unit: Unit, *, by_land: bool) -> None:
    forces.only("5.4", "a land unit", *TROOPS, SUPPLY)(unit)
    name, left = forces.name_of(unit), unit.marks.get(Mark.MOVED)
    if Mark.FACE_DOWN in unit.marks:
        raise IllegalOrderError("5.4.7", f"{name} has a strategic move already", "give it one")
    if by_land and left is not None:
        message = f"{name} has moved in this turn"
        raise IllegalOrderError("5.4", message, "it can march or go by rail")
    if left == 0:
        message = f"{name} has no movement point left"
        raise IllegalOrderError("5.4.3", message, "it must reach the port with one to spare")


class TurningFaceDown(OrderStep[Board]):
    """5.4: as the Land Movement Phase ends."""

    name = "turning-down"

    number: int
    order: Rail | Ship

    def do(self, board: Board) -> None:
        order = self.order

        def check(unit: Unit) -> None:
            by_land = isinstance(order, Rail) or order.port not in ("", unit.place)
            check_can_turn_down(unit, by_land=by_land)

        units = forces.pick(board, self.side, order.units, check, (LAND, SUPPLY))
        board.mark(units, Mark.FACE_DOWN, self.number)


class Redeploying(OrderStep[Board]):
    name = "redeploying"

    number: int
    order: Rail | Ship

    def do(self, board: Board) -> None:
        order, units = self.order, board.on_map(self.side, *TROOPS, SUPPLY)
        if not (units := [unit for unit in units if unit.marks.get(Mark.FACE_DOWN) == self.number]):
            return
        if any(unit.place == order.hex for unit in units):
            message = f"these units are in {order.hex} already"
            raise IllegalOrderError("5.4", message, "drop this line")
        for party in forces.grouped(stacking.fitting(board, units, order.hex)).values():
            if going := self._booked(board, party):
                control.go(board, going, (order.hex,), order.order, order.rule, order)

    def _booked(self, board: Board, party: list[Unit]) -> list[Unit]:
        """If the way has narrowed since the letter was written, as many go as can."""
        for count, unit in enumerate(party):
            try:
                self._book(board, unit)
            except IllegalOrderError:
                if board.strict or not count:
                    raise
                return party[:count]
        return party

    def _book(self, board: Board, unit: Unit) -> None:
        if isinstance(order := self.order, Rail):
            _go_by_land(board, unit, order.hex, HEXES_BY_LAND)
            return
        if (port := order.port or unit.place) != unit.place:
            _go_by_land(board, unit, port, HEXES_TO_A_PORT)
        _go_by_sea(board, unit, port, order.hex)


ASSAULT_RANGE = 25  # 5.5.1


def boats_at(board: Board, side: str, port: str) -> list[Unit]:
    """5.5.1: those that have stayed in a friendly port through the Naval Movement Phase."""
    boats = board.at(port, side, AMPH) if port in board.ports(side) else ()
    return [boat for boat in boats if Mark.SAILED not in boat.marks]


@cached
def uncontested(board: Board, side: str) -> tuple[HexSet, HexSet]:
    """The enemy's Air Zones that no friendly one contests, and his other zones that none does."""
    ours = zones.watchers(board, side)
    theirs = [unit for foe in board.foes(side) for unit in zones.watchers(board, foe)]
    air = zones.sea_zones(board, filter(zones.is_airborne, theirs))
    naval = zones.sea_zones(board, (unit for unit in theirs if not zones.is_airborne(unit)))
    cover = zones.sea_zones(board, filter(zones.is_airborne, ours))
    return air - cover, naval - zones.sea_zones(board, ours)  # 5.5.2, 5.5.3


def check_beach(board: Board, side: str, hex_: str) -> None:
    way_out = "choose another hex"
    if hex_ not in board.ground.coast:
        raise IllegalOrderError("5.5", f"{hex_} is not a coastal hex", way_out)
    if weather.bars_landing(board, hex_):
        message = f"it is winter, and {hex_} is in the Weather Area"
        raise IllegalOrderError("5.5.7", message, way_out)
    if board.enemies_at(hex_, side, *FLEETS, CD):
        raise IllegalOrderError("5.5.4", f"{hex_} holds enemy naval combat units", way_out)
    if hex_ in uncontested(board, side)[0]:
        message = f"{hex_} is in an enemy Air Zone that none of yours contests"
        raise IllegalOrderError("5.5.2", message, "bring a Surf-A within two hexes of it")


def _impassable(board: Board, side: str) -> HexSet:
    return waters.blocked(board, side) | waters.shut_canals(board, side)


def closed_waters(board: Board, side: str) -> HexSet:
    return _impassable(board, side).union(*uncontested(board, side))


def _approach(board: Board, side: str, port: str, beach: str) -> Path:
    def avoiding(*watched: HexSet) -> Path | None:
        closed = _impassable(board, side).union(*watched) - {beach}
        return waters.route(board, side, port, beach, closed, ASSAULT_RANGE)

    air, naval = uncontested(board, side)
    if route := avoiding(air, naval):
        return route
    if not avoiding():
        message = f"{beach} is over {ASSAULT_RANGE} hexes by open sea from {port}"
        raise IllegalOrderError("5.5.1", message, "choose another")
    rule, what = ("5.5.3", "naval zones") if avoiding(air) else ("5.5.2", "Air Zones")
    message = f"every route from {port} to {beach} passes uncontested enemy {what}"
    raise IllegalOrderError(rule, message, "cover the way with your fleets")


def check_can_embark(unit: Unit) -> None:
    forces.only("5.5", "a mobile land or supply unit", LAND, SUPPLY)(unit)
    if unit.marks.get(Mark.MOVED) == 0:  # 5.5.1, 5.5.9
        message = f"{forces.name_of(unit)} has no movement point left"
        raise IllegalOrderError("5.5.1", message, "it must reach the port with one to spare")


def _check_can_take(board: Board, party: Sequence[Unit], beach: str) -> None:
    """A hex with land units can be taken only as an overrun (5.2)."""
    side, troops = party[0].side, counters.of(party, LAND)
    if not troops and not board.holds(side, beach):
        raise IllegalOrderError("5.5", "supply units cannot take a beach", "send troops first")
    if board.others_at(beach, side, *TROOPS):
        movement.check_can_overrun(board, troops, beach)


class Assaulting(OrderStep[Board]):
    name = "assaulting"

    order: Assault

    def _plan(self, board: Board) -> list["Landing"]:
        beach = self.order.hex
        check_beach(board, self.side, beach)
        units = forces.pick(board, self.side, self.order.units, check_can_embark, (LAND,))
        parties = forces.by_place(stacking.fitting(board, units, beach))
        landings = [self._embark(board, port, party) for port, party in parties.items()]
        _check_can_take(board, board.surviving(landings[0].units), beach)
        return landings

    def _embark(self, board: Board, port: str, party: Sequence[Unit]) -> "Landing":
        """5.5: one point to a boat. If some have been sunk since the letter, fewer go."""
        boats = boats_at(board, self.side, port)[: len(party)]
        if not boats or (board.strict and len(boats) < len(party)):
            message = f"{port} has {len(boats)} amphibious units ready, for {len(party)} points"
            way_out = "each needs one that has not sailed this turn"
            raise IllegalOrderError("5.5.1", message, way_out)
        route = _approach(board, self.side, port, self.order.hex)
        for unit in party:
            restrictions.check_may_enter(board, unit, self.order.hex)
        units = ids(party[: len(boats)])
        return Landing(side=self.side, units=units, boats=ids(boats), route=route)

    def do(self, board: Board) -> None:
        landings, beach = self._plan(board), self.order.hex
        if board.others_at(beach, self.side, *TROOPS):
            board.then(*movement.contest_overrun(board, self.side, beach))
        board.then(*landings, *armageddon.aftermath(board))

    def foresee(self, board: Board) -> None:
        landings = self._plan(board)
        neutrals.invade(board, self.side, [self.order.hex], self.order)
        for landing in landings:
            landing.do(board)
        withdrawal.foresee_sailings(board)


class Landing(OrderStep[Board]):
    name = "landing"

    units: tuple[str, ...]
    boats: tuple[str, ...]
    route: Path

    def do(self, board: Board) -> None:
        if armageddon.is_held_back(board):
            return
        hex_, units = self.route[-1], board.surviving(self.units)
        movement.eliminate_overrun(board, self.side, hex_, None)
        board.mark(units, Mark.MOVED, 0)  # 5.5.9
        board.mark(units, Mark.LANDED, board.turn)
        board.mark(board.surviving(self.boats), Mark.SAILED)
        board.change(*(events.place(boat, hex_) for boat in self.boats), rule="5.5")
        control.go(board, units, (hex_,), "assaulted", "5.5")
