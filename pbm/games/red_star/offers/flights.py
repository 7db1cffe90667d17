"""Where helicopters can fly, and airmobile units can be dropped."""

from collections.abc import Iterator

from pbm.engine.letter import allows
from pbm.engine.offers import UnitOrder
from pbm.games.red_star import airmobile, helicopters
from pbm.games.red_star.board import Board, Piece
from pbm.games.red_star.scenario import US


def offered(board: Board, side: str) -> Iterator[UnitOrder]:
    for piece in board.helicopters(side):
        yield from _flights(board, piece)
    edge = board.scenario.helicopters_from
    for piece in helicopters.on_call(board) if side == US else ():
        gates = board.ground.edge(edge) if edge else []
        hexes = board.ground.around(gates, helicopters.INITIAL_HEXES - 1)
        via = {h: min(gates, key=lambda g: board.map.distance(g, h)) for h in hexes if hexes[h]}
        allotted = "Only so many gunships may enter."
        yield UnitOrder(piece.id, "fly", "fly {units} {hex}", sorted(hexes), via, estimate=allotted)
    if waiting := airmobile.droppable(board, side):
        open_ground = sorted(board.ground.area - board.ground.covering)
        sites = [h for h in open_ground if allows(airmobile.check_site, board, waiting[0], h)]
        for piece in waiting:
            line, one = "drop {units} {hex}", "Only one unit can be dropped in a hex."
            yield UnitOrder(piece.id, "drop", line, sites, estimate=one)


def _flights(board: Board, piece: Piece) -> Iterator[UnitOrder]:
    for verb, is_final in (("fly", False), ("relocate", True)):
        within = board.ground.around([piece.place], helicopters.points_left(piece, final=is_final))
        hexes = sorted(board.ground.area.intersection(within) - {piece.place})
        yield UnitOrder(piece.id, verb, f"{verb} {{units}} to {{hex}}", hexes)
        if piece.counter.kind == "observer" and not is_final:
            line = "fly {units} to {hex}\nobserve {units}"
            yield UnitOrder(piece.id, "fly and observe", line, hexes)
            yield UnitOrder(piece.id, "observe", "observe {units}")
