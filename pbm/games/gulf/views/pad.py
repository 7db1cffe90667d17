"""What the order pad offers in each letter: cards, air missions, moves and attacks."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from pbm.engine.letter import allows
from pbm.engine.offers import (
    Alert,
    AttackClause,
    Offers,
    Pick,
    Shifts,
    Sum,
    Table,
    Target,
    UnitOrder,
    gathered,
    posted,
)
from pbm.engine.order_steps import OrderStep
from pbm.engine.orders import Order
from pbm.engine.play import cached
from pbm.engine.position import Unit
from pbm.engine.steps import Phase
from pbm.games.gulf.model import charts, orders
from pbm.games.gulf.model.board import SLOTS_IN_A_TURN, Board, Mark, names
from pbm.games.gulf.model.charts import Card, result_of
from pbm.games.gulf.model.scenario import PACT, foe
from pbm.games.gulf.rules import (
    advice,
    air_transport,
    borders,
    doctrine,
    impulses,
    letters,
    morale,
    movement,
    naval_transport,
    new_units,
    nuclear,
    transport,
    weather,
)
from pbm.games.gulf.rules.air import missions, strikes, theaters
from pbm.games.gulf.rules.combat import attacks, results, retreats
from pbm.games.gulf.rules.diplomacy import cards, nations, neutrals
from pbm.games.gulf.rules.movement import March
from pbm.games.gulf.views import limits
from pbm.wargame.odds import total


def offer(board: Board, side: str, phase: Phase[Board]) -> Offers:
    """The board can be thrown away."""
    if isinstance(phase, letters.Diplomacy):
        return Offers(picks=list(_diplomacy_picks(board, side)))
    if isinstance(phase, letters.Air | letters.Deep):
        typed = "Type a deep strike's escort, nuclear weapons, and a transfer after a mission."
        verbs = "deep" if isinstance(phase, letters.Deep) else ""
        return Offers(
            [o for o in _air_missions(board, side) if o.verb.startswith(verbs)], typed=typed
        )
    if isinstance(phase, letters.Strikes):
        typed = "Type nuclear weapons, and a strike on an empty hex."
        raids = list(_strike_missions(board, side, phase.segment))
        return Offers(raids, typed=typed, limits=list(limits.of_strikes(board, side, raids)))
    if isinstance(phase, letters.Operations):
        moves = list(_unit_orders(board, side))
        typed = "Type a path, a move after `enter`, a transport's escort, and `expedition`."
        targets = list(_targets(board, side, moves))
        counted = list(limits.of_operations(board, side, moves, targets))
        return Offers(moves, targets, typed=typed, moves_first=True, limits=counted)
    return Offers()


_CARD = "Your card"


def _diplomacy_picks(board: Board, side: str) -> Iterator[Pick]:
    def told(order: Order) -> list[Alert]:
        return [Alert(message) for message in _costs(board, side, order)]

    hand = {n: cards.card(board, side, n) for n in cards.playable(board, side)}
    for number, card in hand.items():
        if not cards.why_not(board, side, number):
            alerts = told(orders.PlayCard(card=number))
            yield Pick(_CARD, f"play {number}", _described(board, card), alerts)
    yield from (Pick(_CARD, f"discard {number}", card.title) for number, card in hand.items())
    for code in neutrals.invadable(board) if side == PACT else ():
        name = board.scenario.nations[code].name
        yield Pick(name, f"invade {code}", alerts=told(orders.Invade(nation=code)))
    for code in neutrals.revealable(board, side):
        yield Pick(board.scenario.nations[code].name, f"reveal {code}", "It is pro-US")
    if not board.war_turn:
        yield Pick("This turn", "operate", "Ask for the letters in which you move and fly")
    elif nuclear.OPTION in board.options:
        yield Pick("This turn", "restrain", "Use no nuclear weapons")


def _described(board: Board, card: Card) -> str:
    republic = nations.committed(board, nations.IRG)
    pulls = {marker: pull.given(republic) for marker, pull in cards.pulls(board, card).items()}
    moves = [f"{m} {abs(n)} {'US' if n > 0 else 'Soviet'}" for m, n in pulls.items() if n]
    title = f"{card.title} (stand-in)" if card.stand_in else card.title
    return f"{title}: {', '.join(moves)}" if moves else title


def _air_missions(board: Board, side: str) -> Iterator[UnitOrder]:
    everywhere = board.scenario.theaters
    for name in (unit.id for unit in theaters.in_box(board, side, theaters.AVAILABLE)):
        patrols = (orders.Superiority(units=(name,), theater=theater) for theater in everywhere)
        if places := [o.theater for o in patrols if _can(board, theaters.commit, side, o)]:
            yield UnitOrder(name, "superiority", "superiority {units} in {hex}", places, stays=True)
        for aim in ("logistics", "runways"):
            raids = (orders.DeepStrike(target=aim, theater=t, unit=name) for t in everywhere)
            if places := [o.theater for o in raids if _can(board, strikes.declare, side, o)]:
                yield UnitOrder(name, f"deep {aim}", f"deep {aim} {{hex}} with {name}", places)
        moves = (orders.Transfer(units=(name,), theater=theater) for theater in everywhere)
        if places := [o.theater for o in moves if _can(board, theaters.order_transfer, side, o)]:
            yield UnitOrder(name, "transfer", "transfer {units} to {hex}", places)


def _strike_missions(board: Board, side: str, segment: str) -> Iterator[UnitOrder]:
    declare, held = partial(strikes.declare, segment=segment), sorted(board.hexes_of(foe(side)))
    for name in (unit.id for unit in theaters.in_box(board, side, theaters.AVAILABLE)):
        raids = {hex_: orders.Strike(hex=hex_, unit=name) for hex_ in held}
        if places := [hex_ for hex_ in held if _can(board, declare, side, raids[hex_])]:
            line = f"strike {{hex}} with {name}"
            told = gathered({hex_: _costs(board, side, raids[hex_]) for hex_ in places})
            yield UnitOrder(name, "strike", line, places, alerts=told)
    skies = [missions.over(board, "strikes", hex_) for hex_ in held]
    for theater in board.scenario.theaters:
        for unit in theaters.patrols(board, side, theater):
            able = (t for t in skies if allows(missions.check_may_fly, board, unit, t))
            if places := [target.hex for target in able if target.theater == theater]:
                yield UnitOrder(
                    unit.id, "escort", "escort {units}", places, gathers=True, under="strike"
                )


_JOURNEYS = (orders.Enter, orders.Airlift, orders.Drop, orders.Ship, orders.Land)


def _can(board: Board, act: Callable[..., object], *arguments: object) -> bool:
    """Whether something that changes the board would find no fault."""
    trial = board.scratch()
    return allows(act, trial, *arguments) and not trial.faults


def _costs(board: Board, side: str, order: Order) -> list[str]:
    return [f"{alert.message} ({alert.rule})" for alert in advice.alerts_for(board, side, order)]


def _alerts(board: Board, side: str, unit_order: UnitOrder) -> list[Alert]:
    def journey(hex_: str) -> Order:
        if unit_order.verb == "move":
            return orders.Move(units=(unit_order.unit,), goal=hex_)
        kind = next(kind for kind in _JOURNEYS if unit_order.line.startswith(kind.name()))
        return kind(units=(unit_order.unit,), hex=hex_)

    return gathered({hex_: _costs(board, side, journey(hex_)) for hex_ in unit_order.places})


def _can_do(board: Board, step: OrderStep[Board]) -> bool:
    return _can(board, step.foresee)


def _unit_orders(board: Board, side: str) -> Iterator[UnitOrder]:
    for unit in (*impulses.operating(board, side), *new_units.arriving(board, side)):
        ways = [*_on_foot(board, unit), *_by_air(board, side, unit), *_by_sea(board, side, unit)]
        yield from (replace(e, alerts=_alerts(board, side, e)) for e in ways if e.places)
        order = orders.Exit(units=(unit.id,))
        if _can_do(board, new_units.Exiting(side=side, unit=unit.id, order=order)):
            yield UnitOrder(unit.id, "exit", "exit {units}", spends=True)
        if unit.side == side and new_units.can_organize(board, unit):
            yield UnitOrder(unit.id, "organize", "organize {units}", spends=True)


def _on_foot(board: Board, unit: Unit) -> Iterator[UnitOrder]:
    if unit.place in board.map.hexes:
        goals = _homeward(board, unit, March(board, unit).destinations())
        yield UnitOrder(unit.id, "move", "move {units} to {hex}", goals)
    else:
        gates = list(new_units.entry_places(board, unit))
        yield UnitOrder(unit.id, "enter", "enter {units} {hex}", gates)


def _homeward(board: Board, unit: Unit, hexes: Iterable[str]) -> list[str]:
    if not morale.of(board, unit):
        return sorted(hexes)
    return sorted(hex_ for hex_ in hexes if allows(movement.check_heads_home, board, unit, hex_))


def _by_air(board: Board, side: str, unit: Unit) -> Iterator[UnitOrder]:
    """One flight is tried in full. The other hexes need only be fit to land in."""
    for kind, word in ((orders.Airlift, "to"), (orders.Drop, "on")):
        is_assault = kind is orders.Drop
        if is_assault and not board.counter(unit).can("airborne"):
            continue
        points = air_transport.cost(board, [unit], is_assault=is_assault)
        fields = _landing_grounds(board, side, is_assault)
        hexes = _homeward(board, unit, fields - borders.closed_to(board, unit) - {unit.place})
        for order in (kind(units=(unit.id,), hex=hex_) for hex_ in hexes[:1]):
            if _can_do(board, air_transport.Airlifting(side=side, order=order)):
                line = f"{order.order} {{units}} {word} {{hex}}"
                note = f"It takes {points} air transport points."
                yield UnitOrder(
                    unit.id,
                    order.order,
                    line,
                    hexes,
                    note=note,
                    spends=not is_assault,
                    gathers=True,
                )


@cached
def _landing_grounds(board: Board, side: str, is_assault: bool) -> frozenset[str]:
    hexes = board.ground.land if is_assault else air_transport.destinations(board, side)
    return frozenset(
        hex_
        for hex_ in set(hexes) - board.hexes_of(foe(side))
        if weather.at(board, hex_) != weather.SEVERE
        and allows(transport.check_is_allowed, board, side, "", hex_, is_assault=is_assault)
    )


def _by_sea(board: Board, side: str, unit: Unit) -> Iterator[UnitOrder]:
    coast, names = board.ground.having("coast") | board.ground.ports, (unit.id,)
    if unit.place in board.map.hexes and unit.place not in coast:
        return
    voyages = (orders.Ship(units=names, hex=port) for port in sorted(board.ground.ports))
    ports = [o.hex for o in voyages if _can_do(board, naval_transport.Shipping(side=side, order=o))]
    is_flight = unit.place in coast and naval_transport.is_evacuation(board, unit)
    note = "An evacuation costs two disruptions." if is_flight else ""
    yield UnitOrder(unit.id, "ship", "ship {units} to {hex}", ports, note=note, spends=True)
    shores = (h for h in sorted(coast) if allows(naval_transport.check_can_assault, board, unit, h))
    landings = (orders.Land(units=names, hex=hex_) for hex_ in shores)
    beaches = [
        o.hex for o in landings if _can_do(board, naval_transport.Assaulting(side=side, order=o))
    ]
    line, held = "land {units} on {hex}", board.hexes_of(foe(side))
    yield UnitOrder(unit.id, "land", line, [hex_ for hex_ in beaches if hex_ not in held])
    opposed = [h for h in beaches if h in held and _may_attack_from_the_sea(board, unit, h)]
    yield UnitOrder(unit.id, limits.STORM, line, opposed, stays=True)


def _may_attack_from_the_sea(board: Board, unit: Unit, hex_: str) -> bool:
    landing = replace(unit, marks={**unit.marks, Mark.LANDING: hex_})
    return allows(attacks.check_may_attack, board, landing, hex_)


_MARGIN = 20
"""Odds beyond the table's ends still count, since a shift may bring them back."""
_HAIR = Fraction(1, 1000)
"""Less than any two averages of proficiency can differ by."""
_DOUBT = "A unit that your moves isolate, yours or his, is weaker than is shown."


def _targets(board: Board, side: str, unit_orders: Sequence[UnitOrder]) -> Iterator[Target]:
    table = _table(board)
    goals = [(_after(board, e), frozenset(e.places)) for e in unit_orders if not e.spends]
    storming = {order.unit: order.places for order in unit_orders if order.verb == limits.STORM}
    for hex_ in sorted(board.hexes_of(foe(side))):
        around = board.map.neighbours[hex_]
        near = {unit.id: unit for unit in impulses.operating(board, side) if unit.place in around}
        for unit, places in (goal for goal in goals if goal[0].side == side):
            ashore = (h for h in around if h in places and h not in storming.get(unit.id, ()))
            near |= {posted(unit.id, h): replace(unit, place=h) for h in ashore}
            if hex_ in places:
                marks = {**unit.marks, Mark.LANDING: hex_}
                near[posted(unit.id, hex_)] = replace(unit, marks=marks)
        able = {n: u for n, u in near.items() if allows(attacks.check_may_attack, board, u, hex_)}
        if able:
            yield _target(board, hex_, able, table)


def _after(board: Board, unit_order: UnitOrder) -> Unit:
    """A unit that has come by air or sea is not isolated."""
    unit = board.unit(unit_order.unit)
    if unit_order.verb not in ("drop", "land", limits.STORM):
        return unit
    return replace(unit, marks={**unit.marks, Mark.SUSTAINED: board.clock + SLOTS_IN_A_TURN})


def _table(board: Board) -> Table:
    def least(level: int) -> Fraction:
        return Fraction(1, 1 - level) if level <= 0 else max(Fraction(level), Fraction(3, 2))

    first, *levels = range(charts.LOWEST_ODDS - _MARGIN, charts.HIGHEST_ODDS + _MARGIN)
    column = board.charts.results.column
    return Table([(Fraction(0), column(first)), *((least(n), column(n)) for n in levels)])


def _target(board: Board, hex_: str, able: Mapping[str, Unit], table: Table) -> Target:
    units = list({unit.id: board.unit(unit.id) for unit in able.values()}.values())
    defenders = board.enemies_at(hex_, units[0].side)
    sum_ = results.add_up(board, list(able.values()), defenders)
    attackers = {name: term.strength for name, term in zip(able, sum_.attackers, strict=True)}
    return Target(
        hex_,
        f"Attack {hex_}",
        f"attack {hex_} with {{units}}",
        [Sum(attackers, [("", total(sum_.defenders))])],
        table,
        [*_from_the_air(board, units, defenders), *_on_the_ground(board, able, defenders)],
        doubt=_DOUBT,
        shifts=replace(_shifts(board, able, sum_), enemy_air=_enemy_air(board, units, defenders)),
        alerts=[_hopeless(table)],
    )


def _hopeless(table: Table) -> Alert:
    cells = {cell.value for _, column in table.columns for cell in column.cells}
    fatal = sorted(cell for cell in cells if result_of(cell).attacker.eliminates)
    return Alert(f"at these odds every roll eliminates {{units}} ({results.RULE})", results=fatal)


def _shifts(board: Board, able: Mapping[str, Unit], sum_: results.Sum) -> Shifts:
    """That for proficiency depends on who attacks, so the pad is given its bands."""
    fixed = {c.replace("-", " "): by for c, by in sum_.shifts.items() if c != "proficiency"}
    ratings = {name: results.proficiency(board, unit) for name, unit in able.items()}
    gaps = (whole + hair for whole in range(-_MARGIN, _MARGIN) for hair in (0, _HAIR))
    bands: dict[int, Fraction] = {}
    for gap in map(Fraction, gaps):
        bands.setdefault(charts.proficiency_shift(gap), sum_.proficiencies[1] + gap)
    return Shifts(fixed, "proficiency", ratings, [(least, by) for by, least in bands.items()])


def _enemy_air(board: Board, attackers: Sequence[Unit], defenders: Sequence[Unit]) -> int:
    """The best support that the defender could fly. Whether he will is his secret."""
    hex_, mission = defenders[0].place, "ground attack"
    target = missions.over(board, "battles", hex_, [*attackers, *defenders])
    is_wooded = "air" in board.ground.terrain(hex_).halves
    ratings = (
        missions.rating(board, unit, mission, target.theater, is_wooded)
        for unit in theaters.in_box(board, foe(attackers[0].side), theaters.AVAILABLE)
        if allows(theaters.check_is_ready, board, unit, target.theater, mission)
        and allows(missions.check_may_fly, board, unit, target)
    )
    return max(ratings, default=0)


def _from_the_air(
    board: Board, attackers: Sequence[Unit], defenders: Sequence[Unit]
) -> Iterator[AttackClause]:
    side, hex_ = attackers[0].side, defenders[0].place
    target = missions.over(board, "battles", hex_, [*attackers, *defenders])
    is_wooded = "air" in board.ground.terrain(hex_).halves
    for unit in theaters.in_box(board, side, theaters.AVAILABLE):
        if _can(board, missions.task, side, unit.id, target, "ground attack"):
            by = missions.rating(board, unit, "ground attack", target.theater, is_wooded)
            label = f"Support: {unit.id} ({by})"
            yield AttackClause(label, f"support {unit.id}", shift=by)
    for name in names(theaters.patrols(board, side, target.theater)):
        if _can(board, missions.task_escorts, side, [orders.Escort(units=(name,))], target):
            yield AttackClause(f"Escort: {name}", f"escort {name}")


def _on_the_ground(
    board: Board, able: Mapping[str, Unit], defenders: Sequence[Unit]
) -> Iterator[AttackClause]:
    units, hex_ = doctrine.by_worth(board, able.values(), strongest=True), defenders[0].place
    ranked = list(dict.fromkeys(names(units)))
    for count in range(1, nuclear.level(board) * len(defenders) + 1):
        nukes = orders.Nukes(count=count)
        if _can(board, attacks.aim_artillery, nukes, units, defenders):
            shelling = orders.Attack(hex=hex_, units=tuple(ranked), clauses=(nukes,))
            told = [Alert(message) for message in _costs(board, units[0].side, shelling)]
            yield AttackClause(f"NAPs: {count}", f"naps {count}", alerts=told)
    yield AttackClause(limits.ADVANCE, "advance {units}", ranked, suggested=1, sole="advance")
    if onward := _onward(board, units, hex_):
        yield AttackClause(
            limits.BEYOND,
            "advance {units} to {path}",
            list(dict.fromkeys(name for name, _ in onward)),
            sorted({(goal,) for _, goal in onward}),
            sole="advance",
            note=f"One attacker must stay in {hex_}.",
        )
    yield AttackClause("Lose in an exchange", "lose {units}", ranked[::-1])


def _onward(board: Board, units: Sequence[Unit], hex_: str) -> list[tuple[str, str]]:
    """Each attacker with each second hex that it could enter."""
    around = [h for h in board.map.neighbours[hex_] if not board.enemies_at(h, units[0].side)]
    return [
        (unit.id, goal)
        for unit in units
        if Mark.LANDING not in unit.marks and not retreats.stops_advance(board, unit.place, hex_)
        for goal in around
        if goal != unit.place and retreats.can_advance(board, unit, hex_, goal)
    ]
