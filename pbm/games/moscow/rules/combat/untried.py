"""11.9 and 18.2 Untried units, whose strengths only the dealer knows, and units with no strength.

An untried unit's counter is the back of its pool. Being tried gives it the mark `face`.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from pbm.engine import dealer, events
from pbm.engine.dealer import DEALER
from pbm.engine.events import Change
from pbm.engine.figures import listing
from pbm.engine.orders import Order
from pbm.engine.play import cached
from pbm.engine.position import Unit
from pbm.engine.steps import Action
from pbm.games.moscow.model.board import NOWHERE, Board, names
from pbm.games.moscow.model.counters import Counter, Mark
from pbm.games.moscow.model.events import Dealt, Tried
from pbm.games.moscow.model.scenario import Scenario
from pbm.games.moscow.rules import zones

_DEALT = "dealt"


def back_of(scenario: Scenario, counter: Counter) -> str | None:
    """3.32: nation, type, class and allowance. None for a counter that is never untried."""
    is_untried = scenario.fog and scenario.nations[counter.nation].untried
    if not is_untried or not counter.is_land or counter.kind in ("army HQ", "cruise missile"):
        return None
    readiness = counter.readiness + "-W" * counter.is_mobilized
    words = counter.nation, counter.kind, readiness, f"U-{counter.movement}"
    return " ".join(filter(None, words))


def backs(scenario: Scenario, counters: dict[str, Counter]) -> dict[str, Counter]:
    pools: dict[str, list[Counter]] = {}
    for force in scenario.force_of.values():
        if back := back_of(scenario, counters[force.counter]):
            pools.setdefault(back, []).append(counters[force.counter])
    return {back: _estimate(faces) for back, faces in pools.items()}


def _estimate(faces: Sequence[Counter]) -> Counter:
    """The middle one of a pool, but able to fight, and as heavy to airlift as any (9.5)."""
    middle = sorted(faces, key=lambda face: (face.attack, face.defense))[(len(faces) - 1) // 2]
    wartime = [face.wartime for face in faces if face.wartime]
    return replace(
        middle,
        attack=max(middle.attack, 1),
        defense=max(middle.defense, 1),
        personnel=max(face.personnel for face in faces),
        wartime=_estimate(wartime) if wartime and not middle.is_mobilized else None,
        is_unknown=True,
    )


def has_back(board: Board, unit: Unit) -> bool:
    return unit.id in board.scenario.force_of and board.charts.counters[unit.counter].is_unknown


def is_untried(board: Board, unit: Unit) -> bool:
    return has_back(board, unit) and Mark.FACE not in unit.marks


def lot_of(unit: Unit) -> str:
    """The dealer's name for a unit's face. Mobilizing gives it a new one (15.33)."""
    return f"{'wartime' if Mark.WARTIME in unit.marks else 'face'}:{unit.id}"


def _pools(board: Board, units: Iterable[Unit]) -> dict[str, list[Unit]]:
    pools: dict[str, list[Unit]] = {}
    for unit in sorted(units, key=lambda unit: unit.id):
        if has_back(board, unit):
            pools.setdefault(unit.counter, []).append(unit)
    return pools


def _dealt(board: Board, label: str, lots: Sequence[str], faces: Iterable[str]) -> list[Change]:
    order = dealer.shuffled(board, label, faces, secretly=True)
    return [events.secret(DEALER, lot, face) for lot, face in zip(lots, order, strict=True)]


class FirstDeal(Action[Board]):
    """At the first point of the game where a letter has named a page to cut by."""

    name = "first-deal"

    def run(self, board: Board) -> None:
        if _DEALT not in board.position.tracks and _pools(board, board.position.units.values()):
            board.change(events.track(_DEALT, True), rule="18.2")
            board.then(dealer.Cut(), Deal())


class Deal(Action[Board]):
    """18.2: the counters of each pool go to its units at random."""

    name = "deal"

    def run(self, board: Board) -> None:
        if not dealer.is_present(board):
            return
        changes = []
        for back, units in _pools(board, board.position.units.values()).items():
            faces = [board.scenario.force_of[unit.id].counter for unit in units]
            for lot in ("face", "wartime") if board.charts.counters[back].wartime else ("face",):
                changes += _dealt(board, f"{lot} {back}", [f"{lot}:{u.id}" for u in units], faces)
        board.emit(Dealt(), "18.2")
        board.change_in_secret(DEALER, *changes, rule="18.2")


def turn_up(board: Board, units: Iterable[Unit], rule: str = "11.91") -> None:
    """On a side's view nothing happens, and the units keep their estimates."""
    face_down = [unit for unit in units if is_untried(board, unit)]
    faces = {u.id: face for u in face_down if (face := board.secret(DEALER, lot_of(u)))}
    if faces:
        board.change(*(events.mark(n, Mark.FACE, face) for n, face in faces.items()), rule=rule)
        tried = [[name, board.counter(board.unit(name)).strengths] for name in faces]
        board.emit(Tried(units=tried), rule)


def shuffle(board: Board, units: Iterable[Unit], rule: str) -> None:
    """Turn counters that are off the map face down, and mix each pool of them."""
    for back, pool in _pools(board, units).items():
        board.unmark(pool, Mark.FACE, rule)
        lots = [lot_of(unit) for unit in pool]
        if all(faces := [board.secret(DEALER, lot) for lot in lots]):
            mixed = _dealt(board, f"turn {board.turn} {back}", lots, faces)
            board.change_in_secret(DEALER, *mixed, rule=rule)


def is_hollow(board: Board, unit: Unit) -> bool:
    """11.91: a 0-0 unit falls apart in its first combat. An HQ does not (11.94)."""
    counter = board.counter(unit)
    has_strength = counter.attack or counter.defense or counter.is_unknown
    return not (has_strength or _has_other_work(counter) or counter.is_air)


def _has_other_work(counter: Counter) -> bool:
    return counter.is_hq or counter.kind == "cruise missile"


def is_helpless(board: Board, stack: Sequence[Unit]) -> bool:
    """11.93, 11.94, 13.61: only artillery, HQs and missiles, and none with a defense strength."""
    counters = [board.counter(unit) for unit in stack]
    return bool(stack) and all(not c.defense and (_has_other_work(c) or c.attack) for c in counters)


def fall(board: Board, stack: Sequence[Unit], cause: str) -> None:
    rules = {"cruise missile": "13.61", "corps HQ": "11.94", "army HQ": "11.94"}
    board.eliminate(stack, rules.get(board.kind(stack[0]), "11.93"), cause)


def overrun(board: Board, units: Sequence[Unit], entered: Iterable[str]) -> None:
    """Helpless enemies fall as a moving zone of control reaches them."""
    weak = defenseless_enemies(board, side := units[0].side)
    if weak and any(zones.exerts_zone(board, unit) for unit in units):
        for hex_ in sorted(weak & zones.along(board, entered)):
            if is_helpless(board, stack := board.enemies_at(hex_, side)):
                fall(board, stack, "overrun")


def exposed(board: Board, side: str) -> list[list[Unit]]:
    """A side's helpless stacks that stand in an enemy zone of control."""
    weak, near = sorted(defenseless(board, side)), board.map.neighbours
    faced = (hex_ for hex_ in weak if board.position.held_against(side, near[hex_]))
    stacks = ([unit for unit in board.land_at(hex_) if unit.side == side] for hex_ in faced)
    return [
        stack
        for stack in stacks
        if is_helpless(board, stack)
        and zones.is_controlled_by(board, stack[0].place, board.foes(side))
    ]


@cached(reads="side")
def defenseless(board: Board, side: str) -> frozenset[str]:
    """The hexes in which none of its land units has a defense strength. Only these can fall."""
    units = board.land_units(side)
    return board.land_hexes(side).difference([u.place for u in units if board.counter(u).defense])


def defenseless_enemies(board: Board, side: str) -> frozenset[str]:
    return NOWHERE.union(*(defenseless(board, foe) for foe in board.foes(side)))


def warn_of_exposed(board: Board, side: str, last_arrival: Mapping[str, Order]) -> None:
    for stack in exposed(board, side) if board.advises else ():
        where = stack[0].place
        message = f"{listing(names(stack))} will be lost, alone in an enemy zone of control"
        board.alert(last_arrival.get(where), "11.94", f"{message} at {where}")


def sweep(board: Board) -> None:
    """Once a phase or a battle is done, helpless units that were left exposed fall too."""
    for stack in [stack for side in board.sides for stack in exposed(board, side)]:
        fall(board, stack, "overrun")
