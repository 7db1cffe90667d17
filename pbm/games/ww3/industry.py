"""17.0, 18.1 and 19.0 Which industrial hexes work, and the Production Points that they give."""

from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction

from pbm.engine.play import cached
from pbm.games.ww3 import pipelines, supply
from pbm.games.ww3.board import Board
from pbm.games.ww3.kinds import TROOPS
from pbm.games.ww3.scenario import WEST


def _output(board: Board, side: str, hex_: str) -> Fraction:
    """Oil apart."""
    if (taken := board.track(f"taken:{hex_}")) is None:
        return Fraction(1)
    has_garrison = board.owner(hex_) == side or board.at(hex_, side, *TROOPS)  # 19.1.1, 19.2
    return Fraction(1, 2) if has_garrison and taken < board.turn else Fraction(0)


def _customers(board: Board, market: str) -> frozenset[str]:
    """A market's industrial hexes, if they are the West's own. The East has oil (19.1.1)."""
    hexes = board.ground.industry & board.ground.within(*board.scenario.markets[market])
    return frozenset(hex_ for hex_ in hexes if board.owner(hex_) == WEST)


def oil_shortfalls(board: Board) -> dict[str, int]:
    """By pipeline, for those whose market is the West's."""
    return {
        name: pipelines.shortfall(board, line)
        for name, line in board.scenario.pipelines.items()
        if line.oil and _customers(board, line.market)
    }


def _without_oil(board: Board, output: Mapping[str, Fraction]) -> Iterator[str]:
    """18.1.6 lets the West say which, so those go first that give it least or nothing."""
    idle: Counter[str] = Counter()
    for name, shortfall in oil_shortfalls(board).items():
        idle[board.scenario.pipelines[name].market] += shortfall
    for market, count in idle.items():
        yield from sorted(_customers(board, market), key=lambda h: (output.get(h, 0), h))[:count]


@cached
def working(board: Board, side: str) -> dict[str, Fraction]:
    """With what each counts for."""
    output = {hex_: _output(board, side, hex_) for hex_ in supply.sources(board, side)}
    idle = set(_without_oil(board, output)) if side == WEST else set()
    return {hex_: share for hex_, share in output.items() if share and hex_ not in idle}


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
