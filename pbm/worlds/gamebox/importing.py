"""Starts a gamebox from a VASSAL module, or from a picture of a board."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomlkit

from pbm import limits
from pbm.engine import OPEN
from pbm.engine.figures import listing, some_of
from pbm.errors import PbmError, WrongCallError, did_you_mean
from pbm.files.shipped import shipped
from pbm.files.structured import parse_toml
from pbm.files.text import read_bytes
from pbm.worlds import catalogue
from pbm.worlds.gamebox import copying, layout, palette
from pbm.worlds.gamebox.fitting import fit
from pbm.worlds.gamebox.layout import Layout
from pbm.worlds.gamebox.picture import Affine, Picture, Point, decoded, open_picture
from pbm.worlds.gamebox.tables import as_csv
from pbm.worlds.gamebox.vassal.counters import Counters, sides_of, words_of
from pbm.worlds.gamebox.vassal.grids import Sheet, sheets_of
from pbm.worlds.gamebox.vassal.module import Board, Module, unzipped
from pbm.worlds.gamebox.vassal.pieces import Piece, Pieces
from pbm.worlds.maps import HEXES, HEXSIDES
from pbm.worlds.scenario_files import read_header

NO_RULES = OPEN
_COUNTERS = (
    *("counter", "name", "side", "type", "attack", "defense", "movement", "range"),
    *("reduced attack", "reduced defense", "start", "turn", "picture", "reduced picture"),
)


@dataclass
class Find:
    """What a module or a picture holds."""

    title: str
    image: bytes
    layout: Layout | None = None
    sides: Mapping[str, str] = field(default_factory=lambda: {"red": "Red", "blue": "Blue"})
    counters: list[dict[str, str]] = field(default_factory=list)
    pictures: Mapping[str, bytes] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    is_a_scan: bool = False


def from_file(path: Path, board: str | None, setup: str | None, pins: Mapping[str, Point]) -> Find:
    with path.open("rb") as file:
        is_module = file.read(2) == b"PK" or path.suffix.lower() in (".vmod", ".mod")
    if (is_module and pins) or (not is_module and (board or setup)):
        raise WrongCallError("--board and --setup are for a module, and --hex for a picture")
    if is_module:
        with unzipped(path, str(path)) as files:
            return _from_module(Module(files), board, setup)
    image = read_bytes(path, limits.PICTURE_BYTES)
    size = decoded(image, str(path)).size
    grid = layout.of_grid(fit(pins)[0], size) if pins else None
    return Find(path.stem, image, grid, is_a_scan=True)


def _from_module(module: Module, name: str | None, setup: str | None) -> Find:
    board = _chosen(module, name)
    if (
        image := module.image(file := board.element.get("image", ""), limits.PICTURE_BYTES)
    ) is None:
        raise PbmError(f"the module lacks the picture of the board '{board.name}'")
    size = open_picture(image, file).size
    found = Find(module.root.get("name") or board.name, image, _layout(sheets_of(board, size)))
    decoded(image, file)  # a picture that is cut off is refused now, and not by `pbm new`
    assert found.layout
    found.sides, pieces = sides_of(module), Pieces(module)
    placed = _set_up(pieces, board, size, setup, found.remarks)
    counters = Counters(module, list(found.sides), _picture(found.layout))
    found.counters = counters.rows(placed, pieces.in_palettes())
    found.pictures = counters.pictures
    return found


def _chosen(module: Module, name: str | None) -> Board:
    boards = {board.name: board for board in reversed(module.boards) if board.has_hexes}
    if not boards:
        raise PbmError(
            f"no board of {module.files.name} has a hex grid; if one has hexes printed on it, "
            "import its picture alone"
        )
    if name is None and len(boards) == 1:
        return next(iter(boards.values()))
    if chosen := next(
        (b for n, b in boards.items() if name and n.casefold() == name.casefold()), None
    ):
        return chosen
    what = f"no board '{name}' with hexes" if name else "several boards"
    listed = "".join(f"\n  {each}" for each in reversed(boards))
    raise PbmError(f"the module has {what}; name one of these with --board:{listed}")


def _layout(sheets: list[Sheet]) -> Layout:
    first, settings = sheets[0].grid.numbering, dict[str, dict[str, Any]]()
    for sheet in sheets if sheets[1:] else ():
        own = settings[sheet.prefix] = {}
        if sheet.anchor:
            cell, (column, row) = sheet.anchor
            own["at"] = {"hex": sheet.grid.numbering.name(cell), "column": column, "row": row}
        if sheet.grid.numbering != first:
            own["numbering"] = sheet.grid.numbering.model_dump()
    pins = {name: pixel for sheet in sheets for name, pixel in sheet.pins.items()}
    hexes = sorted(sheet.name(cell) for sheet in sheets for cell in sheet.hexes)
    return Layout(first, pins, hexes, settings)


def _picture(found: Layout) -> Picture:
    hexmap = found.as_map()
    pairs = [(hexmap.sheet_of(n), (hexmap.spot(n), pixel)) for n, pixel in found.pins.items()]
    whole = Affine.through(pair for _, pair in pairs)
    assert whole
    own = {s: Affine.through(p for sheet, p in pairs if sheet == s) for s in hexmap.sheets or [""]}
    return Picture(Path(), hexmap, {sheet: affine or whole for sheet, affine in own.items()})


def _set_up(
    pieces: Pieces, board: Board, size: Point, wanted: str | None, remarks: list[str]
) -> list[Piece]:
    setups, placed = pieces.setups, pieces.at_start(board)
    if wanted and wanted not in setups:
        hint = did_you_mean(wanted, setups) or f"; it has {some_of(setups) or 'none'}"
        raise WrongCallError(f"the module has no set-up '{wanted}'{hint}")
    for name in [wanted] if wanted else list(setups)[:20]:
        if saved := pieces.in_setup(name, board, size):
            others = some_of(other for other in setups if other != name)
            remarks.append(f"The set-up is '{name}'.{others and f' --setup also takes {others}.'}")
            return saved
    if wanted:
        raise PbmError(f"the set-up '{wanted}' puts no counter on the board '{board.name}' alone")
    return placed


def presets() -> dict[str, Path]:
    """Settings with no map or counters. The one named `template` also goes by its rules alone."""
    paths = sorted(shipped("scenarios").glob("*/presets/*.toml"))
    return {f"{p.parents[1].name}/{p.stem}".removesuffix("/template"): p for p in paths}


def check_rules(rules: str) -> None:
    known = [NO_RULES, *presets(), *(listing.id for listing in catalogue.scenarios())]
    if rules not in known:
        hint = did_you_mean(rules, known)
        kinds = listing([NO_RULES, *presets(), "a scenario's id"], "or")
        raise WrongCallError(f"there are no rules '{rules}'{hint or f'; name {kinds}'}")


def write(found: Find, rules: str, folder: Path) -> None:
    if rules == NO_RULES or rules in presets():
        files, where = _new_box(found, rules), "maps/board"
    else:
        scenario = catalogue.file_of(rules)
        files, where = copying.files_of(scenario), f"maps/{read_header(scenario).map}"
        if f"{where}/map.toml" not in files:
            raise PbmError(f"{rules} is on several sheets; copy it, and import a front's scenario")
        if found.counters:
            files["charts/from-the-module.csv"] = as_csv(_COUNTERS, found.counters)
            found.remarks.append(
                f"{rules} keeps its own counters. charts/from-the-module.csv lists the module's "
                "pictures; to use them, add a column `picture` to the chart of counters."
            )
    name = f"board.{(open_picture(found.image).format or '').lower().replace('jpeg', 'jpg')}"
    own = {path.rpartition("/")[2]: data for path, data in files.items() if path.startswith(where)}
    settings = tomlkit.parse(own["map.toml"].decode())
    settings["picture"] = {"file": name}
    if found.is_a_scan:  # on which its owner reads the numbers
        settings.setdefault("drawing", {})["numbers"] = False
    own |= {"map.toml": tomlkit.dumps(settings).encode(), name: found.image}
    own = layout.laid_out(own, found.layout) if found.layout else own
    kept = {path: data for path, data in files.items() if not path.startswith(where)}
    copying.write(
        {**kept, **{f"{where}/{n}": data for n, data in own.items()}, **found.pictures}, folder
    )


def _new_box(found: Find, rules: str) -> dict[str, bytes]:
    preset = presets()[rules].read_text("utf-8") if rules in presets() else ""
    settings, title = parse_toml(preset, rules), " ".join(found.title.split())[:200]
    scenario: dict[str, object] = {"title": title, "rules": rules.partition("/")[0]}
    scenario |= {"briefing": "", "sides": list(found.sides), "map": "board"}
    if preset:
        scenario["include"] = ["parts/rules"]
        for ours, his in zip(("first", "second"), found.sides, strict=False):
            preset = re.sub(rf"\bthe-{ours}-side\b", his, preset)
    scenario |= {"names": dict(found.sides), "charts": {"counters": "counters"}}
    words = {
        table: settings.get(table, () if preset else usual)
        for table, usual in palette.USUAL.items()
    }
    drawing = {table: palette.styles(table, some) for table, some in words.items() if some}
    blank = {"title": title, "source": "owner", "drawing": drawing}
    return {
        f"{'-'.join(words_of(title)[:4]).lower() or 'game'}.toml": tomlkit.dumps(scenario).encode(),
        **({"parts/rules.toml": preset.encode()} if preset else {}),
        "charts/counters.csv": as_csv(_COUNTERS, found.counters, "Counters"),
        "maps/board/map.toml": tomlkit.dumps(blank).encode(),
        "maps/board/hexes.csv": as_csv(HEXES, ()),
        "maps/board/hexsides.csv": as_csv(HEXSIDES, ()),
    }
