"""Warns of what a movement letter foresees, and cannot happen."""

from dataclasses import dataclass

from pbm.engine.orders import Order, of_type
from pbm.games.red_star.board import Board, foe
from pbm.games.red_star.orders import Assault, Brush, Exit, If, Move, Retreat


@dataclass
class Hazards:
    """What the paths of one order's units meet."""

    fire: bool = False
    cripples: bool = False


def warn(board: Board, side: str, order: Move | Assault | Exit, hazards: Hazards) -> None:
    for clause in order.clauses:
        if why := _why_idle(board, side, order, clause, hazards):
            message = f"`{clause.text()}` cannot apply: as things stand, {why}"
            board.warn(order, clause.rule, message)


def _why_idle(
    board: Board, side: str, order: Move | Assault | Exit, clause: Order, hazards: Hazards
) -> str:
    """A detour keeps the order's `retreat` and `brush`, and its path is not yet known."""
    case = clause.case if isinstance(clause, If) else ""
    detours = {other.case for other in of_type(If, order.clauses) if other.hex}
    if case == "sighting" and not any(p.is_face_down for p in board.troops(foe(side))):
        return "no enemy counter is face down"
    needs_fire = case == "missed" or (isinstance(clause, Retreat) and not detours - {"missed"})
    if needs_fire and not hazards.fire:
        return "the path leaves no enemy zone of control"
    if isinstance(clause, Brush) and not (hazards.cripples or detours):
        return "no crippled enemy is on the path"
    return ""
