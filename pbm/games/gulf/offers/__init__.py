"""What the order pad offers in each letter."""

from pbm.engine.offers import Offers
from pbm.engine.steps import Phase
from pbm.games.gulf import by_mail
from pbm.games.gulf.board import Board
from pbm.games.gulf.offers import missions, picks, targets, unit_orders


def offer(board: Board, side: str, phase: Phase[Board]) -> Offers:
    """The board can be thrown away."""
    if isinstance(phase, by_mail.Diplomacy):
        return Offers(picks=list(picks.of_diplomacy(board, side)))
    if isinstance(phase, by_mail.Air):
        typed = "Type an escort, nuclear weapons, and a transfer after a mission."
        return Offers(list(missions.of_air(board, side)), typed=typed)
    if isinstance(phase, by_mail.Strikes):
        typed = "Type nuclear weapons, and a strike on an empty hex."
        return Offers(list(missions.of_strikes(board, side, phase.segment)), typed=typed)
    if isinstance(phase, by_mail.Operations):
        moves = list(unit_orders.of(board, side))
        typed = "Type a path, a move after `enter`, a transport's escort, and `expedition`."
        return Offers(moves, list(targets.of(board, side, moves)), typed=typed, moves_first=True)
    return Offers()
