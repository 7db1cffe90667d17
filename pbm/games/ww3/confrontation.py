"""23.3 Armageddon: the chits that two sides choose, and the draw that may end the world."""

from collections.abc import Iterator, Mapping
from typing import Any

from pbm.engine import events, standing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Standing, StandingAuto, of_type
from pbm.engine.steps import Action, Choice, Orders, Phase, Step
from pbm.games.ww3.board import Board
from pbm.games.ww3.chits import ChitDraw
from pbm.games.ww3.model.events import ChitPlayed, Contested, FirstChitDrawn, SecondChitDrawn
from pbm.games.ww3.orders import Chit, Contest, StandingChit, StandingContest

OPTION = "armageddon"
CHITS = range(1, 10)
DOCTRINE_CHIT = 5
_TRACK = "chits"
"""While a confrontation lasts: the attacker and the defender, each with his chit.

The rehearsal of a chit that is written ahead has only its writer's.
"""


def check_chit(number: int) -> None:
    if number not in CHITS:
        raise IllegalOrderError("23.3.1", f"there is no chit {number}", "they run from 1 to 9")


def _on_file(board: Board, side: str, hex_: str) -> int | None:
    chits = {order.hex: order.number for order in standing.of_kind(board, side, StandingChit)}
    doctrine = DOCTRINE_CHIT if standing.of_kind(board, side, StandingAuto) else None
    return chits.get(hex_) or chits.get("") or doctrine


class Chits(Phase[Board]):
    """23.3.1. The attacker is the first of the two sides."""

    name, rule, accepts = "chits", "23.3.1", (Chit,)

    hex: str

    def has_business(self, board: Board, side: str) -> bool:
        return _on_file(board, side, self.hex) is None

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        chosen = of_type(Chit, orders)
        with board.judging(chosen[-1] if chosen else None):
            if len(chosen) > 1:
                raise IllegalOrderError(self.rule, "you have one chit to play", "keep one line")
            for order in chosen:
                check_chit(order.number)
        if not chosen and self.has_business(board, side):
            board.warn(None, self.rule, f"there is no `chit` line, so you play {DOCTRINE_CHIT}")
        chit = chosen[0].number if chosen else _on_file(board, side, self.hex) or DOCTRINE_CHIT
        change = events.track(_TRACK, [*board.track(_TRACK, []), [side, chit]])
        board.tell(ChitPlayed(side=side, hex=self.hex, chit=chit), self.rule, [change])

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        return {"hex": self.hex, "is_attacker": side == self.sides[0]}


def is_held_back(board: Board) -> bool:
    """23.3.2, 23.3.5: there is a confrontation, and the attacker's chit is not the higher."""
    played: list[tuple[str, int]] = board.track(_TRACK, [])
    return len(played) > 1 and played[0][1] <= played[1][1]


def if_contested(board: Board, side: str, foe: str, hex_: str) -> list[Step[Any]]:
    return [Contesting(owner=foe, attacker=side, hex=hex_)] if OPTION in board.options else []


def aftermath(board: Board) -> list[Step[Any]]:
    return [Brink()] if OPTION in board.options else []


class Contesting(Choice[Board]):
    name, rule, accepts = "contest", "23.3.2", (Contest,)

    attacker: str
    hex: str

    def answers(self, board: Board) -> Iterator[Orders]:
        yield []
        yield [Contest()]

    def standing(self, board: Board, orders: Mapping[str, Standing]) -> Orders | None:
        if (order := orders.get("contest")) is None:
            return None
        contests = isinstance(order, StandingContest) and self.hex in (order.hexes or [self.hex])
        return [Contest()] if contests else []

    def carry_out(self, board: Board, answer: Orders) -> None:
        if answer:
            board.tell(Contested(side=self.owner, hex=self.hex), self.rule)
            board.then(Chits(sides=(self.attacker, self.owner), hex=self.hex))

    def question(self, board: Board) -> Mapping[str, object]:
        return {"hex": self.hex}


class Brink(Action[Board]):
    """Ends a confrontation, if there was one."""

    name = "brink"

    def run(self, board: Board) -> None:
        if played := board.track(_TRACK):
            board.change(events.track(_TRACK, None), rule="23.3.1")
            board.then(FirstDraw(attacker=played[0][0], total=sum(chit for _, chit in played)))


class FirstDraw(ChitDraw):
    name = "first-draw"

    attacker: str
    total: int

    def purpose(self) -> str:
        return f"the first chit, at a Confrontation Total of {self.total}"

    def drawn(self, board: Board, chit: int, rolls: tuple[int, ...]) -> None:
        cell = board.charts.confrontation[self.total, chit]
        total, result, source = self.total, cell.value, cell.source
        drawn = FirstChitDrawn(total=total, chit=chit, rolls=rolls, result=result, source=source)
        board.tell(drawn, "23.3.1")
        if cell.value == "E":
            board.then(SecondDraw(attacker=self.attacker))


class SecondDraw(ChitDraw):
    name = "second-draw"

    attacker: str

    def purpose(self) -> str:
        return "the second chit, for Armageddon"

    def drawn(self, board: Board, chit: int, rolls: tuple[int, ...]) -> None:
        board.tell(SecondChitDrawn(chit=chit, rolls=rolls), "23.3.1")
        if chit % 2 == 0:
            board.end(board.foes(self.attacker), "23.3", armageddon=self.attacker)
