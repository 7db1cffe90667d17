"""The position of a classic game, in its own words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cached_property

from pbm.engine import events
from pbm.engine.grid.hexmap import HexMap, Source
from pbm.engine.letter import IllegalOrderError
from pbm.engine.play import cached
from pbm.engine.position import Position, Unit
from pbm.engine.world import Cell, Column, World
from pbm.games.classic.model.counters import Counter, Face, read_counters
from pbm.games.classic.model.ground import Ground
from pbm.games.classic.model.settings import Condition, Settings
from pbm.wargame import zones
from pbm.wargame.board import OpenlyMarked
from pbm.wargame.odds import ResultsTable
from pbm.wargame.victory import Control

UNPLACED, WAITING, ELIMINATED, OFF_MAP = "unplaced", "waiting", "eliminated", "off-map"
NO_EFFECT = "-"


class Mark(StrEnum):
    REDUCED = "reduced"
    FOUGHT = "fought"
    DISPLACED = "displaced"


@dataclass(frozen=True)
class Setting:
    """All that no play changes."""

    sides: tuple[str, ...]
    map: HexMap
    rules: Settings
    ground: Ground
    counters: dict[str, Counter]
    source: Source

    @classmethod
    def of(cls, world: World) -> "Setting":
        ground = Ground(world.map, rules := Settings.model_validate(world.scenario))
        counters = read_counters(world.chart("counters"), world.sides, ground.gazetteer)
        return cls(world.sides, world.map, rules, ground, counters, world.source)

    @cached_property
    def table(self) -> ResultsTable:
        def column(label: str, results: Iterable[str]) -> Column:
            return Column(label, tuple(Cell(value=r, source=self.source) for r in results))

        table, rows = self.rules.table, [row.split() for row in self.rules.table.die]
        columns = [column(label, (row[n] for row in rows)) for n, label in enumerate(table.columns)]
        is_void = self.rules.combat.below_table == "no-effect"
        below = column(f"under {table.columns[0]}", NO_EFFECT * 6) if is_void else None
        return ResultsTable([Fraction(odds) for odds in table.least], columns, below)

    @cached_property
    def objectives(self) -> frozenset[str]:
        victory = self.rules.victory
        named = (*(prize.at for prize in victory.hexes), *(t.holds for t in victory.thresholds))
        return frozenset[str]().union(*map(self.ground.hexes, named))

    @cached_property
    def contested(self) -> frozenset[str]:
        """The hexes whose holder matters."""
        depots = (self.ground.hexes(each.also_at) for each in self.rules.replacements.values())
        return self.objectives.union(*depots)

    @cached_property
    def owners(self) -> dict[str, str]:
        held = self.rules.holds.items()
        return {hex_: side for side, places in held for hex_ in self.ground.hexes(places)}


class Board(OpenlyMarked):
    def __init__(self, position: Position, setting: Setting) -> None:
        super().__init__(position)
        self.setting, self.sides, self.map = setting, setting.sides, setting.map
        self.rules, self.ground = setting.rules, setting.ground
        self._control = Control("held", setting.rules.victory.rule)

    def foe(self, side: str) -> str:
        return self.sides[side == self.sides[0]]

    def counter(self, unit: Unit) -> Counter:
        return self.setting.counters[unit.counter]

    def steps_left(self, unit: Unit) -> tuple[Face, ...]:
        return self.counter(unit).faces[Mark.REDUCED in unit.marks :]

    def face(self, unit: Unit) -> Face:
        return self.steps_left(unit)[0]

    def own(self, side: str, name: str) -> Unit:
        if (unit := self.unit(name)).side != side:
            raise IllegalOrderError("", f"{name} is not yours", "leave it out")
        return unit

    def is_on_map(self, unit: Unit) -> bool:
        return unit.place in self.map.hexes

    def on_map(self, side: str) -> list[Unit]:
        return [u for u in self.position.units.values() if u.side == side and self.is_on_map(u)]

    def at(self, place: str, side: str) -> list[Unit]:
        return [unit for unit in self.position.at(place) if unit.side == side]

    def room(self, hex_: str) -> int:
        return self.rules.stacking.limit - len(self.position.at(hex_))

    @cached(reads="units")
    def enemy_hexes(self, side: str) -> frozenset[str]:
        return frozenset(unit.place for unit in self.on_map(self.foe(side)))

    @cached(reads="units")
    def enemy_zones(self, side: str) -> frozenset[str]:
        return zones.covered(self.enemy_hexes(side), self.ground.contact.__getitem__)

    @property
    def conditions(self) -> list[Condition]:
        return [each for each in self.rules.conditions if self.turn in each.turns]

    def holder(self, hex_: str) -> str | None:
        return self._control.captor(self, hex_) or self.setting.owners.get(hex_)

    def occupy(self, unit: Unit, path: Sequence[str]) -> None:
        """A hex is held by whoever entered it last."""
        for hex_ in (
            h for h in path if h in self.setting.contested and self.holder(h) != unit.side
        ):
            self._control.capture(self, hex_, unit.side, self.setting.owners.get(hex_))

    def go(self, unit: Unit, path: Sequence[str], how: str, rule: str) -> None:
        moved = Moved(unit=unit.id, start=unit.place, path=path, how=how)
        self.emit(moved, rule, [events.place(unit.id, path[-1])])
        self.occupy(unit, path)


class Moved(events.Public):
    unit: str
    start: str
    path: Sequence[str]
    how: str


def names(units: Iterable[Unit]) -> tuple[str, ...]:
    return tuple(unit.id for unit in units)
