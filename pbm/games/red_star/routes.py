"""Scenarios Three, Eight and Nine: the road routes that the USSR controls."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from pbm.engine.paths import Reach
from pbm.games.red_star import zones
from pbm.games.red_star.board import Board, Mark
from pbm.games.red_star.scenario import US, Edge

_SOURCE, _SINK = "source", "sink"


def denied(board: Board) -> set[str]:
    """The hexes that the US holds or controls, or on which a fit unit could fire directly."""
    hexes = zones.controlled_by(board, US)
    for piece in board.on_map(US):
        counter = piece.counter
        if not piece.is_crippled and not counter.is_helicopter:
            hexes.add(piece.place)
        if piece.is_fit and counter.weapon and Mark.EMPTY not in piece.marks:
            ranges = (
                (h, board.map.distance(piece.place, h)) for h in board.sight.view(piece.place)
            )
            hexes.update(hex_ for hex_, away in ranges if counter.least <= away <= counter.range)
    return hexes


def controlled(board: Board, between: Sequence[Edge]) -> int:
    """The most routes from edge to edge that share no stretch of road. They may cross."""
    barred, roads = denied(board), board.ground.roads
    free = {(a, b): 1 for a in roads for b in roads[a] if a not in barred and b not in barred}
    starts, ends = (
        [h for h in board.ground.edge(e) if h in roads and h not in barred] for e in between
    )
    free |= {(_SOURCE, hex_): 1 for hex_ in starts} | {(hex_, _SINK): 1 for hex_ in ends}

    def onward(here: str) -> Iterable[tuple[str, int]]:
        hexes = starts if here == _SOURCE else [*roads[here], _SINK]
        return ((there, 1) for there in hexes if free.get((here, there)))

    # Each new route may turn an earlier one aside, by taking a stretch of it backward.
    routes = 0
    while path := Reach(_SOURCE, onward, goal=_SINK).found():
        for here, there in pairwise((_SOURCE, *path)):
            free[here, there] -= 1
            free[there, here] = free.get((there, here), 0) + 1
        routes += 1
    return routes
