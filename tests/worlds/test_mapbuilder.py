"""The map builder. Its geometry needs the maps extra, and a whole build needs Natural Earth."""

import math
import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from pbm.errors import PbmError
from tools.mapbuilder.__main__ import main
from tools.mapbuilder.draft import Cell, Draft
from tools.mapbuilder.edges import mark_rim, part_islands
from tools.mapbuilder.grid import Grid, numbers
from tools.mapbuilder.overrides import override_hexes, override_hexsides
from tools.mapbuilder.passes import open_passes
from tools.mapbuilder.paths import Graph
from tools.mapbuilder.reading import read_recipe
from tools.mapbuilder.recipe import (
    Area,
    Claim,
    Layer,
    Nudge,
    Override,
    Rim,
    River,
    Sheet,
    TerrainRule,
)
from tools.mapbuilder.terrain import classify

ROOT = Path(__file__).resolve().parents[2]
RECIPES = ROOT / "tools" / "mapbuilder" / "recipes"
KOREA, SHEETS = read_recipe(RECIPES / "korea.toml"), read_recipe(RECIPES / "sheets")
WORLD, GULF = read_recipe(RECIPES / "world"), read_recipe(RECIPES / "gulf")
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
    assert GRID.nearest((1.0, ROW), GRID.centres) == "0101"
    assert GRID.nearest((1.9, 2 * ROW), GRID.centres) == "0201"
    assert GRID.nearest((9, 9), GRID.centres) is None


def test_neighbours_agree_on_their_corners():
    # Six hexsides within the rows, and five between each two rows.
    assert len(GRID.sides) == 16
    for (a, b), ends in GRID.sides.items():
        assert set(ends) == set(GRID.corners(a)) & set(GRID.corners(b))


def test_the_cheapest_path_may_be_the_longer():
    graph = Graph({("a", "c"): 3.0, ("a", "b"): 1.0, ("c", "b"): 1.0, ("y", "z"): 1.0})
    assert graph.cheapest("a", "c", lambda node: node != "b") == ["a", "c"]
    assert graph.cheapest("a", "c") == ["a", "b", "c"]
    assert graph.cheapest("a", "z") == []


def test_a_hex_takes_the_first_terrain_that_fits():
    rules = [TerrainRule(name="rough", at_least={"height": 500}), TerrainRule(name="clear")]
    assert classify({"height": 500}, rules) == "rough"
    assert classify({"height": 499}, rules) == "clear"
    with pytest.raises(PbmError, match="height is not measured"):
        classify({"relief": 1}, rules)
    with pytest.raises(PbmError, match="last terrain"):
        classify({"height": 0}, rules[:1])


def test_overrides_change_hexes_and_hexsides(draft):
    override_hexes(draft, GRID, [Override(hexes=("0101",), terrain="urban", add=("port",), why="")])
    override_hexsides(draft, GRID, [Override(hexsides=("0201 0101",), add=("blocked",), why="")])
    assert draft.cells["0101"] == Cell("urban", "Red", "", {"port"})
    assert having(draft, "blocked") == {"0101 0201"}


def test_a_stale_override_is_refused(draft):
    with pytest.raises(PbmError, match="removes river from 0101 0102, which has none"):
        override_hexsides(
            draft, GRID, [Override(hexsides=("0101 0102",), remove=("river",), why="")]
        )
    with pytest.raises(PbmError, match="not a hexside"):
        override_hexsides(draft, GRID, [Override(hexsides=("0101 0303",), why="")])


@pytest.mark.parametrize(
    "recipe", [KOREA, SHEETS, WORLD, GULF], ids=["korea", "sheets", "world", "gulf"]
)
def test_every_pin_and_override_has_a_reason(recipe):
    assert all(place.why for place in recipe.places if place.hex)
    assert all(item.why for item in (*recipe.overrides, *recipe.landfills, *recipe.lakes))
    assert all(item.why for item in (*recipe.claims, *recipe.window.nudges))


def test_a_sea_hex_takes_a_feature_but_no_country(draft):
    draft.cells["0101"] = Cell()
    override_hexes(draft, GRID, [Override(hexes=("0101",), add=("holding",), why="")])
    assert draft.cells["0101"].features == {"holding"}
    with pytest.raises(PbmError, match="0101, which is sea"):
        override_hexes(draft, GRID, [Override(hexes=("0101",), country="Red", why="")])


def test_a_nudge_may_not_fold_the_map():
    with pytest.raises(ValueError, match="at most half its radius"):
        Nudge(at=(1, 1), by=(0.6, 0), radius=1, why="")


@pytest.mark.parametrize("degrees", [(-157.9, 21.3), (129.0, 35.1), (151.2, -33.9), (186.8, 64.4)])
def test_the_nudged_projection_can_be_undone(degrees):
    extra("pyproj")
    from tools.mapbuilder.projection import Projection

    projection = Projection(WORLD.window)
    assert projection.to_degrees(*projection.to_grid(*degrees)) == pytest.approx(degrees)


def red_land(*box: float):
    shapely = extra("shapely")
    from tools.mapbuilder.geography import Geography

    land = shapely.box(*box)
    return Geography({"Red": land}, land, land)


@pytest.mark.parametrize(
    ("hexes", "country", "refusal"),
    [
        (("0101",), "Japon", "Japon, which is not a country"),
        (("0101", "0101"), "Japan", "0101 is claimed twice"),
        (("0303",), "Japan", "0303, which has no land"),
    ],
)
def test_a_mistaken_claim_is_refused(hexes, country, refusal):
    geography = red_land(0, 0, 1.2, 1.2)
    from tools.mapbuilder.land import survey

    recipe = WORLD.model_copy(update={"claims": (Claim(hexes=hexes, country=country, why=""),)})
    with pytest.raises(PbmError, match=refusal):
        survey(recipe, GRID, geography)


def test_an_isthmus_bars_ships(draft):
    geography = red_land(1.55, 0, 1.65, 4)
    from tools.mapbuilder.land import bar_ships

    for number in ("0101", "0102", "0103"):
        draft.cells[number].features.add("coast")
    bar_ships(draft, GRID, geography, 0.02)
    assert having(draft, "land") == {"0101 0102"}


def test_overlapping_sheets_share_their_hexes():
    sheets = (Sheet(prefix="UP", offset=(-1, 2)), Sheet(prefix="LO"))
    grid = Grid("rows-up-even-right", numbers((1, 3), (1, 3)), sheets)
    assert len(grid.centres) == 15
    assert grid.find("LO0302") == "UP0102"
    with pytest.raises(PbmError, match="LO0402, which is not in the window"):
        grid.find("LO0402")


def test_a_recipe_in_a_folder_sets_nothing_twice(tmp_path):
    for name in ("a.toml", "b.toml"):
        (tmp_path / name).write_text('roads = []\nfolder = "here"\n')
    with pytest.raises(PbmError, match="another file has already set folder"):
        read_recipe(tmp_path)


def test_the_greater_of_a_kind_is_kept(draft):
    draft.cells["0101"].features = {"major-port", "minor-port", "minor-airbase"}
    draft.keep_the_greater()
    assert draft.cells["0101"].features == {"major-port", "minor-airbase"}


@pytest.mark.parametrize("degrees", [(13.4, 52.5), (92.9, 56.0), (131.9, 43.1), (186.8, 64.4)])
def test_the_drifting_projection_can_be_undone(degrees):
    extra("pyproj")
    from tools.mapbuilder.projection import Projection

    projection = Projection(SHEETS.window)
    assert projection.to_degrees(*projection.to_grid(*degrees)) == pytest.approx(degrees)


def test_a_hex_takes_the_first_area_that_holds_it(draft):
    extra("shapely")
    from tools.mapbuilder.layers import spread
    from tools.mapbuilder.projection import Projection

    draft.cells["0101"].country = "Blue"
    draft.cells["0303"] = Cell()
    areas = (Area(box=(0, 0, 1, 1), add=("far",)), Area(countries=("Blue",), add=("blue",)))
    layer = Layer(name="", having=("clear",), areas=(*areas, Area(add=("rest",))))
    spread(draft, GRID, Projection(KOREA.window), layer)
    found = [draft.cells[number].features for number in ("0101", "0102", "0303")]
    assert found == [{"blue"}, {"rest"}, set()]


def test_the_projection_puts_pusan_in_its_hex():
    extra("pyproj")
    from tools.mapbuilder.projection import Projection

    projection = Projection(KOREA.window)
    grid = Grid(KOREA.window.numbering, numbers((1, 9), (36, 45)))
    point = projection.to_grid(129.04, 35.10)
    assert grid.nearest(point, grid.centres) == "0144"
    assert projection.to_degrees(*point) == pytest.approx((129.04, 35.10))


def test_a_river_follows_the_nearest_hexsides(draft):
    shapely = extra("shapely")
    from tools.mapbuilder.rivers import lay_river

    lay_river(
        draft, GRID, River(name="", feature="river"), shapely.LineString([(1.0, 1.4), (2.5, 1.2)])
    )
    assert having(draft, "river") == {"0101 0201", "0102 0201", "0102 0202"}


def lay_road(draft: Draft, start: str, end: str) -> None:
    shapely = extra("shapely")
    from tools.mapbuilder.routes import Surveyor

    Surveyor(draft, GRID, shapely.LineString(), {"A": "0101"}).lay(((start, end),), ["road"])


@pytest.mark.parametrize("obstacle", [Cell(), Cell("clear", "Blue")], ids=["sea", "abroad"])
def test_a_road_goes_round(draft, obstacle):
    draft.cells["0102"] = obstacle
    lay_road(draft, "A", "0103")
    assert having(draft, "road") == {"0101 0201", "0201 0202", "0103 0202"}


def test_a_road_opens_a_pass_only_where_it_must(draft):
    draft.sides["0101", "0102"].add("blocked")
    lay_road(draft, "A", "0102")
    assert having(draft, "blocked") == {"0101 0102"}
    draft.cells["0201"] = Cell()
    lay_road(draft, "A", "0102")
    assert not having(draft, "blocked")


def test_a_highway_is_a_pass_only_in_mountains_without_a_town(draft):
    for number in ("0102", "0203", "0301"):
        draft.cells[number].terrain = "mountain"
    draft.cells["0203"].name = "Town"
    for side in [("0101", "0102"), ("0102", "0103"), ("0103", "0203")]:
        draft.sides[side].add("pass")
    open_passes(draft)
    terrains = [draft.cells[number].terrain for number in ("0101", "0102", "0203", "0301")]
    assert terrains == ["clear", "pass", "rough", "mountain"]
    assert having(draft, "pass") == {"0101 0102", "0102 0103"}


def test_only_land_at_the_rim_is_marked(draft):
    draft.cells["0101"] = Cell()
    mark_rim(draft, 1, Rim(all=("edge",), west=("west",)))
    marks = [draft.cells[number].features for number in ("0101", "0201", "0202", "0203")]
    assert marks == [set(), {"edge", "west"}, set(), {"edge"}]


def test_an_island_is_parted_from_the_land_beside_it(draft):
    draft.cells["0101"].features.add("island")
    draft.cells["0102"] = Cell()
    part_islands(draft)
    assert having(draft, "sea") == {"0101 0201"}


def test_a_misspelt_stop_is_refused(draft):
    with pytest.raises(PbmError, match="a route passes B, not a place"):
        lay_road(draft, "A", "B")


@pytest.mark.skipif("NATURAL_EARTH" not in os.environ, reason="NATURAL_EARTH names no folder")
@pytest.mark.parametrize(
    ("name", "recipe", "count"),
    [("korea", KOREA, 4), ("sheets", SHEETS, 17), ("world", WORLD, 4), ("gulf", GULF, 4)],
    ids=["korea", "sheets", "world", "gulf"],
)
def test_the_shipped_maps_are_what_the_recipes_build(tmp_path, name, recipe, count):
    extra("shapely")
    result = CliRunner().invoke(main, [name, "--out", str(tmp_path)])
    assert result.exit_code == 0, result.output
    built = [path.relative_to(tmp_path) for path in tmp_path.rglob("*.*")]
    assert len(built) == count
    for file in built:
        assert (tmp_path / file).read_bytes() == (ROOT / recipe.folder / file).read_bytes(), file
