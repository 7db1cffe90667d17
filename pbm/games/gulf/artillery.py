"""Field Artillery: the nuclear shells of both sides, fired before a battle."""

from collections import Counter
from collections.abc import Sequence

from pbm.engine import standing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.games.gulf import disruption, doctrine, interdiction, naps
from pbm.games.gulf import events as told
from pbm.games.gulf.board import Board, names
from pbm.games.gulf.orders import Nukes, StandingNaps

Barrage = Counter[str]
"""The disruptions that each unit is to take."""


def _has_guns(board: Board, units: Sequence[Unit]) -> bool:
    return any("N" in board.counter(unit).letters for unit in units)


def _strongest_first(board: Board, units: Sequence[Unit]) -> Sequence[str]:
    return names(doctrine.by_worth(board, units, strongest=True))


def _spread(board: Board, count: int, targets: Sequence[str]) -> Barrage:
    """One at a time, in turn. No unit takes more than the conflict level."""
    return Counter((list(targets) * naps.level(board))[:count])


def check_level(board: Board, barrage: Barrage) -> None:
    """For one that several lines have made."""
    if max(barrage.values(), default=0) > naps.level(board):
        message = f"no unit can take more than {naps.level(board)}, the conflict level"
        raise IllegalOrderError(naps.RULE, message, "use fewer")


def aim(
    board: Board, clause: Nukes, attackers: Sequence[Unit], defenders: Sequence[Unit]
) -> Barrage:
    side, hex_ = attackers[0].side, defenders[0].place
    if not _has_guns(board, attackers):
        message = "no unit in this attack has nuclear weapons"
        raise IllegalOrderError(naps.RULE, message, "drop this line")
    if not set(clause.units) <= set(names(defenders)):
        message = f"not all of these units are in {hex_}"
        raise IllegalOrderError(naps.RULE, message, "name the defenders")
    targets = list(dict.fromkeys(clause.units)) or _strongest_first(board, defenders)
    barrage = _spread(board, clause.count, targets)
    if naps.level(board) and barrage.total() < clause.count:
        message = f"no unit can take more than {naps.level(board)}, the conflict level"
        raise IllegalOrderError(naps.RULE, message, f"use {barrage.total()}")
    naps.spend(board, side, "artillery", clause.count, hex_, naps.ARTILLERY_FROM)
    if barrage:
        interdiction.provoke(board, side, hex_)
    return barrage


def _fire_plan(board: Board, side: str, hex_: str) -> StandingNaps | None:
    orders = {order.hex: order for order in standing.of_kind(board, side, StandingNaps)}
    return orders.get(hex_) or orders.get("")


def reply(
    board: Board, defenders: Sequence[Unit], attackers: Sequence[Unit], *, is_provoked: bool
) -> Barrage:
    """The attackers have come out of their hexes, so no city protects them (Limits on Use)."""
    side = defenders[0].side
    order = _fire_plan(board, side, defenders[0].place)
    if not order or (order.when and not is_provoked) or not _has_guns(board, defenders):
        return Counter()
    count = min(order.count, naps.left(board, side, "artillery"))
    chosen = [name for name in dict.fromkeys(order.units) if name in names(attackers)]
    others = [name for name in _strongest_first(board, attackers) if name not in chosen]
    barrage = _spread(board, count, chosen)
    if barrage := barrage + _spread(board, count - barrage.total(), others):
        naps.spend(board, side, "artillery", barrage.total(), "", naps.ARTILLERY_FROM)
    return barrage


def fire(board: Board, side: str, barrage: Barrage) -> None:
    if barrage:
        board.tell(told.Shelled(side=side, count=barrage.total()), naps.RULE)
        naps.note_use(board, side)
    for name, count in sorted(barrage.items()):
        disruption.inflict(board, [board.unit(name)], count, naps.RULE)
