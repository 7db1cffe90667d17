"""The facts for reports: the units, the summary, the book's scores and the map's arrows."""

from collections.abc import Iterator, Sequence
from typing import Literal

from pbm.engine.events import Event
from pbm.engine.position import Unit
from pbm.engine.view import Marker, Symbol, Trace, UnitView
from pbm.games.gulf.model.board import ELIMINATED, REMOVED, WAITING, Board, Mark, disruptions_of
from pbm.games.gulf.model.counters import MISSIONS
from pbm.games.gulf.model.scenario import NATO, NEUTRAL, PACT
from pbm.games.gulf.rules import advantage, isolation, morale, new_units, nuclear, victory, weather
from pbm.games.gulf.rules.air import interdiction, strikes, theaters
from pbm.games.gulf.rules.diplomacy import nations
from pbm.wargame.views import Ways, markers_for, on_the_map, route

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


def roster(board: Board) -> list[UnitView]:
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
        counter=unit.counter,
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
    if level := disruptions_of(unit):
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


def summary(board: Board) -> dict[str, object]:
    score = victory.points(board)
    return {
        "war_turn": board.war_turn,
        "points": str(score),
        "level": victory.level(board, score),
        "levels": board.charts.levels,
        "ends": board.charts.track_ends,
        "influence": {} if board.scenario.prelude else _uncommitted(board),
        "committed": {side: _committed(board, side) for side in (PACT, NATO)},
        "sides": {side: _nations(board, side) for side in (PACT, NATO, NEUTRAL)},
        "morale": {code: low for code in board.scenario.nations if (low := _morale(board, code))},
        "theaters": {theater: _theater(board, theater) for theater in board.scenario.theaters},
        "strikes": interdiction.markers(board),
        "nuclear": nuclear.level(board) if nuclear.OPTION in board.options else None,
        "advantage": advantage.holder(board),
    }


def _uncommitted(board: Board) -> dict[str, int]:
    """The box of each marker that is still on its track."""
    return {
        marker: board.track(f"influence:{marker}", start)
        for marker, start in board.charts.influence.items()
        if not nations.committed(board, marker)
    }


def _committed(board: Board, side: str) -> list[str]:
    return [m for m in board.charts.influence if nations.committed(board, m) == side]


def _nations(board: Board, side: str) -> list[str]:
    return [code for code in board.scenario.nations if board.side_of(code) == side]


def _morale(board: Board, code: str) -> str | None:
    return "surrendered" if morale.has_surrendered(board, code) else board.track(f"morale:{code}")


def _theater(board: Board, theater: str) -> dict[str, object]:
    craters = {s: strikes.damage(board, strikes.CRATERS, s, theater) for s in (PACT, NATO)}
    return {
        "weather": weather.in_theater(board, theater),
        "superiority": board.track(f"superiority:{theater}"),
        "craters": craters,
    }


def leaders(board: Board) -> list[str]:
    side, _, degree = victory.level(board, victory.points(board)).partition(" ")
    return [side] if degree else []


def scores(board: Board) -> dict[str, dict[str, int]]:
    lost = {side: board.points(board.stack(side, ELIMINATED)) for side in (PACT, NATO)}
    return {"losses": lost, "points": {PACT: int(victory.points(board))}}


_WAYS: Ways = {
    "retreated": "retreat",
    "airlift": "flight",
    "dropped": "flight",
    "ship": "voyage",
    "landed": "voyage",
}


def traces(board: Board, told: Sequence[Event]) -> Iterator[Trace]:
    return on_the_map((trace for event in told for trace in _of_event(event)), board.map.hexes)


def _of_event(event: Event) -> Iterator[Trace]:
    facts = event.facts
    match event.kind:
        case "moved":
            yield route(event, facts["side"], _WAYS)
        case "battle":
            yield from (Trace("attack", facts["side"], (h, facts["hex"])) for h in facts["starts"])
        case "struck":
            yield Trace("attack", facts["side"], (facts["hex"],))
        case "disrupted":
            yield from (Trace("loss", side, (place,)) for side, place in facts["where"])
        case "eliminated":
            yield from (Trace("elimination", side, (place,)) for side, place in facts["where"])
