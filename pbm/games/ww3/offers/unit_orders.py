"""Where each force can go."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

from pbm.engine.letter import allows
from pbm.engine.offers import Alert, UnitOrder, gathered
from pbm.engine.order_steps import OrderStep
from pbm.engine.paths import spread
from pbm.engine.position import Unit
from pbm.games.ww3 import (
    amphibious,
    forces,
    kinds,
    naval_movement,
    neutrals,
    overruns,
    pipelines,
    reinforcements,
    restrictions,
    setup,
    strategic,
    zones,
)
from pbm.games.ww3.board import POOL, Board
from pbm.games.ww3.kinds import ASW, FLEETS, LAND, NAVAL, SUPPLY, TROOPS
from pbm.games.ww3.movement import March
from pbm.games.ww3.orders import Overrun, Ship

_STACKING = "Stacking is not counted."
_RATIOS = "The range, and the ships that must stay in port, are not counted (12.1)."


def _can(board: Board, *steps: OrderStep[Board]) -> bool:
    trial = board.scratch()
    return all(allows(step.do, trial) for step in steps)


def _offered(unit_orders: Iterable[UnitOrder]) -> Iterator[UnitOrder]:
    return (unit_order for unit_order in unit_orders if unit_order.places)


def invasions(board: Board, hexes: Iterable[str]) -> list[str]:
    return [f"{told} (21.5)" for hex_ in hexes if (told := neutrals.violation(board, hex_))]


def _alerts(board: Board, paths: Mapping[str, Sequence[str]]) -> list[Alert]:
    return gathered({goal: invasions(board, path) for goal, path in paths.items()})


def _stacking(unit: Unit) -> str:
    return _STACKING if kinds.kind(unit) in TROOPS else ""


def of_setup(board: Board, side: str) -> Iterator[UnitOrder]:
    line = "place {units} {hex}"
    for name, (unit, *_) in forces.grouped(board.at(POOL, side)).items():
        yield UnitOrder(
            name, "place", line, setup.places_for(board, unit), estimate=_stacking(unit)
        )
    for name, (unit, *_) in forces.grouped(board.on_map(side, *FLEETS)).items():
        if setup.may_go_on_station(board, unit):
            yield UnitOrder(name, "place", line, _waters(board, unit), estimate=_RATIOS)


def of_production(board: Board, side: str) -> Iterator[UnitOrder]:
    for name, (unit, *_) in forces.grouped(reinforcements.waiting(board, side)).items():
        if places := reinforcements.places_for(board, unit):
            yield UnitOrder(name, "enter", "enter {units} {hex}", places, estimate=_stacking(unit))


def _waters(board: Board, unit: Unit) -> list[str]:
    closed = naval_movement.closed_to(board, [unit])
    reach = board.ground.by_sea(unit.place, naval_movement.range_of(unit), closed)
    return sorted(reach.keys() - {unit.place})


def at_sea(board: Board, side: str) -> Iterator[UnitOrder]:
    areas = pipelines.areas(board, side)
    for name, (unit, *_) in forces.grouped(board.on_map(side, *NAVAL)).items():
        sail = partial(UnitOrder, name, "sail", "sail {units} to {hex}")
        if kinds.kind(unit) == ASW:
            guarded = sorted(zones.sea_zone(board, unit).intersection(areas))
            line = "escort {hex} with {units}"
            yield from _offered(
                [
                    sail([h for h in naval_movement.airfields(board, unit) if h != unit.place]),
                    UnitOrder(name, "escort", line, guarded, stays=True, spends=True),
                ]
            )
        elif allows(naval_movement.check_can_sail, unit):
            estimate = _RATIOS if kinds.kind(unit) in FLEETS else ""
            yield from _offered([sail(_waters(board, unit), estimate=estimate)])


def on_land(board: Board, side: str) -> Iterator[UnitOrder]:
    for name, units in forces.grouped(board.on_map(side, *TROOPS, SUPPLY)).items():
        unit = units[0]
        rails = strategic.stations(board, unit, strategic.HEXES_BY_LAND).keys() - {unit.place}
        limit = f"Only {strategic.POINTS_BY_LAND} points go by rail in a turn. {_STACKING}"
        line = "rail {units} to {hex}"
        rail = UnitOrder(name, "rail", line, sorted(rails), estimate=limit, spends=True)
        by_sea = _assault(board, name, unit), _ship(board, name, unit)
        yield from _offered([_move(board, name, unit), _overrun(board, name, units), rail, *by_sea])


def _move(board: Board, name: str, unit: Unit) -> UnitOrder:
    """A path into or across a neutral is spelt out, since `to` might take another."""
    march = March(board, unit)
    paths, neutral = march.destinations(), board.neutral_land()
    plain = march.destinations(neutral)
    via = {goal: "to" if goal in plain else " ".join(path[:-1]) for goal, path in paths.items()}
    line, alerts = "move {units} {hex}", _alerts(board, paths | plain)
    return UnitOrder(name, "move", line, sorted(paths), via, estimate=_STACKING, alerts=alerts)


def _overrun(board: Board, name: str, units: Sequence[Unit]) -> UnitOrder:
    unit, via = units[0], {}
    near = spread([unit.place], board.ground.exits.__getitem__, March(board, unit).allowance)
    for hex_ in sorted(near) if kinds.kind(unit) == LAND else ():
        if len(board.others_at(hex_, unit.side, *TROOPS)) != 1:
            continue
        if path := March(board, unit, (hex_,)).destinations().get(hex_):
            order = Overrun(path=path, units=(name,))
            if _can(board, overruns.Overrunning(side=unit.side, order=order, victims=(hex_,))):
                via[hex_] = " ".join(path[:-1])
    estimate = f"Fewer than the whole force may fall short of +{overruns.DIFFERENTIAL}."
    alerts = _alerts(board, {hex_: [*way.split(), hex_] for hex_, way in via.items()})
    line = "overrun {hex} with {units}"
    return UnitOrder(name, "overrun", line, list(via), via, estimate=estimate, alerts=alerts)


def _assault(board: Board, name: str, unit: Unit) -> UnitOrder:
    side, beaches = unit.side, []
    boats = len(amphibious.boats_at(board, side, unit.place))
    if boats and allows(amphibious.check_can_embark, unit):
        closed = amphibious.closed_waters(board, side)
        offshore = board.ground.by_sea(unit.place, amphibious.RANGE - 1, closed)
        coast = {there for here in offshore for there in board.ground.lanes[here]} - {unit.place}
        beaches = [
            hex_
            for hex_ in sorted(coast & board.ground.coast)
            if allows(amphibious.check_beach, board, side, hex_)
            and allows(restrictions.check_may_enter, board, unit, hex_)
            and not board.others_at(hex_, side, *TROOPS)
            and (kinds.kind(unit) == LAND or board.holds(side, hex_))
        ]
    estimate = f"The amphibious units here carry {boats}. {_STACKING}"
    line, alerts = "assault {hex} with {units}", _alerts(board, {h: [h] for h in beaches})
    return UnitOrder(name, "assault", line, beaches, estimate=estimate, alerts=alerts)


def _ship(board: Board, name: str, unit: Unit) -> UnitOrder:
    side, ports = unit.side, board.ports(unit.side)

    def can_reach(port: str) -> bool:
        order = Ship(units=(f"1x{name}",), hex=port)
        kinds_ = strategic.TurningDown, strategic.Redeploying
        return _can(board, *(kind(side=side, number=1, order=order) for kind in kinds_))

    is_linked = unit.place in ports and pipelines.areas(board, side)
    ends = ports - restrictions.closed_to(board, unit) - {unit.place} if is_linked else ()
    estimate = f"Each point needs a merchant ship in every Holding Area. {_STACKING}"
    goals = list(filter(can_reach, sorted(ends)))
    return UnitOrder(name, "ship", "ship {units} to {hex}", goals, estimate=estimate, spends=True)
