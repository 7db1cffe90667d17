"""11.0, 21.2, 21.3, 21.5 and 21.7 Where a land unit may not go."""

from pbm.engine.letter import IllegalOrderError
from pbm.engine.play import cached
from pbm.engine.position import Unit
from pbm.games.ww3.model import counters, forces
from pbm.games.ww3.model.board import Board, HexSet
from pbm.games.ww3.model.counters import LAND, SD, TROOPS
from pbm.games.ww3.model.scenario import NEUTRAL, WEST, Limit


def _limit(board: Board, unit: Unit) -> Limit | None:
    if counters.kind(unit) == SD:
        return Limit(rule="9.1.3")
    limit = board.nation(unit).limit if counters.kind(unit) == LAND else None
    return limit if limit and board.scenario.uses(limit.rule) else None


@cached
def _beyond(board: Board, nation: str, limit: Limit) -> HexSet:
    if limit.columns:
        first, last = limit.columns
        return frozenset(
            hex_ for hex_ in board.ground.land if not first <= board.map.column(hex_) <= last
        )
    own = board.scenario.nations[nation].countries
    return board.ground.land - board.ground.within(*own, *limit.countries)


def beyond_its_limit(board: Board, unit: Unit) -> HexSet:
    limit = _limit(board, unit)
    return _beyond(board, counters.nation(unit), limit) if limit else frozenset()


def may_invade(board: Board, side: str) -> bool:
    return side != WEST or not board.scenario.uses("21.5.A")  # 11.0, 21.5


def closed_to(board: Board, unit: Unit) -> HexSet:
    """Only troops invade."""
    is_invader = may_invade(board, unit.side) and counters.kind(unit) in TROOPS
    return beyond_its_limit(board, unit).union(() if is_invader else board.neutral_land())


def defended(board: Board, unit: Unit) -> HexSet:
    """The hexes in which it cannot appear. Troops drive ships out, and a supply unit cannot."""
    troops = board.troop_hexes(*board.foes(unit.side), NEUTRAL)
    return troops if counters.kind(unit) in TROOPS else troops | board.enemy_ship_hexes(unit.side)


def occupied(board: Board, unit: Unit) -> HexSet:
    """5.2, 8.7.1: the hexes into which it can neither move nor retreat."""
    if board.predates(2):
        return defended(board, unit)
    return board.enemy_hexes(unit.side) | board.troop_hexes(NEUTRAL)


def _check_neutrality(board: Board, unit: Unit, hex_: str) -> None:
    if hex_ in board.neutral_land() and hex_ in closed_to(board, unit):
        country = board.ground.country[hex_]
        is_armed = not board.troop_hexes(NEUTRAL).isdisjoint(board.ground.within(country))
        message = f"{forces.name_of(unit)} may not invade {country}, which is neutral"
        raise IllegalOrderError("21.5" if is_armed else "11.0", message, f"keep out of {hex_}")


def check_may_enter(board: Board, unit: Unit, hex_: str) -> None:
    if hex_ not in board.ground.land:
        raise IllegalOrderError("5.0", f"{hex_} is sea", "keep to the land")
    if (limit := _limit(board, unit)) and hex_ in beyond_its_limit(board, unit):
        where = board.ground.country[hex_]
        if limit.columns:
            where = "a hex outside columns {} to {}".format(*limit.columns)
        message = f"{forces.name_of(unit)} may not enter {hex_}, in {where}"
        raise IllegalOrderError(limit.rule, message, "leave it out, or choose another hex")
    _check_neutrality(board, unit, hex_)


def check_may_attack(board: Board, unit: Unit, hex_: str) -> None:
    limit = _limit(board, unit)
    if limit and limit.binds_attacks and hex_ in beyond_its_limit(board, unit):
        message = f"{forces.name_of(unit)} may not attack into {board.ground.country[hex_]}"
        raise IllegalOrderError(limit.rule, message, "leave it out")
    if not may_invade(board, unit.side):
        _check_neutrality(board, unit, hex_)
