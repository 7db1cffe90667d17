"""What the map shows of a letter and its battles."""

from collections.abc import Iterator, Sequence

from pbm.engine.events import Event
from pbm.engine.view import Trace
from pbm.games.gulf.board import Board
from pbm.wargame.views import Ways, on_the_map, route

_WAYS: Ways = {
    "retreated": "retreat",
    "airlift": "flight",
    "dropped": "flight",
    "ship": "voyage",
    "landed": "voyage",
}


def of(board: Board, told: Sequence[Event]) -> Iterator[Trace]:
    return on_the_map((trace for event in told for trace in _of_event(event)), board.map.hexes)


def _of_event(event: Event) -> Iterator[Trace]:
    facts = event.facts
    match event.kind:
        case "moved":
            yield route(event, facts["side"], _WAYS)
        case "battle":
            yield from (
                Trace("attack", facts["side"], (start, facts["hex"])) for start in facts["starts"]
            )
        case "struck":
            yield Trace("attack", facts["side"], (facts["hex"],))
        case "disrupted":
            yield from (Trace("loss", side, (place,)) for side, place in facts["where"])
        case "eliminated":
            yield from (Trace("elimination", side, (place,)) for side, place in facts["where"])
