"""Cuts a world into parts, each with a name and a text that can be hashed.

The hashes of released worlds are never made again, so these names and texts are a stored format.
A model's fields are sorted, and left out while they hold their default: a new field changes no
hash, and is compared as soon as a world sets it. If a field moves, give it its old name here.
"""

import json
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from typing import Any, NamedTuple

from pydantic import BaseModel

from pbm.engine.world import Chart, World

Hashes = dict[str, str]
"""By a part's name, which is its kind, a colon and its key: 'chart:combat', 'scenario:turns'."""


class ChartParts(NamedTuple):
    """Apart, so that an owner who confirms a cell leaves the hash of the values as it was."""

    values: str
    sources: str
    notes: str

    @classmethod
    def named(cls, chart: str) -> "ChartParts":
        return cls(f"chart:{chart}", f"chart-sources:{chart}", f"chart-notes:{chart}")


def parts_of(world: World) -> dict[str, str]:
    """Each part as JSON, by its name. The id and the options only choose a world, and are none."""
    return {name: as_json(value) for name, value in _parts(world)}


def hashes_of(parts: dict[str, str]) -> Hashes:
    return {name: sha256(text.encode()).hexdigest() for name, text in parts.items()}


def as_json(value: object) -> str:
    """Keys keep their order, since rules go through nations, gates and the like in turn."""
    return json.dumps(value, separators=(",", ":"), default=repr)


def _parts(world: World) -> Iterator[tuple[str, object]]:
    header = _fields(world, "id", "options", "map", "charts", "scenario")
    yield from ((f"world:{key}", value) for key, value in header.items())
    names = Counter(chart.name for chart in world.charts)
    if repeated := [name for name, count in names.items() if count > 1]:
        yield "world:repeated-charts", repeated
    for chart in world.charts:  # of two with one name the last stays, as in `World.chart`
        yield from zip(ChartParts.named(chart.name), _chart(chart), strict=True)
    yield from ((f"scenario:{key}", value) for key, value in world.scenario.items())
    ground = _fields(world.map, "drawing")
    ground["hexes"] = {number: _sorted(hex_) for number, hex_ in ground["hexes"].items()}
    yield from ((f"map:{key}", value) for key, value in ground.items())
    yield from ((f"drawing:{key}", value) for key, value in world.map.drawing.items())


def _chart(chart: Chart) -> tuple[object, object, object]:
    notes = _fields(chart, "name")
    values, sources = [], []
    for row in notes.pop("rows"):
        cells = _sorted(row["cells"])  # rules find a cell by its column
        values.append(
            _sorted({**row, "cells": {c: cell.pop("value") for c, cell in cells.items()}})
        )
        sources.append(
            {"cells": {c: _sorted(cell) for c, cell in cells.items()}, "name": row["name"]}
        )
    return {"columns": notes.pop("columns"), "rows": values}, sources, notes


def _fields(model: BaseModel, *without: str) -> dict[str, Any]:
    return _sorted(model.model_dump(exclude_defaults=True, exclude=set(without)))


def _sorted(table: dict[str, Any]) -> dict[str, Any]:
    return dict(sorted(table.items()))
