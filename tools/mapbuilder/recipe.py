"""The recipe: every choice that makes one map differ from another."""

import math
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, model_validator

Pair = tuple[float, float]
Box = tuple[float, float, float, float]
"""West, south, east and north, in degrees. East of the date line, longitudes run on past 180."""


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Sheet(Table):
    prefix: str = ""
    """What the recipe puts before this sheet's hex numbers. In lower case, its folder."""
    title: str = ""
    offset: tuple[int, int] = (0, 0)
    """Where the sheet lies in the whole map, in axial coordinates."""


class Drift(Table):
    """A further shift, in full west of one x and fading to nothing at another."""

    shift: Pair = (0, 0)
    between: Pair = (0, 1)


class Nudge(Table):
    """Moves the geography at one point of the grid, and less and less out to a radius."""

    at: Pair
    by: Pair
    radius: float
    why: str

    @model_validator(mode="after")
    def _does_not_fold(self) -> Self:
        if not math.hypot(*self.by) <= self.radius / 2 or not self.radius:
            raise ValueError("a nudge may move the land by at most half its radius")
        return self


class Window(Table):
    numbering: str
    rows: tuple[int, int]
    columns: tuple[int, int]
    sheets: tuple[Sheet, ...] = (Sheet(),)
    """Each has the same rows and columns. Sheets may overlap."""
    projection: str
    """A PROJ string whose unit is that of `hex_width`."""
    hex_width: float
    stretch: float = 1
    """What the projection's northings are multiplied by."""
    shift: Pair
    drift: Drift = Drift()
    nudges: tuple[Nudge, ...] = ()
    """Made in order, after the drift."""
    bounds: Box
    """An area that holds the whole window."""


class Thresholds(Table):
    land: float
    """The share of a hex that must be land for it to be a land hex."""
    coast: float
    """The share of a land hex that must be open sea for it to be coast."""
    crossing: float
    """The share of a hexside that must be land for it not to be all sea."""
    straits: bool = False
    """Whether only the largest piece of land in each hex counts for a crossing."""
    channel: float | None = None
    """The share of a hexside between two coasts that must be water for ships to cross it."""
    islet: float
    """The area, in square hex widths, of the smallest island drawn."""
    lake: float | None = None
    """The area, in square hex widths, of the smallest lake that is water."""
    detail: float
    """How far, in hex widths, the drawn coast may stray from the real one."""
    samples: int = 20
    """How many times height and land cover are read across a hex."""


class Country(Table):
    codes: tuple[str, ...] = ()
    """Natural Earth's ADM0_A3 codes."""
    provinces: tuple[str, ...] = ()
    """ISO 3166-2 codes. They are taken from whichever country has them today."""


class Lake(Table):
    name: str
    outline: tuple[Pair, ...]
    why: str


class Landfill(Table):
    """A strip of new land through the centres of these hexes."""

    hexes: tuple[str, ...]
    country: str
    why: str


class Claim(Table):
    """Hexes that are land of a country however little of it they hold. With no country, sea."""

    hexes: tuple[str, ...]
    country: str = ""
    why: str


class TerrainRule(Table):
    name: str
    at_least: dict[str, float] = {}


class Place(Table):
    name: str
    town: tuple[str, str] | None = None
    """A name that GeoNames knows, and its country code."""
    airfield: str | None = None
    """The ICAO code."""
    at: Pair | None = None
    """Longitude and latitude, for a place that no gazetteer has."""
    hex: str | None = None
    why: str = ""
    label: bool = True
    features: tuple[str, ...] = ()


class Rank(Table):
    """What a town of some size makes of its hex."""

    population: int
    terrain: str | None = None
    add: tuple[str, ...] = ()


class Towns(Table):
    ranks: tuple[Rank, ...] = ()
    """A town takes the first rank that it reaches."""
    weights: dict[str, float] = {}
    """What today's populations are multiplied by, by country code."""


class River(Table):
    """Anything that runs along hexsides, so a mountain crest too."""

    name: str
    feature: str
    natural_earth: tuple[str, ...] = ()
    course: tuple[Pair, ...] = ()
    """Longitudes and latitudes, for a river that Natural Earth lacks."""
    ends: tuple[Pair, Pair] | None = None
    """Where to start and stop, for only a part of the river."""
    frontier: bool = False
    """Whether it should keep to a border near it, though the hexes have moved the border."""


class Area(Table):
    name: str = ""
    box: Box | None = None
    outline: tuple[Pair, ...] = ()
    countries: tuple[str, ...] = ()
    terrain: str | None = None
    add: tuple[str, ...] = ()


class Layer(Table):
    """Areas that exclude one another: a hex takes the first that holds its centre."""

    name: str
    having: tuple[str, ...] = ()
    """If given, only hexes with one of these features or terrains are looked at."""
    areas: tuple[Area, ...]


class Inset(Table):
    """Countries copied from a map that is already built."""

    folder: str
    prefix: str
    countries: tuple[str, ...]


class Override(Table):
    hexes: tuple[str, ...] = ()
    hexsides: tuple[str, ...] = ()
    terrain: str | None = None
    country: str | None = None
    name: str | None = None
    add: tuple[str, ...] = ()
    remove: tuple[str, ...] = ()
    why: str


class Rim(Table):
    """The features of land hexes at the edge of the window."""

    all: tuple[str, ...] = ()
    west: tuple[str, ...] = ()


Routes = tuple[tuple[str, ...], ...]
"""Each route runs through its stops in order. A stop is a place or a hex."""


class Recipe(Table):
    folder: str
    header: dict[str, Any]
    """What goes into map.toml."""
    window: Window
    thresholds: Thresholds
    countries: dict[str, Country]
    lakes: tuple[Lake, ...] = ()
    landfills: tuple[Landfill, ...] = ()
    claims: tuple[Claim, ...] = ()
    terrain: tuple[TerrainRule, ...]
    places: tuple[Place, ...] = ()
    towns: Towns = Towns()
    layers: tuple[Layer, ...] = ()
    rivers: tuple[River, ...] = ()
    insets: tuple[Inset, ...] = ()
    primary_rail: Routes = ()
    secondary_rail: Routes = ()
    roads: Routes = ()
    passes: Routes = ()
    """Highways that are not drawn, but make a pass of each mountain hex on their way."""
    rim: Rim = Rim()
    overrides: tuple[Override, ...] = ()
