"""5.4.1, 8.5.4, 8.5.5 and 19.0 What follows when land units enter a hex, and who has a country."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.games.ww3 import forces, kinds, neutrals
from pbm.games.ww3.board import TRACK, Board, ids, told
from pbm.games.ww3.kinds import AMPH, ASW, CD, FLEETS, ICBM, SAC, SUPPLY, TROOPS
from pbm.games.ww3.withdrawal import PutToSea

DEFENSELESS = (SUPPLY, ICBM, SAC)  # 9.2.3, 23.3.3
YARD = "yard"
"""The mark of a unit that is being undepleted, with the hex where that is done."""


def go(
    board: Board,
    units: Sequence[Unit],
    path: Sequence[str],
    how: str,
    rule: str,
    order: Order | None = None,
) -> None:
    """Take land units from one hex along a path that has been found legal."""
    side, start = units[0].side, units[0].place
    neutrals.invade(board, side, path, order)
    changes = [events.place(unit.id, path[-1]) for unit in units]
    board.emit(
        "moved", rule, changes, side=side, units=told(units), start=start, path=path, how=how
    )
    for hex_ in path if kinds.of(units, *TROOPS) else ():
        occupy(board, side, hex_)


def occupy(board: Board, side: str, hex_: str) -> None:
    _note_the_visit(board, side, board.ground.country[hex_])
    if board.holder(hex_) != side:
        _capture(board, side, hex_)
    board.eliminate(board.enemies_at(hex_, side, *DEFENSELESS), "9.2.3", "captured")
    board.eliminate(board.enemies_at(hex_, side, CD, ASW), "8.5.5", "captured")
    for foe in board.foes(side):
        if ships := board.at(hex_, foe, *FLEETS, AMPH):  # 8.5.4
            board.then(PutToSea(owner=foe, units=ids(ships), hex=hex_))


def _capture(board: Board, side: str, hex_: str) -> None:
    changes = [events.track(f"held:{hex_}", side if board.owner(hex_) != side else None)]
    if hex_ in board.ground.industry:  # 19.0: from the next turn it works at half rate, for good
        changes.append(events.track(f"taken:{hex_}", board.turn))
    is_prize = hex_ in board.ground.industry or hex_ in board.ports(board.holder(hex_))
    if is_prize or hex_ in board.ground.canals:
        board.emit("captured", "19.0", changes, side=side, hex=hex_)
    else:
        board.emit("step", "", changes)
    refitting = [unit for unit in board.position.at(TRACK) if unit.marks.get(YARD) == hex_]
    board.eliminate(refitting, "17.3.2", "captured")


def _note_the_visit(board: Board, side: str, country: str) -> None:
    if master(board, country) != side:
        board.emit("step", "", [events.track(f"master:{country}", [side, False])])


def master(board: Board, country: str) -> str | None:
    """5.4.1: the side to which a country is wholly friendly. None while it is fought over."""
    nation = board.scenario.nation_of(country)
    side, is_settled = board.position.tracks.get(f"master:{country}") or (
        board.side_of(nation),
        True,
    )
    return side if is_settled else None


def settle_countries(board: Board) -> None:
    """As a turn ends, a country goes to the one side that has land units in it, or last had."""
    present: dict[str, set[str]] = {}
    for side in board.sides:
        for hex_ in forces.by_place(board.on_map(side, *TROOPS)):
            present.setdefault(board.ground.country[hex_], set()).add(side)
    changes = []
    for country in sorted(set(board.ground.country.values())):
        if master(board, country) is None:
            last = board.position.tracks[f"master:{country}"][0]
            first, *others = sorted(present.get(country, [last]))
            changes += [] if others else [events.track(f"master:{country}", [first, True])]
    if changes:
        board.emit("step", "5.4.1", changes)


def is_conquered(board: Board, nation: str) -> bool:
    """11.1, 11.2"""
    countries = board.scenario.nations[nation].countries
    return all(master(board, country) in board.foes(board.side_of(nation)) for country in countries)
