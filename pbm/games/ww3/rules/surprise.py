"""21.1 The East Bloc's surprise."""

from pbm.games.ww3.model.board import Board, HexSet
from pbm.games.ww3.model.scenario import EAST

ATTACK_MULTIPLES = {1: 4, 2: 3, 3: 2}  # 21.1.2
SOUTHERN_SEAS = ("black-sea", "mediterranean", "red-sea")
INLAND_SEAS = (("baltic",), SOUTHERN_SEAS)  # 21.1.1


def _has_it(board: Board, side: str) -> bool:
    return side == EAST and board.scenario.uses("21.1") and board.turn in ATTACK_MULTIPLES


def attack_multiple(board: Board, side: str) -> int:
    """21.1.2, 21.1.4: for every kind of attack, after all else."""
    return ATTACK_MULTIPLES[board.turn] if _has_it(board, side) else 1


def defense_multiple(board: Board, side: str) -> int:
    return 2 if _has_it(board, side) else 1  # 21.1.3


def is_first_strike(board: Board, side: str) -> bool:
    """21.1.1, 21.1.5: the East's first naval phases, or its set-up before them."""
    return side == EAST and board.scenario.uses("21.1") and board.turn <= 1


def barred_waters(board: Board, side: str, start: str) -> HexSet:
    """21.1.1: the Baltic and Black Sea fleets cannot get far on the first turn."""
    for seas in INLAND_SEAS if is_first_strike(board, side) else ():
        if start in (inside := board.ground.having(*seas)):
            return board.ground.water - inside
    return frozenset()


def unguarded_straits(board: Board, side: str) -> HexSet:
    """21.1.1: the Black Sea fleet may enter three seas, so no land units close their straits."""
    if not is_first_strike(board, side):
        return frozenset()
    straits = (board.ground.restricted | board.ground.canals) - board.enemy_ship_hexes(side)
    return straits if board.predates(2) else straits & board.ground.having(*SOUTHERN_SEAS)
