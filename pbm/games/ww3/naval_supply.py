"""4.2.1.1 and 16.0 The Naval Supply Phase."""

from pbm.games.ww3 import forces, stations, transit, waters
from pbm.games.ww3.board import Board, told
from pbm.games.ww3.deeds import Deed
from pbm.games.ww3.kinds import NAVAL
from pbm.games.ww3.stations import ADRIFT, HOME


class TracingRoutes(Deed):
    name = "tracing-routes"

    def do(self, board: Board) -> None:
        found, adrift = stations.allot(board, self.side)
        board.mark([u for u in board.on_map(self.side, *NAVAL) if u not in adrift], ADRIFT, None)
        for unit in adrift:
            board.mark([unit], ADRIFT, unit.marks.get(ADRIFT, 0) + 1)
        for hex_, units in forces.by_place(adrift).items():
            board.emit("adrift", "16.0", side=self.side, hex=hex_, units=told(units))
            board.warn(None, "16.1.2", f"out of supply this turn: {' '.join(forces.names(units))}")
        together: dict[tuple[str, ...], list[str]] = {}
        for station in found:
            start, closed = station.units[0].place, waters.closed_to(board, station.units)
            route = waters.route(
                board, self.side, start, station.port, closed - {station.port}, station.most
            )
            board.mark(station.units, HOME, station.port)
            together.setdefault((start, *(route or ())), []).extend(u.id for u in station.units)
        for route, names in together.items():
            transit.pass_along(board, board.surviving(names), route, "supply")
