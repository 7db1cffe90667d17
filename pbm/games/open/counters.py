"""A gamebox's counters, which any side may put anywhere."""

from collections.abc import Iterator, Sequence

from pbm.engine import events
from pbm.engine.events import Event, Public
from pbm.engine.letter import IllegalOrderError
from pbm.engine.offers import Offers, UnitOrder
from pbm.engine.position import Unit
from pbm.engine.view import Trace, UnitView
from pbm.engine.world import Row, World
from pbm.errors import did_you_mean
from pbm.games.open.orders import AS_WORDS, Flip, Move, Remove
from pbm.games.open.table import COUNTERS, Table
from pbm.wargame.places import Gazetteer
from pbm.wargame.views import on_the_map, symbol_for

OFF_MAP, ELIMINATED, NEUTRAL = "off-map", "eliminated", "neutral"
_REDUCED = "reduced"


class CounterMoved(Public):
    side: str
    unit: str
    owner: str
    start: str
    place: str


class CounterFlipped(Public):
    side: str
    unit: str
    is_reduced: bool


def rows_of(world: World) -> Sequence[Row]:
    return world.chart(COUNTERS).rows if world.has_chart(COUNTERS) else ()


def _cell(row: Row, column: str) -> str:
    return row.cells[column].value if column in row.cells else ""


def set_up(table: Table) -> None:
    """One whose `start` is not a single hex, or that has a `turn`, waits off the map."""
    world, places = table.world, Gazetteer(table.world.map)

    def start(text: str) -> str:
        try:
            hexes = places.hexes(text.removesuffix(_REDUCED).removeprefix(OFF_MAP))
        except ValueError as error:
            raise ValueError(f"is no place: {error}") from None
        return min(hexes) if len(hexes) == 1 else OFF_MAP

    def owner(text: str) -> str:
        if text and text.casefold() not in (*world.sides, NEUTRAL):
            raise ValueError(f"is not one of the sides: {', '.join(world.sides)}")
        return text.casefold() or NEUTRAL

    changes = []
    for row in rows_of(world):
        place = world.chart(COUNTERS).read(row, "start", start)
        side = world.chart(COUNTERS).read(row, "side", owner)
        place = OFF_MAP if _cell(row, "turn") not in ("", "0") else place
        changes.append(events.create(row.name, side, row.name, place))
        changes += [events.mark(row.name, _REDUCED)] * _cell(row, "start").endswith(_REDUCED)
    table.change(*changes)


def _unit(table: Table, word: str) -> Unit:
    units = table.position.units
    if name := next((name for name in units if name.casefold() == word.casefold()), None):
        return units[name]
    hint = did_you_mean(word, units) or AS_WORDS
    raise IllegalOrderError("", f"there is no counter '{word}'", hint.removeprefix("; "))


def _place(table: Table, word: str) -> str:
    hexmap = table.world.map
    if word.casefold().replace(" ", "-") == OFF_MAP:
        return OFF_MAP
    towns = (n for n, hex_ in hexmap.hexes.items() if hex_.name.casefold() == word.casefold())
    if len(hexes := hexmap.meant_by(word) or list(towns)) != 1:
        message = f"'{word}' is {' or '.join(hexes) or 'not on the map'}"
        raise IllegalOrderError("", message, f"name one hex, or `{OFF_MAP}`")
    return hexes[0]


def put(table: Table, side: str, unit: Unit, place: str) -> None:
    moved = CounterMoved(side=side, unit=unit.id, owner=unit.side, start=unit.place, place=place)
    table.emit(moved, "", [events.place(unit.id, place)])


def carry_out(table: Table, side: str, order: Move | Remove | Flip) -> None:
    for unit in {unit.id: unit for unit in (_unit(table, w) for w in order.units)}.values():
        if isinstance(order, Flip):
            is_reduced = _REDUCED not in unit.marks
            flipped = CounterFlipped(side=side, unit=unit.id, is_reduced=is_reduced)
            table.emit(flipped, "", [events.mark(unit.id, _REDUCED, is_reduced or None)])
        else:
            place = _place(table, order.place) if isinstance(order, Move) else ELIMINATED
            put(table, side, unit, place)


def roster(table: Table) -> list[UnitView]:
    return [_view(table, table.unit(row.name), row) for row in rows_of(table.world)]


def _view(table: Table, unit: Unit, row: Row) -> UnitView:
    is_reduced = _REDUCED in unit.marks
    face = "reduced " if is_reduced and "reduced attack" in row.cells else ""
    figures = [_cell(row, column) for column in (f"{face}attack", f"{face}defense", "movement")]
    attack, defense = (int(text) if text.isdecimal() else None for text in figures[:2])
    return UnitView(
        id=unit.id,
        side=unit.side,
        nation=unit.id.partition("-")[0],
        kind=_cell(row, "type") or "counter",
        hex=unit.place if unit.place in table.world.map.hexes else None,
        place=unit.place,
        attack=attack,
        defense=defense,
        strengths="-".join(filter(None, figures)),
        notes=tuple(filter(None, (_cell(row, "name"), "flipped" * is_reduced))),
        symbol=symbol_for(_cell(row, "type").lower()),
        is_reduced=is_reduced,
        counter=unit.counter,
    )


def traces(table: Table, told: Sequence[Event]) -> Iterator[Trace]:
    moves = (event.facts for event in told if event.kind == CounterMoved.stored_as)
    found = (
        Trace("elimination", move["owner"], (move["start"],))
        if move["place"] == ELIMINATED
        else Trace("move", move["owner"], (move["start"], move["place"]))
        for move in moves
    )
    return on_the_map(found, table.world.map.hexes)


def offers(table: Table) -> Offers:
    """Each has a line of its own, which no mail program will wrap."""
    places, unit_orders = (*table.world.map.hexes, OFF_MAP), []
    for name, unit in table.position.units.items():
        unit_orders.append(UnitOrder(name, "move", f"move {name} to {{hex}}", places))
        if unit.place in table.world.map.hexes:
            unit_orders += (UnitOrder(name, verb, f"{verb} {name}") for verb in ("flip", "remove"))
    return Offers(unit_orders, typed="Your own words, rolls and seals go under Type.")
