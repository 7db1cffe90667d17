"""Air Combat, and Air Defense Fire."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict

from pbm.engine import events, standing
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Roll, Step
from pbm.games.gulf import events as told
from pbm.games.gulf import sorties, theaters
from pbm.games.gulf.advantage import Throw
from pbm.games.gulf.board import Board, Mark, names
from pbm.games.gulf.orders import StandingTarget
from pbm.games.gulf.scenario import foe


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
    return [
        events.mark(unit.id, Mark.HITS, [*unit.marks.get(Mark.HITS, ()), result]) for unit in struck
    ]


def _firepower(board: Board, name: str, theater: str) -> int:
    unit = board.unit(name)
    return 0 if "SX" in hits(unit) else sorties.rating(board, unit, "superiority", theater)


def held_back(board: Board, ours: Flight, theirs: Flight) -> Flight:
    """An attacker's top cover with nothing to protect goes up only if the defender's aircraft do.

    That stands for the last steps of Ground Attack Mission Sequencing, in which he would answer.
    """
    if ours.load or theirs.load:
        return ours
    board.mark(map(board.unit, ours.fighters), Mark.TASKED, None)
    return Flight()


def steps(theater: str, ours: Flight, theirs: Flight) -> list[Step[Any]]:
    if not (ours.fighters or theirs.fighters):
        return []
    return [round_(theater=theater, flights=(ours, theirs)) for round_ in (FirstRound, SecondRound)]


class _Round(Action[Board]):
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


class FirstRound(_Round):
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


class SecondRound(_Round):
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

    unit: str
    rating: int
    targets: tuple[str, ...]
    bonus: int

    def purpose(self) -> str:
        return f"{self.unit} firing at {self.targets[0]}"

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
        board.tell(event, "Air Combat", _hit(board, self.targets, cell.value))


class AirDefense(Action[Board]):
    name = "air-defense"

    unit: str
    column: str

    def run(self, board: Board) -> None:
        if gets_through(unit := board.unit(self.unit)):
            board.then(Flak(side=foe(unit.side), unit=self.unit, column=self.column))


class Flak(Throw):
    name, topic = "flak", "defense"

    unit: str
    column: str

    def purpose(self) -> str:
        return f"air defense against {self.unit}"

    def settle(self, board: Board, roll: Roll) -> None:
        cell = board.charts.air_defense[self.column][roll.die - 1]
        event = told.Flak(
            units=[self.unit], roll=roll.number, result=cell.value, source=cell.source
        )
        board.tell(event, "Air Defense Fire", _hit(board, [self.unit], cell.value))


class Landing(Action[Board]):
    name = "landing"

    units: tuple[str, ...]

    def run(self, board: Board) -> None:
        units = board.surviving(self.units)
        if down := names(filter(theaters.is_shot_down, units)):
            board.tell(told.ShotDown(units=down), "Air Combat")
        theaters.land(board, units)
