"""The simulated player's diplomacy: it courts the region for some turns, and then makes war."""

from collections.abc import Iterator

from pbm.engine.game import Chance
from pbm.engine.orders import Order
from pbm.games.gulf import chits, diplomacy, naps, neutrals
from pbm.games.gulf.board import Board
from pbm.games.gulf.cards import ALERT, BLANK
from pbm.games.gulf.orders import Discard, Invade, Operate, PlayCard, Restrain, Reveal
from pbm.games.gulf.scenario import NATO, PACT

_TURNS_OF_PATIENCE = 4


def write(board: Board, side: str, chance: Chance) -> Iterator[Order]:
    if held := diplomacy.playable(board, side):
        yield _card(board, side, held, chance)
    if not board.war_turn and chance.random() < 0.1:
        yield Operate()
    if board.war_turn and naps.OPTION in board.options and chance.random() < 0.15:
        yield Restrain()
    if side == PACT and (able := neutrals.invadable(board)) and chance.random() < 0.3:
        yield Invade(nation=chance.choice(able))
    for code, nation in board.scenario.nations.items() if side == NATO else ():
        chit = chits.known_to(board, side, code)
        if chit and chit.does == "hosts-us" and nation.country not in board.track("hosts", ()):
            yield Reveal(nation=code)


def _card(board: Board, side: str, held: list[int], chance: Chance) -> Order:
    able = [n for n in held if n != BLANK and not diplomacy.why_not(board, side, n)]
    words, acts = [n for n in able if n < ALERT], [n for n in able if n >= ALERT]
    if acts and (not words or chance.random() < board.turn / (2 * _TURNS_OF_PATIENCE)):
        return PlayCard(card=acts[0])
    if words:
        return PlayCard(card=chance.choice(words))
    return Discard(card=BLANK if BLANK in held else held[0])
