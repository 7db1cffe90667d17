"""The position in this game's words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pbm.engine import events
from pbm.engine.hexmap import HexMap
from pbm.engine.letter import IllegalOrderError
from pbm.engine.play import Play
from pbm.engine.position import Position, Unit
from pbm.games.moscow.charts import Charts
from pbm.games.moscow.counters import Counter
from pbm.games.moscow.ground import Ground
from pbm.games.moscow.scenario import Scenario
from pbm.games.moscow.special import SpecialRules

# The boxes off the map.
UNPLACED, WAITING, ALOFT, ELIMINATED = "unplaced", "waiting", "aloft", "eliminated"

_WHY_ABSENT = {
    UNPLACED: "is not set up yet",
    WAITING: "has not arrived",
    ALOFT: "is in the air without a base",
    ELIMINATED: "has been eliminated",
}


@dataclass(frozen=True)
class Setting:
    """All that stays the same throughout a game."""

    sides: tuple[str, ...]
    map: HexMap
    ground: Ground
    charts: Charts
    scenario: Scenario
    special: SpecialRules


class Board(Play):
    def __init__(self, position: Position, setting: Setting) -> None:
        super().__init__(position)
        self.sides = setting.sides
        self.map = setting.map
        self.ground = setting.ground
        self.charts = setting.charts
        self.scenario = setting.scenario
        self.special = setting.special

    def foe(self, side: str) -> str:
        return next(other for other in self.sides if other != side)

    def home(self, side: str) -> str:
        return self.scenario.sides[side].home

    def unit(self, name: str) -> Unit:
        return self.position.units[name]

    def surviving(self, names: Iterable[str]) -> list[Unit]:
        return [unit for name in names if (unit := self.unit(name)).place != ELIMINATED]

    def counter(self, unit: Unit) -> Counter:
        """The side of the counter that is face up."""
        front = self.charts.counters[unit.counter]
        return front.reduced if front.reduced and "reduced" in unit.marks else front

    def is_air(self, unit: Unit) -> bool:
        return self.charts.counters[unit.counter].is_air

    def units_of(self, side: str) -> list[Unit]:
        return [unit for unit in self.position.units.values() if unit.side == side]

    def land_units(self, side: str) -> list[Unit]:
        return [u for u in self.units_of(side) if u.place in self.map.hexes and not self.is_air(u)]

    def air_units(self, side: str) -> list[Unit]:
        """Those that have a base, whether they stand on it or are flying a mission from it."""
        return [u for u in self.units_of(side) if u.place not in _WHY_ABSENT and self.is_air(u)]

    def land_at(self, hex_: str) -> list[Unit]:
        return [unit for unit in self.position.at(hex_) if not self.is_air(unit)]

    def air_at(self, place: str) -> list[Unit]:
        """The air units based here. One that is flying a mission keeps its room."""
        return [unit for unit in self.position.at(place) if self.is_air(unit)]

    def grounded_at(self, place: str) -> list[Unit]:
        return [unit for unit in self.air_at(place) if not self.mission(unit)]

    def enemies_at(self, hex_: str, side: str) -> list[Unit]:
        """The land units that keep a side out of a hex (5.12)."""
        return [unit for unit in self.land_at(hex_) if unit.side != side]

    def enemy_hexes(self, side: str) -> set[str]:
        return {unit.place for unit in self.land_units(self.foe(side))}

    def mission(self, unit: Unit) -> str | None:
        """The hex over which an air unit is flying."""
        return unit.marks.get("mission")

    def home_side(self, hex_: str) -> str | None:
        """The side whose country the hex is in."""
        return self.scenario.side_of_country.get(self.map.hexes[hex_].country)

    def holder(self, hex_: str) -> str | None:
        """6.22, 18.4: the side whose land units were last in a city, port or airbase."""
        captor: str | None = self.position.tracks.get(f"captured:{hex_}")
        return captor or self.home_side(hex_)

    def own(self, side: str, name: str, rule: str) -> Unit:
        """A unit of the writer's, wherever it is."""
        unit = self.unit(name)
        if unit.side != side:
            raise IllegalOrderError(rule, f"{name} is not your unit", "name one of your own")
        return unit

    def in_play(self, side: str, name: str, rule: str) -> Unit:
        """A unit of the writer's that can be given orders."""
        unit = self.own(side, name, rule)
        if unit.place in _WHY_ABSENT:
            raise IllegalOrderError(rule, f"{name} {_WHY_ABSENT[unit.place]}", "leave it out")
        return unit

    def eliminate(self, units: Sequence[Unit], rule: str, cause: str) -> None:
        if not units:
            return
        changes = [events.mark(u.id, mark, None) for u in units for mark in sorted(u.marks)]
        changes += [events.place(unit.id, ELIMINATED) for unit in units]
        self.emit("eliminated", rule, changes, units=names(units), cause=cause)


def names(units: Iterable[Unit]) -> list[str]:
    return [unit.id for unit in units]
