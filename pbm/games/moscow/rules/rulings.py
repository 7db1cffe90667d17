"""A referee's ruling. It needs no movement points, but must leave a position that could arise."""

from pbm.engine import events
from pbm.engine.figures import some_of
from pbm.engine.interventions import Ruling
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.games.moscow.model.board import ELIMINATED, UNPLACED, Board, clearing
from pbm.games.moscow.model.counters import Mark
from pbm.games.moscow.model.scenario import NEUTRAL
from pbm.games.moscow.rules import special_units, stacking, victory
from pbm.games.moscow.rules.air import airbases
from pbm.games.moscow.rules.movement import transport
from pbm.wargame.rulings import check_set_up, check_verb


def apply(board: Board, ruling: Ruling) -> None:
    unit = board.unit(ruling.unit)
    is_gone = unit.place == ELIMINATED
    check_verb(ruling, "has been eliminated", "has not been eliminated", is_gone=is_gone)
    check_set_up(is_over=not board.position.at(UNPLACED))
    if ruling.verb == "remove":
        aboard = special_units.decks(board, unit.place).get(unit.id)  # 13.13
        board.eliminate(board.surviving(filter(None, (unit.id, aboard))), "", "ruling")
        return
    _check_place(board, unit, ruling.place)
    stale = Mark.LEFT, Mark.RANGED, Mark.RESTING, Mark.MISSION, Mark.TIER, Mark.FELL
    changes = clearing([unit], *stale)
    aboard = special_units.decks(board, unit.place).get(unit.id)  # 13.12
    changes += [events.place(name, ruling.place) for name in filter(None, (unit.id, aboard))]
    board.change(*changes)
    if board.counter(unit).is_land and unit.side != NEUTRAL:
        victory.capture(board, unit.side, ruling.place)


def _check_place(board: Board, unit: Unit, place: str) -> None:
    if board.is_air(unit):
        if place not in (bases := airbases.friendly_bases(board, unit)):
            message = f"{place} is not an airbase open to {unit.id}"
            raise IllegalOrderError("6.41", message, f"name {some_of(bases)}")
    elif special_units.is_ship(board, unit):
        if place not in board.ground.sea or not board.ground.is_eastern(place):
            message = f"{place} is not sea on an eastern map"
            raise IllegalOrderError("13.11", message, "name a hex that is")
    elif place in board.scenario.grid:
        transport.check_box_is_open(board, unit, place)
    elif place not in board.map.hexes:
        raise IllegalOrderError("5.32", f"{place} is off the map", "name a hex")
    else:
        board.ground.check_land(place, "5.32")
        if (board.home_side(place) == NEUTRAL) != (unit.side == NEUTRAL):
            message = f"{unit.id} would cross a neutral's border"
            raise IllegalOrderError("16.12", message, "only a letter can violate a neutral")
    if place in board.map.hexes:
        if others := [other.id for other in board.position.at(place) if other.side != unit.side]:
            raise IllegalOrderError("5.12", f"{place} holds {others[0]}", "move that unit first")
        stacking.check_room(board, place, [unit])
