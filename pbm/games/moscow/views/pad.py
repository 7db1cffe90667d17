"""What the order pad offers in each letter, with an alert on what would start a war.

The rules raise the same alerts, in the same words, as they carry the order out.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial

from pbm.engine.figures import listing
from pbm.engine.grid.paths import Path, spread
from pbm.engine.letter import IllegalOrderError, allows
from pbm.engine.offers import Alert, AttackClause, Offers, Sum, Table, Target, UnitOrder, gathered
from pbm.engine.play import cached
from pbm.engine.position import Unit
from pbm.engine.steps import Phase
from pbm.engine.world import Column
from pbm.games.moscow.model.board import Board, names
from pbm.games.moscow.model.scenario import NEUTRAL
from pbm.games.moscow.rules import (
    by_mail,
    camouflage,
    doctrine,
    headquarters,
    landings,
    neutrals,
    reinforcements,
    replacements,
    restrictions,
    setup,
    special_units,
    weather,
)
from pbm.games.moscow.rules.air import airbases, interception, missions
from pbm.games.moscow.rules.combat import advance, attack_list, battle, nuclear, retreat, untried
from pbm.games.moscow.rules.landings import can_reach, drop_range, is_ready_to_drop
from pbm.games.moscow.rules.movement import arrival, land_movement, strategic, transport
from pbm.games.moscow.rules.movement.land_movement import Marching
from pbm.games.moscow.rules.supply import Supply, for_combat
from pbm.games.moscow.views import limits
from pbm.wargame.retreat import Party, Plan

UnitOrders = Iterable[UnitOrder]

_WINS = ("Ex", "D1", "D2", "D3", "De")
_HOPELESS = Alert("{units} will be lost on any die, as things stand (11.52)", results=["Ae"])

_JOINTS = {"place": "", "enter": "", "drop": "on ", "land": "on ", "replace": "at "}


def move_alerts(board: Board, unit: Unit, path: Sequence[str]) -> list[str]:
    """For a land unit that enters these hexes."""
    crossed = neutrals.crossed(board, (unit.place, *path))
    is_hostile = arrival.goes_abroad(board, unit.side, path)
    return _war(board, unit.side) * is_hostile + _violations(board, crossed)


def attack_alerts(board: Board, side: str, hex_: str) -> list[str]:
    return _war(board, side) + _violations(board, neutrals.struck(board, side, hex_))


def flight_alerts(board: Board, unit: Unit, hex_: str, reach: int) -> list[str]:
    """For a mission or a drop, by a unit with that range."""
    overflown = neutrals.overflown(board, unit.place, hex_, reach)
    nations = [*overflown, *neutrals.struck(board, unit.side, hex_)]
    return _war(board, unit.side) + _violations(board, nations)


def interception_alerts(board: Board, unit: Unit, hex_: str) -> list[str]:
    reach = board.counter(unit).range
    return _violations(board, neutrals.overflown(board, unit.place, hex_, reach))


def _war(board: Board, side: str) -> list[str]:
    price = board.special.price_of_war(board, side)
    return [f"{price[1]} ({price[0]})"] if price else []


def _violations(board: Board, nations: Iterable[str]) -> list[str]:
    wronged = (nation for nation in dict.fromkeys(nations) if board.is_neutral(nation))
    return [f"{neutrals.price_of_violation(board, nation)} (16.12)" for nation in wronged]


def _with_alerts(offered: UnitOrders, alerts_at: Callable[[str], list[str]]) -> UnitOrders:
    for order in offered:
        yield replace(order, alerts=gathered({place: alerts_at(place) for place in order.places}))


@cached
def _alerting_hexes(board: Board, side: str) -> Set[str]:
    """A path through none of these hexes raises no alert. Most are such, and there are many."""
    if board.special.price_of_war(board, side):
        return board.map.hexes.keys()
    return board.ground.within(board.inviolate_countries())


@cached(reads=("side",))
def _over_no_neutral(board: Board, base: str, reach: int) -> dict[str, int]:
    airspace, near = board.ground.airspace(board.neutral_countries()), board.map.neighbours
    return spread([base] if base in near else [], near.__getitem__, reach, avoid=airspace)


def _alerts_on_flight(board: Board, unit: Unit, offered: UnitOrders, reach: int) -> UnitOrders:
    def alerts_at(hex_: str) -> list[str]:
        if hex_ in _over_no_neutral(board, unit.place, reach):
            return attack_alerts(board, unit.side, hex_)
        return flight_alerts(board, unit, hex_, reach)

    return _with_alerts(offered, alerts_at)


def _alerts_on_route(
    board: Board,
    unit: Unit,
    offered: UnitOrders,
    cheapest: Mapping[str, Path],
    route: Callable[[str], Path],
) -> UnitOrders:
    """`route` is the way that the order would take, which leaves the cheapest only to avoid harm.

    It needs a search for each hex, and so is asked only where the cheapest does more harm than
    entering the goal must.
    """

    alerting = _alerting_hexes(board, unit.side)

    def cost(goal: str) -> list[str] | None:
        """None for a goal that only a short cut through a neutral would reach."""
        if alerting.isdisjoint(cheapest[goal]):
            return []
        if (found := move_alerts(board, unit, cheapest[goal])) == move_alerts(board, unit, [goal]):
            return found
        with suppress(IllegalOrderError):
            return move_alerts(board, unit, route(goal))
        return None

    for order in offered:
        costs = {goal: found for goal in order.places if (found := cost(goal)) is not None}
        yield from [replace(order, places=list(costs), alerts=gathered(costs))] * bool(costs)


def making_way(
    board: Board, party: Sequence[Unit], path: Path, chooser: str
) -> dict[Party, list[str]]:
    """11.7: the units that a retreat would displace, with where they could go, the best first."""
    withdrawal = retreat.withdrawal(board, party, len(path), chooser)
    ways: dict[Party, list[str]] = {}
    for shove in next(withdrawal.plans(path), Plan()).shoves:
        others = withdrawal.rear.ways_out(board.unit(shove.units[0]).place, shove.units)
        ways.setdefault(shove.units, [shove.to, *(h for h in others if h != shove.to)])
    return ways


def _retreats(
    board: Board, party: Sequence[Unit], chooser: str, clause: AttackClause, letter: str
) -> Iterator[AttackClause]:
    """The clause, with paths of which every start is legal for a retreat of that length (11.63).

    Where a short retreat must go one way and a long one another, a second clause has the long.
    """
    lengths = range(1, retreat.LONGEST + 1)
    legal = [retreat.withdrawal(board, party, length, chooser).paths for length in lengths]
    served = 0
    while first := next((length for length in lengths[served:] if legal[length - 1]), 0):
        paths = tips = legal[first - 1]
        for longer in legal[first:]:
            tips = [path for path in longer if path[:-1] in tips]
            paths = [*tips, *paths]
        covers = [[f"{letter}{length}"] * (length >= first) for length in lengths]
        label = f"{clause.label}, {first} hexes" if served else clause.label
        yield replace(clause, label=label, paths=paths, covers=covers)
        served = len(paths[0])


def _table(board: Board, side: str) -> Table:
    results, shift = board.charts.results, board.special.column_shift(board, side)
    return Table([(Fraction(odds), results.column(odds, shift)) for odds in (0, *results.least)])


def _losses(board: Board, units: Sequence[Unit]) -> AttackClause:
    cheapest = names(doctrine.by_worth(board, units))
    return AttackClause("Losses, in order", "lose {units}", cheapest, suggested=len(cheapest))


def interceptions(board: Board, side: str) -> Iterator[Target]:
    stacks, table = interception.raids(board, side), _table(board, side)
    for hex_, able in interception.able_to_intercept(board, side).items():
        ours = {unit.id: Fraction(board.air_to_air(unit)) for unit in able}
        stack = stacks[hex_]
        overflights = gathered({u.id: interception_alerts(board, u, hex_) for u in able})
        for group in [[unit] for unit in stack] + [stack] * (len(stack) > 1):
            defense = Fraction(interception.air_strength(board, group))
            yield Target(
                hex_,
                f"Intercept {listing(names(group))}",
                f"intercept {' '.join(names(group))} with {{units}}",
                [Sum(ours, [("", defense)])],
                table,
                [_losses(board, able)],
                alerts=[*overflights, _HOPELESS],
            )


def attacks(board: Board, side: str) -> Iterator[Target]:
    supply = {**for_combat(board), NEUTRAL: Supply(board, NEUTRAL, "combat")}
    table = _table(board, side)
    for hex_, able in attack_list.possible_attacks(board, side).items():
        if not (defenders := board.targets_at(hex_, side)):
            yield from _strikes(board, hex_, able)
            continue
        costs = [Alert(message) for message in attack_alerts(board, side, hex_)]
        if attackers := [unit for unit in able if board.counter(unit).attack]:
            air = [unit for unit in attackers if board.is_air(unit)]
            sums = [battle.add_up(board, us, defenders, supply) for us in (air, attackers) if us]
            is_guess = any(untried.is_untried(board, unit) for unit in (*attackers, *defenders))
            yield Target(
                hex_,
                f"Attack {hex_}",
                f"attack {hex_} with {{units}}",
                [Sum({t.unit: t.strength for t in s.attackers}, [("", s.defense)]) for s in sums],
                table,
                list(_clauses(board, hex_, attackers, defenders)),
                doubt=_doubt(board, side, able, defenders),
                alerts=costs if is_guess else [*costs, _HOPELESS],
            )
        armed = [unit for unit in able if nuclear.is_armed(board, unit)]
        if armed := [
            u for u in armed if allows(nuclear.striker, board, side, u.id, hex_, supply[side])
        ]:
            yield replace(_nuclear(board, hex_, armed), alerts=costs)


def _doubt(board: Board, side: str, able: Sequence[Unit], defenders: Sequence[Unit]) -> str:
    if not board.enemies_at(defenders[0].place, side):
        return "This attacks a neutral, whose supply will change."
    if untried.is_helpless(board, defenders):
        return "It falls to any land unit without a roll."
    doubts = [attack_list.guesswork(board, [*able, *defenders])]
    if brigades := [unit.id for unit in able if special_units.is_missile_brigade(board, unit)]:
        doubts.append(f"type {listing(brigades, 'or')} into the line for a shift of one column")
    return " ".join(f"{doubt[0].upper()}{doubt[1:]}." for doubt in doubts if doubt)


def _strikes(board: Board, hex_: str, air: Sequence[Unit]) -> Iterator[Target]:
    ships = special_units.ships_at(board, hex_)
    for group in [[ship] for ship in ships] + [ships] * (len(ships) > 1):
        sum_ = battle.add_up_at_sea(board, air, group)
        yield Target(
            hex_,
            f"Strike {listing(names(group))}",
            f"strike {' '.join(names(group))} with {{units}}",
            [Sum({t.unit: t.strength for t in sum_.attackers}, [("", sum_.defense)])],
            _table(board, air[0].side),
            [_losses(board, air)],
            alerts=[_HOPELESS],
        )


def _nuclear(board: Board, hex_: str, armed: Sequence[Unit]) -> Target:
    most = max(board.charts.nuclear)
    found = ((points, *nuclear.column_for(board, points, hex_)) for points in range(most + 1))
    columns = [(Fraction(p), Column(f"column {n}", tuple(cells))) for p, n, cells in found]
    points = {unit.id: Fraction(nuclear.points_of(board, unit)) for unit in armed}
    doubt = "One time in six this ends the game, and you lose (12.31)."
    line = f"nuke {hex_} with {{units}}"
    return Target(hex_, f"Nuke {hex_}", line, [Sum(points, ())], Table(columns), doubt=doubt)


def _clauses(
    board: Board, hex_: str, attackers: Sequence[Unit], defenders: Sequence[Unit]
) -> Iterator[AttackClause]:
    land, theirs = battle.on_the_ground(board, attackers), "Defender retreats"
    side = attackers[0].side
    defenders = camouflage.seen(board, defenders)
    back = AttackClause(theirs, "defender retreats {path}", suggested=1)
    yield from (retreats := list(_retreats(board, defenders, side, back, "D")))
    if paths := retreats[0].paths if retreats else ():
        in_the_way = {} if board.has_fog else making_way(board, defenders, tuple(paths[0]), side)
        for units, hexes in in_the_way.items():
            line, ways = f"displace {' '.join(units)} to {{path}}", [(h,) for h in hexes]
            start = board.unit(units[0]).place
            yield AttackClause(
                f"Displace {listing(units)}", line, paths=ways, suggested=1, start=start
            )
    for origin in sorted({unit.place for unit in land}):
        party = [unit for unit in land if unit.place == origin]
        label, line = f"Retreat from {origin}", "attacker retreats {party} {path}"
        back = AttackClause(label, line, names(party), suggested=1, start=origin, shuns=True)
        yield from _retreats(board, party, side, back, "A")
    country = board.ground.country[hex_]
    welcome = (u for u in land if country not in restrictions.closed_countries(board, u))
    leaders = doctrine.by_worth(board, welcome, strongest=True)
    fast = [unit.id for unit in leaders if board.counter(unit).is_mechanized]
    # The farthest comes first, since a unit takes the first line that is open to it.
    for depth, results in ((1, "D3"), (0, "D2 D3")) if fast else ():
        if trail := sorted({(path[depth],) for path in paths if len(path) > depth + 1}):
            label = f"Pursue on {listing(results.split(), 'or')}"
            line = f"on {results} advance {{units}} to {{path}}"
            yield AttackClause(label, line, fast, trail, along=theirs)
    if leaders:
        line = f"[on {{results}}] advance {{units}} to {hex_}"
        yield AttackClause(f"Advance into {hex_}", line, names(leaders), results=_WINS, suggested=2)
    yield _losses(board, attackers)


def _to(unit: Unit, verb: str, places: Iterable[str], note: str = "") -> UnitOrders:
    if hexes := sorted(place for place in places if place != unit.place):
        joint = _JOINTS.get(verb, "to ")
        yield UnitOrder(unit.id, verb, f"{verb} {{units}} {joint}{{hex}}", hexes, note=note)


def _straight_to(board: Board, unit: Unit, verb: str, places: Iterable[str]) -> UnitOrders:
    """The unit enters no hex on its way."""
    is_land, offered = board.counter(unit).is_land, _to(unit, verb, places)
    return _with_alerts(offered, lambda hex_: move_alerts(board, unit, (hex_,)) if is_land else [])


def _plain(units: Iterable[Unit], verb: str) -> UnitOrders:
    return (UnitOrder(unit.id, verb, f"{verb} {{units}}") for unit in units)


def placings(board: Board, side: str) -> UnitOrders:
    for unit in setup.free_to_place(board, side):
        hexes = set(setup.hexes_open_to(board, unit))
        if board.is_air(unit):
            hexes.intersection_update(board.ground.airbases)
        yield from _to(unit, "place", hexes)
    for unit in setup.unplaced_neutrals(board, side):
        wish = "This is a wish: the other player has a say too."
        yield from _to(unit, "place", setup.hexes_for_neutral(board, unit), wish)


def _marches(marching: Marching, units: Iterable[Unit]) -> UnitOrders:
    for unit in units:
        paths, route = marching.destinations(unit), partial(marching.path_for, unit, ())
        unit_orders = _to(unit, "move", paths)
        yield from _alerts_on_route(marching.board, unit, unit_orders, paths, route)


def movement(marching: Marching) -> UnitOrders:
    board, side = marching.board, marching.side
    free = land_movement.free_units(board, side)
    yield from _marches(marching, free)
    yield from _transport(board, side, [unit for unit in free if marching.is_supplied(unit.id)])
    for unit in free:
        ports = [*transport.sailings(board, unit), *transport.overland(board, unit)]
        yield from _straight_to(board, unit, "ship", ports)
        yield from _straight_to(board, unit, "sail", landings.voyages(board, unit))
    yield from _plain(reinforcements.can_mobilize(board, side), "mobilize")
    yield from _flights(board, side)
    yield from _specials(board, side)


def _specials(board: Board, side: str) -> UnitOrders:
    for ship in board.ships(side):
        yield from _to(ship, "sail", special_units.waters(board, ship.place))
    for unit in landings.in_orbit(board, side):
        free = board.ground.land - board.closed_hexes(side) - board.allied_hexes(side)
        yield from _straight_to(board, unit, "land", _open_to(board, unit, free))
    samurai = (unit for unit in board.land_units(side) if special_units.can_convert(board, unit))
    yield from _plain(samurai, "convert")


def _open_to(board: Board, unit: Unit, hexes: Iterable[str]) -> set[str]:
    open_ = set(hexes) - board.ground.within(restrictions.closed_countries(board, unit))
    if special_units.is_hovercraft(board, unit):
        open_ -= {h for h in open_ if not allows(special_units.check_terrain, board, unit, h)}
    return open_


def _transport(board: Board, side: str, supplied: list[Unit]) -> UnitOrders:
    lines, lift = transport.Railroads(board, side), board.scenario.sides[side].airlift
    supply, bases = Supply(board, side, "movement"), strategic.guarded_bases(board, side)
    for unit in supplied:
        if lines.is_station(unit.place):
            reach = lines.reach(unit, unit.place)
            paths = {hex_: reach.path(hex_) for hex_ in reach.cost}
            rides = _to(unit, "rail", paths)
            yield from _alerts_on_route(board, unit, rides, paths, partial(lines.route, unit))
        is_light = strategic.load(board, unit) <= lift and board.counter(unit).kind != "armor"
        if is_light and unit.place in bases:
            landings = _open_to(board, unit, strategic.landings(board, unit, supply))
            yield from _straight_to(board, unit, "airlift", landings)
        if is_ready_to_drop(board, unit):
            within = (hex_ for hex_ in board.ground.land if can_reach(board, unit, hex_))
            barred = board.allied_hexes(side) | board.hexes_at_peace(side)
            barred |= set() if restrictions.may_attack(board, unit) else board.closed_hexes(side)
            drops = _to(unit, "drop", _open_to(board, unit, within) - barred)
            yield from _alerts_on_flight(board, unit, drops, drop_range(board, unit))


def _flights(board: Board, side: str) -> UnitOrders:
    supplied = missions.supplied_air(board, side)
    # A helpless stack may be overrun before the aircraft take off (11.94).
    held = (h for h in board.target_hexes(side) if not untried.is_helpless(board, board.land_at(h)))
    enemies = {*held, *special_units.hostile_ships(board, side)}
    for unit in board.air_units(side):
        if supplied(unit.id) and allows(board.special.check_may_attack, board, unit):
            near = (hex_ for hex_ in enemies if missions.is_in_range(board, unit, hex_))
            clear = (hex_ for hex_ in near if not weather.grounding(board, unit, hex_))
            reach, open_ = board.counter(unit).range, _open_to(board, unit, clear)
            goals = (h for h in open_ if allows(neutrals.check_airspace, board, unit, h, reach))
            sorties = _to(unit, "fly", goals)
            yield from _alerts_on_flight(board, unit, sorties, reach)
        yield from _to(unit, "ferry", _open_to(board, unit, airbases.friendly_bases(board, unit)))


def reaction(marching: Marching, command: headquarters.Command) -> UnitOrders:
    board, side = marching.board, marching.side
    for name, trails in advance.owed(board, side).items():
        unit = board.unit(name)
        paths = advance.open_hexes(board, unit, trails)
        unit_orders = _to(unit, "advance", paths)
        yield from _alerts_on_route(board, unit, unit_orders, paths, paths.__getitem__)
    able = (unit for unit in land_movement.mechanized_units(board, side) if command.reaches(unit))
    yield from _marches(marching, able)


def mechanized(marching: Marching) -> UnitOrders:
    board, side = marching.board, marching.side
    yield from _marches(marching, land_movement.mechanized_units(board, side))
    for unit in reinforcements.due(board, side):
        yield from _straight_to(board, unit, "enter", reinforcements.entry_places(board, unit))
    supply = Supply(board, side, "combat")
    for unit in replacements.replaceable(board, side):
        if replacements.can_pay(board, unit):
            yield from _to(unit, "replace", replacements.cities_for(board, unit, supply))
    for units in replacements.replaceable_by_quota(board, side).values():
        for unit in units:
            places = replacements.places_for(board, unit)
            yield from _to(unit, "replace", places)
    rested = replacements.rested(board, side)
    yield from _plain((unit for unit in rested if replacements.can_pay(board, unit)), "rebuild")
    yield from _specials(board, side)


def offer(board: Board, side: str, phase: Phase[Board]) -> Offers:
    if isinstance(phase, setup.Setup):
        orders = list(placings(board, side))
        return Offers(orders, limits=list(limits.of_setup(board, side, orders)))
    aloft, targets = airbases.aloft(board, side), list[Target]()
    orders = [order for u in aloft for order in _to(u, "ferry", airbases.bases_with_room(board, u))]
    if isinstance(phase, by_mail.Interception):
        targets += interceptions(board, side)
        counted = limits.of_interception(board, side, targets)
    elif isinstance(phase, by_mail.Combat):
        orders += (replace(o, spends=True) for o in _plain(missions.flying(board, side), "abort"))
        targets += attacks(board, side)
        counted = limits.of_combat(board, side, targets)
    elif isinstance(phase, by_mail.Movement):
        orders += movement(marching := Marching(board, side, full=True))
        counted = limits.of_movement(marching, orders)
    elif isinstance(phase, by_mail.Reaction):
        marching, command = Marching(board, side, full=False), headquarters.Command(board, side)
        orders += reaction(marching, command)
        counted = limits.of_reaction(marching, command, orders)
    else:
        orders += mechanized(marching := Marching(board, side, full=False))
        counted = limits.of_mechanized(marching, orders)
    return Offers(orders, targets, limits=list(counted))
