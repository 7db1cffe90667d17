"""What the order pad offers in each letter."""

from pbm.engine.offers import Offers
from pbm.engine.steps import Phase
from pbm.games.red_star import airmobile, by_mail
from pbm.games.red_star.board import Board
from pbm.games.red_star.offers import flights, targets
from pbm.games.red_star.offers.unit_orders import UnitOrders
from pbm.games.red_star.setup import Setup


def offer(board: Board, side: str, phase: Phase[Board]) -> Offers:
    """The board can be thrown away."""
    if isinstance(phase, Setup):
        return UnitOrders(board, side).setup()
    if isinstance(phase, by_mail.Movement):
        return UnitOrders(board, side).movement()
    if isinstance(phase, by_mail.Offensive):
        airmobile.resupply(board, side, ())
        return Offers(list(flights.offered(board, side)), list(targets.offered(board, side)))
    if isinstance(phase, by_mail.Defensive):
        return Offers(targets=list(targets.offered(board, side)))
    return Offers()
