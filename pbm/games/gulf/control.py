"""What follows whenever ground units enter hexes, by whatever rule they came."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.position import Unit
from pbm.games.gulf.board import Board, names
from pbm.games.gulf.borders import EXPEDITION, IRAN
from pbm.games.gulf.isolation import HAVEN
from pbm.games.gulf.scenario import NATO, PACT, SOVIET, US

BUSY = "busy"
"""The mark of a unit that has moved or attacked in this impulse, and so cannot regroup."""


def go(board: Board, units: Sequence[Unit], path: Sequence[str], how: str, rule: str) -> None:
    """Take units from one place along a path that has been found legal."""
    side, start = units[0].side, units[0].place
    changes = [events.place(unit.id, path[-1]) for unit in units]
    board.emit(
        "moved", rule, changes, side=side, units=names(units), start=start, path=path, how=how
    )
    board.mark(units, HAVEN, None)
    for hex_ in path:
        capture(board, side, hex_)
    for country in sorted({board.ground.country.get(hex_, "") for hex_ in path} - {""}):
        _note_entry(board, units, country)


def capture(board: Board, side: str, hex_: str) -> None:
    if hex_ in board.ground.prizes and board.holder(hex_) != side:
        is_guest = board.ground.country[hex_] in board.track("hosts", ()) and side == NATO
        if not is_guest or board.holder(hex_) == PACT:
            change = events.track(f"held:{hex_}", [side, board.clock])
            board.emit("captured", "Victory Points", [change], side=side, hex=hex_)


def _note_entry(board: Board, units: Sequence[Unit], country: str) -> None:
    codes = set(map(board.code, units))
    if country == IRAN:
        board.mark((unit for unit in units if EXPEDITION in unit.marks), EXPEDITION)
        if US in codes and board.since("us-in-iran") is None:
            board.set_track("when:us-in-iran", board.turn)
    if not board.track("conflict") and (
        other := {US: SOVIET, SOVIET: US}.get(min(codes & {US, SOVIET}, default=""))
    ):
        if any(board.ground.country.get(unit.place) == country for unit in board.of_nation(other)):
            board.emit(
                "conflict", "Diplomacy Phase", [events.track("conflict", True)], country=country
            )
