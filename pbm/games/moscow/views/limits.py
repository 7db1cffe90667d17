"""The limits that the order pad counts in each letter."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from pbm.engine.figures import listing
from pbm.engine.offers import Target, UnitOrder
from pbm.engine.order_limits import (
    OPENED,
    Count,
    Limit,
    budget,
    capacity,
    duty,
    exclusion,
    needs,
    ordered,
    standing,
)
from pbm.engine.position import Unit
from pbm.games.moscow.model.board import UNPLACED, Board, names
from pbm.games.moscow.model.scenario import NEUTRAL
from pbm.games.moscow.rules import (
    campaigns,
    fronts,
    headquarters,
    landings,
    neutrals,
    replacements,
    setup,
    stacking,
)
from pbm.games.moscow.rules.air import interception
from pbm.games.moscow.rules.combat import compulsion, nuclear, untried
from pbm.games.moscow.rules.movement import strategic, transport
from pbm.games.moscow.rules.movement.land_movement import Marching

Limits = Iterator[Limit]


def _sizes(board: Board, units: Iterable[Unit]) -> Iterator[tuple[str, dict[str, int], int]]:
    """8.0, 8.11: for land units, and for HQs, the message, what each counts for, and the limit."""
    land, most = [u for u in units if stacking.is_counted(board, u)], board.scenario.stacking
    land = [unit for unit in land if not board.is_air(unit)]
    hqs = [unit.id for unit in land if board.counter(unit).is_hq]
    # An HQ counts for less than nothing, since it makes room for a fourth unit.
    sizes = dict.fromkeys(names(land), 1) | dict.fromkeys(
        hqs, most + 1 - stacking.LAND_LIMIT_WITH_HQ
    )
    yield f"{{hex}} can hold {most} land units, or 4 and an HQ (8.0)", sizes, most
    yield "{hex} can hold one HQ (8.11)", dict.fromkeys(hqs, 1), 1


def stacks(board: Board, side: str, *stages: str) -> Limits:
    """Stacking is judged as each stage of a letter ends. A stage is some verbs."""
    units = [unit for unit in board.units_of(side) if stacking.is_counted(board, unit)]
    at_home = [unit for unit in units if not board.mission(unit)]
    air = [unit.id for unit in at_home if board.is_air(unit)]
    bases = {*board.ground.airbases, *(ship.place for ship in board.ships(side))}
    rooms = {base: stacking.capacity(board, base) for base in sorted(bases)}
    totals: dict[str, int] = {}
    for unit in (unit for unit in units if board.mission(unit)):  # it keeps its room at its base
        rooms[unit.place] = rooms.get(unit.place, 0) - board.is_air(unit)
        totals[unit.place] = totals.get(unit.place, stacking.COMBINED_LIMIT) - 1
    together = f"{{hex}} can hold {stacking.COMBINED_LIMIT} land and air units in all (8.13)"
    for count in range(1, len(stages) + 1):
        verbs = " ".join(stages[:count]).split()
        arrivals = [verb for verb in verbs if verb != "drop"]
        limits = [
            *(capacity(m, standing(s, after=arrivals), n) for m, s, n in _sizes(board, at_home)),
            capacity(
                "{hex} has no room for more aircraft (6.42)",
                standing(air, after=arrivals),
                0,
                rooms,
            ),
            capacity(
                together, standing(names(at_home), after=arrivals), stacking.COMBINED_LIMIT, totals
            ),
        ]
        for limit in limits:
            drops = [ordered("drop", limit.counts[0].amounts)] if "drop" in verbs else []
            yield replace(limit, counts=[*limit.counts, *drops])


def of_setup(board: Board, side: str, offered: Sequence[UnitOrder]) -> Limits:
    yield from stacks(board, side, "place")
    own = [u for u in map(board.unit, (order.unit for order in offered)) if u.side == side]
    waiting = sorted((u for u in own if u.place == UNPLACED), key=lambda u: not board.is_air(u))
    if isinstance(board.special, fronts.Korea):
        infantry = [unit.id for unit in own if board.counter(unit).kind == "infantry"]
        message = "The border needs {short} more infantry (21.1, 21.2)"
        count = standing(infantry, setup.border(board, side))
        yield duty(message, fronts.DIVISIONS_ON_THE_BORDER, count)
    yield duty("Set up {short} more (18.2)", len(waiting), ordered("place", names(waiting)))


def _garrison(board: Board, side: str) -> Limits:
    if units := [unit for unit in campaigns.garrison(board) if unit.side == side]:
        message = f"{campaigns.GARRISON} Chinese units stay in Korea until it is invaded (22.6)"
        count = standing(names(units), board.ground.within(campaigns.KOREA))
        yield replace(duty(message, min(campaigns.GARRISON, len(units)), count), in_order=True)


def of_movement(marching: Marching, offered: Sequence[UnitOrder]) -> Limits:
    board, side = marching.board, marching.side
    yield from stacks(board, side, "rail ship ferry", "airlift", "move sail", "drop land")
    yield from _trains(board, side, [order for order in offered if order.verb == "rail"])
    yield from _ships(board, [order for order in offered if order.verb == "ship"])
    yield from _aircraft(board, side, offered)
    yield from _garrison(board, side)
    yield from _closing(marching, offered)
    yield from _new_enemies(marching, offered)


def _trains(board: Board, side: str, rides: Sequence[UnitOrder]) -> Limits:
    most = transport.UNITS_A_TURN.get(board.alliance(side), 0)
    count = ordered("rail", (ride.unit for ride in rides))
    yield budget(f"{most} units go by rail in a turn (9.1)", most, count, meter="Trains")
    ways: dict[tuple[str, frozenset[str]], list[str]] = {}
    for ride in rides:
        start = board.unit(ride.unit).place
        lines = {h: transport.siberian_way(board, side, (start, h)) for h in ride.places}
        for way in set(filter(None, lines.values())):
            goals = frozenset(hex_ for hex_ in lines if lines[hex_] == way)
            ways.setdefault((way, goals), []).append(ride.unit)
    for way in ("east", "west"):
        counts = (ordered("rail", units, goals) for (w, goals), units in ways.items() if w == way)
        message = f"The Trans-Siberian takes two units {way} in a turn (9.15)"
        yield budget(message, transport.SIBERIAN_UNITS_EACH_WAY, *counts)


def _ships(board: Board, voyages: Sequence[UnitOrder]) -> Limits:
    starts = {v.unit: transport.area_of(board, board.unit(v.unit).place) for v in voyages}
    goals = {place: transport.area_of(board, place) for v in voyages for place in v.places}
    for area in sorted({*starts.values(), *goals.values()}):
        inside = [name for name in starts if starts[name] == area]
        there = [place for place in goals if goals[place] == area]
        counts = ordered("ship", inside), ordered("ship", sorted(starts.keys() - inside), there)
        message = f"{strategic.UNITS_BY_SEA} units go by sea in a turn (9.22)"
        yield budget(message, strategic.UNITS_BY_SEA, *counts, meter=f"Ships {area}".strip())


def _aircraft(board: Board, side: str, offered: Sequence[UnitOrder]) -> Limits:
    lifted = (board.unit(order.unit) for order in offered if order.verb == "airlift")
    loads, lift = (
        {u.id: strategic.load(board, u) for u in lifted},
        board.scenario.sides[side].airlift,
    )
    yield budget("Your airlift is spent (9.5)", lift, ordered("airlift", loads), meter="Airlift")
    guards = [unit.id for unit in board.air_units(side) if board.counter(unit).kind != "bomber"]
    yield needs(
        "An airlift to {hex} needs a fighter there (9.51)",
        ordered("airlift", list(loads), board.ground.airbases),
        standing(guards, after=["ferry"]),
    )
    drops = ordered("drop", (order.unit for order in offered if order.verb == "drop"))
    if most := landings.DROPS_A_TURN.get(board.alliance(side)):
        yield budget(f"{most} may drop in a turn (13.25)", most, drops, meter="Drops")
    if board.alliance(side) == "Soviet":
        message = "You may drop or airlift in a turn, but not both (13.25)"
        yield exclusion(message, ordered("airlift", list(loads)), drops)


def _new_enemies(marching: Marching, offered: Sequence[UnitOrder]) -> Limits:
    """16.12: once a neutral is violated, its units have zones, which shorten other moves."""
    board, side = marching.board, marching.side
    for nation in sorted({board.nation(unit) for unit in board.land_units(NEUTRAL)}):
        price, early = (
            neutrals.price_of_violation(board, nation),
            ["rail", "ship", "airlift", "move"],
        )
        alerts = ((o.unit, a) for o in offered if o.verb in early for a in o.alerts)
        if not (violators := [(n, a.only) for n, a in alerts if a.message.startswith(price)]):
            continue
        neutrals.violate(trial := board.scratch(), side, nation, None)
        after = Marching(trial, side, full=marching.full)
        changed = (after.zones | after.enemies) - (marching.zones | marching.enemies)
        entries = {place for _, places in violators for place in places}
        for order in (order for order in offered if order.verb == "move"):
            unit, others = board.unit(order.unit), {name for name, _ in violators} - {order.unit}
            if (
                changed.isdisjoint([unit.place, *order.places])
                or trial.unit(unit.id).place != unit.place
            ):
                continue
            if lost := set(order.places) - after.destinations(unit).keys():
                message = f"The zones of a neutral that you violate would stop {unit.id} (16.12)"
                violating = ordered(early, sorted(others), entries)
                yield exclusion(message, violating, ordered("move", [unit.id], lost))


def _closing(marching: Marching, offered: Sequence[UnitOrder]) -> Limits:
    """19.16. An enemy that will fall to an overrun binds nobody to its hex."""
    board, bound = marching.board, compulsion.bound_units(marching)
    held = board.enemy_hexes(marching.side) if bound else ()
    enemies = {hex_ for hex_ in held if not untried.is_helpless(board, board.land_at(hex_))}
    front = {
        h for hex_ in enemies for h in board.map.neighbours[hex_] if hex_ in board.ground.exits[h]
    }
    for name in names(bound):
        yield duty(
            f"{name} must end next to the enemy (19.16)",
            1,
            standing([name], front, after=["move"]),
            ordered("drop", {name: 2}, enemies),
            ordered("drop", {name: -1}),
            ordered(["rail", "airlift", "mobilize"], [name]),
            if_able=True,
        )


def _once_each(targets: Sequence[Target], enemies: Iterable[str]) -> Limits:
    for name in enemies:
        labels = [target.label for target in targets if name in target.line.split()]
        yield budget(f"{name} can be attacked once (11.14)", 1, ordered(OPENED, labels))


def of_interception(board: Board, side: str, targets: Sequence[Target]) -> Limits:
    """11.32: all that flies above a target must be met at 1-1, before it or with it."""
    yield from stacks(board, side, "ferry")
    for hex_, stack in interception.raids(board, side).items():
        here = [target for target in targets if target.hex == hex_]
        yield from _once_each(here, names(stack))
        for number, target in enumerate(here if stack[1:] else ()):
            opened = ordered(OPENED, [target.label])
            if number == len(stack):
                yield _met_evenly(target, "The whole stack must be met at 1-1", opened)
            for shield in here[:number] if number < len(stack) else ():
                message = f"First {shield.label[0].lower()}{shield.label[1:]}, at 1-1 or better"
                yield replace(_met_evenly(shield, message, opened), in_order=True)


def _met_evenly(target: Target, message: str, when: Count) -> Limit:
    (sum_,) = target.sums
    strengths = {name: int(strength) for name, strength in sum_.attackers.items()}
    least = max(int(sum_.defenses[0][1]), 1)
    return duty(f"{message} (11.32)", least, ordered(target.label, strengths), when=when)


def of_combat(board: Board, side: str, targets: Sequence[Target]) -> Limits:
    yield from stacks(board, side, "ferry")
    strikes = [target for target in targets if target.line.startswith("strike")]
    yield from _once_each(
        strikes, (ship.id for foe in board.foes(side) for ship in board.ships(foe))
    )
    labels = [target.label for target in targets if target not in strikes]
    yield capacity("{hex} can be attacked once (11.14)", ordered(OPENED, labels), 1)
    armed = {
        u.id: nuclear.points_of(board, u)
        for u in board.units_of(side)
        if nuclear.is_armed(board, u)
    }
    left, message = nuclear.points_left(board, side), "Your Nuclear Points are spent (12.5)"
    yield budget(message, left, ordered("nuke", armed), meter="Nuclear Points")
    advances = sorted({c.label for t in targets for c in t.clauses if "advance" in c.line})
    for message, sizes, most in _sizes(board, board.land_units(side)):
        yield capacity(message, ordered(advances, sizes), most)
    for name in compulsion.duties(board, side):
        message = f"{name} must attack ({board.special.compulsion})"
        yield duty(message, 1, ordered(["attack", "nuke"], [name]), if_able=True)


def of_reaction(
    marching: Marching, command: headquarters.Command, offered: Sequence[UnitOrder]
) -> Limits:
    """10.24: the units that only some HQs reach are no more than those HQs' ratings together."""
    board, side = marching.board, marching.side
    yield from _new_enemies(marching, offered)
    yield from stacks(board, side, "ferry", "advance", "move")
    yield from _garrison(board, side)
    reach = {unit.id: frozenset(command.within(unit)) for unit in board.land_units(side)}
    teams = set(filter(None, reach.values()))
    while more := {one | other for one in teams for other in teams if one & other} - teams:
        teams |= more
    for team in sorted(teams, key=sorted):
        most = sum(command.ratings[hq] for hq in team)
        units = [name for name, hqs in reach.items() if hqs and hqs <= team]
        yield budget(
            f"{listing(sorted(team))} can move {most} (10.24)", most, ordered("move", units)
        )


def of_mechanized(marching: Marching, offered: Sequence[UnitOrder]) -> Limits:
    board, side = marching.board, marching.side
    yield from _new_enemies(marching, offered)
    yield from stacks(board, side, "ferry", "sail move", "land", "enter replace")
    yield from _garrison(board, side)
    paid = [board.unit(order.unit) for order in offered if order.verb in ("replace", "rebuild")]
    for pool, left in replacements.points(board, side).items():
        units = (unit for unit in paid if replacements.pool_for(board, unit) == pool)
        prices = {unit.id: replacements.price(board, unit) for unit in units}
        meter = f"{pool[1]} {pool[0]} points".strip().capitalize()
        count = ordered(["replace", "rebuild"], prices)
        yield budget("Your Replacement Points are spent (15.12)", left, count, meter=meter)
    for quota, dead in replacements.replaceable_by_quota(board, side).items():
        most, kinds = replacements.quota_allowance(board, side)[quota], listing(quota.kinds, "or")
        yield budget(
            f"This turn brings {most} {kinds} (22.5)", most, ordered("replace", names(dead))
        )
