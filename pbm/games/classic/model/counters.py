"""The chart of counters. A row without a `start` is not in play."""

from collections.abc import Sequence
from dataclasses import dataclass

from pbm.engine.figures import read_whole
from pbm.engine.world import Chart, Row, one_of
from pbm.wargame.places import Gazetteer

POOL = "replacements"
"""The `start` of a unit that can come on only as a replacement."""
_REDUCED = "reduced"


@dataclass(frozen=True)
class Face:
    attack: int
    defense: int


@dataclass(frozen=True)
class Counter:
    name: str
    side: str
    kind: str
    faces: tuple[Face, ...]
    """One for each step, the full strength first."""
    movement: int
    range: int
    places: frozenset[str]
    """Where it starts, or may be set up, or arrives. None for one of the pool."""
    turn: int
    """On which it arrives; 0 for one that is set up."""
    starts_reduced: bool


def read_counters(chart: Chart, sides: Sequence[str], places: Gazetteer) -> dict[str, Counter]:
    return {r.name: _counter(chart, r, sides, places) for r in chart.rows if "start" in r.cells}


def _counter(chart: Chart, row: Row, sides: Sequence[str], places: Gazetteer) -> Counter:
    def figure(column: str, otherwise: int | None = None) -> int:
        is_given = column in row.cells or otherwise is None
        return chart.read(row, column, _at_most_999) if is_given else otherwise or 0

    def start(text: str) -> frozenset[str]:
        text = text.removesuffix(_REDUCED).strip(" ,")
        try:
            return frozenset() if text == POOL else places.hexes(text or "?")
        except ValueError as error:
            raise ValueError(f"is no place: {error}") from None

    faces = [Face(attack := figure("attack"), figure("defense", attack))]
    if row.cells.keys() & {"reduced attack", "reduced defense"}:
        faces.append(Face(attack := figure("reduced attack"), figure("reduced defense", attack)))
    return Counter(
        name=chart.read(row, "name", str),
        side=chart.read(row, "side", one_of(*sides)),
        kind=chart.read(row, "type", str).lower() or "infantry",
        faces=tuple(faces),
        movement=figure("movement"),
        range=figure("range", 0),
        places=chart.read(row, "start", start),
        turn=figure("turn", 0),
        starts_reduced=bool(faces[1:]) and row.cells["start"].value.endswith(_REDUCED),
    )


def _at_most_999(text: str) -> int:
    if (value := read_whole(text)) > 999:
        raise ValueError("is over 999")
    return value
