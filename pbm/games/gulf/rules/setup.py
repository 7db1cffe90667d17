"""Units that are placed without moving: at the set-up, and by a referee's ruling."""

from collections.abc import Iterator

from pbm.engine import events
from pbm.engine.interventions import Ruling
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.engine.world import CellError
from pbm.errors import PbmError
from pbm.games.gulf.model.board import ELIMINATED, REMOVED, WAITING, Board, Mark
from pbm.games.gulf.model.counters import Piece
from pbm.games.gulf.model.scenario import NEUTRAL, Prelude
from pbm.games.gulf.rules import borders, movement, stacking
from pbm.games.gulf.rules.air import theaters
from pbm.games.gulf.rules.diplomacy import nations
from pbm.wargame.rulings import check_verb
from pbm.wargame.stacking import stack_with


def _check_gate(board: Board, name: str, piece: Piece) -> None:
    """A reinforcement that names no gate appears in any city of its own country."""
    gates, country = board.scenario.gates, board.scenario.nations[piece.nation].country
    towns = {board.map.hexes[hex_].name for hex_ in board.ground.within(country)}
    if piece.start and piece.start not in {*gates, *towns}:
        reason = f"'{piece.start}' is not a gate, or a town of its own country"
        raise CellError("units", name, "start", f"{reason}; the gates are {', '.join(gates)}")


def _place(board: Board, name: str, piece: Piece) -> str:
    if piece.arrives:
        if name in board.charts.counters:
            _check_gate(board, name, piece)
        return WAITING
    try:
        return piece.start if name in board.charts.aircraft else board.ground.find(piece.start)
    except PbmError as error:
        raise CellError("units", name, "start", str(error)) from None


def _deploy(board: Board) -> Iterator[events.Change]:
    havens = set(map(board.ground.find, board.scenario.havens))
    for name, piece in (board.charts.counters | board.charts.aircraft).items():
        if name.endswith(f" {Mark.MOUNTAIN}"):
            continue
        nation, place = board.scenario.nations[piece.nation], _place(board, name, piece)
        yield events.create(name, NEUTRAL if nation.is_dormant else nation.side, name, place)
        if place in havens:
            yield events.mark(name, Mark.HAVEN)


def set_up(board: Board) -> None:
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
    board.then(nations.Untangling())


def apply_ruling(board: Board, ruling: Ruling) -> None:
    unit = board.unit(ruling.unit)
    check_verb(ruling, "is out of play", "is in play", is_gone=unit.place in (ELIMINATED, REMOVED))
    if Mark.TASKED in unit.marks:
        raise IllegalOrderError("", f"{unit.id} has a mission", "wait until it is flown, or rewind")
    if ruling.verb == "remove":
        board.eliminate([unit], "")
        return
    _check_place(board, unit, ruling.place)
    board.change(events.place(unit.id, ruling.place))
    if unit.side != NEUTRAL:
        movement.capture(board, unit.side, ruling.place)


def _check_place(board: Board, unit: Unit, place: str) -> None:
    if board.is_air(unit):
        theaters.check_theater(board, place)
        return
    if place not in board.ground.land or board.enemies_at(place, unit.side):
        message = f"{place} is not land that is free of the enemy"
        raise IllegalOrderError("", message, "name another hex")
    borders.check_may_enter(board, unit, place)
    if error := stacking.breach(board, place, stack_with(board, place, [unit])):
        raise error
