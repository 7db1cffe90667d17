"""22.5 The replacements of 1998: so many units of each type on each turn, and none saved."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.figures import listing, some_of
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.games.moscow import airbases, arrival, replacements, space_marines
from pbm.games.moscow.board import ELIMINATED, WAITING, Board
from pbm.games.moscow.counters import Mark
from pbm.games.moscow.event_kinds import EmergencyDeclared, Replaced
from pbm.games.moscow.orders import Emergency, Replace
from pbm.games.moscow.scenario import Quota

EMERGENCY_RATE, TURNS_AFTER_EMERGENCY = 3, 3

_TRACK = "emergency"
_OUT = "leave it out"


def may_declare_emergency(board: Board, side: str) -> bool:
    is_soviet = board.alliance(side) == "Soviet"
    return bool(board.scenario.quotas) and is_soviet and _TRACK not in board.position.tracks


def declare_emergency(board: Board, side: str, orders: Sequence[Emergency]) -> None:
    for order in orders:
        with board.judging(order):
            if not may_declare_emergency(board, side):
                message = "emergency replacements are the Soviet Player's in 1998, once in the game"
                raise IllegalOrderError("22.5", message, "drop this line")
            board.tell(EmergencyDeclared(side=side), "22.5", [events.track(_TRACK, board.turn)])


def allowance(board: Board, side: str) -> dict[Quota, int]:
    """For this turn."""
    rate, emergency = 1, board.position.tracks.get(_TRACK)
    if emergency and board.alliance(side) == "Soviet":
        since = board.turn - emergency
        rate = EMERGENCY_RATE if not since else int(since > TURNS_AFTER_EMERGENCY)
    no_air = space_marines.cost_air_replacements(board, side)  # 13.71
    return {
        quota: 0 if no_air and "fighter" in quota.kinds else quota.units * rate
        for quota in board.scenario.quotas
        if quota.alliance == board.alliance(side)
    }


def quota_for(board: Board, unit: Unit) -> Quota | None:
    for quota in allowance(board, unit.side):
        if board.kind(unit) in quota.kinds and quota.nation in ("", board.nation(unit)):
            return quota
    return None


def replaceable(board: Board, side: str) -> dict[Quota, list[Unit]]:
    """The eliminated units that each of this turn's quotas could bring back."""
    dead = [unit for unit in board.position.at(ELIMINATED) if unit.side == side]
    quotas = (quota for quota, units in allowance(board, side).items() if units)
    found = {quota: [u for u in dead if quota_for(board, u) == quota] for quota in quotas}
    return {quota: units for quota, units in found.items() if units}


def places_for(board: Board, unit: Unit) -> list[str]:
    """Any friendly urban hex; for an air unit, any friendly airbase on the map."""
    if board.is_air(unit):
        return [base for base in airbases.friendly_bases(board, unit) if base in board.ground.land]
    return replacements.open_cities(board, unit)


def replace(board: Board, side: str, orders: Sequence[Replace]) -> dict[str, Replace]:
    """Returns the last order that put a unit in each hex."""
    left, last_arrival = allowance(board, side), {}
    for order in orders:
        for name in order.units:
            with board.judging(order):
                unit = board.own(side, name, "22.5")
                quota = _check(board, unit, order, left)
                left[quota] -= 1
                changes = [events.mark(name, Mark.FELL, None), events.place(name, WAITING)]
                board.tell(Replaced(unit=name, cost=None, reduced=False), "22.5", changes)
                arrival.appear(board, board.unit(name), (order.hex,), "22.5", order)
                last_arrival[order.hex] = order
    return last_arrival


def _check(board: Board, unit: Unit, order: Replace, left: dict[Quota, int]) -> Quota:
    if unit.place != ELIMINATED:
        raise IllegalOrderError("22.5", f"{unit.id} is not eliminated", _OUT)
    if order.strength:
        raise IllegalOrderError("22.6", "no unit has a reduced side in 1998", "leave out `reduced`")
    if (quota := quota_for(board, unit)) is None:
        raise IllegalOrderError("22.5", f"{unit.id} is of a kind that is never replaced", _OUT)
    if not left[quota]:
        most, kinds = allowance(board, unit.side)[quota], listing(quota.kinds, "or")
        message = f"{unit.id} is one too many: this turn brings {most} {kinds}"
        raise IllegalOrderError("22.5", message, _OUT)
    if order.hex not in (places := places_for(board, unit)):
        what = "airbase" if board.is_air(unit) else "city"
        way_out = f"it can return at {some_of(places)}" if places else _OUT
        message = f"{order.hex} is not a friendly {what} that is open to {unit.id}"
        raise IllegalOrderError("22.5", message, way_out)
    return quota
