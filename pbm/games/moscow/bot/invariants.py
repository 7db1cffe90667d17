"""What must hold between steps. Simulations check it; the limits are restated, not imported."""

from collections.abc import Iterator

from pbm.engine.position import Unit
from pbm.engine.steps import Phase, Step
from pbm.games.moscow.model.board import (
    ALOFT,
    COUNTERMIX,
    ELIMINATED,
    UNPLACED,
    WAITING,
    Board,
    names,
)
from pbm.games.moscow.model.scenario import NEUTRAL
from pbm.games.moscow.rules.by_mail import Interception
from pbm.games.moscow.rules.sequence import EndOfCombat, PlayerTurn, Verdict


def broken(board: Board, done: Step[Board]) -> Iterator[str]:
    if not isinstance(done, Phase | EndOfCombat | PlayerTurn | Verdict):
        return
    yield from _each_unit_in_one_place(board)
    # The side whose movement is over, and whose excess units have been given up.
    has_moved = board.phasing_against(done.sides[0]) if isinstance(done, Interception) else None
    if isinstance(done, PlayerTurn) and (board.turn > 1 or done.side != board.sides[0]):
        has_moved = board.sides[board.sides.index(done.side) - 1]
    if has_moved and board.is_at_peace(has_moved):
        has_moved = None
    for hex_ in sorted({u.place for u in board.position.units.values()} & board.ground.land):
        yield from _stack(board, hex_, has_moved)
    neutral = board.ground.within(board.neutral_countries())
    for unit in board.position.units.values():
        if isinstance(done, EndOfCombat) and board.mission(unit):
            yield f"{unit.id} is still flying after the Combat Phase"
        if unit.side != NEUTRAL and unit.place in neutral:
            yield f"{unit.id} is in a country that is still neutral"


def _each_unit_in_one_place(board: Board) -> Iterator[str]:
    held = {unit.place for unit in board.position.units.values()}
    found = [unit.id for place in held for unit in board.position.at(place)]
    if sorted(found) != sorted(board.scenario.force_of):
        yield f"the places hold {sorted(found)}, which is not the order of battle"
    boxes = {UNPLACED, WAITING, ELIMINATED, COUNTERMIX, *board.scenario.grid}
    for place in held - board.ground.land - boxes:
        if land := board.land_at(place):
            yield f"{names(land)} in {place} are not air units"
        if place in board.ground.sea:
            ships = sum(board.kind(unit) == "naval" for unit in board.position.at(place))
            if len(board.air_at(place)) > ships:
                yield f"{place} has too few decks for {names(board.air_at(place))}"
        elif place not in (ALOFT, *board.scenario.bases) and not _air_room(board, place):
            yield f"{place} is no place for {names(board.position.at(place))}"


def _air_room(board: Board, hex_: str) -> int:
    features = board.map.hexes[hex_].features
    return 5 if "major-airbase" in features else 2 if "minor-airbase" in features else 0


def _stack(board: Board, hex_: str, has_moved: str | None) -> Iterator[str]:
    # A nation that turns neutral leaves its units where they stand (16.42).
    stack = [u for u in (*board.land_at(hex_), *board.grounded_at(hex_)) if u.side != NEUTRAL]
    stack = [unit for unit in stack if board.kind(unit) != "cruise missile"]
    land: list[Unit] = [unit for unit in stack if not board.is_air(unit)]
    if len({unit.side for unit in stack}) > 1:
        yield f"{hex_} holds units of both sides: {names(stack)}"
    hqs = sum(board.counter(unit).is_hq for unit in land)
    has_just_moved = bool(land) and land[0].side == has_moved
    # A stack that loses its HQ in combat keeps its fourth unit until its owner has moved, and some
    # printed set-ups break the limits.
    limit = 5 if hqs else board.scenario.stacking if has_just_moved else 4
    is_excused = board.turn <= 1 and not has_just_moved and not board.scenario.is_for_capitals
    if (hqs > 1 or len(land) > limit or len(stack) > 5) and not is_excused:
        yield f"{hex_} is overstacked: {names(stack)}"
    if len(stack) - len(land) > _air_room(board, hex_):
        yield f"{hex_} has no room for the air units among {names(stack)}"
    if stack and hex_ in board.ground.prizes and not board.is_friendly(hex_, stack[0].side):
        yield f"{hex_} is not held by the side of {names(stack)}"
