"""Writes a grid into a map's files: its numbering, its pins on the picture, and its hexes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomlkit

from pbm.engine.grid.hexmap import Hex, HexMap
from pbm.engine.grid.numbering import NUMBERINGS, Numbering
from pbm.files.text import decode
from pbm.worlds.gamebox.fitting import Grid
from pbm.worlds.gamebox.palette import UNPAINTED
from pbm.worlds.gamebox.picture import Point
from pbm.worlds.gamebox.tables import as_csv
from pbm.worlds.maps import HEXES, HEXSIDES, sheets_in


@dataclass(frozen=True)
class Layout:
    numbering: Numbering
    pins: Mapping[str, Point]
    hexes: Sequence[str]
    sheets: Mapping[str, dict[str, Any]] = field(default_factory=dict)
    """As map.toml has them."""

    def as_map(self) -> HexMap:
        settings = {"numbering": self.numbering, "sheets": self.sheets}
        hexes = dict.fromkeys(self.hexes, Hex(terrain=UNPAINTED))
        placed = sheets_in(Path("map.toml"), settings)
        return HexMap.model_validate(
            {"title": "", "source": "owner", "hexes": hexes} | settings | placed
        )


def of_grid(grid: Grid, size: tuple[int, int]) -> Layout:
    return Layout(grid.numbering, grid.pins, list(grid.hexes_within(*size)))


def laid_out(files: Mapping[str, bytes], layout: Layout) -> dict[str, bytes]:
    """A map's files, by name. If its numbering stays the same, so do its hexes."""
    settings: Any = tomlkit.parse(decode(files["map.toml"], "map.toml"))
    settings["picture"]["pins"] = {n: [round(v, 1) for v in xy] for n, xy in layout.pins.items()}
    old = settings.unwrap().get("numbering")
    old = NUMBERINGS.get(old) if isinstance(old, str) else old and Numbering.model_validate(old)
    if old == layout.numbering and not (layout.sheets or "sheets" in settings):
        return {**files, "map.toml": tomlkit.dumps(settings).encode()}
    for key in ("numbering", "sheets", "girth", "note", "credits"):
        settings.pop(key, None)
    settings["source"], settings["numbering"] = "owner", layout.numbering.model_dump()
    if layout.sheets:
        settings["sheets"] = dict(layout.sheets)
    if terrain := settings.get("drawing", {}).get("terrain"):
        terrain.setdefault(UNPAINTED, {"colour": "#ffffff"})
    return {
        **{name: data for name, data in files.items() if name != "coastline.csv"},
        "map.toml": tomlkit.dumps(settings).encode(),
        "hexes.csv": as_csv(HEXES, ({"hex": name, "terrain": UNPAINTED} for name in layout.hexes)),
        "hexsides.csv": as_csv(HEXSIDES, ()),
    }
