"""22.0, 23.4 and 24.0 The units and the ground that a scenario gives to each side."""

from pbm.games.ww3 import (
    control,
    production,
)
from pbm.games.ww3.board import POOL, Board
from pbm.games.ww3.kinds import LAND, SD
from pbm.games.ww3.model.events import Conquered
from pbm.games.ww3.scenario import EAST, Force

FREE_SETUP, MOBILE_DEFENSE = "free-setup", "mobile-defense"  # 23.1, 23.4


def muster(board: Board) -> None:
    for force in board.scenario.muster(board.options):
        kind = LAND if force.kind == SD and MOBILE_DEFENSE in board.options else force.kind
        hexes = force.at.split() or [POOL]
        places = [POOL if _is_free(board, force) else hex_ for hex_ in hexes] * force.count
        side = board.side_of(force.nation)
        board.change(*production.new_units(board, side, force.nation, kind, places), rule="22.0")


def is_free_russian(board: Board, nation: str, kind: str) -> bool:
    return (nation, kind) == ("SU", LAND) and FREE_SETUP in board.options  # 23.1


def _is_free(board: Board, force: Force) -> bool:
    is_listed = force.nation in board.scenario.placed_freely
    return is_listed or is_free_russian(board, force.nation, force.kind)


def conquer(board: Board, turn: int) -> None:
    """24.3.1, 24.4.1: what the scenario gives to the East."""
    for conquest in (each for each in board.scenario.conquests if each.turn == turn):
        for hex_ in sorted(board.ground.within(*conquest.countries).union(conquest.hexes)):
            control.occupy(board, EAST, hex_)
        changes = [control.award(country, EAST) for country in conquest.countries]
        places = [*conquest.countries, *conquest.hexes]
        board.tell(Conquered(places=places), "24.4.1" if turn else "24.3.1", changes)
