"""Critical Losses, and Surrender."""

from pbm.engine import events
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.games.gulf.model import events as told
from pbm.games.gulf.model.board import ELIMINATED, REMOVED, Board
from pbm.games.gulf.model.scenario import NATO, foe

SHAKEN, DEMORALIZED = "shaken", "demoralized"
_OUT = "leave it out"


def of(board: Board, unit: Unit) -> str | None:
    state: str | None = board.track(f"morale:{board.code(unit)}")
    return state


def losses(board: Board, nation: str) -> int:
    return board.points(u for u in board.position.at(ELIMINATED) if board.code(u) == nation)


def _state(board: Board, nation: str) -> str | None:
    strain = losses(board, nation)
    if board.track("kurdistan") == NATO:
        strain += board.scenario.nations[nation].kurdish_dismay
    if strain >= board.charts.demoralized[nation]:
        return DEMORALIZED
    return SHAKEN if strain >= board.charts.shaken[nation] else None


def _disband_those_abroad(board: Board, nation: str) -> None:
    on_map = (unit for unit in board.of_nation(nation) if unit.place in board.map.hexes)
    board.eliminate([unit for unit in on_map if not board.is_at_home(unit)], "Demoralized", REMOVED)


def determine(board: Board) -> None:
    for nation in (code for code in board.charts.shaken if code in board.scenario.nations):
        if (before := board.track(f"morale:{nation}")) == DEMORALIZED:
            _disband_those_abroad(board, nation)
        elif (state := _state(board, nation)) and state != before:
            changes, lost = [events.track(f"morale:{nation}", state)], losses(board, nation)
            event = told.Morale(nation=nation, result=state, lost=lost)
            board.emit(event, "Critical Losses", changes)


def check_will_attack(board: Board, unit: Unit, hex_: str) -> None:
    if of(board, unit) == DEMORALIZED:
        raise IllegalOrderError("Demoralized", f"the nation of {unit.id} is demoralized", _OUT)
    if of(board, unit) == SHAKEN and not (board.is_at_home(unit) and board.is_at_home(unit, hex_)):
        message = f"the nation of {unit.id} is shaken, and attacks only within its own borders"
        raise IllegalOrderError("Shaken", message, _OUT)


def must_go_home(board: Board, unit: Unit) -> bool:
    """It is abroad, and its nation is demoralized or will be found so on this turn."""
    code = board.code(unit)
    if code not in board.charts.shaken or board.is_at_home(unit):
        return False
    return DEMORALIZED in (of(board, unit), _state(board, code))


def has_surrendered(board: Board, nation: str) -> bool:
    return bool(board.track(f"surrendered:{nation}"))


def _is_overrun(board: Board, country: str, enemy: str) -> bool:
    towns = board.ground.within(country) & (board.cities() | board.ground.ports)
    return {board.holder(town) for town in towns} == {enemy}


def take_surrenders(board: Board, side: str) -> None:
    for code, nation in board.scenario.nations.items():
        is_fighting = board.side_of(code) == side and not has_surrendered(board, code)
        if nation.surrenders and is_fighting and _is_overrun(board, nation.country, foe(side)):
            changes = [events.track(f"surrendered:{code}", True)]
            board.emit(told.Surrendered(nation=code), "Surrender", changes)
            board.eliminate(board.of_nation(code), "Surrender", REMOVED)
