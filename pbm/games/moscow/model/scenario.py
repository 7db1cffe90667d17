"""18.0 What a scenario file says: the sides, their nations and forces, and how those arrive."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

NEUTRAL = "neutral"
"""Stands for the alliance, and for the side, of a nation that has joined nobody (16.11)."""

UNKNOWN = "?"
"""Stands for the nation of a camouflaged unit (14.0)."""

FOG, NO_FOG = "fog", "no-fog"


class _Data(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Side(_Data):
    alliance: str
    home: str
    """The hex toward which the side's doctrine falls back."""
    airlift: int = 0
    """The Personnel Points that it may move by air in a turn (9.5)."""


class Nation(_Data):
    alliance: str
    countries: tuple[str, ...] = ()
    pact_capital: str = ""
    """The name of its capital on the map, if it is in the Warsaw Pact (16.3)."""
    reliability: int = 0
    """What is added to its roll on the Reliability Table (16.42)."""
    supplies_itself: bool = False
    """It draws on its own cities, and not on its alliance (19.36)."""
    guest_of: tuple[str, ...] = ()
    """Countries out of play whose airbases are the only ones that it may use (19.27)."""
    untried: bool = False
    """In fog its land units start untried, all but the army HQs (11.9)."""
    befriends: str = "US"
    """For a neutral: the alliance that shares its set-up with the Soviet Player, and that it
    joins if he violates it (16.12)."""


class Force(_Data):
    counter: str
    units: str
    """Their names, with spaces between."""
    at: str = ""
    """The hexes, or the box, where they set up or arrive. Without any, they set up freely."""
    within: tuple[str, ...] = ()
    """The countries and regions open to a free set-up. Without any, their own country."""
    sheet: str = ""
    """The one sheet open to a free set-up."""
    carries: str = ""
    """For a naval unit: the air unit that comes with it (13.12)."""
    turn: int = 0
    """The game-turn on which they may arrive; 0 for those that set up."""
    via: str = ""
    """The name of the gate by which they arrive."""
    moves: int = 0
    """Their movement points before the game (19.22)."""
    mechanized: bool = False
    """Those points are spent at mechanized costs, whatever the unit."""
    option: str = ""
    stand_in: bool = False
    """The rulebook does not say which counter of its pool this unit is."""


class Gate(_Data):
    """15.2: the friendly places of one kind, or some hexes, in any of some countries."""

    kind: Literal["port", "airbase", "city", "west-edge", "east-edge", "railhead"]
    countries: tuple[str, ...] = ()
    hexes: tuple[str, ...] = ()


class Replacements(_Data):
    alliance: str
    nation: str = ""
    """The one nation that may spend them."""
    turn: int
    until: int = 0
    """The last turn on which they come again."""
    mechanized: int = 0
    infantry: int = 0


class Quota(_Data):
    """22.5: how many eliminated units of some types return on each turn."""

    alliance: str
    kinds: tuple[str, ...]
    units: int
    nation: str = ""


class Box(_Data):
    """9.6: a box of the Strategic Movement Grid."""

    area: str
    country: str
    """Or a region. National policy decides who may enter."""
    ports: str = ""
    """The map's word for the ports under its heading."""
    sea: tuple[str, ...] = ()
    overland: tuple[str, ...] = ()
    """Each route is listed at one of its ends."""
    gateway: tuple[str, ...] = ()
    """The hexes by which units march between it and the map (9.3)."""
    drops_on: tuple[str, ...] = ()
    """The sheets that its airborne units can reach (13.26)."""
    beyond: str = ""
    distance: int = 0
    """If its air units can fly missions: it lies so many hexes beyond that hex."""


class Front(_Data):
    """The order of battle of one sheet, with hexes that do not name the sheet."""

    forces: tuple[Force, ...]
    replacements: tuple[Replacements, ...]


class OffMapBase(_Data):
    """An airbase of any size, `distance` hexes beyond a hex of the map."""

    nation: str
    beyond: str
    distance: int


class Scenario(_Data):
    special: str
    turns: int
    sheet: str = ""
    """Empty where the map joins all four."""
    sides: dict[str, Side]
    nations: dict[str, Nation]
    forces: tuple[Force, ...]
    regions: dict[str, tuple[str, ...]] = {}
    gates: dict[str, Gate] = {}
    replacements: tuple[Replacements, ...] = ()
    supply: dict[str, tuple[str, ...]] = {}
    """Cities that replace all of a nation's usual sources (21.4)."""
    bases: dict[str, OffMapBase] = {}
    margin: int = 0
    """The lead in Victory Points that the first player needs."""

    fronts: dict[str, Front] = {}
    """By sheet. They are added to `forces`, which overrides them (20.1)."""
    grid: dict[str, Box] = {}
    quotas: tuple[Quota, ...] = ()
    fog: bool = False
    stacking: int = 3
    supply_line: int = 1
    """8.0 and 6.0, which 22.6 changes."""

    def under(self, options: Collection[str]) -> Self:
        """With its fronts joined, and without the forces of the options that were not taken."""
        forces = (*self._forces_of_fronts(), *self.forces)
        theirs = (due for front in self.fronts.values() for due in front.replacements)
        settled = {
            "forces": tuple(f for f in forces if not f.option or f.option in options),
            "replacements": (*theirs, *self.replacements),
            "fronts": {},
            "nations": {**self.nations, UNKNOWN: Nation(alliance=UNKNOWN)},
            "fog": FOG in options or (self.fog and NO_FOG not in options),
        }
        return self.model_copy(update=settled)

    def _forces_of_fronts(self) -> Iterator[Force]:
        """20.1: the US reinforcements of the scenarios give way to those of the campaign."""
        own = {name for force in self.forces for name in force.units.split()}
        for sheet, front in self.fronts.items():
            for force in front.forces:
                units = " ".join(name for name in force.units.split() if name not in own)
                at = " ".join(sheet + hex_ for hex_ in force.at.split())
                if units and not (force.turn and units.startswith("US-")):
                    yield force.model_copy(update={"units": units, "at": at})

    @property
    def is_for_capitals(self) -> bool:
        """21.4: they alone decide the game."""
        return self.special == "korea"

    @cached_property
    def force_of(self) -> dict[str, Force]:
        return {unit: force for force in self.forces for unit in force.units.split()}

    @cached_property
    def first_side(self) -> dict[str, str]:
        """The side on which each nation starts. One whose alliance is absent is out of play."""
        sides = {NEUTRAL: NEUTRAL} | {side.alliance: name for name, side in self.sides.items()}
        return {code: sides[n.alliance] for code, n in self.nations.items() if n.alliance in sides}

    @cached_property
    def nation_of_country(self) -> dict[str, str]:
        """The countries that are in play."""
        return {c: code for code in self.first_side for c in self.nations[code].countries}

    def countries(self, names: Collection[str]) -> frozenset[str]:
        """With each region replaced by its countries."""
        return frozenset(c for name in names for c in self.regions.get(name, (name,)))
