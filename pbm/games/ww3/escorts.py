"""15.3.2, 15.3.5 and 15.3.6 Escorts."""

from pbm.engine.letter import IllegalOrderError
from pbm.engine.order_steps import OrderStep
from pbm.engine.position import Unit
from pbm.games.ww3 import forces, kinds, pipelines, zones
from pbm.games.ww3.board import Board, told
from pbm.games.ww3.kinds import ASW, MS, SS, SSN, SURFACE, Mark
from pbm.games.ww3.model.events import EscortGiven
from pbm.games.ww3.orders import Escort

SHIPS = (*SURFACE, SS, SSN)  # 15.3.5


def charge_of(board: Board, unit: Unit) -> str | None:
    """The Holding Area that a unit is escorting. A ship does so by being in it."""
    area = unit.place if kinds.kind(unit) in SHIPS else unit.marks.get(Mark.ESCORTING)
    is_guarded = area in pipelines.areas(board, unit.side) and area in zones.sea_zone(board, unit)
    return area if is_guarded else None


def of_area(board: Board, side: str, area: str) -> list[Unit]:
    return [unit for unit in board.on_map(side, *SHIPS, ASW) if charge_of(board, unit) == area]


class Escorting(OrderStep[Board]):
    name = "escorting"

    order: Escort

    def do(self, board: Board) -> None:
        area, check = self.order.hex, forces.only("15.3.6", "an ASW; ships escort by stacking", ASW)
        units = forces.pick(board, self.side, self.order.units, check, (ASW,))
        if area and not board.at(area, self.side, MS):
            message = f"you have no merchant ships in {area}"
            raise IllegalOrderError("15.3.6", message, "name their hex")
        for unit in units:
            if area and area not in zones.sea_zone(board, unit):
                message = f"{area} is not in the zone of {forces.name_of(unit)}"
                raise IllegalOrderError("15.3.6", message, "it reaches two hexes, unless depleted")
        board.mark(units, Mark.ESCORTING, area or None)
        board.tell(EscortGiven(side=self.side, units=told(units), hex=area), "15.3.6")
