"""What the map shows of a letter and its battles."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pbm.engine import events
from pbm.engine.events import Event
from pbm.engine.view import Trace
from pbm.games.moscow.board import Board
from pbm.games.moscow.counters import Mark
from pbm.wargame.views import Ways, on_the_map, route

_WAYS: Ways = {
    "retreated": "retreat",
    "displaced": "retreat",
    "airlift": "flight",
    "dropped": "flight",
    "ship": "voyage",
    "sailed": "voyage",
    "landed": "flight",
}


def of(board: Board, told: Sequence[Event]) -> Iterator[Trace]:
    intercepting: dict[str, str] = {}
    for event in told:
        if event.kind == "dogfight":
            intercepting = {name: event.facts["hex"] for name, _ in event.facts["attackers"]}
        elif event.kind in ("battle", "walkover", "nuked", "moved", "player-turn"):
            intercepting = {}
        yield from on_the_map(_of_event(board, event, intercepting), board.map.hexes)
        board.position.fold([event])
        if board.is_veiled:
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
