"""What follows whenever ground units enter hexes, by whatever rule they came."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.position import Unit
from pbm.games.gulf import events as told
from pbm.games.gulf.board import Board, Mark, names
from pbm.games.gulf.borders import IRAN
from pbm.games.gulf.scenario import SOVIET, US
from pbm.wargame.victory import Captured


def go(board: Board, units: Sequence[Unit], path: Sequence[str], how: str, rule: str) -> None:
    """Take units from one place along a path that has been found legal."""
    side, start = units[0].side, units[0].place
    changes = [events.place(unit.id, path[-1]) for unit in units]
    event = told.Moved(side=side, units=names(units), start=start, path=path, how=how)
    board.tell(event, rule, changes)
    board.mark(units, Mark.HAVEN, None)
    for hex_ in path:
        capture(board, side, hex_)
    for country in sorted({board.ground.country.get(hex_, "") for hex_ in path} - {""}):
        if country == IRAN:
            _enter_iran(board, units)
        _look_for_conflict(board, units, country)


def _is_at_peace(board: Board, country: str) -> bool:
    """Its guests, and its own units that are lent to a side, take nothing from it.

    Iran's factions fight over its towns whatever its government does.
    """
    is_fought_over = country == IRAN or country in board.track("passage", ())
    return country in board.neutral_countries() and not is_fought_over


def capture(board: Board, side: str, hex_: str) -> None:
    if hex_ not in board.ground.prizes or board.holder(hex_) == side:
        return
    if not _is_at_peace(board, board.ground.country[hex_]):
        change = events.track(f"held:{hex_}", [side, board.clock])
        board.tell(Captured(side=side, hex=hex_), "Victory Points", [change])


def _enter_iran(board: Board, units: Sequence[Unit]) -> None:
    board.mark((unit for unit in units if Mark.EXPEDITION in unit.marks), Mark.EXPEDITION)
    if US in map(board.code, units) and board.since("us-in-iran") is None:
        board.set_track("when:us-in-iran", board.turn)


def _look_for_conflict(board: Board, units: Sequence[Unit], country: str) -> None:
    """U.S.-Soviet Conflict: one enters a country where the other is."""
    if board.track("conflict"):
        return
    hexes = board.ground.within(country)
    present = (unit for unit in board.position.units.values() if unit.place in hexes)
    arriving = {US, SOVIET}.intersection(map(board.code, units))
    if arriving and {US, SOVIET} <= arriving.union(map(board.code, present)):
        event = told.Conflict(country=country)
        board.tell(event, "Diplomacy Phase", [events.track("conflict", True)])
