"""Helicopter Gunships and Observation Helicopters: the allotment, and flight."""

from collections import Counter as Tally
from collections.abc import Iterable, Sequence

from pbm.engine import events
from pbm.engine.letter import IllegalOrderError
from pbm.engine.paths import Reach
from pbm.games.red_star import air_defense, arrivals, spotting, tray
from pbm.games.red_star.board import SPARE, WAITING, WITHDRAWN, Board, Mark, Piece
from pbm.games.red_star.events import SupportCalled
from pbm.games.red_star.forces import GUNSHIPS
from pbm.games.red_star.scenario import US

INITIAL_HEXES = 6
"""C"""
SPOTTING_COST = 30
START_WITHIN = 5


def is_within_allotment(board: Board, piece: Piece) -> bool:
    """A: whether this one can be added to the gunships that have been chosen."""
    flying = (p for p in board.pieces(US) if p.place not in (WAITING, SPARE))
    chosen = Tally(p.counter.name for p in (piece, *flying))
    used = sum(-(-chosen[name] // each) for name, each in GUNSHIPS.items())
    return used <= board.scenario.gunships


def bring_on(board: Board, piece: Piece, hex_: str) -> Piece:
    """The kinds for which the allotment then has no room go back in the box."""
    piece = tray.bring_on(board, piece.code, hex_)
    others = arrivals.waiting(board, US, "air")
    tray.shelve(board, [p for p in others if not is_within_allotment(board, p)], SPARE)
    return piece


def on_call(board: Board) -> list[Piece]:
    """The helicopters that may enter the map now."""
    may_enter = board.scenario.helicopters_from and spotting.has_air_support(board)
    return arrivals.waiting(board, US, "air") if may_enter else []


def named(board: Board, name: str, side: str) -> Piece:
    piece = board.piece(name) if name in board.recruits else None
    if piece and piece.side == side and piece.counter.kind == "gunship" and piece.place == SPARE:
        if is_within_allotment(board, piece):
            message = f"{name} is not in play, and can no longer be brought in"
            raise IllegalOrderError("Helicopters A", message, "name one that the form lists")
        message = f"{name} is more than your {board.scenario.gunships} gunships allow"
        raise IllegalOrderError("Helicopters A", message, "two OTOW helicopters count as one")
    piece = board.own(side, name, or_waiting=True)
    if not piece.counter.is_helicopter:
        raise IllegalOrderError("Helicopters B", f"{name} is not a helicopter", "leave it out")
    return piece


def points_left(piece: Piece, *, final: bool) -> int:
    allowance = piece.counter.move if final else min(INITIAL_HEXES, piece.counter.move)
    return allowance - int(piece.marks.get(Mark.FLOWN, 0))


def route(board: Board, piece: Piece, waypoints: Sequence[str], *, final: bool) -> tuple[str, ...]:
    """B: a point a hex. Of the shortest ways, it takes the one least under known air defense."""
    path: list[str] = []
    here, danger = piece.place, air_defense.zone(board)

    def steps(start: str) -> Iterable[tuple[str, int]]:
        onward = (h for h in board.map.neighbours[start] if h in board.ground.area)
        return ((hex_, 100 + (hex_ in danger)) for hex_ in onward)

    for goal in waypoints:
        if goal not in board.ground.area:
            raise IllegalOrderError("Sectors", f"{goal} is out of bounds", "stay in the area")
        if here == WAITING:
            _check_can_enter(board, piece, goal)
        path += [goal] if here == WAITING else Reach(here, steps, goal=goal).path(goal)
        here = goal
    if not path:
        raise IllegalOrderError("Helicopters B", f"{piece.code} is already there", "leave it out")
    if len(path) > (left := points_left(piece, final=final)):
        message = f"that is {len(path)} hexes, and {piece.code} can fly {left} in this segment"
        way_out = "stop sooner" if final else "`relocate` takes it farther, if it does not fire"
        raise IllegalOrderError("Helicopters C", message, way_out)
    return tuple(path)


def _check_can_enter(board: Board, piece: Piece, hex_: str) -> None:
    if not (edge := board.scenario.helicopters_from) or piece not in on_call(board):
        message = f"{piece.code} can enter only while you have called for air superiority"
        raise IllegalOrderError("Scenario Eight", message, "write `support`, if you have not yet")
    if hex_ not in board.ground.edge(edge):
        message = f"{piece.code} cannot enter at {hex_}"
        raise IllegalOrderError("Deployment", message, f"start its path on the {edge}ern edge")


def fly(board: Board, piece: Piece, path: Sequence[str]) -> Piece:
    """An observer that has paid to spot goes on doing so (Observation A and D)."""
    how = "entry" if piece.place == WAITING else "flight"
    if piece.place == WAITING:
        piece = bring_on(board, piece, path[0])
    piece = tray.shift(board, piece, path, "Helicopters B", how)
    board.set_marks(
        [piece], {Mark.FLOWN: piece.marks.get(Mark.FLOWN, 0) + len(path), Mark.FLEW: True}
    )
    return board.piece(piece.id)


def observe(board: Board, piece: Piece) -> None:
    if piece.counter.kind != "observer":
        raise IllegalOrderError("Helicopters H", f"{piece.code} is a gunship", "it cannot spot")
    if piece.place == WAITING:
        raise IllegalOrderError("Observation", f"{piece.code} is waiting", "`fly` it on first")
    if points_left(piece, final=True) < SPOTTING_COST or Mark.OBSERVING in piece.marks:
        message = f"{piece.code} has not {SPOTTING_COST} movement points left"
        raise IllegalOrderError("Observation", message, "name it once, and fly it less far")
    board.mark([piece], Mark.FLOWN, piece.marks.get(Mark.FLOWN, 0) + SPOTTING_COST)
    spotting.observe(board, piece)


def can_call_support(board: Board, side: str) -> bool:
    return side == US and board.scenario.air == "called" and board.track("support") is None


def call_support(board: Board, side: str) -> None:
    if not can_call_support(board, side):
        raise IllegalOrderError("Scenario Eight", "you have no air support to call", "leave it out")
    board.tell(
        SupportCalled(turn=board.turn), "Scenario Eight", [events.track("support", board.turn)]
    )


def end_support(board: Board) -> None:
    """Scenario Eight: when the second turn is over, the helicopters leave."""
    if board.track("support") == board.turn - spotting.SUPPORT_TURNS + 1:
        tray.remove(board, board.helicopters(), WITHDRAWN, "Scenario Eight", "withdrawn")
        tray.shelve(board, arrivals.waiting(board, US, "air"), SPARE)
        spotting.end_observation(board)
