"""What the map shows of a letter and its battles."""

from collections.abc import Iterator, Sequence

from pbm.engine.events import Event
from pbm.engine.view import Trace
from pbm.games.ww3.board import Board
from pbm.wargame.views import Ways, route

_WAYS: Ways = {
    "retreated": "retreat",
    "put-to-sea": "retreat",
    "flew": "flight",
    "sailed": "voyage",
    "assaulted": "voyage",
    "ship": "voyage",
}


def of(board: Board, told: Sequence[Event]) -> Iterator[Trace]:
    traces = (trace for event in told for trace in _of_event(event))
    return (trace for trace in traces if set(trace.hexes) <= board.map.hexes.keys())


def _of_event(event: Event) -> Iterator[Trace]:
    facts = event.facts
    match event.kind:
        case "moved":
            yield route(event, facts["side"], _WAYS)
        case "battle" | "sea-fight":
            for hex_ in facts.get("hexes") or [facts["hex"]]:
                yield from (
                    Trace("attack", facts["side"], tuple(dict.fromkeys((s, hex_))))
                    for s in facts["starts"]
                )
        case "transit-attack" | "nuked" | "bombed":
            yield Trace("attack", facts["side"], (facts["hex"],))
        case "depleted":
            yield Trace("loss", facts["side"], (facts["hex"],))
        case "eliminated" if facts["cause"] != "expended":
            count = sum(number for number, _ in facts["units"])
            yield from [Trace("elimination", facts["side"], (facts["hex"],))] * count
