"""15.0 to 15.5 Naval combat."""

from collections.abc import Sequence

from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.order_steps import OrderStep
from pbm.engine.position import Unit
from pbm.engine.steps import DiceStep, Roll
from pbm.games.ww3 import (
    counterattacks,
    escorts,
    forces,
    kinds,
    losses,
    naval_strengths,
    pipelines,
    results,
    surprise,
    zones,
)
from pbm.games.ww3.board import Board, ids
from pbm.games.ww3.kinds import ASW, CD, LAND, MS, NAVAL, SSBN, SUBS, Mark
from pbm.games.ww3.model.events import FoughtAtSea
from pbm.games.ww3.orders import Engage, Raid

FIGHTERS = (*escorts.SHIPS, CD, ASW)
_OUT = "leave it out"


def check_can_fight(board: Board, unit: Unit) -> None:
    name = forces.name_of(unit)
    rule = {LAND: "15.5.1", SSBN: "15.2"}.get(kinds.kind(unit), "15.3.1")
    forces.only(rule, "a naval unit that can attack", *FIGHTERS)(unit)
    if Mark.ADRIFT in unit.marks:
        raise IllegalOrderError("16.1.1", f"{name} is out of supply", _OUT)
    if not naval_strengths.attack_of(board, unit):
        raise IllegalOrderError("15.4.2", f"{name} cannot attack while it is depleted", _OUT)
    if escorts.charge_of(board, unit):
        raise IllegalOrderError("15.3.2", f"{name} is escorting merchant ships", _OUT)
    if Mark.FOUGHT in unit.marks:
        raise IllegalOrderError("15.1", f"{name} has attacked already", "split it: `2x` names two")


def nearest_areas(board: Board, unit: Unit) -> list[str]:
    """15.3.3: the enemy Holding Areas that a unit could raid."""
    areas = sorted({area for foe in board.foes(unit.side) for area in pipelines.areas(board, foe)})
    if kinds.kind(unit) == ASW:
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
    if all(kinds.kind(other) == ASW for other in defenders) and not kinds.has_aircraft(unit):
        message = f"{forces.name_of(unit)} cannot attack an ASW"
        raise IllegalOrderError("15.3.6", message, "only an undepleted Surf-A or ASW can")


def _convoy(board: Board, side: str, hex_: str) -> list[Unit]:
    """15.3.4. In the first strike there are no escorts (21.1.5)."""
    if not (merchants := board.enemies_at(hex_, side, MS)):
        return []
    foe = merchants[0].side
    guards = [] if surprise.is_first_strike(board, side) else escorts.of_area(board, foe, hex_)
    return [*board.at(hex_, foe, MS), *guards]


def _warships(board: Board, side: str, hex_: str, convoy: Sequence[Unit]) -> list[Unit]:
    units = board.enemies_at(hex_, side, *(kind for kind in NAVAL if kind != MS))
    if hex_ not in board.ground.coast | board.ground.restricted:  # 15.2, 15.3.5
        units = [unit for unit in units if kinds.kind(unit) not in SUBS or unit in convoy]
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
        sum_ = naval_strengths.add_up(board, attackers, defenders, order.hex, "attack")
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
        sum_ = naval_strengths.add_up(board, attackers, defenders, self.hex, "attack")
        result, facts = results.read(board.charts.naval, sum_, roll)
        exposed = naval_strengths.vulnerable(board, attackers, defenders)
        guards = (unit for unit in defenders if escorts.charge_of(board, unit) == self.hex)
        absorbed = min(sum(unit not in exposed for unit in guards), result.losses)  # 15.3.6
        facts |= {"side": attackers[0].side, "starts": list(forces.by_place(attackers))}
        fought = FoughtAtSea(number=self.number, hex=self.hex, absorbed=absorbed, **facts)
        board.tell(fought, "15.0")
        losses.inflict(board, exposed, result.losses - absorbed, "sunk")
        naval_strengths.deplete(board, result, attackers, defenders)
        counterattacks.offer(board, attackers, defenders, self.hex)
        return True
