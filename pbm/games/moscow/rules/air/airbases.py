"""6.4 Airbases and 9.4 Air ferry, with the forced changes of base of 11.31, 11.65 and 11.71."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from pbm.engine import events, standing
from pbm.engine.figures import some_of
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Standing, of_type
from pbm.engine.play import cached
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Choice, Orders
from pbm.games.moscow.model.board import ALOFT, HOLDERS, Board, names
from pbm.games.moscow.model.counters import Mark
from pbm.games.moscow.model.events import BaseOwed, DrivenOff, Ferried, Returned
from pbm.games.moscow.model.ground import AIRBASES
from pbm.games.moscow.model.orders import Ferry, StandingFerry
from pbm.games.moscow.model.scenario import NEUTRAL
from pbm.games.moscow.rules import doctrine, restrictions, special_units, stacking, victory
from pbm.games.moscow.rules.movement import transport
from pbm.wargame.stacking import check_arrivals

OUT_OF_REACH = 999
"""The distance to a box of the grid from which no mission is flown."""


def flight_distance(board: Board, base: str, to: str) -> int:
    """3.34. Either end may be a base off the map."""
    if base in (hexes := board.map.hexes) and to in hexes:
        return board.map.distance(base, to)
    extra, ends = 0, []
    for place in (base, to):
        off_map = board.scenario.bases.get(place) or board.scenario.grid.get(place)
        if off_map and not off_map.beyond:
            return OUT_OF_REACH
        extra += off_map.distance if off_map else 0
        ends.append(off_map.beyond if off_map else place)
    return board.map.distance(*ends) + extra


def guest_bases(board: Board, nation: str) -> list[str]:
    """19.27"""
    hosts = board.scenario.nations[nation].guest_of
    return [base for base in board.map.having(*AIRBASES) if board.map.hexes[base].country in hosts]


@cached(reads=HOLDERS)
def _bases_held(board: Board, side: str, closed: frozenset[str]) -> list[str]:
    held, out_of_bounds = board.held(side), board.ground.within(closed)
    return [base for base in board.ground.airbases if base in held and base not in out_of_bounds]


def friendly_bases(board: Board, unit: Unit) -> list[str]:
    nation = board.nation(unit)
    if board.scenario.nations[nation].guest_of:
        return guest_bases(board, nation)
    on_map = _bases_held(board, unit.side, restrictions.closed_to_retreat(board, unit))
    if allies := board.allies(unit.side):  # 20.2: an ally's units may be standing on one
        on_map = [b for b in on_map if all(u.side not in allies for u in board.position.at(b))]
    off_map = [name for name, base in board.scenario.bases.items() if base.nation == nation]
    decks = special_units.bases_for(board, unit)
    return [*on_map, *off_map, *decks, *transport.open_boxes(board, unit)]


def _has_room(board: Board, base: str, units: Sequence[Unit]) -> bool:
    if len(units) == 1 and base in board.ground.land and not board.position.at(base):
        return stacking.capacity(board, base) > 0
    return base not in board.map.hexes or stacking.has_room(board, base, units)


def bases_with_room(board: Board, unit: Unit, among: Collection[str] = ()) -> list[str]:
    return [base for base in _bases_open(board, unit, among) if _has_room(board, base, [unit])]


def _bases_open(board: Board, unit: Unit, among: Collection[str] = ()) -> list[str]:
    """Where a unit could ferry. One driven off must go elsewhere, and may be held to its range."""
    left = unit.marks.get(Mark.LEFT, unit.place)
    bases = [b for b in friendly_bases(board, unit) if b != left and (not among or b in among)]
    if Mark.RANGED in unit.marks:
        bases = [b for b in bases if flight_distance(board, left, b) <= board.counter(unit).range]
    return bases


def can_all_rebase(board: Board, units: Sequence[Unit], closed: Collection[str]) -> bool:
    """11.65, 11.72: whether displaced air units would all find room within their range."""
    arrivals: dict[str, list[Unit]] = {}
    for unit in _shortest_range_first(board, units):
        reach = board.counter(unit).range
        bases = (b for b in friendly_bases(board, unit) if b != unit.place and b not in closed)
        for base in (b for b in bases if flight_distance(board, unit.place, b) <= reach):
            if _has_room(board, base, coming := [*arrivals.get(base, []), unit]):
                arrivals[base] = coming
                break
        else:
            return False
    return True


def _shortest_range_first(board: Board, units: Iterable[Unit]) -> list[Unit]:
    return sorted(units, key=lambda unit: (board.counter(unit).range, unit.id))


def ferry(board: Board, side: str, orders: Orders, *, voluntary: bool) -> None:
    """Carry out a letter's `ferry` orders. Only a movement letter may have voluntary ones."""
    arrivals: dict[str, Ferry] = {}
    for order in of_type(Ferry, orders):
        for name in order.units:
            with board.judging(order):
                unit = board.own(side, name, "9.4")
                if unit.place == ALOFT:
                    _land(board, unit, order.base)
                else:
                    _ferry(board, board.in_play(side, name, "9.4"), order.base, voluntary)
                    arrivals[order.base] = order
    # 8.0: room is counted when all have flown, so that two full bases can trade units.
    check_arrivals(board, stacking.breach, side, arrivals)


def _ferry(board: Board, unit: Unit, base: str, voluntary: bool) -> None:
    if not board.is_air(unit):
        raise IllegalOrderError("9.4", f"{unit.id} is not an air unit", "use `move`")
    if not voluntary:
        message = f"{unit.id} may not change base now"
        raise IllegalOrderError("6.44", message, "ferry it in your movement letter")
    if Mark.FERRIED in unit.marks or base == unit.place:
        raise IllegalOrderError("9.4", f"{unit.id} is at {unit.place} already", "drop this line")
    restrictions.check_may_enter(board, unit, base)
    if base not in friendly_bases(board, unit):
        raise _no_such_base("9.4", unit, base, bases_with_room(board, unit))
    changes = [events.place(unit.id, base), events.mark(unit.id, Mark.FERRIED)]
    board.emit(Ferried(unit=unit.id, start=unit.place, base=base), "9.4", changes)


def _land(board: Board, unit: Unit, base: str) -> None:
    rule = "11.65" if Mark.RANGED in unit.marks else "11.31"
    if not bases_with_room(board, unit, [base]):
        raise _no_such_base(rule, unit, base, bases_with_room(board, unit))
    changes = [events.mark(unit.id, mark, None) for mark in (Mark.LEFT, Mark.RANGED)]
    changes.append(events.place(unit.id, base))
    board.emit(Ferried(unit=unit.id, start=unit.marks[Mark.LEFT], base=base), rule, changes)


def _no_such_base(rule: str, unit: Unit, base: str, legal: list[str]) -> IllegalOrderError:
    way_out = f"it can go to {some_of(legal)}" if legal else "it has nowhere to go"
    return IllegalOrderError(rule, f"{base} is not an airbase open to {unit.id}", way_out)


def flee_from(board: Board, side: str, entered: Iterable[str]) -> None:
    """11.31: enemy air units leave when a land unit enters the hex next to theirs."""
    beside = board.ground.airbases_beside
    near = {base for hex_ in entered for base in beside.get(hex_, ())}
    for base in sorted(board.position.held_against(side, near)):
        enemies = [unit for unit in board.grounded_at(base) if unit.side in board.foes(side)]
        drive_off(board, enemies, "11.31", "chased")


def drive_off(board: Board, units: Sequence[Unit], rule: str, cause: str) -> None:
    """Put air units from one base into the air. Unless chased, they must land within range."""
    if not units:
        return
    mark = Mark.CHASED if cause == "chased" else Mark.RANGED
    changes = []
    for unit in units:
        changes += [events.mark(unit.id, Mark.LEFT, unit.place), events.mark(unit.id, mark)]
        changes.append(events.place(unit.id, ALOFT))
    board.emit(DrivenOff(units=names(units), base=units[0].place, cause=cause), rule, changes)
    board.then(*(Rebase(owner=u.side, unit=u.id) for u in _shortest_range_first(board, units)))


def aloft(board: Board, side: str) -> list[Unit]:
    return [unit for unit in board.position.at(ALOFT) if unit.side == side]


def land_the_rest(board: Board, side: str) -> None:
    """The last call for units that have been waiting for their owner to name a base."""
    for unit in _shortest_range_first(board, aloft(board, side)):
        if not standing.answers_for(board, side, StandingFerry):
            message = f"{unit.id} still has no base, so you may be asked a question"
            board.warn(None, "11.31", message, f"add `ferry {unit.id} to HEX`")
        board.then(Rebase(owner=side, unit=unit.id, may_wait=False))


def return_to_base(board: Board, units: Sequence[Unit], cause: str) -> None:
    """6.44. A unit whose base was lost or filled while it was away must find another (11.65)."""
    if not units:
        return
    changes = [events.mark(u.id, m, None) for u in units for m in (Mark.MISSION, Mark.TIER)]
    board.emit(Returned(units=names(units), cause=cause), "6.44", changes)
    for unit in units:
        base = unit.place
        if not board.is_air(unit):  # 13.21: an airborne division has no other base to go to
            if any(other.side != NEUTRAL for other in board.strangers_at(base, unit.side)):
                board.eliminate([unit], "11.65", "no-base")
            else:
                victory.capture(board, unit.side, base)
        elif base not in friendly_bases(board, unit) or not _has_room(board, base, [unit]):
            drive_off(board, [unit], "11.65", "base-lost")


class ReturnToBase(Action[Board]):
    """Those of a battle's air units that have survived it go home."""

    name = "return-to-base"
    units: tuple[str, ...]

    def run(self, board: Board) -> None:
        return_to_base(board, board.surviving(self.units), "fought")


class Rebase(Choice[Board]):
    """The new base of an air unit that was driven from its old one."""

    name = "rebase"
    rule = "11.31"
    accepts = (Ferry,)
    is_ranked = True
    unit: str
    may_wait: bool = True

    def answers(self, board: Board) -> Iterator[Orders]:
        unit = board.unit(self.unit)
        if unit.place != ALOFT:
            return
        ranked = doctrine.safest_bases(board, self.owner, _bases_open(board, unit))
        roomy = (base for base in ranked if _has_room(board, base, [unit]))
        ferries: Iterator[Orders] = ([Ferry(units=(self.unit,), base=base)] for base in roomy)
        yield next(ferries, [])
        yield from ferries

    def standing(self, board: Board, orders: Mapping[str, Standing]) -> Orders | None:
        if not isinstance(order := orders.get("ferry"), StandingFerry):
            return None
        wanted, legal = order.bases, bases_with_room(board, board.unit(self.unit), order.bases)
        return next(([Ferry(units=(self.unit,), base=b)] for b in wanted if b in legal), None)

    def postpone(self, board: Board) -> bool:
        if self.may_wait:
            board.emit(BaseOwed(unit=self.unit, side=self.owner), self.rule)
        return self.may_wait

    def carry_out(self, board: Board, answer: Orders) -> None:
        ferry(board, self.owner, answer, voluntary=False)
        unit = board.unit(self.unit)
        if unit.place != ALOFT or board.faults:
            return
        if legal := bases_with_room(board, unit):
            way_out = f"write `ferry {unit.id} to {legal[0]}`, or name another base"
            raise IllegalOrderError(self.rule, f"{unit.id} needs a base", way_out)
        board.eliminate([unit], "11.65" if Mark.RANGED in unit.marks else "6.43", "no-base")

    def question(self, board: Board) -> Mapping[str, object]:
        return {"unit": self.unit, "base": board.unit(self.unit).marks[Mark.LEFT]}
