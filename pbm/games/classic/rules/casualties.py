"""Taking steps and units off, and counting them for the enemy."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.events import Change, Public
from pbm.engine.position import Unit
from pbm.games.classic.model.board import ELIMINATED, Board, Mark, names
from pbm.games.classic.rules.victory import destroyed
from pbm.wargame.board import taking_off


class Eliminated(Public):
    units: Sequence[str]
    hexes: Sequence[str]
    trapped: bool


class Reduced(Public):
    unit: str
    hex: str


def _counting(board: Board, loser: str, strength: int) -> Change:
    foe = board.foe(loser)
    return events.track(f"destroyed:{foe}", destroyed(board, foe) + strength)


def eliminate(board: Board, units: Sequence[Unit], rule: str, *, trapped: bool = False) -> None:
    if units:
        count = _counting(board, units[0].side, sum(board.face(unit).attack for unit in units))
        told = Eliminated(units=names(units), hexes=[u.place for u in units], trapped=trapped)
        board.emit(told, rule, [*taking_off(units, ELIMINATED), count])


def lose_step(board: Board, unit: Unit, rule: str) -> None:
    now, *after = board.steps_left(unit)
    if not after:
        eliminate(board, [unit], rule)
        return
    changes = [
        events.mark(unit.id, Mark.REDUCED),
        _counting(board, unit.side, now.attack - after[0].attack),
    ]
    board.emit(Reduced(unit=unit.id, hex=unit.place), rule, changes)
