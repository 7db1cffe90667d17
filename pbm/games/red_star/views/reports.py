"""The facts for reports: each counter's state, the summary, the scores and the map's arrows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pbm.engine.events import Event
from pbm.engine.view import Marker, Symbol, Trace, UnitView
from pbm.games.red_star.model.board import ELIMINATED, GONE, WAITING, Board, Mark, Piece, in_order
from pbm.games.red_star.model.scenario import US, USSR
from pbm.games.red_star.rules import spotting, victory
from pbm.games.red_star.rules.combat import fire
from pbm.wargame.views import SYMBOLS, Ways, on_the_map, route

_NOTED = (
    *(Mark.CRIPPLED, Mark.ENTRENCHED, Mark.SPOTTED, Mark.OBSERVED),
    *(Mark.OBSERVING, Mark.FIRED, Mark.EMPTY),
)
_SYMBOLS: dict[str, Symbol] = {
    **SYMBOLS,
    "tank": "armor",
    "cavalry": "armored-recon",
    "gunship": "attack-helicopter",
    "observer": "helicopter",
    "face-down": "back",
}


def unit_views(board: Board) -> list[UnitView]:
    return [unit_view(board, piece) for side in (US, USSR) for piece in _shown(board, side)]


def _shown(board: Board, side: str) -> Iterator[Piece]:
    knows_codes = board.knows_codes(side)
    for piece in map(board.piece, in_order(p.id for p in board.pieces(side))):
        is_waiting = piece.place == WAITING and (knows_codes or piece.counter.is_helicopter)
        if piece.place in board.map.hexes or piece.place in GONE or is_waiting:
            yield piece


def unit_view(board: Board, piece: Piece) -> UnitView:
    counter, is_known = piece.counter, bool(piece.code)
    return UnitView(
        id=piece.id,
        side=piece.side,
        nation=(piece.code or piece.id).partition("-")[0],
        kind=counter.kind,
        hex=piece.place if piece.place in board.map.hexes else None,
        place=piece.place,
        attack=counter.attack if is_known else None,
        defense=counter.defense if is_known else None,
        strengths=counter.strengths if is_known else "",
        notes=tuple(_notes(board, piece)),
        counter=counter.name if is_known else "",
        model=counter.model if is_known else "?",
        markers=tuple(_markers(piece)),
        symbol=_SYMBOLS[counter.kind],
        force="blue" if piece.side == US else "red",
        is_aloft=counter.is_helicopter,
        is_concealed=is_known and piece.is_face_down,
    )


def _notes(board: Board, piece: Piece) -> Iterator[str]:
    if piece.code and piece.code != piece.id:
        yield piece.code
    if piece.place in GONE:
        return
    if piece.counter.points > 1 and board.knows_codes(piece.side):
        yield from _parts(board, piece)
    if piece.is_face_down:
        yield "face down"
    if piece.disrupted:
        yield f"disrupted {piece.disrupted}"
    yield from (mark.value for mark in _NOTED if mark in piece.marks)
    if piece.place == WAITING and (turn := board.recruits[piece.code].force.turn) > 1:
        yield f"turn {turn}"


def _parts(board: Board, piece: Piece) -> Iterator[str]:
    """A counter with two names has no room for its parts, unless they are not its own three."""
    codes = [part.id for part in board.parts(piece.code)]
    if piece.id == piece.code:
        yield " ".join(codes)
    elif any(board.recruits[code].family != piece.code for code in codes):
        yield "parts " + " ".join(code.partition("-")[2] for code in codes)


def _markers(piece: Piece) -> Iterator[Marker]:
    if piece.is_crippled:
        yield Marker("X", "crippled")
    elif turns := piece.disrupted:
        yield Marker(f"D{turns}", f"disrupted for {turns} turn{'s' * (turns > 1)}")
    if Mark.ENTRENCHED in piece.marks:
        yield Marker("E", "entrenched")


def summary(board: Board) -> dict[str, object]:
    """Under hidden movement the score is a secret until the end."""
    return {
        "standing": victory.standing(board) if board.turn and not board.is_hidden else None,
        "air": spotting.has_air_superiority(board, US),
        "strikes": {side: fire.strikes_left(board, side) for side in board.scenario.strikes},
        "turns": board.scenario.turns,
    }


def leaders(board: Board) -> list[str] | None:
    if board.is_hidden:
        return None
    winner = victory.standing(board)["winner"]
    return [str(winner)] if winner else []


def scores(board: Board) -> dict[str, dict[str, int]]:
    """Under hidden movement there is no score without both sides' secrets."""
    losses = {"losses": {side: _losses(board, side) for side in (US, USSR)}}
    is_known = not board.is_hidden or board.position.secrets.keys() >= {US, USSR}
    if not (board.turn and is_known):
        return losses
    if (measure := board.scenario.victory.measure) == "points":
        return losses | {measure: {side: victory.points(board, side) for side in (US, USSR)}}
    return losses | {measure: {US if measure == "towns" else USSR: victory.score(board)}}


def _losses(board: Board, side: str) -> int:
    """A counter that fell face down counts, unless the viewer knows it for a dummy."""
    real = (piece for piece in board.pieces(side) if not piece.is_dummy)
    return sum(piece.is_crippled or piece.place == ELIMINATED for piece in real)


WAYS: Ways = {"retreat": "retreat", "brushed": "retreat", "repulsed": "retreat", "flight": "flight"}


def map_traces(board: Board, told: Sequence[Event]) -> list[Trace]:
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
            yield route(event, units[facts["unit"]].side, WAYS)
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
            yield Trace("attack", USSR, (*start, facts["over"]))
        case "disrupted" | "crippled":
            yield Trace("loss", units[facts["unit"]].side, (units[facts["unit"]].place,))
        case "removed" if facts["box"] == ELIMINATED:
            for name in facts["units"]:
                yield Trace("elimination", units[name].side, (units[name].place,))
