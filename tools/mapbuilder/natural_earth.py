"""Natural Earth's 1:10m layers, cut to a window and projected onto its grid."""

from collections.abc import Collection
from pathlib import Path

import shapefile
import shapely
from shapely.affinity import translate
from shapely.geometry import shape

from pbm.errors import PbmError

from .projection import Projection
from .recipe import Window

_Feature = tuple[str, shapely.Geometry]
_OVERLAP = 0.9999
"""Land cut at the date line is brought round not quite a full turn, so that no crack is left."""


class NaturalEarth:
    def __init__(self, folder: Path, window: Window) -> None:
        self._folder = folder
        self._bounds = window.bounds
        self._projection = Projection(window)
        self._layers: dict[str, list[_Feature]] = {}

    def country(self, codes: Collection[str]) -> shapely.Geometry:
        return self._merge(self._select("admin_0_countries", "ADM0_A3", codes))

    def provinces(self, codes: Collection[str]) -> shapely.Geometry:
        return self._merge(self._select("admin_1_states_provinces_lakes", "iso_3166_2", codes))

    def lakes(self) -> shapely.Geometry:
        return self._merge(self._select("lakes", "featurecla", ["Lake", "Alkaline Lake"]))

    def river(self, names: Collection[str]) -> shapely.Geometry:
        return self._merge(self._select("rivers_lake_centerlines", "name", names))

    def roads(self) -> shapely.Geometry:
        """Ferry routes are left out."""
        return self._gather(self._select("roads", "featurecla", ["Road"]))

    def railways(self) -> shapely.Geometry:
        return self._gather(self._select("railroads", "featurecla", ["Railroad"]))

    def _merge(self, parts: list[shapely.Geometry]) -> shapely.Geometry:
        return self._project(shapely.union_all(parts))

    def _gather(self, lines: list[shapely.Geometry]) -> shapely.Geometry:
        """Far quicker than a union, which would find every crossing."""
        parts = [part for part in shapely.get_parts(lines) if part.geom_type == "LineString"]
        return self._project(shapely.MultiLineString(parts))

    def _project(self, geometry: shapely.Geometry) -> shapely.Geometry:
        # Long straight edges must bend with the projection.
        whole = shapely.segmentize(geometry, 0.25)
        return shapely.make_valid(
            shapely.transform(whole, self._projection.to_grid, interleaved=False)
        )

    def _select(self, layer: str, column: str, values: Collection[str]) -> list[shapely.Geometry]:
        if layer not in self._layers:
            self._layers[layer] = self._read(layer, column)
        found = [feature for feature in self._layers[layer] if feature[0] in values]
        if not found:
            raise PbmError(f"{layer} has nothing in the window whose {column} is in {values}")
        return [geometry for _, geometry in found]

    def _read(self, layer: str, column: str) -> list[_Feature]:
        name = f"ne_10m_{layer}.shp"
        path = min(self._folder.rglob(name), default=None)
        if path is None:
            raise PbmError(f"there is no {name} under {self._folder}; see docs/referee/maps.md")
        west, south, east, north = self._bounds
        found = []
        with shapefile.Reader(str(path), encodingErrors="replace") as reader:
            # What lies beyond the date line is brought round to longitudes over 180.
            for turn in (0, 360) if east > 180 else (0,):
                box = west - turn, south, east - turn, north
                for item in reader.iterShapeRecords(fields=[column], bbox=box):
                    if item.shape.points:
                        inside = shapely.make_valid(shape(item.shape)) & shapely.box(*box)
                        if not inside.is_empty:
                            found.append((item.record[column], translate(inside, turn * _OVERLAP)))
        return found
