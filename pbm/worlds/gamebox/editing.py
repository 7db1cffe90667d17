"""The editor's changes to a gamebox. Each is made to the files as they are at that moment."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import tomlkit
from pydantic import BaseModel, ConfigDict

from pbm.engine.grid.hexmap import HexMap
from pbm.errors import PbmError
from pbm.files.atomic import save_bytes, save_text, unused
from pbm.worlds.charts import heading_in
from pbm.worlds.gamebox import layout, palette
from pbm.worlds.gamebox.box import map_folder
from pbm.worlds.gamebox.fitting import Grid
from pbm.worlds.gamebox.picture import decoded, picture_file
from pbm.worlds.gamebox.tables import Cells, Key, TableFile
from pbm.worlds.maps import HEXES, HEXSIDES, header_in, read_blank, restored
from pbm.worlds.scenario_files import inside, read_header
from pbm.worlds.toml_files import read_toml, text_of

Table = Literal["hexes", "hexsides", "counters", "forces"]
_COUNTERS = "counters", "units"
"""What a game may call the chart."""
_MAP_FILES = "map.toml", "hexes.csv", "hexsides.csv", "coastline.csv"


class Edit(BaseModel):
    """Of one row. `add` and `remove` are words of its features."""

    model_config = ConfigDict(extra="forbid")

    table: Table
    key: Key
    cells: Cells = {}
    add: str = ""
    remove: str = ""
    delete: bool = False


class Workbench:
    """For one request, so that it never holds a file from before an edit made beside it."""

    def __init__(self, scenario: Path) -> None:
        self.scenario, self.header = scenario, read_header(scenario)
        self.folder = map_folder(scenario, self.header)
        if not (self.folder / "map.toml").exists():
            raise PbmError(f"{scenario.name} joins several maps; edit a scenario on one of them")
        self.settings = read_toml(self._own(self.folder / "map.toml"))

    def _own(self, path: Path) -> Path:
        return inside(self.scenario.parent, path)

    @cached_property
    def blank(self) -> HexMap:
        return read_blank(self.folder / "map.toml")

    def hex_named(self, cell: str) -> str:
        return self.blank.respelt(restored(cell, self.blank)) or cell

    def _of_the_map(
        self, name: str, columns: Sequence[str], key_of: Callable[[Cells], Key]
    ) -> TableFile:
        path = self._own(self.folder / name)
        return TableFile(path, lambda rows: header_in(rows, columns, path), key_of)

    @cached_property
    def hexes(self) -> TableFile:
        return self._of_the_map("hexes.csv", HEXES, lambda cells: (self.hex_named(cells["hex"]),))

    @cached_property
    def hexsides(self) -> TableFile:
        def pair(cells: Cells) -> Key:
            return tuple(sorted(self.hex_named(cells[end]) for end in HEXSIDES[:2]))

        return self._of_the_map("hexsides.csv", HEXSIDES, pair)

    @cached_property
    def counters(self) -> TableFile | None:
        """Of a chart in several files, the last."""
        if not (name := next((name for name in _COUNTERS if name in self.header.charts), "")):
            return None
        path = self._own(self.header.chart_files(self.scenario.parent, name)[-1])
        return TableFile(
            path, lambda rows: heading_in(rows, path), lambda c: (next(iter(c.values())),)
        )

    @cached_property
    def forces(self) -> "Forces":
        return Forces([self._own(path) for path in self.header.settings_files(self.scenario)])

    def apply(self, edits: Sequence[Edit]) -> list[Edit]:
        """Returns the edits that undo them."""
        undoing = [undo for edit in edits for undo in self._apply(edit)]
        for name in dict.fromkeys(undo.table for undo in undoing):
            getattr(self, name).save()
        return undoing[::-1]

    def _apply(self, edit: Edit) -> Iterator[Edit]:
        if edit.table == "forces":
            start = self.forces.place(edit.key[0], edit.cells.get("start", ""))
            yield Edit(table="forces", key=edit.key, cells={"start": start})
            return
        if (table := getattr(self, edit.table)) is None or edit.cells.keys() - set(table.columns):
            raise PbmError("the gamebox has no such chart or column now; load the page again")
        key = tuple(sorted(edit.key))
        old, named = table.get(key), dict(zip(table.columns, key, strict=False))
        if edit.table != "counters":
            named = dict(zip(HEXSIDES, key, strict=False))
        changed = {**({} if old else named), **edit.cells}
        if edit.add or edit.remove:
            words = [*(old or {}).get("features", "").replace(",", " ").split(), edit.add]
            changed["features"] = " ".join(
                dict.fromkeys(w for w in words if w != edit.remove)
            ).strip()
        if edit.delete and edit.table == "hexes":
            for pair in (pair for pair in self.hexsides.rows if key[0] in pair):
                yield from self._apply(Edit(table="hexsides", key=pair, delete=True))
        is_gone = edit.delete or (edit.table == "hexsides" and changed.get("features") == "")
        if old and not is_gone and changed.items() <= old.items():
            return
        table.put(key, None if is_gone else changed)
        was = {c: value for c, value in (old or {}).items() if is_gone or c in changed}
        yield Edit(table=edit.table, key=key, cells=was, delete=old is None)

    def add_word(self, table: str, word: str, *, across: bool) -> None:
        if table not in palette.PALETTE or not re.fullmatch(r"[a-z][a-z0-9-]{0,39}", word):
            raise PbmError("write a word in small letters, with hyphens for spaces")
        settings: Any = tomlkit.parse(text_of(self.folder / "map.toml"))
        styles = settings.setdefault("drawing", {}).setdefault(table, {})
        style = palette.styles(table, [*styles, word])[word] | ({"across": True} if across else {})
        styles.setdefault(word, style)
        save_text(self.folder / "map.toml", tomlkit.dumps(settings))

    def add_words_of_the_rules(self) -> None:
        """An owner's settings may name terrain that his map has no way to draw yet."""
        files, drawing = self.header.settings_files(self.scenario), self.settings.get("drawing", {})
        for settings in (read_toml(self._own(path)) for path in files):
            for table in palette.PALETTE if self.header.rules == "classic" else ():
                named = settings.get("scenario", settings).get(table, {})
                for word in (word for word in named if word not in drawing.get(table, {})):
                    self.add_word(table, word, across="route" in named[word])

    def lay_out(self, grid: Grid) -> list[Path]:
        """Returns where it has set aside the files that another numbering has no use for."""
        if not (picture := picture_file(self.folder)):
            raise PbmError("the map has no picture")
        paths = (self.folder / name for name in _MAP_FILES)
        old = {path.name: self._own(path).read_bytes() for path in paths if path.exists()}
        new, aside = layout.laid_out(old, layout.of_grid(grid, decoded(picture).size)), []
        for name in (name for name in old if name != "map.toml" and new.get(name) != old[name]):
            if old[name].count(b"\n") - old[name].count(palette.UNPAINTED.encode()) > 1:
                aside.append((self.folder / name).rename(unused(self.folder / f"old-{name}")))
        for name, data in new.items():
            save_bytes(self.folder / name, data)
        return aside


class Forces:
    """Units that a scenario's files list as `forces`, each entry with `units` and perhaps `at`."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._documents = {path: tomlkit.parse(text_of(path)) for path in paths}
        self._changed = set[Path]()

    def _entries(self) -> Iterator[tuple[Path, Any, int]]:
        for path, document in self._documents.items():
            table: Any = document.get("scenario", document)
            forces = table.get("forces", [])
            for index, force in enumerate(forces):
                if isinstance(force.get("units"), str) and not force.get("turn"):
                    yield path, forces, index

    @property
    def units(self) -> Mapping[str, Cells]:
        entries = (forces[index] for _, forces, index in self._entries())
        return {
            unit: {"counter": str(force.get("counter", "")), "start": str(force.get("at", ""))}
            for force in entries
            for unit in force["units"].split()
        }

    def place(self, unit: str, hex_: str) -> str:
        """Returns where it was. A unit that shared its entry gets one of its own."""
        entries = ((p, f, i) for p, f, i in self._entries() if unit in f[i]["units"].split())
        if not (found := next(entries, None)):
            raise PbmError(f"the scenario has no unit {unit} now; load the page again")
        path, forces, index = found
        force, was = forces[index], str(forces[index].get("at", ""))
        if others := [name for name in force["units"].split() if name != unit]:
            force["units"] = " ".join(others)
            own = tomlkit.inline_table()
            own.update(force.unwrap() | {"units": unit})
            forces.insert(index + 1, own)
            force = forces[index + 1]
        force.pop("at", None)
        force.update({"at": hex_} if hex_ else {})
        self._changed.add(path)
        return was

    def save(self) -> None:
        for path in self._changed:
            save_text(path, tomlkit.dumps(self._documents[path]))
