"""5.4.1, 8.5.4, 8.5.5 and 19.0 What follows when land units enter a hex, and who has a country."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.grid.paths import Path
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.games.ww3.model import counters
from pbm.games.ww3.model.board import CONTROL, TRACK, Board
from pbm.games.ww3.model.counters import ASW, CD, ICBM, SAC, SUPPLY, TROOPS, Mark
from pbm.games.ww3.rules import neutrals, withdrawal

DEFENSELESS = (SUPPLY, ICBM, SAC)  # 9.2.3, 23.3.3


def go(
    board: Board, units: Sequence[Unit], path: Path, how: str, rule: str, order: Order | None = None
) -> None:
    """Take land units from one hex along a path that has been found legal."""
    side = units[0].side
    neutrals.invade(board, side, path, order)
    board.move(units, path, how, rule)
    for hex_ in path if counters.of(units, *TROOPS) else ():
        occupy(board, side, hex_)


def occupy(board: Board, side: str, hex_: str) -> None:
    _note_the_visit(board, side, board.ground.country[hex_])
    if board.holder(hex_) != side:
        _capture(board, side, hex_)
    board.eliminate(board.enemies_at(hex_, side, *DEFENSELESS), "9.2.3", "captured")
    board.eliminate(board.enemies_at(hex_, side, CD, ASW), "8.5.5", "captured")
    withdrawal.drive_out_ships(board, side, hex_)


def _capture(board: Board, side: str, hex_: str) -> None:
    owner = board.owner(hex_)
    if hex_ in board.ground.industry:  # 19.0: from the next turn it works at half rate, for good
        CONTROL.capture(board, hex_, side, owner, events.track(f"taken:{hex_}", board.turn))
    elif hex_ in board.ports(board.holder(hex_)) or hex_ in board.ground.canals:
        CONTROL.capture(board, hex_, side, owner)
    else:
        board.change(CONTROL.handing_over(hex_, side, owner))
    refitting = [unit for unit in board.position.at(TRACK) if unit.marks.get(Mark.YARD) == hex_]
    board.eliminate(refitting, "17.3.2", "captured")


def _note_the_visit(board: Board, side: str, country: str) -> None:
    if master(board, country) != side:
        board.change(events.track(f"master:{country}", [side, False]))


def master(board: Board, country: str) -> str | None:
    """5.4.1: the side to which a country is wholly friendly. None while it is fought over."""
    if (claim := board.track(f"master:{country}")) is None:
        return board.side_of(board.scenario.nation_of(country))
    side, is_settled = claim
    return side if is_settled else None


def award(country: str, side: str) -> events.Change:
    return events.track(f"master:{country}", [side, True])


def settle_countries(board: Board) -> None:
    """As a turn ends, a country goes to the one side that has land units in it, or last had."""
    changes = []
    for country in board.ground.countries:
        if master(board, country) is None:
            last_visitor, _ = board.position.tracks[f"master:{country}"]
            hexes = board.ground.within(country)
            claimants = [s for s in board.sides if hexes & board.troop_hexes(s)] or [last_visitor]
            if len(claimants) == 1:
                changes.append(award(country, claimants[0]))
    if changes:
        board.change(*changes, rule="5.4.1")


def is_conquered(board: Board, nation: str) -> bool:
    """11.1, 11.2"""
    countries = board.scenario.nations[nation].countries
    return all(master(board, country) in board.foes(board.side_of(nation)) for country in countries)
