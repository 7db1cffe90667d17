"""Reads a map from a folder of text files, which a person may have corrected in a spreadsheet."""

import math
import re
from collections.abc import Iterator, Sequence
from operator import itemgetter
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from pbm import limits
from pbm.engine.figures import some_of
from pbm.engine.grid import hexes
from pbm.engine.grid.hexmap import Hex, HexMap
from pbm.engine.grid.numbering import NUMBERINGS, USUAL, Numbering
from pbm.errors import PbmError, did_you_mean
from pbm.files.spreadsheet import (
    Row,
    looks_like_a_date,
    read_rows,
    without_comments,
    without_exponent,
)
from pbm.files.text import read_bytes
from pbm.worlds.faults import Faults
from pbm.worlds.toml_files import blaming, read_toml, where_is

_FARTHEST = 1000
_MOST_TITLE_ROWS = 20
_AS_A_NUMBER = re.compile(r"([0-9]{1,3}[,. ][0-9]{3}|[0-9]{1,6})(?:[.,]0{1,2})?")
_AS_A_DECIMAL = re.compile(r"([0-9]{1,3})(?:[.,]([0-9]{1,3}))?")
_SETTINGS = (
    *("title", "source", "note", "credits", "numbering", "girth"),
    *("sheets", "picture", "drawing"),
)
HEXES = "hex", "terrain", "country", "name", "features"
HEXSIDES = "hex", "neighbour", "features"

_Place = Annotated[int, Field(ge=-2000, le=2000)]


class _Anchor(BaseModel):
    """One of a sheet's hexes, and the column and row that the map's numbering has at its place."""

    model_config = ConfigDict(extra="forbid")

    hex: str
    column: _Place
    row: _Place


class _Sheet(BaseModel):
    model_config = ConfigDict(extra="forbid")

    at: _Anchor | None = None
    numbering: Numbering | None = None


class _Layout(BaseModel):
    numbering: Numbering
    sheets: dict[Annotated[str, Field(pattern=r"^[A-Za-z]\w{0,19}$")], _Sheet] = {}


def read_map(folder: Path, faults: Faults | None = None) -> HexMap:
    """The map in map.toml, hexes.csv, hexsides.csv and, if there is one, coastline.csv.

    Given `faults`, it notes there what is wrong with a row, and returns what it could read.
    """
    noted, blank = Faults() if faults is None else faults, read_blank(folder / "map.toml")
    found = _read_hexes(folder / "hexes.csv", blank, noted)
    drawing, hexsides = dict(blank.drawing), {}
    with noted.noting():
        hexsides = read_hexsides(folder / "hexsides.csv", found, blank, noted)
    with noted.noting():
        if (coastline := folder / "coastline.csv").exists():
            drawing["coastline"] = _read_coastline(coastline)
    if faults is None:
        noted.raise_any()
    return blank.model_copy(update={"hexes": found, "hexsides": hexsides, "drawing": drawing})


def read_blank(path: Path) -> HexMap:
    """A map that has no hexes yet."""
    header, faults = read_toml(path), Faults()
    for key in (key for key in header if key not in _SETTINGS):
        faults.add(
            f"{where_is([key], [path])}: {key} is not a setting{did_you_mean(key, _SETTINGS)}"
        )
    if "numbering" not in header and "picture" in header:
        faults.add(f"{path}, line 1: the grid is not fitted yet; `pbm gamebox edit` does that")
    faults.raise_any()
    plain = {key: header[key] for key in header if key not in ("sheets", "picture")}
    with blaming(path):
        blank = HexMap.model_validate({**plain, **sheets_in(path, header), "hexes": {}})
    if blank.girth not in (0, *range(3, 101)) or (blank.girth and blank.is_flat):
        message = "girth must be the number of columns, from 3 to 100, of hexes with pointed tops"
        faults.add(f"{where_is(['girth'], [path])}: {message}")
    for keys, message in _faults_of_drawing(blank.drawing):
        faults.add(f"{where_is(['drawing', *keys], [path])}: {message}")
    faults.raise_any()
    return blank


def sheets_in(path: Path, header: dict[str, Any]) -> dict[str, object]:
    """The fields of a HexMap that place its sheets."""
    if isinstance(named := header.get("numbering"), str) and named not in NUMBERINGS:
        message = f"numbering must be a table, or one of: {', '.join(NUMBERINGS)}"
        raise PbmError(f"{where_is(['numbering'], [path])}: {message}")
    given = {"numbering": NUMBERINGS[named]} if isinstance(named, str) else {}
    layout, shifts = _Layout.model_validate(header | given), {}
    for name, sheet in layout.sheets.items():
        own, at = sheet.numbering or layout.numbering, sheet.at
        cell = own.read(at.hex.upper()) if at else (0, 0)
        if cell is None or own.tops != layout.numbering.tops:
            message = "`at` must name a hex without its sheet, and all sheets need the same tops"
            raise PbmError(f"{where_is(['sheets', name], [path])}: {message}")
        there = layout.numbering.locate((at.column, at.row)) if at else own.locate(cell)
        shifts[name] = tuple(b - a for a, b in zip(own.locate(cell), there, strict=True))
    numberings = {name: s.numbering for name, s in layout.sheets.items() if s.numbering}
    if shifts and isinstance(named, str):
        return {"numbering": layout.numbering, "sheets": shifts, "numberings": numberings}
    return {"sheets": shifts, "numberings": numberings}


def _faults_of_drawing(drawing: dict[str, Any]) -> Iterator[tuple[list[str], str]]:
    if "coastline" in drawing:
        yield ["coastline"], "the coastline belongs in coastline.csv"
    for table in ("terrain", "features", "hexsides", "countries"):
        styles = drawing.get(table, {})
        if not isinstance(styles, dict) or not all(isinstance(s, dict) for s in styles.values()):
            yield [table], f"each entry of drawing.{table} must be a table"
            return
        for name, style in styles.items():
            for key in (k for k in ("colour", "tint", "outline") if "url" in str(style.get(k))):
                yield [table, name, key], f"{key} must be a colour, such as #a9cde3"
    if not isinstance(drawing.get("border", {}), dict):
        yield ["border"], "drawing.border must be a table"
    water, terrain = drawing.get("water"), drawing.get("terrain")
    if terrain and water is not None and str(water) not in terrain:
        hint = did_you_mean(str(water), terrain)
        yield ["water"], f"drawing.water must be a word of drawing.terrain{hint}"
    for name, style in drawing.get("features", {}).items():
        rows = style.get("rows", [1, 1])
        if not isinstance(rows, list) or [type(row) for row in rows] != [int, int]:
            message = f"the rows of {name} must be the first and last, as [21, 30]"
            yield ["features", name, "rows"], message


def _read_hexes(path: Path, blank: HexMap, faults: Faults) -> dict[str, Hex]:
    found: dict[str, Hex] = {}
    lines: dict[str, int] = {}
    alike: dict[tuple[str, ...], Hex] = {}  # most hexes are like some other
    for line, (written, *rest) in table(path, HEXES, faults):
        where, number = f"{path}, line {line}", ""
        try:
            number = hex_number(written, blank, where)
            if number in found:
                raise PbmError(
                    f"{where}: hex {number} is already on line {lines[number]}; keep one"
                )
            terrain, country, name, features = cells = tuple(rest)
            # A hex with a faulty word is still on the map, or all that name it would be faults.
            found[number], lines[number] = alike.get(cells) or Hex(terrain=terrain), line
            if not terrain:
                raise PbmError(f"{where}: hex {number} has no terrain; give it one")
            if cells not in alike:
                found[number] = alike[cells] = Hex(
                    terrain=_word(terrain, "terrain", blank, where),
                    country=country,
                    name=name,
                    features=_words(features, "features", blank, where),
                )
        except PbmError as error:
            faults.add(error, *filter(None, [number]))
    if len(found) > limits.HEXES:
        raise PbmError(f"{path} lists more than {limits.HEXES:,} hexes; cut the map down")
    if not found:
        faults.raise_any()
        raise PbmError(f"{path} lists no hexes")
    places: dict[hexes.Axial, str] = {}
    for number in found if blank.sheets else ():
        if (first := places.setdefault(blank.locate(number), number)) != number:
            message = f"{number} lies on top of {first}; delete one, or move a sheet in map.toml"
            faults.add(f"{path}, line {lines[number]}: {message}", number)
    return dict(sorted(found.items()))


def read_hexsides(
    path: Path, found: dict[str, Hex], blank: HexMap, faults: Faults
) -> dict[str, tuple[str, ...]]:
    sides: dict[str, tuple[str, ...]] = {}
    lines: dict[str, int] = {}
    for line, (one, other, words) in table(path, HEXSIDES, faults):
        where, a, b = f"{path}, line {line}", "", ""
        try:
            a, b = sorted((hex_number(one, blank, where), hex_number(other, blank, where)))
            _check_hexside(a, b, found, blank, where)
            if (pair := f"{a} {b}") in lines:
                raise PbmError(
                    f"{where}: hexside {pair} is already on line {lines[pair]}; "
                    "list all its features there"
                )
            lines[pair] = line
            if features := _words(words, "hexsides", blank, where):
                sides[pair] = features
        except PbmError as error:
            faults.add(error, *(number for number in (a, b) if number in found))
    return dict(sorted(sides.items()))


def _check_hexside(a: str, b: str, found: dict[str, Hex], blank: HexMap, where: str) -> None:
    for number in (a, b):
        if number not in found:
            raise PbmError(f"{where}: hex {number} is not on the map; mend it, or delete the line")
    (q, r), end = blank.locate(a), blank.locate(b)
    if all(hexes.distance((q + turn * blank.girth, r), end) != 1 for turn in (0, -1, 1)):
        raise PbmError(f"{where}: {a} and {b} are not neighbours; name two hexes that touch")


def _read_coastline(path: Path) -> list[list[list[float]]]:
    """Lists, not tuples, so that a map is equal to itself after a trip through JSON."""
    shapes: dict[str, list[list[float]]] = {}
    faults = Faults()
    for line, (shape, x, y) in table(path, ("shape", "x", "y"), faults):
        try:
            point = [float(x.replace(",", ".")), float(y.replace(",", "."))]
        except ValueError:
            point = [math.nan]
        if not all(abs(figure) < _FARTHEST for figure in point):
            raise PbmError(f"{path}, line {line}: x and y must be numbers, in hex widths")
        shapes.setdefault(shape, []).append(point)
    faults.raise_any()
    return list(shapes.values())


def table(
    path: Path, columns: tuple[str, ...], faults: Faults
) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Each row's line, and its cells in these columns. The file may have others, in any order."""
    rows = without_comments(read_rows(read_bytes(path, limits.MAP_BYTES), str(path)))
    at = header_in(rows, columns, path)
    heads = [cell.casefold() for cell in rows[at].cells]
    pick, padding = itemgetter(*map(heads.index, columns)), ("",) * len(heads)
    for row in rows[at + 1 :]:
        if len(row.cells) > len(heads):
            faults.add(
                f"{path}, line {row.line}: there are more cells than columns; "
                "put spaces, not commas, between features"
            )
        yield row.line, pick(row.cells + padding)


def header_in(rows: Sequence[Row], columns: Sequence[str], path: Path) -> int:
    folded = [[cell.casefold() for cell in row.cells] for row in rows[:_MOST_TITLE_ROWS]]
    fitting = (i for i, heads in enumerate(folded) if all(heads.count(c) == 1 for c in columns))
    at = next(fitting, -1)
    # Titles may stand above the header, but not a row of data that sorting has put there.
    if at < 0 or any(_is_data(row.cells, folded[at].index(columns[0])) for row in rows[:at]):
        raise PbmError(
            f"{path}, line {rows[0].line if rows else 1}: the first row must name each of these "
            f"columns once: {', '.join(columns)}"
        )
    return at


def _is_data(cells: tuple[str, ...], key: int) -> bool:
    return len(cells) > max(key, 1) and cells[key][-1:].isdecimal()


def hex_number(cell: str, blank: HexMap, where: str) -> str:
    """As it is printed, whatever a spreadsheet has made of it."""
    if blank.numbering == USUAL and len(cell) == 4 and cell.isascii() and cell.isdigit():
        return cell
    if number := blank.respelt(restored(cell, blank)):
        if blank.numbering != USUAL or hexes.HEX_NUMBER.fullmatch(number):
            return number
    elif not blank.sheets and blank.respelt(cell[2:]) and hexes.HEX_NUMBER.fullmatch(cell.upper()):
        raise PbmError(f"{where}: write {cell.upper()} without its sheet, as {cell[2:]}")
    sheet = next(iter(blank.sheets), "")
    sample = (
        f"{sheet}{blank.numbering_of(sheet).name((39, 5) if blank.numbering == USUAL else (3, 5))}"
    )
    hint = "; a spreadsheet may have made it a date" * looks_like_a_date(cell)
    raise PbmError(f"{where}: {cell!r} is not a hex number, such as {sample}{hint}")


def restored(cell: str, blank: HexMap) -> str:
    """A spreadsheet saves 0539 as 539 or 539.00, 1221 as 1,221, and 02.10 as 2.1."""
    numbering = blank.numbering_of()
    if blank.sheets or any(style.isalpha() for style in numbering.styles):
        return cell
    if not numbering.between and (found := _AS_A_NUMBER.fullmatch(without_exponent(cell))):
        figures = re.sub("[,. ]", "", found[1])
        return (
            figures if blank.numbering == USUAL else figures.zfill(len("".join(numbering.styles)))
        )
    if numbering.between == "." and (found := _AS_A_DECIMAL.fullmatch(cell)):
        return f"{found[1]}.{(found[2] or '').ljust(len(numbering.styles[1]), '0')}"
    return cell


def _words(cell: str, table: str, blank: HexMap, where: str) -> tuple[str, ...]:
    words = cell.replace(",", " ").split()
    return tuple(dict.fromkeys(_word(word, table, blank, where) for word in words))


def _word(word: str, table: str, blank: HexMap, where: str) -> str:
    """A map's key is also its vocabulary: a misspelt road would silently be no road."""
    known = blank.drawing.get(table)
    if known and word.lower() not in known:
        hint = did_you_mean(word, known) or f"; use one of {some_of(known)}, or add it there"
        raise PbmError(f"{where}: {word!r} is not in map.toml's drawing.{table}{hint}")
    return word.lower()
