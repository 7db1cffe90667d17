"""18.0 and 18.2 The US points in Europe or Japan, when their link with home is broken."""

from pbm.engine.position import Unit
from pbm.games.ww3 import kinds, pipelines
from pbm.games.ww3.board import Board
from pbm.games.ww3.kinds import LAND, Mark
from pbm.games.ww3.scenario import WEST


def is_cut_off(board: Board, unit: Unit) -> bool:
    if unit.counter != kinds.counter("US", LAND) or unit.marks.get(Mark.LANDED) == board.turn:
        return False  # 5.5.5
    return board.ground.country[unit.place] in pipelines.cut_off_countries(board)


def cut_off(board: Board) -> list[Unit]:
    return [unit for unit in board.on_map(WEST, LAND) if is_cut_off(board, unit)]


def begin_land_stage(board: Board) -> None:
    if not board.predates(2):
        board.mark(cut_off(board), Mark.UNLINKED)


def stranded(board: Board, side: str) -> list[Unit]:
    """Those that the side's Land Movement Phase has not brought out."""
    return [unit for unit in cut_off(board) if unit.side == side and Mark.UNLINKED in unit.marks]


def end_land_movement(board: Board, side: str) -> None:
    board.eliminate(stranded(board, side), "18.0", "starved")
    board.unmark(Mark.UNLINKED, side=side)
