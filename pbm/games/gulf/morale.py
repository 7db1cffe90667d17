"""Critical Losses, and Surrender."""

from pbm.engine import events
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.games.gulf.board import ELIMINATED, REMOVED, Board
from pbm.games.gulf.scenario import foe

SHAKEN, DEMORALIZED = "shaken", "demoralized"
TURKISH_DISMAY = 5
"""What the US Kurdistan card takes from both of Turkey's levels."""


def of(board: Board, unit: Unit) -> str | None:
    state: str | None = board.track(f"morale:{board.code(unit)}")
    return state


def losses(board: Board, nation: str) -> int:
    return board.points(
        unit for unit in board.position.at(ELIMINATED) if board.code(unit) == nation
    )


def _state(board: Board, nation: str) -> str | None:
    lost = losses(board, nation) + TURKISH_DISMAY * (
        nation == "TK" and board.track("kurdistan") == "nato"
    )
    if lost >= board.charts.demoralized[nation]:
        return DEMORALIZED
    return SHAKEN if lost >= board.charts.shaken[nation] else None


def determine(board: Board) -> None:
    for nation in (code for code in board.charts.shaken if code in board.scenario.nations):
        if (before := board.track(f"morale:{nation}")) == DEMORALIZED:
            on_map = (unit for unit in board.of_nation(nation) if unit.place in board.map.hexes)
            board.eliminate(
                [unit for unit in on_map if not board.is_at_home(unit)], "Demoralized", REMOVED
            )
        elif (state := _state(board, nation)) and state != before:
            change = events.track(f"morale:{nation}", state)
            board.emit(
                "morale",
                "Critical Losses",
                [change],
                nation=nation,
                result=state,
                lost=losses(board, nation),
            )


def check_will_attack(board: Board, unit: Unit, hex_: str) -> None:
    if of(board, unit) == DEMORALIZED:
        raise IllegalOrderError(
            "Demoralized", f"the nation of {unit.id} is demoralized", "leave it out"
        )
    if of(board, unit) == SHAKEN and not (board.is_at_home(unit) and board.is_at_home(unit, hex_)):
        message = f"the nation of {unit.id} is shaken, and attacks only within its own borders"
        raise IllegalOrderError("Shaken", message, "leave it out")


def check_heads_home(board: Board, unit: Unit, goal: str) -> None:
    """A demoralized unit that moves must get nearer to its own country, or stay in it."""
    home = board.ground.within(board.nation(unit).country)
    if (
        of(board, unit) != DEMORALIZED
        or goal in home
        or not home
        or unit.place not in board.map.hexes
    ):
        return
    before, after = (
        min(board.map.distance(place, hex_) for hex_ in home) for place in (unit.place, goal)
    )
    if after >= before:
        raise IllegalOrderError(
            "Demoralized", f"{unit.id} must make for home", "move it toward its border"
        )


def has_surrendered(board: Board, nation: str) -> bool:
    return bool(board.track(f"surrendered:{nation}"))


def take_surrenders(board: Board, side: str) -> None:
    for code, nation in board.scenario.nations.items():
        towns = board.ground.within(nation.country) & (board.cities() | board.ground.ports)
        is_lost = towns and all(board.holder(town) == foe(side) for town in towns)
        if (
            nation.surrenders
            and board.side_of(code) == side
            and is_lost
            and not has_surrendered(board, code)
        ):
            board.emit(
                "surrendered", "Surrender", [events.track(f"surrendered:{code}", True)], nation=code
            )
            board.eliminate(board.of_nation(code), "Surrender", REMOVED)
