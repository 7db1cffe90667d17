"""The Scenarios: victory conditions, with the road routes of Three, Eight and Nine."""

from collections.abc import Container, Iterable, Sequence
from itertools import pairwise

from pbm.engine.grid.paths import Reach
from pbm.engine.steps import Action
from pbm.games.red_star.model.board import ELIMINATED, EXITED, Board, Mark, foe
from pbm.games.red_star.model.counters import PARTS
from pbm.games.red_star.model.scenario import US, USSR, Edge, Level
from pbm.games.red_star.rules import spotting, zones
from pbm.wargame.victory import leader, level_reached

_SOURCE, _SINK = "source", "sink"


def denied_hexes(board: Board) -> set[str]:
    """The hexes that the US holds or controls, or on which a fit unit could fire directly."""
    hexes = zones.controlled_by(board, US)
    for piece in board.on_map(US):
        counter, post = piece.counter, piece.place
        if not piece.is_crippled and not counter.is_helicopter:
            hexes.add(post)
        if piece.is_fit and counter.weapon and Mark.EMPTY not in piece.marks:
            ranges = ((h, board.map.distance(post, h)) for h in board.sight.view(post))
            hexes.update(hex_ for hex_, away in ranges if counter.least <= away <= counter.range)
    return hexes


def controlled_routes(board: Board, between: Sequence[Edge]) -> int:
    """The most routes from edge to edge that share no stretch of road. They may cross."""
    barred, roads = denied_hexes(board), board.ground.roads
    free = {(a, b): 1 for a in roads for b in roads[a] if a not in barred and b not in barred}
    open_road = roads.keys() - barred
    starts, ends = ([h for h in board.ground.edge(e) if h in open_road] for e in between)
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


def points(board: Board, side: str) -> int:
    """Scenario One. A unit that has used up its ammunition is not a loss (Weapons F and G)."""
    enemies = board.pieces(foe(side))
    losses = sum(p.counter.attack for p in enemies if p.is_crippled or p.place == ELIMINATED)
    depth = board.ground.around(board.ground.edge(board.scenario.victory.edges[side]))
    depths = (depth[piece.place] for piece in board.troops(side) if not piece.is_crippled)
    return losses + max(depths, default=0)


def _count(board: Board, places: Container[str]) -> int:
    """The uncrippled Soviet units there, or where the scenario counts those, their companies."""
    terms, count = board.scenario.victory, 0
    for piece in board.pieces(USSR):
        part = board.scenario.parts.get(piece.counter.name)
        is_meant = terms.counter in ("", part or piece.counter.name) and not piece.is_dummy
        is_sound = piece.is_fit if terms.undisrupted else not piece.is_crippled
        if piece.place in places and is_meant and is_sound:
            count += PARTS if part and terms.counts == "companies" else 1
    return count


def _holds(board: Board, town: str) -> bool:
    hexes = board.ground.town(town)
    there = (p for hex_ in hexes for side in (US, USSR) for p in board.at(hex_, side))
    return {piece.side for piece in there if not piece.is_crippled} == {US}


def score(board: Board) -> int:
    """What the scenario's levels are read against."""
    terms = board.scenario.victory
    match terms.measure:
        case "across":
            return _count(board, board.ground.east_bank)
        case "inside":
            return _count(board, board.ground.zone(terms.zone))
        case "exited":
            return _count(board, [EXITED])
        case "routes":
            return controlled_routes(board, terms.between)
        case "towns":
            return sum(_holds(board, town) for town in terms.towns)
        case "points":
            return points(board, US) - points(board, USSR)


def standing(board: Board) -> dict[str, object]:
    """The verdict if the game ended now."""
    terms, figure = board.scenario.victory, score(board)
    if terms.measure == "points":
        scores = {side: points(board, side) for side in (US, USSR)}
        level = Level(least=0, winner=leader(scores))
    else:
        level, scores = level_reached(terms.levels, lambda level: level.least, figure), {}
    grounds = {"measure": terms.measure, "score": figure, "points": scores, "degree": level.degree}
    return {"winner": level.winner, **grounds}


class Verdict(Action[Board]):
    """Game Length. Every counter is turned up, and the dummies count for nothing."""

    name = "verdict"

    def run(self, board: Board) -> None:
        spotting.turn_up(board, [*board.troops(US), *board.troops(USSR)])
        for piece in (*board.pieces(US), *board.pieces(USSR)):  # and those that fell face down
            if piece.is_face_down and piece.code:
                board.mark([piece], Mark.FACE, piece.code)
        grounds = standing(board)
        winner = grounds.pop("winner")
        board.end(str(winner) if winner else None, "Victory", **grounds)
