"""15.0 Naval combat: escorts, the two strengths, the attack and the counterattack."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from math import ceil
from typing import Literal

from pbm.engine import standing
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.order_steps import OrderStep
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Choice, DiceStep, Orders, Roll
from pbm.games.ww3.model import counters, forces
from pbm.games.ww3.model.board import Board, ids, label, label_counts
from pbm.games.ww3.model.charts import Result
from pbm.games.ww3.model.counters import ASW, CD, LAND, MS, SS, SSBN, SSN, SUBS, SURFACE, Mark
from pbm.games.ww3.model.events import Counterattacked, EscortGiven, FoughtAtSea
from pbm.games.ww3.model.orders import Counter, Engage, Escort, Raid, StandingCounterattack
from pbm.games.ww3.rules import naval_supply, pipelines, results, surprise, zones
from pbm.games.ww3.rules.combat import HALF
from pbm.wargame.odds import Strengths, Term, term, total

ESCORT_SHIPS = (*SURFACE, SS, SSN)  # 15.3.5


def escorted_area(board: Board, unit: Unit) -> str | None:
    """The Holding Area that a unit is escorting. A ship does so by being in it."""
    area = unit.place if counters.kind(unit) in ESCORT_SHIPS else unit.marks.get(Mark.ESCORTING)
    is_guarded = area in pipelines.areas(board, unit.side) and area in zones.sea_zone(board, unit)
    return area if is_guarded else None


def escorts_of(board: Board, side: str, area: str) -> list[Unit]:
    return [u for u in board.on_map(side, *ESCORT_SHIPS, ASW) if escorted_area(board, u) == area]


class Escorting(OrderStep[Board]):
    name = "escorting"

    order: Escort

    def do(self, board: Board) -> None:
        area, check = self.order.hex, forces.only("15.3.6", "an ASW; ships escort by stacking", ASW)
        units = forces.pick(board, self.side, self.order.units, check, (ASW,))
        if area and not board.at(area, self.side, MS):
            message = f"you have no merchant ships in {area}"
            raise IllegalOrderError("15.3.6", message, "name their hex")
        for unit in units:
            if area and area not in zones.sea_zone(board, unit):
                message = f"{area} is not in the zone of {forces.name_of(unit)}"
                raise IllegalOrderError("15.3.6", message, "it reaches two hexes, unless depleted")
        board.mark(units, Mark.ESCORTING, area or None)
        board.emit(EscortGiven(side=self.side, units=label_counts(units), hex=area), "15.3.6")


Manner = Literal["attack", "transit", "counterattack"]


def attack_of(board: Board, unit: Unit) -> int:
    """6.5: a land point counts one."""
    if Mark.ADRIFT in unit.marks:  # 16.1.1
        return 0
    return 1 if counters.kind(unit) == LAND else board.charts.attack[counters.face(unit)]


def _defense(board: Board, defenders: Sequence[Unit], manner: Manner) -> list[Term]:
    alike: dict[tuple[str, bool, int], list[Unit]] = {}
    for unit in defenders:
        is_halved = Mark.ADRIFT in unit.marks and manner != "counterattack"  # 15.6.6
        multiple = board.charts.transit[naval_supply.column(unit)] if manner == "transit" else 1
        alike.setdefault((label(unit), is_halved, multiple), []).append(unit)
    return [
        term(
            f"{len(units)}x{name}",
            len(units) * board.charts.defense[counters.face(units[0])],
            ("unsupplied", HALF if is_halved else Fraction(1)),
            ("transit", Fraction(multiple)),
        )
        for (name, is_halved, multiple), units in sorted(alike.items())
    ]


def add_up(
    board: Board, attackers: Sequence[Unit], defenders: Sequence[Unit], hex_: str, manner: Manner
) -> Strengths[int]:
    """`hex_` is where the defenders are caught. The surprise counts even in a counterattack."""
    is_narrow = hex_ in board.ground.restricted and manner != "counterattack"  # 15.4.1
    factors = [("restricted-passage", Fraction(2 if is_narrow else 1))]
    if attackers:
        factors.append(("surprise", Fraction(surprise.attack_multiple(board, attackers[0].side))))
    ours = [
        term(f"{len(units)}x{name}", sum(attack_of(board, unit) for unit in units), *factors)
        for name, units in forces.grouped(attackers).items()
    ]
    terms = _defense(board, defenders, manner)
    doubled = surprise.defense_multiple(board, defenders[0].side)
    theirs = results.with_surprise(terms, doubled)
    return Strengths(ours, theirs, int(total(ours)), ceil(total(terms)) * doubled)


def vulnerable(board: Board, attackers: Sequence[Unit], defenders: Sequence[Unit]) -> list[Unit]:
    """15.3.6: aircraft can sink an ASW. One that is escorting falls to any ship but a sub."""
    has_aircraft = any(map(counters.has_aircraft, attackers))
    has_ships = any(counters.kind(unit) not in SUBS for unit in attackers)
    is_convoy = bool(counters.of(defenders, MS))

    def is_exposed(asw: Unit) -> bool:
        return has_aircraft or (has_ships and is_convoy and bool(escorted_area(board, asw)))

    return [unit for unit in defenders if counters.kind(unit) != ASW or is_exposed(unit)]


def at_risk(attackers: Sequence[Unit], defenders: Sequence[Unit]) -> list[Unit]:
    """15.4.2: the attackers that a result could deplete."""
    can_deplete = counters.of(defenders, *SURFACE, CD, ASW)
    return list(filter(counters.has_aircraft, attackers)) if can_deplete else []


def deplete(
    board: Board, result: Result, attackers: Sequence[Unit], defenders: Sequence[Unit]
) -> None:
    if result.depletes:
        results.inflict_losses(board, at_risk(attackers, defenders), 1, "depletion")


FIGHTERS = (*ESCORT_SHIPS, CD, ASW)
_OUT = "leave it out"


def check_can_fight(board: Board, unit: Unit) -> None:
    name = forces.name_of(unit)
    rule = {LAND: "15.5.1", SSBN: "15.2"}.get(counters.kind(unit), "15.3.1")
    forces.only(rule, "a naval unit that can attack", *FIGHTERS)(unit)
    if Mark.ADRIFT in unit.marks:
        raise IllegalOrderError("16.1.1", f"{name} is out of supply", _OUT)
    if not attack_of(board, unit):
        raise IllegalOrderError("15.4.2", f"{name} cannot attack while it is depleted", _OUT)
    if escorted_area(board, unit):
        raise IllegalOrderError("15.3.2", f"{name} is escorting merchant ships", _OUT)
    if Mark.FOUGHT in unit.marks:
        raise IllegalOrderError("15.1", f"{name} has attacked already", "split it: `2x` names two")


def nearest_areas(board: Board, unit: Unit) -> list[str]:
    """15.3.3: the enemy Holding Areas that a unit could raid."""
    areas = pipelines.enemy_areas(board, unit.side)
    if counters.kind(unit) == ASW:
        far = {area: board.map.distance(unit.place, area) for area in areas}
    else:
        far = board.ground.by_sea(unit.place, pipelines.REACH)
    near = {area: far[area] for area in areas if area in far and far[area] <= pipelines.REACH}
    return [area for area in near if near[area] == min(near.values())]


def check_can_reach(board: Board, unit: Unit, order: Engage | Raid) -> None:
    check_can_fight(board, unit)
    name = forces.name_of(unit)
    if isinstance(order, Engage) and order.hex not in zones.sea_zone(board, unit):
        raise IllegalOrderError("15.1", f"{order.hex} is not in the zone of {name}", _OUT)
    if isinstance(order, Raid) and order.hex not in (areas := nearest_areas(board, unit)):
        message = f"{order.hex} is not the nearest Holding Area within three hexes of {name}"
        way_out = f"it can raid {listing(areas, 'or')}" if areas else _OUT
        raise IllegalOrderError("15.3.3", message, way_out)


def _check_can_harm(unit: Unit, defenders: Sequence[Unit]) -> None:
    if all(counters.kind(other) == ASW for other in defenders) and not counters.has_aircraft(unit):
        message = f"{forces.name_of(unit)} cannot attack an ASW"
        raise IllegalOrderError("15.3.6", message, "only an undepleted Surf-A or ASW can")


def _convoy(board: Board, side: str, hex_: str) -> list[Unit]:
    """15.3.4. In the first strike there are no escorts (21.1.5)."""
    if not (merchants := board.enemies_at(hex_, side, MS)):
        return []
    foe = merchants[0].side
    guards = [] if surprise.is_first_strike(board, side) else escorts_of(board, foe, hex_)
    return [*board.at(hex_, foe, MS), *guards]


def _warships(board: Board, side: str, hex_: str, convoy: Sequence[Unit]) -> list[Unit]:
    units = board.enemies_at(hex_, side, *(kind for kind in counters.NAVAL if kind != MS))
    if hex_ not in board.ground.coast | board.ground.restricted:  # 15.2, 15.3.5
        units = [unit for unit in units if counters.kind(unit) not in SUBS or unit in convoy]
    return units


def _raided(board: Board, side: str, hex_: str) -> list[Unit]:
    """15.0, 15.3.4: a convoy, and all else in its hex. Only the first strike selects (21.1.5)."""
    convoy = _convoy(board, side, hex_)
    if not convoy or surprise.is_first_strike(board, side) or board.predates(2):
        return convoy
    others = _warships(board, side, hex_, convoy)
    return convoy + [unit for unit in others if unit not in convoy and unit.side == convoy[0].side]


def _engaged(board: Board, side: str, order: Engage) -> list[Unit]:
    """15.0: the warships in a hex, and any convoy with them."""
    convoy = _convoy(board, side, order.hex)
    units = _warships(board, side, order.hex, convoy)
    is_selective = surprise.is_first_strike(board, side) and not order.extent  # 21.1.5
    if units and not is_selective:
        units += [unit for unit in convoy if unit not in units and unit.side == units[0].side]
    return units


def defenders_of(board: Board, side: str, order: Engage | Raid) -> list[Unit]:
    hex_ = order.hex
    if isinstance(order, Raid):
        units, what = _raided(board, side, hex_), "merchant ships"
    else:
        units, what = _engaged(board, side, order), "naval units that can be attacked"
    if not units:
        way_out = "subs in the open sea are safe; `raid` is for merchant ships"
        rule = "15.2" if board.enemies_at(hex_, side, *SUBS) else order.rule
        raise IllegalOrderError(rule, f"{hex_} holds no enemy {what}", way_out)
    if any(Mark.ATTACKED in unit.marks and unit.place == hex_ for unit in units):
        message = f"the units in {hex_} have been attacked already"
        raise IllegalOrderError("15.0", message, "join the two")
    return units


class Engaging(OrderStep[Board]):
    name = "engaging"

    number: int
    order: Engage | Raid

    def do(self, board: Board) -> None:
        order, defenders = self.order, defenders_of(board, self.side, self.order)

        def check(unit: Unit) -> None:
            check_can_reach(board, unit, order)
            _check_can_harm(unit, defenders)

        attackers = forces.pick(board, self.side, order.units, check, FIGHTERS)
        sum_ = add_up(board, attackers, defenders, order.hex, "attack")
        results.check_differential(sum_, "15.4.1")
        board.note(order, results.prospects(board.charts.naval, sum_))
        board.mark(attackers, Mark.FOUGHT)
        board.mark([unit for unit in defenders if unit.place == order.hex], Mark.ATTACKED)
        units = {"attackers": ids(attackers), "defenders": ids(defenders)}
        board.then(SeaFight(number=self.number, hex=order.hex, **units))


class SeaFight(DiceStep[Board]):
    name = "sea-fight"

    number: int
    hex: str
    attackers: tuple[str, ...]
    defenders: tuple[str, ...]

    def purpose(self) -> str:
        return f"naval attack {self.number} on {self.hex}"

    def resolve(self, board: Board, roll: Roll) -> bool:
        attackers, defenders = board.surviving(self.attackers), board.surviving(self.defenders)
        sum_ = add_up(board, attackers, defenders, self.hex, "attack")
        result, facts = results.read(board.charts.naval, sum_, roll)
        exposed = vulnerable(board, attackers, defenders)
        guards = (unit for unit in defenders if escorted_area(board, unit) == self.hex)
        absorbed = min(sum(unit not in exposed for unit in guards), result.losses)  # 15.3.6
        facts |= {"side": attackers[0].side, "starts": list(forces.by_place(attackers))}
        fought = FoughtAtSea(number=self.number, hex=self.hex, absorbed=absorbed, **facts)
        board.emit(fought, "15.0")
        results.inflict_losses(board, exposed, result.losses - absorbed, "sunk")
        deplete(board, result, attackers, defenders)
        _offer_counterattack(board, attackers, defenders, self.hex)
        return True


def _can_hit(unit: Unit, target: Unit) -> bool:
    return not (counters.kind(unit) in SUBS and counters.kind(target) == ASW)  # 15.6.4


def _in_reach(board: Board, unit: Unit, attackers: Sequence[Unit], hex_: str) -> list[Unit]:
    """15.6.2. An escort reaches them all (15.6.4), but the first strike meets none (21.1.5)."""
    is_surprised = surprise.is_first_strike(board, attackers[0].side)
    is_escort = escorted_area(board, unit) == hex_ and not is_surprised
    near = (other for other in attackers if is_escort or other.place in zones.sea_zone(board, unit))
    return [other for other in near if _can_hit(unit, other)]


def _offer_counterattack(
    board: Board, attackers: Sequence[Unit], defenders: Sequence[Unit], hex_: str
) -> None:
    """Before losses are taken. Only units that could attack have a part (15.3.1, 16.1.1)."""
    if armed := [unit for unit in defenders if attack_of(board, unit)]:
        reach = {unit.id: ids(_in_reach(board, unit, attackers, hex_)) for unit in armed}
        board.then(CounterattackCheck(side=armed[0].side, hex=hex_, reach=reach))


class CounterattackCheck(Action[Board]):
    """15.6.1: after losses."""

    name = "riposte"

    side: str
    hex: str
    reach: dict[str, tuple[str, ...]]
    """For each defender that can fight, the attackers that it could hit."""

    def run(self, board: Board) -> None:
        armed = [board.unit(name) for name in sorted(self.reach)]
        firing = board.surviving(ids(armed)) or armed  # 15.6.5
        targets = board.surviving(sorted({name for u in firing for name in self.reach[u.id]}))
        firing = [unit for unit in firing if any(_can_hit(unit, target) for target in targets)]
        survivors = board.surviving(ids(firing))
        exposed = vulnerable(board, firing, targets)
        orders = standing.of_kind(board, self.side, StandingCounterattack)
        when = orders[0].when if orders else "always"
        is_risky = bool(at_risk(survivors, targets))
        if not exposed or when == "never" or (when == "safe" and is_risky):
            return
        units = {"attackers": ids(survivors), "targets": ids(targets), "exposed": ids(exposed)}
        attack = Counterattack(side=self.side, hex=self.hex, **units)
        board.then(Countering(owner=self.side, attack=attack) if when == "ask" else attack)


class Counterattack(DiceStep[Board]):
    name = "counterattack"

    side: str
    hex: str
    attackers: tuple[str, ...]
    targets: tuple[str, ...]
    exposed: tuple[str, ...]
    """The targets that can be sunk."""

    def purpose(self) -> str:
        return f"counterattack from {self.hex}"

    def resolve(self, board: Board, roll: Roll) -> bool:
        attackers, targets = board.surviving(self.attackers), board.surviving(self.targets)
        sum_ = add_up(board, attackers, targets, self.hex, "counterattack")
        result, facts = results.read(board.charts.naval, sum_, roll)  # 15.6.3
        board.emit(Counterattacked(side=self.side, hex=self.hex, **facts), "15.6")
        results.inflict_losses(board, board.surviving(self.exposed), result.losses, "sunk")
        deplete(board, result, attackers, targets)
        return True


class Countering(Choice[Board]):
    """15.6.1, for a side that has asked to decide each counterattack."""

    name, rule, accepts = "counter", "15.6.1", (Counter,)

    attack: Counterattack

    def answers(self, board: Board) -> Iterator[Orders]:
        yield [Counter()]
        yield []

    def carry_out(self, board: Board, answer: Orders) -> None:
        if answer:
            board.then(self.attack)

    def question(self, board: Board) -> Mapping[str, object]:
        targets = forces.names(board.surviving(self.attack.targets))
        return {"hex": self.attack.hex, "targets": targets}
