"""What the map shows of a letter and its fire. Only a firer that the reader knows has an arrow."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pbm.engine.events import Event
from pbm.engine.view import Trace
from pbm.games.red_star.board import ELIMINATED, Board, foe
from pbm.wargame.views import Ways, on_the_map, route

_WAYS: Ways = {
    "retreat": "retreat",
    "brushed": "retreat",
    "repulsed": "retreat",
    "flight": "flight",
}


def of(board: Board, told: Sequence[Event]) -> list[Trace]:
    traces: list[Trace] = []
    last_leg: dict[str, int] = {}
    target = ""
    for event in told:
        target = event.facts["hex"] if event.kind == "attack" else target
        for trace in on_the_map(_of_event(board, event, target), board.map.hexes):
            if event.kind == "moved":
                # A march that halts for a look or a shot is told in legs, and drawn as one.
                index = last_leg.get(event.facts["unit"])
                if index is not None and _leads_to(traces[index], trace):
                    traces[index] = replace(trace, hexes=traces[index].hexes + trace.hexes[1:])
                    continue
                last_leg[event.facts["unit"]] = len(traces)
            traces.append(trace)
        board.position.fold([event])
    return traces


def _leads_to(first: Trace, second: Trace) -> bool:
    return first.kind == second.kind and first.hexes[-1] == second.hexes[0]


def _of_event(board: Board, event: Event, target: str) -> Iterator[Trace]:
    facts, units = event.facts, board.position.units
    match event.kind:
        case "moved":
            yield route(event, units[facts["unit"]].side, _WAYS)
        case "dropped":
            yield Trace("flight", units[facts["unit"]].side, (facts["hex"],))
        case "attack" | "unseen-fire":
            side = event.audience or facts["side"]
            yield Trace("attack", side, (target,))
            # An airstrike is no unit.
            firers = (units[name] for name, *_ in facts["attackers"] if name in units)
            yield from (Trace("attack", side, (firer.place, target)) for firer in firers)
        case "detonation":
            yield Trace("attack", facts["side"], (facts["hex"],))
        case "flak":
            start = (units[facts["gunner"]].place,) if facts["gunner"] else ()
            yield Trace("attack", foe(units[facts["unit"]].side), (*start, facts["over"]))
        case "disrupted" | "crippled":
            yield Trace("loss", units[facts["unit"]].side, (units[facts["unit"]].place,))
        case "removed" if facts["box"] == ELIMINATED:
            for name in facts["units"]:
                yield Trace("elimination", units[name].side, (units[name].place,))
