"""The files of a map. One that is accepted must be fit to store and to draw."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

from pbm.engine.grid.hexmap import HexMap
from pbm.errors import PbmError
from pbm.files.shipped import shipped
from pbm.reports.map import draw_map
from pbm.worlds.joined import read_joined
from pbm.worlds.maps import read_map
from tools.fuzz.target import Seed, Target

_HEXES = """hex,terrain,country,name,features
0101,clear,China,Dandong,major-port
0102,sea,,,
0201,rough,Korea,,minor-airbase weather-1
0202,forest,Korea,Seoul,weather-1
"""
_HEXSIDES = "hex,neighbour,features\n0101,0201,road minor-river\n0202,0201,road\n"
_COASTLINE = "shape,x,y\n1,0,0\n1,3.5,0.2\n1,2,2.5\n2,1,1\n2,1.5,1\n2,1,1.5\n"
_AREA = """[drawing.features.weather-1]
outline = "#5d7387"
tint = "#3f9b2f"
mark = "W1"
label = "weather"
rows = [1, 2]
[drawing.border]
ties = 12
"""
_PLAN = 'title = "Two"\n[sheets]\nSW = [0, 0]\nSE = [1, 0]\n[kept]\nSW = "02"\n'


def target(_: bool) -> Target:
    header = (shipped("scenarios") / "moscow/maps/korea/map.toml").read_text(encoding="utf-8")
    sheet = {"map.toml": f"girth = 0\n{header}{_AREA}", "hexes.csv": _HEXES}
    sheet |= {"hexsides.csv": _HEXSIDES, "coastline.csv": _COASTLINE}
    files = {f"{folder}/{name}": text for folder in ("sw", "se") for name, text in sheet.items()}
    files |= {"all/sheets.toml": _PLAN, "joins.csv": "hex,neighbour,features\nSW0102,SE0102,road\n"}
    names = [name for name in files if not name.startswith("se/")]
    seeds = [Seed(files[name].encode(), partial(_read, files, name)) for name in names]
    return Target(seeds, ("pbm.worlds", "pbm.files", "pbm.engine.grid.hexmap", "pbm.reports.map"))


def _read(files: dict[str, str], name: str, data: bytes) -> bool:
    with TemporaryDirectory() as scratch:
        root = Path(scratch)
        for each, text in files.items():
            (root / each).parent.mkdir(exist_ok=True)
            (root / each).write_bytes(data if each == name else text.encode())
        try:
            is_joined = len(data) % 2 or not name.startswith("sw/")
            _use(read_joined(root / "all") if is_joined else read_map(root / "sw"))
        except PbmError:
            return False
    return True


def _use(hexmap: HexMap) -> None:
    assert HexMap.model_validate_json(hexmap.model_dump_json()) == hexmap, "as in a game's log"
    assert all(hexmap.distance(a, b) <= 1 for a, near in hexmap.neighbours.items() for b in near)
    ElementTree.fromstring(draw_map(hexmap, [], [], caption=hexmap.title))
