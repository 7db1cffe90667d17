"""Combat Results, Retreats: a unit is picked up and put down, by no path."""

from collections.abc import Iterator, Mapping

from pbm.engine.figures import some_of
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Standing, of_type
from pbm.engine.steps import Action, Choice, Orders
from pbm.games.red_star import naming, plans, stacking, tray, weapons
from pbm.games.red_star.board import Board, Mark, Piece, foe
from pbm.games.red_star.orders import Retreat, StandingRetreat


def havens(board: Board, piece: Piece, hexes: int) -> list[str]:
    """The open hexes so far away that are farthest from the nearest enemy.

    The best cover comes first, and then the emptiest, since HE fire strikes each unit in a hex.
    """
    ground, enemies = board.ground, {enemy.place for enemy in board.troops(foe(piece.side))}
    ring = (hex_ for hex_, away in ground.around([piece.place], hexes).items() if away == hexes)
    safety = {
        hex_: min((board.map.distance(hex_, enemy) for enemy in enemies), default=0)
        for hex_ in ring
        if hex_ not in enemies
        and hex_ not in ground.lakes
        and ground.is_in_bounds(piece.place, hex_)
        and stacking.room(board, hex_, piece.side) >= piece.counter.points
    }
    most = max(safety.values(), default=0)
    safest = [hex_ for hex_, distance in safety.items() if distance == most]

    def liking(hex_: str) -> tuple[int, int, str]:
        return -weapons.cover(board, piece, hex_), -stacking.room(board, hex_, piece.side), hex_

    return sorted(safest, key=liking)


class FallBack(Action[Board]):
    name = "fall-back"
    unit: str
    hexes: int

    def run(self, board: Board) -> None:
        piece = board.piece(self.unit)
        if havens(board, piece, self.hexes):
            board.then(RetreatChoice(owner=piece.side, unit=self.unit, hexes=self.hexes))
        else:
            tray.eliminate(board, [piece], "Results", "no-retreat")


class RetreatChoice(Choice[Board]):
    name = "retreat"
    rule = "Results"
    accepts = (Retreat,)
    private = True
    unit: str
    hexes: int

    def _havens(self, board: Board) -> list[str]:
        return havens(board, board.piece(self.unit), self.hexes)

    def _toward(self, board: Board, goal: str) -> Orders:
        hexes = self._havens(board)
        return [Retreat(hex=min(hexes, key=lambda h: board.map.distance(h, goal) if goal else 0))]

    def contingency(self, board: Board) -> Orders | None:
        leg = plans.legs(board, self.owner).peek()
        is_its_move = leg is not None and leg.stage == "announced"
        return self._toward(board, leg.retreat) if leg and is_its_move and leg.retreat else None

    def answers(self, board: Board) -> Iterator[Orders]:
        return ([Retreat(hex=hex_)] for hex_ in self._havens(board))

    def may_be_forced(self, board: Board) -> bool:
        """Whether a question comes must not show that face-down counters fill a hex."""
        start = board.piece(self.unit).place
        backs = (piece for piece in board.troops(self.owner) if piece.is_face_down)
        return all(board.map.distance(start, piece.place) != self.hexes for piece in backs)

    def standing(self, board: Board, orders: Mapping[str, Standing]) -> Orders | None:
        filed = sorted(of_type(StandingRetreat, orders.values()), key=lambda o: not o.units)
        fitting = (o for o in filed if naming.covers(board, o.units, board.piece(self.unit)))
        return next((self._toward(board, order.hex) for order in fitting), None)

    def carry_out(self, board: Board, answer: Orders) -> None:
        hexes, named = self._havens(board), [order.hex for order in of_type(Retreat, answer)]
        if len(named) != 1 or named[0] not in hexes:
            message = f"{self.unit} must go {self.hexes} away, as far from the enemy as it can"
            raise IllegalOrderError(self.rule, message, f"write `retreat to` {some_of(hexes)}")
        piece = tray.shift(board, board.piece(self.unit), named, self.rule, "retreat")
        board.mark([piece], Mark.GUEST)

    def question(self, board: Board) -> Mapping[str, object]:
        piece = board.piece(self.unit)
        return {"unit": self.unit, "code": piece.code, "hexes": self.hexes, "hex": piece.place}
