"""Ground Combat: the attacks that may be declared, Field Artillery, and Combat Resolution."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from pbm.engine import standing
from pbm.engine.event_kinds import OrderLapsed
from pbm.engine.events import Json
from pbm.engine.figures import figure, listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.order_steps import OrderStep
from pbm.engine.orders import Order, of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Roll
from pbm.games.gulf.model import charts
from pbm.games.gulf.model import events as told
from pbm.games.gulf.model.board import HEIGHTS, Board, Mark, names
from pbm.games.gulf.model.charts import result_of
from pbm.games.gulf.model.orders import Advance, Attack, Land, Lose, Nukes, StandingNaps, Support
from pbm.games.gulf.model.scenario import foe
from pbm.games.gulf.rules import advice, borders, doctrine, impulses, morale, nuclear, stacking
from pbm.games.gulf.rules.advantage import Throw
from pbm.games.gulf.rules.air import interdiction, missions
from pbm.games.gulf.rules.air.missions import AirDefense, Flight, Landing
from pbm.games.gulf.rules.combat import results
from pbm.games.gulf.rules.combat.retreats import Advancing
from pbm.wargame.odds import chances, read_result, working

RULE = "Restrictions on Combat"
_OUT = "leave it out"


def _check_is_fit(board: Board, unit: Unit) -> None:
    impulses.check_operates(board, unit)
    if Mark.FOUGHT in unit.marks:
        raise IllegalOrderError(RULE, f"{unit.id} attacks twice", "give it one attack")
    if Mark.CARRIED in unit.marks or Mark.TURNED_BACK in unit.marks:
        message = f"{unit.id} has been transported, or turned back"
        raise IllegalOrderError("Special Movement", message, _OUT)
    if unit.marks.get(Mark.EXPEDITION) is False:
        message = f"{unit.id} has not entered Iran yet"
        raise IllegalOrderError("Iraq Neutral Reaction Chits", message, _OUT)


def _check_borders(board: Board, unit: Unit, hex_: str) -> None:
    for ban in borders.bans(board, unit):
        if ban.bars_attack and hex_ in ban.hexes:
            message = f"{unit.id} may not attack into {hex_}: {ban.reason}"
            raise IllegalOrderError(ban.rule, message, _OUT)


def _check_terrain(board: Board, unit: Unit, hex_: str) -> None:
    counter, ground, side = board.counter(unit), board.ground, board.map.between(unit.place, hex_)
    can_cross = counter.is_airmobile or counter.can("amphibious") or "strait" in side
    if ground.is_across_water(unit.place, hex_) and not can_cross:
        raise IllegalOrderError(RULE, f"{unit.id} cannot attack across the water", _OUT)
    terrain = ground.terrain_name(hex_)
    is_hard = terrain in HEIGHTS or ground.is_wilderness(hex_)
    if is_hard and ground.entry_cost(counter.kind, hex_, by_pass="pass" in side) is None:
        message = f"{unit.id} cannot attack into the {terrain} of {hex_} from there"
        raise IllegalOrderError(RULE, message, _OUT)


def check_may_attack(board: Board, unit: Unit, hex_: str) -> None:
    _check_is_fit(board, unit)
    morale.check_will_attack(board, unit, hex_)
    _check_borders(board, unit, hex_)
    if unit.marks.get(Mark.LANDING) == hex_:
        return
    if Mark.LANDING in unit.marks or hex_ not in board.map.neighbours.get(unit.place, ()):
        raise IllegalOrderError(RULE, f"{unit.id} is not next to {hex_}", _OUT)
    _check_terrain(board, unit, hex_)


def _start_line(unit: Unit) -> str:
    """Those that land in a hex count as attacking it from one hex."""
    return str(unit.marks.get(Mark.LANDING, unit.place))


def _check_frontage(board: Board, unit: Unit, others: Sequence[Unit], hex_: str) -> None:
    if pair := stacking.rivals_among(board, [*others, unit]):
        message = f"{listing(names(pair))} are rivals, and cannot attack together"
        raise IllegalOrderError("Rivalry", message, _OUT)
    beside = [other for other in (*others, unit) if _start_line(other) == _start_line(unit)]
    if board.points(beside) > (most := stacking.limit(board, hex_, beside)):
        limit = f"only {most} stacking points can attack {hex_} from one hex"
        raise IllegalOrderError(RULE, f"{limit}, and {unit.id} is too many", _OUT)


def _muster(board: Board, side: str, order: Attack) -> list[Unit]:
    """Once a letter is accepted, a unit that can no longer attack drops out."""
    attackers: list[Unit] = []
    for name in dict.fromkeys(order.units):
        try:
            check_may_attack(board, unit := board.own(side, name), order.hex)
            _check_frontage(board, unit, attackers, order.hex)
            attackers.append(unit)
        except IllegalOrderError as error:
            if board.strict:
                raise
            board.emit(told.DroppedOut(unit=name, hex=order.hex, why=error.message), error.rule)
    return attackers


def declare(board: Board, side: str, order: Attack) -> list[Unit]:
    if not board.enemies_at(order.hex, side):
        message = f"there is no enemy unit in {order.hex}"
        raise IllegalOrderError(RULE, message, "attack a hex that holds one")
    if impulses.spent(board, target := f"attacked:{board.clock}:{order.hex}"):
        raise IllegalOrderError(RULE, f"{order.hex} is attacked twice", "join the two attacks")
    if not (attackers := _muster(board, side, order)):
        raise IllegalOrderError(RULE, "none of its units can still attack")
    impulses.spend(board, target, 1)
    board.mark(attackers, Mark.FOUGHT)
    board.mark(attackers, Mark.BUSY)
    return attackers


def check_clauses(board: Board, order: Attack) -> None:
    for clause in order.clauses:
        if isinstance(clause, Advance | Lose) and (strays := set(clause.units) - set(order.units)):
            raise IllegalOrderError(clause.rule, f"{min(strays)} is not in this attack", _OUT)
    for clause in of_type(Advance, order.clauses):
        if clause.hex and board.map.distance(clause.hex, order.hex) > 1:
            message = f"{clause.hex} is neither {order.hex} nor next to it"
            raise IllegalOrderError(clause.rule, message, "an advance is two hexes at most")


def prospects(board: Board, attackers: Sequence[Unit], hex_: str) -> str:
    sum_ = results.add_up(board, attackers, board.enemies_at(hex_, attackers[0].side))
    column = board.charts.results.column(sum_.level)
    shifts = listing(f"{levels:+} for {cause}" for cause, levels in sum_.shifts.items())
    shifted = f", shifted by {shifts} to {column.label}" if sum_.shifts else ""
    ours, theirs = map(figure, sum_.proficiencies)
    return (
        f"before air and nuclear weapons it is {charts.odds_label(sum_.initial)}{shifted}\n"
        f"chances: {chances(column.cells)}\n"
        f"{working(sum_.attackers, sum_.defenders)}; proficiency {ours} to {theirs}"
    )


def check_landings(board: Board, landings: Sequence[Land]) -> None:
    for order in landings:
        opposed = (unit for unit in map(board.unit, order.units) if Mark.LANDING in unit.marks)
        if idle := [unit.id for unit in opposed if Mark.FOUGHT not in unit.marks]:
            with board.judging(order):
                message = f"{idle[0]} lands against the enemy, and must attack"
                raise IllegalOrderError(order.rule, message, f"add it to an attack on {order.hex}")


Barrage = Counter[str]
"""The disruptions that each unit is to take."""


def _has_guns(board: Board, units: Sequence[Unit]) -> bool:
    return any("N" in board.counter(unit).letters for unit in units)


def _strongest_first(board: Board, units: Sequence[Unit]) -> Sequence[str]:
    return names(doctrine.by_worth(board, units, strongest=True))


def _spread(board: Board, count: int, targets: Sequence[str]) -> Barrage:
    """One at a time, in turn. No unit takes more than the conflict level."""
    return Counter((list(targets) * nuclear.level(board))[:count])


def _check_barrage(board: Board, barrage: Barrage) -> None:
    """For one that several lines have made."""
    if max(barrage.values(), default=0) > nuclear.level(board):
        message = f"no unit can take more than {nuclear.level(board)}, the conflict level"
        raise IllegalOrderError(nuclear.RULE, message, "use fewer")


def aim_artillery(
    board: Board, clause: Nukes, attackers: Sequence[Unit], defenders: Sequence[Unit]
) -> Barrage:
    side, hex_ = attackers[0].side, defenders[0].place
    if not _has_guns(board, attackers):
        message = "no unit in this attack has nuclear weapons"
        raise IllegalOrderError(nuclear.RULE, message, "drop this line")
    if not set(clause.units) <= set(names(defenders)):
        message = f"not all of these units are in {hex_}"
        raise IllegalOrderError(nuclear.RULE, message, "name the defenders")
    targets = list(dict.fromkeys(clause.units)) or _strongest_first(board, defenders)
    barrage = _spread(board, clause.count, targets)
    if nuclear.level(board) and barrage.total() < clause.count:
        message = f"no unit can take more than {nuclear.level(board)}, the conflict level"
        raise IllegalOrderError(nuclear.RULE, message, f"use {barrage.total()}")
    nuclear.spend(board, side, "artillery", clause.count, hex_, nuclear.ARTILLERY_FROM)
    if barrage:
        interdiction.provoke(board, side, hex_)
    return barrage


def _fire_plan(board: Board, side: str, hex_: str) -> StandingNaps | None:
    orders = {order.hex: order for order in standing.of_kind(board, side, StandingNaps)}
    return orders.get(hex_) or orders.get("")


def _return_fire(
    board: Board, defenders: Sequence[Unit], attackers: Sequence[Unit], *, is_provoked: bool
) -> Barrage:
    """The attackers have come out of their hexes, so no city protects them (Limits on Use)."""
    side = defenders[0].side
    order = _fire_plan(board, side, defenders[0].place)
    if not order or (order.when and not is_provoked) or not _has_guns(board, defenders):
        return Counter()
    count = min(order.count, nuclear.left(board, side, "artillery"))
    chosen = [name for name in dict.fromkeys(order.units) if name in names(attackers)]
    others = [name for name in _strongest_first(board, attackers) if name not in chosen]
    barrage = _spread(board, count, chosen)
    if barrage := barrage + _spread(board, count - barrage.total(), others):
        nuclear.spend(board, side, "artillery", barrage.total(), "", nuclear.ARTILLERY_FROM)
    return barrage


def _fire(board: Board, side: str, barrage: Barrage) -> None:
    if barrage:
        board.emit(told.Shelled(side=side, count=barrage.total()), nuclear.RULE)
        nuclear.note_use(board, side)
    for name, count in sorted(barrage.items()):
        board.disrupt([board.unit(name)], count, nuclear.RULE)


_MISSION = "ground attack"


@contextmanager
def _or_lapse(board: Board, side: str, clause: Order) -> Iterator[None]:
    """Once a letter is accepted, an attack goes on without a line that has become impossible."""
    try:
        yield
    except IllegalOrderError as error:
        if board.strict:
            raise
        lapse = OrderLapsed(audience=None, side=side, order=clause.text(), why=error.message)
        board.emit(lapse, error.rule)


def _check_is_alone(clauses: Sequence[Support]) -> None:
    if clauses[1:]:
        message = f"an attack has one `{clauses[0].order}` line"
        raise IllegalOrderError("Missions", message, "keep one")


@dataclass(frozen=True)
class _Plan:
    attackers: list[Unit]
    defenders: list[Unit]
    target: missions.Target
    flight: Flight
    barrage: Barrage


class Attacking(OrderStep[Board]):
    name = "attacking"

    number: int
    order: Attack

    def _support(self, board: Board, target: missions.Target) -> tuple[str, ...]:
        _check_is_alone(clauses := of_type(Support, self.order.clauses))
        for clause in clauses:
            with _or_lapse(board, self.side, clause):
                return (missions.task(board, self.side, clause.unit, target, _MISSION).id,)
        return ()

    def _barrage(self, board: Board, ours: list[Unit], theirs: list[Unit]) -> Barrage:
        barrage: Barrage = Counter()
        for clause in of_type(Nukes, self.order.clauses):
            with _or_lapse(board, self.side, clause):
                barrage += aim_artillery(board, clause, ours, theirs)
        _check_barrage(board, barrage)
        return barrage

    def _plan(self, board: Board) -> _Plan:
        order, side = self.order, self.side
        attackers = declare(board, side, order)
        defenders = board.enemies_at(order.hex, side)
        target = missions.over(board, "battles", order.hex, [*attackers, *defenders])
        support = self._support(board, target)
        barrage = self._barrage(board, attackers, defenders)
        cover = missions.task_escorts(board, side, order.clauses, target)
        return _Plan(attackers, defenders, target, Flight(fighters=cover, load=support), barrage)

    def foresee(self, board: Board) -> None:
        """All attacks are declared before any is fought, so none counts on another's success."""
        attackers = self._plan(board).attackers
        check_clauses(board, self.order)
        advice.warn_of_attack(board, self.order, attackers)
        board.note(self.order, prospects(board, attackers, self.order.hex))

    def _defenders_flight(self, board: Board, plan: _Plan) -> Flight:
        """Top cover goes up only if there is a ground attack to protect or to meet."""
        enemy = foe(self.side)
        support = missions.defensive_support(board, enemy, plan.target)
        is_wanted = plan.flight.load or support
        cover = missions.interceptors(board, enemy, plan.target) if is_wanted else ()
        return Flight(fighters=cover, load=support)

    def _exchange_fire(self, board: Board, plan: _Plan) -> None:
        """Both sides choose in secret, so the defender goes only by earlier nuclear attacks."""
        has_struck = nuclear.has_struck(board, self.side)
        is_provoked = bool(plan.barrage) if board.predates(2) else has_struck
        reply = _return_fire(board, plan.defenders, plan.attackers, is_provoked=is_provoked)
        _fire(board, self.side, plan.barrage)
        _fire(board, foe(self.side), reply)

    def do(self, board: Board) -> None:
        plan, side, order = self._plan(board), self.side, self.order
        theirs = self._defenders_flight(board, plan)
        ours = missions.held_back(board, plan.flight, theirs)
        units, bombers = names(plan.attackers), (*ours.load, *theirs.load)
        air = {side: ours.model_dump(), foe(side): theirs.model_dump()}
        event = told.Attack(side=side, number=self.number, hex=order.hex, units=units, air=air)
        board.emit(event, "Ground Combat")
        self._exchange_fire(board, plan)
        board.then(
            *missions.air_combat(plan.target.theater, ours, theirs),
            *(AirDefense(unit=name, column=_MISSION) for name in bombers),
            Showdown(side=side, number=self.number, order=order, units=units, air=bombers),
            Advancing(side=side, order=order, units=units),
        )


class Showdown(Action[Board]):
    """Nuclear weapons may have left nothing to roll for."""

    name = "showdown"

    side: str
    number: int
    order: Attack
    units: tuple[str, ...]
    air: tuple[str, ...]

    def _shift(self, board: Board, unit: Unit) -> int:
        if not missions.gets_through(unit):
            return 0
        hex_ = self.order.hex
        is_wooded = "air" in board.ground.terrain(hex_).halves
        rating = missions.rating(board, unit, _MISSION, board.ground.theater[hex_], is_wooded)
        return rating if unit.side == self.side else -rating

    def run(self, board: Board) -> None:
        side, order, units = self.side, self.order, self.units
        shift = sum(self._shift(board, unit) for unit in board.surviving(self.air))
        board.then(Landing(units=self.air))
        if board.surviving(units) and board.enemies_at(order.hex, side):
            board.then(Battle(side=side, number=self.number, order=order, units=units, shift=shift))


class Battle(Throw):
    name, topic = "battle", "combat"
    label = "attack {number} on {order.hex}"

    number: int
    order: Attack
    units: tuple[str, ...]
    shift: int

    def settle(self, board: Board, roll: Roll) -> None:
        attackers = board.surviving(self.units)
        defenders = board.enemies_at(self.order.hex, self.side)
        sum_ = results.add_up(board, attackers, defenders, self.shift)
        result, read = read_result(board.charts.results.column(sum_.level), roll)
        starts = sorted({unit.place for unit in attackers})
        facts: dict[str, Json] = read | sum_.facts()
        event = told.Battle(side=self.side, hex=self.order.hex, starts=starts, **facts)
        board.emit(event, "Combat Resolution")
        results.apply_result(board, result_of(result), attackers, defenders, self.order)
