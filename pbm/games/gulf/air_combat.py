"""Air Combat, and Air Defense Fire."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict

from pbm.engine import events
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Roll, Step
from pbm.games.gulf import sorties, theaters
from pbm.games.gulf.advantage import Throw
from pbm.games.gulf.board import Board, names
from pbm.games.gulf.scenario import foe
from pbm.games.gulf.theaters import HITS


class Flight(BaseModel):
    """All that one side has in the air at one place."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    fighters: tuple[str, ...] = ()
    load: tuple[str, ...] = ()
    """Its strike or ground attack unit, or the ground units that it is transporting."""


def hits(unit: Unit) -> set[str]:
    return set(unit.marks.get(HITS, ()))


def gets_through(unit: Unit) -> bool:
    """One that is shot down and halved still performs its mission."""
    return hits(unit).isdisjoint(("A", "SX"))


def _hit(board: Board, units: Sequence[str], result: str) -> list[events.Change]:
    struck = () if result == "nil" else map(board.unit, units)
    return [events.mark(unit.id, HITS, [*unit.marks.get(HITS, ()), result]) for unit in struck]


def steps(theater: str, ours: Flight, theirs: Flight) -> list[Step[Any]]:
    if not (ours.fighters or theirs.fighters):
        return []
    return [
        FirstRound(theater=theater, flights=(ours, theirs)),
        SecondRound(theater=theater, flights=(ours, theirs)),
    ]


class FirstRound(Action[Board]):
    """The highest rating fires first. Both of a side's units fire at the enemy's best."""

    name = "first-round"

    theater: str
    flights: tuple[Flight, Flight]

    def run(self, board: Board) -> None:
        if not all(flight.fighters for flight in self.flights):
            return
        fighters = (board.unit(name) for flight in self.flights for name in flight.fighters)
        ratings = {
            unit.id: sorties.rating(board, unit, "superiority", self.theater) for unit in fighters
        }
        aims = {
            name: max(other.fighters, key=ratings.__getitem__)
            for flight, other in (self.flights, self.flights[::-1])
            for name in flight.fighters
        }
        for rating in sorted(set(ratings.values()), reverse=True):
            together: dict[str, tuple[str, ...]] = {
                name: (aims[name],) for name in ratings if ratings[name] == rating
            }
            board.then(Volley(theater=self.theater, aims=together, bonus=0))


class SecondRound(Action[Board]):
    """Only if one side alone still has fighters up."""

    name = "second-round"

    theater: str
    flights: tuple[Flight, Flight]

    def run(self, board: Board) -> None:
        left = [
            [n for n in flight.fighters if hits(board.unit(n)) <= {"H"}] for flight in self.flights
        ]
        for ours, theirs, other in zip(left, left[::-1], self.flights[::-1], strict=True):
            if ours and not theirs and other.load:
                board.then(
                    Volley(theater=self.theater, aims=dict.fromkeys(ours, other.load), bonus=1)
                )
        board.then(
            Landing(units=tuple(name for flight in self.flights for name in flight.fighters))
        )


class Volley(Action[Board]):
    """Shots at the same instant, each at the rating that its unit has now."""

    name = "volley"

    theater: str
    aims: dict[str, tuple[str, ...]]
    bonus: int

    def run(self, board: Board) -> None:
        for name in sorted(self.aims):
            unit = board.unit(name)
            if "SX" not in hits(unit) and (
                rating := sorties.rating(board, unit, "superiority", self.theater)
            ):
                board.then(
                    Shot(
                        side=unit.side,
                        unit=name,
                        rating=rating,
                        targets=self.aims[name],
                        bonus=self.bonus,
                    )
                )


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
        facts = {
            "unit": self.unit,
            "rating": self.rating,
            "targets": self.targets,
            "bonus": self.bonus,
        }
        changes = _hit(board, self.targets, cell.value)
        board.emit(
            "shot",
            "Air Combat",
            changes,
            None,
            roll=roll.number,
            result=cell.value,
            source=cell.source,
            **facts,
        )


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
        facts = {
            "units": [self.unit],
            "roll": roll.number,
            "result": cell.value,
            "source": cell.source,
        }
        board.emit("flak", "Air Defense Fire", _hit(board, [self.unit], cell.value), None, **facts)


class Landing(Action[Board]):
    name = "landing"

    units: tuple[str, ...]

    def run(self, board: Board) -> None:
        units = board.surviving(self.units)
        if down := [unit for unit in units if not hits(unit).isdisjoint(("SH", "SX"))]:
            board.emit("shot-down", "Air Combat", units=names(down))
        theaters.land(board, units)
