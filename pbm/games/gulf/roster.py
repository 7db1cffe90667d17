"""Each unit, with what a player needs to know of its state."""

from collections.abc import Iterator
from typing import Literal

from pbm.engine.position import Unit
from pbm.engine.view import Marker, Symbol, UnitView
from pbm.games.gulf import disruption, isolation, new_units, theaters
from pbm.games.gulf.board import REMOVED, WAITING, Board, Mark
from pbm.games.gulf.counters import MISSIONS
from pbm.games.gulf.scenario import NATO, NEUTRAL, PACT
from pbm.wargame.views import markers_for

_SYMBOLS: dict[str, Symbol] = {
    "armor": "armor",
    "mechanized": "mechanized",
    "motor rifle": "mechanized",
    "motorized": "motorized",
    "mountain": "mountain",
    "marine": "marine",
    "airborne": "airborne",
    "desant": "airborne",
    "airmobile": "airmobile",
    "attack helicopter": "attack-helicopter",
}
_COLOURS: dict[str, Literal["red", "blue"]] = {PACT: "red", NATO: "blue"}
_CLOCKS = {"smd": "card 9", "alert": "card 9", "mobilization": "card 11"}
_MARKERS = (
    Marker("U", Mark.UNSUPPLIED.value),
    Marker("I", "isolated"),
    *(Marker(f"D{n}", f"disrupted {n}") for n in range(1, 9)),
)


def views(board: Board) -> list[UnitView]:
    units = (unit for unit in board.position.units.values() if unit.place != REMOVED)
    return [(_air if board.is_air(unit) else _ground)(board, unit) for unit in units]


def _ground(board: Board, unit: Unit) -> UnitView:
    counter, notes = board.counter(unit), tuple(_notes(board, unit))
    return UnitView(
        id=unit.id,
        side=unit.side,
        nation=counter.nation,
        kind=counter.kind.name,
        hex=unit.place if unit.place in board.map.hexes else None,
        place=unit.place,
        attack=counter.attack,
        defense=counter.defense,
        strengths=f"{counter.attack}-{counter.defense}-{counter.proficiency}",
        notes=notes,
        markers=markers_for(notes, _MARKERS),
        symbol=_SYMBOLS.get(counter.kind.name, "infantry"),
        force=_COLOURS.get(unit.side),
    )


def _notes(board: Board, unit: Unit) -> Iterator[str]:
    if (points := board.counter(unit).points) > 1:
        yield f"{points} SP"
    if army := board.counter(unit).army:
        yield f"army {army}"
    if level := disruption.level(unit):
        yield f"disrupted {level}"
    yield from (mark.value for mark in (Mark.UNSUPPLIED, Mark.REBEL) if mark in unit.marks)
    if unit.side != NEUTRAL and isolation.is_isolated(board, unit):
        yield "isolated"
    yield from _arrival(board, unit)


def _arrival(board: Board, unit: Unit) -> Iterator[str]:
    if unit.place != WAITING:
        return
    if Mark.AWAY in unit.marks:
        yield "in transit"
    elif new_units.turns_overdue(board, unit) is not None:
        yield "due"
    elif arrives := board.piece(unit).arrives:
        clock, turns = arrives
        yield f"{_CLOCKS.get(clock, clock)} +{turns}"


def _air(board: Board, unit: Unit) -> UnitView:
    aircraft = board.aircraft(unit)
    ratings = [aircraft.ratings[mission] for mission in MISSIONS]
    printed = "-".join(f"{rating.value}{'w' * rating.is_all_weather}" for rating in ratings)
    place, notes = unit.place, list(_arrival(board, unit))
    if unit.place in board.scenario.theaters:
        theater = unit.marks.get(Mark.PATROL, unit.place)
        place = theater if unit.side == NEUTRAL else f"{theater}, {theaters.box(unit)}"
        notes += [f"from {unit.place}"] * (theater != unit.place)
        notes += [f"bound for {there}" for there in [unit.marks.get(Mark.BOUND)] if there]
    return UnitView(
        id=unit.id,
        side=unit.side,
        nation=aircraft.nation,
        kind=aircraft.model,
        hex=None,
        place=place,
        attack=ratings[1].value,
        defense=ratings[0].value,
        strengths=f"{printed} {aircraft.range[0].upper()}",
        notes=tuple(notes),
        symbol="fighter" if ratings[0].value > ratings[2].value else "bomber",
        force=_COLOURS.get(unit.side),
    )
