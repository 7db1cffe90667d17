"""8.5.4 and 8.7 The hex to which beaten land units retreat, and ships in a lost port put out."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence

from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Standing, of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Choice, Orders
from pbm.games.ww3.model import forces
from pbm.games.ww3.model.board import Board, ids
from pbm.games.ww3.model.counters import AMPH, FLEETS
from pbm.games.ww3.model.orders import Retreat, StandingRetreat
from pbm.games.ww3.rules import waters


class Withdrawal(Choice[Board]):
    """Units that have the same ways out of a hex. Their owner may split them."""

    accepts = (Retreat,)

    units: tuple[str, ...]
    hex: str

    @abstractmethod
    def ways(self, board: Board, units: Sequence[Unit]) -> list[str]: ...

    @abstractmethod
    def go(self, board: Board, units: Sequence[Unit], order: Retreat) -> None: ...

    def _waiting(self, board: Board) -> list[Unit]:
        return [unit for unit in board.surviving(self.units) if unit.place == self.hex]

    def _toward(self, board: Board, rally: str) -> list[str]:
        """The doctrine invades no neutral, and overstacks no hex, if it can help it."""
        ways = board.map.nearest(self.ways(board, self._waiting(board)), rally)
        return sorted(ways, key=lambda hex_: self.drawbacks(board, hex_))

    def drawbacks(self, board: Board, hex_: str) -> int:
        return 0

    def answers(self, board: Board) -> Iterator[Orders]:
        if not self._waiting(board):
            return
        ways = self._toward(board, board.home(self.owner))
        yield from ([Retreat(hex=hex_)] for hex_ in ways)
        if not ways:
            yield []

    def standing(self, board: Board, orders: Mapping[str, Standing]) -> Orders | None:
        order = orders.get("retreat")
        if isinstance(order, StandingRetreat):
            return [Retreat(hex=self._toward(board, order.hex)[0])]
        return None

    def carry_out(self, board: Board, answer: Orders) -> None:
        if not (ways := self.ways(board, self._waiting(board))):
            board.eliminate(self._waiting(board), self.rule, "trapped")
        way_out = f"they can go to {listing(ways, 'or')}"
        for order in sorted(of_type(Retreat, answer), key=lambda order: not order.units):
            if not (waiting := self._waiting(board)):
                raise IllegalOrderError(self.rule, "every unit has gone already", "drop a line")
            if order.hex not in ways:
                raise IllegalOrderError(self.rule, f"{order.hex} is not open to them", way_out)
            named = order.units and forces.pick_among(board, order.units, waiting, self.rule)
            self.go(board, named or waiting, order)
        if left := self._waiting(board):
            message = f"no line moves {listing(forces.names(left))}"
            raise IllegalOrderError(self.rule, message, way_out)

    def question(self, board: Board) -> Mapping[str, object]:
        return {"units": forces.names(self._waiting(board)), "hex": self.hex}


class PutToSea(Withdrawal):
    """No Transit Attack is made on them."""

    name, rule = "put-to-sea", "8.5.4"

    def ways(self, board: Board, units: Sequence[Unit]) -> list[str]:
        closed = waters.closed_to(board, units) | waters.blocked(board, self.owner)
        return [hex_ for hex_ in board.ground.lanes[self.hex] if hex_ not in closed]

    def go(self, board: Board, units: Sequence[Unit], order: Retreat) -> None:
        board.move(units, [order.hex], "put-to-sea", self.rule)


def foresee_sailings(board: Board) -> None:
    """For a trial: the ships that are being driven out are in nobody's way."""
    for step in () if board.predates(2) else board.next_steps:
        if isinstance(step, PutToSea):
            board.eliminate(board.surviving(step.units), "", "trapped")


def drive_out_ships(board: Board, side: str, hex_: str) -> None:
    """8.5.4, 12.6: enemy ships cannot stay in a hex with a side's units."""
    for foe in board.foes(side):
        if ships := board.at(hex_, foe, *FLEETS, AMPH):
            board.then(PutToSea(owner=foe, units=ids(ships), hex=hex_))
