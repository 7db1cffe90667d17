"""What the order pad offers in each letter."""

from pbm.engine.offers import Offers
from pbm.engine.steps import Phase
from pbm.games.moscow import by_mail
from pbm.games.moscow.board import Board
from pbm.games.moscow.offers import targets, unit_orders
from pbm.games.moscow.setup import Setup


def offer(board: Board, side: str, phase: Phase[Board]) -> Offers:
    if isinstance(phase, Setup):
        return Offers(list(unit_orders.placings(board, side)))
    bases = list(unit_orders.new_bases(board, side))
    if isinstance(phase, by_mail.Interception):
        return Offers(bases, list(targets.interceptions(board, side)))
    if isinstance(phase, by_mail.Combat):
        return Offers(
            [*bases, *unit_orders.aborts(board, side)], list(targets.attacks(board, side))
        )
    if isinstance(phase, by_mail.Movement):
        return Offers([*bases, *unit_orders.movement(board, side)])
    if isinstance(phase, by_mail.Reaction):
        return Offers([*bases, *unit_orders.reaction(board, side)])
    return Offers([*bases, *unit_orders.mechanized(board, side)])
