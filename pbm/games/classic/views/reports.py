"""The facts for reports and maps."""

from collections.abc import Iterator, Mapping, Sequence

from pbm.engine.events import Event
from pbm.engine.position import Unit
from pbm.engine.view import Trace, UnitView
from pbm.games.classic.model.board import ELIMINATED, WAITING, Board, Mark
from pbm.games.classic.rules import victory
from pbm.wargame.victory import losses
from pbm.wargame.views import on_the_map, route, symbol_for


def roster(board: Board) -> list[UnitView]:
    return [_view(board, unit) for unit in board.position.units.values()]


def _view(board: Board, unit: Unit) -> UnitView:
    counter, face, is_reduced = board.counter(unit), board.face(unit), Mark.REDUCED in unit.marks
    is_even = all(each.attack == each.defense for each in counter.faces)
    figures = (face.attack, *[face.defense] * (not is_even), counter.movement)
    notes = {
        counter.name: counter.name,
        "reduced": is_reduced,
        f"range {counter.range}": counter.range,
        f"turn {counter.turn}": unit.place == WAITING and counter.turn,
    }
    return UnitView(
        id=unit.id,
        side=unit.side,
        nation=unit.id.partition("-")[0],
        kind=counter.kind,
        hex=unit.place if board.is_on_map(unit) else None,
        place=unit.place,
        attack=face.attack,
        defense=face.defense,
        strengths="-".join(map(str, figures)),
        notes=tuple(note for note, holds in notes.items() if holds),
        symbol=symbol_for(counter.kind),
        force="blue" if unit.side == board.rules.blue else None,
        is_reduced=is_reduced,
        counter=unit.counter,
    )


def traces(board: Board, told: Sequence[Event]) -> Iterator[Trace]:
    def side_of(name: str) -> str:
        return board.setting.counters[name].side

    def of(event: Event) -> Iterator[Trace]:
        facts = event.facts
        if event.kind == "moved" and facts["how"] != "placed":
            yield route(
                event, side_of(facts["unit"]), {"retreated": "retreat", "displaced": "retreat"}
            )
        elif event.kind == "battle":
            pairs = ((origin, hex_) for origin in facts["origins"] for hex_ in facts["hexes"])
            yield from (Trace("attack", facts["side"], pair) for pair in pairs)
        elif event.kind == "eliminated":
            yield from (
                Trace("elimination", side_of(facts["units"][0]), (h,)) for h in facts["hexes"]
            )
        elif event.kind == "reduced":
            yield Trace("loss", side_of(facts["unit"]), (facts["hex"],))

    return on_the_map((trace for event in told for trace in of(event)), board.map.hexes)


def summary(board: Board) -> Mapping[str, object]:
    objectives, counters = sorted(board.setting.objectives), board.setting.counters.values()
    return {
        "rules": board.rules,
        "has_guns": any(counter.range for counter in counters),
        "has_arrivals": any(counter.turn and counter.places for counter in counters),
        "points": {side: victory.points(board, side) for side in board.sides},
        "destroyed": {side: victory.destroyed(board, side) for side in board.sides},
        "holds": {side: [h for h in objectives if board.holder(h) == side] for side in board.sides},
        "reached": [threshold.name for threshold in victory.reached(board)],
        "conditions": [condition.name for condition in board.conditions],
    }


def leaders(board: Board) -> list[str]:
    return list(filter(None, [victory.winner(board)]))


def scores(board: Board) -> Mapping[str, Mapping[str, int]]:
    points = {side: int(victory.points(board, side)) for side in board.sides}
    return {"losses": losses(board, board.sides, ELIMINATED), "points": points}
