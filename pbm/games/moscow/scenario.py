"""18.0 What a scenario file says: the sides, their forces, and where they draw supply."""

from functools import cached_property

from pydantic import BaseModel, ConfigDict


class _Data(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Side(_Data):
    alliance: str
    countries: tuple[str, ...]
    home: str
    """The hex that the side must keep, and toward which its doctrine falls back."""


class Force(_Data):
    side: str
    counter: str
    units: str
    """Their names, with spaces between."""
    turn: int = 0
    """The game-turn on which they may arrive; 0 for those that set up."""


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
    forces: tuple[Force, ...]
    supply: dict[str, tuple[str, ...]]
    bases: dict[str, OffMapBase] = {}

    @cached_property
    def force_of(self) -> dict[str, Force]:
        return {unit: force for force in self.forces for unit in force.units.split()}

    @cached_property
    def side_of_country(self) -> dict[str, str]:
        return {country: name for name, side in self.sides.items() for country in side.countries}
