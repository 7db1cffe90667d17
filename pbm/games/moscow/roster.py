"""23.21 Each unit's designation and hex, with what a player needs to know of its state."""

from collections.abc import Iterator
from typing import Literal

from pbm.engine.position import Unit
from pbm.engine.view import Marker, Symbol, UnitView
from pbm.games.moscow import camouflage, untried
from pbm.games.moscow.board import WAITING, Board
from pbm.games.moscow.counters import Mark
from pbm.games.moscow.scenario import NEUTRAL
from pbm.games.moscow.supply import Supply
from pbm.wargame.views import SYMBOLS, markers_for

_SHOWN_MARKS = (Mark.REDUCED, Mark.MOBILIZING, Mark.TRANSPORTED, Mark.SAMURAI, Mark.REBEL)
_SYMBOLS: dict[str, Symbol] = {
    **SYMBOLS,
    "cavalry": "recon",
    "corps HQ": "headquarters",
    "army HQ": "headquarters",
    "cruise missile": "missile",
    "space marine": "space-marine",
    "naval": "ship",
}
_MARKERS = (
    Marker("U", "unsupplied"),
    Marker("Uc", "no combat supply"),
    Marker("Um", "no movement supply"),
    Marker("M", "mobilizing"),
)
"""Each means one of a unit's notes."""


def views(board: Board) -> list[UnitView]:
    supplies = {
        side: (Supply(board, side, "movement"), Supply(board, side, "combat"))
        for side in (*board.sides, NEUTRAL)
    }
    covers = (cover for side in board.sides for cover in camouflage.covers(board, side))
    hidden = {unit.id for cover in covers for unit in cover.hidden} if board.is_veiled else set()
    return [
        _blank(board, unit)
        if camouflage.is_unseen(board, unit)
        else _view(board, unit, *supplies[unit.side], is_hidden=unit.id in hidden)
        for unit in board.position.units.values()
    ]


def _blank(board: Board, unit: Unit) -> UnitView:
    return UnitView(
        id=unit.id,
        side=unit.side,
        nation="?",
        kind="camouflaged unit",
        hex=unit.place,
        place=unit.place,
        attack=None,
        defense=None,
        strengths="",
        symbol="back",
        force=_force(board, unit.side),
    )


def _view(
    board: Board, unit: Unit, movement: Supply, combat: Supply, *, is_hidden: bool
) -> UnitView:
    counter = board.counter(unit)
    hex_ = board.mission(unit) or (unit.place if unit.place in board.map.hexes else None)
    notes = (*_notes(board, unit, movement, combat), *["hidden"] * is_hidden)
    return UnitView(
        id=unit.id,
        side=unit.side,
        nation=counter.nation,
        kind=counter.kind,
        hex=hex_,
        place=hex_ or unit.place,
        attack=None if counter.is_unknown else counter.attack,
        defense=None if counter.is_unknown else counter.defense,
        strengths=counter.strengths,
        notes=notes,
        markers=markers_for(notes, _MARKERS),
        symbol=_SYMBOLS[counter.kind],
        force=_force(board, unit.side),
        is_aloft=bool(board.mission(unit)),
        is_reduced=Mark.REDUCED in unit.marks,
        is_concealed=is_hidden,
    )


def _force(board: Board, side: str) -> Literal["red", "blue"] | None:
    """The Soviets are red, and so is whoever fights the US without them."""
    alliances = {name: terms.alliance for name, terms in board.scenario.sides.items()}
    if side not in alliances:
        return None
    red = "Soviet" if "Soviet" in alliances.values() else "Chinese"
    if len(alliances) > 2 and alliances[side] == "Chinese":
        return None
    return "red" if alliances[side] == red else "blue"


def _notes(board: Board, unit: Unit, movement: Supply, combat: Supply) -> Iterator[str]:
    force = board.scenario.force_of[unit.id]
    if board.mission(unit):
        yield f"flying from {unit.place}"
    if unit.place in board.map.hexes:
        can_move = movement.reaches(unit)
        can_fight = can_move if board.is_air(unit) else combat.reaches(unit)
        if not (can_move or can_fight):
            yield "unsupplied"
        elif not (can_move and can_fight):
            yield f"no {'combat' if can_move else 'movement'} supply"
    yield from (mark for mark in _SHOWN_MARKS if mark in unit.marks)
    if Mark.RATING in unit.marks:
        yield f"rating {unit.marks[Mark.RATING]}"
    if untried.is_untried(board, unit):
        yield "untried"
    elif force.stand_in and not untried.has_back(board, unit):
        yield "stand-in"
    if unit.place == WAITING and force.turn and Mark.DRAWN not in unit.marks:
        yield f"turn {force.turn}"
