"""The secret draws: Neutral Reaction chits, and the card that the Uncertainty Option sets aside."""

from collections.abc import Iterable

from pbm.engine import dealer, events
from pbm.engine.dealer import DEALER
from pbm.engine.steps import Action
from pbm.games.gulf import events as told
from pbm.games.gulf.board import Board
from pbm.games.gulf.cards import ALERT, BLANK
from pbm.games.gulf.scenario import NATO, PACT, Chit, Scenario

UNCERTAINTY, ASIDE = "uncertainty", "aside"
RULE = "Neutral Reaction"


def are_drawn(scenario: Scenario, options: frozenset[str]) -> bool:
    return UNCERTAINTY in options or any(nation.chits for nation in scenario.nations.values())


def _key(nation: str) -> str:
    """Of the secret, or the track, that holds its chit's place in its list, counted from 1."""
    return f"chit:{nation}"


def _draw(board: Board, label: str, numbers: Iterable[int]) -> int:
    return int(dealer.shuffled(board, label, map(str, numbers), secretly=True)[0])


def _deal_chit(board: Board, code: str) -> None:
    nation = board.scenario.nations[code]
    number = _draw(board, f"chit {code}", range(1, len(nation.chits) + 1))
    board.change_under(RULE, events.secret(DEALER, _key(code), number), audience=DEALER)
    if nation.chit_seen_by:
        show_to(board, code, nation.chit_seen_by)


def _set_card_aside(board: Board, side: str) -> None:
    card = _draw(board, f"card {side}", [*range(1, ALERT), BLANK])
    changes = [events.secret(side, ASIDE, card)]
    board.tell(told.SetAside(audience=side, card=card), "Diplomacy Game Options", changes)


class Deal(Action[Board]):
    name = "deal"

    def run(self, board: Board) -> None:
        board.tell(told.Dealt(), RULE)
        if not dealer.is_present(board):
            return
        for code, nation in board.scenario.nations.items():
            if nation.chits:
                _deal_chit(board, code)
        if UNCERTAINTY in board.options:
            for side in (PACT, NATO):
                _set_card_aside(board, side)


def known_to(board: Board, owner: str, nation: str) -> Chit | None:
    number = board.track(_key(nation)) or board.secret(owner, _key(nation))
    return board.scenario.nations[nation].chits[number - 1] if number else None


def could_be(board: Board, nation: str, does: str) -> bool:
    """Whether the nation's set has such a chit, which anyone may know."""
    return any(chit.does == does for chit in board.scenario.nations[nation].chits)


def _tell(board: Board, nation: str, number: int, side: str | None) -> None:
    key, does = _key(nation), board.scenario.nations[nation].chits[number - 1].does
    change = events.secret(side, key, number) if side else events.track(key, number)
    event = told.Chit(audience=side, nation=nation, result=does, is_open=not side)
    board.tell(event, RULE, [change])


def show_to(board: Board, nation: str, side: str) -> None:
    if number := board.secret(DEALER, _key(nation)):
        _tell(board, nation, number, side)


def turn_up(board: Board, nation: str, owner: str = DEALER) -> None:
    """For all to see."""
    if not board.track(_key(nation)) and (number := board.secret(owner, _key(nation))):
        _tell(board, nation, number, None)
