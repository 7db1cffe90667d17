"""15.1 Replacements, and 22.5 those of 1998: so many units of each type a turn, and none saved."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.figures import listing, some_of
from pbm.engine.letter import IllegalOrderError
from pbm.engine.play import cached
from pbm.engine.position import Unit
from pbm.games.moscow.model.board import ELIMINATED, WAITING, Board, clearing
from pbm.games.moscow.model.counters import Mark
from pbm.games.moscow.model.events import EmergencyDeclared, Rebuilt, Replaced
from pbm.games.moscow.model.orders import Emergency, Rebuild, Replace
from pbm.games.moscow.model.scenario import Quota
from pbm.games.moscow.rules import landings, neutrals, restrictions
from pbm.games.moscow.rules.air import airbases
from pbm.games.moscow.rules.movement import arrival
from pbm.games.moscow.rules.supply import Supply

KINDS = ("mechanized", "infantry")  # 15.12

Pool = tuple[str, str]
"""A kind of point, and the one nation that may spend it, if it is not the whole side's."""

_OUT = "leave it out"

EMERGENCY_RATE, TURNS_AFTER_EMERGENCY = 3, 3

_TRACK = "emergency"


def _spent(side: str, pool: Pool) -> str:
    return ":".join(("replaced", side, *filter(None, pool)))


@cached(reads=("turn", "replaced"))
def points(board: Board, side: str) -> dict[Pool, int]:
    """15.11: all that have fallen due, less those spent."""
    left: dict[Pool, int] = {}
    for due in board.scenario.replacements:
        if due.alliance == board.alliance(side) and due.turn <= board.turn:
            times = min(board.turn, due.until or due.turn) - due.turn + 1  # 20.33
            for pool in ((kind, due.nation) for kind in KINDS):
                left.setdefault(pool, -board.track(_spent(side, pool), 0))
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


def pool_for(board: Board, unit: Unit) -> Pool | None:
    """The one that would pay for it now."""
    cost = price(board, unit)
    return next((pool for pool, left in _pools(board, unit).items() if left >= cost), None)


def _pay(board: Board, unit: Unit, cost: int) -> events.Change:
    if not (pools := _pools(board, unit)):
        message = f"no Replacement Points have come that {unit.id} may use"
        raise IllegalOrderError("15.1", message, _OUT)
    for pool, left in pools.items():
        if left >= cost:
            spent = _spent(unit.side, pool)
            return events.track(spent, board.track(spent, 0) + cost)
    kind, most = _kind(board, unit), max(pools.values())
    message = f"{unit.id} costs {cost} {kind} points, and it can draw on {most}"
    can_halve = unit.place == ELIMINATED and can_pay(board, unit, reduced=True)
    way_out = "add `reduced`" if can_halve else "save them up, or choose a cheaper unit"
    raise IllegalOrderError("15.12", message, way_out)


def replaceable(board: Board, side: str) -> list[Unit]:
    """18.3: the pool of eliminated land units. Those of a collapsed nation never return (16.3)."""
    dead = (unit for unit in board.position.at(ELIMINATED) if unit.side == side)
    land = (unit for unit in dead if board.counter(unit).is_land and Mark.REBEL not in unit.marks)
    return [unit for unit in land if not neutrals.has_collapsed(board, board.nation(unit))]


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
    changes += clearing([unit], Mark.FELL)
    _check_city(board, unit, order.hex)
    board.emit(Replaced(unit=unit.id, cost=cost, reduced=reduced), "15.1", changes)
    arrival.go(board, [board.unit(unit.id)], (order.hex,), "entered", "15.13", order)


def _check_replaceable(board: Board, unit: Unit) -> None:
    if not board.counter(unit).is_land or Mark.REBEL in unit.marks:
        what = "an air unit" if board.is_air(unit) else "a naval unit or a rebel"
        raise IllegalOrderError("15.1", f"{unit.id} is {what}, and is never replaced", _OUT)
    if unit.place != ELIMINATED:
        raise IllegalOrderError("15.1", f"{unit.id} is not eliminated", _OUT)
    if neutrals.has_collapsed(board, board.nation(unit)):
        raise IllegalOrderError("16.3", f"the nation of {unit.id} has collapsed", _OUT)


def _check_city(board: Board, unit: Unit, hex_: str) -> None:
    friendly = open_cities(board, unit)
    if hex_ in friendly and _would_be_supplied(board, unit, hex_):
        return
    # Only a trial, which is slow, finds the cities that a port could feed.
    cities = cities_for(board, unit, Supply(board, unit.side, "combat"))
    cities = cities or [city for city in friendly if _would_be_supplied(board, unit, city)]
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
                board.emit(Rebuilt(unit=name, cost=cost), "15.14", changes)


def begin_rest(board: Board, side: str) -> None:
    """At the end of the Replacement Phase, note who could be rebuilt in the next."""
    if not any(due.alliance == board.alliance(side) for due in board.scenario.replacements):
        return
    before = {unit.id for unit in board.land_units(side) if Mark.RESTING in unit.marks}
    now = {unit.id for unit in _resting(board, side)}
    if changes := [events.mark(n, Mark.RESTING, n in now or None) for n in sorted(before ^ now)]:
        board.change(*changes, rule="15.14")


def may_declare_emergency(board: Board, side: str) -> bool:
    is_soviet = board.alliance(side) == "Soviet"
    return bool(board.scenario.quotas) and is_soviet and _TRACK not in board.position.tracks


def declare_emergency(board: Board, side: str, orders: Sequence[Emergency]) -> None:
    for order in orders:
        with board.judging(order):
            if not may_declare_emergency(board, side):
                message = "emergency replacements are the Soviet Player's in 1998, once in the game"
                raise IllegalOrderError("22.5", message, "drop this line")
            board.emit(EmergencyDeclared(side=side), "22.5", [events.track(_TRACK, board.turn)])


def quota_allowance(board: Board, side: str) -> dict[Quota, int]:
    """For this turn."""
    rate, emergency = 1, board.track(_TRACK)
    if emergency and board.alliance(side) == "Soviet":
        since = board.turn - emergency
        rate = EMERGENCY_RATE if not since else int(since > TURNS_AFTER_EMERGENCY)
    no_air = landings.cost_air_replacements(board, side)  # 13.71
    return {
        quota: 0 if no_air and "fighter" in quota.kinds else quota.units * rate
        for quota in board.scenario.quotas
        if quota.alliance == board.alliance(side)
    }


def quota_for(board: Board, unit: Unit) -> Quota | None:
    for quota in quota_allowance(board, unit.side):
        if board.kind(unit) in quota.kinds and quota.nation in ("", board.nation(unit)):
            return quota
    return None


def replaceable_by_quota(board: Board, side: str) -> dict[Quota, list[Unit]]:
    """The eliminated units that each of this turn's quotas could bring back."""
    dead = [unit for unit in board.position.at(ELIMINATED) if unit.side == side]
    quotas = (quota for quota, units in quota_allowance(board, side).items() if units)
    found = {quota: [u for u in dead if quota_for(board, u) == quota] for quota in quotas}
    return {quota: units for quota, units in found.items() if units}


def places_for(board: Board, unit: Unit) -> list[str]:
    """Any friendly urban hex; for an air unit, any friendly airbase on the map."""
    if board.is_air(unit):
        return [base for base in airbases.friendly_bases(board, unit) if base in board.ground.land]
    return open_cities(board, unit)


def replace_by_quota(board: Board, side: str, orders: Sequence[Replace]) -> dict[str, Replace]:
    """Returns the last order that put a unit in each hex."""
    left, last_arrival = quota_allowance(board, side), {}
    for order in orders:
        for name in order.units:
            with board.judging(order):
                unit = board.own(side, name, "22.5")
                quota = _check_quota(board, unit, order, left)
                left[quota] -= 1
                changes = [events.mark(name, Mark.FELL, None), events.place(name, WAITING)]
                board.emit(Replaced(unit=name, cost=None, reduced=False), "22.5", changes)
                arrival.appear(board, board.unit(name), (order.hex,), "22.5", order)
                last_arrival[order.hex] = order
    return last_arrival


def _check_quota(board: Board, unit: Unit, order: Replace, left: dict[Quota, int]) -> Quota:
    if unit.place != ELIMINATED:
        raise IllegalOrderError("22.5", f"{unit.id} is not eliminated", _OUT)
    if order.strength:
        raise IllegalOrderError("22.6", "no unit has a reduced side in 1998", "leave out `reduced`")
    if (quota := quota_for(board, unit)) is None:
        raise IllegalOrderError("22.5", f"{unit.id} is of a kind that is never replaced", _OUT)
    if not left[quota]:
        most, kinds = quota_allowance(board, unit.side)[quota], listing(quota.kinds, "or")
        message = f"{unit.id} is one too many: this turn brings {most} {kinds}"
        raise IllegalOrderError("22.5", message, _OUT)
    if order.hex not in (places := places_for(board, unit)):
        what = "airbase" if board.is_air(unit) else "city"
        way_out = f"it can return at {some_of(places)}" if places else _OUT
        message = f"{order.hex} is not a friendly {what} that is open to {unit.id}"
        raise IllegalOrderError("22.5", message, way_out)
    return quota
