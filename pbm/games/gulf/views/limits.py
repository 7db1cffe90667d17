"""The limits that the order pad counts in each letter."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations

from pbm.engine.offers import Target, UnitOrder, unposted
from pbm.engine.order_limits import (
    ADDED,
    Amounts,
    Count,
    Limit,
    attacking_from,
    budget,
    capacity,
    exclusion,
    needs,
    ordered,
    standing,
)
from pbm.engine.position import Unit
from pbm.games.gulf.model.board import Board, names
from pbm.games.gulf.model.scenario import PACT
from pbm.games.gulf.rules import (
    air_transport,
    borders,
    impulses,
    naval_transport,
    new_units,
    nuclear,
    stacking,
    zones,
)
from pbm.games.gulf.rules.air import theaters

Limits = Iterator[Limit]
Counting = Callable[[Amounts], Count]

STORM = "storm"
"""The verb for a landing against the enemy, which leaves the unit where it was until it has won."""
ADVANCE, BEYOND = "Advance", "Advance beyond"


def of_strikes(board: Board, side: str, offered: Sequence[UnitOrder]) -> Limits:
    strikes, escorts = (
        ordered(verb, (order.unit for order in offered if order.verb == verb))
        for verb in ("strike", "escort")
    )
    yield capacity("One unit strikes {hex} (Missions)", strikes, 1)
    yield needs("First send a strike to {hex} (Missions)", escorts, strikes, first=True)
    yield _flights(board, side, escorts, {h for order in offered for h in order.places})


def _flights(board: Board, side: str, escorts: Count, hexes: Iterable[str]) -> Limit:
    rooms = {h: theaters.flight_size(board, side, board.ground.theater[h]) for h in sorted(hexes)}
    message = "A mission has one escort, or two with air superiority (Missions)"
    return capacity(message, escorts, 1, rooms)


def _grouped(units: Iterable[Unit], key: Callable[[Unit], str]) -> dict[str, list[Unit]]:
    groups = defaultdict(list)
    for unit in units:
        groups[key(unit)].append(unit)
    return groups


def _rivalries(board: Board, units: Sequence[Unit], counting: Counting) -> Limits:
    for one, other in combinations(_grouped(units, partial(stacking.party, board)).values(), 2):
        if stacking.rivals_among(board, [one[0], other[0]]):
            message = f"{one[0].id} and {other[0].id} are of rival nations (Rivalry)"
            yield exclusion(message, counting(names(one)), counting(names(other)), by_hex=True)


def _room(
    board: Board, units: Sequence[Unit], counting: Counting, rooms: Mapping[str, int], message: str
) -> Limits:
    """Stacking Limits: less where formations are mixed."""
    points = counting({unit.id: board.points([unit]) for unit in units})
    yield capacity(message, points, 0, rooms)
    mixed = {hex_: max(room - stacking.LOSS_OF_INTEGRITY, 0) for hex_, room in rooms.items()}
    formations = _grouped(units, partial(stacking.formation, board))
    formations.pop("", None)
    while len(formations) > 1:
        one = names(formations.popitem()[1])
        others = (unit.id for some in formations.values() for unit in some)
        limit = capacity(f"{message}, with formations mixed", points, 0, mixed)
        yield replace(limit, when=[counting(one), counting(others)])


def of_operations(
    board: Board, side: str, offered: Sequence[UnitOrder], targets: Sequence[Target]
) -> Limits:
    everyone = {*names(board.troops(side)), *(order.unit for order in offered)}
    units = [unit for unit in map(board.unit, sorted(everyone)) if unit.side == side]
    beyond = (path[-1] for t in targets for clause in t.clauses for path in clause.paths)
    hexes = {*(h for o in offered for h in o.places), *(t.hex for t in targets), *beyond}
    hexes |= board.hexes_of(side)
    rooms = {hex_: stacking.limit(board, hex_, ()) for hex_ in sorted(hexes)}
    full = "{hex} has no room for more stacking points"
    yield from _room(board, units, standing, rooms, full)
    yield from _rivalries(board, units, standing)
    by_verb: dict[str, list[UnitOrder]] = defaultdict(list)
    for order in offered:
        by_verb[order.verb].append(order)
    yield from _new_units(board, side, by_verb["enter"])
    yield from _by_air(board, side, by_verb)
    yield from _by_sea(board, side, by_verb)
    yield from _room(board, units, partial(ordered, ADVANCE), rooms, full)
    yield from _second_hexes(board, units, rooms, full)
    yield from _air_and_guns(board, side, targets)
    for target in targets:
        yield from _frontage(board, target)


def _new_units(board: Board, side: str, offered: Sequence[UnitOrder]) -> Limits:
    gates = {order.unit: new_units.entry_places(board, board.unit(order.unit)) for order in offered}
    counts = [ordered("enter", [n], [h for h in gates[n] if not gates[n][h]]) for n in gates]
    message = "One unit appears in {hex} (New Units)"
    yield Limit(message=message, counts=counts, most=1, by_hex=True)
    guards = ordered("enter", names(new_units.fallen_guards(board, side)))
    yield budget("One Revolutionary Guard unit comes back in a turn (New Units)", 1, guards)


def _by_air(board: Board, side: str, by_verb: Mapping[str, Sequence[UnitOrder]]) -> Limits:
    def flown(verb: str) -> Count:
        units = (board.unit(order.unit) for order in by_verb[verb])
        cost = partial(air_transport.cost, board, is_assault=verb == "drop")
        return ordered(verb, {unit.id: cost([unit]) for unit in units})

    lifts, drops, left = flown("airlift"), flown("drop"), air_transport.points_left(board, side)
    message = "Your air transport points are spent (Air Transport Costs)"
    yield budget(message, left, lifts, drops, meter="Air transport points")
    message = "All that fly to {hex} are one mission (Air Transport)"
    yield exclusion(message, lifts, drops, by_hex=True)


def _by_sea(board: Board, side: str, by_verb: Mapping[str, Sequence[UnitOrder]]) -> Limits:
    voyages = ["ship", "land", STORM]
    sailors = [board.unit(name) for name in sorted({o.unit for v in voyages for o in by_verb[v]})]
    for hex_, units in _grouped(sailors, lambda unit: unit.place).items():
        if hex_ in board.map.hexes and zones.is_in_contact(board, units[0]):
            here = names(board.stack(side, hex_))
            covered = (u.id for u in units if not naval_transport.is_evacuation(board, u))
            yield Limit(
                message=f"One unit must stay in {hex_}, to cover those that sail (Naval Transport)",
                counts=[ordered([*voyages, "move", "airlift", "drop", "exit"], here)],
                most=len(here) - 1,
                when=[ordered(voyages, covered)],
            )
    for order in by_verb[STORM]:
        message = f"{order.unit} lands against the enemy in {{hex}}, and must attack him"
        yield needs(message, ordered(STORM, [order.unit]), ordered("attack", [order.unit]))
    if side == PACT:
        yield from _boats(board, sailors)


def _boats(board: Board, sailors: Sequence[Unit]) -> Limits:
    most = naval_transport.PACT_CAPABILITY
    for sea, units in _grouped(
        sailors, lambda u: str(borders.sea_at(board, PACT, u.place))
    ).items():
        points = {unit.id: board.points([unit]) for unit in units}
        fleeing = {u.id: points[u.id] for u in units if naval_transport.is_evacuation(board, u)}
        opposed = {name: size + most - 1 for name, size in points.items()}
        yield budget(
            f"The Pact lands or evacuates {most} stacking points in a sea (Amphibious Assault)",
            most - impulses.spent(board, f"boats:{sea}"),
            *(ordered("land", points), ordered(STORM, opposed), ordered("ship", fleeing)),
        )


def _frontage(board: Board, target: Target) -> Limits:
    units = [board.unit(name) for name in sorted(set(map(unposted, target.sums[-1].attackers)))]
    most = stacking.limit(board, target.hex, ())
    rooms = dict.fromkeys({*board.map.neighbours[target.hex], *(u.place for u in units)}, most)
    message = f"No more stacking points can attack {target.hex} from {{hex}}"
    yield from _room(board, units, partial(attacking_from, label=target.label), rooms, message)
    yield from _rivalries(board, units, partial(ordered, target.label))
    yield Limit(
        message=f"One attacker must stay in {target.hex} (Advance after Combat)",
        counts=[
            ordered(BEYOND, names(units), board.map.neighbours[target.hex]),
            ordered(target.label, dict.fromkeys(names(units), -1)),
        ],
        most=-1,
        when=[ordered(ADDED, [BEYOND], [target.hex])],
    )


def _second_hexes(
    board: Board, units: Sequence[Unit], rooms: Mapping[str, int], message: str
) -> Limits:
    """The formations there may turn out to be mixed."""
    points = {unit.id: board.points([unit]) for unit in units}
    yield Limit(
        message=message,
        counts=[standing(points), ordered([ADVANCE, BEYOND], points)],
        most=0,
        by_hex=True,
        rooms={hex_: max(room - stacking.LOSS_OF_INTEGRITY, 0) for hex_, room in rooms.items()},
        when=[ordered(BEYOND, list(points))],
    )


def _air_and_guns(board: Board, side: str, targets: Sequence[Target]) -> Limits:
    labels: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for clause in (clause for target in targets for clause in target.clauses):
        verb, _, what = clause.line.partition(" ")
        labels[verb][what].append(clause.label)

    def lines(verb: str) -> Count:
        return ordered(ADDED, (label for some in labels[verb].values() for label in some))

    for name, some in (*labels["support"].items(), *labels["escort"].items()):
        yield budget(f"{name} flies one mission (Missions)", 1, ordered(ADDED, some))
    yield capacity("One unit supports an attack (Missions)", lines("support"), 1)
    yield _flights(board, side, lines("escort"), (target.hex for target in targets))
    yield capacity("An attack has one line for its NAPs", lines("naps"), 1)
    shells = ordered(ADDED, {some[0]: int(count) for count, some in labels["naps"].items()})
    left = nuclear.left(board, side, "artillery")
    yield budget("Your artillery's NAPs are spent", left, shells, meter="Artillery NAPs")
