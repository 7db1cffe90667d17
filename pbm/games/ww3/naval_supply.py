"""4.2.1.1 and 16.0 The Naval Supply Phase."""

from pbm.engine.order_steps import OrderStep
from pbm.engine.position import Unit
from pbm.games.ww3 import forces, stations, transit, waters
from pbm.games.ww3.board import Board, told
from pbm.games.ww3.kinds import NAVAL, Mark
from pbm.games.ww3.model.events import Adrift
from pbm.games.ww3.stations import Station


def _route_home(board: Board, station: Station) -> tuple[str, ...]:
    """It starts with the fleet's own hex."""
    first, closed = station.units[0], waters.closed_to(board, station.units) - {station.port}
    route = waters.route(board, first.side, first.place, station.port, closed, station.most)
    return (first.place, *(route or ()))


class TracingRoutes(OrderStep[Board]):
    name = "tracing-routes"

    def do(self, board: Board) -> None:
        found, adrift = stations.allot(board, self.side)
        board.mark(
            [u for u in board.on_map(self.side, *NAVAL) if u not in adrift], Mark.ADRIFT, None
        )
        for unit in adrift:
            board.mark([unit], Mark.ADRIFT, unit.marks.get(Mark.ADRIFT, 0) + 1)
        for hex_, units in forces.by_place(adrift).items():
            board.tell(Adrift(side=self.side, hex=hex_, units=told(units)), "16.0")
            board.warn(None, "16.1.2", f"out of supply this turn: {' '.join(forces.names(units))}")
        together: dict[tuple[str, ...], list[Unit]] = {}  # 13.2.2
        for station in found:
            board.mark(station.units, Mark.HOME_PORT, station.port)
            together.setdefault(_route_home(board, station), []).extend(station.units)
        for route, units in together.items():
            transit.pass_along(board, units, route, "supply")
