"""Natural Earth's 1:10m layers, cut to a window and projected onto its grid."""

from collections.abc import Collection
from pathlib import Path

import shapefile
import shapely
from shapely.geometry import shape

from pbm.errors import PbmError

from .projection import Projection
from .recipe import Window


class NaturalEarth:
    def __init__(self, folder: Path, window: Window) -> None:
        self._folder = folder
        self._bounds = window.bounds
        self._projection = Projection(window)

    def country(self, codes: Collection[str]) -> shapely.Geometry:
        return self._select("admin_0_countries", "ADM0_A3", codes)

    def river(self, names: Collection[str]) -> shapely.Geometry:
        return self._select("rivers_lake_centerlines", "name", names)

    def roads(self) -> shapely.Geometry:
        """Ferry routes are left out."""
        return self._select("roads", "featurecla", ["Road"])

    def _select(self, layer: str, column: str, values: Collection[str]) -> shapely.Geometry:
        name = f"ne_10m_{layer}.shp"
        path = min(self._folder.rglob(name), default=None)
        if path is None:
            raise PbmError(f"there is no {name} under {self._folder}; see docs/maps.md")
        with shapefile.Reader(str(path)) as reader:
            found = [
                shapely.make_valid(shape(item.shape)).intersection(shapely.box(*self._bounds))
                for item in reader.iterShapeRecords(fields=[column], bbox=self._bounds)
                if item.record[column] in values
            ]
        if not found:
            raise PbmError(f"{name} has nothing in the window whose {column} is in {values}")
        # Long straight edges must bend with the projection.
        whole = shapely.segmentize(shapely.union_all(found), 0.25)
        return shapely.transform(whole, self._projection.to_grid, interleaved=False)
