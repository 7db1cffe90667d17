"""The set-up, from the charts, and for a scenario that starts at war from its prelude."""

from collections.abc import Iterator

from pbm.engine import events
from pbm.errors import PbmError
from pbm.games.gulf import allegiance
from pbm.games.gulf.board import REMOVED, WAITING, Board, Mark
from pbm.games.gulf.counters import Piece
from pbm.games.gulf.scenario import NEUTRAL, Prelude


def _check_gate(board: Board, name: str, piece: Piece) -> None:
    """A reinforcement that names no gate appears in any city of its own country."""
    gates, country = board.scenario.gates, board.scenario.nations[piece.nation].country
    towns = {board.map.hexes[hex_].name for hex_ in board.ground.within(country)}
    if piece.start and piece.start not in {*gates, *towns}:
        raise PbmError(
            f"units.csv, row {name}, column start: '{piece.start}' is not a gate, or a town of "
            f"its own country; the gates are {', '.join(gates)}"
        )


def _place(board: Board, name: str, piece: Piece) -> str:
    if piece.arrives:
        if name in board.charts.counters:
            _check_gate(board, name, piece)
        return WAITING
    try:
        return piece.start if name in board.charts.aircraft else board.ground.find(piece.start)
    except PbmError as error:
        raise PbmError(f"units.csv, row {name}, column start: {error}") from None


def _deploy(board: Board) -> Iterator[events.Change]:
    havens = set(map(board.ground.find, board.scenario.havens))
    for name, piece in (board.charts.counters | board.charts.aircraft).items():
        if name.endswith(f" {Mark.MOUNTAIN}"):
            continue
        nation, place = board.scenario.nations[piece.nation], _place(board, name, piece)
        yield events.create(name, NEUTRAL if nation.is_dormant else nation.side, name, place)
        if place in havens:
            yield events.mark(name, Mark.HAVEN)


def muster(board: Board) -> None:
    board.change(*_deploy(board))
    if board.scenario.prelude:
        _go_to_war(board, board.scenario.prelude)


def _history(prelude: Prelude) -> dict[str, events.Json]:
    """The tracks that diplomacy would have left."""
    return {
        **{f"when:{event}": turn for event, turn in prelude.clocks.items()},
        **{f"when:joining:{nation}": 0 for nation in prelude.joined},
        **{f"committed:{marker}": side for marker, side in prelude.committed.items()},
        **{f"side:{nation}": side for nation, side in prelude.joined.items()},
        "turn": prelude.turn - 1,
        "invader": prelude.invader,
        "conflict": True,
    }


def _go_to_war(board: Board, prelude: Prelude) -> None:
    changes = [events.track(name, value) for name, value in _history(prelude).items()]
    for unit in board.position.units.values():
        if (code := board.code(unit)) in prelude.joined:
            changes.append(events.side(unit.id, prelude.joined[code]))
        if code in prelude.absent:
            changes.append(events.place(unit.id, REMOVED))
    for name, town in prelude.places.items():
        changes.append(events.place(name, board.ground.find(town)))
    board.change(*changes)
    board.then(allegiance.Untangling())
