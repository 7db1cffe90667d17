"""Air Transport and Airborne Assault."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.letter import IllegalOrderError
from pbm.engine.order_steps import OrderStep
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Roll
from pbm.games.gulf.model import events as told
from pbm.games.gulf.model.board import WAITING, Board, Mark, names
from pbm.games.gulf.model.orders import Airlift, Drop
from pbm.games.gulf.model.scenario import foe
from pbm.games.gulf.rules import borders, impulses, movement, new_units, transport, weather, zones
from pbm.games.gulf.rules.advantage import Throw
from pbm.games.gulf.rules.air import missions, theaters
from pbm.games.gulf.rules.air.missions import Flight

ASSAULT_FACTOR, SHOT_DOWN_DISRUPTIONS = 2, 2
_FLAK_DISRUPTIONS = {"AD": 1, "A2D": 2}
_LIFT, _OUT = "lift", "leave it out"
AIRLIFT, ASSAULT = "Air Transport", "Airborne Assault"


def _points_lost(board: Board, side: str) -> int:
    return int(board.track(f"lift-lost:{side}", 0))


def points_left(board: Board, side: str) -> int:
    """For this impulse."""
    fleet = board.scenario.lift[side] - _points_lost(board, side)
    return max(fleet - impulses.spent(board, _LIFT), 0)


def cost(board: Board, units: Sequence[Unit], *, is_assault: bool) -> int:
    points = sum(counter.points * counter.kind.lift for counter in map(board.counter, units))
    return points * ASSAULT_FACTOR if is_assault else points


def airfields(board: Board, side: str) -> frozenset[str]:
    """The cities and airfields that are out of enemy zones."""
    return (board.cities() | board.ground.having("airfield")).difference(zones.against(board, side))


def destinations(board: Board, side: str) -> list[str]:
    fields = airfields(board, side)
    return sorted(h for h in fields if borders.was_friendly_all_impulse(board, side, h))


def check_can_take_off(board: Board, unit: Unit, order: Airlift | Drop) -> None:
    movement.check_has_not_moved(unit)
    if isinstance(order, Drop) and not board.counter(unit).can("airborne"):
        raise IllegalOrderError(order.rule, f"{unit.id} is not airborne", _OUT)
    if unit.place == WAITING and not new_units.gate_of(board, unit).by_air:
        raise IllegalOrderError("New Units", f"{unit.id} does not come by air", "use `enter`")
    if unit.place != WAITING and unit.place not in airfields(board, unit.side):
        message = f"{unit.id} is not in a city or airfield that is out of enemy zones"
        raise IllegalOrderError(order.rule, message, _OUT)
    skies = (weather.at(board, hex_) for hex_ in (unit.place, order.hex) if hex_ != WAITING)
    if weather.SEVERE in skies:
        message = "no transport flies in severe storms"
        raise IllegalOrderError("Weather Effects", message, "drop this line")


class Airlifting(OrderStep[Board]):
    name = "airlifting"

    order: Airlift | Drop

    @property
    def _is_assault(self) -> bool:
        return isinstance(self.order, Drop)

    def _claim_destination(self, board: Board) -> None:
        hex_, rule = self.order.hex, self.order.rule
        transport.check_is_allowed(board, self.side, rule, hex_, is_assault=self._is_assault)
        if board.enemies_at(hex_, self.side):
            raise IllegalOrderError(rule, f"{hex_} holds enemy units", "choose another hex")
        if not self._is_assault and hex_ not in destinations(board, self.side):
            what = "a city or airfield, out of enemy zones, that you held as the impulse began"
            raise IllegalOrderError(rule, f"{hex_} is not {what}", "choose another")
        if impulses.spent(board, flight := f"flight:{board.clock}:{hex_}"):
            message = f"all that fly to {hex_} are one mission"
            raise IllegalOrderError(rule, message, "join the two lines")
        impulses.spend(board, flight, 1)

    def _pay(self, board: Board, units: Sequence[Unit]) -> None:
        points = cost(board, units, is_assault=self._is_assault)
        if points > (left := points_left(board, self.side)):
            message = f"this takes {points} air transport points, and {left} are left"
            message += " for the impulse"
            raise IllegalOrderError("Air Transport Costs", message, "send fewer")
        impulses.spend(board, _LIFT, points)

    def _plan(self, board: Board) -> "Airway":
        order, side, hex_, is_assault = self.order, self.side, self.order.hex, self._is_assault
        self._claim_destination(board)
        units = transport.passengers(board, side, order.units, hex_)
        for unit in units:
            check_can_take_off(board, unit, order)
        self._pay(board, units)
        transport.embark(board, units, may_attack=is_assault)
        target = missions.over(board, "transport", hex_)
        cover = missions.task_escorts(board, side, order.clauses, target)
        return Airway(side=side, units=names(units), escorts=cover, hex=hex_, is_assault=is_assault)

    def do(self, board: Board) -> None:
        airway = self._plan(board)
        if self._is_assault:
            board.then(*transport.storm_rolls(board, board.surviving(airway.units), airway.hex))
        board.then(airway)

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
        target = missions.over(board, "transport", self.hex)
        ours = Flight(fighters=self.escorts, load=units)
        enemy = missions.interceptors(board, foe(self.side), target)
        event = told.Airway(
            side=self.side, units=units, hex=self.hex, escorts=self.escorts, interceptors=enemy
        )
        board.emit(event, AIRLIFT)
        board.then(*missions.air_combat(target.theater, ours, Flight(fighters=enemy)))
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
        is_hit, is_shot_down = missions.hits(units[0]), theaters.is_shot_down(units[0])
        board.mark(units, Mark.HITS, None)
        if is_hit:
            self._turn_back(board, units, is_shot_down=is_shot_down)
            return
        if self.is_assault:
            board.then(DropFlak(side=foe(self.side), units=self.units, hex=self.hex))
        board.then(Touchdown(units=self.units, hex=self.hex, is_assault=self.is_assault))

    def _turn_back(self, board: Board, units: Sequence[Unit], *, is_shot_down: bool) -> None:
        lost = (cost(board, units, is_assault=self.is_assault) + 1) // 2 if is_shot_down else 0
        total = _points_lost(board, self.side) + lost
        change = events.track(f"lift-lost:{self.side}", total or None)
        board.mark(units, Mark.TURNED_BACK)
        board.emit(told.TurnedBack(units=self.units, lost=lost), AIRLIFT, [change])
        impulses.spend(board, _LIFT, -lost)  # they were among those spent, and count once
        if is_shot_down and self.is_assault:
            board.eliminate(units, ASSAULT)
        elif is_shot_down:
            board.disrupt(units, SHOT_DOWN_DISRUPTIONS, AIRLIFT)


class DropFlak(Throw):
    name, topic = "drop-flak", "defense"
    label = "air defense over {hex}"

    units: tuple[str, ...]
    hex: str

    def settle(self, board: Board, roll: Roll) -> None:
        bonus = int(self.hex in zones.of_side(board, self.side))
        cell = board.charts.air_defense["airborne assault"][roll.die + bonus - 1]
        event = told.Flak(
            units=self.units, roll=roll.number, bonus=bonus, result=cell.value, source=cell.source
        )
        board.emit(event, "Air Defense Fire")
        if count := _FLAK_DISRUPTIONS.get(cell.value):
            board.mark(units := board.surviving(self.units), Mark.TURNED_BACK)
            board.disrupt(units, count, ASSAULT)


class Touchdown(Action[Board]):
    name = "touchdown"

    units: tuple[str, ...]
    hex: str
    is_assault: bool

    def run(self, board: Board) -> None:
        how, rule = ("dropped", ASSAULT) if self.is_assault else ("airlift", AIRLIFT)
        transport.arrive(board, transport.still_going(board, self.units), self.hex, how, rule)
