"""Gameboxes, invented VASSAL modules and an invented scan, for an owner's commands."""

import math
import re
from io import BytesIO
from zipfile import ZipFile

from PIL import Image

from pbm.reports.map import draw_board
from pbm.reports.map.png import to_png
from pbm.worlds.catalogue import load_world
from tests.conftest import pbm


def copied(tmp_path, scenario="moscow/korea"):
    assert pbm("gamebox", "copy", scenario, tmp_path / "box").exit_code == 0
    return tmp_path / "box"


def change(path, old, new):
    """Returns the line of the change."""
    text = path.read_text("utf-8-sig")
    path.write_text(text.replace(old, new, 1), "utf-8")
    return text.count("\n", 0, text.index(old)) + 1


def picture(size, colour="white", kind="PNG", mode="RGB"):
    Image.new(mode, size, colour).save(file := BytesIO(), kind)
    return file.getvalue()


def zipped(members):
    with ZipFile(file := BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


GRID = (
    '<a.HexGrid dx="52" dy="60" x0="40" y0="40"><a.HexGridNumbering stagger="false"/></a.HexGrid>'
)
"""0101 is at 40, 40; 0201 at 92, 70; and 0102 at 40, 100."""


def module(path, *, boards=None, in_map="", more="", members=()):
    boards = boards or f'<a.Board name="Main" image="map.png">{GRID}</a.Board>'
    xml = (
        '<a.GameModule name="An Invented Battle"><a.Map mapName="Map" edgeWidth="100" '
        f'edgeHeight="50"><a.BoardPicker>{boards}</a.BoardPicker>{in_map}</a.Map>{more}'
        "</a.GameModule>"
    )
    files = {"buildFile.xml": xml, "images/map.png": picture((560, 640), "#20c060")}
    path.write_bytes(zipped(files | dict(members)))
    return path


def lettered(number):
    """Korea's rows as letters from the top, and its columns from 1."""
    return f"{'MLKJIHGFEDCBA'[int(number[:2]) - 1]}{int(number[2:]) - 35}"


def scan_of_korea(path):
    """Turned by a degree, as a JPEG. Returns the map, and each hex's pixel by its old number."""
    hexmap = load_world("moscow/korea").map
    board = draw_board(hexmap)
    svg = re.sub(r">(\d{4})<", lambda found: f">{lettered(found[1])}<", board.svg)
    svg = svg.replace("<svg ", '<svg xmlns="http://www.w3.org/2000/svg" ', 1)
    image = Image.open(BytesIO(to_png(svg))).convert("RGB")
    image.rotate(1, Image.Resampling.BICUBIC, fillcolor="white").save(path, quality=80)
    middle, turn = complex(*image.size) / 2, math.e ** (-1j * math.radians(1))
    spots = {n: middle + (complex(*xy) - middle) * turn for n, xy in board.centres.items()}
    return hexmap, {number: (spot.real, spot.imag) for number, spot in spots.items()}
