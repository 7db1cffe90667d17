"""8.7 Retreats."""

from collections.abc import Sequence

from pbm.engine.position import Unit
from pbm.engine.steps import Action
from pbm.games.ww3 import control, forces, restrictions, stacking, zones
from pbm.games.ww3.board import Board, ids
from pbm.games.ww3.kinds import Mark
from pbm.games.ww3.orders import Retreat
from pbm.games.ww3.scenario import WEST
from pbm.games.ww3.withdrawal import Withdrawal


def ways_back(board: Board, unit: Unit, vacated: Sequence[str]) -> list[str]:
    side = unit.side
    closed = restrictions.closed_to(board, unit) | restrictions.occupied(board, unit)
    closed = closed.union(vacated, board.neutral_land() if side == WEST else ())  # 8.7.2
    ways = [hex_ for hex_ in board.ground.open_exits(unit.place) if hex_ not in closed]  # 8.7.1
    clear = [hex_ for hex_ in ways if hex_ not in zones.enemy_zones(board, side)]
    return clear or [hex_ for hex_ in ways if hex_ in board.troop_hexes(side)]  # 6.3.1, 6.3.2


class FallBack(Action[Board]):
    """8.4.4: after any loss, the survivors all retreat. They part where their borders differ."""

    name = "fall-back"

    units: tuple[str, ...]
    hexes: tuple[str, ...]

    def run(self, board: Board) -> None:
        for hex_, stack in forces.by_place(board.surviving(self.units)).items():
            parties: dict[tuple[str, ...], list[Unit]] = {}
            for unit in stack:
                parties.setdefault(tuple(ways_back(board, unit, self.hexes)), []).append(unit)
            for party in parties.values():
                owner = party[0].side
                board.then(LandRetreat(owner=owner, units=ids(party), hex=hex_, vacated=self.hexes))


class LandRetreat(Withdrawal):
    name, rule = "retreat", "8.7"

    vacated: tuple[str, ...]
    """All the hexes of the combat. Nobody retreats from one into another."""

    def ways(self, board: Board, units: Sequence[Unit]) -> list[str]:
        return ways_back(board, units[0], self.vacated)

    def drawbacks(self, board: Board, hex_: str) -> int:
        is_full = stacking.room(board, self.owner, hex_) < len(board.surviving(self.units))
        return 2 * (hex_ in board.neutral_land()) + is_full

    def go(self, board: Board, units: Sequence[Unit], order: Retreat) -> None:
        board.mark(units, Mark.RETREATED)
        control.go(board, units, (order.hex,), "retreated", self.rule, order)
