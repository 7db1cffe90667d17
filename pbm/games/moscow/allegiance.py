"""16.12, 16.42 and 16.52 What follows when a nation, or part of an army, changes sides."""

from pbm.engine import events
from pbm.engine.position import Unit
from pbm.engine.steps import Action
from pbm.games.moscow import airbases, camouflage, collapse, exchange, untried, victory
from pbm.games.moscow.board import Board
from pbm.games.moscow.counters import Mark
from pbm.games.moscow.event_kinds import Clashed, Joined
from pbm.games.moscow.scenario import NEUTRAL


def hand_over(board: Board, nation: str, side: str) -> list[events.Change]:
    units = board.position.units.values()
    return [events.side(unit.id, side) for unit in units if board.nation(unit) == nation]


def refuge_from(board: Board, side: str, nation: str) -> str:
    """16.12: the side that a nation joins when this one has wronged it."""
    against, friend = board.opposed(side), board.scenario.nations[nation].befriends
    return next((other for other in against if board.alliance(other) == friend), against[0])


def join(board: Board, nation: str, side: str, rule: str, cause: str) -> None:
    changes = [events.track(f"side:{nation}", side), *hand_over(board, nation, side)]
    if board.is_at_peace(side):  # 20.4
        changes += [events.mark(change[1], Mark.AT_PEACE) for change in changes[1:]]
    board.tell(Joined(nation=nation, side=side, cause=cause), rule, changes)
    places = {unit.place for unit in board.position.units.values()}
    for hex_ in sorted(places & board.ground.land):
        if board.is_veiled and all(_camps(board, hex_, side)):
            # A letter must not turn over untried units, or `pbm check` would show them.
            board.then(Clash(hex=hex_, joined=side, case="16.42"))
        else:
            _part_enemies(board, hex_, side, "16.42")
    collapse.check_capitals(board)


def _camps(board: Board, hex_: str, joined: str) -> tuple[list[Unit], list[Unit]]:
    """The land units in a hex that are on the side that was joined, and those against it."""
    stack = board.land_at(hex_)
    against = [unit for unit in stack if unit.side in board.opposed(joined)]
    return [unit for unit in stack if unit.side == joined], against


def _part_enemies(board: Board, hex_: str, joined: str, rule: str) -> None:
    """Former allies who share a hex fight for it, as in an exchange."""
    air = [unit for unit in board.grounded_at(hex_) if unit.side != NEUTRAL]
    if rule == "16.42":
        board.eliminate([unit for unit in air if board.enemies_at(hex_, unit.side)], rule, "caught")
    if all(_camps(board, hex_, joined)):
        board.tell(Clashed(hex=hex_), rule)
        camouflage.show(board, board.land_at(hex_))
        untried.turn_up(board, board.land_at(hex_))
        exchange.exchange(board, *_camps(board, hex_, joined), "personnel", ())
    for side in sorted({unit.side for unit in board.land_at(hex_)} - {NEUTRAL}):
        victory.capture(board, side, hex_)
    air = [unit for unit in board.grounded_at(hex_) if unit.side != NEUTRAL]
    airbases.drive_off(board, [u for u in air if board.holder(hex_) != u.side], rule, "chased")


class Clash(Action[Board]):
    name = "clash"
    hex: str
    joined: str
    case: str

    def run(self, board: Board) -> None:
        _part_enemies(board, self.hex, self.joined, self.case)
