"""The limits that the order pad counts in each letter."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from math import lcm

from pbm.engine import events
from pbm.engine.letter import allows
from pbm.engine.offers import Target, UnitOrder
from pbm.engine.order_limits import (
    OPENED,
    Count,
    Limit,
    attacking_from,
    budget,
    capacity,
    duty,
    exclusion,
    needs,
    ordered,
    standing,
)
from pbm.engine.position import Unit
from pbm.games.ww3.model import counters, forces
from pbm.games.ww3.model.board import POOL, Board
from pbm.games.ww3.model.counters import FLEETS, MS, PORT, TROOPS, Mark
from pbm.games.ww3.rules import (
    movement,
    naval_combat,
    naval_supply,
    neutrals,
    pipelines,
    stacking,
    supply,
    transport,
    waters,
    zones,
)

Limits = Iterator[Limit]
Ratio = tuple[int, int]

_FULL = f"{{hex}} can hold {stacking.LIMIT} land points (7.0)"


def _names(board: Board, side: str, *kinds: str) -> list[str]:
    """On the map or off it."""
    units = (unit for unit in board.position.units.values() if unit.side == side)
    return list(forces.grouped([unit for unit in units if counters.kind(unit) in kinds]))


class Stations:
    """12.1. Each fleet at sea is charged to its first choice of port, which is always enough."""

    def __init__(self, board: Board, side: str) -> None:
        fleets = forces.grouped(board.on_map(side, *FLEETS))
        self._board, self._side, self._by_sea = board, side, cache(board.ground.by_sea)
        self._fleets = {n: us[0] for n, us in fleets.items() if Mark.ADRIFT not in us[0].marks}
        self._charges = {name: self._charge(unit) for name, unit in self._fleets.items()}

    def _charge(self, unit: Unit) -> dict[str, tuple[str, Ratio]]:
        """For each hex at sea in range of a port: the port, and the ships at sea to those in it."""
        board, ports = self._board, naval_supply.bases(self._board, unit)
        home = unit.place if unit.place in ports else unit.marks.get(Mark.HOME_PORT)
        ratios, closed = (
            board.charts.ratios[naval_supply.column(unit)],
            waters.closed_to(board, [unit]),
        )
        best: dict[str, tuple[bool, int, str, Ratio]] = {}
        for port in ports:
            around = self._by_sea(port, naval_supply.LONGEST_ROUTE, frozenset(closed - ports))
            for hex_, far in around.items():
                if (ratio := ratios[far]) and hex_ not in ports:
                    choice = port != home, far, port, ratio
                    best[hex_] = min(best.get(hex_, choice), choice)
        return {hex_: (port, ratio) for hex_, (_, _, port, ratio) in best.items()}

    def in_range(self, name: str, hexes: Iterable[str]) -> list[str]:
        if name not in self._fleets:
            return list(hexes)
        ports = naval_supply.bases(self._board, self._fleets[name])
        return [hex_ for hex_ in hexes if hex_ in ports or hex_ in self._charges[name]]

    def limits(self, offered: Sequence[UnitOrder]) -> Limits:
        lot = lcm(*(r[0] for row in self._board.charts.ratios.values() for r in row if r))
        reach = {order.unit: order.places for order in offered}
        counts: dict[tuple[str, str], list[Count]] = defaultdict(list)
        for name, unit in self._fleets.items():
            stations: dict[tuple[str, Ratio], list[str]] = defaultdict(list)
            for hex_ in self._charges[name].keys() & {unit.place, *reach.get(name, ())}:
                stations[self._charges[name][hex_]].append(hex_)
            for (port, (at_sea, in_port)), hexes in sorted(stations.items()):
                count = standing({name: lot * in_port // at_sea}, hexes)
                counts[port, naval_supply.ship_class(unit)] += [count] * bool(in_port)
        for (port, kind), at_sea_counts in sorted(counts.items()):
            alike = (n for n, unit in self._fleets.items() if naval_supply.ship_class(unit) == kind)
            reliefs = standing(dict.fromkeys(alike, -lot), [port])
            message = f"Too few {kind} fleets would stay in {port} to relieve those at sea (12.1)"
            yield Limit(message=message, counts=[*at_sea_counts, reliefs], most=0, lot=lot)
        yield from self._lifelines()

    def _lifelines(self) -> Limits:
        """16.2: a port keeps fleets only while it is in supply, which may come by pipeline."""
        board, side = self._board, self._side
        merchants = _names(board, side, MS)
        for (area, _), ports in _props(board, side, [MS], board.ports(side)).items():
            kept = (h for charge in self._charges.values() for h in charge if charge[h][0] in ports)
            message = f"Fleets rely on {min(ports)}, and it on merchant ships in {area} (16.2)"
            fleets = standing(list(self._fleets), {*ports, *kept})
            yield replace(duty(message, 1, standing(merchants, [area]), when=fleets), in_order=True)


Prop = tuple[str, str]
"""A hex, and a kind of unit in it."""


def _props(
    board: Board, side: str, kinds: Sequence[str], hexes: Iterable[str]
) -> dict[Prop, set[str]]:
    """Enough units of some kinds to keep these hexes in supply, with what each keeps."""
    units, wanted = board.on_map(side, *kinds), supply.network(board, side).intersection(hexes)

    def cut_off(props: Collection[Prop]) -> set[str]:
        trial, gone = (
            board.scratch(),
            (u for u in units if (u.place, counters.kind(u)) not in props),
        )
        trial.change(*(events.remove(unit.id) for unit in gone), rule="9.0")
        return set(wanted - supply.network(trial, side))

    needed = {(unit.place, counters.kind(unit)) for unit in units} if cut_off(()) else set()
    for prop in sorted(needed):
        needed -= set() if cut_off(needed - {prop}) else {prop}
    return {prop: cut_off(needed - {prop}) for prop in sorted(needed)}


def of_arrivals(board: Board, side: str, verb: str) -> Limits:
    yield capacity(_FULL, standing(_names(board, side, *TROOPS)), stacking.LIMIT)
    yield capacity(
        "{hex} needs only one port (19.3.3)", ordered(verb, _names(board, side, PORT)), 1
    )
    for name, units in forces.grouped(board.at(POOL, side)).items():
        if counters.kind(units[0]) != PORT:
            yield duty(f"Set up {{short}} more of {name} (22.0)", len(units), ordered(verb, [name]))


def _once(targets: Sequence[Target], rule: str) -> Limit:
    labels = ordered(OPENED, (target.label for target in targets))
    return capacity(f"{{hex}} can be attacked once ({rule})", labels, 1)


def of_naval(
    board: Board, side: str, offered: Sequence[UnitOrder], targets: Sequence[Target]
) -> Limits:
    merchants = standing(_names(board, side, MS))
    escorts = ordered("escort", (order.unit for order in offered if order.verb == "escort"))
    yield needs("An escort of {hex} needs merchant ships there (15.3.6)", escorts, merchants)
    ships = attacking_from(_names(board, side, *naval_combat.ESCORT_SHIPS))
    message = "Ships that are with merchant ships in {hex} escort them, and cannot attack (15.3.2)"
    yield exclusion(message, merchants, ships, by_hex=True)
    yield _once(targets, "15.1")


def of_land(
    board: Board, side: str, offered: Sequence[UnitOrder], targets: Sequence[Target]
) -> Limits:
    troops, marches = _names(board, side, *TROOPS), ["move", "overrun", "assault"]
    yield capacity(_FULL, standing(troops, after=marches), stacking.LIMIT, in_order=True)
    # Strategic moves come last, and may follow an advance.
    later = [standing(troops, after=marches), ordered(["rail", "ship"], troops)]
    yield Limit(message=_FULL, counts=later, most=stacking.LIMIT, by_hex=True)
    yield capacity(_FULL, ordered("Advance", troops), stacking.LIMIT)
    by_verb: dict[str, list[UnitOrder]] = defaultdict(list)
    for order in offered:
        by_verb[order.verb].append(order)
    most, rides = transport.POINTS_BY_LAND, ordered("rail", (o.unit for o in by_verb["rail"]))
    yield budget(f"{most} points go by rail in a turn (5.4)", most, rides, meter="Rail")
    groups = forces.grouped(board.on_map(side, *TROOPS, counters.SUPPLY))
    yield from _overruns(board, groups, by_verb["overrun"], targets)
    yield from _supply_lines(board, side, targets)
    yield from _new_enemies(board, groups, [o for verb in marches for o in by_verb[verb]])
    yield from _boats(board, groups, by_verb["assault"])
    yield from _pipelines(board, groups, by_verb["ship"])


def _supply_lines(board: Board, side: str, targets: Sequence[Target]) -> Limits:
    """9.3.1: an attacker's supply may pass a zone that a friend opposes, or a supply unit."""
    starts = {forces.parse(name).place for target in targets for name in target.sums[-1].attackers}
    attackers = attacking_from(_names(board, side, counters.LAND))
    for (hex_, kind), fed in _props(board, side, [*TROOPS, counters.SUPPLY], starts).items():
        holders = _names(board, side, *(TROOPS if kind in TROOPS else [kind]))
        count = standing(holders, [hex_], after=["move", "overrun", "assault"])
        message = f"An attack from {min(fed)} is in supply only while you hold {hex_} (9.3.1)"
        yield replace(duty(message, 1, count, when=replace(attackers, places=fed)), in_order=True)


Groups = Mapping[str, Sequence[Unit]]


def _overruns(
    board: Board, groups: Groups, offered: Sequence[UnitOrder], targets: Sequence[Target]
) -> Limits:
    names = [order.unit for order in offered]
    attacks = ordered(OPENED, (target.label for target in targets))
    message = "{hex} is overrun, by one stack, and no enemy is then left in it (5.6.1)"
    yield exclusion(message, ordered("overrun", names), attacks, by_hex=True)
    for order in offered:
        others = ordered("overrun", (name for name in names if name != order.unit))
        yield exclusion(message, ordered("overrun", [order.unit]), others, by_hex=True)
        for hex_ in order.places:
            gate = (order.via[hex_].split() or [groups[order.unit][0].place])[-1]
            least = movement.fewest_to_overrun(board, groups[order.unit], gate, hex_)
            count = ordered("overrun", [order.unit], [hex_])
            short = f"It takes {least} of {order.unit} to overrun {hex_} (5.6.1)"
            yield duty(short, least, count, when=count)


def _new_enemies(board: Board, groups: Groups, offered: Sequence[UnitOrder]) -> Limits:
    """21.5: once a neutral is invaded, its units have zones, which stop other moves."""
    invasions: dict[str, dict[str, Sequence[str]]] = defaultdict(dict)
    for order in offered:
        for alert in order.alerts:
            invasions[alert.message][order.unit] = alert.only
    for invaders in invasions.values():
        entries, side = (
            {h for hexes in invaders.values() for h in hexes},
            groups[min(invaders)][0].side,
        )
        neutrals.invade(trial := board.scratch(), side, sorted(entries), None)
        changed = zones.enemy_zones(trial, side) - zones.enemy_zones(board, side)
        for order in (order for order in offered if order.verb != "assault"):
            if changed.isdisjoint([groups[order.unit][0].place, *order.places]):
                continue
            march = movement.March(
                trial, groups[order.unit][0], () if order.verb == "move" else order.places
            )
            if lost := [hex_ for hex_ in order.places if not _can_go(march, order.via[hex_], hex_)]:
                message = f"The zones of a neutral that you invade would stop {order.unit} (5.2.2)"
                others = ordered(
                    ["move", "overrun", "assault"], sorted(invaders.keys() - {order.unit}), entries
                )
                yield exclusion(message, others, ordered(order.verb, [order.unit], lost))


def _can_go(march: movement.March, via: str, goal: str) -> bool:
    listed = () if via == "to" else (*via.split(), goal)
    return allows(march.path_for, listed, goal)


def _boats(board: Board, groups: Groups, offered: Sequence[UnitOrder]) -> Limits:
    for port, units in forces.by_place([groups[order.unit][0] for order in offered]).items():
        most = len(transport.boats_at(board, units[0].side, port))
        count = ordered("assault", map(forces.name_of, units))
        yield budget(f"The amphibious units in {port} carry {most} (5.5.1)", most, count)


def _pipelines(board: Board, groups: Groups, offered: Sequence[UnitOrder]) -> Limits:
    """5.4.4. Each point is charged to its shortest voyage."""
    counts: dict[str, list[Count]] = defaultdict(list)
    for order in offered:
        unit, through = groups[order.unit][0], defaultdict[str, list[str]](list)
        areas = pipelines.areas(board, unit.side)
        for goal in order.places:
            ends = unit.place, goal
            for area in (
                pipelines.voyage(board, unit.side, ends, areas, transport.HEXES_BY_SEA) or ()
            ):
                through[area].append(goal)
        for area, goals in through.items():
            counts[area].append(ordered("ship", [order.unit], goals))
    for area, some in sorted(counts.items()):
        most = areas[area]
        yield budget(f"The merchant ships in {area} carry {most} (5.4.4)", most, *some)
