"""What a writer is told before his letter costs him units, and of orders that cannot apply.

Each function is given the trial of a letter, and reads only what every side can see.
"""

from collections.abc import Sequence

from pbm.engine.figures import listing
from pbm.engine.orders import Standing
from pbm.engine.position import Unit
from pbm.games.ww3 import forces, links, stations, supply
from pbm.games.ww3.board import Board, ids
from pbm.games.ww3.kinds import LAND, Mark
from pbm.games.ww3.orders import StandingContest, StandingRetaliation


def _doom(board: Board, units: Sequence[Unit], rule: str, how: str) -> None:
    if units:
        board.alert(None, rule, f"you will lose {listing(forces.names(units))} {how}")


def after_voyages(before: Board, trial: Board, side: str) -> None:
    how = "as this stage ends, after two turns without supply"
    _doom(trial, stations.foundering(trial, side), "16.1.2", how)
    already = ids(links.cut_off(before))
    severed = [unit for unit in links.cut_off(trial) if unit.id not in already]
    how = "unless they march out in this turn: your voyages break their link with the US"
    _doom(trial, severed, "18.0", how)


def after_marches(trial: Board, side: str) -> None:
    how = "as your movement ends: their link with the US is broken"
    _doom(trial, links.stranded(trial, side), "18.0", how)


def after_attacks(trial: Board, side: str) -> None:
    last = [unit for unit in supply.starving(trial, side) if unit.marks[Mark.UNSUPPLIED]]
    _doom(trial, last, "9.3.2", "as your attacks end, after two phases without supply")


def after_land_stage(trial: Board, side: str) -> None:
    """The next Land Combat Phase is an enemy's, so the writer has no move left to save them."""
    first = [unit for unit in supply.starving(trial, side) if not unit.marks[Mark.UNSUPPLIED]]
    how = "as the next Land Combat Phase ends, unless supply reaches them first"
    _doom(trial, first, "9.3.2", how)
    if hungry := [unit for unit in trial.on_map(side, LAND) if not supply.is_supplied(trial, unit)]:
        trial.warn(None, "9.3.2", f"left out of supply: {' '.join(forces.names(hungry))}")


def warn_if_idle(board: Board, order: Standing) -> None:
    if isinstance(order, StandingContest):
        for hex_ in sorted(set(order.hexes) - board.ground.land):
            board.warn(order, order.rule, f"{hex_} is sea, so nobody can ever advance into it")
    if isinstance(order, StandingRetaliation):
        for hex_ in sorted(board.ground.having("holding").intersection(order.hexes)):
            board.warn(order, order.rule, f"{hex_} is a Holding Area, so it can never be struck")
