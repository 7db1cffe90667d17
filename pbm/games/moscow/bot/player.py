"""The random player. It proposes orders; the engine drops any that the rules would return."""

from collections.abc import Iterable, Iterator

from pbm.engine.game import Chance
from pbm.engine.orders import Order, Standing
from pbm.engine.position import Unit
from pbm.engine.stacks import name_of
from pbm.engine.steps import Phase
from pbm.games.moscow.bot import combat, manoeuvre
from pbm.games.moscow.bot.manoeuvre import FAR, Aims, Manoeuvre, RandomAims, Stacks
from pbm.games.moscow.model import orders as kinds
from pbm.games.moscow.model.board import Board, names
from pbm.games.moscow.rules import reinforcements, replacements, restrictions, setup, victory
from pbm.games.moscow.rules.camouflage import covers
from pbm.games.moscow.rules.fronts import DIVISIONS_ON_THE_BORDER
from pbm.games.moscow.rules.headquarters import rated
from pbm.games.moscow.rules.landings import can_enlist, can_reach, in_orbit, is_ready_to_drop
from pbm.games.moscow.rules.movement import land_movement, strategic, transport
from pbm.games.moscow.rules.special_units import can_convert, waters, with_air
from pbm.games.moscow.rules.supply import Supply
from pbm.games.moscow.rules.unrest import REVOLT_OPTION

_REAR = 8
"""From this many hexes behind the front, a train is better than a march."""


def set_up(board: Board, side: str, chance: Chance, aims: Aims | None = None) -> list[Order]:
    stacks, units = Stacks(board, side), setup.free_to_place(board, side)
    chance.shuffle(units)
    infantry = [unit for unit in units if board.counter(unit).kind == "infantry"]
    guards = [] if not board.scenario.is_for_capitals else infantry[:DIVISIONS_ON_THE_BORDER]
    away = (aims or RandomAims(board, side, chance)).distances()

    def dislike(hex_: str) -> float:
        """Forward, unless there is a capital to guard."""
        rear = board.map.distance(hex_, board.home(side))
        distance = rear if board.scenario.is_for_capitals else away.get(hex_, FAR)
        return distance + 3 * chance.random()

    placed: dict[str, list[str]] = {}
    forces = board.scenario.force_of
    units.sort(key=lambda u: (u not in guards, not board.is_air(u), -forces[u.id].moves))
    for unit in units:
        if unit in guards:
            hexes = setup.border(board, side)
        elif board.is_air(unit):
            hexes = setup.bases_open_to(board, unit)
        else:
            hexes = setup.hexes_open_to(board, unit)
        hex_ = min((hex_ for hex_ in hexes if stacks.fits(hex_, unit)), key=dislike)
        stacks.send(unit, hex_)
        placed.setdefault(hex_, []).append(unit.id)
    own = [kinds.PlaceUnits(units=tuple(sorted(placed[hex_])), hex=hex_) for hex_ in sorted(placed)]
    marines = [kinds.Enlist()] if can_enlist(board, side) and chance.random() < 0.5 else []
    return [*own, *marines, *_wishes(board, side, chance)]


def _wishes(board: Board, side: str, chance: Chance) -> list[Order]:
    """For some of the neutral's units."""
    return [
        kinds.PlaceUnits(units=(unit.id,), hex=chance.choice(setup.hexes_for_neutral(board, unit)))
        for unit in setup.unplaced_neutrals(board, side)
        if chance.random() < 0.6
    ]


def reinforce(
    board: Board, side: str, chance: Chance, march: Manoeuvre, share: float = 0.8
) -> list[Order]:
    """`share` is how many of those that are due are brought on."""
    orders: list[Order] = []
    stacks, away = march.stacks, march.aims.distances()
    for unit in reinforcements.due(board, side):
        places = reinforcements.entry_places(board, unit)
        if places and reinforcements.comes_by_rail(board, unit) and chance.random() < 0.4:
            places = list(transport.Railroads(board, side).reach(unit, places[0]).cost)
        places = [place for place in places if stacks.fits(place, unit)]
        if places and chance.random() < share:
            place = min(places, key=lambda place: max(away.get(place, 0), 3) + 8 * chance.random())
            stacks.send(unit, place)
            orders.append(kinds.Enter(units=(unit.id,), place=place))
    hqs = names(rated(board, side))
    if len(hqs) > 1 and chance.random() < 0.2:
        chance.shuffle(hqs)
        orders.append(kinds.Swap(first=hqs[0], second=hqs[1]))
    return orders


def replace(board: Board, side: str, chance: Chance, march: Manoeuvre) -> list[Order]:
    orders: list[Order] = [kinds.Rebuild(units=(u.id,)) for u in replacements.rested(board, side)]
    dead = replacements.replaceable(board, side)
    dead = [unit for unit in dead if replacements.can_pay(board, unit, reduced=True)]
    chance.shuffle(dead)
    for unit in dead[: chance.choice((1, 1, 3))]:
        cities = replacements.cities_for(board, unit, Supply(board, side, "combat"))
        if cities := [city for city in cities if march.stacks.fits(city, unit)]:
            march.stacks.send(unit, city := chance.choice(cities))
            strength = "reduced" if board.counter(unit).reduced and chance.random() < 0.7 else ""
            orders.append(kinds.Replace(units=(unit.id,), hex=city, strength=strength))
    orders += _fill_quotas(board, side, chance, march)
    if (rolling := reinforcements.to_roll_for(board, side)) and chance.random() < 0.5:
        orders.append(kinds.Mobilize(units=(chance.choice(rolling).id,)))
    return orders


def _fill_quotas(board: Board, side: str, chance: Chance, march: Manoeuvre) -> list[Order]:
    is_dire = replacements.may_declare_emergency(board, side) and chance.random() < 0.1
    orders: list[Order] = [kinds.Emergency()] if is_dire else []
    allowance, away = replacements.quota_allowance(board, side), march.aims.distances()
    for quota, dead in replacements.replaceable_by_quota(board, side).items():
        chance.shuffle(dead)
        for unit in dead[: allowance[quota] * (replacements.EMERGENCY_RATE if is_dire else 1)]:
            places = replacements.places_for(board, unit)
            if places := [place for place in places if march.stacks.fits(place, unit)]:
                place = min(places, key=lambda p: max(away.get(p, FAR), 3) + 8 * chance.random())
                march.stacks.send(unit, place)
                orders.append(kinds.Replace(units=(unit.id,), hex=place))
    return orders


class Logistics:
    def __init__(self, board: Board, side: str, chance: Chance, march: Manoeuvre) -> None:
        self._board, self._side, self._chance, self._march = board, side, chance, march

    def orders(self) -> list[Order]:
        return [
            *self._mobilize(), *self._favour(), *self._airlift(), *self._ships(), *self._trains(),
            *self._drops(), *self._fleet(), *self._wonders(),
        ]  # fmt: skip

    def to_the_front(self) -> list[Order]:
        """Without the ventures."""
        return [*self._mobilize(), *self._ships(), *self._trains()]

    def _free(self) -> list[Unit]:
        march = self._march
        free = land_movement.free_units(self._board, self._side)
        units = [unit for unit in free if unit.id not in march.ordered]
        self._chance.shuffle(units)
        return [u for u in units if march.stacks.can_spare(u)]

    def _nearest_the_front(self, unit: Unit, hexes: Iterable[str]) -> str | None:
        """Among some hexes with room, one near the front; the unit is sent there."""
        march, away = self._march, self._march.aims.distances(unit)
        ranked = sorted(hexes, key=lambda h: max(away.get(h, FAR), 2) + 2 * self._chance.random())
        for hex_ in ranked:
            if hex_ == unit.place:
                return None
            if hex_ not in march.aims.neutral and march.stacks.fits(hex_, unit):
                march.send(unit, hex_)
                return hex_
        return None

    def _mobilize(self) -> Iterator[Order]:
        able = [u for u in reinforcements.can_mobilize(self._board, self._side) if self._whim(0.7)]
        able = [unit for unit in able if unit.id not in self._march.ordered]
        if able:
            self._march.ordered.update(names(able))
            yield kinds.Mobilize(units=tuple(names(able)))

    def _whim(self, odds: float) -> bool:
        return self._chance.random() < odds

    def _favour(self) -> Iterator[Order]:
        board = self._board
        has_ports = board.alliance(self._side) == "US" and not board.scenario.is_for_capitals
        if has_ports and self._whim(0.15):
            yield kinds.Favour(units=tuple(names(self._free()[:3])))

    def _airlift(self) -> Iterator[Order]:
        board, lift = self._board, self._board.scenario.sides[self._side].airlift
        bases = strategic.guarded_bases(board, self._side) if lift and self._whim(0.4) else []
        for unit in (unit for unit in self._free() if unit.place in bases):
            fits = strategic.load(board, unit) <= lift and board.counter(unit).kind != "armor"
            if fits and (base := self._nearest_the_front(unit, bases)):
                yield kinds.Airlift(units=(unit.id,), hex=base)
                return

    def _ships(self) -> Iterator[Order]:
        board = self._board
        for unit in self._free() if not board.scenario.is_for_capitals else ():
            is_boxed = not land_movement.can_march(board, unit) or (
                unit.place == "Alaska" and self._whim(0.2)
            )
            places = transport.sailings(board, unit) if is_boxed or self._whim(0.4) else []
            ports = [place for place in places if place in board.map.hexes]
            if port := self._nearest_the_front(unit, ports):
                yield kinds.Ship(units=(unit.id,), hex=port)
            elif is_boxed and (boxes := [*transport.overland(board, unit), *places]):
                self._march.ordered.add(unit.id)
                yield kinds.Ship(units=(unit.id,), hex=self._chance.choice(boxes))

    def _trains(self) -> Iterator[Order]:
        board, march = self._board, self._march
        lines, away = transport.Railroads(board, self._side), march.aims.distances()
        rear = [unit for unit in self._free() if away.get(unit.place, FAR) >= _REAR]
        rear = [unit for unit in rear if unit.place in board.map.hexes]
        waiting = [
            u for u in rear if lines.is_station(u.place) and march.marching.is_supplied(u.id)
        ]
        for unit in waiting[: transport.UNITS_A_TURN.get(board.alliance(self._side))]:
            reach = lines.reach(unit, unit.place, march.aims.neutral)
            if goal := self._nearest_the_front(unit, reach.cost):
                yield kinds.Rail(units=(unit.id,), hex=goal)

    def _drops(self) -> Iterator[Order]:
        board, march = self._board, self._march
        for unit in self._free():
            if is_ready_to_drop(board, unit) and self._whim(0.3):
                away = march.aims.distances(unit)
                near = [h for h, n in away.items() if n <= 1 and h not in march.aims.neutral]
                near = [h for h in near if can_reach(board, unit, h)]
                if near and (hex_ := self._chance.choice(near)) != unit.place:
                    march.ordered.add(unit.id)
                    yield kinds.Drop(units=(unit.id,), hex=hex_)

    def _fleet(self) -> Iterator[Order]:
        """To within a flight of some enemy."""
        board, chance = self._board, self._chance
        enemies = sorted(filter(board.ground.is_eastern, board.enemy_hexes(self._side)))
        for ship in board.ships(self._side) if enemies else ():
            target, sea = chance.choice(enemies), waters(board, ship.place)
            station = min(
                sea, key=lambda h: max(board.map.distance(h, target), 6) + chance.random()
            )
            if self._whim(0.4):
                self._march.ordered.update(with_air(board, ship))
                yield kinds.Sail(units=(ship.id,), hex=station)

    def _wonders(self) -> Iterator[Order]:
        board, side = self._board, self._side
        for unit in board.land_units(side):
            if can_convert(board, unit) and self._whim(0.02):
                yield kinds.Convert(units=(unit.id,))
        for unit in in_orbit(board, side):
            if open_ := [h for h in victory.objectives(board, side) if not board.land_at(h)]:
                yield kinds.Land(units=(unit.id,), hex=self._chance.choice(open_))


def propose(board: Board, side: str, phase: Phase[Board], chance: Chance) -> list[Order]:
    if phase.name == "setup":
        return set_up(board, side, chance)
    orders = combat.find_bases(board, side, chance)
    match phase.name:
        case "movement":
            march = manoeuvre.at_random(board, side, chance, full=True)
            orders += Logistics(board, side, chance, march).orders()
            orders += march.everyone()
            orders += combat.missions_and_ferries(board, side, chance, march)
            if board.special.must_close and board.special.must_attack(board, side):
                return manoeuvre.close_with_the_enemy(board, side, phase, orders)
        case "interception":
            orders += combat.interceptions(board, side, chance)
        case "combat":
            orders += combat.attack_list(board, side, chance)
        case "reaction":
            orders += manoeuvre.react(board, side, chance)
        case "mechanized":
            march = manoeuvre.at_random(board, side, chance, full=False)
            orders += march.everyone()
            orders += reinforce(board, side, chance, march)
            orders += replace(board, side, chance, march)
            orders += _bluffs(board, side, chance)
    return [
        _by_stack(board, side, phase, order) if chance.random() < 0.5 else order for order in orders
    ]


def _bluffs(board: Board, side: str, chance: Chance) -> list[Order]:
    stacks = covers(board, side) if board.has_fog else ()
    return [kinds.Top(units=(cover.hidden[-1].id,)) for cover in stacks if chance.random() < 0.1]


def _by_stack(board: Board, side: str, phase: Phase[Board], order: Order) -> Order:
    """The same order, naming a stack if it is for the whole of one."""
    if not isinstance(order, kinds.Attack | kinds.Fly | kinds.Move):
        return order
    hex_ = board.unit(order.units[0]).place
    whole = phase.stack(board, side, order, hex_)
    if hex_ not in board.map.hexes or not whole or not set(whole) <= set(order.units):
        return order
    others = (name for name in order.units if name not in whole)
    return order.model_copy(update={"units": (name_of(hex_), *others)})


def standing_orders(board: Board, side: str, chance: Chance) -> list[Standing]:
    bases = [base for base in board.ground.airbases if board.holder(base) == side]
    chance.shuffle(bases)
    orders = [
        kinds.StandingLose(which=chance.choice(("weakest", "strongest"))),
        kinds.StandingRetreat(hex=board.home(side)),
        *([kinds.StandingFerry(bases=tuple(bases[:2]))] if bases else []),
    ]
    may_call = REVOLT_OPTION in board.options and not board.track(restrictions.REVOLT_TRACK)
    orders += [kinds.StandingRevolt()] if may_call and board.alliance(side) == "US" else []
    return [order for order in orders if chance.random() < 0.4]
