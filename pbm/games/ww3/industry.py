"""17.0, 18.1 and 19.0 Which industrial hexes work, and the Production Points that they give."""

from fractions import Fraction

from pbm.games.ww3 import pipelines, supply
from pbm.games.ww3.board import Board, kept
from pbm.games.ww3.kinds import TROOPS
from pbm.games.ww3.scenario import WEST


def _output(board: Board, side: str, hex_: str) -> Fraction:
    """Oil apart."""
    if (taken := board.position.tracks.get(f"taken:{hex_}")) is None:
        return Fraction(1)
    has_garrison = board.owner(hex_) == side or board.at(hex_, side, *TROOPS)  # 19.1.1, 19.2
    return Fraction(1, 2) if has_garrison and taken < board.turn else Fraction(0)


def oil_shortfalls(board: Board) -> dict[str, int]:
    """By pipeline, for those whose market is the West's."""
    lines = board.scenario.pipelines.items()
    markets = {
        name: board.ground.within(*board.scenario.markets[line.market]) for name, line in lines
    }
    ours = (
        name
        for name, hexes in markets.items()
        if any(board.owner(h) == WEST for h in hexes & board.ground.industry)
    )
    return {
        name: pipelines.shortfall(board, board.scenario.pipelines[name])
        for name in ours
        if board.scenario.pipelines[name].oil
    }


@kept
def working(board: Board, side: str) -> dict[str, Fraction]:
    """With what each counts for.

    18.1.6 lets the West say which hexes lack oil, so those go first that give it least or nothing.
    """
    output = {hex_: _output(board, side, hex_) for hex_ in supply.sources(board, side)}
    shortfalls = oil_shortfalls(board) if side == WEST else {}  # 19.1.1
    for market, countries in board.scenario.markets.items():
        idle = sum(
            n for name, n in shortfalls.items() if board.scenario.pipelines[name].market == market
        )
        hexes = (
            h
            for h in board.ground.industry & board.ground.within(*countries)
            if board.owner(h) == WEST
        )
        for hex_ in sorted(hexes, key=lambda h: (output.get(h, 0), h))[:idle]:
            output.pop(hex_, None)
    return {hex_: share for hex_, share in output.items() if share}


def points(board: Board, side: str) -> int:
    """17.0: fractions are dropped."""
    return int(sum(working(board, side).values()) * board.charts.multiple[board.turn])


def linked(board: Board, side: str) -> list[str]:
    """24.1.4: the largest group of its working hexes that supply lines tie together."""
    waiting, groups = list(working(board, side)), []
    while waiting:
        reached = supply.reached_from(board, side, waiting[:1]) | {waiting[0]}
        groups.append([hex_ for hex_ in waiting if hex_ in reached])
        waiting = [hex_ for hex_ in waiting if hex_ not in reached]
    return max(groups, key=len, default=[])
