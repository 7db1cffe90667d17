"""Advance after combat: optional, at once, and whatever the zones."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Standing, of_type
from pbm.engine.steps import Action, Choice, Orders
from pbm.games.classic.model.board import Board
from pbm.games.classic.model.orders import Advance
from pbm.games.classic.rules.fight import Fight

Step = tuple[str, str]
"""A unit, and a hex."""


def open_to(board: Board, fight: Fight, side: str) -> list[Step]:
    who = board.rules.advance.who
    if who == "nobody" or (who == "attacker" and side != fight.side):
        return []
    left = sorted(
        {h for h in fight.places_of(board.foe(side)).values() if not board.position.at(h)}
    )
    units = fight.standing(board, side)
    return [(u.id, hex_) for hex_ in left for u in units if hex_ in board.ground.steps[u.place]]


def _allowed(board: Board, open_: Sequence[Step], orders: Sequence[Advance]) -> list[Step]:
    """The first of those ordered, as far as the limits go."""
    terms, taken, counts = board.rules.advance, dict[str, str](), Counter[str]()
    for name, hex_ in ((name, order.hex) for order in orders for name in order.units):
        gone = counts[hex_] if terms.per == "hex" else counts.total()
        has_room = gone < terms.units and counts[hex_] < board.rules.stacking.limit
        if (name, hex_) in open_ and name not in taken and has_room:
            taken[name] = hex_
            counts[hex_] += 1
    return list(taken.items())


def _advance(board: Board, steps: Sequence[Step]) -> None:
    for name, hex_ in steps:
        board.go(board.unit(name), [hex_], "advanced", board.rules.advance.rule)


def _prizes(board: Board, steps: Sequence[Step], side: str) -> list[Step]:
    """Those that take an objective, with the strongest unit first."""
    taking = (s for s in steps if s[1] in board.setting.objectives and board.holder(s[1]) != side)
    return sorted(taking, key=lambda step: -board.face(board.unit(step[0])).defense)


class Pursuit(Action[Board]):
    """The attacker's letter says who advances. He is asked only if it passes over an objective."""

    name = "pursuit"
    fight: Fight

    def run(self, board: Board) -> None:
        side, orders = self.fight.side, of_type(Advance, self.fight.order.clauses)
        _advance(board, _allowed(board, open_to(board, self.fight, side), orders))
        if not orders and _prizes(board, open_to(board, self.fight, side), side):
            board.then(Advancing(owner=side, fight=self.fight))
        if open_to(board, self.fight, board.foe(side)):
            board.then(Advancing(owner=board.foe(side), fight=self.fight))


class Advancing(Choice[Board]):
    name, rule, accepts = "advance", "", (Advance,)
    fight: Fight

    def answers(self, board: Board) -> Iterator[Orders]:
        steps = open_to(board, self.fight, self.owner)
        first = _prizes(board, steps, self.owner)[:1]
        for step in (*first, None, *(step for step in steps if step not in first)):
            yield [Advance(units=step[:1], hex=step[1])] if step else []

    def standing(self, board: Board, orders: Mapping[str, Standing]) -> Orders | None:
        return [] if "advance" in orders else None

    def carry_out(self, board: Board, answer: Orders) -> None:
        orders, terms = of_type(Advance, answer), board.rules.advance
        steps = _allowed(board, open_to(board, self.fight, self.owner), orders)
        if len(steps) < sum(len(order.units) for order in orders):
            message = f"only {terms.units} of those who fought may advance, for each {terms.per}"
            raise IllegalOrderError(terms.rule, message, "choose one of the answers")
        _advance(board, steps)

    def question(self, board: Board) -> Mapping[str, object]:
        return {"hexes": sorted({hex_ for _, hex_ in open_to(board, self.fight, self.owner)})}
