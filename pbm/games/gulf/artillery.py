"""Field Artillery: the nuclear shells of both sides, fired before a battle."""

from collections import Counter
from collections.abc import Sequence

from pbm.engine import standing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.games.gulf import disruption, doctrine, interdiction, naps
from pbm.games.gulf.board import Board, names
from pbm.games.gulf.orders import Nukes, StandingNaps

Barrage = Counter[str]
"""The disruptions that each unit is to take."""


def _has_guns(board: Board, units: Sequence[Unit]) -> bool:
    return any("N" in board.counter(unit).letters for unit in units)


def _spread(board: Board, count: int, targets: Sequence[Unit]) -> Barrage:
    """One at a time, in turn. No unit takes more than the conflict level."""
    return Counter((list(names(targets)) * naps.level(board))[:count])


def aim(
    board: Board, clause: Nukes, attackers: Sequence[Unit], defenders: Sequence[Unit]
) -> Barrage:
    side, hex_ = attackers[0].side, defenders[0].place
    if not _has_guns(board, attackers):
        raise IllegalOrderError(
            naps.RULE, "no unit in this attack has nuclear weapons", "drop this line"
        )
    named = [unit for name in dict.fromkeys(clause.units) for unit in defenders if unit.id == name]
    if len(named) < len(set(clause.units)):
        raise IllegalOrderError(
            naps.RULE, f"not all of these units are in {hex_}", "name the defenders"
        )
    barrage = _spread(
        board, clause.count, named or doctrine.by_worth(board, defenders, strongest=True)
    )
    if naps.level(board) and barrage.total() < clause.count:
        message = f"no unit can take more than {naps.level(board)}, the conflict level"
        raise IllegalOrderError(naps.RULE, message, f"use {barrage.total()}")
    naps.spend(board, side, "artillery", clause.count, hex_, 1)
    return barrage


def reply(
    board: Board, defenders: Sequence[Unit], attackers: Sequence[Unit], *, is_shelled: bool
) -> Barrage:
    side = defenders[0].side
    order = next(iter(standing.of_kind(board, side, StandingNaps)), None)
    if not order or (order.when and not is_shelled) or not _has_guns(board, defenders):
        return Counter()
    targets = (unit for unit in attackers if not naps.is_spared(board, side, unit.place))
    count = min(order.count, naps.left(board, side, "artillery"))
    if barrage := _spread(board, count, doctrine.by_worth(board, targets, strongest=True)):
        naps.spend(board, side, "artillery", barrage.total(), "", 1)
    return barrage


def fire(board: Board, side: str, barrage: Barrage) -> None:
    if barrage:
        board.emit("shelled", naps.RULE, side=side, count=barrage.total())
    for name, count in sorted(barrage.items()):
        interdiction.provoke(board, side, board.unit(name).place)
        disruption.inflict(board, [board.unit(name)], count, naps.RULE)
