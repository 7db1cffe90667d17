"""20.4 Suing for peace. A player of three who resigns leaves the war in the same way."""

from pbm.engine import due, events, interventions, standing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import StandingAuto
from pbm.games.moscow.board import UNPLACED, Board
from pbm.games.moscow.counters import Mark
from pbm.games.moscow.event_kinds import Sued

ONE_INVADER = "two-player"
"""The option under which one player has both the US and the Chinese alliances (20.2)."""


def rivals(board: Board, side: str) -> list[str]:
    """The sides of the other players who are still in the war."""
    partners = board.allies(side) if ONE_INVADER in board.options else ()
    return [s for s in board.sides if s not in (side, *partners) and not board.is_at_peace(s)]


def sue(board: Board, sued: Sued) -> None:
    """Its units stay where they are, with their zones of control."""
    changes = [events.mark(unit.id, Mark.AT_PEACE) for unit in board.units_of(sued.side)]
    changes.append(events.track(f"peace:{sued.side}", board.turn))
    board.tell(sued, "20.4", changes)


def resign(board: Board, side: str) -> None:
    if board.is_at_peace(side):
        raise IllegalOrderError("20.4", f"{side} has left the war already")
    allies = [ally for ally in board.allies(side) if not board.is_at_peace(ally)]
    if not allies or ONE_INVADER in board.options:
        interventions.concede(board, side, *board.foes(side))
        return
    sue(board, Sued(side=side))
    board.eliminate([unit for unit in board.units_of(side) if unit.place == UNPLACED], "", "ruling")
    due.withdraw(board, side)
    # The doctrine settles what is left of a battle in which it was caught.
    auto = events.secret(side, standing.STANDING, [StandingAuto().to_json()])
    board.change_in_secret(side, auto, rule="20.4")
