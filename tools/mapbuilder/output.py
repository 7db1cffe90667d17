"""Writes a draft as the text files that `pbm.worlds.maps` reads."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import tomli_w

from .draft import Atlas, Draft
from .grid import Side
from .recipe import Recipe, Sheet


def write_atlas(folder: Path, recipe: Recipe, atlas: Atlas) -> None:
    for sheet, draft in atlas.sheets.items():
        _write_map(folder / sheet.prefix.lower(), recipe, sheet, draft)
    if atlas.joins:
        _write_hexsides(folder / "joins.csv", atlas.joins)


def _write_map(folder: Path, recipe: Recipe, sheet: Sheet, draft: Draft) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    header = {"title": sheet.title, **recipe.header, "numbering": recipe.window.numbering}
    (folder / "map.toml").write_text(tomli_w.dumps(header), encoding="utf-8", newline="\n")
    _write_csv(
        folder / "hexes.csv",
        ("hex", "terrain", "country", "name", "features"),
        (
            (number, cell.terrain, cell.country, cell.name, " ".join(sorted(cell.features)))
            for number, cell in sorted(draft.cells.items())
        ),
    )
    _write_hexsides(folder / "hexsides.csv", draft.sides)
    _write_csv(
        folder / "coastline.csv",
        ("shape", "x", "y"),
        (
            (str(index), f"{x:.2f}", f"{y:.2f}")
            for index, ring in enumerate(draft.outline, 1)
            for x, y in ring
        ),
    )


def _write_hexsides(path: Path, sides: Mapping[Side, set[str]]) -> None:
    _write_csv(
        path,
        ("hex", "neighbour", "features"),
        ((*side, " ".join(sorted(found))) for side, found in sorted(sides.items()) if found),
    )


def _write_csv(path: Path, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([columns, *rows])
