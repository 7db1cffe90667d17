"""What the order pad offers in each letter."""

from pbm.engine.offers import Offers
from pbm.engine.steps import Phase
from pbm.games.ww3 import by_mail, confrontation, phases, setup
from pbm.games.ww3.board import Board
from pbm.games.ww3.naval_supply import TracingRoutes
from pbm.games.ww3.offers import shop, targets, unit_orders


def offer(board: Board, side: str, phase: Phase[Board]) -> Offers:
    """The board can be thrown away."""
    if isinstance(phase, setup.Setup):
        return Offers(list(unit_orders.of_setup(board, side)))
    if isinstance(phase, by_mail.Naval):
        phases.StartOfNavalSupply(side=side).do(board)
        TracingRoutes(side=side).do(board)
        voyages = list(unit_orders.at_sea(board, side))
        typed = "Type `run`, `base`, `engage whole`, and a route with `via`."
        return Offers(voyages, list(targets.at_sea(board, side, voyages)), typed=typed)
    if isinstance(phase, by_mail.Land):
        phases.StartOfLandMovement(side=side).do(board)
        moves = list(unit_orders.on_land(board, side))
        strikes = "`nuke`, `bomb`, " if confrontation.OPTION in board.options else ""
        typed = (
            f"Type {strikes}an attack on several hexes, an overrun that goes on, "
            "and a voyage that starts with a march or by rail."
        )
        return Offers(moves, list(targets.on_land(board, side, moves)), typed=typed)
    if isinstance(phase, by_mail.Production):
        return Offers(list(unit_orders.of_production(board, side)), shop=shop.of(board, side))
    return Offers()
