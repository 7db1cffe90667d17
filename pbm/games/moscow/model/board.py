"""The position in this game's words, and the points at which a scenario's rules may differ."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from pbm.engine import events
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order
from pbm.engine.play import Play, cached
from pbm.engine.position import Position, Unit
from pbm.engine.steps import Step
from pbm.engine.world import World
from pbm.games.moscow.model.charts import Charts
from pbm.games.moscow.model.counters import Counter, Mark
from pbm.games.moscow.model.events import Eliminated
from pbm.games.moscow.model.ground import Ground
from pbm.games.moscow.model.scenario import NEUTRAL, Scenario
from pbm.wargame.board import unmarking
from pbm.wargame.victory import Control

# The boxes off the map.
UNPLACED, WAITING, ALOFT, ELIMINATED = "unplaced", "waiting", "aloft", "eliminated"
COUNTERMIX = "countermix"
CAMOUFLAGED = "camouflaged"
"""On a side's view: where the other sides' units are that it cannot see (14.0)."""

NOWHERE: frozenset[str] = frozenset()

CONTROL = Control("captured", rule="18.4")
HOLDERS = "side", CONTROL.track
"""The families of tracks that say who holds a hex."""

_LASTING_MARKS = (Mark.WARTIME, Mark.FACE, Mark.REBEL)
_SAMURAI_ATTACK, _SAMURAI_DEFENSE = 9, 1  # 13.4

_WHY_ABSENT = {
    UNPLACED: "is not set up yet",
    WAITING: "has not arrived",
    ALOFT: "is in the air without a base",
    ELIMINATED: "has been eliminated",
    COUNTERMIX: "is not in play",
    CAMOUFLAGED: "is out of sight",
}


class Ban(NamedTuple):
    """Countries that a unit may not enter."""

    countries: frozenset[str]
    rule: str
    reason: str


Outcome = tuple[str | Sequence[str] | None, dict[str, object]]
"""The winner, the winners or None for a draw, and the facts that decide it."""


class SpecialRules(ABC):
    """Each default is the standard rule."""

    compulsion = ""
    """The rule behind `must_attack`."""
    must_close = False
    """Units that must attack must first go up to the enemy. If not, only those in his zones do."""
    limits_the_trans_siberian = True
    any_fighter_boards = False
    """13.12: naval units take more than their own air units."""
    closed_airspace: tuple[str, ...] = ()

    @abstractmethod
    def winner(self, board: "Board") -> Outcome: ...

    def standing(self, board: "Board") -> dict[str, object]:
        """How the sides stand toward victory, for the reports."""
        return {}

    def end_of_turn(self, board: "Board") -> Sequence[Step[Any]]:
        return ()

    def before_replacements(self, board: "Board", side: str) -> Sequence[Step[Any]]:
        return ()

    def start_of_turn(self, board: "Board") -> Sequence[Step[Any]]:
        return ()

    def after_collapse(self, board: "Board", hexes: Sequence[str]) -> Sequence[Step[Any]]:
        """A collapse has taken the HQs from these hexes."""
        return ()

    def pinned(self, board: "Board", side: str) -> Collection[str]:
        """The units that may not move in a movement phase that begins now."""
        return ()

    def note_entry(self, board: "Board", side: str, hexes: Sequence[str]) -> None:
        """The side's land units have entered these hexes."""
        return

    def check_leaving(self, board: "Board", leavers: Sequence[tuple[Unit, str]]) -> None:
        """Raise IllegalOrderError if these units, as they stand, may not all go to these places."""
        return

    def check_setup(self, board: "Board", side: str) -> None:
        """Raise IllegalOrderError if the side's deployment as a whole is not allowed."""
        return

    def price_of_war(self, board: "Board", side: str) -> tuple[str, str] | None:
        """If a hostile act of the side's would now start the war: the rule, and what it costs."""
        return None

    def hostile_act(self, board: "Board", side: str, order: Order | None) -> None:
        """The side attacks, flies a mission or crosses a border."""
        return

    def hexes_to_avoid(self, board: "Board", side: str) -> Collection[str]:
        """Where a unit should not pass unless its orders say so."""
        return ()

    def bans(self, board: "Board", unit: Unit) -> Iterator[Ban]:
        """Where a unit may not move of its own will."""
        return iter(())

    def check_may_attack(self, board: "Board", unit: Unit) -> None:
        return

    def must_attack(self, board: "Board", side: str) -> bool:
        """Whether the side's units that are near the enemy are bound to attack this turn."""
        return False

    def is_compelled(self, board: "Board", unit: Unit) -> bool:
        """Whether a unit must attack, on a turn when its side must."""
        return Mark.BOUND in unit.marks

    def column_shift(self, board: "Board", side: str) -> int:
        """How far to the right the side's attacks move on the Combat Results Table."""
        return 0

    def is_denied_supply(self, board: "Board", unit: Unit) -> bool:
        return False

    def is_mountain(self, board: "Board", unit: Unit) -> bool:
        """Whether a unit counts as mountain infantry without bearing the symbol."""
        return False

    def urban_defense(self, board: "Board", unit: Unit) -> Fraction | None:
        """A multiple that replaces the terrain chart's."""
        return None

    def check_arrival(self, board: "Board", unit: Unit) -> None:
        """Raise IllegalOrderError if a reinforcement whose turn has come is still not due."""
        return

    def may_arrive_in(self, board: "Board", unit: Unit, country: str) -> bool:
        return True


@dataclass(frozen=True)
class Setting:
    """All that stays the same throughout a game."""

    world: World
    ground: Ground
    charts: Charts
    scenario: Scenario
    special: SpecialRules
    options: frozenset[str]
    mask: Callable[["Board", str], Position]
    """Makes a side's view in fog."""

    @cached_property
    def land_counters(self) -> frozenset[str]:
        return frozenset(name for name, counter in self.charts.counters.items() if counter.is_land)

    @cached_property
    def allies(self) -> dict[str, tuple[str, ...]]:
        """20.2: the US and the Chinese alliances, to each other."""
        sides, details = self.world.sides, self.scenario.sides
        invaders = [side for side in sides if sides[2:] and details[side].alliance != "Soviet"]
        return {
            side: tuple(other for other in invaders if side in invaders and other != side)
            for side in (*sides, NEUTRAL)
        }

    @cached_property
    def opposed(self) -> dict[str, tuple[str, ...]]:
        return {
            side: tuple(other for other in self.world.sides if other not in (side, *allies))
            for side, allies in self.allies.items()
        }


class Board(Play):
    def __init__(self, position: Position, setting: Setting) -> None:
        super().__init__(position)
        self.sides, self.map = setting.world.sides, setting.world.map
        self.ground = setting.ground
        self.charts = setting.charts
        self.scenario = setting.scenario
        self.special = setting.special
        self.options = setting.options
        self._opposed, self._allies = setting.opposed, setting.allies
        self._counters, self._first_side = setting.charts.counters, setting.scenario.first_side
        self._land_counters = setting.land_counters
        self.has_fog, self._mask = setting.scenario.fog, setting.mask

    def mark(self, units: Iterable[Unit], mark: Mark, rule: str, value: object = True) -> None:
        self.change(*(events.mark(unit.id, mark, value) for unit in units), rule=rule)

    def unmark(self, units: Iterable[Unit], mark: Mark, rule: str) -> None:
        if changes := clearing(units, mark):
            self.change(*changes, rule=rule)

    def view_for(self, side: str) -> Position:
        return self._mask(self, side) if self.has_fog else super().view_for(side)

    def opposed(self, side: str) -> tuple[str, ...]:
        """Its foes, and those that were until they sued for peace."""
        return self._opposed[side]

    @cached(reads=("peace",))
    def foes(self, side: str) -> tuple[str, ...]:
        against = () if self.is_at_peace(side) else self.opposed(side)
        return tuple(other for other in against if not self.is_at_peace(other))

    def allies(self, side: str) -> tuple[str, ...]:
        return self._allies[side]

    def foe(self, side: str) -> str:
        """The one side against it. The Soviet Player of a campaign has two."""
        (only,) = self.opposed(side)
        return only

    def phasing_against(self, side: str) -> str:
        """4.3: whose player-turn a side is answering."""
        return self.track("phasing") or self.foe(side)

    def is_at_peace(self, side: str) -> bool:
        return f"peace:{side}" in self.position.tracks  # 20.4

    def side_for(self, alliance: str) -> str:
        return next(side for side in self.sides if self.alliance(side) == alliance)

    def home(self, side: str) -> str:
        return self.scenario.sides[side].home

    def alliance(self, side: str) -> str:
        return NEUTRAL if side == NEUTRAL else self.scenario.sides[side].alliance

    def side_of(self, nation: str) -> str:
        return self.position.tracks.get(f"side:{nation}") or self._first_side[nation]

    def stance(self, nation: str) -> str | None:
        """16.42: what a Warsaw Pact nation rolled for its reliability."""
        return self.position.tracks.get(f"stance:{nation}")

    def is_roused(self, nation: str) -> bool:
        return f"roused:{nation}" in self.position.tracks

    def _is_being_left(self, nation: str) -> bool:
        """16.42: its units are neutral, and its ground is still Soviet for one player-turn."""
        return self.stance(nation) == "neutrality" and f"side:{nation}" not in self.position.tracks

    def nations_being_left(self) -> list[str]:
        return [nation for nation in self.scenario.first_side if self._is_being_left(nation)]

    def is_neutral(self, nation: str) -> bool:
        return self.side_of(nation) == NEUTRAL or self._is_being_left(nation)

    @cached(reads=("side",))
    def neutral_countries(self) -> frozenset[str]:
        """Those that belong to neither side."""
        nations = self.scenario.nation_of_country.items()
        return frozenset(country for country, nation in nations if self.side_of(nation) == NEUTRAL)

    @cached(reads=("side", "stance"))
    def inviolate_countries(self) -> frozenset[str]:
        """Those that join the enemy of whoever crosses their border."""
        nations = self.scenario.nation_of_country.items()
        return frozenset(country for country, nation in nations if self.is_neutral(nation))

    def neutral_hexes_for(self, unit: Unit, but: str = "") -> frozenset[str]:
        """Where the unit would violate a neutral, other than the one that a hex is in."""
        allowed = map(self.ground.country.get, (unit.place, but))
        return self.ground.within(self.inviolate_countries().difference(allowed))

    def surviving(self, names: Iterable[str]) -> list[Unit]:
        return [unit for name in names if (unit := self.unit(name)).place != ELIMINATED]

    def counter(self, unit: Unit) -> Counter:
        """The side of the counter that is face up."""
        if not unit.marks:
            return self._counters[unit.counter]
        front = self._counters[unit.marks.get(Mark.FACE, unit.counter)]
        if front.wartime and Mark.WARTIME in unit.marks:
            return front.wartime
        if Mark.SAMURAI in unit.marks:
            return replace(front, attack=_SAMURAI_ATTACK, defense=_SAMURAI_DEFENSE)
        return front.reduced if front.reduced and Mark.REDUCED in unit.marks else front

    def nation(self, unit: Unit) -> str:
        return self._counters[unit.counter].nation

    def air_to_air(self, unit: Unit) -> int:
        return self.counter(unit).defense if self.is_air(unit) else 1  # 13.21

    def is_dropping(self, unit: Unit) -> bool:
        """13.21: an airborne division in flight is neither a land unit nor an air unit."""
        return Mark.MISSION in unit.marks and not self.is_air(unit)

    def _is_on_land(self, unit: Unit) -> bool:
        return unit.counter in self._land_counters and Mark.MISSION not in unit.marks

    def kind(self, unit: Unit) -> str:
        return self._counters[unit.counter].kind

    def is_air(self, unit: Unit) -> bool:
        return self._counters[unit.counter].is_air

    @cached(reads="side")
    def units_of(self, side: str) -> Sequence[Unit]:
        return [unit for unit in self.position.units.values() if unit.side == side]

    @cached(reads="side")
    def land_units(self, side: str) -> Sequence[Unit]:
        land, counters, mission = self.ground.land, self._land_counters, Mark.MISSION
        return [
            unit
            for unit in self.position.units.values()
            if unit.side == side
            and unit.counter in counters
            and unit.place in land
            and mission not in unit.marks
        ]

    @cached(reads="side")
    def land_hexes(self, side: str) -> frozenset[str]:
        """Those that hold its land units."""
        return frozenset([unit.place for unit in self.land_units(side)])

    def boxed(self, side: str) -> list[Unit]:
        """Its land units on the Strategic Movement Grid."""
        units = (unit for box in self.scenario.grid for unit in self.land_at(box))
        return [unit for unit in units if unit.side == side]

    def ships(self, side: str) -> list[Unit]:
        units = self.units_of(side) if self.scenario.grid else ()
        return [u for u in units if u.place in self.ground.sea and not self.is_air(u)]

    @cached(reads="side")
    def air_units(self, side: str) -> Sequence[Unit]:
        """Those that have a base, whether they stand on it or are flying a mission from it."""
        return [u for u in self.units_of(side) if u.place not in _WHY_ABSENT and self.is_air(u)]

    def land_at(self, hex_: str) -> list[Unit]:
        return [unit for unit in self.position.at(hex_) if self._is_on_land(unit)]

    def air_at(self, place: str) -> list[Unit]:
        """The air units based here. One that is flying a mission keeps its room."""
        return [unit for unit in self.position.at(place) if self.is_air(unit)]

    def grounded_at(self, place: str) -> list[Unit]:
        return [unit for unit in self.air_at(place) if not self.mission(unit)]

    def enemies_at(self, hex_: str, side: str) -> list[Unit]:
        foes = self.foes(side)
        return [u for u in self.position.at(hex_) if u.side in foes and self._is_on_land(u)]

    def targets_at(self, hex_: str, side: str) -> list[Unit]:
        """The land units, enemy or neutral, that a side could attack."""
        others = (unit for unit in self.land_at(hex_) if unit.side != side)
        return [unit for unit in others if unit.side in (NEUTRAL, *self.foes(side))]

    def strangers_at(self, hex_: str, side: str) -> list[Unit]:
        """The units that keep a side from stopping in a hex (5.12). An enemy's air units flee."""
        others = [unit for unit in self.position.at(hex_) if unit.side != side]
        fleeing = (NEUTRAL, *self.foes(side)) if others else ()
        return [unit for unit in others if self._is_on_land(unit) or unit.side not in fleeing]

    def enemy_hexes(self, side: str) -> frozenset[str]:
        return NOWHERE.union(*map(self.land_hexes, self.foes(side)))

    def target_hexes(self, side: str) -> frozenset[str]:
        return self.enemy_hexes(side) | self.land_hexes(NEUTRAL)

    def hexes_at_peace(self, side: str) -> set[str]:
        """20.4: those held by an enemy that has sued."""
        return self._hexes_of(set(self.opposed(side)) - set(self.foes(side)))

    def closed_hexes(self, side: str) -> frozenset[str]:
        """Those that its land units cannot even pass through."""
        fleets = {ship.place for foe in self.opposed(side) for ship in self.ships(foe)}
        return self.target_hexes(side).union(self.hexes_at_peace(side), fleets)

    def allied_hexes(self, side: str) -> set[str]:
        """20.2: those that its units may pass through, and not stop in."""
        return self._hexes_of(self.allies(side))

    def _hexes_of(self, sides: Iterable[str]) -> set[str]:
        return {unit.place for side in sides for unit in self.units_of(side)} & self.ground.land

    def mission(self, unit: Unit) -> str | None:
        """The hex over which a unit is flying."""
        return unit.marks.get(Mark.MISSION)

    def home_side(self, hex_: str) -> str | None:
        """The side whose country the hex is in."""
        nation = self.ground.nation[hex_]
        return nation and self.side_of(nation)

    def holder(self, hex_: str) -> str | None:
        """6.22, 18.4: the side whose land units were last in a hex worth holding."""
        return CONTROL.captor(self, hex_) or self.home_side(hex_)

    def is_friendly(self, hex_: str, side: str) -> bool:
        return (holder := self.holder(hex_)) == side or holder in self.allies(side)

    @cached(reads=HOLDERS)
    def friendly(self, side: str) -> frozenset[str]:
        """Those of the hexes worth holding that the side or an ally holds."""
        return NOWHERE.union(*map(self.held, (side, *self.allies(side))))

    @cached(reads=HOLDERS)
    def held(self, side: str) -> frozenset[str]:
        """The hexes worth holding of which the side is the `holder`."""
        captors = CONTROL.captors(self)
        taken = (hex_ for hex_, captor in captors.items() if captor == side)
        return self._prizes_at_home(side).difference(captors).union(taken)

    @cached(reads=("side",))
    def _prizes_at_home(self, side: str) -> frozenset[str]:
        return frozenset(hex_ for hex_ in self.ground.prizes if self.home_side(hex_) == side)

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
        changes = unmarking((self.unit(unit.id) for unit in units), _LASTING_MARKS)
        if not self.scenario.sheet:  # 15.13: a replacement returns to the same half of the map
            fallen = (self.unit(u.id) for u in units if self.unit(u.id).place in self.ground.land)
            changes += [events.mark(u.id, Mark.FELL, self.ground.half_of(u.place)) for u in fallen]
        changes += [events.place(unit.id, ELIMINATED) for unit in units]
        self.emit(Eliminated(units=names(units), cause=cause), rule, changes)


def clearing(units: Iterable[Unit], *marks: Mark) -> list[events.Change]:
    """The changes that take off those of the marks that the units have."""
    return [events.mark(unit.id, m, None) for unit in units for m in marks if m in unit.marks]


def names(units: Iterable[Unit]) -> list[str]:
    return [unit.id for unit in units]
