"""13.1 and 13.4 to 13.6 Naval units, Samurai, hovercraft and cruise missile brigades."""

from collections.abc import Iterable, Sequence

from pbm.engine import events
from pbm.engine.grid.paths import Links, spread
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.engine.steps import Action
from pbm.games.moscow.model.board import Board, names
from pbm.games.moscow.model.charts import POINT
from pbm.games.moscow.model.counters import Mark
from pbm.games.moscow.model.events import Converted, Moved
from pbm.games.moscow.model.orders import Convert, Sail
from pbm.games.moscow.rules import weather

NO_ENTRY = ("broken", "rough", "urban")  # 13.52
SUPPLIED_BY_SEA = ("US", "CA", "JP")  # 13.54


def is_ship(board: Board, unit: Unit) -> bool:
    return board.kind(unit) == "naval"


def ships_at(board: Board, hex_: str) -> list[Unit]:
    return [unit for unit in board.position.at(hex_) if is_ship(board, unit)]


def hostile_ships(board: Board, side: str) -> set[str]:
    """The hexes that hold enemy naval units."""
    return {ship.place for foe in board.foes(side) for ship in board.ships(foe)}


def own_air(board: Board, ship: Unit) -> str:
    return board.scenario.force_of[ship.id].carries


def comes_on_deck(board: Board, unit: Unit) -> bool:
    return board.scenario.force_of[unit.id].via == "deck"


def bases_for(board: Board, unit: Unit) -> list[str]:
    """13.12, 22.6: the hexes of the naval units on which an air unit may be based."""
    is_open = board.special.any_fighter_boards
    may_board = board.kind(unit) != "bomber" if is_open else comes_on_deck(board, unit)
    return sorted({ship.place for ship in board.ships(unit.side)}) if may_board else []


def decks(board: Board, hex_: str) -> dict[str, str]:
    """The air unit on each naval unit in a hex: its own, or else the next by name."""
    ships, air = ships_at(board, hex_), names(board.air_at(hex_))
    own = {ship.id: own_air(board, ship) for ship in ships if own_air(board, ship) in air}
    free = (ship.id for ship in ships if ship.id not in own)
    return own | dict(zip(free, (name for name in air if name not in own.values()), strict=False))


def waters(board: Board, start: str) -> list[str]:
    """13.11: all the sea that can be reached from a hex without leaving the eastern sheets."""
    ground = board.ground

    def onward(here: str) -> list[str]:
        return [t for t in board.map.neighbours[here] if t in ground.sea and ground.is_eastern(t)]

    return list(spread([start], onward))


def sail_ships(board: Board, side: str, orders: Sequence[Sail], *, alone: bool = False) -> None:
    """The naval units among those that the orders name. `alone`: no Marines sail in this phase."""
    sailed: set[str] = set()
    for order in orders:
        for name in (name for name in order.units if alone or is_ship(board, board.unit(name))):
            with board.judging(order):
                ship = board.in_play(side, name, "13.11")
                if not is_ship(board, ship):
                    message = f"{name} is not a naval unit, and cannot sail in this phase"
                    raise IllegalOrderError("13.81", message, "sail it in your movement letter")
                _check_voyage(board, ship, order.hex, sailed)
                sailed.add(name)
                units = list(filter(None, (name, decks(board, ship.place).get(name))))
                changes = [events.place(each, order.hex) for each in units]
                event = Moved(units=units, start=ship.place, path=[order.hex], how="sailed")
                board.emit(event, "13.11", changes)


def with_air(board: Board, unit: Unit) -> list[str]:
    """13.12: the units that come into play when this one does."""
    return [unit.id, own_air(board, unit)] if is_ship(board, unit) else [unit.id]


def _check_voyage(board: Board, ship: Unit, hex_: str, sailed: set[str]) -> None:
    if ship.id in sailed or hex_ == ship.place:
        message = f"{ship.id} is at {ship.place} already, or has two moves"
        raise IllegalOrderError("13.11", message, "drop this line")
    if hex_ not in waters(board, ship.place):
        message = f"no way by the all-sea hexes of the NE and SE maps takes {ship.id} to {hex_}"
        raise IllegalOrderError("13.11", message, "choose another hex")


def is_samurai(unit: Unit) -> bool:
    return Mark.SAMURAI in unit.marks


def can_convert(board: Board, unit: Unit) -> bool:
    is_fit = (board.nation(unit), board.kind(unit)) == ("JP", "mechanized")
    return is_fit and not is_samurai(unit)


def convert(board: Board, side: str, orders: Sequence[Convert]) -> None:
    for order in orders:
        for name in order.units:
            with board.judging(order):
                if not can_convert(board, board.in_play(side, name, "13.4")):
                    message = f"{name} is not a Japanese mechanized division, or is Samurai already"
                    raise IllegalOrderError("13.4", message, "leave it out")
                board.emit(Converted(unit=name), "13.4", [events.mark(name, Mark.SAMURAI)])


def doomed_samurai(attackers: Sequence[Unit], result: str) -> tuple[str, ...]:
    """Nothing but a De saves a Samurai that has attacked."""
    return () if result == "De" else tuple(unit.id for unit in attackers if is_samurai(unit))


class Sacrifice(Action[Board]):
    """After retreats and losses: until then a Samurai has its zone, and can pay for an exchange."""

    name = "sacrifice"
    units: tuple[str, ...]

    def run(self, board: Board) -> None:
        board.eliminate(board.surviving(self.units), "13.4", "samurai")


def is_hovercraft(board: Board, unit: Unit) -> bool:
    return board.kind(unit) == "hovercraft"


def hovercraft_exits(board: Board, *units: Unit) -> Links:
    """The hexsides across which all of some units can attack, retreat or trace supply (13.53)."""
    all_hover = bool(units) and all(is_hovercraft(board, unit) for unit in units)
    return board.ground.hover_exits if all_hover else board.ground.exits


def barred_to_hovercraft(board: Board, units: Iterable[Unit], place: str) -> bool:
    hex_ = board.map.hexes.get(place)
    return bool(hex_ and hex_.terrain in NO_ENTRY and any(is_hovercraft(board, u) for u in units))


def check_terrain(board: Board, unit: Unit, place: str) -> None:
    if barred_to_hovercraft(board, [unit], place):
        message = f"{unit.id} is a hovercraft, and {place} is {board.map.hexes[place].terrain}"
        raise IllegalOrderError("13.52", message, "keep out of broken, rough and urban hexes")


def terrain_costs(board: Board, hexes: Iterable[str]) -> dict[str, int]:
    """13.52, 13.53: one point for each of these that it can enter, by land or by sea."""
    ground = board.ground
    return {
        hex_: POINT * weather.going(board, hex_)
        for hex_ in hexes
        if hex_ in ground.sea
        or (hex_ in ground.land and board.map.hexes[hex_].terrain not in NO_ENTRY)
    }


def is_supplied_by_sea(board: Board, unit: Unit) -> bool:
    """13.54"""
    return (
        is_hovercraft(board, unit)
        and board.nation(unit) in SUPPLIED_BY_SEA
        and board.ground.is_eastern(unit.place)
        and "coast" in board.map.hexes[unit.place].features
    )


def is_missile_brigade(board: Board, unit: Unit) -> bool:
    return board.kind(unit) == "cruise missile"


def _is_supporting(board: Board, brigade: Unit, attackers: Sequence[Unit]) -> bool:
    beside = (unit for unit in attackers if unit.place == brigade.place and not board.mission(unit))
    return any(board.counter(unit).attack for unit in beside)


def missile_shift(board: Board, attackers: Sequence[Unit]) -> int:
    """13.63: one column for each brigade that is stacked with an attacking land unit."""
    brigades = (unit for unit in attackers if is_missile_brigade(board, unit))
    return sum(_is_supporting(board, brigade, attackers) for brigade in brigades)


def check_supports(board: Board, unit: Unit, attackers: Sequence[Unit]) -> None:
    if is_missile_brigade(board, unit) and not _is_supporting(board, unit, attackers):
        message = f"{unit.id} is not stacked with a land unit that makes this attack"
        raise IllegalOrderError("13.63", message, f"add one from {unit.place}, or leave it out")
