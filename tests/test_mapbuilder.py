"""The map builder. Its geometry needs the maps extra, and a whole build needs Natural Earth."""

import math
import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from pbm.errors import PbmError
from tools.mapbuilder.__main__ import main
from tools.mapbuilder.draft import Cell, Draft
from tools.mapbuilder.grid import Grid, numbers
from tools.mapbuilder.overrides import override_hexes, override_hexsides
from tools.mapbuilder.paths import cheapest
from tools.mapbuilder.recipe import Override, TerrainRule, read_recipe
from tools.mapbuilder.terrain import classify

ROOT = Path(__file__).resolve().parents[1]
KOREA = read_recipe(ROOT / "tools" / "mapbuilder" / "recipes" / "korea.toml")
GRID = Grid("rows-up-even-right", numbers((1, 3), (1, 3)))
ROW = math.sqrt(3) / 2


def extra(module: str):
    return pytest.importorskip(module, reason="needs the maps extra: pip install -e '.[maps]'")


@pytest.fixture
def draft() -> Draft:
    cells = {number: Cell("clear", "Red") for number in GRID.centres}
    return Draft(cells, {side: set() for side in GRID.sides})


def having(draft: Draft, feature: str) -> set[str]:
    return {" ".join(side) for side, features in draft.sides.items() if feature in features}


def test_even_rows_lie_to_the_right():
    assert GRID.locate((1.0, ROW)) == "0101"
    assert GRID.locate((1.9, 2 * ROW)) == "0201"
    assert GRID.locate((9, 9)) is None


def test_neighbours_agree_on_their_corners():
    # Six hexsides within the rows, and five between each two rows.
    assert len(GRID.sides) == 16
    for (a, b), ends in GRID.sides.items():
        assert set(ends) == set(GRID.corners(a)) & set(GRID.corners(b))


def test_the_cheapest_path_may_be_the_longer():
    costs = {("a", "c"): 3.0, ("a", "b"): 1.0, ("c", "b"): 1.0, ("y", "z"): 1.0}
    assert cheapest(costs, "a", "c") == ["a", "b", "c"]
    assert cheapest(costs, "a", "z") == []


def test_a_hex_takes_the_first_terrain_that_fits():
    rules = [TerrainRule(name="rough", at_least={"height": 500}), TerrainRule(name="clear")]
    assert classify({"height": 500}, rules) == "rough"
    assert classify({"height": 499}, rules) == "clear"
    with pytest.raises(PbmError, match="height is not measured"):
        classify({"relief": 1}, rules)
    with pytest.raises(PbmError, match="last terrain"):
        classify({"height": 0}, rules[:1])


def test_overrides_change_hexes_and_hexsides(draft):
    override_hexes(draft, [Override(hexes=("0101",), terrain="urban", add=("port",), why="")])
    override_hexsides(draft, [Override(hexsides=("0201 0101",), add=("blocked",), why="")])
    assert draft.cells["0101"] == Cell("urban", "Red", "", {"port"})
    assert having(draft, "blocked") == {"0101 0201"}


def test_a_stale_override_is_refused(draft):
    with pytest.raises(PbmError, match="removes river from 0101 0102, which has none"):
        override_hexsides(draft, [Override(hexsides=("0101 0102",), remove=("river",), why="")])
    with pytest.raises(PbmError, match="not a hexside"):
        override_hexsides(draft, [Override(hexsides=("0101 0303",), why="")])


def test_every_pin_and_override_has_a_reason():
    assert all(place.why for place in KOREA.places if place.hex)
    assert all(override.why for override in KOREA.overrides)


def test_the_projection_puts_pusan_in_its_hex():
    extra("pyproj")
    from tools.mapbuilder.projection import Projection

    projection = Projection(KOREA.window)
    point = projection.to_grid(129.04, 35.10)
    assert Grid(KOREA.window.numbering, numbers((1, 9), (36, 45))).locate(point) == "0144"
    assert projection.to_degrees(*point) == pytest.approx((129.04, 35.10))


def test_a_river_follows_the_nearest_hexsides(draft):
    shapely = extra("shapely")
    from tools.mapbuilder.rivers import lay_river

    lay_river(draft, GRID, shapely.LineString([(1.0, 1.4), (2.5, 1.2)]), "river")
    assert having(draft, "river") == {"0101 0201", "0102 0201", "0102 0202"}


def test_a_road_goes_round_the_sea(draft):
    shapely = extra("shapely")
    from tools.mapbuilder.roads import lay_roads

    draft.cells["0102"] = Cell()
    lay_roads(draft, GRID, shapely.LineString(), [["A", "B"]], {"A": "0101", "B": "0103"})
    assert having(draft, "road") == {"0101 0201", "0201 0202", "0103 0202"}


@pytest.mark.skipif("NATURAL_EARTH" not in os.environ, reason="NATURAL_EARTH names no folder")
def test_the_shipped_map_is_what_the_recipe_builds(tmp_path):
    extra("shapely")
    result = CliRunner().invoke(main, ["korea", "--out", str(tmp_path)])
    assert result.exit_code == 0, result.output
    for name in ("map.toml", "hexes.csv", "hexsides.csv", "coastline.csv"):
        assert (tmp_path / name).read_text() == (ROOT / KOREA.folder / name).read_text()
