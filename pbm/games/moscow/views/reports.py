"""What reports show: the roster (23.21), the summary, the map's arrows and the book's scores."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from pbm.engine import events
from pbm.engine.events import Event
from pbm.engine.play import cached
from pbm.engine.position import Unit
from pbm.engine.view import Marker, Symbol, Trace, UnitView
from pbm.games.moscow.model.board import ELIMINATED, WAITING, Board
from pbm.games.moscow.model.counters import Mark
from pbm.games.moscow.model.scenario import NEUTRAL
from pbm.games.moscow.rules import camouflage, neutrals, replacements, supply, victory, weather
from pbm.games.moscow.rules.combat import untried
from pbm.games.moscow.rules.combat.nuclear import OPTION, points_left
from pbm.games.moscow.rules.supply import Supply
from pbm.wargame.victory import losses
from pbm.wargame.views import SYMBOLS, Ways, markers_for, on_the_map, route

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

_WAYS: Ways = {
    "retreated": "retreat",
    "displaced": "retreat",
    "airlift": "flight",
    "dropped": "flight",
    "ship": "voyage",
    "sailed": "voyage",
    "landed": "flight",
}


def roster(board: Board) -> list[UnitView]:
    supplies = {
        side: (Supply(board, side, "movement"), Supply(board, side, "combat"))
        for side in (*board.sides, NEUTRAL)
    }
    covers = (cover for side in board.sides for cover in camouflage.covers(board, side))
    hidden = {unit.id for cover in covers for unit in cover.hidden} if board.has_fog else set()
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
    is_changed = Mark.WARTIME in unit.marks or Mark.SAMURAI in unit.marks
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
        counter="" if counter.is_unknown or is_changed else unit.marks.get(Mark.FACE, unit.counter),
        notes=notes,
        markers=markers_for(notes, _MARKERS),
        symbol=_SYMBOLS[counter.kind],
        force=_force(board, unit.side),
        is_aloft=bool(board.mission(unit)),
        is_reduced=Mark.REDUCED in unit.marks,
        is_concealed=is_hidden,
    )


@cached(reads=())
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


def summary(board: Board) -> dict[str, object]:
    """Nothing, for a scenario that the capitals decide."""
    if board.scenario.is_for_capitals:
        return {}
    nuclear = board.sides if OPTION in board.options else ()
    return {
        **board.special.standing(board),
        **_weather(board),
        "at_peace": [side for side in board.sides if board.is_at_peace(side)],
        "replacements": {
            side: [[*pool, left] for pool, left in pools.items()]
            for side in board.sides
            if (pools := replacements.points(board, side))
        },
        "warheads": {side: points_left(board, side) for side in nuclear},
        "favoured": {s: units for s in board.sides if (units := supply.favoured(board, s))},
        "nations": _nations(board),
    }


def _weather(board: Board) -> dict[str, object]:
    if not (board.charts.weather and board.turn):
        return {}
    now = weather.forecast(board)
    return {"weather": now, "areas": {f"weather-{a}": ", ".join(kinds) for a, kinds in now.items()}}


def _nations(board: Board) -> list[dict[str, object]]:
    """Those on this map whose allegiance is, or was, in doubt."""
    present = {board.nation(unit) for unit in board.position.units.values()}
    return [
        {
            "nation": nation,
            "side": board.side_of(nation),
            "stance": board.stance(nation),
            "leaving": nation in board.nations_being_left(),
            "roused": board.is_roused(nation),
            "collapsed": neutrals.has_collapsed(board, nation),
        }
        for nation, side in board.scenario.first_side.items()
        if nation in present
        and (side == NEUTRAL or board.stance(nation) or neutrals.has_collapsed(board, nation))
    ]


def traces(board: Board, told: Sequence[Event]) -> Iterator[Trace]:
    intercepting: dict[str, str] = {}
    for event in told:
        if event.kind == "dogfight":
            intercepting = {name: event.facts["hex"] for name, _ in event.facts["attackers"]}
        elif event.kind in ("battle", "walkover", "nuked", "moved", "player-turn"):
            intercepting = {}
        yield from on_the_map(_of_event(board, event, intercepting), board.map.hexes)
        board.position.fold([event])
        if board.has_fog:
            _follow(board, event)


def _follow(board: Board, event: Event) -> None:
    """In fog the events that are told carry no changes, and their facts must do."""
    facts, units = event.facts, board.position.units
    if event.kind == "moved":
        for name in facts["units"]:
            board.position.put(replace(units[name], place=facts["path"][-1]))
    elif event.kind == "ferried":
        board.position.put(replace(units[facts["unit"]], place=facts["base"]))
    elif event.kind in ("flown", "airborne", "returned"):
        for name in facts["units"]:
            board.position.apply(events.mark(name, Mark.MISSION, facts.get("hex")))
    elif event.kind == "battle":
        for name, *_ in facts["defenders"]:
            board.position.put(replace(units[name], place=facts["hex"]))


def _of_event(board: Board, event: Event, intercepting: dict[str, str]) -> Iterator[Trace]:
    """An interceptor never leaves its base, but its losses belong where it fought."""
    facts, units = event.facts, board.position.units

    def where(name: str) -> str:
        return intercepting.get(name) or board.mission(units[name]) or units[name].place

    match event.kind:
        case "moved":
            yield route(event, units[facts["units"][0]].side, _WAYS)
        case "ferried":
            yield Trace("flight", units[facts["unit"]].side, (facts["start"], facts["base"]))
        case "flown" | "airborne":
            for name in facts["units"]:
                yield Trace("flight", units[name].side, (units[name].place, facts["hex"]))
        case "battle" | "walkover" | "nuked" | "dogfight":
            yield from _attacks(board, event)
        case "reduced":
            yield Trace("loss", units[facts["unit"]].side, (where(facts["unit"]),))
        case "eliminated":
            for name in facts["units"]:
                yield Trace("elimination", units[name].side, (where(name),))


def _attacks(board: Board, event: Event) -> Iterator[Trace]:
    """Whoever attacks from the air is over the target already."""
    target = event.facts["hex"]
    for term in event.facts["attackers"]:
        unit = board.unit(term if isinstance(term, str) else term[0])
        if event.kind == "dogfight":
            yield Trace("flight", unit.side, (unit.place, target))
        is_over = event.kind == "dogfight" or board.mission(unit) or unit.place == target
        yield Trace("attack", unit.side, (target,) if is_over else (unit.place, target))


def leaders(board: Board) -> list[str]:
    winner, _ = board.special.winner(board)
    return [winner] if isinstance(winner, str) else list(winner or ())


def scores(board: Board) -> dict[str, dict[str, int]]:
    lost = losses(board, board.sides, ELIMINATED)
    if board.scenario.is_for_capitals:
        return {"losses": lost, "capital": _distances(board)}
    if board.scenario.quotas:
        return {"losses": lost, "cities": {side: _cities(board, side) for side in board.sides}}
    return {"losses": lost, "points": {s: victory.points(board, s) for s in board.sides}}


def _cities(board: Board, side: str) -> int:
    return len(set(victory.conquests(board, side)).intersection(board.ground.cities))


def _distances(board: Board) -> dict[str, int]:
    """21.4: without Victory Points, the capitals decide."""
    return {
        side: min(board.map.distance(unit.place, board.home(board.foe(side))) for unit in units)
        for side in board.sides
        if (units := board.land_units(side))
    }
