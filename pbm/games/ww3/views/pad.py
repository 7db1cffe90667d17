"""What the order pad offers in each letter: where forces can go, their targets, and the shop."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from pbm.engine import offers
from pbm.engine.grid.paths import spread
from pbm.engine.letter import allows
from pbm.engine.offers import Alert, Offers, Shop, Sum, Table, Target, UnitOrder, Ware
from pbm.engine.order_steps import OrderStep
from pbm.engine.position import Unit
from pbm.engine.steps import Phase
from pbm.games.ww3.model import counters, forces
from pbm.games.ww3.model.board import POOL, Board
from pbm.games.ww3.model.charts import Price
from pbm.games.ww3.model.counters import ASW, FLEETS, LAND, NAVAL, SUPPLY, TROOPS
from pbm.games.ww3.model.orders import Engage, Overrun, Raid, Ship
from pbm.games.ww3.rules import (
    armageddon,
    combat,
    movement,
    naval_combat,
    naval_movement,
    neutrals,
    pipelines,
    production,
    restrictions,
    sequence,
    setup,
    transport,
    waters,
    zones,
)
from pbm.games.ww3.rules.movement import March
from pbm.games.ww3.rules.naval_movement import TracingRoutes
from pbm.games.ww3.views import limits
from pbm.wargame.odds import ResultsTable


def offer(board: Board, side: str, phase: Phase[Board]) -> Offers:
    """The board can be thrown away."""
    if isinstance(phase, setup.Setup):
        stations = limits.Stations(board, side)
        placings = list(_setup_orders(board, side, stations))
        counted = [*limits.of_arrivals(board, side, "place"), *stations.limits(placings)]
        return Offers(placings, limits=counted)
    if isinstance(phase, sequence.Naval):
        sequence.StartOfNavalSupply(side=side).do(board)
        TracingRoutes(side=side).do(board)
        stations = limits.Stations(board, side)
        voyages = list(_sea_orders(board, side, stations))
        targets = list(_sea_targets(board, side, voyages))
        sailings = [order for order in voyages if order.verb == "sail"]
        counted = [*limits.of_naval(board, side, voyages, targets), *stations.limits(sailings)]
        typed = "A few rare orders, such as `run` and `base`, are given under Type."
        return Offers(voyages, targets, typed=typed, limits=counted)
    if isinstance(phase, sequence.Land):
        sequence.StartOfLandMovement(side=side).do(board)
        moves = list(_land_orders(board, side))
        strikes = "`nuke`, `bomb`, " if armageddon.OPTION in board.options else ""
        typed = (
            f"Type {strikes}an attack on several hexes, an overrun that goes on, "
            "and a voyage that starts with a march or by rail."
        )
        targets = list(_land_targets(board, side, moves))
        counted = list(limits.of_land(board, side, moves, targets))
        return Offers(moves, targets, typed=typed, limits=counted)
    if isinstance(phase, sequence.Production):
        counted = list(limits.of_arrivals(board, side, "enter"))
        return Offers(list(_entry_orders(board, side)), shop=_shop(board, side), limits=counted)
    return Offers()


def _can(board: Board, *steps: OrderStep[Board]) -> bool:
    trial = board.scratch()
    return all(allows(step.do, trial) for step in steps)


def _offered(unit_orders: Iterable[UnitOrder]) -> Iterator[UnitOrder]:
    return (unit_order for unit_order in unit_orders if unit_order.places)


def _invasions(board: Board, hexes: Iterable[str]) -> list[str]:
    return [f"{told} (21.5)" for hex_ in hexes if (told := neutrals.violation(board, hex_))]


def _alerts(board: Board, paths: Mapping[str, Sequence[str]]) -> list[Alert]:
    return offers.gathered({goal: _invasions(board, path) for goal, path in paths.items()})


def _setup_orders(board: Board, side: str, stations: limits.Stations) -> Iterator[UnitOrder]:
    line = "place {units} {hex}"
    for name, (unit, *_) in forces.grouped(board.at(POOL, side)).items():
        places = setup.places_for(board, unit)
        yield UnitOrder(name, "place", line, places)
    for name, (unit, *_) in forces.grouped(board.on_map(side, *FLEETS)).items():
        if setup.may_go_on_station(board, unit):
            yield UnitOrder(name, "place", line, stations.in_range(name, _waters(board, unit)))


def _entry_orders(board: Board, side: str) -> Iterator[UnitOrder]:
    for name, (unit, *_) in forces.grouped(production.waiting(board, side)).items():
        if places := production.places_for(board, unit):
            yield UnitOrder(name, "enter", "enter {units} {hex}", places)


def _waters(board: Board, unit: Unit) -> list[str]:
    closed = naval_movement.closed_to(board, [unit])
    reach = board.ground.by_sea(unit.place, naval_movement.range_of(unit), closed)
    held = () if counters.kind(unit) == counters.MS else waters.blocked(board, unit.side) | closed
    return sorted(reach.keys() - {unit.place, *held})


def _sea_orders(board: Board, side: str, stations: limits.Stations) -> Iterator[UnitOrder]:
    areas = pipelines.areas(board, side)
    for name, (unit, *_) in forces.grouped(board.on_map(side, *NAVAL)).items():
        sail = partial(UnitOrder, name, "sail", "sail {units} to {hex}")
        if counters.kind(unit) == ASW:
            guarded = sorted(zones.sea_zone(board, unit).intersection(areas))
            line = "escort {hex} with {units}"
            flight = sail([h for h in naval_movement.airfields(board, unit) if h != unit.place])
            escort = UnitOrder(name, "escort", line, guarded, stays=True, spends=True)
            yield from _offered([flight, escort])
        elif allows(naval_movement.check_can_sail, unit):
            yield from _offered([sail(stations.in_range(name, _waters(board, unit)))])


def _land_orders(board: Board, side: str) -> Iterator[UnitOrder]:
    for name, units in forces.grouped(board.on_map(side, *TROOPS, SUPPLY)).items():
        unit = units[0]
        rails = transport.rail_reach(board, unit, transport.HEXES_BY_LAND).keys() - {unit.place}
        line = "rail {units} to {hex}"
        rail = UnitOrder(name, "rail", line, sorted(rails), spends=True)
        by_sea = _assault(board, name, unit), _ship(board, name, unit)
        yield from _offered([_move(board, name, unit), _overrun(board, name, units), rail, *by_sea])


def _move(board: Board, name: str, unit: Unit) -> UnitOrder:
    """A path into or across a neutral is spelt out, since `to` might take another."""
    march = March(board, unit)
    paths, neutral = march.destinations(), board.neutral_land()
    plain = march.destinations(neutral)
    via = {goal: "to" if goal in plain else " ".join(path[:-1]) for goal, path in paths.items()}
    line, alerts = "move {units} {hex}", _alerts(board, paths | plain)
    return UnitOrder(name, "move", line, sorted(paths), via, alerts=alerts)


def _overrun(board: Board, name: str, units: Sequence[Unit]) -> UnitOrder:
    unit, via = units[0], {}
    near = spread([unit.place], board.ground.exits.__getitem__, March(board, unit).allowance)
    for hex_ in sorted(near) if counters.kind(unit) == LAND else ():
        if len(board.others_at(hex_, unit.side, *TROOPS)) != 1:
            continue
        if path := March(board, unit, (hex_,)).destinations().get(hex_):
            order = Overrun(path=path, units=(name,))
            if _can(board, movement.Overrunning(side=unit.side, order=order, victims=(hex_,))):
                via[hex_] = " ".join(path[:-1])
    alerts = _alerts(board, {hex_: [*way.split(), hex_] for hex_, way in via.items()})
    line = "overrun {hex} with {units}"
    return UnitOrder(name, "overrun", line, list(via), via, alerts=alerts, gathers=True)


def _assault(board: Board, name: str, unit: Unit) -> UnitOrder:
    side, beaches = unit.side, []
    boats = len(transport.boats_at(board, side, unit.place))
    if boats and allows(transport.check_can_embark, unit):
        closed = transport.closed_waters(board, side)
        offshore = board.ground.by_sea(unit.place, transport.ASSAULT_RANGE - 1, closed)
        coast = {there for here in offshore for there in board.ground.lanes[here]} - {unit.place}
        beaches = [
            hex_
            for hex_ in sorted(coast & board.ground.coast)
            if allows(transport.check_beach, board, side, hex_)
            and allows(restrictions.check_may_enter, board, unit, hex_)
            and not board.others_at(hex_, side, *TROOPS)
            and (counters.kind(unit) == LAND or board.holds(side, hex_))
        ]
    line, alerts = "assault {hex} with {units}", _alerts(board, {h: [h] for h in beaches})
    return UnitOrder(name, "assault", line, beaches, alerts=alerts)


def _ship(board: Board, name: str, unit: Unit) -> UnitOrder:
    side, ports = unit.side, board.ports(unit.side)

    def can_reach(port: str) -> bool:
        order = Ship(units=(f"1x{name}",), hex=port)
        kinds_ = transport.TurningFaceDown, transport.Redeploying
        return _can(board, *(kind(side=side, number=1, order=order) for kind in kinds_))

    is_linked = unit.place in ports and pipelines.areas(board, side)
    ends = ports - restrictions.closed_to(board, unit) - {unit.place} if is_linked else ()
    goals = list(filter(can_reach, sorted(ends)))
    return UnitOrder(name, "ship", "ship {units} to {hex}", goals, spends=True)


_FARTHEST = max(pipelines.REACH, zones.AIRCRAFT_REACH)


def _table(table: ResultsTable) -> Table:
    columns = zip(map(Fraction, table.least), table.columns, strict=True)
    return Table(list(columns), by_difference=True)


def _prospective(units: Sequence[Unit], unit_orders: Sequence[UnitOrder]) -> list[Unit]:
    """One unit for each name that these could have after their moves; the largest force first."""
    groups = forces.grouped(units)
    found = {name: groups[name][0] for name in sorted(groups, key=lambda n: -len(groups[n]))}
    for unit_order in (e for e in unit_orders if e.unit in groups and not e.spends):
        for hex_ in unit_order.places:
            moved = replace(groups[unit_order.unit][0], place=hex_)
            found.setdefault(forces.name_of(moved), moved)
    return list(found.values())


def _land_targets(board: Board, side: str, unit_orders: Sequence[UnitOrder]) -> Iterator[Target]:
    troops = _prospective(board.on_map(side, LAND), unit_orders)
    for hex_ in sorted({there for unit in troops for there in board.ground.exits[unit.place]}):
        if not allows(combat.defenders_of, board, side, [hex_]):
            continue
        near = (unit for unit in troops if hex_ in board.ground.exits[unit.place])
        if not (able := [u for u in near if allows(combat.check_may_attack, board, u, [hex_])]):
            continue
        defenders = board.others_at(hex_, side, *TROOPS)
        climbing = [unit for unit in able if board.ground.is_mountain(unit.place, hex_)]
        sums = [_land_sum(board, some, defenders) for some in (climbing, able) if some]
        free = [unit for unit in able if allows(restrictions.check_may_enter, board, unit, hex_)]
        names = [forces.name_of(unit) for unit in free]
        names += [f"{forces.ALL}-{place}" for place in forces.by_place(free)]
        line = "advance {units}"
        advance = offers.AttackClause("Advance", line, names, suggested=1, sole="advance")
        yield Target(
            hex_,
            f"Attack {hex_}",
            f"attack {hex_} with {{units}}",
            sums,
            _table(board.charts.land) if defenders else None,
            [advance] if free else [],
            alerts=[Alert(message) for message in _invasions(board, [hex_])],
        )


def _land_sum(board: Board, attackers: Sequence[Unit], defenders: Sequence[Unit]) -> Sum:
    sum_ = combat.add_up(board, attackers, defenders)
    return Sum({t.unit: t.strength for t in sum_.attackers}, [("", Fraction(sum_.defense))])


def _sea_targets(board: Board, side: str, unit_orders: Sequence[UnitOrder]) -> Iterator[Target]:
    fighters = _prospective(board.on_map(side, *naval_combat.FIGHTERS), unit_orders)
    held = {unit.place for foe in board.foes(side) for unit in board.on_map(foe, *NAVAL)}
    posted = forces.by_place(fighters)
    for hex_ in sorted(held):
        around = spread([hex_], board.map.neighbours.__getitem__, _FARTHEST)
        near = [unit for place in sorted(around) for unit in posted.get(place, ())]
        for order in (Engage(hex=hex_, units=()), Raid(hex=hex_, units=())):
            if allows(naval_combat.defenders_of, board, side, order):
                yield from _sea_target(board, side, order, near)


def _sea_target(
    board: Board, side: str, order: Engage | Raid, near: Sequence[Unit]
) -> Iterator[Target]:
    hex_, defenders = order.hex, naval_combat.defenders_of(board, side, order)
    if len(counters.of(defenders, ASW)) == len(defenders):  # 15.3.6
        near = list(filter(counters.has_aircraft, near))
    if able := [unit for unit in near if allows(naval_combat.check_can_reach, board, unit, order)]:
        sum_ = naval_combat.add_up(board, able, defenders, hex_, "attack")
        attackers = {offers.uncounted(term.unit): term.strength for term in sum_.attackers}
        yield Target(
            hex_,
            f"{order.order.capitalize()} {hex_}",
            f"{order.order} {hex_} with {{units}}",
            [Sum(attackers, [("", Fraction(sum_.defense))])],
            _table(board.charts.naval),
        )


def _shop(board: Board, side: str) -> Shop | None:
    if not board.scenario.has_production:
        return None
    points, note = production.points_of(board, side), "Points that you do not spend are lost."
    wares = [ware for ware in _wares(board, side, points) if ware.price <= points]
    if any(ware.note.endswith("*") for ware in wares):
        note += " * A stand-in price, not the publisher's."
    return Shop("Production Points", points, wares, note)


def _wares(board: Board, side: str, points: int) -> Iterator[Ware]:
    def ware(label: str, line: str, title: str, price: Price, most: int) -> Ware:
        ready = board.turn + price.turns
        when = f"for turn {ready}" if ready <= board.scenario.last_turn else "after the game"
        note = f"{title}: {price.points} each, {when}{'*' * price.is_stand_in}"
        return Ware(label, line, price.points, most, note)

    for what, price in production.catalogue(board, side).items():
        title = counters.TITLES[what.partition("-")[2] or LAND]
        yield ware(f"build {what}", f"build {{count}} {what}", title, price, points)
    for work, able in (("rebuild", production.rebuildable), ("refit", production.refittable)):
        for name, force in forces.grouped(able(board, side)).items():
            title = counters.TITLES[counters.face(force[0])]
            price = board.charts.prices[counters.kind(force[0]), work]
            yield ware(f"{work} {name}", f"{work} {{count}}x{name}", title, price, len(force))
