"""The cards, and what else a diplomacy letter can announce."""

from collections.abc import Iterator

from pbm.engine.offers import Alert, Pick
from pbm.engine.orders import Order
from pbm.games.gulf import allegiance, card_effects, diplomacy, naps, neutrals
from pbm.games.gulf.board import Board
from pbm.games.gulf.cards import Card
from pbm.games.gulf.offers.unit_orders import costs
from pbm.games.gulf.orders import Invade, PlayCard
from pbm.games.gulf.scenario import PACT

_CARD = "Your card"


def of_diplomacy(board: Board, side: str) -> Iterator[Pick]:
    def told(order: Order) -> list[Alert]:
        return [Alert(message) for message in costs(board, side, order)]

    cards = {n: diplomacy.card(board, side, n) for n in diplomacy.playable(board, side)}
    for number, card in cards.items():
        if not diplomacy.why_not(board, side, number):
            yield Pick(
                _CARD, f"play {number}", _described(board, card), told(PlayCard(card=number))
            )
    yield from (Pick(_CARD, f"discard {number}", card.title) for number, card in cards.items())
    for code in neutrals.invadable(board) if side == PACT else ():
        name = board.scenario.nations[code].name
        yield Pick(name, f"invade {code}", alerts=told(Invade(nation=code)))
    for code in neutrals.revealable(board, side):
        yield Pick(board.scenario.nations[code].name, f"reveal {code}", "It is pro-US")
    if not board.war_turn:
        yield Pick("This turn", "operate", "Ask for the letters in which you move and fly")
    elif naps.OPTION in board.options:
        yield Pick("This turn", "restrain", "Use no nuclear weapons")


def _described(board: Board, card: Card) -> str:
    republic = allegiance.committed(board, allegiance.IRG)
    pulls = {
        marker: pull.given(republic)
        for marker, pull in card.influence.items()
        if card_effects.is_open_to_influence(board, marker)
    }
    moves = [f"{m} {abs(n)} {'US' if n > 0 else 'Soviet'}" for m, n in pulls.items() if n]
    title = f"{card.title} (stand-in)" if card.stand_in else card.title
    return f"{title}: {', '.join(moves)}" if moves else title
