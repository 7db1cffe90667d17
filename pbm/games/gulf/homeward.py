"""Effects of Demoralized Status: units return to their country by the quickest route."""

from functools import cache

from pbm.engine.letter import IllegalOrderError
from pbm.engine.paths import Path, Reach
from pbm.engine.play import cached
from pbm.engine.position import Unit
from pbm.games.gulf import morale, stacking
from pbm.games.gulf.board import Board
from pbm.games.gulf.movement import March

RULE = "Demoralized"
_HOME = "home"
"""Where the search starts: one free step from every hex of the country."""


def _is_bound_for_home(board: Board, unit: Unit) -> bool:
    return morale.of(board, unit) == morale.DEMORALIZED and unit.place in board.map.hexes


def _home(board: Board, unit: Unit) -> frozenset[str]:
    return board.ground.within(board.nation(unit).country)


@cached
def _points_to_go(board: Board, name: str) -> dict[str, int]:
    """The movement points from each hex that is nearer home than the unit. Empty if cut off."""
    unit = board.unit(name)
    steps = cache(March(board, unit).steps)

    def backward(there: str) -> list[tuple[str, int]]:
        if there == _HOME:
            return [(hex_, 0) for hex_ in _home(board, unit)]
        return [(h, steps(h)[there]) for h in board.map.neighbours[there] if there in steps(h)]

    costs = Reach(_HOME, backward, goal=unit.place).cost
    return costs if unit.place in costs else {}


@cached
def _best_march(board: Board, name: str) -> Path:
    unit, to_go = board.unit(name), _points_to_go(board, name)
    ways = March(board, unit).destinations() if to_go else {}
    nearer = (h for h in ways if h in to_go and to_go[h] < to_go[unit.place])
    ends = (hex_ for hex_ in nearer if stacking.has_room(board, hex_, [unit]))
    return min((ways[h] for h in ends), key=lambda p: (to_go[p[-1]], len(p), p), default=())


def quickest_march(board: Board, unit: Unit) -> Path:
    """This phase's part of the route. Empty for a unit that need not move, or cannot."""
    is_abroad = _is_bound_for_home(board, unit) and not board.is_at_home(unit)
    return _best_march(board, unit.id) if is_abroad else ()


def _check_gets_nearer(board: Board, unit: Unit, goal: str) -> None:
    def gap(start: str) -> int:
        return min((board.map.distance(start, hex_) for hex_ in _home(board, unit)), default=0)

    if gap(goal) and gap(goal) >= gap(unit.place):
        raise IllegalOrderError(RULE, f"{unit.id} must make for home", "move it toward its border")


def check_heads_home(board: Board, unit: Unit, goal: str) -> None:
    """By land, sea or air, it ends as near home as its best march would bring it.

    One that has no such march may only get nearer as the crow flies, or stay in its country.
    """
    if not _is_bound_for_home(board, unit):
        return
    if board.predates(2) or not (march := quickest_march(board, unit)):
        _check_gets_nearer(board, unit, goal)
        return
    to_go = _points_to_go(board, unit.id)
    if goal not in to_go or to_go[goal] > to_go[march[-1]]:
        message = f"{unit.id} must make for home by the quickest route"
        raise IllegalOrderError(RULE, message, f"write `move {unit.id} to {march[-1]}`")
