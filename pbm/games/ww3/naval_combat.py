"""15.0 Naval combat, and 15.6 the counterattack."""

from collections.abc import Sequence

from pbm.engine import standing
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.engine.steps import Action, DiceStep, Roll
from pbm.games.ww3 import (
    escorts,
    forces,
    kinds,
    losses,
    naval_strengths,
    pipelines,
    results,
    stations,
    surprise,
    zones,
)
from pbm.games.ww3.board import Board, ids
from pbm.games.ww3.combat import ATTACKED, FOUGHT
from pbm.games.ww3.deeds import Deed
from pbm.games.ww3.kinds import ASW, CD, LAND, MS, NAVAL, SSBN, SUBS
from pbm.games.ww3.orders import Engage, Raid, StandingCounterattack

FIGHTERS = (*escorts.SHIPS, CD, ASW)
_OUT = "leave it out"


def check_can_fight(board: Board, unit: Unit) -> None:
    name = forces.name_of(unit)
    rule = {LAND: "15.5.1", SSBN: "15.2"}.get(kinds.kind(unit), "15.3.1")
    forces.only(rule, "a naval unit that can attack", *FIGHTERS)(unit)
    if stations.ADRIFT in unit.marks:
        raise IllegalOrderError("16.1.1", f"{name} is out of supply", _OUT)
    if not naval_strengths.attack_of(board, unit):
        raise IllegalOrderError("15.4.2", f"{name} cannot attack while it is depleted", _OUT)
    if escorts.charge_of(board, unit):
        raise IllegalOrderError("15.3.2", f"{name} is escorting merchant ships", _OUT)
    if FOUGHT in unit.marks:
        raise IllegalOrderError("15.1", f"{name} has attacked already", "split it: `2x` names two")


def nearest_areas(board: Board, unit: Unit) -> list[str]:
    """15.3.3: the enemy Holding Areas that a unit could raid."""
    areas = sorted({area for foe in board.foes(unit.side) for area in pipelines.areas(board, foe)})
    by_sea = board.ground.by_sea(unit.place, pipelines.REACH)
    far = {
        a: board.map.distance(unit.place, a) if kinds.kind(unit) == ASW else by_sea.get(a)
        for a in areas
    }
    near = {area: n for area, n in far.items() if n is not None and n <= pipelines.REACH}
    return [area for area in near if near[area] == min(near.values())]


def check_can_reach(board: Board, unit: Unit, order: Engage | Raid) -> None:
    check_can_fight(board, unit)
    name = forces.name_of(unit)
    if isinstance(order, Engage) and order.hex not in zones.sea_zone(board, unit):
        raise IllegalOrderError("15.1", f"{order.hex} is not in the zone of {name}", _OUT)
    if isinstance(order, Raid) and order.hex not in (areas := nearest_areas(board, unit)):
        message = f"{order.hex} is not the nearest Holding Area within three hexes of {name}"
        raise IllegalOrderError(
            "15.3.3", message, f"it can raid {listing(areas, 'or')}" if areas else _OUT
        )


def _convoy(board: Board, side: str, order: Engage | Raid) -> list[Unit]:
    """15.3.4. In the first strike there are no escorts (21.1.5)."""
    if not (merchants := board.enemies_at(order.hex, side, MS)):
        return []
    merchants = [unit for unit in merchants if unit.side == merchants[0].side]
    if surprise.is_first_strike(board, side):
        return merchants
    return [*merchants, *escorts.of_area(board, merchants[0].side, order.hex)]


def defenders_of(board: Board, side: str, order: Engage | Raid) -> list[Unit]:
    hex_, convoy = order.hex, _convoy(board, side, order)
    if isinstance(order, Raid):
        units = convoy
    else:
        units = board.enemies_at(hex_, side, *(kind for kind in NAVAL if kind != MS))
        if hex_ not in board.ground.coast | board.ground.restricted:  # 15.2
            units = [unit for unit in units if kinds.kind(unit) not in SUBS or unit in convoy]
        if units and (order.extent or not surprise.is_first_strike(board, side)):  # 15.0, 21.1.5
            units += [unit for unit in convoy if unit not in units and unit.side == units[0].side]
    if not units:
        what = "merchant ships" if isinstance(order, Raid) else "naval units that can be attacked"
        way_out = "subs in the open sea are safe; `raid` is for merchant ships"
        rule = "15.2" if board.enemies_at(hex_, side, *SUBS) else order.rule
        raise IllegalOrderError(rule, f"{hex_} holds no enemy {what}", way_out)
    if any(unit.marks.get(ATTACKED) and unit.place == hex_ for unit in units):
        raise IllegalOrderError(
            "15.0", f"the units in {hex_} have been attacked already", "join the two"
        )
    return units


def _vulnerable(board: Board, attackers: Sequence[Unit], defenders: Sequence[Unit]) -> list[Unit]:
    """15.3.6: aircraft can sink an ASW. One that is escorting falls to any ship but a sub."""
    has_aircraft = any(map(kinds.has_aircraft, attackers))
    has_ships = len(kinds.of(attackers, *SUBS)) < len(attackers)
    is_convoy = bool(kinds.of(defenders, MS))
    return [
        unit
        for unit in defenders
        if kinds.kind(unit) != ASW
        or has_aircraft
        or (has_ships and is_convoy and escorts.charge_of(board, unit))
    ]


class Engaging(Deed):
    name = "engaging"

    number: int
    order: Engage | Raid

    def do(self, board: Board) -> None:
        order, defenders = self.order, defenders_of(board, self.side, self.order)

        def check(unit: Unit) -> None:
            check_can_reach(board, unit, order)
            if len(kinds.of(defenders, ASW)) == len(defenders) and not kinds.has_aircraft(unit):
                message = f"{forces.name_of(unit)} cannot attack an ASW"
                raise IllegalOrderError("15.3.6", message, "only an undepleted Surf-A or ASW can")

        attackers = forces.pick(board, self.side, order.units, check, FIGHTERS)
        sum_ = naval_strengths.add_up(board, attackers, defenders, order.hex, "attack")
        results.check_differential(sum_, "15.4.1")
        board.note(order, results.prospects(board.charts.naval, sum_))
        board.mark(attackers, FOUGHT)
        board.mark([unit for unit in defenders if unit.place == order.hex], ATTACKED)
        board.then(
            SeaFight(
                number=self.number,
                hex=order.hex,
                attackers=ids(attackers),
                defenders=ids(defenders),
            )
        )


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
        sum_ = naval_strengths.add_up(board, attackers, defenders, self.hex, "attack")
        result, facts = results.read(board.charts.naval, sum_, roll)
        vulnerable = _vulnerable(board, attackers, defenders)
        screen = [
            u for u in defenders if u not in vulnerable and escorts.charge_of(board, u) == self.hex
        ]
        absorbed = min(len(screen), result.losses)  # 15.3.6
        about = {
            "side": attackers[0].side,
            "number": self.number,
            "hex": self.hex,
            "absorbed": absorbed,
        }
        board.emit(
            "sea-fight", "15.0", (), None, starts=list(forces.by_place(attackers)), **about, **facts
        )
        losses.inflict(board, vulnerable, result.losses - absorbed, "sunk")
        naval_strengths.deplete(board, result, attackers, defenders)
        if guns := [
            unit
            for unit in kinds.of(defenders, *FIGHTERS)
            if naval_strengths.attack_of(board, unit)
        ]:
            reach = {unit.id: ids(_in_reach(board, unit, attackers, self.hex)) for unit in guns}
            board.then(Riposte(side=guns[0].side, hex=self.hex, reach=reach))  # 15.3.1, 16.1.1
        return True


def _in_reach(board: Board, unit: Unit, attackers: Sequence[Unit], hex_: str) -> list[Unit]:
    """15.6.2, 15.6.4"""
    is_escort = escorts.charge_of(board, unit) == hex_ and not surprise.is_first_strike(
        board, attackers[0].side
    )
    near = (other for other in attackers if is_escort or other.place in zones.sea_zone(board, unit))
    return [other for other in near if not (kinds.kind(unit) in SUBS and kinds.kind(other) == ASW)]


class Riposte(Action[Board]):
    """15.6.1: after losses, the defender's standing order decides."""

    name = "riposte"

    side: str
    hex: str
    reach: dict[str, tuple[str, ...]]
    """For each defender that can fight, the attackers that it could hit."""

    def run(self, board: Board) -> None:
        survivors = board.surviving(sorted(self.reach))
        names = {
            name for unit in ids(survivors) or self.reach for name in self.reach[unit]
        }  # 15.6.5
        targets = board.surviving(sorted(names))
        orders = standing.of_kind(board, self.side, StandingCounterattack)
        when = orders[0].when if orders else "always"
        is_wanted = when == "always" or (
            when == "safe" and not naval_strengths.at_risk(survivors, targets)
        )
        if is_wanted and _vulnerable(board, survivors, targets):
            board.then(
                Counterattack(
                    side=self.side, hex=self.hex, attackers=ids(survivors), targets=ids(targets)
                )
            )


class Counterattack(DiceStep[Board]):
    name = "counterattack"

    side: str
    hex: str
    attackers: tuple[str, ...]
    targets: tuple[str, ...]

    def purpose(self) -> str:
        return f"counterattack from {self.hex}"

    def resolve(self, board: Board, roll: Roll) -> bool:
        attackers, targets = board.surviving(self.attackers), board.surviving(self.targets)
        sum_ = naval_strengths.add_up(board, attackers, targets, self.hex, "counterattack")
        result, facts = results.read(board.charts.naval, sum_, roll)  # 15.6.3
        board.emit("counterattack", "15.6", (), None, side=self.side, hex=self.hex, **facts)
        losses.inflict(board, _vulnerable(board, attackers, targets), result.losses, "sunk")
        naval_strengths.deplete(board, result, attackers, targets)
        return True
