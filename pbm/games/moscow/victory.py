"""18.4 Victory conditions: which hexes count as captured when the game ends."""

from pbm.games.moscow.board import Board
from pbm.games.moscow.zones import is_enemy_controlled


def has_captured(board: Board, side: str, hex_: str) -> bool:
    """The side's land units were the last in an enemy hex, or their zone covers it undisputed."""
    if board.holder(hex_) == side:
        return True
    disputed = board.enemies_at(hex_, side) or is_enemy_controlled(board, hex_, side)
    return not disputed and is_enemy_controlled(board, hex_, board.foe(side))
