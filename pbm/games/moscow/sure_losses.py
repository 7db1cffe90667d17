"""The attackers that no roll of the die could save."""

from collections.abc import Collection, Sequence

from pbm.engine.figures import listing
from pbm.engine.game import Column
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.games.moscow import exchange, results, retreat, samurai, untried, zero_strength
from pbm.games.moscow.board import Board, names


def alert_if_hopeless(board: Board, order: Order, units: Sequence[Unit], column: Column) -> None:
    """For air units alone, whom only Ae is sure to cost."""
    if all(cell.value == "Ae" for cell in column.cells):
        _alert(board, order, units, "11.52", "on any die, as things stand")


def alert_of_hollow(board: Board, order: Order, attackers: Sequence[Unit]) -> None:
    hollow = [unit for unit in attackers if zero_strength.is_hollow(board, unit)]
    _alert(board, order, hollow, "11.91", "by attacking without any strength")


def alert_of_attack(
    board: Board, order: Order, attackers: Sequence[Unit], defenders: Sequence[Unit], column: Column
) -> None:
    """Untried units make the odds a guess. Unseen defenders can only make them worse."""
    if any(untried.is_untried(board, unit) for unit in (*attackers, *defenders)):
        return
    fighting = [unit for unit in attackers if not zero_strength.is_hollow(board, unit)]
    possible = {cell.value for cell in column.cells}
    if "De" not in possible:
        fallen = [unit for unit in fighting if samurai.is_one(unit)]
        _alert(board, order, fallen, "13.4", "since only De spares a Samurai, and no die gives it")
    ours, theirs = (exchange.total(board, units, "personnel") for units in (fighting, defenders))
    fatal = {"Ae", "Ex"} if 0 < ours <= theirs else {"Ae"}
    others = (unit for unit in fighting if "De" in possible or not samurai.is_one(unit))
    lost = [unit for unit in others if _dies_on_all(board, unit, possible - fatal)]
    _alert(board, order, lost, "11.52", "on any die, as things stand")


def _dies_on_all(board: Board, unit: Unit, outcomes: Collection[str]) -> bool:
    if not all(result.startswith("A") for result in outcomes):
        return False
    if not outcomes or board.is_dropping(unit):  # 13.22
        return True
    shortest = min(map(results.retreat_length, outcomes))
    return not board.is_air(unit) and not retreat.is_possible(board, unit, shortest)  # 11.64


def _alert(board: Board, order: Order, units: Sequence[Unit], rule: str, why: str) -> None:
    if units:
        board.alert(order, rule, f"{listing(names(units))} will be lost {why}")
