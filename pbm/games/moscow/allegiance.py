"""16.12 and 16.42 What follows when a nation changes sides."""

from pbm.engine import events
from pbm.games.moscow import airbases, collapse, exchange, victory
from pbm.games.moscow.board import Board
from pbm.games.moscow.scenario import NEUTRAL


def hand_over(board: Board, nation: str, side: str) -> list[events.Change]:
    units = board.position.units.values()
    return [events.side(unit.id, side) for unit in units if board.nation(unit) == nation]


def join(board: Board, nation: str, side: str, rule: str, cause: str) -> None:
    changes = [events.track(f"side:{nation}", side), *hand_over(board, nation, side)]
    board.emit("joined", rule, changes, nation=nation, side=side, cause=cause)
    places = {unit.place for unit in board.position.units.values()}
    for hex_ in sorted(places & board.ground.land):
        _part_enemies(board, hex_, side)
    collapse.check_capitals(board)


def _part_enemies(board: Board, hex_: str, joined: str) -> None:
    """16.42: former allies who share a hex fight for it, as in an exchange."""
    air = [unit for unit in board.grounded_at(hex_) if unit.side != NEUTRAL]
    caught = [unit for unit in air if board.enemies_at(hex_, unit.side)]
    board.eliminate(caught, "16.42", "caught")
    theirs, ours = board.enemies_at(hex_, joined), board.enemies_at(hex_, board.foe(joined))
    if theirs and ours:
        board.emit("clash", "16.42", hex=hex_)
        exchange.exchange(board, ours, theirs, "personnel", ())
    for side in {unit.side for unit in board.land_at(hex_)} - {NEUTRAL}:
        victory.capture(board, side, hex_)
    stranded = [unit for unit in air if unit not in caught and board.holder(hex_) != unit.side]
    airbases.drive_off(board, stranded, "16.42", "chased")
