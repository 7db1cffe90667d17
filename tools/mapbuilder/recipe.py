"""The recipe: every choice that makes one map differ from another."""

import tomllib
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from pbm.errors import PbmError

Pair = tuple[float, float]


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Window(Table):
    numbering: str
    rows: tuple[int, int]
    columns: tuple[int, int]
    projection: str
    """A PROJ string whose unit is that of `hex_width`."""
    hex_width: float
    shift: Pair
    bounds: tuple[float, float, float, float]
    """West, south, east and north, in degrees, of an area that holds the whole window."""


class Thresholds(Table):
    land: float
    """The share of a hex that must be land for it to be a land hex."""
    coast: float
    """The share of a land hex that must be sea for it to be coast."""
    crossing: float
    """The share of a hexside that must be land for it not to be all sea."""
    islet: float
    """The area, in square hex widths, of the smallest island drawn."""
    detail: float
    """How far, in hex widths, the drawn coast may stray from the real one."""


class TerrainRule(Table):
    name: str
    at_least: dict[str, float] = {}


class Place(Table):
    name: str
    town: tuple[str, str] | None = None
    """The GeoNames name and country code."""
    airfield: str | None = None
    """The ICAO code."""
    hex: str | None = None
    why: str = ""
    label: bool = True
    features: tuple[str, ...] = ()


class River(Table):
    name: str
    feature: str
    natural_earth: tuple[str, ...] = ()
    course: tuple[Pair, ...] = ()
    """Longitudes and latitudes, for a river that Natural Earth lacks."""


class Override(Table):
    hexes: tuple[str, ...] = ()
    hexsides: tuple[str, ...] = ()
    terrain: str | None = None
    country: str | None = None
    add: tuple[str, ...] = ()
    remove: tuple[str, ...] = ()
    why: str


class Recipe(Table):
    folder: str
    header: dict[str, Any]
    """What goes into map.toml."""
    window: Window
    thresholds: Thresholds
    countries: dict[str, tuple[str, ...]]
    """The Natural Earth ADM0_A3 codes that make up each country of the period."""
    terrain: tuple[TerrainRule, ...]
    places: tuple[Place, ...] = ()
    roads: tuple[tuple[str, ...], ...] = ()
    rivers: tuple[River, ...] = ()
    overrides: tuple[Override, ...] = ()


def read_recipe(path: Path) -> Recipe:
    try:
        return Recipe.model_validate(tomllib.loads(path.read_text(encoding="utf-8")))
    except (OSError, tomllib.TOMLDecodeError, ValidationError) as error:
        raise PbmError(f"{path.name}: {error}") from error
