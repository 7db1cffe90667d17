"""13.4 Japanese Samurai units."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.engine.steps import Action
from pbm.games.moscow.board import Board
from pbm.games.moscow.counters import Mark
from pbm.games.moscow.event_kinds import Converted
from pbm.games.moscow.orders import Convert


def is_one(unit: Unit) -> bool:
    return Mark.SAMURAI in unit.marks


def can_convert(board: Board, unit: Unit) -> bool:
    is_fit = (board.nation(unit), board.kind(unit)) == ("JP", "mechanized")
    return is_fit and not is_one(unit)


def convert(board: Board, side: str, orders: Sequence[Convert]) -> None:
    for order in orders:
        for name in order.units:
            with board.judging(order):
                if not can_convert(board, board.in_play(side, name, "13.4")):
                    message = f"{name} is not a Japanese mechanized division, or is Samurai already"
                    raise IllegalOrderError("13.4", message, "leave it out")
                board.tell(Converted(unit=name), "13.4", [events.mark(name, Mark.SAMURAI)])


def doomed(attackers: Sequence[Unit], result: str) -> tuple[str, ...]:
    """Nothing but a De saves a Samurai that has attacked."""
    return () if result == "De" else tuple(unit.id for unit in attackers if is_one(unit))


class Sacrifice(Action[Board]):
    """After retreats and losses: until then a Samurai has its zone, and can pay for an exchange."""

    name = "sacrifice"
    units: tuple[str, ...]

    def run(self, board: Board) -> None:
        board.eliminate(board.surviving(self.units), "13.4", "samurai")
