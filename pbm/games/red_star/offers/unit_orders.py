"""Where each ground unit can be set up, and where it can go."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from pbm.engine.letter import IllegalOrderError, allows
from pbm.engine.offers import Offers, UnitOrder
from pbm.engine.view import UnitView
from pbm.games.red_star import arrivals, assault, breakdown, entrenchment, roster
from pbm.games.red_star.board import EXITED, WAITING, Board, Mark, Piece, foe
from pbm.games.red_star.charts import POINT
from pbm.games.red_star.movement import Way, check_can_move

Offer = Callable[[Board, Piece], Iterator[UnitOrder]]

_STACKING = "Your other orders are not counted here, and stacking holds at every step."


class UnitOrders:
    def __init__(self, board: Board, side: str) -> None:
        self._board, self._side = board, side
        self._unit_orders: list[UnitOrder] = []
        self._spares: list[UnitView] = []

    def setup(self) -> Offers:
        board, side = self._board, self._side
        for piece in arrivals.waiting(board, side, "setup", "column"):
            self._add(piece, _placings)
        for piece in (
            () if board.scenario.helicopters_from else arrivals.waiting(board, side, "air")
        ):
            near = "It starts within five hexes of a ground unit, and within your allotment."
            area = sorted(board.ground.area)
            self._unit_orders.append(UnitOrder(piece.id, "place", _PLACE, area, estimate=near))
        return Offers(self._unit_orders, spares=self._spares)

    def movement(self) -> Offers:
        board, side = self._board, self._side
        for piece in board.troops(side):
            self._add(piece, _moves)
        ways = ("entry", "column") if arrivals.quota(board, side) else ("entry",)
        for piece in arrivals.waiting(board, side, *ways):
            self._add(piece, _entries)
        return Offers(self._unit_orders, spares=self._spares)

    def _add(self, piece: Piece, offer: Offer) -> None:
        """A two-point unit can give way to its parts, which then have orders of their own."""
        board, is_waiting = self._board, piece.place == WAITING
        is_column = is_waiting and board.recruits[piece.code].force.arrives == "column"
        if not (is_column and piece.counter.points > 1):
            self._unit_orders += offer(board, piece)
        if piece.counter.points == 1:
            return
        with suppress(IllegalOrderError):
            trial = board.scratch()
            parts = board.parts(piece.code) if is_waiting else breakdown.split(trial, piece)
            codes, line = [part.code for part in parts], "" if is_waiting else "split {units}"
            self._unit_orders.append(UnitOrder(piece.id, "break down", line, becomes=codes))
            for part in parts:
                self._spares.append(replace(roster.view(trial, part), id=part.code))
                self._unit_orders += (replace(e, unit=part.code) for e in offer(trial, part))


_PLACE = "place {units} {hex}"


def _open_hexes(board: Board, piece: Piece) -> list[str]:
    return [h for h in arrivals.hexes_for(board, piece) if not board.at(h, foe(piece.side))]


def _placings(board: Board, piece: Piece) -> Iterator[UnitOrder]:
    yield UnitOrder(piece.id, "place", _PLACE, _open_hexes(board, piece), estimate=_STACKING)


def _entries(board: Board, piece: Piece) -> Iterator[UnitOrder]:
    way, best = Way(board, piece), dict[str, tuple[int, str]]()
    for gate in _open_hexes(board, piece):
        with suppress(IllegalOrderError):
            spent = way.enter(piece.place, gate, 0)
            for hex_, cost in way.costs(gate, max(piece.counter.move * POINT - spent, 0)).items():
                best[hex_] = min(best.get(hex_, (spent + cost, gate)), (spent + cost, gate))
    via = {hex_: gate for hex_, (_, gate) in best.items() if gate != hex_}
    yield UnitOrder(piece.id, "enter", "move {units} {hex}", sorted(best), via, estimate=_STACKING)


def _moves(board: Board, piece: Piece) -> Iterator[UnitOrder]:
    with suppress(IllegalOrderError):
        check_can_move(piece)
        yield from _marches(board, piece)
    if allows(entrenchment.check_can_dig, board, piece):
        yield UnitOrder(piece.id, "entrench", "entrench {units}")
    if Mark.ENTRENCHED in piece.marks:
        yield UnitOrder(piece.id, "unentrench", "unentrench {units}")


def _marches(board: Board, piece: Piece) -> Iterator[UnitOrder]:
    way, neighbours = Way(board, piece), board.map.neighbours
    costs = way.costs(piece.place, piece.counter.move * POINT if piece.is_fit else 0)

    def can_enter(there: str, *, assaulting: bool = False) -> bool:
        starts = (hex_ for hex_ in neighbours.get(there, costs) if hex_ in costs)
        return any(allows(way.enter, h, there, costs[h], assaulting=assaulting) for h in starts)

    # One hex is always allowed, and crippled enemies can be brushed aside.
    hexes = {*costs, *filter(can_enter, (*neighbours[piece.place], *way.enemies))} - {piece.place}
    if hexes:
        yield UnitOrder(
            piece.id, "move", "move {units} to {hex}", sorted(hexes), estimate=_STACKING
        )
    if piece.counter.is_infantry:
        stormed = [hex_ for hex_ in way.enemies if can_enter(hex_, assaulting=True)]
        doubt = _STACKING
    else:
        stormed = [h for h in way.enemies if not costs.keys().isdisjoint(neighbours[h])]
        doubt = "Your infantry must go in first, and the last hex's cost is not counted here."
    if stormed and assault.is_armed_for_it(piece):
        line = "assault {hex} with {units}"
        yield UnitOrder(piece.id, "assault", line, sorted(stormed), estimate=doubt)
    if board.scenario.exit and can_enter(EXITED):
        yield UnitOrder(piece.id, "exit", "exit {units}")
