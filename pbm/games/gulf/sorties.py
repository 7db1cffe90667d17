"""Missions and Sequencing: who may fly one, and who goes up to meet it.

The side that is not writing answers by its standing orders, which are secret and were filed
before the enemy's letter was written.
"""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, ConfigDict

from pbm.engine import standing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order, StandingWaiver, of_type
from pbm.engine.position import Unit
from pbm.games.gulf import morale, theaters, weather
from pbm.games.gulf.board import Board, names
from pbm.games.gulf.orders import Escort, StandingIntercept, StandingSupport
from pbm.games.gulf.scenario import NATO, PACT
from pbm.games.gulf.theaters import AVAILABLE, TASKED

Threat = Literal["deep", "strikes", "transport", "battles"]


class Target(BaseModel):
    """Where a mission goes."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    threat: Threat
    theater: str
    hex: str = ""
    troops: tuple[str, ...] = ()
    """For a battle: the ground units of both sides."""


def over(board: Board, threat: Threat, hex_: str, troops: Sequence[Unit] = ()) -> Target:
    return Target(threat=threat, theater=board.ground.theater[hex_], hex=hex_, troops=names(troops))


def _has_the_heart(board: Board, unit: Unit, target: Target, *, intercepts: bool) -> bool:
    """Shaken, and Demoralized."""
    if (state := morale.of(board, unit)) is None:
        return True
    is_home = bool(target.hex) and board.is_at_home(unit, target.hex)
    if target.threat == "battles":
        kin = [
            other
            for other in map(board.unit, target.troops)
            if board.code(other) == board.code(unit)
        ]
        return bool(kin) and (state == morale.SHAKEN or any(map(board.is_at_home, kin)))
    if state == morale.SHAKEN:
        return intercepts or (target.threat == "strikes" and is_home)
    return intercepts and is_home


def check_may_fly(board: Board, unit: Unit, target: Target) -> None:
    """For all but interceptors."""
    if not _has_the_heart(board, unit, target, intercepts=False):
        state = str(morale.of(board, unit))
        raise IllegalOrderError(
            state.title(), f"the nation of {unit.id} is {state}", "leave it out"
        )
    if target.threat == "deep" and board.aircraft(unit).range == "short":
        raise IllegalOrderError(
            "Missions", f"{unit.id} has too short a range for a deep strike", "leave it out"
        )
    if unit.side == NATO and not board.war_turn and board.ground.country.get(target.hex) == "USSR":
        raise IllegalOrderError(
            "Pre-war Turns", "NATO flies no mission in the USSR before the war", "leave it out"
        )


def task(board: Board, side: str, name: str, target: Target, mission: str) -> Unit:
    """Give a strike or a ground attack mission to a unit in the available box."""
    unit = board.own(side, name, air=True)
    theaters.check_is_ready(board, unit, target.theater, mission)
    check_may_fly(board, unit, target)
    board.mark([unit], TASKED)
    return unit


def task_escorts(
    board: Board, side: str, clauses: Sequence[Order], target: Target
) -> tuple[str, ...]:
    escorts: list[Unit] = []
    for name in (name for clause in of_type(Escort, clauses) for name in clause.units):
        try:
            escorts.append(_escort(board, board.own(side, name, air=True), target, escorts))
        except IllegalOrderError:
            if board.strict:
                raise
    board.mark(escorts, TASKED)
    return names(escorts)


def _escort(board: Board, unit: Unit, target: Target, others: Sequence[Unit]) -> Unit:
    if unit in others or unit not in theaters.patrols(board, unit.side, target.theater):
        message = (
            f"{unit.id} is not in the air superiority box of {target.theater}, or has a mission"
        )
        raise IllegalOrderError("Air Superiority Allocation", message, "leave it out")
    check_may_fly(board, unit, target)
    is_settled = target.threat != "deep" or unit.side != PACT
    if len(others) == (theaters.flight_size(board, unit.side, target.theater) if is_settled else 2):
        message = f"{unit.id} is one escort too many"
        raise IllegalOrderError("Missions", message, "it is one, or two with air superiority")
    return unit


def halvings(unit: Unit) -> int:
    return sum(hit in ("H", "SH") for hit in unit.marks.get(theaters.HITS, ()))


def halved(value: int, times: int) -> int:
    """All halving is done before rounding, and a half rounds up."""
    return (2 * value + (1 << times)) >> (times + 1)


def rating(board: Board, unit: Unit, mission: str, theater: str, is_wooded: bool = False) -> int:
    """The weather comes first."""
    value = weather.rating_in(board, theater, board.aircraft(unit).ratings[mission])
    return halved(value, halvings(unit) + is_wooded)


def _is_waived(board: Board, side: str, what: str) -> bool:
    return any(order.what == what for order in standing.of_kind(board, side, StandingWaiver))


def _in_turn(
    board: Board, able: Sequence[Unit], listed: Sequence[str], mission: str, theater: str
) -> list[Unit]:
    if listed:
        return [unit for name in dict.fromkeys(listed) for unit in able if unit.id == name]
    return sorted(able, key=lambda unit: (-rating(board, unit, mission, theater), unit.id))


def interceptors(board: Board, side: str, target: Target) -> tuple[str, ...]:
    """Or, over a battle, the defender's top cover."""
    order = next(iter(standing.of_kind(board, side, StandingIntercept)), StandingIntercept())
    if _is_waived(board, side, "intercept") or target.threat not in (
        order.threats or [target.threat]
    ):
        return ()
    is_barred = (
        side == NATO and not board.war_turn and board.ground.country.get(target.hex) == "USSR"
    )
    able = [
        u
        for u in theaters.patrols(board, side, target.theater)
        if _has_the_heart(board, u, target, intercepts=True)
    ]
    flight = _in_turn(board, [] if is_barred else able, order.units, "superiority", target.theater)
    board.mark(flight := flight[: theaters.flight_size(board, side, target.theater)], TASKED)
    return names(flight)


def defensive_support(board: Board, side: str, target: Target) -> tuple[str, ...]:
    order = next(iter(standing.of_kind(board, side, StandingSupport)), StandingSupport())
    if _is_waived(board, side, "support") or target.hex not in (order.hexes or [target.hex]):
        return ()
    available = theaters.in_box(board, side, AVAILABLE)
    for unit in _in_turn(board, available, order.units, "ground attack", target.theater):
        try:
            return (task(board, side, unit.id, target, "ground attack").id,)
        except IllegalOrderError:
            continue
    return ()
