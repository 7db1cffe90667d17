"""Finds every fault of a gamebox, with its file and line."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from pbm.engine import loop
from pbm.engine.dealer import Seal
from pbm.engine.world import CellError, Flaw, Row, World
from pbm.errors import PbmError, WrongCallError
from pbm.worlds.faults import Fault, Faults
from pbm.worlds.gamebox.box import Box, map_folder, read_box, scenario_files, shipped_chart
from pbm.worlds.installed import rules_of
from pbm.worlds.maps import HEXES, hex_number, table
from pbm.worlds.toml_files import misfits, where_is, where_said

_MOST_CELLS = 50
"""The rules stop at the first bad cell, and are started again for each."""


def faults_in(path: Path) -> list[Fault]:
    """Of each scenario in a folder, or of one."""
    faults = Faults()
    for file in scenario_files(path):
        with faults.noting():
            sound_box(file)
    return list(dict.fromkeys(faults))


def sound_box(path: Path) -> Box:
    """Raises FaultyFilesError, which lists them all."""
    faults = Faults()
    with faults.noting():
        box = read_box(path, faults)
        faults += _of_the_rules(box, faults)
    faults.raise_any()
    return box


def _of_the_rules(box: Box, earlier: Faults) -> list[Fault]:
    files, found = box.header.settings_files(box.path), list[Fault]()
    try:
        rules = rules_of(box.header.rules)
    except PbmError as error:
        return [Fault(f"{where_is(['rules'], files)}: {error}")]
    try:
        told = {hex_ for fault in earlier if len(fault.hexes) == 1 for hex_ in fault.hexes}
        flaws = (flaw for flaw in rules.flaws(box.world) if flaw.hex not in told)
        found += (_located(flaw, box) for flaw in flaws)
        for fault in _of_the_charts(box):
            found.append(fault)
    except ValidationError as error:
        found += misfits(error, files)
    except (PbmError, LookupError, ValueError, ArithmeticError, TypeError, StopIteration) as error:
        if not (found or earlier):  # or it is most likely what follows from those
            found.append(_unforeseen(error, files))
    return found


def _unforeseen(error: Exception, files: list[Path]) -> Fault:
    if isinstance(error, KeyError):
        word = str(error.args[0])
        message = f"the rules need '{word}', and the gamebox lacks it; add it, or mend its spelling"
        return Fault(f"{where_said(word, files)}: {message}")
    return Fault(f"{files[0]}, line 1: the game cannot start: {error or 'a name is lacking'}")


def _of_the_charts(box: Box) -> Iterator[Fault]:
    world, seen = box.world, set[tuple[str, str, str]]()
    for _ in range(_MOST_CELLS):
        try:
            game = rules_of(world.game)(world)
            play = loop.begin(game, Seal.of("") if game.has_secret_draws else None)
            game.describe(play)
            return
        except WrongCallError:  # about the options, of which none is chosen yet
            return
        except CellError as error:
            if (cell := (error.chart, error.row, error.column)) in seen:
                return
            seen.add(cell)
            what = f"{error.row}, column {error.column}" if error.column else error.row
            yield Fault(f"{box.line_of_row(error.chart, error.row)}: {what}: {error.reason}")
            world = _patched(world, box, error)


def _patched(world: World, box: Box, error: CellError) -> World:
    """With the shipped row in place of the bad one, or else a cell of another, to look further."""
    chart = world.chart(error.chart)
    bad = next(row for row in chart.rows if row.name == error.row)
    model = shipped_chart(box.header, chart.name).get(bad.name) or next(
        (row for row in chart.rows if row is not bad and error.column in row.cells), bad
    )
    cells = {c: cell for c, cell in bad.cells.items() if error.column not in (c, "")}
    cells |= {c: cell for c, cell in model.cells.items() if error.column in (c, "")}
    rows = tuple(Row(name=bad.name, cells=cells) if row is bad else row for row in chart.rows)
    mended = chart.model_copy(update={"rows": rows})
    charts = tuple(mended if each is chart else each for each in world.charts)
    return world.model_copy(update={"charts": charts})


def _located(flaw: Flaw, box: Box) -> Fault:
    files = box.header.settings_files(box.path)
    if flaw.row:
        where = box.line_of_row(*flaw.row)
    elif flaw.word:
        where = where_said(flaw.word, files, last="twice" in flaw.message)
    elif flaw.key or not flaw.hex:
        where = where_is(flaw.key, files)
    else:
        where = _line_of_hex(box, flaw.hex)
    return Fault(f"{where}: {flaw.message}", (flaw.hex,) if flaw.hex else ())


def _line_of_hex(box: Box, number: str) -> str:
    hexmap, folder = box.world.map, map_folder(box.path, box.header)
    if not (path := folder / "hexes.csv").exists():  # it joins the sheets beside it
        sheet = hexmap.sheet_of(number)
        path, number = folder.parent / sheet.lower() / "hexes.csv", number.removeprefix(sheet)
        hexmap = hexmap.model_copy(update={"sheets": {}})
    for line, (written, *_) in table(path, HEXES, Faults()):
        with Faults().noting():
            if hex_number(written, hexmap, "") == number:
                return f"{path}, line {line}"
    return str(path)
