"""What must hold between steps. Simulations check it; the limits are restated, not imported."""

from collections.abc import Iterator

from pbm.engine.position import Unit
from pbm.engine.steps import Phase, Step
from pbm.games.moscow.board import ALOFT, ELIMINATED, UNPLACED, WAITING, Board, names
from pbm.games.moscow.by_mail import Interception
from pbm.games.moscow.sequence import EndOfCombat, PlayerTurn, Verdict


def broken(board: Board, done: Step[Board]) -> Iterator[str]:
    if not isinstance(done, Phase | EndOfCombat | PlayerTurn | Verdict):
        return
    yield from _each_unit_in_one_place(board)
    # The side whose movement is over, and whose excess units have been given up.
    has_moved = board.foe(done.sides[0]) if isinstance(done, Interception) else None
    if isinstance(done, PlayerTurn):
        has_moved = board.foe(done.side)
    for hex_ in sorted({u.place for u in board.position.units.values()} & board.ground.land):
        yield from _stack(board, hex_, has_moved)
    if isinstance(done, EndOfCombat):
        for unit in board.position.units.values():
            if board.mission(unit):
                yield f"{unit.id} is still flying after the Combat Phase"


def _each_unit_in_one_place(board: Board) -> Iterator[str]:
    boxes = (UNPLACED, WAITING, ALOFT, ELIMINATED, *board.scenario.bases)
    found = [unit.id for place in (*board.ground.land, *boxes) for unit in board.position.at(place)]
    if sorted(found) != sorted(board.scenario.force_of):
        yield f"the places hold {sorted(found)}, which is not the order of battle"
    for box in (ALOFT, *board.scenario.bases):
        if land := board.land_at(box):
            yield f"{names(land)} in {box} are not air units"


def _stack(board: Board, hex_: str, has_moved: str | None) -> Iterator[str]:
    land, air = board.land_at(hex_), board.grounded_at(hex_)
    stack: list[Unit] = land + air
    if len({unit.side for unit in stack}) > 1:
        yield f"{hex_} holds units of both sides: {names(stack)}"
    hqs = sum(board.counter(unit).is_hq for unit in land)
    # A stack that loses its HQ in combat keeps its fourth unit until its owner has moved.
    limit = 5 if hqs else 3 if land and land[0].side == has_moved else 4
    if hqs > 1 or len(land) > limit or len(stack) > 5:
        yield f"{hex_} is overstacked: {names(stack)}"
    features = board.map.hexes[hex_].features
    if len(air) > (5 if "major-airbase" in features else 2 if "minor-airbase" in features else 0):
        yield f"{hex_} has no room for {names(air)}"
    if stack and hex_ in board.ground.prizes and board.holder(hex_) != stack[0].side:
        yield f"{hex_} is not held by the side of {names(stack)}"
