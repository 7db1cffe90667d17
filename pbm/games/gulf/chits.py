"""Neutral Reaction chits, and the card that the Uncertainty Option sets aside: the secret draws."""

from pbm.engine import dealer, events
from pbm.engine.dealer import DEALER
from pbm.engine.steps import Action
from pbm.games.gulf.board import Board
from pbm.games.gulf.cards import ALERT, BLANK
from pbm.games.gulf.scenario import NATO, PACT, Chit

UNCERTAINTY, ASIDE = "uncertainty", "aside"
RULE = "Neutral Reaction"


def _draw(board: Board, label: str, numbers: list[int]) -> int:
    return int(dealer.shuffled(board, label, map(str, numbers), secretly=True)[0])


class Deal(Action[Board]):
    """A chit is known by its place in its nation's list, counted from 1."""

    name = "deal"

    def run(self, board: Board) -> None:
        board.emit("dealt", RULE)
        for code, nation in board.scenario.nations.items() if dealer.is_present(board) else ():
            if nation.chits:
                number = _draw(board, f"chit {code}", list(range(1, len(nation.chits) + 1)))
                board.emit(
                    "step", RULE, [events.secret(DEALER, f"chit:{code}", number)], audience=DEALER
                )
                if nation.chit_seen_by:
                    show_to(board, code, nation.chit_seen_by)
        for side in (
            (PACT, NATO) if UNCERTAINTY in board.options and dealer.is_present(board) else ()
        ):
            card = _draw(board, f"card {side}", [*range(1, ALERT), BLANK])
            board.emit(
                "set-aside",
                "Diplomacy Game Options",
                [events.secret(side, ASIDE, card)],
                audience=side,
                card=card,
            )


def _chit(board: Board, nation: str, number: int | None) -> Chit | None:
    return board.scenario.nations[nation].chits[number - 1] if number else None


def known_to(board: Board, owner: str, nation: str) -> Chit | None:
    return _chit(
        board, nation, board.track(f"chit:{nation}") or board.secret(owner, f"chit:{nation}")
    )


def show_to(board: Board, nation: str, side: str) -> None:
    if number := board.secret(DEALER, f"chit:{nation}"):
        does = board.scenario.nations[nation].chits[number - 1].does
        board.emit(
            "chit",
            RULE,
            [events.secret(side, f"chit:{nation}", number)],
            audience=side,
            nation=nation,
            result=does,
            is_open=False,
        )


def turn_up(board: Board, nation: str, owner: str = DEALER) -> None:
    """For all to see."""
    if not board.track(f"chit:{nation}") and (number := board.secret(owner, f"chit:{nation}")):
        does = board.scenario.nations[nation].chits[number - 1].does
        board.emit(
            "chit",
            RULE,
            [events.track(f"chit:{nation}", number)],
            nation=nation,
            result=does,
            is_open=True,
        )
