"""The set-up, from the charts, and for a scenario that starts at war from its prelude."""

from pbm.engine import events
from pbm.errors import PbmError
from pbm.games.gulf import allegiance
from pbm.games.gulf.board import MOUNTAIN, REMOVED, WAITING, Board
from pbm.games.gulf.counters import Piece
from pbm.games.gulf.isolation import HAVEN
from pbm.games.gulf.scenario import NEUTRAL, Prelude


def _place(board: Board, name: str, piece: Piece) -> str:
    if piece.arrives:
        return WAITING
    try:
        return piece.start if name in board.charts.aircraft else board.ground.find(piece.start)
    except PbmError as error:
        raise PbmError(f"units.csv, row {name}, column start: {error}") from None


def muster(board: Board) -> None:
    scenario, changes = board.scenario, []
    havens = set(map(board.ground.find, scenario.havens))
    for name, piece in (board.charts.counters | board.charts.aircraft).items():
        nation = scenario.nations[piece.nation]
        if not name.endswith(f" {MOUNTAIN}"):
            place = _place(board, name, piece)
            changes.append(
                events.create(name, NEUTRAL if nation.is_dormant else nation.side, name, place)
            )
            changes += [events.mark(name, HAVEN)] * (place in havens)
    board.emit("step", "", changes)
    if scenario.prelude:
        _go_to_war(board, scenario.prelude)


def _go_to_war(board: Board, prelude: Prelude) -> None:
    tracks = {f"when:{event}": turn for event, turn in prelude.clocks.items()}
    tracks |= {f"when:joining:{nation}": 0 for nation in prelude.joined}
    sides = {f"committed:{marker}": side for marker, side in prelude.committed.items()}
    sides |= {f"side:{nation}": side for nation, side in prelude.joined.items()}
    facts = {
        **tracks,
        **sides,
        "turn": prelude.turn - 1,
        "invader": prelude.invader,
        "conflict": True,
    }
    changes = [events.track(name, value) for name, value in facts.items()]
    for unit in board.position.units.values():
        if (code := board.code(unit)) in prelude.joined:
            changes.append(events.side(unit.id, prelude.joined[code]))
        if code in prelude.absent:
            changes.append(events.place(unit.id, REMOVED))
    changes += [
        events.place(name, board.ground.find(town)) for name, town in prelude.places.items()
    ]
    board.emit("step", "", changes)
    board.then(allegiance.Untangling())
