"""15.1 Replacements."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.figures import some_of
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.games.moscow import arrival, collapse, restrictions
from pbm.games.moscow.board import ELIMINATED, WAITING, Board
from pbm.games.moscow.counters import Mark
from pbm.games.moscow.event_kinds import Rebuilt, Replaced
from pbm.games.moscow.orders import Rebuild, Replace
from pbm.games.moscow.supply import Supply

KINDS = ("mechanized", "infantry")  # 15.12

Pool = tuple[str, str]
"""A kind of point, and the one nation that may spend it, if it is not the whole side's."""

_OUT = "leave it out"


def _spent(side: str, pool: Pool) -> str:
    return ":".join(("replaced", side, *filter(None, pool)))


def points(board: Board, side: str) -> dict[Pool, int]:
    """15.11: all that have fallen due, less those spent."""
    left: dict[Pool, int] = {}
    for due in board.scenario.replacements:
        if due.alliance == board.alliance(side) and due.turn <= board.turn:
            times = min(board.turn, due.until or due.turn) - due.turn + 1  # 20.33
            for pool in ((kind, due.nation) for kind in KINDS):
                left.setdefault(pool, -board.position.tracks.get(_spent(side, pool), 0))
                left[pool] += getattr(due, pool[0]) * times
    return left


def _kind(board: Board, unit: Unit) -> str:
    return "mechanized" if board.counter(unit).is_mechanized else "infantry"


def _pools(board: Board, unit: Unit) -> dict[Pool, int]:
    open_to_it = [(_kind(board, unit), nation) for nation in (board.nation(unit), "")]
    return {pool: left for pool, left in points(board, unit.side).items() if pool in open_to_it}


def price(board: Board, unit: Unit, *, reduced: bool = False) -> int:
    """15.1, 15.14: the attack strength that is brought into play."""
    counter, least = board.counter(unit), int(board.predates(2))
    if Mark.REDUCED in unit.marks:
        front = board.charts.counters[unit.marks.get(Mark.FACE, unit.counter)]
        return max(front.attack - counter.attack, least)
    return max((counter.reduced if reduced and counter.reduced else counter).attack, least)


def can_pay(board: Board, unit: Unit, *, reduced: bool = False) -> bool:
    cost = price(board, unit, reduced=reduced)
    return any(left >= cost for left in _pools(board, unit).values())


def _pay(board: Board, unit: Unit, cost: int) -> events.Change:
    if not (pools := _pools(board, unit)):
        message = f"no Replacement Points have come that {unit.id} may use"
        raise IllegalOrderError("15.1", message, _OUT)
    for pool, left in pools.items():
        if left >= cost:
            spent = _spent(unit.side, pool)
            return events.track(spent, board.position.tracks.get(spent, 0) + cost)
    kind, most = _kind(board, unit), max(pools.values())
    message = f"{unit.id} costs {cost} {kind} points, and it can draw on {most}"
    can_halve = unit.place == ELIMINATED and can_pay(board, unit, reduced=True)
    way_out = "add `reduced`" if can_halve else "save them up, or choose a cheaper unit"
    raise IllegalOrderError("15.12", message, way_out)


def replaceable(board: Board, side: str) -> list[Unit]:
    """18.3: the pool of eliminated land units. Those of a collapsed nation never return (16.3)."""
    dead = (unit for unit in board.position.at(ELIMINATED) if unit.side == side)
    land = (unit for unit in dead if board.counter(unit).is_land and Mark.REBEL not in unit.marks)
    return [unit for unit in land if not collapse.has_collapsed(board, board.nation(unit))]


def paid_for(board: Board, side: str) -> list[Unit]:
    """The eliminated units for which the side has had Replacement Points."""
    return [unit for unit in replaceable(board, side) if _pools(board, unit)]


def cities_for(board: Board, unit: Unit, supply: Supply) -> list[str]:
    """15.13: friendly cities that it may enter, and where it has a source without limit."""
    cities = open_cities(board, unit)
    return [city for city in cities if supply.reaches_hex(city, board.nation(unit))]


def open_cities(board: Board, unit: Unit) -> list[str]:
    closed, country = restrictions.closed_countries(board, unit), board.ground.country
    half = None if board.scenario.quotas else unit.marks.get(Mark.FELL)  # 15.13, 22.5
    return [
        city
        for city in board.ground.cities
        if board.holder(city) == unit.side
        and country[city] not in closed
        and half in (None, board.ground.half_of(city))
        and board.special.may_arrive_in(board, unit, country[city])
        and not board.strangers_at(city, unit.side)
    ]


def replace(board: Board, side: str, orders: Sequence[Replace]) -> dict[str, Replace]:
    """Returns the last order that put a unit in each hex."""
    last_arrival = {}
    for order in orders:
        for name in order.units:
            with board.judging(order):
                _bring_back(board, board.own(side, name, "15.1"), order)
                last_arrival[order.hex] = order
    return last_arrival


def _bring_back(board: Board, unit: Unit, order: Replace) -> None:
    _check_replaceable(board, unit)
    reduced = bool(order.strength)
    if reduced and not board.counter(unit).reduced:
        raise IllegalOrderError("15.14", f"{unit.id} has no reduced side", "leave out `reduced`")
    cost = price(board, unit, reduced=reduced)
    # It leaves the pool of the eliminated first, as only a living unit can enter a hex.
    changes = [_pay(board, unit, cost), events.place(unit.id, WAITING)]
    changes += [events.mark(unit.id, Mark.REDUCED)] if reduced else []
    changes += [events.mark(unit.id, Mark.FELL, None)] if Mark.FELL in unit.marks else []
    _check_city(board, unit, order.hex)
    board.tell(Replaced(unit=unit.id, cost=cost, reduced=reduced), "15.1", changes)
    arrival.go(board, [board.unit(unit.id)], (order.hex,), "entered", "15.13", order)


def _check_replaceable(board: Board, unit: Unit) -> None:
    if not board.counter(unit).is_land or Mark.REBEL in unit.marks:
        what = "an air unit" if board.is_air(unit) else "a naval unit or a rebel"
        raise IllegalOrderError("15.1", f"{unit.id} is {what}, and is never replaced", _OUT)
    if unit.place != ELIMINATED:
        raise IllegalOrderError("15.1", f"{unit.id} is not eliminated", _OUT)
    if collapse.has_collapsed(board, board.nation(unit)):
        raise IllegalOrderError("16.3", f"the nation of {unit.id} has collapsed", _OUT)


def _check_city(board: Board, unit: Unit, hex_: str) -> None:
    friendly = open_cities(board, unit)
    if hex_ in friendly and _would_be_supplied(board, unit, hex_):
        return
    # Only a trial, which is slow, finds the cities that a port could feed.
    cities = cities_for(board, unit, Supply(board, unit.side, "combat")) or [
        city for city in friendly if _would_be_supplied(board, unit, city)
    ]
    way_out = f"it can return at {some_of(cities)}" if cities else "it must wait"
    if hex_ in friendly:
        raise IllegalOrderError("15.13", f"{unit.id} would be out of supply in {hex_}", way_out)
    message = f"{hex_} is not a friendly city that is open to {unit.id}"
    if half := unit.marks.get(Mark.FELL):
        message += f", which fell in the {half}"
    raise IllegalOrderError("15.13", message, way_out)


def _would_be_supplied(board: Board, unit: Unit, hex_: str) -> bool:
    trial = board.scratch()
    trial.change(events.place(unit.id, hex_), rule="15.13")
    return Supply(trial, unit.side, "combat").reaches(trial.unit(unit.id))


def _resting(board: Board, side: str) -> list[Unit]:
    """The reduced units that are now in supply in a friendly city."""
    cities = board.ground.cities
    units = [u for u in board.land_units(side) if Mark.REDUCED in u.marks and u.place in cities]
    supply = Supply(board, side, "combat") if units else None
    return [unit for unit in units if supply and supply.reaches(unit)]


def rested(board: Board, side: str) -> list[Unit]:
    """15.14: those that were there at the last Replacement Phase too, and have not moved."""
    return [unit for unit in _resting(board, side) if Mark.RESTING in unit.marks]


def rebuild(board: Board, side: str, orders: Sequence[Rebuild]) -> None:
    for order in orders:
        for name in order.units:
            with board.judging(order):
                unit = board.in_play(side, name, "15.14")
                if Mark.REDUCED not in unit.marks:
                    raise IllegalOrderError("15.14", f"{name} is not reduced", _OUT)
                if unit not in rested(board, side):
                    message = f"{name} has not rested for a full turn, in supply, in a city"
                    way_out = "keep it in one from this mechanized letter to the next"
                    raise IllegalOrderError("15.14", message, way_out)
                cost = price(board, unit)
                changes = [events.mark(name, mark, None) for mark in (Mark.REDUCED, Mark.RESTING)]
                changes.append(_pay(board, unit, cost))
                board.tell(Rebuilt(unit=name, cost=cost), "15.14", changes)


def begin_rest(board: Board, side: str) -> None:
    """At the end of the Replacement Phase, note who could be rebuilt in the next."""
    if not any(due.alliance == board.alliance(side) for due in board.scenario.replacements):
        return
    before = {unit.id for unit in board.land_units(side) if Mark.RESTING in unit.marks}
    now = {unit.id for unit in _resting(board, side)}
    if changes := [events.mark(n, Mark.RESTING, n in now or None) for n in sorted(before ^ now)]:
        board.change(*changes, rule="15.14")
