"""24.0 What a scenario file says."""

from collections.abc import Collection
from functools import cached_property
from typing import Literal

from pydantic import BaseModel, ConfigDict

NEUTRAL = "neutral"
EAST, WEST = "east", "west"


class _Data(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Bloc(_Data):
    nations: tuple[str, ...]
    """The first leads it, and builds its ships."""
    home: str
    """The hex toward which its doctrine falls back."""


class Limit(_Data):
    """21.2, 21.3, 21.7: where a nation's mobile units may go."""

    rule: str
    countries: tuple[str, ...] = ()
    """Besides its own."""
    columns: tuple[int, int] | None = None
    binds_attacks: bool = False


class Nation(_Data):
    name: str
    countries: tuple[str, ...]
    limit: Limit | None = None
    home_supply: bool = False
    """Its units are always in supply in its own country (9.1.4, 9.1.5, 11.3)."""
    builds_in: tuple[str, ...] = ()
    """The countries in whose industry its new land units appear (17.1.2)."""
    rebuilds: bool = True
    yards: tuple[str, ...] = ()
    """The ports at which its ships appear, if not any industrial one (17.1.5, 17.1.6)."""
    follows: str = ""
    """The nation with which it enters the war (21.3.1)."""


class StartingForce(_Data):
    nation: str
    kind: str = "LAND"
    count: int = 1
    at: str = ""
    """So many in each of these hexes. Without any, the player places them."""
    option: str = ""
    stand_in: bool = False


class Ally(_Data):
    """24.2.2: a nation that joins a side on a chit of `least` or more."""

    nation: str
    side: str
    least: int
    stand_in: bool = False


class Conquest(_Data):
    """24.3.1, 24.4.1: ground that the East holds once a turn is over. 0 is before the game."""

    turn: int
    countries: tuple[str, ...] = ()
    hexes: tuple[str, ...] = ()


class Pipeline(_Data):
    """18.1, 18.2: a printed pipeline."""

    areas: tuple[str, ...]
    source: str
    """The feature of the hex where its oil is loaded, or the country from which it runs."""
    market: str
    totals: tuple[int, ...] = ()
    """An industrial hex stops for each of these that its ships fall short of. With none, it needs
    a ship in each area, or any other unbroken chain (18.3)."""
    needs: str = ""
    """The pipeline without which it is of no use."""
    links: tuple[str, ...] = ()
    """The countries in which US land units depend on it. It carries no oil if `oil` is false."""
    oil: bool = True


class Scenario(_Data):
    first_turn: int = 1
    last_turn: int
    victory: Literal["industry", "invasion", "tonnage", "ratio"]
    blocs: dict[str, Bloc]
    nations: dict[str, Nation]
    markets: dict[str, tuple[str, ...]]
    """The countries at the end of each oil pipeline."""
    pipelines: dict[str, Pipeline]
    forces: tuple[StartingForce, ...]
    added: tuple[StartingForce, ...] = ()
    absent: tuple[str, ...] = ()
    """The nations and the kinds of unit that are left out of `forces`."""
    placed_freely: dict[str, tuple[str, ...]] = {}
    """The nations whose units in `forces` the player places, with the countries open to them."""
    allies: tuple[Ally, ...] = ()
    conquests: tuple[Conquest, ...] = ()
    without: tuple[str, ...] = ()
    """The special rules that are not used."""
    no_navy: tuple[str, ...] = ()
    has_land_stage: bool = True
    has_production: bool = True

    def uses(self, rule: str) -> bool:
        return not any(rule == r or rule.startswith(f"{r}.") for r in self.without)

    def muster(self, options: Collection[str]) -> list[StartingForce]:
        listed = (f for f in self.forces if {f.nation, f.kind}.isdisjoint(self.absent))
        return [force for force in (*listed, *self.added) if force.option in ("", *options)]

    @cached_property
    def first_side(self) -> dict[str, str]:
        return {nation: side for side, bloc in self.blocs.items() for nation in bloc.nations}

    @cached_property
    def _owners(self) -> dict[str, str]:
        return {country: code for code, n in self.nations.items() for country in n.countries}

    def nation_of(self, country: str) -> str:
        """A country without armed forces is a nation of its own."""
        return self._owners.get(country, country)
