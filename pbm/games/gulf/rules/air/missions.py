"""Missions: who may fly one, who goes up to meet it, Air Combat and Air Defense Fire.

The side that is not writing answers by its standing orders, which are secret.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from pbm.engine import events, standing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order, StandingWaiver, of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Roll, Step
from pbm.games.gulf.model import events as told
from pbm.games.gulf.model.board import Board, Mark, names
from pbm.games.gulf.model.orders import Escort, StandingIntercept, StandingSupport, StandingTarget
from pbm.games.gulf.model.scenario import NATO, PACT, SOVIET, US, foe
from pbm.games.gulf.rules import morale, weather
from pbm.games.gulf.rules.advantage import Throw
from pbm.games.gulf.rules.air import theaters
from pbm.games.gulf.rules.air.theaters import AVAILABLE
from pbm.games.gulf.rules.borders import IRAN

Threat = Literal["deep", "strikes", "transport", "battles"]

_LARGEST_FLIGHT = 2
_OUT = "leave it out"


class Target(BaseModel):
    """Where a mission goes."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    threat: Threat
    theater: str
    hex: str = ""
    troops: tuple[str, ...] = ()
    """For a battle: the ground units of both sides."""


def over(board: Board, threat: Threat, hex_: str, troops: Sequence[Unit] = ()) -> Target:
    return Target(threat=threat, theater=board.ground.theater[hex_], hex=hex_, troops=names(troops))


def _has_the_heart(board: Board, unit: Unit, target: Target, *, intercepts: bool) -> bool:
    """Shaken, and Demoralized."""
    if (state := morale.of(board, unit)) is None:
        return True
    if target.threat == "battles":
        troops = map(board.unit, target.troops)
        kin = [other for other in troops if board.code(other) == board.code(unit)]
        return bool(kin) if state == morale.SHAKEN else any(map(board.is_at_home, kin))
    is_home = bool(target.hex) and board.is_at_home(unit, target.hex)
    if state == morale.SHAKEN:
        return intercepts or (target.threat == "strikes" and is_home)
    return intercepts and is_home


def _closed_sky(board: Board, unit: Unit, target: Target) -> IllegalOrderError | None:
    """The limits of the diplomacy game bind aircraft as they do troops."""
    country = board.ground.country.get(target.hex)
    is_soviet = country and board.scenario.government.get(country) == SOVIET
    if is_soviet and unit.side == NATO and not board.war_turn:
        message = "NATO flies no mission in the Soviet Union before the war"
        return IllegalOrderError("Pre-war Turns", message, _OUT)
    is_superpower = board.code(unit) in (US, SOVIET)
    if country == IRAN and is_superpower and board.since(f"invade:{unit.side}") is None:
        message = f"{unit.id} cannot fly in Iran until you have played Invade/Intervene"
        return IllegalOrderError("Diplomacy Phase", message, _OUT)
    return None


def check_may_fly(board: Board, unit: Unit, target: Target) -> None:
    """For all but interceptors."""
    if not _has_the_heart(board, unit, target, intercepts=False):
        state = str(morale.of(board, unit))
        raise IllegalOrderError(state.title(), f"the nation of {unit.id} is {state}", _OUT)
    if target.threat == "deep" and board.aircraft(unit).range == "short":
        message = f"{unit.id} has too short a range for a deep strike"
        raise IllegalOrderError("Missions", message, _OUT)
    if error := _closed_sky(board, unit, target):
        raise error


def task(board: Board, side: str, name: str, target: Target, mission: str) -> Unit:
    """Give a strike or a ground attack mission to a unit in the available box."""
    unit = board.own(side, name, air=True)
    theaters.check_is_ready(board, unit, target.theater, mission)
    check_may_fly(board, unit, target)
    board.mark([unit], Mark.TASKED)
    return unit


def task_escorts(
    board: Board, side: str, clauses: Sequence[Order], target: Target
) -> tuple[str, ...]:
    """Once a letter is accepted, a mission goes on without an escort that cannot fly."""
    escorts: list[Unit] = []
    for name in (name for clause in of_type(Escort, clauses) for name in clause.units):
        try:
            unit = board.own(side, name, air=True)
            _check_may_escort(board, unit, target, escorts)
            escorts.append(unit)
        except IllegalOrderError:
            if board.strict:
                raise
    board.mark(escorts, Mark.TASKED)
    return names(escorts)


def _most_escorts(board: Board, side: str, target: Target) -> int:
    # The Pact used to declare its deep strikes before NATO had contested the air.
    is_undecided = board.predates(2) and target.threat == "deep" and side == PACT
    return _LARGEST_FLIGHT if is_undecided else theaters.flight_size(board, side, target.theater)


def _check_may_escort(board: Board, unit: Unit, target: Target, others: Sequence[Unit]) -> None:
    if unit in others or unit not in theaters.patrols(board, unit.side, target.theater):
        box = f"the air superiority box of {target.theater}"
        message = f"{unit.id} is not in {box}, or has a mission"
        raise IllegalOrderError("Air Superiority Allocation", message, _OUT)
    check_may_fly(board, unit, target)
    if len(others) == _most_escorts(board, unit.side, target):
        message = f"{unit.id} is one escort too many"
        raise IllegalOrderError("Missions", message, "it is one, or two with air superiority")


def halvings(unit: Unit) -> int:
    return sum(hit in ("H", "SH") for hit in unit.marks.get(Mark.HITS, ()))


def halved(value: int, times: int) -> int:
    """All halving is done before rounding, and a half rounds up."""
    divisor = 1 << times
    return (2 * value + divisor) // (2 * divisor)


def rating(board: Board, unit: Unit, mission: str, theater: str, is_wooded: bool = False) -> int:
    """The weather comes first."""
    value = weather.rating_in(board, theater, board.aircraft(unit).ratings[mission])
    return halved(value, halvings(unit) + is_wooded)


def _is_waived(board: Board, side: str, what: str) -> bool:
    return any(order.what == what for order in standing.of_kind(board, side, StandingWaiver))


def _in_turn(
    board: Board, able: Sequence[Unit], listed: Sequence[str], mission: str, theater: str
) -> list[Unit]:
    """Those that a standing order lists, or else the best first."""
    if listed:
        return [unit for name in dict.fromkeys(listed) for unit in able if unit.id == name]
    return sorted(able, key=lambda unit: (-rating(board, unit, mission, theater), unit.id))


def _may_intercept(board: Board, unit: Unit, target: Target) -> bool:
    is_willing = _has_the_heart(board, unit, target, intercepts=True)
    return is_willing and not _closed_sky(board, unit, target)


def interceptors(board: Board, side: str, target: Target) -> tuple[str, ...]:
    """Or, over a battle, the defender's top cover."""
    order = next(iter(standing.of_kind(board, side, StandingIntercept)), StandingIntercept())
    is_wanted = not order.threats or target.threat in order.threats
    if not is_wanted or _is_waived(board, side, "intercept"):
        return ()
    patrols = theaters.patrols(board, side, target.theater)
    able = [unit for unit in patrols if _may_intercept(board, unit, target)]
    ranked = _in_turn(board, able, order.units, "superiority", target.theater)
    flight = ranked[: theaters.flight_size(board, side, target.theater)]
    board.mark(flight, Mark.TASKED)
    return names(flight)


def defensive_support(board: Board, side: str, target: Target) -> tuple[str, ...]:
    order = next(iter(standing.of_kind(board, side, StandingSupport)), StandingSupport())
    is_wanted = not order.hexes or target.hex in order.hexes
    if not is_wanted or _is_waived(board, side, "support"):
        return ()
    available = theaters.in_box(board, side, AVAILABLE)
    for unit in _in_turn(board, available, order.units, "ground attack", target.theater):
        # A mission might cost it the transfer that its owner has ordered.
        if order.units or Mark.BOUND not in unit.marks:
            with suppress(IllegalOrderError):
                return (task(board, side, unit.id, target, "ground attack").id,)
    return ()


class Flight(BaseModel):
    """All that one side has in the air at one place."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    fighters: tuple[str, ...] = ()
    load: tuple[str, ...] = ()
    """Its strike or ground attack unit, or the ground units that it is transporting."""


def hits(unit: Unit) -> set[str]:
    return set(unit.marks.get(Mark.HITS, ()))


def gets_through(unit: Unit) -> bool:
    """One that is shot down and halved still performs its mission."""
    return hits(unit).isdisjoint(("A", "SX"))


def _hit(board: Board, units: Sequence[str], result: str) -> list[events.Change]:
    struck = () if result == "nil" else map(board.unit, units)
    return [events.mark(u.id, Mark.HITS, [*u.marks.get(Mark.HITS, ()), result]) for u in struck]


def _firepower(board: Board, name: str, theater: str) -> int:
    unit = board.unit(name)
    return 0 if "SX" in hits(unit) else rating(board, unit, "superiority", theater)


def held_back(board: Board, ours: Flight, theirs: Flight) -> Flight:
    """An attacker's top cover with nothing to protect goes up only if the defender's aircraft do.

    That stands for the last steps of Ground Attack Mission Sequencing, in which he would answer.
    """
    if ours.load or theirs.load:
        return ours
    board.mark(map(board.unit, ours.fighters), Mark.TASKED, None)
    return Flight()


def air_combat(theater: str, ours: Flight, theirs: Flight) -> list[Step[Any]]:
    if not (ours.fighters or theirs.fighters):
        return []
    return [round_(theater=theater, flights=(ours, theirs)) for round_ in (FirstRound, SecondRound)]


class _AirCombat(Action[Board]):
    theater: str
    flights: tuple[Flight, Flight]

    def facing(self) -> tuple[tuple[Flight, Flight], ...]:
        """Each flight, with its enemy."""
        return self.flights, self.flights[::-1]

    def fighters(self) -> tuple[str, ...]:
        return tuple(name for flight in self.flights for name in flight.fighters)


def _quarry(board: Board, side: str, enemies: Sequence[str], ratings: Mapping[str, int]) -> str:
    """The side that fires chooses between two fighters, by its standing order."""
    order = next(iter(standing.of_kind(board, side, StandingTarget)), StandingTarget())
    by_rating = (min if order.which == "weakest" else max)(enemies, key=ratings.__getitem__)
    return next((name for name in order.units if name in enemies), by_rating)


class FirstRound(_AirCombat):
    """The highest rating fires first. Both of a side's units fire at the same enemy."""

    name = "first-round"

    def run(self, board: Board) -> None:
        if not all(flight.fighters for flight in self.flights):
            return
        ratings = {name: _firepower(board, name, self.theater) for name in self.fighters()}
        aims: dict[str, tuple[str, ...]] = {}
        for ours, theirs in self.facing():
            side = board.unit(ours.fighters[0]).side
            aims |= dict.fromkeys(ours.fighters, (_quarry(board, side, theirs.fighters, ratings),))
        for rating in sorted(set(ratings.values()), reverse=True):
            together = {name: aim for name, aim in aims.items() if ratings[name] == rating}
            board.then(Volley(theater=self.theater, aims=together, bonus=0))


def _still_up(board: Board, flight: Flight) -> list[str]:
    return [name for name in flight.fighters if hits(board.unit(name)) <= {"H"}]


class SecondRound(_AirCombat):
    """Only if one side alone still has fighters up."""

    name = "second-round"

    def run(self, board: Board) -> None:
        for ours, theirs in self.facing():
            hunters = _still_up(board, ours)
            if hunters and theirs.load and not _still_up(board, theirs):
                aims = dict.fromkeys(hunters, theirs.load)
                board.then(Volley(theater=self.theater, aims=aims, bonus=1))
        board.then(Landing(units=self.fighters()))


class Volley(Action[Board]):
    """Shots at the same instant, each at the rating that its unit has now."""

    name = "volley"

    theater: str
    aims: dict[str, tuple[str, ...]]
    bonus: int

    def run(self, board: Board) -> None:
        for name, aim in sorted(self.aims.items()):
            if rating := _firepower(board, name, self.theater):
                side = board.unit(name).side
                board.then(Shot(side=side, unit=name, rating=rating, targets=aim, bonus=self.bonus))


class Shot(Throw):
    name, topic = "shot", "air"
    label = "{unit} firing at {targets[0]}"

    unit: str
    rating: int
    targets: tuple[str, ...]
    bonus: int

    def settle(self, board: Board, roll: Roll) -> None:
        table = board.charts.air_combat
        cell = table[str(min(self.rating, len(table)))][roll.die + self.bonus - 1]
        event = told.Shot(
            unit=self.unit,
            rating=self.rating,
            targets=self.targets,
            bonus=self.bonus,
            roll=roll.number,
            result=cell.value,
            source=cell.source,
        )
        board.emit(event, "Air Combat", _hit(board, self.targets, cell.value))


class AirDefense(Action[Board]):
    name = "air-defense"

    unit: str
    column: str

    def run(self, board: Board) -> None:
        if gets_through(unit := board.unit(self.unit)):
            board.then(Flak(side=foe(unit.side), unit=self.unit, column=self.column))


class Flak(Throw):
    name, topic = "flak", "defense"
    label = "air defense against {unit}"

    unit: str
    column: str

    def settle(self, board: Board, roll: Roll) -> None:
        cell = board.charts.air_defense[self.column][roll.die - 1]
        units = [self.unit]
        event = told.Flak(units=units, roll=roll.number, result=cell.value, source=cell.source)
        board.emit(event, "Air Defense Fire", _hit(board, units, cell.value))


class Landing(Action[Board]):
    name = "landing"

    units: tuple[str, ...]

    def run(self, board: Board) -> None:
        units = board.surviving(self.units)
        if down := names(filter(theaters.is_shot_down, units)):
            board.emit(told.ShotDown(units=down), "Air Combat")
        theaters.land(board, units)
