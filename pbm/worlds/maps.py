"""Reads a map from a folder of text files, which a person may have corrected in a spreadsheet."""

import math
import re
from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path

from pbm import limits
from pbm.engine import hexes
from pbm.engine.hexmap import Hex, HexMap
from pbm.errors import PbmError, did_you_mean
from pbm.files.spreadsheet import read_rows
from pbm.files.text import read_bytes
from pbm.worlds.toml_files import blaming, read_toml

_FARTHEST = 1000
_MOST_TITLE_ROWS = 20
_HEX_AS_A_NUMBER = re.compile(r"([0-9][,. ]?[0-9]{3}|[0-9]{3})(?:[.,]0{1,2})?")
_SETTINGS = ("title", "source", "note", "credits", "numbering", "girth", "drawing")


def read_map(folder: Path) -> HexMap:
    """The map in map.toml, hexes.csv, hexsides.csv and, if there is one, coastline.csv."""
    blank = _read_header(folder / "map.toml")
    found = _read_hexes(folder / "hexes.csv", blank)
    drawing = dict(blank.drawing)
    if (coastline := folder / "coastline.csv").exists():
        drawing["coastline"] = _read_coastline(coastline)
    hexsides = read_hexsides(folder / "hexsides.csv", found, blank)
    return blank.model_copy(update={"hexes": found, "hexsides": hexsides, "drawing": drawing})


def _read_header(path: Path) -> HexMap:
    """A map that has no hexes yet."""
    header = read_toml(path)
    for key in header:
        if key not in _SETTINGS:
            raise PbmError(f"{path}: {key} is not a setting{did_you_mean(key, _SETTINGS)}")
    with blaming(path):
        blank = HexMap.model_validate({**header, "hexes": {}})
    if blank.girth not in (0, *range(3, 101)):
        raise PbmError(f"{path}: girth must be the number of columns, from 3 to 100")
    if blank.numbering not in hexes.NUMBERINGS:
        raise PbmError(f"{path}: numbering must be one of: {', '.join(hexes.NUMBERINGS)}")
    _check_drawing(blank, path)
    return blank


def _check_drawing(blank: HexMap, path: Path) -> None:
    if "coastline" in blank.drawing:
        raise PbmError(f"{path}: the coastline belongs in coastline.csv")
    for table in ("terrain", "features", "hexsides", "countries"):
        styles = blank.drawing.get(table, {})
        if not isinstance(styles, dict) or not all(isinstance(s, dict) for s in styles.values()):
            raise PbmError(f"{path}: each entry of drawing.{table} must be a table")
    if not isinstance(blank.drawing.get("border", {}), dict):
        raise PbmError(f"{path}: drawing.border must be a table")
    water, terrain = blank.drawing.get("water"), blank.drawing.get("terrain")
    if terrain and water is not None and str(water) not in terrain:
        hint = did_you_mean(str(water), terrain)
        raise PbmError(f"{path}: drawing.water must be a word of drawing.terrain{hint}")
    for name, style in blank.drawing.get("features", {}).items():
        rows = style.get("rows", [1, 1])
        if not isinstance(rows, list) or [type(row) for row in rows] != [int, int]:
            raise PbmError(f"{path}: the rows of {name} must be the first and last, as [21, 30]")


def _read_hexes(path: Path, blank: HexMap) -> dict[str, Hex]:
    found: dict[str, Hex] = {}
    lines: dict[str, int] = {}
    alike: dict[tuple[str, ...], Hex] = {}  # most hexes are like some other
    for line, (written, *rest) in _table(path, ("hex", "terrain", "country", "name", "features")):
        where = f"{path}, line {line}"
        number = _hex_number(written, where)
        if not number.isdecimal():
            raise PbmError(f"{where}: write {number} without its sheet, as {number[-4:]}")
        if number in found:
            raise PbmError(f"{where}: hex {number} is already on line {lines[number]}")
        terrain, country, name, features = cells = tuple(rest)
        if not terrain:
            raise PbmError(f"{where}: hex {number} has no terrain")
        if cells not in alike:
            alike[cells] = Hex(
                terrain=_word(terrain, "terrain", blank, where),
                country=country,
                name=name,
                features=_words(features, "features", blank, where),
            )
        found[number], lines[number] = alike[cells], line
    if not found:
        raise PbmError(f"{path} lists no hexes")
    return dict(sorted(found.items()))


def read_hexsides(path: Path, found: dict[str, Hex], blank: HexMap) -> dict[str, tuple[str, ...]]:
    sides: dict[str, tuple[str, ...]] = {}
    lines: dict[str, int] = {}
    for line, (one, other, words) in _table(path, ("hex", "neighbour", "features")):
        where = f"{path}, line {line}"
        a, b = sorted((_hex_number(one, where), _hex_number(other, where)))
        for number in (a, b):
            if number not in found:
                raise PbmError(f"{where}: hex {number} is not on the map")
        (q, r), end = blank.locate(a), blank.locate(b)
        if all(hexes.distance((q + turn * blank.girth, r), end) != 1 for turn in (0, -1, 1)):
            raise PbmError(f"{where}: {a} and {b} are not neighbours")
        pair = f"{a} {b}"
        if pair in lines:
            raise PbmError(
                f"{where}: hexside {pair} is already on line {lines[pair]}; "
                "list all its features there"
            )
        lines[pair] = line
        if features := _words(words, "hexsides", blank, where):
            sides[pair] = features
    return dict(sorted(sides.items()))


def _read_coastline(path: Path) -> list[list[list[float]]]:
    """Lists, not tuples, so that a map is equal to itself after a trip through JSON."""
    shapes: dict[str, list[list[float]]] = {}
    for line, (shape, x, y) in _table(path, ("shape", "x", "y")):
        try:
            point = [float(x.replace(",", ".")), float(y.replace(",", "."))]
        except ValueError:
            point = [math.nan]
        if not all(abs(figure) < _FARTHEST for figure in point):
            raise PbmError(f"{path}, line {line}: x and y must be numbers, in hex widths")
        shapes.setdefault(shape, []).append(point)
    return list(shapes.values())


def _table(path: Path, columns: tuple[str, ...]) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Each row's line, and its cells in these columns. The file may have others, in any order."""
    rows = read_rows(read_bytes(path, limits.MAP_BYTES), str(path))
    folded = [[cell.casefold() for cell in row.cells] for row in rows[:_MOST_TITLE_ROWS]]
    fitting = (i for i, heads in enumerate(folded) if all(heads.count(c) == 1 for c in columns))
    at = next(fitting, -1)
    # Titles may stand above the header, but not a row of data that sorting has put there.
    if at < 0 or any(_is_data(row.cells, folded[at].index(columns[0])) for row in rows[:at]):
        raise PbmError(
            f"{path}, line {rows[0].line if rows else 1}: the first row must name each of these "
            f"columns once: {', '.join(columns)}"
        )
    heads = folded[at]
    pick, padding = itemgetter(*map(heads.index, columns)), ("",) * len(heads)
    for row in rows[at + 1 :]:
        if len(row.cells) > len(heads):
            raise PbmError(
                f"{path}, line {row.line}: there are more cells than columns; "
                "put spaces, not commas, between features"
            )
        yield row.line, pick(row.cells + padding)


def _is_data(cells: tuple[str, ...], key: int) -> bool:
    return len(cells) > max(key, 1) and cells[key][-1:].isdecimal()


def _hex_number(cell: str, where: str) -> str:
    if len(cell) == 4 and cell.isascii() and cell.isdigit():
        return cell
    # A spreadsheet takes 0539 for a number, and saves 539, 539.00 or, for 1221, 1,221.
    figures = _HEX_AS_A_NUMBER.fullmatch(cell)
    number = re.sub("[,. ]", "", figures[1]).zfill(4) if figures else cell.upper()
    if not hexes.HEX_NUMBER.fullmatch(number):
        raise PbmError(f"{where}: {cell!r} is not a hex number, such as 0539")
    return number


def _words(cell: str, table: str, blank: HexMap, where: str) -> tuple[str, ...]:
    words = cell.replace(",", " ").split()
    return tuple(dict.fromkeys(_word(word, table, blank, where) for word in words))


def _word(word: str, table: str, blank: HexMap, where: str) -> str:
    """A map's key is also its vocabulary: a misspelt road would silently be no road."""
    known = blank.drawing.get(table)
    if known and word.lower() not in known:
        raise PbmError(
            f"{where}: {word!r} is not in map.toml's drawing.{table}{did_you_mean(word, known)}"
        )
    return word.lower()
