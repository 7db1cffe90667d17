"""12.0 Naval movement, and 13.0 the Transit Attacks on a voyage or a supply route.

The side that is not moving makes them by its standing order.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Literal

from pbm.engine import standing
from pbm.engine.grid.paths import Path
from pbm.engine.letter import IllegalOrderError
from pbm.engine.order_steps import OrderStep
from pbm.engine.orders import of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Choice, DiceStep, Orders, Roll
from pbm.games.ww3.model import counters, forces
from pbm.games.ww3.model.board import Board, HexSet, ids, label_counts
from pbm.games.ww3.model.counters import AMPH, ASW, FLEETS, LAND, MS, NAVAL, SS, SUBS, SURFACE, Mark
from pbm.games.ww3.model.events import Adrift, AttackedInTransit
from pbm.games.ww3.model.orders import Intercept, Sail, StandingTransit
from pbm.games.ww3.rules import naval_combat, naval_supply, results, surprise, waters, zones
from pbm.games.ww3.rules.naval_supply import Station

FLEET_RANGE, OTHERS_RANGE = 30, 25  # 12.1; 5.5.1, 12.3, 12.5


def range_of(unit: Unit) -> int:
    """16.1.1: supply does not change it."""
    return FLEET_RANGE if counters.kind(unit) in FLEETS else OTHERS_RANGE


def check_can_sail(unit: Unit) -> None:
    forces.only("12.0", "a naval unit", *NAVAL)(unit)
    if counters.kind(unit) == counters.CD:
        raise IllegalOrderError("12.4", f"{forces.name_of(unit)} never moves", "leave it out")
    if Mark.SAILED in unit.marks:
        message = f"{forces.name_of(unit)} has moved already"
        raise IllegalOrderError("12.0", message, "give its whole route in one order, with `via`")


def _are_merchants(units: Sequence[Unit]) -> bool:
    """12.5: their move is only a change of schedules, which no enemy unit bars."""
    return all(counters.kind(unit) == MS for unit in units)


def closed_to(board: Board, units: Sequence[Unit]) -> HexSet:
    """The hexes that they cannot pass through."""
    side, start = units[0].side, units[0].place
    if _are_merchants(units):
        return waters.shut_canals(board, side)
    return waters.closed_to(board, units) | surprise.barred_waters(board, side, start)


def check_may_stop(board: Board, units: Sequence[Unit], hex_: str) -> None:
    side, name, elsewhere = units[0].side, forces.name_of(units[0]), "choose another hex"
    if hex_ not in board.ground.water:
        raise IllegalOrderError("12.6", f"{hex_} is all land", elsewhere)
    if hex_ in surprise.barred_waters(board, side, units[0].place):
        raise IllegalOrderError("21.1.1", f"{name} cannot leave its own seas on turn 1", elsewhere)
    if hex_ in waters.blocked(board, side) and not _are_merchants(units):
        raise IllegalOrderError("12.6", f"{hex_} holds enemy units", elsewhere)
    if hex_ in waters.canals_closed_to(board, units):
        rule = "21.6.1" if counters.of(units, counters.SURF_A) else "21.6.2"
        raise IllegalOrderError(rule, f"the canal in {hex_} is closed to {name}", elsewhere)


def route_for(board: Board, units: Sequence[Unit], stops: Sequence[str]) -> Path:
    check_may_stop(board, units, stops[-1])
    slowest, closed = min(units, key=range_of), closed_to(board, units)
    route: Path = ()
    for number, stop in enumerate(stops):
        here = route[-1] if route else slowest.place
        later = sum(board.map.distance(*leg) for leg in pairwise(stops[number:]))
        left = range_of(slowest) - len(route) - later
        if (leg := waters.route(board, slowest.side, here, stop, closed, left)) is None:
            raise _no_route(slowest, stop)
        route += leg
    return route


def _no_route(unit: Unit, stop: str) -> IllegalOrderError:
    rule = {AMPH: "5.5.1", MS: "12.5"}.get(counters.kind(unit), "12.1")
    message = f"no open route of {range_of(unit)} hexes takes {forces.name_of(unit)} to {stop}"
    way_out = "enemy units, land and closed canals bar the way (12.6, 21.6)"
    return IllegalOrderError(rule, message, way_out)


def airfields(board: Board, unit: Unit) -> list[str]:
    """12.3: any friendly land hex in range."""
    free = board.territory(unit.side) - waters.blocked(board, unit.side)
    return sorted(hex_ for hex_ in free if board.map.distance(unit.place, hex_) <= OTHERS_RANGE)


def _parties(units: Sequence[Unit]) -> list[list[Unit]]:
    """Ships that start together sail together. Merchant ships and ASWs go their own ways."""
    parties: dict[tuple[str, str], list[Unit]] = {}
    for unit in units:
        way = counters.kind(unit) if counters.kind(unit) in (MS, ASW) else ""
        parties.setdefault((unit.place, way), []).append(unit)
    return list(parties.values())


class Sailing(OrderStep[Board]):
    name = "sailing"

    order: Sail

    def do(self, board: Board) -> None:
        units = forces.pick(board, self.side, self.order.units, check_can_sail, (*FLEETS, AMPH))
        for party in _parties(units):
            if party[0].place == self.order.hex:
                message = f"{forces.name_of(party[0])} is there already"
                raise IllegalOrderError("12.0", message, "leave it out")
            self._go(board, party, self._route(board, party))

    def _route(self, board: Board, party: Sequence[Unit]) -> Path:
        if counters.kind(party[0]) != ASW:
            return route_for(board, party, (*self.order.way, self.order.hex))
        if (hex_ := self.order.hex) not in airfields(board, party[0]):
            message = f"{hex_} is not friendly land within {OTHERS_RANGE} hexes of the ASW"
            raise IllegalOrderError("12.3", message, "choose another hex")
        return (hex_,)

    def _go(self, board: Board, party: Sequence[Unit], route: Path) -> None:
        start, fleets = party[0].place, counters.of(party, *FLEETS)
        leaving_port = [unit for unit in fleets if naval_supply.is_in_port(board, unit)]
        board.mark(leaving_port, Mark.HOME_PORT, start)
        board.mark(party, Mark.SAILED)
        board.mark(party, Mark.ESCORTING, None)
        board.move(party, route, "flew" if counters.kind(party[0]) == ASW else "sailed", "12.0")
        if risks := " ".join(watched_hexes(board, fleets, (start, *route), "movement")):
            board.note(self.order, f"the route is {' '.join(route)}; the enemy watches {risks}")
        pass_along(board, fleets, (start, *route), "movement")


def _route_home(board: Board, station: Station) -> Path:
    """It starts with the fleet's own hex."""
    first, closed = station.units[0], waters.closed_to(board, station.units) - {station.port}
    route = waters.route(board, first.side, first.place, station.port, closed, station.most)
    return (first.place, *(route or ()))


class TracingRoutes(OrderStep[Board]):
    name = "tracing-routes"

    def do(self, board: Board) -> None:
        found, adrift = naval_supply.allot(board, self.side)
        supplied = [unit for unit in board.on_map(self.side, *NAVAL) if unit not in adrift]
        board.mark(supplied, Mark.ADRIFT, None)
        for unit in adrift:
            board.mark([unit], Mark.ADRIFT, unit.marks.get(Mark.ADRIFT, 0) + 1)
        for hex_, units in forces.by_place(adrift).items():
            board.emit(Adrift(side=self.side, hex=hex_, units=label_counts(units)), "16.0")
            board.warn(None, "16.1.2", f"out of supply this turn: {' '.join(forces.names(units))}")
        together: dict[tuple[str, ...], list[Unit]] = {}  # 13.2.2
        for station in found:
            board.mark(station.units, Mark.HOME_PORT, station.port)
            together.setdefault(_route_home(board, station), []).extend(station.units)
        for route, units in together.items():
            pass_along(board, units, route, "supply")


RouteKind = Literal["supply", "movement"]


def watched_hexes(board: Board, units: Sequence[Unit], route: Path, kind: RouteKind) -> list[str]:
    """13.1: the hexes that are left in enemy zones. The first strike's moves have none (21.1.1)."""
    is_covered = kind == "movement" or board.predates(2)
    if not units or (is_covered and surprise.is_first_strike(board, units[0].side)):
        return []
    return [hex_ for hex_ in route[:-1] if hex_ in waters.watched(board, units[0].side)]


def pass_along(board: Board, units: Sequence[Unit], route: Path, kind: RouteKind) -> None:
    """`units` are fleets: no other naval unit is attacked in transit (13.2.3)."""
    if hexes := watched_hexes(board, units, route, kind):
        board.then(NextTransitAttack(units=ids(units), hexes=tuple(hexes), errand=kind))


def _can_attack(board: Board, unit: Unit, targets: Sequence[Unit]) -> bool:
    if not naval_combat.attack_of(board, unit) or naval_combat.escorted_area(board, unit):  # 13.2.6
        return False
    if counters.kind(unit) == ASW and Mark.SAILED in unit.marks:  # 13.2.6
        return False
    if any(unit.id in target.marks.get(Mark.MET, ()) for target in targets):  # 13.2.5
        return False
    if counters.kind(unit) == LAND and counters.kind(targets[0]) in SUBS:  # 6.5.1, 13.2.7
        return counters.kind(targets[0]) == SS and naval_supply.mode(targets[0]) == "fast"
    return True


def _policy(board: Board, side: str) -> str:
    return next((order.whom for order in standing.of_kind(board, side, StandingTransit)), "all")


def _willing(board: Board, side: str, able: list[Unit], targets: Sequence[Unit]) -> list[Unit]:
    """13.2.4: those that their owner's standing order lets attack."""
    match _policy(board, side):
        case "none":
            return []
        case "subs":
            return able if counters.kind(targets[0]) in SUBS else []
        case "safe":
            return [unit for unit in able if not naval_combat.at_risk([unit], targets)]
    return able


def forget_transit_attacks(board: Board, side: str) -> None:
    """For a new phase. Land units attack a ship only once in a whole turn (6.5)."""
    board.unmark(Mark.OFFERED)
    for unit in board.on_map(side, *counters.FLEETS):
        if met := unit.marks.get(Mark.MET):
            board.mark([unit], Mark.MET, list(ids(counters.of(map(board.unit, met), LAND))) or None)


class NextTransitAttack(Action[Board]):
    """Finds the next attack on a route. The units that watch a hex make it together."""

    name = "passage"

    units: tuple[str, ...]
    hexes: tuple[str, ...]
    errand: RouteKind

    def run(self, board: Board) -> None:
        for number, hex_ in enumerate(self.hexes):
            for attackers, targets in self._attacks(board, hex_):
                attack = TransitAttack(
                    attackers=ids(attackers), targets=ids(targets), hex=hex_, errand=self.errand
                )
                owner = attackers[0].side
                is_asked = _policy(board, owner) == "ask"
                board.then(Interception(owner=owner, attack=attack) if is_asked else attack)
                board.then(self.model_copy(update={"hexes": self.hexes[number:]}))
                return

    def _attacks(self, board: Board, hex_: str) -> Iterator[tuple[list[Unit], list[Unit]]]:
        """13.2.1, 13.2.2: surface ships are attacked as one, and each sub alone."""
        ships = board.surviving(self.units)
        groups = [counters.of(ships, *SURFACE), *([sub] for sub in counters.of(ships, *SUBS))]
        for foe in board.foes(ships[0].side) if ships else ():
            near = [u for u in zones.watchers(board, foe) if hex_ in zones.sea_zone(board, u)]
            for targets in filter(None, groups):
                if f"{foe} {hex_}" in targets[0].marks.get(Mark.OFFERED, ()):
                    continue
                able = [unit for unit in near if _can_attack(board, unit, targets)]
                attackers = _willing(board, foe, able, targets)
                sum_ = naval_combat.add_up(board, attackers, targets, hex_, "transit")
                if attackers and sum_.differential >= 0:  # 6.5.5
                    yield attackers, targets


class TransitAttack(DiceStep[Board]):
    """There is no counterattack (13.1)."""

    name = "transit-attack"

    attackers: tuple[str, ...]
    targets: tuple[str, ...]
    hex: str
    errand: RouteKind

    def purpose(self) -> str:
        return f"transit attack in {self.hex}"

    def _note_the_meeting(self, board: Board) -> None:
        for target in board.surviving(self.targets):
            board.mark([target], Mark.MET, [*target.marks.get(Mark.MET, ()), *self.attackers])

    def resolve(self, board: Board, roll: Roll) -> bool:
        attackers, targets = board.surviving(self.attackers), board.surviving(self.targets)
        sum_ = naval_combat.add_up(board, attackers, targets, self.hex, "transit")
        result, facts = results.read(board.charts.naval, sum_, roll)
        side = attackers[0].side
        board.emit(AttackedInTransit(side=side, hex=self.hex, errand=self.errand, **facts), "13.1")
        self._note_the_meeting(board)
        results.inflict_losses(board, targets, result.losses, "sunk")
        naval_combat.deplete(board, result, attackers, targets)
        return True

    def rehearse(self, board: Board) -> None:
        self._note_the_meeting(board)


class Interception(Choice[Board]):
    """13.2.4, for a side that has asked to decide each attack."""

    name, rule, accepts = "intercept", "13.2.4", (Intercept,)

    attack: TransitAttack

    def answers(self, board: Board) -> Iterator[Orders]:
        yield [Intercept()]
        yield []

    def carry_out(self, board: Board, answer: Orders) -> None:
        attack, orders = self.attack, of_type(Intercept, answer)
        attackers, targets = board.surviving(attack.attackers), board.surviving(attack.targets)
        for ship in targets:
            offers = [*ship.marks.get(Mark.OFFERED, ()), f"{self.owner} {attack.hex}"]
            board.mark([ship], Mark.OFFERED, offers)
        if not orders:
            return
        if all(order.units for order in orders):
            named = [name for order in orders for name in order.units]
            attackers = forces.pick_among(board, named, attackers, self.rule)
        sum_ = naval_combat.add_up(board, attackers, targets, attack.hex, "transit")
        results.check_differential(sum_, "6.5.5")
        board.then(attack.model_copy(update={"attackers": ids(attackers)}))

    def question(self, board: Board) -> Mapping[str, object]:
        attack = self.attack
        attackers, targets = board.surviving(attack.attackers), board.surviving(attack.targets)
        sum_ = naval_combat.add_up(board, attackers, targets, attack.hex, "transit")
        names = {"units": forces.names(attackers), "targets": forces.names(targets)}
        return {"hex": attack.hex, "attack": sum_.attack, "defense": sum_.defense, **names}
