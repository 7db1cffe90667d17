"""Each force as one counter, with what a player needs to know of its state."""

from collections.abc import Iterator, Sequence
from typing import Literal

from pbm.engine.position import Unit
from pbm.engine.view import Marker, Symbol, UnitView
from pbm.games.ww3 import escorts, forces, kinds, stations, supply
from pbm.games.ww3.board import TRACK, Board, label
from pbm.games.ww3.kinds import LAND, SUBS, Mark
from pbm.games.ww3.scenario import EAST, WEST
from pbm.wargame.views import markers_for

_SYMBOLS: dict[str, Symbol] = {
    LAND: "mechanized",
    kinds.SD: "infantry",
    kinds.SUPPLY: "supply",
    kinds.PORT: "port",
    kinds.ICBM: "missile",
    kinds.SAC: "bomber",
    kinds.SURF_A: "carrier",
    kinds.SURF_B: "ship",
    **dict.fromkeys(SUBS, "submarine"),
    kinds.CD: "coastal-defense",
    kinds.ASW: "patrol-plane",
    kinds.AMPH: "amphibious",
    kinds.MS: "merchant",
}
_MARKERS = (Marker("U", "unsupplied"), Marker("E", "escorting"))
_COLOURS: dict[str, Literal["red", "blue"]] = {EAST: "red", WEST: "blue"}


def views(board: Board) -> list[UnitView]:
    """The Production Track is in the summary."""
    units = (unit for unit in board.position.units.values() if unit.place != TRACK)
    return [_view(board, name, force) for name, force in forces.grouped(units).items()]


def _view(board: Board, name: str, units: Sequence[Unit]) -> UnitView:
    first, count, face = units[0], len(units), kinds.face(units[0])
    attack, defense = board.charts.attack.get(face, 0), board.charts.defense.get(face, 0)
    strengths = f"{count} x {attack}-{defense}" if attack or defense else str(count)
    if face in kinds.TROOPS:
        attack, defense = int(face == LAND), 1
    notes = tuple(dict.fromkeys(note for unit in units for note in _notes(board, unit)))
    return UnitView(
        id=name,
        side=first.side,
        nation=kinds.nation(first),
        kind=kinds.TITLES[face],
        hex=first.place if first.place in board.map.hexes else None,
        place=first.place,
        attack=attack * count,
        defense=defense * count,
        strengths=strengths,
        notes=notes,
        markers=markers_for(notes, _MARKERS),
        symbol=_SYMBOLS[kinds.kind(first)],
        force=_COLOURS.get(first.side),
        is_reduced=Mark.DEPLETED in first.marks,
        count=count,
        label=label(first),
    )


def _notes(board: Board, unit: Unit) -> Iterator[str]:
    if unit.place not in board.map.hexes:
        return
    if Mark.ADRIFT in unit.marks or (
        kinds.kind(unit) == LAND and not supply.is_supplied(board, unit)
    ):
        yield "unsupplied"
    if escorts.charge_of(board, unit):
        yield "escorting"
    if kinds.kind(unit) in SUBS and Mark.MODE in unit.marks:
        yield stations.mode(unit)
