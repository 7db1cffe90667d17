"""The Scenarios: victory conditions."""

from collections.abc import Container

from pbm.engine.steps import Action
from pbm.games.red_star import hidden, routes
from pbm.games.red_star.board import ELIMINATED, EXITED, Board, foe
from pbm.games.red_star.forces import PARTS
from pbm.games.red_star.scenario import US, USSR, Level
from pbm.wargame.victory import leader, level_reached


def points(board: Board, side: str) -> int:
    """Scenario One. A unit that has used up its ammunition is not a loss (Weapons F and G)."""
    enemies = board.pieces(foe(side))
    losses = sum(p.counter.attack for p in enemies if p.is_crippled or p.place == ELIMINATED)
    depth = board.ground.around(board.ground.edge(board.scenario.victory.edges[side]))
    return losses + max(
        (depth[p.place] for p in board.troops(side) if not p.is_crippled), default=0
    )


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
            return routes.controlled(board, terms.between)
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
        hidden.turn_up(board, [*board.troops(US), *board.troops(USSR)])
        hidden.show_the_fallen(board)
        grounds = standing(board)
        winner = grounds.pop("winner")
        board.end(str(winner) if winner else None, "Victory", **grounds)
