"""18.0 What a scenario file says: the sides, their nations and forces, and how those arrive."""

from collections.abc import Collection
from functools import cached_property
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

NEUTRAL = "neutral"
"""Stands for the alliance, and for the side, of a nation that has joined nobody (16.11)."""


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


class Force(_Data):
    counter: str
    units: str
    """Their names, with spaces between."""
    at: str = ""
    """The hexes where they set up or arrive. Without any, they set up in their own country."""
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

    kind: Literal["port", "airbase", "city", "west-edge", "railhead"]
    countries: tuple[str, ...] = ()
    hexes: tuple[str, ...] = ()


class Replacements(_Data):
    alliance: str
    nation: str = ""
    """The one nation that may spend them."""
    turn: int
    mechanized: int = 0
    infantry: int = 0


class OffMapBase(_Data):
    """An airbase of any size, `distance` hexes beyond a hex of the map."""

    nation: str
    beyond: str
    distance: int


class Scenario(_Data):
    special: str
    turns: int
    sheet: str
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

    def under(self, options: Collection[str]) -> Self:
        """Without the forces of the options that were not taken."""
        forces = tuple(f for f in self.forces if not f.option or f.option in options)
        return self.model_copy(update={"forces": forces})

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
