"""Air Transport and Airborne Assault."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.deeds import Deed
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Roll
from pbm.games.gulf import (
    air_combat,
    disruption,
    impulses,
    movement,
    new_units,
    sea_lanes,
    sorties,
    theaters,
    transport,
    weather,
    zones,
)
from pbm.games.gulf.advantage import Throw
from pbm.games.gulf.air_combat import Flight
from pbm.games.gulf.board import WAITING, Board, names
from pbm.games.gulf.orders import Airlift, Drop
from pbm.games.gulf.scenario import foe
from pbm.games.gulf.transport import TURNED_BACK

_OUT = "leave it out"


def points_left(board: Board, side: str) -> int:
    """For this impulse."""
    return max(
        board.scenario.lift[side]
        - int(board.track(f"lift-lost:{side}", 0))
        - impulses.spent(board, "lift"),
        0,
    )


def cost(board: Board, units: Sequence[Unit], *, is_assault: bool) -> int:
    return sum(board.counter(u).points * board.counter(u).kind.lift for u in units) * (
        1 + is_assault
    )


def airfields(board: Board, side: str) -> frozenset[str]:
    """The cities and airfields that are out of enemy zones."""
    return (board.cities() | board.ground.having("airfield")).difference(zones.against(board, side))


def destinations(board: Board, side: str) -> list[str]:
    friendly = (hex_ for hex_ in airfields(board, side) if sea_lanes.is_friendly(board, side, hex_))
    return sorted(h for h in friendly if board.held_all_impulse(side, h) or board.holder(h) != side)


def check_can_take_off(board: Board, unit: Unit, order: Airlift | Drop) -> None:
    movement.check_has_not_moved(unit)
    if isinstance(order, Drop) and not board.counter(unit).can("airborne"):
        raise IllegalOrderError(order.rule, f"{unit.id} is not airborne", _OUT)
    if unit.place == WAITING:
        if not new_units.gate_of(board, unit).by_air:
            raise IllegalOrderError("New Units", f"{unit.id} does not come by air", "use `enter`")
    elif unit.place not in airfields(board, unit.side):
        message = f"{unit.id} is not in a city or airfield that is out of enemy zones"
        raise IllegalOrderError(order.rule, message, _OUT)
    if weather.SEVERE in (
        weather.at(board, hex_) for hex_ in (unit.place, order.hex) if hex_ != WAITING
    ):
        raise IllegalOrderError(
            "Weather Effects", "no transport flies in severe storms", "drop this line"
        )


class Airlifting(Deed[Board]):
    name = "airlifting"

    order: Airlift | Drop

    def _plan(self, board: Board) -> "Airway":
        order, side, is_assault = self.order, self.side, isinstance(self.order, Drop)
        transport.check_is_allowed(board, side, order.rule, order.hex, is_assault=is_assault)
        if board.enemies_at(order.hex, side):
            raise IllegalOrderError(
                order.rule, f"{order.hex} holds enemy units", "choose another hex"
            )
        if not is_assault and order.hex not in destinations(board, side):
            message = f"{order.hex} is not a city or airfield, out of enemy zones, that you held as the impulse began"
            raise IllegalOrderError(order.rule, message, "choose another")
        if impulses.spent(board, flight := f"flight:{board.clock}:{order.hex}"):
            raise IllegalOrderError(
                order.rule, f"all that fly to {order.hex} are one mission", "join the two lines"
            )
        units = transport.passengers(board, side, order.units, order.hex)
        for unit in units:
            check_can_take_off(board, unit, order)
        if (points := cost(board, units, is_assault=is_assault)) > points_left(board, side):
            message = f"this takes {points} air transport points, and {points_left(board, side)} are left for the impulse"
            raise IllegalOrderError("Air Transport Costs", message, "send fewer")
        impulses.spend(board, "lift", points)
        impulses.spend(board, flight, 1)
        transport.embark(board, units, may_attack=is_assault)
        escorts = sorties.task_escorts(
            board, side, order.clauses, sorties.over(board, "transport", order.hex)
        )
        return Airway(
            side=side, units=names(units), escorts=escorts, hex=order.hex, is_assault=is_assault
        )

    def do(self, board: Board) -> None:
        airway = self._plan(board)
        storms = transport.storm_rolls(board, board.surviving(airway.units), airway.hex)
        board.then(*(storms if airway.is_assault else ()), airway)

    def foresee(self, board: Board) -> None:
        airway = self._plan(board)
        Touchdown(units=airway.units, hex=airway.hex, is_assault=airway.is_assault).run(board)


class Airway(Action[Board]):
    """Interceptors are assigned once the storm has turned back whom it will."""

    name = "airway"

    side: str
    units: tuple[str, ...]
    escorts: tuple[str, ...]
    hex: str
    is_assault: bool

    def run(self, board: Board) -> None:
        if not (units := names(transport.still_going(board, self.units))):
            theaters.land(board, board.surviving(self.escorts))
            return
        target = sorties.over(board, "transport", self.hex)
        theirs = Flight(fighters=sorties.interceptors(board, foe(self.side), target))
        board.emit(
            "airway",
            "Air Transport",
            side=self.side,
            units=units,
            hex=self.hex,
            escorts=self.escorts,
            interceptors=theirs.fighters,
        )
        board.then(
            *air_combat.steps(target.theater, Flight(fighters=self.escorts, load=units), theirs)
        )
        board.then(Approach(side=self.side, units=units, hex=self.hex, is_assault=self.is_assault))


class Approach(Action[Board]):
    """What air combat has done to a transport mission."""

    name = "approach"

    side: str
    units: tuple[str, ...]
    hex: str
    is_assault: bool

    def run(self, board: Board) -> None:
        units = board.surviving(self.units)
        hits, touchdown = (
            air_combat.hits(units[0]),
            Touchdown(units=self.units, hex=self.hex, is_assault=self.is_assault),
        )
        board.mark(units, theaters.HITS, None)
        if not hits:
            board.then(
                *[DropFlak(side=foe(self.side), units=self.units, hex=self.hex)] * self.is_assault,
                touchdown,
            )
            return
        board.mark(units, TURNED_BACK)
        lost = (
            0
            if hits.isdisjoint(("SH", "SX"))
            else (cost(board, units, is_assault=self.is_assault) + 1) // 2
        )
        track = f"lift-lost:{self.side}"
        board.emit(
            "turned-back",
            "Air Transport",
            [events.track(track, board.track(track, 0) + lost or None)],
            units=self.units,
            lost=lost,
        )
        if lost and self.is_assault:
            board.eliminate(units, "Airborne Assault")
        elif lost:
            disruption.inflict(board, units, 2, "Air Transport")


class DropFlak(Throw):
    name, topic = "drop-flak", "defense"

    units: tuple[str, ...]
    hex: str

    def purpose(self) -> str:
        return f"air defense over {self.hex}"

    def settle(self, board: Board, roll: Roll) -> None:
        bonus = int(self.hex in zones.of_side(board, self.side))
        cell = board.charts.air_defense["airborne assault"][roll.die + bonus - 1]
        board.emit(
            "flak",
            "Air Defense Fire",
            units=self.units,
            roll=roll.number,
            bonus=bonus,
            result=cell.value,
            source=cell.source,
        )
        if cell.value != "nil":
            board.mark(units := board.surviving(self.units), TURNED_BACK)
            disruption.inflict(board, units, 2 if cell.value == "A2D" else 1, "Airborne Assault")


class Touchdown(Action[Board]):
    name = "touchdown"

    units: tuple[str, ...]
    hex: str
    is_assault: bool

    def run(self, board: Board) -> None:
        how, rule = (
            ("dropped", "Airborne Assault") if self.is_assault else ("airlift", "Air Transport")
        )
        transport.arrive(board, transport.still_going(board, self.units), self.hex, how, rule)
